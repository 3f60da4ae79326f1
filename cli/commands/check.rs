//! `tiltyard check`.

use std::path::PathBuf;

use anyhow::Result;

use crate::check::{self, Findings, Subject};
use crate::diagnostics::Diagnostic;
use crate::pack::folder;
use crate::{Verdict, schema_check};

/// Run every check: the one line for CI
///
/// Validates the pack and the JSON that its tiltyard.json names, and checks its translations.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard check
  tiltyard check --format github --deny-warnings
  tiltyard check --baseline known-faults.json")]
pub struct Args {
    /// The pack's folder or its tiltyard.json [default: the pack around the current folder]
    pack: Option<PathBuf>,

    #[command(flatten)]
    report: check::Args,
}

type Pass = fn(&Subject, &Args) -> Result<Vec<Diagnostic>>;

/// What follows validation.
const PASSES: &[Pass] = &[translations];

pub fn run(args: Args) -> Result<Verdict> {
    let root = folder::find(args.pack.as_deref())?;
    let json = schema_check::Args { follow_links: args.report.follow_links, ..Default::default() };
    args.report.run(std::slice::from_ref(&root), || {
        let mut findings = Findings::default();
        findings.add_project(&root, &args.report, &json, |subject| {
            Ok(PASSES.iter().map(|pass| pass(subject, &args)).collect::<Result<Vec<_>>>()?.concat())
        })?;
        Ok(findings)
    })
}

fn translations(Subject { project, .. }: &Subject, args: &Args) -> Result<Vec<Diagnostic>> {
    crate::translations::check(project, args.report.follow_links)
}
