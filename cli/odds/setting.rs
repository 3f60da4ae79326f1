//! Who fights, with what and where.

use anyhow::{Context, Result, bail, ensure};
use tiltyard_sim::battle::{Aim, Refusal};
use tiltyard_sim::content::{Targets, TerrainValue};
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{AbilityId, EncounterId, Id, RoleId, Slot, StatId, TerrainId};
use tiltyard_sim::limits::{MAP_SIDE, ROUNDS};
use tiltyard_sim::odds::{Duel, Effort, Fighter, Odds, OddsError};
use tiltyard_sim::{Battle, Command, Deed, Pack, SeededDice};

use super::Report;
use crate::pack::{Loaded, lookup};

#[derive(clap::Args)]
pub struct Setting {
    /// Take the units, and the events, of this encounter
    #[arg(long, short, value_name = "ID")]
    encounter: Option<String>,

    /// The ability that the attacker uses [default: its attack]
    #[arg(long, value_name = "ID")]
    ability: Option<String>,

    /// The distance between the two [default: the least that the ability reaches]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(1..=MAP_SIDE as i64))]
    distance: Option<i32>,

    /// The terrain under the attacker [default: that of its tile if it is placed, or else the plainest]
    #[arg(long, value_name = "ID")]
    attacker_terrain: Option<String>,

    /// The terrain under the defender
    #[arg(long, value_name = "ID")]
    defender_terrain: Option<String>,

    /// The hp that the attacker starts with
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..))]
    attacker_hp: Option<i64>,

    /// The hp that the defender starts with
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..))]
    defender_hp: Option<i64>,

    /// A status that the attacker starts with; repeat it for more
    #[arg(long, value_name = "ID")]
    attacker_status: Vec<String>,

    /// A status that the defender starts with; repeat it for more
    #[arg(long, value_name = "ID")]
    defender_status: Vec<String>,

    /// The round, for formulas that read it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=ROUNDS))]
    round: u32,

    /// Attack from this tile of the encounter's board as it starts, with everyone else in place
    #[arg(long, value_name = "X,Y", value_parser = lookup::tile, conflicts_with_all = [
        "distance", "attacker_terrain", "defender_terrain", "attacker_hp", "defender_hp", "attacker_status",
        "defender_status",
    ])]
    from: Option<Pos>,
}

/// A kind of unit, or one placement of it.
#[derive(Clone, Copy)]
pub(super) struct Entrant<'p> {
    pub id: &'p str,
    pub role: RoleId,
    pub placement: Option<(EncounterId, Slot)>,
}

impl<'p> Entrant<'p> {
    pub fn kind(pack: &'p Pack, role: RoleId) -> Self {
        Self { id: &pack.names.units[role], role, placement: None }
    }

    pub fn placed(pack: &'p Pack, encounter: EncounterId, slot: Slot) -> Self {
        let placement = &pack.encounters[encounter].placements[slot];
        Self { id: &placement.id, role: placement.role, placement: Some((encounter, slot)) }
    }

    /// In an encounter, its placements go before kinds of the same name.
    fn find(pack: &'p Pack, encounter: Option<EncounterId>, id: &str) -> Result<Self> {
        let placed = encounter.and_then(|at| Some(Self::placed(pack, at, lookup::placement(pack, at, id)?)));
        let known = || pack.names.units.iter().chain(lookup::placement_ids(pack, encounter));
        let found = placed.or_else(|| Some(Self::kind(pack, pack.names.units.find(id)?)));
        found.with_context(|| lookup::unknown("unit", id, known()))
    }
}

impl Setting {
    pub(super) fn encounter(&self, pack: &Pack) -> Result<Option<EncounterId>> {
        self.encounter.as_ref().map(|id| lookup::find("encounter", &pack.names.encounters, id)).transpose()
    }

