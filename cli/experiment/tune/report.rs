//! What `tune` found.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use crate::diagnostics::printable;
use crate::experiment::design::bare;
use crate::experiment::goal::GoalReport;
use crate::table::{STRONG, Table, count, counted};

#[derive(Serialize)]
pub struct Report {
    /// The answer or, if the goals are not met, the nearest to one.
    pub values: IndexMap<String, Value>,
    pub met: bool,
    /// Ctrl-C cut it short.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The values as they were: `null` where the pack gives none.
    pub today: IndexMap<String, Option<Value>>,
    /// On the dice of `seed`, which the search did not use.
    pub goals: Vec<GoalReport>,
    /// The same with today's values.
    pub goals_today: Vec<GoalReport>,
    pub seed: u64,
    pub candidates: usize,
    /// The candidates that were not valid, or in which a formula failed.
    pub skipped: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_skipped: Option<String>,
    pub runs: u64,
    /// Whether every candidate with a smaller change was tried.
    pub exhaustive: bool,
    pub written: Vec<String>,
}

impl Report {
    pub fn answer(&self) -> &'static str {
        let is_unchanged = self.values.iter().all(|(path, value)| self.today[path].as_ref() == Some(value));
        match (self.met, self.exhaustive) {
            _ if self.partial => "Partial: this is the best that was found before Ctrl-C.",
            (true, _) if is_unchanged => "Today's values already meet the goals.",
            (true, true) => "This is the smallest change that meets the goals.",
            (true, false) => "This is the smallest change that was found to meet the goals.",
            (false, true) => "The goals are out of reach. This is the nearest.",
            (false, false) => "The goals seem out of reach. This is the nearest that was found.",
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{STRONG}{}{STRONG:#}\n", self.answer())?;
        let mut values = Table::new(["value", "today", "tuned"]);
        for (path, value) in &self.values {
            values.row([path.clone(), self.today[path].as_ref().map_or_else(|| "-".to_owned(), bare), bare(value)]);
        }
        values.write(out)?;
        writeln!(out)?;
        let mut goals = Table::new(["of", "figure", "wanted", "today", "tuned", "verdict"]);
        for (index, goal) in self.goals.iter().enumerate() {
            let [bout, figure, wanted, found, _, verdict] = goal.cells();
            goals.row([
                bout,
                figure,
                wanted,
                self.goals_today.get(index).map(GoalReport::found).unwrap_or_default(),
                found,
                verdict,
            ]);
        }
        goals.write(out)?;
        let (candidates, runs) = (counted(self.candidates as u64, "candidate"), counted(self.runs, "run"));
        let dice = if self.partial {
            String::new()
        } else {
            format!(" The figures are from {} on fresh dice (seed {}).", counted(self.goals[0].runs, "run"), self.seed)
        };
        writeln!(out, "\nTried {candidates} in {runs}.{dice}")?;
        if let Some(first) = &self.first_skipped {
            writeln!(out, "Skipped {}, the first because: {}", count(self.skipped as u64), printable(first))?;
        }
        self.written.iter().try_for_each(|file| writeln!(out, "Wrote {}", printable(file)))?;
        if !self.written.is_empty() {
            writeln!(
                out,
                "Other encounters and levels may share these values: `tiltyard check` tests their expectations."
            )?;
        }
        Ok(())
    }
}
