//! Who stands where, in few enough bytes to look up.

use std::hash::{Hash, Hasher};

use wide::bytemuck::cast;

use crate::grid::Pos;
use crate::ids::{Id, Slot, StatId};
use crate::pack::Reliance;
use crate::state::World;

/// Past this many units, a position hardly ever comes up twice.
const MOST_SLOTS: usize = 12;
/// No tile may have this as a coordinate.
const NOWHERE: u8 = u8::MAX;

/// For each slot on the board: its unit's role, AI list, `move`, side and place in its camp's order.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Cast([u64; MOST_SLOTS]);

impl Cast {
    /// `None` if the units, or their numbers, do not fit.
    pub fn of(world: &World<'_>) -> Option<Self> {
        // Slots outlast their units, and in a crowd of them the AI goes about its choices in another way.
        if world.state.units.len() > MOST_SLOTS {
            return None;
        }
        let mut parts = [0; MOST_SLOTS];
        for (&slot, place) in world.state.rosters.iter().flatten().zip(1..) {
            let unit = world.unit(slot);
            let (role, list) = (unit.role.0, world.imposed_ai(slot).unwrap_or(unit.ai).0);
            let points = world.stat(slot, StatId::MOVE).max(0).try_into().ok()?;
            let part: [u16; 4] = [role.try_into().ok()?, list.try_into().ok()?, points, place << 2 | unit.side as u16];
            parts[slot.index()] = cast(part);
        }
        Some(Self(parts))
    }
}

/// Word by word, which is quicker than as bytes.
impl Hash for Cast {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

/// A cast, by its number, and the tile of each of its units that is still on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    tiles: [[u8; 2]; MOST_SLOTS],
    cast: u16,
}

impl Position {
    /// Whether, in this battle, the position and the doubts are all that decisions depend on.
    pub fn can_describe(world: &World<'_>) -> bool {
        world.state.units.len() <= MOST_SLOTS
            && world.grid.width.max(world.grid.height) <= NOWHERE.into()
            && world.player.is_none()
            && !world.is_clocked()
            && world.encounter.duel.is_none()
            && world.pack.rules.zones_rely_on < Reliance::Anything
    }

    pub fn of(world: &World<'_>, cast: u16) -> Self {
        let mut position = Self { tiles: [[NOWHERE; 2]; MOST_SLOTS], cast };
        world.state.rosters.iter().flatten().for_each(|&slot| position.put(slot, Some(world.unit(slot).at)));
        position
    }

    #[inline(always)]
    pub fn put(&mut self, slot: Slot, at: Option<Pos>) {
        if let Some(tile) = self.tiles.get_mut(slot.index()) {
            *tile = at.map_or([NOWHERE; 2], |at| [at.x as u8, at.y as u8]);
        }
    }

    /// One past the last slot on the board.
    pub fn slots(&self) -> usize {
        self.tiles.iter().rposition(|&tile| tile != [NOWHERE; 2]).map_or(0, |last| last + 1)
    }
}

impl Hash for Position {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let words: [u64; MOST_SLOTS / 4] = cast(self.tiles);
        words.into_iter().chain([self.cast.into()]).for_each(|word| hasher.write_u64(word));
    }
}
