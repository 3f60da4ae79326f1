//! Movement. What is remembered here only saves time: no answer depends on it.

mod calendar;
mod enemies;
mod fields;
mod flood;
mod ground;
mod guide;
mod plane;
mod precedents;
mod pursuit;
mod reach;
mod ring;
mod search;
mod travel;
mod window;

use std::hint::cold_path;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

pub(crate) use plane::Plane;
pub(crate) use pursuit::Quarry;
pub(crate) use reach::{Reach, is_halted};
pub(crate) use travel::{Errand, Journey, is_small};

use self::fields::Fields;
use self::flood::Glance;
use self::ground::Ground;
use self::guide::{Guides, Heading};
use self::precedents::{Precedents, Question, Wish};
use self::ring::Ring;
use self::search::Search;
use crate::grid::{Grid, Pos, Range};
use crate::ids::{Id, MovementId, RangeId, RegionId, Slot, StatId, Table};
use crate::limits::MAP_SIDE;
use crate::pack::Region;
use crate::state::World;

/// A unit about to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mover {
    pub from: Pos,
    pub camp: usize,
    pub heeds_zones: bool,
    pub movement: MovementId,
    pub points: u64,
}

impl Mover {
    #[inline(always)]
    pub fn of(world: &World<'_>, slot: Slot) -> Self {
        let (unit, points) = (world.unit(slot), world.stat(slot, StatId::MOVE).max(0) as u64);
        let (movement, heeds_zones) = (world.role(slot).movement, world.heeds_zones(slot));
        Self { from: unit.at, camp: unit.side.camp(), heeds_zones, movement, points }
    }
}

/// Where a journey ends.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    Near(Pos, RangeId),
    Region(RegionId),
}

/// The cost of entering each cell, with the tables looked up once for a whole search.
#[inline(always)]
fn cell_costs<'w>(world: &'w World<'_>, movement: MovementId) -> impl Fn(usize) -> Option<u64> + 'w {
    let (cells, costs) = (&*world.map.cells, world.pack.costs[movement].as_slice());
    move |cell| Some(u64::from(costs[cells[cell] as usize])).filter(|&cost| cost != 0)
}

/// All that remembered routes depend on.
#[derive(Debug, PartialEq)]
struct Geography {
    grid: Grid,
    cells: Arc<[u32]>,
    regions: Vec<Region>,
    region_names: usize,
    costs: Table<MovementId, Vec<u32>>,
    ranges: Table<RangeId, Range>,
}

/// Remembered routes, and scratch space for finding more. Pass it from one battle to the next to keep it warm,
/// even between variants of a pack: it empties itself if the map differs.
#[derive(Debug, Default)]
pub struct Paths {
    geography: Option<Geography>,
    grounds: Vec<Option<Ground>>,
    rings: Vec<Option<Ring>>,
    /// Whether every movement type has terrain that costs 1, so that a move's points are a fair bound on its steps.
    has_unit_steps: bool,
    fields: Fields,
    /// How many walks have been asked for, up to the number of tiles.
    journeys: i32,
    guides: Guides,
    precedents: Precedents,
    /// The guide that the last search for enemies brought up to date.
    guided: Option<Heading>,
    reach: Reach,
    /// The points that `reach` was filled for, until the board changes.
    reach_points: Option<u64>,
    search: Search,
    stops: Vec<Pos>,
    walks: Vec<u16>,
    found: FixedBitSet,
}

impl Paths {
    pub(crate) fn adapt_to(&mut self, world: &World<'_>) {
        let (pack, map) = (world.pack, world.map);
        let geography = Some(Geography {
            grid: map.grid,
            cells: Arc::clone(&map.cells),
            regions: map.regions.clone(),
            region_names: pack.names.regions.len(),
            costs: pack.costs.clone(),
            ranges: pack.ranges.clone(),
        });
        if self.geography != geography {
            *self = Self { geography, ..Self::default() };
            self.has_unit_steps = pack.costs.values().all(|costs| costs.contains(&1));
            self.grounds.resize_with(pack.costs.len(), || None);
            self.rings.resize_with(pack.ranges.len(), || None);
        }
    }

    pub(crate) fn forget_battle(&mut self) {
        self.guides.forget();
    }

    /// Must come before the first question about another unit, or about a board that has changed.
    #[inline]
    pub(crate) fn forget_reach(&mut self) {
        (self.reach_points, self.guided) = (None, None);
    }

