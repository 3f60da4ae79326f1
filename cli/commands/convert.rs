//! `tiltyard convert`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use tiltyard_sim::load::MANIFEST;

use crate::Verdict;
use crate::check::conversions;
use crate::convert::{self, Policy, Report, Stored};
use crate::diagnostics::{self, Diagnostic, Format};
use crate::jobs::Jobs;
use crate::pack::{Project, folder};

/// How many files one message names.
const NAMED_FILES: usize = 5;

/// Convert a game's own text formats, and Tiled and LDtk maps, to JSON
///
/// A table with a header, `[id]` sections, `key: value` records and a grid need no layout. For any other format, write
/// one: docs/convert.md shows how, and `tiltyard schema layout` describes every option.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard convert units.csv
  tiltyard convert units.csv --print-layout > units.layout.json
  tiltyard convert spells.txt --layout spells.layout.json --out content/spells.json
  tiltyard convert data --layout layouts --out content --check
  tiltyard convert --force")]
pub struct Args {
    #[command(flatten)]
    conversion: convert::Args,
    /// Replace an output file that differs
    #[arg(long)]
    force: bool,
    /// Write nothing, and fail if an output file is missing or differs
    #[arg(long, conflicts_with_all = ["force", "print_layout"])]
    check: bool,
    /// Let the conversions in tiltyard.json lead out of its folder
    #[arg(long, conflicts_with = "paths")]
    follow_links: bool,
    /// How to write the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args) -> Result<Verdict> {
    let report = args.jobs.start()?.install(|| args.convert())?;
    args.print(&report.diagnostics)?;
    summarise(&report)?;
    report.failure.map_or(Ok(diagnostics::verdict(&report.diagnostics)), Err)
}

impl Args {
    fn convert(&self) -> Result<Report> {
        if self.conversion.paths.is_empty() {
            return self.convert_listed();
        }
        ensure!(!self.is_printing() || self.policy() == Policy::Keep, "--force and --check need --out");
        self.conversion.run(self.policy())
    }

    fn convert_listed(&self) -> Result<Report> {
        let nothing = || format!("name a file to convert, or list conversions under `convert` in a {MANIFEST}");
        let (project, mut diagnostics) =
            Project::open(&folder::around(Path::new("")).with_context(nothing)?, self.follow_links)?;
        // Faults in a pack's content do not matter here: converting may be what mends them.
        if !project.settings.convert.is_empty() {
            return Ok(conversions::run(&project, self.policy(), self.follow_links));
        }
        diagnostics.retain(|fault| Arc::ptr_eq(&fault.at.source, project.manifest()));
        ensure!(diagnostics::verdict(&diagnostics) == Verdict::Faulty, nothing());
        Ok(Report { diagnostics, ..Report::default() })
    }

    fn is_printing(&self) -> bool {
        !self.conversion.paths.is_empty() && self.conversion.out.is_none()
    }

    fn policy(&self) -> Policy {
        match (self.check, self.force) {
            (true, _) => Policy::Check,
            (_, true) => Policy::Replace,
            _ => Policy::Keep,
        }
    }

    /// Diagnostics never share standard output with a result.
    fn print(&self, faults: &[Diagnostic]) -> Result<()> {
        let has_printed_result = self.is_printing() && diagnostics::verdict(faults) == Verdict::Sound;
        if self.format == Format::Text || has_printed_result {
            let mut out = BufWriter::new(anstream::stderr().lock());
            diagnostics::write_text(&mut out, faults)?;
            Ok(out.flush()?)
        } else {
            Ok(diagnostics::print(self.format, faults)?)
        }
    }
}

fn summarise(report: &Report) -> Result<()> {
    let with = |wanted| report.stored.iter().filter(move |(_, state)| *state == wanted).map(|(path, _)| path);
    let mut log = anstream::stderr().lock();
    let no_layout = "no layout matches; name a layout after the file, or add the file to a layout's `files`";
    let left_out = [(&report.not_data, "not text to convert, going by the name"), (&report.without_layout, no_layout)];
    for (paths, why) in left_out.into_iter().filter(|(paths, _)| !paths.is_empty()) {
        writeln!(log, "left out {}: {why}", some_of(paths.iter()))?;
    }
    let (written, unchanged) = (with(Stored::Written).count(), with(Stored::Unchanged).count());
    if written + unchanged > 0 {
        writeln!(log, "{written} written, {unchanged} up to date")?;
    }
    if with(Stored::Kept).next().is_some() {
        bail!("the result differs from {}; pass --force to replace", some_of(with(Stored::Kept)));
    }
    Ok(())
}

fn some_of<'a>(mut paths: impl Iterator<Item = &'a PathBuf>) -> String {
    let first = paths.by_ref().take(NAMED_FILES).map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    match paths.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
