//! One job's remembered routes.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use tiltyard_sim::ids::MapId;
use tiltyard_sim::{Pack, Paths};

/// Caches are kept for as many versions as have this many tiles between them.
const TILES_REMEMBERED: usize = 1 << 16;
/// Even the cache of a tiny map can take half a megabyte.
const MOST_CACHES: usize = 64;

/// Versions take turns every few milliseconds, and a [`Paths`] empties itself when the ground differs. So versions
/// with other maps, costs or ranges each keep their own.
#[derive(Default)]
pub struct Routes {
    id: String,
    /// The last to be used is last.
    caches: Vec<(u64, Paths)>,
}

impl Routes {
    /// The warmest cache for an encounter or level. Any would give the same results.
    pub fn suited_to(&mut self, id: &str, pack: &Pack, map: MapId) -> &mut Paths {
        if self.id != id {
            id.clone_into(&mut self.id);
            self.caches.drain(..self.caches.len().saturating_sub(1));
        }
        let (map, costs) = (&pack.maps[map], pack.costs.values().as_slice());
        let ranges: Vec<_> = pack.ranges.values().map(|range| (range.low, range.high)).collect();
        let ground = FxBuildHasher.hash_one((&map.cells, costs, ranges, pack.names.regions.len()));
        let is_full = self.caches.len() >= (TILES_REMEMBERED / map.cells.len()).clamp(2, MOST_CACHES);
        let index = self.caches.iter().position(|(known, _)| *known == ground).or(is_full.then_some(0));
        let paths = index.map(|index| self.caches.remove(index).1).unwrap_or_default();
        &mut self.caches.push_mut((ground, paths)).1
    }
}
