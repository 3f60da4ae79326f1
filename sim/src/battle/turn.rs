//! The course of one turn.

use std::hint::cold_path;

use super::{Aim, Battle, Command, Deed};
use crate::content::Moment;
use crate::dice::{Dice, Purpose};
use crate::event::{Event, Watcher};
use crate::grid::{Pos, Range};
use crate::ids::{AbilityId, ItemId, Slot};
use crate::pack::{Ability, Verb};
use crate::state::{Frame, Mark, Runaway, UnitId};

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Returns the unit, unless the start of its turn has set something off.
    #[inline(always)]
    pub(super) fn begin_turn(&mut self, id: UnitId) -> Option<UnitId> {
        self.world.state.turns += 1;
        self.world.state.active = Some(id);
        self.begin_budget();
        self.tell(Event::TurnBegan { unit: id.slot });
        let unit = self.world.unit(id.slot);
        let has_summons = unit.summons[0].get().is_some();
        if has_summons | unit.is_afflicted | unit.listens.has(Moment::TurnStart) {
            cold_path();
            self.open_turn(id);
            return None;
        }
        Some(id)
    }

    /// All that can happen between the start of a turn and its command.
    #[inline(never)]
    fn open_turn(&mut self, id: UnitId) {
        let me = id.slot;
        self.roll_for(Purpose::TurnStart, me);
        self.pay_upkeep(me);
        if self.world.is_present(id) {
            self.raise(Moment::TurnStart, me, me);
            self.enter_due_phase(me);
            // Otherwise a unit that paid its last hp in upkeep would die before its time.
            if self.has_effects_in_hand() {
                self.settle();
            }
        }
        let (world, state) = (&self.world, &self.world.state);
        if !world.is_present(id) || state.ending.is_some() || matches!(state.runaway, Some(Runaway::Loop(_))) {
            self.end_turn(id);
        } else if let Some(status) = world.stun(me) {
            self.tell(Event::TurnSkipped { unit: me, status });
            self.settle();
            self.end_turn(id);
        }
    }

    pub(super) fn enter_due_phase(&mut self, me: Slot) {
        let Some(script) = self.world.role(me).script else { return };
        let entered = self.world.state.marks.get(me, Mark::Phase) as usize;
        let mut later = self.world.pack.scripts[script].phases.iter().enumerate().skip(entered);
        let scope = &mut self.scope(me, me);
        let Some((index, phase)) = later.rfind(|(_, phase)| phase.when.as_ref().is_none_or(|when| when.holds(scope)))
        else {
            return;
        };
        self.world.state.marks.set(me, Mark::Phase, index as i64 + 1);
        self.world.state.marks.set(me, Mark::NextMove, 0);
        self.tell(Event::PhaseEntered { unit: me, phase: index });
        self.start(phase.program, me, me);
    }

    /// Carries out a legal command, and ends the turn.
    #[inline(never)]
    pub(super) fn execute(&mut self, me: Slot, command: Command) {
        self.scratch.pad.command = command;
        self.finish_turn(self.world.id(me));
    }

    /// Executes the command on the pad, where it can be read piece by piece as it was written.
    #[inline(always)]
    pub(super) fn finish_turn(&mut self, id: UnitId) {
        let me = id.slot;
        if self.world.is_clocked() {
            cold_path();
            return self.execute_on_the_clock(me, self.scratch.pad.command);
        }
        self.roll_for(Purpose::Action, me);
        if let Some(duel) = &self.world.encounter.duel {
            cold_path();
            if self.open_duel(duel, me, self.scratch.pad.command) {
                return;
            }
        }
        self.walk(me, self.scratch.pad.command.to);
        match self.scratch.pad.command.deed {
            Deed::Use(ability, aim) => {
                let mut next = self.use_ability(me, ability, None, aim).or_else(|| self.frame_within_budget());
                while let Some(frame) = next {
                    self.run::<false>(frame);
                    next = self.frame_within_budget();
                }
            }
            Deed::Wait => {}
            deed => {
                cold_path();
                self.queue_deed(me, deed);
            }
        }
        if self.world.state.work.is_done() {
            self.world.state.work.tidy();
        } else {
            self.run_to_the_end(true);
        }
        self.end_turn(id);
    }

    /// Makes a legal command's move, and begins its deed.
    pub(super) fn begin_command(&mut self, me: Slot, command: Command) {
        self.walk(me, command.to);
        self.queue_deed(me, command.deed);
    }

    #[inline(always)]
    fn walk(&mut self, me: Slot, to: Pos) {
        if to != self.world.unit(me).at {
            self.relocate(me, to, false);
        }
    }

    /// Pays for a deed and queues its effects, without checking that it is legal. [`step`](Self::step) runs them.
    pub fn begin_deed(&mut self, me: Slot, deed: Deed) {
        self.roll_for(Purpose::Action, me);
        self.queue_deed(me, deed);
    }

    /// The same, with the dice that are in hand.
    pub(super) fn queue_deed(&mut self, me: Slot, deed: Deed) {
        let pack = self.world.pack;
        let frame = match deed {
            Deed::Wait => None,
            Deed::Use(ability, aim) => self.use_ability(me, ability, None, aim),
            Deed::Item(item, aim) => {
                self.world.state.marks.add(me, Mark::Charges(item), -1);
                self.use_ability(me, pack.items[item].ability, Some(item), aim)
            }
            Deed::Perform(action) => match pack.actions[action].verb {
                Verb::Perform(program) => Some(Frame { program, me, target: me }),
                _ => None,
            },
        };
        if let Some(Frame { program, me, target }) = frame {
            self.start(program, me, target);
        }
    }

    /// Pays for an ability and starts its effects, unless they are on a single unit. Those it returns, which can save
    /// their trip over the stack.
    #[inline(always)]
    fn use_ability(&mut self, me: Slot, id: AbilityId, item: Option<ItemId>, aim: Aim) -> Option<Frame> {
        let ability = &self.world.pack.abilities[id];
        self.tell(Event::Used { unit: me, ability: id, item, aim });
        self.pay(me, &ability.cost);
        match aim {
            Aim::Tile(tile) => {
                cold_path();
                self.world.state.work.aim = tile;
                self.start(ability.program, me, me);
            }
            Aim::Unit(target) if ability.area != 0 => self.start_for_each_caught(ability, me, target),
            Aim::Unit(target) => return Some(Frame { program: ability.program, me, target }),
        }
        None
    }

    #[inline(never)]
    fn start_for_each_caught(&mut self, ability: &Ability, me: Slot, target: Slot) {
        let (world, caught) = (&self.world, &mut self.scratch.slots);
        let centre = world.unit(target);
        caught.clear();
        world.for_each_near(centre.side.camp(), centre.at, Range::up_to(ability.area), |slot| caught.push(slot));
        caught.sort_unstable_by_key(|&slot| world.unit(slot).birth);
        self.world.state.work.bystanders = (caught.len() as u32).saturating_sub(1);
        self.start_for_each_gathered(ability.program, Some(me));
    }

    #[inline(always)]
    pub(super) fn end_turn(&mut self, id: UnitId) {
        if self.world.is_present(id) {
            let unit = self.world.unit(id.slot);
            if unit.is_afflicted | unit.listens.has(Moment::TurnEnd) || self.world.lifespan(id.slot).is_some() {
                cold_path();
                self.close_turn(id);
            } else {
                self.world.unit_mut(id.slot).turns += 1;
            }
        }
        self.world.state.active = None;
        self.tell(Event::TurnEnded { unit: id.slot });
        self.judge();
    }

    /// All that can happen between a turn's command and its end.
    #[inline(never)]
    pub(super) fn close_turn(&mut self, id: UnitId) {
        let me = id.slot;
        self.roll_for(Purpose::TurnEnd, me);
        self.raise(Moment::TurnEnd, me, me);
        self.tick_statuses(me);
        self.settle();
        if !self.world.is_present(id) {
            return;
        }
        self.world.unit_mut(me).turns += 1;
        if self.world.lifespan(me) == Some(self.world.unit(me).turns) {
            self.remove(me);
            self.settle();
        }
    }
}
