//! Bounds on a figure, which `check` holds a pack to and `tune` searches for.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indexmap::IndexSet;
use serde::Serialize;
use tiltyard_sim::content::Expectation;
use tiltyard_sim::named::word;

use super::design::choose;
use super::figures::kind_summoned;
use super::lab::{AfterHalt, Lab, Trial};
use super::parse_fraction;
use crate::runner::{Case, DEFAULT_PLAYER, Detail, Halt, Runner, title};
use crate::table::{self, Table};
use crate::tally::{Estimate, Kind, Statistic, Tally, Z95, split_name};

/// Whose runs a goal is about. Goals with the same bout share them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Bout {
    pub id: String,
    pub player: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over: Option<String>,
}

impl Bout {
    pub fn plain(id: &str) -> Self {
        Self { id: id.to_owned(), player: DEFAULT_PLAYER.to_owned(), over: None }
    }

    /// How many runs a trial plays for each of the bout's own.
    pub fn entrants(&self) -> u64 {
        1 + u64::from(self.over.is_some())
    }

    pub fn effort<R: Runner>(&self, runner: &R, version: &R::Version) -> f64 {
        runner.effort(&Case { version, id: &self.id, player: &self.player, seed: 0 })
    }

    /// The trial's last tally is the bout's.
    pub fn trial<'a, V>(&'a self, version: &'a V, seed: u64, runs: Range<u64>) -> Trial<'a, V> {
        let players = self.over.iter().chain([&self.player]);
        Trial { id: &self.id, entrants: players.map(|player| (version, player.as_str())).collect(), seed, runs }
    }
}

impl std::fmt::Display for Bout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.over {
            Some(other) => write!(f, "{} as {} over {other}", self.id, self.player),
            None => f.write_str(&title(&self.id, &self.player)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Goal {
    #[serde(flatten)]
    pub bout: Bout,
    pub figure: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Met,
    Undecided,
    Missed,
}

/// What a tally says of a goal's figure.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub kind: Kind,
    pub estimate: Estimate,
    /// It asks that something never happens, and it has not. No number of runs can prove that.
    is_unbroken: bool,
    /// The runs with the least of it and the most.
    extremes: [u64; 2],
}

/// A goal and how it stands, as reports give it.
#[derive(Clone, Debug, Serialize)]
pub struct GoalReport {
    #[serde(flatten)]
    pub goal: Goal,
    /// With its 95% interval. It is absent if no run gave the figure.
    #[serde(flatten)]
    pub estimate: Option<Estimate>,
    pub runs: u64,
    pub verdict: Standing,
    /// The run that goes furthest towards breaking it.
    pub worst_run: Option<u64>,
    #[serde(skip)]
    pub kind: Kind,
}

impl Goal {
    pub fn expected(id: &str, Expectation { figure, min, max, player, over, .. }: &Expectation) -> Self {
        let player = player.as_deref().unwrap_or(DEFAULT_PLAYER).to_owned();
        Self {
            bout: Bout { id: id.to_owned(), player, over: over.clone() },
            figure: figure.clone(),
            min: *min,
            max: *max,
        }
    }

    /// `[ID:][PLAYER:]FIGURE=LOW..HIGH`, `FIGURE>=LOW` or `FIGURE<=HIGH`. What it does not name, it is for each of.
    pub fn parse(
        text: &str,
        [ids, players]: [&[String]; 2],
        [all_ids, all_players]: [&[&str]; 2],
    ) -> Result<Vec<Self>> {
        let (name, bounds) =
            text.split_at(text.find(['=', '<', '>']).context("expected FIGURE=LOW..HIGH, as in win_rate=0.58..0.62")?);
        let ((min, max), mut words) = (parse_bounds(bounds)?, name.rsplit(':').map(|word| word.trim().to_owned()));
        let figure = words.next().unwrap_or_default();
        if figure.ends_with("_rate") && min.into_iter().chain(max).any(|bound| bound > 1.0) {
            bail!("a rate is a fraction, as in 0.6, or has a percent sign, as in 60%");
        }
        let (mut own_ids, mut own_players) = (Vec::new(), Vec::new());
        for word in words.rev() {
            match own_ids.is_empty() && all_ids.contains(&word.as_str()) {
                true => own_ids.push(word),
                false if all_players.contains(&word.as_str()) => own_players.push(word),
                false => own_ids.extend(choose("id or player", &[word], &[all_ids, all_players].concat())?),
            }
        }
        let [ids, players] =
            [(&own_ids, ids), (&own_players, players)].map(|(own, usual)| if own.is_empty() { usual } else { own });
        let bouts = ids
            .iter()
            .flat_map(|id| players.iter().map(|player| Bout { id: id.clone(), player: player.clone(), over: None }));
        Ok(bouts.map(|bout| Self { bout, figure: figure.clone(), min, max }).collect())
    }

