//! How a formula behaves as a counter, such as `round`, grows for ever.

use super::limits::LONGEST_PERIOD;
use super::span::Span;
use crate::formula::{Binary, Expr, Field, Global, Subject, Unary};
use crate::limits::WHOLE_NUMBER;

/// A slope smaller than this is a rounding error, as in `round // 3 * 3 - round`.
const FLAT: f64 = 1e-13;

/// Something that only ever counts up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    Round,
    Generation,
    Turns,
}

impl Counter {
    fn is(self, leaf: &Expr) -> bool {
        match self {
            Self::Round => matches!(leaf, Expr::Global(Global::Round)),
            Self::Generation => matches!(leaf, Expr::Field(_, Field::Generation)),
            Self::Turns => matches!(leaf, Expr::Field(_, Field::Turns)),
        }
    }

    pub fn is_read_by(self, expr: &Expr) -> bool {
        expr.any(&mut |part| self.is(part))
    }
}

/// Once the counter has reached `from`, everything repeats with this `period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rhythm {
    pub from: u64,
    pub period: u64,
}

pub fn common_multiple(a: u64, b: u64) -> u64 {
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    a / divisor * b
}

impl Rhythm {
    pub const STILL: Self = Self { from: 0, period: 1 };

    /// The rhythm of a formula's value, or of the values that its dice allow. `None` if it may never repeat.
    pub fn of(expr: &Expr, counter: Counter, leaf: &dyn Fn(&Expr) -> Span) -> Option<Self> {
        Watch { counter, leaf }.trend(expr).filter(|trend| trend.slope == 0.0).map(|trend| trend.rhythm)
    }

    pub fn join(self, other: Self) -> Option<Self> {
        let period = common_multiple(self.period, other.period);
        (period <= LONGEST_PERIOD).then_some(Self { from: self.from.max(other.from), period })
    }

    /// The least count that no formula with this rhythm can tell from `count`, now or later.
    pub fn class(self, count: u64) -> u64 {
        count.checked_sub(self.from).map_or(count, |past| self.from + past % self.period)
    }
}

/// A value of `slope * counter` plus a part that has a rhythm and stays within `rest`.
#[derive(Clone, Copy)]
struct Trend {
    slope: f64,
    rest: Span,
    rhythm: Rhythm,
}

impl Trend {
    fn flat(rest: Span, rhythm: Rhythm) -> Self {
        Self { slope: 0.0, rest, rhythm }
    }

    fn scaled(self, by: f64) -> Self {
        Self { slope: self.slope * by, rest: self.rest.binary(Binary::Multiply, Span::exactly(by)), ..self }
    }

    fn plus(self, other: Self) -> Option<Self> {
        let slope = Some(self.slope + other.slope).filter(|slope| slope.abs() > FLAT).unwrap_or(0.0);
        Some(Self { slope, rest: self.rest.binary(Binary::Add, other.rest), rhythm: self.rhythm.join(other.rhythm)? })
    }

    fn rounded(self) -> Option<Self> {
        let is_whole = |period: &u64| (self.slope * *period as f64).round() / *period as f64 - self.slope;
        let mut periods = (self.rhythm.period..=LONGEST_PERIOD).step_by(self.rhythm.period as usize);
        let period = periods.find(|period| is_whole(period).abs() <= FLAT)?;
        let rest = Span { low: self.rest.low - 1.0, high: self.rest.high + 1.0 };
        Some(Self { rest, rhythm: Rhythm { period, ..self.rhythm }, ..self })
    }

    /// For a trend with a slope, from when it has that slope's sign for good.
    fn crossing(self) -> Option<Rhythm> {
        let from = (-self.rest.low / self.slope).max(-self.rest.high / self.slope).max(0.0) + 2.0;
        (from < WHOLE_NUMBER as f64).then(|| Rhythm { from: self.rhythm.from.max(from as u64), period: 1 })
    }
}

struct Watch<'a> {
    counter: Counter,
    leaf: &'a dyn Fn(&Expr) -> Span,
}

