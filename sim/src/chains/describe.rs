//! Puts cycles into the designer's words, and finds the change that ends one.

use indexmap::IndexSet;
use serde_json::json;

use super::bounds::{Chance, Lives, Obstacle};
use super::graph::{Graph, Step};
use super::kit::Part;
use super::report::{Chain, Link, Pace, Remedy, Verdict};
use crate::content::{GridKind, Moment};
use crate::fault::ContentPath;
use crate::ids::{Id, StatId};
use crate::pack::{Cost, Op, Pack, Siting, Summon};

pub fn occasion(moment: Moment) -> &'static str {
    match moment {
        Moment::Death => "on death",
        Moment::Appear => "on appearing",
        Moment::Hit => "on a hit",
        Moment::Damaged => "when damaged",
        Moment::HpBelow => "at low hp",
        Moment::TurnStart => "as its turn starts",
        Moment::TurnEnd => "as its turn ends",
        Moment::Round => "each round",
        Moment::Enter => "on entering a region",
    }
}

fn amounts(pack: &Pack, cost: &Cost) -> String {
    Vec::from_iter(cost.iter().map(|&(stat, amount)| format!("{amount} {}", &pack.names.stats[stat]))).join(" and ")
}

/// The most units that a summon makes at once, given the most that its `count` can be.
pub fn brood(pack: &Pack, terms: &Summon, count: f64) -> f64 {
    let count = match terms.siting {
        Siting::Aimed { area } if area > 0 => {
            let area = f64::from(area);
            let sides = match pack.rules.grid {
                GridKind::FourWay => 4.0,
                GridKind::EightWay => 8.0,
                GridKind::Hex | GridKind::HexRows => 6.0,
            };
            let tiles = 1.0 + sides * area * (area + 1.0) / 2.0;
            if terms.count.is_some() { count.min(tiles) } else { tiles }
        }
        _ => count,
    };
    terms.limit.map_or(count, |limit| count.min(limit as f64))
}

