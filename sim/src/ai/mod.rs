//! The AI: from a unit's lists of actions to a legal command. It only reads the state.

mod aiming;
mod approach;
mod doubts;
mod moving;
mod siting;

use std::hint::cold_path;

use smallvec::SmallVec;

pub(crate) use self::doubts::{Doubt, Fork, Trail};
use crate::battle::legal::{self, Means};
use crate::battle::{Command, Deed, Refusal};
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::formula::{Formula, Scope, Scores};
use crate::grid::Pos;
use crate::ids::{AbilityId, ActionId, AiId, Slot};
use crate::pack::{Action, Actions, Role, Verb};
use crate::paths::{Mover, Paths};
use crate::state::{Mark, Ranked, World};

/// What a mind writes on while it decides.
#[derive(Debug, Default)]
pub(crate) struct Pad {
    /// What it has decided. Handing that up through every call would cost more.
    pub command: Command,
    /// What the unit must remember if it does as it has decided, such as its place in a script.
    pub notes: Vec<(Mark, i64)>,
    pub trail: Trail,
    pub scores: Scores,
    candidates: Vec<Ranked>,
    walks: Vec<(Slot, u64)>,
    threats: Vec<Pos>,
}

/// An action that succeeds leaves its command on the pad.
type Decision = Result<(), Refusal>;

/// One unit making up its mind.
pub(crate) struct Mind<'a, W> {
    world: &'a World<'a>,
    scope: Scope<'a>,
    me: Slot,
    role: &'a Role,
    mover: Mover,
    paths: &'a mut Paths,
    watcher: &'a mut W,
    pad: &'a mut Pad,
}

/// The best candidate so far. The first of equals wins.
pub(crate) struct Best<T>(pub Option<T>, f64);

impl<T> Best<T> {
    pub fn none() -> Self {
        Self(None, f64::NEG_INFINITY)
    }

    #[inline(always)]
    pub fn offer(&mut self, candidate: T, score: f64) {
        if score > self.1 {
            *self = Self(Some(candidate), score);
        }
    }
}

/// Whether a formula holds, if there is one.
#[inline(always)]
fn passes(formula: &Option<Formula>, scope: &mut Scope<'_>) -> bool {
    formula.as_ref().is_none_or(|formula| formula.holds(scope))
}

/// What the action thinks of the unit or tile in scope, or `None` if that fails its `where`.
#[inline(always)]
fn score(action: &Action, scope: &mut Scope<'_>, default: impl FnOnce() -> f64) -> Option<f64> {
    passes(&action.only, scope).then(|| action.prefer.as_ref().map_or_else(default, |prefer| prefer.value(scope)))
}

/// The same for a unit, from memory where that can be, and as a rank that is the last if it fails `where`.
#[inline(always)]
fn rank(action: &Action, scope: &mut Scope<'_>, unit: Slot, default: impl FnOnce() -> f64) -> Ranked {
    scope.aim_at(unit);
    if !passes(&action.only, scope) {
        return Ranked::LAST;
    }
    let key = match &action.prefer {
        Some(prefer) => prefer.recall_in(scope, Ranked::key),
        None => Ranked::key(default()),
    };
    Ranked::by_key(key, scope.world.id(unit))
}

impl<'a, W: Watcher> Mind<'a, W> {
    #[inline(always)]
    pub fn new(scope: Scope<'a>, me: Slot, paths: &'a mut Paths, watcher: &'a mut W, pad: &'a mut Pad) -> Self {
        paths.forget_reach();
        pad.notes.clear();
        let world = scope.world;
        let (role, mover) = (world.role(me), Mover::of(world, me));
        pad.command = Command { to: mover.from, deed: Deed::Wait };
        Self { world, scope, me, role, mover, paths, watcher, pad }
    }

    /// Plans with this much movement, in place of the unit's `move`.
    #[inline(always)]
    pub fn moving(mut self, points: u64) -> Self {
        self.mover.points = points;
        self
    }

    #[inline(always)]
    pub fn decide(&mut self, list: AiId) {
        let imposed = self.world.imposed_ai(self.me);
        if imposed.is_some() || self.role.script.is_none() || self.next_move().is_none() {
            // If every action fails, the unit waits where it is.
            _ = self.first_of(self.world.pack.ai[imposed.unwrap_or(list)]);
        }
    }

    #[inline(always)]
    fn choose(&mut self, to: Pos, deed: Deed) -> Decision {
        self.pad.command = Command { to, deed };
        Ok(())
    }

    /// Makes the next move of the unit's script that succeeds, and returns its place in the phase.
    #[inline(never)]
    fn next_move(&mut self) -> Option<usize> {
        let (world, marks) = (self.world, &self.world.state.marks);
        let script = &world.pack.scripts[self.role.script?];
        let phase = &script.phases[(marks.get(self.me, Mark::Phase) as usize).checked_sub(1)?];
        let (length, next) = (phase.moves.ids().len(), marks.get(self.me, Mark::NextMove) as usize);
        let last = if phase.repeats { next + length } else { length };
        let made =
            (next..last).find(|index| self.attempt(ActionId(phase.moves.start + (index % length) as u32)).is_ok());
        let after = made.map_or(last, |index| index + 1);
        self.pad.notes.push((Mark::NextMove, if phase.repeats { after % length.max(1) } else { after } as i64));
        made
    }

