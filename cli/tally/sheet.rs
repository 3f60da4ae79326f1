//! The figures of a few runs, run by run: what a runner fills in.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::figure::Sample;
use super::interval::Moments;
use super::{Figure, Incident, Kind, Merge, Seen, Tally, Trouble};

/// Stands for a run that does not give a figure.
const ABSENT: i64 = i64::MIN;

pub struct Sheet<D> {
    runs: Range<u64>,
    columns: IndexMap<String, (Kind, Column), FxBuildHasher>,
    /// The columns, end to end.
    values: Vec<i64>,
    incidents: BTreeMap<String, Incident>,
    pub detail: D,
    /// About how many runs of the case this job has yet to play, which says how much is worth remembering.
    pub runs_to_come: u64,
}

/// Where a figure's values start in one sheet.
#[derive(Clone, Copy, Debug)]
pub struct Column(usize);

/// A sheet's values from one run's place on, so that a column's start is where that run has its figure.
pub struct Row<'a>(&'a mut [i64]);

impl Row<'_> {
    #[inline]
    pub fn set(&mut self, column: Column, value: impl Into<i64>) {
        self.0[column.0] = value.into();
    }
}

impl<D: Default> Sheet<D> {
    pub fn new(runs: Range<u64>) -> Self {
        Self {
            runs_to_come: runs.end - runs.start,
            runs,
            columns: IndexMap::default(),
            values: Vec::new(),
            incidents: BTreeMap::new(),
            detail: D::default(),
        }
    }

    /// The runs to play.
    pub fn runs(&self) -> Range<u64> {
        self.runs.clone()
    }

    /// Gives up `run` and those after it, at Ctrl-C.
    pub fn cut_short(&mut self, run: u64) {
        self.runs.end = run;
    }

    /// Finds or adds a figure. Goals and expectations know it by this name.
    pub fn column(&mut self, name: impl Into<String>, kind: Kind) -> Column {
        let (start, rows) = (self.values.len(), self.rows());
        let added = || {
            self.values.resize(start + rows, ABSENT);
            (kind, Column(start))
        };
        self.columns.entry(name.into()).or_insert_with(added).1
    }

    fn rows(&self) -> usize {
        (self.runs.end - self.runs.start) as usize
    }

    fn values(&self, column: Column) -> &[i64] {
        &self.values[column.0..][..self.rows()]
    }

    #[inline]
    pub fn set(&mut self, column: Column, run: u64, value: impl Into<i64>) {
        self.row(run).set(column, value);
    }

    /// For setting many figures of one run.
    #[inline]
    pub fn row(&mut self, run: u64) -> Row<'_> {
        debug_assert!(self.runs.contains(&run));
        Row(&mut self.values[(run - self.runs.start) as usize..])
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
        let figures = self.columns.iter().filter_map(|(name, &(kind, column))| {
            let values = self.values(column);
            let Some(mut figure) = sum_up(kind, values, self.runs.start) else {
                blanks.insert(name.clone());
                return None;
            };
            let others = compared.and_then(|sheet| Some(sheet.values(sheet.columns.get(name)?.1)));
            for (&own, &other) in values.iter().zip(others.filter(|_| kind != Kind::Sparse).unwrap_or_default()) {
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
    let (moments, least, most) = Moments::with_extremes(values.iter().copied().filter(|&value| value != ABSENT));
    let first = |value| Some(Sample { value, run: first_run + values.iter().position(|&own| own == value)? as u64 });
    let (least, most) = (first(least)?, first(most)?);
    let mut counts = FxHashMap::default();
    if kind == Kind::Spread {
        for (&value, run) in values.iter().zip(first_run..).filter(|(value, _)| **value != ABSENT) {
            counts.entry(value).or_insert(Seen { runs: 0, first_run: run }).runs += 1;
        }
    }
    Some(Figure { kind, least, most, values: counts.into_iter().collect(), moments, differences: Moments::default() })
}
