//! Spreads runs over jobs. Who plays which run depends on timing, and nothing in the result does.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::limits::DEFAULT_SEED;
use super::progress::{Progress, is_interrupted};
use crate::jobs::Jobs;
use crate::runner::{Case, Halt, Runner};
use crate::tally::{Merge, Sheet, Tally};

/// A job takes about this much of one entrant's runs at a time: enough to pay for a sheet, and no wait after Ctrl-C.
const SLICE: Duration = Duration::from_millis(4);
/// Not a power of two, or a run's place in every column of its sheet would compete for the same lines of the cache.
const MOST_RUNS_IN_A_SLICE: u64 = 1000;

/// The options of everything that plays many runs.
#[derive(clap::Args, Clone, Debug)]
#[group(id = "lab-options")]
pub struct Args {
    /// Which dice to use. A run of a seed is always the same
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,

    #[command(flatten)]
    jobs: Jobs,
}

/// The same runs of one encounter or level, for one or more entrants. Each is compared with the first, run by run.
pub struct Trial<'a, V> {
    pub id: &'a str,
    /// Each is a version and a player.
    pub entrants: Vec<(&'a V, &'a str)>,
    pub seed: u64,
    pub runs: Range<u64>,
}

/// A tally for each entrant, or else what stopped the earliest run that failed, and whose it was.
pub type Played<D> = Result<Vec<Tally<D>>, (usize, Halt)>;

/// What becomes of later trials once one has halted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AfterHalt {
    Stop,
    CarryOn,
}

pub struct Lab<'r, R: Runner> {
    runner: &'r R,
    pool: rayon::ThreadPool,
    workers: Vec<Mutex<R::Worker>>,
    pub progress: Progress,
}

/// A trial in progress.
struct Bench<'a, R: Runner> {
    trial: &'a Trial<'a, R::Version>,
    next_run: AtomicU64,
    played: Mutex<Played<R::Detail>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'r, R: Runner> Lab<'r, R> {
    pub fn new(runner: &'r R, args: &Args) -> Result<Self> {
        let pool = args.jobs.start()?;
        let workers = (0..pool.current_num_threads()).map(|_| Mutex::default()).collect();
        Ok(Self { runner, pool, workers, progress: Progress::new() })
    }

    /// Maps over `items` on the lab's jobs.
    pub fn map<T: Sync, U: Send>(&self, items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
        self.pool.install(|| items.par_iter().map(&work).collect())
    }

    /// Plays the trials. After Ctrl-C it soon returns what has finished.
    pub fn play(&self, trials: &[Trial<R::Version>], after_halt: AfterHalt) -> Vec<Played<R::Detail>> {
        let size = |trial: &Trial<_>| (trial.runs.end - trial.runs.start).saturating_mul(trial.entrants.len() as u64);
        self.progress.foresee(trials.iter().map(size).fold(0, u64::saturating_add));
        let benches = trials.iter().map(|trial| Bench {
            trial,
            next_run: trial.runs.start.into(),
            played: Mutex::new(Ok(trial.entrants.iter().map(|_| Tally::default()).collect())),
        });
        let benches: Vec<Bench<R>> = benches.collect();
        let (next_bench, wanted) = (AtomicUsize::new(0), AtomicUsize::new(benches.len()));
        self.pool.broadcast(|job| {
            let worker = &mut *lock(&self.workers[job.index()]);
            // Each job keeps to trials of its own, and so keeps its caches warm, until only helping is left.
            let own = std::iter::repeat_with(|| next_bench.fetch_add(1, Relaxed)).take_while(|&at| at < benches.len());
            for index in own.chain((0..benches.len()).rev()) {
                let mut pace = 1;
                while index < wanted.load(Relaxed) && !is_interrupted() {
                    let sharers = if next_bench.load(Relaxed) < benches.len() { 1 } else { job.num_threads() };
                    let Some(runs) = benches[index].claim(pace, sharers as u64) else { break };
                    match self.play_slice(worker, &benches[index], runs) {
                        Some(next_pace) => pace = next_pace,
                        None if after_halt == AfterHalt::Stop => _ = wanted.fetch_min(index + 1, Relaxed),
                        None => {}
                    }
                }
            }
        });
        benches.into_iter().map(|bench| bench.played.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
    }

    /// Plays these runs for every entrant. Returns how many to take next, or `None` if one halted.
    fn play_slice(&self, worker: &mut R::Worker, bench: &Bench<R>, runs: Range<u64>) -> Option<u64> {
        let (&Trial { id, ref entrants, seed, .. }, started) = (bench.trial, Instant::now());
        let (count, mut first, mut has_halted) = (runs.end - runs.start, None, false);
        for (index, &(version, player)) in entrants.iter().enumerate().take_while(|_| !is_interrupted()) {
            let mut sheet = Sheet::new(runs.clone());
            sheet.runs_to_come += (bench.trial.runs.end - runs.end) / self.workers.len() as u64;
            match self.runner.play(worker, &Case { version, id, player, seed }, &mut sheet) {
                Ok(()) => {
                    let tally = sheet.tally(first.as_ref());
                    if let Ok(tallies) = &mut *lock(&bench.played) {
                        tallies[index].absorb(tally);
                    }
                    first.get_or_insert(sheet);
                }
                // A later entrant may fail in an earlier run.
                Err(halt) => {
                    bench.halt(index, halt);
                    has_halted = true;
                }
            }
            self.progress.advance(count);
        }
        let fitting =
            SLICE.as_nanos() * u128::from(count) * entrants.len() as u128 / started.elapsed().as_nanos().max(1);
        (!has_halted).then(|| (fitting as u64).clamp(1, (count * 32).min(MOST_RUNS_IN_A_SLICE)))
    }
}

impl<R: Runner> Bench<'_, R> {
    /// Takes up to `pace` runs: fewer near the end, so that all who share the trial finish together.
    fn claim(&self, pace: u64, sharers: u64) -> Option<Range<u64>> {
        let end = self.trial.runs.end;
        let after = |start: u64| end.min(start + ((end - start) / sharers).clamp(pace.div_ceil(8), pace));
        let start = self.next_run.fetch_update(Relaxed, Relaxed, |start| (start < end).then(|| after(start))).ok()?;
        Some(start..after(start))
    }

    /// Every earlier run has been claimed by now and will be played, so the earliest halt is always found.
    fn halt(&self, version: usize, halt: Halt) {
        self.next_run.store(self.trial.runs.end, Relaxed);
        let rank = |version: usize, halt: &Halt| match halt {
            Halt::Fault { run, .. } => (Some(*run), version),
            Halt::Error(_) => (None, version),
        };
        let mut played = lock(&self.played);
        if played.as_ref().err().is_none_or(|(known, earlier)| rank(version, &halt) < rank(*known, earlier)) {
            *played = Err((version, halt));
        }
    }
}
