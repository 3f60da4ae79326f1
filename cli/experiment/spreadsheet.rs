//! An experiment's results as CSV: a row for each case.

use std::io::{self, Write};

use indexmap::IndexSet;
use serde_json::Value;

use super::design::{Comparison, Design, bare, is_of_a_part};
use super::report::{Entry, Report};
use crate::diagnostics::printable;
use crate::runner::Detail;
use crate::tally::Estimate;

type Row = Vec<String>;

pub fn write<D: Detail>(report: &Report<D>, out: &mut dyn Write) -> io::Result<()> {
    let mut rows =
        if report.design.comparison == Some(Comparison::Sensitivity) { levers(report) } else { cases(report) };
    for (index, row) in rows.iter_mut().enumerate().filter(|_| report.partial) {
        row.push(if index == 0 { "partial" } else { "true" }.into());
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row))?;
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

/// Users' text, which a spreadsheet must not take for a formula.
fn text(cell: &str) -> String {
    let guard = if cell.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(cell))
}

fn value(value: &Value) -> String {
    if value.is_number() { value.to_string() } else { text(&bare(value)) }
}

fn number(number: f64) -> String {
    if number.is_finite() { number.to_string() } else { String::new() }
}

fn with_interval(estimate: Option<Estimate>) -> [String; 3] {
    estimate.map(|Estimate { value, low, high }| [value, low, high].map(number)).unwrap_or_default()
}

fn interval_headings(name: &str) -> [String; 3] {
    ["", "_low", "_high"].map(|end| format!("{name}{end}"))
}

/// Whether there are columns for units and waves. They differ from one encounter or level to the next.
pub fn has_parts(design: &Design) -> bool {
    design.ids.len() == 1
}

fn cases<D: Detail>(report: &Report<D>) -> Vec<Row> {
    let mut keys: Row =
        report.design.variants.iter().take(1).flat_map(|first| first.values.keys().map(|path| text(path))).collect();
    let mut versions = vec![(vec![String::new(); keys.len()], &report.base)];
    versions.extend(
        report.variants.iter().map(|variant| (variant.values.values().map(value).collect(), &variant.subjects)),
    );
    if let Some(other) = &report.against {
        keys.push("pack".to_owned());
        versions = vec![(vec!["this".to_owned()], &report.base), (vec!["other".to_owned()], other)];
    }
    let is_wanted = |name: &&str| !D::HEADLINES.contains(name) && (has_parts(report.design) || !is_of_a_part(name));
    let entries = versions.iter().flat_map(|(_, subjects)| subjects.entries());
    let others: IndexSet<_> =
        entries.flat_map(|(_, entry)| entry.tally.figures.keys().map(String::as_str)).filter(is_wanted).collect();
    let is_compared = report.design.comparison.is_some();

    let mut heading = [keys, [D::NOUN, "player", "runs"].map(String::from).into()].concat();
    for name in D::HEADLINES {
        heading.extend(interval_headings(name));
        heading.extend(is_compared.then(|| interval_headings(&format!("{name}_change"))).into_iter().flatten());
    }
    heading.extend(others.iter().map(|name| text(name)));
    let row = |values: &Row, id: &str, entry: &Entry<D>| {
        let mut row = [values.clone(), vec![text(id), text(entry.player), entry.runs.to_string()]].concat();
        for name in D::HEADLINES {
            row.extend(with_interval(entry.tally.estimate(name)));
            row.extend(is_compared.then(|| with_interval(entry.difference.get(name).copied())).into_iter().flatten());
        }
        row.extend(
            others.iter().map(|name| entry.tally.estimate(name).map_or_else(String::new, |mean| number(mean.value))),
        );
        row
    };
    let rows =
        versions.iter().flat_map(|(values, subjects)| subjects.entries().map(|(id, entry)| row(values, id, entry)));
    [heading].into_iter().chain(rows).collect()
}

fn levers<D: Detail>(report: &Report<D>) -> Vec<Row> {
    let changes = D::HEADLINES.iter().flat_map(|name| interval_headings(&format!("{name}_change")));
    let heading = [D::NOUN, "player", "path", "value", "runs"].map(String::from).into_iter().chain(changes).collect();
    let rows = report.sensitivity.iter().map(|lever| {
        let changes = D::HEADLINES.iter().flat_map(|name| with_interval(lever.difference.get(name).copied()));
        let keys = [text(lever.id), text(lever.player), text(lever.path), value(lever.value), lever.runs.to_string()];
        keys.into_iter().chain(changes).collect()
    });
    [heading].into_iter().chain(rows).collect()
}
