//! What a game draws: the board, the units, their ranges and the odds.

use indexmap::IndexMap;
use serde::Serialize;

use super::command::{find_unit, illegal};
use super::game::find;
use super::{Command, Error, Match};
use crate::battle::{Aim, Deed, Stop};
use crate::content::{GridKind, Side};
use crate::grid::Pos;
use crate::ids::{Slot, StatId};
use crate::odds::{Effort, Fate, Odds, OddsError};
use crate::state::{Mark, World};

/// The tiles that units stand on just now: in a duel, those of its lane.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Board {
    pub grid: GridKind,
    pub width: i32,
    pub height: i32,
    /// A symbol for each tile.
    pub rows: Vec<String>,
    /// The id of the terrain that each symbol stands for.
    pub terrain: IndexMap<char, String>,
}

/// A unit on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unit {
    /// A placed unit's id, or for any other its kind and a number, as in `wolf#15`. No two units ever share one.
    pub id: String,
    /// Its id among the pack's `units`.
    pub kind: String,
    pub side: Side,
    pub at: Pos,
    pub hp: i64,
    pub max_hp: i64,
    /// `move`, and each stat of the rules.
    pub stats: IndexMap<String, i64>,
    /// The stacks of each.
    pub statuses: IndexMap<String, i64>,
    /// The charges left of each.
    pub items: IndexMap<String, i64>,
    /// In real time, in degrees.
    pub facing: Option<i64>,
}

/// What may come of a command.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// False if there were too many ways to count, so that the odds come from samples.
    pub exact: bool,
    pub user: Prospect,
    /// The unit aimed at, unless that is the user.
    pub target: Option<Prospect>,
}

/// What may become of one unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prospect {
    pub unit: String,
    pub hp_before: i64,
    pub dies: f64,
    pub mean_hp: f64,
    /// Each hp that it can be left with, from the highest down, and its chance.
    pub hp: Vec<(i64, f64)>,
    /// The chance of bearing each status afterwards.
    pub statuses: IndexMap<String, f64>,
}

impl Match {
    pub fn board(&self) -> Board {
        let (world, mut terrain) = (self.world(), IndexMap::new());
        let (grid, pack) = (world.grid, world.pack);
        let mut symbol = |x, y| {
            let id = world.map.terrain_at(Pos::new(x, y));
            terrain.entry(pack.terrain[id].symbol).or_insert_with(|| pack.names.terrain[id].to_owned());
            pack.terrain[id].symbol
        };
        let rows = (0..grid.height).map(|y| (0..grid.width).map(|x| symbol(x, y)).collect()).collect();
        Board { grid: grid.kind, width: grid.width, height: grid.height, rows, terrain }
    }

    /// The units on the board, in the order in which they were placed or made.
    pub fn units(&self) -> Vec<Unit> {
        self.world().everyone().map(|slot| Unit::of(self.world(), slot)).collect()
    }

    pub fn unit(&self, id: &str) -> Result<Unit, Error> {
        Ok(Unit::of(self.world(), find_unit(self.world(), id)?))
    }

    pub fn unit_at(&self, tile: Pos) -> Option<Unit> {
        let world = self.world();
        world.grid.contains(tile).then(|| world.occupant(tile)).flatten().map(|slot| Unit::of(world, slot))
    }

    /// The blue range: every tile that a unit can enter, the cheapest first. It need not be that unit's turn.
    pub fn reach(&mut self, unit: &str) -> Result<Vec<Stop>, Error> {
        let unit = find_unit(self.world(), unit)?;
        Ok(self.with_battle(|battle| battle.reach(unit)))
    }

    /// The red range: every tile that an ability, or else the unit's attack, reaches after a move. It is empty if the
    /// unit cannot use that now.
    pub fn threat(&mut self, unit: &str, ability: Option<&str>) -> Result<Vec<Pos>, Error> {
        let (world, unit) = (self.world(), find_unit(self.world(), unit)?);
        let named = ability.map(|name| find("ability", &world.pack.names.abilities, name)).transpose()?;
        let ability = named.or(world.role(unit).attack);
        Ok(ability.and_then(|ability| self.with_battle(|battle| battle.threat(unit, ability).ok())).unwrap_or_default())
    }

    /// A cheapest path from a unit's tile to `to`, both included, if that is in its reach.
    pub fn path(&mut self, unit: &str, to: Pos) -> Result<Option<Vec<Pos>>, Error> {
        let (unit, is_on_map) = (find_unit(self.world(), unit)?, self.world().grid.contains(to));
        Ok(is_on_map.then(|| self.with_battle(|battle| battle.path(unit, to))).flatten())
    }

    /// The odds of a legal command, counters and all, if it lands at once. They give nothing away about the dice, and
    /// leave out a duel that the command may open.
    pub fn odds(&self, command: &Command) -> Result<Forecast, Error> {
        let (world, me) = (self.world(), self.active()?);
        let command = command.resolve(world, me)?;
        let odds = Odds::of(world, me, command, Effort::default()).map_err(|error| match error {
            OddsError::Refused(why) => illegal(world, me, why),
            OddsError::Fault(fault) => Error::Fault(fault),
        })?;
        let target = match command.deed {
            Deed::Use(_, Aim::Unit(target)) | Deed::Item(_, Aim::Unit(target)) if target != me => Some(target),
            _ => None,
        };
        Ok(Forecast {
            exact: odds.samples.is_none(),
            user: Prospect::of(world, me, odds.attacker),
            target: target.map(|target| Prospect::of(world, target, odds.defender)),
        })
    }
}

impl Unit {
    fn of(world: &World<'_>, slot: Slot) -> Self {
        let (names, marks, unit) = (&world.pack.names, &world.state.marks, world.unit(slot));
        let stats = (StatId::MOVE.0..world.pack.rules.stats).map(StatId);
        Self {
            id: world.label(slot),
            kind: names.units[world.role(slot).kind].to_owned(),
            side: unit.side,
            at: unit.at,
            hp: world.stat(slot, StatId::HP),
            max_hp: world.max_hp(slot),
            stats: stats.map(|id| (names.stats[id].to_owned(), world.stat(slot, id))).collect(),
            statuses: (marks.statuses(slot))
                .map(|id| (names.statuses[id].to_owned(), marks.get(slot, Mark::Stacks(id))))
                .collect(),
            items: (marks.items(slot))
                .map(|id| (names.items[id].to_owned(), marks.get(slot, Mark::Charges(id))))
                .collect(),
            facing: world.is_clocked().then(|| world.pulse(slot).facing.degrees()),
        }
    }
}

impl Prospect {
    fn of(world: &World<'_>, slot: Slot, fate: Fate) -> Self {
        let names = &world.pack.names.statuses;
        Self {
            unit: world.label(slot),
            hp_before: world.stat(slot, StatId::HP),
            dies: fate.death(),
            mean_hp: fate.mean_hp(),
            statuses: fate.statuses.iter().map(|&(id, chance)| (names[id].to_owned(), chance)).collect(),
            hp: fate.hp,
        }
    }
}
