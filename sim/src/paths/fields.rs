//! For a goal, the walk to it from every tile, units ignored. Fields are remembered up to a budget.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::Goal;
use super::search::{Search, UNREACHED};
use crate::ids::{Id, MovementId, RangeId};
use crate::limits::ROUTE_CACHE_BYTES;
use crate::state::World;

/// The walk from a tile with no way to the goal.
pub(super) const NO_WAY: u16 = u16::MAX;

#[derive(Debug, Default)]
pub(super) struct Fields {
    shelf_numbers: FxHashMap<(MovementId, Option<RangeId>), usize>,
    /// For each goal's cell or region, where its field ends in `walks`, or 0.
    shelves: Vec<Vec<u32>>,
    walks: Vec<u16>,
    bytes: usize,
    /// Set once a walk has proved too long for a field to hold.
    is_outgrown: bool,
}

/// The fields of one movement type toward one kind of goal.
#[derive(Clone, Copy)]
pub(super) struct Shelf {
    number: usize,
    movement: MovementId,
}

impl Fields {
    fn spend(&mut self, bytes: usize) -> Option<()> {
        (!self.is_outgrown && self.bytes + bytes <= ROUTE_CACHE_BYTES).then(|| self.bytes += bytes)
    }

    /// The shelf for goals within `range` of a tile or, without one, for regions.
    #[inline]
    pub fn shelf(&mut self, world: &World<'_>, movement: MovementId, range: Option<RangeId>) -> Option<Shelf> {
        let number = self.shelf_numbers.get(&(movement, range)).copied();
        Some(Shelf { number: number.or_else(|| self.add_shelf(world, movement, range))?, movement })
    }

    #[cold]
    fn add_shelf(&mut self, world: &World<'_>, movement: MovementId, range: Option<RangeId>) -> Option<usize> {
        let goals = if range.is_some() { world.grid.cells() } else { world.pack.names.regions.len() };
        self.spend(goals * size_of::<u32>())?;
        self.shelf_numbers.insert((movement, range), self.shelves.len());
        self.shelves.push(vec![0; goals]);
        Some(self.shelves.len() - 1)
    }

    /// The field of a goal, by cell. `None` if it cannot be kept.
    #[inline]
    pub fn get(&mut self, world: &World<'_>, search: &mut Search, shelf: Shelf, goal: Goal) -> Option<&[u16]> {
        let index = match goal {
            Goal::Near(centre, _) => world.grid.cell(centre),
            Goal::Region(region) => region.index(),
        };
        if self.shelves[shelf.number][index] == 0 {
            self.shelves[shelf.number][index] = self.add(world, search, shelf.movement, goal)?;
        }
        let end = self.shelves[shelf.number][index] as usize;
        Some(&self.walks[end - world.grid.cells()..end])
    }

    #[cold]
    fn add(&mut self, world: &World<'_>, search: &mut Search, movement: MovementId, goal: Goal) -> Option<u32> {
        self.spend(world.grid.cells() * size_of::<u16>())?;
        search.reset(world.grid, 0);
        offer_goal(world, search, movement, goal, 0);
        spread_from_goals(world, search, movement);
        self.is_outgrown = search.labels().iter().any(|&walk| walk != UNREACHED && walk >= NO_WAY.into());
        self.walks.extend(search.labels().iter().map(|&walk| walk as u16));
        (!self.is_outgrown).then_some(self.walks.len() as u32)
    }
}

pub(super) fn offer_goal(world: &World<'_>, search: &mut Search, movement: MovementId, goal: Goal, label: u64) {
    let offer = |pos| {
        if world.cost(movement, pos).is_some() {
            search.offer(pos, label);
        }
    };
    match goal {
        Goal::Near(centre, range) => world.grid.ring(centre, world.pack.ranges[range]).for_each(offer),
        Goal::Region(id) => world.map.region(id).iter().flat_map(|r| r.shape.tiles(world.grid)).for_each(offer),
    }
}

/// Searches backward, so a step costs what entering the tile that it leaves would.
pub(super) fn spread_from_goals(world: &World<'_>, search: &mut Search, movement: MovementId) {
    let step = |from, to| world.cost(movement, to).and(world.cost(movement, from));
    search.spread(step, |_, _| ControlFlow::Continue(true));
}
