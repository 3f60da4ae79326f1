//! One decision under the clock, and how long it keeps the unit busy.

use crate::battle::director::onward;
use crate::battle::legal::{self, Means};
use crate::battle::{Aim, Battle, Command, Deed};
use crate::content::Side;
use crate::dice::{Dice, Purpose};
use crate::event::{Event, Watcher};
use crate::formula::Formula;
use crate::grid::Pos;
use crate::ids::{AbilityId, Slot, StatId};
use crate::limits::TICKS;
use crate::state::{Mark, Timed, Timer, WindUp, World};

/// The ability in a deed, how the unit comes by it, and its aim.
fn parts(world: &World<'_>, deed: Deed) -> Option<(AbilityId, Means, Aim)> {
    match deed {
        Deed::Use(ability, aim) => Some((ability, Means::Ability(ability), aim)),
        Deed::Item(item, aim) => Some((world.pack.items[item].ability, Means::Item(item), aim)),
        Deed::Wait | Deed::Perform(_) => None,
    }
}

/// The ticks that a side takes to react.
#[inline]
fn reaction(world: &World<'_>, side: Side) -> u64 {
    world.player.filter(|_| side == Side::Player).map_or(0, |player| player.reaction.into())
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    pub(super) fn begin_moment(&mut self, me: Slot) {
        let id = self.world.id(me);
        self.world.state.turns += 1;
        self.world.state.active = Some(id);
        self.tell(Event::TurnBegan { unit: me });
        if self.world.encounter.squad.is_some() {
            self.brief(me);
        }
        if self.world.role(me).script.is_some() {
            self.roll_on_the_clock(Purpose::TurnStart, me);
            self.enter_due_phase(me);
            self.settle_on_the_clock();
            if !self.world.is_present(id) || !self.world.is_standing(me) || self.world.state.ending.is_some() {
                return self.end_moment(me);
            }
        }
        if let Some(status) = self.world.stun(me) {
            self.tell(Event::TurnSkipped { unit: me, status });
            self.busy_for(me, self.world.pack.rules.pace.idle);
            self.end_moment(me);
        }
    }

    /// Carries out a legal command, and ends the turn.
    #[inline(never)]
    pub(in crate::battle) fn execute_on_the_clock(&mut self, me: Slot, Command { to, deed }: Command) {
        self.roll_on_the_clock(Purpose::Action, me);
        if to != self.world.unit(me).at {
            self.take_step(me, to);
        } else if let Some((ability, _, aim)) = parts(&self.world, deed) {
            self.wind_up(me, deed, ability, aim);
        } else {
            self.wait(me);
            self.queue_deed(me, deed);
        }
        self.end_moment(me);
    }

    fn end_moment(&mut self, me: Slot) {
        self.beat(me);
        self.settle_on_the_clock();
        self.world.state.active = None;
        self.tell(Event::TurnEnded { unit: me });
        self.direct();
    }

    fn beat(&mut self, me: Slot) {
        let pulse = self.world.pulse_mut(me);
        pulse.beats = pulse.beats.wrapping_add(1);
    }

    #[inline]
    fn busy_for(&mut self, me: Slot, ticks: u64) {
        let due = self.world.now() + ticks.clamp(1, TICKS as u64);
        let pulse = self.world.pulse_mut(me);
        (pulse.due, pulse.is_idle) = (due, false);
    }

    fn wait(&mut self, me: Slot) {
        let world = &self.world;
        self.busy_for(me, world.pack.rules.pace.idle.max(reaction(world, world.unit(me).side)));
        self.world.pulse_mut(me).is_idle = true;
        if self.world.encounter.squad.is_some() {
            self.keep_watch(me);
        }
    }

    fn take_step(&mut self, me: Slot, to: Pos) {
        let (world, movement) = (&self.world, self.world.role(me).movement);
        let is_march = onward(world, me);
        let cost = is_march.flatten().map(|(_, cost)| cost).or(world.cost(movement, to)).unwrap_or(1);
        let ticks = (cost * world.pack.rules.pace.round).div_ceil(world.stat(me, StatId::MOVE).max(1) as u64);
        self.busy_for(me, ticks);
        self.face_toward(me, to);
        if is_march.is_some() { self.march(me, to) } else { self.relocate(me, to, false) }
    }

    fn ticks(&mut self, formula: &Option<Formula>, me: Slot) -> Option<u64> {
        formula.as_ref().map(|ticks| ticks.amount(&mut self.scope(me, me)).min(TICKS) as u64)
    }

    fn wind_up(&mut self, me: Slot, deed: Deed, ability: AbilityId, aim: Aim) {
        self.take_aim(me, aim);
        let ticks = self.ticks(&self.world.pack.abilities[ability].timing.wind_up, me).unwrap_or(0);
        if ticks == 0 {
            return self.land(me, deed, true);
        }
        self.busy_for(me, ticks);
        let (world, now) = (&self.world, self.world.now());
        let target = if let Aim::Unit(target) = aim { Some(world.id(target)) } else { None };
        let is_foe = |side: Side| side.is_hostile_to(world.unit(me).side);
        let noticed = now + if is_foe(Side::Player) { reaction(world, Side::Player) } else { 0 };
        let startled = target.filter(|target| is_foe(world.unit(target.slot).side));
        self.world.pulse_mut(me).wind_up = Some(WindUp { deed, target, noticed });
        if let Some(pulse) = startled.map(|target| self.world.pulse_mut(target.slot)).filter(|pulse| pulse.is_idle) {
            pulse.due = pulse.due.min(noticed);
        }
        self.tell(Event::WoundUp { unit: me, ability, aim, lands: now + ticks });
    }

    /// A unit turns to what it aims at or, if that is itself, to its nearest enemy.
    fn take_aim(&mut self, me: Slot, aim: Aim) {
        let (world, unit) = (&self.world, self.world.unit(me));
        let tile = match aim {
            Aim::Tile(tile) => Some(tile),
            Aim::Unit(target) if target != me => Some(world.unit(target).at),
            Aim::Unit(_) => {
                let enemies = world.camp(unit.side.hostile_camp()).map(|enemy| world.unit(enemy).at);
                enemies.min_by_key(|&at| world.grid.distance(unit.at, at))
            }
        };
        tile.into_iter().for_each(|tile| self.face_toward(me, tile));
    }

    pub(super) fn finish_wind_up(&mut self, me: Slot) {
        let Some(WindUp { deed, target, .. }) = self.world.pulse(me).wind_up else { return };
        let world = &self.world;
        let connects = world.stun(me).is_none()
            && target.is_none_or(|target| world.is_present(target))
            && parts(world, deed).is_some_and(|(_, means, aim)| {
                let aimed = |ability| legal::check_aim(world, me, ability, world.unit(me).at, aim);
                legal::ready(world, me, means).and_then(aimed).is_ok()
            });
        self.world.pulse_mut(me).wind_up = None;
        self.roll_on_the_clock(Purpose::Action, me);
        self.beat(me);
        self.land(me, deed, connects);
    }

    /// A deed that does not connect costs as much as one that does.
    fn land(&mut self, me: Slot, deed: Deed, connects: bool) {
        let Some((id, means, aim)) = parts(&self.world, deed) else { return };
        let (ability, round) = (&self.world.pack.abilities[id], self.world.pack.rules.pace.round);
        let recovery = self.ticks(&ability.timing.recovery, me).unwrap_or(round);
        self.busy_for(me, recovery);
        if let Some(ticks) = self.ticks(&ability.timing.cooldown, me).filter(|&ticks| ticks > 0) {
            let timer = Timer { due: self.world.now() + ticks, unit: self.world.id(me), ends: Timed::Cooldown(id) };
            self.world.state.clock.timers.push(timer);
        }
        if connects {
            self.queue_deed(me, deed);
        } else {
            self.tell(Event::Whiffed { unit: me, ability: id });
            if let Means::Item(item) = means {
                self.world.state.marks.add(me, Mark::Charges(item), -1);
            }
            if legal::can_pay(&self.world, me, &ability.cost) {
                self.pay(me, &ability.cost);
            }
        }
        if self.world.encounter.squad.is_some() {
            self.hear_deed(me, ability, connects.then_some(aim));
        }
    }
}
