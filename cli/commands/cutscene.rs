//! `tiltyard cutscene`.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use tiltyard_sim::Pack;
use tiltyard_sim::cutscene::{Act, Line, Step, Timeline, Until};
use tiltyard_sim::fault::Fault;

use crate::diagnostics::{self, Diagnostic};
use crate::output::Format;
use crate::{Verdict, pack, translations};

/// Print a cutscene's timeline, with its overlaps and its length
#[derive(clap::Args)]
#[command(after_help = "Examples, for a pack with a cutscene called `arrival`:
  tiltyard cutscene arrival
  tiltyard cutscene arrival my-game --lang de --format json")]
pub struct Args {
    /// The cutscene's id
    id: String,
    #[command(flatten)]
    pack: pack::Args,
    /// Show and time the lines in this language [default: the pack's own]
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Times are in seconds.
#[derive(Serialize)]
struct Report<'a> {
    cutscene: &'a str,
    length: f64,
    commands: Vec<Row>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Row {
    index: usize,
    verb: &'static str,
    what: String,
    start: f64,
    end: f64,
    move_on: bool,
    waits_for_key: bool,
    /// The earlier commands that are still running when this one starts.
    overlaps: Vec<usize>,
}

pub fn run(args: Args) -> Result<Verdict> {
    let Some(loaded) = args.pack.load_or_report(args.format.into())? else { return Ok(Verdict::Faulty) };
    let id = pack::lookup::find("cutscene", &loaded.pack.names.cutscenes, &args.id)?;
    let language = match translations::load_language(&loaded.project, args.lang.as_deref(), args.pack.follow_links)? {
        Ok(language) => language,
        Err(faults) => return Ok(diagnostics::print(args.format.into(), &faults).map(|()| Verdict::Faulty)?),
    };
    let words = |line: &Line| line.words(|key| language.text(key).ok()).to_owned();
    let timeline = Timeline::new(&loaded.pack.cutscenes[id], |line| line.words(|key| language.text(key).ok()));
    let steps = timeline.scene.steps.iter().zip(&timeline.spans).zip(timeline.overlaps()).enumerate();
    let commands = steps.map(|(index, ((step, span), overlaps))| {
        let (verb, what) = describe(step, &timeline, &loaded.pack, words);
        let (start, end) = (seconds(span.start), seconds(span.end));
        Row { index, verb, what, start, end, move_on: !step.blocks, waits_for_key: step.until == Until::Key, overlaps }
    });
    // A line's `text` serves in the pack's own language, but in any other it needs a translation.
    let missing = timeline.scene.steps.iter().enumerate().filter_map(|(index, step)| {
        let Act::Speak { line, .. } = &step.act else { return None };
        let missing = language.text(line.key()).err().filter(|_| args.lang.is_some() || line.text.is_none())?;
        Some(Fault::error("missing-line", &timeline.scene.path.key("commands").index(index), missing.to_string()))
    });
    let report = Report {
        cutscene: &args.id,
        length: seconds(timeline.length()),
        commands: commands.collect(),
        diagnostics: missing.chain(timeline.faults()).map(|fault| loaded.project.diagnostic(&fault)).collect(),
    };
    args.format.print(&report, |report, out| report.write_text(out))?;
    Ok(diagnostics::verdict(&report.diagnostics))
}

fn seconds(time: Duration) -> f64 {
    (time.as_secs_f64() * 1000.0).round() / 1000.0
}

fn describe(step: &Step, timeline: &Timeline, pack: &Pack, words: impl Fn(&Line) -> String) -> (&'static str, String) {
    let name = |actor: &usize| &timeline.scene.actors[*actor].id;
    match &step.act {
        Act::Move { actor, route } => {
            ("move", format!("{} from {} to {}", name(actor), route[0], route[route.len() - 1]))
        }
        Act::Speak { actor, line } => ("speak", format!("{}: {}", name(actor), words(line))),
        Act::Wait => ("wait", if step.until == Until::Quiet { "for all" } else { "" }.to_owned()),
        Act::Image(image) => ("image", image.clone()),
        Act::Effect(effect) => ("effect", effect.clone()),
        Act::Trigger(trigger) => {
            let parts = [("set", &trigger.set), ("clear", &trigger.clear), ("on", &trigger.on)];
            let parts = parts.iter().filter_map(|(word, name)| Some(format!("{word} {}", name.as_ref()?)));
            ("trigger", parts.collect::<Vec<_>>().join(" "))
        }
        Act::Battle(encounter) => ("battle", pack.names.encounters[*encounter].to_owned()),
    }
}

impl Report<'_> {
    fn write_text(&self, out: &mut dyn Write) -> std::io::Result<()> {
        const BAR: usize = 24;
        let column = |time: f64| (time / self.length.max(f64::MIN_POSITIVE) * BAR as f64).round() as usize;
        writeln!(out, "{:>4} {:>7} {:>7}  {:BAR$}  command", "#", "start", "end", "")?;
        for Row { index, verb, what, start, end, waits_for_key, overlaps, .. } in &self.commands {
            let from = column(*start).min(BAR - 1);
            let bar = "·".repeat(from)
                + &if end > start { "█" } else { "|" }.repeat(column(*end).saturating_sub(from).max(1));
            let mut command = format!("{verb} {}", what.replace(char::is_control, " ")).trim_end().to_owned();
            if *waits_for_key {
                command += ", until a key";
            }
            if !overlaps.is_empty() {
                command +=
                    &format!(" (during {})", overlaps.iter().map(|i| format!("#{i}")).collect::<Vec<_>>().join(", "));
            }
            writeln!(out, "{index:>4} {start:>7.2} {end:>7.2}  {bar:·<BAR$}  {command}")?;
        }
        let keys = self.commands.iter().any(|row| row.waits_for_key);
        let assuming = if keys { ", with each key pressed as soon as its line is read" } else { "" };
        writeln!(out, "\n{} lasts {:.2} s{assuming}", self.cutscene, self.length)?;
        diagnostics::write_text(out, &self.diagnostics)
    }
}
