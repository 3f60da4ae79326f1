//! Keeps a small pack from growing without bound as its definitions are written out and its tables filled.

use super::Compiler;
use crate::fault::{ContentPath, Fault, Part};
use crate::grid::{Grid, Polygon};
use crate::limits::{COMPILED_BYTES, REGION_WORK};

/// About the bytes that one part of a formula takes, as a tree and as a closure.
pub(super) const FORMULA_PART: usize = 96;
/// About the bytes that one effect takes, beside its formulas.
pub(super) const EFFECT: usize = 256;

/// What has been spent so far. Once either limit is passed, nothing more is affordable or reported.
#[derive(Default)]
pub(super) struct Budget {
    bytes: usize,
    region_work: usize,
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.bytes > COMPILED_BYTES || self.region_work > REGION_WORK
    }
}

impl Compiler<'_> {
    /// Whether the pack has room for `bytes` more, which the entry at `path` is about to take.
    pub(super) fn afford(&mut self, bytes: usize, path: &ContentPath) -> bool {
        let total = self.budget.bytes.saturating_add(bytes);
        if total > COMPILED_BYTES && !self.budget.is_spent() {
            let message = format!("this takes the compiled pack past its limit of {} MiB", COMPILED_BYTES >> 20);
            let help = "each use of a formula or sequence is a copy, and each unit has room for every stat";
            self.report(Fault::error("too-large", path, message).part(Part::Key).help(Some(help.to_owned())));
        }
        self.budget.bytes = total;
        !self.budget.is_spent()
    }

    /// Whether there is time to list the tiles of `shape`.
    pub(super) fn afford_tiles(&mut self, shape: &Polygon, grid: Grid, path: &ContentPath) -> bool {
        let total = self.budget.region_work.saturating_add(shape.work(grid));
        if total > REGION_WORK {
            let message = "the pack's regions and zones are too many and too large";
            let help = format!("their tiles times their corners may come to {REGION_WORK}");
            self.report(Fault::error("too-large", path, message).part(Part::Key).help(Some(help)));
        }
        self.budget.region_work = total;
        !self.budget.is_spent()
    }
}
