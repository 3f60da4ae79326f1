//! What the runs of one level came to.

use std::io::{self, Write};

use serde::Serialize;

use super::score::OUTCOME_RATES;
use super::{WaveCount, WaveDetail, group_of};
use crate::runner::Detail;
use crate::tally::{Estimate, Figure, Mean, Spread, Tally, Z95, wilson};

/// A wave is a spike if it takes this many times the hp of each wave beside it,
const DAMAGE_SPIKE: f64 = 1.5;
/// or ends this many times the share of runs, and also this much more of them.
const DEATH_SPIKE: (f64, f64) = (2.0, 0.05);
/// Fewer fights than this say too little to compare.
const FIGHTS_TO_COMPARE: u64 = 20;

#[derive(Serialize)]
pub struct LevelReport {
    /// A run that clears this many cycles is a win.
    pub cycles: u32,
    pub outcomes: Outcomes,
    pub win_rate: Estimate,
    pub waves_cleared: Spread,
    /// How many waves a run began.
    pub wave_reached: Mean,
    pub cycles_cleared: Spread,
    pub seconds: Mean,
    pub travel_share: Estimate,
    pub damage_taken: Mean,
    pub turns: Mean,
    pub examples: Examples,
    /// The first waves that the longest run met.
    pub order: Vec<u32>,
    /// In the order in which they come.
    pub waves: Vec<WaveReport>,
}

#[derive(Serialize)]
pub struct Outcomes {
    pub win: u64,
    pub loss: u64,
    pub stalled: u64,
    pub runaway: u64,
}

/// Runs to replay. The typical one is the first that cleared the median number of waves.
#[derive(Serialize)]
pub struct Examples {
    pub typical: Option<u64>,
    pub shortest: Option<u64>,
    pub longest: Option<u64>,
}

/// One wave in the cycles from `cycle` to `last_cycle`, which early on are the same.
#[derive(Serialize)]
pub struct WaveReport {
    pub index: u32,
    pub cycle: u32,
    pub last_cycle: u32,
    /// The runs that began it in `cycle`.
    pub reached: u64,
    /// The runs that cleared it in `last_cycle`.
    pub cleared: u64,
    /// `cleared`, as a share of all runs.
    pub survival: Estimate,
    /// How often it was begun.
    pub fights: u64,
    /// The share of those that ended the run.
    pub death_rate: f64,
    /// The mean time to clear it, if it ever was.
    pub seconds: Option<f64>,
    /// The mean hp that the party lost in it.
    pub damage_taken: f64,
    /// Whether it is much harder than the waves on either side.
    pub spike: bool,
}

impl Detail for WaveDetail {
    const NAME: &str = "waves";
    const COLLECTION: &str = "levels";
    const NOUN: &str = "level";
    const HEADLINES: &[&str] = &["waves_cleared", "win_rate"];

    type Report = LevelReport;

    fn report(tally: &Tally<Self>) -> LevelReport {
        let [win, loss, stalled, runaway] = OUTCOME_RATES.map(|(_, name)| tally.total(name));
        let spread = |name| tally.figures.get(name).map(Figure::spread).unwrap_or_default();
        let (cleared, longest) = (tally.figures.get("waves_cleared"), tally.detail.longest.as_ref());
        LevelReport {
            cycles: tally.detail.cycles,
            outcomes: Outcomes { win, loss, stalled, runaway },
            win_rate: tally.estimate("win_rate").unwrap_or_default(),
            waves_cleared: spread("waves_cleared"),
            wave_reached: tally.mean("wave_reached"),
            cycles_cleared: spread("cycles_cleared"),
            seconds: tally.mean("seconds"),
            travel_share: tally.estimate("travel_share").unwrap_or_default(),
            damage_taken: tally.mean("damage_taken"),
            turns: tally.mean("turns"),
            examples: Examples {
                typical: cleared.and_then(|cleared| Some(cleared.percentile(50)?.run)),
                shortest: cleared.map(|cleared| cleared.least.run),
                longest: longest.map(|longest| longest.run),
            },
            order: longest.map(|longest| longest.order.clone()).unwrap_or_default(),
            waves: waves(&tally.detail, tally.runs),
        }
    }

    fn write(report: &LevelReport, out: &mut dyn Write) -> io::Result<()> {
        report.write(out)
    }
}

fn waves(detail: &WaveDetail, runs: u64) -> Vec<WaveReport> {
    let counts = detail.waves.iter().flat_map(|(cycle, row)| row.iter().map(move |wave| (cycle, wave)));
    let reports =
        counts.map(|(&cycle, (&index, &WaveCount { reached, cleared, fights, victories, ticks, damage }))| {
            WaveReport {
                index,
                cycle,
                last_cycle: group_of(cycle, detail.cycles).1,
                reached,
                cleared,
                survival: wilson(cleared, runs, Z95),
                fights,
                death_rate: (fights - victories) as f64 / fights as f64,
                seconds: (victories > 0).then(|| ticks as f64 / victories as f64 / detail.ticks_in_a_second as f64),
                damage_taken: damage as f64 / fights as f64,
                spike: false,
            }
        });
    let mut waves = Vec::from_iter(reports);
    for index in 1..waves.len() {
        waves[index].spike = is_spike(&waves, index);
    }
    waves
}

fn is_spike(waves: &[WaveReport], index: usize) -> bool {
    let is_known = |wave: &&WaveReport| wave.fights >= FIGHTS_TO_COMPARE;
    // The introduction is meant to be easy, so it is no measure for the wave after it.
    let mut beside = [waves[1..index].last(), waves.get(index + 1)].into_iter().flatten().filter(is_known).peekable();
    is_known(&&waves[index]) && beside.peek().is_some() && beside.all(|other| waves[index].towers_over(other))
}

impl WaveReport {
    fn towers_over(&self, other: &Self) -> bool {
        let (times, more) = DEATH_SPIKE;
        self.damage_taken > DAMAGE_SPIKE * other.damage_taken.max(1.0)
            || self.death_rate > (times * other.death_rate).max(other.death_rate + more)
    }
}
