//! The figures of an encounter with a squad: how discovery and pursuit go, and the known ways in which they fail.

use std::io::{self, Write};

use serde::Serialize;
use tiltyard_sim::content::System;
use tiltyard_sim::ids::Slot;
use tiltyard_sim::state::{Alert, Duty, World};
use tiltyard_sim::{Event, Outcome, Watcher};

use super::{BattleDetail, Recorder};
use crate::table::{self, Table};
use crate::tally::{Column, Estimate, Kind, Sheet, Tally};

/// A bot that dies farther than this from where it was alarmed, and from every other bot, was lured out.
const APART: i32 = 5;

const FIGURES: [(&str, Kind); 7] = [
    ("discovered_rate", Kind::Rate),
    ("discovered_win_rate", Kind::Rate),
    ("escape_rate", Kind::Rate),
    ("pursuit_seconds", Kind::Fixed),
    ("lured", Kind::Whole),
    ("swaps_a_minute", Kind::Fixed),
    ("slots_lost", Kind::Fixed),
];

pub struct Stakeout {
    /// Those of [`FIGURES`].
    columns: [Column; FIGURES.len()],
    chase: Chase,
}

impl Stakeout {
    pub fn new(sheet: &mut Sheet<BattleDetail>) -> Self {
        Self { columns: FIGURES.map(|(name, kind)| sheet.column(name, kind)), chase: Chase::default() }
    }
}

/// What one battle has come to so far.
#[derive(Default)]
struct Chase {
    is_discovered: bool,
    has_escaped: bool,
    /// When the combat in hand began.
    combat_since: Option<u64>,
    combat_ticks: u64,
    lured: i64,
    swaps: u64,
    slots_taken: u64,
    slots_lost: u64,
}

fn was_lured(world: &World<'_>, dead: Slot) -> bool {
    let (unit, is_far) = (world.unit(dead), |from, to| world.grid.distance(from, to) > APART);
    let mut others = world.camp(unit.side.camp()).peekable();
    world.bot(dead).is_some_and(|bot| bot.duty != Duty::Patrol && is_far(unit.at, bot.anchor))
        && others.peek().is_some()
        && others.all(|other| is_far(unit.at, world.unit(other).at))
}

impl Chase {
    fn end_combat(&mut self, now: u64) {
        self.combat_ticks += self.combat_since.take().map_or(0, |since| now - since);
    }
}

impl Watcher for Stakeout {
    const WANTS_REASONS: bool = false;

    #[inline(always)]
    fn see(&mut self, world: &World<'_>, event: Event) {
        let chase = &mut self.chase;
        match event {
            Event::AlertChanged { alert: Alert::Combat } => {
                (chase.is_discovered, chase.combat_since) = (true, Some(world.now()))
            }
            Event::AlertChanged { .. } => {
                chase.has_escaped |= chase.combat_since.is_some();
                chase.end_combat(world.now());
            }
            Event::Died { unit } => chase.lured += i64::from(was_lured(world, unit)),
            Event::Swapped { .. } => chase.swaps += 1,
            Event::SlotTaken { .. } => chase.slots_taken += 1,
            Event::SlotLost { .. } => chase.slots_lost += 1,
            _ => {}
        }
    }
}

impl Recorder for Stakeout {
    fn record(&mut self, world: &World<'_>, run: u64, sheet: &mut Sheet<BattleDetail>) {
        self.chase.end_combat(world.now());
        let Chase { is_discovered, has_escaped, combat_ticks, lured, swaps, slots_taken, slots_lost, .. } =
            std::mem::take(&mut self.chase);
        let Some(squad) = &world.encounter.squad else { return };
        let (has_won, second) = (world.state.outcome == Some(Outcome::Win), world.pack.rules.pace.round);
        let is_chased = is_discovered && squad.system != System::Discovery;
        let has_roles = squad.system == System::Roles && combat_ticks >= second;
        let slots = slots_taken + slots_lost;
        let values = [
            Some(is_discovered.into()),
            is_discovered.then_some(has_won.into()),
            is_chased.then_some(has_escaped.into()),
            is_chased.then(|| Kind::ratio(combat_ticks, second)),
            Some(lured),
            has_roles.then(|| Kind::ratio(swaps * 60 * second, combat_ticks)),
            (slots > 0).then(|| Kind::ratio(slots_lost, slots)),
        ];
        for (column, value) in self.columns.into_iter().zip(values) {
            value.into_iter().for_each(|value: i64| sheet.set(column, run, value));
        }
    }
}

