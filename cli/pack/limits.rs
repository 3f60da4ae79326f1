//! The most that the command line reads of a pack.

/// All of a pack's files together.
pub const MAX_PACK_BYTES: u64 = 128 << 20;
