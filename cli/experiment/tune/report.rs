//! What `tune` found.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::elsewhere::Effect;
use crate::experiment::design::bare;
use crate::experiment::goal::GoalReport;
use crate::pack::Assignment;
use crate::table::{STRONG, Table, count, counted, printable};

/// The most effects elsewhere that text lists.
const LISTED: usize = 20;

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
    /// Whether the search ended for want of runs.
    pub budget_spent: bool,
    /// The paths whose numbers have moved to an end of their range.
    #[serde(skip)]
    pub at_ends: Vec<String>,
    /// With `--write`: the other figures that have moved, broken expectations first.
    pub elsewhere: Vec<Effect>,
    pub written: Vec<String>,
}

impl Report {
    /// The values that differ from today's.
    pub fn changes(&self) -> Vec<Assignment> {
        let changed = self.values.iter().filter(|&(path, value)| self.today[path].as_ref() != Some(value));
        changed.map(|(path, value)| Assignment { path: path.clone(), value: value.clone() }).collect()
    }

    pub fn answer(&self) -> &'static str {
        match (self.met, self.exhaustive) {
            _ if self.partial => "Partial: this is the best that was found before Ctrl-C.",
            (true, _) if self.changes().is_empty() => "Today's values already meet the goals.",
            (true, true) => "This is the smallest change that meets the goals.",
            (true, false) => "This is the smallest change that was found to meet the goals.",
            (false, _) if self.budget_spent => "The --budget ran out. This is the nearest that was found.",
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
        let goals = self.goals.iter().enumerate().map(|(index, tuned)| (self.goals_today.get(index), tuned));
        before_and_after(goals).write(out)?;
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
        self.advice().iter().try_for_each(|advice| writeln!(out, "{}", printable(advice)))?;
        self.write_elsewhere(out)?;
        self.written.iter().try_for_each(|file| writeln!(out, "Wrote {}", printable(file)))
    }

    /// What to try next, if the answer leaves something to be desired.
    fn advice(&self) -> Option<String> {
        match self.met {
            _ if self.partial => None,
            true => self.goals.iter().any(GoalReport::is_on_edge).then(|| {
                "This is on the edge of a goal, so `check` may not confirm it. Aim for a narrower range, or raise --runs.".to_owned()
            }),
            false if self.budget_spent => None,
            false if self.at_ends.is_empty() => Some(
                "Vary in finer steps, or another value: `battle --sensitivity` ranks the stats that matter.".to_owned(),
            ),
            false => Some(format!("Widen the range of {}, or vary another value too.", self.at_ends.join(" or "))),
        }
    }

    /// A sentence on the effects elsewhere, if there are any.
    pub fn warning(&self) -> Option<String> {
        (!self.elsewhere.is_empty()).then(|| match self.elsewhere.iter().filter(|effect| effect.broken).count() {
            0 => "These values move other figures too.".to_owned(),
            broken => {
                format!("These values break {}, so `tiltyard check` will fail.", counted(broken as u64, "expectation"))
            }
        })
    }

    fn write_elsewhere(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(warning) = self.warning() else { return Ok(()) };
        writeln!(out, "\n{STRONG}{warning}{STRONG:#}\n")?;
        let (listed, rest) = self.elsewhere.split_at(self.elsewhere.len().min(LISTED));
        before_and_after(listed.iter().map(|effect| (Some(&effect.today), &effect.tuned))).write(out)?;
        if !rest.is_empty() {
            writeln!(out, "  and {} more, which --format json has", count(rest.len() as u64))?;
        }
        let has_changed_a_unit = self.changes().iter().any(|change| change.path.starts_with("units."));
        if has_changed_a_unit && self.elsewhere.iter().any(|effect| effect.broken) {
            writeln!(out, "\nTo change one encounter alone, vary a placement: encounters.ID.units.ID.with.stats.hp")?;
        }
        writeln!(out)
    }
}

fn before_and_after<'a>(reports: impl Iterator<Item = (Option<&'a GoalReport>, &'a GoalReport)>) -> Table {
    let mut table = Table::new(["of", "figure", "wanted", "today", "tuned", "verdict"]);
    for (today, tuned) in reports {
        let [bout, figure, wanted, found, _, verdict] = tuned.cells();
        let verdict = if wanted.is_empty() { String::new() } else { verdict };
        table.row([bout, figure, wanted, today.map(GoalReport::found).unwrap_or_default(), found, verdict]);
    }
    table
}
