//! One unit's whole life: which of its edges it could take, how soon, and with what left.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::calendar::Calendar;
use super::choices::{Choice, choices, means};
use crate::chains::effects::{Effects, Whom};
use crate::chains::facts::{ANY_GENERATION, ANY_ROUND, Facts, Stats};
use crate::chains::graph::{Edge, Graph};
use crate::chains::kit::Part;
use crate::chains::limits::WAYS_TO_SPEND;
use crate::chains::rhythm::{Counter, Rhythm};
use crate::chains::span::Span;
use crate::ids::{Id, StatId, SummonId};
use crate::pack::{Cost, Op};

const WAYS_WORTH_FOLLOWING: usize = 8;

/// All that a life depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub node: usize,
    pub is_placed: bool,
    pub stats: Stats,
    pub generation: Span,
}

/// Why an edge is never taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Unlisted,
    TooPoor,
    Condition,
    /// An earlier action always wins, or spends what it needs.
    Outranked,
    /// Its rounds are over.
    TooLate,
    /// Its own `turns` run out first.
    ShortLived,
    /// It dies with a maker first.
    Bound,
    /// The event runs only once.
    Spent,
}

/// An edge that could be taken.
#[derive(Clone, Debug)]
pub struct Chance {
    /// The fewest turns of its own that go before.
    pub earliest: u32,
    pub calendar: Calendar,
    /// The maker's stats once it has paid.
    pub stats: Stats,
    /// The most that its `count` could be.
    pub count: f64,
}

pub struct Life {
    /// One for each edge.
    pub chances: Vec<Result<Chance, Obstacle>>,
    /// Its stats at any time.
    pub stats: Stats,
    /// Its place in the turn order.
    pub initiative: Span,
}

impl Origin {
    /// One that covers every other of this node.
    pub fn loose(graph: &Graph<'_>, node: usize) -> Self {
        Self { node, is_placed: true, stats: Facts::loose(graph, node, &[]).outfit(), generation: ANY_GENERATION }
    }

    pub fn facts<'a>(&self, graph: &'a Graph<'a>, stats: &'a [Span]) -> Facts<'a> {
        Facts { is_placed: self.is_placed, generation: self.generation, ..Facts::loose(graph, self.node, stats) }
    }
}

/// Lets each stat of a cost have been spent down to nothing.
fn drain(stats: &mut Stats, cost: &Cost) {
    for &(stat, _) in cost.iter().filter(|cost| cost.1 > 0) {
        stats[stat.index()].low = stats[stat.index()].low.min(0.0);
    }
}

fn after_paying(stats: &[Span], choice: &Choice<'_>) -> Stats {
    let mut stats = stats.to_vec();
    for &(stat, amount) in choice.ability.iter().flat_map(|ability| &ability.cost).filter(|cost| cost.0 != StatId::HP) {
        let (had, amount) = (stats[stat.index()], amount as f64);
        // A stat that effects can lower has no floor, even after a payment.
        let low = if had.low.is_finite() { had.low.max(amount) - amount } else { had.low };
        stats[stat.index()] = Span { low, high: had.high - amount };
    }
    stats
}

/// The most units that some effects could make through one summon, if they could make any.
fn most_made(facts: Facts<'_>, effects: Effects, summon: SummonId) -> Option<f64> {
    let (pack, mut is_reached) = (facts.graph.pack, false);
    effects.walk(pack, &|expr| facts.span(expr), &mut |op, cast| {
        is_reached |= cast.me == Whom::Owner && matches!(*op, Op::Summon(id) if id == summon);
    });
    is_reached.then(|| facts.or_one(&pack.summons[summon].count).high.floor()).filter(|&count| count >= 1.0)
}

/// Whether an edge is taken by choosing an action, rather than in an event or a phase.
pub fn is_chosen(edge: &Edge) -> bool {
    !edge.is_imposed && matches!(edge.part, Part::Ability(_) | Part::Item(_) | Part::Action(_))
}

/// The most units that an edge could make at once for a unit in this state.
fn most_by(facts: Facts<'_>, edge: &Edge) -> Option<f64> {
    if edge.is_imposed {
        Some(1.0)
    } else if is_chosen(edge) {
        let made = |choice: Choice<'_>| {
            // In real time, a wind-up may end in a later round than it began in.
            let lands_later = choice.ability.is_some_and(|ability| ability.timing.wind_up.is_some());
            let round = if lands_later { Span { low: facts.round.low, ..ANY_ROUND } } else { facts.round };
            most_made(Facts { stats: &after_paying(facts.stats, &choice), round, ..facts }, choice.effects, edge.summon)
        };
        choices(facts).into_iter().filter_map(made).reduce(f64::max)
    } else if facts.graph.event(edge).is_none_or(|event| facts.or_one(&event.when).may_hold()) {
        edge.part.effects(facts.graph.pack).find_map(|effects| most_made(facts, effects, edge.summon))
    } else {
        None
    }
}

