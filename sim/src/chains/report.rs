//! What the analysis finds, as plain data.

use serde::{Serialize, Serializer};

use super::proof::{Loop, Proof};
use crate::fault::{ContentPath, Fault, Part};
use crate::pack::Pack;

/// How many links of a cycle a fault points at.
const LINKS_SHOWN: usize = 12;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The infinite, then the unproven, then the bounded.
    pub chains: Vec<Chain>,
    pub swarms: Vec<Swarm>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Given enough rounds, room, luck and enemies, generations have no bound, or one turn never ends.
    Infinite,
    /// Neither could be shown.
    Unproven,
    Bounded,
}

/// How an endless chain goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    /// All within one turn.
    Instant,
    /// With ever more units alive.
    Grows,
    /// With each unit giving way to the next.
    Relays,
}

/// Units that make each other, or events that set each other off.
#[derive(Debug, Serialize)]
pub struct Chain {
    pub verdict: Verdict,
    /// The kinds of unit on its links, each once.
    pub units: Vec<String>,
    /// Serialised apart, by whoever knows their files and lines.
    #[serde(skip)]
    pub links: Vec<Link>,
    /// Whether its links come back to where they start.
    pub is_cycle: bool,
    /// Whether its links are events within one turn, rather than births.
    pub is_loop: bool,
    /// Whether a link is marked as `intended`, so that it is no fault.
    pub intended: bool,
    pub reason: String,
    /// If it is bounded, the highest generation that it can reach from any of its units.
    pub generations: Option<u32>,
    pub pace: Option<Pace>,
    pub witness: Option<Witness>,
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    /// A kind of unit or, in a loop, what the event belongs to.
    pub from: String,
    pub to: String,
    /// What makes it happen, such as "uses `mirror`" or "on death".
    pub cause: String,
    /// A summon's `count`, `turns`, `upkeep` and the like, in words.
    pub terms: Vec<String>,
    /// The summon, or the event.
    #[serde(serialize_with = "dotted")]
    pub path: ContentPath,
}

/// A battle in which the engine has played an infinite chain.
#[derive(Debug, Serialize)]
pub struct Witness {
    /// What was played, in words.
    pub summary: String,
    /// The generation that it reached.
    pub generations: u32,
    /// A run of the pack's own that ends in this runaway, if one was found.
    pub run: Option<Run>,
    #[serde(skip)]
    pub(super) script: Script,
}

#[derive(Debug)]
pub(super) enum Script {
    Line(Box<Proof>),
    Loop(Loop),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Run {
    pub encounter: String,
    pub seed: u64,
    pub run: u64,
}

/// One value that ends a cycle.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Remedy {
    #[serde(serialize_with = "dotted")]
    pub path: ContentPath,
    pub value: serde_json::Value,
    /// What follows from it.
    pub effect: String,
}

/// A unit that can make others without end, though they make none in turn without end.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Swarm {
    #[serde(skip)]
    pub link: Link,
    /// The most units that it adds each time.
    pub rate: u64,
    /// `turn` or `round`.
    pub each: &'static str,
    pub intended: bool,
}

fn dotted<S: Serializer>(path: &ContentPath, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(path)
}

impl Witness {
    /// Plays it again on the pack that it is from, with this many laps of its cycle. Gives the generation reached, or
    /// `None` if the cycle did not hold.
    pub fn replay(&self, pack: &Pack, laps: usize) -> Option<u32> {
        match &self.script {
            Script::Line(proof) => proof.replay(pack, laps),
            Script::Loop(setup) => setup.play(pack).map(|_| 0),
        }
    }
}

impl std::fmt::Display for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}` {} → `{}`", self.from, self.cause, self.to)?;
        if self.terms.is_empty() { Ok(()) } else { write!(f, " ({})", self.terms.join(", ")) }
    }
}

impl Pace {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Instant => "it is instant, all within one turn",
            Self::Grows => "it grows, with ever more units alive",
            Self::Relays => "it relays, each unit giving way to the next",
        }
    }
}

impl Chain {
    /// Its links as `a → b → a`, with the middle of a long one left out.
    pub fn title(&self) -> String {
        let ends = self.links.first().map(|link| link.from.as_str()).into_iter();
        let mut names = Vec::from_iter(ends.chain(self.links.iter().map(|link| link.to.as_str())));
        if names.len() > 8 {
            names.splice(4..names.len() - 2, ["…"]);
        }
        names.join(" → ")
    }

    /// The fault that it is, unless it is bounded or intended.
    pub fn fault(&self) -> Option<Fault> {
        let (first, title) = (self.links.first().filter(|_| !self.intended)?, self.title());
        let fault = match (self.verdict, self.pace) {
            (Verdict::Infinite, Some(pace)) => {
                let message = format!("the chain {title} never ends: {}", pace.describe());
                Fault::error("infinite-chain", &first.path, message)
            }
            (Verdict::Bounded, _) => return None,
            _ => Fault::warning(
                "unproven-chain",
                &first.path,
                format!("the chain {title} may never end: {}", self.reason),
            ),
        };
        let others = self.links.iter().skip(1).take(LINKS_SHOWN);
        let fault = others.fold(fault.part(Part::Key), |fault, link| fault.related(&link.path, link.to_string()));
        let remedy = self
            .remedy
            .as_ref()
            .map(|remedy| format!("set `{}` to {}, so that {}, or ", remedy.path, remedy.value, remedy.effect));
        Some(fault.help(format!("{}add `\"intended\": true` if it is meant", remedy.unwrap_or_default())))
    }
}

impl Swarm {
    pub fn fault(&self) -> Option<Fault> {
        let Self { link: Link { from, to, path, .. }, rate, each, .. } = self;
        let help = "give it a `cost`, `limit`, `turns` or `upkeep`, or add `\"intended\": true` if it is meant";
        let message = format!(
            "`{from}` pays nothing to make `{to}`, so their number has no bound: up to {rate} more each {each}"
        );
        (!self.intended)
            .then(|| Fault::warning("endless-population", path, message).part(Part::Key).help(help.to_owned()))
    }
}

impl Report {
    pub fn faults(&self) -> impl Iterator<Item = Fault> {
        self.chains.iter().filter_map(Chain::fault).chain(self.swarms.iter().filter_map(Swarm::fault))
    }
}
