//! Choosing the tile on which to summon.

use super::{Best, Decision, Mind, score};
use crate::battle::legal::{self, Means};
use crate::battle::{Aim, Refusal};
use crate::event::Watcher;
use crate::formula::Given;
use crate::grid::{Pos, Range};
use crate::pack::{Ability, Action};
use crate::paths::Mover;

impl<W: Watcher> Mind<'_, W> {
    #[inline(never)]
    pub(super) fn summon_on_best_tile(&mut self, action: &Action, means: Means, ability: &Ability) -> Decision {
        let (world, mover) = (self.world, self.mover);
        let movement = legal::movement_of_summon(world, ability).ok_or(Refusal::NoFreeTile)?;
        // Neither points nor zones bear on the tile, so they must not tell one precedent from another.
        let summon = Mover { movement, points: 0, heeds_zones: false, ..mover };
        let rests_on_the_board = action.only.is_none() && action.prefer.is_none() && !ability.needs_sight;
        let tile = if rests_on_the_board {
            let seek = || {
                self.pad.note_threats(world, &mover, ability.range.high);
                let tiles = legal::summoning_tiles(world, self.me, ability, mover.from);
                // The first of equals wins, as it does by formulas.
                tiles.min_by_key(|&tile| self.pad.gap(world.grid, tile))
            };
            self.paths.site(world, &summon, ability.range_id, seek).ok_or(Refusal::NoFreeTile)?
        } else {
            self.preferred_tile(action, ability, &summon)?
        };
        self.choose(mover.from, means.aimed(Aim::Tile(tile)))
    }

    #[inline(never)]
    fn preferred_tile(&mut self, action: &Action, ability: &Ability, summon: &Mover) -> Result<Pos, Refusal> {
        let (world, mut best, mut refusal) = (self.world, Best::none(), Refusal::NoFreeTile);
        if action.prefer.is_none() {
            self.pad.note_threats(world, summon, ability.range.high);
        }
        legal::summoning_tiles(world, self.me, ability, summon.from).for_each(|tile| {
            (self.scope.tile, refusal) = (tile, Refusal::NonePassed);
            if action.reads_caught {
                let area = world.grid.ring(tile, Range::up_to(ability.area));
                self.scope.give(Given::Caught, area.filter(|&pos| world.is_free(summon.movement, pos)).count() as f64);
            }
            if let Some(score) = score(action, &mut self.scope, || -f64::from(self.pad.gap(world.grid, tile))) {
                best.offer(tile, score);
            }
        });
        best.0.ok_or(refusal)
    }
}
