//! A map as one movement type finds it.

use std::collections::BTreeSet;

use super::flood::{Flood, LEVELS};
use super::plane::Plane;
use super::window::{LARGE, SMALL, Window};
use crate::grid::Pos;
use crate::ids::MovementId;
use crate::state::World;

pub(super) const CLASSES: usize = 8;
/// The most windows that one ground remembers: 4 MB of them.
const REMEMBERED_WINDOWS: usize = 1 << 17;

#[derive(Debug)]
pub(super) struct Ground {
    /// Every cost is a multiple of this, so it is one level.
    pub level_cost: u64,
    pub cheapest: u64,
    pub dearest: u64,
    /// The cheapest few costs, in levels, with their tiles.
    pub classes: Vec<(usize, Plane)>,
    /// The most points for which a flood stays inside the small window, and inside the large one.
    pub most_points: [u64; 2],
    /// For each cell, where its levels start in `windows`, or 0. Empty on a map too large to remember.
    starts: Vec<u32>,
    windows: Vec<Window<SMALL>>,
}

impl Ground {
    #[cold]
    pub fn install<'g>(place: &'g mut Option<Self>, world: &World<'_>, movement: MovementId) -> &'g mut Self {
        place.insert(Self::new(world, movement))
    }

    fn new(world: &World<'_>, movement: MovementId) -> Self {
        let (grid, cost) = (world.grid, |pos| world.cost(movement, pos));
        let mut costs = BTreeSet::new();
        costs.extend(grid.tiles().filter_map(cost));
        let (cheapest, dearest) = (costs.first().map_or(1, |c| *c), costs.last().map_or(1, |c| *c));
        let level_cost = costs.iter().fold(cheapest, |divisor, &cost| greatest_common_divisor(divisor, cost));
        let too_dear = costs.iter().nth(CLASSES).map_or(u64::MAX, |c| *c).min(LEVELS as u64 * level_cost);
        let radii = [Window::<SMALL>::RADIUS, Window::<LARGE>::RADIUS];
        let most_points = radii.map(|radius| too_dear.min((radius as u64 + 1) * cheapest) - 1);
        let class =
            |&of: &u64| ((of / level_cost) as usize, Plane::of(grid, grid.tiles().filter(|&p| cost(p) == Some(of))));
        let is_small = grid.cells() * (most_points[0] / level_cost + 1) as usize <= REMEMBERED_WINDOWS;
        Self {
            level_cost,
            cheapest,
            dearest,
            classes: costs.range(..=most_points[1]).map(class).collect(),
            most_points,
            starts: vec![0; if is_small { grid.cells() } else { 0 }],
            windows: vec![Window::EMPTY],
        }
    }

    #[inline(always)]
    pub fn last_level(&self, points: u64) -> usize {
        (if self.level_cost == 1 { points } else { points / self.level_cost }) as usize
    }

    /// The tiles within each level of `from` on an empty board, if that is remembered for such a move.
    #[inline(always)]
    pub fn unopposed(
        &mut self,
        world: &World<'_>,
        from: Pos,
        points: u64,
        flood: &mut Flood<SMALL>,
    ) -> Option<&[Window<SMALL>]> {
        let mut start = *self.starts.get(world.grid.cell(from)).filter(|_| points <= self.most_points[0])?;
        if start == 0 {
            start = self.remember(world, from, flood);
        }
        self.windows.get(start as usize..start as usize + self.last_level(points) % LEVELS + 1)
    }

    #[cold]
    fn remember(&mut self, world: &World<'_>, from: Pos, flood: &mut Flood<SMALL>) -> u32 {
        let start = self.windows.len() as u32;
        flood.spread(world.grid, self, from, self.most_points[0], Window::EMPTY, Window::EMPTY);
        self.windows.extend(flood.levels().within);
        self.starts[world.grid.cell(from)] = start;
        start
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
