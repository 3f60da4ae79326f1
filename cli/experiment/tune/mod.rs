//! Searches for the values that meet some goals.

mod elsewhere;
mod report;
mod search;
mod space;
mod write;

use std::io::Write;

use anyhow::{Context, Result, ensure};

pub use self::report::Report;
use self::search::{Allowance, Search};
use self::space::{Dimension, Space};
use super::axis::{self, Axis};
use super::design::choose;
use super::figures::kind_summoned;
use super::goal::{self, Bout, Goal};
use super::lab::{self, Lab};
use super::limits::TUNING_RUNS;
use super::{choose_ids, parse_runs, progress, today};
use crate::output::Format;
use crate::report::{Illustrated, pages};
use crate::runner::outside::{self, OutsideGame};
use crate::runner::{DEFAULT_PLAYER, Detail, Game, Runner};
use crate::tally::split_name;
use crate::{Verdict, pack};

/// By default the search gets the runs that should take this many microseconds, but at least `LEAST_BUDGET`.
const PATIENCE: f64 = 70e6;
const LEAST_BUDGET: u64 = 1000;
/// A budget holds one candidate's runs this many times over: to confirm the answer, for today's values, and to search.
const LEAST_SHARES: u64 = 4;

#[derive(clap::Args)]
#[group(id = "tuning-options")]
pub struct Args {
    /// A value to turn: PATH=8..14, PATH=0..1:0.25, PATH=1,2,5 or a JSON array. Repeat it for more.
    /// `battle --sensitivity` ranks the stats that matter
    #[arg(long, value_name = "PATH=VALUES", required = true)]
    vary: Vec<Axis>,

    /// What to aim for: FIGURE=LOW..HIGH, with either end left open if you like. Put ID: or PLAYER: before it to
    /// ask it of only one. Repeat it for more [default: the pack's `expect`]
    #[arg(long, value_name = "FIGURE=RANGE")]
    goal: Vec<String>,

    /// Who plays the party, in goals that do not say: novice, scripted, expert or one of the pack's
    #[arg(long, value_name = "NAME", value_delimiter = ',', default_value = DEFAULT_PLAYER)]
    player: Vec<String>,

    /// Put the answer into the pack's files, if it meets the goals, and show what else it changes
    #[arg(long, conflicts_with = "set")]
    write: bool,

    /// The most runs for one candidate, and those that confirm the answer [default: what the goals need]
    #[arg(long, short = 'n', value_name = "N", value_parser = parse_runs)]
    runs: Option<u64>,

    /// The most runs for finding and confirming the answer [default: those of about half a minute on one core]
    #[arg(long, value_name = "N", value_parser = parse_runs)]
    budget: Option<u64>,

    #[command(flatten)]
    lab: lab::Args,

    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,

    #[command(flatten)]
    page: crate::report::Args,
}

impl Args {
    /// Tunes the encounters or levels that `ids` names, or else all. `other` plays levels if `runner` plays encounters,
    /// and the other way round.
    pub fn run<R: Illustrated>(
        &self,
        (runner, other): (&R, &impl Runner<Version = R::Version>),
        game: &dyn Game<R::Version>,
        ids: &[String],
    ) -> Result<Verdict> {
        let (goals, space) = (self.goals::<R>(game, ids)?, self.space(game)?);
        let allowance = self.allowance(runner, game.base(), &goals)?;
        progress::catch_interrupts();
        let mut report =
            Search::new(&Lab::new(runner, &self.lab)?, game, &goals, space, self.lab.seed, allowance).run()?;
        // The answer is worth printing even if it cannot be written.
        let writing = (self.write && report.met && !report.partial).then(|| {
            let changes = report.changes();
            report.elsewhere = elsewhere::effects(runner, &self.lab, game, &changes, &goals)?;
            report.elsewhere.extend(elsewhere::effects(other, &self.lab, game, &changes, &[])?);
            report.elsewhere.sort_by_key(|effect| !effect.broken);
            ensure!(!progress::is_interrupted(), "interrupted, so nothing was written");
            report.written = write::write(game.project().context("--write needs a pack")?, &changes)?;
            anyhow::Ok(())
        });
        self.format.print(&report, |report, out| report.write(out))?;
        if writing.transpose()?.is_none() && self.write {
            writeln!(anstream::stderr(), "Nothing was written.")?;
        }
        self.page.write(|| pages::tune::page(runner, game, &report))?;
        ensure!(!report.partial, "interrupted, so the result is partial");
        Ok(if report.met { Verdict::Sound } else { Verdict::Faulty })
    }

