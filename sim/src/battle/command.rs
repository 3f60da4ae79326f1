//! What a unit can be told to do, and why it may be refused.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::grid::Pos;
use crate::ids::{AbilityId, ActionId, ItemId, Slot};

/// One turn: a move, which may be to the unit's own tile, and then a deed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Command {
    pub to: Pos,
    pub deed: Deed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    #[default]
    Wait,
    /// The attack, or another ability.
    Use(AbilityId, Aim),
    Item(ItemId, Aim),
    /// The effects of a `perform` action. Only the AI may do this.
    Perform(ActionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    Unit(Slot),
    Tile(Pos),
}

/// A tile that a unit can enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Stop {
    pub at: Pos,
    pub cost: u64,
    /// The movement left there, which a zone of control takes away.
    pub left: u64,
    /// False where an ally stands, since the unit can only pass through.
    pub can_stop: bool,
}

macro_rules! refusals {
    ($($name:ident => $text:literal,)+) => {
        /// Why a command is not legal, or an AI action has failed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Refusal {
            $(#[doc = $text] $name,)+
        }

        impl Refusal {
            pub const ALL: &[Self] = &[$(Self::$name,)+];
        }

        impl fmt::Display for Refusal {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$name => $text,)+
                })
            }
        }
    };
}

refusals! {
    NobodysTurn => "no turn has begun",
    OutOfReach => "it cannot stop on that tile",
    WrongTarget => "that is not a target for the ability",
    WhenIsFalse => "`when` is false",
    Unknown => "it does not have the ability",
    NoCharges => "it has none of the item",
    Blocked => "a status blocks the ability",
    CannotPay => "it cannot pay",
    AtLimit => "it has as many summons as it may",
    OutOfRange => "no target is in range",
    NonePassed => "nothing passes `where`",
    NoFreeTile => "no tile is free",
    NobodyThere => "there is no such unit on the board",
    NoWay => "there is no way there, or it is too far",
    Arrived => "it is there already",
    WouldNotMove => "it would not move",
    CoolingDown => "the ability is cooling down",
    HoldsFire => "its squad has not let it attack",
    StepOrDeed => "in real time a unit either steps or acts",
    AllFailed => "all of its actions failed",
}

impl std::error::Error for Refusal {}
