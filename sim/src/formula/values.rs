//! The values that formulas have had, by their [`Gist`].

use std::cell::Cell;

use wide::bytemuck::{Pod, cast};

use super::{Expr, Formula, Gist, Scope};
use crate::dice::{AnyDice, Dice, SeededDice};
use crate::ids::Slot;
use crate::state::World;

/// The table grows from 16 KiB to 1 MiB.
const FEWEST_ENTRIES: usize = 1 << 10;
const MOST_ENTRIES: usize = 1 << 16;

#[derive(Debug, Default)]
pub(crate) struct Values {
    /// For each index, the latest key and its value. It is empty while nothing is remembered.
    table: Vec<[Cell<u64>; 2]>,
    /// How many values have been put in the table.
    kept: Cell<usize>,
}

impl Values {
    /// From here on, each unit's unchanging stats must be those of its role.
    #[inline]
    pub fn start_remembering(&mut self) {
        let entries = self.table.len();
        if entries == 0 || (self.kept.get() > entries / 2 && entries < MOST_ENTRIES) {
            *self = Self { table: vec![Default::default(); (4 * entries).max(FEWEST_ENTRIES)], kept: Cell::new(0) };
        }
    }

    pub fn stop_remembering(&mut self) {
        *self = Self::default();
    }

    /// `None` while nothing is remembered.
    #[inline(always)]
    fn entry(&self, key: u64) -> Option<&[Cell<u64>; 2]> {
        let index = (key.wrapping_mul(0xd6e8_feb8_6659_fd93) >> (u64::BITS - MOST_ENTRIES.ilog2())) as usize;
        self.table.get(index & self.table.len().wrapping_sub(1))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.table.as_slice())
    }
}

impl Formula {
    /// Its value for `self` and `target`, after `finish`, which must always be the same for this formula.
    #[inline(always)]
    pub(crate) fn recall<T: Pod>(
        &self,
        world: &World<'_>,
        dice: &mut impl Dice,
        pair: [Slot; 2],
        finish: impl Fn(f64) -> T,
    ) -> T {
        if let Expr::Number(number) = self.expr {
            return finish(number);
        }
        match dice.lend() {
            AnyDice::Seeded(dice) if let Some(gist) = self.remembered_in(world) => {
                self.look_up(gist, world, dice, pair, finish)
            }
            _ => finish(self.value(&mut Scope::new(world, dice, pair[0], pair[1]))),
        }
    }

    /// As `value`, but from memory if it has a gist.
    #[inline(always)]
    pub(crate) fn recall_in(&self, scope: &mut Scope<'_>) -> f64 {
        let (world, pair) = (scope.world, scope.pair());
        match (self.remembered_in(world), &mut scope.dice) {
            (Some(gist), AnyDice::Seeded(dice)) => self.look_up(gist, world, dice, pair, |value| value),
            _ => self.value(scope),
        }
    }

    #[inline(always)]
    fn remembered_in(&self, world: &World<'_>) -> Option<&Gist> {
        self.gist.as_deref().filter(|_| !world.values.table.is_empty())
    }

    #[inline(always)]
    fn look_up<T: Pod>(
        &self,
        gist: &Gist,
        world: &World<'_>,
        dice: &mut SeededDice,
        pair: [Slot; 2],
        finish: impl Fn(f64) -> T,
    ) -> T {
        let unrolled = dice.stream.clone();
        let key = gist.key(world, dice, pair);
        if let Some(key) = key
            && let Some([known, value]) = world.values.entry(key)
            && known.get() == key
        {
            return cast(value.get());
        }
        dice.stream = unrolled;
        self.work_out(key, world, dice, pair, finish)
    }

    #[cold]
    fn work_out<T: Pod>(
        &self,
        key: Option<u64>,
        world: &World<'_>,
        dice: &mut SeededDice,
        [me, target]: [Slot; 2],
        finish: impl Fn(f64) -> T,
    ) -> T {
        let (value, values) = (finish(self.value(&mut Scope::new(world, dice, me, target))), &world.values);
        // A formula that has failed must fail again.
        if let Some(key) = key.filter(|_| world.failure.get().is_none())
            && let Some(entry) = values.entry(key)
        {
            entry[0].set(key);
            entry[1].set(cast(value));
            values.kept.update(|kept| kept + 1);
        }
        value
    }
}
