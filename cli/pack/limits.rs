//! The most that the command line reads of a pack.

/// All of a pack's files together.
pub const MAX_PACK_BYTES: u64 = 128 << 20;

/// Their keys and values, on which memory depends. 100,000 definitions have about half as many.
pub const MAX_PACK_VALUES: usize = 8_000_000;
