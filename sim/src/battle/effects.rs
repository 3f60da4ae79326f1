//! Runs compiled effects, one step at a time.

use super::Battle;
use crate::content::{Ending, Moment};
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::formula::{Formula, Group};
use crate::ids::{AiId, Id, Slot, TriggerId};
use crate::pack::{Op, Program};
use crate::state::{Frame, Mark};

/// A local value stays within this size.
const LARGEST_LOCAL: f64 = 1e18;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    #[inline]
    pub(super) fn start(&mut self, program: Program, me: Slot, target: Slot) {
        if program.start < program.end {
            self.world.state.work.frames.push(Frame { program, me, target });
        }
    }

    /// Starts a program for each unit in the scratch list, so that they run in its order. Without `me`, each is its own.
    pub(super) fn start_for_each_gathered(&mut self, program: Program, me: Option<Slot>) {
        while let Some(target) = self.scratch.slots.pop() {
            self.start(program, me.unwrap_or(target), target);
        }
    }

    fn gather(&mut self, group: Group, me: Slot, target: Slot) {
        self.scratch.slots.clear();
        self.world.for_each_in(group, me, target, |slot| self.scratch.slots.push(slot));
    }

    #[inline]
    pub(super) fn set_local(&mut self, local: usize, value: f64) {
        self.world.state.work.locals[local] = value.to_bits();
    }

    /// Runs a frame that has been taken off the stack, for one step or else until it ends or needs the stack.
    #[inline(always)]
    pub(super) fn run<const ONE_STEP: bool>(&mut self, frame: Frame) {
        let Frame { program: Program { start: mut next, end }, mut me, mut target } = frame;
        while next < end {
            let op = &self.world.pack.code[next as usize];
            next += 1;
            self.scratch.steps += 1;
            match *op {
                Op::Damage(ref formula) => {
                    let amount = self.amount_of(formula, me, target);
                    let dealt = self.damage(target, Some(me), amount);
                    self.set_local(Program::DEALT, dealt as f64);
                }
                Op::Hit { ref chance, is_blow, raises_event, skip_to } => {
                    if (is_blow && !self.both_stand(me, target)) || !self.roll_to_hit(chance.as_ref(), me, target) {
                        next = skip_to;
                    } else if raises_event {
                        self.raise(Moment::Hit, me, target);
                    }
                }
                Op::Swap => (me, target) = (target, me),
                _ => match self.run_other_op(op, Program { start: next, end }, me, target) {
                    Some(step) => next = step,
                    None => return,
                },
            }
            if ONE_STEP {
                return self.start(Program { start: next, end }, me, target);
            }
        }
    }

    /// As `run`, where that need not be inlined.
    #[inline(never)]
    pub(super) fn run_apart<const ONE_STEP: bool>(&mut self, frame: Frame) {
        self.run::<ONE_STEP>(frame);
    }

    /// Returns the next step, unless `rest` has gone back on the stack.
    #[inline(never)]
    fn run_other_op(&mut self, op: &Op, rest: Program, me: Slot, target: Slot) -> Option<u32> {
        match *op {
            Op::Each { group, becomes_me, end } => {
                self.start(Program { start: end, ..rest }, me, target);
                self.gather(group, me, target);
                self.start_for_each_gathered(Program { end, ..rest }, (!becomes_me).then_some(me));
                return None;
            }
            // A long loop must come back to where the step budget is watched.
            Op::Jump(start) if self.scratch.steps > self.world.max_steps => {
                self.start(Program { start, ..rest }, me, target);
                return None;
            }
            Op::Jump(to) => return Some(to),
            Op::Unless { ref test, skip_to } => {
                return Some(if test.holds(&mut self.scope(me, target)) { rest.start } else { skip_to });
            }
            Op::Loop { counter, exit } => {
                let left = f64::from_bits(self.world.state.work.locals[counter]);
                let goes_on = left >= 1.0 && !self.has_fallen(me) && !self.has_fallen(target);
                self.set_local(counter, if goes_on { left - 1.0 } else { 0.0 });
                return Some(if goes_on { rest.start } else { exit });
            }
            Op::Let(local, ref value) => {
                let value = value.value(&mut self.scope(me, target));
                self.set_local(local, value.clamp(-LARGEST_LOCAL, LARGEST_LOCAL) + 0.0);
            }
            Op::Forget(ref locals) => {
                self.set_local(Program::DEALT, 0.0);
                locals.clone().for_each(|local| self.set_local(local, 0.0));
            }
            _ => self.affect(op, me, target),
        }
        Some(rest.start)
    }

    /// Runs a step that changes the battle, and has no say in which step comes next.
    fn affect(&mut self, op: &Op, me: Slot, target: Slot) {
        let is_there = self.world.is_on_board(target);
        match *op {
            Op::Summon(summon) => self.summon(summon, me, target),
            Op::Reveal(tag) => self.reveal(tag),
            Op::Respawn(tag) => self.respawn(tag),
            Op::Trigger { trigger, set, on } => self.set_trigger(trigger, set, on, me, target),
            Op::Cutscene(cutscene) => self.tell(Event::CutsceneStarted { cutscene }),
            Op::End(ending) => {
                let called = &mut self.world.state.ending;
                *called = called.filter(|&called| called == Ending::Loss).or(Some(ending));
            }
            _ if !is_there => {}
            Op::Heal(ref formula) => {
                let amount = self.amount_of(formula, me, target);
                self.heal(target, me, amount);
            }
            Op::Change(stat, ref by) => {
                let by = by.whole(&mut self.scope(me, target));
                self.change_stat(target, stat, by);
            }
            Op::Apply(status) => self.apply_status(target, status),
            Op::Cure(status) => self.end_status(target, status),
            Op::Give(item) => {
                self.world.state.marks.add(target, Mark::Charges(item), self.world.pack.items[item].charges);
                self.tell(Event::ItemGiven { unit: target, item });
            }
            Op::SetAi(ai) => self.set_ai(target, ai),
            Op::Relocate(place) => self.teleport(target, place),
            Op::Push(ref tiles) => {
                let tiles = tiles.whole(&mut self.scope(me, target));
                self.push(target, me, tiles);
            }
            _ => unreachable!("the callers run the other steps"),
        }
    }

    /// Gives a unit another AI list.
    pub fn set_ai(&mut self, unit: Slot, ai: AiId) {
        self.world.unit_mut(unit).ai = ai;
        self.tell(Event::AiChanged { unit, ai });
    }

    #[cold]
    fn both_stand(&self, me: Slot, target: Slot) -> bool {
        !self.has_fallen(me) && self.world.is_standing(target)
    }

    /// At 0 hp but not yet dead. The dead do not count, so that a death's effects can loop and strike.
    #[inline]
    fn has_fallen(&self, unit: Slot) -> bool {
        self.world.is_on_board(unit) && !self.world.is_standing(unit)
    }

    #[inline(always)]
    fn roll_to_hit(&mut self, chance: Option<&Formula>, me: Slot, target: Slot) -> bool {
        let lands = chance.is_none_or(|chance| {
            let percent = self.value_of(chance, me, target);
            self.dice.chance(percent)
        });
        if !lands {
            self.tell(Event::Missed { unit: me, target });
        }
        lands
    }

    fn set_trigger(&mut self, trigger: TriggerId, set: bool, on: Option<Group>, me: Slot, target: Slot) {
        let Some(group) = on else {
            self.world.state.marks.set(Slot::BATTLE, Mark::Trigger(trigger), set.into());
            return self.tell(Event::TriggerChanged { unit: None, trigger, set });
        };
        self.gather(group, me, target);
        if let Group::Tag(_) | Group::Side(_) | Group::Everyone = group {
            // Units off the board receive triggers too.
            let world = &self.world;
            let placed = (0..world.encounter.placements.len()).map(Slot::new);
            self.scratch.slots.extend(placed.filter(|&slot| !world.is_on_board(slot) && world.is_among(slot, group)));
        }
        for index in 0..self.scratch.slots.len() {
            let unit = self.scratch.slots[index];
            self.world.state.marks.set(unit, Mark::Trigger(trigger), set.into());
            self.world.portray_trigger(unit, trigger, set);
            self.tell(Event::TriggerChanged { unit: Some(unit), trigger, set });
        }
    }
}
