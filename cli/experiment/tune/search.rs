//! Races candidates against the goals. Each gets twice as many runs again until it is clearly in or out.
//!
//! Candidates come in order of their change from today, so in a small space the first that is in is the least.
//! In a large one, guesses around the best so far run ahead of that, and each success narrows the search.

use anyhow::{Context, Result, anyhow};
use indexmap::{IndexMap, IndexSet};

use super::Report;
use super::space::{Change, Point, Space};
use crate::experiment::design::spell;
use crate::experiment::focus::Focus;
use crate::experiment::goal::{self, Bout, Goal, GoalReport, Standing};
use crate::experiment::lab::{AfterHalt, Lab};
use crate::experiment::progress::is_interrupted;
use crate::runner::{Detail, Game, Halt, Runner};
use crate::tally::{Estimate, Merge, Tally, split_name};

/// The standard errors by which a candidate must be in or out.
const CERTAINTY: f64 = 2.5;
/// Less will do at its last look, since there are no more for luck to work on and fresh dice are still to come.
const LAST_CERTAINTY: f64 = 1.5;
/// Up to this share of the most runs, all candidates of a heat get more. Beyond it, only the nearest few do.
const CHEAP_SHARE: u64 = 40;
const NEAREST_FEW: usize = 4;
const IN_ORDER_EACH_HEAT: usize = 32;
const GUESSES_EACH_HEAT: usize = 40;
/// A space of up to this many points is searched in full.
const SMALL_SPACE: u64 = 1000;
/// A larger search ends after this many heats without a gain.
const PATIENCE: u32 = 8;
/// This share of the budget is kept for ranking the nearest misses.
const RANKING_SHARE: u64 = 10;
const CONFIRMATIONS: u64 = 4;

pub struct Allowance {
    /// For one candidate, on each bout.
    pub runs: u64,
    /// How many runs it takes to give a candidate one more on each bout.
    pub entrants: u64,
    /// For everything.
    pub budget: u64,
}

struct Candidate<D> {
    change: Change,
    runs: u64,
    /// For each bout.
    tallies: Vec<Tally<D>>,
    /// How far from the goals it seems, in widths of their ranges. It is infinite if it cannot be played.
    miss: f64,
    standing: Standing,
}

/// The best candidate, as it did on fresh dice.
struct Answer {
    point: Point,
    seed: u64,
    goals: Vec<GoalReport>,
}

impl Answer {
    fn is_met(&self) -> bool {
        self.goals.iter().all(|goal| goal.verdict == Standing::Met)
    }
}

pub struct Search<'a, R: Runner> {
    lab: &'a Lab<'a, R>,
    game: &'a dyn Game<R::Version>,
    focus: Focus<'a, R::Version>,
    goals: &'a [Goal],
    bouts: IndexSet<Bout>,
    bout_of: Vec<usize>,
    seed: u64,
    allowance: Allowance,
    space: Space,
    candidates: IndexMap<Point, Candidate<R::Detail>>,
    /// Why the first candidate that could not be played was not.
    first_refusal: Option<anyhow::Error>,
    /// A candidate was due more runs than the budget had left.
    is_spent: bool,
}

impl<'a, R: Runner> Search<'a, R> {
    pub fn new(
        lab: &'a Lab<R>,
        game: &'a dyn Game<R::Version>,
        goals: &'a [Goal],
        space: Space,
        seed: u64,
        allowance: Allowance,
    ) -> Self {
        let (bouts, bout_of) = goal::bouts(goals);
        let focus = Focus::new(game, R::Detail::COLLECTION, &Vec::from_iter(bouts.iter().map(|bout| bout.id.as_str())));
        Self {
            lab,
            game,
            focus,
            goals,
            bouts,
            bout_of,
            seed,
            allowance,
            space,
            candidates: IndexMap::new(),
            first_refusal: None,
            is_spent: false,
        }
    }

