//! The leaves that closures fuse: small values that are worked out in line, where a call would cost more than they do.

use std::sync::Arc;

use super::expr::{Binary, Expr, Field, Subject, Unary};
use super::scope::{Row, Scope};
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

impl Linear<Vec<Multiple>> {
    const MOST_MULTIPLES: usize = 3;
    /// With factors up to this and the largest stats, the sum still fits.
    const LARGEST_FACTOR: i64 = 128;

    pub fn of(expr: &Expr) -> Option<Self> {
        let mut linear = Self { constant: 0, multiples: Vec::new() };
        linear.add(expr, 1)?;
        Some(linear)
    }

    pub fn difference(a: &Expr, b: &Expr) -> Option<Self> {
        let mut linear = Self::of(a)?;
        linear.add(b, -1)?;
        Some(linear)
    }

    fn add(&mut self, expr: &Expr, factor: i64) -> Option<()> {
        let small = |number: f64| (f64::from(number as i32) == number).then_some(number as i64);
        match *expr {
            _ if factor.abs() > Self::LARGEST_FACTOR => return None,
            Expr::Number(number) => self.constant += small(number)? * factor,
            Expr::Field(subject, Field::Stat(stat)) if self.multiples.len() < Self::MOST_MULTIPLES => {
                self.multiples.push(Multiple { row: Row::of(subject)?, column: stat.index(), factor });
            }
            Expr::Unary(Unary::Negate, ref part) => self.add(part, -factor)?,
            Expr::Binary(op @ (Binary::Add | Binary::Subtract), ref parts) => {
                self.add(&parts[0], factor)?;
                self.add(&parts[1], if op == Binary::Add { factor } else { -factor })?;
            }
            Expr::Binary(Binary::Multiply, ref parts) => {
                let (by, part) = Expr::beside_constant(parts)?;
                self.add(part, factor * small(by)?)?;
            }
            _ => return None,
        }
        Some(())
    }

    /// The same, if it has just `N` multiples.
    pub fn with<const N: usize>(&self) -> Option<Linear<[Multiple; N]>> {
        Some(Linear { constant: self.constant, multiples: self.multiples.as_slice().try_into().ok()? })
    }
}
