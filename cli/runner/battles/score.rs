//! The figures of one battle.

use tiltyard_sim::ids::{Id, RoleId, Slot, StatId};
use tiltyard_sim::pack::Encounter;
use tiltyard_sim::state::{Presence, Runaway, World};
use tiltyard_sim::{Event, Outcome, Watcher};

use super::{BattleDetail, Recorder};
use crate::tally::{Column, Kind, Sheet, Trouble};

/// A timeout is a stall if nobody has been hurt for this many rounds.
const QUIET_ROUNDS: u32 = 20;

pub const OUTCOME_RATES: [&str; 4] = ["win_rate", "loss_rate", "timeout_rate", "runaway_rate"];

#[derive(Clone, Copy, Default)]
struct Account {
    dealt: u128,
    taken: u128,
}

impl Account {
    /// What it has dealt and taken. That leaves it empty.
    fn close(&mut self) -> [i64; 2] {
        let Self { dealt, taken } = std::mem::take(self);
        [dealt, taken].map(|sum| sum.try_into().unwrap_or(i64::MAX))
    }
}

/// All the units of one kind that were made during a battle.
struct Brood {
    kind: RoleId,
    made: i64,
    account: Account,
    columns: Option<[Column; 3]>,
}

pub struct Scorer {
    /// By slot.
    accounts: Vec<Account>,
    /// For each slot after the placed ones, the brood of the last unit to have it.
    tenants: Vec<usize>,
    broods: Vec<Brood>,
    last_hurt: u32,
    /// By [`Outcome`].
    outcomes: [Column; 4],
    rounds: Column,
    rounds_to_win: Column,
    rounds_to_lose: Column,
    turns: Column,
    units: Vec<[Column; 4]>,
}

impl Scorer {
    pub fn new(encounter: &Encounter, sheet: &mut Sheet<BattleDetail>) -> Self {
        let placements = encounter.placements.values();
        sheet.detail.units = placements.clone().map(|placement| (placement.id.clone(), placement.side)).collect();
        let units = placements.map(|placement| {
            let figures = [
                ("death_rate", Kind::Rate),
                ("hp_left", Kind::Whole),
                ("damage_dealt", Kind::Whole),
                ("damage_taken", Kind::Whole),
            ];
            figures.map(|(figure, kind)| sheet.column(["units.", &placement.id, ".", figure].concat(), kind))
        });
        Self {
            accounts: vec![Account::default(); encounter.placements.len()],
            tenants: Vec::new(),
            broods: Vec::new(),
            last_hurt: 0,
            units: units.collect(),
            outcomes: OUTCOME_RATES.map(|name| sheet.column(name, Kind::Rate)),
            rounds: sheet.column("rounds", Kind::Spread),
            rounds_to_win: sheet.column("rounds_to_win", Kind::Spread),
            rounds_to_lose: sheet.column("rounds_to_lose", Kind::Spread),
            turns: sheet.column("turns", Kind::Whole),
        }
    }

    /// Counts a unit that has been made, and hands it the account of its slot.
    fn admit(&mut self, world: &World<'_>, slot: Slot) {
        let kind = world.role(slot).kind;
        let index = self.broods.iter().position(|brood| brood.kind == kind).unwrap_or_else(|| {
            self.broods.push(Brood { kind, made: 0, account: Account::default(), columns: None });
            self.broods.len() - 1
        });
        self.broods[index].made += 1;
        if self.accounts.len() <= slot.index() {
            self.accounts.resize(slot.index() + 1, Account::default());
            self.tenants.resize(self.accounts.len() - self.units.len(), index);
        }
        let tenancy = slot.index() - self.units.len();
        self.evict(tenancy);
        self.tenants[tenancy] = index;
    }

    /// Moves a made unit's account to its brood.
    fn evict(&mut self, tenancy: usize) {
        let Account { dealt, taken } = std::mem::take(&mut self.accounts[self.units.len() + tenancy]);
        let sum = &mut self.broods[self.tenants[tenancy]].account;
        (sum.dealt, sum.taken) = (sum.dealt + dealt, sum.taken + taken);
    }
}

impl Watcher for Scorer {
    const WANTS_REASONS: bool = false;

