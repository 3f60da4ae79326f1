//! Reach for a short move: a window of bits, flooded one level of cost at a time.

use super::ground::{CLASSES, Ground};
use super::ring::Ring;
use super::window::{SMALL, Window};
use super::{Mover, cell_costs};
use crate::content::GridKind;
use crate::grid::{Grid, Pos};
use crate::state::World;

pub(super) const LEVELS: usize = 64;

/// The other units around a mover.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crowd<const SIZE: usize> {
    /// The tiles that hold nobody else.
    pub vacant: Window<SIZE>,
    pub enemies: Window<SIZE>,
    /// The tiles on which a zone of control ends the move.
    pub zones: Window<SIZE>,
}

impl<const SIZE: usize> Crowd<SIZE> {
    #[inline(always)]
    pub fn around(world: &World<'_>, mover: &Mover) -> Self {
        let friends = world.board.camps[mover.camp & 1].window(mover.from);
        let enemies = world.board.camps[mover.camp & 1 ^ 1].window(mover.from);
        let zones = if mover.heeds_zones { Self::zones(world, mover.from, enemies) } else { Window::EMPTY };
        Self { vacant: !(friends | enemies) | Window::MIDDLE, enemies, zones }
    }

    #[inline(never)]
    fn zones(world: &World<'_>, centre: Pos, enemies: Window<SIZE>) -> Window<SIZE> {
        let exerts = |pos| world.occupant(pos).is_some_and(|enemy| world.exerts_zone(enemy));
        enemies.filter(centre, exerts).grown(world.grid.kind, Window::staggered(world.grid, centre)) & !Window::MIDDLE
    }
}

#[derive(Debug)]
pub(super) struct Flood<const SIZE: usize> {
    centre: Pos,
    level_cost: u64,
    last_level: usize,
    vacant: Window<SIZE>,
    within: [Window<SIZE>; LEVELS],
    /// The tiles one step beyond each level.
    edges: [Window<SIZE>; LEVELS],
    /// The tiles of each class that hold no enemy.
    open: [(usize, Window<SIZE>); CLASSES],
}

impl<const SIZE: usize> Flood<SIZE> {
    pub fn new() -> Box<Self> {
        let (vacant, within, open) = (Window::EMPTY, [Window::EMPTY; LEVELS], [(0, Window::EMPTY); CLASSES]);
        Box::new(Self { centre: Pos::default(), level_cost: 1, last_level: 0, vacant, within, edges: within, open })
    }

    pub fn fill(&mut self, world: &World<'_>, ground: &Ground, mover: &Mover) {
        let crowd = Crowd::around(world, mover);
        self.vacant = crowd.vacant;
        self.spread(world.grid, ground, mover.from, mover.points, crowd.enemies, crowd.zones);
    }

    #[inline(always)]
    pub fn spread(
        &mut self,
        grid: Grid,
        ground: &Ground,
        centre: Pos,
        points: u64,
        barred: Window<SIZE>,
        zones: Window<SIZE>,
    ) {
        (self.centre, self.level_cost, self.last_level) = (centre, ground.level_cost, ground.last_level(points));
        let mut classes = 0;
        for (open, (cost, plane)) in
            self.open.iter_mut().zip(&ground.classes).take_while(|class| class.1.0 <= self.last_level)
        {
            *open = (*cost, plane.window(centre) & !barred);
            classes += 1;
        }
        let staggered = Window::staggered(grid, centre);
        match grid.kind {
            GridKind::FourWay => self.grow(classes, |tiles| (tiles & !zones).grown(GridKind::FourWay, staggered)),
            kind => self.grow(classes, |tiles| (tiles & !zones).grown(kind, staggered)),
        }
    }

    #[inline(always)]
    fn grow(&mut self, classes: usize, grown: impl Fn(Window<SIZE>) -> Window<SIZE>) {
        let mut reached = Window::MIDDLE;
        self.within[0] = reached;
        for level in 1..self.last_level % LEVELS + 1 {
            self.edges[level - 1] = grown(reached);
            for &(cost, tiles) in self.open[..classes].iter().take_while(|class| class.0 <= level) {
                reached = reached | self.edges[(level - cost) % LEVELS] & tiles;
            }
            self.within[level] = reached;
        }
    }

    #[inline(always)]
    pub fn levels(&self) -> Levels<'_, SIZE> {
        Levels {
            centre: self.centre,
            level_cost: self.level_cost,
            within: &self.within[..self.last_level % LEVELS + 1],
            vacant: self.vacant,
        }
    }
}

/// A flood's result. Its answers come with the level of the stop that they name.
#[derive(Clone, Copy)]
pub(super) struct Levels<'a, const SIZE: usize> {
    pub centre: Pos,
    pub level_cost: u64,
    /// The tiles that can be entered for each level of cost or less.
    pub within: &'a [Window<SIZE>],
    pub vacant: Window<SIZE>,
}

