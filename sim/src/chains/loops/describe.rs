//! Puts a loop of events into the designer's words.

use indexmap::IndexSet;
use serde_json::json;

use super::Web;
use crate::chains::describe::occasion;
use crate::chains::graph::kind_of;
use crate::chains::proof::{Ground, Loop, Provocation};
use crate::chains::report::{Chain, Link, Pace, Remedy, Script, Verdict, Witness};
use crate::fault::Step;
use crate::ids::{HandlerId, Id, Slot};
use crate::pack::{Pack, Stage};

impl Web<'_> {
    /// The id of the definition that an event is written in.
    fn owner(&self, id: HandlerId) -> String {
        match self.pack.handlers[id].path.0.get(1) {
            Some(Step::Key(id)) => id.clone(),
            _ => String::new(),
        }
    }

    pub fn chain(&self, verdict: Verdict, events: &[HandlerId], reason: String) -> Chain {
        let pack = self.pack;
        let next = events.iter().cycle().skip(1);
        let links = events.iter().zip(next).map(|(&id, &next)| {
            let (cause, path) = (occasion(pack.handlers[id].on).to_owned(), pack.handlers[id].path.clone());
            Link { from: self.owner(id), to: self.owner(next), cause, terms: Vec::new(), path }
        });
        let roles = events.iter().filter_map(|id| self.bearers[id.index()].roles.first());
        let units = IndexSet::<_>::from_iter(roles.map(|&role| kind_of(pack, role).to_owned()));
        Chain {
            verdict,
            units: units.into_iter().collect(),
            links: links.collect(),
            is_cycle: true,
            is_loop: true,
            intended: events.iter().any(|&id| pack.handlers[id].intended),
            reason,
            generations: None,
            pace: None,
            witness: None,
            remedy: None,
        }
    }

    pub fn infinite(&self, cycle: &[HandlerId], setup: Loop) -> Chain {
        let pack = self.pack;
        let name = |role| kind_of(pack, role);
        let (place, who): (_, &dyn Fn(Slot) -> String) = match setup.ground {
            Ground::Pair([(a, _), (b, _)]) => {
                (format!("in an arena, `{}` against `{}`", name(a), name(b)), &move |_| name(a).to_owned())
            }
            Ground::Stage(stage) => {
                let id = match stage {
                    Stage::Encounter(id) => &pack.names.encounters[id],
                    Stage::Level(id) => &pack.names.levels[id],
                };
                (format!("in `{id}`"), &move |unit| pack.stage(stage).placements[unit].id.clone())
            }
        };
        let spark = match setup.provocation {
            Provocation::Nothing => "a turn".to_owned(),
            Provocation::Scratch(unit) | Provocation::Maul(unit) => format!("a blow to `{}`", who(unit)),
            Provocation::Kill(unit) => format!("the death of `{}`", who(unit)),
            Provocation::Put(unit, region) => format!("`{}` entering `{}`", who(unit), &pack.names.regions[region]),
        };
        let summary = format!("{place}, {spark} set off events until the turn was cut short");
        let chain =
            self.chain(Verdict::Infinite, cycle, "one turn comes back to a state that it has been in".to_owned());
        // `on_death` is short for an event, and has no place for `once`.
        let whole =
            cycle.iter().map(|&id| &pack.handlers[id].path).find(|path| matches!(path.0.last(), Some(Step::Index(_))));
        let remedy = whole.map(|path| Remedy {
            path: path.key("once"),
            value: json!(true),
            effect: "the event cannot set itself off".to_owned(),
        });
        let units = match setup.ground {
            Ground::Stage(stage) if chain.units.is_empty() => placed_kinds(pack, stage, cycle),
            _ => chain.units.clone(),
        };
        let witness = Witness { summary, generations: 0, run: None, script: Script::Loop(setup) };
        Chain {
            units,
            pace: Some(Pace::Instant),
            witness: Some(witness),
            remedy: remedy.filter(|_| !chain.intended),
            ..chain
        }
    }
}

/// The kinds of the units on a stage whose placements hold these events.
fn placed_kinds(pack: &Pack, stage: Stage, events: &[HandlerId]) -> Vec<String> {
    let bearers =
        pack.stage(stage).placements.values().filter(|placed| placed.handlers.iter().any(|id| events.contains(id)));
    let kinds = IndexSet::<_>::from_iter(bearers.map(|placed| kind_of(pack, placed.role)));
    kinds.into_iter().map(str::to_owned).collect()
}