impl Life {
    pub fn of(graph: &Graph<'_>, origin: &Origin) -> Self {
        let (pack, edges) = (graph.pack, &graph.nodes[origin.node].edges);
        let mut stats = origin.stats.clone();
        edges.iter().for_each(|edge| drain(&mut stats, &pack.summons[edge.summon].upkeep));
        let unspent = stats.clone();
        let abilities = graph.parts(origin.node).filter_map(|part| part.ability(pack));
        abilities.for_each(|ability| drain(&mut stats, &ability.cost));
        let facts = origin.facts(graph, &stats);
        let mut chances = Vec::from_iter(edges.iter().map(|edge| {
            let count = (!is_chosen(edge)).then(|| most_by(facts, edge)).flatten()?;
            Some(Chance { earliest: 0, calendar: Calendar::always(), stats: stats.clone(), count })
        }));
        if edges.iter().any(is_chosen) {
            spend(facts, &origin.stats, unspent, &mut chances);
        }
        if chances.iter().any(Option::is_some) {
            date(facts, &mut chances);
        }
        let explained = |(chance, edge): (Option<_>, _)| chance.ok_or_else(|| obstacle(facts, edge));
        let chances = chances.into_iter().zip(edges).map(explained).collect();
        Self { chances, initiative: facts.or_one(&pack.rules.turn_order.by), stats }
    }
}

/// Follows each way in which the unit could spend its stats, turn by turn, and notes the edges taken on the way.
/// `drained` is `born` after any upkeep.
fn spend(lifelong: Facts<'_>, born: &Stats, drained: Stats, chances: &mut [Option<Chance>]) {
    let (pack, edges) = (lifelong.graph.pack, &lifelong.graph.nodes[lifelong.node].edges);
    let first = if edges.iter().all(is_chosen) { born.clone() } else { drained };
    let mut states = IndexSet::<_, FxBuildHasher>::from_iter([first]);
    let (mut ages, mut next) = (vec![0], 0);
    while let Some(stats) = states.get_index(next).cloned() {
        let (age, is_last) = (ages[next], next >= WAYS_TO_SPEND);
        let facts = if is_last { lifelong } else { Facts { stats: &stats, ..lifelong } };
        for choice in choices(facts) {
            let mut left = after_paying(facts.stats, &choice);
            let paid = left.clone();
            for summon in choice.effects.summons(pack) {
                let Some(count) = most_made(Facts { stats: &paid, ..lifelong }, choice.effects, summon) else {
                    continue;
                };
                drain(&mut left, &pack.summons[summon].upkeep);
                for (chance, _) in chances.iter_mut().zip(edges).filter(|(_, edge)| edge.summon == summon) {
                    let new = || Chance { earliest: age, calendar: Calendar::always(), stats: paid.clone(), count };
                    let chance = chance.get_or_insert_with(new);
                    chance.count = chance.count.max(count);
                    chance.stats.iter_mut().zip(&paid).for_each(|(known, more)| *known = known.join(*more));
                }
            }
            if states.insert(left) {
                ages.push(age + 1);
            }
        }
        // With every edge taken, all that is left to learn is how poor the unit can get, which is worth little.
        let is_taken = |(chance, edge): (&Option<_>, _)| chance.is_some() || !is_chosen(edge);
        if is_last || (next >= WAYS_WORTH_FOLLOWING && chances.iter().zip(edges).all(is_taken)) {
            let unvisited = &states[next + 1..];
            return chances.iter_mut().flatten().for_each(|chance| widen(&mut chance.stats, lifelong.stats, unvisited));
        }
        next += 1;
    }
}

/// Makes `stats` cover the unvisited states, and all that they lead to.
fn widen(stats: &mut Stats, lifelong: &[Span], unvisited: &indexmap::set::Slice<Stats>) {
    for (column, stat) in stats.iter_mut().enumerate() {
        stat.low = lifelong[column].low;
        stat.high = unvisited.iter().map(|state| state[column].high).fold(stat.high, f64::max);
    }
}

/// Works out in which rounds each edge could be taken.
fn date(facts: Facts<'_>, chances: &mut [Option<Chance>]) {
    let mut gates = facts.graph.influences(facts.node);
    gates.retain(|gate| gate.is_gate() && Counter::Round.is_read_by(gate.expr));
    if gates.is_empty() {
        return;
    }
    let leaf = |leaf: &_| facts.leaf(leaf);
    let rhythm = gates.iter().try_fold(Rhythm::STILL, |all, gate| all.join(gate.rhythm(Counter::Round, &leaf)?));
    for (chance, edge) in chances.iter_mut().zip(&facts.graph.nodes[facts.node].edges) {
        if let Some(chance) = chance {
            chance.calendar = Calendar::chart(rhythm, |round| most_by(Facts { round, ..facts }, edge).is_some());
        }
    }
}

fn obstacle(facts: Facts<'_>, edge: &Edge) -> Obstacle {
    let pack = facts.graph.pack;
    let Some(ability) = edge.part.ability(pack) else { return Obstacle::Condition };
    let actions = facts.graph.parts(facts.node).filter_map(|part| match part {
        Part::Action(id) if means(facts.graph, facts.node, &pack.actions[id]) == Some(edge.part) => {
            Some(&pack.actions[id])
        }
        _ => None,
    });
    let passes = actions.map(|action| facts.or_one(&action.when).may_hold() && facts.or_one(&action.only).may_hold());
    match passes.max() {
        None => Obstacle::Unlisted,
        _ if !facts.may_pay(&ability.cost) => Obstacle::TooPoor,
        Some(true) if most_made(facts, Effects::of_ability(ability), edge.summon).is_some() => Obstacle::Outranked,
        _ => Obstacle::Condition,
    }
}
