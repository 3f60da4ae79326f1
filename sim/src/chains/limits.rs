//! How hard the analysis tries. Past any of these a chain is `unproven`, or its bound is looser; never wrong.

/// The longest period, in rounds, of a condition such as "every third round".
pub const LONGEST_PERIOD: u64 = 10_000;
/// The longest such period that bounds take into account.
pub const LONGEST_BOUNDING_PERIOD: u64 = 120;
/// How many ways to spend its stats are followed for one unit, before they are lumped together.
pub const WAYS_TO_SPEND: usize = 2000;
/// The births that are told apart, shared among all cycles, and the least for each.
pub const BIRTHS: usize = 2_000_000;
pub const BIRTHS_FOR_EACH_CYCLE: usize = 1000;
/// Working out a whole life costs as much as this many births.
pub const BIRTHS_IN_A_LIFE: usize = 10;
/// The same for stats that a kind of unit inherits from itself, changed. Those may drift for ever.
pub const BIRTHS_IN_A_DRIFT: usize = 1000;
/// The moves tried in arenas, shared among all suspects, and the least for each unit of one. A move counts once
/// for each unit in the arena.
pub const MOVES: usize = 30_000;
pub const MOVES_FOR_EACH_UNIT: usize = 200;
/// The rounds, skipped turns and timers that may pass in an arena before someone must have a turn.
pub const STEPS_TO_A_TURN: usize = 2000;
/// How many cycles are reported of one tangle.
pub const CYCLES_IN_A_TANGLE: usize = 12;
/// The most kinds of unit in an arena whose whole board must come round again.
pub const KINDS_ON_A_BOARD: usize = 200;
/// The longest range, in tiles, that an arena makes room for.
pub const LONGEST_RANGE: i32 = 100;
/// The turns played in the pack's own encounters, in all, to find runs that show its chains.
pub const TURNS_OF_SAMPLING: u64 = 100_000;
pub const RUNS_OF_SAMPLING: u64 = 20;
/// The effects run in search of loops inside one turn, shared among all events, and the least for each.
pub const LOOP_STEPS: u64 = 200_000;
pub const LOOP_STEPS_FOR_EACH_EVENT: u64 = 100;