/// A figure is absent if no run gave it.
#[derive(Serialize)]
pub struct StealthReport {
    pub discovered_rate: Estimate,
    /// Of the runs in which the hero was seen, those that it won,
    pub discovered_win_rate: Option<Estimate>,
    /// and those in which it shook the squad off.
    pub escape_rate: Option<Estimate>,
    pub pursuit_seconds: Option<Estimate>,
    pub lured: Option<Estimate>,
    /// In combat.
    pub swaps_a_minute: Option<Estimate>,
    /// The share of the slots that bots went for which were lost to cover.
    pub slots_lost: Option<Estimate>,
    pub failures: Vec<Failure>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    Luring,
    RoleSwapping,
    StubbornPursuit,
    SlotsLost,
}

impl Failure {
    pub(super) const ALL: [Self; 4] = [Self::Luring, Self::RoleSwapping, Self::StubbornPursuit, Self::SlotsLost];

    pub(super) fn shows_in(self, report: &StealthReport) -> bool {
        match self {
            Self::Luring => report.lured.is_some_and(|bots| bots.low > 0.5),
            Self::RoleSwapping => report.swaps_a_minute.is_some_and(|swaps| swaps.low > 15.0),
            Self::StubbornPursuit => report.escape_rate.is_some_and(|rate| rate.high < 0.1),
            Self::SlotsLost => report.slots_lost.is_some_and(|share| share.low > 0.25),
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Luring => "bots are lured out one at a time: shorten the squad's `leash`, or widen its `alarm`",
            Self::RoleSwapping => "bots keep swapping roles: raise `swap_cooldown` or `swap_margin`",
            Self::StubbornPursuit => "pursuit is so stubborn that hardly anyone escapes: lower the squad's `memory`",
            Self::SlotsLost => "cover takes many of the perimeter's slots: raise `slide`, or lower `radius`",
        }
    }
}

impl StealthReport {
    /// `None` for an encounter with no squad.
    pub(super) fn of(tally: &Tally<BattleDetail>) -> Option<Self> {
        let mut report = Self {
            discovered_rate: tally.estimate("discovered_rate")?,
            discovered_win_rate: tally.estimate("discovered_win_rate"),
            escape_rate: tally.estimate("escape_rate"),
            pursuit_seconds: tally.estimate("pursuit_seconds"),
            lured: tally.estimate("lured"),
            swaps_a_minute: tally.estimate("swaps_a_minute"),
            slots_lost: tally.estimate("slots_lost"),
            failures: Vec::new(),
        };
        report.failures = Failure::ALL.into_iter().filter(|failure| failure.shows_in(&report)).collect();
        Some(report)
    }

    /// Each figure with its label, and how it is written.
    pub fn figures(&self) -> [(&'static str, Kind, Option<Estimate>); 7] {
        [
            ("discovered", Kind::Rate, Some(self.discovered_rate)),
            ("wins once discovered", Kind::Rate, self.discovered_win_rate),
            ("escapes once discovered", Kind::Rate, self.escape_rate),
            ("seconds of pursuit", Kind::Fixed, self.pursuit_seconds),
            ("bots lured out", Kind::Whole, self.lured),
            ("role swaps a minute", Kind::Fixed, self.swaps_a_minute),
            ("slots lost to cover", Kind::Rate, self.slots_lost),
        ]
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut figures = Table::new(["", ""]);
        for (label, kind, figure) in self.figures() {
            figure.into_iter().for_each(|figure| figures.row([label, &table::estimate(kind, figure)]));
        }
        figures.write(out)?;
        self.failures.iter().try_for_each(|failure| writeln!(out, "  ! {}", failure.advice()))?;
        writeln!(out)
    }
}
