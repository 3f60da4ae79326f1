//! Shortest paths over any costs and distances.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use super::calendar::Calendar;
use crate::content::GridKind;
use crate::grid::{Grid, Pos};

pub(super) const UNREACHED: u64 = u64::MAX;

/// A label for each tile, which searches only ever lower.
#[derive(Debug, Default)]
pub(super) struct Search {
    grid: Grid,
    labels: Vec<u64>,
    /// The cells to wipe, unless there are so many that wiping all is quicker.
    touched: Vec<u32>,
    queue: Calendar,
    batch: Vec<Pos>,
    heap: BinaryHeap<Reverse<Lead>>,
    /// The low bits of a label that only break ties.
    tie_bits: u32,
    /// How many tiles it has visited, ever.
    pub work: usize,
}

impl Search {
    pub fn reset(&mut self, grid: Grid, tie_bits: u32) {
        if self.grid == grid && self.touched.len() < self.labels.len() / 8 {
            self.touched.iter().for_each(|&cell| self.labels[cell as usize] = UNREACHED);
        } else {
            self.labels.clear();
            self.labels.resize(grid.cells(), UNREACHED);
        }
        self.touched.clear();
        self.queue.clear();
        (self.grid, self.tie_bits) = (grid, tie_bits);
    }

    #[inline]
    pub fn label(&self, pos: Pos) -> u64 {
        self.labels[self.grid.cell(pos)]
    }

    pub fn labels(&self) -> &[u64] {
        &self.labels
    }

    #[inline(always)]
    fn lower(&mut self, cell: usize, label: u64) -> bool {
        let old = self.labels[cell];
        if label < old {
            self.labels[cell] = label;
            if self.touched.len() < self.labels.len() / 8 {
                self.touched.push(cell as u32);
            }
        }
        label < old
    }

    /// Gives a tile this label, if that is lower than its own, for the next `spread` to carry on from.
    pub fn offer(&mut self, pos: Pos, label: u64) {
        if self.lower(self.grid.cell(pos), label) {
            self.queue.push(label >> self.tie_bits, pos);
        }
    }

    /// Dijkstra's search from the tiles offered. `visit` gets each tile with its cost, cheapest first, and says
    /// whether to step onward from it. `step` gives the cost between neighbouring cells, which is at least 1.
    #[inline(always)]
    pub fn spread(
        &mut self,
        step: impl Fn(usize, usize) -> Option<u64>,
        mut visit: impl FnMut(Pos, u64) -> ControlFlow<(), bool>,
    ) {
        let (grid, tie_bits, mut batch) = (self.grid, self.tie_bits, std::mem::take(&mut self.batch));
        'days: while let Some(cost) = self.queue.next_day(&mut batch) {
            self.work += batch.len();
            for &from in &batch {
                let (cell, label) = (grid.cell(from), self.labels[grid.cell(from)]);
                match if label >> tie_bits == cost { visit(from, cost) } else { continue } {
                    ControlFlow::Break(()) => break 'days,
                    ControlFlow::Continue(false) => continue,
                    ControlFlow::Continue(true) => {}
                }
                grid.for_each_neighbour(
                    from,
                    #[inline(always)]
                    |to| {
                        // Most neighbours are settled already, which is cheaper to see than their cost.
                        if self.labels[grid.cell(to)] > label
                            && let Some(step) = step(cell, grid.cell(to))
                            && self.lower(grid.cell(to), label + (step << tie_bits))
                        {
                            self.queue.push(cost + step, to);
                        }
                    },
                );
            }
        }
        self.queue.clear();
        self.batch = batch;
    }

    /// A*: the first of `starts` that has the cheapest walk to a goal, with that walk, if it is at most `limit`.
    /// `estimate` never passes the true walk, and is `None` where there is no way.
    pub fn seek(
        &mut self,
        grid: Grid,
        starts: &[Pos],
        limit: u64,
        cost: impl Fn(Pos) -> Option<u64>,
        estimate: impl Fn(Pos) -> Option<u64>,
        is_goal: impl Fn(Pos) -> bool,
    ) -> Option<(Pos, u64)> {
        // A label is a cost in its high part and the number of a start in its low part.
        let scale = starts.len() as u64;
        self.reset(grid, 0);
        self.heap.clear();
        let consider = |search: &mut Self, pos: Pos, label: u64| {
            let Some(rest) = (label < search.label(pos)).then(|| estimate(pos)).flatten() else { return };
            let bound = label.saturating_add(rest.saturating_mul(scale));
            if bound < limit.saturating_add(1).saturating_mul(scale) && search.lower(grid.cell(pos), label) {
                search.heap.push(Reverse(Lead::new(bound, rest, pos)));
            }
        };
        starts.iter().zip(0..).for_each(|(&pos, number)| consider(self, pos, number));
        while let Some(Reverse(lead)) = self.heap.pop() {
            let (from, label) = (lead.pos(), self.label(lead.pos()));
            if estimate(from).is_none_or(|rest| label.saturating_add(rest.saturating_mul(scale)) != lead.bound()) {
                continue;
            }
            if is_goal(from) {
                return Some((starts[(label % scale) as usize], label / scale));
            }
            self.work += 2;
            for to in grid.neighbours(from) {
                // As in `spread`, most neighbours are settled already.
                if self.label(to) > label
                    && let Some(step) = cost(to)
                {
                    consider(self, to, label.saturating_add(step.saturating_mul(scale)));
                }
            }
        }
        None
    }
}

/// A tile for A* to go on from, packed so that the heap compares it in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Lead(u128);

impl Lead {
    /// Among equal bounds, the tile nearest the goal goes first, so that open ground is crossed and not filled.
    fn new(bound: u64, rest: u64, pos: Pos) -> Self {
        let tile = u32::from(pos.y as u16) << 16 | u32::from(pos.x as u16);
        Self(u128::from(bound) << 64 | u128::from(rest.min(u32::MAX.into())) << 32 | u128::from(tile))
    }

    fn bound(self) -> u64 {
        (self.0 >> 64) as u64
    }

    fn pos(self) -> Pos {
        Pos { x: self.0 as i16, y: (self.0 >> 16) as i16 }
    }
}

impl Grid {
    /// As `neighbours`, but unrolled for the commonest grid.
    #[inline(always)]
    fn for_each_neighbour(self, pos: Pos, mut visit: impl FnMut(Pos)) {
        if self.kind == GridKind::FourWay {
            visit(pos.offset(0, -1));
            visit(pos.offset(-1, 0));
            visit(pos.offset(1, 0));
            visit(pos.offset(0, 1));
        } else {
            self.neighbours(pos).for_each(visit);
        }
    }
}
