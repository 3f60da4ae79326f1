//! One bit for each tile of a map.

use wide::bytemuck::{cast, cast_slice, pod_read_unaligned};
use wide::u16x8;

use super::window::{SMALL, Window};
use crate::grid::{Grid, Pos};

// Rows are packed into words by reading their bytes.
const _: () = assert!(cfg!(target_endian = "little"));

/// Empty tiles around the map, so that no window needs clipping.
const MARGIN: i32 = 16;

/// Stored in strips 16 tiles wide, so that a 16 x 16 window is two runs of adjacent rows.
#[derive(Clone, Debug)]
pub(crate) struct Plane {
    strip_rows: u16,
    rows: Vec<u16>,
}

impl Plane {
    pub fn new(grid: Grid) -> Self {
        let strip_rows = (grid.height + 2 * MARGIN) as u16;
        Self { strip_rows, rows: vec![0; usize::from(strip_rows) * (grid.width as usize / 16 + 4)] }
    }

    pub fn of(grid: Grid, tiles: impl Iterator<Item = Pos>) -> Self {
        let mut plane = Self::new(grid);
        tiles.for_each(|pos| plane.flip(pos));
        plane
    }

    /// A tile's row of its strip, and its bit in that row.
    #[inline(always)]
    fn locate(&self, pos: Pos) -> (usize, u32) {
        let shifted = pos.offset(MARGIN, MARGIN);
        let (x, y) = (usize::from(shifted.x as u16), usize::from(shifted.y as u16));
        (x / 16 * usize::from(self.strip_rows) + y, x as u32 % 16)
    }

    #[inline(always)]
    pub fn flip(&mut self, pos: Pos) {
        let (row, bit) = self.locate(pos);
        self.rows[row] ^= 1 << bit;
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
            let rows = &self.rows[self.locate(Pos::new(left, top)).0..];
            for (y, mut row) in (top..=bottom).zip(rows.iter().copied()) {
                while row != 0 {
                    visit(Pos::new(left + row.trailing_zeros() as i32, y));
                    row &= row - 1;
                }
            }
        }
    }

    /// The rows of the 16 x 16 square that has this corner, eight to a vector.
    #[inline(always)]
    fn square(&self, corner: Pos) -> [u16x8; 2] {
        let (row, shift) = self.locate(corner);
        let both = &self.rows[row..row + usize::from(self.strip_rows) + 16];
        let rows = |first: usize| -> [u16x8; 2] { pod_read_unaligned(cast_slice(&both[first..first + 16])) };
        let (left, right) = (rows(0), rows(self.strip_rows.into()));
        // A shift by the whole 16 is not defined, so the right strip takes two.
        let joined = |half: usize| left[half] >> shift | (right[half] << 1) << (15 - shift);
        [joined(0), joined(1)]
    }

    /// The window whose middle tile is `centre`.
    #[inline(always)]
    pub fn window<const SIZE: usize>(&self, centre: Pos) -> Window<SIZE> {
        let corner = Window::<SIZE>::corner(centre);
        let square = self.square(corner);
        if SIZE == SMALL {
            return Window::of(|index| cast(square[index]));
        }
        let quarter = |dx, dy| self.square(corner.offset(dx, dy));
        let quarters: [[[u16; 16]; 2]; 2] = cast([[square, quarter(16, 0)], [quarter(0, 16), quarter(16, 16)]]);
        Window::of(|index| {
            let ([left, right], row) = (&quarters[index / 4], index % 4 * 4);
            cast([
                left[row],
                right[row],
                left[row + 1],
                right[row + 1],
                left[row + 2],
                right[row + 2],
                left[row + 3],
                right[row + 3],
            ])
        })
    }
}
