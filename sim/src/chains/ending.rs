//! Reports the chains that end, and the units among them whose number has no bound all the same.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::{Lives, Unrolling, is_chosen, means};
use super::describe::brood;
use super::graph::{Graph, Step};
use super::kit::Part;
use super::report::{Chain, Swarm, Verdict};
use crate::content::Moment;
use crate::fault::ContentPath;
use crate::formula::{Expr, Field, Global, Group, Subject};
use crate::ids::Id;
use crate::limits::MAP_TILES;

/// `generations` is the most that can follow each node.
pub fn chains(graph: &Graph<'_>, unrolling: &mut Unrolling<'_>, generations: &[Option<u32>]) -> Vec<Chain> {
    let (mut chains, mut is_told) = (Vec::new(), vec![false; graph.nodes.len()]);
    let mut reported = FxHashSet::default();
    let mut report = |steps: &[Step], reason: String, generations: u32| {
        if reported.insert((graph.likeness(steps), generations)) {
            chains.push(Chain { generations: Some(generations), ..graph.chain(Verdict::Bounded, steps, reason) });
        }
    };
    let components = graph.components(|_, _| true);
    for members in components.iter().filter(|members| members.iter().all(|&node| generations[node].is_some())) {
        let Some(&start) = members.iter().rev().max_by_key(|&&node| generations[node]) else { continue };
        let Some(cycle) = shortest_cycle(graph, members, start) else { continue };
        let obstacles = unrolling.obstacles(start, |node| members.binary_search(&node).is_ok());
        let is_inside = |step: &Step| members.binary_search(&graph.edge(*step).to).is_ok();
        let on_cycle = FxHashSet::from_iter(&cycle);
        let last = obstacles.iter().filter(|(step, _)| is_inside(step)).max_by_key(|(step, _)| on_cycle.contains(step));
        let reason = last.map(|&(step, obstacle)| graph.explain(step, obstacle));
        let reason = reason.unwrap_or_else(|| "its units cannot all make each other".to_owned());
        report(&cycle, reason, generations[start].unwrap_or(0));
        members.iter().for_each(|&node| is_told[node] = true);
    }
    // Any other node is covered by a maker with a longer line.
    let mut is_covered = is_told.clone();
    for (node, generations_after) in generations.iter().enumerate() {
        for edge in &graph.nodes[node].edges {
            is_covered[edge.to] |= generations[edge.to].is_some() && *generations_after > generations[edge.to];
        }
    }
    for node in (0..graph.nodes.len()).filter(|&node| !is_covered[node]) {
        let Some(most) = generations[node].filter(|&most| most > 0) else { continue };
        let line = unrolling.line_until(node, |next| std::mem::replace(&mut is_told[next], true));
        let Some(last) = line.last().map(|&step| graph.edge(step).to) else { continue };
        let reason = match most as usize - line.len() {
            0 => format!("`{}` makes nothing in turn", graph.name(last)),
            _ => format!("it joins the chain of `{}`, which ends", graph.name(last)),
        };
        report(&line, reason, most);
    }
    chains
}

/// The fewest steps from `start` back to itself, among these sorted nodes.
fn shortest_cycle(graph: &Graph<'_>, members: &[usize], start: usize) -> Option<Vec<Step>> {
    let (mut ways_in, mut queue) = (FxHashMap::<usize, Step>::default(), VecDeque::from([start]));
    while let Some(node) = queue.pop_front().filter(|_| !ways_in.contains_key(&start)) {
        for (index, edge) in graph.nodes[node].edges.iter().enumerate() {
            if members.binary_search(&edge.to).is_ok() && !ways_in.contains_key(&edge.to) {
                ways_in.insert(edge.to, (node, index));
                queue.push_back(edge.to);
            }
        }
    }
    let before = |step: &Step| (step.0 != start).then(|| ways_in[&step.0]);
    let mut cycle = Vec::from_iter(std::iter::successors(Some(*ways_in.get(&start)?), before));
    cycle.reverse();
    Some(cycle)
}

