//! Variants as curves and grids, another pack's figures beside this one's, and the stats that matter most.

use indexmap::{IndexMap, IndexSet};

use super::label;
use crate::experiment::design::{Comparison, bare};
use crate::experiment::report::{Entry, Report, VariantReport};
use crate::report::chart::{Chart, Percent, Point, Scale, Span};
use crate::report::limits::{GRID_CELLS, SECTIONS, TABLE_ROWS};
use crate::report::page::{Body, Card, Cell, Section, Table, Tone};
use crate::runner::{Detail, title};
use crate::table::{self, counted};
use crate::tally::{Estimate, Kind};

const CHANGES: &str = "Each change is measured run by run, on the same dice. A grey one may be chance.";
/// A grid with more columns is turned, or else cut short.
const GRID_COLUMNS: usize = 50;

/// The answer and the sections of a comparison, if the report is of one.
pub fn of<D: Detail>(report: &Report<D>) -> Option<(String, Vec<Section>)> {
    let cases = Vec::from_iter(report.base.entries().take(SECTIONS));
    let (answer, title, cards): (_, _, Vec<_>) = match report.design.comparison? {
        Comparison::Grid => {
            (range(report), "Variants", cases.iter().map(|case| variants(report, *case, cases.len())).collect())
        }
        Comparison::Against => (changes(report), "Changes", cases.iter().map(|case| against(report, *case)).collect()),
        Comparison::Sensitivity => {
            (strongest(report), "Levers", cases.iter().map(|case| levers(report, *case, cases.len())).collect())
        }
    };
    let section = Section { note: CHANGES.into(), ..Section::new(title, cards.into_iter().flatten().collect()) };
    Some((answer.unwrap_or_else(|| "There is nothing to compare".to_owned()), vec![section]))
}

fn range<D: Detail>(report: &Report<D>) -> Option<String> {
    let entries = report.variants.iter().flat_map(|variant| variant.subjects.entries());
    let figures = entries.filter_map(|(_, entry)| entry.figure(D::HEADLINES[0]));
    let by_value = |a: &(Kind, Estimate), b: &(Kind, Estimate)| a.1.value.total_cmp(&b.1.value);
    let [least, most] = [figures.clone().min_by(by_value)?, figures.max_by(by_value)?]
        .map(|(kind, estimate)| table::number(kind, estimate.value));
    let variants = counted(report.variants.len() as u64, "variant");
    Some(format!("{} ranges from {least} to {most} over {variants}", label(D::HEADLINES[0])))
}

fn variants<D: Detail>(report: &Report<D>, (id, base): (&str, &Entry<D>), cases: usize) -> Vec<Card> {
    let tried = report.variants.iter().filter_map(|variant| Some((variant, variant.subjects.get(id, base.player)?)));
    let (tried, title) = (Vec::from_iter(tried), title(id, base.player));
    let Some((first, _)) = tried.first() else { return Vec::new() };
    let curves = D::HEADLINES.iter().filter(|_| first.values.len() == 1).filter_map(|&name| {
        Some(Card::new(format!("{} in {title}", label(name)), Body::Chart(curve(&tried, base, name)?)).half())
    });
    let mut cards = Vec::from_iter(curves);
    if first.values.len() > 1 {
        cards.extend(grid(&tried, base, &title, GRID_CELLS / cases));
    }
    let (headline, kind) = (D::HEADLINES[0], base.figure(D::HEADLINES[0]).map_or(Kind::Whole, |figure| figure.0));
    let levels = Scale::of(kind, tried.iter().filter_map(|(_, entry)| Some(entry.figure(headline)?.1)));
    let changes = Scale::of_changes(tried.iter().filter_map(|(_, entry)| entry.difference.get(headline).copied()));
    let rows = tried.iter().filter_map(|(variant, entry)| {
        let ((_, estimate), &change) = entry.figure(headline).zip(entry.difference.get(headline))?;
        let figures = [
            Cell::estimate(kind, estimate, Span::new(Tone::Player, levels, estimate)),
            Cell::change(kind, change, changes),
        ];
        Some(variant.values.values().map(|value| Cell::Code(bare(value))).chain(figures).collect())
    });
    let heading = first.values.keys().cloned().chain([label(headline), "Change".to_owned()]);
    cards.push(Card::new(
        format!("Each variant of {title}"),
        Body::Table(Table::within(TABLE_ROWS / cases, heading, rows)),
    ));
    cards
}

type Tried<'r, 'a, D> = [(&'r VariantReport<'a, D>, &'r Entry<'a, D>)];

fn curve<D: Detail>(tried: &Tried<D>, base: &Entry<D>, figure: &str) -> Option<Chart> {
    let ((kind, today), (path, _)) = base.figure(figure).zip(tried.first()?.0.values.first())?;
    let is_numeric = tried.iter().all(|(variant, _)| variant.values[0].is_number());
    let points = tried.iter().enumerate().filter_map(|(index, (variant, entry))| {
        let x = variant.values[0].as_f64().filter(|_| is_numeric).unwrap_or(index as f64);
        Some(Point { x, label: bare(&variant.values[0]), estimate: entry.figure(figure)?.1 })
    });
    Some(Chart::curve(path, kind, points.collect(), Some(("as it stands", today.value))))
}

