//! Estimates and their intervals. Only operations that round alike on every platform are used.

use serde::{Deserialize, Serialize};

use super::Merge;

/// The standard errors on each side of a 95% interval.
pub const Z95: f64 = 1.959_963_984_540_054;

/// A value and its interval. With too few runs to tell, the ends are infinite, and `null` in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    pub fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    pub fn times(self, factor: f64) -> Self {
        // Adding zero leaves no negative zero to print.
        let [value, a, b] = [self.value, self.low, self.high].map(|number| number * factor + 0.0);
        Self { value, low: a.min(b), high: a.max(b) }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Moments {
    pub count: u64,
    pub sum: i128,
    /// It saturates, which takes values near the largest that a stat can hold.
    pub squares: u128,
}

impl Merge for Moments {
    fn absorb(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares = self.squares.saturating_add(other.squares);
    }
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: i64) {
        self.absorb(Self { count: 1, sum: value.into(), squares: u128::from(value.unsigned_abs()).pow(2) });
    }

    /// Those of some values, with the least and the most of them.
    pub fn with_extremes(values: impl Iterator<Item = i64> + Clone) -> (Self, i64, i64) {
        let (mut least, mut most, mut count, mut sum, mut squares) = (i64::MAX, i64::MIN, 0, 0i64, 0i64);
        for value in values.clone() {
            (least, most, count) = (least.min(value), most.max(value), count + 1);
            (sum, squares) = (sum.wrapping_add(value), squares.wrapping_add(value.wrapping_mul(value)));
        }
        let mut moments = Self { count, sum: sum.into(), squares: squares as u128 };
        // Single words are far quicker, and nearly always enough.
        let largest = least.saturating_abs().max(most.saturating_abs());
        if largest.checked_pow(2).and_then(|square| square.checked_mul(count as i64)).is_none() {
            moments = Self::default();
            values.for_each(|value| moments.add(value));
        }
        (moments, least, most)
    }

    pub fn variance(self) -> f64 {
        let count = self.count as f64;
        let exact = self.squares.checked_mul(self.count.into()).zip(self.sum.unsigned_abs().checked_pow(2));
        let scatter = match exact {
            Some((squares, square)) => squares.saturating_sub(square) as f64,
            None => (self.squares as f64 * count - self.sum as f64 * self.sum as f64).max(0.0),
        };
        scatter / (count * (count - 1.0))
    }

    /// Student's interval.
    pub fn mean(self, z: f64) -> Estimate {
        let count = self.count as f64;
        let value = self.sum as f64 / count;
        let margin =
            if self.count < 2 { f64::INFINITY } else { student(z, count - 1.0) * (self.variance() / count).sqrt() };
        Estimate { value, low: value - margin, high: value + margin }
    }
}

/// The quantile of Student's t that matches the normal quantile `z`, by the Cornish-Fisher series.
fn student(z: f64, freedom: f64) -> f64 {
    let s = z * z;
    let terms = [
        (s + 1.0) / 4.0,
        ((5.0 * s + 16.0) * s + 3.0) / 96.0,
        (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
        ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92160.0,
    ];
    z * (1.0 + terms.iter().rev().fold(0.0, |later, term| (term + later) / freedom))
}

/// Wilson's score interval.
pub fn wilson(hits: u64, runs: u64, z: f64) -> Estimate {
    let (count, s) = (runs as f64, z * z);
    let value = hits as f64 / count;
    let centre = (hits as f64 + s / 2.0) / (count + s);
    let margin = z * (count * value * (1.0 - value) + s / 4.0).sqrt() / (count + s);
    let low = if hits == 0 { 0.0 } else { centre - margin };
    Estimate { value, low, high: if hits == runs { 1.0 } else { centre + margin } }
}

/// Tango's score interval, for differences that are each -1, 0 or 1. It holds up when few pairs differ, and when
/// the runs stop as soon as it is tight.
pub(super) fn paired_rates(Moments { count, sum, squares }: Moments, z: f64) -> Estimate {
    let (pairs, net, differing) = (count as f64, sum as f64, squares as f64);
    let is_plausible = |change: f64| {
        // The likeliest rate of -1, were this the true change, is the root of a quadratic.
        let (linear, own) = ((2.0 * pairs - net) * change - differing, change * (1.0 - change));
        let falls =
            ((linear * linear + 4.0 * pairs * (differing - net) * own).max(0.0).sqrt() - linear) / (4.0 * pairs);
        (net - pairs * change).abs() <= z * (pairs * (2.0 * falls + own)).max(0.0).sqrt()
    };
    let value = net / pairs;
    let [low, high] = [-1.0, 1.0].map(|end| {
        let halve = |(inside, outside): (f64, f64), _| {
            let middle = (inside + outside) / 2.0;
            if is_plausible(middle) { (middle, outside) } else { (inside, middle) }
        };
        (0..50).fold((value, end), halve).0
    });
    Estimate { value, low, high }
}
