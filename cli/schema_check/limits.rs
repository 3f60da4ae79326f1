//! The most that is read, and the most effort that goes into hints.

/// One JSON file.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// One schema file.
pub const MAX_SCHEMA_BYTES: u64 = 32 << 20;

/// Comparisons of names spent on suggestions for one declaration, after which its faults come without one.
pub const MAX_SUGGESTION_WORK: usize = 2_000_000;
