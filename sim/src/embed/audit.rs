//! Whether a saved state is one that the engine can go on from.
//!
//! The engine trusts its state: it indexes by the ids in it, and follows its links. This checks all that it relies on,
//! but not that play could have led there.

use rustc_hash::FxHashSet;

use super::limits::TICKS_IN_A_CALL;
use crate::battle::{Aim, Deed};
use crate::content::Side;
use crate::grid::Pos;
use crate::ids::{Id, RoleId, Slot, StatId};
use crate::limits::{CYCLES, ENTRANTS, TICKS_OF_A_SETTING, WHOLE_NUMBER};
use crate::pack::{Encounter, Map, Pack};
use crate::state::{Bot, Link, Mark, Presence, Pulse, Runaway, State, Timed, Timer, Unit};

/// No count that goes up by one at a time gets this far, and none that starts below it can overflow.
const FAR: u64 = 1 << 31;

pub(super) struct Audit<'a> {
    pack: &'a Pack,
    encounter: &'a Encounter,
    state: &'a State,
    map: &'a Map,
    lane: Option<&'a Map>,
}

impl<'a> Audit<'a> {
    pub fn new(pack: &'a Pack, encounter: &'a Encounter, state: &'a State) -> Self {
        let lane = encounter.duel.as_ref().map(|duel| &pack.maps[duel.map]);
        Self { pack, encounter, state, map: &pack.maps[encounter.map], lane }
    }

    /// All that a match needs if it is over, and so is only looked at. It may have stopped in the middle of an effect.
    pub fn can_be_shown(&self) -> bool {
        let state = self.state;
        state.units.len() >= self.encounter.placements.len()
            && state.stats.len() == state.units.len() * self.pack.names.stats.len()
            && state.stats.iter().all(|stat| stat.unsigned_abs() <= 2 * WHOLE_NUMBER as u64)
            && state.marks.is_orderly(state.units.len())
            && (state.bout.is_none() || self.lane.is_some())
            && state.rosters.iter().flatten().all(|&slot| self.has(slot))
            && self.units().all(|(slot, unit)| self.is_known(slot, unit) && self.marks_are_known(slot, unit))
            && self.units().all(|(slot, unit)| self.is_linked(slot, unit))
            && self.have_room(self.view(), self.with(Presence::OnBoard).map(|(_, unit)| (unit.role, unit.at)))
            && self.runaway_is_known()
    }

    /// What more it needs to be played on, with real time running up to `horizon`.
    pub fn can_go_on(&self, horizon: u64) -> bool {
        let (state, work) = (self.state, &self.state.work);
        (work.frames.is_empty() && work.reactions.is_empty() && work.graves.is_empty() && work.burial_steps == 0)
            // A unit that has paid its last hp in upkeep still has its turn.
            && work.wounded.iter().all(|&slot| self.has(slot))
            && work.locals.len() == self.pack.rules.locals
            && u64::from(work.bystanders) < FAR
            && (state.round <= self.encounter.max_rounds && state.turns < FAR * FAR)
            && state.active.is_none_or(|active| self.is_present(active.slot, active.birth))
            && self.units().all(|(slot, _)| self.stat(slot, StatId::HP) >= 0 && self.stat(slot, self.max_hp()) >= 1)
            && self.lists_agree()
            && self.clock_is_sound(horizon)
            && self.bout_is_sound()
            && self.march_is_sound()
            && self.hunt_is_sound()
    }

