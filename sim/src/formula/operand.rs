//! The leaves that closures fuse: small values that are worked out in line, where a call would cost more than they do.

use std::sync::Arc;

use super::expr::{Expr, Field, Subject};
use super::scope::{Row, Scope};
use super::sum::{MOST_STATS, Sum};
use crate::dice::Dice;
use crate::ids::Id;

pub(super) type Call = Box<dyn Fn(&mut Scope<'_>) -> f64 + Send + Sync>;

pub(super) trait Operand: Send + Sync + 'static {
    fn value(&self, scope: &mut Scope<'_>) -> f64;
}

impl Operand for Call {
    #[inline(always)]
    fn value(&self, scope: &mut Scope<'_>) -> f64 {
        self(scope)
    }
}

impl Operand for f64 {
    #[inline(always)]
    fn value(&self, _: &mut Scope<'_>) -> f64 {
        *self
    }
}

/// `rand` between constants.
pub(super) struct Roll(pub i64, pub i64);

impl Operand for Roll {
    #[inline(always)]
    fn value(&self, scope: &mut Scope<'_>) -> f64 {
        scope.dice.rand(self.0, self.1) as f64
    }
}

/// A terrain value under the target.
pub(super) struct Underfoot {
    pub values: Arc<[f64]>,
    pub movements: usize,
}

impl Operand for Underfoot {
    #[inline(always)]
    fn value(&self, scope: &mut Scope<'_>) -> f64 {
        self.values[scope.footing(Subject::Target, self.movements)]
    }
}

/// A whole multiple of a stat of `self` or `target`.
#[derive(Clone, Copy)]
pub(super) struct Multiple {
    row: Row,
    column: usize,
    factor: i64,
}

/// A whole number plus multiples of stats. It is worked out in whole numbers, so the order of its terms is free, and
/// past 2⁵³ it is rounded once where floats would round at each step.
#[derive(Default)]
pub(super) struct Linear<Multiples> {
    constant: i64,
    multiples: Multiples,
}

impl<const N: usize> Operand for Linear<[Multiple; N]> {
    #[inline(always)]
    fn value(&self, scope: &mut Scope<'_>) -> f64 {
        self.sum(scope) as f64
    }
}

impl<const N: usize> Linear<[Multiple; N]> {
    #[inline(always)]
    pub fn sum(&self, scope: &Scope<'_>) -> i64 {
        let mut sum = self.constant;
        for &Multiple { row, column, factor } in &self.multiples {
            sum += scope.stat(row, column) * factor;
        }
        sum
    }
}

impl Sum for Linear<Vec<Multiple>> {
    fn constant(&mut self) -> &mut i64 {
        &mut self.constant
    }

    fn add_multiple(&mut self, part: &Expr, factor: i64) -> Option<()> {
        let Expr::Field(subject, Field::Stat(stat)) = *part else { return None };
        self.multiples.push(Multiple { row: Row::of(subject)?, column: stat.index(), factor });
        (self.multiples.len() <= MOST_STATS).then_some(())
    }
}

impl Linear<Vec<Multiple>> {
    /// The same, if it has just `N` multiples.
    pub fn with<const N: usize>(&self) -> Option<Linear<[Multiple; N]>> {
        Some(Linear { constant: self.constant, multiples: self.multiples.as_slice().try_into().ok()? })
    }
}
