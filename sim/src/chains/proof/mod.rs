//! The case for `infinite`: the engine plays a cycle until all that bears on it has come round again.

mod arena;
mod loops;
mod luck;
mod needs;
mod search;
mod signature;
mod trial;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::arena::{Arena, Layout, plainest_role};
pub use self::loops::{Ground, Loop, Provocation};
use self::needs::{Extent, Needs};
use self::search::{Lasso, search};
use self::trial::{Move, Plan, Trial};
use super::bounds::{Lives, Suspect};
use super::graph::{Graph, Step};
use super::limits::MOVES_FOR_EACH_UNIT;
use crate::ids::{RoleId, SummonId};
use crate::pack::Pack;
use crate::paths::Paths;

/// How many of a suspect's nodes are tried as the founder, and how many values of each other setting.
const VARIATIONS: usize = 8;
/// A lasso counts once it has been played afresh for this many laps.
const CONFIRMING_LAPS: usize = 2;

/// A line of units that the engine has played round a cycle, and can play again.
#[derive(Debug)]
pub struct Proof {
    plan: Plan,
    lasso: Lasso,
    pub founder: usize,
    pub cycle: Vec<Step>,
    pub generations: u32,
}

impl Proof {
    pub fn replay(&self, pack: &Pack, laps: usize) -> Option<u32> {
        self.lasso.replay(&mut Trial::new(pack, &self.plan, Paths::default()), laps)
    }

    pub fn is_instant(&self) -> bool {
        self.lasso.lap.is_empty()
    }

    pub fn first_round(&self) -> u32 {
        self.plan.round
    }

    /// Whether an enemy has to hurt the units of the line.
    pub fn takes_blows(&self) -> bool {
        let plays = if self.is_instant() { &self.lasso.lead } else { &self.lasso.lap };
        plays.iter().any(|play| matches!(play.step, Move::Kill | Move::Wound(_)))
    }
}

pub struct Prover<'a> {
    graph: &'a Graph<'a>,
    meddlers: Vec<bool>,
    foe: RoleId,
    /// Most arenas are alike, so their routes are kept.
    paths: Paths,
}

/// Some nodes, and the edges between them that a line may take.
struct Scope {
    nodes: Vec<usize>,
    steps: FxHashMap<SummonId, Vec<Step>>,
}

impl Scope {
    fn new(graph: &Graph<'_>, steps: impl Iterator<Item = Step>) -> Self {
        let (mut nodes, mut by_summon) = (IndexSet::<_, FxBuildHasher>::default(), FxHashMap::<_, Vec<_>>::default());
        for (node, edge) in steps {
            nodes.insert(node);
            by_summon.entry(graph.nodes[node].edges[edge].summon).or_default().push((node, edge));
        }
        Self { nodes: nodes.into_iter().collect(), steps: by_summon }
    }

    /// The steps that a lap of these summons took, each once. `None` if a maker had a summon that is out of scope for it.
    fn cycle(&self, graph: &Graph<'_>, summons: &[SummonId]) -> Option<Vec<Step>> {
        let made = summons.last().into_iter().chain(summons).map(|&summon| graph.pack.summons[summon].role);
        let steps = made.zip(summons).map(|(maker, summon)| {
            self.steps[summon].iter().copied().rfind(|&(node, _)| graph.nodes[node].actor.role == maker)
        });
        Some(steps.collect::<Option<IndexSet<_, FxBuildHasher>>>()?.into_iter().collect())
    }
}

