//! `--engine`: runs played by the user's own headless game, with one copy of it for each job.

mod check;
mod family;
mod game;
mod instance;
mod limits;
mod protocol;
mod report;
mod settings;

use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashSet;

pub use self::game::{OutsideGame, Version};
use self::instance::{Instance, Silence};
use self::limits::{DEFAULT_TIMEOUT_SECONDS, MAX_FIGURES, MAX_HANGS_UNANSWERED, MAX_TIMEOUT_SECONDS};
use self::protocol::{OUTCOMES, Outcome, Reply};
pub use self::report::Failures;
use self::report::{FAILURES, Failure};
pub use self::settings::Settings;
use super::{Case, Detail, Halt, Runner};
use crate::table::printable;
use crate::tally::{Kind, Merge, Sheet, Trouble};

/// Nothing is known of a run's cost. This guess makes the default 100 runs.
const EFFORT: f64 = 6000.0;
/// How much of a garbled reply is quoted.
const QUOTED_LETTERS: usize = 80;

#[derive(clap::Args)]
#[group(id = "engine-options")]
pub struct Args {
    /// Play in your own game: a shell command that answers each line of JSON with another
    #[arg(long, value_name = "COMMAND", help_heading = "Your own engine")]
    engine: Option<String>,

    /// Count a run as hung after this long
    #[arg(long, value_name = "SECONDS", requires = "engine", help_heading = "Your own engine")]
    #[arg(default_value_t = DEFAULT_TIMEOUT_SECONDS, value_parser = parse_seconds)]
    engine_timeout: f64,
}

fn parse_seconds(text: &str) -> Result<f64> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= MAX_TIMEOUT_SECONDS);
    seconds.with_context(|| format!("expected a number of seconds above 0, and up to {MAX_TIMEOUT_SECONDS}"))
}

impl Args {
    /// The runner for encounters, if `--engine` is given.
    pub fn encounters(&self) -> Option<Outside<'_, false>> {
        self.runner(None)
    }

    pub fn levels(&self, cycles: u32) -> Option<Outside<'_, true>> {
        self.runner(Some(cycles))
    }

    fn runner<const OF_LEVELS: bool>(&self, cycles: Option<u32>) -> Option<Outside<'_, OF_LEVELS>> {
        let (command, timeout) = (self.engine.as_deref()?, Duration::from_secs_f64(self.engine_timeout));
        Some(Outside { command, timeout, cycles, has_answered: false.into(), failed: Default::default() })
    }
}

pub struct Outside<'a, const OF_LEVELS: bool> {
    command: &'a str,
    timeout: Duration,
    cycles: Option<u32>,
    has_answered: AtomicBool,
    /// How many runs have failed so far, in each of the ways of [`FAILURES`].
    failed: [AtomicU64; FAILURES.len()],
}

#[derive(Default)]
pub struct Worker {
    instance: Option<Instance>,
    figures: FxHashSet<String>,
}

/// What came of asking for one run.
enum Attempt {
    Played(Outcome, Vec<(String, Kind, i64)>),
    Failed(Failure),
    Interrupted,
}

