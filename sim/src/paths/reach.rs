//! The tiles that a unit can stop on in one move. They tie by the cheapest, then by reading order.

use std::ops::ControlFlow;

use super::Mover;
use super::flood::{Flood, Ground, Ring};
use super::search::{Search, UNREACHED};
use crate::grid::{Grid, Pos};
use crate::state::World;

#[derive(Debug)]
pub(crate) struct Reach {
    form: Form,
    short: Box<Flood<4>>,
    long: Option<Box<Flood<16>>>,
    /// Each stop with its cost, in order.
    listed: Vec<(u64, Pos)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Short,
    Long,
    Listed,
}

/// Expands `$flooded` for either size of flood, or else `$listed`.
macro_rules! by_form {
    ($reach:expr, $flood:ident => $flooded:expr, _ => $listed:expr) => {
        match ($reach.form, &$reach.long) {
            (Form::Short, _) => {
                let $flood = &$reach.short;
                $flooded
            }
            (Form::Long, Some($flood)) => $flooded,
            _ => $listed,
        }
    };
}

impl Reach {
    pub(super) fn new() -> Self {
        Self { form: Form::Listed, short: Flood::new(), long: None, listed: Vec::new() }
    }

    #[inline]
    pub(super) fn fill(&mut self, world: &World<'_>, ground: &Ground, mover: &Mover, search: &mut Search) {
        if ground.fits::<4>(mover.points) {
            self.form = Form::Short;
            self.short.fill(world, ground, mover);
        } else if ground.fits::<16>(mover.points) {
            self.form = Form::Long;
            self.long.get_or_insert_with(Flood::new).fill(world, ground, mover);
        } else {
            self.form = Form::Listed;
            self.list(world, mover, search);
        }
    }

    fn list(&mut self, world: &World<'_>, mover: &Mover, search: &mut Search) {
        self.listed.clear();
        explore(world, mover, search, |pos, cost| {
            if pos == mover.from || world.occupant(pos).is_none() {
                self.listed.push((cost, pos));
            }
        });
        self.listed.sort_unstable();
    }

    /// Visits each stop with its cost, in order.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Pos, u64)) {
        by_form!(self,
            flood => (0..flood.levels).for_each(|at| flood.for_each_at(at, |pos| visit(pos, at as u64 * flood.level_cost))),
            _ => self.listed.iter().for_each(|&(cost, pos)| visit(pos, cost)))
    }

    pub fn first(&self, mut accept: impl FnMut(Pos) -> bool) -> Option<Pos> {
        let mut found = None;
        self.for_each(|pos, _| found = found.or_else(|| accept(pos).then_some(pos)));
        found
    }

    /// The first stop in `ring` around `goal`, or `Err` if this form of reach cannot use rings.
    #[inline]
    pub(super) fn first_in(&self, grid: Grid, ring: &Ring, goal: Pos) -> Result<Option<Pos>, ()> {
        by_form!(self, flood => Ok(flood.first_in(grid, ring, goal)), _ => Err(()))
    }

    /// The first stop with the least walk. From the unit's own tile, `from`, the walk is `start`.
    #[inline]
    pub(super) fn closest(&self, from: Pos, start: u16, walk: impl Fn(Pos) -> u16) -> Pos {
        by_form!(self, flood => {
            let key = |walk: u16, level: usize, pos: Pos| {
                u64::from(walk) << 48 | (level as u64) << 32 | (pos.y as u16 as u64) << 16 | pos.x as u16 as u64
            };
            let mut best = key(start, 0, from);
            // A move shortens the walk by no more than it costs, so the cheap levels can seldom win.
            for level in (1..flood.levels).rev() {
                if (best >> 48) + level as u64 * flood.level_cost < u64::from(start) {
                    break;
                }
                flood.for_each_at(level, |pos| best = best.min(key(walk(pos), level, pos)));
            }
            Pos { x: best as i16, y: (best >> 16) as i16 }
        }, _ => self.listed.iter().min_by_key(|stop| walk(stop.1)).map_or(from, |stop| stop.1))
    }
}

fn is_enemy(world: &World<'_>, mover: &Mover, pos: Pos) -> Option<crate::ids::Slot> {
    world.occupant(pos).filter(|&slot| world.unit(slot).side.is_hostile_to(mover.side))
}

/// Whether a zone of control ends the move on this tile.
pub(crate) fn is_halted(world: &World<'_>, mover: &Mover, pos: Pos) -> bool {
    let exerts = |beside| is_enemy(world, mover, beside).is_some_and(|enemy| world.exerts_zone(enemy));
    mover.heeds_zones && pos != mover.from && world.grid.neighbours(pos).any(exerts)
}

/// Visits every tile that the unit can enter, those of allies too, with its cost.
pub(super) fn explore(world: &World<'_>, mover: &Mover, search: &mut Search, mut visit: impl FnMut(Pos, u64)) {
    search.reset(world.grid, 0);
    search.offer(mover.from, 0);
    let step = |_, to| world.cost(mover.movement, to).filter(|_| is_enemy(world, mover, to).is_none());
    search.spread(step, |pos, cost| {
        if cost > mover.points {
            return ControlFlow::Break(());
        }
        visit(pos, cost);
        ControlFlow::Continue(!is_halted(world, mover, pos))
    });
}

/// A cheapest path to `to` after `explore`, both ends included.
pub(super) fn trace(world: &World<'_>, mover: &Mover, search: &Search, to: Pos) -> Option<Vec<Pos>> {
    let previous = |&pos: &Pos| {
        let before = search.label(pos).checked_sub(world.cost(mover.movement, pos)?)?;
        world.grid.neighbours(pos).find(|&from| search.label(from) == before && !is_halted(world, mover, from))
    };
    let is_reached = world.grid.contains(to) && search.label(to) != UNREACHED && search.label(to) <= mover.points;
    let mut path = Vec::from_iter(std::iter::successors(is_reached.then_some(to), previous));
    path.reverse();
    is_reached.then_some(path)
}
