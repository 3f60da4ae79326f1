//! Summon, spawn and event chains, each as a ring of what makes what.

use std::f64::consts::TAU;

use tiltyard_sim::chains::{Chain, Report, Verdict};
use tiltyard_sim::named::word;

use super::label;
use crate::report::clipped;
use crate::report::limits::{CHAINS, RING_LINKS};
use crate::report::page::{Body, Card, Prose, Section, Tone};

/// In a drawing that is 100 wide.
const RADIUS: f64 = 34.0;
/// The share of the ring that a name takes, on each hand.
const NAME_ROOM: f64 = 0.075;

pub struct Diagram {
    pub tone: Tone,
    pub verdict: String,
    pub reason: Prose,
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    /// What each arrow stands for, and where it is in the content.
    pub links: Vec<(Prose, String)>,
}

pub struct Node {
    pub name: String,
    /// In percent, from the top left.
    pub at: [String; 2],
}

pub struct Arrow {
    /// As SVG has it, with its head.
    pub path: String,
    pub number: Node,
    /// It stands for several links.
    pub is_abridged: bool,
}

pub fn section(Report { chains, .. }: &Report) -> Option<Section> {
    let cards = chains.iter().take(CHAINS).map(|chain| {
        let remedy = chain
            .remedy
            .as_ref()
            .map(|fix| format!("To end it, set `{}` to {}, so that {}.", fix.path, fix.value, fix.effect));
        Card::new(clipped(&chain.title()), Body::Chain(diagram(chain))).half().note(remedy.unwrap_or_default())
    });
    let mut section = Section::new("Chains", cards.collect());
    if chains.len() > CHAINS {
        section.note = format!("The first {CHAINS} of {}. `tiltyard chains` lists them all.", chains.len()).into();
    }
    (!chains.is_empty()).then_some(section)
}

fn diagram(chain: &Chain) -> Diagram {
    let shown = &chain.links[..chain.links.len().min(RING_LINKS)];
    let end = chain.links.last().filter(|_| !chain.is_cycle).map(|link| &link.to);
    let names = Vec::from_iter(shown.iter().map(|link| &link.from).chain(end));
    let step = 1.0 / names.len() as f64;
    let arrows = (0..shown.len()).map(|index| {
        let (from, to) =
            (index as f64 * step + NAME_ROOM.min(step / 3.0), (index + 1) as f64 * step - NAME_ROOM.min(step / 3.0));
        let [start, end, outer, inner] = [(from, 0.0), (to, 0.0), (to - 0.016, 2.2), (to - 0.016, -2.6)]
            .map(|(turn, outward)| on_ring(turn, RADIUS + outward).join(" "));
        let is_abridged = index + 1 == shown.len() && chain.links.len() > shown.len();
        Arrow {
            path: format!("M{start}A{RADIUS} {RADIUS} 0 {} 1 {end}M{outer}L{end}L{inner}", u8::from(to - from > 0.5)),
            number: Node {
                name: format!("{}{}", index + 1, if is_abridged { "…" } else { "" }),
                at: on_ring((from + to) / 2.0, RADIUS + 8.0),
            },
            is_abridged,
        }
    });
    let node =
        |(index, name): (usize, &&String)| Node { name: clipped(name), at: on_ring(index as f64 * step, RADIUS) };
    let (tone, intent) = match chain.verdict {
        Verdict::Bounded => (Tone::Good, ""),
        _ if chain.intended => (Tone::Quiet, ", as intended"),
        Verdict::Infinite => (Tone::Bad, ""),
        Verdict::Unproven => (Tone::Doubtful, ""),
    };
    Diagram {
        tone,
        verdict: label(&word(chain.verdict)) + intent,
        reason: clipped(&chain.reason).into(),
        nodes: names.iter().enumerate().map(node).collect(),
        arrows: arrows.collect(),
        links: shown.iter().map(|link| (clipped(&link.to_string()).into(), link.path.to_string())).collect(),
    }
}

/// The place that is `turn` of the way round, clockwise from the top.
fn on_ring(turn: f64, radius: f64) -> [String; 2] {
    [(turn * TAU).sin(), -(turn * TAU).cos()].map(|offset| format!("{:.1}", 50.0 + radius * offset))
}
