//! Turns suspects into verdicts: proves each, cuts it, and looks at what is left of its tangle.

use rustc_hash::FxHashSet;

use super::bounds::{Lives, Suspect, Unrolling};
use super::graph::{Graph, Step};
use super::limits::{CYCLES_IN_A_TANGLE, MOVES};
use super::proof::{Proof, Prover};
use super::report::{Chain, Pace, Script, Verdict, Witness};
use super::sampling::Sampler;

pub fn chains(graph: &Graph<'_>, lives: &mut Lives, mut suspects: Vec<Suspect>, seed: u64) -> Vec<Chain> {
    if suspects.is_empty() {
        return Vec::new();
    }
    let (mut prover, mut sampler) = (Prover::new(graph), Sampler::new(graph, seed));
    let (mut chains, mut cut, mut reported) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for pass in 0..CYCLES_IN_A_TANGLE {
        let moves = MOVES / suspects.len().max(1) / (pass + 1);
        let mut roots = Vec::new();
        for suspect in &suspects {
            let proof = prover.prove(lives, &cut, suspect, moves);
            let mut cycle = proof.as_ref().map_or_else(|| distinct(&suspect.cycle), |proof| proof.cycle.clone());
            let first = (0..cycle.len()).min_by_key(|&at| (graph.role(cycle[at].0).kind, cycle[at])).unwrap_or(0);
            cycle.rotate_left(first);
            let mut chain = match proof {
                Some(proof) => infinite(graph, lives, &cycle, proof, &mut sampler),
                None => graph.chain(Verdict::Unproven, &cycle, UNPROVEN.to_owned()),
            };
            let remedy = graph.remedy(&cycle);
            if chain.intended {
                // What is meant must not hide what is not.
                cut.extend(graph.steps_from(&suspect.tangle).filter(|&step| graph.is_intended(graph.edge(step))));
            } else if let Some((step, remedy)) = remedy {
                cut.insert(step);
                chain.remedy = Some(remedy);
            }
            roots.extend(suspect.tangle.iter().chain(suspect.lead.first().map(|step| &step.0)));
            // The same cycle turns up once for each encounter that gives its units events.
            if reported.insert((chain.verdict as u8, graph.likeness(&cycle))) {
                chains.push(chain);
            }
        }
        suspects = Unrolling::new(graph, lives, &cut, &roots).suspects;
        if suspects.is_empty() {
            break;
        }
    }
    chains
}

const UNPROVEN: &str = "nothing was found that must stop it, but no arena kept it going";

fn distinct(steps: &[Step]) -> Vec<Step> {
    let mut seen = FxHashSet::default();
    steps.iter().copied().filter(|&step| seen.insert(step)).collect()
}

fn infinite(graph: &Graph<'_>, lives: &Lives, cycle: &[Step], proof: Proof, sampler: &mut Sampler<'_>) -> Chain {
    let reason = format!(
        "it comes back to a `{}` that nothing on the cycle can tell from the one before",
        graph.name(cycle[0].0)
    );
    let mut summary = format!("in an arena, one `{}`", graph.name(proof.founder));
    if proof.first_round() > 0 {
        summary += &format!(" that appeared in round {}", proof.first_round());
    }
    summary += &format!(" led to generation {}", proof.generations);
    if proof.takes_blows() {
        summary += " as enemies struck at its line";
    }
    let pace = if proof.is_instant() { Pace::Instant } else { graph.pace(lives, cycle) };
    let (generations, run) = (proof.generations, sampler.run_showing(cycle));
    let witness = Witness { summary, generations, run, script: Script::Line(Box::new(proof)) };
    Chain { pace: Some(pace), witness: Some(witness), ..graph.chain(Verdict::Infinite, cycle, reason) }
}
