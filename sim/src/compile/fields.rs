//! Resolves the names in a formula: `round`, `armour`, `target.terrain.cover`.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::context::Context;
use super::formulas::Resolver;
use super::names::Named;
use super::{clock, rules};
use crate::content::{NumberOrWord, Targets};
use crate::fault::{Fault, Part, Step};
use crate::formula::syntax::{Kind, Name, Node};
use crate::formula::{Expr, Field, Given, Global, Subject};
use crate::ids::{RegionId, TagId, TriggerId};

const GIVEN: [(&str, Given, &str); 5] = [
    ("walk", Given::Walk, "only `where` and `prefer` of `approach`, `go`, `hold` and `patrol` have it"),
    (
        "caught",
        Given::Caught,
        "only `where` and `prefer` of `attack`, `use` and `item` have it; effects read `targets`",
    ),
    ("spent", Given::Spent, "only `where` and `prefer` of `attack`, `use` and `item` on a unit have it"),
    ("stacks", Given::Stacks, "only a status's own formulas have it; elsewhere, read `self.statuses.NAME`"),
    ("elapsed", Given::Elapsed, "only a status's own formulas have it"),
];
const READINGS: [&str; 9] = ["round", "state", "distance", "targets", "countering", "tick", "cycle", "wave", "duel"];
const SUBJECTS: [&str; 9] = ["self", "target", "other", "maker", "tile", "post", "exit", "last_seen", "units"];
const UNIT_FIELDS: [&str; 9] = ["x", "y", "alive", "generation", "turns", "movement", "facing", "wind_up", "threat"];
const UNIT_SETS: [&str; 9] =
    ["terrain", "triggers", "tags", "statuses", "items", "regions", "attack", "duty", "cooldowns"];

