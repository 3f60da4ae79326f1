//! Stats, traits, named values and the turn order.

use super::Compiler;
use super::context::Context;
use super::formulas::RESERVED_NAMES;
use crate::content::{Side, TurnOrderKind};
use crate::fault::{ContentPath, Fault, Part};
use crate::limits::{DEFAULT_GENERATIONS, DEFAULT_STEPS, DEFAULT_UNITS, GENERATIONS, STATS, STEPS_IN_A_TURN, UNITS};
use crate::pack::{TurnOrder, ZoneOfControl};

pub(super) fn path(key: &str) -> ContentPath {
    ContentPath::of("rules", key)
}

impl Compiler<'_> {
    /// Lays out the columns of a unit's numbers. `None` if there are too many to go on.
    pub(super) fn declare_stats(&mut self) -> Option<()> {
        let rules = &self.content.rules;
        if rules.stats.len() + rules.traits.len() > STATS {
            self.error("too-large", &path("stats"), format!("a pack may have {STATS} stats and traits"));
            return None;
        }
        self.pack.names.stats = ["hp", "move"].into_iter().collect();
        for (index, name) in rules.stats.iter().enumerate() {
            self.declare_column(name, &path("stats").index(index), Part::Value);
        }
        self.pack.rules.stats = self.pack.names.stats.len() as u32;
        for maximum in Vec::from_iter(self.pack.names.stats.iter().map(|name| format!("max_{name}"))) {
            self.pack.names.stats.intern(&maximum);
        }
        self.words = self.pack.names.movements.iter().collect();
        for (name, words) in &rules.traits {
            self.declare_column(name, &path("traits").key(name), Part::Key);
            words.iter().for_each(|word| _ = self.words.intern(word));
        }
        Some(())
    }

    fn declare_column(&mut self, name: &str, path: &ContentPath, part: Part) {
        if name == "terrain" || name == "triggers" || name.starts_with("max_") {
            let message = format!("a stat cannot be called `{name}`, which formulas use for something else");
            self.report(Fault::error("bad-name", path, message).part(part));
            if name.starts_with("max_") {
                return;
            }
        } else if self.pack.names.stats.find(name).is_some() {
            let why = if name == "hp" || name == "move" { "is built in" } else { "is declared twice" };
            self.report(Fault::error("duplicate-id", path, format!("the stat `{name}` {why}")).part(part));
        } else {
            self.check_name(name, part, || path.clone());
        }
        self.pack.names.stats.intern(name);
    }

    pub(super) fn rules(&mut self) {
        let rules = &self.content.rules;
        self.named_values();
        let generations = rules.max_generation.unwrap_or(DEFAULT_GENERATIONS);
        self.pack.rules.max_generation = self.number(generations, 0..=GENERATIONS, || path("max_generation")) as u32;
        let units = rules.max_units.unwrap_or(DEFAULT_UNITS);
        self.pack.rules.max_units = self.number(units, 0..=UNITS, || path("max_units")) as usize;
        let steps = rules.max_steps.unwrap_or(DEFAULT_STEPS);
        self.pack.rules.max_steps = self.number(steps, 1..=STEPS_IN_A_TURN, || path("max_steps")) as u64;
        self.pack.rules.locals = 1;
        self.pack.rules.grid = rules.grid;
        self.pack.rules.turn_order = self.turn_order();
        self.clock();
        self.pack.rules.zone_of_control = rules.zone_of_control.as_ref().map(|zone| {
            let (path, context) = (path("zone_of_control"), Context { dice: false, ..Context::ME });
            ZoneOfControl {
                exerts: self.optional_formula(&zone.exerts, &path, "exerts", context),
                ignores: self.optional_formula(&zone.ignores, &path, "ignores", context),
            }
        });
    }

    fn named_values(&mut self) {
        let rules = &self.content.rules;
        let constants = rules.constants.keys().map(|name| ("constants", name));
        let formulas = rules.formulas.keys().map(|name| ("formulas", name));
        for (kind, name) in constants.chain(formulas).chain(rules.tables.keys().map(|name| ("tables", name))) {
            let at = path(kind).key(name);
            self.check_name(name, Part::Key, || at.clone());
            let is_taken = self.pack.names.stats.find(name).is_some() || rules.constants.contains_key(name);
            if RESERVED_NAMES.contains(&name.as_str()) || (kind == "formulas" && is_taken) {
                self.name_taken(name, &at);
            }
        }
        rules.formulas.keys().for_each(|name| self.check_named_formula(name));
        rules.tables.iter().for_each(|(name, rows)| self.check_table(rows, &path("tables").key(name)));
    }

    pub(super) fn name_taken(&mut self, name: &str, path: &ContentPath) {
        let message = format!("`{name}` already means something else in formulas");
        self.report(Fault::error("bad-name", path, message).part(Part::Key));
    }

    fn turn_order(&mut self) -> TurnOrder {
        let (order, path) = (&self.content.rules.turn_order, path("turn_order"));
        let mut phase_of = [0; Side::ALL.len()];
        match order.kind {
            TurnOrderKind::Initiative if order.by.is_none() => self.missing(&path, "`initiative` needs `by`"),
            TurnOrderKind::Initiative if order.sides.is_some() => self.misplaced(&path, "sides", "under `initiative`"),
            TurnOrderKind::Initiative | TurnOrderKind::Clock => {}
            TurnOrderKind::Phases => {
                // Sides that are left out follow in their usual order.
                let sides = Vec::from_iter(order.sides.iter().flatten().take(Side::ALL.len()).chain(&Side::ALL));
                phase_of = Side::ALL.map(|side| sides.iter().position(|&&listed| listed == side).unwrap_or(0) as u8);
            }
        }
        let by = self.optional_formula(&order.by, &path, "by", Context::ME);
        let extra_turns = order.extra_turns.iter().enumerate().map(|(index, extra)| {
            let path = path.key("extra_turns").index(index);
            (self.formula(&extra.when, &path, "when", Context::ME), self.formula(&extra.by, &path, "by", Context::ME))
        });
        TurnOrder { phase_of, by, extra_turns: extra_turns.collect(), ..TurnOrder::default() }
    }
}
