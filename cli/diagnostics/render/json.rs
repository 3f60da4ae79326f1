//! Diagnostics for scripts.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::diagnostics::{Diagnostic, Location, Severity};
use crate::output::write_pretty_json;

pub fn write(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        diagnostics: &'a [Diagnostic],
    }
    write_pretty_json(out, &Report { diagnostics })
}

#[derive(Serialize)]
struct Place {
    file: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

impl From<&Location> for Place {
    fn from(at: &Location) -> Self {
        let ((line, column), (end_line, end_column)) = (at.line_and_column(), at.end_line_and_column());
        Self { file: at.source.name(), line, column, end_line, end_column }
    }
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Entry<'a> {
    code: &'a str,
    severity: Severity,
    message: &'a str,
    #[serde(flatten)]
    place: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<Related<'a>>,
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Entry {
            code: self.code,
            severity: self.severity,
            message: &self.message,
            place: (&self.at).into(),
            help: self.help.as_deref(),
            related: self.related.iter().map(|(at, message)| Related { message, place: at.into() }).collect(),
        }
        .serialize(serializer)
    }
}
