//! Looks for runs of the pack's own encounters that end in a runaway, for a designer to watch.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Step};
use super::limits::{RUNS_OF_SAMPLING, TURNS_OF_SAMPLING};
use super::report::Run;
use crate::battle::{Battle, Next};
use crate::dice::SeededDice;
use crate::ids::{EncounterId, Id};
use crate::pack::Pack;
use crate::state::Runaway;

/// A battle with more units than this is too slow to sample.
const CROWD: usize = 500;

pub struct Sampler<'a> {
    graph: &'a Graph<'a>,
    seed: u64,
    /// The first run that ends in each runaway, once they have been played.
    runs: Option<FxHashMap<Runaway, Run>>,
}

impl<'a> Sampler<'a> {
    pub fn new(graph: &'a Graph<'a>, seed: u64) -> Self {
        Self { graph, seed, runs: None }
    }

    pub fn run_showing(&mut self, cycle: &[Step]) -> Option<Run> {
        let graph = self.graph;
        let runs = self.runs.get_or_insert_with(|| sample(graph, self.seed));
        cycle.iter().find_map(|&step| runs.get(&Runaway::Generations(graph.edge(step).summon))).cloned()
    }
}

fn sample(graph: &Graph<'_>, seed: u64) -> FxHashMap<Runaway, Run> {
    let pack = graph.pack;
    let can_breed = |id: &EncounterId| {
        let mut placements = pack.encounters[*id].placements.values();
        placements.any(|placed| !graph.nodes[placed.role.index()].edges.is_empty() || !placed.handlers.is_empty())
    };
    let encounters = Vec::from_iter(pack.encounters.iter().map(|(id, _)| id).filter(can_breed));
    let (mut runs, mut budget) = (FxHashMap::default(), TURNS_OF_SAMPLING);
    for (run, &id) in (0..RUNS_OF_SAMPLING).flat_map(|run| encounters.iter().map(move |id| (run, id))) {
        if let Some(runaway) = play(pack, id, SeededDice::new(seed, run), &mut budget) {
            runs.entry(runaway).or_insert_with(|| Run { encounter: pack.names.encounters[id].to_owned(), seed, run });
        }
        if budget == 0 {
            break;
        }
    }
    runs
}

/// Takes what the battle costs from `budget`: a turn in a crowd costs more, and so does a large map.
fn play(pack: &Pack, id: EncounterId, dice: SeededDice, budget: &mut u64) -> Option<Runaway> {
    let mut spend = |cost: usize| {
        *budget = budget.saturating_sub(cost as u64);
        (*budget > 0).then_some(())
    };
    spend(pack.maps[pack.encounters[id].map].grid.cells())?;
    let mut battle = Battle::new(pack, id, dice, ());
    while let Next::Turn(_) = battle.advance().ok()? {
        let units = Some(battle.state().units.len()).filter(|&units| units <= CROWD)?;
        spend(1 + units / 8)?;
        battle.act();
    }
    battle.state().runaway.clone()
}
