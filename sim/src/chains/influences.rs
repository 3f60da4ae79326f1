//! The formulas that can change what becomes of a unit.

use std::borrow::Cow;

use super::effects::Whom;
use super::graph::Graph;
use super::kit::Part;
use super::rhythm::{Counter, Rhythm};
use super::span::Span;
use crate::formula::{Binary, Expr, Formula, Unary};
use crate::ids::StatId;
use crate::pack::Op;

/// What a formula decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    /// Whether something happens, by its truth.
    Test,
    /// Whether something happens, by a roll with this percent chance.
    Percent,
    /// Whether something happens, by being at least 1.
    Count,
    /// Whether something happens, by being above 0.
    Weight,
    /// A stat of the unit, or of a friend.
    Stat(StatId),
    /// Only the hp of an enemy, and so `dealt`.
    Blow,
    /// Only which target or tile is taken.
    Choice,
    Value,
}

#[derive(Clone, Copy)]
pub struct Influence<'p> {
    pub expr: &'p Expr,
    pub bearing: Bearing,
    /// `None` for the unit's rolled stats and the turn order.
    pub part: Option<Part>,
}

impl<'p> Influence<'p> {
    fn of(formula: Option<&'p Formula>, bearing: Bearing, part: Option<Part>) -> Option<Self> {
        formula.map(|formula| &formula.expr).filter(|expr| expr.constant().is_none()).map(|expr| Self {
            expr,
            bearing,
            part,
        })
    }

    pub fn is_gate(self) -> bool {
        matches!(self.bearing, Bearing::Test | Bearing::Percent | Bearing::Count | Bearing::Weight)
    }

    /// When what it decides starts to repeat.
    pub fn rhythm(self, counter: Counter, leaf: &dyn Fn(&Expr) -> Span) -> Option<Rhythm> {
        if !counter.is_read_by(self.expr) {
            return Some(Rhythm::STILL);
        }
        let compared = |op, to| Cow::Owned(Expr::binary(op, self.expr.clone(), Expr::Number(to)));
        let decision = match self.bearing {
            Bearing::Test => Cow::Owned(Expr::unary(Unary::Truth, self.expr.clone())),
            Bearing::Percent => Cow::Owned(Expr::Chance(Box::new(self.expr.clone()))),
            Bearing::Count => compared(Binary::GreaterOrEqual, 1.0),
            Bearing::Weight => compared(Binary::Greater, 0.0),
            _ => Cow::Borrowed(self.expr),
        };
        Rhythm::of(&decision, counter, leaf)
    }
}

impl<'p> Graph<'p> {
    pub fn influences(&self, node: usize) -> Vec<Influence<'p>> {
        let (pack, role, mut found) = (self.pack, self.role(node), Vec::new());
        let mut note = |formula, bearing| found.extend(Influence::of(formula, bearing, None));
        role.rolls.iter().for_each(|(stat, roll, _)| note(Some(roll), Bearing::Stat(*stat)));
        role.start.iter().for_each(|(stat, start)| note(Some(start), Bearing::Stat(*stat)));
        note(pack.rules.turn_order.by.as_ref(), Bearing::Choice);
        pack.rules.turn_order.extra_turns.iter().for_each(|(when, _)| note(Some(when), Bearing::Test));
        found.extend(self.influences_of(self.parts(node)));
        found
    }

    pub fn influences_of(&self, parts: impl Iterator<Item = Part>) -> Vec<Influence<'p>> {
        let (pack, mut found) = (self.pack, Vec::new());
        for part in parts {
            let mut note = |formula, bearing| found.extend(Influence::of(formula, bearing, Some(part)));
            match part {
                Part::Action(id) => {
                    let action = &pack.actions[id];
                    [&action.when, &action.only, &action.from]
                        .into_iter()
                        .for_each(|test| note(test.as_ref(), Bearing::Test));
                    [&action.prefer, &action.points]
                        .into_iter()
                        .for_each(|choice| note(choice.as_ref(), Bearing::Choice));
                    note(action.weight.as_ref(), Bearing::Weight);
                }
                Part::Ability(id) => {
                    let timing = &pack.abilities[id].timing;
                    let ticks = [&timing.wind_up, &timing.recovery, &timing.cooldown];
                    ticks.into_iter().for_each(|ticks| note(ticks.as_ref(), Bearing::Value));
                }
                Part::Script(id) => {
                    pack.scripts[id].phases.iter().for_each(|phase| note(phase.when.as_ref(), Bearing::Test))
                }
                Part::Event(id) => note(pack.handlers[id].when.as_ref(), Bearing::Test),
                Part::Status(id) => {
                    let status = &pack.statuses[id];
                    status.stats.iter().for_each(|(stat, by)| note(Some(by), Bearing::Stat(*stat)));
                    [&status.turns, &status.ticks].into_iter().for_each(|length| note(length.as_ref(), Bearing::Value));
                    note(status.damage.as_ref(), Bearing::Stat(StatId::HP));
                    note(status.ends.as_ref(), Bearing::Percent);
                }
                _ => {}
            }
            for effects in part.effects(pack) {
                let mut only_harms_foes = true;
                effects.for_each(pack, |op, cast| {
                    only_harms_foes &= cast.target == Whom::Foe && !matches!(op, Op::Summon(_) | Op::Trigger { .. });
                });
                effects.for_each(pack, |op, cast| {
                    let (formula, bearing) = match op {
                        Op::Damage(amount) if cast.target == Whom::Foe => (Some(amount), Bearing::Blow),
                        Op::Damage(amount) | Op::Heal(amount) => (Some(amount), Bearing::Stat(StatId::HP)),
                        Op::Change(stat, by) => (Some(by), Bearing::Stat(*stat)),
                        Op::Push(tiles) => (Some(tiles), Bearing::Choice),
                        Op::Let(_, value) => (Some(value), Bearing::Value),
                        Op::Unless { test, .. } => (Some(test), Bearing::Test),
                        Op::Hit { chance, .. } => (chance.as_ref(), Bearing::Percent),
                        Op::Summon(id) => (pack.summons[*id].count.as_ref(), Bearing::Count),
                        _ => return,
                    };
                    note(formula, if only_harms_foes { Bearing::Blow } else { bearing });
                });
            }
        }
        found
    }
}
