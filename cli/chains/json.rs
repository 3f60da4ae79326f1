//! Chains for scripts.

use serde::Serialize;
use tiltyard_sim::chains::{Chain, Link, Swarm};

use super::Findings;
use crate::diagnostics::Diagnostic;

#[derive(Serialize)]
struct Document<'a> {
    chains: Vec<PlacedChain<'a>>,
    swarms: Vec<PlacedSwarm<'a>>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct PlacedChain<'a> {
    #[serde(flatten)]
    chain: &'a Chain,
    links: Vec<PlacedLink<'a>>,
}

#[derive(Serialize)]
struct PlacedSwarm<'a> {
    #[serde(flatten)]
    swarm: &'a Swarm,
    link: PlacedLink<'a>,
}

#[derive(Serialize)]
struct PlacedLink<'a> {
    #[serde(flatten)]
    link: &'a Link,
    file: String,
    line: usize,
    column: usize,
}

impl Findings<'_> {
    pub fn to_json(&self) -> impl Serialize {
        let place = |link| {
            let at = self.locate(link);
            let (line, column) = at.line_and_column();
            PlacedLink { link, file: at.source.name(), line, column }
        };
        let chains = self
            .report
            .chains
            .iter()
            .map(|chain| PlacedChain { chain, links: chain.links.iter().map(place).collect() });
        let swarms = self.report.swarms.iter().map(|swarm| PlacedSwarm { swarm, link: place(&swarm.link) });
        Document { chains: chains.collect(), swarms: swarms.collect(), diagnostics: self.diagnostics() }
    }
}