    pub fn run(mut self) -> Result<Report> {
        let Some(answer) = self.answer()? else {
            return Err(self.first_refusal.unwrap_or_else(|| anyhow!("interrupted before any result")));
        };
        let goals_today = self.measure(self.game.base(), answer.seed).ok().filter(|_| !is_interrupted());
        let today =
            self.space.dimensions.iter().map(|dimension| (dimension.axis.path.clone(), dimension.today.clone()));
        let count = |holds: fn(&Candidate<_>) -> bool| self.candidates.values().filter(|one| holds(one)).count();
        let skipped = count(|candidate| candidate.miss == f64::INFINITY && candidate.runs == 0);
        Ok(Report {
            values: self.space.values(&answer.point).into_iter().map(|chosen| (chosen.path, chosen.value)).collect(),
            met: answer.is_met(),
            partial: is_interrupted(),
            today: today.collect(),
            goals: answer.goals,
            goals_today: goals_today.unwrap_or_default(),
            seed: answer.seed,
            candidates: count(|candidate| candidate.runs > 0) + skipped,
            skipped,
            first_skipped: self.first_refusal.as_ref().map(|refusal| format!("{refusal:#}")),
            runs: self.lab.progress.done(),
            exhaustive: !self.space.has_unvisited(self.radius()) && !self.must_stop(),
            budget_spent: self.is_spent,
            at_ends: self.space.at_ends(&answer.point),
            elsewhere: Vec::new(),
            written: Vec::new(),
        })
    }

    /// `None` if no candidate could be played.
    fn answer(&mut self) -> Result<Option<Answer>> {
        let mut nearest = None;
        for attempt in 1..=CONFIRMATIONS {
            self.explore()?;
            if self.radius() == Change::MAX {
                self.rank_the_nearest()?;
            }
            let Some(point) = self.best(1, Change::MAX).pop() else { break };
            let answer = self.confirm(point, self.seed.wrapping_add(attempt))?;
            let candidate = &mut self.candidates[&answer.point];
            if answer.is_met() || is_interrupted() {
                return Ok(Some(answer));
            }
            let was_hopeful = candidate.miss == 0.0;
            nearest.get_or_insert(answer);
            if !was_hopeful {
                break;
            }
            (candidate.standing, candidate.miss) = (Standing::Missed, f64::MIN_POSITIVE);
            if self.spare_runs().is_none() {
                self.is_spent = true;
                break;
            }
        }
        Ok(nearest)
    }

    fn must_stop(&self) -> bool {
        is_interrupted() || self.is_spent
    }

    /// What the budget has left, beyond confirming an answer and playing today's values beside it.
    fn spare_runs(&self) -> Option<u64> {
        let Allowance { runs, entrants, budget } = self.allowance;
        budget.checked_sub(self.lab.progress.done())?.checked_sub(runs.saturating_mul(2 * entrants))
    }

    /// The least change that is known to meet the goals.
    fn radius(&self) -> Change {
        let successes = self.candidates.values().filter(|candidate| candidate.standing == Standing::Met);
        successes.map(|candidate| candidate.change).min().unwrap_or(Change::MAX)
    }

    /// Those that are in, and then those that seem nearest, with the least change first among equals.
    fn best(&self, count: usize, within: Change) -> Vec<Point> {
        let mut ranked: Vec<_> =
            self.candidates.iter().filter(|(_, one)| one.runs > 0 && one.change <= within).collect();
        ranked.sort_by_key(|(_, one)| (one.standing != Standing::Met, one.miss.to_bits(), one.change));
        ranked.into_iter().take(count).map(|(point, _)| point.clone()).collect()
    }

    fn explore(&mut self) -> Result<()> {
        let is_large = self.space.size() > SMALL_SPACE;
        let (mut record, mut stale_heats) = ((Change::MAX, f64::INFINITY), 0);
        if self.candidates.is_empty() {
            // Today's values may do already.
            self.race(vec![self.space.home()])?;
        }
        while self.space.has_unvisited(self.radius()) && !self.must_stop() && stale_heats < PATIENCE {
            let radius = self.radius();
            let mut heat: Vec<_> = (0..IN_ORDER_EACH_HEAT).map_while(|_| self.space.next_nearest(radius)).collect();
            // Even in a small space, the ends show early where the goal lies.
            heat.extend(self.space.ends());
            if is_large {
                let best = self.best(8, radius);
                let guesses = (0..GUESSES_EACH_HEAT * 10).map(|_| self.space.guess(&best, radius));
                heat.extend(guesses.filter(|point| !self.candidates.contains_key(point)).take(GUESSES_EACH_HEAT));
            }
            self.race(heat)?;
            let miss = self.candidates.values().map(|candidate| candidate.miss).fold(f64::INFINITY, f64::min);
            let has_gained = self.radius() < record.0 - record.0 / 100 || miss < record.1 * 0.95;
            (record, stale_heats) =
                if has_gained || !is_large { ((self.radius(), miss), 0) } else { (record, stale_heats + 1) };
        }
        Ok(())
    }

