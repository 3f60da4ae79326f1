//! What keeps a page small and quick, whatever it reports on.

/// For a whole page. The limits below keep ordinary content well under it.
pub const PAGE_BYTES: usize = 4 << 20;
/// For all of a page's boards and replays together.
pub const BOARD_BYTES: usize = 1_300_000;
/// For one replay among others.
pub const FILM_BYTES: usize = 350_000;
/// For the one replay of `replay --html`.
pub const LONE_FILM_BYTES: usize = 1_700_000;
/// The replays of one encounter or level.
pub const FILMS: usize = 6;
/// The lines of the log, the marks on the board and the AI's steps that one frame keeps, each.
pub const FRAME_ITEMS: usize = 40;
/// The characters in one of those lines, or in one part of a fault.
pub const LINE_CHARACTERS: usize = 300;
/// The characters in a page's answer, or in a note.
pub const PROSE_CHARACTERS: usize = 2000;
/// A range or a cone with more stretches of tiles than this is not drawn.
pub const AREA_STRETCHES: usize = 400;
/// The longest side of the part of a map that is drawn.
pub const SCENE_SIDE: i32 = 256;
/// On a longer side than this, a heat map counts blocks of tiles.
pub const HEAT_SIDE: i32 = 48;

/// The encounters or levels, for each player, that get a section of their own.
pub const SECTIONS: usize = 12;
pub const TABLE_ROWS: usize = 100;
/// For a table of all encounters, levels or languages.
pub const OVERVIEW_ROWS: usize = 1000;
/// For all of a page's grids of variants together.
pub const GRID_CELLS: usize = 1500;
pub const CURVE_POINTS: usize = 200;
pub const HISTOGRAM_BARS: i64 = 40;
pub const CHAINS: usize = 20;
/// The links that a chain's diagram draws.
pub const RING_LINKS: usize = 6;
pub const FAULTS: usize = 500;

/// The time that one pass over all of a page's samples should take, going by each runner's guess.
pub const SAMPLE_MICROSECONDS: f64 = 40_000.0;
pub const SAMPLE_RUNS: u64 = 2000;
/// A section that has nothing else to go by gets at least this many, if they should fit in that time.
pub const FEWEST_SAMPLE_RUNS: u64 = 10;
pub const SLOW_SAMPLE_MICROSECONDS: f64 = 600_000.0;
/// A heat map takes no more runs once it has seen this many turns.
pub const SAMPLE_TURNS: u64 = 400_000;
