//! The page of `check`: the verdict, the expectations, the faults, and the runs behind them.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tiltyard_sim::Pack;
use tiltyard_sim::named::word;

use super::{Illustrated, Sitting, chains, faults, goals, label, translations};
use crate::Verdict;
use crate::diagnostics::{self, Diagnostic, Severity};
use crate::experiment::expect::Judgement;
use crate::experiment::goal::{GoalReport, Standing};
use crate::pack::Project;
use crate::report::limits::SECTIONS;
use crate::report::page::{Body, Card, Page, Section, Table, Tone};
use crate::runner::Case;
use crate::table::counted;

/// The sections that are made while the pack is at hand, before its faults have been weighed.
pub struct Draft {
    path: PathBuf,
    sections: Vec<Section>,
}

impl Draft {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), sections: Vec::new() }
    }

    pub fn add_chains(&mut self, report: &tiltyard_sim::chains::Report) {
        self.sections.extend(chains::section(report));
    }

    pub fn add_translations(&mut self, report: &crate::translations::Report) {
        self.sections.extend(translations::section(report));
    }

    /// A section for each of a few bouts, those with something to watch first. Encounters and levels get half each.
    pub fn add_runs<R>(&mut self, runner: &R, (project, pack): (&Project, &Pack), judgement: &Judgement)
    where
        R: Illustrated<Version = Pack>,
    {
        let bouts = judgement.incidents.iter().map(|(bout, incidents)| {
            let missed = judgement
                .expectations
                .iter()
                .filter(|report| report.goal.bout == *bout && report.verdict == Standing::Missed);
            let missed = missed.filter_map(|report| Some((format!("Worst {}", report.goal.figure), report.worst_run?)));
            let incidents = incidents.iter().map(|incident| (label(&word(incident.trouble)), incident.seen.first_run));
            (bout, Vec::from_iter(missed.chain(incidents)))
        });
        let mut bouts = Vec::from_iter(bouts.filter(|(bout, featured)| bout.over.is_none() || !featured.is_empty()));
        bouts.sort_by_key(|(_, featured)| featured.is_empty());
        bouts.truncate(SECTIONS / 2);
        let (document, sections) = (Some(&project.document), 2 * bouts.len());
        self.sections.extend(bouts.into_iter().filter_map(|(bout, featured)| {
            let case = Case { version: pack, id: &bout.id, player: &bout.player, seed: judgement.seed };
            Sitting { case, document, sections, featured }.glimpse(runner)
        }));
    }

    pub fn save(self, diagnostics: &[Diagnostic], expectations: &[GoalReport], summary: &str) -> Result<()> {
        let errors = diagnostics.iter().filter(|fault| fault.severity == Severity::Error).count() as u64;
        let (verdict, answer) = match diagnostics::verdict(diagnostics) {
            Verdict::Faulty => (
                (Tone::Bad, "Failed"),
                format!("There {} {} to fix", if errors == 1 { "is" } else { "are" }, counted(errors, "error")),
            ),
            Verdict::Sound if diagnostics.is_empty() => ((Tone::Good, "Passed"), "All is well".to_owned()),
            Verdict::Sound => {
                ((Tone::Good, "Passed"), format!("No errors, and {}", counted(diagnostics.len() as u64, "warning")))
            }
        };
        let mut expectations = Vec::from_iter(expectations);
        expectations.sort_by_key(|expectation| Reverse(expectation.verdict));
        let expectations = (!expectations.is_empty()).then(|| {
            let rows = expectations.iter().map(|expectation| goals::row(None, expectation));
            let table = Table::new(["Of", "Figure", "Wanted", "Found", "Verdict"], rows);
            let note = "The shaded stretch of each track is what is wanted. Intervals are 95%.";
            Section::new("Expectations", vec![Card::new("", Body::Table(table)).note(note)])
        });
        let sections = faults::section(diagnostics).into_iter().chain(expectations).chain(self.sections).collect();
        let basis = format!("Found {summary}.").into();
        Page { command: "check", answer: answer.into(), verdict: Some(verdict), basis, sections }.save(&self.path)
    }
}
