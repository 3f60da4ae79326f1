//! The tiles that a unit can stop on in one move. They tie by the cheapest, then by reading order.

use std::ops::ControlFlow;

use super::flood::Flood;
use super::ground::Ground;
use super::ring::Ring;
use super::search::{Search, UNREACHED};
use super::window::{LARGE, SMALL};
use super::{Mover, cell_costs};
use crate::grid::{Grid, Pos, Range};
use crate::ids::Slot;
use crate::state::World;

#[derive(Debug)]
pub(crate) struct Reach {
    form: Form,
    short: Box<Flood<SMALL>>,
    long: Option<Box<Flood<LARGE>>>,
    /// Each stop with its cost, in order.
    listed: Vec<(u64, Pos)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Short,
    Long,
    Listed,
}

/// Expands `$flooded` for the levels of either size of flood, or else `$listed`.
macro_rules! by_form {
    ($reach:expr, $levels:ident => $flooded:expr, _ => $listed:expr) => {
        match ($reach.form, &$reach.long) {
            (Form::Short, _) => {
                let $levels = $reach.short.levels();
                $flooded
            }
            (Form::Long, Some(long)) => {
                let $levels = long.levels();
                $flooded
            }
            _ => $listed,
        }
    };
}

impl Default for Reach {
    fn default() -> Self {
        Self { form: Form::Listed, short: Flood::new(), long: None, listed: Vec::new() }
    }
}

impl Reach {
    pub(super) fn fill(&mut self, world: &World<'_>, ground: &Ground, mover: &Mover, search: &mut Search) {
        if mover.points <= ground.most_points[0] {
            self.form = Form::Short;
            self.short.fill(world, ground, mover);
        } else if mover.points <= ground.most_points[1] {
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
        by_form!(self, levels => levels.for_each(visit), _ => self.listed.iter().for_each(|&(cost, pos)| visit(pos, cost)))
    }

    pub fn first(&self, mut accept: impl FnMut(Pos) -> bool) -> Option<Pos> {
        let mut found = None;
        self.for_each(|pos, _| found = found.or_else(|| accept(pos).then_some(pos)));
        found
    }

    /// The first stop within `range` of `goal`. `ring` is that range's outline, if it is short enough to have one.
    pub(super) fn first_near(&self, grid: Grid, goal: Pos, range: Range, ring: Option<&Ring>) -> Option<Pos> {
        let outlined =
            ring.and_then(|ring| by_form!(self, levels => Some(levels.first_in(grid, ring, goal)), _ => None));
        outlined.map_or_else(|| self.first(|pos| range.holds(grid.distance(pos, goal))), |found| Some(found?.1))
    }

    /// The first stop with the least walk, given a field of walks by cell.
    pub(super) fn closest(&self, grid: Grid, field: &[u16]) -> Option<Pos> {
        let stops = self.listed.iter().map(|stop| stop.1);
        by_form!(self, levels => Some(levels.closest(grid, field).1), _ => stops.min_by_key(|&stop| field[grid.cell(stop)]))
    }

    /// A flood to scribble on, for as long as this holds no reach.
    pub(super) fn scratch(&mut self) -> &mut Flood<SMALL> {
        &mut self.short
    }
}

fn enemy_at(world: &World<'_>, mover: &Mover, pos: Pos) -> Option<Slot> {
    world.occupant(pos).filter(|&slot| world.unit(slot).side.camp() != mover.camp)
}

/// Whether a zone of control ends the move on this tile.
pub(crate) fn is_halted(world: &World<'_>, mover: &Mover, pos: Pos) -> bool {
    let exerts = |beside| enemy_at(world, mover, beside).is_some_and(|enemy| world.exerts_zone(enemy));
    mover.heeds_zones && pos != mover.from && world.grid.neighbours(pos).any(exerts)
}

/// Visits every tile that the unit can enter, those of allies too, with its cost.
pub(super) fn explore(world: &World<'_>, mover: &Mover, search: &mut Search, mut visit: impl FnMut(Pos, u64)) {
    search.reset(world.grid, 0);
    search.offer(mover.from, 0);
    let (cost, board) = (cell_costs(world, mover.movement), &world.board);
    let step = |_, to| {
        cost(to).filter(|_| board.occupant_of(to).is_none_or(|slot| world.unit(slot).side.camp() == mover.camp))
    };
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
