//! Reads a formula as a whole number plus whole multiples of its other parts.

use super::expr::{Binary, Expr, Unary};

/// With this many of the largest stats, and factors up to the next, a sum still fits.
pub(super) const MOST_STATS: usize = 3;
const LARGEST_FACTOR: i64 = 128;

/// A sum that is being put together. It is worked out in whole numbers, so past 2⁵³ it is more exact than floats.
pub(super) trait Sum: Default {
    fn constant(&mut self) -> &mut i64;

    /// `None` for a part that it has no place for.
    fn add_multiple(&mut self, part: &Expr, factor: i64) -> Option<()>;

    fn of(expr: &Expr) -> Option<Self> {
        let mut sum = Self::default();
        sum.add(expr, 1)?;
        Some(sum)
    }

    fn difference(a: &Expr, b: &Expr) -> Option<Self> {
        let mut sum = Self::of(a)?;
        sum.add(b, -1)?;
        Some(sum)
    }

    fn add(&mut self, expr: &Expr, factor: i64) -> Option<()> {
        let small = |number: f64| (f64::from(number as i32) == number).then_some(number as i64);
        match *expr {
            _ if factor.abs() > LARGEST_FACTOR => return None,
            Expr::Number(number) => *self.constant() += small(number)? * factor,
            Expr::Unary(Unary::Negate, ref part) => self.add(part, -factor)?,
            Expr::Binary(op @ (Binary::Add | Binary::Subtract), ref parts) => {
                self.add(&parts[0], factor)?;
                self.add(&parts[1], if op == Binary::Add { factor } else { -factor })?;
            }
            Expr::Binary(Binary::Multiply, ref parts) => {
                let (by, part) = Expr::beside_constant(parts)?;
                self.add(part, factor * small(by)?)?;
            }
            _ => self.add_multiple(expr, factor)?,
        }
        Some(())
    }
}