impl<'c> Resolver<'_, 'c> {
    pub fn unavailable(&mut self, name: &Name<'_>, why: &str) -> Expr {
        self.fault("unknown-name", &name.span, format!("`{}` is not available here: {why}", name.text), None)
    }

    fn no_target(&mut self, name: &Name<'_>, context: Context<'c>) -> Expr {
        let is_in_action = matches!(&self.path.0[..], [Step::Key(collection), ..] if collection == "ai");
        let help = if context.given.contains(&Given::Stacks) {
            Some("a status reads the unit that bears it as `self`")
        } else {
            is_in_action.then_some("an action tests its targets in `where`, and ranks them in `prefer`")
        };
        let message = format!("`{}` is not available here: there is no target", name.text);
        self.fault("unknown-name", &name.span, message, help.map(str::to_owned))
    }

    pub fn unknown<'n>(&mut self, what: &str, name: &Name<'_>, known: impl IntoIterator<Item = &'n str>) -> Expr {
        let help = self.compiler.suggest(name.text, known);
        self.fault("unknown-name", &name.span, format!("there is no {what} `{}`", name.text), help)
    }

    pub fn path(&mut self, names: &[Name<'_>], context: Context<'c>) -> Expr {
        match (names[0].text, &names[1..]) {
            (_, []) => self.bare(&names[0], context),
            ("ability", [value]) => self.ability_value(&names[0], value, context),
            ("triggers", [name]) => Expr::Global(Global::Trigger(self.trigger(name))),
            ("alert", [name]) => self.alert(name),
            ("regions", [name]) => self.region(name).map_or(Expr::Number(1.0), |id| Expr::Global(Global::Region(id))),
            _ => match self.subject(names, context) {
                Some((_, [])) => self.needs_a_field(&names[1]),
                Some((subject, fields)) => self.field(subject, fields, context),
                None => Expr::Number(1.0),
            },
        }
    }

    fn needs_a_field(&mut self, name: &Name<'_>) -> Expr {
        self.fault(
            "bad-formula",
            &name.span,
            format!("`{}` is not a number: follow it with a dot and a name", name.text),
            None,
        )
    }

    fn bare(&mut self, name: &Name<'_>, context: Context<'c>) -> Expr {
        let (rules, locals) = (&self.compiler.content.rules, &self.compiler.locals);
        if let Some(local) = locals.iter().rposition(|&local| local == name.text).filter(|_| context.has_locals) {
            return Expr::Local(local);
        }
        if let Some(&constant) = rules.constants.get(name.text) {
            return Expr::Number(constant);
        }
        if let Some(source) = rules.formulas.get(name.text) {
            return self.inline(rules::path("formulas").key(name.text), source, name.span.clone(), context);
        }
        if let Some(&(_, given, why)) = GIVEN.iter().find(|given| given.0 == name.text) {
            return if context.given.contains(&given) { Expr::Given(given) } else { self.unavailable(name, why) };
        }
        if let Some(reading) = clock::reading(name.text, context) {
            return reading;
        }
        match (name.text, context.me, context.target, context.has_tile) {
            ("round", ..) => Expr::Global(Global::Round),
            ("state", ..) => Expr::Global(Global::State),
            ("targets", ..) if context.given.contains(&Given::Caught) => Expr::Given(Given::Caught),
            ("targets", ..) if context.ability.is_some_and(|ability| ability.target != Targets::Empty) => {
                Expr::Global(Global::Targets)
            }
            ("targets", ..) => self.unavailable(name, "no ability is being used on a unit"),
            ("countering", ..) => Expr::Number(context.is_countering.into()),
            ("distance", _, Some(target), true) => Expr::Distance(Subject::Tile, target),
            ("distance", Some(me), Some(target), _) => Expr::Distance(me, target),
            ("distance", Some(me), None, true) => Expr::Distance(me, Subject::Tile),
            ("distance", ..) => self.no_target(name, context),
            ("dealt", ..) => self.unavailable(name, "only effects and events have it"),
            (text, ..) if SUBJECTS.contains(&text) => self.needs_a_field(name),
            (text, ..) if self.compiler.pack.names.stats.find(text).is_some() => {
                let help = format!("write `self.{text}` or `target.{text}`");
                self.fault("unknown-name", &name.span, format!("`{text}` needs to say whose it is"), Some(help))
            }
            // An unused sequence may count on a value that its user names.
            _ if context.is_trial && context.has_locals => Expr::Number(1.0),
            _ => {
                let named = rules.constants.keys().chain(rules.formulas.keys()).map(String::as_str);
                let built_in = READINGS.into_iter().chain(GIVEN.map(|given| given.0));
                self.unknown("name", name, named.chain(built_in).chain(locals.clone()))
            }
        }
    }

    fn ability_value(&mut self, head: &Name<'_>, name: &Name<'_>, context: Context<'c>) -> Expr {
        match context.ability.map(|ability| ability.values.get(name.text)) {
            Some(Some(NumberOrWord::Number(number))) => Expr::Number(*number),
            Some(Some(NumberOrWord::Word(word))) => Expr::Number(self.compiler.word(word).unwrap_or(0) as f64),
            None if context.is_trial => Expr::Number(1.0),
            None => self.unavailable(head, "no ability is being used"),
            Some(None) if self.compiler.ability_values.contains(name.text) => Expr::Number(0.0),
            Some(None) => {
                let known = self.compiler.content.abilities.values().flat_map(|ability| ability.values.keys());
                self.unknown("ability value", name, known.map(String::as_str))
            }
        }
    }

    pub fn me(&mut self, name: &Name<'_>, context: Context<'c>) -> Option<Subject> {
        if context.me.is_none() {
            self.unavailable(name, "this event belongs to no unit");
        }
        context.me
    }

    /// The unit or tile that a path starts with, and the rest of the path.
    fn subject<'n, 't>(&mut self, names: &'n [Name<'t>], context: Context<'c>) -> Option<(Subject, &'n [Name<'t>])> {
        let (head, rest) = names.split_first()?;
        let (subject, why) = match head.text {
            "self" => return Some((self.me(head, context)?, rest)),
            "units" if !rest.is_empty() => return Some((Subject::Named(self.tag(&rest[0])), &rest[1..])),
            "target" if context.target.is_none() => {
                self.no_target(head, context);
                return None;
            }
            "target" => return Some((context.target?, rest)),
            "other" => {
                (context.has_other.then_some(Subject::Other), "only `count`, `sum`, `lowest` and `highest` have it")
            }
            "exit" => return Some((Subject::Exit, rest)),
            "last_seen" => return Some((Subject::LastSeen, rest)),
            "tile" => (context.has_tile.then_some(Subject::Tile), "no tile is being chosen"),
            "maker" => ((context.me == Some(Subject::Me)).then_some(Subject::Maker), "only the acting unit has one"),
            "post" => ((context.me == Some(Subject::Me)).then_some(Subject::Post), "only the acting unit has one"),
            _ => {
                self.unknown(
                    "unit or tile",
                    head,
                    SUBJECTS.into_iter().chain(["ability", "triggers", "regions", "alert"]),
                );
                return None;
            }
        };
        if subject.is_none() {
            self.unavailable(head, why);
        }
        Some((subject?, rest))
    }

    /// An argument that must be a unit or a tile.
    pub fn spot(&mut self, node: &Node<'_>, context: Context<'c>) -> Option<Subject> {
        if let Kind::Path(names) = &node.kind
            && let (subject, []) = self.subject(names, context)?
        {
            return Some(subject);
        }
        let message = "expected a unit or a tile, such as `self`, `target`, `tile` or `units.ID`".to_owned();
        self.fault("bad-formula", &node.span, message, None);
        None
    }

    fn field(&mut self, subject: Subject, names: &[Name<'_>], context: Context<'c>) -> Expr {
        let (name, formulas) = (&names[0], &self.compiler.content.rules.formulas);
        let is_ground = matches!((name.text, names.len()), ("x" | "y", 1) | ("terrain" | "regions", _));
        if subject.is_a_tile() {
            if !is_ground {
                return self.unavailable(name, "a tile has only `x`, `y`, `terrain` and `regions`");
            }
        } else if let ([_], Some(stat)) = (names, self.compiler.pack.names.stats.find(name.text)) {
            return Expr::Field(subject, Field::Stat(stat));
        } else if let ([_], Some(source)) = (names, formulas.get(name.text)) {
            let target = if context.me == Some(subject) { context.target } else { context.me };
            let (path, context) =
                (rules::path("formulas").key(name.text), Context { me: Some(subject), target, ..context });
            return self.inline(path, source, name.span.clone(), context);
        }
        if let Some(sign) = self.sign(subject, names) {
            return sign;
        }
        let field = match (name.text, &names[1..]) {
            ("x", []) => Some(Field::X),
            ("y", []) => Some(Field::Y),
            ("alive", []) => Some(Field::Alive),
            ("generation", []) => Some(Field::Generation),
            ("turns", []) => Some(Field::Turns),
            ("movement", []) => Some(Field::Movement),
            ("attack", [Name { text: "low", .. }]) => Some(Field::AttackLow),
            ("attack", [Name { text: "high", .. }]) => Some(Field::AttackHigh),
            ("attack", [end]) => return self.unknown("end of a range", end, ["low", "high"]),
            ("terrain", [value]) => return self.terrain_value(subject, value),
            ("triggers", [name]) => Some(Field::Trigger(self.trigger(name))),
            ("tags", [name]) => Some(Field::Tag(self.tag(name))),
            ("statuses", [name]) => self.find(name).map(Field::Status),
            ("items", [name]) => self.find(name).map(Field::Item),
            ("regions", [name]) => self.region(name).map(Field::Region),
            (set, []) if UNIT_SETS.contains(&set) => return self.needs_a_field(name),
            (set, [.., last]) if UNIT_SETS.contains(&set) || self.compiler.pack.names.stats.find(set).is_some() => {
                return self.fault("bad-formula", &last.span, "a number has no parts to name".to_owned(), None);
            }
            (_, [_, ..]) => return self.unknown("part of a unit", name, UNIT_SETS),
            (_, []) => {
                let stats = self.compiler.pack.names.stats.clone();
                return self.unknown(
                    "stat",
                    name,
                    stats.iter().chain(formulas.keys().map(String::as_str)).chain(UNIT_FIELDS),
                );
            }
        };
        field.map_or(Expr::Number(1.0), |field| Expr::Field(subject, field))
    }

    fn terrain_value(&mut self, subject: Subject, name: &Name<'_>) -> Expr {
        let compiler = &mut *self.compiler;
        if let Some(values) = compiler.terrain_values.get(name.text) {
            return Expr::Field(
                subject,
                Field::Terrain { values: Arc::clone(values), movements: compiler.pack.costs.len() },
            );
        }
        // A value that every tile lacks is 0 by the rules, so only a likely misspelling stops the pack.
        let help = compiler.suggest(name.text, BTreeSet::from_iter(compiler.terrain_values.keys().copied()));
        let fault = if help.is_some() { Fault::error } else { Fault::warning };
        let message = format!("no terrain has the value `{}`", name.text);
        compiler.report(fault("unknown-name", &self.path, message).part(Part::Inside(name.span.clone())).help(help));
        Expr::Number(0.0)
    }

    pub fn find<I: Named>(&mut self, name: &Name<'_>) -> Option<I> {
        self.compiler.find_at(name.text, Part::Inside(name.span.clone()), || self.path.clone())
    }

    fn tag(&mut self, name: &Name<'_>) -> TagId {
        self.compiler.tag(name.text, self.path.clone(), Part::Inside(name.span.clone()))
    }

    fn trigger(&mut self, name: &Name<'_>) -> TriggerId {
        self.compiler.trigger(name.text, Part::Inside(name.span.clone()), || self.path.clone())
    }

    fn region(&mut self, name: &Name<'_>) -> Option<RegionId> {
        self.compiler.region(name.text, &self.path, Part::Inside(name.span.clone()))
    }
}
