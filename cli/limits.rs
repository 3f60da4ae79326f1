//! Limits that hold in every command. `docs/limits.md` states these, and those of each area, for users.

/// The largest file that any command reads whole.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// Threads that `--jobs` may ask for.
pub const MAX_JOBS: u64 = 1024;
