//! The case for `bounded`: unrolls every birth that could ever happen, and finds the longest line of them.
//!
//! All here errs toward "could". So a line that ends here ends in play, and a cycle here is only a suspect.

mod birth;
mod calendar;
mod choices;
mod life;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::birth::{Birth, Parent};
pub use self::choices::means;
pub use self::life::{Chance, Life, Obstacle, Origin, is_chosen};
use super::facts::Facts;
use super::graph::{Graph, Step};
use super::influences::Bearing;
use super::limits::{BIRTHS, BIRTHS_FOR_EACH_CYCLE, BIRTHS_IN_A_DRIFT, BIRTHS_IN_A_LIFE, CYCLES_IN_A_TANGLE};
use super::rhythm::Counter;
use super::span::Span;

/// Every life that has been worked out. The first are the loose ones of the nodes, in order.
pub struct Lives(IndexMap<Origin, Life, FxBuildHasher>);

impl Lives {
    /// Whether some unit could take a step, and it is not among those `cut`.
    pub fn is_live(&self, step @ (node, edge): Step, cut: &FxHashSet<Step>) -> bool {
        self.loose(node).chances[edge].is_ok() && !cut.contains(&step)
    }

    pub fn of(graph: &Graph<'_>) -> Self {
        let mut lives = Self(IndexMap::default());
        (0..graph.nodes.len()).for_each(|node| _ = lives.intern(graph, Origin::loose(graph, node)));
        lives
    }

    /// A life that covers every other of this node.
    pub fn loose(&self, node: usize) -> &Life {
        &self.0[node]
    }

    fn intern(&mut self, graph: &Graph<'_>, origin: Origin) -> usize {
        self.0.get_index_of(&origin).unwrap_or_else(|| {
            let life = Life::of(graph, &origin);
            self.0.insert_full(origin, life).0
        })
    }
}

/// A cycle that may have no end.
pub struct Suspect {
    /// The way to it from a unit that nobody made.
    pub lead: Vec<Step>,
    pub cycle: Vec<Step>,
    /// Every node that it can lead to and come back from.
    pub tangle: Vec<usize>,
}

/// Nodes that could all lead to each other.
#[derive(Default)]
struct Tangle {
    members: Vec<usize>,
    /// Past these, no condition in it tells the times of births, or generations, apart for good.
    last_round: u64,
    last_generation: u64,
    /// How many more births it may tell apart.
    allowance: usize,
    is_suspect: bool,
}

#[derive(Clone, Copy)]
enum Descent {
    /// Its descendants are being looked at.
    Open,
    Endless,
    /// The most generations that follow, and the edge and birth that start them.
    Ends(u32, Option<(u32, u32)>),
}

/// A birth whose children are being looked at.
struct Visit {
    index: usize,
    node: usize,
    /// Those yet to be seen, the next one last, each after its edge.
    children: Vec<(usize, (usize, Birth))>,
    best: Descent,
}

pub struct Unrolling<'a> {
    graph: &'a Graph<'a>,
    lives: &'a mut Lives,
    cut: &'a FxHashSet<Step>,
    tangles: Vec<Tangle>,
    tangle_of: Vec<usize>,
    /// By life and birth.
    descents: IndexMap<(usize, Birth), Descent, FxBuildHasher>,
    /// The life that each edge of a life leads to.
    successors: FxHashMap<Step, usize>,
    pub suspects: Vec<Suspect>,
}

impl<'a> Unrolling<'a> {
    /// Unrolls the lines that start with each of `roots`, as if the edges in `cut` were not there.
    pub fn new(graph: &'a Graph<'a>, lives: &'a mut Lives, cut: &'a FxHashSet<Step>, roots: &[usize]) -> Self {
        let is_live = |node: usize, edge: usize| lives.is_live((node, edge), cut);
        let mut tangle_of = vec![0; graph.nodes.len()];
        let mut tangles = Vec::from_iter(
            graph.components(is_live).into_iter().map(|members| Tangle { members, ..Tangle::default() }),
        );
        let is_cycle = |tangle: &&Tangle| {
            tangle.members.len() > 1
                || graph.nodes[tangle.members[0]].edges.iter().any(|edge| edge.to == tangle.members[0])
        };
        let budget = if cut.is_empty() { BIRTHS } else { BIRTHS / CYCLES_IN_A_TANGLE };
        let share = budget / tangles.iter().filter(is_cycle).count().max(1);
        for (index, tangle) in tangles.iter_mut().enumerate() {
            let extra = if is_cycle(&&*tangle) { share.max(BIRTHS_FOR_EACH_CYCLE) } else { 0 };
            tangle.allowance = extra + 8 * BIRTHS_IN_A_LIFE * tangle.members.len();
            tangle.find_horizons(graph, lives);
            tangle.members.iter().for_each(|&node| tangle_of[node] = index);
        }
        let mut roots = roots.to_vec();
        roots.sort_by_key(|&node| tangle_of[node]);
        let (descents, successors, suspects) = Default::default();
        let mut unrolling = Self { graph, lives, cut, tangles, tangle_of, descents, successors, suspects };
        roots.into_iter().for_each(|root| _ = unrolling.root(root));
        unrolling
    }