impl<const SIZE: usize> Levels<'_, SIZE> {
    /// Visits each stop with its cost, in order.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Pos, u64)) {
        let mut unseen = self.vacant;
        for (&tiles, level) in self.within.iter().zip(0..) {
            (tiles & unseen).for_each_bit(|bit| visit(Window::<SIZE>::tile(self.centre, bit), level * self.level_cost));
            unseen = unseen & !tiles;
        }
    }

    /// The first stop that lies in `ring` around `goal`.
    #[inline(always)]
    pub fn first_in(&self, grid: Grid, ring: &Ring, goal: Pos) -> Option<(usize, Pos)> {
        let wanted = ring.seen_from(grid, goal, self.centre)? & self.vacant & *self.within.last()?;
        if wanted.is_empty() {
            return None;
        }
        for (level, &tiles) in self.within.iter().enumerate() {
            if !(tiles & wanted).is_empty() {
                return Some((level, (tiles & wanted).first(self.centre)));
            }
        }
        None
    }

    /// The first stop with the least walk, given a field of walks by cell.
    #[inline(always)]
    pub fn closest(&self, grid: Grid, field: &[u16]) -> (usize, Pos) {
        let (side, centre) = (Window::<SIZE>::SIDE, grid.cell(self.centre));
        let row = grid.cell(self.centre.offset(0, 1)) - centre;
        let corner = centre.wrapping_sub(Window::<SIZE>::RADIUS as usize * (row + 1));
        let key = |level: usize, bit: usize| {
            let cell = corner.wrapping_add(bit / side * row + bit % side);
            u32::from(field[cell]) << 16 | (level << 10 | bit) as u32
        };
        let mut best = key(0, Window::<SIZE>::MIDDLE_BIT);
        let start = u64::from(best >> 16);
        for level in (1..self.within.len()).rev() {
            // A move shortens the walk by no more than it costs, so the cheap levels can seldom win.
            if u64::from(best >> 16) + level as u64 * self.level_cost < start {
                break;
            }
            (self.within[level] & !self.within[level - 1] & self.vacant)
                .for_each_bit(|bit| best = best.min(key(level, bit)));
        }
        (best as usize >> 10 & (LEVELS - 1), Window::<SIZE>::tile(self.centre, best as usize & 1023))
    }
}

/// Reach as it would be without enemies. Enemies only take tiles away or make them dearer, so an answer from this
/// stands if a cheapest path to its stop avoids them. That saves most floods.
pub(super) struct Glance<'a> {
    pub levels: Levels<'a, SMALL>,
    hazards: Window<SMALL>,
}

impl<'a> Glance<'a> {
    #[inline(always)]
    pub fn new(world: &World<'_>, mover: &Mover, ground: &'a mut Ground, scratch: &mut Flood<SMALL>) -> Option<Self> {
        let level_cost = ground.level_cost;
        let within = ground.unopposed(world, mover.from, mover.points, scratch)?;
        let Crowd { vacant, enemies, zones } = Crowd::around(world, mover);
        Some(Self { levels: Levels { centre: mover.from, level_cost, within, vacant }, hazards: enemies | zones })
    }

    /// The stop of an answer, unless an enemy might be in the way.
    #[inline(always)]
    pub fn confirm(&self, world: &World<'_>, mover: &Mover, (level, stop): (usize, Pos)) -> Option<Pos> {
        let is_unopposed = (self.levels.within[level.saturating_sub(1)] & self.hazards).is_empty();
        (is_unopposed
            || Self::slips_past(world, mover, self.levels.within, self.levels.level_cost, self.hazards, (level, stop)))
        .then_some(stop)
    }

    /// Looks for a clear cheapest path, back from the stop. It takes the first turning, so it can miss one.
    #[inline(never)]
    fn slips_past(
        world: &World<'_>,
        mover: &Mover,
        within: &[Window<SMALL>],
        level_cost: u64,
        hazards: Window<SMALL>,
        (mut level, mut at): (usize, Pos),
    ) -> bool {
        let cost = cell_costs(world, mover.movement);
        while level > 0 {
            let cost = cost(world.grid.cell(at)).unwrap_or(0);
            level -= if level_cost == 1 { cost } else { cost / level_cost } as usize;
            let (clear, bit) = (within[level] & !hazards, Window::<SMALL>::bit(mover.from, at));
            let Some(&(dx, dy)) = world.grid.offsets(at).iter().find(|&&step| clear.holds_beside(bit, step)) else {
                return false;
            };
            at = at.offset(dx, dy);
        }
        true
    }
}
