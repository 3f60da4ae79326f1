//! Dice that show what a witness needs. They never show what real ones could not.

use crate::dice::{Dice, Occasion, Purpose};

/// A die with no more faces than this has each of them tried.
const FEW_FACES: u64 = 20;

/// The luck of one unit for one move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Luck {
    /// Its first rolls, with 1 or 0 for a `chance`.
    pub rolls: Vec<i64>,
    /// Whether the rest are the lowest that they can be, rather than the highest.
    pub is_bad: bool,
}

/// A roll that could have gone another way.
#[derive(Clone, Copy, Debug)]
struct Roll {
    value: i64,
    low: i64,
    high: i64,
}

/// Gives one unit its [`Luck`]. All others roll low, except that their initiative goes the other way from its.
#[derive(Debug, Default)]
pub struct LoadedDice {
    luck: Luck,
    /// The birth number of that unit. `None` for everyone.
    favourite: Option<u32>,
    is_favoured: bool,
    is_initiative: bool,
    rolled: Vec<Roll>,
    is_used: bool,
}

impl LoadedDice {
    /// Until an occasion begins, the rolls count as the favourite's.
    pub fn new(luck: Luck, favourite: Option<u32>) -> Self {
        Self { luck, favourite, is_favoured: true, ..Self::default() }
    }

    fn roll(&mut self, low: i64, high: i64) -> i64 {
        self.is_used |= low < high;
        if self.is_initiative {
            return if self.is_favoured == self.luck.is_bad { low } else { high };
        }
        if !self.is_favoured || low == high {
            return low;
        }
        let otherwise = if self.luck.is_bad { low } else { high };
        let value = self.luck.rolls.get(self.rolled.len()).map_or(otherwise, |&roll| roll.clamp(low, high));
        self.rolled.push(Roll { value, low, high });
        value
    }

    /// The other lucks worth trying, each of which first differs in a roll that this one left open.
    pub fn alternatives(&self, numbers: &[i64]) -> Vec<Luck> {
        let mut others = Vec::new();
        if self.is_used && self.luck == Luck::default() {
            others.push(Luck { rolls: Vec::new(), is_bad: true });
        }
        for (index, &Roll { value, low, high }) in self.rolled.iter().enumerate().skip(self.luck.rolls.len()) {
            let mut faces = match high.abs_diff(low) {
                ..FEW_FACES => Vec::from_iter(low..=high),
                _ => Vec::from_iter(
                    numbers.iter().flat_map(|&near| [near.saturating_sub(1), near, near.saturating_add(1)]),
                ),
            };
            faces.extend([low, low.midpoint(high), high]);
            faces.retain(|face| (low..=high).contains(face) && *face != value);
            faces.sort_unstable();
            faces.dedup();
            others.extend(faces.into_iter().map(|face| Luck {
                rolls: self.rolled[..index].iter().map(|roll| roll.value).chain([face]).collect(),
                is_bad: self.luck.is_bad,
            }));
        }
        others
    }
}

impl Dice for LoadedDice {
    fn rand(&mut self, low: i64, high: i64) -> i64 {
        self.roll(low, high)
    }

    fn chance(&mut self, percent: f64) -> bool {
        self.roll((percent >= 100.0).into(), (percent > 0.0).into()) == 1
    }

    fn begin(&mut self, Occasion { purpose, unit, count }: Occasion) {
        // A placed unit's stats are rolled as the initiative of round 0.
        let is_for_all = purpose == Purpose::Round || (purpose == Purpose::Initiative && count == 0);
        self.is_initiative = purpose == Purpose::Initiative && !is_for_all;
        self.is_favoured = is_for_all || self.favourite.is_none_or(|favourite| favourite == unit);
    }
}