    #[inline(always)]
    fn see(&mut self, world: &World<'_>, event: Event) {
        match event {
            Event::Damaged { unit, source, amount } if amount > 0 => {
                self.last_hurt = world.state.round;
                self.accounts[unit.index()].taken += u128::from(amount as u64);
                if let Some(source) = source {
                    self.accounts[source.index()].dealt += u128::from(amount as u64);
                }
            }
            Event::Appeared { unit, .. } if unit.index() >= self.units.len() => self.admit(world, unit),
            _ => {}
        }
    }
}

impl Recorder for Scorer {
    fn record(&mut self, world: &World<'_>, run: u64, sheet: &mut Sheet<BattleDetail>) {
        let state = &world.state;
        for (index, &column) in self.outcomes.iter().enumerate() {
            sheet.set(column, run, state.outcome.is_some_and(|outcome| outcome as usize == index));
        }
        sheet.set(self.rounds, run, state.round);
        sheet.set(self.turns, run, state.turns as i64);
        let quiet_rounds = state.round - std::mem::take(&mut self.last_hurt);
        match (state.outcome, &state.runaway) {
            (Some(Outcome::Win), _) => sheet.set(self.rounds_to_win, run, state.round),
            (Some(Outcome::Loss), _) => sheet.set(self.rounds_to_lose, run, state.round),
            (_, Some(runaway)) => note_runaway(world, runaway, run, sheet),
            _ if quiet_rounds >= QUIET_ROUNDS => {
                let message = format!("it timed out with nobody hurt in its last {QUIET_ROUNDS} rounds");
                sheet.incident(run, Trouble::Stall, message, Vec::new(), false);
            }
            _ => {}
        }
        let mut row = sheet.row(run);
        for (index, (account, &[died, hp_left, dealt, taken])) in self.accounts.iter_mut().zip(&self.units).enumerate()
        {
            let (slot, [all_dealt, all_taken]) = (Slot::new(index), account.close());
            let is_dead = world.unit(slot).presence == Presence::Dead;
            row.set(died, is_dead);
            row.set(hp_left, world.stat(slot, StatId::HP) * i64::from(!is_dead));
            row.set(dealt, all_dealt);
            row.set(taken, all_taken);
        }
        (0..self.tenants.len()).for_each(|tenancy| self.evict(tenancy));
        for brood in self.broods.iter_mut().filter(|brood| brood.made > 0) {
            let kind = &world.pack.names.units[brood.kind];
            let column = |figure| sheet.column(format!("summons.{kind}.{figure}"), Kind::Sparse);
            let columns = *brood.columns.get_or_insert_with(|| ["made", "damage_dealt", "damage_taken"].map(column));
            let [dealt, taken] = brood.account.close();
            for (column, value) in columns.into_iter().zip([std::mem::take(&mut brood.made), dealt, taken]) {
                sheet.set(column, run, value);
            }
        }
    }
}

/// Notes a runaway with the summon or the cycle of events that caused it.
pub fn note_runaway<D: Default>(world: &World<'_>, runaway: &Runaway, run: u64, sheet: &mut Sheet<D>) {
    let pack = world.pack;
    let (message, places) = match runaway {
        Runaway::Generations(summon) => {
            let (summon, most) = (&pack.summons[*summon], pack.rules.max_generation);
            let made = &pack.names.units[pack.roles[summon.role].kind];
            let message = format!("`{}` made a `{made}` past generation {most}", summon.path);
            (message, vec![summon.path.to_string()])
        }
        Runaway::Crowd(summon) => {
            let (summon, most) = (&pack.summons[*summon], pack.rules.max_units);
            let message = format!("`{}` would pass `max_units`, which is {most}", summon.path);
            (message, vec![summon.path.to_string()])
        }
        Runaway::Loop(cycle) => {
            let events = cycle.iter().map(|&handler| &pack.handlers[handler]);
            let places: Vec<_> = events.map(|event| event.path.to_string()).collect();
            let links: Vec<_> = places.iter().chain(places.first()).map(|place| format!("`{place}`")).collect();
            let message = match &links[..] {
                [] => format!("one turn took more than {} steps", pack.rules.max_steps),
                links => format!("events set each other off without end: {}", links.join(" -> ")),
            };
            (message, places)
        }
    };
    sheet.incident(run, Trouble::Runaway, message, places, pack.intends(runaway));
}
