//! Where exact odds give way to sampling.

/// The default [`Effort::work`](super::Effort::work): a fraction of a second.
pub const WORK: u64 = 200_000_000;
/// Running one step counts as copying this many words.
pub const WORK_OF_A_STEP: u64 = 8;
/// The words of memory that the states in hand may take.
pub const HELD_WORDS: u64 = 16 << 20;
/// The most values of one `rand` that are each tried.
pub const FACES: u64 = 100_000;
/// A state less likely than this is dropped, which ends a loop that only chance can leave.
pub const NEGLIGIBLE: f64 = 1e-30;
/// The default [`Effort::samples`](super::Effort::samples).
pub const SAMPLES: u64 = 100_000;