impl Graph<'_> {
    /// What a unit pays for an ability of its own, above nothing.
    pub fn price(&self, step: Step) -> Cost {
        match self.edge(step).part {
            Part::Ability(id) => self.pack.abilities[id].cost.iter().copied().filter(|cost| cost.1 > 0).collect(),
            _ => Cost::new(),
        }
    }

    pub fn link(&self, step: Step) -> Link {
        let (pack, edge, terms, price) = (self.pack, self.edge(step), self.terms(step), self.price(step));
        let cause = match edge.part {
            _ if edge.is_imposed => "at another's bidding".to_owned(),
            Part::Ability(id) if price.is_empty() => format!("uses `{}`", &pack.names.abilities[id]),
            Part::Ability(id) => format!("uses `{}` for {}", &pack.names.abilities[id], amounts(pack, &price)),
            Part::Item(id) => format!("uses the item `{}`", &pack.names.items[id]),
            Part::Event(id) => occasion(pack.handlers[id].on).to_owned(),
            Part::Script(id) => format!("enters a phase of `{}`", &pack.names.scripts[id]),
            _ => "on its turn".to_owned(),
        };
        let count = terms.count.as_ref().and_then(|count| count.expr.constant()).filter(|&count| count > 1.0);
        let words = [
            count.map(|count| format!("count {count}")),
            terms.limit.map(|limit| format!("limit {limit}")),
            terms.turns.map(|turns| format!("turns {turns}")),
            (!terms.upkeep.is_empty()).then(|| format!("upkeep {}", amounts(pack, &terms.upkeep))),
            terms.bound.then(|| "bound".to_owned()),
        ];
        let (from, to) = (self.name(step.0).to_owned(), self.name(edge.to).to_owned());
        Link { from, to, cause, terms: words.into_iter().flatten().collect(), path: terms.path.clone() }
    }

    /// A chain of these steps, with all that any verdict has.
    pub fn chain(&self, verdict: Verdict, steps: &[Step], reason: String) -> Chain {
        let units =
            IndexSet::<_>::from_iter(steps.iter().flat_map(|&step| [self.name(step.0), self.name(self.edge(step).to)]));
        Chain {
            verdict,
            units: units.into_iter().map(str::to_owned).collect(),
            links: steps.iter().map(|&step| self.link(step)).collect(),
            is_cycle: steps.first().zip(steps.last()).is_some_and(|(first, &last)| self.edge(last).to == first.0),
            is_loop: false,
            intended: steps.iter().any(|&step| self.is_intended(self.edge(step))),
            reason,
            generations: None,
            pace: None,
            witness: None,
            remedy: None,
        }
    }

    pub fn explain(&self, step: Step, obstacle: Obstacle) -> String {
        let (from, to) = (self.name(step.0), self.name(self.edge(step).to));
        match obstacle {
            Obstacle::Unlisted => format!("no AI list of `{from}` has it make `{to}`"),
            Obstacle::TooPoor => format!("`{from}` is too poor to make `{to}`"),
            Obstacle::Condition => format!("the condition on which `{from}` makes `{to}` stops holding, or never does"),
            Obstacle::Outranked => {
                format!("an earlier action of `{from}` always wins, or spends what it needs to make `{to}`")
            }
            Obstacle::TooLate => format!("the rounds in which `{from}` can make `{to}` run out"),
            Obstacle::ShortLived => format!("the `turns` of `{from}` run out before it can make `{to}`"),
            Obstacle::Bound => {
                format!("`{from}` is bound to a maker that dies, or stops paying, before it can make `{to}`")
            }
            Obstacle::Spent => format!("the event in which `{from}` makes `{to}` runs only once"),
        }
    }

    /// Each step of a cycle, after the one that makes its unit.
    fn with_makings(cycle: &[Step]) -> impl Iterator<Item = (Step, Step)> {
        cycle.last().into_iter().chain(cycle).copied().zip(cycle.iter().copied())
    }

    /// Whether a cycle that takes more than one turn grows or relays.
    pub fn pace(&self, lives: &Lives, cycle: &[Step]) -> Pace {
        let grows = Self::with_makings(cycle).any(|(making, step)| {
            let Ok(Chance { count, stats, .. }) = &lives.loose(step.0).chances[step.1] else { return false };
            let (event, born) = (self.event(self.edge(step)), self.terms(making));
            let has_more = self.price(step).iter().all(|&(stat, amount)| stats[stat.index()].high >= amount as f64);
            let is_repeatable = has_more && event.is_none_or(|event| !event.once && event.on != Moment::Appear);
            let outlasts = born.turns.map_or(!born.has_upkeep(), |turns| turns > 1 && is_repeatable);
            brood(self.pack, self.terms(step), *count) > 1.0
                || (outlasts && event.is_none_or(|event| event.on != Moment::Death))
        });
        if grows { Pace::Grows } else { Pace::Relays }
    }

    /// One value that ends a cycle, and the step that it stops.
    pub fn remedy(&self, cycle: &[Step]) -> Option<(Step, Remedy)> {
        let starved = Self::with_makings(cycle).find_map(|(making, step)| {
            let is_finite = |cost: &(StatId, i64)| cost.0 != StatId::HP && !self.may_have(step.0, Part::Rise(cost.0));
            let stat = &self.pack.names.stats[self.price(step).into_iter().find(is_finite)?.0];
            let effect = format!("a `{}` made there cannot pay to make another unit", self.name(step.0));
            let path = self.terms(making).path.key("with").key("start").key(stat);
            Some((step, Remedy { path, value: json!(0), effect }))
        });
        starved.or_else(|| {
            // A `when` that the effect already has would be lost, so one without is better.
            let step = cycle.iter().copied().min_by_key(|&step| self.is_tested(step))?;
            let effect = ContentPath(self.terms(step).path.0.split_last()?.1.to_vec());
            let (path, value) = (effect.key("when"), json!("self.generation < 3"));
            Some((step, Remedy { path, value, effect: "only the first three generations go on from there".to_owned() }))
        })
    }

    fn is_tested(&self, step: Step) -> bool {
        let mut is_tested = false;
        for effects in self.edge(step).part.effects(self.pack) {
            effects.for_each(self.pack, |op, _| is_tested |= matches!(op, Op::Unless { .. }));
        }
        is_tested
    }
}
