//! How large and deep translation files may be.

/// The largest language, font or code file.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// How deep ICU messages, plural formulas and strings within code strings may nest.
pub const MAX_NESTING: usize = 32;

/// The most forms that a PO entry may have.
pub const MAX_PLURAL_FORMS: usize = 16;

/// The longest plural formula, in bytes.
pub const MAX_FORMULA_BYTES: usize = 1000;

/// The longest placeholder or tag, in bytes. Anything longer is prose.
pub const MAX_TOKEN_BYTES: usize = 300;

/// The most placeholders and tags in one line.
pub const MAX_TOKENS: usize = 2000;

/// How many rows may stand above a CSV file's header.
pub const MAX_TITLE_ROWS: usize = 20;
