//! Who can make whom, whatever the costs and conditions.

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxBuildHasher;

use super::effects::Effects;
use super::kit::{Kit, Part, Survey};
use crate::content::Side;
use crate::formula::Group;
use crate::ids::{HandlerId, RoleId, Slot, SummonId};
use crate::pack::{Encounter, Handler, Op, Pack, Placement, Role, Stage, Summon};

/// A kind of unit, with as much of its setting as bears on what it can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Actor {
    pub role: RoleId,
    /// Set for a placement that has AI or events of its own.
    pub placed: Option<(Stage, Slot)>,
    /// Set inside an encounter or a level that changes what its units can make.
    pub home: Option<(Stage, Side)>,
}

/// One way in which an actor can make another.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub summon: SummonId,
    /// What holds the effect.
    pub part: Part,
    /// Whether another unit's effect makes the actor do it.
    pub is_imposed: bool,
    pub to: usize,
}

/// A node, and the index of one of its edges.
pub type Step = (usize, usize);

pub struct Node {
    pub actor: Actor,
    /// Without the survey's gifts.
    pub kit: Kit,
    pub edges: Vec<Edge>,
}

pub struct Graph<'p> {
    pub pack: &'p Pack,
    pub survey: Survey,
    /// The first are the pack's roles, in order.
    pub nodes: Vec<Node>,
}

impl Actor {
    pub fn plain(role: RoleId) -> Self {
        Self { role, placed: None, home: None }
    }

    pub fn placement(self, pack: &Pack) -> Option<&Placement> {
        self.placed.map(|(stage, slot)| &pack.stage(stage).placements[slot])
    }

    fn may_be_among(self, pack: &Pack, group: Group) -> bool {
        let placed_tags = self.placement(pack).map_or(&[][..], |placement| &placement.tags);
        match group {
            Group::Tag(tag) => pack.roles[self.role].tags.contains(&tag) || placed_tags.contains(&tag),
            Group::Side(side) => self.home.is_none_or(|home| home.1 == side),
            _ => true,
        }
    }

    fn kit(self, pack: &Pack) -> Kit {
        let (role, placement) = (&pack.roles[self.role], self.placement(pack));
        let mut seeds = vec![Part::List(placement.and_then(|placement| placement.ai).unwrap_or(role.ai))];
        seeds.extend(role.script.map(Part::Script));
        seeds.extend(role.attack.iter().chain(&role.abilities).copied().map(Part::Ability));
        seeds.extend(role.items.iter().copied().map(Part::Item));
        seeds.extend(role.statuses.iter().copied().map(Part::Status));
        let events = role.handlers.iter().chain(placement.iter().flat_map(|placement| &placement.handlers));
        seeds.extend(events.copied().map(Part::Event));
        if let Some(home) = self.home.map(|home| pack.stage(home.0)) {
            let concerns_me = |&id: &HandlerId| {
                pack.handlers[id].has_self() && pack.handlers[id].of.is_none_or(|of| self.may_be_among(pack, of))
            };
            seeds.extend(home.handlers.iter().copied().filter(concerns_me).map(Part::Event));
            seeds.extend(home.squad.as_ref().map(|squad| Part::List(squad.ai)));
            if let Some(duel) = &home.duel {
                seeds.extend(duel.abilities.iter().copied().map(Part::Ability).chain(duel.ai.map(Part::List)));
            }
        }
        Kit::grown(pack, seeds)
    }
}

/// The id of the unit that a role is, or overrides.
pub fn kind_of(pack: &Pack, role: RoleId) -> &str {
    &pack.names.units[pack.roles[role].kind]
}

/// Whether units fare differently on this stage than they would in an empty arena.
fn is_special(pack: &Pack, stage: &Encounter) -> bool {
    stage.duel.is_some() || stage.squad.is_some() || stage.handlers.iter().any(|&id| pack.handlers[id].has_self())
}

/// The units that are on a stage without having been made by another.
fn founders(pack: &Pack, survey: &Survey, id: Stage, stage: &Encounter) -> Vec<Actor> {
    let home = |side| is_special(pack, stage).then_some((id, side));
    let mut founders = Vec::from_iter(stage.placements.iter().map(|(slot, placement)| {
        let differs = placement.ai.is_some() || !placement.handlers.is_empty() || !survey.imposed.is_empty();
        let placed = (differs || is_special(pack, stage)).then_some((id, slot));
        Actor { role: placement.role, placed, home: home(placement.side) }
    }));
    let waves = stage.level.iter().flat_map(|level| &level.waves).flat_map(|wave| wave.subwaves.iter().flatten());
    founders.extend(waves.map(|entrance| Actor { home: home(Side::Enemy), ..Actor::plain(entrance.role) }));
    for &handler in &stage.handlers {
        Effects::of_event(&pack.handlers[handler]).for_each(pack, |op, _| {
            if let &Op::Summon(id) = op
                && let summon = &pack.summons[id]
                && !summon.has_maker
            {
                founders.push(Actor { home: summon.side.and_then(home), ..Actor::plain(summon.role) });
            }
        });
    }
    founders
}

