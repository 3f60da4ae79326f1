//! An experiment's results as plain data, from which every output format is made.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::conduct::half_width;
use super::design::{Cell, Comparison, Design, Tallies, Variant};
use crate::runner::Detail;
use crate::tally::{Estimate, Incident, Kind, Tally, Z95};

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Report<'a, D: Detail> {
    pub seed: u64,
    /// Ctrl-C cut it short.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The game as it stands. With `--against`, its differences are from the other pack.
    #[serde(flatten)]
    pub base: Subjects<'a, D>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Subjects<'a, D>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<VariantReport<'a, D>>,
    /// For each id and player, the strongest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sensitivity: Vec<Lever<'a>>,
    #[serde(skip)]
    pub design: &'a Design,
}

/// For each encounter or level, an entry for each player.
pub struct Subjects<'a, D: Detail>(pub IndexMap<&'a str, IndexMap<&'a str, Entry<'a, D>>>);

#[derive(Serialize)]
#[serde(bound = "")]
pub struct VariantReport<'a, D: Detail> {
    pub values: &'a IndexMap<String, Value>,
    #[serde(flatten)]
    pub subjects: Subjects<'a, D>,
}

/// One case.
#[derive(Serialize)]
#[serde(bound = "")]
pub struct Entry<'a, D: Detail> {
    pub player: &'a str,
    pub runs: u64,
    /// Whether `--precision` was reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precise: Option<bool>,
    #[serde(flatten)]
    pub report: D::Report,
    pub incidents: Vec<IncidentReport<'a>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub difference: BTreeMap<&'a str, Estimate>,
    /// How many times as many runs the first headline's difference would take without shared dice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairing_gain: Option<f64>,
    #[serde(skip)]
    pub tally: &'a Tally<D>,
}

#[derive(Serialize)]
pub struct IncidentReport<'a> {
    pub message: &'a str,
    #[serde(flatten)]
    pub incident: &'a Incident,
}

/// What one more point of a stat does.
#[derive(Serialize)]
pub struct Lever<'a> {
    pub id: &'a str,
    pub player: &'a str,
    pub path: &'a str,
    /// The stat with that point.
    pub value: &'a Value,
    pub runs: u64,
    pub difference: IndexMap<&'a str, Estimate>,
}

impl<D: Detail> Serialize for Subjects<'_, D> {
    /// Each id has its first player's entry. With more players, all of them are under `players` as well.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Subject<'a, E> {
            #[serde(flatten)]
            first: Option<&'a E>,
            #[serde(skip_serializing_if = "Option::is_none")]
            players: Option<&'a IndexMap<&'a str, E>>,
            #[serde(flatten)]
            comparison: Option<Value>,
        }
        let subjects = self.0.iter().map(|(id, entries)| {
            let (first, players) = (entries.values().next(), (entries.len() > 1).then_some(entries));
            (id, Subject { first, players, comparison: players.and_then(|players| D::comparison(&by_player(players))) })
        });
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_entry(D::COLLECTION, &subjects.collect::<IndexMap<_, _>>())?;
        map.end()
    }
}

pub fn by_player<'e, D: Detail>(entries: &'e IndexMap<&str, Entry<D>>) -> Vec<(&'e str, &'e D::Report)> {
    entries.values().map(|entry| (entry.player, &entry.report)).collect()
}

impl<'a, D: Detail> Subjects<'a, D> {
    pub fn entries(&self) -> impl Iterator<Item = (&'a str, &Entry<'a, D>)> + Clone {
        self.0.iter().flat_map(|(&id, entries)| entries.values().map(move |entry| (id, entry)))
    }

    pub fn get(&self, id: &str, player: &str) -> Option<&Entry<'a, D>> {
        self.0.get(id)?.get(player)
    }
}

impl<D: Detail> Entry<'_, D> {
    pub fn figure(&self, name: &str) -> Option<(Kind, Estimate)> {
        self.tally.figures.get(name).map(|figure| (figure.kind, figure.mean(self.runs, Z95)))
    }

    /// The headlines, and every other rate that has changed.
    pub fn news(&self) -> impl Iterator<Item = &str> {
        let is_rate = |name| self.figure(name).is_some_and(|(kind, _)| kind == Kind::Rate);
        let changed = self.difference.iter().filter(|(_, change)| change.excludes_zero()).map(|(&name, _)| name);
        D::HEADLINES.iter().copied().chain(changed.filter(move |name| is_rate(name) && !D::HEADLINES.contains(name)))
    }
}