    fn units(&self) -> impl Iterator<Item = (Slot, &'a Unit)> + use<'a> {
        self.state.units.iter().enumerate().map(|(index, unit)| (Slot::new(index), unit))
    }

    fn with(&self, presence: Presence) -> impl Iterator<Item = (Slot, &'a Unit)> + use<'a> {
        self.units().filter(move |(_, unit)| unit.presence == presence)
    }

    fn has(&self, slot: Slot) -> bool {
        slot.index() < self.state.units.len()
    }

    fn is_present(&self, slot: Slot, birth: u32) -> bool {
        self.state.units.get(slot.index()).is_some_and(|unit| unit.birth == birth && unit.presence == Presence::OnBoard)
    }

    fn stat(&self, slot: Slot, stat: StatId) -> i64 {
        self.state.stats[slot.index() * self.pack.names.stats.len() + stat.index()]
    }

    fn max_hp(&self) -> StatId {
        self.pack.rules.max_of(StatId::HP)
    }

    /// The map that units stand on just now.
    fn view(&self) -> &'a Map {
        self.lane.filter(|_| self.state.bout.is_some()).unwrap_or(self.map)
    }

    /// Whether each of these has a tile to itself, on terrain that it can enter.
    fn have_room(&self, map: &Map, mut units: impl Iterator<Item = (RoleId, Pos)>) -> bool {
        let mut taken = FxHashSet::default();
        units.all(|(role, at)| {
            let costs = &self.pack.costs[self.pack.roles[role].movement];
            map.grid.contains(at) && costs[map.terrain_at(at).index()] != 0 && taken.insert(at)
        })
    }

    /// Whether all that a unit names is there.
    fn is_known(&self, slot: Slot, unit: &Unit) -> bool {
        let (pack, placements) = (self.pack, &self.encounter.placements);
        let is_itself = match placements.get(slot) {
            Some(placed) => {
                (unit.birth, unit.role, unit.side, unit.maker) == (slot.0, placed.role, placed.side, Link::NONE)
                    && !unit.is_gone
            }
            None => (placements.len() as u32..self.state.births).contains(&unit.birth),
        };
        let is_somewhere = |tile| match unit.presence {
            Presence::OnBoard => self.view().grid.contains(tile),
            Presence::Aside => self.state.bout.is_some() && self.map.grid.contains(tile),
            Presence::Hidden | Presence::Dead => [self.map].iter().chain(&self.lane).any(|map| map.grid.contains(tile)),
        };
        let mut links = [unit.maker].into_iter().chain(unit.summons).chain(unit.siblings).filter_map(Link::get);
        is_itself
            && (pack.roles.get(unit.role).is_some() && pack.ai.get(unit.ai).is_some())
            && unit.terms.is_none_or(|terms| pack.summons.get(terms).is_some())
            && (is_somewhere(unit.at) && is_somewhere(unit.post))
            && (!unit.is_gone || unit.presence == Presence::Dead)
            && u64::from(unit.generation.max(unit.turns)) < FAR
            && (self.has(unit.attacker.slot) && links.all(|link| self.has(link)))
    }

    fn marks_are_known(&self, slot: Slot, unit: &Unit) -> bool {
        let (pack, marks) = (self.pack, &self.state.marks);
        let phases = pack.roles[unit.role].script.map_or(0, |script| pack.scripts[script].phases.len());
        marks.statuses(slot).all(|status| pack.statuses.get(status).is_some())
            && marks.items(slot).all(|item| pack.items.get(item).is_some())
            && (0..=phases as i64).contains(&marks.get(slot, Mark::Phase))
            && (0..FAR as i64).contains(&marks.get(slot, Mark::NextMove))
    }

    /// Whether its maker, its siblings and the ends of its own list all point back at it. Each link is ordered by birth,
    /// so none can go round.
    fn is_linked(&self, slot: Slot, unit: &Unit) -> bool {
        let (me, follow) = (Link::to(slot), |link: Link| link.get().map(|slot| &self.state.units[slot.index()]));
        let is_held = |end: usize| match (follow(unit.maker), follow(unit.siblings[end])) {
            (None, sibling) => sibling.is_none(),
            (Some(maker), None) => maker.summons[end] == me,
            (Some(_), Some(sibling)) => {
                let (elder, younger) = if end == 0 { (sibling, unit) } else { (unit, sibling) };
                sibling.siblings[1 - end] == me && sibling.maker == unit.maker && elder.birth < younger.birth
            }
        };
        let holds = |end: usize| {
            follow(unit.summons[end]).is_none_or(|made| made.maker == me && made.siblings[end] == Link::NONE)
        };
        follow(unit.maker).is_none_or(|maker| maker.birth < unit.birth && !maker.is_gone && !unit.is_gone)
            && (0..2).all(|end| is_held(end) && holds(end))
    }

    fn runaway_is_known(&self) -> bool {
        match &self.state.runaway {
            None => true,
            Some(Runaway::Generations(summon) | Runaway::Crowd(summon)) => self.pack.summons.get(*summon).is_some(),
            Some(Runaway::Loop(events)) => events.iter().all(|&event| self.pack.handlers.get(event).is_some()),
        }
    }

    /// Whether the rosters, the head counts and the vacant slots say the same as the units.
    fn lists_agree(&self) -> bool {
        let state = self.state;
        let is_roster = |camp: usize| {
            let members = self.with(Presence::OnBoard).filter(|(_, unit)| unit.side.camp() == camp);
            let mut members = Vec::from_iter(members.map(|(slot, unit)| (unit.birth, slot)));
            members.sort_unstable();
            members.iter().map(|(_, slot)| slot).eq(&state.rosters[camp])
        };
        let present = |side| {
            let here = self.with(Presence::OnBoard).chain(self.with(Presence::Aside));
            here.filter(|(_, unit)| unit.side == side).count() as u32
        };
        let mut vacant = state.vacant.clone();
        vacant.sort_unstable();
        (0..2).all(is_roster)
            && state.present == Side::ALL.map(present)
            && self.units().filter(|(_, unit)| unit.is_gone).map(|(slot, _)| slot).eq(vacant)
    }

    fn clock_is_sound(&self, horizon: u64) -> bool {
        let (pack, state, clock) = (self.pack, self.state, &self.state.clock);
        let latest = match &self.encounter.duel {
            Some(duel) => duel.ticks,
            None => u64::from(state.round) * pack.rules.pace.round,
        };
        let is_set = |timer: &Timer| {
            let is_known = match timer.ends {
                Timed::Cooldown(ability) => pack.abilities.get(ability).is_some(),
                Timed::Status(status) => pack.statuses.get(status).is_some(),
            };
            is_known && self.has(timer.unit.slot) && timer.due >= clock.now
        };
        let is_due = |(slot, _): (Slot, _)| clock.pulses.get(slot.index()).is_some_and(|pulse| pulse.due >= clock.now);
        let is_clocked = pack.rules.pace.is_clock || state.bout.is_some();
        clock.now <= latest
            && horizon <= clock.now + TICKS_OF_A_SETTING as u64 + TICKS_IN_A_CALL
            && (clock.timers.iter().all(is_set) && clock.pulses.iter().all(|pulse| self.pulse_is_known(pulse)))
            && (!is_clocked || (state.waiting.is_empty() && self.with(Presence::OnBoard).all(is_due)))
    }

    fn pulse_is_known(&self, pulse: &Pulse) -> bool {
        let is_aim = |aim| if let Aim::Unit(slot) = aim { self.has(slot) } else { true };
        pulse.facing.degrees() < 360
            && pulse.wind_up.is_none_or(|wind_up| match wind_up.deed {
                Deed::Use(ability, aim) => self.pack.abilities.get(ability).is_some() && is_aim(aim),
                Deed::Item(item, aim) => self.pack.items.get(item).is_some() && is_aim(aim),
                Deed::Wait | Deed::Perform(_) => false,
            })
    }

    fn bout_is_sound(&self) -> bool {
        let (Some(bout), Some(duel)) = (&self.state.bout, &self.encounter.duel) else { return true };
        let fighters = bout.fighters.iter().zip(bout.places);
        let returning = fighters.map(|(fighter, (at, _))| (self.state.units[fighter.slot.index()].role, at));
        self.state.clock.cue == Some(duel.ticks)
            && bout.fighters[0] != bout.fighters[1]
            && bout.fighters.iter().all(|fighter| self.is_present(fighter.slot, fighter.birth))
            && bout.places.iter().all(|&(_, post)| self.map.grid.contains(post))
            && self
                .have_room(self.map, self.with(Presence::Aside).map(|(_, unit)| (unit.role, unit.at)).chain(returning))
    }

    fn march_is_sound(&self) -> bool {
        let (Some(level), march) = (&self.encounter.level, &self.state.march) else { return true };
        let is_role = |role| self.pack.roles.get(role).is_some();
        level.waves.get(march.wave as usize).is_some_and(|wave| (march.subwave as usize) < wave.subwaves.len())
            && (march.cycle <= CYCLES && march.scroll < FAR * FAR && march.obstacle.is_none())
            && march.waiting.iter().all(|entrants| is_role(entrants.role) && i64::from(entrants.count) <= ENTRANTS)
    }

    fn hunt_is_sound(&self) -> bool {
        let (hunt, grid) = (&self.state.hunt, self.map.grid);
        let Some(squad) = &self.encounter.squad else { return hunt.bots.is_empty() && grid.contains(hunt.last_seen) };
        let places = squad.perimeter.as_ref().map_or(0, |perimeter| perimeter.slots.len());
        let is_sound = |bot: &Bot| {
            bot.since <= self.state.clock.now
                && (grid.contains(bot.home) && grid.contains(bot.anchor))
                && bot.place.is_none_or(|place| usize::from(place) < places)
                && (bot.duty.role().is_none() || squad.roles.is_some())
        };
        (grid.contains(hunt.last_seen) && self.has(hunt.quarry.slot))
            && hunt.bots.iter().all(is_sound)
            && self.with(Presence::OnBoard).all(|(slot, _)| slot.index() < hunt.bots.len())
    }
}
