//! The queues through which effects, events and deaths follow one another without recursion.

use std::hint::cold_path;

use super::Battle;
use crate::content::Moment;
use crate::dice::Dice;
use crate::event::{Event, Watcher};
use crate::ids::{HandlerId, Slot, StatId};
use crate::limits::STEPS_FOR_EACH_UNIT;
use crate::pack::{Handler, Program};
use crate::state::{Frame, Mark, Reaction, Runaway};

/// How many of the last events are searched for a loop.
const REMEMBERED_EVENTS: usize = 256;

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    #[inline]
    pub(super) fn raise(&mut self, moment: Moment, me: Slot, target: Slot) {
        self.raise_if(moment, me, target, 0, |_| true);
    }

    /// Queues the events of `me` for this moment that `applies` accepts.
    #[inline]
    pub(super) fn raise_if(
        &mut self,
        moment: Moment,
        me: Slot,
        target: Slot,
        dealt: i64,
        applies: impl Fn(&Handler) -> bool,
    ) {
        if self.world.unit(me).listens.has(moment) {
            cold_path();
            self.enqueue(moment, me, target, dealt, &applies);
        }
    }

    fn enqueue(&mut self, moment: Moment, me: Slot, target: Slot, dealt: i64, applies: &dyn Fn(&Handler) -> bool) {
        let mut queue = std::mem::take(&mut self.world.state.work.reactions);
        let world = &self.world;
        let placed = world.placement(me).into_iter().flat_map(|placement| &placement.handlers);
        let afflicted = world.state.marks.statuses(me).flat_map(|status| &world.pack.statuses[status].handlers);
        for &id in world.role(me).handlers.iter().chain(placed).chain(afflicted).chain(&world.encounter.handlers) {
            let handler = &world.pack.handlers[id];
            let concerns_me = handler.has_self() && handler.of.is_none_or(|group| world.is_among(me, group));
            if handler.on == moment && concerns_me && applies(handler) {
                queue.push_back(Reaction { handler: id, me, target, dealt });
            }
        }
        self.world.state.work.reactions = queue;
    }

    pub(super) fn raise_round(&mut self) {
        let world = &mut self.world;
        let own = world.encounter.handlers.iter().filter(|&&id| !world.pack.handlers[id].has_self());
        // These read no `self`, so any slot will do.
        world.state.work.reactions.extend(own.map(|&handler| Reaction {
            handler,
            me: Slot(0),
            target: Slot(0),
            dealt: 0,
        }));
        self.scratch.slots.clear();
        self.scratch.slots.extend(self.world.everyone());
        for index in 0..self.scratch.slots.len() {
            let unit = self.scratch.slots[index];
            self.raise(Moment::Round, unit, unit);
        }
    }

    #[inline(never)]
    fn react(&mut self, Reaction { handler: id, me, target, dealt }: Reaction) {
        let handler = &self.world.pack.handlers[id];
        let owner = if handler.is_shared { Slot::BATTLE } else { me };
        let is_able = handler.on == Moment::Death || !handler.has_self() || self.world.is_standing(me);
        self.scratch.steps += 1;
        if !is_able || (handler.once && self.world.state.marks.get(owner, Mark::Spent(id)) != 0) {
            return;
        }
        self.set_local(Program::DEALT, dealt as f64);
        if handler.when.as_ref().is_some_and(|when| !when.holds(&mut self.scope(me, target))) {
            return;
        }
        if handler.once {
            self.world.state.marks.set(owner, Mark::Spent(id), 1);
        }
        if self.scratch.recent.len() == 2 * REMEMBERED_EVENTS {
            self.scratch.recent.drain(..REMEMBERED_EVENTS);
        }
        self.scratch.recent.push(id);
        self.scratch.is_chained |= handler.on != Moment::Death;
        self.start(handler.program, me, target);
        self.tell(Event::Reacted { unit: handler.has_self().then_some(me), handler: id });
    }

    #[inline]
    pub(super) fn has_effects_in_hand(&self) -> bool {
        let work = &self.world.state.work;
        !work.frames.is_empty() || !work.reactions.is_empty()
    }

    /// Runs all that is queued, and then buries the units at 0 hp, until nothing is left to do.
    #[inline(always)]
    pub(super) fn settle(&mut self) {
        if !self.world.state.work.is_done() {
            self.run_to_the_end(true);
        }
    }

    pub(super) fn settle_sparing_the_wounded(&mut self) {
        self.run_to_the_end(false);
    }

    /// Takes the innermost frame off the stack, unless the budget of steps needs a look first.
    #[inline(always)]
    pub(super) fn frame_within_budget(&mut self) -> Option<Frame> {
        self.world.state.work.frames.pop_if(|_| self.scratch.steps <= self.world.max_steps)
    }

    #[inline(never)]
    pub(super) fn run_to_the_end(&mut self, buries_the_wounded: bool) {
        while self.proceed::<false>(buries_the_wounded) {}
    }

    /// Takes one step of the effects in hand, or returns false if none is left. Exact odds are worked out from this.
    pub fn step(&mut self) -> bool {
        self.proceed::<true>(true)
    }

    #[inline(always)]
    fn proceed<const ONE_STEP: bool>(&mut self, buries_the_wounded: bool) -> bool {
        if self.scratch.steps > self.world.max_steps {
            self.check_budget();
        }
        if let Some(frame) = self.world.state.work.frames.pop() {
            self.run_apart::<ONE_STEP>(frame);
            if ONE_STEP || !self.world.state.work.is_done() {
                return true;
            }
        }
        let work = &mut self.world.state.work;
        if work.is_done() {
            work.tidy();
            return false;
        }
        self.follow_up(buries_the_wounded)
    }

    #[inline(always)]
    fn follow_up(&mut self, buries_the_wounded: bool) -> bool {
        let work = &mut self.world.state.work;
        if let Some(reaction) = work.reactions.pop_front() {
            self.react(reaction);
        } else if let Some(&dead) = work.graves.get(work.burial_steps / 2) {
            work.burial_steps += 1;
            if work.burial_steps % 2 == 1 { self.mourn(dead) } else { self.remove_bound_summons(dead) }
        } else if buries_the_wounded && !work.wounded.is_empty() {
            self.remove_the_fallen();
        } else if !work.graves.is_empty() {
            self.clear_graves();
        } else {
            return false;
        }
        true
    }

    fn mourn(&mut self, dead: Slot) {
        let attacker = self.world.unit(dead).attacker;
        let is_known = self.world.id(attacker.slot) == attacker && !self.world.unit(attacker.slot).is_gone;
        self.raise(Moment::Death, dead, if is_known { attacker.slot } else { dead });
    }

    fn remove_the_fallen(&mut self) {
        let mut wounded = std::mem::take(&mut self.world.state.work.wounded);
        wounded.sort_unstable_by_key(|&slot| self.world.unit(slot).birth);
        for slot in wounded.drain(..) {
            if self.world.is_on_board(slot) && self.world.stat(slot, StatId::HP) == 0 {
                self.remove(slot);
            }
        }
        self.world.state.work.wounded = wounded;
    }

    #[inline]
    pub(super) fn begin_budget(&mut self) {
        (self.scratch.steps, self.scratch.is_chained, self.scratch.births) = (0, false, self.world.state.births);
        self.scratch.recent.clear();
    }

    /// Past the turn's budget, calls the battle a runaway and drops the effects in hand.
    #[cold]
    fn check_budget(&mut self) {
        let state = &mut self.world.state;
        // Units that have come and gone within the turn earn nothing, or a loop of births would outrun its budget.
        let older = (state.units.len() as u64).saturating_sub(state.births.saturating_sub(self.scratch.births).into());
        let units = older.max(state.present.iter().map(|&count| u64::from(count)).sum());
        if self.scratch.steps <= self.world.max_steps + STEPS_FOR_EACH_UNIT * units {
            return;
        }
        state.runaway.get_or_insert_with(|| Runaway::Loop(repeated(&self.scratch.recent)));
        state.work.frames.clear();
        state.work.reactions.clear();
        state.work.locals.fill(0);
    }
}

/// The events that ran more than once, in the order in which they ran from the first in the pack.
fn repeated(recent: &[HandlerId]) -> Vec<HandlerId> {
    let (events, mut cycle) = (&recent[recent.len().saturating_sub(REMEMBERED_EVENTS)..], Vec::new());
    for (index, event) in events.iter().enumerate() {
        if events[..index].contains(event) && !cycle.contains(event) {
            cycle.push(*event);
        }
    }
    let first = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap_or(0);
    cycle.rotate_left(first);
    cycle
}