impl<'a, D: Detail> Report<'a, D> {
    pub fn new(design: &'a Design, tallies: &'a Tallies<D>, partial: bool) -> Self {
        let of = |variant: Option<usize>| {
            tallies.range(Cell { variant, id: 0, player: 0 }..).take_while(move |(cell, _)| cell.variant == variant)
        };
        let subjects = |variant| {
            let mut subjects = Subjects(IndexMap::new());
            for (&cell, _) in of(variant) {
                let entry = Entry::new(design, tallies, cell);
                subjects.0.entry(&design.ids[cell.id]).or_default().insert(entry.player, entry);
            }
            subjects
        };
        let (against, variants, sensitivity) = Default::default();
        let mut report =
            Self { seed: design.seed, partial, base: subjects(None), against, variants, sensitivity, design };
        match design.comparison {
            None => {}
            Some(Comparison::Against) => report.against = Some(subjects(Some(0))),
            Some(Comparison::Grid) => {
                let variants =
                    design.variants.iter().enumerate().filter(|&(index, _)| of(Some(index)).next().is_some());
                let report_on = |(index, variant): (_, &'a Variant)| VariantReport {
                    values: &variant.values,
                    subjects: subjects(Some(index)),
                };
                report.variants = variants.map(report_on).collect();
            }
            Some(Comparison::Sensitivity) => report.sensitivity = levers(design, tallies),
        }
        report
    }
}

impl<'a, D: Detail> Entry<'a, D> {
    fn new(design: &'a Design, tallies: &'a Tallies<D>, cell: Cell) -> Self {
        let tally = &tallies[&cell];
        // The other pack is tallied as a variant of this one, but people ask what this one changes.
        let (variant, sign) = match design.comparison {
            Some(Comparison::Against) => (cell.variant.xor(Some(0)), -1.0),
            _ => (cell.variant, 1.0),
        };
        let compared = variant.and_then(|_| tallies.get(&Cell { variant, ..cell }));
        let figures = compared.into_iter().flat_map(|compared| &compared.figures);
        let is_same = variant.is_some_and(|index| design.variants[index].is_same);
        let difference =
            figures.filter_map(|(name, figure)| Some((name.as_str(), figure.difference(is_same)?.times(sign))));
        let headline = |variant| tallies.get(&Cell { variant, ..cell })?.figures.get(D::HEADLINES[0]);
        let judged = compared.or(design.comparison.is_none().then_some(tally));
        Self {
            player: &design.players[cell.player],
            runs: tally.runs,
            precise: design
                .precision
                .zip(judged)
                .map(|(wanted, judged)| half_width(judged, compared.is_some()) <= wanted),
            report: D::report(tally),
            incidents: tally.incidents.iter().map(|(message, incident)| IncidentReport { message, incident }).collect(),
            difference: difference.collect(),
            pairing_gain: compared.and_then(|_| headline(variant)?.pairing_gain(headline(None)?)),
            tally,
        }
    }
}

fn levers<'a, D: Detail>(design: &'a Design, tallies: &'a Tallies<D>) -> Vec<Lever<'a>> {
    let levers = tallies.iter().filter_map(|(cell, tally)| {
        let (path, value) = design.variants[cell.variant?].values.first()?;
        let difference =
            D::HEADLINES.iter().filter_map(|&name| Some((name, tally.figures.get(name)?.difference(false)?)));
        let (id, player) = (&design.ids[cell.id], &design.players[cell.player]);
        Some((
            (cell.id, cell.player),
            Lever { id, player, path, value, runs: tally.runs, difference: difference.collect() },
        ))
    });
    let mut levers: Vec<_> = levers.collect();
    let strength = |lever: &Lever| lever.difference.values().map(|change| change.value.abs()).collect::<Vec<_>>();
    levers.sort_by(|(a, one), (b, other)| {
        a.cmp(b).then_with(|| strength(other).partial_cmp(&strength(one)).unwrap_or(std::cmp::Ordering::Equal))
    });
    levers.into_iter().map(|(_, lever)| lever).collect()
}
