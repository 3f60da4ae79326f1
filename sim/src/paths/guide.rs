//! On a large map, a field for every goal is too dear. A guide is one field toward all of a camp at once.
//!
//! It covers every tile where one of that camp has stood since it was built, so it never passes the true walk.
//! That makes it an estimate for A*, and nearly an exact one while the armies close in.

use rustc_hash::FxHashMap;

use super::Goal;
use super::fields::{offer_goal, spread_from_goals};
use super::search::{Search, UNREACHED};
use crate::grid::Pos;
use crate::ids::{Id, MovementId, RangeId, Slot};
use crate::limits::ROUTE_CACHE_BYTES;
use crate::state::World;

/// A label holds the walk above the birth number of the unit that it leads to.
const BIRTH_BITS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Heading {
    pub movement: MovementId,
    pub range: RangeId,
    pub camp: usize,
}

#[derive(Debug, Default)]
pub(super) struct Guide {
    search: Search,
    /// By slot, the birth number and tile that the field already covers.
    covered: Vec<Option<(u32, Pos)>>,
    arrivals_seen: usize,
    is_built: bool,
    /// The tiles searched for want of a good guide. Once they would have paid for one, it is built afresh.
    pub wasted: usize,
}

#[derive(Debug, Default)]
pub(super) struct Guides {
    guides: FxHashMap<Heading, Guide>,
}

impl Guides {
    /// `None` past the memory budget, or if a walk might not fit in a label.
    pub fn get(&mut self, world: &World<'_>, heading: Heading, dearest: u64) -> Option<&mut Guide> {
        let cells = world.grid.cells();
        let has_room = self.guides.len() * cells * size_of::<u64>() < ROUTE_CACHE_BYTES;
        let fits = dearest * (cells as u64) < u64::MAX >> BIRTH_BITS;
        (fits && (has_room || self.guides.contains_key(&heading))).then(|| self.guides.entry(heading).or_default())
    }

    /// For a new battle, in which the old tracks would only mislead.
    pub fn forget(&mut self) {
        self.guides.values_mut().for_each(|guide| guide.is_built = false);
    }
}

impl Guide {
    /// Brings it up to date, and says whether it can be used.
    pub fn refresh(&mut self, world: &World<'_>, heading: Heading) -> bool {
        if self.wasted > world.grid.cells() {
            self.search.reset(world.grid, BIRTH_BITS);
            self.covered.clear();
            (self.is_built, self.wasted) = (true, 0);
        }
        if !self.is_built {
            return false;
        }
        let arrivals = world.board.arrivals_since(&mut self.arrivals_seen).filter(|_| !self.covered.is_empty());
        self.covered.resize(world.state.units.len(), None);
        let mut cover = |slot: Slot| {
            let unit = world.unit(slot);
            let is_quarry = unit.side.camp() == heading.camp && world.is_on_board(slot);
            if is_quarry && self.covered[slot.index()].replace((unit.birth, unit.at)) != Some((unit.birth, unit.at)) {
                offer_goal(
                    world,
                    &mut self.search,
                    heading.movement,
                    Goal::Near(unit.at, heading.range),
                    unit.birth.into(),
                );
            }
        };
        match arrivals {
            Some(arrivals) => arrivals.for_each(cover),
            None => world.camp(heading.camp).for_each(&mut cover),
        }
        spread_from_goals(world, &mut self.search, heading.movement);
        true
    }

    /// The least walk from `pos`, and the birth number of the first unit that lies or once lay that far away.
    #[inline]
    pub fn nearest(&self, pos: Pos) -> Option<(u64, u32)> {
        let label = self.search.label(pos);
        (label != UNREACHED).then_some((label >> BIRTH_BITS, label as u32))
    }
}
