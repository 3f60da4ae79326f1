//! An experiment's results, for people.

use std::io::{self, Write};

use indexmap::IndexMap;

use super::design::{Comparison, bare};
use super::report::{Entry, IncidentReport, Lever, Report, by_player};
use crate::diagnostics::printable;
use crate::runner::{Detail, title};
use crate::table::{self, STRONG, Table, count, counted};
use crate::tally::{Estimate, Kind, Trouble};

pub fn write<D: Detail>(report: &Report<D>, out: &mut dyn Write) -> io::Result<()> {
    // Several players get one table, in place of a report each.
    let is_brief = report.design.comparison.is_none() && report.design.players.len() > 1;
    let mut levers: IndexMap<_, Vec<_>> = IndexMap::new();
    report.sensitivity.iter().for_each(|lever| levers.entry((lever.id, lever.player)).or_default().push(lever));
    for (id, entry) in report.base.entries().filter(|_| !is_brief) {
        let title = printable(&title(id, entry.player)).into_owned();
        writeln!(out, "{STRONG}{title}{STRONG:#}: {}, seed {}\n", counted(entry.runs, "run"), report.seed)?;
        match report.design.comparison {
            None => D::write(&entry.report, out)?,
            Some(Comparison::Grid) => grid(report, id, entry, out)?,
            Some(Comparison::Against) => against(report, id, entry, out)?,
            Some(Comparison::Sensitivity) => {
                sensitivity(entry, levers.get(&(id, entry.player)).map_or(&[], Vec::as_slice), out)?;
            }
        }
        writeln!(out)?;
        if !entry.incidents.is_empty() {
            incidents("  ", entry, out)?;
            writeln!(out)?;
        }
    }
    if report.design.comparison.is_none() && (is_brief || report.design.ids.len() > 1) {
        difficulty(report, out)?;
        for (id, entries) in report.base.0.iter().filter(|_| is_brief) {
            D::write_comparison(id, &by_player(entries), out)?;
        }
        for (id, entry) in report.base.entries().filter(|_| is_brief) {
            incidents(&format!("{id} as {}: ", entry.player), entry, out)?;
        }
    }
    footnotes(report, out)
}

fn footnotes<D: Detail>(report: &Report<D>, out: &mut dyn Write) -> io::Result<()> {
    let changes = "; * marks a change that is more than chance, and % changes are in points";
    writeln!(out, "Intervals are 95%{}.", if report.design.comparison.is_some() { changes } else { "" })?;
    let variants = report.variants.iter().flat_map(|variant| variant.subjects.entries());
    let entries = report.base.entries().chain(variants).map(|(_, entry)| entry);
    let mut gains: Vec<_> = entries.clone().filter_map(|entry| entry.pairing_gain).collect();
    gains.sort_by(f64::total_cmp);
    if let Some(gain) = gains.get(gains.len() / 2) {
        writeln!(out, "Without shared dice, the changes would take about {gain:.1} times as many runs.")?;
    }
    if report.partial {
        writeln!(out, "{STRONG}Partial:{STRONG:#} these are the runs that had finished at Ctrl-C.")?;
    } else if entries.clone().any(|entry| entry.precise == Some(false)) {
        writeln!(out, "The precision was not reached in {}.", counted(report.design.runs, "run"))?;
    }
    Ok(())
}

fn incidents<D: Detail>(lead: &str, entry: &Entry<D>, out: &mut dyn Write) -> io::Result<()> {
    for IncidentReport { message, incident } in &entry.incidents {
        let noun = match (incident.trouble, incident.intended) {
            (Trouble::Runaway, true) => "intended runaway",
            (Trouble::Runaway, false) => "runaway",
            (Trouble::Stall, _) => "stall",
            (Trouble::Crash, _) => "crashed run",
            (Trouble::Hang, _) => "hung run",
            (Trouble::Garbled, _) => "garbled run",
        };
        let (runs, first) = (counted(incident.seen.runs, noun), incident.seen.first_run);
        writeln!(out, "{}", printable(&format!("{lead}{runs}, first in run {first}: {message}")))?;
    }
    Ok(())
}

fn label(figure: &str) -> String {
    figure.replace('_', " ")
}

fn shown<D: Detail>(entry: &Entry<D>, figure: &str) -> String {
    entry.figure(figure).map_or_else(String::new, |(kind, estimate)| table::estimate(kind, estimate))
}

/// A change and its interval, as two cells.
fn change(kind: Kind, difference: Option<&Estimate>) -> [String; 2] {
    let Some(&difference @ Estimate { value, low, high }) = difference else { return Default::default() };
    let [value, low, high] = [value, low, high].map(|number| table::signed(kind, number));
    [value, format!("({low} to {high}){}", if difference.excludes_zero() { " *" } else { "" })]
}

