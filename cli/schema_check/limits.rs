//! The most that is read, and the most effort that goes into hints.

/// One schema file.
pub const MAX_SCHEMA_BYTES: u64 = 32 << 20;

/// Comparisons of names spent on suggestions for one file or declaration, after which its faults come without one.
pub const MAX_SUGGESTION_WORK: usize = 2_000_000;

/// A validator's errors in one file, counting those in branches that were not meant. The rest are not listed.
pub const MAX_ERRORS: usize = 500_000;

/// A small file is allowed fewer: this many, and some more for each of its bytes.
pub const BASE_ERRORS: usize = 20_000;
pub const ERRORS_PER_BYTE: usize = 20;
