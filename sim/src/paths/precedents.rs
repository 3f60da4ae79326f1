//! A few units meet in the same places run after run, so the tile that each question led to is worth remembering.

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
const NO_TILE: Pos = Pos::new(-1, -1);

/// Which tile is wanted, given a goal and a range.
#[derive(Clone, Copy)]
pub(super) enum Wish {
    InRange,
    Closest,
    /// The free one in range that is nearest to an enemy.
    Site,
}

/// All that the answer depends on. It is never all zeros, since somebody stands on the board.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub(super) struct Question {
    /// Two words for where everyone stands, and one for the start and the goal.
    places: [u64; 3],
    /// A byte each for the points, the movement type, the range, and the camp with the wish.
    manner: u32,
}

impl Question {
    /// `None` if it would not fit, or if zones of control make more than the board matter.
    #[inline(always)]
    pub fn new(world: &World<'_>, mover: &Mover, wish: Wish, goal: Pos, range: RangeId) -> Option<Self> {
        let [first, second]: [u64; 2] = cast(world.line_up().filter(|_| !mover.heeds_zones)?);
        let ends = cast([mover.from.word(), goal.word()]);
        let manner = [mover.points, mover.movement.0.into(), range.0.into(), (mover.camp << 2 | wish as usize) as u64];
        let fits = manner[0] | manner[1] | manner[2] <= u8::MAX.into();
        let manner = manner.iter().fold(0, |all, &part| all << 8 | part as u32);
        fits.then_some(Self { places: [first, second, ends], manner })
    }

    /// The products do not wait for one another, as the steps of a general hasher would.
    #[inline(always)]
    fn index(self) -> usize {
        let [a, b, c] = self.places;
        let [a, b, c] =
            [(a, 0), (b ^ u64::from(self.manner), 1), (c, 2)].map(|(word, at)| word.wrapping_mul(FACTORS[at]));
        (a.wrapping_add(b).wrapping_add(c) >> (u64::BITS - INDEX_BITS)) as usize
    }

    /// Word by word, since a comparison of vectors would wait for the words to reach memory.
    #[inline(always)]
    fn is(self, other: Self) -> bool {
        let (own, theirs) = (self.places, other.places);
        (own[0] ^ theirs[0]) | (own[1] ^ theirs[1]) | (own[2] ^ theirs[2]) | u64::from(self.manner ^ other.manner) == 0
    }
}

/// Aligned, so that it lies within one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Precedent {
    question: Question,
    tile: Pos,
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
        let known = self.table.get(question.index()).filter(|known| known.question.is(question))?;
        Some(Some(known.tile).filter(|&tile| tile != NO_TILE))
    }

    #[inline(always)]
    pub fn keep(&mut self, question: Question, tile: Option<Pos>) {
        match self.table.get_mut(question.index()) {
            Some(entry) => *entry = Precedent { question, tile: tile.unwrap_or(NO_TILE) },
            None if self.asked < PATIENCE => self.asked += 1,
            None => self.table.resize(1 << INDEX_BITS, Precedent::default()),
        }
    }
}