    fn race(&mut self, mut heat: Vec<Point>) -> Result<()> {
        let radius = self.radius();
        heat.retain(|point| !self.candidates.contains_key(point) && self.space.change(point) < radius);
        heat.sort_by_cached_key(|point| (self.space.change(point), point.clone()));
        heat.dedup();
        let heat = self.compile(heat);
        while !self.must_stop() {
            let radius = self.radius();
            let open = heat.iter().filter(|(point, _)| {
                let Candidate { change, runs, standing, .. } = self.candidates[point];
                standing == Standing::Undecided && change < radius && runs < self.allowance.runs
            });
            let is_cheap = |(point, _): &&(Point, _)| self.candidates[point].runs <= self.allowance.runs / CHEAP_SHARE;
            let mut due: Vec<_> = open.clone().filter(is_cheap).collect();
            if due.is_empty() {
                due.extend(open.take(NEAREST_FEW));
            }
            if due.is_empty() {
                break;
            }
            self.advance(due, self.allowance.budget / RANKING_SHARE)?;
        }
        Ok(())
    }

    /// With no success, luck in a few runs must not pick the nearest miss: the better half goes on, again and again.
    fn rank_the_nearest(&mut self) -> Result<()> {
        for count in [16, 16, 8, 8, 4, 4, 2, 2] {
            let mut best = self.best(count, Change::MAX);
            best.retain(|point| self.candidates[point].runs < self.allowance.runs / 2 && !is_interrupted());
            let heat = self.compile(best);
            self.advance(heat.iter().collect(), 0)?;
        }
        Ok(())
    }

    /// Enters the points as candidates, and returns those that can be played.
    fn compile(&mut self, points: Vec<Point>) -> Vec<(Point, R::Version)> {
        let (focus, space) = (&self.focus, &self.space);
        let versions = self.lab.map(&points, |point| focus.vary(&space.values(point)));
        let playable = points.into_iter().zip(versions).filter_map(|(point, version)| {
            self.candidates.entry(point.clone()).or_insert_with(|| Candidate {
                change: self.space.change(&point),
                runs: 0,
                tallies: self.bouts.iter().map(|_| Tally::default()).collect(),
                miss: f64::MAX,
                standing: Standing::Undecided,
            });
            let version = version.map_err(|error| self.refuse(&point, error)).ok()?;
            Some((point, version))
        });
        playable.collect()
    }

    fn refuse(&mut self, point: &Point, error: anyhow::Error) {
        let candidate = &mut self.candidates[point];
        (candidate.runs, candidate.miss, candidate.standing) = (0, f64::INFINITY, Standing::Missed);
        self.first_refusal
            .get_or_insert_with(|| error.context(format!("cannot try {}", spell(&self.space.values(point)))));
    }

    /// Doubles each one's runs, as far as that leaves `kept_back` spare.
    fn advance(&mut self, mut due: Vec<&(Point, R::Version)>, kept_back: u64) -> Result<()> {
        let (most, bouts) = (self.allowance.runs, self.bouts.clone());
        let aim = |runs: u64| (runs * 2).max((most / 10).clamp(10, 50)).min(most);
        let (spare, mut cost) = (self.spare_runs().unwrap_or(0).saturating_sub(kept_back), 0);
        let first_too_dear = due.iter().position(|(point, _)| {
            let runs = self.candidates[point].runs;
            cost += (aim(runs) - runs) * self.allowance.entrants;
            cost > spare
        });
        self.is_spent |= first_too_dear.is_some();
        due.truncate(first_too_dear.unwrap_or(usize::MAX));
        let trials = due.iter().flat_map(|(point, version)| {
            let (runs, seed) = (self.candidates[point].runs, self.seed);
            bouts.iter().map(move |bout| bout.trial(version, seed, runs..aim(runs)))
        });
        let mut results = self.lab.play(&trials.collect::<Vec<_>>(), AfterHalt::CarryOn).into_iter();
        if is_interrupted() {
            return Ok(());
        }
        for (point, _) in due {
            let own: Vec<_> = results.by_ref().take(bouts.len()).collect();
            match own.into_iter().collect::<Result<Vec<_>, _>>() {
                Ok(played) => {
                    let candidate = &mut self.candidates[point];
                    candidate.runs = aim(candidate.runs);
                    for (tally, mut more) in candidate.tallies.iter_mut().zip(played) {
                        tally.absorb(more.pop().unwrap_or_default());
                    }
                    self.assess(point)?;
                }
                Err((_, Halt::Fault { fault, .. })) => self.refuse(point, anyhow!(fault.message)),
                Err((_, Halt::Error(error))) => return Err(error),
            }
        }
        Ok(())
    }

