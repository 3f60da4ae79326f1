//! Which way a formula's value goes as one of its inputs rises.

use super::{Binary, Expr, Given, Unary};

/// `Falls` and `Rises` allow for stretches that are level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    Flat,
    Falls,
    Rises,
    Unknown,
}

impl Trend {
    pub fn of(expr: &Expr, input: Given) -> Self {
        let of = |part| Self::of(part, input);
        match *expr {
            _ if !expr.any(&mut |part| *part == Expr::Given(input)) => Self::Flat,
            Expr::Given(_) => Self::Rises,
            Expr::Unary(Unary::Floor | Unary::Ceil, ref part) | Expr::Site(_, ref part) => of(part),
            Expr::Unary(Unary::Negate, ref part) => of(part).times(-1.0),
            Expr::Binary(op, ref parts) => match (op, &**parts) {
                (Binary::Add | Binary::Min | Binary::Max, [a, b]) => of(a).beside(of(b)),
                (Binary::Subtract, [a, b]) => of(a).beside(of(b).times(-1.0)),
                (Binary::Multiply, [Expr::Number(factor), part])
                | (Binary::Multiply | Binary::Divide | Binary::FloorDivide, [part, Expr::Number(factor)]) => {
                    of(part).times(*factor)
                }
                _ => Self::Unknown,
            },
            _ => Self::Unknown,
        }
    }

    fn times(self, factor: f64) -> Self {
        match self {
            Self::Falls if factor < 0.0 => Self::Rises,
            Self::Rises if factor < 0.0 => Self::Falls,
            _ => self,
        }
    }

    fn beside(self, other: Self) -> Self {
        match (self, other) {
            (Self::Flat, trend) | (trend, Self::Flat) => trend,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }
}
