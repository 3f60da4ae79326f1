//! Diagnostics for people.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{printable, severity_name};
use crate::diagnostics::{Diagnostic, Location, Severity};
use crate::table::counted;

/// After this many, diagnostics take one line each: by then they are searched, not read.
const WITH_SOURCE: usize = 200;

/// How many bytes of a long line are shown before a span, and from its start on.
const SHOWN_BEFORE: usize = 240;
const SHOWN_AFTER: usize = 480;

/// Writes diagnostics for people, with their source shown.
pub fn write_text(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let (shown, listed) = diagnostics.split_at(diagnostics.len().min(WITH_SOURCE));
    for diagnostic in shown {
        let report = Renderer::styled().render(&[group(diagnostic)]);
        // The snippet of a cut line has no name of its own, which the renderer draws as an empty heading.
        let is_empty_heading = |line: &str| anstream::adapter::strip_str(line).to_string().trim() == ":::";
        report.lines().filter(|line| !is_empty_heading(line)).try_for_each(|line| writeln!(out, "{line}"))?;
        writeln!(out)?;
    }
    for diagnostic in listed {
        let Diagnostic { at, code, message, help, .. } = diagnostic;
        let help = help.as_ref().map_or_else(String::new, |help| format!(" ({help})"));
        writeln!(out, "{}", printable(&format!("{at}: {}[{code}]: {message}{help}", severity_name(diagnostic))))?;
    }
    Ok(())
}

/// "2 errors and 1 warning", or "no faults".
pub fn summary(diagnostics: &[Diagnostic]) -> String {
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let counts: Vec<_> = [(errors, "error"), (diagnostics.len() - errors, "warning")]
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, noun)| counted(count as u64, noun))
        .collect();
    if counts.is_empty() { "no faults".to_owned() } else { counts.join(" and ") }
}

fn group(diagnostic: &Diagnostic) -> Group<'_> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let related = diagnostic.related.iter().flat_map(|(at, label)| excerpt(at, Some(label)));
    Group::with_title(level.primary_title(printable(&diagnostic.message)).id(diagnostic.code))
        .elements(excerpt(&diagnostic.at, None))
        .elements(related)
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(printable(help))))
}

/// The place's name and the line on which it starts. Only a related place has a label.
fn excerpt<'a>(at: &'a Location, label: Option<&'a str>) -> Vec<Element<'a>> {
    let (line_number, column) = at.line_and_column();
    let name = printable(&at.source.name()).into_owned();
    let text = &at.source.text;
    let line = at.source.line_around(at.span.start);
    let start = at.span.start.min(line.end);
    let from = text.floor_char_boundary(start.saturating_sub(SHOWN_BEFORE)).max(line.start);
    let to = text.floor_char_boundary(start + SHOWN_AFTER).min(line.end);
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let mark = kind.span(start - from..at.span.end.min(to) - from).label(label.map(printable));
    let snippet = Snippet::source(&text[from..to]).line_start(line_number).annotation(mark);
    if from == line.start && from < to {
        return vec![snippet.path(name).into()];
    }
    // A snippet would count its column from the cut.
    let origin = Origin::path(name).line(line_number).char_column(column).into();
    if text.is_empty() { vec![origin] } else { vec![origin, snippet.into()] }
}