pub fn swarms(graph: &Graph<'_>, lives: &Lives, generations: &[Option<u32>]) -> Vec<Swarm> {
    let pack = graph.pack;
    // A unit that is only ever made for a while cannot go on for ever.
    let (mut is_fleeting, mut is_lasting) = (vec![false; pack.roles.len()], vec![false; pack.roles.len()]);
    for terms in pack.summons.values() {
        let (role, kind) = (terms.role.index(), pack.roles[terms.role].kind.index());
        *if terms.turns.is_some() { &mut is_fleeting[role] } else { &mut is_lasting[role] } = true;
        is_fleeting[kind] |= terms.turns.is_some();
    }
    let placements = pack.stages().flat_map(|(_, stage)| stage.placements.values());
    placements.for_each(|placement| is_lasting[placement.role.index()] = true);
    let (mut swarms, mut reported) = (Vec::new(), FxHashSet::default());
    for (node, role) in graph.nodes.iter().map(|node| node.actor.role.index()).enumerate() {
        for (index, edge) in graph.nodes[node].edges.iter().enumerate() {
            let (step, Ok(chance)) = ((node, index), &lives.loose(node).chances[index]) else { continue };
            let each = match graph.event(edge).filter(|event| !event.once).map(|event| event.on) {
                Some(Moment::Round) => "round",
                Some(Moment::TurnStart | Moment::TurnEnd) => "turn",
                None if is_chosen(edge) && !matches!(edge.part, Part::Item(_)) => "turn",
                _ => continue,
            };
            let terms = graph.terms(step);
            let stays = terms.limit.is_none() && terms.turns.is_none() && !terms.has_upkeep();
            let lasts = (is_lasting[role] || !is_fleeting[role]) && chance.calendar.last().is_none();
            if stays
                && lasts
                && generations[node].is_some()
                && graph.price(step).is_empty()
                && !is_rationed(graph, step)
                && reported.insert(edge.summon)
            {
                let rate = brood(pack, terms, chance.count).min(MAP_TILES as f64) as u64;
                swarms.push(Swarm { link: graph.link(step), rate, each, intended: graph.is_intended(edge) });
            }
        }
    }
    swarms
}

/// Whether something other than a cost may limit how often a unit takes a step.
fn is_rationed(graph: &Graph<'_>, step: Step) -> bool {
    let (pack, node, part) = (graph.pack, step.0, graph.edge(step).part);
    let takes_it = |other: Part| match other {
        Part::Action(id) => other == part || means(graph, node, &pack.actions[id]) == Some(part),
        _ => other == part,
    };
    let lists = ContentPath::default().key("ai");
    let in_a_list = |action| matches!(action, Part::Action(id) if pack.actions[id].path.starts_with(&lists));
    let loops = graph.role(node).script.is_some_and(|id| {
        pack.scripts[id]
            .phases
            .iter()
            .any(|phase| phase.repeats && phase.moves.ids().any(|id| takes_it(Part::Action(id))))
    });
    if is_chosen(graph.edge(step)) && !loops && !graph.parts(node).any(|other| in_a_list(other) && takes_it(other)) {
        return true;
    }
    let mut gates = graph.influences(node).into_iter().filter(|it| it.is_gate() && it.part.is_some_and(takes_it));
    gates.any(|gate| {
        gate.expr.any(&mut |read| match *read {
            Expr::Aggregate(_, group, ..) => group != Group::Enemies,
            Expr::Field(Subject::Me, Field::Stat(stat)) => {
                graph.nodes[node].kit.has(Part::Fall(stat)) || graph.nodes[node].kit.has(Part::Rise(stat))
            }
            Expr::Field(_, Field::Turns | Field::Trigger(_) | Field::Status(_) | Field::Item(_)) => true,
            _ => matches!(read, Expr::Global(Global::Trigger(_))),
        })
    })
}
