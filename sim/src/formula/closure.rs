//! Turns an [`Expr`] into closures. Each fuses its simple operands, which saves most of the indirect calls.

use std::sync::Arc;

use super::expr::{Binary, Expr, Field, Global, Subject, Unary};
use super::operand::{Call, Linear, Multiple, Operand, Roll, Underfoot};
use super::sum::Sum;
use super::{Scope, whole};
use crate::battle::Mishap;
use crate::dice::Dice;
use crate::ids::SiteId;

/// The operands that every closure fuses.
enum Code {
    Constant(f64),
    Stat(Linear<[Multiple; 1]>),
    Call(Call),
}

/// The operands of sums, which are common enough to be worth fusing in more ways.
enum Term {
    Code(Code),
    TwoStats(Linear<[Multiple; 2]>),
    ThreeStats(Linear<[Multiple; 3]>),
    Roll(Roll),
    Underfoot(Underfoot),
}

/// A floor and a ceiling, as in `max(1, ...)` and `clamp`. The floor wins.
#[derive(Clone, Copy, PartialEq)]
struct Bounds(f64, f64);

/// Expands `$body` once for each kind of operand that the names can hold.
macro_rules! fused {
    ([] $body:expr) => { $body };
    ([$first:ident $($rest:ident)*] $body:expr) => {
        match $first {
            Code::Constant($first) => fused!([$($rest)*] $body),
            Code::Stat($first) => fused!([$($rest)*] $body),
            Code::Call($first) => fused!([$($rest)*] $body),
        }
    };
}

/// As `fused`, for terms.
macro_rules! fused_terms {
    ([] $body:expr) => { $body };
    ([$first:ident $($rest:ident)*] $body:expr) => {
        match $first {
            Term::Code($first) => fused!([$first] fused_terms!([$($rest)*] $body)),
            Term::TwoStats($first) => fused_terms!([$($rest)*] $body),
            Term::ThreeStats($first) => fused_terms!([$($rest)*] $body),
            Term::Roll($first) => fused_terms!([$($rest)*] $body),
            Term::Underfoot($first) => fused_terms!([$($rest)*] $body),
        }
    };
}

/// Expands `$body` once for each operator, with `$op` a constant.
macro_rules! specialised {
    ($value:expr, $op:ident: $kind:ident [$($variant:ident)+] $body:expr $(, else $otherwise:expr)?) => {
        match $value {
            $($kind::$variant => {
                const $op: $kind = $kind::$variant;
                $body
            })+
            $(_ => $otherwise,)?
        }
    };
}

fn call(closure: impl Fn(&mut Scope<'_>) -> f64 + Send + Sync + 'static) -> Code {
    Code::Call(Box::new(closure))
}

pub(super) fn compile(expr: &Expr) -> Call {
    match Code::new(expr, None) {
        Code::Constant(constant) => Box::new(move |scope| constant.value(scope)),
        Code::Stat(stat) => Box::new(move |scope| stat.value(scope)),
        Code::Call(call) => call,
    }
}

/// Whether it takes only one call.
pub(super) fn is_fused(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(op, parts) if op.compares() => Code::comparison(*op, parts).is_some(),
        _ => Term::leaf(expr).is_some(),
    }
}

impl Code {
    #[inline(always)]
    fn value(&self, scope: &mut Scope<'_>) -> f64 {
        let code = self;
        fused!([code] code.value(scope))
    }

    /// `site` is the innermost formula around `expr` that can be blamed for a failure.
    fn new(expr: &Expr, site: Option<SiteId>) -> Self {
        Term::new(expr, site).bounded(Bounds::NONE)
    }