/// One value runs across, and all the others down.
fn grid<D: Detail>(tried: &Tried<D>, base: &Entry<D>, title: &str, most_cells: usize) -> Option<Card> {
    let (headline, paths) = (D::HEADLINES[0], Vec::from_iter(tried.first()?.0.values.keys()));
    let values_of =
        |axis: usize| IndexSet::<String>::from_iter(tried.iter().map(|(variant, _)| bare(&variant.values[axis])));
    let across = (0..paths.len()).rfind(|&axis| values_of(axis).len() <= GRID_COLUMNS).unwrap_or(0);
    let (mut columns, (kind, today)) = (values_of(across), base.figure(headline)?);
    columns.truncate(GRID_COLUMNS);
    let mut rows: IndexMap<Vec<String>, Vec<Option<Estimate>>> = IndexMap::new();
    for (variant, entry) in tried {
        let mut values = Vec::from_iter(variant.values.values().map(bare));
        if let Some(column) = columns.get_index_of(&values.remove(across)) {
            rows.entry(values).or_insert_with(|| vec![None; columns.len()])[column] =
                entry.figure(headline).map(|figure| figure.1);
        }
    }
    let values = || rows.values().flatten().flatten().map(|estimate| estimate.value);
    let (least, most) = (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    let shaded = |estimate: &Option<Estimate>| match *estimate {
        Some(estimate) => {
            let level = Percent::of((estimate.value - least) / (most - least));
            Cell::Shaded(table::number(kind, estimate.value), table::interval(kind, estimate), level)
        }
        None => Cell::text(""),
    };
    let cells =
        rows.iter().map(|(values, row)| values.iter().cloned().map(Cell::Code).chain(row.iter().map(shaded)).collect());
    let down = paths.iter().filter(|&&path| path != paths[across]).map(|&path| path.clone());
    let table = Table::within((most_cells / columns.len()).max(1), down.chain(columns.iter().cloned()), cells);
    let note = format!("Across: `{}`. As the pack stands, it is {}.", paths[across], table::estimate(kind, today));
    Some(Card::new(format!("{} in {title}", label(headline)), Body::Table(table)).note(note))
}

fn changes<D: Detail>(report: &Report<D>) -> Option<String> {
    let headline = D::HEADLINES[0];
    let changes = report.base.entries().filter_map(|(id, entry)| Some((id, entry, *entry.difference.get(headline)?)));
    let strength = |change: Estimate| if change.excludes_zero() { change.value.abs() } else { 0.0 };
    let (id, entry, change) = changes.max_by(|a, b| strength(a.2).total_cmp(&strength(b.2)))?;
    let ((kind, after), (_, before)) =
        entry.figure(headline).zip(report.against.as_ref()?.get(id, entry.player)?.figure(headline))?;
    let [before, after] = [before, after].map(|estimate| table::number(kind, estimate.value));
    Some(match change.excludes_zero() {
        true => format!("{} in {} goes from {before} to {after}", label(headline), title(id, entry.player)),
        false => format!("{} has not changed by more than chance", label(headline)),
    })
}

fn against<D: Detail>(report: &Report<D>, (id, entry): (&str, &Entry<D>)) -> Vec<Card> {
    let Some(other) = report.against.as_ref().and_then(|other| other.get(id, entry.player)) else { return Vec::new() };
    let rates =
        entry.difference.iter().filter(|(name, _)| entry.figure(name).is_some_and(|figure| figure.0 == Kind::Rate));
    let scale = Scale::of_changes(rates.map(|(_, &change)| change));
    let rows = entry.news().filter_map(|name| {
        let (((kind, before), (_, after)), &change) =
            other.figure(name).zip(entry.figure(name)).zip(entry.difference.get(name))?;
        let [before, after] = [before, after].map(|estimate| Cell::Number(table::number(kind, estimate.value)));
        let scale = if kind == Kind::Rate { scale } else { Scale::of_changes([change]) };
        Some(vec![Cell::Code(name.to_owned()), before, after, Cell::change(kind, change, scale)])
    });
    vec![Card::new(
        title(id, entry.player),
        Body::Table(Table::new(["Figure", "Other pack", "This pack", "Change"], rows)),
    )]
}

fn strongest<D: Detail>(report: &Report<D>) -> Option<String> {
    let headline = D::HEADLINES[0];
    let changes = report.sensitivity.iter().filter_map(|lever| Some((lever, *lever.difference.get(headline)?)));
    let (lever, change) = changes.max_by(|a, b| a.1.value.abs().total_cmp(&b.1.value.abs()))?;
    let (kind, _) = report.base.get(lever.id, lever.player)?.figure(headline)?;
    let (path, figure, by) = (lever.path, headline.replace('_', " "), table::signed(kind, change.value));
    Some(match change.excludes_zero() {
        true => format!("One more point of `{path}` moves the {figure} by {by}"),
        false => format!("No single point moves the {figure} by more than chance"),
    })
}

fn levers<D: Detail>(report: &Report<D>, (id, base): (&str, &Entry<D>), cases: usize) -> Vec<Card> {
    let levers = report.sensitivity.iter().filter(|lever| (lever.id, lever.player) == (id, base.player));
    let scale = |name| Scale::of_changes(levers.clone().filter_map(|lever| lever.difference.get(name).copied()));
    let scales = Vec::from_iter(D::HEADLINES.iter().map(scale));
    let rows = levers.clone().map(|lever| {
        let changes = D::HEADLINES.iter().zip(&scales).map(|(name, &scale)| {
            match base.figure(name).zip(lever.difference.get(name)) {
                Some(((kind, _), &change)) => Cell::change(kind, change, scale),
                None => Cell::text(""),
            }
        });
        [Cell::Code(lever.path.to_owned()), Cell::Number(bare(lever.value))].into_iter().chain(changes).collect()
    });
    let heading = ["One more point of", "To"].into_iter().chain(D::HEADLINES.iter().copied()).map(label);
    vec![Card::new(title(id, base.player), Body::Table(Table::within((TABLE_ROWS / cases).max(20), heading, rows)))]
}
