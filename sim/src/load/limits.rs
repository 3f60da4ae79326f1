//! The most that loading accepts.

/// Lists and objects inside one another.
pub const MAX_NESTING: usize = 128;

/// Reading a file stops after this many syntax faults.
pub const MAX_SYNTAX_FAULTS: usize = 100;