    fn assess(&mut self, point: &Point) -> Result<()> {
        let is_first = self.candidates.values().all(|candidate| candidate.miss >= f64::MAX);
        let candidate = &mut self.candidates[point];
        let spent = candidate.runs as f64 / self.allowance.runs as f64;
        let (mut miss, mut standing) = (0.0, Standing::Met);
        for (goal, &bout) in self.goals.iter().zip(&self.bout_of) {
            let tally = &candidate.tallies[bout];
            // Past the first candidate, a figure that is not there is no slip of the pen.
            let read = |z| goal.read(tally, z).or_else(|error| if is_first { Err(error) } else { Ok(None) });
            let certainty = if spent >= 1.0 { LAST_CERTAINTY } else { CERTAINTY };
            let reading = read(certainty).with_context(|| format!("bad goal for {}", goal.bout))?;
            // To be in, it must end clear of the edge, so the later it is the less benefit of the doubt it gets.
            let is_hopeless = goal.standing(read(CERTAINTY * (1.0 - spent.sqrt()))?, false) == Standing::Missed;
            standing = standing.max(if is_hopeless { Standing::Missed } else { goal.standing(reading, spent >= 1.0) });
            miss += reading.map_or(1e9, |reading| goal.excess(reading.estimate.value).abs() / scale(goal));
        }
        (candidate.miss, candidate.standing) = (miss, standing);
        for tally in &mut candidate.tallies {
            tally.figures.retain(|name, _| self.goals.iter().any(|goal| split_name(&goal.figure).0 == name));
        }
        Ok(())
    }

    /// Plays it on dice that had no part in choosing it. After Ctrl-C, it gives the figures of the search, undecided.
    fn confirm(&self, point: Point, seed: u64) -> Result<Answer> {
        let values = self.space.values(&point);
        let fresh = self.measure(&self.game.vary(&values)?, seed);
        let fresh = fresh.with_context(|| format!("cannot confirm {} with --seed {seed}", spell(&values)))?;
        if !is_interrupted() {
            return Ok(Answer { point, seed, goals: fresh });
        }
        let (goals, tallies) = (self.goals.iter().zip(&self.bout_of), &self.candidates[&point].tallies);
        let goals = goals.map(|(goal, &bout)| goal.report(&tallies[bout], Standing::Undecided)).collect();
        Ok(Answer { point, seed: self.seed, goals })
    }

    /// How a version does in as many runs as any candidate may have.
    fn measure(&self, version: &R::Version, seed: u64) -> Result<Vec<GoalReport>> {
        let tallies = goal::play(self.lab, &self.bouts, version, seed, self.allowance.runs);
        let tallies = tallies.into_iter().collect::<Result<Vec<_>>>()?;
        let reports = self.goals.iter().zip(&self.bout_of).map(|(goal, &bout)| {
            let report = goal.report(&tallies[bout], Standing::Missed);
            let is_within = report.estimate.is_some_and(|Estimate { value, .. }| goal.excess(value) == 0.0);
            GoalReport { verdict: if is_within { Standing::Met } else { Standing::Missed }, ..report }
        });
        Ok(reports.collect())
    }
}

/// The miss that counts as 1, so that goals on different figures can be added up.
fn scale(goal: &Goal) -> f64 {
    match (goal.min, goal.max) {
        (Some(min), Some(max)) if min < max => max - min,
        (min, max) => min.or(max).map_or(1.0, f64::abs).max(1.0) / 20.0,
    }
}
