//! Compiled units and statuses.

use super::{Moments, TagSet};
use crate::content::Stacking;
use crate::fault::ContentPath;
use crate::formula::Formula;
use crate::ids::{AbilityId, AiId, HandlerId, ItemId, MovementId, RangeId, RoleId, ScriptId, StatId, StatusId};

/// A kind of unit, with what it extends, its overrides and its equipment all applied.
#[derive(Debug, Default)]
pub struct Role {
    /// The unit that it is, or overrides.
    pub kind: RoleId,
    /// The name that people see, if it has one.
    pub name: Option<String>,
    pub movement: MovementId,
    /// A value for every column.
    pub stats: Vec<i64>,
    /// Each rolled stat, with what equipment adds to the roll.
    pub rolls: Vec<(StatId, Formula, i64)>,
    pub start: Vec<(StatId, Formula)>,
    pub tags: TagSet,
    pub ai: AiId,
    pub script: Option<ScriptId>,
    pub attack: Option<AbilityId>,
    /// The range that `approach` aims for.
    pub attack_range: RangeId,
    /// Those beside the attack.
    pub abilities: Vec<AbilityId>,
    pub items: Vec<ItemId>,
    pub statuses: Vec<StatusId>,
    pub handlers: Vec<HandlerId>,
    pub listens: Moments,
    /// Whether a new unit needs more than a copy of `stats`.
    pub(crate) needs_outfitting: bool,
    pub path: ContentPath,
}

impl Role {
    #[inline]
    pub fn knows(&self, ability: AbilityId) -> bool {
        self.attack == Some(ability) || self.abilities.contains(&ability)
    }
}

#[derive(Debug)]
pub struct Status {
    pub stats: Vec<(StatId, Formula)>,
    /// The number of its first stat change among those of all statuses.
    pub(crate) first_bonus: u32,
    pub damage: Option<Formula>,
    pub skips_turn: bool,
    pub ai: Option<AiId>,
    pub turns: Option<Formula>,
    pub ticks: Option<Formula>,
    pub ends: Option<Formula>,
    pub stacking: Stacking,
    pub max_stacks: i64,
    pub handlers: Vec<HandlerId>,
    pub listens: Moments,
}