impl<const OF_LEVELS: bool> Outside<'_, OF_LEVELS> {
    fn request(&self, case: &Case<Version>, run: u64) -> String {
        protocol::request(Failures::<OF_LEVELS>::NOUN, case, run, self.cycles)
    }

    /// The copy of the game stays in `slot` only if it has answered well.
    fn attempt(&self, slot: &mut Option<Instance>, case: &Case<Version>, run: u64) -> Result<Attempt> {
        let mut instance =
            slot.take().map_or_else(|| Instance::start(self.command), Ok).context("cannot start --engine")?;
        let failed = |trouble, message, reply| {
            Ok(Attempt::Failed(Failure { run, seed: protocol::seed_of(case.seed, run), trouble, message, reply }))
        };
        match instance.ask(&self.request(case, run), self.timeout) {
            Ok(line) => match protocol::read(&line, run, OF_LEVELS.then_some("waves_cleared")) {
                Ok(Reply::Played { outcome, figures }) => {
                    self.has_answered.store(true, Relaxed);
                    *slot = Some(instance);
                    Ok(Attempt::Played(outcome, figures))
                }
                Ok(Reply::Refused(why)) => {
                    bail!("{}", printable(&format!("the engine cannot play `{}`: {why}", case.id)))
                }
                Err(why) => {
                    instance.is_idle = false;
                    let quoted = String::from_utf8_lossy(line.trim_ascii()).chars().take(QUOTED_LETTERS).collect();
                    failed(Trouble::Garbled, why, Some(quoted))
                }
            },
            Err(Silence::Interrupted) => Ok(Attempt::Interrupted),
            Err(Silence::TimedOut) => {
                failed(Trouble::Hang, format!("no reply came in {} s", self.timeout.as_secs_f64()), None)
            }
            // A game may play one run and then end.
            Err(Silence::Ended(Some(status))) if status.success() && instance.has_answered => {
                self.attempt(slot, case, run)
            }
            Err(Silence::Ended(Some(status)))
                if matches!(status.code(), Some(126 | 127)) && !self.has_answered.load(Relaxed) =>
            {
                bail!("the shell cannot run --engine `{}` ({status})", printable(self.command))
            }
            Err(Silence::Ended(Some(status))) => failed(Trouble::Crash, format!("the game ended with {status}"), None),
            Err(Silence::Ended(None)) => failed(Trouble::Crash, "the game closed its output".to_owned(), None),
        }
    }

    /// Says so at once when a run first fails in some way, since the results may be hours off.
    fn warn(&self, case: &Case<Version>, failure: &Failure) -> Result<()> {
        let way = FAILURES.iter().position(|way| way.0 == failure.trouble).unwrap_or(0);
        let count = self.failed[way].fetch_add(1, Relaxed) + 1;
        if count == 1 {
            let warning =
                format!("run {} of `{}`, with seed {}, is left out: {failure}", failure.run, case.id, failure.seed);
            _ = std::io::stderr().write_all(format!("warning: {}\n", printable(&warning)).as_bytes());
        }
        ensure!(
            failure.trouble != Trouble::Hang || count < MAX_HANGS_UNANSWERED || self.has_answered.load(Relaxed),
            "the engine has hung on each run so far; end each reply with a newline and flush it, or raise --engine-timeout"
        );
        Ok(())
    }

    fn fill(&self, worker: &mut Worker, case: &Case<Version>, sheet: &mut Sheet<Failures<OF_LEVELS>>) -> Result<()> {
        let outcomes = OUTCOMES.map(|(outcome, rate, _)| (outcome, sheet.column(rate, Kind::Rate)));
        let failures = FAILURES.map(|(trouble, rate, _)| (trouble, sheet.column(rate, Kind::Rate)));
        for run in sheet.runs() {
            let trouble = match self.attempt(&mut worker.instance, case, run)? {
                Attempt::Interrupted => {
                    sheet.cut_short(run);
                    break;
                }
                Attempt::Failed(failure) => {
                    self.warn(case, &failure)?;
                    let trouble = failure.trouble;
                    sheet.incident(run, trouble, failure.message.clone(), Vec::new(), false);
                    sheet.detail.absorb(Failures(vec![failure]));
                    Some(trouble)
                }
                Attempt::Played(outcome, figures) => {
                    outcomes.iter().for_each(|&(which, column)| sheet.set(column, run, which == outcome));
                    for (name, kind, value) in figures {
                        let column = sheet.column(name.as_str(), kind);
                        sheet.set(column, run, value);
                        worker.figures.insert(name);
                        ensure!(worker.figures.len() <= MAX_FIGURES, "the engine has named over {MAX_FIGURES} figures");
                    }
                    let troubles = [(Outcome::Runaway, Trouble::Runaway), (Outcome::Stalled, Trouble::Stall)];
                    for (_, trouble) in troubles.into_iter().filter(|&(which, _)| which == outcome) {
                        sheet.incident(run, trouble, "the game says so".to_owned(), Vec::new(), false);
                    }
                    None
                }
            };
            failures.iter().for_each(|&(which, column)| sheet.set(column, run, Some(which) == trouble));
        }
        Ok(())
    }
}

impl<const OF_LEVELS: bool> Runner for Outside<'_, OF_LEVELS> {
    type Version = Version;
    type Worker = Worker;
    type Detail = Failures<OF_LEVELS>;

    fn play(&self, worker: &mut Worker, case: &Case<Version>, sheet: &mut Sheet<Self::Detail>) -> Result<(), Halt> {
        self.fill(worker, case, sheet).map_err(Halt::Error)
    }

    fn effort(&self, _: &Case<Version>) -> f64 {
        EFFORT
    }

    /// The command is left out, since each machine may keep the game in another place.
    fn options(&self) -> String {
        self.cycles.map_or_else(String::new, |cycles| format!("--cycles {cycles}"))
    }

    fn how_to_repeat(&self, case: &Case<Version>, run: u64) -> Option<String> {
        Some(format!("to see one, send the game {}", self.request(case, run)))
    }
}
