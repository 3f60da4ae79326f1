//! The limits of one call, which keep it from running on for as long as a level might.

/// The most ticks that [`Match::advance`](super::Match::advance) lets pass.
pub const TICKS_IN_A_CALL: u64 = 100_000;
/// The most ticks at which something happens that [`Match::advance_to_turn`](super::Match::advance_to_turn) visits.
pub const JUMPS_IN_A_CALL: u32 = 100_000;
/// The longest save that is read.
pub const SAVE_BYTES: usize = 64 << 20;
