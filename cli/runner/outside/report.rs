//! What an outside engine's runs came to.

use std::collections::BTreeMap;
use std::io::{self, Write};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::limits::FAILURES_LISTED;
use super::protocol::{OUTCOMES, Outcome};
use crate::runner::Detail;
use crate::table::{self, Table};
use crate::tally::{Estimate, Figure, Kind, Mean, Merge, Spread, Tally, Trouble, Z95};

/// Each way of failing, its figure, and how a report says it.
pub const FAILURES: [(Trouble, &str, &str); 3] = [
    (Trouble::Crash, "crash_rate", "crashed"),
    (Trouble::Hang, "hang_rate", "hung"),
    (Trouble::Garbled, "garbled_rate", "garbled"),
];

/// The first runs that failed, of levels or else of encounters.
#[derive(Default, Serialize, Deserialize)]
pub struct Failures<const OF_LEVELS: bool>(pub Vec<Failure>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub run: u64,
    /// The one that the game was sent.
    pub seed: u32,
    pub trouble: Trouble,
    pub message: String,
    /// How a garbled reply began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
}

impl<const OF_LEVELS: bool> Merge for Failures<OF_LEVELS> {
    fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
        self.0.sort_by_key(|failure| failure.run);
        self.0.truncate(FAILURES_LISTED);
    }
}

/// Failed runs count towards nothing but `failures`.
#[derive(Serialize)]
pub struct OutsideReport {
    pub outcomes: BTreeMap<Outcome, u64>,
    pub failures: IndexMap<&'static str, u64>,
    pub win_rate: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<Spread>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waves_cleared: Option<Spread>,
    /// All that the game has given.
    pub figures: BTreeMap<String, FigureReport>,
    pub failed_runs: Vec<Failure>,
}

#[derive(Serialize)]
pub struct FigureReport {
    #[serde(flatten)]
    pub mean: Mean,
    pub min: f64,
    pub max: f64,
    #[serde(skip)]
    pub kind: Kind,
}

impl<const OF_LEVELS: bool> Detail for Failures<OF_LEVELS> {
    const NAME: &str = if OF_LEVELS { "waves --engine" } else { "battle --engine" };
    const COLLECTION: &str = if OF_LEVELS { "levels" } else { "encounters" };
    const NOUN: &str = if OF_LEVELS { "level" } else { "encounter" };
    const HEADLINES: &[&str] = if OF_LEVELS { &["waves_cleared", "win_rate"] } else { &["win_rate", "rounds"] };

    type Report = OutsideReport;

    fn report(tally: &Tally<Self>) -> OutsideReport {
        let is_ours = |name: &str| OUTCOMES.iter().any(|it| it.1 == name) || FAILURES.iter().any(|it| it.1 == name);
        let figures = tally.figures.iter().filter(|(name, _)| !is_ours(name)).map(|(name, figure)| {
            let [min, max] = [figure.least, figure.most].map(|sample| sample.value as f64 / figure.kind.unit());
            (name.clone(), FigureReport { mean: figure.mean(tally.runs, Z95).into(), min, max, kind: figure.kind })
        });
        OutsideReport {
            outcomes: OUTCOMES.iter().map(|&(outcome, rate, _)| (outcome, tally.total(rate))).collect(),
            failures: FAILURES.iter().map(|&(_, rate, word)| (word, tally.total(rate))).collect(),
            win_rate: tally.estimate("win_rate"),
            rounds: tally.figures.get("rounds").map(Figure::spread),
            waves_cleared: tally.figures.get("waves_cleared").map(Figure::spread),
            figures: figures.collect(),
            failed_runs: tally.detail.0.clone(),
        }
    }

    fn write(report: &OutsideReport, out: &mut dyn Write) -> io::Result<()> {
        report.summary().write(out)?;
        for table in [report.figures_table(), report.failures_table()].iter().filter(|table| !table.is_empty()) {
            writeln!(out)?;
            table.write(out)?;
        }
        Ok(())
    }
}

impl OutsideReport {
    fn summary(&self) -> Table {
        let outcomes = table::tallied(OUTCOMES.iter().map(|(outcome, _, word)| (self.outcomes[outcome], *word)));
        let failures = table::tallied(self.failures.iter().map(|(&word, &runs)| (runs, word)));
        let win_rate = self.win_rate.map(|rate| table::estimate(Kind::Rate, rate)).unwrap_or_default();
        let mut summary = Table::new(["", ""]);
        for (label, text) in [("win rate", win_rate), ("outcomes", outcomes), ("left out", failures)] {
            if !text.is_empty() {
                summary.row([label, &text]);
            }
        }
        summary
    }

    fn figures_table(&self) -> Table {
        let mut table = Table::new(["figure", "mean", "interval", "least", "most"]);
        for (name, &FigureReport { mean: Mean { mean: value, low, high }, min, max, kind }) in &self.figures {
            let (mean, interval) = (table::number(kind, value), table::interval(kind, Estimate { value, low, high }));
            let [min, max] = [min, max].map(|end| if kind == Kind::Rate { String::new() } else { end.to_string() });
            table.row([name, &mean, &interval, &min, &max]);
        }
        table
    }

    fn failures_table(&self) -> Table {
        let mut table = Table::new(["failed run", "its seed", "what happened"]);
        for failure in &self.failed_runs {
            table.row([failure.run.to_string(), failure.seed.to_string(), failure.to_string()]);
        }
        table
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)?;
        self.reply.iter().try_for_each(|reply| write!(f, ": {reply}"))
    }
}
