//! The most that one map file may hold.

/// Cells in all the tile layers of one file together. Each is counted before it is decoded.
pub const MAX_CELLS: usize = 1 << 24;

/// Elements inside one another, in XML.
pub const MAX_NESTING: usize = 64;

/// Bytes in a tileset, template or level that a map names.
pub const MAX_COMPANION_BYTES: u64 = 256 << 20;

/// Tests of a tile against a side of a region, over all the regions of one map.
pub const MAX_REGION_WORK: usize = 1 << 29;
