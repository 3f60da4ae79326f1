//! The walk to each enemy: looked up in fields, or else found by a pursuit.

use super::fields::NO_WAY;
use super::guide::{Guide, Heading};
use super::pursuit::{Pursuit, Quarry};
use super::{Goal, Mover, Paths};
use crate::grid::Range;
use crate::ids::{RangeId, Slot};
use crate::state::World;

/// Within this distance, a plain search is quicker than keeping a guide up to date.
const NEARBY: i32 = 10;
/// A search of no more tiles than this is too cheap to count as waste.
const NEARBY_TILES: usize = (4 * NEARBY * NEARBY) as usize;
const LONGEST_WALK: u64 = NO_WAY as u64 - 1;

impl Paths {
    /// The enemy with the least walk, up to `within`. Ties go by unit order.
    #[inline(always)]
    pub(crate) fn nearest_enemy(
        &mut self,
        world: &World<'_>,
        mover: &Mover,
        range: RangeId,
        within: u64,
    ) -> Option<Slot> {
        let (grid, enemies) = (world.grid, &world.state.rosters[mover.camp & 1 ^ 1]);
        let from = grid.cell(mover.from);
        let from_fields = self.fields.shelf(mover.movement, Some(range)).and_then(|shelf| {
            enemies.iter().zip(0..).try_fold(u64::MAX, |nearest, (&enemy, index)| {
                Some(nearest.min(u64::from(shelf.field(grid.cell(world.unit(enemy).at))?[from]) << 32 | index))
            })
        });
        match from_fields {
            Some(nearest) => (nearest >> 32 <= within.min(LONGEST_WALK)).then(|| enemies[nearest as u32 as usize]),
            None => self.nearest_enemy_afresh(world, mover, Quarry { range, within, nearest_only: true }),
        }
    }

    #[inline(never)]
    fn nearest_enemy_afresh(&mut self, world: &World<'_>, mover: &Mover, quarry: Quarry) -> Option<Slot> {
        let mut nearest = None;
        self.walks_to_enemies(world, mover, quarry, |enemy, walk| {
            nearest = nearest.into_iter().chain([(walk, world.unit(enemy).birth, enemy)]).min();
            true
        });
        Some(nearest?.2)
    }

    /// Offers each enemy with its walk, in no set order and, for `nearest_only`, perhaps twice.
    /// `offer` says whether it accepts.
    #[inline]
    pub(crate) fn walks_to_enemies(
        &mut self,
        world: &World<'_>,
        mover: &Mover,
        quarry: Quarry,
        mut offer: impl FnMut(Slot, u64) -> bool,
    ) {
        let (enemies, from) = (&world.state.rosters[mover.camp & 1 ^ 1], world.grid.cell(mover.from));
        let goal = |enemy| Goal::Near(world.unit(enemy).at, quarry.range);
        self.guided = None;
        self.walks.clear();
        let keeps_fields = self.has_earned_fields(world);
        self.walks.extend(enemies.iter().take_while(|_| keeps_fields).map_while(|&enemy| {
            let kept = self.fields.kept(world, mover.movement, goal(enemy)).map(|field| field[from]);
            kept.or_else(|| Some(self.fields.keep(world, &mut self.search, mover.movement, goal(enemy))?[from]))
        }));
        if self.walks.len() < enemies.len() {
            return self.search_for_enemies(world, mover, quarry, &mut offer);
        }
        for (&enemy, walk) in enemies.iter().zip(self.walks.iter().map(|&walk| u64::from(walk))) {
            if walk <= quarry.within.min(LONGEST_WALK) {
                offer(enemy, walk);
            }
        }
    }

    fn search_for_enemies(
        &mut self,
        world: &World<'_>,
        mover: &Mover,
        quarry: Quarry,
        offer: &mut dyn FnMut(Slot, u64) -> bool,
    ) {
        let (camp, range) = (mover.camp ^ 1, world.pack.ranges[quarry.range]);
        let heading = Heading { movement: mover.movement, range: quarry.range, camp };
        let (cheapest, dearest) = self.cost_bounds(world, mover.movement);
        let is_near = |radius: u64| {
            let radius = radius.min(world.grid.diameter() as u64) as i32;
            world.count_near(camp, mover.from, Range::up_to(radius + range.high)) > 0
        };
        if quarry.within != u64::MAX && !is_near(quarry.within / cheapest) {
            return;
        }
        // A unit that is walled off from a nearby enemy has wasted enough to show it.
        let is_worthwhile = |guide: &&mut Guide| guide.wasted > world.grid.cells() / 2 || !is_near(NEARBY as u64);
        let guide = self.guides.get(world, heading, dearest).filter(is_worthwhile);
        let guide = guide.and_then(|guide| guide.refresh(world, heading).then_some(&*guide));
        let (mut pursuit, work_before) = (Pursuit { world, mover, quarry, guide, offer }, self.search.work);
        self.guided = guide.and(Some(heading));
        pursuit.run(heading, &mut self.search, &mut self.found);
        let work = self.search.work - work_before;
        if let Some(guide) = self.guides.get(world, heading, dearest).filter(|_| work > NEARBY_TILES) {
            guide.wasted += work;
        }
    }
}