    #[inline(always)]
    fn ground<'g>(grounds: &'g mut [Option<Ground>], world: &World<'_>, movement: MovementId) -> &'g mut Ground {
        match &mut grounds[movement.index()] {
            Some(ground) => ground,
            absent => Ground::install(absent, world, movement),
        }
    }

    /// The cheapest and the dearest step on the map.
    #[inline(always)]
    fn cost_bounds(&mut self, world: &World<'_>, movement: MovementId) -> (u64, u64) {
        let ground = Self::ground(&mut self.grounds, world, movement);
        (ground.cheapest, ground.dearest)
    }

    /// No stop is farther away than this.
    #[inline(always)]
    pub(crate) fn stride(&mut self, world: &World<'_>, mover: &Mover) -> i32 {
        let mut steps = mover.points;
        if !self.has_unit_steps {
            cold_path();
            steps /= self.cost_bounds(world, mover.movement).0;
        }
        steps.min(2 * MAP_SIDE as u64) as i32
    }

    #[inline]
    pub(crate) fn reach(&mut self, world: &World<'_>, mover: &Mover) -> &Reach {
        if self.reach_points != Some(mover.points) {
            self.reach_points = Some(mover.points);
            self.reach.fill(world, Self::ground(&mut self.grounds, world, mover.movement), mover, &mut self.search);
        }
        &self.reach
    }

    /// The first stop within `range` of `goal`.
    #[inline(always)]
    pub(crate) fn stop_near(&mut self, world: &World<'_>, mover: &Mover, goal: Pos, range: RangeId) -> Option<Pos> {
        let question = Question::new(world, mover, Wish::InRange, goal, range);
        self.by_precedent(question, |paths| paths.seek_stop_near(world, mover, goal, range))
    }

    /// The free tile within `range` that is nearest to an enemy, as `seek` finds it. `mover` moves as the summon would.
    #[inline(always)]
    pub(crate) fn site(
        &mut self,
        world: &World<'_>,
        mover: &Mover,
        range: RangeId,
        seek: impl FnOnce() -> Option<Pos>,
    ) -> Option<Pos> {
        self.by_precedent(Question::new(world, mover, Wish::Site, mover.from, range), |_| seek())
    }

    #[inline(always)]
    fn by_precedent(&mut self, question: Option<Question>, seek: impl FnOnce(&mut Self) -> Option<Pos>) -> Option<Pos> {
        if let Some(stop) = question.and_then(|question| self.precedents.find(question)) {
            return stop;
        }
        let stop = seek(self);
        if let Some(question) = question {
            self.precedents.keep(question, stop);
        }
        stop
    }

    #[inline(never)]
    fn seek_stop_near(&mut self, world: &World<'_>, mover: &Mover, goal: Pos, range: RangeId) -> Option<Pos> {
        if self.reach_points.is_none()
            && let Some(ring) = &self.rings[range.index()]
            && let ground = Self::ground(&mut self.grounds, world, mover.movement)
            && let Some(glance) = Glance::new(world, mover, ground, self.reach.scratch())
            && let Some(stop) = glance.confirm(world, mover, glance.levels.first_in(world.grid, ring, goal)?)
        {
            return Some(stop);
        }
        self.stop_near_past_enemies(world, mover, goal, range)
    }

    #[inline(never)]
    fn stop_near_past_enemies(&mut self, world: &World<'_>, mover: &Mover, goal: Pos, id: RangeId) -> Option<Pos> {
        self.reach(world, mover);
        let (range, ring) = (world.pack.ranges[id], &mut self.rings[id.index()]);
        if ring.is_none() && range.high <= Ring::LONGEST_RANGE {
            *ring = Some(Ring::new(world.grid.kind, range));
        }
        self.reach.first_near(world.grid, goal, range, ring.as_ref())
    }

    /// Visits every tile that the unit can enter, those of allies too, with its cost.
    pub(crate) fn explore(&mut self, world: &World<'_>, mover: &Mover, visit: impl FnMut(Pos, u64)) {
        reach::explore(world, mover, &mut self.search, visit);
    }

    pub(crate) fn path(&mut self, world: &World<'_>, mover: &Mover, to: Pos) -> Option<Vec<Pos>> {
        self.explore(world, mover, |_, _| {});
        reach::trace(world, mover, &self.search, to)
    }
}
