//! What is known of one unit without playing it.

use super::graph::Graph;
use super::kit::Part;
use super::span::Span;
use crate::formula::{Binary, Expr, Field, Formula, Global, Group, Subject, Unary};
use crate::ids::{Id, StatId};
use crate::limits::WHOLE_NUMBER;
use crate::pack::Cost;

/// What each column of a unit's numbers could be.
pub type Stats = Vec<Span>;

pub const ANY_ROUND: Span = Span { low: 0.0, high: WHOLE_NUMBER as f64 };
pub const ANY_GENERATION: Span = Span::from(0.0);

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub graph: &'a Graph<'a>,
    pub node: usize,
    /// Whether it may be a placement, with tags that its kind lacks.
    pub is_placed: bool,
    pub stats: &'a [Span],
    /// Its maker's stats, if they are known.
    pub maker: Option<&'a [Span]>,
    pub round: Span,
    pub generation: Span,
}

impl<'a> Facts<'a> {
    /// All that holds of a unit however it came to be, if it has these stats.
    pub fn loose(graph: &'a Graph<'a>, node: usize, stats: &'a [Span]) -> Self {
        Self { graph, node, is_placed: true, stats, maker: None, round: ANY_ROUND, generation: ANY_GENERATION }
    }

    pub fn span(&self, expr: &Expr) -> Span {
        Span::of(expr, &|leaf| self.leaf(leaf))
    }

    /// The value of a formula that is 1 if absent.
    pub fn or_one(&self, formula: &Option<Formula>) -> Span {
        formula.as_ref().map_or(Span::exactly(1.0), |formula| self.span(&formula.expr))
    }

    pub fn may_pay(&self, cost: &Cost) -> bool {
        cost.iter().all(|&(stat, amount)| self.stats[stat.index()].high >= amount as f64)
    }

    pub fn leaf(&self, leaf: &Expr) -> Span {
        let (survey, role) = (&self.graph.survey, self.graph.role(self.node));
        let possible = |may: bool| if may { Span::TRUTH } else { Span::ZERO };
        let setters = |trigger| survey.triggers.get(trigger).into_iter().flatten();
        match leaf {
            Expr::Field(Subject::Me, Field::Stat(stat)) => self.stats[stat.index()],
            Expr::Field(Subject::Maker, Field::Stat(stat)) => self.maker.map_or(Span::ANY, |maker| maker[stat.index()]),
            Expr::Field(_, Field::Stat(_)) => Span::ANY,
            Expr::Field(Subject::Me, Field::Generation) => self.generation,
            Expr::Field(Subject::Me, Field::Movement) => Span::exactly((role.movement.0 + 1).into()),
            Expr::Field(Subject::Me, Field::Tag(tag)) if role.tags.contains(tag) => Span::exactly(1.0),
            Expr::Field(Subject::Me, Field::Tag(_)) => possible(self.is_placed),
            Expr::Field(Subject::Me, Field::Trigger(trigger)) => possible(setters(trigger).any(|on| match on {
                Some(Group::Tag(tag)) => self.is_placed || role.tags.contains(tag),
                on => on.is_some(),
            })),
            Expr::Global(Global::Trigger(trigger)) => possible(setters(trigger).any(Option::is_none)),
            Expr::Field(_, Field::Terrain { values, .. }) => Span::around(values.iter().copied()).join(Span::ZERO),
            Expr::Global(Global::Round) => self.round,
            Expr::Global(Global::State) => Span::around(survey.region_numbers.iter().map(|&number| number.into())),
            Expr::Field(_, Field::Turns | Field::Status(_) | Field::Item(_)) | Expr::Distance(..) => Span::from(0.0),
            _ => Span::ANY,
        }
    }

    /// The stats that a new unit can have at any time before it has paid for anything. `self.stats` is not read.
    pub fn outfit(self) -> Stats {
        let (graph, role) = (self.graph, self.graph.role(self.node));
        let max_hp = graph.pack.rules.max_of(StatId::HP).index();
        let mut stats = Vec::from_iter(role.stats.iter().map(|&value| Span::exactly(value as f64)));
        let whole = |stats: &[Span], formula: &Formula| Facts { stats, ..self }.span(&formula.expr).unary(Unary::Floor);
        for &(stat, ref roll, bonus) in &role.rolls {
            let least = Span::exactly(if stat == StatId::HP { 1.0 } else { f64::NEG_INFINITY });
            let value = whole(&stats, roll).map(|value| value + bonus as f64).binary(Binary::Max, least);
            stats[stat.index()] = value;
            stats[graph.pack.rules.max_of(stat).index()] = value;
        }
        for (stat, start) in &role.start {
            let value = whole(&stats, start);
            stats[stat.index()] = if *stat == StatId::HP { Span { low: 1.0, ..stats[max_hp] } } else { value };
        }
        for part in graph.parts(self.node) {
            match part {
                Part::Rise(stat) => stats[stat.index()].high = f64::INFINITY,
                Part::Fall(stat) => stats[stat.index()].low = f64::NEG_INFINITY,
                _ => {}
            }
        }
        stats[StatId::HP.index()] = Span { low: 0.0, ..stats[max_hp] };
        stats
    }
}
