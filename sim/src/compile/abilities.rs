//! Abilities, items and statuses.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Compiler;
use super::context::Context;
use crate::content::{self, NumberOrWord, Stacking, Targets};
use crate::fault::{ContentPath, Fault, Part};
use crate::formula::Given;
use crate::ids::{Id, StatId, StatusId};
use crate::limits::WHOLE_NUMBER;
use crate::pack::{Ability, Item, Op, Status};

impl<'c> Compiler<'c> {
    pub(super) fn abilities(&mut self) {
        let mut blockers: FxHashMap<&str, Vec<StatusId>> = FxHashMap::default();
        for (index, status) in self.content.statuses.values().enumerate() {
            status.blocks.iter().for_each(|tag| blockers.entry(tag).or_default().push(StatusId::new(index)));
        }
        for (id, ability) in &self.content.abilities {
            let blocked_by =
                ability.tags.iter().filter_map(|tag| blockers.get(tag.as_str())).flatten().copied().collect();
            let ability = self.ability(ability, blocked_by, &ContentPath::of("abilities", id));
            self.pack.abilities.push(ability);
        }
    }

    fn ability(&mut self, ability: &'c content::Ability, blocked_by: Vec<StatusId>, path: &ContentPath) -> Ability {
        for (name, value) in &ability.values {
            self.check_name(name, Part::Key, || path.key("values").key(name));
            if let NumberOrWord::Word(word) = value
                && self.word(word).is_none()
            {
                self.unknown("word", word, &path.key("values").key(name), Part::Value, self.suggest_word(word));
            }
        }
        let faults = self.faults.len();
        let program = self.ability_program(ability, path);
        let summon = self.pack.code[program.range()]
            .iter()
            .find_map(|op| if let Op::Summon(id) = op { Some(*id) } else { None });
        let summon = summon.filter(|_| ability.target == Targets::Empty);
        if ability.target == Targets::Empty && summon.is_none() && !self.has_error_since(faults) {
            self.missing(&path.key("effects"), "an ability aimed at an `empty` tile needs a `summon` effect");
        }
        if ability.target == Targets::Empty && ability.range == [0, 0] {
            let message = "this reaches only the tile that its user stands on, which is never `empty`";
            let help = "for the tiles beside it, write `[1, 1]`".to_owned();
            self.report(Fault::warning("unusable-ability", &path.key("range"), message).help(help));
        }
        let range_id = self.range(ability.range, &path.key("range"));
        Ability {
            targets: ability.target,
            range: self.pack.ranges[range_id],
            range_id,
            area: self.distance(ability.area.unwrap_or(0), || path.key("area")),
            cost: self.cost(&ability.cost, || path.key("cost")),
            needs_sight: ability.sight,
            timing: self.timing(ability, path),
            blocked_by,
            summon,
            program,
        }
    }

    pub(super) fn items(&mut self) {
        for (id, item) in &self.content.items {
            let path = ContentPath::of("items", id);
            let ability = self.find(&item.ability, || path.key("ability"));
            let charges = self.number(item.charges.unwrap_or(1), 1..=WHOLE_NUMBER, || path.key("charges"));
            self.pack.items.push(Item { ability: ability.unwrap_or_default(), charges });
        }
    }

    pub(super) fn statuses(&mut self) {
        let tags =
            BTreeSet::from_iter(self.content.abilities.values().flat_map(|ability| &ability.tags).map(String::as_str));
        let mut first_bonus = 0;
        for (id, status) in &self.content.statuses {
            let path = ContentPath::of("statuses", id);
            for (index, tag) in status.blocks.iter().enumerate().filter(|(_, tag)| !tags.contains(tag.as_str())) {
                let message = format!("no ability has the tag `{tag}`");
                let fault = Fault::error("unknown-reference", &path.key("blocks").index(index), message);
                self.report(fault.help(self.suggest(tag, tags.iter().copied())));
            }
            let status = self.status(status, first_bonus, &path);
            first_bonus += status.stats.len() as u32;
            self.pack.statuses.push(status);
        }
    }

    fn status(&mut self, status: &'c content::Status, first_bonus: u32, path: &ContentPath) -> Status {
        let context = Context { given: &[Given::Stacks, Given::Elapsed], ..Context::ME };
        let stats = status.stats.iter().filter_map(|(name, by)| {
            let stat = self.stat(name, true, || path.key("stats").key(name));
            if stat == Some(StatId::HP) {
                self.misplaced(&path.key("stats"), name, "in a status: change `max_hp`, or use `damage`");
            }
            stat.zip(Some(self.formula(by, &path.key("stats"), name, context)))
        });
        let stats = stats.collect();
        let stacks = status.stacking == Stacking::Stack;
        if !stacks && status.max_stacks.is_some() {
            self.misplaced(path, "max_stacks", "unless `stacking` is `stack`");
        }
        let max_stacks = status.max_stacks.unwrap_or(if stacks { WHOLE_NUMBER } else { 1 });
        let handlers = self.events(&status.events, path);
        Status {
            stats,
            first_bonus,
            damage: status.damage.as_ref().map(|damage| self.amount(damage, path, "damage", context)),
            skips_turn: status.skips_turn,
            ai: status.ai.as_ref().and_then(|ai| self.find(ai, || path.key("ai"))),
            turns: self.optional_formula(&status.turns, path, "turns", context),
            ticks: self.optional_formula(&status.ticks, path, "ticks", context),
            ends: status.ends.as_ref().map(|ends| self.percent(ends, path, "ends", context)),
            stacking: status.stacking,
            max_stacks: self.number(max_stacks, 1..=WHOLE_NUMBER, || path.key("max_stacks")),
            listens: self.moments(&handlers),
            handlers,
        }
    }
}
