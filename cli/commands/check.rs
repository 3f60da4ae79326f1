//! `tiltyard check`.

use std::path::PathBuf;

use anyhow::Result;

use super::slips;
use crate::check::{self, Findings, Subject, conversions, other_json};
use crate::diagnostics::Diagnostic;
use crate::experiment::DEFAULT_SEED;
use crate::experiment::expect::{self, Judgement};
use crate::pack::folder;
use crate::report::pages::check::Draft;
use crate::runner::battles::Battles;
use crate::runner::waves::Waves;
use crate::runner::{expectations, outside};
use crate::{Verdict, report, schema_check};

/// Run every check: the one line for CI
///
/// Validates the pack and the JSON that its tiltyard.json names, checks the syntax of other JSON, checks its
/// conversions, translations and chains, and plays its battles and levels: to hold them to their `expect`, and to catch
/// runaways and stalls.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard check
  tiltyard check --encounter ambush
  tiltyard check --format github --deny-warnings
  tiltyard check --format markdown >> \"$GITHUB_STEP_SUMMARY\"
  tiltyard check --baseline known-faults.json --update-baseline
  tiltyard check --baseline known-faults.json")]
// Writing the page would count as a change, without end.
#[command(mut_arg("html", |html| html.conflicts_with("watch")))]
pub struct Args {
    /// The pack's folder or its tiltyard.json [default: the pack around the current folder]
    pack: Option<PathBuf>,

    #[command(flatten)]
    report: check::Args,

    #[command(flatten)]
    page: report::Args,

    #[command(flatten)]
    battles: expect::Args,

    #[command(flatten)]
    waves: Waves,

    #[command(flatten)]
    engine: outside::Args,
}

pub fn run(args: Args) -> Result<Verdict> {
    slips::ensure_is_no_id(args.pack.as_deref())?;
    let root = folder::find(args.pack.as_deref())?;
    let json = schema_check::Args { follow_links: args.report.follow_links, ..Default::default() };
    args.report.run(std::slice::from_ref(&root), || {
        let (mut findings, mut expectations) = (Findings::default(), Vec::new());
        let (mut also_checked, mut broken_files) = (Vec::new(), 0);
        let mut page = args.page.html.as_deref().map(Draft::new);
        findings.add_project(&root, &args.report, &json, |subject| {
            let converted = conversions::check(&subject.project, args.report.follow_links)?;
            let mut found = converted.diagnostics;
            let translations = crate::translations::check(&subject.project, args.report.follow_links)?;
            page.iter_mut().for_each(|page| page.add_translations(&translations));
            also_checked = vec![
                (subject.project.settings.convert.len(), "conversion"),
                (translations.languages.len(), "translation"),
            ];
            found.extend(translations.diagnostics);
            let results = converted.stored.iter().map(|(result, _)| result);
            let faulty = found.iter().map(|fault| &fault.at.source.path);
            let covered = subject.validated.iter().chain(results).chain(faulty);
            let broken = other_json::check(&root, covered, args.report.follow_links);
            broken_files = broken.len();
            found.extend(broken);
            found.extend(chains(subject, page.as_mut()));
            for judgement in play(subject, &args, page.as_mut())? {
                found.extend(judgement.diagnostics);
                expectations.extend(judgement.expectations);
            }
            Ok(found)
        })?;
        (findings.expectations, findings.page, findings.also_checked) = (expectations, page, also_checked);
        findings.files += broken_files;
        Ok(findings)
    })
}

fn play(
    subject @ Subject { project, compiled, .. }: &Subject,
    args: &Args,
    page: Option<&mut Draft>,
) -> Result<Vec<Judgement>> {
    if let Some(judgements) = args.engine.judge(subject, &args.battles, args.waves.cycles)? {
        return Ok(judgements);
    }
    let Some((content, pack)) = compiled else { return Ok(Vec::new()) };
    let encounters = args.battles.judge(&Battles::default(), (project, pack), &expectations(content, "encounters"))?;
    let levels = args.battles.judge(&args.waves, (project, pack), &expectations(content, "levels"))?;
    if let Some(page) = page {
        page.add_runs(&Battles::default(), (project, pack), &encounters);
        page.add_runs(&args.waves, (project, pack), &levels);
    }
    Ok(vec![encounters, levels])
}

fn chains(Subject { project, compiled, .. }: &Subject, page: Option<&mut Draft>) -> Vec<Diagnostic> {
    let Some((_, pack)) = compiled else { return Vec::new() };
    let findings = crate::chains::Findings::new(project, pack, DEFAULT_SEED);
    page.into_iter().for_each(|page| page.add_chains(&findings.report));
    findings.diagnostics()
}
