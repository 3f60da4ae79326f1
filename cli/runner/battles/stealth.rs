//! The figures of an encounter with a squad: the three principles of stealth, and the known ways in which it fails.

use std::io::{self, Write};

use serde::Serialize;
use tiltyard_sim::content::System;
use tiltyard_sim::ids::Slot;
use tiltyard_sim::state::{Alert, Duty, World};
use tiltyard_sim::{Event, Outcome, Watcher};

use super::report::BattleReport;
use super::{BattleDetail, Recorder};
use crate::table::{self, Table, percent};
use crate::tally::{Estimate, Kind, Sheet, Tally};

/// A bot that dies farther than this from where it was alarmed, and from every other bot was lured out.
const APART: i32 = 5;
/// The players whose results the principles compare.
const HIDER: &str = "sneak";
const FIGHTER: &str = "fight";
/// What is won less often than this is not possible, and what is won more often than that is not hard.
const POSSIBLE: f64 = 0.05;
const HARD: f64 = 0.5;

/// What one battle has come to so far.
#[derive(Default)]
pub struct Stakeout {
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

impl Stakeout {
    fn end_combat(&mut self, now: u64) {
        self.combat_ticks += self.combat_since.take().map_or(0, |since| now - since);
    }
}

impl Watcher for Stakeout {
    const WANTS_REASONS: bool = false;

    #[inline(always)]
    fn see(&mut self, world: &World<'_>, event: Event) {
        match event {
            Event::AlertChanged { alert: Alert::Combat } => {
                (self.is_discovered, self.combat_since) = (true, Some(world.now()))
            }
            Event::AlertChanged { .. } => {
                self.has_escaped |= self.combat_since.is_some();
                self.end_combat(world.now());
            }
            Event::Died { unit } => self.lured += i64::from(was_lured(world, unit)),
            Event::Swapped { .. } => self.swaps += 1,
            Event::SlotTaken { .. } => self.slots_taken += 1,
            Event::SlotLost { .. } => self.slots_lost += 1,
            _ => {}
        }
    }
}

impl Recorder for Stakeout {
    fn record(&mut self, world: &World<'_>, run: u64, sheet: &mut Sheet<BattleDetail>) {
        self.end_combat(world.now());
        let Self { is_discovered, has_escaped, combat_ticks, lured, swaps, slots_taken, slots_lost, .. } =
            std::mem::take(self);
        let Some(squad) = &world.encounter.squad else { return };
        let (has_won, second) = (world.state.outcome == Some(Outcome::Win), world.pack.rules.pace.round);
        let is_chased = is_discovered && squad.system != System::Discovery;
        let has_roles = squad.system == System::Roles && combat_ticks >= second;
        let slots = slots_taken + slots_lost;
        let figures = [
            ("discovered_rate", Kind::Rate, true, is_discovered.into()),
            ("discovered_win_rate", Kind::Rate, is_discovered, has_won.into()),
            ("escape_rate", Kind::Rate, is_chased, has_escaped.into()),
            ("pursuit_seconds", Kind::Fixed, is_chased, Kind::ratio(combat_ticks, second)),
            ("lured", Kind::Whole, true, lured),
            ("swaps_a_minute", Kind::Fixed, has_roles, Kind::ratio(swaps * 60 * second, combat_ticks)),
            ("slots_lost", Kind::Fixed, slots > 0, Kind::ratio(slots_lost, slots)),
        ];
        for (name, kind, is_given, value) in figures {
            let column = sheet.column(name, kind);
            if is_given {
                sheet.set(column, run, value);
            }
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
    const ALL: [Self; 4] = [Self::Luring, Self::RoleSwapping, Self::StubbornPursuit, Self::SlotsLost];

    fn shows_in(self, report: &StealthReport) -> bool {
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

/// Each holds only if its whole interval says so.
#[derive(Serialize)]
pub struct Principles {
    pub discovered_can_survive: bool,
    pub hiding_beats_fighting: bool,
    pub fight_is_hard_but_possible: bool,
}

type Players<'a> = [(&'a str, &'a BattleReport)];

fn hider_and_fighter<'a>(players: &Players<'a>) -> Option<[&'a BattleReport; 2]> {
    let report = |name| players.iter().find(|(player, report)| *player == name && report.stealth.is_some());
    Some([report(HIDER)?.1, report(FIGHTER)?.1])
}

impl Principles {
    /// `None` unless there is a squad, and both `sneak` and `fight` have played.
    pub fn of(players: &Players<'_>) -> Option<Self> {
        let [hider, fighter] = hider_and_fighter(players)?;
        Some(Self {
            discovered_can_survive: hider.stealth.as_ref()?.discovered_win_rate.is_some_and(|rate| rate.low > POSSIBLE),
            hiding_beats_fighting: hider.win_rate.low > fighter.win_rate.high,
            fight_is_hard_but_possible: fighter.win_rate.low > POSSIBLE && fighter.win_rate.high < HARD,
        })
    }
}

/// The stealth figures of several players side by side, and the principles. It writes nothing without a squad.
pub(super) fn compare(title: &str, players: &Players<'_>, out: &mut dyn Write) -> io::Result<()> {
    let reports = Vec::from_iter(players.iter().filter_map(|(_, report)| report.stealth.as_ref()));
    let Some(first) = reports.first() else { return Ok(()) };
    let mut figures = Table::new([title].into_iter().chain(players.iter().map(|(player, _)| *player)));
    for (row, (label, kind, _)) in first.figures().into_iter().enumerate() {
        let values = reports.iter().map(|report| report.figures()[row].2);
        if values.clone().any(|value| value.is_some()) {
            let cells = values.map(|value| value.map_or("-".to_owned(), |value| table::number(kind, value.value)));
            figures.row([label.to_owned()].into_iter().chain(cells));
        }
    }
    figures.write(out)?;
    if let (Some(principles), Some([hider, fighter])) = (Principles::of(players), hider_and_fighter(players)) {
        write_principles(&principles, hider, fighter, out)?;
    }
    for failure in Failure::ALL.into_iter().filter(|failure| reports.iter().any(|report| failure.shows_in(report))) {
        writeln!(out, "  ! {}", failure.advice())?;
    }
    writeln!(out)
}

fn write_principles(
    principles: &Principles,
    hider: &BattleReport,
    fighter: &BattleReport,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (hides, fights) = (hider.win_rate, fighter.win_rate);
    let survives = hider.stealth.as_ref().and_then(|stealth| stealth.discovered_win_rate);
    let holds =
        [principles.discovered_can_survive, principles.hiding_beats_fighting, principles.fight_is_hard_but_possible];
    let may_hold = [
        survives.is_none_or(|rate| rate.high > POSSIBLE),
        hides.high > fights.low,
        fights.high > POSSIBLE && fights.low < HARD,
    ];
    let survives = survives.map_or("never seen".to_owned(), |rate| percent(rate.value));
    let [hides, fights] = [hides, fights].map(|rate| percent(rate.value));
    let claims = [
        format!("a discovered player can survive ({survives})"),
        format!("hiding pays better than fighting ({hides} against {fights})"),
        format!("an open fight is hard but possible ({fights})"),
    ];
    for ((holds, may_hold), claim) in holds.into_iter().zip(may_hold).zip(claims) {
        let verdict = match (holds, may_hold) {
            (true, _) => "holds",
            (false, true) => "undecided",
            (false, false) => "fails",
        };
        writeln!(out, "  {verdict:9}  {claim}")?;
    }
    Ok(())
}
