//! The figures of one run of a level.

use std::iter;

use tiltyard_sim::content::Side;
use tiltyard_sim::ids::LevelId;
use tiltyard_sim::state::{Activity, World};
use tiltyard_sim::{Event, Outcome, Pack, Watcher};

use super::{Longest, WaveCount, WaveDetail, group_of};
use crate::runner::Case;
use crate::runner::battles::score::note_runaway;
use crate::tally::{Column, Kind, Sheet, Trouble};

/// How many of the longest run's waves are listed.
const ORDER_LENGTH: usize = 1000;
/// This many waves from the start of a run have figures of their own, for goals and expectations.
const NAMED_WAVES: usize = 100;

pub const OUTCOME_RATES: [(Outcome, &str); 4] = [
    (Outcome::Win, "win_rate"),
    (Outcome::Loss, "loss_rate"),
    (Outcome::Stalled, "stall_rate"),
    (Outcome::Runaway, "runaway_rate"),
];

/// What one run has done so far.
#[derive(Default)]
struct Progress {
    begun: u64,
    cleared: u64,
    /// When the travel or the wave in hand began.
    since: u64,
    travel: u64,
    damage: u64,
}

pub struct Scorer {
    id: String,
    cycles: u32,
    waves_in_the_level: usize,
    /// A row for each group of cycles, with a column for each wave. The first cycle of each row is in `groups`.
    counts: Vec<WaveCount>,
    groups: Vec<u32>,
    /// The wave in hand: its entry in `counts`, and the last cycle of its group.
    current: (usize, u32),
    run: Progress,
    order: Vec<u32>,
    /// The ticks and the damage of each named wave that the run has begun.
    named: Vec<(u64, u64)>,
    outcomes: [Column; 4],
    totals: [Column; 7],
    named_columns: Vec<[Column; 3]>,
}

impl Scorer {
    pub fn new(case: &Case<Pack>, level: LevelId, cycles: u32, sheet: &mut Sheet<WaveDetail>) -> Self {
        let waves = case.version.levels[level].level.as_ref().map_or(0, |level| level.waves.len());
        (sheet.detail.cycles, sheet.detail.ticks_in_a_second) = (cycles, case.version.rules.pace.round);
        let course =
            iter::once((1, 0)).chain((1..=cycles).flat_map(|cycle| (1..waves).map(move |index| (cycle, index))));
        let named = course.take(NAMED_WAVES).map(|(cycle, index)| {
            [("survival", Kind::Rate), ("seconds", Kind::Fixed), ("damage_taken", Kind::Whole)]
                .map(|(figure, kind)| sheet.column(format!("waves.{cycle}.{index}.{figure}"), kind))
        });
        let totals = [
            ("waves_cleared", Kind::Spread),
            ("wave_reached", Kind::Whole),
            ("cycles_cleared", Kind::Spread),
            ("seconds", Kind::Fixed),
            ("travel_share", Kind::Fixed),
            ("damage_taken", Kind::Whole),
            ("turns", Kind::Whole),
        ];
        Self {
            id: case.id.to_owned(),
            cycles,
            waves_in_the_level: waves,
            counts: Vec::new(),
            groups: Vec::new(),
            current: (0, 0),
            run: Progress::default(),
            order: Vec::new(),
            named: Vec::new(),
            named_columns: named.collect(),
            outcomes: OUTCOME_RATES.map(|(_, name)| sheet.column(name, Kind::Rate)),
            totals: totals.map(|(name, kind)| sheet.column(name, kind)),
        }
    }

    fn begin_wave(&mut self, now: u64, cycle: u32, wave: u32) {
        let (first, last) = group_of(cycle, self.cycles);
        let row = self.groups.binary_search(&first).unwrap_or_else(|row| {
            self.groups.push(first);
            self.counts.resize(self.groups.len() * self.waves_in_the_level, WaveCount::default());
            row
        });
        self.current = (row * self.waves_in_the_level + wave as usize, last);
        let count = &mut self.counts[self.current.0];
        count.fights += 1;
        count.reached += u64::from(cycle == first);
        self.run.begun += 1;
        self.run.travel += now - std::mem::replace(&mut self.run.since, now);
        self.order.extend((self.order.len() < ORDER_LENGTH).then_some(wave));
        self.named.extend((self.named.len() < NAMED_WAVES).then_some((0, 0)));
    }

