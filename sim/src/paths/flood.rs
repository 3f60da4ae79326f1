//! Reach for a short move: a window of bits, flooded one level of cost at a time.

use super::Mover;
use super::plane::{Plane, Window};
use crate::content::GridKind;
use crate::grid::{Grid, Pos, Range};
use crate::ids::MovementId;
use crate::state::World;

const LEVELS: usize = 64;
const CLASSES: usize = 8;

/// A map as one movement type finds it, with its tiles sorted by cost.
#[derive(Debug)]
pub(super) struct Ground {
    /// Every cost is a multiple of this, so it is one level.
    pub level_cost: u64,
    pub cheapest: u64,
    pub dearest: u64,
    /// The cheapest few costs, in levels, with their tiles.
    classes: Vec<(usize, Plane)>,
    /// The most points that those classes can deal with.
    most_points: u64,
}

impl Ground {
    pub fn new(world: &World<'_>, movement: MovementId) -> Self {
        let (grid, cost) = (world.grid, |pos| world.cost(movement, pos));
        let costs = std::collections::BTreeSet::from_iter(grid.tiles().filter_map(cost));
        let (cheapest, dearest) = (costs.first().map_or(1, |c| *c), costs.last().map_or(1, |c| *c));
        let level_cost = costs.iter().fold(cheapest, |divisor, &cost| greatest_common_divisor(divisor, cost));
        let uncovered = costs.iter().nth(CLASSES).map_or(u64::MAX, |c| *c);
        let most_points = uncovered.min(LEVELS as u64 * level_cost) - 1;
        let class =
            |&of: &u64| ((of / level_cost) as usize, Plane::of(grid, grid.tiles().filter(|&p| cost(p) == Some(of))));
        Self { level_cost, cheapest, dearest, classes: costs.range(..=most_points).map(class).collect(), most_points }
    }

    /// Whether a move of this many points stays inside a window.
    #[inline]
    pub fn fits<const WORDS: usize>(&self, points: u64) -> bool {
        points <= self.most_points && points < (Window::<WORDS>::RADIUS as u64 + 1) * self.cheapest
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[derive(Debug)]
pub(super) struct Flood<const WORDS: usize> {
    centre: Pos,
    pub level_cost: u64,
    pub levels: usize,
    /// The tiles to stop on at each level of cost.
    stops: [Window<WORDS>; LEVELS],
    all_stops: Window<WORDS>,
    /// The tiles one step beyond each level.
    edges: [Window<WORDS>; LEVELS],
    /// The tiles of each class that hold no enemy.
    open: [(usize, Window<WORDS>); CLASSES],
}

impl<const WORDS: usize> Flood<WORDS> {
    pub fn new() -> Box<Self> {
        let (none, empty) = (Window::EMPTY, [Window::EMPTY; LEVELS]);
        let open = [(0, none); CLASSES];
        Box::new(Self {
            centre: Pos::default(),
            level_cost: 1,
            levels: 0,
            stops: empty,
            all_stops: none,
            edges: empty,
            open,
        })
    }

    pub fn fill(&mut self, world: &World<'_>, ground: &Ground, mover: &Mover) {
        match (world.grid.kind, mover.heeds_zones) {
            (GridKind::FourWay, false) => self.fill_as(GridKind::FourWay, false, world, ground, mover),
            (kind, heeds_zones) => self.fill_as(kind, heeds_zones, world, ground, mover),
        }
    }

    #[inline(always)]
    fn fill_as(&mut self, kind: GridKind, heeds_zones: bool, world: &World<'_>, ground: &Ground, mover: &Mover) {
        let centre = mover.from;
        let last_level = if ground.level_cost == 1 { mover.points } else { mover.points / ground.level_cost } as usize;
        let staggered = Window::staggered(world.grid, centre);
        let friends = world.board.camps[mover.side.camp()].window(centre);
        let enemies = world.board.camps[mover.side.hostile_camp()].window(centre);
        let mut zones = Window::EMPTY;
        if heeds_zones {
            let exerts = |pos| world.occupant(pos).is_some_and(|enemy| world.exerts_zone(enemy));
            zones = enemies.filter(centre, exerts).grown(kind, staggered);
        }
        for (open, (cost, plane)) in self.open.iter_mut().zip(&ground.classes) {
            *open = (*cost, plane.window(centre));
        }
        let open = &self.open[..ground.classes.len()];
        let (mut unseen, mut all_stops) = (!(enemies | Window::MIDDLE), Window::MIDDLE);
        (self.stops[0], self.edges[0]) = (Window::MIDDLE, Window::MIDDLE.grown(kind, staggered));
        for level in 1..last_level % LEVELS + 1 {
            let affordable = open.iter().take_while(|(cost, _)| *cost <= level);
            let new =
                unseen & affordable.fold(Window::EMPTY, |new, &(cost, tiles)| new | self.edges[level - cost] & tiles);
            unseen = unseen & !new;
            self.edges[level] = (new & !zones).grown(kind, staggered);
            self.stops[level] = new & !friends;
            all_stops = all_stops | self.stops[level];
        }
        (self.centre, self.level_cost, self.levels, self.all_stops) =
            (centre, ground.level_cost, last_level + 1, all_stops);
    }

    #[inline(always)]
    pub fn for_each_at(&self, level: usize, visit: impl FnMut(Pos)) {
        self.stops[level].for_each(self.centre, visit);
    }

    /// The first stop that lies in `ring` around `goal`.
    #[inline]
    pub fn first_in(&self, grid: Grid, ring: &Ring, goal: Pos) -> Option<Pos> {
        let wanted = ring.seen_from(grid, goal, self.centre)?;
        if (wanted & self.all_stops).is_empty() {
            return None;
        }
        let mut hits = self.stops[..self.levels].iter().map(|&stops| stops & wanted);
        hits.find(|hits| !hits.is_empty()).map(|hits| hits.first(self.centre))
    }
}

/// The outline of a range, drawn once, from which a window can be cut at any offset.
#[derive(Debug)]
pub(super) struct Ring {
    /// Around a plain tile and around a staggered one, each with its middle.
    drawings: [(Plane, Pos); 2],
    sheet: Grid,
}

impl Ring {
    pub const LONGEST_RANGE: i32 = 32;

    pub fn new(kind: GridKind, range: Range) -> Self {
        let half = (range.high + 17) & !1;
        let sheet = Grid { kind, width: 2 * half + 2, height: 2 * half + 2 };
        let drawing = |middle: Pos| (Plane::of(sheet, sheet.ring(middle, range)), middle);
        Self { drawings: [half, half + 1].map(|at| drawing(Pos::new(at, at))), sheet }
    }

    #[inline(always)]
    fn seen_from<const WORDS: usize>(&self, grid: Grid, goal: Pos, viewer: Pos) -> Option<Window<WORDS>> {
        let (plane, middle) = &self.drawings[grid.stagger(goal) & 1];
        let centre = middle.offset(i32::from(viewer.x - goal.x), i32::from(viewer.y - goal.y));
        self.sheet.contains(centre).then(|| plane.window(centre))
    }
}
