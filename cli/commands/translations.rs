//! `tiltyard translations`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;
use tiltyard_sim::load::MANIFEST;

use crate::diagnostics::{self, Diagnostic, Format, Severity};
use crate::pack::{Project, folder};
use crate::translations::{self, FontSettings, Game, Job, PSEUDO, Report, Syntax, TextBox, Todo};
use crate::{Verdict, files, output, report, table};

/// Find missing and broken translations, and show what is left to do
///
/// Reads JSON, gettext PO and CSV in any game's folder; no pack is needed. Missing and empty lines, and broken
/// placeholders and markup, are errors.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard translations game/locales
  tiltyard translations data/lang --code src --call text
  tiltyard translations --lang pl --todo polish.csv
  tiltyard translations --import polish.csv")]
pub struct Args {
    /// A folder with language files in it, one such file, or a pack [default: the pack around the current folder, or
    /// else that folder]
    path: Option<PathBuf>,

    /// The language that the game is written in [default: en]
    #[arg(long, value_name = "CODE")]
    source: Option<String>,

    /// Only these languages
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    lang: Vec<String>,

    /// The encoding of CSV files that have no byte-order mark, such as windows-1252; with --import, of the list alone
    /// [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = files::encoding_named)]
    encoding: Option<&'static Encoding>,

    /// How to write the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    page: report::Args,

    /// Fail below this coverage, as 90 or de=90, and make missing lines warnings
    #[arg(long, value_name = "[CODE=]PERCENT", value_delimiter = ',', value_parser = minimum)]
    min_coverage: Vec<(String, f64)>,

    /// Treat warnings as errors
    #[arg(long)]
    deny_warnings: bool,

    /// Let the pack's symbolic links and settings lead out of its folder
    #[arg(long)]
    follow_links: bool,

    /// Search this source code for the lines that it asks for
    #[arg(long, value_name = "DIR", help_heading = "Where lines come from")]
    code: Vec<PathBuf>,

    /// The function that looks a line up, as tr or Lang.get [default: text]
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Where lines come from")]
    call: Vec<String>,

    /// A field of other JSON that players see, as 'data/*.json:name'
    #[arg(long, value_name = "FILES:FIELD", help_heading = "Where lines come from")]
    field: Vec<String>,

    /// The kinds of placeholder and markup [default: learnt from the source lines]
    #[arg(long, value_name = "KIND", value_enum, value_delimiter = ',', num_args = 0..=1, help_heading = "Checks")]
    placeholders: Option<Vec<Syntax>>,

    /// An older copy of the source file or of the folder; lines changed since are stale
    #[arg(long, value_name = "PATH", help_heading = "Checks")]
    since: Option<PathBuf>,

    /// A line that needs no translating, by key or text
    #[arg(long, value_name = "LINE", help_heading = "Checks")]
    keep: Vec<String>,

    /// Find letters that this TTF, OTF or BMFont lacks; several fonts back each other up
    #[arg(long, value_name = "[CODE=]FILE", help_heading = "Checks")]
    font: Vec<String>,

    /// The fonts' size [default: a BMFont's own, or else 16]
    #[arg(long, value_name = "PIXELS", requires = "font", help_heading = "Checks")]
    font_size: Option<f32>,

    /// Find lines that overflow this many pixels, as 120 or, wrapped, 'talk.*=300x60'
    #[arg(long = "box", value_name = "[KEYS=]WIDTH[xHEIGHT]", value_parser = text_box, help_heading = "Checks")]
    boxes: Vec<TextBox>,

    /// Write what --lang has yet to translate, as .json, .po or .csv; the language may be new
    #[arg(long, value_name = "FILE", group = "task", conflicts_with = "html", help_heading = "For translators")]
    todo: Option<PathBuf>,

    /// Merge a filled-in --todo file into its language
    #[arg(long, value_name = "FILE", group = "task", help_heading = "For translators")]
    import: Option<PathBuf>,

    /// Write a long, accented test language, called en-XA unless --lang names it
    #[arg(long, group = "task", conflicts_with = "html", help_heading = "For translators")]
    pseudo: bool,
}

fn minimum(text: &str) -> Result<(String, f64), &'static str> {
    let (language, number) = text.split_once('=').unwrap_or(("*", text));
    let percent = number.trim_end_matches('%').parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
    let percent: f64 = percent.ok_or("expected a percentage, as in 90 or de=90")?;
    Ok((language.to_owned(), if number.ends_with('%') { percent / 100.0 } else { percent }))
}

fn text_box(text: &str) -> Result<TextBox, std::num::ParseIntError> {
    let (keys, size) = text.rsplit_once('=').map_or((None, text), |(keys, size)| (Some(keys.to_owned()), size));
    let (width, height) = size.split_once(['x', 'X']).map_or((size, None), |(width, height)| (width, Some(height)));
    Ok(TextBox { keys, width: width.parse()?, height: height.map(str::parse).transpose()? })
}