    /// The index of a node's birth as a unit that nobody made, once all that follows has been unrolled.
    fn root(&mut self, node: usize) -> usize {
        let nobody = vec![Span::ZERO; self.graph.pack.names.stats.len()];
        let stats = Facts { maker: Some(&nobody), ..Facts::loose(self.graph, node, &[]) }.outfit();
        let generation = self.tangles[self.tangle_of[node]].blurred(Span::ZERO);
        let life = self.lives.intern(self.graph, Origin { node, is_placed: true, stats, generation });
        self.descents.get_index_of(&(life, Birth::FREE)).unwrap_or_else(|| self.unroll((life, Birth::FREE)))
    }

    /// The most generations that can follow a node, unless it leads to a suspect.
    pub fn generations(&mut self, node: usize) -> Option<u32> {
        let root = self.root(node);
        if let Descent::Ends(generations, _) = self.descents[root] { Some(generations) } else { None }
    }

    /// The births on the longest line from a node, each with the edge that it takes.
    fn longest_line(&self, root: usize) -> impl Iterator<Item = (usize, Birth, Option<usize>)> {
        let next = |index: usize| if let Descent::Ends(_, next) = self.descents[index] { next } else { None };
        let births = std::iter::successors(Some(root), move |&index| Some(next(index)?.1 as usize));
        births.filter_map(move |index| {
            let (&(life, birth), _) = self.descents.get_index(index)?;
            Some((life, birth, next(index).map(|(edge, _)| edge as usize)))
        })
    }

    /// The steps of the longest line from a node, up to the first that leads to a node at which it `stops`.
    pub fn line_until(&mut self, node: usize, mut stops: impl FnMut(usize) -> bool) -> Vec<Step> {
        let (root, mut line) = (self.root(node), Vec::new());
        for (node, edge) in self.longest_line(root).filter_map(|(life, _, edge)| Some((self.node_of(life), edge?))) {
            line.push((node, edge));
            if stops(self.graph.nodes[node].edges[edge].to) {
                break;
            }
        }
        line
    }

    /// The edges that cannot be taken on the longest line from a node, for as long as it `stays` among some nodes.
    pub fn obstacles(&mut self, node: usize, stays: impl Fn(usize) -> bool) -> Vec<(Step, Obstacle)> {
        let (root, mut obstacles) = (self.root(node), Vec::new());
        for (life, birth, _) in self.longest_line(root).take_while(|&(life, ..)| stays(self.node_of(life))) {
            let node = self.node_of(life);
            let blocked = |edge| Some(((node, edge), self.births(life, birth, edge, |_| {}).err()?));
            obstacles.extend((0..self.graph.nodes[node].edges.len()).filter_map(blocked));
        }
        obstacles
    }

    fn node_of(&self, life: usize) -> usize {
        self.lives.0.get_index(life).map_or(0, |(origin, _)| origin.node)
    }

    fn births(&self, life: usize, birth: Birth, edge: usize, visit: impl FnMut(Birth)) -> Result<(), Obstacle> {
        let (node, life) = (self.node_of(life), &self.lives.0[life]);
        let chance = life.chances[edge].as_ref().map_err(|obstacle| *obstacle)?;
        Parent { graph: self.graph, node, life, birth, edge: &self.graph.nodes[node].edges[edge], chance }.births(visit)
    }

    /// The life of what an edge makes.
    fn successor(&mut self, life: usize, edge: usize) -> usize {
        if let Some(&known) = self.successors.get(&(life, edge)) {
            return known;
        }
        let (graph, (origin, lived)) = (self.graph, self.lives.0.get_index(life).expect("it has been interned"));
        let node = graph.nodes[origin.node].edges[edge].to;
        let tangle = &mut self.tangles[self.tangle_of[node]];
        let generation = tangle.blurred(origin.generation.map(|generation| generation + 1.0));
        let maker = lived.chances[edge].as_ref().ok().map(|chance| chance.stats.as_slice());
        let stats = Facts { is_placed: false, maker, generation, ..Facts::loose(graph, node, &[]) }.outfit();
        let is_drifting =
            tangle.members.binary_search(&origin.node).is_ok() && stats != self.lives.0.keys()[node].stats;
        let (known, cost) = (self.lives.0.len(), if is_drifting { BIRTHS_IN_A_DRIFT } else { BIRTHS_IN_A_LIFE });
        let made = match tangle.allowance {
            0 => node,
            _ => self.lives.intern(graph, Origin { node, is_placed: false, stats, generation }),
        };
        tangle.allowance = tangle.allowance.saturating_sub((self.lives.0.len() - known) * cost);
        *self.successors.entry((life, edge)).or_insert(made)
    }