    pub fn report(&self, loaded: &Loaded, ids: [&str; 2], effort: Effort) -> Result<Report> {
        let pack = &loaded.pack;
        let encounter = self.encounter(pack)?.map_or_else(|| self.encounter_for(pack, ids), |id| Ok(Some(id)))?;
        let entrants = [Entrant::find(pack, encounter, ids[0])?, Entrant::find(pack, encounter, ids[1])?];
        let ability = self.ability(pack, entrants[0])?;
        let ability = ability.with_context(|| format!("`{}` has no attack; name an ability with --ability", ids[0]))?;
        let cannot = || format!("`{}` cannot use `{}` on `{}`", ids[0], &pack.names.abilities[ability], ids[1]);
        if let Some(from) = self.from {
            return self.on_the_board(pack, entrants, ability, from, effort).with_context(cannot);
        }
        let duel = self.duel(loaded, encounter, entrants, ability)?;
        for (entrant, fighter) in entrants.iter().zip([&duel.attacker, &duel.defender]) {
            check_fit(pack, entrant.id, fighter)?;
        }
        let (range, distance) = (pack.abilities[ability].range, duel.distance);
        let odds = match duel.odds(pack, effort) {
            Err(OddsError::Refused(Refusal::OutOfRange)) if !range.holds(distance) => {
                bail!("{}: it reaches from {} to {}, not {distance}", cannot(), range.low, range.high)
            }
            odds => odds.with_context(cannot)?,
        };
        Ok(Report::new(pack, &odds, ability, distance, ids, [duel.attacker.terrain, duel.defender.terrain]))
    }

    /// An encounter is needed only for the ids that are no kind of unit, or for its board.
    fn encounter_for(&self, pack: &Pack, ids: [&str; 2]) -> Result<Option<EncounterId>> {
        let needs_placing = |id: &&str| self.from.is_some() || pack.names.units.find(id).is_none();
        let is_placed = |id: &&str| lookup::placement_ids(pack, None).any(|placed| placed == *id);
        let placed = Vec::from_iter(ids.into_iter().filter(needs_placing).filter(is_placed));
        if placed.is_empty() {
            return Ok(None);
        }
        let encounter = lookup::encounter_placing(pack, &placed)?;
        encounter.with_context(|| format!("no encounter places both `{}` and `{}`", ids[0], ids[1])).map(Some)
    }

    /// The one named, or else the unit's attack, or else its first that is aimed at an enemy.
    pub(super) fn ability(&self, pack: &Pack, attacker: Entrant<'_>) -> Result<Option<AbilityId>> {
        let Some(name) = &self.ability else {
            let role = &pack.roles[attacker.role];
            let mut hostile = role.abilities.iter().copied().filter(|&id| pack.abilities[id].targets == Targets::Enemy);
            return Ok(role.attack.or_else(|| hostile.next()));
        };
        let id = lookup::find("ability", &pack.names.abilities, name)?;
        ensure!(pack.abilities[id].targets != Targets::Empty, "`{name}` is aimed at a tile, so it has no defender");
        Ok(Some(id))
    }

