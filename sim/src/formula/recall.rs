//! Taking a formula's value from memory, and putting it there.

use wide::bytemuck::{Pod, cast};

use super::shape::{ROLLS, Shape, for_shape};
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
            (Some(gist), AnyDice::Seeded(dice)) => {
                match for_shape!(gist.shape, Gist::look_up)(gist, world, dice, me, target) {
                    Some(bits) => cast(bits),
                    None => cast(self.work_out(world, dice, [me, target], &|value| cast(finish(value)))),
                }
            }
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
        let case = self.gist.as_deref().and_then(|gist| Some((gist, gist.key(gist.shape, world, me, target)?)));
        let Some(case) = case.filter(|(gist, _)| !gist.is_blurred(world, pair)) else {
            return finish(self.value(&mut Scope::new(world, dice, me, target)));
        };
        let (mut unrolled, mut witness) = (dice.clone(), Witness::new(dice));
        let bits = finish(self.value(&mut Scope::new(world, &mut witness, me, target)));
        // A formula that has failed must fail again.
        if world.failure.get().is_none() {
            self.remember(world, case, &mut unrolled, pair, &witness, bits);
        }
        bits
    }

    /// `None` if there is no room for the value. The dice are as they were before `witness` saw them rolled.
    fn remember(
        &self,
        world: &World<'_>,
        (gist, key): (&Gist, Key),
        dice: &mut SeededDice,
        [me, target]: [Slot; 2],
        witness: &Witness<'_>,
        bits: u64,
    ) -> Option<()> {
        let values = &world.values;
        if gist.dice.is_empty() {
            return values.put(key, bits);
        }
        let throw = values.get(key).map(Throw::from_bits).or_else(|| {
            let footing = gist.dice.footing(&self.expr, &mut Scope::new(world, dice, me, target));
            let throw = footing.map_or(Some(Throw::LOST), |footing| values.row_for(gist.name, footing, witness))?;
            values.put(key, throw.to_bits()).and(Some(throw))
        })?;
        values.put_in_cell(gist.dice.roll(throw, dice, || values.percent(throw))?, bits);
        Some(())
    }
}

impl Gist {
    /// The bits of a remembered value. Without one, the dice stay as they were.
    ///
    /// It makes no call, so a loop of look-ups that gives up at the first miss has far less to save and restore.
    #[inline(always)]
    pub(crate) fn look_up<const SHAPE: Shape>(
        &self,
        world: &World<'_>,
        dice: &mut SeededDice,
        me: Slot,
        target: Slot,
    ) -> Option<u64> {
        let bits = world.values.get(self.key(SHAPE, world, me, target)?)?;
        if SHAPE & ROLLS == 0 {
            return Some(bits);
        }
        let (throw, mut rolled) = (Throw::from_bits(bits), dice.clone());
        let bits = world.values.cell(self.dice.roll(throw, &mut rolled, || world.values.percent(throw))?)?;
        dice.catch_up_with(rolled);
        Some(bits)
    }
}
