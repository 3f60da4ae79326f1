//! The one diagnostic type that every check produces and every output format renders.

mod source;

use std::io::{self, Write};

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

impl serde::Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (line, column) = self.at.line_and_column();
        serde_json::json!({
            "code": self.code, "severity": self.severity, "message": self.message,
            "file": self.at.source.name(), "line": line, "column": column, "help": self.help,
        })
        .serialize(serializer)
    }
}

pub fn verdict(diagnostics: &[Diagnostic]) -> Verdict {
    if diagnostics.iter().any(|d| d.severity == Severity::Error) { Verdict::Faulty } else { Verdict::Sound }
}

/// Writes diagnostics for people, with their source shown.
pub fn write_text(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    diagnostics.iter().try_for_each(|d| {
        let (line, column) = d.at.line_and_column();
        writeln!(out, "{}:{line}:{column}: [{}] {}", d.at.source.name(), d.code, d.message)
    })
}
