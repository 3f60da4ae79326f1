//! The one diagnostic type that every check produces and every output format renders.

mod pile;
mod render;
mod source;

pub use pile::Pile;
pub use render::{Format, markdown, print, printable, summary, write_text};
pub use source::{Location, Source};
pub use tiltyard_sim::fault::Severity;

use crate::Verdict;

#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// A stable kebab-case name, described in `cli/explain/CODE.md`.
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    pub at: Location,
    /// Other places that take part in the mistake, each with a label.
    pub related: Vec<(Location, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(code: &'static str, at: Location, message: impl Into<String>) -> Self {
        Self { code, severity: Severity::Error, message: message.into(), at, related: Vec::new(), help: None }
    }

    pub fn warning(code: &'static str, at: Location, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, at, message) }
    }

    pub fn related(mut self, at: Location, label: impl Into<String>) -> Self {
        self.related.push((at, label.into()));
        self
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}

pub fn verdict(diagnostics: &[Diagnostic]) -> Verdict {
    if diagnostics.iter().any(|d| d.severity == Severity::Error) { Verdict::Faulty } else { Verdict::Sound }
}

/// Orders by file and place, and drops exact repeats.
pub fn sort(diagnostics: &mut Vec<Diagnostic>) {
    fn key(d: &Diagnostic) -> impl Ord {
        (d.at.source.path.as_os_str(), d.at.span.start, d.code, &d.message)
    }
    diagnostics.sort_by(|a, b| key(a).cmp(&key(b)));
    diagnostics.dedup_by(|a, b| key(a) == key(b));
}