    #[inline(never)]
    fn first_of(&mut self, actions: Actions) -> Decision {
        let (pack, mut ids) = (self.world.pack, actions.start..actions.end);
        while let Some(id) = ids.next().map(ActionId) {
            let action = &pack.actions[id];
            // A list that ends by handing over to another needs no call, unless the watcher must hear how that went.
            if let Verb::List(list) = action.verb
                && !W::WANTS_REASONS
                && ids.is_empty()
                && action.when.is_none()
            {
                ids = pack.ai[list].start..pack.ai[list].end;
            } else if self.try_action(id, action).is_ok() {
                return Ok(());
            }
        }
        Err(Refusal::AllFailed)
    }

    fn attempt(&mut self, id: ActionId) -> Decision {
        self.first_of(Actions { start: id.0, end: id.0 + 1 })
    }

    #[inline(always)]
    fn try_action(&mut self, id: ActionId, action: &'a Action) -> Decision {
        if self.pad.trail.is_kept {
            cold_path();
            self.pad.trail.tried.push(id);
        }
        let decision = if !passes(&action.when, &mut self.scope) {
            Err(Refusal::WhenIsFalse)
        } else if let Some(points) = &action.points {
            cold_path();
            self.carry_out_slowed(id, action, points)
        } else {
            self.carry_out(id, action)
        };
        self.watcher.see(self.world, Event::Tried { unit: self.me, action: id, refusal: decision.err() });
        decision
    }

    /// With no more movement than the action's `move` allows.
    #[inline(never)]
    fn carry_out_slowed(&mut self, id: ActionId, action: &'a Action, points: &Formula) -> Decision {
        let (world, me, full) = (self.world, self.me, self.mover.points);
        // `move` may count on what the ability needs, such as mp to divide by, so a refusal comes first.
        if action.verb.uses_an_ability() {
            legal::usable(world, me, self.at_hand(&action.verb)?.1)?;
        }
        self.mover.points = full.min(points.amount(&mut self.scope) as u64);
        let decision = self.carry_out(id, action);
        self.mover.points = full;
        decision
    }

    #[inline(always)]
    fn carry_out(&mut self, id: ActionId, action: &'a Action) -> Decision {
        let (world, me) = (self.world, self.me);
        let (means, ability) = match action.verb {
            Verb::Attack | Verb::Use(_) | Verb::Item(_) => self.at_hand(&action.verb)?,
            Verb::Approach { within } => return self.approach(action, within),
            Verb::Flee => return self.flee(action),
            Verb::Follow { unit, range } => return self.follow(action, unit, range),
            Verb::Go { to, range } => return self.go(action, to, range),
            Verb::Patrol { ref route, range } => return self.patrol(id, action, route, range),
            Verb::KeepDistance(range) => return self.keep_distance(action, range),
            Verb::Pick(among) => return self.pick(among),
            Verb::List(list) => return self.first_of(self.world.pack.ai[list]),
            Verb::Perform(_) => return self.choose(self.mover.from, Deed::Perform(id)),
            Verb::EndTurn => return Ok(()),
        };
        self.use_on_best(action, means, legal::usable(world, me, ability)?)
    }

    /// The ability that a verb uses, if the unit has it.
    #[inline(always)]
    fn at_hand(&self, verb: &Verb) -> Result<(Means, AbilityId), Refusal> {
        let means = match (verb, self.role.attack) {
            (Verb::Attack, Some(attack)) => return Ok((Means::Ability(attack), attack)),
            (&Verb::Use(ability), _) => Means::Ability(ability),
            (&Verb::Item(item), _) => Means::Item(item),
            _ => return Err(Refusal::Unknown),
        };
        Ok((means, means.at_hand_for(self.world, self.me, self.role)?))
    }

    #[inline(never)]
    fn pick(&mut self, among: Actions) -> Decision {
        let actions = &self.world.pack.actions;
        let weight = |id: ActionId| actions[id].weight.as_ref().map_or(1.0, |weight| weight.value(&mut self.scope));
        let mut weights: SmallVec<[f64; 16]> = among.ids().map(weight).map(|weight| weight.clamp(0.0, 1e18)).collect();
        loop {
            // Each in turn is drawn against all that come after it, which keeps the odds exact.
            let mut rest: f64 = weights.iter().sum();
            let last = weights.iter().rposition(|&weight| weight > 0.0).ok_or(Refusal::AllFailed)?;
            let drawn = weights[..last].iter().position(|&weight| {
                let percent = 100.0 * weight / rest;
                rest -= weight;
                weight > 0.0 && self.scope.dice.chance(percent)
            });
            let drawn = drawn.unwrap_or(last);
            weights[drawn] = 0.0;
            if self.attempt(ActionId(among.start + drawn as u32)).is_ok() {
                return Ok(());
            }
        }
    }
}