pub fn run(args: Args) -> Result<Verdict> {
    let root = match &args.path {
        Some(path) => folder::owning(path).or_else(|| pack_with_translations_at(path)),
        None => folder::around(Path::new("")),
    };
    let opened = root.map(|root| Project::open(&root, args.follow_links)).transpose()?;
    let opened = opened.or_else(|| game_with_translations_at(args.path.as_deref()?, args.follow_links));
    let (project, faults) = opened.map_or((None, Vec::new()), |(project, faults)| (Some(project), faults));
    if diagnostics::verdict(&faults) == Verdict::Faulty {
        return args.report_faults(faults);
    }
    // Settings for other commands say nothing of where the translations are.
    let project = match project {
        Some(project) if is_guess(&project) => translations::has_usual_folder(&project)?.then_some(project),
        project => project,
    };
    let job = args.job(project.as_ref());
    ensure!(args.call.is_empty() || !job.settings.code.is_empty(), "--call needs --code, the folder to search");
    let game = Game::open(job)?;
    if let Some(path) = &args.todo {
        args.write_todo(&game, path)
    } else if let Some(path) = &args.import {
        args.import(&game, path, project.as_ref())
    } else if args.pseudo {
        args.write_pseudo(&game)
    } else {
        args.report(game.survey(&args.lang)?, 0)
    }
}

/// Whether nothing but its name says which folder holds a project's languages.
fn is_guess(project: &Project) -> bool {
    !project.is_pack && project.settings.translations.folder.is_none()
}

/// The pack whose folder of translations `path` is, going by the usual place.
fn pack_with_translations_at(path: &Path) -> Option<PathBuf> {
    let root = path.parent().filter(|_| path.ends_with("translations"))?;
    root.join(MANIFEST).is_file().then(|| root.to_owned())
}

/// The game with no pack whose settings are for the folder `path`, with their faults.
fn game_with_translations_at(path: &Path, follow_links: bool) -> Option<(Project, Vec<Diagnostic>)> {
    let opened = Project::open_unless_pack(&folder::around(path)?, follow_links).ok()??;
    let own = folder::real(&Job::of_project(&opened.0, follow_links).path).ok()?;
    (own == folder::real(path).ok()?).then_some(opened)
}