    fn unfused(expr: &Expr, site: Option<SiteId>) -> Self {
        let code = |part: &Expr| Self::new(part, site);
        match expr {
            &Expr::Number(number) => Self::Constant(number),
            &Expr::Field(subject, ref field) => Self::field(subject, field.clone()),
            Expr::Global(Global::State) => call(|scope| scope.global(Global::State)),
            Expr::Global(Global::Round) => call(|scope| scope.global(Global::Round)),
            &Expr::Global(global) => call(move |scope| scope.global(global)),
            &Expr::Given(given) => call(move |scope| scope.given(given)),
            &Expr::Local(local) => call(move |scope| scope.local(local)),
            Expr::Distance(Subject::Me, Subject::Target) => call(|scope| scope.distance(Subject::Me, Subject::Target)),
            &Expr::Distance(a, b) => call(move |scope| scope.distance(a, b)),
            &Expr::Sees(a, b) => call(move |scope| f64::from(scope.sees(a, b))),
            &Expr::Look(look, a, b) => call(move |scope| scope.look(look, a, b)),
            Expr::Unary(op, a) => Self::unary(*op, code(a)),
            Expr::Binary(op, parts)
                if op.compares()
                    && let Some(test) = Self::comparison(*op, parts) =>
            {
                test
            }
            Expr::Binary(op, parts) if expr.magnitude().is_finite() => Self::binary(*op, parts.each_ref().map(code)),
            Expr::Binary(op, parts) => Self::checked_binary(*op, parts.each_ref().map(code), site),
            Expr::If(parts)
                if let [Expr::Chance(ref percent), Expr::Number(yes), Expr::Number(no)] = **parts
                    && let Some(percent) = percent.constant() =>
            {
                call(move |scope| std::hint::select_unpredictable(scope.dice.chance(percent), yes, no))
            }
            Expr::If(parts) => {
                let [test, yes, no] = parts.each_ref().map(code);
                fused!([test yes no] call(move |s| if test.value(s) != 0.0 { yes.value(s) } else { no.value(s) }))
            }
            Expr::Rand(ends) => Self::rand(ends.each_ref().map(code), site),
            Expr::Chance(percent) => {
                let percent = code(percent);
                fused!([percent] call(move |scope| {
                    let percent = percent.value(scope);
                    f64::from(scope.dice.chance(percent))
                }))
            }
            &Expr::Aggregate(how, group, viewer, ref value) => {
                let value = code(value);
                call(move |scope| match scope.aggregate(how, group, viewer, |scope| value.value(scope)) {
                    result if result.is_finite() => result,
                    _ => scope.fail(Mishap::Overflow, site),
                })
            }
            Expr::Lookup(key, cases) => {
                let (key, cases) = (code(key), Vec::from_iter(cases.iter().map(|case| (case.0, code(&case.1)))));
                fused!([key] call(move |scope| {
                    let word = key.value(scope) as i64;
                    // A trait's words are numbered in a row, so a table that lacks none needs no search.
                    let guess = word.wrapping_sub(cases.first().map_or(0, |case| case.0)) as usize;
                    let case = cases.get(guess).filter(|case| case.0 == word);
                    let search = || cases.binary_search_by_key(&word, |case| case.0).ok().map(|index| &cases[index]);
                    case.or_else(search).map_or(0.0, |case| case.1.value(scope))
                }))
            }
            &Expr::Site(site, ref inner) => Self::new(inner, Some(site)),
        }
    }

    fn field(subject: Subject, field: Field) -> Self {
        match subject {
            Subject::Me => Self::field_of(|| Subject::Me, field),
            Subject::Target => Self::field_of(|| Subject::Target, field),
            subject => Self::any_field(subject, field),
        }
    }

    /// The subject and the kind of field are constants in each closure, which so keeps only the code for that pair.
    fn field_of(subject: impl Fn() -> Subject + Send + Sync + 'static, field: Field) -> Self {
        match field {
            Field::Tag(tag) => call(move |scope| scope.field(subject(), &Field::Tag(tag))),
            Field::Status(status) => call(move |scope| scope.field(subject(), &Field::Status(status))),
            Field::Trigger(trigger) => call(move |scope| scope.field(subject(), &Field::Trigger(trigger))),
            Field::Movement => call(move |scope| scope.field(subject(), &Field::Movement)),
            Field::Terrain { values, movements } => call(move |scope| values[scope.footing(subject(), movements)]),
            field => Self::any_field(subject(), field),
        }
    }

    fn any_field(subject: Subject, field: Field) -> Self {
        call(move |scope| scope.field(subject, &field))
    }

    fn unary(op: Unary, a: Self) -> Self {
        specialised!(op, OP: Unary [Negate Not Truth Abs Floor Ceil]
            fused!([a] call(move |scope| OP.apply(a.value(scope)))))
    }

    /// For an operation that might divide by zero or overflow.
    fn checked_binary(op: Binary, [a, b]: [Self; 2], site: Option<SiteId>) -> Self {
        specialised!(op, OP: Binary [Add Subtract Multiply Divide FloorDivide] fused!([a b] call(move |scope| {
            let (a, b) = (a.value(scope), b.value(scope));
            match OP.apply(a, b) {
                value if value.is_finite() => value,
                _ => scope.fail(if b == 0.0 { Mishap::DivisionByZero } else { Mishap::Overflow }, site),
            }
        })), else Self::binary(op, [a, b]))
    }