impl<'a> Prover<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        Self { graph, meddlers: needs::meddlers(graph), foe: plainest_role(graph.pack), paths: Paths::default() }
    }

    /// Tries the suspect's own cycle, and then any other in its tangle. `moves` is its share of the search.
    pub fn prove(&mut self, lives: &Lives, cut: &FxHashSet<Step>, suspect: &Suspect, moves: usize) -> Option<Proof> {
        let graph = self.graph;
        let own = Scope::new(graph, suspect.cycle.iter().chain(&suspect.lead).copied());
        let founders = Vec::from_iter(suspect.lead.first().into_iter().chain(&suspect.cycle).map(|step| step.0));
        self.prove_within(lives, &own, &founders, moves).or_else(|| {
            let is_inside = |&(node, edge): &Step| {
                lives.is_live((node, edge), cut)
                    && suspect.tangle.binary_search(&graph.nodes[node].edges[edge].to).is_ok()
            };
            let inside = graph.steps_from(&suspect.tangle).filter(is_inside);
            let whole = Scope::new(graph, inside.chain(suspect.lead.iter().copied()));
            let size = |scope: &Scope| FxHashSet::from_iter(scope.steps.values().flatten()).len();
            (size(&whole) > size(&own)).then(|| self.prove_within(lives, &whole, &founders, moves)).flatten()
        })
    }

    fn prove_within(&mut self, lives: &Lives, scope: &Scope, founders: &[usize], moves: usize) -> Option<Proof> {
        let (graph, links) = (self.graph, Arc::new(FxHashSet::from_iter(scope.steps.keys().copied())));
        let founders = IndexSet::<_, FxBuildHasher>::from_iter(founders.iter().copied());
        for extent in [Extent::Heir, Extent::Board] {
            let Some(needs) = Needs::of(graph, lives, &self.meddlers, &scope.nodes, extent).map(Arc::new) else {
                continue;
            };
            let mut budget = moves + MOVES_FOR_EACH_UNIT * scope.nodes.len();
            let burst = (3 * scope.nodes.len() as u64 + needs.generation.from + 2 * needs.generation.period)
                .min(u32::MAX.into());
            for (layout, round, spares_kin) in variations(graph, &needs, founders.iter().copied().take(VARIATIONS)) {
                let arena = Arena::for_cycle(graph, &scope.nodes, self.foe, layout);
                let plan = Plan {
                    arena,
                    needs: Arc::clone(&needs),
                    links: Arc::clone(&links),
                    round,
                    spares_kin,
                    burst: burst as u32,
                };
                let mut trial = Trial::new(graph.pack, &plan, std::mem::take(&mut self.paths));
                // One variation that leads nowhere must leave something for the rest.
                let mut share = budget.div_ceil(2);
                budget -= share;
                let found = search(&mut trial, &mut share).and_then(|lasso| {
                    Some((lasso.replay(&mut trial, CONFIRMING_LAPS)?, scope.cycle(graph, &lasso.summons)?, lasso))
                });
                budget += share;
                self.paths = trial.battle.into_parts().1;
                if let Some((generations, cycle, lasso)) = found {
                    return Some(Proof { plan, lasso, founder: layout.founder, cycle, generations });
                }
                if budget < MOVES_FOR_EACH_UNIT / 8 {
                    break;
                }
            }
        }
        None
    }
}

/// The ways to set a trial up, the likeliest first: each a layout, a first round, and whether kin are spared.
fn variations(
    graph: &Graph<'_>,
    needs: &Needs,
    founders: impl Iterator<Item = usize> + Clone,
) -> impl Iterator<Item = (Layout, u32, bool)> {
    let mut states = graph.survey.region_numbers.clone();
    states.truncate(if needs.reads_state { VARIATIONS } else { 1 });
    let kinds =
        graph.pack.terrain.iter().map(|(id, _)| Some(id)).take(if needs.reads_terrain { VARIATIONS } else { 0 });
    let grounds = Vec::from_iter(
        [None].into_iter().chain(kinds).flat_map(|terrain| states.iter().map(move |&state| (terrain, state))),
    );
    // Only rounds past the last at which a condition changes for good say anything about for ever.
    let rounds = (needs.round.from..needs.round.from + needs.round.period).take(VARIATIONS);
    let rounds = rounds.filter_map(|round| u32::try_from(round).ok().filter(|&round| round < u32::MAX / 2));
    let nearness = if needs.extent == Extent::Board { &[false, true][..] } else { &[false] };
    let stances = [false, true]
        .into_iter()
        .flat_map(move |spares_kin| nearness.iter().map(move |&is_near| (is_near, spares_kin)));
    let starts = founders.flat_map(move |founder| rounds.clone().map(move |round| (founder, round)));
    starts.flat_map(move |(founder, round)| {
        let stances = stances.clone();
        grounds.clone().into_iter().flat_map(move |(terrain, state)| {
            stances.clone().map(move |(is_foe_near, spares_kin)| {
                (Layout { founder, is_foe_near, terrain, state }, round, spares_kin)
            })
        })
    })
}
