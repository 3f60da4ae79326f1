//! Searches for the values that meet some goals.

mod report;
mod search;
mod space;
mod write;

use std::io::{BufWriter, Write};

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde_json::Value;
use tiltyard_sim::content::Expectation;

pub use self::report::Report;
use self::search::{Allowance, Search};
use self::space::{Dimension, Space};
use super::axis::{self, Axis};
use super::design::choose;
use super::goal::{self, Goal};
use super::lab::{self, Lab};
use super::limits::{MAX_RUNS, TUNING_RUNS};
use super::{choose_ids, progress, sensitivity};
use crate::Verdict;
use crate::output::{self, Format};
use crate::pack::{self, Project};
use crate::report::{Illustrated, pages};
use crate::runner::outside::{self, OutsideGame};
use crate::runner::{Case, DEFAULT_PLAYER, Detail, Game, Runner};

/// By default the search gets the runs that should take this many microseconds, but at least `LEAST_BUDGET`.
const PATIENCE: f64 = 70e6;
const LEAST_BUDGET: u64 = 1000;

#[derive(clap::Args)]
#[group(id = "tuning-options")]
pub struct Args {
    /// A value to turn: PATH=8..14, PATH=0..1:0.25, PATH=1,2,5 or a JSON array. Repeat it for more
    #[arg(long, value_name = "PATH=VALUES", required = true)]
    pub vary: Vec<Axis>,

    /// What to aim for: FIGURE=LOW..HIGH, with either end left open if you like. Put ID: or PLAYER: before it to
    /// ask it of only one. Repeat it for more [default: the pack's `expect`]
    #[arg(long, value_name = "FIGURE=RANGE")]
    pub goal: Vec<String>,

    /// Who plays the party, in goals that do not say: novice, scripted, expert or one of the pack's
    #[arg(long, value_name = "NAME", value_delimiter = ',', default_value = DEFAULT_PLAYER)]
    player: Vec<String>,

    /// Put the answer into the pack's files, if it meets the goals
    #[arg(long, conflicts_with = "set")]
    write: bool,

    /// The most runs for one candidate, and those that confirm the answer [default: what the goals need]
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    runs: Option<u64>,

    /// The runs after which the search takes up no more candidates. Finishing those in hand and confirming the answer
    /// come on top [default: those of about half a minute on one core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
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
    /// Tunes the encounters or levels that `ids` names, or else all. `expected` has the `expect` of each.
    pub fn run<R: Illustrated>(
        &self,
        runner: &R,
        game: &dyn Game<R::Version>,
        ids: &[String],
        expected: &IndexMap<&str, &[Expectation]>,
    ) -> Result<Verdict> {
        let (goals, space) = (self.goals::<R>(game, ids, expected)?, self.space(game)?);
        progress::catch_interrupts();
        let lab = Lab::new(runner, &self.lab)?;
        let mut search =
            Search::new(&lab, game, &goals, space, self.lab.seed, self.allowance(runner, game.base(), &goals));
        let Some(answer) = search.run()? else {
            return Err(search.first_refusal.unwrap_or_else(|| anyhow::anyhow!("interrupted before any result")));
        };
        let goals_today =
            search.measure(game.base(), answer.seed).ok().filter(|_| !progress::is_interrupted()).unwrap_or_default();
        let (values, (candidates, skipped)) = (search.space.values(&answer.point), search.counts());
        let today =
            search.space.dimensions.iter().map(|dimension| (dimension.axis.path.clone(), dimension.today.clone()));
        let mut report = Report {
            values: values.iter().map(|chosen| (chosen.path.clone(), chosen.value.clone())).collect(),
            met: answer.is_met(),
            partial: progress::is_interrupted(),
            today: today.collect(),
            goals: answer.goals,
            goals_today,
            seed: answer.seed,
            candidates,
            skipped,
            first_skipped: search.first_refusal.as_ref().map(|refusal| format!("{refusal:#}")),
            runs: lab.progress.done(),
            exhaustive: search.is_exhaustive(),
            written: Vec::new(),
        };
        drop(search);
        drop(lab);
        let changes: Vec<_> =
            values.into_iter().filter(|new| report.today[&new.path].as_ref() != Some(&new.value)).collect();
        // The answer is worth printing even if it cannot be written.
        let writing = (self.write && report.met && !report.partial).then(|| {
            report.written = write::write(game.project().context("--write needs a pack")?, &changes)?;
            anyhow::Ok(())
        });
        match self.format {
            Format::Json => output::write_json(&mut std::io::stdout().lock(), &report)?,
            Format::Text => {
                let mut out = BufWriter::new(anstream::stdout().lock());
                report.write(&mut out).and_then(|()| out.flush())?;
            }
        }
        writing.transpose()?;
        self.page.write(|| pages::tune::page(runner, game, &report))?;
        ensure!(!report.partial, "interrupted, so the result is partial");
        Ok(if report.met { Verdict::Sound } else { Verdict::Faulty })
    }

