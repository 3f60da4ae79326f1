//! Which runaways the designer meant.

use rustc_hash::FxHashSet;

use super::graph::Graph;
use crate::ids::{HandlerId, SummonId};
use crate::pack::Pack;
use crate::state::Runaway;

/// The summons and events that are marked as `intended`, and all summons that follow from them.
#[derive(Debug, Default)]
pub struct Intent {
    summons: FxHashSet<SummonId>,
    events: FxHashSet<HandlerId>,
}

impl Pack {
    /// Whether a runaway comes of a chain that is marked as `intended`.
    pub fn intends(&self, runaway: &Runaway) -> bool {
        self.intent.get_or_init(|| Intent::of(self)).excuses(runaway)
    }
}

impl Intent {
    fn of(pack: &Pack) -> Self {
        let events = FxHashSet::from_iter(pack.handlers.iter().filter(|(_, event)| event.intended).map(|(id, _)| id));
        if events.is_empty() && !pack.summons.values().any(|summon| summon.intended) {
            return Self::default();
        }
        let (graph, mut summons, mut seen) = (Graph::of(pack), FxHashSet::default(), FxHashSet::default());
        let mut edges =
            Vec::from_iter(graph.nodes.iter().flat_map(|node| &node.edges).filter(|edge| graph.is_intended(edge)));
        // The unit that passes `max_generation` may be a wolf that the last of a line has called.
        while let Some(edge) = edges.pop() {
            summons.insert(edge.summon);
            if seen.insert(edge.to) {
                edges.extend(&graph.nodes[edge.to].edges);
            }
        }
        Self { summons, events }
    }

    fn excuses(&self, runaway: &Runaway) -> bool {
        match runaway {
            Runaway::Generations(summon) | Runaway::Crowd(summon) => self.summons.contains(summon),
            Runaway::Loop(events) => events.iter().any(|event| self.events.contains(event)),
        }
    }
}
