//! A compiled pack: checked, with its names resolved to indices. Only this can start a battle.

mod action;
mod clock;
mod director;
mod encounter;
mod map;
mod player;
mod program;
mod role;
mod tags;

use std::sync::{Arc, OnceLock};

pub use action::{Action, Actions, Phase, Script, Verb};
pub use clock::{Pace, Sight, Timing};
pub use director::{Duel, Entrance, Level, Perimeter, Roles, Squad, Stage, Wave};
pub use encounter::{Arrival, Encounter, Objectives, Placement};
pub use map::{Map, Place, Region, Terrain};
pub use player::Player;
pub use program::{Handler, Moments, Op, Program, Siting, Summon};
pub use role::{Role, Status};
pub use tags::TagSet;

use crate::chains::Intent;
use crate::content::{GridKind, Side, Targets};
use crate::cutscene::Scene;
use crate::fault::ContentPath;
use crate::formula::Formula;
use crate::grid::Range;
use crate::ids::{
    AbilityId, ActionId, AiId, CutsceneId, EncounterId, HandlerId, ItemId, LevelId, MapId, MovementId, Names, PlayerId,
    RangeId, RegionId, RoleId, ScriptId, SiteId, StatId, StatusId, SummonId, Table, TagId, TerrainId, TriggerId,
};

/// Its parts depend on one another, so to vary a pack, compile other content and leave these fields as they are.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Pack {
    pub names: PackNames,
    pub rules: Rules,
    pub terrain: Table<TerrainId, Terrain>,
    /// The cost of entering each kind of terrain, 0 where barred. A last entry bars a map's border.
    pub costs: Table<MovementId, Vec<u32>>,
    pub maps: Table<MapId, Map>,
    pub ranges: Table<RangeId, Range>,
    pub abilities: Table<AbilityId, Ability>,
    pub items: Table<ItemId, Item>,
    pub statuses: Table<StatusId, Status>,
    pub actions: Table<ActionId, Action>,
    pub ai: Table<AiId, Actions>,
    pub scripts: Table<ScriptId, Script>,
    /// First the pack's units, in order, and then those with overrides.
    pub roles: Table<RoleId, Role>,
    pub summons: Table<SummonId, Summon>,
    pub handlers: Table<HandlerId, Handler>,
    /// Every list of effects, end to end.
    pub code: Vec<Op>,
    pub encounters: Table<EncounterId, Encounter>,
    /// Each is an encounter with a [`Level`].
    pub levels: Table<LevelId, Encounter>,
    /// First those that are built in.
    pub players: Table<PlayerId, Player>,
    pub cutscenes: Table<CutsceneId, Scene>,
    pub sites: Table<SiteId, ContentPath>,
    /// The moments that any event waits for.
    pub moments: Moments,
    /// Worked out at the first runaway.
    pub(crate) intent: OnceLock<Intent>,
    /// Its address tells this pack from every other.
    pub(crate) identity: Arc<()>,
}

/// How much of a battle a formula's value depends on, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reliance {
    /// The roles of the units that it is asked about.
    Roles,
    /// Also who they are, and where everyone stands.
    Position,
    #[default]
    Anything,
}

impl Pack {
    pub fn stage(&self, stage: impl Into<Stage>) -> &Encounter {
        match stage.into() {
            Stage::Encounter(id) => &self.encounters[id],
            Stage::Level(id) => &self.levels[id],
        }
    }

    /// Every encounter, and then every level.
    pub fn stages(&self) -> impl Iterator<Item = (Stage, &Encounter)> {
        let encounters = self.encounters.iter().map(|(id, encounter)| (id.into(), encounter));
        encounters.chain(self.levels.iter().map(|(id, level)| (id.into(), level)))
    }
}

/// The ids that the author wrote.
#[derive(Debug, Default)]
pub struct PackNames {
    /// Stats, then their `max_` values, then traits.
    pub stats: Names<StatId>,
    pub terrain: Names<TerrainId>,
    pub movements: Names<MovementId>,
    pub maps: Names<MapId>,
    pub regions: Names<RegionId>,
    pub abilities: Names<AbilityId>,
    pub items: Names<ItemId>,
    pub statuses: Names<StatusId>,
    pub ai: Names<AiId>,
    pub scripts: Names<ScriptId>,
    pub units: Names<RoleId>,
    pub encounters: Names<EncounterId>,
    pub levels: Names<LevelId>,
    pub cutscenes: Names<CutsceneId>,
    pub players: Names<PlayerId>,
    pub tags: Names<TagId>,
    pub triggers: Names<TriggerId>,
}

#[derive(Debug, Default)]
pub struct Rules {
    /// How many stats there are, `hp` and `move` included.
    pub stats: u32,
    pub grid: GridKind,
    pub turn_order: TurnOrder,
    pub pace: Pace,
    pub sight: Option<Sight>,
    pub zone_of_control: Option<ZoneOfControl>,
    pub(crate) zones_rely_on: Reliance,
    pub max_generation: u32,
    pub max_units: usize,
    pub max_steps: u64,
    /// The most local values that any list of effects needs at once.
    pub locals: usize,
}

impl Rules {
    /// The column of a stat's `max_` value.
    #[inline]
    pub fn max_of(&self, stat: StatId) -> StatId {
        StatId(stat.0 + self.stats)
    }
}

#[derive(Debug, Default)]
pub struct TurnOrder {
    /// Sides with a lower number act first. Under initiative they are all equal.
    pub phase_of: [u8; Side::ALL.len()],
    pub by: Option<Formula>,
    /// Each is whether a unit gets the turn, and its place in the order.
    pub extra_turns: Vec<(Formula, Formula)>,
    pub(crate) relies_on: Reliance,
    /// Whether each unit has one turn, placed by `by` alone, which cannot fail.
    pub(crate) is_plain: bool,
}

impl TurnOrder {
    #[inline]
    pub fn has_phases(&self) -> bool {
        self.phase_of != [0; Side::ALL.len()]
    }
}

#[derive(Debug)]
pub struct ZoneOfControl {
    pub exerts: Option<Formula>,
    pub ignores: Option<Formula>,
}

/// Amounts of stats to pay.
pub type Cost = Vec<(StatId, i64)>;

#[derive(Debug)]
pub struct Ability {
    pub targets: Targets,
    pub range: Range,
    pub range_id: RangeId,
    pub area: i32,
    pub cost: Cost,
    pub needs_sight: bool,
    pub timing: Timing,
    /// The statuses that forbid it.
    pub blocked_by: Vec<StatusId>,
    /// For an ability aimed at a tile, the summon that decides which tiles are free.
    pub summon: Option<SummonId>,
    pub program: Program,
}

impl Ability {
    /// Whether, in turns, whoever has it can always use it.
    #[inline(always)]
    pub(crate) fn is_free(&self) -> bool {
        (self.blocked_by.len() | self.cost.len() == 0) & self.summon.is_none()
    }
}

#[derive(Debug)]
pub struct Item {
    pub ability: AbilityId,
    pub charges: i64,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Player, Self::Enemy, Self::Ally];

    /// The hostility table: sides in one camp are friends, and the two camps are enemies.
    #[inline]
    pub fn camp(self) -> usize {
        match self {
            Self::Player | Self::Ally => 0,
            Self::Enemy => 1,
        }
    }

    #[inline]
    pub fn hostile_camp(self) -> usize {
        self.camp() ^ 1
    }

    pub fn is_hostile_to(self, other: Self) -> bool {
        self.camp() != other.camp()
    }
}
