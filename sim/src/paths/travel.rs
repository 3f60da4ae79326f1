//! Journeys longer than one move: which stop leads toward a goal.

use std::iter::successors;

use super::fields::{NO_WAY, offer_goal, spread_from_goals};
use super::flood::Glance;
use super::guide::Guide;
use super::precedents::{Question, Wish};
use super::search::UNREACHED;
use super::{Goal, Mover, Paths};
use crate::grid::Pos;
use crate::ids::Slot;
use crate::state::World;

/// Up to this many tiles, a map is small enough to keep a field for each place that a unit stands.
const SMALL_MAP: i32 = 96 * 96;

pub(crate) fn is_small(world: &World<'_>) -> bool {
    world.grid.width * world.grid.height <= SMALL_MAP
}

impl Goal {
    pub(crate) fn holds(self, world: &World<'_>, pos: Pos) -> bool {
        match self {
            Self::Near(centre, range) => world.pack.ranges[range].holds(world.grid.distance(centre, pos)),
            Self::Region(region) => world.map.in_region(region, pos),
        }
    }

    /// No walk from `pos` is shorter than this. `None` if the guide, which must be toward this goal's camp, has no way.
    fn estimate(self, world: &World<'_>, cheapest: u64, guide: Option<&Guide>, pos: Pos) -> Option<u64> {
        let Self::Near(centre, range) = self else { return Some(0) };
        let straight = world.pack.ranges[range].miss(world.grid.distance(centre, pos)) as u64 * cheapest;
        guide.map_or(Some(straight), |guide| Some(guide.estimate(pos)?.max(straight)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Journey {
    pub goal: Goal,
    pub errand: Errand,
    /// With this, the walk is around other units, if there is one that costs no more than this much extra.
    pub detour: Option<u64>,
}

/// What kind of goal a unit heads for, which decides what is worth remembering about it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Errand {
    Enemy(Slot),
    Unit,
    FixedPlace,
}

impl Paths {
    /// Counts a journey, and says whether to keep a field for each place that a unit stands. A field costs many searches
    /// and pays only if that place comes up again, so a map must first have had as many journeys as it has tiles.
    pub(super) fn has_earned_fields(&mut self, world: &World<'_>) -> bool {
        let tiles = world.grid.width * world.grid.height;
        self.journeys = tiles.min(self.journeys + 1);
        self.journeys == tiles && is_small(world)
    }

    /// The stop with the least walk to the goal, or `None` if there is no way.
    #[inline(always)]
    pub(crate) fn head_for(&mut self, world: &World<'_>, mover: &Mover, journey: Journey) -> Option<Pos> {
        let question = match (journey.goal, journey.detour) {
            (Goal::Near(centre, range), None) => Question::new(world, mover, Wish::Closest, centre, range),
            _ => None,
        };
        self.by_precedent(question, |paths| paths.head_afresh(world, mover, journey))
    }

    #[inline(never)]
    fn head_afresh(&mut self, world: &World<'_>, mover: &Mover, journey: Journey) -> Option<Pos> {
        if self.reach_points.is_none()
            && let Some(field) = self.fields.kept(world, mover.movement, journey.goal)
            && field[world.grid.cell(mover.from)] != NO_WAY
            && let ground = Self::ground(&mut self.grounds, world, mover.movement)
            && let Some(glance) = Glance::new(world, mover, ground, self.reach.scratch())
            && let Some(stop) = glance.confirm(world, mover, glance.levels.closest(world.grid, field))
            && (journey.detour.is_none() || has_clear_way(world, mover, field, stop))
        {
            return Some(stop);
        }
        self.head_past_others(world, mover, journey)
    }

    #[inline(never)]
    fn head_past_others(&mut self, world: &World<'_>, mover: &Mover, journey: Journey) -> Option<Pos> {
        let Journey { goal, errand, detour } = journey;
        self.reach(world, mover);
        let keeps_field = self.has_earned_fields(world) || errand == Errand::FixedPlace;
        let Some(field) =
            keeps_field.then(|| self.fields.keep(world, &mut self.search, mover.movement, goal)).flatten()
        else {
            return self.seek_stop(world, mover, journey);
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

    fn seek_stop(&mut self, world: &World<'_>, mover: &Mover, journey: Journey) -> Option<Pos> {
        let Journey { goal, errand, detour } = journey;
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
