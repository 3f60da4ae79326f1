//! A battle's state: plain data that can be cloned, hashed and saved.

mod board;
mod clock;
mod director;
mod marks;
mod muster;
mod nearness;
mod portrait;
mod ranked;
mod regions;
mod sight;
mod world;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

pub use clock::{Clock, Pulse, Timed, Timer, WindUp};
pub use director::{Activity, Alert, Bot, Bout, Duty, Entrants, Hunt, March};
pub use marks::{Mark, Marks};
pub(crate) use muster::SlotSet;
pub(crate) use portrait::Portrait;
pub(crate) use ranked::Ranked;
pub use sight::Cone;
pub use world::World;

use crate::content::{Ending, Side};
use crate::grid::Pos;
use crate::ids::{AiId, HandlerId, RoleId, Slot, SummonId};
use crate::pack::{Moments, Program};

/// Declares a struct whose `clone_from` reuses its buffers, as a derived one does not.
macro_rules! reusable {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* $visibility:vis $field:ident: $kind:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub struct $name { $($(#[$doc])* $visibility $field: $kind,)+ }

        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)+
            }
        }
    };
}
use reusable;

reusable! {
    pub struct State {
        /// By [`Slot`].
        pub units: Vec<Unit>,
        /// A row for each slot, with a column for each [`StatId`](crate::ids::StatId).
        pub stats: Vec<i64>,
        pub marks: Marks,
        /// The units on the board in each camp, in unit order. While effects run, it may still hold the newly dead.
        pub rosters: [Vec<Slot>; 2],
        /// How many units of each side are on the board.
        pub present: [u32; Side::ALL.len()],
        pub vacant: Vec<Slot>,
        pub births: u32,
        pub round: u32,
        pub turns: u64,
        /// Who has yet to act in this round, the next one last.
        pub waiting: Vec<UnitId>,
        /// Whose turn has begun and awaits a command.
        pub active: Option<UnitId>,
        pub work: Work,
        /// Whether each camp has lost a vital unit.
        pub broken: [bool; 2],
        /// The ending that an effect has called for.
        pub ending: Option<Ending>,
        pub runaway: Option<Runaway>,
        pub outcome: Option<Outcome>,
        pub clock: Clock,
        pub march: March,
        pub hunt: Hunt,
        pub bout: Option<Bout>,
    }
}

reusable! {
    /// What is left to do of the effects in hand. It is empty between commands.
    pub struct Work {
        /// The innermost is last.
        pub frames: Vec<Frame>,
        pub reactions: VecDeque<Reaction>,
        /// Units whose hp has touched 0.
        pub wounded: Vec<Slot>,
        /// Units that have left the board, in the order in which their deaths take effect.
        pub graves: Vec<Slot>,
        /// Each grave takes two steps: its events, then its bound summons. This counts those taken.
        pub burial_steps: usize,
        /// The bits of each local value.
        pub locals: Vec<u64>,
        /// The tile that an ability was aimed at.
        pub aim: Pos,
        /// How many units the ability's area has caught beside its target.
        pub bystanders: u32,
    }
}

/// A list of effects in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    /// What is left of it.
    pub program: Program,
    pub me: Slot,
    pub target: Slot,
}

/// An event that waits for the effects before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reaction {
    pub handler: HandlerId,
    pub me: Slot,
    pub target: Slot,
    pub dealt: i64,
}

/// One unit for all time, even after its slot has gone to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct UnitId {
    pub slot: Slot,
    /// Its place in unit order, from 0.
    pub birth: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unit {
    pub at: Pos,
    /// Where it appeared.
    pub post: Pos,
    pub role: RoleId,
    pub ai: AiId,
    pub side: Side,
    pub presence: Presence,
    /// Whether it has any status.
    pub is_afflicted: bool,
    /// Whether its slot is free for another unit.
    pub is_gone: bool,
    pub listens: Moments,
    pub birth: u32,
    pub generation: u32,
    /// The turns that it has finished.
    pub turns: u32,
    /// Who hurt it last: at first, itself.
    pub attacker: UnitId,
    /// The terms on which it was made.
    pub terms: Option<SummonId>,
    /// Its maker, while that one has a slot.
    pub maker: Link,
    /// The ends of the list of the units that it has made, in unit order.
    pub summons: [Link; 2],
    /// Its neighbours in its maker's list.
    pub siblings: [Link; 2],
}

/// A slot or none, in half the space of an `Option`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Link(u32);

impl Link {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn to(slot: Slot) -> Self {
        Self(slot.0 + 1)
    }

    #[inline]
    pub fn get(self) -> Option<Slot> {
        self.0.checked_sub(1).map(Slot)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    #[default]
    Hidden,
    OnBoard,
    /// Waiting on the map while others duel.
    Aside,
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Win,
    Loss,
    Timeout,
    Runaway,
    /// A level could not get past a subwave, or its hero could not walk on.
    Stalled,
}

/// Why a battle is a runaway.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Runaway {
    /// This summon passed `max_generation`.
    Generations(SummonId),
    /// This summon would have passed `max_units`.
    Crowd(SummonId),
    /// One turn passed `max_steps`, while these events kept setting each other off.
    Loop(Vec<HandlerId>),
}

impl Slot {
    /// The owner of the marks that belong to no unit.
    pub const BATTLE: Self = Self(u32::MAX);
}

impl Work {
    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.frames.len() | self.reactions.len() | self.wounded.len() | self.graves.len() == 0
    }

    /// Once it is done, forgets what only the effects needed, so that states which differ in that become equal.
    #[inline(always)]
    pub(crate) fn tidy(&mut self) {
        (self.locals[Program::DEALT], self.aim, self.bystanders) = (0, Pos::default(), 0);
    }
}

impl State {
    /// Back to before any unit was placed, keeping the buffers.
    pub(crate) fn clear(&mut self, locals: usize) {
        self.clone_from(&Self::default());
        self.work.locals.resize(locals, 0);
    }
}
