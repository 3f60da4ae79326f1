//! The steps that a look-up takes. It is compiled once for each set of them, so that it need not test for each.

/// A set of steps, as bits.
pub(crate) type Shape = usize;

/// Its key has readings that no portrait shows.
pub(super) const READS_MORE: Shape = 1;
/// Its entry leads to a page.
pub(super) const PAGED: Shape = 2;
pub(super) const ROLLS: Shape = 4;

/// The version for a shape of a function that is generic over them.
macro_rules! for_shape {
    ($shape:expr, $($name:ident)::+) => {
        (&[
            $($name)::+::<0>,
            $($name)::+::<1>,
            $($name)::+::<2>,
            $($name)::+::<3>,
            $($name)::+::<4>,
            $($name)::+::<5>,
            $($name)::+::<6>,
            $($name)::+::<7>,
        ])[$shape % 8]
    };
}
pub(crate) use for_shape;