    fn clear_wave(&mut self, now: u64, cycle: u32) {
        let (count, ticks) = (&mut self.counts[self.current.0], now - std::mem::replace(&mut self.run.since, now));
        count.victories += 1;
        count.cleared += u64::from(cycle == self.current.1);
        count.ticks = count.ticks.saturating_add(ticks);
        if let Some(named) = self.named.get_mut(self.run.cleared as usize) {
            named.0 = ticks;
        }
        self.run.cleared += 1;
    }

    fn take_damage(&mut self, amount: u64) {
        let add = |total: &mut u64| *total = total.saturating_add(amount).min(i64::MAX as u64);
        add(&mut self.run.damage);
        if self.run.begun > self.run.cleared {
            let total = &mut self.counts[self.current.0].damage;
            *total = total.saturating_add(amount);
            self.named.get_mut(self.run.cleared as usize).into_iter().for_each(|named| add(&mut named.1));
        }
    }

    /// Writes down a run that is over, and starts afresh.
    pub fn record(&mut self, world: &World<'_>, run: u64, sheet: &mut Sheet<WaveDetail>) {
        let (state, Progress { begun, cleared, since, travel, damage }) = (&world.state, std::mem::take(&mut self.run));
        let seconds = |ticks| Kind::ratio(ticks, world.pack.rules.pace.round);
        for (&column, (outcome, _)) in self.outcomes.iter().zip(OUTCOME_RATES) {
            sheet.set(column, run, state.outcome == Some(outcome));
        }
        let travel = travel + if begun == cleared { world.now() - since } else { 0 };
        let totals = [
            cleared as i64,
            begun as i64,
            (cleared.saturating_sub(1) / (self.waves_in_the_level as u64 - 1)) as i64,
            seconds(world.now()),
            Kind::ratio(travel, world.now()),
            damage as i64,
            state.turns as i64,
        ];
        iter::zip(self.totals, totals).for_each(|(column, total)| sheet.set(column, run, total));
        for (nth, &[survival, time, taken]) in self.named_columns.iter().enumerate() {
            sheet.set(survival, run, (nth as u64) < cleared);
            if let Some(&(ticks, damage)) = self.named.get(nth) {
                sheet.set(taken, run, damage as i64);
                if (nth as u64) < cleared {
                    sheet.set(time, run, seconds(ticks));
                }
            }
        }
        if sheet.detail.longest.as_ref().is_none_or(|longest| begun > longest.waves) {
            sheet.detail.longest = Some(Longest { waves: begun, run, order: self.order.clone() });
        }
        self.order.clear();
        self.named.clear();
        state.runaway.iter().for_each(|runaway| note_runaway(world, runaway, run, sheet));
        self.note_stall(world, run, sheet);
    }

    fn note_stall(&self, world: &World<'_>, run: u64, sheet: &mut Sheet<WaveDetail>) {
        let march = &world.state.march;
        let Some(kind) = march.obstacle else { return };
        let (unit, wave, subwave) = (&world.pack.names.units[kind], march.wave, march.subwave);
        let place = format!("levels.{}.waves.{wave}", self.id);
        let (message, place) = if march.activity == Activity::Travel {
            (format!("the hero, a `{unit}`, stopped on its way to wave {wave}"), place)
        } else {
            let why =
                if world.state.present[Side::Enemy as usize] > 0 { "was never beaten" } else { "could never come in" };
            (format!("in wave {wave}, subwave {subwave}, a `{unit}` {why}"), format!("{place}.subwaves.{subwave}"))
        };
        sheet.incident(run, Trouble::Stall, message, vec![place], false);
    }

    /// Called after the sheet's last run.
    pub fn finish(self, sheet: &mut Sheet<WaveDetail>) {
        for (first, row) in iter::zip(self.groups, self.counts.chunks(self.waves_in_the_level)) {
            let met = iter::zip(0.., row.iter().copied()).filter(|(_, count)| count.fights > 0);
            sheet.detail.waves.insert(first, met.collect());
        }
    }
}

impl Watcher for Scorer {
    const WANTS_REASONS: bool = false;

    #[inline(always)]
    fn see(&mut self, world: &World<'_>, event: Event) {
        match event {
            Event::WaveBegan { cycle, wave } => self.begin_wave(world.now(), cycle, wave),
            Event::WaveCleared { cycle, .. } => self.clear_wave(world.now(), cycle),
            Event::Damaged { unit, amount, .. }
                if world.placement(unit).is_some_and(|placed| placed.side == Side::Player) =>
            {
                self.take_damage(amount as u64);
            }
            _ => {}
        }
    }
}
