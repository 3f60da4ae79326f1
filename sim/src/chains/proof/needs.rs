//! What must come round again, for a lap of a cycle to prove that the next can be the same.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::chains::bounds::Lives;
use crate::chains::effects::Whom;
use crate::chains::facts::Facts;
use crate::chains::graph::Graph;
use crate::chains::influences::{Bearing, Influence};
use crate::chains::kit::Part;
use crate::chains::limits::KINDS_ON_A_BOARD;
use crate::chains::rhythm::{Counter, Rhythm};
use crate::content::Moment;
use crate::formula::{Expr, Field, Given, Global, Reading, Subject};
use crate::ids::{ActionId, Id, RoleId, StatId};
use crate::pack::{Cost, Op, Program};

/// How much of a battle has to repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The newest unit of the line, and the makers that it dies with. This holds only if nothing else can reach it,
    /// but then the line may grow.
    Heir,
    Board,
}

/// What a kind of unit calls for from its enemies, or can do to itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    pub breeds_by_dying: bool,
    pub minds_wounds: bool,
    pub harms_itself: bool,
}

#[derive(Debug)]
pub struct Needs {
    pub extent: Extent,
    /// The columns that bear on the cycle.
    pub stats: FixedBitSet,
    pub round: Rhythm,
    pub generation: Rhythm,
    pub turns: Rhythm,
    pub reads_state: bool,
    pub reads_terrain: bool,
    pub reads_elapsed: bool,
    /// The numbers in its conditions, which a die may have to show.
    pub numbers: Vec<i64>,
    /// The actions that look at other units, or at where things are.
    pub nosy: FxHashSet<ActionId>,
    pub habits: FxHashMap<RoleId, Habits>,
}

/// For each node, whether it or any that it leads to can do more to a friend, or to the battle, than heal.
pub fn meddlers(graph: &Graph<'_>) -> Vec<bool> {
    let (pack, mut meddlers) = (graph.pack, vec![false; graph.nodes.len()]);
    for members in graph.components(|_, _| true) {
        let mut meddles = false;
        for node in members.iter().map(|&node| &graph.nodes[node]) {
            meddles |= node.edges.iter().any(|edge| meddlers[edge.to]);
            for effects in node.kit.parts().flat_map(|part| part.effects(pack)) {
                effects.for_each(pack, |op, cast| {
                    meddles |= match op {
                        &Op::Summon(id) => pack.summons[id].side.is_some() || cast.me != Whom::Owner,
                        Op::Trigger { .. } | Op::End(_) | Op::Reveal(_) | Op::Respawn(_) => true,
                        _ if matches!(cast.target, Whom::Owner | Whom::Foe) => false,
                        Op::Damage(_) | Op::Change(..) | Op::Apply(_) | Op::Cure(_) => true,
                        _ => matches!(op, Op::Give(_) | Op::SetAi(_) | Op::Relocate(_) | Op::Push(_)),
                    };
                });
            }
        }
        members.iter().for_each(|&node| meddlers[node] = meddles);
    }
    meddlers
}

/// Whether a formula reads what a signature of the heir alone leaves out.
fn is_nosy(influence: Influence<'_>, graph: &Graph<'_>) -> bool {
    let target_is_maker =
        matches!(influence.part, Some(Part::Event(id)) if graph.pack.handlers[id].on == Moment::Appear);
    influence.expr.any(&mut |part| match *part {
        Expr::Field(_, Field::X | Field::Y | Field::Region(_) | Field::Sign(_)) => true,
        Expr::Field(Subject::Maker, _) => influence.part.is_some(),
        Expr::Field(Subject::Target, _) => target_is_maker,
        Expr::Field(subject, _) => !matches!(subject, Subject::Me | Subject::Tile),
        Expr::Distance(from, to) => from != Subject::Me || !matches!(to, Subject::Target | Subject::Tile),
        Expr::Aggregate(..) | Expr::Sees(..) | Expr::Look(..) | Expr::Global(Global::Region(_) | Global::Targets) => {
            true
        }
        _ => false,
    })
}

fn habits(graph: &Graph<'_>, node: usize) -> Habits {
    let (pack, edges, mut habits) = (graph.pack, &graph.nodes[node].edges, Habits::default());
    let costs_hp = |cost: &Cost| cost.iter().any(|cost| cost.0 == StatId::HP && cost.1 > 0);
    habits.breeds_by_dying = edges.iter().any(|edge| graph.event(edge).is_some_and(|event| event.on == Moment::Death));
    habits.harms_itself = edges.iter().any(|edge| costs_hp(&pack.summons[edge.summon].upkeep));
    for part in graph.nodes[node].kit.parts() {
        match part {
            Part::Event(id) => habits.minds_wounds |= matches!(pack.handlers[id].on, Moment::Damaged | Moment::HpBelow),
            Part::Status(id) => habits.harms_itself |= pack.statuses[id].damage.is_some(),
            Part::Fall(stat) => habits.harms_itself |= stat == StatId::HP,
            _ => habits.harms_itself |= part.ability(pack).is_some_and(|ability| costs_hp(&ability.cost)),
        }
        for effects in part.effects(pack) {
            effects.for_each(pack, |op, cast| {
                habits.harms_itself |= matches!(op, Op::Damage(_)) && cast.target == Whom::Owner
            });
        }
    }
    habits
}

