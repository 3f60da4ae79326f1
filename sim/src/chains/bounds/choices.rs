//! Which actions of an AI list could win a turn.

use crate::chains::effects::Effects;
use crate::chains::facts::Facts;
use crate::chains::graph::Graph;
use crate::chains::kit::Part;
use crate::content::Targets;
use crate::ids::{ActionId, Id, StatId, SummonId};
use crate::pack::{Ability, Action, Actions, Pack, Verb};

/// Something that a unit could do with its turn.
#[derive(Clone, Copy)]
pub struct Choice<'p> {
    pub ability: Option<&'p Ability>,
    pub effects: Effects,
}

/// Every choice with effects that the unit could make, by any list or script that it could follow.
pub fn choices<'a>(facts: Facts<'a>) -> Vec<Choice<'a>> {
    let pack = facts.graph.pack;
    let mut chooser = Chooser { facts, choices: Vec::new(), failed: Vec::new() };
    for part in facts.graph.parts(facts.node) {
        match part {
            Part::List(id) => _ = chooser.list(pack.ai[id]),
            Part::Script(id) => {
                // A phase lasts even once its condition has stopped holding, so any of them may be on.
                let moves = pack.scripts[id].phases.iter().flat_map(|phase| phase.moves.ids());
                moves.for_each(|id| _ = chooser.apart(id));
            }
            _ => {}
        }
        chooser.failed.clear();
    }
    chooser.choices
}

/// The part that an action uses, which the unit may lack.
pub fn means(graph: &Graph<'_>, node: usize, action: &Action) -> Option<Part> {
    match action.verb {
        Verb::Attack => graph.role(node).attack.map(Part::Ability),
        Verb::Use(id) => Some(Part::Ability(id)),
        Verb::Item(id) => Some(Part::Item(id)),
        _ => None,
    }
}

struct Chooser<'a> {
    facts: Facts<'a>,
    choices: Vec<Choice<'a>>,
    /// The summoning abilities that, if the unit gets this far, had no free tile or were too dear.
    failed: Vec<&'a Ability>,
}

impl<'a> Chooser<'a> {
    /// Each of these three says whether the unit could fail, and go on to what follows.
    fn list(&mut self, actions: Actions) -> bool {
        actions.ids().all(|id| self.action(id))
    }

    /// An action that might not be tried, so that nothing follows from getting past it.
    fn apart(&mut self, id: ActionId) -> bool {
        let known = self.failed.len();
        let can_fail = self.action(id);
        self.failed.truncate(known);
        can_fail
    }

    fn action(&mut self, id: ActionId) -> bool {
        let (facts, pack) = (self.facts, self.facts.graph.pack);
        let (action, known) = (&pack.actions[id], self.failed.len());
        let when = facts.or_one(&action.when);
        if !when.may_hold() {
            return true;
        }
        let can_fail = match (&action.verb, means(facts.graph, facts.node, action)) {
            (Verb::EndTurn, _) => false,
            (&Verb::Perform(program), _) => {
                self.choices.push(Choice { ability: None, effects: Effects::on_owner(program) });
                false
            }
            (&Verb::List(list), _) => self.list(pack.ai[list]),
            (Verb::Pick(among), _) => among.ids().fold(true, |all_can_fail, id| {
                let weight = facts.or_one(&pack.actions[id].weight);
                (weight.high <= 0.0 || self.apart(id) || weight.low <= 0.0) && all_can_fail
            }),
            (_, Some(part)) if facts.graph.may_have(facts.node, part) => self.ability(id, part),
            _ => true,
        };
        if !when.must_hold() {
            self.failed.truncate(known);
        }
        can_fail || !when.must_hold()
    }

    fn ability(&mut self, id: ActionId, part: Part) -> bool {
        let (facts, pack) = (self.facts, self.facts.graph.pack);
        let (action, Some(ability)) = (&pack.actions[id], part.ability(pack)) else { return true };
        let only = facts.or_one(&action.only);
        if !facts.may_pay(&ability.cost)
            || !only.may_hold()
            || self.failed.iter().any(|ahead| self.shadows(ahead, ability))
        {
            return true;
        }
        self.choices.push(Choice { ability: Some(ability), effects: Effects::of_ability(ability) });
        let is_own = matches!(part, Part::Ability(id) if facts.graph.role(facts.node).knows(id));
        let is_limited = ability.summon.is_some_and(|summon| pack.summons[summon].limit.is_some());
        let is_sure = is_own && only.must_hold() && ability.blocked_by.is_empty() && ability.timing.cooldown.is_none();
        if is_sure && ability.targets == Targets::Empty && !is_limited && !ability.needs_sight {
            self.failed.push(ability);
        }
        // A unit is always a target for itself.
        !(is_sure && ability.targets == Targets::Ally && ability.range.low == 0 && self.affords(ability, &[]))
    }

    /// Whether the unit is sure to afford an ability, given that it can pay `paid`.
    fn affords(&self, ability: &Ability, paid: &[(StatId, i64)]) -> bool {
        ability.cost.iter().all(|&(stat, amount)| {
            self.facts.stats[stat.index()].low >= amount as f64
                || paid.iter().any(|paid| paid.0 == stat && paid.1 >= amount)
        })
    }

    /// Whether one summoning ability succeeds whenever a later one would.
    fn shadows(&self, ahead: &Ability, behind: &Ability) -> bool {
        let pack = self.facts.graph.pack;
        let is_nested = ahead.range.low <= behind.range.low && behind.range.high <= ahead.range.high;
        let open_ground = |ability: &Ability| ability.summon.map(|summon| ground_of(pack, summon));
        let has_the_ground = open_ground(ahead)
            .zip(open_ground(behind))
            .is_some_and(|(ahead, behind)| ahead.iter().zip(behind).all(|(&ahead, &behind)| ahead != 0 || behind == 0));
        is_nested && has_the_ground && self.affords(ahead, &behind.cost)
    }
}

fn ground_of(pack: &Pack, summon: SummonId) -> &[u32] {
    &pack.costs[pack.roles[pack.summons[summon].role].movement]
}
