//! The values that formulas have had, by their [`Gist`].

use std::cell::Cell;

use wide::bytemuck::{Pod, cast};

use super::{Expr, Formula, Gist, Scope};
use crate::dice::{AnyDice, Dice, SeededDice};
use crate::ids::Slot;
use crate::state::World;

/// The table grows from 64 KiB to 1 MiB.
const FEWEST_ENTRIES: usize = 1 << 12;
const MOST_ENTRIES: usize = 1 << 16;

/// The latest key to have its index, and that key's value.
type Entry = [Cell<u64>; 2];

#[derive(Debug, Default)]
pub(crate) struct Values {
    /// Empty while nothing is remembered.
    table: Vec<Entry>,
    /// How many values have been put in it.
    kept: Cell<usize>,
}

impl Values {
    /// From here on, each unit's unchanging stats must be those of its role. A crowded table gives way to a larger one.
    #[inline]
    pub fn start_remembering(&mut self) {
        let entries = self.table.len();
        if entries == 0 || (self.kept.get() > entries / 2 && entries < MOST_ENTRIES) {
            *self = Self { table: vec![Entry::default(); (4 * entries).max(FEWEST_ENTRIES)], kept: Cell::new(0) };
        }
    }

    pub fn stop_remembering(&mut self) {
        *self = Self::default();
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
        [me, target]: [Slot; 2],
        finish: impl Fn(f64) -> T,
    ) -> T {
        if let Expr::Number(number) = self.expr {
            return finish(number);
        }
        match (self.memory(world), dice.lend()) {
            (Some(memory), AnyDice::Seeded(dice)) => memory.value(dice, me, target, finish),
            _ => finish(self.value(&mut Scope::new(world, dice, me, target))),
        }
    }

    /// The same, for the units in scope.
    #[inline(always)]
    pub(crate) fn recall_in<T: Pod>(&self, scope: &mut Scope<'_>, finish: impl Fn(f64) -> T) -> T {
        let [me, target] = scope.pair();
        match (self.memory(scope.world), &mut scope.dice) {
            (Some(memory), AnyDice::Seeded(dice)) => memory.value(dice, me, target, finish),
            _ => finish(self.value(scope)),
        }
    }

    /// `None` if its values are not being remembered.
    #[inline(always)]
    pub(crate) fn memory<'a>(&'a self, world: &'a World<'a>) -> Option<Memory<'a>> {
        let (gist, table) = (self.gist.as_deref()?, world.values.table.as_slice());
        (!table.is_empty()).then_some(Memory { formula: self, gist, world, table })
    }
}

/// The values of one formula.
#[derive(Clone, Copy)]
pub(crate) struct Memory<'a> {
    formula: &'a Formula,
    gist: &'a Gist,
    world: &'a World<'a>,
    table: &'a [Entry],
}

impl Memory<'_> {
    /// As [`Formula::recall`].
    #[inline(always)]
    pub fn value<T: Pod>(self, dice: &mut SeededDice, me: Slot, target: Slot, finish: impl Fn(f64) -> T) -> T {
        let unrolled = dice.bookmark();
        let place = self.gist.key(self.world, dice, me, target).map(|key| {
            let index = key.wrapping_mul(0xd6e8_feb8_6659_fd93) >> (u64::BITS - MOST_ENTRIES.ilog2());
            (key, &self.table[index as usize & (self.table.len() - 1)])
        });
        if let Some((key, [known, value])) = place
            && known.get() == key
        {
            return cast(value.get());
        }
        dice.rewind(unrolled);
        work_out(self.formula, &mut Scope::new(self.world, dice, me, target), place, finish)
    }
}

#[cold]
fn work_out<T: Pod>(
    formula: &Formula,
    scope: &mut Scope<'_>,
    place: Option<(u64, &Entry)>,
    finish: impl Fn(f64) -> T,
) -> T {
    let (value, world) = (finish(formula.value(scope)), scope.world);
    // A formula that has failed must fail again.
    if let Some((key, entry)) = place.filter(|_| world.failure.get().is_none()) {
        entry[0].set(key);
        entry[1].set(cast(value));
        world.values.kept.update(|kept| kept + 1);
    }
    value
}
