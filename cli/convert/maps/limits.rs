//! The most that one map file may hold.

/// Cells in all the tile layers of one file together. Each is counted before it is decoded.
pub const MAX_CELLS: usize = 1 << 24;

/// Elements inside one another, in XML.
pub const MAX_NESTING: usize = 64;

/// Keys and values, cells apart, in a map and the files that it names. Each takes up to some 100 bytes.
pub const MAX_VALUES: usize = 8_000_000;

/// `<` and `=` in one XML file. Its parser makes room for a node or an attribute for each.
pub const MAX_XML_MARKS: usize = 8_000_000;

/// Bytes in a map, or in a tileset, template or level that it names.
pub const MAX_MAP_BYTES: u64 = 256 << 20;

/// Tests of a tile against a side of a region, over all the regions of one map.
pub const MAX_REGION_WORK: usize = 1 << 29;