impl Watch<'_> {
    fn span_from(&self, expr: &Expr, from: u64) -> Span {
        let later = Span { low: from as f64, high: WHOLE_NUMBER as f64 };
        Span::of(expr, &|leaf| if self.counter.is(leaf) { later } else { (self.leaf)(leaf) })
    }

    fn trend(&self, expr: &Expr) -> Option<Trend> {
        if !self.counter.is_read_by(expr) {
            return Some(Trend::flat(self.span_from(expr, 0), Rhythm::STILL));
        }
        self.by_algebra(expr).or_else(|| self.by_intervals(expr))
    }

    /// For what is not linear, such as `round * round > 100`: whether it comes to rest.
    fn by_intervals(&self, expr: &Expr) -> Option<Trend> {
        let rests = |&from: &u64| match expr {
            Expr::Chance(percent) => {
                let percent = self.span_from(percent, from);
                (percent.low > 0.0 && percent.high < 100.0) || percent.chance().point().is_some()
            }
            _ => self.span_from(expr, from).point().is_some(),
        };
        let from = (0..32).map(|power| 1 << power).find(rests)?;
        Some(Trend::flat(self.span_from(expr, from), Rhythm { from, period: 1 }))
    }

    fn by_algebra(&self, expr: &Expr) -> Option<Trend> {
        let settled = |rhythm: Rhythm| Some(Trend::flat(self.span_from(expr, rhythm.from), rhythm));
        match expr {
            Expr::Global(_) | Expr::Field(Subject::Me, _) => {
                Some(Trend { slope: 1.0, rest: Span::ZERO, rhythm: Rhythm::STILL })
            }
            Expr::Site(_, inner) => self.trend(inner),
            Expr::Unary(op, a) => match (op, self.trend(a)?) {
                (_, a) if a.slope == 0.0 => Some(Trend::flat(a.rest.unary(*op), a.rhythm)),
                (Unary::Negate, a) => Some(a.scaled(-1.0)),
                (Unary::Floor | Unary::Ceil, a) => a.rounded(),
                (Unary::Not | Unary::Truth, a) => settled(a.crossing()?),
                (Unary::Abs, a) => Some(Trend { rhythm: a.rhythm.join(a.crossing()?)?, ..a.scaled(a.slope.signum()) }),
            },
            Expr::Binary(op, parts) if op.compares() => {
                Some(Trend::flat(Span::TRUTH, self.comparison(&parts[0], &parts[1])?))
            }
            Expr::Binary(op, parts) => combine(*op, self.trend(&parts[0])?, self.trend(&parts[1])?),
            Expr::Chance(percent) => {
                let ends = [0.0, 100.0].map(|end| self.comparison(percent, &Expr::Number(end)));
                settled(ends[0]?.join(ends[1]?)?)
            }
            Expr::If(parts) => {
                let test = self.comparison(&parts[0], &Expr::Number(0.0))?;
                let (yes, no) = (self.trend(&parts[1])?, self.trend(&parts[2])?);
                let rhythm = test.join(yes.rhythm)?.join(no.rhythm)?;
                (yes.slope == no.slope).then(|| Trend { rest: yes.rest.join(no.rest), rhythm, ..yes })
            }
            Expr::Rand(ends) => {
                let ends = ends.each_ref().map(|end| Rhythm::of(end, self.counter, self.leaf));
                settled(ends[0]?.join(ends[1]?)?)
            }
            _ => None,
        }
    }

    /// The rhythm of which of the two can be the greater.
    fn comparison(&self, a: &Expr, b: &Expr) -> Option<Rhythm> {
        match (a, b) {
            (Expr::Rand(ends), other) | (other, Expr::Rand(ends)) => {
                self.comparison(&ends[0], other)?.join(self.comparison(&ends[1], other)?)
            }
            _ => {
                let gap = self.trend(a)?.plus(self.trend(b)?.scaled(-1.0))?;
                if gap.slope == 0.0 { Some(gap.rhythm) } else { gap.crossing() }
            }
        }
    }
}

fn combine(op: Binary, a: Trend, b: Trend) -> Option<Trend> {
    let rhythm = a.rhythm.join(b.rhythm)?;
    let constant = |trend: Trend| trend.rest.point().filter(|_| trend.slope == 0.0);
    let trend = match op {
        _ if a.slope == 0.0 && b.slope == 0.0 => Trend::flat(a.rest.binary(op, b.rest), rhythm),
        Binary::Add => a.plus(b)?,
        Binary::Subtract => a.plus(b.scaled(-1.0))?,
        Binary::Multiply => constant(b).map(|by| a.scaled(by)).or(constant(a).map(|by| b.scaled(by)))?,
        Binary::Divide | Binary::FloorDivide => {
            let quotient = a.scaled(1.0 / constant(b).filter(|&by| by != 0.0)?);
            if op == Binary::Divide { quotient } else { quotient.rounded()? }
        }
        _ if a.slope == b.slope => Trend { rest: a.rest.binary(op, b.rest), ..a },
        _ => {
            let winner = if (a.slope > b.slope) == (op == Binary::Max) { a } else { b };
            Trend { rhythm: a.plus(b.scaled(-1.0))?.crossing()?, ..winner }
        }
    };
    Some(Trend { rhythm: trend.rhythm.join(rhythm)?, ..trend })
}
