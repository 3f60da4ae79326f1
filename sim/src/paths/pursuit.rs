//! Finds the walks to enemies by searching outward from a unit, where there are no fields to look them up in.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;

use super::guide::{Guide, Heading};
use super::search::Search;
use super::{Mover, cell_costs};
use crate::ids::{Id, RangeId, Slot};
use crate::state::World;

/// Which enemies a search is after.
#[derive(Clone, Copy)]
pub(crate) struct Quarry {
    pub range: RangeId,
    pub within: u64,
    /// Whether those beyond the nearest accepted one may be left out.
    pub nearest_only: bool,
}

pub(super) struct Pursuit<'a> {
    pub world: &'a World<'a>,
    pub mover: &'a Mover,
    pub quarry: Quarry,
    pub guide: Option<&'a Guide>,
    /// Gets each enemy with its walk, and says whether it accepts.
    pub offer: &'a mut dyn FnMut(Slot, u64) -> bool,
}

impl Pursuit<'_> {
    pub fn run(&mut self, heading: Heading, search: &mut Search, found: &mut FixedBitSet) {
        let Quarry { within, nearest_only, .. } = self.quarry;
        found.clear();
        found.grow(self.world.state.units.len());
        let Some(guide) = self.guide.filter(|_| nearest_only) else {
            self.spread(within, search, found);
            return;
        };
        let Some(least) = guide.estimate(self.mover.from).filter(|&walk| walk <= within) else { return };
        if guide.nearest(self.world, heading, self.mover.from).is_some_and(|enemy| (self.offer)(enemy, least)) {
            return;
        }
        // The truth is seldom far above the guide's estimate, and a low bound keeps the search to a narrow band.
        let mut slack = 1;
        while !self.spread(within.min(least.saturating_add(slack)), search, found)
            && least.saturating_add(slack) < within
        {
            slack = slack.saturating_mul(4);
        }
    }

    /// Offers the enemies not yet found whose walk is at most `bound`. False if a higher bound might find more.
    fn spread(&mut self, mut bound: u64, search: &mut Search, found: &mut FixedBitSet) -> bool {
        let Self { world, mover, quarry, guide, .. } = *self;
        let (camp, range) = (mover.camp ^ 1, world.pack.ranges[quarry.range]);
        let gap = guide.map_or_else(|| world.distance_to_camp(camp, mover.from).unwrap_or(0) - range.high, |_| 0);
        let mut unfound = world.state.rosters[camp].len() - found.count_ones(..);
        let (cost, mut is_cut_short, mut is_satisfied) = (cell_costs(world, mover.movement), false, false);
        search.reset(world.grid, 0);
        search.offer(mover.from, 0);
        search.spread(
            |_, to| cost(to),
            |pos, walk| {
                let rest = guide.and_then(|guide| guide.estimate(pos)).unwrap_or(0);
                is_cut_short |= walk + rest > bound;
                if walk > bound || unfound == 0 {
                    return ControlFlow::Break(());
                }
                if rest == 0 && world.grid.distance(mover.from, pos) >= gap {
                    world.for_each_near(camp, pos, range, |enemy| {
                        if !found.put(enemy.index()) {
                            unfound -= 1;
                            if (self.offer)(enemy, walk) && quarry.nearest_only {
                                (bound, is_satisfied) = (walk, true);
                            }
                        }
                    });
                }
                ControlFlow::Continue(walk + rest <= bound)
            },
        );
        is_satisfied || unfound == 0 || !is_cut_short
    }
}
