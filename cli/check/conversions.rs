//! The conversions that a project lists, which `convert` runs if it is given no path, and `check` checks.

use std::path::{Path, PathBuf};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use tiltyard_sim::fault::{ContentPath, Fault};

use super::ledger::Ledger;
use crate::convert::{Policy, Report, Stored};
use crate::diagnostics::{Diagnostic, Pile};
use crate::pack::Project;
use crate::{convert, files, paths};

/// One call of `tiltyard convert`. Paths start at the folder of `tiltyard.json`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Conversion {
    /// The file to convert, or a folder of them.
    from: PathBuf,
    /// The `.json` file that holds the result, or the folder with a file for each input.
    out: PathBuf,
    /// A layout that describes the format, or a folder of layouts.
    layout: Option<PathBuf>,
    /// For Tiled and LDtk maps, the file that maps tiles to terrain.
    terrain: Option<PathBuf>,
    /// A JSON Schema that each result must meet.
    schema: Option<PathBuf>,
    /// The encoding of text that has no byte-order mark, such as `windows-1252`; UTF-8 by default.
    encoding: Option<String>,
}

/// The faults of the text that a project converts, and the results that are missing, stale or left behind.
pub fn check(project: &Project, follow_links: bool) -> Result<Report> {
    let mut report = run(project, Policy::Check, follow_links);
    report.failure.take().map_or(Ok(report), Err)
}

/// Runs each conversion in turn. One that fails does not stop the others.
pub fn run(project: &Project, policy: Policy, follow_links: bool) -> Report {
    let (mut all, verb) = (Report::default(), if policy == Policy::Check { "check" } else { "run" });
    let mut faults = Pile::default();
    for (index, conversion) in project.settings.convert.iter().enumerate() {
        let place = ContentPath::default().key("convert").index(index);
        let report = conversion.run(project, &place, policy, follow_links);
        let report = report.unwrap_or_else(|error| Report { failure: Some(error), ..Report::default() });
        // A conversion that did not get as far as a plan may yet make anything in its `out`.
        all.planned.extend(report.planned.is_empty().then(|| project.root.join(&conversion.out)));
        all.planned.extend(report.planned);
        all.stored.extend(report.stored);
        faults.add(report.diagnostics);
        all.not_data.extend(report.not_data);
        all.without_layout.extend(report.without_layout);
        let context = format!("{}: cannot {verb} `{place}`", project.manifest().name());
        all.failure = all.failure.or(report.failure.map(|error| error.context(context)));
    }
    all.diagnostics = faults.into_vec();
    match account_for_results(project, &all, policy, follow_links) {
        Ok(faults) => all.diagnostics.extend(faults),
        Err(error) => all.failure = all.failure.or(Some(error)),
    }
    all
}

/// Keeps or checks the list of results, and finds those that no conversion makes any more.
fn account_for_results(
    project: &Project,
    report: &Report,
    policy: Policy,
    follow_links: bool,
) -> Result<Vec<Diagnostic>> {
    if !project.settings.knows_conversions {
        return Ok(Vec::new());
    }
    let mut ledger = Ledger::read(&project.root, follow_links)?;
    let mut faults = ledger.orphans(&report.planned, policy.severity_of_leftovers());
    // A file that differs and was left alone may be someone's own.
    let results = report.stored.iter().filter(|(_, state)| *state != Stored::Kept).map(|(path, _)| path);
    match policy {
        Policy::Check => faults.extend(ledger.omissions(results)),
        Policy::Keep | Policy::Replace => ledger.record(results)?,
    }
    Ok(faults)
}

impl Conversion {
    fn run(&self, project: &Project, place: &ContentPath, policy: Policy, follow_links: bool) -> Result<Report> {
        let args = self.to_args(&project.root, follow_links)?;
        let named = args.paths.iter().chain(&args.layout).chain(&args.terrain).chain(&args.schema).chain(&args.out);
        for path in named {
            if let Some(bounds) = &args.bounds
                && let Some(outside) = first_outside(path, bounds)?
            {
                let message = format!("{} leads out of the project's folder", paths::with_slashes(&outside));
                let help = "pass `--follow-links` to read it all the same".to_owned();
                let diagnostics = vec![project.diagnostic(&Fault::error("outside-pack", place, message).help(help))];
                return Ok(Report { diagnostics, ..Report::default() });
            }
        }
        args.run(policy)
    }

    fn to_args(&self, root: &Path, follow_links: bool) -> Result<convert::Args> {
        let rooted = |path: &PathBuf| root.join(path);
        Ok(convert::Args {
            paths: vec![rooted(&self.from)],
            out: Some(rooted(&self.out)),
            layout: self.layout.iter().map(rooted).collect(),
            terrain: self.terrain.as_ref().map(rooted),
            schema: self.schema.as_ref().map(rooted),
            encoding: files::encoding_of_setting(self.encoding.as_deref())?,
            print_layout: false,
            bounds: (!follow_links).then(|| Path::new(".").join(root)),
        })
    }
}

/// `path`, or a link under it, if that leads out of `root`.
fn first_outside(path: &Path, root: &Path) -> Result<Option<PathBuf>> {
    let is_outside = |path: &Path| !paths::is_inside(path, root);
    if is_outside(path) {
        return Ok(Some(path.to_owned()));
    }
    if !path.is_dir() {
        return Ok(None);
    }
    Ok(files::find(path, |file| file.is_symlink() && is_outside(file))?.into_iter().next())
}
