//! Several players against one squad: their figures side by side, and the three principles of stealth.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::report::BattleReport;
use super::stealth::Failure;
use crate::table::{self, Table, percent};

/// The players whose results the principles compare.
const HIDER: &str = "sneak";
const FIGHTER: &str = "fight";
/// What is won less often than this is not possible, and what is won more often than that is not hard.
const POSSIBLE: f64 = 0.05;
const HARD: f64 = 0.5;

type Players<'a> = [(&'a str, &'a BattleReport)];

pub struct Principle {
    key: &'static str,
    /// With the figures that it rests on.
    pub claim: String,
    /// `None` unless the whole of each interval says the same.
    pub holds: Option<bool>,
}

impl Principle {
    /// `None` unless there is a squad, and both `sneak` and `fight` have played.
    pub fn all(players: &Players<'_>) -> Option<[Self; 3]> {
        let report = |name| Some(players.iter().find(|(player, _)| *player == name)?.1);
        let (hider, fighter) = report(HIDER).zip(report(FIGHTER))?;
        let (survives, hides, fights) = (hider.stealth.as_ref()?.discovered_win_rate, hider.win_rate, fighter.win_rate);
        let decide = |is_sure: bool, may_hold: bool| (is_sure || !may_hold).then_some(is_sure);
        let survival = survives.map_or("never seen".to_owned(), |rate| percent(rate.value));
        let [hiding, fighting] = [hides, fights].map(|rate| percent(rate.value));
        Some([
            Self {
                key: "discovered_can_survive",
                claim: format!("a discovered player can survive ({survival})"),
                holds: survives.and_then(|rate| decide(rate.low > POSSIBLE, rate.high > POSSIBLE)),
            },
            Self {
                key: "hiding_beats_fighting",
                claim: format!("hiding pays better than fighting ({hiding} against {fighting})"),
                holds: decide(hides.low > fights.high, hides.high > fights.low),
            },
            Self {
                key: "fight_is_hard_but_possible",
                claim: format!("an open fight is hard but possible ({fighting})"),
                holds: decide(fights.low > POSSIBLE && fights.high < HARD, fights.high > POSSIBLE && fights.low < HARD),
            },
        ])
    }

    pub fn verdict(&self) -> &'static str {
        self.holds.map_or("undecided", |holds| if holds { "holds" } else { "fails" })
    }
}

/// A principle is true only if it is sure to hold.
pub(super) fn to_json(players: &Players<'_>) -> Option<Value> {
    let verdicts = Principle::all(players)?.map(|principle| (principle.key, principle.holds == Some(true)));
    Some(json!({ "principles": Value::from_iter(verdicts) }))
}

/// It writes nothing without a squad.
pub(super) fn write(title: &str, players: &Players<'_>, out: &mut dyn Write) -> io::Result<()> {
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
    for principle in Principle::all(players).into_iter().flatten() {
        writeln!(out, "  {:9}  {}", principle.verdict(), principle.claim)?;
    }
    for failure in Failure::ALL.into_iter().filter(|failure| reports.iter().any(|report| failure.shows_in(report))) {
        writeln!(out, "  ! {}", failure.advice())?;
    }
    writeln!(out)
}
