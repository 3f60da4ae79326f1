//! The state of each director: a level's march, a duel's bout and a squad's hunt.

use serde::{Deserialize, Serialize};

use super::{UnitId, World, reusable};
use crate::content::{Edge, Side, SquadRole};
use crate::grid::Pos;
use crate::ids::{Id, RoleId, Slot};

reusable! {
    /// How far a level has got. Nothing is marked as cleared: this place in the level is all there is.
    pub struct March {
        /// From 1. It is 0 outside a level.
        pub cycle: u32,
        pub wave: u32,
        pub subwave: u32,
        pub activity: Activity,
        /// The tiles of travel that are left before the wave.
        pub distance: u32,
        /// How far the screen has moved. A unit's place in the whole level is this plus its `x`.
        pub scroll: u64,
        /// The enemies of this subwave that have yet to find a free tile.
        pub waiting: Vec<Entrants>,
        /// The kind of unit that a stalled run could not get past.
        pub obstacle: Option<RoleId>,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    #[default]
    Travel,
    Fight,
    Break,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entrants {
    pub role: RoleId,
    /// Left or right.
    pub from: Edge,
    pub count: u32,
}

/// A duel in progress, with what it must put back.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bout {
    /// The attacker, and then the defender.
    pub fighters: [UnitId; 2],
    /// Their tiles and posts on the map.
    pub places: [(Pos, Pos); 2],
    /// Who has yet to act in the map's round.
    pub waiting: Vec<UnitId>,
}

reusable! {
    /// What a squad knows and is doing.
    pub struct Hunt {
        pub alert: Alert,
        /// The hero's last known position.
        pub last_seen: Pos,
        /// The unit that was seen there.
        pub quarry: UnitId,
        /// Whether any bot sees it now.
        pub is_in_sight: bool,
        /// By [`Slot`]. Only those of enemies mean anything.
        pub bots: Vec<Bot>,
        /// In a perimeter, the bot that attacked last, and when the next may start.
        pub last_strike: Option<(UnitId, u64)>,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Alert {
    #[default]
    Calm,
    Search,
    Combat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bot {
    pub duty: Duty,
    /// When it took up that duty.
    pub since: u64,
    /// Where it started. Its `post` is wherever the squad wants it.
    pub home: Pos,
    /// Where the alarm found it, which is where its leash is tied.
    pub anchor: Pos,
    /// Whether it sees an enemy now.
    pub sees: bool,
    /// Its slot in a perimeter.
    pub place: Option<u8>,
}

/// What a squad has told a bot to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Duty {
    /// It has not been alarmed, and follows its own list.
    #[default]
    Patrol,
    Search,
    Chase,
    /// It keeps to a slot of the perimeter.
    Surround,
    /// It is the one bot of the perimeter that may attack.
    Strike,
    Control,
    Attack,
    Position,
}

impl From<SquadRole> for Duty {
    fn from(role: SquadRole) -> Self {
        [Self::Control, Self::Attack, Self::Position][role as usize]
    }
}

impl Duty {
    pub(crate) fn role(self) -> Option<SquadRole> {
        [SquadRole::Control, SquadRole::Attack, SquadRole::Position].into_iter().find(|&role| self == role.into())
    }
}

impl World<'_> {
    /// Whether this is a level in its travel phase.
    #[inline]
    pub fn is_travelling(&self) -> bool {
        self.encounter.level.is_some() && self.state.march.activity == Activity::Travel
    }

    /// What the squad has on a unit, if it is one of its bots.
    #[inline]
    pub fn bot(&self, slot: Slot) -> Option<&Bot> {
        self.state.hunt.bots.get(slot.index()).filter(|_| self.unit(slot).side == Side::Enemy)
    }

    /// The middle of the place that the player must reach.
    pub fn exit(&self) -> Option<Pos> {
        self.map.centre_of(self.encounter.objectives.reach.as_ref()?.to)
    }
}
