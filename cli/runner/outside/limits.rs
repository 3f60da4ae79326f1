//! The limits of talking to an outside engine.

/// How long one run may take, unless `--engine-timeout` says otherwise. The first includes the game's start.
pub const DEFAULT_TIMEOUT_SECONDS: f64 = 60.0;
pub const MAX_TIMEOUT_SECONDS: f64 = 1e6;
pub const MAX_REPLY_BYTES: u64 = 1 << 20;
/// The most figures with different names, over all runs.
pub const MAX_FIGURES: usize = 10_000;
pub const MAX_NAME_BYTES: usize = 200;
/// The greatest size of a figure.
pub const MAX_FIGURE: f64 = 1e9;
/// A game that hangs this often before its first reply is given up on.
pub const MAX_HANGS_UNANSWERED: u64 = 3;
/// A report lists this many failed runs, and counts the rest.
pub const FAILURES_LISTED: usize = 10;
