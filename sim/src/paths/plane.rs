//! One bit for each tile, and square windows of such bits that are worked on all at once.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

use crate::content::GridKind;
use crate::grid::{Grid, Pos};

/// Empty tiles around the map, so that no window needs clipping.
const MARGIN: i32 = 16;

/// Stored in strips 16 tiles wide, so that a 16 x 16 window is two runs of adjacent words.
#[derive(Clone, Debug)]
pub(crate) struct Plane {
    rows: usize,
    strips: Vec<u16>,
}

impl Plane {
    pub fn new(grid: Grid) -> Self {
        let rows = (grid.height + 2 * MARGIN) as usize;
        Self { rows, strips: vec![0; rows * (grid.width as usize / 16 + 4)] }
    }

    pub fn of(grid: Grid, tiles: impl Iterator<Item = Pos>) -> Self {
        let mut plane = Self::new(grid);
        tiles.for_each(|pos| plane.flip(pos));
        plane
    }

    #[inline]
    fn locate(&self, pos: Pos) -> (usize, u32) {
        let (x, y) = pos.offset(MARGIN, MARGIN).xy();
        ((x >> 4) as usize * self.rows + y as usize, x as u32 & 15)
    }

    #[inline]
    pub fn flip(&mut self, pos: Pos) {
        let (word, bit) = self.locate(pos);
        self.strips[word] ^= 1 << bit;
    }

    #[inline(always)]
    fn square(&self, corner: Pos) -> [u16; 16] {
        let (word, shift) = self.locate(corner);
        let (left, right) = (&self.strips[word..word + 16], &self.strips[word + self.rows..word + self.rows + 16]);
        from_fn(|row| left[row] >> shift | (right[row] << 1) << (15 - shift))
    }

    /// The window whose middle tile is `centre`.
    #[inline(always)]
    pub fn window<const WORDS: usize>(&self, centre: Pos) -> Window<WORDS> {
        let corner = Window::<WORDS>::corner(centre);
        let word = |parts: [u16; 4]| parts.iter().rev().fold(0, |word, &part| word << 16 | u64::from(part));
        if Window::<WORDS>::SIDE == 16 {
            let rows = self.square(corner);
            return Window(from_fn(|index| word(from_fn(|part| rows[index * 4 + part]))));
        }
        let halves = [0, 16].map(|dy| [0, 16].map(|dx| self.square(corner.offset(dx, dy))));
        Window(from_fn(|index| word(from_fn(|part| halves[index / 8][part % 2][index % 8 * 2 + part / 2]))))
    }
}

/// A square of tiles in reading order: 16 x 16 in 4 words, or 32 x 32 in 16.
///
/// Nothing moves farther from the middle than `RADIUS`, which leaves the last column empty to catch the bits that
/// a shift carries from one row into the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Window<WORDS> {
    pub const SIDE: usize = (WORDS * 64).isqrt();
    pub const RADIUS: i32 = Self::SIDE as i32 / 2 - 1;
    pub const EMPTY: Self = Self([0; WORDS]);
    pub const MIDDLE: Self = {
        let (mut words, bit) = ([0; WORDS], Self::RADIUS as usize * (Self::SIDE + 1));
        words[bit / 64] = 1 << (bit % 64);
        Self(words)
    };

    #[inline(always)]
    pub fn corner(centre: Pos) -> Pos {
        centre.offset(-Self::RADIUS, -Self::RADIUS)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    fn tile(centre: Pos, bit: usize) -> Pos {
        Self::corner(centre).offset((bit % Self::SIDE) as i32, (bit / Self::SIDE) as i32)
    }

    /// Its first tile in reading order. It must have one.
    #[inline(always)]
    pub fn first(self, centre: Pos) -> Pos {
        let filled = self.0.iter().enumerate().fold(0u32, |set, (index, &word)| set | u32::from(word != 0) << index);
        let index = filled.trailing_zeros() as usize % WORDS;
        Self::tile(centre, index * 64 + self.0[index].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn for_each(self, centre: Pos, mut visit: impl FnMut(Pos)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(Self::tile(centre, index * 64 + word.trailing_zeros() as usize));
                word &= word - 1;
            }
        }
    }

    pub fn filter(self, centre: Pos, mut keep: impl FnMut(Pos) -> bool) -> Self {
        let (mut kept, corner) = (Self::EMPTY, Self::corner(centre));
        self.for_each(centre, |pos| {
            let bit = (pos.y - corner.y) as usize * Self::SIDE + (pos.x - corner.x) as usize;
            kept.0[bit / 64] |= u64::from(keep(pos)) << (bit % 64);
        });
        kept
    }

    #[inline(always)]
    fn sideways(self, left: Self, right: Self) -> Self {
        Self(from_fn(|index| self.0[index] | left.0[index] >> 1 | right.0[index] << 1))
    }

    #[inline(always)]
    fn up(self) -> Self {
        let next = |index: usize| if index + 1 < WORDS { self.0[index + 1] } else { 0 };
        Self(from_fn(|index| self.0[index] >> Self::SIDE | next(index) << (64 - Self::SIDE)))
    }

    #[inline(always)]
    fn down(self) -> Self {
        let previous = |index: usize| if index > 0 { self.0[index - 1] } else { 0 };
        Self(from_fn(|index| self.0[index] << Self::SIDE | previous(index) >> (64 - Self::SIDE)))
    }

    /// The shifted rows or columns of a hex grid, in the window around `centre`.
    #[inline(always)]
    pub fn staggered(grid: Grid, centre: Pos) -> Self {
        let even_rows = u64::MAX / ((1 << Self::SIDE) + 1);
        let even = if grid.kind == GridKind::Hex { u64::MAX / 3 } else { even_rows };
        Self([if grid.stagger(Self::corner(centre)) == 1 { even } else { !even }; WORDS])
    }

    /// Its tiles' neighbours.
    #[inline(always)]
    pub fn grown(self, kind: GridKind, staggered: Self) -> Self {
        let upright = self.up() | self.down();
        match kind {
            GridKind::FourWay => upright.sideways(self, self),
            GridKind::EightWay => upright.sideways(self | upright, self | upright),
            GridKind::Hex => {
                let slanted = self | (self & staggered).down() | (self & !staggered).up();
                upright.sideways(slanted, slanted)
            }
            GridKind::HexRows => upright.sideways(self | upright & staggered, self | upright & !staggered),
        }
    }
}

impl<const WORDS: usize> BitAnd for Window<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const WORDS: usize> BitOr for Window<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl<const WORDS: usize> Not for Window<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(from_fn(|index| !self.0[index]))
    }
}
