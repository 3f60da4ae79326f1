//! For a goal, the walk to it from every tile, units ignored. Fields are remembered up to a budget.

use std::ops::ControlFlow;

use super::search::{Search, UNREACHED};
use super::{Goal, cell_costs};
use crate::ids::{Id, MovementId, RangeId};
use crate::limits::ROUTE_CACHE_BYTES;
use crate::state::World;

/// The walk from a tile with no way to the goal.
pub(super) const NO_WAY: u16 = u16::MAX;

#[derive(Debug, Default)]
pub(super) struct Fields {
    /// By movement type, a shelf for each kind of goal that has been asked for.
    shelves: Vec<Vec<Shelf>>,
    bytes: usize,
    /// Set once a walk has proved too long for a field to hold.
    is_outgrown: bool,
}

/// The fields of one movement type toward regions, or toward one range of a tile.
#[derive(Debug)]
pub(super) struct Shelf {
    range: Option<RangeId>,
    /// For each goal's cell or region, where its field starts in `walks`, or 0.
    starts: Vec<u32>,
    walks: Vec<u16>,
}

impl Shelf {
    /// The field toward the goal with this cell or region, with whatever follows it, if it has been kept.
    #[inline(always)]
    pub fn field(&self, goal: usize) -> Option<&[u16]> {
        let start = self.starts[goal] as usize;
        self.walks.get(start..).filter(|_| start != 0)
    }
}

impl Goal {
    #[inline(always)]
    fn address(self, world: &World<'_>) -> (Option<RangeId>, usize) {
        match self {
            Self::Near(centre, range) => (Some(range), world.grid.cell(centre)),
            Self::Region(region) => (None, region.index()),
        }
    }
}

impl Fields {
    #[inline(always)]
    pub fn shelf(&self, movement: MovementId, range: Option<RangeId>) -> Option<&Shelf> {
        self.shelves.get(movement.index())?.iter().find(|shelf| shelf.range == range)
    }

    /// The field of a goal, by cell, if it has been kept.
    #[inline(always)]
    pub fn kept(&self, world: &World<'_>, movement: MovementId, goal: Goal) -> Option<&[u16]> {
        let (range, index) = goal.address(world);
        self.shelf(movement, range)?.field(index)
    }

    /// Works out the field of a goal, unless it has been kept already or there is no room for it.
    #[inline(never)]
    pub fn keep(&mut self, world: &World<'_>, search: &mut Search, movement: MovementId, goal: Goal) -> Option<&[u16]> {
        if self.kept(world, movement, goal).is_none() {
            self.add(world, search, movement, goal)?;
        }
        self.kept(world, movement, goal)
    }

    fn add(&mut self, world: &World<'_>, search: &mut Search, movement: MovementId, goal: Goal) -> Option<()> {
        let (range, index) = goal.address(world);
        if self.shelf(movement, range).is_none() {
            let goals = if range.is_some() { world.grid.cells() } else { world.pack.names.regions.len() };
            self.spend(goals * size_of::<u32>())?;
            self.shelves.resize_with(world.pack.costs.len(), Vec::new);
            self.shelves[movement.index()].push(Shelf { range, starts: vec![0; goals], walks: vec![NO_WAY] });
        }
        self.spend(world.grid.cells() * size_of::<u16>())?;
        search.reset(world.grid, 0);
        offer_goal(world, search, movement, goal, 0);
        spread_from_goals(world, search, movement);
        self.is_outgrown = search.labels().iter().any(|&walk| walk != UNREACHED && walk >= NO_WAY.into());
        let shelf =
            self.shelves[movement.index()].iter_mut().find(|shelf| shelf.range == range && !self.is_outgrown)?;
        shelf.starts[index] = shelf.walks.len() as u32;
        shelf.walks.extend(search.labels().iter().map(|&walk| walk as u16));
        Some(())
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        (!self.is_outgrown && self.bytes + bytes <= ROUTE_CACHE_BYTES).then(|| self.bytes += bytes)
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
    let cost = cell_costs(world, movement);
    search.spread(|from, to| cost(to).and(cost(from)), |_, _| ControlFlow::Continue(true));
}
