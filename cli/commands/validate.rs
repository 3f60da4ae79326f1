//! `tiltyard validate`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::check::{self, Findings};
use crate::pack::folder;
use crate::{Verdict, schema_check};

/// Check a pack, or any JSON against a schema
///
/// A folder with a tiltyard.json, or any file of its content, is checked as a whole pack. Other JSON is checked against
/// --schema, its own $schema, or the schema that tiltyard.json gives it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard validate
  tiltyard validate --schema schemas/item.json data/items")]
pub struct Args {
    /// Packs, JSON files or folders [default: the pack around the current folder, or else that folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    json: schema_check::Args,

    #[command(flatten)]
    report: check::Args,
}

pub fn run(mut args: Args) -> Result<Verdict> {
    args.json.follow_links = args.report.follow_links;
    let has_schema = args.json.schema.is_some();
    if args.paths.is_empty() {
        let pack = folder::around(Path::new("")).filter(|_| !has_schema);
        args.paths.push(Path::new(".").join(pack.unwrap_or_default()));
    }
    let (mut projects, mut others) = (indexmap::IndexMap::new(), Vec::new());
    for path in args.paths {
        match (!has_schema).then(|| folder::owning(&path)).flatten() {
            Some(root) => drop(projects.insert(folder::real(&root)?, root)),
            None => others.push(path),
        }
    }
    let watched: Vec<_> = projects.values().chain(&others).chain(&args.json.schema).cloned().collect();
    args.report.run(&watched, || {
        let mut findings = Findings::default();
        for root in projects.values() {
            findings.add_project(root, &args.report, &args.json, |_| Ok(Vec::new()))?;
        }
        if !others.is_empty() {
            findings.add_json(&others, &args.report, &args.json)?;
        }
        Ok(findings)
    })
}
