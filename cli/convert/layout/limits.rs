//! Limits on layouts, and on the work of reading text with one.

/// The `format` that layouts carry.
pub const FORMAT: u32 = 1;
/// Pieces being read inside one another. A nested block of commands takes about six.
pub const MAX_DEPTH: usize = 600;
/// The size of a layout file.
pub const MAX_LAYOUT_BYTES: u64 = 1 << 20;
/// Names in `define`.
pub const MAX_DEFINITIONS: usize = 1000;
/// Parts in a name such as `stats.hp`.
pub const MAX_NAME_PARTS: usize = 16;
/// The highest position in a name such as `range.1`.
pub const MAX_INDEX: u32 = 999;
/// Mistakes reported for one file, after which reading stops.
pub const MAX_MISTAKES: usize = 100;
/// Memory for the rows of a large table until they are written. The rest are read a second time.
pub const MAX_KEPT_BYTES: usize = 512 << 20;
/// Memory for what has been read, in any file but a plain table.
pub const MAX_HELD_BYTES: usize = 1 << 30;
/// The length of a line. Memory is counted between lines.
pub const MAX_LINE_BYTES: usize = 16 << 20;
/// Cells in a table's row.
pub const MAX_COLUMNS: usize = 1_000_000;
/// Lines that are looked at to work out a file's shape.
pub const SAMPLE_LINES: usize = 2000;
/// No more of them are taken after this much text, since each of their cells is held.
pub const SAMPLE_BYTES: usize = 16 << 20;

/// Steps allowed for one file. Each piece may be tried everywhere, but backtracking may not multiply that.
pub fn steps(bytes: usize, pieces: usize) -> usize {
    bytes.saturating_mul(32 + pieces).saturating_add(1_000_000)
}
