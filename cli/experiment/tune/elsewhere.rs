//! What tuned values do to the encounters, levels and expectations that were not among the goals.

use anyhow::{Context, Result};
use serde::Serialize;
use tiltyard_sim::content::Expectation;

use crate::experiment::goal::{self, Bout, Goal, GoalReport, Standing};
use crate::experiment::lab::{self, Lab};
use crate::experiment::{focus, usual_runs};
use crate::pack::Assignment;
use crate::runner::{Detail, Game, Runner};
use crate::tally::{Tally, Z95};

/// A figure that the values have moved.
#[derive(Serialize)]
pub struct Effect {
    pub today: GoalReport,
    pub tuned: GoalReport,
    /// It is an expectation that is now missed, and was not before.
    pub broken: bool,
}

/// Plays all that `changes` could touch, with them and without, on the same dice.
pub fn effects<R: Runner>(
    runner: &R,
    lab: &lab::Args,
    game: &dyn Game<R::Version>,
    changes: &[Assignment],
    goals: &[Goal],
) -> Result<Vec<Effect>> {
    let watched = watched::<R>(game, changes, goals)?;
    if watched.is_empty() {
        return Ok(Vec::new());
    }
    let (bouts, bout_of) = goal::bouts(&watched);
    let runs = usual_runs(bouts.iter().map(|bout| bout.effort(runner, game.base())));
    let (seed, lab) = (lab.seed, Lab::new(runner, lab)?);
    let [today, tuned] =
        [game.base(), &game.vary(changes)?].map(|version| goal::play(&lab, &bouts, version, seed, runs));
    // What fails as the game stands is for `check` to report.
    let pairs =
        today.into_iter().zip(tuned).map(|(today, tuned)| today.ok().map(|today| Ok([today, tuned?])).transpose());
    let pairs: Vec<_> = pairs.collect::<Result<_>>().context("these values fail elsewhere, so nothing was written")?;
    let effects = watched.iter().zip(bout_of).filter_map(|(goal, bout)| {
        let judge = |tally: &Tally<_>| goal.report(tally, goal.standing(goal.read(tally, Z95).ok().flatten(), true));
        let [today, tuned] = pairs[bout].as_ref()?.each_ref().map(judge);
        let broken = tuned.verdict == Standing::Missed && today.verdict != Standing::Missed;
        let [before, after] = [&today, &tuned].map(|report| report.estimate.map(|estimate| estimate.value));
        (before != after).then_some(Effect { today, tuned, broken })
    });
    Ok(effects.collect())
}

/// The expectations of each encounter or level that is touched or, if it has none, its first headline.
fn watched<R: Runner>(game: &dyn Game<R::Version>, changes: &[Assignment], goals: &[Goal]) -> Result<Vec<Goal>> {
    let collection = R::Detail::COLLECTION;
    let mut touched = game.expectations(collection);
    if let Some(pack) = game.project().filter(|project| project.is_pack).map(|project| &project.document) {
        let paths = changes.iter().map(|change| pack.resolve(&change.path)).collect::<Result<Vec<_>, _>>()?;
        touched.retain(|id, _| focus::is_touched(pack, collection, id, &paths));
    }
    let of = |(id, expectations): (&str, &[Expectation])| {
        if expectations.is_empty() && goals.iter().all(|goal| goal.bout.id != id) {
            return vec![Goal {
                bout: Bout::plain(id),
                figure: R::Detail::HEADLINES[0].to_owned(),
                min: None,
                max: None,
            }];
        }
        expectations.iter().map(|expectation| Goal::expected(id, expectation)).collect()
    };
    Ok(touched.into_iter().flat_map(of).filter(|goal| !goals.contains(goal)).collect())
}
