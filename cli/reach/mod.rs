//! One unit's ranges, targets, path and menu, as text or JSON.

mod menu;

use std::io::{self, Write};

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use tiltyard_sim::battle::{Aim, Stop};
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{AbilityId, Slot, StatId};
use tiltyard_sim::{Battle, Deed};

pub use self::menu::Menu;
use crate::board::{Board, Ranges, Tint};
use crate::table::printable;

#[derive(Serialize)]
pub struct Report {
    encounter: String,
    unit: String,
    at: Pos,
    #[serde(rename = "move")]
    points: i64,
    ability: Option<String>,
    #[serde(flatten)]
    ranges: Ranges,
    targets: Vec<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<Destination>,
    #[serde(skip)]
    slot: Slot,
}

/// A unit that the ability can be used on in this turn.
#[derive(Serialize)]
struct Target {
    unit: String,
    at: Pos,
    /// The cheapest tile to do it from, which the AI would choose.
    from: Pos,
    #[serde(skip)]
    slot: Slot,
}

#[derive(Serialize)]
struct Destination {
    at: Pos,
    cost: u64,
    left: u64,
    path: Vec<Pos>,
    menu: Menu,
}

impl Report {
    pub fn new(
        battle: &mut Battle<'_>,
        encounter: &str,
        unit: Slot,
        ability: Option<AbilityId>,
        to: Option<Pos>,
    ) -> Result<Self> {
        let ranges = Ranges::of(battle, unit, ability);
        let to = to.map(|to| destination(battle, unit, &ranges.tiles, to)).transpose()?;
        let world = battle.world();
        Ok(Self {
            encounter: encounter.to_owned(),
            unit: world.label(unit),
            at: world.unit(unit).at,
            points: world.stat(unit, StatId::MOVE),
            ability: ability.map(|ability| world.pack.names.abilities[ability].to_owned()),
            targets: targets(battle, unit, ability, &ranges.tiles),
            ranges,
            to,
            slot: unit,
        })
    }

    pub fn write(&self, out: &mut impl Write, battle: &Battle<'_>) -> io::Result<()> {
        let (world, path) = (battle.world(), self.to.iter().flat_map(|to| &to.path).copied());
        let board = Board::new(world, self.at).with_ranges(&self.ranges).tint(Tint::Path, path);
        let (unit, encounter) = (printable(&self.unit), printable(&self.encounter));
        write!(out, "{unit} ({}) at {} in {encounter}: move {}", board.mark(self.slot), self.at, self.points)?;
        let ability = self.ability.as_ref().and_then(|name| Some((name, world.pack.names.abilities.find(name)?)));
        match ability.map(|(name, id)| (printable(name), world.pack.abilities[id].range)) {
            Some((name, range)) if range.low == range.high => writeln!(out, ", {name} at range {}\n", range.low),
            Some((name, range)) => writeln!(out, ", {name} at range {} to {}\n", range.low, range.high),
            None => writeln!(out, ", no attack\n"),
        }?;
        board.write(out)?;
        writeln!(out)?;
        board.write_key(out)?;
        writeln!(out)?;
        board.write_units(out)?;
        writeln!(out, "\n{}", if self.targets.is_empty() { "It has no target in this turn." } else { "Targets:" })?;
        for target in &self.targets {
            writeln!(out, "  {} {}, from {}", board.mark(target.slot), printable(&target.unit), target.from)?;
        }
        if let Some(to) = &self.to {
            let path = Vec::from_iter(to.path.iter().map(Pos::to_string)).join(" > ");
            writeln!(out, "\nPath, costing {} with {} left: {path}\n\nMenu at {}:", to.cost, to.left, to.at)?;
            to.menu.write(out)?;
        }
        Ok(())
    }
}

fn targets(battle: &Battle<'_>, unit: Slot, ability: Option<AbilityId>, tiles: &[Stop]) -> Vec<Target> {
    let (world, mut found) = (battle.world(), std::collections::BTreeMap::new());
    for stop in tiles.iter().filter(|tile| tile.can_stop) {
        for deed in battle.menu(unit, stop.at) {
            if let Deed::Use(used, Aim::Unit(slot)) = deed
                && Some(used) == ability
            {
                let target = || Target { unit: world.label(slot), at: world.unit(slot).at, from: stop.at, slot };
                found.entry(slot).or_insert_with(target);
            }
        }
    }
    found.into_values().collect()
}

fn destination(battle: &mut Battle<'_>, unit: Slot, tiles: &[Stop], to: Pos) -> Result<Destination> {
    let world = battle.world();
    let (grid, name) = (world.grid, world.label(unit));
    ensure!(
        grid.contains(to),
        "{to} is off the map, whose tiles go from [0, 0] to [{}, {}]",
        grid.width - 1,
        grid.height - 1
    );
    let Some(stop) = tiles.iter().find(|tile| tile.at == to && tile.can_stop) else {
        let why = match (world.occupant(to), world.cost(world.role(unit).movement, to)) {
            (Some(other), _) => format!("`{}` stands there", world.label(other)),
            (_, None) => format!("it cannot enter `{}`", &world.pack.names.terrain[world.map.terrain_at(to)]),
            _ => format!("no open path costs {} or less", world.stat(unit, StatId::MOVE)),
        };
        bail!("`{name}` cannot move to {to}: {why}");
    };
    let menu = Menu::new(world, unit, &battle.menu(unit, to));
    Ok(Destination { at: to, cost: stop.cost, left: stop.left, path: battle.path(unit, to).unwrap_or_default(), menu })
}