    /// The figure within `z` standard errors: `None` if no run has given it yet, and an error if none could.
    pub fn read<D: Detail>(&self, tally: &Tally<D>, z: f64) -> Result<Option<Reading>> {
        let (name, _) = split_name(&self.figure);
        if kind_summoned::<D>(name).is_some() && !tally.figures.contains_key(name) {
            // None has been made so far.
            let (estimate, is_unbroken) =
                (Estimate { high: f64::INFINITY, ..Estimate::default() }, self.excess(0.0) == 0.0);
            return Ok(Some(Reading { kind: Kind::Sparse, estimate, is_unbroken, extremes: [0; 2] }));
        }
        let Some((figure, statistic)) = tally.find(&self.figure).map_err(|message| anyhow!(message))? else {
            return Ok(None);
        };
        let estimate = match self.bout.over {
            None => Some(figure.read(statistic, tally.runs, z)),
            Some(_) if statistic == Statistic::Mean && figure.kind != Kind::Sparse => figure.possible_difference(z),
            Some(_) => bail!("`{}` cannot be compared run by run, as `over` asks", self.figure),
        };
        Ok(estimate.map(|estimate| {
            let is_extreme = matches!(statistic, Statistic::Least | Statistic::Most);
            let is_all_or_none = figure.kind == Kind::Rate && (self.min == Some(1.0) || self.max == Some(0.0));
            let is_unbroken = (is_extreme || is_all_or_none) && self.excess(estimate.value) == 0.0;
            Reading { kind: figure.kind, estimate, is_unbroken, extremes: [figure.least.run, figure.most.run] }
        }))
    }

    /// How far above its bounds a value lies: negative below them, and 0 within.
    pub fn excess(&self, value: f64) -> f64 {
        value - value.max(self.min.unwrap_or(value)).min(self.max.unwrap_or(f64::INFINITY))
    }

    /// `is_last` if there will be no more runs.
    pub fn standing(&self, reading: Option<Reading>, is_last: bool) -> Standing {
        let Some(Reading { estimate: Estimate { low, high, .. }, is_unbroken, .. }) = reading else {
            return Standing::Undecided;
        };
        let (min, max) = (self.min.unwrap_or(f64::NEG_INFINITY), self.max.unwrap_or(f64::INFINITY));
        if high < min || low > max {
            Standing::Missed
        } else if (min <= low && high <= max) || (is_last && is_unbroken) {
            Standing::Met
        } else {
            Standing::Undecided
        }
    }

