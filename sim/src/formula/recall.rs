//! Taking a formula's value from memory, and putting it there.

use wide::bytemuck::{Pod, cast};

use super::throw::{Throw, Witness};
use super::values::Key;
use super::{Formula, Gist, Scope};
use crate::dice::{AnyDice, Dice, SeededDice};
use crate::ids::Slot;
use crate::state::World;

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
        match (&self.gist, dice.lend()) {
            (Some(gist), AnyDice::Seeded(dice)) => match gist.look_up(world, dice, me, target) {
                Some(bits) => cast(bits),
                None => cast(self.work_out(world, dice, [me, target], &|value| cast(finish(value)))),
            },
            _ => finish(self.expr.constant().unwrap_or_else(|| self.value(&mut Scope::new(world, dice, me, target)))),
        }
    }

    /// The same, for the units in scope.
    #[inline(always)]
    pub(crate) fn recall_in<T: Pod>(&self, scope: &mut Scope<'_>, finish: impl Fn(f64) -> T) -> T {
        let pair = scope.pair();
        match self.gist {
            Some(_) => self.recall(scope.world, &mut scope.dice, pair, finish),
            None => finish(self.value(scope)),
        }
    }

    /// It makes the key again, so that a look-up need not hold on to that.
    #[cold]
    #[inline(never)]
    fn work_out(&self, world: &World<'_>, dice: &mut SeededDice, pair: [Slot; 2], finish: &dyn Fn(f64) -> u64) -> u64 {
        let [me, target] = pair;
        let case = self.gist.as_deref().and_then(|gist| Some((gist, gist.key(world, me, target)?)));
        let Some((gist, key)) = case.filter(|(gist, _)| !gist.is_blurred(world, pair)) else {
            return finish(self.value(&mut Scope::new(world, dice, me, target)));
        };
        let (mut unrolled, mut witness) = (dice.clone(), Witness::new(dice));
        let bits = finish(self.value(&mut Scope::new(world, &mut witness, me, target)));
        if world.failure.get().is_some() {
            // A formula that has failed must fail again.
        } else if gist.dice.is_empty() {
            world.values.put(key, bits);
        } else {
            let throw = self.throw_for(gist, key, &witness, &mut Scope::new(world, &mut unrolled, me, target));
            gist.roll(throw, world, &mut unrolled).inspect(|&place| world.values.put_in_row(place, bits));
        }
        bits
    }

    /// The throw for a key, which is kept if it is new.
    fn throw_for(&self, gist: &Gist, key: Key, witness: &Witness<'_>, scope: &mut Scope<'_>) -> Throw {
        let values = &scope.world.values;
        values.get(key).map(Throw::from_bits).unwrap_or_else(|| {
            let footing = gist.dice.footing(&self.expr, scope);
            let throw = footing.map_or(Throw::LOST, |footing| values.row_for(gist.name, footing, witness));
            values.put(key, throw.to_bits());
            throw
        })
    }
}

impl Gist {
    /// The bits of a remembered value. Without one, the dice stay as they were.
    #[inline(always)]
    fn look_up(&self, world: &World<'_>, dice: &mut SeededDice, me: Slot, target: Slot) -> Option<u64> {
        let bits = world.values.get(self.key(world, me, target)?)?;
        if self.dice.is_empty() {
            return Some(bits);
        }
        let mut rolled = dice.clone();
        let bits = world.values.get_in_row(self.roll(Throw::from_bits(bits), world, &mut rolled)?)?;
        dice.catch_up_with(rolled);
        Some(bits)
    }

    #[inline(always)]
    fn roll(&self, throw: Throw, world: &World<'_>, dice: &mut SeededDice) -> Option<usize> {
        self.dice.roll(throw, dice, || world.values.get_in_row(throw.row as usize).map(f64::from_bits))
    }
}