    pub(super) fn duel(
        &self,
        loaded: &Loaded,
        encounter: Option<EncounterId>,
        [attacker, defender]: [Entrant<'_>; 2],
        ability: AbilityId,
    ) -> Result<Duel> {
        Ok(Duel {
            attacker: fighter(loaded, attacker, &self.attacker_terrain, self.attacker_hp, &self.attacker_status)?,
            defender: fighter(loaded, defender, &self.defender_terrain, self.defender_hp, &self.defender_status)?,
            ability,
            distance: self.distance.unwrap_or(loaded.pack.abilities[ability].range.low.max(1)),
            field: plainest(loaded, defender.role),
            round: self.round,
            encounter,
        })
    }

    fn on_the_board(
        &self,
        pack: &Pack,
        entrants: [Entrant<'_>; 2],
        ability: AbilityId,
        from: Pos,
        effort: Effort,
    ) -> Result<Report> {
        let [Some((encounter, attacker)), Some((_, defender))] = entrants.map(|entrant| entrant.placement) else {
            bail!("--from needs the ids of two units that one encounter places");
        };
        let mut battle = Battle::new(pack, encounter, SeededDice::new(effort.seed, 0), ());
        if let Some(fault) = battle.fault() {
            bail!(OddsError::Fault(fault));
        }
        battle.skip_to_round(self.round);
        let (world, command) = (battle.world(), Command { to: from, deed: Deed::Use(ability, Aim::Unit(defender)) });
        let odds = Odds::of(world, attacker, command, effort)?;
        let tiles = [from, if defender == attacker { from } else { world.unit(defender).at }];
        let (distance, terrain) = (world.grid.distance(tiles[0], tiles[1]), tiles.map(|at| world.map.terrain_at(at)));
        Ok(Report::new(pack, &odds, ability, distance, entrants.map(|entrant| entrant.id), terrain))
    }
}

fn fighter(
    loaded: &Loaded,
    entrant: Entrant<'_>,
    terrain: &Option<String>,
    hp: Option<i64>,
    statuses: &[String],
) -> Result<Fighter> {
    let pack = &loaded.pack;
    let underfoot = entrant.placement.and_then(|(encounter, slot)| {
        let encounter = &pack.encounters[encounter];
        let terrain = pack.maps[encounter.map].terrain_at(encounter.placements[slot].at);
        can_stand(pack, entrant.role, terrain).then_some(terrain)
    });
    let named = terrain.as_ref().map(|id| lookup::find("terrain", &pack.names.terrain, id)).transpose()?;
    Ok(Fighter {
        role: entrant.role,
        placement: entrant.placement.map(|(_, slot)| slot),
        terrain: named.or(underfoot).unwrap_or_else(|| plainest(loaded, entrant.role)),
        hp,
        statuses: statuses.iter().map(|id| lookup::find("status", &pack.names.statuses, id)).collect::<Result<_>>()?,
    })
}

pub(super) fn can_stand(pack: &Pack, role: RoleId, terrain: TerrainId) -> bool {
    pack.costs[pack.roles[role].movement][terrain.index()] != 0
}

fn check_fit(pack: &Pack, id: &str, fighter: &Fighter) -> Result<()> {
    let (role, terrain) = (&pack.roles[fighter.role], &pack.names.terrain[fighter.terrain]);
    ensure!(can_stand(pack, fighter.role, fighter.terrain), "`{id}` cannot stand on `{terrain}`");
    let (most, is_rolled) = (role.stats[StatId::HP.index()], role.rolls.iter().any(|roll| roll.0 == StatId::HP));
    let is_fixed = !is_rolled && role.statuses.is_empty() && fighter.statuses.is_empty();
    ensure!(!is_fixed || fighter.hp.is_none_or(|hp| hp <= most), "`{id}` has at most {most} hp");
    Ok(())
}

/// Of the terrain that a unit can stand on, the cheapest, and of that the one whose values do least.
fn plainest(loaded: &Loaded, role: RoleId) -> TerrainId {
    let (pack, movement) = (&loaded.pack, loaded.pack.roles[role].movement);
    let size = |value: &TerrainValue| match value {
        TerrainValue::ForAll(value) => value.abs(),
        TerrainValue::ByMovement(values) => {
            values.get(&pack.names.movements[movement]).map_or(0.0, |value| value.abs())
        }
    };
    let kinds = loaded.content.terrain.values().zip(&pack.costs[movement]).enumerate();
    let open = kinds.filter(|(_, (_, cost))| **cost != 0);
    let ranked = open.map(|(index, (terrain, cost))| {
        // The bits of numbers that are not negative sort as they do. Ground that more can cross breaks a tie.
        let values: f64 = terrain.values.values().map(size).fold(0.0, |sum, value| sum + value);
        (cost, values.to_bits(), std::cmp::Reverse(terrain.cost.len()), index)
    });
    TerrainId::new(ranked.min().map_or(0, |(.., index)| index))
}
