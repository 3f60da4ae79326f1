//! `tiltyard convert`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use encoding_rs::Encoding;
use rayon::prelude::*;

use crate::Verdict;
use crate::convert::{Converter, LayoutFile, Output, Plan, Policy, Stored, maps, store};
use crate::diagnostics::{self, Diagnostic, Format};
use crate::schema_check::Schema;

/// Convert a game's own text formats, and Tiled and LDtk maps, to JSON
///
/// A table with a header, `[id]` sections, `key: value` records and a grid need no layout. For any other format, write
/// one: docs/convert.md shows how, and `tiltyard schema layout` describes every option.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard convert units.csv
  tiltyard convert units.csv --print-layout > units.layout.json
  tiltyard convert spells.txt --layout spells.layout.json --out content/spells.json
  tiltyard convert data --layout layouts --out content --check")]
pub struct Args {
    /// Files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A layout that describes the format, or a folder of layouts; may be given more than once
    #[arg(long, value_name = "PATH")]
    layout: Vec<PathBuf>,
    /// Print the layout that was worked out for the file, to edit
    #[arg(long, conflicts_with_all = ["layout", "schema", "check"])]
    print_layout: bool,
    /// Write to this .json file, or one file for each input to this folder [default: standard output]
    #[arg(long, short, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Replace an output file that differs
    #[arg(long, requires = "out")]
    force: bool,
    /// Write nothing, and fail if an output file is missing or differs
    #[arg(long, requires = "out", conflicts_with = "force")]
    check: bool,
    /// Validate each result against this JSON Schema, and report faults at their line in the text
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// The encoding of text that has no byte-order mark, such as windows-1252 or shift_jis
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = encoding)]
    encoding: &'static Encoding,
    #[command(flatten)]
    maps: maps::Args,
    /// How to report faults
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// How many files to convert at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    // Python and Java spell some names with other punctuation than the web does.
    let spellings = [name.to_owned(), name.replace(['-', '_'], ""), name.replace('_', "-")];
    let known = spellings.iter().find_map(|name| Encoding::for_label_no_replacement(name.as_bytes()));
    known.ok_or("not a known encoding; try windows-1252, windows-1251, shift_jis, gbk, euc-kr or utf-16le")
}

pub fn run(args: Args) -> Result<Verdict> {
    let layouts = match LayoutFile::load_all(&args.layout)? {
        Ok(layouts) => layouts,
        Err(faults) => return args.report(faults),
    };
    let plan = Plan::new(&args.paths, &layouts, args.out.as_deref())?;
    plan.spare_inputs(layouts.iter().map(|layout| &layout.path).chain(&args.schema).chain(&args.maps.terrain))?;
    let converter = Converter {
        encoding: args.encoding,
        schema: args.schema.as_deref().map(Schema::load).transpose()?,
        maps: maps::Converter::new(&args.maps)?,
        print_layout: args.print_layout,
    };
    if let Some(jobs) = args.jobs {
        rayon::ThreadPoolBuilder::new().num_threads(jobs.get()).build_global()?;
    }
    let deliver = |output: &Output| {
        converter.convert(output, |render| match &output.path {
            Some(path) => {
                store(path, render, args.policy(), if output.keyed { &args.paths[0] } else { &output.jobs[0].path })
            }
            None => {
                let mut out = BufWriter::new(io::stdout().lock());
                render(&mut out).and_then(|()| out.flush())?;
                Ok(Ok(Stored::Written))
            }
        })
    };
    let outcomes: Vec<_> = match &plan.outputs[..] {
        [output] => vec![deliver(output)],
        outputs => outputs.par_iter().map(deliver).collect(),
    };

    let (mut stored, mut faults, mut failure) = (Vec::new(), Vec::new(), None);
    for (output, outcome) in plan.outputs.iter().zip(outcomes) {
        match outcome {
            Ok(Ok(state)) => stored.extend(output.path.as_ref().map(|path| (path, state))),
            Ok(Err(diagnostics)) => faults.extend(diagnostics),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    let verdict = args.report(faults)?;
    summarise(&stored, &plan)?;
    failure.map_or(Ok(verdict), Err)
}

impl Args {
    fn policy(&self) -> Policy {
        match (self.check, self.force) {
            (true, _) => Policy::Check,
            (_, true) => Policy::Replace,
            _ => Policy::Keep,
        }
    }

    /// Text goes to standard error, so that it never lands in a redirected result.
    fn report(&self, mut faults: Vec<Diagnostic>) -> Result<Verdict> {
        diagnostics::sort(&mut faults);
        if matches!(self.format, Format::Text) {
            let mut out = BufWriter::new(anstream::stderr().lock());
            diagnostics::write_text(&mut out, &faults)?;
            out.flush()?;
        } else if self.out.is_some() || !faults.is_empty() {
            diagnostics::print(self.format, &faults)?;
        }
        Ok(diagnostics::verdict(&faults))
    }
}

fn summarise(stored: &[(&PathBuf, Stored)], plan: &Plan) -> Result<()> {
    let with = |wanted| stored.iter().filter(move |(_, state)| *state == wanted).map(|(path, _)| *path);
    let mut log = anstream::stderr().lock();
    let left_out = [
        (&plan.not_data, "not text to convert, going by the name"),
        (
            &plan.without_layout,
            "no layout matches; name a layout after the file, or add the file to a layout's `files`",
        ),
    ];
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
    let first = paths.by_ref().take(5).map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    match paths.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