    fn binary(op: Binary, [a, b]: [Self; 2]) -> Self {
        specialised!(op, OP: Binary [
            Add Subtract Multiply Divide FloorDivide Min Max Less LessOrEqual Greater GreaterOrEqual Equal NotEqual
        ] fused!([a b] call(move |scope| OP.apply(a.value(scope), b.value(scope)))))
    }

    /// Between sums of stats, it is their difference that is tested.
    fn comparison(op: Binary, [a, b]: &[Expr; 2]) -> Option<Self> {
        let difference = Linear::difference(a, b)?;
        // Its result for a difference that is below zero, zero, and above.
        let results = [-1.0, 0.0, 1.0].map(|sign| op.apply(sign, 0.0));
        fn test<const N: usize>(difference: Linear<[Multiple; N]>, results: [f64; 3]) -> Code {
            call(move |scope| results[(difference.sum(scope).signum() + 1) as usize])
        }
        let two = difference.with::<2>().map(|two| test(two, results));
        two.or_else(|| difference.with::<3>().map(|three| test(three, results)))
    }

    fn rand([low, high]: [Self; 2], site: Option<SiteId>) -> Self {
        call(move |scope| match (whole(low.value(scope)), whole(high.value(scope))) {
            (low, high) if low <= high => scope.dice.rand(low, high) as f64,
            (low, high) => scope.fail(Mishap::BackwardRange { low, high }, site),
        })
    }
}

impl Term {
    fn new(expr: &Expr, site: Option<SiteId>) -> Self {
        if let Some(leaf) = Self::leaf(expr) {
            return leaf;
        }
        let (bounds, inner) = Bounds::around(expr);
        Self::Code(match inner {
            Expr::Binary(op @ (Binary::Add | Binary::Subtract), parts)
                if inner.magnitude().is_finite() && Self::leaf(inner).is_none() =>
            {
                let sign = if *op == Binary::Add { 1.0 } else { -1.0 };
                let [a, b] = parts.each_ref().map(|part| Self::new(part, site));
                fused_terms!([a b] call(move |scope| bounds.apply(a.value(scope) + sign * b.value(scope))))
            }
            _ if bounds != Bounds::NONE => Self::new(inner, site).bounded(bounds),
            _ => Code::unfused(expr, site),
        })
    }

    fn leaf(expr: &Expr) -> Option<Self> {
        match *expr {
            Expr::Rand(ref ends) => {
                let (low, high) = (ends[0].constant()?, ends[1].constant()?);
                (low <= high).then(|| Self::Roll(Roll(whole(low), whole(high))))
            }
            Expr::Field(Subject::Target, Field::Terrain { ref values, movements }) => {
                Some(Self::Underfoot(Underfoot { values: Arc::clone(values), movements }))
            }
            _ => {
                let linear = Linear::of(expr)?;
                let several = || linear.with().map(Self::TwoStats).or(linear.with().map(Self::ThreeStats));
                linear.with().map(|stat| Self::Code(Code::Stat(stat))).or_else(several)
            }
        }
    }

    fn bounded(self, bounds: Bounds) -> Code {
        match self {
            Self::Code(code) if bounds == Bounds::NONE => code,
            term if bounds == Bounds::NONE => fused_terms!([term] call(move |scope| term.value(scope))),
            term => fused_terms!([term] call(move |scope| bounds.apply(term.value(scope)))),
        }
    }
}

impl Bounds {
    const NONE: Self = Self(f64::NEG_INFINITY, f64::INFINITY);

    /// The constant bounds that an expression puts on a part of it, with that part.
    fn around(expr: &Expr) -> (Self, &Expr) {
        fn peel(wanted: Binary, expr: &Expr) -> Option<(f64, &Expr)> {
            let Expr::Binary(op, parts) = expr else { return None };
            Expr::beside_constant(parts).filter(|_| *op == wanted)
        }
        let (floor, expr) = peel(Binary::Max, expr).unwrap_or((Self::NONE.0, expr));
        let (ceiling, expr) = peel(Binary::Min, expr).unwrap_or((Self::NONE.1, expr));
        (Self(floor, ceiling), expr)
    }

    #[inline(always)]
    fn apply(self, value: f64) -> f64 {
        Binary::Max.apply(Binary::Min.apply(value, self.1), self.0)
    }
}
