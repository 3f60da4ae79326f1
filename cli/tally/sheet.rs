//! The figures of a few runs, run by run: what a runner fills in.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::figure::Sample;
use super::interval::Moments;
use super::{Figure, Incident, Kind, Merge, Seen, Tally, Trouble};

/// Stands for a run that does not give a figure.
const ABSENT: i64 = i64::MIN;

pub struct Sheet<D> {
    runs: Range<u64>,
    columns: IndexMap<String, (Kind, Vec<i64>), FxBuildHasher>,
    incidents: BTreeMap<String, Incident>,
    pub detail: D,
}

/// A figure's place in one sheet.
#[derive(Clone, Copy, Debug)]
pub struct Column(usize);

impl<D: Default> Sheet<D> {
    pub fn new(runs: Range<u64>) -> Self {
        Self { runs, columns: IndexMap::default(), incidents: BTreeMap::new(), detail: D::default() }
    }

    /// The runs to play.
    pub fn runs(&self) -> Range<u64> {
        self.runs.clone()
    }

    /// Gives up `run` and those after it, at Ctrl-C.
    pub fn cut_short(&mut self, run: u64) {
        self.runs.end = run;
        self.columns.values_mut().for_each(|(_, values)| values.truncate((run - self.runs.start) as usize));
    }

    /// Finds or adds a figure. Goals and expectations know it by this name.
    pub fn column(&mut self, name: impl Into<String>, kind: Kind) -> Column {
        let entry = self.columns.entry(name.into());
        let column = Column(entry.index());
        entry.or_insert_with(|| (kind, vec![ABSENT; (self.runs.end - self.runs.start) as usize]));
        column
    }

    #[inline]
    pub fn set(&mut self, column: Column, run: u64, value: impl Into<i64>) {
        self.columns[column.0].1[(run - self.runs.start) as usize] = value.into();
    }

    /// Notes that a run went wrong. Runs with the same `message` are counted together.
    pub fn incident(&mut self, run: u64, trouble: Trouble, message: String, places: Vec<String>, intended: bool) {
        let seen = Seen::once(run);
        let entry = self.incidents.entry(message).and_modify(|known| known.seen.absorb(seen));
        entry.or_insert(Incident { trouble, places, intended, seen });
    }

    /// Sums it up, with its differences from the same runs of another version. It keeps its figures, to be that other.
    pub fn tally(&mut self, compared: Option<&Self>) -> Tally<D> {
        let mut blanks = BTreeSet::new();
        let figures = self.columns.iter().filter_map(|(name, (kind, values))| {
            let Some(mut figure) = sum_up(*kind, values, self.runs.start) else {
                blanks.insert(name.clone());
                return None;
            };
            let others = compared.and_then(|sheet| sheet.columns.get(name)).filter(|_| *kind != Kind::Sparse);
            for (&own, &other) in values.iter().zip(others.map_or(&[][..], |(_, values)| values)) {
                if own != ABSENT && other != ABSENT {
                    figure.differences.add(own.saturating_sub(other));
                }
            }
            Some((name.clone(), figure))
        });
        Tally {
            runs: self.runs.end - self.runs.start,
            figures: figures.collect(),
            blanks,
            incidents: std::mem::take(&mut self.incidents),
            detail: std::mem::take(&mut self.detail),
        }
    }
}

fn sum_up(kind: Kind, values: &[i64], first_run: u64) -> Option<Figure> {
    let given = || values.iter().zip(first_run..).filter(|(value, _)| **value != ABSENT);
    let (&value, run) = given().next()?;
    let (mut least, mut most, mut moments) = (Sample { value, run }, Sample { value, run }, Moments::default());
    for (&value, run) in given() {
        moments.add(value);
        if value < least.value {
            least = Sample { value, run };
        } else if value > most.value {
            most = Sample { value, run };
        }
    }
    let mut counts = BTreeMap::new();
    if kind == Kind::Spread {
        given().for_each(|(&value, run)| counts.entry(value).or_insert(Seen { runs: 0, first_run: run }).runs += 1);
    }
    Some(Figure { kind, least, most, values: counts, moments, differences: Moments::default() })
}