impl Args {
    /// The pack's settings, if there is one, with the options on top.
    fn job<'a>(&self, project: Option<&'a Project>) -> Job<'a> {
        let path = self.path.clone().unwrap_or_else(|| ".".into());
        let mut job =
            project.map_or_else(|| Job::of_path(path.clone()), |project| Job::of_project(project, self.follow_links));
        // A game with no pack may have more languages than those in the folder that `check` finds by its name.
        if let Some(project) = project.filter(|project| is_guess(project))
            && !job.path.ends_with("translations")
            && !path.ends_with(MANIFEST)
        {
            job.path = self.path.clone().unwrap_or_else(|| Path::new(".").join(&project.root));
        }
        job.named = self.code.iter().chain(&self.since).cloned().chain(self.field.iter().map(PathBuf::from)).collect();
        job.may_start = self.todo.is_some() || self.import.is_some() || self.pseudo;
        let settings = &mut job.settings;
        settings.source = self.source.clone().or(settings.source.take());
        // A translator's spreadsheet says nothing of how the game's own files are saved.
        let encoding = self.encoding.filter(|_| self.import.is_none()).map(|encoding| encoding.name().to_owned());
        settings.encoding = encoding.or(settings.encoding.take());
        settings.since = self.since.clone().or(settings.since.take());
        settings.placeholders = self.placeholders.clone().or(settings.placeholders.take());
        if self.min_coverage.iter().any(|(language, _)| language == "*") {
            settings.min_coverage.clear();
        }
        settings.min_coverage.extend(self.min_coverage.iter().cloned());
        settings.code.extend_from_slice(&self.code);
        settings.calls.extend_from_slice(&self.call);
        settings.fields.extend_from_slice(&self.field);
        settings.keep.extend_from_slice(&self.keep);
        settings.boxes.splice(..0, self.boxes.iter().cloned());
        settings.fonts.extend(self.font.iter().map(|font| {
            let (languages, file) = font.split_once('=').filter(|_| !Path::new(font).exists()).unwrap_or(("", font));
            let languages = languages.split_terminator(',').map(str::to_owned).collect();
            FontSettings { file: file.into(), size: self.font_size, languages }
        }));
        job
    }

    fn one_language(&self) -> Result<Option<&str>> {
        ensure!(self.lang.len() <= 1, "this works on one language at a time");
        Ok(self.lang.first().map(String::as_str))
    }

    fn write_todo(&self, game: &Game, path: &Path) -> Result<Verdict> {
        let language = game.pick_or_start(self.one_language()?)?;
        match game.readable().and(game.todo(&language)?) {
            Ok(todo) => {
                game.save_todo(&todo, path)?;
                say(&format!("Wrote {} for {language} to {}.", lines(todo.lines.len()), path.display()))?;
                Ok(Verdict::Sound)
            }
            Err(faults) => self.report_faults(faults),
        }
    }

    fn import(&self, game: &Game, path: &Path, project: Option<&Project>) -> Result<Verdict> {
        let todo = match game.readable().and(Todo::read(path, self.encoding)?) {
            Ok(todo) => todo,
            Err(faults) => return self.report_faults(faults),
        };
        let listed = Some(todo.language.as_str()).filter(|language| !language.is_empty());
        let language = match (self.one_language()?, listed) {
            (None, Some(_)) => game.pick_one(listed)?,
            (named, _) => game.pick_or_start(named)?,
        };
        if let Some(listed) = listed.filter(|&listed| game.differs(listed, &language)) {
            bail!("{} is for {listed}, not {language}", path.display());
        }
        let imported = game.import(&todo, &language)?;
        for path in &imported.created {
            say(&format!("Created {}.", path.strip_prefix(".").unwrap_or(path).display()))?;
        }
        say(&format!("Imported {} into {language}.", lines(imported.lines)))?;
        if imported.kept > 0 {
            let files: Vec<_> = imported.kept_in.iter().map(|kept| kept.path.display().to_string()).collect();
            say(&format!(
                "Kept {} as in the source; commit {} with the language.",
                lines(imported.kept),
                files.join(" and ")
            ))?;
        }
        let game = Game::open(self.job(project))?;
        let (mut report, left) = if game.pick(&language).is_ok() {
            let report = game.survey(slice::from_ref(&language))?;
            let left = report.languages.values().map(|language| language.counts.needed - language.counts.done).sum();
            (report, left)
        } else {
            (Report::default(), game.todo(&language)?.map_or(0, |todo| todo.lines.len()))
        };
        // The table shows what is left; only what is broken needs the translator now.
        report.diagnostics.retain(|fault| fault.code.starts_with("bad-") || fault.code == "missing-glyph");
        game.trace_to(&todo, &language, &mut report.diagnostics)?;
        report.diagnostics.extend(imported.faults);
        diagnostics::sort(&mut report.diagnostics);
        self.report(report, left)
    }

    fn write_pseudo(&self, game: &Game) -> Result<Verdict> {
        let language = game.pick_or_start(self.one_language()?.or(Some(PSEUDO)))?;
        if let Err(faults) = game.readable() {
            return self.report_faults(faults);
        }
        match game.write_pseudo(&language)? {
            Ok(count) => say(&format!("Wrote {} of {language}.", lines(count))).map(|()| Verdict::Sound),
            Err(faults) => self.report_faults(faults),
        }
    }

    fn report_faults(&self, faults: Vec<Diagnostic>) -> Result<Verdict> {
        diagnostics::print(self.format, &faults)?;
        self.page.write(|| report::pages::faults::page("translations", &faults))?;
        Ok(Verdict::Faulty)
    }

    /// `left` is the number of unfinished lines that the report's diagnostics do not mention.
    fn report(&self, mut report: Report, left: usize) -> Result<Verdict> {
        if self.deny_warnings {
            report.diagnostics.iter_mut().for_each(|fault| fault.severity = Severity::Error);
        }
        report.notes.iter().try_for_each(|note| say(&format!("note: {}", note.replace(char::is_control, " "))))?;
        match self.format {
            Format::Text => print_text(&mut report, left)?,
            Format::Json => self.format.print(|out| output::write_pretty_json(out, &report))?,
            format => diagnostics::print(format, &report.diagnostics)?,
        }
        self.page.write(|| report::pages::translations::page(&report))?;
        Ok(diagnostics::verdict(&report.diagnostics))
    }
}

fn print_text(report: &mut Report, left: usize) -> Result<()> {
    // What is broken comes before what is only unfinished, of which there may be thousands.
    report.diagnostics.sort_by_key(|fault| (fault.code.ends_with("-line"), fault.severity == Severity::Warning));
    let mut out = output::for_people();
    diagnostics::write_text(&mut out, &report.diagnostics)?;
    translations::write_table(&mut out, report)?;
    out.flush()?;
    if left == 0 || !report.diagnostics.is_empty() {
        say(&format!("Found {}.", diagnostics::summary(&report.diagnostics)))?;
    }
    if left > 0 && diagnostics::verdict(&report.diagnostics) == Verdict::Sound {
        say(&format!("That leaves {} to translate, which --todo lists.", lines(left)))?;
    }
    Ok(())
}

fn lines(count: usize) -> String {
    table::counted(count as u64, "line")
}

fn say(text: &str) -> Result<()> {
    Ok(writeln!(anstream::stderr(), "{text}")?)
}