/// These nodes and all that they lead to, unless that is too many.
fn with_descendants(graph: &Graph<'_>, nodes: &[usize]) -> Option<Vec<usize>> {
    let (mut all, mut next) = (IndexSet::<_, FxBuildHasher>::from_iter(nodes.iter().copied()), 0);
    while let Some(&node) = all.get_index(next) {
        all.extend(graph.nodes[node].edges.iter().map(|edge| edge.to));
        next = Some(next + 1).filter(|_| all.len() <= nodes.len() + KINDS_ON_A_BOARD)?;
    }
    Some(all.into_iter().collect())
}

impl Needs {
    /// `None` if no repeat of this extent would prove anything about these nodes.
    pub fn of(graph: &Graph<'_>, lives: &Lives, meddlers: &[bool], nodes: &[usize], extent: Extent) -> Option<Self> {
        let nodes = if extent == Extent::Board { with_descendants(graph, nodes)? } else { nodes.to_vec() };
        let mut needs = Self {
            extent,
            stats: FixedBitSet::with_capacity(graph.pack.names.stats.len()),
            round: Rhythm::STILL,
            generation: Rhythm::STILL,
            turns: Rhythm::STILL,
            reads_state: false,
            reads_terrain: false,
            reads_elapsed: false,
            numbers: Vec::new(),
            nosy: FxHashSet::default(),
            habits: FxHashMap::default(),
        };
        nodes.iter().for_each(|&node| needs.note_costs(graph, node));
        // What bears on the cycle brings in what it reads, until nothing is added.
        let mut others =
            Vec::from_iter(nodes.iter().flat_map(|&node| graph.influences(node).into_iter().map(move |it| (node, it))));
        let mut reads_dealt = false;
        loop {
            let matters = |(_, influence): &mut (usize, Influence<'_>)| match influence.bearing {
                Bearing::Stat(stat) => needs.cares_about(graph, stat),
                Bearing::Blow => reads_dealt,
                Bearing::Choice => extent == Extent::Board || influence.part.is_none(),
                _ => true,
            };
            let bearing = Vec::from_iter(others.extract_if(.., matters));
            if bearing.is_empty() {
                break;
            }
            for (node, influence) in bearing {
                reads_dealt |= influence.expr.any(&mut |part| *part == Expr::Local(Program::DEALT));
                needs.note(Facts::loose(graph, node, &lives.loose(node).stats), influence)?;
            }
        }
        needs.numbers.sort_unstable();
        needs.numbers.dedup();
        (extent == Extent::Board || !nodes.iter().any(|&node| meddlers[node])).then_some(needs)
    }

    fn cares_about(&self, graph: &Graph<'_>, stat: StatId) -> bool {
        let maximum = graph.pack.rules.max_of(stat);
        self.stats.contains(stat.index()) || (stat.0 < graph.pack.rules.stats && self.stats.contains(maximum.index()))
    }

    fn note_costs(&mut self, graph: &Graph<'_>, node: usize) {
        let (pack, found) = (graph.pack, habits(graph, node));
        let abilities = graph.parts(node).filter_map(|part| Some(&part.ability(pack)?.cost));
        let upkeep = graph.nodes[node].edges.iter().map(|edge| &pack.summons[edge.summon].upkeep);
        self.stats.extend(abilities.chain(upkeep).flatten().map(|cost| cost.0.index()));
        if found.minds_wounds || found.harms_itself || self.extent == Extent::Board {
            self.stats.extend([StatId::HP, pack.rules.max_of(StatId::HP), StatId::MOVE].map(StatId::index));
        }
        let habits = self.habits.entry(graph.nodes[node].actor.role).or_default();
        habits.breeds_by_dying |= found.breeds_by_dying;
        habits.minds_wounds |= found.minds_wounds;
        habits.harms_itself |= found.harms_itself;
    }

    fn note(&mut self, facts: Facts<'_>, influence: Influence<'_>) -> Option<()> {
        let leaf = |leaf: &_| facts.leaf(leaf);
        // Only the order of turns follows from initiative, and a steady climb changes nobody's place.
        let is_initiative = influence.part.is_none() && influence.bearing == Bearing::Choice;
        let influence = if is_initiative { Influence { bearing: Bearing::Weight, ..influence } } else { influence };
        self.round = self.round.join(influence.rhythm(Counter::Round, &leaf)?)?;
        self.generation = self.generation.join(influence.rhythm(Counter::Generation, &leaf)?)?;
        self.turns = self.turns.join(influence.rhythm(Counter::Turns, &leaf)?)?;
        let reads_the_time = influence.expr.any(&mut |part| {
            match *part {
                Expr::Field(subject, Field::Stat(stat)) => {
                    self.stats.insert(stat.index());
                    let role = facts.graph.nodes[facts.node].actor.role;
                    self.habits.entry(role).or_default().minds_wounds |=
                        stat == StatId::HP && !is_initiative && subject != Subject::Maker;
                }
                Expr::Field(_, Field::Terrain { .. }) => self.reads_terrain = true,
                Expr::Global(Global::State) => self.reads_state = true,
                Expr::Given(Given::Elapsed) => self.reads_elapsed = true,
                Expr::Number(number) if !is_initiative => self.numbers.push(number as i64),
                _ => {}
            }
            matches!(part, Expr::Global(Global::Reading(Reading::Tick)))
        });
        match influence.part {
            _ if reads_the_time => return None,
            _ if self.extent == Extent::Board || !is_nosy(influence, facts.graph) => {}
            Some(Part::Action(action)) => _ = self.nosy.insert(action),
            _ => return None,
        }
        Some(())
    }

    pub fn habits(&self, role: RoleId) -> Habits {
        self.habits.get(&role).copied().unwrap_or_default()
    }
}
