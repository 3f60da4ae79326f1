//! Two units alone on an open field, whether or not any encounter places them.

use super::{Effort, Exchange, Odds, OddsError, Rolls, Trial};
use crate::battle::{Aim, Battle, Command, Deed, Refusal};
use crate::content::{Side, Targets};
use crate::grid::Pos;
use crate::ids::{AbilityId, EncounterId, RoleId, Slot, StatusId, TerrainId};
use crate::limits::MAP_SIDE;
use crate::pack::{Encounter, Map, Objectives, Pack, Placement};
use crate::paths::Paths;
use crate::state::UnitId;

/// The open tiles on every side of the two, to be pushed to or summoned on.
const MARGIN: i32 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duel {
    pub attacker: Fighter,
    pub defender: Fighter,
    /// The attacker must have it. If it is aimed at allies, the two are on one side.
    pub ability: AbilityId,
    /// At least 1.
    pub distance: i32,
    /// The terrain of all other tiles.
    pub field: TerrainId,
    /// What formulas read as `round`.
    pub round: u32,
    /// The encounter whose events apply, and whose placements the fighters may be.
    pub encounter: Option<EncounterId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fighter {
    pub role: RoleId,
    /// The placement whose side, tags and events it has.
    pub placement: Option<Slot>,
    pub terrain: TerrainId,
    /// Replaces the hp that it appears with, up to its maximum.
    pub hp: Option<i64>,
    /// Added to those that it appears with.
    pub statuses: Vec<StatusId>,
}

impl Duel {
    pub fn odds(&self, pack: &Pack, effort: Effort) -> Result<Odds, OddsError> {
        if !(1..=MAP_SIDE as i32).contains(&self.distance) {
            return Err(OddsError::Refused(Refusal::OutOfRange));
        }
        let tiles = [Pos::new(MARGIN, MARGIN), Pos::new(MARGIN + self.distance, MARGIN)];
        let (map, encounter) = (self.map(pack, tiles), self.encounter(pack, tiles));
        let units = [0, 1].map(|birth| UnitId { slot: Slot(birth), birth });
        let command = Command { to: tiles[0], deed: Deed::Use(self.ability, Aim::Unit(units[1].slot)) };
        let open = |battle: &mut Trial<'_>| {
            let dice = std::mem::take(&mut battle.dice);
            battle.restart(dice);
            battle.skip_to_round(self.round);
            for (fighter, unit) in [&self.attacker, &self.defender].into_iter().zip(units) {
                if !battle.world().is_present(unit) {
                    return Err(Refusal::NobodyThere);
                }
                battle.condition(unit.slot, fighter.hp, &fighter.statuses);
            }
            battle.check(units[0].slot, command)
        };
        let mut battle = Battle::staged(pack, &encounter, &map, Rolls::default(), (), Paths::default());
        Exchange { open: &open, command, units }.odds(&mut battle, effort)
    }

    fn map(&self, pack: &Pack, tiles: [Pos; 2]) -> Map {
        Map::painted(pack, self.distance + 1 + 2 * MARGIN, 1 + 2 * MARGIN, |pos| {
            Some(match pos {
                _ if pos == tiles[1] => self.defender.terrain,
                _ if pos == tiles[0] => self.attacker.terrain,
                _ => self.field,
            })
        })
    }

    fn encounter(&self, pack: &Pack, tiles: [Pos; 2]) -> Encounter {
        let source = self.encounter.map(|id| &pack.encounters[id]);
        let mut encounter = Encounter {
            max_rounds: self.round,
            objectives: Objectives::default(),
            handlers: source.map(|source| source.handlers.clone()).unwrap_or_default(),
            listens: source.map(|source| source.listens).unwrap_or_default(),
            ..Encounter::default()
        };
        let fighters = [&self.attacker, &self.defender];
        let placed = fighters.map(|fighter| source?.placements.get(fighter.placement?));
        let sides = sides(placed.map(|placed| Some(placed?.side)), pack.abilities[self.ability].targets);
        for index in 0..2 {
            let role = &pack.roles[fighters[index].role];
            let unplaced = || Placement { id: pack.names.units[role.kind].to_owned(), ..Placement::default() };
            let placement = Placement {
                role: fighters[index].role,
                side: sides[index],
                at: tiles[index],
                zone: Vec::new(),
                hidden: false,
                ..placed[index].map_or_else(unplaced, Placement::clone)
            };
            encounter.place(placement, &pack.roles);
        }
        encounter
    }
}

/// Keeps the sides that the two were placed on, as far as the ability allows.
fn sides(placed: [Option<Side>; 2], targets: Targets) -> [Side; 2] {
    let is_hostile = targets != Targets::Ally;
    let facing = |side: Side| match (is_hostile, side) {
        (false, side) => side,
        (true, Side::Enemy) => Side::Player,
        (true, _) => Side::Enemy,
    };
    let attacker = placed[0].or(placed[1].map(facing)).unwrap_or(Side::Player);
    [attacker, placed[1].filter(|side| side.is_hostile_to(attacker) == is_hostile).unwrap_or(facing(attacker))]
}
