//! An actor's way across a map. Unlike a unit's in battle, it ignores costs and other actors.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::grid::{Grid, Pos};

/// The tiles from `from` to `to` by the fewest steps over `open` ones. Each tile searched comes out of `budget`.
pub(super) fn route(
    grid: Grid,
    from: Pos,
    to: Pos,
    open: impl Fn(Pos) -> bool,
    budget: &Cell<usize>,
) -> Option<Vec<Pos>> {
    if !open(to) && from != to {
        return None;
    }
    // Searching back from the goal, nearest to the start first, keeps an open map's cost to the route's length.
    let mut onward = FxHashMap::from_iter([(to, (to, 0))]);
    let mut queue = BinaryHeap::from([Reverse((0, 0, to))]);
    while let Some(Reverse((_, _, tile))) = queue.pop() {
        budget.set(budget.get().checked_sub(1)?);
        if tile == from {
            return Some(std::iter::successors(Some(from), |&tile| (tile != to).then(|| onward[&tile].0)).collect());
        }
        let steps = onward[&tile].1 + 1;
        for next in grid.neighbours(tile).filter(|&next| grid.contains(next) && (next == from || open(next))) {
            if onward.get(&next).is_none_or(|&(_, known)| steps < known) {
                onward.insert(next, (tile, steps));
                let left = grid.distance(next, from);
                queue.push(Reverse((steps + left, left, next)));
            }
        }
    }
    None
}
