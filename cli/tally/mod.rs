//! What many runs came to, in exact integers that merge in any order.

mod figure;
mod interval;
mod reading;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::figure::{Figure, Kind, Mean, Seen, Spread};
pub use self::interval::{Estimate, Z95, wilson};
pub use self::reading::{Statistic, split_name};
pub use self::sheet::{Column, Sheet};

/// Adds another count to this one. The order in which counts are merged must not change the result.
pub trait Merge {
    fn absorb(&mut self, other: Self);
}

impl Merge for u64 {
    fn absorb(&mut self, other: Self) {
        *self += other;
    }
}

impl<K: Ord, V: Merge> Merge for BTreeMap<K, V> {
    fn absorb(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        }
        for (key, value) in other {
            match self.get_mut(&key) {
                Some(own) => own.absorb(value),
                None => _ = self.insert(key, value),
            }
        }
    }
}

/// The runs of one case. `D` holds what its runner counts beside named figures.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Tally<D> {
    pub runs: u64,
    pub figures: BTreeMap<String, Figure>,
    /// Figures that some runs could have given, but did not.
    pub blanks: BTreeSet<String>,
    /// By what happened, in words.
    pub incidents: BTreeMap<String, Incident>,
    pub detail: D,
}

/// One way in which runs have gone wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Incident {
    pub trouble: Trouble,
    /// The content to blame, as dotted paths.
    pub places: Vec<String>,
    /// Whether the content says that it is meant to happen.
    pub intended: bool,
    #[serde(flatten)]
    pub seen: Seen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    Runaway,
    Stall,
    /// An outside engine has ended without a reply.
    Crash,
    /// It has not replied in time.
    Hang,
    /// Its reply cannot be read.
    Garbled,
}

impl Merge for Incident {
    fn absorb(&mut self, other: Self) {
        self.seen.absorb(other.seen);
    }
}

impl<D: Merge> Merge for Tally<D> {
    fn absorb(&mut self, other: Self) {
        self.runs += other.runs;
        self.figures.absorb(other.figures);
        self.blanks.extend(other.blanks);
        self.incidents.absorb(other.incidents);
        self.detail.absorb(other.detail);
    }
}

impl<D> Tally<D> {
    /// A figure's mean, with its 95% interval. It is `None` if no run has given the figure.
    pub fn estimate(&self, name: &str) -> Option<Estimate> {
        self.figures.get(name).map(|figure| figure.mean(self.runs, Z95))
    }

    /// The mean of a figure, which is 0 if no run has given it.
    pub fn mean(&self, name: &str) -> Mean {
        self.estimate(name).unwrap_or_default().into()
    }

    /// The sum of a figure over all runs: for a rate, how many had it.
    pub fn total(&self, name: &str) -> u64 {
        self.figures.get(name).map_or(0, Figure::total)
    }
}