    /// As [`run`](Self::run), for `--engine`, which needs no pack.
    pub fn run_outside<R>(&self, runner: &R, pack: &pack::Args, ids: &[String]) -> Result<Verdict>
    where
        R: Illustrated<Version = outside::Version>,
    {
        let game = OutsideGame::load::<R::Detail>(pack, ids, &self.player, self.format.into())?;
        let Some(game) = game else { return Ok(Verdict::Faulty) };
        ensure!(!self.write || game.project().is_some(), "--write needs a pack, or values in tiltyard.json");
        self.run(runner, &game, ids, &game.expectations(R::Detail::COLLECTION))
    }

    fn goals<R: Runner>(
        &self,
        game: &dyn Game<R::Version>,
        ids: &[String],
        expected: &IndexMap<&str, &[Expectation]>,
    ) -> Result<Vec<Goal>> {
        let (all_ids, all_players) = (game.ids(R::Detail::COLLECTION), game.players());
        let (ids, players) = (choose_ids::<R>(game, ids)?, choose("player", &self.player, &all_players)?);
        let mut goals = Vec::new();
        for text in &self.goal {
            let parsed = Goal::parse(text, [&ids, &players], [&all_ids, &all_players]);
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
            let today = game.project().map(|project| today(project, &axis.path)).transpose();
            Ok(Dimension::new(axis.clone(), today.context("bad --vary")?.flatten()))
        });
        Ok(Space::new(dimensions.collect::<Result<_>>()?, self.lab.seed))
    }

    fn allowance<R: Runner>(&self, runner: &R, version: &R::Version, goals: &[Goal]) -> Allowance {
        let (bouts, _) = goal::bouts(goals);
        let efforts =
            bouts.iter().map(|bout| runner.effort(&Case { version, id: &bout.id, player: &bout.player, seed: 0 }));
        let affordable = (PATIENCE * bouts.len() as f64 / efforts.sum::<f64>().max(1.0)) as u64;
        let budget = self.budget.unwrap_or(affordable.max(LEAST_BUDGET));
        // With these, the interval of a rate is under half as wide as its goal.
        let widths = goals.iter().filter_map(|goal| Some(goal.max? - goal.min?).filter(|&width| width > 0.0));
        let needed = widths.map(|width| (32.0 / (width * width)).round() as u64).fold(TUNING_RUNS, u64::max);
        Allowance { runs: self.runs.unwrap_or(needed.min(budget / 10 / bouts.len() as u64).max(100)), budget }
    }
}

/// The value at `dotted` as the pack stands, even if that is inherited or a default.
pub(super) fn today(Project { document, settings, is_pack, .. }: &Project, dotted: &str) -> Result<Option<Value>> {
    if !is_pack {
        return Ok(Some(settings.outside.value(dotted)?.1.clone()));
    }
    let inherited = |kind: &str, stat| {
        let stated = sensitivity::lineage(document.value(), kind).find_map(|unit| unit["stats"].get(stat));
        stated.cloned().unwrap_or(0.into())
    };
    let written = document.get(&document.resolve(dotted)?).map(|written| written.value());
    Ok(written.or_else(|| match dotted.split('.').collect::<Vec<_>>()[..] {
        ["units", kind, "stats", stat] => Some(inherited(kind, stat)),
        [ref owner @ .., "with", "stats", stat] => {
            let placement = document.get(&document.resolve(&owner.join(".")).ok()?)?;
            Some(inherited(placement.get("unit")?.as_str()?, stat))
        }
        [.., "weight"] => Some(1.into()),
        _ => None,
    }))
}