impl<'p> Graph<'p> {
    pub fn of(pack: &'p Pack) -> Self {
        let survey = Survey::of(pack);
        let mut actors = IndexSet::<_, FxBuildHasher>::from_iter(pack.roles.iter().map(|(id, _)| Actor::plain(id)));
        actors.extend(pack.stages().flat_map(|(id, stage)| founders(pack, &survey, id, stage)));
        let mut nodes = Vec::new();
        while let Some(&actor) = actors.get_index(nodes.len()) {
            let kit = actor.kit(pack);
            let own = kit.parts().chain(survey.gifts.parts().filter(|&part| !kit.has(part))).flat_map(|part| {
                part.effects(pack).flat_map(|effects| effects.summons(pack)).map(move |summon| (summon, part, false))
            });
            let imposed = survey.imposed.iter().filter(|imposed| actor.may_be_among(pack, imposed.1));
            let all = own.chain(imposed.map(|&(summon, _, part)| (summon, part, true)));
            let edges = all.map(|(summon, part, is_imposed)| {
                let terms = &pack.summons[summon];
                let home = actor.home.map(|(stage, side)| (stage, terms.side.unwrap_or(side)));
                let (to, _) = actors.insert_full(Actor { home, ..Actor::plain(terms.role) });
                Edge { summon, part, is_imposed, to }
            });
            let edges = edges.collect();
            nodes.push(Node { actor, kit, edges });
        }
        Self { pack, survey, nodes }
    }

    pub fn role(&self, node: usize) -> &'p Role {
        &self.pack.roles[self.nodes[node].actor.role]
    }

    /// The id of the node's kind of unit.
    pub fn name(&self, node: usize) -> &'p str {
        kind_of(self.pack, self.nodes[node].actor.role)
    }

    pub fn edge(&self, (node, edge): Step) -> &Edge {
        &self.nodes[node].edges[edge]
    }

    pub fn terms(&self, step: Step) -> &'p Summon {
        &self.pack.summons[self.edge(step).summon]
    }

    /// Every step from these nodes.
    pub fn steps_from(&self, nodes: &[usize]) -> impl Iterator<Item = Step> {
        nodes.iter().flat_map(|&node| (0..self.nodes[node].edges.len()).map(move |edge| (node, edge)))
    }

    /// What a report can tell of these steps. Those of a unit in different encounters are alike.
    pub fn likeness(&self, steps: &[Step]) -> Vec<(RoleId, SummonId)> {
        steps.iter().map(|&step| (self.role(step.0).kind, self.edge(step).summon)).collect()
    }

    /// Whether the node has this part, or can be given it.
    pub fn may_have(&self, node: usize, part: Part) -> bool {
        self.nodes[node].kit.has(part) || self.survey.gifts.has(part)
    }

    pub fn parts(&self, node: usize) -> impl Iterator<Item = Part> {
        let kit = &self.nodes[node].kit;
        kit.parts().chain(self.survey.gifts.parts().filter(|&part| !kit.has(part)))
    }

    /// The node's own event that an edge runs in, if it is one.
    pub fn event(&self, edge: &Edge) -> Option<&'p Handler> {
        match edge.part {
            Part::Event(id) if !edge.is_imposed => Some(&self.pack.handlers[id]),
            _ => None,
        }
    }

    pub fn is_intended(&self, edge: &Edge) -> bool {
        self.pack.summons[edge.summon].intended
            || matches!(edge.part, Part::Event(id) if self.pack.handlers[id].intended)
    }

    /// The sets of nodes that can all reach each other by the edges that `keeps` passes, each after those it leads to.
    pub fn components(&self, keeps: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
        let all = Vec::from_iter(0..self.nodes.len());
        let kept = self.steps_from(&all).filter(|&(node, edge)| keeps(node, edge));
        components(all.len(), kept.map(|step| (step.0, self.edge(step).to)))
    }
}

/// The strongly connected components of a graph, each sorted and after those that it leads to.
pub fn components(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(nodes, nodes);
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges.map(|(from, to)| (from as u32, to as u32)));
    let sorted = |component: Vec<petgraph::graph::NodeIndex>| {
        let mut members = Vec::from_iter(component.into_iter().map(|node| node.index()));
        members.sort_unstable();
        members
    };
    kosaraju_scc(&graph).into_iter().map(sorted).collect()
}
