//! Compiled AI lists and boss scripts.

use super::{Place, Program, Reliance};
use crate::fault::ContentPath;
use crate::formula::{Formula, Trend, Yardstick};
use crate::grid::{Pos, Range};
use crate::ids::{AbilityId, ActionId, AiId, ItemId, RangeId, TagId};

/// A list of actions, which lie side by side in [`Pack::actions`](super::Pack::actions).
#[derive(Clone, Copy, Debug, Default)]
pub struct Actions {
    pub start: u32,
    pub end: u32,
}

impl Actions {
    #[inline]
    pub fn ids(self) -> impl ExactSizeIterator<Item = ActionId> + Clone {
        (self.start..self.end).map(ActionId)
    }
}

#[derive(Debug)]
pub struct Action {
    pub verb: Verb,
    pub when: Option<Formula>,
    /// The content's `where`.
    pub only: Option<Formula>,
    pub prefer: Option<Formula>,
    /// The content's `move`.
    pub points: Option<Formula>,
    pub from: Option<Formula>,
    pub weight: Option<Formula>,
    pub detour: Option<u64>,
    /// Whether `where` or `prefer` reads `caught`, which takes work to count.
    pub reads_caught: bool,
    /// Whether they read `spent`, so that the tile to stand on must be found first.
    pub reads_spent: bool,
    /// Whether `where` or `prefer` can fail, and so must not be tried on a target that is out of reach.
    pub can_fail: bool,
    /// Whether either of those two holds.
    pub(crate) needs_a_stand: bool,
    /// `where` and `prefer` again, if they are simple enough.
    pub(crate) yardstick: Option<Yardstick>,
    /// Whether `where` or `prefer` rolls dice.
    pub(crate) rolls_dice: bool,
    /// How an enemy's score goes with its `walk`. Unknown if `where` reads that.
    pub(crate) with_walk: Trend,
    pub(crate) when_relies_on: Reliance,
    /// That of `where` and `prefer`.
    pub(crate) choice_relies_on: Reliance,
    /// That of `from`.
    pub(crate) stand_relies_on: Reliance,
    pub path: ContentPath,
}

impl Action {
    /// Whether a target with no rival is chosen without asking the formulas.
    #[inline(always)]
    pub(crate) fn takes_a_lone_target(&self) -> bool {
        self.only.is_none() && !self.needs_a_stand
    }
}

#[derive(Debug)]
#[repr(u8)] // A tag of its own is quicker to match than one hidden in `route`.
pub enum Verb {
    Attack,
    Use(AbilityId),
    Item(ItemId),
    Approach {
        within: u64,
    },
    Flee,
    Follow {
        unit: Option<TagId>,
        range: RangeId,
    },
    /// `go` and `hold`. Without a place, it is the unit's post.
    Go {
        to: Option<Place>,
        range: RangeId,
    },
    Patrol {
        route: Vec<Pos>,
        range: RangeId,
    },
    KeepDistance(Range),
    Pick(Actions),
    Perform(Program),
    List(AiId),
    EndTurn,
}

impl Verb {
    pub(crate) fn uses_an_ability(&self) -> bool {
        matches!(self, Self::Attack | Self::Use(_) | Self::Item(_))
    }
}

#[derive(Debug)]
pub struct Script {
    pub phases: Vec<Phase>,
}

#[derive(Debug)]
pub struct Phase {
    pub when: Option<Formula>,
    pub program: Program,
    pub moves: Actions,
    pub repeats: bool,
}
