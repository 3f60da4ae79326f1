//! Journeys longer than one move: how far each enemy is, and which stop leads toward a goal.

use std::iter::successors;

use super::fields::{NO_WAY, offer_goal, spread_from_goals};
use super::flood::Glance;
use super::guide::{Guide, Heading};
use super::precedents::{Question, Wish};
use super::pursuit::{Pursuit, Quarry};
use super::search::UNREACHED;
use super::{Goal, Mover, Paths};
use crate::grid::{Pos, Range};
use crate::ids::{RangeId, Slot};
use crate::state::World;

/// Up to this many tiles, a map is small enough to keep a field for each place that a unit stands.
const SMALL_MAP: i32 = 96 * 96;
/// Within this distance, a plain search is quicker than keeping a guide up to date.
const NEARBY: i32 = 10;

const NEARBY_TILES: usize = (4 * NEARBY * NEARBY) as usize;
const LONGEST_WALK: u64 = NO_WAY as u64 - 1;

impl Goal {
    pub(crate) fn holds(self, world: &World<'_>, pos: Pos) -> bool {
        match self {
            Self::Near(centre, range) => world.pack.ranges[range].holds(world.grid.distance(centre, pos)),
            Self::Region(region) => world.map.in_region(region, pos),
        }
    }

    /// No walk from `pos` is shorter than this, unless the guide, which must be toward this goal's camp, says so.
    fn estimate(self, world: &World<'_>, cheapest: u64, guide: Option<&Guide>, pos: Pos) -> Option<u64> {
        let Self::Near(centre, range) = self else { return Some(0) };
        let straight = world.pack.ranges[range].miss(world.grid.distance(centre, pos)) as u64 * cheapest;
        guide.map_or(Some(straight), |guide| Some(guide.estimate(pos)?.max(straight)))
    }
}

/// What kind of goal a unit heads for, which decides what is worth remembering about it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Errand {
    /// An enemy that [`Paths::walks_to_enemies`] has just found.
    Enemy(Slot),
    Unit,
    FixedPlace,
}

impl Paths {
    /// Whether to keep a field for each place that a unit stands. A field costs many searches and pays only if that
    /// place comes up again, so a map must first have had as many journeys as it has tiles.
    fn has_earned_fields(&mut self, world: &World<'_>) -> bool {
        let tiles = world.grid.width * world.grid.height;
        self.journeys = tiles.min(self.journeys + 1);
        self.journeys == tiles && tiles <= SMALL_MAP
    }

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

    /// Offers each enemy with its walk, in no set order and perhaps twice. `offer` says whether it accepts.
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

    /// The stop with the least walk to `goal`, or `None` if there is no way. With a `detour`, it is the least walk
    /// around other units, if there is one that costs no more than that much extra.
    #[inline(always)]
    pub(crate) fn head_for(
        &mut self,
        world: &World<'_>,
        mover: &Mover,
        goal: Goal,
        errand: Errand,
        detour: Option<u64>,
    ) -> Option<Pos> {
        let question = match (goal, detour) {
            (Goal::Near(centre, range), None) => Question::new(world, mover, Wish::Closest, centre, range),
            _ => None,
        };
        self.by_precedent(question, |paths| paths.head_afresh(world, mover, goal, errand, detour))
    }

    #[inline(never)]
    fn head_afresh(
        &mut self,
        world: &World<'_>,
        mover: &Mover,
        goal: Goal,
        errand: Errand,
        detour: Option<u64>,
    ) -> Option<Pos> {
        if self.reach_points.is_none()
            && let Some(field) = self.fields.kept(world, mover.movement, goal)
            && field[world.grid.cell(mover.from)] != NO_WAY
            && let ground = Self::ground(&mut self.grounds, world, mover.movement)
            && let Some(glance) = Glance::new(world, mover, ground, self.reach.scratch())
            && let Some(stop) = glance.confirm(world, mover, glance.levels.closest(world.grid, field))
            && (detour.is_none() || has_clear_way(world, mover, field, stop))
        {
            return Some(stop);
        }
        self.head_past_others(world, mover, goal, errand, detour)
    }

