//! One named number of a run, over many runs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Merge;
use super::interval::{self, Estimate, Moments, Z95};

/// What a figure's numbers are. Only the runs that give a figure count towards it, unless it is `Sparse`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// 0 or 1.
    Rate,
    Whole,
    /// A whole number with few enough values to count each, which gives it a median and percentiles.
    Spread,
    /// Millionths.
    Fixed,
    /// A whole number that is 0 in every run that does not give it.
    Sparse,
}

impl Kind {
    /// What stands for 1 in a `Fixed` figure.
    const FIXED_ONE: i64 = 1_000_000;

    /// A quotient as a `Fixed` figure. Nothing out of nothing is 0.
    pub fn ratio(part: u64, whole: u64) -> i64 {
        (u128::from(part) * Self::FIXED_ONE as u128 / u128::from(whole.max(1))).try_into().unwrap_or(i64::MAX)
    }

    pub fn unit(self) -> f64 {
        if self == Self::Fixed { Self::FIXED_ONE as f64 } else { 1.0 }
    }
}

/// How many runs had something, and the first that did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    pub runs: u64,
    pub first_run: u64,
}

impl Seen {
    pub fn once(run: u64) -> Self {
        Self { runs: 1, first_run: run }
    }
}

impl Merge for Seen {
    fn absorb(&mut self, other: Self) {
        *self = Self { runs: self.runs + other.runs, first_run: self.first_run.min(other.first_run) };
    }
}

/// A value, and the first run that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sample {
    pub value: i64,
    pub run: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Figure {
    pub kind: Kind,
    pub least: Sample,
    pub most: Sample,
    /// Each value of a `Spread`.
    pub values: BTreeMap<i64, Seen>,
    pub(super) moments: Moments,
    /// Its differences from the version that it is compared with, run by run.
    pub(super) differences: Moments,
}

impl Merge for Figure {
    fn absorb(&mut self, other: Self) {
        self.least = self.least.min(other.least);
        if (other.most.value, self.most.run) > (self.most.value, other.most.run) {
            self.most = other.most;
        }
        self.values.absorb(other.values);
        self.moments.absorb(other.moments);
        self.differences.absorb(other.differences);
    }
}

/// A mean as reports give it, with its 95% interval.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Mean {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl From<Estimate> for Mean {
    fn from(Estimate { value, low, high }: Estimate) -> Self {
        Self { mean: value, low, high }
    }
}

/// A `Spread` as reports give it. Each percentile is a value that some run gave.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Spread {
    #[serde(flatten)]
    pub mean: Mean,
    pub min: i64,
    pub p5: i64,
    pub median: i64,
    pub p95: i64,
    pub max: i64,
}

impl Figure {
    pub fn total(&self) -> u64 {
        self.moments.sum.try_into().unwrap_or(u64::MAX)
    }

    /// The mean over a tally of `runs`, within `z` standard errors.
    pub fn mean(&self, runs: u64, z: f64) -> Estimate {
        match self.kind {
            Kind::Rate => interval::wilson(self.total(), self.moments.count, z),
            Kind::Sparse => Moments { count: runs, ..self.moments }.mean(z),
            kind => self.moments.mean(z).times(1.0 / kind.unit()),
        }
    }

    /// How far it lies above the version that it was compared with. If that `is_same`, and no run differed, it is exactly 0.
    pub fn difference(&self, is_same: bool) -> Option<Estimate> {
        let estimate = self.possible_difference(Z95)?;
        Some(if is_same && self.differences.squares == 0 { Estimate::default() } else { estimate })
    }

    /// As [`difference`](Self::difference), but allowing that it may yet differ though no run has so far.
    pub fn possible_difference(&self, z: f64) -> Option<Estimate> {
        (self.differences.count > 0).then(|| match self.kind {
            Kind::Rate => interval::paired_rates(self.differences, z),
            kind if self.differences.squares == 0 && self.differences.count > 1 => {
                // The share of runs that could have been missed might each differ by as much as any two runs do.
                let spread = self.most.value.abs_diff(self.least.value).max(1) as f64 / kind.unit();
                let margin = spread * interval::wilson(0, self.differences.count, z).high;
                Estimate { value: 0.0, low: -margin, high: margin }
            }
            kind => self.differences.mean(z).times(1.0 / kind.unit()),
        })
    }

    /// How many times as many runs it would take to know the difference from `other` as well without shared dice.
    pub fn pairing_gain(&self, other: &Self) -> Option<f64> {
        let gain = (self.moments.variance() + other.moments.variance()) / self.differences.variance();
        gain.is_finite().then_some(gain)
    }

    /// The least value that `percent` of the runs do not pass.
    pub fn percentile(&self, percent: u64) -> Option<Sample> {
        self.ranked((self.moments.count * percent).div_ceil(100))
    }

    pub(super) fn ranked(&self, rank: u64) -> Option<Sample> {
        let mut passed = 0;
        let (&value, seen) = self.values.iter().find(|(_, seen)| {
            passed += seen.runs;
            passed >= rank
        })?;
        Some(Sample { value, run: seen.first_run })
    }

    pub fn spread(&self) -> Spread {
        let [p5, median, p95] = [5, 50, 95].map(|percent| self.percentile(percent).map_or(0, |sample| sample.value));
        Spread { mean: self.moments.mean(Z95).into(), min: self.least.value, p5, median, p95, max: self.most.value }
    }
}
