//! Encounters: placements and objectives.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Compiler;
use super::roles::NO_MOVEMENT;
use crate::content::{self, Side};
use crate::fault::{ContentPath, Fault, Part};
use crate::grid::{Bearing, Pos};
use crate::ids::{Id, MapId, MovementId, Slot, TagId};
use crate::limits::{DEFAULT_ROUNDS, ROUNDS};
use crate::pack::{Arrival, Encounter, Objectives, Placement};

impl<'c> Compiler<'c> {
    pub(super) fn encounters(&mut self) {
        for (id, encounter) in &self.content.encounters {
            let path = ContentPath::of("encounters", id);
            let map = self.enter_stage(id, &encounter.map, &path);
            let compiled = self.encounter(encounter, map, &path);
            self.pack.encounters.push(compiled);
            self.expectations(&encounter.expect, &path);
        }
        self.encounter = None;
    }

    /// Makes an encounter or a level the one against whose map and placements all else is checked.
    pub(super) fn enter_stage(&mut self, id: &'c str, map: &str, path: &ContentPath) -> MapId {
        let map = self.find::<MapId>(map, || path.key("map"));
        self.encounter = Some((id, map.filter(|map| !self.broken_maps[map.index()])));
        map.unwrap_or_default()
    }

    fn encounter(&mut self, encounter: &'c content::Encounter, map: MapId, path: &ContentPath) -> Encounter {
        let mut compiled = Encounter { map, ..Encounter::default() };
        self.place_units(&encounter.units, path, &mut compiled);
        compiled.objectives = self.objectives(&encounter.objectives, &compiled, &path.key("objectives"));
        self.check_sides(encounter, &compiled.objectives, &path.key("units"));
        let rounds =
            encounter.max_rounds.unwrap_or(DEFAULT_ROUNDS.max(compiled.objectives.survive.unwrap_or(0).into()));
        compiled.max_rounds = self.number(rounds, 1..=ROUNDS, || path.key("max_rounds")) as u32;
        if compiled.objectives.survive.is_some_and(|rounds| rounds > compiled.max_rounds) {
            let message = "this is past `max_rounds`, so it can never be met";
            self.error("bad-number", &path.key("objectives").key("survive"), message);
        }
        compiled.handlers = self.shared_events(&encounter.events, path);
        compiled.listens = self.moments(&compiled.handlers);
        compiled.duel = encounter.duel.as_ref().map(|duel| Box::new(self.duel(duel, &path.key("duel"))));
        compiled.squad = encounter.squad.as_ref().and_then(|id| self.named_squad(id, &path.key("squad"))).map(Box::new);
        self.finish_roles();
        compiled
    }

    pub(super) fn place_units(&mut self, units: &'c [content::Placement], owner: &ContentPath, into: &mut Encounter) {
        let path = owner.key("units");
        self.check_clashes(units, &path);
        for (index, placement) in units.iter().enumerate() {
            let placed = self.placement(placement, &path.index(index));
            let inherited = self.pack.roles.get(placed.role).map_or(0, |role| role.tags.len());
            if !self.afford(inherited * size_of::<(TagId, Vec<Slot>)>(), &path) {
                return;
            }
            into.place(placed, &self.pack.roles);
        }
    }

    /// No two placements may have one id, or start on one tile.
    fn check_clashes(&mut self, placements: &[content::Placement], path: &ContentPath) {
        let (mut ids, mut tiles) = (FxHashMap::default(), FxHashMap::default());
        for (index, content::Placement { id, at, hidden, .. }) in placements.iter().enumerate() {
            let mut clash = |code, key, first: usize, message| {
                let fault = Fault::error(code, &path.index(index).key(key), message);
                self.report(fault.related(&path.index(first).key(key), "the other is here"));
            };
            if let Some(first) = ids.insert(id, index) {
                clash("duplicate-id", "id", first, format!("two units here have the id `{id}`"));
            }
            if let Some(tile) = at.filter(|_| !hidden)
                && let Some(first) = tiles.insert(tile, index)
            {
                clash(
                    "stacked-units",
                    "at",
                    first,
                    format!("`{}` and `{id}` both start on {tile:?}", placements[first].id),
                );
            }
        }
    }

    fn check_sides(&mut self, encounter: &content::Encounter, objectives: &Objectives, path: &ContentPath) {
        let starts = |side| encounter.units.iter().any(|unit| unit.side == side && !unit.hidden);
        let ends_at_once = objectives.rout && !objectives.wait_for_hidden;
        for (name, is_empty) in [("player", !starts(Side::Player)), ("enemy", !starts(Side::Enemy) && ends_at_once)] {
            if is_empty {
                let message = format!("no `{name}` unit starts on the board, so the battle is over before it begins");
                self.report(Fault::error("empty-side", path, message).part(Part::Key));
            }
        }
    }

