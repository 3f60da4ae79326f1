//! Legacy text and map files to JSON.

mod converter;
pub mod layout;
mod layouts;
mod maps;
mod plan;
mod room;
mod share;
mod store;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use encoding_rs::Encoding;

use self::converter::Converter;
use self::layouts::LayoutFile;
use self::plan::{Output, Plan};
pub use self::store::{Policy, Stored};
use crate::diagnostics::{self, Diagnostic, Pile};
use crate::{files, output, paths};

/// The outer error is a command that cannot run; the inner one is content that is at fault.
type Outcome<T> = Result<Result<T, Vec<Diagnostic>>>;

/// Writes a finished result. It may be called more than once.
type Render<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// What to convert, how, and where to.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "conversion", requires = "paths")]
pub struct Args {
    /// Files, or folders of them [default: the conversions that tiltyard.json lists]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A layout that describes the format, or a folder of layouts; may be given more than once
    #[arg(long, value_name = "PATH")]
    pub layout: Vec<PathBuf>,
    /// Print the layout that was worked out for the file, to edit
    #[arg(long, conflicts_with_all = ["layout", "schema"])]
    pub print_layout: bool,
    /// Turn Tiled and LDtk maps into pack content, with this mapping from tiles to terrain
    #[arg(long, value_name = "FILE")]
    pub terrain: Option<PathBuf>,
    /// Validate each result against this JSON Schema, and report faults at their line in the text
    #[arg(long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// The encoding of text that has no byte-order mark, such as windows-1252 or shift_jis [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = files::encoding_named)]
    pub encoding: Option<&'static Encoding>,
    /// Write to this .json file, or one file for each input to this folder [default: standard output]
    #[arg(long, short, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// The folder that results, and the files that a map or a schema names, must lie in.
    #[arg(skip)]
    pub bounds: Option<PathBuf>,
}

/// What became of each file.
#[derive(Default)]
pub struct Report {
    /// Where the results belong, whether or not they could be made. It is empty if that is not known.
    pub planned: Vec<PathBuf>,
    pub stored: Vec<(PathBuf, Stored)>,
    pub diagnostics: Vec<Diagnostic>,
    /// Files in the folders that are not a game's text.
    pub not_data: Vec<PathBuf>,
    /// Text in the folders that none of the layouts is for.
    pub without_layout: Vec<PathBuf>,
    /// The first file that could not be read or written. It does not stop the others.
    pub failure: Option<anyhow::Error>,
}

impl Args {
    pub fn run(&self, policy: Policy) -> Result<Report> {
        let mut report = match LayoutFile::load_all(&self.layout)? {
            Ok(layouts) => self.run_with(&layouts, policy)?,
            Err(diagnostics) => Report { diagnostics, ..Report::default() },
        };
        diagnostics::sort(&mut report.diagnostics);
        Ok(report)
    }

    fn run_with(&self, layouts: &[LayoutFile], policy: Policy) -> Result<Report> {
        let plan = Plan::new(&self.paths, layouts, self.out.as_deref())?;
        plan.spare_inputs(layouts.iter().map(|layout| &layout.path).chain(&self.schema).chain(&self.terrain))?;
        let converter = Converter::new(self)?;
        let (mut stored, mut faults, mut failure) = (Vec::new(), Pile::default(), None);
        faults.add(self.unused_layouts(layouts, &plan, policy));
        let convert =
            |output: &Output, share| converter.convert(output, share, |render| self.deliver(output, render, policy));
        share::convert_each(&plan.outputs, convert, |output, outcome| {
            match outcome {
                Ok(Ok(state)) => stored.extend(output.path.clone().map(|path| (path, state))),
                Ok(Err(found)) => faults.add(found),
                Err(error) => _ = failure.get_or_insert(error),
            }
            Ok(())
        })?;
        let planned = plan.outputs.into_iter().filter_map(|output| output.path).collect();
        let diagnostics = faults.into_vec();
        Ok(Report {
            planned,
            stored,
            diagnostics,
            not_data: plan.not_data,
            without_layout: plan.without_layout,
            failure,
        })
    }

    /// Such a layout's text was renamed or removed, and nothing would notice that its result is stale.
    fn unused_layouts(&self, layouts: &[LayoutFile], plan: &Plan, policy: Policy) -> Vec<Diagnostic> {
        // Whoever names files means only those.
        let searches_folders = self.paths.iter().all(|path| path.is_dir());
        let unused = layouts.iter().filter(|layout| searches_folders && !plan.uses(layout));
        unused.map(|layout| Diagnostic { severity: policy.severity_of_leftovers(), ..layout.unused() }).collect()
    }

    fn deliver(&self, output: &Output, render: Render, policy: Policy) -> Outcome<Stored> {
        let Some(path) = &output.path else {
            let mut out = output::for_programs();
            render(&mut out).and_then(|()| out.flush())?;
            return Ok(Ok(Stored::Written));
        };
        let is_inside = self.bounds.as_ref().is_none_or(|bounds| paths::is_inside(path, bounds));
        ensure!(is_inside, "{} leads out of the project's folder", paths::shown(path).display());
        store::store(path, render, policy, if output.keyed { &self.paths[0] } else { &output.jobs[0].path })
    }
}