    #[inline(never)]
    fn head_past_others(
        &mut self,
        world: &World<'_>,
        mover: &Mover,
        goal: Goal,
        errand: Errand,
        detour: Option<u64>,
    ) -> Option<Pos> {
        self.reach(world, mover);
        let keeps_field = self.has_earned_fields(world) || errand == Errand::FixedPlace;
        let Some(field) =
            keeps_field.then(|| self.fields.keep(world, &mut self.search, mover.movement, goal)).flatten()
        else {
            return self.seek_stop(world, mover, goal, errand, detour);
        };
        let direct = self.reach.closest(world.grid, field)?;
        let walk = |pos| walk_in(world, field, pos);
        let Some(detour) = detour.filter(|_| !has_clear_way(world, mover, field, direct)) else {
            return walk(direct).and(Some(direct));
        };
        let limit = walk(direct)?.saturating_add(detour);
        self.stops.clear();
        self.reach.for_each(|pos, _| self.stops.push(pos));
        let cost = |pos| open_cost(world, mover, pos);
        let around = self.search.seek(world.grid, &self.stops, limit, cost, walk, |pos| walk(pos) == Some(0));
        Some(around.map_or(direct, |(stop, _)| stop))
    }

    fn seek_stop(
        &mut self,
        world: &World<'_>,
        mover: &Mover,
        goal: Goal,
        errand: Errand,
        detour: Option<u64>,
    ) -> Option<Pos> {
        let (cheapest, dearest) = self.cost_bounds(world, mover.movement);
        let quarry = if let Errand::Enemy(enemy) = errand { Some(enemy) } else { None };
        let guide =
            quarry.and(self.guided).and_then(|heading| self.guides.get(world, heading, dearest)).map(|guide| &*guide);
        self.stops.clear();
        self.reach.for_each(|pos, _| self.stops.push(pos));
        let (estimate, is_goal) = (|pos| goal.estimate(world, cheapest, guide, pos), |pos| goal.holds(world, pos));
        // The stop that looks best is best, if the guide is exact there.
        let evident = guide.zip(quarry).and_then(|(guide, enemy)| {
            let walks = self.stops.iter().filter_map(|&stop| Some((stop, guide.estimate(stop)?)));
            walks.min_by_key(|&(_, walk)| walk).filter(|&(stop, _)| guide.leads_to(stop, enemy))
        });
        let terrain = |pos| world.cost(mover.movement, pos);
        let (direct, walk) =
            evident.or_else(|| self.search.seek(world.grid, &self.stops, UNREACHED, terrain, estimate, is_goal))?;
        let around = detour.and_then(|detour| {
            let cost = |pos| open_cost(world, mover, pos);
            self.search.seek(world.grid, &self.stops, walk.saturating_add(detour), cost, estimate, is_goal)
        });
        Some(around.map_or(direct, |(stop, _)| stop))
    }

    /// Visits, in order, each stop from which there is a way to `goal`, with its walk.
    pub(crate) fn walks_from_stops(
        &mut self,
        world: &World<'_>,
        mover: &Mover,
        goal: Goal,
        mut visit: impl FnMut(Pos, u64),
    ) {
        self.reach(world, mover);
        if let Some(field) = self.fields.keep(world, &mut self.search, mover.movement, goal) {
            return self
                .reach
                .for_each(|pos, _| walk_in(world, field, pos).into_iter().for_each(|walk| visit(pos, walk)));
        }
        self.search.reset(world.grid, 0);
        offer_goal(world, &mut self.search, mover.movement, goal, 0);
        spread_from_goals(world, &mut self.search, mover.movement);
        let walk = |pos| Some(self.search.label(pos)).filter(|&walk| walk != UNREACHED);
        self.reach.for_each(|pos, _| walk(pos).into_iter().for_each(|walk| visit(pos, walk)));
    }
}

fn walk_in(world: &World<'_>, field: &[u16], pos: Pos) -> Option<u64> {
    Some(field[world.grid.cell(pos)]).filter(|&walk| walk != NO_WAY).map(u64::from)
}

/// Whether following the field down from `stop` reaches the goal without meeting a unit. If so, no detour is shorter.
fn has_clear_way(world: &World<'_>, mover: &Mover, field: &[u16], stop: Pos) -> bool {
    let walk = |pos| u64::from(field[world.grid.cell(pos)]);
    let is_onward = |from, to| walk(to) < walk(from) && open_cost(world, mover, to) == Some(walk(from) - walk(to));
    let descent = successors(Some(stop), |&from| world.grid.neighbours(from).find(|&to| is_onward(from, to)));
    descent.last().is_some_and(|end| walk(end) == 0)
}

/// The cost of a tile that no other unit stands on.
fn open_cost(world: &World<'_>, mover: &Mover, pos: Pos) -> Option<u64> {
    world.cost(mover.movement, pos).filter(|_| pos == mover.from || world.occupant(pos).is_none())
}
