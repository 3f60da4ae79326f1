//! The most that loading accepts.

/// Lists and objects inside one another.
pub const MAX_NESTING: usize = 128;

/// Keys and values in one text that is read in place, whose slots then take 800 MB.
pub const MAX_VALUES: usize = 40_000_000;

/// Keys and values that are copied out of their text, at up to some 100 bytes each: those of a whole pack, or of one
/// file of another kind. 100,000 definitions have about 4 million.
pub const MAX_COPIED_VALUES: usize = 8_000_000;

/// Reading a file stops after this many syntax faults.
pub const MAX_SYNTAX_FAULTS: usize = 100;
