//! Which chains of summons, spawns and events never end.
//!
//! Two arguments meet here. `bounds` reasons about all that could happen, and so can show that a chain ends.
//! `proof` has the engine play one thing that does happen until it repeats, and so can show that it does not.
//! What neither settles is unproven.

mod bounds;
mod describe;
mod effects;
mod ending;
mod endless;
mod facts;
mod graph;
mod influences;
mod intent;
mod kit;
pub mod limits;
mod loops;
mod proof;
mod report;
mod rhythm;
mod sampling;
mod span;

pub(crate) use intent::Intent;
pub use report::{Chain, Link, Pace, Remedy, Report, Run, Swarm, Verdict, Witness};

use self::bounds::{Lives, Unrolling};
use self::graph::Graph;
use crate::pack::Pack;

/// Judges every chain of every unit, placed or not. `seed` only picks the runs in which to look for one on show.
pub fn analyse(pack: &Pack, seed: u64) -> Report {
    if pack.summons.is_empty() && pack.handlers.is_empty() {
        return Report::default();
    }
    let graph = Graph::of(pack);
    let (mut lives, nodes, uncut) = (Lives::of(&graph), Vec::from_iter(0..graph.nodes.len()), Default::default());
    let mut unrolling = Unrolling::new(&graph, &mut lives, &uncut, &nodes);
    let generations = Vec::from_iter(nodes.iter().map(|&node| unrolling.generations(node)));
    let mut chains = ending::chains(&graph, &mut unrolling, &generations);
    let suspects = std::mem::take(&mut unrolling.suspects);
    drop(unrolling);
    chains.extend(endless::chains(&graph, &mut lives, suspects, seed));
    chains.extend(loops::chains(&graph));
    chains.sort_by(|a, b| (a.verdict, a.intended, &a.units).cmp(&(b.verdict, b.intended, &b.units)));
    Report { chains, swarms: ending::swarms(&graph, &lives, &generations) }
}
