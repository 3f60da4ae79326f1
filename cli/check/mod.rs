//! What `validate` and `check` share: gathering diagnostics, weighing them, and reporting.

mod baseline;
pub mod conversions;
mod ledger;
pub mod other_json;
mod policy;
mod watch;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use tiltyard_sim::Pack;
use tiltyard_sim::content::Content;
use tiltyard_sim::lint::lint;
use tiltyard_sim::load::Compiled;

pub use self::policy::Settings;
use crate::diagnostics::{self, Diagnostic, Format, Severity};
use crate::experiment::goal::{GoalReport, Standing};
use crate::output::write_pretty_json;
use crate::pack::Project;
use crate::report::pages::check::Draft;
use crate::table::counted;
use crate::{Verdict, experiment, schema_check};

#[derive(clap::Args)]
#[group(id = "report-options")]
pub struct Args {
    /// How to write the diagnostics
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,

    /// Treat every warning as an error
    #[arg(long)]
    deny_warnings: bool,

    /// Let through the old faults that this file lists, and fail only on new ones
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Write today's faults to the baseline file
    #[arg(long, requires = "baseline", conflicts_with = "watch")]
    update_baseline: bool,

    /// Run again whenever a file changes
    #[arg(long)]
    watch: bool,

    /// Let the pack's symbolic links and settings lead out of its folder
    #[arg(long)]
    pub follow_links: bool,
}

/// A project, read and compiled as far as its faults allow.
pub struct Subject {
    pub project: Project,
    /// `None` without a pack, or if the pack has errors.
    pub compiled: Option<(Content, Pack)>,
    /// The files that have been validated: the pack's, and those that `validate` names.
    pub validated: Vec<PathBuf>,
}

/// All that one run found.
#[derive(Default)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// Each with its verdict, met or not.
    pub expectations: Vec<GoalReport>,
    /// With `--html`.
    pub page: Option<Draft>,
    /// How many there were of each thing that is not counted among the files, so that a check that found none shows.
    pub also_checked: Vec<(usize, &'static str)>,
    /// Those that were validated, and any other JSON that is broken.
    pub files: usize,
    without_schema: usize,
    /// A pack has errors, so the checks that need it to run were left out.
    is_partial: bool,
}

impl Findings {
    /// Validates the project in `root`, runs `more` checks on it, and weighs all that they find by its settings.
    pub fn add_project(
        &mut self,
        root: &Path,
        args: &Args,
        schema_args: &schema_check::Args,
        more: impl FnOnce(&Subject) -> Result<Vec<Diagnostic>>,
    ) -> Result<()> {
        let (project, mut loading) = Project::open(root, args.follow_links)?;
        let declares_schemas = project.settings.validate.is_some();
        let mut compiled = None;
        let mut found = Vec::new();
        if project.is_pack {
            let Compiled { content, pack, faults } = project.document.compile();
            loading.extend(faults.into_iter().map(|fault| project.diagnostic(&fault)));
            let warnings = content.as_ref().map(|content| lint(&project.document, content, pack.as_ref()));
            let mut faults = warnings.unwrap_or_default();
            compiled = content.zip(pack);
            faults.extend(compiled.iter().flat_map(|(content, pack)| experiment::unknown_figures(content, pack)));
            if declares_schemas {
                faults.extend(schema_check::check_extra(project.manifest(), project.document.value(), schema_args)?);
            }
            found.extend(faults.iter().map(|fault| project.diagnostic(fault)));
            self.is_partial |= compiled.is_none();
        }
        self.files += project.sources.len();
        let mut validated = Vec::from_iter(project.sources.iter().map(|source| source.path.clone()));
        if declares_schemas {
            let declared = schema_check::check_declared(project.manifest(), schema_args)?;
            validated.extend_from_slice(&declared.files);
            found.extend(self.count(declared));
        }
        let subject = Subject { project, compiled, validated };
        found.extend(more(&subject)?);
        // No setting lets through an error that stops the pack from loading.
        let (errors, warnings): (Vec<_>, _) = loading.into_iter().partition(|found| found.severity == Severity::Error);
        self.diagnostics.extend(errors);
        found.extend(warnings);
        self.diagnostics.extend(policy::apply(&subject.project, found));
        // Freeing a large pack takes a fifth of the run, and nobody need wait for it.
        std::thread::spawn(move || drop(subject));
        Ok(())
    }

