//! Commands by name, and their translation to and from the engine's.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Error;
use super::game::find;
use crate::battle::{self, Aim, Deed, Refusal};
use crate::grid::Pos;
use crate::ids::Slot;
use crate::state::World;

/// What the game tells a match. Each `to` is the tile that the unit moves to first; without one, it stays put.
///
/// In real time a unit either steps or acts: a step is a `Wait` on a neighbouring tile.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Begins the turn of one of the units that [`Status::Choose`](super::Status::Choose) offers.
    Choose {
        unit: String,
    },
    /// Moves, and does nothing more.
    Wait {
        to: Option<Pos>,
    },
    Attack {
        to: Option<Pos>,
        target: Target,
    },
    Use {
        to: Option<Pos>,
        ability: String,
        target: Target,
    },
    Item {
        to: Option<Pos>,
        item: String,
        target: Target,
    },
    /// Leaves this turn to the AI.
    Auto,
}

/// A unit's id or, for an ability that summons, a tile.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a target: a unit's id, or a tile as [x, y]")]
pub enum Target {
    Unit(String),
    Tile(Pos),
}

impl From<&str> for Target {
    fn from(unit: &str) -> Self {
        Self::Unit(unit.to_owned())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit(unit) => f.write_str(unit),
            Self::Tile(tile) => tile.fmt(f),
        }
    }
}

impl Command {
    pub fn to(&self) -> Option<Pos> {
        match self {
            Self::Wait { to } | Self::Attack { to, .. } | Self::Use { to, .. } | Self::Item { to, .. } => *to,
            Self::Choose { .. } | Self::Auto => None,
        }
    }

    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Attack { target, .. } | Self::Use { target, .. } | Self::Item { target, .. } => Some(target),
            Self::Choose { .. } | Self::Wait { .. } | Self::Auto => None,
        }
    }

    pub(super) fn named(world: &World<'_>, me: Slot, battle::Command { to, deed }: battle::Command) -> Self {
        let (to, names) = (Some(to), &world.pack.names);
        let target = |aim| match aim {
            Aim::Unit(unit) => Target::Unit(world.label(unit)),
            Aim::Tile(tile) => Target::Tile(tile),
        };
        match deed {
            Deed::Wait => Self::Wait { to },
            Deed::Use(id, aim) if world.role(me).attack == Some(id) => Self::Attack { to, target: target(aim) },
            Deed::Use(id, aim) => Self::Use { to, ability: names.abilities[id].to_owned(), target: target(aim) },
            Deed::Item(id, aim) => Self::Item { to, item: names.items[id].to_owned(), target: target(aim) },
            Deed::Perform(_) => Self::Auto,
        }
    }

    /// Looks up the names. Whether the result is legal is for the engine to say.
    pub(super) fn resolve(&self, world: &World<'_>, me: Slot) -> Result<battle::Command, Error> {
        let names = &world.pack.names;
        let aim = |target: &Target| match target {
            Target::Unit(unit) => find_unit(world, unit).map(Aim::Unit),
            Target::Tile(tile) => Ok(Aim::Tile(*tile)),
        };
        let deed = match self {
            Self::Wait { .. } => Deed::Wait,
            Self::Attack { target, .. } => {
                Deed::Use(world.role(me).attack.ok_or_else(|| illegal(world, me, Refusal::Unknown))?, aim(target)?)
            }
            Self::Use { ability, target, .. } => Deed::Use(find("ability", &names.abilities, ability)?, aim(target)?),
            Self::Item { item, target, .. } => Deed::Item(find("item", &names.items, item)?, aim(target)?),
            Self::Choose { .. } | Self::Auto => return Err(Error::NotNow("that is not a move or a deed")),
        };
        Ok(battle::Command { to: self.to().unwrap_or(world.unit(me).at), deed })
    }
}

pub(super) fn illegal(world: &World<'_>, unit: Slot, why: Refusal) -> Error {
    Error::Illegal { unit: world.label(unit), why }
}

pub(super) fn find_unit(world: &World<'_>, id: &str) -> Result<Slot, Error> {
    let is_it = |&slot: &Slot| world.placement(slot).map_or_else(|| world.label(slot) == id, |placed| placed.id == id);
    world.everyone().find(is_it).ok_or_else(|| {
        let ids = Vec::from_iter(world.everyone().map(|slot| world.label(slot)));
        Error::unknown("unit on the board", id, ids.iter().map(String::as_str))
    })
}
