//! Interval arithmetic over formulas: every value that one could take.

use std::hash::{Hash, Hasher};

use crate::formula::{Aggregate, Binary, Expr, Unary};

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Eq for Span {}

impl Hash for Span {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Whole numbers differ only in the high bits, which a multiplying hasher loses.
        [self.low, self.high].map(|end| (end + 0.0).to_bits().swap_bytes()).hash(state);
    }
}

impl Span {
    pub const ANY: Self = Self::from(f64::NEG_INFINITY);
    pub const TRUTH: Self = Self { low: 0.0, high: 1.0 };
    pub const ZERO: Self = Self::exactly(0.0);

    pub const fn exactly(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub const fn from(low: f64) -> Self {
        Self { low, high: f64::INFINITY }
    }

    /// The least span that holds them all.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let point = |value: f64| if value.is_nan() { Self::ANY } else { Self::exactly(value) };
        values.into_iter().map(point).reduce(Self::join).unwrap_or(Self::ZERO)
    }

    fn verdict(must: bool, may: bool) -> Self {
        Self { low: must.into(), high: may.into() }
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn point(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn may_hold(self) -> bool {
        self.low != 0.0 || self.high != 0.0
    }

    pub fn must_hold(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// Through a function that never turns round.
    pub fn map(self, monotone: impl Fn(f64) -> f64) -> Self {
        Self::around([monotone(self.low), monotone(self.high)])
    }

    /// The outcome of a roll with this percent chance.
    pub fn chance(self) -> Self {
        Self::verdict(self.low >= 100.0, self.high > 0.0)
    }

    pub fn unary(self, op: Unary) -> Self {
        match op {
            Unary::Not => Self::verdict(!self.may_hold(), !self.must_hold()),
            Unary::Truth => Self::verdict(self.must_hold(), self.may_hold()),
            Unary::Abs if !self.must_hold() => self.map(f64::abs).join(Self::ZERO),
            _ => self.map(|value| op.apply(value)),
        }
    }

    pub fn binary(self, op: Binary, other: Self) -> Self {
        let (a, b) = (self, other);
        match op {
            Binary::Equal => Self::verdict(a.point().is_some() && a == b, a.low <= b.high && b.low <= a.high),
            Binary::NotEqual => a.binary(Binary::Equal, b).unary(Unary::Not),
            Binary::Divide | Binary::FloorDivide if !b.must_hold() => Self::ANY,
            _ => {
                // An end is infinite only for want of a bound, so a product with zero is zero.
                let corner = |a, b| if op == Binary::Multiply && (a == 0.0 || b == 0.0) { 0.0 } else { op.apply(a, b) };
                Self::around([
                    corner(a.low, b.low),
                    corner(a.low, b.high),
                    corner(a.high, b.low),
                    corner(a.high, b.high),
                ])
            }
        }
    }

    /// What a formula could give, when `leaf` says what each thing that it reads could be.
    pub fn of(expr: &Expr, leaf: &dyn Fn(&Expr) -> Self) -> Self {
        let of = |part| Self::of(part, leaf);
        match expr {
            &Expr::Number(number) => Self::exactly(number),
            Expr::Unary(op, a) => of(a).unary(*op),
            Expr::Binary(op, parts) => of(&parts[0]).binary(*op, of(&parts[1])),
            Expr::If(parts) => match of(&parts[0]) {
                test if test.must_hold() => of(&parts[1]),
                test if test.may_hold() => of(&parts[1]).join(of(&parts[2])),
                _ => of(&parts[2]),
            },
            Expr::Rand(ends) => of(&ends[0]).join(of(&ends[1])).unary(Unary::Floor),
            Expr::Chance(percent) => of(percent).chance(),
            Expr::Lookup(key, cases) => match of(key).point() {
                Some(word) => cases.iter().find(|case| case.0 == word as i64).map_or(Self::ZERO, |case| of(&case.1)),
                None => cases.iter().map(|case| of(&case.1)).fold(Self::ZERO, Self::join),
            },
            Expr::Aggregate(Aggregate::Sum, .., value) => of(value).binary(Binary::Multiply, Self::from(0.0)),
            Expr::Aggregate(Aggregate::Nearest, ..) => Self::from(0.0),
            Expr::Aggregate(.., value) => of(value).join(Self::ZERO),
            Expr::Site(_, inner) => of(inner),
            _ => leaf(expr),
        }
    }

    /// What a formula could give for any unit at any time.
    pub fn at_large(expr: &Expr) -> Self {
        Self::of(expr, &|_| Self::ANY)
    }
}
