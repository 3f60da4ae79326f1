//! Formulas: from text to [`syntax`], to an [`Expr`] with its names resolved, to closures.

mod closure;
mod expr;
mod gist;
mod operand;
mod opinion;
mod realtime;
mod recall;
mod scope;
mod scores;
mod shape;
mod sum;
pub mod syntax;
mod throw;
mod trend;
mod values;
mod yardstick;

use std::fmt;

pub use expr::{Aggregate, Binary, Expr, Field, Given, Global, Group, Subject, Unary};
pub(crate) use gist::{Gist, Gists};
pub use realtime::{Look, Reading, Sign};
pub(crate) use scope::{OUT_OF_REACH, Scope};
pub(crate) use scores::Scores;
pub(crate) use shape::{Shape, for_shape};
pub(crate) use trend::Trend;
pub(crate) use values::Values;
pub(crate) use yardstick::{Contest, Yardstick};

use crate::limits::WHOLE_NUMBER;

/// A compiled formula.
pub struct Formula {
    /// What it says, for analysis.
    pub expr: Expr,
    call: operand::Call,
    /// For one whose values can be remembered.
    pub(crate) gist: Option<Box<Gist>>,
}

impl Formula {
    pub(crate) fn new(expr: Expr) -> Self {
        Self { call: closure::compile(&expr), expr, gist: None }
    }

    /// Whether it takes longer to work out than to look up.
    pub(crate) fn is_long(&self) -> bool {
        let mut steps = 0;
        self.expr.any(&mut |part| {
            steps += usize::from(matches!(part, Expr::Unary(..) | Expr::Binary(..) | Expr::If(_) | Expr::Lookup(..)));
            steps > 2
        }) && !closure::is_fused(&self.expr)
    }

    #[inline]
    pub(crate) fn value(&self, scope: &mut Scope<'_>) -> f64 {
        (self.call)(scope)
    }

    #[inline]
    pub(crate) fn holds(&self, scope: &mut Scope<'_>) -> bool {
        self.value(scope) != 0.0
    }

    /// Its value, rounded down.
    #[inline]
    pub(crate) fn whole(&self, scope: &mut Scope<'_>) -> i64 {
        whole(self.value(scope))
    }

    /// Its value, rounded down and never negative.
    #[inline]
    pub(crate) fn amount(&self, scope: &mut Scope<'_>) -> i64 {
        amount(self.value(scope))
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.expr.fmt(f)
    }
}

/// Rounds down, saturating at the largest stat.
#[inline]
pub fn whole(value: f64) -> i64 {
    let truncated = (value as i64).clamp(-WHOLE_NUMBER + 1, WHOLE_NUMBER);
    truncated - i64::from(truncated as f64 > value)
}

/// Rounds down, and never below 0.
#[inline]
pub(crate) fn amount(value: f64) -> i64 {
    (value as i64).clamp(0, WHOLE_NUMBER)
}

/// `f64::floor`, which on baseline x86-64 would be a call into the C library.
#[inline]
fn floor(value: f64) -> f64 {
    // A sum of this size has no bits left for a fraction, so it rounds the value to the nearest whole number.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    if value.abs() >= (1u64 << 51) as f64 {
        std::hint::cold_path();
        return value.floor();
    }
    let nearest = value + ROUNDER - ROUNDER;
    nearest - f64::from(nearest > value)
}
