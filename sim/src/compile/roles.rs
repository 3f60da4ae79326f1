//! Units, and the one way in which a summon, a placement or another unit overrides one.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::{Compiler, address, rules};
use crate::content::{self, Equipment, Moment, Unit};
use crate::fault::{ContentPath, Fault, Part};
use crate::formula::Formula;
use crate::grid::Range;
use crate::ids::{AbilityId, Id, MovementId, RoleId, StatId};
use crate::limits::{NESTING, WHOLE_NUMBER};
use crate::pack::Role;

/// Stands for the movement type of a role whose own is at fault.
pub(super) const NO_MOVEMENT: MovementId = MovementId(u32::MAX);

/// A role that has an id but is yet to be compiled. A queue keeps a long chain of summons off the stack.
pub(super) struct Pending<'c> {
    id: RoleId,
    kind: RoleId,
    with: Option<Layer<'c>>,
}

type Layer<'c> = (&'c Unit, ContentPath);

/// The last layer that gives a value, and that layer's path.
fn latest<'l, 'c, T>(
    layers: &'l [Layer<'c>],
    value: impl Fn(&'c Unit) -> &'c Option<T>,
) -> Option<(&'c T, &'l ContentPath)> {
    layers.iter().rev().find_map(|(unit, path)| Some((value(unit).as_ref()?, path)))
}

/// About the bytes that a role takes. Each entry that it inherits counts too, since it is looked up again.
fn weight(role: &Role, layers: &[Layer]) -> usize {
    let listed = role.tags.len() + role.abilities.len() + role.items.len() + role.statuses.len() + role.handlers.len();
    let inherited = layers.iter().map(|(unit, _)| 1 + unit.stats.len() + unit.traits.len()).sum::<usize>();
    size_of::<Role>() + (role.stats.len() + listed + inherited) * size_of::<i64>()
}

impl<'c> Compiler<'c> {
    pub(super) fn reserve_units(&mut self) {
        for _ in &self.content.units {
            let id = self.pack.roles.push(Role::default());
            self.pending_roles.push_back(Pending { id, kind: id, with: None });
        }
    }

    /// The role for the keys `unit` and `with` of `owner`. It is empty until `finish_roles`.
    pub(super) fn role(&mut self, unit: &str, with: Option<&'c Unit>, owner: &ContentPath) -> Option<RoleId> {
        let kind = self.find(unit, || owner.key("unit"))?;
        let Some(with) = with else { return Some(kind) };
        if with.extends.is_some() {
            self.misplaced(&owner.key("with"), "extends", "under `with`: name that unit in `unit`");
        }
        Some(*self.overrides.entry(address(with)).or_insert_with(|| {
            let id = self.pack.roles.push(Role::default());
            self.pending_roles.push_back(Pending { id, kind, with: Some((with, owner.key("with"))) });
            id
        }))
    }

    pub(super) fn finish_roles(&mut self) {
        while let Some(Pending { id, kind, with }) = self.pending_roles.pop_front() {
            if self.budget.is_spent() {
                continue;
            }
            let mut layers = self.ancestry(kind);
            // A unit that lacks something is blamed, and not also those that extend it.
            if let ([(unit @ Unit { extends: None, .. }, path)], None) = (layers.as_slice(), &with) {
                self.check_complete(unit, path);
            }
            layers.extend(with);
            let role = self.merge(kind, &layers);
            self.afford(weight(&role, &layers), &role.path);
            self.pack.roles[id] = role;
        }
    }