    /// As [`run`](Self::run), for `--engine`, which needs no pack.
    pub fn run_outside<R: Illustrated<Version = outside::Version>>(
        &self,
        runners: (&R, &impl Runner<Version = outside::Version>),
        pack: &pack::Args,
        ids: &[String],
    ) -> Result<Verdict> {
        let game = OutsideGame::load::<R::Detail>(pack, ids, &self.player, self.format.into())?;
        let Some(game) = game else { return Ok(Verdict::Faulty) };
        ensure!(!self.write || game.project().is_some(), "--write needs a pack, or values in tiltyard.json");
        self.run(runners, &game, ids)
    }

    fn goals<R: Runner>(&self, game: &dyn Game<R::Version>, ids: &[String]) -> Result<Vec<Goal>> {
        let expected = game.expectations(R::Detail::COLLECTION);
        let (all_ids, all_players) = (game.ids(R::Detail::COLLECTION), game.players());
        let (ids, players) = (choose_ids::<R>(game, ids)?, choose("player", &self.player, &all_players)?);
        let mut goals = Vec::new();
        for text in &self.goal {
            let parsed = Goal::parse(text, [&ids, &players], [&all_ids, &all_players]);
            let parsed = parsed.and_then(|goals| ensure_summons_exist::<R>(game, &goals).map(|()| goals));
            goals.extend(parsed.with_context(|| format!("bad --goal {text}"))?);
        }
        for id in ids.iter().filter(|_| self.goal.is_empty()) {
            let own = expected.get(id.as_str()).copied().unwrap_or_default();
            goals.extend(own.iter().map(|expectation| Goal::expected(id, expectation)));
        }
        ensure!(
            !goals.is_empty(),
            "there is nothing to aim for: give a --goal, as in win_rate=0.58..0.62, or an `expect`"
        );
        Ok(goals)
    }

    fn space<V>(&self, game: &dyn Game<V>) -> Result<Space> {
        axis::ensure_distinct(&self.vary)?;
        let dimensions = self.vary.iter().map(|axis| {
            let today = game.project().map(|project| today::value(project, &axis.path)).transpose();
            Ok(Dimension::new(axis.clone(), today.context("bad --vary")?.flatten()))
        });
        Ok(Space::new(dimensions.collect::<Result<_>>()?, self.lab.seed))
    }

    fn allowance<R: Runner>(&self, runner: &R, version: &R::Version, goals: &[Goal]) -> Result<Allowance> {
        let (bouts, _) = goal::bouts(goals);
        let (count, entrants) = (bouts.len() as u64, bouts.iter().map(Bout::entrants).sum());
        let effort: f64 = bouts.iter().map(|bout| bout.effort(runner, version)).sum();
        let budget = self.budget.unwrap_or(((PATIENCE * count as f64 / effort.max(1.0)) as u64).max(LEAST_BUDGET));
        // With these, the interval of a rate is under half as wide as its goal.
        let widths = goals.iter().filter_map(|goal| Some(goal.max? - goal.min?).filter(|&width| width > 0.0));
        let needed = widths.map(|width| (32.0 / (width * width)).round() as u64).fold(TUNING_RUNS, u64::max);
        let runs = self.runs.unwrap_or(needed.min(budget / 10 / count).max(100));
        let least_budget = LEAST_SHARES * entrants;
        if self.budget.is_none() {
            return Ok(Allowance { runs, entrants, budget: budget.saturating_add(runs.saturating_mul(least_budget)) });
        }
        ensure!(budget >= least_budget, "these goals need a --budget of at least {least_budget}");
        Ok(Allowance { runs: runs.min(budget / least_budget), entrants, budget })
    }
}

/// A kind that is never summoned counts as 0, which would meet a goal that misspells it.
fn ensure_summons_exist<R: Runner>(game: &dyn Game<R::Version>, goals: &[Goal]) -> Result<()> {
    let Some(project) = game.project() else { return Ok(()) };
    let kinds = goals.iter().filter_map(|goal| kind_summoned::<R::Detail>(split_name(&goal.figure).0));
    let units = Vec::from_iter(project.document.definitions("units").map(|(id, _)| id));
    choose("unit", &Vec::from_iter(kinds.map(str::to_owned)), &units).map(drop)
}
