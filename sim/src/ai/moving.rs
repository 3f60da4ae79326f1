//! Actions that only move, other than `approach`.

use super::{Best, Decision, Mind, Pad, score};
use crate::battle::{Deed, Refusal};
use crate::event::Watcher;
use crate::formula::Given;
use crate::grid::{Grid, Pos, Range};
use crate::ids::{ActionId, RangeId, TagId};
use crate::pack::{Action, Place};
use crate::paths::{Errand, Goal, Journey, Mover};
use crate::state::{Mark, World};

impl Pad {
    /// Notes each enemy that could be the nearest to a tile within `radius` of the mover. `None` if there is none.
    pub(super) fn note_threats(&mut self, world: &World<'_>, mover: &Mover, radius: i32) -> Option<()> {
        let (camp, from) = (mover.camp ^ 1, mover.from);
        self.threats.clear();
        let horizon = Range::up_to(world.distance_to_camp(camp, from)? + 2 * radius);
        world.for_each_near(camp, from, horizon, |enemy| self.threats.push(world.unit(enemy).at));
        Some(())
    }

    /// The distance from a tile to the nearest of the threats.
    #[inline(always)]
    pub(super) fn gap(&self, grid: Grid, tile: Pos) -> i32 {
        self.threats.iter().map(|&threat| grid.distance(tile, threat)).min().unwrap_or(0)
    }
}

impl<W: Watcher> Mind<'_, W> {
    #[inline(always)]
    pub(super) fn move_to(&mut self, to: Pos) -> Decision {
        if to == self.mover.from { Err(Refusal::WouldNotMove) } else { self.choose(to, Deed::Wait) }
    }

    #[inline(never)]
    pub(super) fn follow(&mut self, action: &Action, tag: Option<TagId>, range: RangeId) -> Decision {
        let (world, mover, me) = (self.world, self.mover, self.me);
        let is_leader = |slot| tag.map_or(world.unit(slot).side.camp() == mover.camp, |tag| world.has_tag(slot, tag));
        let (mut best, mut refusal) = (Best::none(), Refusal::NobodyThere);
        for leader in world.everyone().filter(|&slot| slot != me && is_leader(slot)) {
            let (at, distance) = (world.unit(leader).at, world.grid.distance(mover.from, world.unit(leader).at));
            refusal = Refusal::NonePassed;
            self.scope.aim_at(leader);
            if let Some(score) = score(action, &mut self.scope, || -f64::from(distance)) {
                best.offer(at, score);
            }
        }
        self.travel(action, Goal::Near(best.0.ok_or(refusal)?, range), Errand::Unit)
    }

    #[inline(never)]
    pub(super) fn go(&mut self, action: &Action, to: Option<Place>, range: RangeId) -> Decision {
        let goal = match to.unwrap_or(Place::Tile(self.world.unit(self.me).post)) {
            Place::Tile(tile) if !self.world.grid.contains(tile) => return Err(Refusal::NoWay),
            Place::Tile(tile) => Goal::Near(tile, range),
            Place::Region(region) => Goal::Region(region),
        };
        self.travel(action, goal, Errand::FixedPlace)
    }

    #[inline(never)]
    pub(super) fn patrol(&mut self, id: ActionId, action: &Action, route: &[Pos], range: RangeId) -> Decision {
        let (world, at) = (self.world, self.world.unit(self.me).at);
        let mut leg = world.state.marks.get(self.me, Mark::Leg(id)) as usize % route.len();
        // Standing beside it will do if someone else is on it.
        let is_taken = world.grid.distance(at, route[leg]) == 1 && world.occupant(route[leg]).is_some();
        if at == route[leg] || is_taken {
            leg = (leg + 1) % route.len();
            self.pad.notes.push((Mark::Leg(id), leg as i64));
        }
        self.go(action, Some(Place::Tile(route[leg])), range)
    }

    fn travel(&mut self, action: &Action, goal: Goal, errand: Errand) -> Decision {
        let (world, mover) = (self.world, &self.mover);
        if goal.holds(world, mover.from) {
            return Err(Refusal::Arrived);
        }
        if errand == Errand::Unit || (action.only.is_none() && action.prefer.is_none()) {
            let to = self.paths.head_for(world, mover, Journey { goal, errand, detour: action.detour });
            return self.move_to(to.ok_or(Refusal::NoWay)?);
        }
        let (mut best, mut refusal) = (Best::none(), Refusal::NoWay);
        self.paths.walks_from_stops(world, mover, goal, |stop, walk| {
            (self.scope.tile, refusal) = (stop, Refusal::NonePassed);
            self.scope.give(Given::Walk, walk as f64);
            if let Some(score) = score(action, &mut self.scope, || -(walk as f64)) {
                best.offer(stop, score);
            }
        });
        let to = best.0.ok_or(refusal)?;
        self.move_to(to)
    }

    #[inline(never)]
    pub(super) fn flee(&mut self, action: &Action) -> Decision {
        self.move_by_gap(action, |gap| gap)
    }

    #[inline(never)]
    pub(super) fn keep_distance(&mut self, action: &Action, range: Range) -> Decision {
        let decision = self.move_by_gap(action, |gap| -range.miss(gap));
        let unit = self.world.unit(self.me);
        let is_kept =
            self.world.distance_to_camp(unit.side.hostile_camp(), unit.at).is_some_and(|gap| range.holds(gap));
        decision.map_err(|refusal| if is_kept { Refusal::Arrived } else { refusal })
    }

    /// Moves to the best stop, which by default is judged by its distance to the nearest enemy.
    #[inline]
    fn move_by_gap(&mut self, action: &Action, worth: impl Fn(i32) -> i32) -> Decision {
        let (world, mover) = (self.world, self.mover);
        let stride = self.paths.stride(world, &mover);
        self.pad.note_threats(world, &mover, stride).ok_or(Refusal::NobodyThere)?;
        let mut best = Best::none();
        self.paths.reach(world, &mover).for_each(|stop, _| {
            self.scope.tile = stop;
            if let Some(score) = score(action, &mut self.scope, || worth(self.pad.gap(world.grid, stop)).into()) {
                best.offer(stop, score);
            }
        });
        let to = best.0.ok_or(Refusal::NonePassed)?;
        self.move_to(to)
    }
}
