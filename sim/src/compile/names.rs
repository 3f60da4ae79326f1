//! Ids, names and tags: declaring them, and finding what they refer to.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Compiler;
use crate::content::{Collection, Side};
use crate::fault::{ContentPath, FAULTS_WITH_SUGGESTIONS, Fault, Part, did_you_mean};
use crate::formula::Group;
use crate::ids::{Id, Names, RegionId, StatId, TagId, TriggerId};
use crate::load::use_one_of;
use crate::pack::PackNames;

/// A kind of id that content refers to by name.
pub(super) trait Named: Id {
    const NOUN: &str;

    fn names(all: &PackNames) -> &Names<Self>;
}

macro_rules! named {
    ($($id:ident: $noun:literal in $names:ident,)+) => {$(
        impl Named for crate::ids::$id {
            const NOUN: &str = $noun;

            fn names(all: &PackNames) -> &Names<Self> {
                &all.$names
            }
        }
    )+};
}

named! {
    AbilityId: "ability" in abilities,
    AiId: "AI list" in ai,
    CutsceneId: "cutscene" in cutscenes,
    ItemId: "item" in items,
    MapId: "map" in maps,
    PlayerId: "player" in players,
    RoleId: "unit" in units,
    ScriptId: "script" in scripts,
    StatId: "stat" in stats,
    StatusId: "status" in statuses,
}

/// A tag can be used before the override that declares it is compiled, so uses are checked last.
#[derive(Default)]
pub(super) struct Tags<'c> {
    /// Those that units carry into any encounter.
    pub on_units: BTreeSet<&'c str>,
    on_placements: FxHashSet<&'c str>,
    /// The tags and ids of placements, by encounter. The empty name stands for any encounter.
    placed: BTreeSet<(&'c str, &'c str)>,
    uses: Vec<(TagId, &'c str, ContentPath, Part)>,
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}

/// Help for a name that is like none of those `known`: to use one of them, or else how to `add` it.
pub(super) fn use_or<'n>(known: impl IntoIterator<Item = &'n str>, add: &str) -> String {
    use_one_of(known).map_or_else(|| add.to_owned(), |choice| format!("{choice}, or {add}"))
}

impl<'c> Compiler<'c> {
    pub(super) fn declare_ids(&mut self) {
        let content = self.content;
        self.pack.names = PackNames {
            terrain: self.ids("terrain", &content.terrain),
            maps: self.ids("maps", &content.maps),
            abilities: self.ids("abilities", &content.abilities),
            items: self.ids("items", &content.items),
            statuses: self.ids("statuses", &content.statuses),
            ai: self.ids("ai", &content.ai),
            scripts: self.ids("scripts", &content.scripts),
            units: self.ids("units", &content.units),
            encounters: self.ids("encounters", &content.encounters),
            levels: self.ids("levels", &content.levels),
            cutscenes: self.ids("cutscenes", &content.cutscenes),
            regions: content
                .maps
                .values()
                .flat_map(|map| &map.regions)
                .filter_map(|region| region.id.as_ref())
                .collect(),
            ..PackNames::default()
        };
        self.check_ids("sequences", &content.sequences);
        self.check_ids("squads", &content.squads);
        self.check_ids("equipment", &content.equipment);
        let unit_tags = content.units.values().flat_map(|unit| unit.tags.iter().flatten());
        self.tags
            .on_units
            .extend(unit_tags.chain(content.equipment.values().flat_map(|gear| &gear.tags)).map(String::as_str));
        let encounters = content.encounters.iter().map(|(id, encounter)| (id, &encounter.units));
        for (id, units) in encounters.chain(content.levels.iter().map(|(id, level)| (id, &level.units))) {
            for placement in units {
                self.tags.on_placements.extend(placement.tags.iter().map(String::as_str));
                for tag in placement.tags.iter().chain([&placement.id]) {
                    self.tags.placed.extend([(id.as_str(), tag.as_str()), ("", tag)]);
                }
            }
        }
    }

    fn ids<I, T>(&mut self, collection: &str, definitions: &Collection<T>) -> Names<I> {
        self.check_ids(collection, definitions);
        definitions.keys().collect()
    }

    fn check_ids<T>(&mut self, collection: &str, definitions: &Collection<T>) {
        definitions.keys().for_each(|id| self.check_id(id, Part::Key, || ContentPath::of(collection, id)));
    }

    pub(super) fn check_id(&mut self, id: &str, part: Part, path: impl FnOnce() -> ContentPath) {
        if id.is_empty() || id.contains('.') {
            let message = format!("`{id}` cannot be an id, which is not empty and holds no dot");
            self.report(Fault::error("bad-name", &path(), message).part(part));
        }
    }

    /// Checks a name that formulas will read.
    pub(super) fn check_name(&mut self, name: &str, part: Part, path: impl FnOnce() -> ContentPath) {
        if !is_plain_name(name) {
            let message = format!("`{name}` cannot be a name in formulas");
            let help = "use lower-case letters, digits and `_`, and start with a letter".to_owned();
            self.report(Fault::error("bad-name", &path(), message).part(part).help(help));
        }
    }

