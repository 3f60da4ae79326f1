//! The engine's verdicts on chains, placed in the pack's files.

mod json;
mod text;

use tiltyard_sim::Pack;
use tiltyard_sim::chains::{self, Chain, Link, Report};
use tiltyard_sim::fault::Part;
use tiltyard_sim::load::json::Node;

pub use self::text::write_text;
use crate::Verdict;
use crate::diagnostics::{Diagnostic, Location};
use crate::pack::Project;

pub struct Findings<'a> {
    project: &'a Project,
    pub report: Report,
}

impl<'a> Findings<'a> {
    pub fn new(project: &'a Project, pack: &Pack, seed: u64) -> Self {
        let mut report = chains::analyse(pack, seed);
        for remedy in report.chains.iter_mut().filter_map(|chain| chain.remedy.as_mut()) {
            // A new condition joins the one that is there.
            let old = project.document.get(&remedy.path).and_then(Node::as_str);
            if let Some((old, new)) = old.zip(remedy.value.as_str()) {
                remedy.value = format!("({old}) and {new}").into();
            }
        }
        Self { project, report }
    }

    pub fn locate(&self, link: &Link) -> Location {
        self.project.locate(&link.path, &Part::Key)
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.report.faults().map(|fault| self.project.diagnostic(&fault)).collect()
    }

    pub fn verdict(&self) -> Verdict {
        let is_fault = |chain: &Chain| chain.verdict == chains::Verdict::Infinite && !chain.intended;
        if self.report.chains.iter().any(is_fault) { Verdict::Faulty } else { Verdict::Sound }
    }
}
