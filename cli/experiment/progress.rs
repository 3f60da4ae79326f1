//! The progress bar, and Ctrl-C.

use std::io::IsTerminal;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Quicker work shows no bar.
const PATIENCE: Duration = Duration::from_secs(1);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C asks the work to stop, and a second one ends the process.
pub fn catch_interrupts() {
    // Without the handler, Ctrl-C just ends the process.
    _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130);
        }
    });
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

/// Runs played, of those asked for so far. The bar goes when this is dropped.
pub struct Progress {
    /// `None` unless somebody is watching.
    started: Option<Instant>,
    planned: AtomicU64,
    done: AtomicU64,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new() -> Self {
        let started = std::io::stderr().is_terminal().then(Instant::now);
        Self { started, planned: 0.into(), done: 0.into(), bar: OnceLock::new() }
    }

    /// Says that at least this many runs are still to come.
    pub fn foresee(&self, runs: u64) {
        self.planned.fetch_max(self.done().saturating_add(runs), Relaxed);
    }

    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    pub fn advance(&self, runs: u64) {
        self.done.fetch_add(runs, Relaxed);
        if let Some(elapsed) = self.started.map(|started| started.elapsed()).filter(|&elapsed| elapsed > PATIENCE) {
            let bar = self.bar.get_or_init(|| {
                let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} runs, {eta} left");
                let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
                bar.with_elapsed(elapsed).with_position(self.done()).with_finish(ProgressFinish::AndClear)
            });
            bar.set_length(self.planned.load(Relaxed));
            bar.set_position(self.done());
        }
    }
}
