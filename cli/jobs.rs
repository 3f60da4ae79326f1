//! The `--jobs` option.

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::limits::MAX_JOBS;

/// Formulas, AI lists and layouts nest, and are worked out by recursion.
const STACK_BYTES: usize = 16 << 20;

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Jobs {
    /// How many threads to work with. It never changes a result [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_JOBS))]
    jobs: Option<u64>,
}

impl Jobs {
    pub fn start(self) -> Result<ThreadPool> {
        let pool = ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0) as usize).stack_size(STACK_BYTES);
        pool.build().context("cannot start the jobs")
    }
}