    fn open(&mut self, (life, birth): (usize, Birth)) -> Visit {
        let (node, mut children, mut births) = (self.node_of(life), Vec::new(), Vec::new());
        let index = self.descents.insert_full((life, birth), Descent::Open).0;
        let tangle = &mut self.tangles[self.tangle_of[node]];
        tangle.allowance = tangle.allowance.saturating_sub(1);
        for (edge, made) in self.graph.nodes[node].edges.iter().enumerate().rev() {
            if self.cut.contains(&(node, edge)) || self.births(life, birth, edge, |birth| births.push(birth)).is_err() {
                continue;
            }
            let (life, is_barren) = (self.successor(life, edge), self.graph.nodes[made.to].edges.is_empty());
            let tangle = &self.tangles[self.tangle_of[made.to]];
            children.extend(births.drain(..).map(|mut birth| {
                let beyond = birth.round.saturating_sub(tangle.last_round);
                birth.round -= beyond - beyond % u64::from(birth.step);
                (edge, (life, if tangle.allowance == 0 || is_barren { birth.loosened() } else { birth }))
            }));
        }
        Visit { index, node, children, best: Descent::Ends(0, None) }
    }

    /// A depth-first search, on a stack of its own since lines can be millions long.
    fn unroll(&mut self, root: (usize, Birth)) -> usize {
        let mut stack = vec![self.open(root)];
        loop {
            let visit = stack.last_mut().expect("the root is last to go");
            let is_suspect = self.tangles[self.tangle_of[visit.node]].is_suspect;
            let Some(&(edge, child)) = visit.children.last().filter(|_| !is_suspect) else {
                let index = visit.index;
                self.descents[index] = if is_suspect { Descent::Endless } else { visit.best };
                stack.pop();
                if stack.is_empty() {
                    return index;
                }
                continue;
            };
            match self.descents.get_full(&child).map(|(index, _, descent)| (index, *descent)) {
                None => stack.push(self.open(child)),
                Some((index, Descent::Open)) => self.accuse(&stack, index),
                Some((index, descent)) => {
                    visit.children.pop();
                    visit.best = match (visit.best, descent) {
                        (Descent::Ends(most, _), Descent::Ends(below, _)) if below < most => visit.best,
                        (Descent::Ends(..), Descent::Ends(below, _)) => {
                            Descent::Ends(below + 1, Some((edge as u32, index as u32)))
                        }
                        _ => Descent::Endless,
                    };
                }
            }
        }
    }

    /// The search has come back to the birth at `index`.
    fn accuse(&mut self, stack: &[Visit], index: usize) {
        let mut lead = Vec::from_iter(stack.iter().filter_map(|visit| Some((visit.node, visit.children.last()?.0))));
        let cycle = lead.split_off(stack.iter().rposition(|visit| visit.index == index).unwrap_or(0));
        let tangle = &mut self.tangles[self.tangle_of[cycle[0].0]];
        tangle.is_suspect = true;
        self.suspects.push(Suspect { lead, cycle, tangle: tangle.members.clone() });
    }
}

impl Tangle {
    /// A generation, with all that are past the horizon taken for one.
    fn blurred(&self, generation: Span) -> Span {
        let horizon = self.last_generation as f64;
        if generation.low < horizon { generation } else { Span::from(horizon) }
    }

    fn find_horizons(&mut self, graph: &Graph<'_>, lives: &Lives) {
        let pace = graph.pack.rules.pace;
        for &node in self.members.iter().filter(|&&node| !graph.nodes[node].edges.is_empty()) {
            let life = lives.loose(node);
            let ends = life.chances.iter().flatten().filter_map(|chance| chance.calendar.last());
            let steps_in_a_round = if pace.is_clock { pace.round } else { 1 };
            self.last_round =
                ends.map(|last| (last + 1).saturating_mul(steps_in_a_round)).fold(self.last_round, u64::max);
            let facts = Facts::loose(graph, node, &life.stats);
            for influence in graph.influences(node) {
                let rhythm = influence.rhythm(Counter::Generation, &|leaf| facts.leaf(leaf));
                let from = rhythm.map_or(u64::MAX, |rhythm| rhythm.from);
                if influence.bearing != Bearing::Blow && influence.bearing != Bearing::Choice {
                    self.last_generation = self.last_generation.max(from);
                }
            }
        }
    }
}
