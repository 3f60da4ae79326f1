//! Diagnostics, grouped by code, each with its line.

use std::cmp::Reverse;

use indexmap::IndexMap;

use crate::diagnostics::{Diagnostic, Severity, summary};
use crate::explanations;
use crate::report::clipped;
use crate::report::limits::FAULTS;
use crate::report::page::{Body, Card, FaultGroup, FaultView, Page, Section, Tone};
use crate::table::counted;

/// The bytes of a line that are shown on each hand of a fault.
const CONTEXT: usize = 60;
/// A group with more faults than this starts closed.
const OPEN_GROUP: usize = 5;

/// For a command that could get no further than these.
pub fn page(command: &'static str, diagnostics: &[Diagnostic]) -> Page {
    let (answer, basis) = ("The content cannot be read".into(), format!("Found {}.", summary(diagnostics)).into());
    Page {
        command,
        answer,
        verdict: Some((Tone::Bad, "Failed")),
        basis,
        sections: Vec::from_iter(section(diagnostics)),
    }
}

pub(super) fn section(diagnostics: &[Diagnostic]) -> Option<Section> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for fault in diagnostics {
        groups.entry((fault.severity == Severity::Error, fault.code)).or_default().push(fault);
    }
    // What is broken comes before what is only unfinished, of which there may be thousands.
    groups.sort_by_cached_key(|&(is_error, code), faults| (Reverse(is_error), faults.len(), code));
    let room = FAULTS.checked_div(groups.len())?.max(1);
    let groups = groups.into_iter().map(|((is_error, code), faults)| {
        let (tone, noun) = if is_error { (Tone::Bad, "error") } else { (Tone::Doubtful, "warning") };
        FaultGroup {
            code,
            severity: (tone, counted(faults.len() as u64, noun)),
            summary: explanations::find(code).map_or("", |explanation| explanation.summary()).into(),
            is_open: faults.len() <= OPEN_GROUP,
            left_out: faults.len().saturating_sub(room),
            faults: faults.into_iter().take(room).map(view).collect(),
        }
    });
    Some(Section::new("Faults", vec![Card::new("", Body::Faults(groups.collect()))]))
}

fn view(Diagnostic { message, at, help, .. }: &Diagnostic) -> FaultView {
    let (text, line) = (&at.source.text, at.source.line_around(at.span.start));
    let within = |offset: usize| text.floor_char_boundary(offset.clamp(line.start, line.end));
    let (start, end) = (within(at.span.start), within(at.span.end));
    let before = text[within(start.saturating_sub(CONTEXT))..start].trim_start();
    let excerpt = [before, &text[start..end], &text[end..within(end + CONTEXT)]].map(clipped);
    let message = clipped(message).into();
    FaultView { message, place: at.to_string(), excerpt, help: help.as_deref().map(|help| clipped(help).into()) }
}
