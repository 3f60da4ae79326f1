//! What the runs of one encounter came to.

use std::collections::BTreeMap;
use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;
use tiltyard_sim::content::Side;

use super::ai::{ActionUse, Habits, Rut};
use super::score::OUTCOME_RATES;
use super::stealth::StealthReport;
use super::{BattleDetail, principles};
use crate::runner::Detail;
use crate::tally::{Estimate, Figure, Mean, Spread, Tally};

#[derive(Serialize)]
pub struct BattleReport {
    pub outcomes: Outcomes,
    pub win_rate: Estimate,
    pub rounds: Spread,
    pub turns: Mean,
    pub examples: Examples,
    pub units: IndexMap<String, UnitReport>,
    /// By kind: the units that were made in battle, all together.
    pub summons: IndexMap<String, BroodReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ai: Option<AiReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stealth: Option<StealthReport>,
}

#[derive(Serialize)]
pub struct Outcomes {
    pub win: u64,
    pub loss: u64,
    pub timeout: u64,
    pub runaway: u64,
}

/// Runs to replay. A typical one is the first that took the median number of rounds.
#[derive(Serialize)]
pub struct Examples {
    pub typical_win: Option<u64>,
    pub typical_loss: Option<u64>,
    pub longest: Option<u64>,
    pub first_timeout: Option<u64>,
}

#[derive(Serialize)]
pub struct UnitReport {
    pub side: Side,
    pub death_rate: f64,
    pub hp_left: Mean,
    pub damage_dealt: Mean,
    pub damage_taken: Mean,
}

#[derive(Serialize)]
pub struct BroodReport {
    pub made: Mean,
    pub damage_dealt: Mean,
    pub damage_taken: Mean,
}

#[derive(Serialize)]
pub struct AiReport {
    pub actions: Vec<ActionUse>,
    /// The actions that won no turn.
    pub never_ran: Vec<String>,
    pub stalling: BTreeMap<String, Rut>,
    pub pacing: BTreeMap<String, Rut>,
}

impl Detail for BattleDetail {
    const NAME: &str = "battle";
    const COLLECTION: &str = "encounters";
    const NOUN: &str = "encounter";
    const HEADLINES: &[&str] = &["win_rate", "rounds"];
    const COUNTS_SUMMONS: bool = true;

    type Report = BattleReport;

    fn report(tally: &Tally<Self>) -> BattleReport {
        let [win, loss, timeout, runaway] = OUTCOME_RATES.map(|name| tally.total(name));
        let figure = |name| tally.figures.get(name);
        let typical = |name| Some(figure(name)?.percentile(50)?.run);
        let units = tally.detail.units.iter().map(|(id, side)| {
            let [died, hp_left, damage_dealt, damage_taken] = ["death_rate", "hp_left", "damage_dealt", "damage_taken"]
                .map(|figure| tally.mean(&format!("units.{id}.{figure}")));
            (id.clone(), UnitReport { side: *side, death_rate: died.mean, hp_left, damage_dealt, damage_taken })
        });
        let kinds = tally.figures.keys().filter_map(|name| name.strip_prefix("summons.")?.strip_suffix(".made"));
        let summons = kinds.map(|kind| {
            let [made, damage_dealt, damage_taken] =
                ["made", "damage_dealt", "damage_taken"].map(|figure| tally.mean(&format!("summons.{kind}.{figure}")));
            (kind.to_owned(), BroodReport { made, damage_dealt, damage_taken })
        });
        BattleReport {
            outcomes: Outcomes { win, loss, timeout, runaway },
            win_rate: tally.estimate("win_rate").unwrap_or_default(),
            rounds: figure("rounds").map(Figure::spread).unwrap_or_default(),
            turns: tally.mean("turns"),
            examples: Examples {
                typical_win: typical("rounds_to_win"),
                typical_loss: typical("rounds_to_lose"),
                longest: figure("rounds").map(|rounds| rounds.most.run),
                first_timeout: figure("timeout_rate").filter(|_| timeout > 0).map(|rate| rate.most.run),
            },
            units: units.collect(),
            summons: summons.collect(),
            ai: tally.detail.ai.as_ref().map(AiReport::of),
            stealth: StealthReport::of(tally),
        }
    }

    fn write(report: &BattleReport, out: &mut dyn Write) -> io::Result<()> {
        report.write(out)
    }

    fn comparison(players: &[(&str, &BattleReport)]) -> Option<serde_json::Value> {
        principles::to_json(players)
    }

    fn write_comparison(id: &str, players: &[(&str, &BattleReport)], out: &mut dyn Write) -> io::Result<()> {
        principles::write(id, players, out)
    }
}

impl AiReport {
    fn of(habits: &Habits) -> Self {
        let actions: Vec<_> = habits.actions.values().cloned().collect();
        let never_ran = actions.iter().filter(|action| action.won == 0).map(|action| action.path.clone()).collect();
        Self { actions, never_ran, stalling: habits.stalling.clone(), pacing: habits.pacing.clone() }
    }
}
