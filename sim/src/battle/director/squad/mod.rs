//! A squad: bots that see, raise the alarm, share what they know, search and give up.
//!
//! The squad decides three things for a bot: its duty, its post and whether it may attack. Its AI list does the rest.

mod perimeter;
mod roles;

use smallvec::SmallVec;

use crate::battle::{Aim, Battle};
use crate::content::{Side, System, Targets};
use crate::dice::{Dice, Purpose};
use crate::event::{Event, Watcher};
use crate::grid::{Pos, Range};
use crate::ids::{Id, Slot, StatId};
use crate::pack::{Ability, Squad};
use crate::state::{Alert, Bot, Duty, World};

/// How far a searching bot turns each time that it waits, in degrees.
const GLANCE: i64 = 90;

type Bots = SmallVec<[Slot; 16]>;

fn bots<'w>(world: &'w World<'_>) -> impl Iterator<Item = Slot> + 'w {
    world.camp(Side::Enemy.camp())
}

fn duty(world: &World<'_>, bot: Slot) -> Duty {
    world.state.hunt.bots[bot.index()].duty
}

/// Whether the squad lets a unit begin an attack. One that has begun is never called off.
pub(in crate::battle) fn may_attack(world: &World<'_>, me: Slot) -> bool {
    let Some(bot) = world.bot(me).filter(|_| world.pulse(me).wind_up.is_none()) else { return true };
    world.state.hunt.is_in_sight
        && match bot.duty {
            Duty::Patrol | Duty::Search | Duty::Surround => false,
            Duty::Control => roles::is_in_control(world, me),
            Duty::Chase | Duty::Strike | Duty::Attack | Duty::Position => true,
        }
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    pub(in crate::battle) fn enlist(&mut self, slot: Slot) {
        let state = &mut self.world.state;
        state.hunt.bots.resize(state.units.len(), Bot::default());
        state.hunt.bots[slot.index()] = Bot { home: state.units[slot.index()].at, ..Bot::default() };
    }

    fn bot_mut(&mut self, slot: Slot) -> &mut Bot {
        &mut self.world.state.hunt.bots[slot.index()]
    }

    fn assign(&mut self, unit: Slot, duty: Duty) {
        let (since, last_seen) = (self.world.now(), self.world.state.hunt.last_seen);
        let bot = self.bot_mut(unit);
        if bot.duty != duty {
            *bot = Bot { duty, since, place: None, ..*bot };
            self.world.unit_mut(unit).post = if duty == Duty::Patrol { bot.home } else { last_seen };
            self.tell(Event::DutyChanged { unit, duty });
        }
    }

    /// Lets every bot look, and the squad answer what they see.
    pub(super) fn look_out(&mut self, squad: &Squad) {
        let mut sighting = None;
        for index in 0..self.world.state.rosters[Side::Enemy.camp()].len() {
            let (world, bot) = (&self.world, self.world.state.rosters[Side::Enemy.camp()][index]);
            let seen = world.camp(Side::Player.camp()).find(|&unit| world.spots(bot, world.unit(unit).at));
            let saw = std::mem::replace(&mut self.bot_mut(bot).sees, seen.is_some());
            let Some(target) = seen else { continue };
            if !saw {
                self.tell(Event::Spotted { unit: bot, target });
            }
            sighting = sighting.or(seen);
        }
        let was_in_sight = std::mem::replace(&mut self.world.state.hunt.is_in_sight, sighting.is_some());
        match sighting {
            Some(quarry) => self.engage(squad, quarry),
            None if was_in_sight => self.world.state.clock.cue = Some(self.world.now() + squad.memory),
            None => {}
        }
        if let Some(roles) = squad.roles.as_ref().filter(|_| self.world.state.hunt.alert == Alert::Combat) {
            self.fill_roles(roles);
            self.report_on_the_quarry();
        }
    }

    fn engage(&mut self, squad: &Squad, quarry: Slot) {
        let (id, at) = (self.world.id(quarry), self.world.unit(quarry).at);
        let state = &mut self.world.state;
        (state.hunt.quarry, state.hunt.last_seen, state.clock.cue) = (id, at, None);
        self.set_alert(squad, Alert::Combat);
        for spotter in Bots::from_iter(bots(&self.world).filter(|bot| self.world.state.hunt.bots[bot.index()].sees)) {
            self.raise_alarm(squad, spotter);
            self.pounce(squad, spotter);
        }
    }

    /// Under the two systems in which the hero is never fought, kills whomever the bot has got.
    fn pounce(&mut self, squad: &Squad, bot: Slot) {
        let reach = match squad.system {
            System::Discovery => i32::MAX,
            System::Punishing => 1,
            System::Perimeter | System::Roles => return,
        };
        let (world, from) = (&self.world, self.world.unit(bot).at);
        let is_caught = |tile| world.grid.distance(from, tile) <= reach && world.spots(bot, tile);
        let Some(target) = world.camp(Side::Player.camp()).find(|&unit| is_caught(world.unit(unit).at)) else { return };
        self.tell(Event::Caught { unit: bot, target });
        self.damage(target, Some(bot), self.world.stat(target, StatId::HP));
        self.settle();
    }

    fn duty_for(&self, squad: &Squad) -> Duty {
        match self.world.state.hunt.alert {
            Alert::Calm => Duty::Patrol,
            Alert::Search => Duty::Search,
            Alert::Combat if squad.system == System::Perimeter => Duty::Surround,
            Alert::Combat => Duty::Chase,
        }
    }

    /// Alarms the bots within earshot of this one.
    fn raise_alarm(&mut self, squad: &Squad, caller: Slot) {
        let (world, from) = (&self.world, self.world.unit(caller).at);
        let hears = |&bot: &Slot| {
            duty(world, bot) == Duty::Patrol && world.grid.distance(from, world.unit(bot).at) <= squad.alarm
        };
        for bot in Bots::from_iter(bots(world).filter(hears)) {
            self.bot_mut(bot).anchor = self.world.unit(bot).at;
            self.assign(bot, self.duty_for(squad));
        }
    }

    fn set_alert(&mut self, squad: &Squad, alert: Alert) {
        if std::mem::replace(&mut self.world.state.hunt.alert, alert) == alert {
            return;
        }
        self.tell(Event::AlertChanged { alert });
        for bot in Bots::from_iter(bots(&self.world).filter(|&bot| duty(&self.world, bot) != Duty::Patrol)) {
            self.assign(bot, self.duty_for(squad));
        }
    }

    /// The squad has gone too long without a sight of the hero.
    pub(super) fn lower_alert(&mut self, squad: &Squad) {
        if self.world.state.hunt.alert == Alert::Combat {
            self.search(squad)
        } else {
            self.set_alert(squad, Alert::Calm)
        }
    }

    fn search(&mut self, squad: &Squad) {
        self.set_alert(squad, Alert::Search);
        self.world.state.clock.cue = Some(self.world.now() + squad.search);
    }

    /// A deed has landed, or with no `aim` has come to nothing.
    pub(in crate::battle) fn hear_deed(&mut self, me: Slot, ability: &Ability, aim: Option<Aim>) {
        let Some(squad) = self.world.encounter.squad.as_ref().filter(|_| ability.targets == Targets::Enemy) else {
            return;
        };
        match (self.world.bot(me), aim) {
            (Some(bot), _) if bot.duty == Duty::Strike => self.stand_down(squad, me),
            (None, Some(Aim::Unit(victim))) => self.trace_shot(squad, me, victim),
            _ => {}
        }
    }

    /// An attack gives away where it came from.
    fn trace_shot(&mut self, squad: &Squad, shooter: Slot, victim: Slot) {
        let (id, from) = (self.world.id(shooter), self.world.unit(shooter).at);
        let hunt = &mut self.world.state.hunt;
        (hunt.quarry, hunt.last_seen) = (id, from);
        if hunt.alert != Alert::Combat {
            self.search(squad);
        }
        self.raise_alarm(squad, victim);
        for bot in Bots::from_iter(bots(&self.world).filter(|&bot| duty(&self.world, bot) == Duty::Search)) {
            self.world.unit_mut(bot).post = from;
        }
    }

    /// At the start of a bot's turn, brings its duty and its post up to date.
    pub(in crate::battle) fn brief(&mut self, me: Slot) {
        let (Some(squad), Some(bot)) = (&self.world.encounter.squad, self.world.bot(me)) else { return };
        let post = match (bot.duty, &squad.perimeter, &squad.roles) {
            (Duty::Patrol, ..) => return,
            (Duty::Search, ..) => self.next_place_to_search(squad, me),
            (_, Some(perimeter), _) => self.post_in_perimeter(squad, perimeter, me),
            (_, _, Some(roles)) => self.post_for_role(roles, me),
            _ => self.world.state.hunt.last_seen,
        };
        self.world.unit_mut(me).post = post;
    }

    /// A bot keeps to one place until it has stopped there and looked around.
    fn next_place_to_search(&mut self, squad: &Squad, me: Slot) -> Pos {
        let post = self.world.unit(me).post;
        if !self.world.pulse(me).is_idle || self.world.state.hunt.bots[me.index()].since == self.world.now() {
            return post;
        }
        self.roll_on_the_clock(Purpose::Initiative, me);
        let (world, movement) = (&self.world, self.world.role(me).movement);
        let area = || world.grid.ring(world.state.hunt.last_seen, Range::up_to(squad.search_radius));
        let free = || area().filter(|&tile| world.is_free(movement, tile));
        let last = free().count().saturating_sub(1);
        free().nth(self.dice.rand(0, last as i64) as usize).unwrap_or(post)
    }

    /// An alarmed bot that waits looks around, or in combat toward the hero.
    pub(in crate::battle) fn keep_watch(&mut self, me: Slot) {
        match self.world.bot(me).map(|bot| bot.duty) {
            None | Some(Duty::Patrol) => {}
            Some(Duty::Search) => self.face(me, self.world.pulse(me).facing.turned(GLANCE)),
            Some(_) => self.face_toward(me, self.world.state.hunt.last_seen),
        }
    }

    /// Whether this step would take an alarmed bot farther than its leash allows.
    pub(in crate::battle) fn strains_leash(&self, me: Slot, to: Pos) -> bool {
        let (world, at) = (&self.world, self.world.unit(me).at);
        world.encounter.squad.as_ref().zip(world.bot(me)).is_some_and(|(squad, bot)| {
            let away = |tile| world.grid.distance(bot.anchor, tile);
            bot.duty != Duty::Patrol && away(to) > squad.leash.max(away(at))
        })
    }
}