    /// The unit and all that it extends, the most basic first.
    fn ancestry(&mut self, kind: RoleId) -> Vec<Layer<'c>> {
        let units = &self.content.units;
        let mut next = units.get_index(kind.index());
        let mut layers: Vec<Layer<'c>> = Vec::new();
        while let Some((id, unit)) = next {
            if let Some(start) = layers.iter().position(|layer| std::ptr::eq(layer.0, unit)) {
                self.circle(layers[start..].iter().map(|layer| layer.1.clone()).collect());
                break;
            }
            let path = ContentPath::of("units", id);
            next = unit.extends.as_ref().and_then(|base| self.definition("unit", units, base, || path.key("extends")));
            layers.push((unit, path));
            if layers.len() > NESTING && next.take().is_some() {
                let message = format!("units may extend each other {NESTING} deep");
                self.error("too-deep", &layers[0].1.key("extends"), message);
            }
        }
        layers.reverse();
        layers
    }

    fn check_complete(&mut self, unit: &Unit, path: &ContentPath) {
        for (key, is_given) in [("movement", unit.movement.is_some()), ("ai", unit.ai.is_some())] {
            if !is_given {
                self.missing(path, format!("a unit needs `{key}`, unless it `extends` another"));
            }
        }
        let misspells_hp = unit.stats.keys().any(|name| self.pack.names.stats.find(name).is_none());
        if !unit.stats.contains_key("hp") && !unit.roll.contains_key("hp") && !misspells_hp {
            self.missing(&path.key("stats"), "a unit needs `hp` in its `stats`");
        }
    }

    fn merge(&mut self, kind: RoleId, layers: &[Layer<'c>]) -> Role {
        let mut role = Role {
            kind,
            name: latest(layers, |unit| &unit.name).map(|(name, _)| name.clone()),
            stats: vec![0; self.pack.names.stats.len()],
            path: layers[layers.len() - 1].1.clone(),
            ..Role::default()
        };
        let movement = latest(layers, |unit| &unit.movement);
        role.movement = movement
            .and_then(|(name, at)| self.movement(name, &at.key("movement"), Part::Value))
            .unwrap_or(NO_MOVEMENT);
        layers.iter().for_each(|(unit, path)| self.apply_numbers(&mut role, unit, path));
        self.apply_references(&mut role, layers);
        if let Some((ids, at)) = latest(layers, |unit| &unit.equipment) {
            for (index, id) in ids.iter().enumerate() {
                let path = || at.key("equipment").index(index);
                if let Some((id, gear)) = self.definition("equipment", &self.content.equipment, id, path) {
                    self.equip(&mut role, gear, &ContentPath::of("equipment", id));
                }
            }
        }
        let stats = self.pack.rules.stats as usize;
        role.stats[StatId::HP.index()] = role.stats[StatId::HP.index()].max(1);
        role.stats.copy_within(..stats, stats);
        let mut seen = FxHashSet::from_iter(role.attack);
        role.abilities.retain(|&ability| seen.insert(ability));
        role.attack_range = match role.attack {
            Some(attack) => self.pack.abilities[attack].range_id,
            None => self.range_id(Range::ADJACENT),
        };
        // A script's phase changes at the start of a turn.
        role.listens = self.moments(&role.handlers) | role.script.iter().map(|_| Moment::TurnStart).collect();
        role.needs_outfitting = role.rolls.len() + role.start.len() + role.items.len() + role.statuses.len() > 0;
        role
    }

    fn apply_numbers(&mut self, role: &mut Role, unit: &'c Unit, path: &ContentPath) {
        for (name, &value) in &unit.stats {
            let at = || path.key("stats").key(name);
            let Some(stat) = self.stat(name, false, at) else { continue };
            let least = match stat {
                StatId::HP => 1,
                StatId::MOVE => 0,
                _ => -WHOLE_NUMBER,
            };
            role.stats[stat.index()] = self.number(value, least..=WHOLE_NUMBER, at);
            role.rolls.retain(|roll| roll.0 != stat);
        }
        for (stat, roll) in self.stat_formulas(&unit.roll, path, "roll") {
            role.rolls.retain(|roll| roll.0 != stat);
            role.rolls.push((stat, roll, 0));
        }
        for (stat, start) in self.stat_formulas(&unit.start, path, "start") {
            role.start.retain(|start| start.0 != stat);
            role.start.push((stat, start));
        }
        self.apply_traits(role, &unit.traits, path);
    }

    fn stat_formulas(
        &mut self,
        formulas: &IndexMap<String, content::Formula>,
        owner: &ContentPath,
        key: &str,
    ) -> Vec<(StatId, Formula)> {
        let compile = |(name, source): (&String, _)| {
            let path = owner.key(key);
            self.stat(name, false, || path.key(name)).zip(Some(self.formula(source, &path, name, Context::ME)))
        };
        formulas.iter().filter_map(compile).collect()
    }

    fn apply_traits(&mut self, role: &mut Role, traits: &IndexMap<String, String>, owner: &ContentPath) {
        let declared = &self.content.rules.traits;
        for (name, word) in traits {
            let path = owner.key("traits").key(name);
            let Some(words) = declared.get(name) else {
                self.unknown("trait", name, &path, Part::Key, self.suggest(name, declared.keys().map(String::as_str)));
                continue;
            };
            if !words.contains(word) {
                let fault =
                    Fault::error("unknown-value", &path, format!("`{word}` is not one of the words of `{name}`"));
                let help = self.suggest(word, words.iter().map(String::as_str));
                self.report(fault.related(&rules::path("traits").key(name), "they are listed here").help(help));
            } else if let Some((column, word)) = self.pack.names.stats.find(name).zip(self.word(word)) {
                role.stats[column.index()] = word;
            }
        }
    }

    fn apply_references(&mut self, role: &mut Role, layers: &[Layer<'c>]) {
        if let Some((id, at)) = latest(layers, |unit| &unit.ai) {
            role.ai = self.find(id, || at.key("ai")).unwrap_or_default();
        }
        if let Some((id, at)) = latest(layers, |unit| &unit.script) {
            role.script = self.find(id, || at.key("script"));
        }
        if let Some((id, at)) = latest(layers, |unit| &unit.attack) {
            role.attack = self.find(id, || at.key("attack"));
        }
        if let Some((ids, at)) = latest(layers, |unit| &unit.abilities) {
            role.abilities = self.find_all(ids, || at.key("abilities"));
        }
        if let Some((ids, at)) = latest(layers, |unit| &unit.items) {
            role.items = self.find_all(ids, || at.key("items"));
        }
        if let Some((ids, at)) = latest(layers, |unit| &unit.statuses) {
            role.statuses = self.find_all(ids, || at.key("statuses"));
        }
        if let Some((tags, _)) = latest(layers, |unit| &unit.tags) {
            self.apply_tags(role, tags);
        }
        if let Some((effects, at)) = latest(layers, |unit| &unit.on_death) {
            role.handlers.extend(self.on_death(effects, at));
        }
        if let Some((events, at)) = latest(layers, |unit| &unit.events) {
            role.handlers.extend(self.events(events, at));
        }
    }

    fn apply_tags(&mut self, role: &mut Role, tags: &'c [String]) {
        self.tags.on_units.extend(tags.iter().map(String::as_str));
        role.tags.extend(tags.iter().map(|tag| self.pack.names.tags.intern(tag)));
    }

    /// Checks every piece of equipment, whether or not anyone wears it.
    pub(super) fn equipment(&mut self) {
        for (id, gear) in &self.content.equipment {
            let mut dummy = Role { stats: vec![0; self.pack.names.stats.len()], ..Role::default() };
            self.equip(&mut dummy, gear, &ContentPath::of("equipment", id));
        }
    }

    fn equip(&mut self, role: &mut Role, gear: &'c Equipment, path: &ContentPath) {
        for (name, &bonus) in &gear.stats {
            let bonus = self.number(bonus, -WHOLE_NUMBER..=WHOLE_NUMBER, || path.key("stats").key(name));
            let Some(stat) = self.stat(name, false, || path.key("stats").key(name)) else { continue };
            let rolled = role.rolls.iter_mut().find(|roll| roll.0 == stat);
            let value = rolled.map_or(&mut role.stats[stat.index()], |roll| &mut roll.2);
            *value = (*value + bonus).clamp(-WHOLE_NUMBER, WHOLE_NUMBER);
        }
        self.apply_traits(role, &gear.traits, path);
        self.apply_tags(role, &gear.tags);
        let attack = gear.attack.as_ref().and_then(|id| self.find(id, || path.key("attack")));
        role.attack = attack.or(role.attack);
        role.abilities.extend(self.find_all::<AbilityId>(&gear.abilities, || path.key("abilities")));
        role.handlers.extend(self.events(&gear.events, path));
    }
}
