//! On a large map, a field for every goal is too dear. A guide is one field toward all of a camp at once.
//!
//! A unit that moves is added at its new tile, and its old tracks stay until the guide is built afresh. So
//! the guide never passes the true walk, and is exact wherever it leads to where a unit stands now.

use rustc_hash::FxHashMap;

use super::Goal;
use super::fields::{offer_goal, spread_from_goals};
use super::search::{Search, UNREACHED};
use crate::grid::Pos;
use crate::ids::{Id, MovementId, RangeId, Slot};
use crate::limits::ROUTE_CACHE_BYTES;
use crate::state::World;

/// A label holds a walk above a track: a birth number, and below it a count of moves.
const TRACK_BITS: u32 = 32;
const MOVE_BITS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Heading {
    pub movement: MovementId,
    pub range: RangeId,
    pub camp: usize,
}

#[derive(Debug, Default)]
pub(super) struct Guide {
    search: Search,
    /// By slot, the latest track and the tile that it leads to. Empty until the guide is built.
    tracks: Vec<Option<(u32, Pos)>>,
    arrivals_seen: usize,
    /// The tiles searched for want of an exact guide. Once they would have paid for one, it is built afresh.
    pub wasted: usize,
}

#[derive(Debug, Default)]
pub(super) struct Guides {
    guides: FxHashMap<Heading, Guide>,
}

impl Guides {
    /// `None` past the memory budget, or if a label could not hold a walk or a birth number.
    pub fn get(&mut self, world: &World<'_>, heading: Heading, dearest: u64) -> Option<&mut Guide> {
        let cells = world.grid.cells();
        let has_room = self.guides.len() * cells * size_of::<u64>() < ROUTE_CACHE_BYTES;
        let fits =
            dearest * (cells as u64) < u64::MAX >> TRACK_BITS && world.state.births >> (TRACK_BITS - MOVE_BITS) == 0;
        (fits && (has_room || self.guides.contains_key(&heading))).then(|| self.guides.entry(heading).or_default())
    }

    /// For a new battle, in which the old tracks would only mislead.
    pub fn forget(&mut self) {
        self.guides.values_mut().for_each(|guide| guide.tracks.clear());
    }
}

impl Guide {
    /// Brings it up to date, and says whether it can be used.
    pub fn refresh(&mut self, world: &World<'_>, heading: Heading) -> bool {
        if self.wasted > world.grid.cells() {
            self.search.reset(world.grid, TRACK_BITS);
            self.tracks.clear();
            self.wasted = 0;
        } else if self.tracks.is_empty() {
            return false;
        }
        let arrivals = world.board.arrivals_since(&mut self.arrivals_seen).filter(|_| !self.tracks.is_empty());
        self.tracks.resize(world.state.units.len(), None);
        let is_quarry = |&slot: &Slot| world.unit(slot).side.camp() == heading.camp && world.is_on_board(slot);
        let followed = match arrivals {
            Some(arrivals) => arrivals.filter(is_quarry).try_for_each(|slot| self.follow(world, heading, slot)),
            None => world.camp(heading.camp).try_for_each(|slot| self.follow(world, heading, slot)),
        };
        if followed.is_none() {
            self.wasted = usize::MAX;
            return self.refresh(world, heading);
        }
        spread_from_goals(world, &mut self.search, heading.movement);
        true
    }

    /// Lays a new track if the unit has moved. `None` if its tracks have run out.
    fn follow(&mut self, world: &World<'_>, heading: Heading, slot: Slot) -> Option<()> {
        let unit = world.unit(slot);
        let track = match self.tracks[slot.index()].filter(|(track, _)| track >> MOVE_BITS == unit.birth) {
            Some((_, at)) if at == unit.at => return Some(()),
            Some((track, _)) => Some(track.wrapping_add(1)).filter(|next| next >> MOVE_BITS == unit.birth)?,
            None => unit.birth << MOVE_BITS,
        };
        self.tracks[slot.index()] = Some((track, unit.at));
        offer_goal(world, &mut self.search, heading.movement, Goal::Near(unit.at, heading.range), track.into());
        Some(())
    }

    /// No walk from `pos` is shorter than this. `None` if there is no way.
    #[inline]
    pub fn estimate(&self, pos: Pos) -> Option<u64> {
        Some(self.search.label(pos)).filter(|&label| label != UNREACHED).map(|label| label >> TRACK_BITS)
    }

    /// Whether the estimate for `pos` is the true walk to this unit.
    pub fn leads_to(&self, pos: Pos, slot: Slot) -> bool {
        self.tracks[slot.index()].is_some_and(|(track, _)| track == self.search.label(pos) as u32)
    }

    /// The unit with the least walk from `pos`, the first of equals, unless an old track is in the way.
    pub fn nearest(&self, world: &World<'_>, heading: Heading, pos: Pos) -> Option<Slot> {
        let (roster, birth) = (&world.state.rosters[heading.camp], self.search.label(pos) as u32 >> MOVE_BITS);
        let index = roster.binary_search_by_key(&birth, |&slot| world.unit(slot).birth).ok()?;
        Some(roster[index]).filter(|&slot| self.leads_to(pos, slot))
    }
}
