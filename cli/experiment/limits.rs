//! The limits and defaults of experiments.

pub const MAX_RUNS: u64 = 1_000_000_000_000;
pub const MAX_SHARDS: u64 = 100_000;
/// The most variants in one grid.
pub const MAX_VARIANTS: u64 = 10_000;
/// The most values in one range of `--vary`.
pub const MAX_RANGE_VALUES: u64 = 1_000_000_000;

pub const DEFAULT_SEED: u64 = 1;
/// Where `--precision` gives up, unless `--runs` says otherwise.
pub const PRECISION_RUNS: u64 = 100_000_000;
/// Where `check` calls an expectation undecided, unless `--runs` says otherwise.
pub const CHECK_RUNS: u64 = 200_000;
/// The most runs in which `check` looks for runaways and stalls alone.
pub const SCREENING_RUNS: u64 = 1000;
/// The most runs that `tune` gives one candidate, unless a narrow goal needs more.
pub const TUNING_RUNS: u64 = 20_000;
