//! The engine's limits and defaults. `docs/limits.md` states them for users.

/// The longest side of a map, in tiles.
pub const MAP_SIDE: usize = 4096;
/// The most tiles in a map.
pub const MAP_TILES: usize = 2048 * 2048;
pub const REGIONS_IN_A_MAP: usize = 1024;
pub const REGION_CORNERS: usize = 256;
/// Stats and amounts stay within this size, up to which a formula's numbers are exact.
pub const WHOLE_NUMBER: i64 = 1 << 53;
pub const TERRAIN_COST: i64 = u32::MAX as i64;
pub const ROUNDS: i64 = 1_000_000;
pub const GENERATIONS: i64 = 10_000_000;
pub const UNITS: i64 = 10_000_000;
pub const STEPS_IN_A_TURN: i64 = 1_000_000_000;
/// Stats and traits together.
pub const STATS: usize = 1000;

pub const FORMULA_BYTES: usize = 20_000;
/// How deeply formulas, sequences, AI lists and `extends` may nest.
pub const NESTING: usize = 100;
/// The longest chain of operations in a formula, such as the terms of one sum.
pub const FORMULA_HEIGHT: usize = 400;
/// The parts of one formula, list of effects or AI list, once all that it names is written out.
pub const EXPANDED_PARTS: usize = 20_000;
/// A whole pack's maps, tables, units, formulas and effects, once compiled.
pub const COMPILED_BYTES: usize = 512 << 20;
/// Tests of a tile against a side of a region, over all of a pack's regions and zones.
pub const REGION_WORK: usize = 1 << 29;

/// The memory, in bytes, that one [`Battle`](crate::Battle) spends on each of its two kinds of remembered route.
pub const ROUTE_CACHE_BYTES: usize = 128 << 20;
/// Past this, a battle remembers no more decisions. [`Playbooks`](crate::Playbooks) holds twice as much in all.
pub const PLAYBOOK_BYTES: usize = 4 << 20;

pub const DEFAULT_ROUNDS: i64 = 100;
pub const DEFAULT_GENERATIONS: i64 = 32;
pub const DEFAULT_UNITS: i64 = 20_000;
pub const DEFAULT_STEPS: i64 = 100_000;
/// Added to a turn's step budget for each unit, so that a crowd does not pass for a loop.
pub const STEPS_FOR_EACH_UNIT: u64 = 100;

pub const TICKS_IN_A_ROUND: i64 = 10_000;
/// The longest break, duel, memory or other setting in ticks.
pub const TICKS_OF_A_SETTING: i64 = 1_000_000;
/// The longest that a step or a formula keeps a unit busy, or a timer running.
pub const TICKS: i64 = 1_000_000_000;
pub const CYCLES: u32 = 1_000_000;
pub const WAVE_DISTANCE: i64 = 1_000_000;
/// The most enemies from one entry of a subwave.
pub const ENTRANTS: i64 = 10_000;
pub const PERIMETER_SLOTS: i64 = 64;

pub const DEFAULT_TICKS_IN_A_ROUND: i64 = 60;
/// By default, this many waits fill a round.
pub const WAITS_IN_A_ROUND: u64 = 10;
pub const DEFAULT_DUEL_GAP: i64 = 4;