    pub(super) fn suggest<'n>(&self, typed: &str, known: impl IntoIterator<Item = &'n str>) -> Option<String> {
        (self.faults.len() < FAULTS_WITH_SUGGESTIONS).then(|| did_you_mean(typed, known)).flatten()
    }

    pub(super) fn unknown(&mut self, what: &str, name: &str, path: &ContentPath, part: Part, help: Option<String>) {
        let message = format!("there is no {what} called `{name}`");
        self.report(Fault::error("unknown-reference", path, message).part(part).help(help));
    }

    pub(super) fn find<I: Named>(&mut self, name: &str, path: impl FnOnce() -> ContentPath) -> Option<I> {
        self.find_at(name, Part::Value, path)
    }

    pub(super) fn find_at<I: Named>(
        &mut self,
        name: &str,
        part: Part,
        path: impl FnOnce() -> ContentPath,
    ) -> Option<I> {
        let found = I::names(&self.pack.names).find(name);
        if found.is_none() {
            self.unknown(I::NOUN, name, &path(), part, self.suggest(name, I::names(&self.pack.names).iter()));
        }
        found
    }

    pub(super) fn find_all<I: Named>(&mut self, list: &[String], path: impl Fn() -> ContentPath) -> Vec<I> {
        list.iter().enumerate().filter_map(|(index, name)| self.find(name, || path().index(index))).collect()
    }

    pub(super) fn definition<T>(
        &mut self,
        what: &str,
        definitions: &'c Collection<T>,
        name: &str,
        path: impl FnOnce() -> ContentPath,
    ) -> Option<(&'c String, &'c T)> {
        let found = definitions.get_key_value(name);
        if found.is_none() {
            self.unknown(what, name, &path(), Part::Value, self.suggest(name, definitions.keys().map(String::as_str)));
        }
        found
    }

    /// The stat that a key names. `or_max` also allows a stat's `max_` value.
    pub(super) fn stat(&mut self, name: &str, or_max: bool, path: impl FnOnce() -> ContentPath) -> Option<StatId> {
        let columns = self.pack.rules.stats as usize * (1 + usize::from(or_max));
        let found = self.pack.names.stats.find(name).filter(|stat| stat.index() < columns);
        if found.is_none() {
            let stats = |count| self.pack.names.stats.iter().take(count);
            let otherwise = || use_or(stats(self.pack.rules.stats as usize), "declare it in `rules.stats`");
            let help = self.suggest(name, stats(columns)).unwrap_or_else(otherwise);
            self.unknown("stat", name, &path(), Part::Key, Some(help));
        }
        found
    }

    /// A region, which inside an encounter must be one of that encounter's map.
    pub(super) fn region(&mut self, name: &str, path: &ContentPath, part: Part) -> Option<RegionId> {
        let map = self.sound_map();
        let is_here = |id: &RegionId| map.is_none_or(|map| map.region(*id).is_some());
        let found = self.pack.names.regions.find(name).filter(is_here);
        if found.is_none() {
            let what = if map.is_some() { "region on this map" } else { "region" };
            let help = self.suggest(name, self.pack.names.regions.iter().filter(|&known| known != name));
            self.unknown(what, name, path, part, help);
        }
        found
    }

    pub(super) fn trigger(&mut self, name: &str, part: Part, path: impl FnOnce() -> ContentPath) -> TriggerId {
        self.check_name(name, part, path);
        self.pack.names.triggers.intern(name)
    }

    /// A use of a tag, or of a placement's id.
    pub(super) fn tag(&mut self, name: &str, path: ContentPath, part: Part) -> TagId {
        let tag = self.pack.names.tags.intern(name);
        self.tags.uses.push((tag, self.encounter.map_or("", |(id, _)| id), path, part));
        tag
    }

    pub(super) fn check_tags(&mut self) {
        for (tag, encounter, path, part) in std::mem::take(&mut self.tags.uses) {
            let (name, tags) = (&self.pack.names.tags[tag], &self.tags);
            if !tags.on_units.contains(name) && !tags.placed.contains(&(encounter, name)) {
                let placed = tags.placed.iter().filter(|placed| placed.0 == encounter).map(|placed| placed.1);
                let help = self.suggest(name, placed.chain(tags.on_units.iter().copied()));
                let place = if encounter.is_empty() { "" } else { " in this encounter" };
                let message = format!("no unit{place} has the tag or id `{name}`");
                self.report(Fault::error("unknown-reference", &path, message).part(part).help(help));
            }
        }
    }

    /// The units that a word stands for. A tag hides a built-in word, which hides an id.
    pub(super) fn group(&mut self, name: &str, path: ContentPath, part: Part) -> Group {
        let is_tag = self.tags.on_units.contains(name) || self.tags.on_placements.contains(name);
        match if is_tag { "" } else { name } {
            "self" => Group::Me,
            "target" => Group::Target,
            "maker" => Group::Maker,
            "summons" => Group::Summons,
            "allies" => Group::Allies,
            "enemies" => Group::Enemies,
            "everyone" => Group::Everyone,
            "player" => Group::Side(Side::Player),
            "enemy" => Group::Side(Side::Enemy),
            "ally" => Group::Side(Side::Ally),
            _ => Group::Tag(self.tag(name, path, part)),
        }
    }
}

impl Group {
    /// Whether it is the same whoever `self` is.
    pub(super) fn is_absolute(self) -> bool {
        matches!(self, Self::Everyone | Self::Side(_) | Self::Tag(_))
    }
}
