//! Square windows of bits, one for each tile, that are worked on all at once.

use std::ops::{BitAnd, BitOr, Not};

use wide::u64x2;

use crate::content::GridKind;
use crate::grid::{Grid, Pos};

/// The size of a window of 16 x 16 tiles.
pub(super) const SMALL: usize = 2;
/// The size of a window of 32 x 32 tiles.
pub(super) const LARGE: usize = 8;

/// A square of tiles in reading order, 128 to a vector.
///
/// Nothing moves farther from the middle than `RADIUS`, which leaves the last column empty to catch the bits that
/// a shift carries from one row into the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window<const SIZE: usize>([u64x2; SIZE]);

impl<const SIZE: usize> Window<SIZE> {
    pub const SIDE: usize = (SIZE * 128).isqrt();
    pub const RADIUS: i32 = Self::SIDE as i32 / 2 - 1;
    pub const MIDDLE_BIT: usize = Self::RADIUS as usize * (Self::SIDE + 1);
    pub const EMPTY: Self = Self([u64x2::from_array([0; 2]); SIZE]);
    pub const MIDDLE: Self = {
        let (mut window, mut words) = (Self::EMPTY, [0; 2]);
        words[Self::MIDDLE_BIT / 64 % 2] = 1 << (Self::MIDDLE_BIT % 64);
        window.0[Self::MIDDLE_BIT / 128] = u64x2::from_array(words);
        window
    };

    /// As `array::from_fn`, which is not reliably inlined.
    #[inline(always)]
    pub fn of(vector: impl Fn(usize) -> u64x2) -> Self {
        let mut window = Self::EMPTY;
        for index in 0..SIZE {
            window.0[index] = vector(index);
        }
        window
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        wide::bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn corner(centre: Pos) -> Pos {
        centre.offset(-Self::RADIUS, -Self::RADIUS)
    }

    #[inline(always)]
    pub fn tile(centre: Pos, bit: usize) -> Pos {
        Self::corner(centre).offset((bit % Self::SIDE) as i32, (bit / Self::SIDE) as i32)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(u64x2::ZERO, |any, &vector| any | vector) == u64x2::ZERO
    }

    /// The opposite of `tile`.
    #[inline(always)]
    pub fn bit(centre: Pos, pos: Pos) -> i32 {
        Self::MIDDLE_BIT as i32 + i32::from(pos.y - centre.y) * Self::SIDE as i32 + i32::from(pos.x - centre.x)
    }

    /// Whether it has the tile one step from a bit.
    #[inline(always)]
    pub fn holds_beside(&self, bit: i32, (dx, dy): (i32, i32)) -> bool {
        let bit = (bit + dy * Self::SIDE as i32 + dx) as usize;
        self.words().get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 != 0)
    }

    /// Its first tile in reading order. It must have one.
    #[inline(always)]
    pub fn first(&self, centre: Pos) -> Pos {
        let index = self.words().iter().position(|&word| word != 0).unwrap_or(0);
        Self::tile(centre, index * 64 + self.words()[index].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn for_each_bit(self, mut visit: impl FnMut(usize)) {
        for index in 0..2 * SIZE {
            let mut word = self.words()[index];
            while word != 0 {
                visit(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    pub fn filter(self, centre: Pos, mut keep: impl FnMut(Pos) -> bool) -> Self {
        let mut kept = Self::EMPTY;
        let words: &mut [u64] = wide::bytemuck::cast_slice_mut(&mut kept.0);
        self.for_each_bit(|bit| words[bit / 64] |= u64::from(keep(Self::tile(centre, bit))) << (bit % 64));
        kept
    }

    #[inline(always)]
    fn sideways(self, left: Self, right: Self) -> Self {
        Self::of(|index| self.0[index] | left.0[index] >> 1 | right.0[index] << 1)
    }

    /// The second word of the vector before `index`, and the first of that at `index`.
    #[inline(always)]
    fn straddling(self, index: usize) -> u64x2 {
        let word = |index: usize, half: usize| if index < SIZE { self.0[index].to_array()[half] } else { 0 };
        u64x2::from_array([word(index.wrapping_sub(1), 1), word(index, 0)])
    }

    #[inline(always)]
    fn up(self) -> Self {
        Self::of(|index| self.0[index] >> Self::SIDE as u32 | self.straddling(index + 1) << (64 - Self::SIDE as u32))
    }

    #[inline(always)]
    fn down(self) -> Self {
        Self::of(|index| self.0[index] << Self::SIDE as u32 | self.straddling(index) >> (64 - Self::SIDE as u32))
    }

    /// The shifted rows or columns of a hex grid, in the window around `centre`.
    #[inline(always)]
    pub fn staggered(grid: Grid, centre: Pos) -> Self {
        let even_rows = u64::MAX / ((1 << Self::SIDE) + 1);
        let even = if grid.kind == GridKind::Hex { u64::MAX / 3 } else { even_rows };
        Self([u64x2::splat(if grid.stagger(Self::corner(centre)) == 1 { even } else { !even }); SIZE])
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

impl<const SIZE: usize> BitAnd for Window<SIZE> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::of(|index| self.0[index] & other.0[index])
    }
}

impl<const SIZE: usize> BitOr for Window<SIZE> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::of(|index| self.0[index] | other.0[index])
    }
}

impl<const SIZE: usize> Not for Window<SIZE> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::of(|index| !self.0[index])
    }
}
