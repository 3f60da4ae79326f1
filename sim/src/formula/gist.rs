//! Most formulas come down to two roles, a few small numbers, such as an hp and a distance, and how their dice fall.
//! So their values can be remembered by those, however long the formula is.

use super::scope::Row;
use super::throw::Handful;
use super::values::{INDEX_SHIFT, Key};
use super::{Expr, Field, Global, Subject};
use crate::ids::{Slot, StatId};
use crate::state::{Portrait, World};

/// How many values a reading tells apart.
const READINGS: u64 = 1 << 12;
/// A word has room for four readings, and the rest of it names the formula.
const NAME_SHIFT: u32 = 48;

/// What each word of a key is multiplied by in its hash. With these two, one more hp leads to the next entry, which is
/// likely to be in the cache. Their low bits scatter the rest of the portrait.
const BY_OWN_HP: u64 = 1 << INDEX_SHIFT | 0xa1_6659_fd93;
const BY_TARGET_HP: u64 = 1 << INDEX_SHIFT | 0x9e_7f4a_7c15;
/// These scatter all of a word.
const BY_OWN_PORTRAIT: u64 = 0xbf58_476d_1ce4_e5b9;
const BY_READINGS: u64 = 0xd6e8_feb8_6659_fd93;

/// What a formula's value depends on.
#[derive(Debug, Default)]
pub(crate) struct Gist {
    /// It is never 0.
    pub(super) name: u64,
    /// What it reads of the portraits of `self` and `target`.
    masks: [Portrait; 2],
    own_factor: u64,
    /// What portraits do not show, which one test skips.
    more: Option<Readings>,
    pub(super) dice: Handful,
}

#[derive(Debug, Default)]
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
        let mut gist = Gist { masks: [Portrait::ROLE; 2], dice: Handful::of(expr)?, ..Gist::default() };
        if expr.constant().is_some() || expr.any(&mut |part| !(self.is_by_role)(part) && gist.take_in(part).is_none()) {
            return None;
        }
        self.named = self.named.checked_add(1)?;
        gist.name = u64::from(self.named) << NAME_SHIFT;
        // If both hps led to the next entry, all pairs with the same sum would meet.
        gist.own_factor = if gist.masks[1].has(Portrait::HP) { BY_OWN_PORTRAIT } else { BY_OWN_HP };
        Some(Box::new(gist))
    }
}

impl Gist {
    fn take_in(&mut self, part: &Expr) -> Option<()> {
        match *part {
            Expr::Rand(_) | Expr::Chance(_) => {}
            Expr::Field(subject, ref field) => self.take_in_field(Row::of(subject)?, field)?,
            Expr::Distance(Subject::Me, Subject::Target) => self.more.get_or_insert_default().distance = true,
            Expr::Global(Global::Round) => self.more.get_or_insert_default().round = true,
            _ => return None,
        }
        Some(())
    }

    fn take_in_field(&mut self, row: Row, field: &Field) -> Option<()> {
        let mask = &mut self.masks[row as usize];
        match *field {
            Field::Stat(StatId::HP) => *mask |= Portrait::HP,
            Field::Terrain { .. } => *mask |= Portrait::TERRAIN,
            Field::Trigger(trigger) => *mask |= Portrait::trigger(trigger)?,
            Field::Stat(stat) => {
                let (stats, stat) = (&mut self.more.get_or_insert_default().stats, (row, stat));
                *stats.iter_mut().find(|place| place.is_none_or(|known| known == stat))? = Some(stat);
            }
            _ => return None,
        }
        Some(())
    }

    /// Reads what the formula would. `None` if a reading is too large for a key, or the world keeps no portraits.
    #[inline(always)]
    pub(super) fn key(&self, world: &World<'_>, me: Slot, target: Slot) -> Option<Key> {
        let (own, other) = (world.portrait(me)? & self.masks[0], world.portrait(target)? & self.masks[1]);
        let mut readings = 0;
        let mut add = |value: i64| ((value as u64) < READINGS).then(|| readings = readings * READINGS + value as u64);
        if let Some(more) = &self.more {
            if more.distance {
                add(world.grid.distance(world.unit(me).at, world.unit(target).at).into())?;
            }
            if more.round {
                add(world.state.round.into())?;
            }
            for &(row, stat) in more.stats.iter().map_while(Option::as_ref) {
                add(world.stat(if row == Row::Me { me } else { target }, stat))?;
            }
        }
        Some(Key::new([self.name | readings, own.0, other.0], [BY_READINGS, self.own_factor, BY_TARGET_HP]))
    }

    /// Whether it reads an hp that is too large for a portrait. Such a key must find nothing.
    pub(super) fn is_blurred(&self, world: &World<'_>, pair: [Slot; 2]) -> bool {
        let read = |(slot, mask)| Some(world.portrait(slot)? & mask);
        pair.into_iter().zip(self.masks).filter_map(read).any(|portrait| portrait.has(Portrait::HP))
    }
}
