//! Most formulas come down to two roles, a few small numbers, such as an hp and a distance, and how their dice fall.
//! So their values can be remembered by those, however long the formula is.

use super::scope::Row;
use super::shape::{PAGED, READS_MORE, ROLLS, Shape};
use super::throw::Handful;
use super::values::{Key, PAGE};
use super::{Expr, Field, Global, Subject};
use crate::ids::{Slot, StatId};
use crate::state::{Portrait, World};

/// How many values a reading tells apart.
const READINGS: u64 = 1 << 12;
/// A word has room for four readings, and the rest of it names the formula.
const NAME_SHIFT: u32 = 48;

/// What each word of a key is multiplied by in its hash. Any odd numbers with no pattern will do.
const FACTORS: [u64; 3] = [0xd6e8_feb8_6659_fd93, 0xbf58_476d_1ce4_e5b9, 0x9e37_79b9_7f4a_7c15];

/// What a formula's value depends on.
#[derive(Debug, Default)]
pub(crate) struct Gist {
    /// It is never 0.
    pub(super) name: u64,
    /// The name's share of a key's hash.
    salt: u64,
    /// What it reads of the portraits of `self` and `target`.
    masks: [Portrait; 2],
    /// The bits of one hp, if it reads any, that pick its value from a page. The masks leave them out.
    lines: [Portrait; 2],
    /// What portraits do not show.
    more: Readings,
    pub(super) dice: Handful,
    pub shape: Shape,
}

#[derive(Debug, Default, PartialEq)]
struct Readings {
    stats: [Option<(Row, StatId)>; 2],
    distance: bool,
    round: bool,
}

/// Finds the gists of one pack's formulas.
pub(crate) struct Gists<'a> {
    /// Whether a part, leaving out those inside it, depends on nothing but roles.
    is_by_role: &'a dyn Fn(&Expr) -> bool,
    named: u16,
}

impl<'a> Gists<'a> {
    pub fn new(is_by_role: &'a dyn Fn(&Expr) -> bool) -> Self {
        Self { is_by_role, named: 0 }
    }

    /// `None` for a constant, or if more goes into the value than a key can hold.
    pub fn of(&mut self, expr: &Expr) -> Option<Box<Gist>> {
        let mut gist = Gist { dice: Handful::of(expr)?, ..Gist::default() };
        if expr.constant().is_some() || expr.any(&mut |part| gist.take_in(part, (self.is_by_role)(part)).is_none()) {
            return None;
        }
        self.named = self.named.checked_add(1)?;
        gist.name = u64::from(self.named) << NAME_SHIFT;
        gist.salt = gist.name.wrapping_mul(FACTORS[0]);
        if let Some(row) = gist.masks.iter().rposition(|mask| mask.has(Portrait::HP)) {
            gist.lines[row] = Portrait(PAGE as u64 - 1);
            gist.masks[row].0 ^= gist.lines[row].0;
            gist.shape |= PAGED;
        }
        gist.shape |= if gist.more == Readings::default() { 0 } else { READS_MORE };
        gist.shape |= if gist.dice.is_empty() { 0 } else { ROLLS };
        Some(Box::new(gist))
    }
}

impl Gist {
    fn take_in(&mut self, part: &Expr, is_by_role: bool) -> Option<()> {
        match *part {
            Expr::Field(subject, _) if is_by_role => self.masks[Row::of(subject)? as usize] |= Portrait::ROLE,
            _ if is_by_role => {}
            Expr::Rand(_) | Expr::Chance(_) => {}
            Expr::Field(subject, ref field) => self.take_in_field(Row::of(subject)?, field)?,
            Expr::Distance(Subject::Me, Subject::Target) => self.more.distance = true,
            Expr::Global(Global::Round) => self.more.round = true,
            _ => return None,
        }
        Some(())
    }

    fn take_in_field(&mut self, row: Row, field: &Field) -> Option<()> {
        let mask = &mut self.masks[row as usize];
        match *field {
            Field::Stat(StatId::HP) => *mask |= Portrait::HP,
            Field::Terrain { ref values, movements } => {
                *mask |= Portrait::TERRAIN;
                let differs_by_movement = |row: &[f64]| row.iter().any(|value| value.to_bits() != row[0].to_bits());
                if values.chunks(movements).any(differs_by_movement) {
                    *mask |= Portrait::ROLE;
                }
            }
            Field::Trigger(trigger) => *mask |= Portrait::trigger(trigger)?,
            Field::Stat(stat) => {
                let (stats, stat) = (&mut self.more.stats, (row, stat));
                *stats.iter_mut().find(|place| place.is_none_or(|known| known == stat))? = Some(stat);
            }
            _ => return None,
        }
        Some(())
    }

    /// Reads what the formula would. `None` if a reading is too large for a key, or the world keeps no portraits.
    #[inline(always)]
    pub(super) fn key(&self, shape: Shape, world: &World<'_>, me: Slot, target: Slot) -> Option<Key> {
        let portraits = [world.portrait(me)?, world.portrait(target)?];
        let [own, other] = [0, 1].map(|row| (portraits[row] & self.masks[row]).0);
        let readings = if shape & READS_MORE == 0 { 0 } else { self.more.take(world, me, target)? };
        let line = (portraits[0] & self.lines[0]).0 | (portraits[1] & self.lines[1]).0;
        // The products do not wait for one another, as the steps of a general hasher would.
        let products = [readings, own, other].into_iter().zip(FACTORS).map(|(word, factor)| word.wrapping_mul(factor));
        Some(Key {
            words: [self.name | readings, own, other],
            hash: products.fold(self.salt, u64::wrapping_add),
            line: (shape & PAGED != 0).then_some(line as usize),
        })
    }

    /// Whether it reads an hp that is too large for a portrait. Such a key must find nothing.
    pub(super) fn is_blurred(&self, world: &World<'_>, pair: [Slot; 2]) -> bool {
        let reads_hp = |mask| mask & Portrait::HP != Portrait::default();
        let is_too_large = |slot| world.portrait(slot).is_some_and(|portrait| portrait.has(Portrait::HP));
        pair.into_iter().zip(self.masks).any(|(slot, mask)| reads_hp(mask) && is_too_large(slot))
    }
}

impl Readings {
    /// All of them in one word, unless one is too large.
    #[inline(always)]
    fn take(&self, world: &World<'_>, me: Slot, target: Slot) -> Option<u64> {
        let mut readings = 0;
        let mut add = |value: i64| ((value as u64) < READINGS).then(|| readings = readings * READINGS + value as u64);
        if self.distance {
            add(world.grid.distance(world.unit(me).at, world.unit(target).at).into())?;
        }
        if self.round {
            add(world.state.round.into())?;
        }
        for &(row, stat) in self.stats.iter().map_while(Option::as_ref) {
            add(world.stat(if row == Row::Me { me } else { target }, stat))?;
        }
        Some(readings)
    }
}
