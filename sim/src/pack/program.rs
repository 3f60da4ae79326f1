//! Compiled effects: flat code with jumps, so that a battle can stop between any two steps.

use std::ops::{BitOr, Range};

use serde::{Deserialize, Serialize};

use super::{Cost, Place};
use crate::content::{Ending, Moment, Side};
use crate::fault::ContentPath;
use crate::formula::{Formula, Group};
use crate::ids::{AiId, CutsceneId, ItemId, RegionId, RoleId, StatId, StatusId, SummonId, TagId, TriggerId};

/// A stretch of [`Pack::code`](super::Pack::code).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Program {
    pub start: u32,
    pub end: u32,
}

impl Program {
    /// The local that holds `dealt`.
    pub const DEALT: usize = 0;

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One step. Jumps name a place in [`Pack::code`](super::Pack::code).
#[derive(Debug)]
pub enum Op {
    Damage(Formula),
    Heal(Formula),
    Change(StatId, Formula),
    Apply(StatusId),
    Cure(StatusId),
    Give(ItemId),
    SetAi(AiId),
    Relocate(Place),
    Push(Formula),
    Summon(SummonId),
    Reveal(TagId),
    Respawn(TagId),
    /// Without a group, the trigger is the battle's.
    Trigger {
        trigger: TriggerId,
        set: bool,
        on: Option<Group>,
    },
    Cutscene(CutsceneId),
    End(Ending),
    Let(usize, Formula),
    /// Zeroes these locals and `dealt`, so that states which differ only in them become equal.
    Forget(Range<usize>),
    Unless {
        test: Formula,
        skip_to: u32,
    },
    Jump(u32),
    /// Counts a local down, and leaves at 0 or once either unit has 0 hp.
    Loop {
        counter: usize,
        exit: u32,
    },
    /// Rolls to hit. A blow is not struck at all once either unit has 0 hp.
    Hit {
        chance: Option<Formula>,
        is_blow: bool,
        raises_event: bool,
        skip_to: u32,
    },
    /// Changes `self` and `target` round.
    Swap,
    /// Runs the code up to `end` with each of the group as `target`, and also as `self` if there was none.
    Each {
        group: Group,
        becomes_me: bool,
        end: u32,
    },
}

#[derive(Debug)]
pub struct Summon {
    pub role: RoleId,
    pub count: Option<Formula>,
    pub limit: Option<usize>,
    pub turns: Option<u32>,
    pub upkeep: Cost,
    pub bound: bool,
    pub side: Option<Side>,
    pub siting: Siting,
    /// False in an event that has no `self`.
    pub has_maker: bool,
    pub intended: bool,
    pub path: ContentPath,
}

impl Summon {
    /// Whether its maker has anything to pay.
    pub(crate) fn has_upkeep(&self) -> bool {
        self.upkeep.iter().any(|&(_, amount)| amount > 0)
    }
}

/// Where new units appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Siting {
    /// At the tile that the ability was aimed at, within its area.
    Aimed {
        area: i32,
    },
    NearMe,
    NearTarget,
    Near(Place),
}

#[derive(Debug)]
pub struct Handler {
    pub on: Moment,
    /// In an encounter, the units that it concerns.
    pub of: Option<Group>,
    pub region: Option<RegionId>,
    pub share: f64,
    pub when: Option<Formula>,
    pub once: bool,
    /// Whether it belongs to an encounter rather than to a unit.
    pub is_shared: bool,
    pub intended: bool,
    pub program: Program,
    pub path: ContentPath,
}

impl Handler {
    /// False for an encounter's own event at the start of a round.
    pub fn has_self(&self) -> bool {
        !(self.is_shared && self.on == Moment::Round && self.of.is_none())
    }
}

/// A set of [`Moment`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Moments(u16);

impl Moments {
    #[inline]
    pub fn has(self, moment: Moment) -> bool {
        self.0 >> moment as u16 & 1 != 0
    }
}

impl BitOr for Moments {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Moment> for Moments {
    fn from_iter<I: IntoIterator<Item = Moment>>(moments: I) -> Self {
        Self(moments.into_iter().fold(0, |set, moment| set | 1 << moment as u16))
    }
}
