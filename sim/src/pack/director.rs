//! Compiled directors: a level's waves, an encounter's duels and its squad.

use crate::content::{Edge, SquadRole, System};
use crate::formula::Formula;
use crate::grid::{Bearing, Pos};
use crate::ids::{AbilityId, AiId, EncounterId, LevelId, MapId, RoleId, Slot};

/// What a battle is played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Encounter(EncounterId),
    Level(LevelId),
}

impl From<EncounterId> for Stage {
    fn from(id: EncounterId) -> Self {
        Self::Encounter(id)
    }
}

impl From<LevelId> for Stage {
    fn from(id: LevelId) -> Self {
        Self::Level(id)
    }
}

#[derive(Debug)]
pub struct Level {
    pub hero: Slot,
    pub waves: Vec<Wave>,
    /// The ticks after which a subwave, or one step of travel, has stalled.
    pub patience: u64,
}

#[derive(Debug)]
pub struct Wave {
    pub distance: u32,
    pub pause: u64,
    pub subwaves: Vec<Vec<Entrance>>,
}

#[derive(Debug)]
pub struct Entrance {
    pub role: RoleId,
    pub count: Option<Formula>,
    pub from: Edge,
}

#[derive(Debug)]
pub struct Duel {
    pub map: MapId,
    pub ticks: u64,
    pub when: Option<Formula>,
    pub gap: i32,
    pub ai: Option<AiId>,
    pub abilities: Vec<AbilityId>,
}

#[derive(Debug)]
pub struct Squad {
    pub system: System,
    pub ai: AiId,
    pub alarm: i32,
    pub leash: i32,
    pub memory: u64,
    pub search: u64,
    pub search_radius: i32,
    pub perimeter: Option<Perimeter>,
    pub roles: Option<Roles>,
}

#[derive(Debug)]
pub struct Perimeter {
    /// The direction of each slot from the hero, one tile long.
    pub slots: Vec<[f64; 2]>,
    pub radius: i32,
    pub slide: i32,
    pub pause: u64,
}

#[derive(Debug)]
pub struct Roles {
    /// Never empty.
    pub priority: Vec<SquadRole>,
    /// By [`SquadRole`].
    pub suits: [Formula; 3],
    pub swap_margin: f64,
    pub swap_cooldown: u64,
    pub distance: i32,
    /// Each with the way that it faces.
    pub points: Vec<(Pos, Bearing)>,
    pub score: Formula,
}
