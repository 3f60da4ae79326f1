//! A few units meet in the same places run after run, so the stop that each question led to is worth remembering.

use wide::bytemuck::cast;

use super::Mover;
use crate::grid::Pos;
use crate::ids::RangeId;
use crate::state::World;

/// The table has this many bits of index, which makes it 512 KiB.
const INDEX_BITS: u32 = 14;
/// So many questions come before the table is made, since a job of a few runs would not earn its cost.
const PATIENCE: usize = 1024;
/// Any odd numbers with no pattern will do.
const FACTORS: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

/// Which stop is wanted, given a goal and a range.
#[derive(Clone, Copy)]
pub(super) enum Wish {
    InRange,
    Closest,
}

/// All that the answer depends on. It is never all zeros, since somebody stands on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Question([u64; 3]);

impl Question {
    /// `None` if it would not fit, or if zones of control make more than the board matter.
    #[inline(always)]
    pub fn new(world: &World<'_>, mover: &Mover, wish: Wish, goal: Pos, range: RangeId) -> Option<Self> {
        let line_up = world.line_up().filter(|_| !mover.heeds_zones)?;
        let ends = [world.grid.cell(mover.from) << 1 | mover.camp, world.grid.cell(goal) << 1 | wish as usize];
        let kinds = u16::from_le_bytes([mover.movement.0.try_into().ok()?, range.0.try_into().ok()?]);
        let journey = [ends[0] as u16, ends[1] as u16, mover.points.try_into().ok()?, kinds];
        let [first, second]: [u64; 2] = cast(line_up);
        Some(Self([first, second, cast(journey)]))
    }

    /// The products do not wait for one another, as the steps of a general hasher would.
    #[inline(always)]
    fn index(self) -> usize {
        let [a, b, c] = [0, 1, 2].map(|word| self.0[word].wrapping_mul(FACTORS[word]));
        (a.wrapping_add(b).wrapping_add(c) >> (u64::BITS - INDEX_BITS)) as usize
    }
}

/// Aligned, so that it lies within one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Precedent {
    question: Question,
    stop: Option<Pos>,
}

/// The latest answer for each index.
#[derive(Debug, Default)]
pub(super) struct Precedents {
    table: Vec<Precedent>,
    asked: usize,
}

impl Precedents {
    #[inline(always)]
    pub fn find(&self, question: Question) -> Option<Option<Pos>> {
        self.table.get(question.index()).filter(|known| known.question == question).map(|known| known.stop)
    }

    #[inline(always)]
    pub fn keep(&mut self, question: Question, stop: Option<Pos>) {
        match self.table.get_mut(question.index()) {
            Some(entry) => *entry = Precedent { question, stop },
            None if self.asked < PATIENCE => self.asked += 1,
            None => self.table.resize(1 << INDEX_BITS, Precedent::default()),
        }
    }
}
