//! A formula's dice, rolled without it. How they fall picks its value from a row of remembered ones.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::{Expr, Formula, Scope};
use crate::dice::{Dice, SeededDice};

/// Dice that can fall in more ways than this are not remembered.
pub(super) const MOST_FALLS: u64 = 512;

/// The dice that a formula rolls every time: up to two `rand`s, and then perhaps a `chance`.
#[derive(Debug, Default)]
pub(super) struct Handful {
    rands: u8,
    has_chance: bool,
    /// The largest parts of the formula that roll no dice. They are compiled when first wanted.
    steady_parts: OnceLock<Vec<Formula>>,
}

/// The bits of the values of a formula's steady parts. Cases that agree in these can share a row.
pub(super) type Footing = SmallVec<[u64; 4]>;

impl Handful {
    /// `None` if it rolls other or larger dice, or if one die has a say in the next.
    pub fn of(expr: &Expr) -> Option<Self> {
        let mut dice = Self::default();
        let mut least_falls = 1.0;
        let is_beyond = expr.any(&mut |part| match part {
            Expr::Rand(_) | Expr::Chance(_) if dice.has_chance || part.parts().any(Expr::rolls_dice) => true,
            Expr::Rand(ends) => {
                dice.rands += 1;
                least_falls *= ends[0].constant().zip(ends[1].constant()).map_or(1.0, |(low, high)| high - low + 1.0);
                dice.rands > 2 || least_falls > MOST_FALLS as f64
            }
            Expr::Chance(_) => std::mem::replace(&mut dice.has_chance, true),
            Expr::If(_) | Expr::Lookup(..) => part.parts().skip(1).any(Expr::rolls_dice),
            _ => false,
        });
        (!is_beyond).then_some(dice)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rands == 0 && !self.has_chance
    }

    /// `None` if a part fails, which is then forgotten: the formula itself may never have come to that part.
    pub fn footing(&self, expr: &Expr, scope: &mut Scope<'_>) -> Option<Footing> {
        fn gather(expr: &Expr, parts: &mut Vec<Formula>) {
            if expr.rolls_dice() {
                expr.parts().for_each(|part| gather(part, parts));
            } else if expr.constant().is_none() {
                parts.push(Formula::new(expr.clone()));
            }
        }
        let parts = self.steady_parts.get_or_init(|| {
            let mut parts = Vec::new();
            gather(expr, &mut parts);
            parts
        });
        let footing = parts.iter().map(|part| part.value(scope).to_bits()).collect();
        scope.world.failure.take().is_none().then_some(footing)
    }

    /// The place of the value. A row holds the percentage of the `chance`, and then a value for each fall.
    #[inline(always)]
    pub fn roll(&self, throw: Throw, dice: &mut SeededDice, percent: impl FnOnce() -> Option<f64>) -> Option<usize> {
        let mut fall = 0;
        for sides in throw.sides.map(u64::from).into_iter().take(self.rands.into()) {
            fall = fall * sides + dice.below(sides);
        }
        if self.has_chance {
            fall = 2 * fall + u64::from(dice.chance(percent()?));
        }
        Some(throw.row as usize + 1 + fall as usize)
    }
}

/// A formula's dice in one case.
#[derive(Clone, Copy, Debug)]
pub(super) struct Throw {
    /// Where its row begins.
    pub row: u32,
    pub sides: [u16; 2],
}

impl Throw {
    /// For a case with no row. It leads past the end of them all.
    pub const LOST: Self = Self { row: u32::MAX / 2, sides: [1; 2] };

    #[inline(always)]
    pub fn from_bits(bits: u64) -> Self {
        Self { row: bits as u32, sides: [(bits >> 32) as u16, (bits >> 48) as u16] }
    }

    pub fn to_bits(self) -> u64 {
        u64::from(self.row) | u64::from(self.sides[0]) << 32 | u64::from(self.sides[1]) << 48
    }
}

/// Dice that note what they are asked for.
pub(super) struct Witness<'a> {
    dice: &'a mut SeededDice,
    sides: SmallVec<[u64; 2]>,
    pub percent: Option<f64>,
}

impl<'a> Witness<'a> {
    pub fn new(dice: &'a mut SeededDice) -> Self {
        Self { dice, sides: SmallVec::new(), percent: None }
    }

    /// How many ways they could have fallen.
    pub fn falls(&self) -> u64 {
        self.sides.iter().fold(if self.percent.is_some() { 2 } else { 1 }, |falls, &sides| falls.saturating_mul(sides))
    }

    pub fn throw(&self, row: usize) -> Throw {
        Throw { row: row as u32, sides: [0, 1].map(|die| self.sides.get(die).map_or(1, |&sides| sides as u16)) }
    }
}

impl Dice for Witness<'_> {
    fn rand(&mut self, low: i64, high: i64) -> i64 {
        self.sides.push(low.abs_diff(high) + 1);
        self.dice.rand(low, high)
    }

    fn chance(&mut self, percent: f64) -> bool {
        self.percent = Some(percent);
        self.dice.chance(percent)
    }
}
