//! Endless levels, and the duels that use the same kind of lane.

use super::Compiler;
use super::context::Context;
use super::roles::NO_MOVEMENT;
use crate::content::{self, Edge, Side};
use crate::fault::{ContentPath, Fault, Part};
use crate::grid::Pos;
use crate::ids::{Id, MapId, RoleId, Slot};
use crate::limits::{DEFAULT_DUEL_GAP, DEFAULT_ROUNDS, ENTRANTS, ROUNDS, WAVE_DISTANCE};
use crate::pack::{Duel, Encounter, Entrance, Level, Wave};

impl<'c> Compiler<'c> {
    pub(super) fn levels(&mut self) {
        for (id, level) in &self.content.levels {
            let path = ContentPath::of("levels", id);
            self.require_clock(true, "a level", &path);
            let map = self.enter_stage(id, &level.map, &path);
            let mut stage = Encounter { map, max_rounds: u32::MAX - 1, ..Encounter::default() };
            self.place_units(&level.units, &path, &mut stage);
            stage.handlers = self.shared_events(&level.events, &path);
            stage.listens = self.moments(&stage.handlers);
            self.expectations(&level.expect, &path);
            let level = self.level(level, &path);
            if level.hero.index() < stage.placements.len() {
                stage.placements[level.hero].vital = true;
            }
            stage.level = Some(Box::new(level));
            self.finish_roles();
            self.pack.levels.push(stage);
        }
        self.encounter = None;
    }

    fn level(&mut self, level: &'c content::Level, path: &ContentPath) -> Level {
        let units = path.key("units");
        let hero = level.units.iter().position(|unit| unit.side == Side::Player && !unit.hidden);
        if hero.is_none() {
            let message = "no `player` unit starts on the board, so the level has no hero";
            self.report(Fault::error("empty-side", &units, message).part(Part::Key));
        }
        for (index, _) in level.units.iter().enumerate().filter(|(_, unit)| unit.side == Side::Enemy && !unit.hidden) {
            self.error("unknown-value", &units.index(index).key("side"), "a level's enemies come in its `waves`");
        }
        if level.waves.len() < 2 {
            let message = "this level has nothing to repeat: wave 0 is the introduction, and comes only once";
            let fault = Fault::error("nothing-to-repeat", &path.key("waves"), message).part(Part::Key);
            self.report(fault.help("give it at least two waves".to_owned()));
        }
        let round = self.pack.rules.pace.round;
        let pause = self.ticks(level.pause, 1, round, path, "break");
        let rounds = self.number(level.max_rounds.unwrap_or(DEFAULT_ROUNDS), 1..=ROUNDS, || path.key("max_rounds"));
        let waves = level.waves.iter().enumerate();
        Level {
            hero: Slot::new(hero.unwrap_or(0)),
            waves: waves.map(|(index, wave)| self.wave(wave, pause, &path.key("waves").index(index))).collect(),
            patience: rounds as u64 * round,
        }
    }

    fn wave(&mut self, wave: &'c content::Wave, pause: u64, path: &ContentPath) -> Wave {
        let list = path.key("subwaves");
        if wave.subwaves.is_empty() {
            self.error("empty-subwave", &list, "this wave has no subwave");
        }
        let mut subwaves = Vec::new();
        for (index, entrances) in wave.subwaves.iter().enumerate() {
            if entrances.is_empty() {
                self.error("empty-subwave", &list.index(index), "this subwave has no enemy");
            }
            let entrance = |(nth, entrance)| self.entrance(entrance, &list.index(index).index(nth));
            subwaves.push(entrances.iter().enumerate().filter_map(entrance).collect());
        }
        Wave {
            distance: self.number(wave.distance, 1..=WAVE_DISTANCE, || path.key("distance")) as u32,
            pause: self.ticks(wave.pause, 1, pause, path, "break"),
            subwaves,
        }
    }

    fn entrance(&mut self, entrance: &'c content::Entrance, path: &ContentPath) -> Option<Entrance> {
        let count = self.optional_formula(&entrance.count, path, "count", Context { me: None, ..Context::ME });
        if let Some(content::Formula::Number(count)) = entrance.count
            && (!(1.0..=ENTRANTS as f64).contains(&count) || count.fract() != 0.0)
        {
            let message = format!("this must be whole, from 1 to {ENTRANTS}, not {count}");
            self.error("bad-number", &path.key("count"), message);
        }
        let role = self.role(&entrance.unit, entrance.with.as_deref(), path)?;
        self.finish_roles();
        self.check_entry(role, entrance.from, path);
        Some(Entrance { role, count, from: entrance.from })
    }

    /// An enemy must be able to stand somewhere in each half of the screen that it comes in on.
    fn check_entry(&mut self, role: RoleId, from: Edge, path: &ContentPath) {
        let movement = self.pack.roles[role].movement;
        let Some(map) = self.sound_map().filter(|_| movement != NO_MOVEMENT) else { return };
        let is_open = |tile: Pos| self.pack.costs[movement][map.terrain_at(tile).index()] != 0;
        let is_open_column = |x| (0..map.grid.height).any(|y| is_open(Pos::new(x, y)));
        // A middle column belongs to both halves.
        let width = map.grid.width;
        let (has_left, has_right) = ((0..(width + 1) / 2).any(is_open_column), (width / 2..width).any(is_open_column));
        if (from != Edge::Right && !has_left) || (from != Edge::Left && !has_right) {
            self.error("barred-terrain", &path.key("unit"), "this unit cannot stand on any tile where it comes in");
        }
    }

    pub(super) fn duel(&mut self, duel: &'c content::Duel, path: &ContentPath) -> Duel {
        self.require_clock(false, "a duel", path);
        let map = self.find::<MapId>(&duel.map, || path.key("map"));
        if let Some(lane) = map.filter(|map| !self.broken_maps[map.index()]).map(|map| &self.pack.maps[map]) {
            if lane.grid.width < 2 {
                self.error("wrong-length", &path.key("map"), "a lane is at least two tiles wide");
            } else if lane.regions.iter().any(|region| region.latches) {
                self.error("bad-region", &path.key("map"), "a duel's lane cannot have a region that latches");
            }
        }
        Duel {
            map: map.unwrap_or_default(),
            ticks: self.ticks(Some(duel.ticks), 1, 1, path, "ticks"),
            when: self.optional_formula(&duel.when, path, "when", Context::PAIR),
            gap: self.distance(duel.gap.unwrap_or(DEFAULT_DUEL_GAP), || path.key("gap")).max(1),
            ai: duel.ai.as_ref().and_then(|ai| self.find(ai, || path.key("ai"))),
            abilities: self.find_all(&duel.abilities, || path.key("abilities")),
        }
    }
}
