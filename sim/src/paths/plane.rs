//! One bit for each tile, and square windows of such bits that are worked on all at once.

use std::ops::{BitAnd, BitOr, Not};

use crate::content::GridKind;
use crate::grid::{Grid, Pos};

/// Empty tiles around the map, so that no window needs clipping.
const MARGIN: i32 = 16;
/// The first tile of each of the four rows in a word.
const ROW_STARTS: u64 = u64::MAX / 0xffff;

/// Stored in strips 16 tiles wide, so that a 16 x 16 window is two runs of adjacent bytes.
#[derive(Clone, Debug)]
pub(crate) struct Plane {
    strip_bytes: usize,
    bytes: Vec<u8>,
}

impl Plane {
    pub fn new(grid: Grid) -> Self {
        let strip_bytes = 2 * (grid.height + 2 * MARGIN) as usize;
        Self { strip_bytes, bytes: vec![0; strip_bytes * (grid.width as usize / 16 + 4)] }
    }

    pub fn of(grid: Grid, tiles: impl Iterator<Item = Pos>) -> Self {
        let mut plane = Self::new(grid);
        tiles.for_each(|pos| plane.flip(pos));
        plane
    }

    /// The first byte of a tile's row in its strip, and its bit in that row.
    #[inline(always)]
    fn locate(&self, pos: Pos) -> (usize, usize) {
        let shifted = pos.offset(MARGIN, MARGIN);
        let (x, y) = (usize::from(shifted.x as u16), usize::from(shifted.y as u16));
        (x / 16 * self.strip_bytes + 2 * y, x % 16)
    }

    #[inline(always)]
    pub fn flip(&mut self, pos: Pos) {
        let (row, bit) = self.locate(pos);
        self.bytes[row + bit / 8] ^= 1 << (bit % 8);
    }

    /// Roughly how many units could be looked at in the time that `for_each_in_square` takes.
    #[inline]
    pub fn cost_of_square(radius: i32) -> usize {
        (radius as usize + 1) * (radius as usize / 8 + 2)
    }

    /// Visits its tiles up to `radius` rows and columns from `centre`, and perhaps some a little farther aside.
    pub fn for_each_in_square(&self, grid: Grid, centre: Pos, radius: i32, mut visit: impl FnMut(Pos)) {
        let (x, y) = centre.xy();
        let (top, bottom) = ((y - radius).max(0), (y + radius).min(grid.height - 1));
        for left in ((x - radius).max(0) & !15..=(x + radius).min(grid.width - 1)).step_by(16) {
            let rows = self.bytes[self.locate(Pos::new(left, top)).0..].as_chunks().0;
            for (y, mut row) in (top..=bottom).zip(rows.iter().map(|&row| u16::from_le_bytes(row))) {
                while row != 0 {
                    visit(Pos::new(left + row.trailing_zeros() as i32, y));
                    row &= row - 1;
                }
            }
        }
    }

    #[inline(always)]
    fn square(&self, corner: Pos) -> Window<4> {
        let (row, shift) = self.locate(corner);
        let both = &self.bytes[row..][..self.strip_bytes + 32];
        let (left, right) = (both[..32].as_chunks().0, both[self.strip_bytes..].as_chunks().0);
        let from_left = (0xffff >> shift) * ROW_STARTS;
        Window::of(|index| {
            u64::from_le_bytes(left[index]) >> shift & from_left
                | u64::from_le_bytes(right[index]) << (16 - shift) & !from_left
        })
    }

    /// The window whose middle tile is `centre`.
    #[inline(always)]
    pub fn window<const WORDS: usize>(&self, centre: Pos) -> Window<WORDS> {
        let corner = Window::<WORDS>::corner(centre);
        let square = self.square(corner);
        if Window::<WORDS>::SIDE == 16 {
            return Window::of(|index| square.0[index]);
        }
        let quarter = |dx, dy| self.square(corner.offset(dx, dy));
        let quarters = [[square, quarter(16, 0)], [quarter(0, 16), quarter(16, 16)]];
        Window::of(|index| {
            let two_rows = |side: usize| quarters[index / 8][side].0[index % 8 / 2] >> (index % 2 * 32);
            let spread = |rows: u64| rows & 0xffff | (rows & 0xffff_0000) << 16;
            spread(two_rows(0)) | spread(two_rows(1)) << 16
        })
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

    /// As `array::from_fn`, which is not reliably inlined.
    #[inline(always)]
    fn of(word: impl Fn(usize) -> u64) -> Self {
        let mut words = [0; WORDS];
        for (index, slot) in words.iter_mut().enumerate() {
            *slot = word(index);
        }
        Self(words)
    }

    #[inline(always)]
    pub fn corner(centre: Pos) -> Pos {
        centre.offset(-Self::RADIUS, -Self::RADIUS)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn tile(centre: Pos, bit: usize) -> Pos {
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
    pub fn for_each_bit(self, mut visit: impl FnMut(usize)) {
        for index in 0..WORDS {
            let mut word = self.0[index];
            while word != 0 {
                visit(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    pub fn filter(self, centre: Pos, mut keep: impl FnMut(Pos) -> bool) -> Self {
        let mut kept = Self::EMPTY;
        self.for_each_bit(|bit| kept.0[bit / 64] |= u64::from(keep(Self::tile(centre, bit))) << (bit % 64));
        kept
    }

    #[inline(always)]
    fn sideways(self, left: Self, right: Self) -> Self {
        Self::of(|index| self.0[index] | left.0[index] >> 1 | right.0[index] << 1)
    }

    #[inline(always)]
    fn up(self) -> Self {
        let next = |index: usize| if index + 1 < WORDS { self.0[index + 1] } else { 0 };
        Self::of(|index| self.0[index] >> Self::SIDE | next(index) << (64 - Self::SIDE))
    }

    #[inline(always)]
    fn down(self) -> Self {
        let previous = |index: usize| if index > 0 { self.0[index - 1] } else { 0 };
        Self::of(|index| self.0[index] << Self::SIDE | previous(index) >> (64 - Self::SIDE))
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
        Self::of(|index| self.0[index] & other.0[index])
    }
}

impl<const WORDS: usize> BitOr for Window<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::of(|index| self.0[index] | other.0[index])
    }
}

impl<const WORDS: usize> Not for Window<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::of(|index| !self.0[index])
    }
}
