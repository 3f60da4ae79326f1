//! Compiled encounters.

use rustc_hash::FxHashMap;

use super::{Duel, Level, Moments, Place, Role, Squad, TagSet};
use crate::content::Side;
use crate::grid::{Bearing, Pos};
use crate::ids::{AiId, HandlerId, Id, MapId, RoleId, Slot, Table, TagId};

#[derive(Debug, Default)]
pub struct Encounter {
    pub map: MapId,
    pub max_rounds: u32,
    pub placements: Table<Slot, Placement>,
    pub objectives: Objectives,
    pub handlers: Vec<HandlerId>,
    /// The moments in which those handlers take an interest.
    pub listens: Moments,
    pub level: Option<Box<Level>>,
    pub duel: Option<Box<Duel>>,
    pub squad: Option<Box<Squad>>,
    pub(crate) tagged: FxHashMap<TagId, Vec<Slot>>,
}

impl Encounter {
    /// The placed units with this tag or id, in unit order.
    pub fn placed_with(&self, tag: TagId) -> &[Slot] {
        self.tagged.get(&tag).map_or(&[], Vec::as_slice)
    }

    /// Adds a placement, and files it under its own tags and its role's.
    pub(crate) fn place(&mut self, placement: Placement, roles: &Table<RoleId, Role>) {
        let slot = Slot::new(self.placements.len());
        for &tag in placement.tags.iter().chain(roles.get(placement.role).into_iter().flat_map(|role| &role.tags)) {
            let bearers = self.tagged.entry(tag).or_default();
            bearers.extend((bearers.last() != Some(&slot)).then_some(slot));
        }
        self.placements.push(placement);
    }
}

#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub id: String,
    pub role: RoleId,
    pub side: Side,
    pub at: Pos,
    /// If not empty, the tiles from which its start is drawn.
    pub zone: Vec<Pos>,
    pub facing: Bearing,
    /// Its own tags and its id, beside those of its role.
    pub tags: TagSet,
    pub vital: bool,
    pub hidden: bool,
    pub ai: Option<AiId>,
    pub handlers: Vec<HandlerId>,
    pub listens: Moments,
}

#[derive(Debug, Default)]
pub struct Objectives {
    pub rout: bool,
    pub wait_for_hidden: bool,
    pub kill: Option<TagId>,
    pub survive: Option<u32>,
    pub reach: Option<Arrival>,
    pub protect: Option<TagId>,
}

#[derive(Debug)]
pub struct Arrival {
    pub to: Place,
    pub by: Option<TagId>,
}
