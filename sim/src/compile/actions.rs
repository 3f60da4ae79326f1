//! AI lists and boss scripts.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;

use super::Compiler;
use super::context::Context;
use crate::content::{self, Targets};
use crate::fault::{ContentPath, Fault, Part};
use crate::formula::{Expr, Formula, Given, Trend, Yardstick};
use crate::grid::Range;
use crate::ids::{AbilityId, AiId, Id};
use crate::limits::{EXPANDED_PARTS, NESTING};
use crate::pack::{Action, Actions, Phase, Reliance, Script, Verb};

/// A verb's name, the keys that it must have, and the others that it may have beside `when`.
fn keys(verb: content::Verb) -> (&'static str, &'static [&'static str], &'static [&'static str]) {
    use content::Verb as V;
    const AIMING: &[&str] = &["where", "prefer", "move", "from"];
    match verb {
        V::Attack => ("attack", &[], AIMING),
        V::Use => ("use", &["ability"], AIMING),
        V::Item => ("item", &["item"], AIMING),
        V::Approach => ("approach", &[], &["where", "prefer", "move", "detour", "within"]),
        V::Flee => ("flee", &[], &["where", "prefer", "move"]),
        V::Follow => ("follow", &[], &["where", "prefer", "move", "detour", "unit", "range"]),
        V::Go => ("go", &["to"], &["where", "prefer", "move", "detour"]),
        V::Hold => ("hold", &[], &["where", "prefer", "move", "detour", "to", "within"]),
        V::Patrol => ("patrol", &["route"], &["where", "prefer", "move", "detour"]),
        V::KeepDistance => ("keep_distance", &["range"], &["where", "prefer", "move"]),
        V::Pick => ("pick", &["among"], &[]),
        V::Perform => ("perform", &["effects"], &[]),
        V::List => ("list", &["list"], &[]),
        V::EndTurn => ("end_turn", &[], &[]),
    }
}

fn given_keys(action: &content::Action) -> [(&'static str, bool); 15] {
    [
        ("where", action.only.is_some()),
        ("prefer", action.prefer.is_some()),
        ("move", action.points.is_some()),
        ("from", action.from.is_some()),
        ("ability", action.ability.is_some()),
        ("item", action.item.is_some()),
        ("list", action.list.is_some()),
        ("within", action.within.is_some()),
        ("detour", action.detour.is_some()),
        ("unit", action.unit.is_some()),
        ("range", action.range.is_some()),
        ("to", action.to.is_some()),
        ("route", action.route.is_some()),
        ("among", action.among.is_some()),
        ("effects", action.effects.is_some()),
    ]
}

impl<'c> Compiler<'c> {
    pub(super) fn ai_lists(&mut self) {
        for (id, actions) in &self.content.ai {
            let actions = self.actions(actions, &ContentPath::of("ai", id), false);
            self.pack.ai.push(actions);
        }
        self.check_calls();
    }

    pub(super) fn scripts(&mut self) {
        for (id, script) in &self.content.scripts {
            let phases = script.phases.iter().enumerate().map(|(index, phase)| {
                let path = ContentPath::of("scripts", id).key("phases").index(index);
                Phase {
                    when: self.optional_formula(&phase.when, &path, "when", Context::ME),
                    program: self.program(&phase.effects, &path.key("effects"), Context::EFFECT),
                    moves: self.actions(&phase.moves, &path.key("moves"), false),
                    repeats: phase.repeats,
                }
            });
            let script = Script { phases: phases.collect() };
            self.pack.scripts.push(script);
        }
    }

    fn actions(&mut self, actions: &'c [content::Action], path: &ContentPath, are_drawn: bool) -> Actions {
        let compile = |(index, action)| self.action(action, path.index(index), are_drawn);
        let actions = Vec::from_iter(actions.iter().enumerate().map(compile));
        let start = self.pack.actions.len() as u32;
        actions.into_iter().for_each(|action| _ = self.pack.actions.push(action));
        Actions { start, end: self.pack.actions.len() as u32 }
    }

    fn action(&mut self, action: &'c content::Action, path: ContentPath, is_drawn: bool) -> Action {
        let (name, required, optional) = keys(action.verb);
        for (key, is_given) in given_keys(action) {
            if is_given && !required.contains(&key) && !optional.contains(&key) {
                self.misplaced(&path, key, &format!("in `{name}`"));
            } else if !is_given && required.contains(&key) {
                self.missing(&path, format!("`{name}` needs `{key}`"));
            }
        }
        if action.weight.is_some() && !is_drawn {
            self.misplaced(&path, "weight", "outside `among`");
        }
        let verb = self.verb(action, &path);
        let choosing = verb.as_ref().map_or(Context::TRIAL, |verb| self.choosing_context(verb));
        let only = self.optional_formula(&action.only, &path, "where", choosing);
        let prefer = self.optional_formula(&action.prefer, &path, "prefer", choosing);
        let judges = || only.iter().chain(&prefer).map(|formula| &formula.expr);
        let reads = |given| judges().any(|expr| expr.any(&mut |part| *part == Expr::Given(given)));
        let (reads_caught, reads_spent) = (reads(Given::Caught), reads(Given::Spent));
        let (can_fail, rolls_dice) = (judges().any(Expr::can_fail), judges().any(Expr::rolls_dice));
        let trend = |formula: &Formula| Trend::of(&formula.expr, Given::Walk);
        let is_steady = only.iter().all(|only| trend(only) == Trend::Flat);
        let with_walk = if is_steady { prefer.as_ref().map_or(Trend::Falls, trend) } else { Trend::Unknown };
        let [test, worth] = [&only, &prefer].map(|formula| formula.as_ref().map(|formula| &formula.expr));
        let yardstick =
            verb.as_ref().filter(|verb| verb.uses_an_ability()).and_then(|_| Yardstick::of_sums(test, worth));
        Action {
            verb: verb.unwrap_or(Verb::EndTurn),
            when: self.optional_formula(&action.when, &path, "when", Context::ME),
            points: self.optional_formula(&action.points, &path, "move", Context::ME),
            from: self.optional_formula(&action.from, &path, "from", Context { has_tile: true, ..Context::PAIR }),
            weight: self.optional_formula(&action.weight, &path, "weight", Context::ME),
            detour: action.detour.map(|detour| self.number(detour, 0..=i64::MAX, || path.key("detour")) as u64),
            reads_caught,
            reads_spent,
            can_fail,
            rolls_dice,
            with_walk,
            when_relies_on: Reliance::Anything,
            choice_relies_on: Reliance::Anything,
            stand_relies_on: Reliance::Anything,
            needs_a_stand: reads_spent || can_fail,
            yardstick,
            only,
            prefer,
            path,
        }
    }

    /// What `where` and `prefer` can see.
    fn choosing_context(&self, verb: &Verb) -> Context<'c> {
        let at_units = Context { given: &[Given::Caught, Given::Spent], ..Context::PAIR };
        let aiming = |id: AbilityId| {
            let ability = self.content.abilities.get_index(id.index()).map(|(_, ability)| ability);
            let is_for_tiles = ability.is_some_and(|ability| ability.target == Targets::Empty);
            Context {
                ability,
                ..if is_for_tiles { Context { given: &[Given::Caught], ..Context::TILE } } else { at_units }
            }
        };
        match *verb {
            Verb::Attack => at_units,
            Verb::Use(ability) => aiming(ability),
            Verb::Item(item) => aiming(self.pack.items[item].ability),
            Verb::Approach { .. } => Context { given: &[Given::Walk], ..Context::PAIR },
            Verb::Follow { .. } => Context::PAIR,
            Verb::Go { .. } | Verb::Patrol { .. } => Context { given: &[Given::Walk], ..Context::TILE },
            Verb::Flee | Verb::KeepDistance(_) => Context::TILE,
            Verb::Pick(_) | Verb::Perform(_) | Verb::List(_) | Verb::EndTurn => Context::TRIAL,
        }
    }

    fn verb(&mut self, action: &'c content::Action, path: &ContentPath) -> Option<Verb> {
        use content::Verb as V;
        if let Some(within) = action.within.filter(|&within| within < 0.0) {
            self.error("bad-number", &path.key("within"), format!("this must be at least 0, not {within}"));
        }
        Some(match action.verb {
            V::Attack => Verb::Attack,
            V::Use => Verb::Use(self.find(action.ability.as_ref()?, || path.key("ability"))?),
            V::Item => Verb::Item(self.find(action.item.as_ref()?, || path.key("item"))?),
            V::List => Verb::List(self.find(action.list.as_ref()?, || path.key("list"))?),
            V::Approach => Verb::Approach { within: action.within.map_or(u64::MAX, |within| within as u64) },
            V::Flee => Verb::Flee,
            V::Follow => Verb::Follow {
                unit: action.unit.as_ref().map(|tag| self.tag(tag, path.key("unit"), Part::Value)),
                range: self.range(action.range.unwrap_or([1, 1]), &path.key("range")),
            },
            V::Go | V::Hold => Verb::Go {
                to: action.to.as_ref().map(|to| self.place(to, &path.key("to"))),
                range: self.range([0, action.within.map_or(0, |within| within.max(0.0) as i64)], path),
            },
            V::Patrol => {
                let (tiles, path) = (action.route.as_ref()?, path.key("route"));
                if tiles.len() < 2 {
                    self.error("wrong-length", &path, "a route needs at least two tiles");
                }
                let route = tiles.iter().enumerate().filter_map(|(index, &tile)| self.tile(tile, &path.index(index)));
                Verb::Patrol { route: route.collect(), range: self.range_id(Range::up_to(0)) }
            }
            V::KeepDistance => {
                let range = self.range(action.range?, &path.key("range"));
                Verb::KeepDistance(self.pack.ranges[range])
            }
            V::Pick => Verb::Pick(self.actions(action.among.as_ref()?, &path.key("among"), true)),
            V::Perform => Verb::Perform(self.program(action.effects.as_ref()?, &path.key("effects"), Context::EFFECT)),
            V::EndTurn => Verb::EndTurn,
        })
    }

    /// Visits every action of a list, those inside `pick` too, with how deeply it is nested.
    fn for_each_action(&self, actions: Actions, depth: usize, visit: &mut impl FnMut(&Action, usize)) {
        for action in actions.ids().map(|id| &self.pack.actions[id]) {
            visit(action, depth);
            if let Verb::Pick(among) = action.verb {
                self.for_each_action(among, depth + 1, visit);
            }
        }
    }

    /// No list may call itself, or grow past the limits when the lists that it calls are written out.
    fn check_calls(&mut self) {
        let mut calls = DiGraph::<(), ContentPath>::new();
        self.pack.ai.values().for_each(|_| _ = calls.add_node(()));
        for (caller, &actions) in self.pack.ai.iter() {
            self.for_each_action(actions, 1, &mut |action, _| {
                if let Verb::List(called) = action.verb {
                    calls.add_edge(caller.0.into(), called.0.into(), action.path.key("list"));
                }
            });
        }
        let mut sizes = vec![(0, 0); self.pack.ai.len()];
        for mut lists in kosaraju_scc(&calls) {
            lists.sort_unstable();
            let outgoing = lists.iter().flat_map(|&list| calls.edges(list));
            let mut circle =
                outgoing.filter(|call| lists.binary_search(&call.target()).is_ok()).map(|call| call.weight());
            let id = AiId::new(lists[0].index());
            if let Some(first) = circle.next() {
                let message = format!("the AI list `{}` calls itself, so it would never end", &self.pack.names.ai[id]);
                let fault = Fault::error("circular-reference", first, message);
                self.report(circle.take(8).fold(fault, |fault, call| fault.related(call, "through this call")));
                continue;
            }
            let (mut parts, mut deepest) = (0, 0);
            self.for_each_action(self.pack.ai[id], 1, &mut |action, depth| {
                let called = if let Verb::List(called) = action.verb { sizes[called.index()] } else { (0, 0) };
                (parts, deepest) = (parts + 1 + called.0, deepest.max(depth + called.1));
            });
            if parts > EXPANDED_PARTS || deepest > NESTING {
                let message = format!(
                    "with the lists that it calls, an AI list may have {EXPANDED_PARTS} actions, {NESTING} deep"
                );
                self.report(
                    Fault::error("too-large", &ContentPath::of("ai", &self.pack.names.ai[id]), message).part(Part::Key),
                );
            } else {
                sizes[id.index()] = (parts, deepest);
            }
        }
    }
}
