//! Limits on cutscenes.

/// The longest time that a step may be given, in seconds.
pub const MAX_SECONDS: f64 = 86_400.0;
/// The least and the greatest speed, in tiles or letters a second.
pub const SPEEDS: [f64; 2] = [0.01, 1e6];
/// The tiles searched to find all of a pack's routes.
pub const SEARCHED_TILES: usize = 10_000_000;