    fn placement(&mut self, placement: &'c content::Placement, path: &ContentPath) -> Placement {
        self.check_id(&placement.id, Part::Value, || path.key("id"));
        let role = self.role(&placement.unit, placement.with.as_deref(), path);
        self.finish_roles();
        let movement = role.map(|role| self.pack.roles[role].movement).filter(|&movement| movement != NO_MOVEMENT);
        let at = placement.at.and_then(|tile| self.tile(tile, &path.key("at")));
        if let Some((at, movement)) = at.zip(movement).filter(|_| !placement.hidden) {
            self.check_footing(at, movement, path);
        }
        let zone =
            placement.zone.as_ref().map(|region| self.zone(region, movement, &path.key("zone"))).unwrap_or_default();
        match (placement.at, &placement.zone) {
            (Some(_), Some(_)) => self.misplaced(path, "zone", "beside `at`"),
            (None, None) => self.missing(path, "a placement needs `at`, or else `zone`"),
            _ => {}
        }
        let mut handlers = Vec::from_iter(self.on_death(&placement.on_death, path));
        handlers.extend(self.events(&placement.events, path));
        Placement {
            id: placement.id.clone(),
            role: role.unwrap_or_default(),
            side: placement.side,
            at: at.or(zone.get(zone.len() / 2).copied()).unwrap_or_default(),
            zone,
            facing: Bearing::new(placement.facing.unwrap_or(0)),
            tags: placement.tags.iter().chain([&placement.id]).map(|tag| self.pack.names.tags.intern(tag)).collect(),
            vital: placement.vital,
            hidden: placement.hidden,
            ai: placement.ai.as_ref().and_then(|ai| self.find(ai, || path.key("ai"))),
            listens: self.moments(&handlers),
            handlers,
        }
    }

    fn check_footing(&mut self, at: Pos, movement: MovementId, path: &ContentPath) {
        let Some(terrain) = self.sound_map().map(|map| map.terrain_at(at)) else { return };
        if self.pack.costs[movement][terrain.index()] == 0 {
            let (terrain, movement) = (&self.pack.names.terrain[terrain], &self.pack.names.movements[movement]);
            let message = format!("{at} is `{terrain}`, which `{movement}` cannot enter");
            let fault = Fault::error("barred-terrain", &path.key("at"), message);
            self.report(fault.related(&ContentPath::of("terrain", terrain).key("cost"), "it has no cost here"));
        }
    }

    fn zone(&mut self, name: &str, movement: Option<MovementId>, path: &ContentPath) -> Vec<Pos> {
        let region = self.region(name, path, Part::Value);
        let area = self.sound_map().zip(region).and_then(|(map, id)| Some((map.region(id)?.shape.clone(), map.grid)));
        if area.is_some_and(|(shape, grid)| !self.afford_tiles(&shape, grid, path)) {
            return Vec::new();
        }
        let Some(((map, region), movement)) = self.sound_map().zip(region).zip(movement) else { return Vec::new() };
        let is_open = |&pos: &Pos| self.pack.costs[movement][map.terrain_at(pos).index()] != 0;
        let tiles = Vec::from_iter(
            map.region(region).into_iter().flat_map(|region| region.shape.tiles(map.grid)).filter(is_open),
        );
        if tiles.is_empty() {
            self.error("barred-terrain", path, format!("this unit cannot stand on any tile of `{name}`"));
        }
        if self.afford(tiles.capacity() * size_of::<Pos>(), path) { tiles } else { Vec::new() }
    }

    fn objectives(
        &mut self,
        objectives: &content::Objectives,
        encounter: &Encounter,
        path: &ContentPath,
    ) -> Objectives {
        Objectives {
            rout: objectives.rout.unwrap_or(true),
            wait_for_hidden: objectives.wait_for_hidden,
            kill: objectives.kill.as_ref().map(|name| self.placed_tag(name, encounter, &path.key("kill"))),
            protect: objectives.protect.as_ref().map(|name| self.placed_tag(name, encounter, &path.key("protect"))),
            survive: objectives.survive.map(|rounds| self.number(rounds, 1..=ROUNDS, || path.key("survive")) as u32),
            reach: objectives.reach.as_ref().map(|reach| Arrival {
                to: self.place(&reach.to, &path.key("reach").key("to")),
                by: reach.by.as_ref().map(|name| self.tag(name, path.key("reach").key("by"), Part::Value)),
            }),
        }
    }

    /// A tag that some placed unit must have.
    fn placed_tag(&mut self, name: &str, encounter: &Encounter, path: &ContentPath) -> TagId {
        let tag = self.pack.names.tags.intern(name);
        if encounter.placed_with(tag).is_empty() {
            let known = BTreeSet::from_iter(encounter.tagged.keys().map(|&tag| &self.pack.names.tags[tag]));
            let fault =
                Fault::error("unknown-reference", path, format!("no unit placed here has the tag or id `{name}`"));
            self.report(fault.help(self.suggest(name, known)));
        }
        tag
    }
}