    pub fn report<D: Detail>(&self, tally: &Tally<D>, verdict: Standing) -> GoalReport {
        let reading = self.read(tally, Z95).ok().flatten();
        let (kind, estimate) =
            (reading.map_or(Kind::Whole, |reading| reading.kind), reading.map(|reading| reading.estimate));
        let worst_run = reading.map(|Reading { estimate: Estimate { value, .. }, extremes, .. }| {
            let [below, above] = [self.min.map(|min| min - value), self.max.map(|max| value - max)];
            extremes[usize::from(above > below)]
        });
        GoalReport { goal: self.clone(), estimate, runs: tally.runs, verdict, worst_run, kind }
    }
}

/// `=LOW..HIGH`, `>=LOW` or `<=HIGH`.
fn parse_bounds(text: &str) -> Result<(Option<f64>, Option<f64>)> {
    let (min, max) = match (&text[..1], text[1..].trim_start_matches('=')) {
        (">", min) => (min, ""),
        ("<", max) => ("", max),
        (_, range) => range.split_once("..").with_context(|| {
            format!("runs never give a figure exactly; allow a range, as in {}", range_around(range))
        })?,
    };
    let bound = |text: &str| match text.trim() {
        "" => Ok(None),
        text => parse_fraction(text).map(Some).with_context(|| format!("`{text}` is not a number")),
    };
    let (min, max) = (bound(min)?, bound(max)?);
    ensure!(min.or(max).is_some(), "the range needs at least one end");
    ensure!(min.zip(max).is_none_or(|(min, max)| min <= max), "the range runs backwards");
    Ok((min, max))
}

/// Two points on each side of a rate, and a twentieth on each side of a larger figure.
fn range_around(text: &str) -> String {
    let value = parse_fraction(text).unwrap_or(0.6);
    let (low, high) = match (0.0..=1.0).contains(&value) {
        true => ((value - 0.02).max(0.0), (value + 0.02).min(1.0)),
        false => (value - value.abs() / 20.0, value + value.abs() / 20.0),
    };
    [low, high].map(|end| ((end * 1000.0).round() / 1000.0).to_string()).join("..")
}

/// Each bout once, and for each goal the index of its own.
pub fn bouts<'a>(goals: impl IntoIterator<Item = &'a Goal>) -> (IndexSet<Bout>, Vec<usize>) {
    let mut bouts = IndexSet::new();
    let indices = goals.into_iter().map(|goal| bouts.insert_full(goal.bout.clone()).0).collect();
    (bouts, indices)
}

/// Each bout's first `runs`, or what stopped them.
pub fn play<R: Runner>(
    lab: &Lab<R>,
    bouts: &IndexSet<Bout>,
    version: &R::Version,
    seed: u64,
    runs: u64,
) -> Vec<Result<Tally<R::Detail>>> {
    let trials = Vec::from_iter(bouts.iter().map(|bout| bout.trial(version, seed, 0..runs)));
    let tallies = lab.play(&trials, AfterHalt::CarryOn).into_iter().map(|played| match played {
        Ok(mut tallies) => Ok(tallies.pop().unwrap_or_default()),
        Err((_, Halt::Error(error))) => Err(error),
        Err((_, Halt::Fault { fault, .. })) => Err(anyhow!(fault.message)),
    });
    tallies.collect()
}

impl GoalReport {
    /// `58.0% to 62.0%`, `at least 4`.
    pub fn wanted(&self) -> String {
        let show = |bound: f64| if self.kind == Kind::Rate { table::percent(bound) } else { bound.to_string() };
        match (self.goal.min.map(show), self.goal.max.map(show)) {
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, Some(max)) => format!("at most {max}"),
            (None, None) => String::new(),
        }
    }

    /// Whether the figure is within its bounds, but its interval is not. A figure that is its bound, such as a rate of 0
    /// that should be 0, can do no better.
    pub fn is_on_edge(&self) -> bool {
        let is_within = |value| self.goal.excess(value) == 0.0;
        self.estimate.filter(|estimate| estimate.half_width().is_finite()).is_some_and(
            |Estimate { value, low, high }| {
                let is_bound = [self.goal.min, self.goal.max].contains(&Some(value));
                is_within(value) && !is_bound && !(is_within(low) && is_within(high))
            },
        )
    }

    pub fn found(&self) -> String {
        match self.estimate {
            Some(estimate) if estimate.half_width().is_finite() => table::estimate(self.kind, estimate),
            Some(estimate) => table::number(self.kind, estimate.value),
            None => "not given by any run".to_owned(),
        }
    }

    pub const HEADING: [&str; 6] = ["of", "figure", "wanted", "found", "runs", "verdict"];

    pub fn table(reports: &[Self]) -> Table {
        let mut table = Table::new(Self::HEADING);
        reports.iter().for_each(|report| table.row(report.cells()));
        table
    }

    pub fn cells(&self) -> [String; 6] {
        let Goal { bout, figure, .. } = &self.goal;
        [bout.to_string(), figure.clone(), self.wanted(), self.found(), table::count(self.runs), word(self.verdict)]
    }
}