/// Each encounter or level against each player.
fn difficulty<D: Detail>(report: &Report<D>, out: &mut dyn Write) -> io::Result<()> {
    let (figure, players) = (D::HEADLINES[0], &report.design.players);
    let runs = match report.design.precision {
        Some(precision) => format!("to within {precision}"),
        None => format!("in {} each", counted(report.design.runs, "run")),
    };
    writeln!(out, "{STRONG}{}{STRONG:#} {runs}, seed {}\n", label(figure), report.seed)?;
    let mut table = Table::new([D::NOUN].into_iter().chain(players.iter().map(String::as_str)));
    for (&id, entries) in &report.base.0 {
        let cells = players.iter().map(|player| entries.get(player.as_str()).map(|entry| shown(entry, figure)));
        table.row([id.to_owned()].into_iter().chain(cells.map(Option::unwrap_or_default)));
    }
    table.write(out)?;
    writeln!(out)
}

fn grid<D: Detail>(report: &Report<D>, id: &str, base: &Entry<D>, out: &mut dyn Write) -> io::Result<()> {
    let paths: Vec<_> =
        report.design.variants.iter().take(1).flat_map(|variant| variant.values.keys().cloned()).collect();
    let variants = report.variants.iter().filter_map(|variant| {
        Some((variant.values.values().map(bare).collect(), variant.subjects.get(id, base.player)?))
    });
    let unchanged = (0..paths.len()).map(|_| "-".to_owned()).collect();
    let rows: Vec<(Vec<String>, _)> = [(unchanged, base)].into_iter().chain(variants).collect();
    let has_uneven_runs = rows.iter().any(|(_, entry)| entry.runs != base.runs);
    let has_incidents = rows.iter().any(|(_, entry)| !entry.incidents.is_empty());
    let headlines = D::HEADLINES.iter().flat_map(|name| [label(name), "change".to_owned(), String::new()]);
    let extras = [(has_uneven_runs, "runs"), (has_incidents, "runs gone wrong")];
    let extras = extras.into_iter().filter(|extra| extra.0).map(|(_, heading)| heading.to_owned());
    let mut table = Table::new(paths.into_iter().chain(headlines).chain(extras));
    for (mut cells, entry) in rows {
        for name in D::HEADLINES {
            let (kind, value) = entry.figure(name).map_or((Kind::Whole, f64::NAN), |(kind, mean)| (kind, mean.value));
            cells.push(table::number(kind, value));
            cells.extend(change(kind, entry.difference.get(name)));
        }
        cells.extend(has_uneven_runs.then(|| count(entry.runs)));
        cells.extend(has_incidents.then(|| count(entry.incidents.iter().map(|found| found.incident.seen.runs).sum())));
        table.row(cells);
    }
    table.write(out)?;
    writeln!(out, "\n  The first row is the pack as it stands.")
}

fn against<D: Detail>(report: &Report<D>, id: &str, entry: &Entry<D>, out: &mut dyn Write) -> io::Result<()> {
    let Some(other) = report.against.as_ref().and_then(|other| other.get(id, entry.player)) else {
        writeln!(out, "  The other pack has nothing to compare it with.\n")?;
        return D::write(&entry.report, out);
    };
    let mut table = Table::new(["", "other pack", "this pack", "change", ""]);
    for name in entry.news() {
        let Some(((kind, before), (_, after))) = other.figure(name).zip(entry.figure(name)) else { continue };
        let cells = [name.to_owned(), table::number(kind, before.value), table::number(kind, after.value)];
        table.row(cells.into_iter().chain(change(kind, entry.difference.get(name))));
    }
    table.write(out)
}

fn sensitivity<D: Detail>(base: &Entry<D>, levers: &[&Lever], out: &mut dyn Write) -> io::Result<()> {
    let today: Vec<_> = D::HEADLINES.iter().map(|name| format!("{} {}", label(name), shown(base, name))).collect();
    writeln!(out, "  {}\n", today.join(", "))?;
    let headlines = D::HEADLINES.iter().flat_map(|name| [label(name), String::new()]);
    let mut table = Table::new(["one more point of".to_owned(), "to".to_owned()].into_iter().chain(headlines));
    for lever in levers {
        let kind = |name| base.figure(name).map_or(Kind::Whole, |(kind, _)| kind);
        let changes = D::HEADLINES.iter().flat_map(|name| change(kind(name), lever.difference.get(name)));
        table.row([lever.path.to_owned(), bare(lever.value)].into_iter().chain(changes));
    }
    table.write(out)
}
