//! Reads compiled effects without running them: which steps can be reached, and on whom they act.

use smallvec::SmallVec;

use super::span::Span;
use crate::content::{Moment, Targets};
use crate::formula::{Expr, Formula, Group};
use crate::ids::SummonId;
use crate::pack::{Ability, Handler, Op, Pack, Program};

/// A unit that takes part in an effect, as seen by the effect's owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whom {
    Owner,
    /// Whoever it attacks, or is attacked by.
    Foe,
    Other(Group),
}

/// Who `self` and `target` are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cast {
    pub me: Whom,
    pub target: Whom,
}

/// A list of effects, with the units that it starts on.
#[derive(Clone, Copy, Debug)]
pub struct Effects {
    program: Program,
    cast: Cast,
}

impl Effects {
    fn on(target: Whom, program: Program) -> Self {
        Self { program, cast: Cast { me: Whom::Owner, target } }
    }

    pub fn on_owner(program: Program) -> Self {
        Self::on(Whom::Owner, program)
    }

    pub fn of_ability(ability: &Ability) -> Self {
        let target = match ability.targets {
            Targets::Enemy => Whom::Foe,
            Targets::Ally if ability.range.high > 0 || ability.area > 0 => Whom::Other(Group::Allies),
            Targets::Ally | Targets::Empty => Whom::Owner,
        };
        Self::on(target, ability.program)
    }

    pub fn of_event(handler: &Handler) -> Self {
        let target = match handler.on {
            Moment::Death | Moment::Hit | Moment::Damaged | Moment::HpBelow => Whom::Foe,
            Moment::Appear => Whom::Other(Group::Maker),
            Moment::TurnStart | Moment::TurnEnd | Moment::Round | Moment::Enter => Whom::Owner,
        };
        Self::on(target, handler.program)
    }

    /// Visits each step that can run for some owner at some time.
    pub fn for_each<'p>(self, pack: &'p Pack, mut visit: impl FnMut(&'p Op, Cast)) {
        self.walk(pack, &Span::at_large, &mut visit);
    }

    /// Visits each step that can run, when `span` says what the owner's formulas could give.
    pub fn walk<'p>(self, pack: &'p Pack, span: &dyn Fn(&Expr) -> Span, visit: &mut dyn FnMut(&'p Op, Cast)) {
        let Self { program: Program { start: mut at, end }, mut cast } = self;
        let (mut is_live, mut landings) = (true, SmallVec::<[u32; 8]>::new());
        while at < end {
            let op = &pack.code[at as usize];
            is_live |= landings.contains(&at);
            landings.retain(|landing| *landing > at);
            at += 1;
            let value = |formula: &Formula| {
                if cast.me == Whom::Owner { span(&formula.expr) } else { Span::at_large(&formula.expr) }
            };
            if is_live {
                visit(op, cast);
            }
            let (goes_on, elsewhere) = match *op {
                Op::Swap => {
                    cast = Cast { me: cast.target, target: cast.me };
                    continue;
                }
                _ if !is_live => continue,
                Op::Each { group, becomes_me, end } => {
                    Self { program: Program { start: at, end }, cast: cast.each(group, becomes_me) }
                        .walk(pack, span, visit);
                    at = end;
                    continue;
                }
                Op::Unless { ref test, skip_to } => (value(test), skip_to),
                Op::Hit { ref chance, skip_to, .. } => {
                    (chance.as_ref().map_or(Span::TRUTH, |chance| value(chance).chance()).join(Span::ZERO), skip_to)
                }
                Op::Loop { exit, .. } => (Span::TRUTH, exit),
                Op::Jump(to) => (Span::ZERO, to),
                _ => continue,
            };
            is_live = goes_on.may_hold();
            landings.extend((!goes_on.must_hold()).then_some(elsewhere));
        }
    }

    /// The units that the owner can make.
    pub fn summons(self, pack: &Pack) -> SmallVec<[SummonId; 2]> {
        let mut summons = SmallVec::new();
        self.for_each(pack, |op, cast| match *op {
            Op::Summon(id) if cast.me == Whom::Owner && pack.summons[id].has_maker => summons.push(id),
            _ => {}
        });
        summons
    }
}

impl Cast {
    fn each(self, group: Group, becomes_me: bool) -> Self {
        let target = match group {
            Group::Me => self.me,
            Group::Target => self.target,
            Group::Enemies if self.me == Whom::Owner => Whom::Foe,
            _ => Whom::Other(group),
        };
        Self { me: if becomes_me { target } else { self.me }, target }
    }
}
