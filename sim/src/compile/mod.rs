//! From content to a [`Pack`]. Every check of meaning that can stop a pack from running is made here.
//!
//! After a fault the compiler goes on with a harmless stand-in, so that one mistake hides no other.

mod abilities;
mod actions;
mod budget;
mod clock;
mod context;
mod effects;
mod encounters;
mod events;
mod expectations;
mod fields;
mod formulas;
mod levels;
mod maps;
mod names;
mod players;
mod reliance;
mod roles;
mod rules;
mod slips;
mod squads;
mod tables;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::budget::Budget;
use self::names::Tags;
use crate::content::{self, Content, FORMAT};
use crate::fault::{ContentPath, Fault, Part};
use crate::grid::Range;
use crate::ids::{HandlerId, MapId, Names, RangeId, RoleId, WordId};
use crate::limits::{MAP_SIDE, WHOLE_NUMBER};
use crate::pack::{Cost, Pack};

/// Any distance past this covers every map, so longer ones are cut down to it.
const FARTHEST: i64 = 2 * MAP_SIDE as i64 + 1;

impl Pack {
    /// The pack, unless the content has an error, and every fault found.
    pub fn compile(content: &Content) -> (Option<Self>, Vec<Fault>) {
        let mut compiler = Compiler::new(content);
        compiler.compile();
        ((!compiler.has_error_since(0)).then_some(compiler.pack), compiler.faults)
    }
}

struct Compiler<'c> {
    content: &'c Content,
    pack: Pack,
    faults: Vec<Fault>,
    /// How many faults have been met, counting those that are not listed again.
    faults_met: usize,
    budget: Budget,
    /// What is inlined in many places is still reported once.
    reported: FxHashSet<(&'static str, ContentPath, Part, String)>,
    /// Movement types, then the words of traits. In a formula, each is its index plus 1.
    words: Names<WordId>,
    terrain_values: FxHashMap<&'c str, Arc<[f64]>>,
    /// The names under any ability's `values`.
    ability_values: FxHashSet<&'c str>,
    tags: Tags<'c>,
    /// The encounter being compiled, and its map if that is sound.
    encounter: Option<(&'c str, Option<MapId>)>,
    /// For each map, whether it has a fault that makes checks against its tiles meaningless.
    broken_maps: Vec<bool>,
    /// The values that `let` has named, by their index. A loop's counter has no name.
    locals: Vec<&'c str>,
    /// The named formulas, tables and sequences that are being written out, innermost last.
    expanding: Vec<ContentPath>,
    used_sequences: FxHashSet<&'c str>,
    /// By the address of their content, so that what is inherited or inlined is compiled once.
    handlers: FxHashMap<usize, HandlerId>,
    overrides: FxHashMap<usize, RoleId>,
    pending_roles: VecDeque<roles::Pending<'c>>,
    range_ids: FxHashMap<Range, RangeId>,
}

impl<'c> Compiler<'c> {
    fn new(content: &'c Content) -> Self {
        Self {
            content,
            pack: Pack::default(),
            faults: Vec::new(),
            faults_met: 0,
            budget: Budget::default(),
            reported: FxHashSet::default(),
            words: Names::default(),
            terrain_values: FxHashMap::default(),
            ability_values: content.abilities.values().flat_map(|it| it.values.keys()).map(String::as_str).collect(),
            tags: Tags::default(),
            encounter: None,
            broken_maps: Vec::new(),
            locals: vec!["dealt"],
            expanding: Vec::new(),
            used_sequences: FxHashSet::default(),
            handlers: FxHashMap::default(),
            overrides: FxHashMap::default(),
            pending_roles: VecDeque::new(),
            range_ids: FxHashMap::default(),
        }
    }

    fn compile(&mut self) {
        if self.content.format != FORMAT {
            let message = format!("this version of Tiltyard reads format {FORMAT}, not {}", self.content.format);
            return self.report(Fault::error("unknown-format", &ContentPath::default().key("format"), message));
        }
        self.declare_ids();
        self.terrain();
        if self.budget.is_spent() || self.declare_stats().is_none() {
            return;
        }
        self.maps();
        self.rules();
        self.reserve_units();
        self.statuses();
        self.abilities();
        self.items();
        self.ai_lists();
        self.scripts();
        self.players();
        self.equipment();
        self.finish_roles();
        self.encounters();
        self.levels();
        self.unused_squads();
        self.unused_sequences();
        self.check_cutscene_triggers();
        self.finish_roles();
        self.check_tags();
        self.note_moments();
        // Routes are found on the finished maps.
        if !self.has_error_since(0) {
            self.note_reliance();
            self.pack.cutscenes = crate::cutscene::compile(self.content, &self.pack, &mut self.faults);
        }
    }

    /// Whether any but the first `known` faults is an error.
    fn has_error_since(&self, known: usize) -> bool {
        self.faults[known..].iter().any(Fault::is_error)
    }

    fn report(&mut self, fault: Fault) {
        self.faults_met += 1;
        // Past the budget, parts are left out, and any fault may be only an echo of that.
        if self.budget.is_spent() {
            return;
        }
        if self.reported.insert((fault.code, fault.path.clone(), fault.part.clone(), fault.message.clone())) {
            self.faults.push(fault);
        }
    }

    fn error(&mut self, code: &'static str, path: &ContentPath, message: impl Into<String>) {
        self.report(Fault::error(code, path, message));
    }

    fn missing(&mut self, path: &ContentPath, message: impl Into<String>) {
        self.report(Fault::error("missing-key", path, message).part(Part::Key));
    }

    fn misplaced(&mut self, path: &ContentPath, key: &str, owner: &str) {
        let message = format!("`{key}` means nothing {owner}");
        self.report(Fault::error("misplaced-key", &path.key(key), message).part(Part::Key));
    }

    /// `value` if it lies in `allowed`, or else the nearest that does.
    fn number(&mut self, value: i64, allowed: RangeInclusive<i64>, path: impl FnOnce() -> ContentPath) -> i64 {
        let (least, most) = allowed.into_inner();
        if value < least {
            self.error("bad-number", &path(), format!("this must be at least {least}, not {value}"));
        } else if value > most {
            self.error("bad-number", &path(), format!("this must be at most {most}, not {value}"));
        }
        value.clamp(least, most)
    }

    fn distance(&mut self, value: i64, path: impl FnOnce() -> ContentPath) -> i32 {
        self.number(value, 0..=i64::MAX, path).min(FARTHEST) as i32
    }

    fn range(&mut self, [low, high]: [i64; 2], path: &ContentPath) -> RangeId {
        if low > high && high >= 0 {
            self.error("bad-number", path, format!("a range goes from low to high, but {low} is above {high}"));
        }
        let (low, high) = (self.distance(low, || path.index(0)), self.distance(high, || path.index(1)));
        self.range_id(Range { low, high: high.max(low) })
    }

    fn range_id(&mut self, range: Range) -> RangeId {
        *self.range_ids.entry(range).or_insert_with(|| self.pack.ranges.push(range))
    }

    fn cost(&mut self, amounts: &content::Collection<i64>, path: impl Fn() -> ContentPath) -> Cost {
        let price = |(name, &amount): (&String, &i64)| {
            let amount = self.number(amount, 0..=WHOLE_NUMBER, || path().key(name));
            Some((self.stat(name, false, || path().key(name))?, amount))
        };
        amounts.iter().filter_map(price).collect()
    }
}

fn address<T>(content: &T) -> usize {
    std::ptr::from_ref(content).addr()
}
