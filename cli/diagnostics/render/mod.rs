//! The output formats for diagnostics.

mod github;
mod json;
mod junit;
pub mod markdown;
mod sarif;
mod text;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

pub use text::{summary, write_text};

use super::{Diagnostic, Source};
use crate::{output, paths};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people, with the source shown
    #[default]
    Text,
    /// For scripts
    Json,
    /// Annotations in a GitHub Actions log
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, for the test tab of GitLab, Jenkins and others
    Junit,
    /// Tables for a pull request
    Markdown,
}

impl Format {
    /// Writes one whole document. Text holds colour codes, which `anstream` strips where they are not wanted.
    pub fn write(self, out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
        match self {
            Self::Text => write_text(out, diagnostics),
            Self::Json => json::write(out, diagnostics),
            Self::Github => github::write(out, diagnostics),
            Self::Sarif => sarif::write(out, diagnostics),
            Self::Junit => junit::write(out, diagnostics),
            Self::Markdown => markdown::write(out, diagnostics),
        }
    }

    /// Lets `write` fill standard output with a document of this format.
    pub fn print(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        // Only text has colour to strip, and stripping would also drop some characters that the others may hold.
        let mut out = if self == Self::Text { output::for_people() } else { output::for_programs() };
        write(&mut out)?;
        out.flush()
    }
}

/// Writes diagnostics to standard output.
pub fn print(format: Format, diagnostics: &[Diagnostic]) -> io::Result<()> {
    format.print(|out| format.write(out, diagnostics))
}

/// A file's name as GitHub wants it: from the root of the checkout, whichever folder the job runs in.
fn name_in_checkout(source: &Source) -> String {
    let within = |root| Some(source.path.canonicalize().ok()?.strip_prefix(root).ok()?.to_owned());
    let root = std::env::var_os("GITHUB_WORKSPACE").and_then(|root| Path::new(&root).canonicalize().ok());
    root.and_then(within).map_or_else(|| source.name(), |name| paths::with_slashes(&name))
}

/// Runs of diagnostics that share a file.
fn by_file(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &[Diagnostic]> {
    diagnostics.chunk_by(|a, b| a.at.source.path.as_os_str() == b.at.source.path.as_os_str())
}

fn severity_name(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.severity {
        super::Severity::Error => "error",
        super::Severity::Warning => "warning",
    }
}

/// The place, the message, its help and its other places, for formats that have one field for them all.
fn in_full(diagnostic: &Diagnostic) -> String {
    let Diagnostic { at, message, help, related, .. } = diagnostic;
    let help = help.iter().map(|help| format!("help: {help}"));
    let related = related.iter().map(|(at, label)| format!("{at}: {label}"));
    let lines = [format!("{at}: {message}")].into_iter().chain(help).chain(related);
    lines.map(|line| printable(&line).into_owned()).collect::<Vec<_>>().join("\n")
}

/// Users' text must not steer the terminal, or start a line of a CI log.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let escape = |letter: char| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() };
    text.chars().map(escape).collect::<String>().into()
}