    /// Validates loose JSON, under the settings of the project around it, and any projects in the same folders.
    pub fn add_json(&mut self, paths: &[PathBuf], args: &Args, schema_args: &schema_check::Args) -> Result<()> {
        let findings = schema_check::check_paths(paths, schema_args)?;
        for root in &findings.projects {
            self.add_project(root, args, schema_args, |_| Ok(Vec::new()))?;
        }
        let mut found = self.count(findings);
        let folder = if paths[0].is_dir() { Some(paths[0].as_path()) } else { paths[0].parent() };
        if let Some(root) = folder.filter(|_| !found.is_empty()).and_then(crate::pack::folder::around) {
            found = policy::apply(&Project::open(&root, args.follow_links)?.0, found);
        }
        self.diagnostics.extend(found);
        Ok(())
    }

    fn count(&mut self, findings: schema_check::Findings) -> Vec<Diagnostic> {
        self.files += findings.files.len();
        self.without_schema += findings.without_schema;
        findings.diagnostics
    }
}

/// What is left to say once the options have had their effect.
#[derive(serde::Serialize)]
struct Report {
    diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    expectations: Vec<GoalReport>,
    #[serde(skip)]
    summary: String,
}

impl Args {
    /// Reports what `gather` finds: once or, with `--watch`, whenever something under `watched` changes.
    pub fn run(&self, watched: &[PathBuf], gather: impl Fn() -> Result<Findings>) -> Result<Verdict> {
        let report = || self.weigh(gather()?);
        if self.watch {
            return watch::forever(watched, self.format, report);
        }
        let report = report()?;
        report.print(self.format)?;
        Ok(diagnostics::verdict(&report.diagnostics))
    }

    fn weigh(&self, findings: Findings) -> Result<Report> {
        let Findings { mut diagnostics, expectations, page, also_checked, files, without_schema, is_partial } =
            findings;
        diagnostics::sort(&mut diagnostics);
        if self.deny_warnings {
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
        }
        let mut notes = String::new();
        if without_schema > 0 {
            notes += &format!(" ({without_schema} with no schema, checked for syntax only)");
        }
        for (count, noun) in also_checked.into_iter().filter(|&(count, _)| count > 0) {
            notes += &format!(", {}", counted(count as u64, noun));
        }
        if let Some(path) = &self.baseline {
            if self.update_baseline {
                baseline::write(path, &diagnostics)?;
            }
            let tally = baseline::subtract(path, &mut diagnostics)?;
            notes += &format!(", apart from {} in the baseline", tally.known);
            if tally.gone > 0 {
                notes += &format!("; `--update-baseline` would drop {} that no longer occur", tally.gone);
            }
        }
        if !expectations.is_empty() {
            let met = expectations.iter().filter(|expectation| expectation.verdict == Standing::Met).count();
            notes += &format!("; {met} of {} met", counted(expectations.len() as u64, "expectation"));
        }
        if is_partial && diagnostics::verdict(&diagnostics) == Verdict::Sound {
            notes += "; the pack still cannot run, so the checks that need it were left out";
        }
        let summary = format!("{} in {}{notes}", diagnostics::summary(&diagnostics), counted(files as u64, "file"));
        page.map_or(Ok(()), |page| page.save(&diagnostics, &expectations, &summary))?;
        Ok(Report { diagnostics, expectations, summary })
    }
}

impl Report {
    fn print(&self, format: Format) -> Result<()> {
        format.print(|out| match format {
            Format::Text => self.write_text(out),
            Format::Markdown => self.write_markdown(out),
            Format::Json => write_pretty_json(out, self),
            _ => format.write(out, &self.diagnostics),
        })?;
        match format {
            Format::Markdown => {}
            Format::Text | Format::Github => writeln!(anstream::stdout(), "{}", self.summary)?,
            _ => writeln!(anstream::stderr(), "{}", self.summary)?,
        }
        Ok(())
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        diagnostics::write_text(out, &self.diagnostics)?;
        if self.expectations.is_empty() {
            return Ok(());
        }
        GoalReport::table(&self.expectations).write(out)?;
        writeln!(out)
    }

    fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        let outcome = if diagnostics::verdict(&self.diagnostics) == Verdict::Sound { "passed" } else { "failed" };
        writeln!(out, "### `tiltyard check` {outcome}\n\n{}\n", self.summary)?;
        Format::Markdown.write(out, &self.diagnostics)?;
        let mut expectations: Vec<_> = self.expectations.iter().collect();
        expectations.sort_by_key(|expectation| std::cmp::Reverse(expectation.verdict));
        let rows = expectations.into_iter().map(GoalReport::cells);
        diagnostics::markdown::write_table(out, GoalReport::HEADING, rows)
    }
}
