//! Turns an [`Expr`] into closures. Constants and stats are fused into the closure that uses them, which saves
//! most of the indirect calls.

use std::sync::Arc;

use super::expr::{Binary, Expr, Field, Global, Subject, Unary};
use super::{Scope, whole};
use crate::battle::Mishap;
use crate::ids::Id;

type Call = Box<dyn Fn(&mut Scope<'_>) -> f64 + Send + Sync>;

pub(super) enum Code {
    Constant(Constant),
    Stat(Stat),
    Call(Call),
}

/// The operands of sums, which are common enough to be worth fusing in more ways.
enum Term {
    Code(Code),
    Difference(Difference),
    Roll(Roll),
    Underfoot(Underfoot),
}

/// The sum of two stats, either of which may be negated.
struct Difference(Stat, Stat);

/// `rand` between constants.
struct Roll(i64, i64);

/// A terrain value under the target.
struct Underfoot {
    values: Arc<[f64]>,
    movements: usize,
}

pub(super) struct Constant(f64);

/// A multiple of a stat of `self` (row 0) or `target` (row 1).
pub(super) struct Stat {
    row: usize,
    column: usize,
    factor: f64,
}

trait Operand: Send + Sync + 'static {
    fn value(&self, scope: &mut Scope<'_>) -> f64;
}

impl Operand for Constant {
    #[inline(always)]
    fn value(&self, _: &mut Scope<'_>) -> f64 {
        self.0
    }
}

impl Operand for Stat {
    #[inline(always)]
    fn value(&self, scope: &mut Scope<'_>) -> f64 {
        scope.stat(self.row, self.column) * self.factor
    }
}

impl Operand for Difference {
    #[inline(always)]
    fn value(&self, scope: &mut Scope<'_>) -> f64 {
        self.0.value(scope) + self.1.value(scope)
    }
}

impl Operand for Roll {
    #[inline(always)]
    fn value(&self, scope: &mut Scope<'_>) -> f64 {
        scope.dice.rand(self.0, self.1) as f64
    }
}

impl Operand for Underfoot {
    #[inline(always)]
    fn value(&self, scope: &mut Scope<'_>) -> f64 {
        self.values[scope.footing(Subject::Target, self.movements)]
    }
}

impl Operand for Call {
    #[inline(always)]
    fn value(&self, scope: &mut Scope<'_>) -> f64 {
        self(scope)
    }
}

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
            Term::Difference($first) => fused_terms!([$($rest)*] $body),
            Term::Roll($first) => fused_terms!([$($rest)*] $body),
            Term::Underfoot($first) => fused_terms!([$($rest)*] $body),
        }
    };
}

/// Expands `$body` once for each operator, with `$op` a constant.
macro_rules! specialised {
    ($value:expr, $op:ident: $kind:ident [$($variant:ident)+] $body:expr) => {
        match $value {
            $($kind::$variant => {
                const $op: $kind = $kind::$variant;
                $body
            })+
        }
    };
}

fn call(closure: impl Fn(&mut Scope<'_>) -> f64 + Send + Sync + 'static) -> Code {
    Code::Call(Box::new(closure))
}

impl Code {
    #[inline(always)]
    pub(super) fn value(&self, scope: &mut Scope<'_>) -> f64 {
        let code = self;
        fused!([code] code.value(scope))
    }

    pub(super) fn new(expr: &Expr) -> Self {
        let term = Term::new(expr);
        match term {
            Term::Code(code) => code,
            _ => fused_terms!([term] call(move |scope| term.value(scope))),
        }
    }

    fn unfused(expr: &Expr) -> Self {
        match expr {
            &Expr::Number(number) => Self::Constant(Constant(number)),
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
            Expr::Unary(op, a) => Self::unary(*op, Self::new(a)),
            Expr::Binary(op, parts) => Self::binary(*op, parts, expr.magnitude().is_finite()),
            Expr::If(parts)
                if let [Expr::Chance(ref percent), Expr::Number(yes), Expr::Number(no)] = **parts
                    && let Some(percent) = percent.constant() =>
            {
                call(move |scope| std::hint::select_unpredictable(scope.dice.chance(percent), yes, no))
            }
            Expr::If(parts) => {
                let [test, yes, no] = parts.each_ref().map(Self::new);
                fused!([test yes no] call(move |s| if test.value(s) != 0.0 { yes.value(s) } else { no.value(s) }))
            }
            Expr::Rand(ends) => Self::rand(ends),
            Expr::Chance(percent) => {
                let percent = Self::new(percent);
                fused!([percent] call(move |scope| {
                    let percent = percent.value(scope);
                    f64::from(scope.dice.chance(percent))
                }))
            }
            &Expr::Aggregate(how, group, viewer, ref value) => {
                let value = Self::new(value);
                call(move |scope| scope.aggregate(how, group, viewer, |scope| value.value(scope)))
            }
            Expr::Lookup(key, cases) => {
                let (key, cases) = (Self::new(key), Vec::from_iter(cases.iter().map(|c| (c.0, Self::new(&c.1)))));
                fused!([key] call(move |scope| {
                    let word = key.value(scope) as i64;
                    // A trait's words are numbered in a row, so a table that lacks none needs no search.
                    let guess = word.wrapping_sub(cases.first().map_or(0, |case| case.0)) as usize;
                    let case = cases.get(guess).filter(|case| case.0 == word);
                    let search = || cases.binary_search_by_key(&word, |case| case.0).ok().map(|index| &cases[index]);
                    case.or_else(search).map_or(0.0, |case| case.1.value(scope))
                }))
            }
            &Expr::Site(site, ref inner) => {
                let inner = Self::new(inner);
                call(move |scope| scope.blaming(site, |scope| inner.value(scope)))
            }
        }
    }

    fn field(subject: Subject, field: Field) -> Self {
        let stat = |row, column: usize| Self::Stat(Stat { row, column, factor: 1.0 });
        match (subject, field) {
            (Subject::Me, Field::Stat(column)) => stat(0, column.index()),
            (Subject::Target, Field::Stat(column)) => stat(1, column.index()),
            (Subject::Me, field) => Self::field_of(|| Subject::Me, field),
            (Subject::Target, field) => Self::field_of(|| Subject::Target, field),
            (subject, field) => Self::any_field(subject, field),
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
        match a {
            Self::Stat(stat) if op == Unary::Negate => Self::Stat(Stat { factor: -stat.factor, ..stat }),
            a => specialised!(op, OP: Unary [Negate Not Truth Abs Floor Ceil]
                fused!([a] call(move |scope| OP.apply(a.value(scope))))),
        }
    }

    fn binary(op: Binary, parts: &[Expr; 2], always_finite: bool) -> Self {
        match (op, parts.each_ref().map(Self::new)) {
            (_, [a, b]) if !always_finite => call(move |scope| {
                let (a, b) = (a.value(scope), b.value(scope));
                match op.apply(a, b) {
                    value if value.is_finite() => value,
                    _ if b == 0.0 => scope.fail(Mishap::DivisionByZero),
                    _ => scope.fail(Mishap::Overflow),
                }
            }),
            (Binary::Multiply, [Self::Stat(stat), Self::Constant(by)] | [Self::Constant(by), Self::Stat(stat)])
                if stat.factor.abs() == 1.0 =>
            {
                Self::Stat(Stat { factor: stat.factor * by.0, ..stat })
            }
            (_, [a, b]) => specialised!(op, OP: Binary [
                Add Subtract Multiply Divide FloorDivide Min Max Less LessOrEqual Greater GreaterOrEqual Equal NotEqual
            ] fused!([a b] call(move |scope| OP.apply(a.value(scope), b.value(scope))))),
        }
    }

    fn rand(ends: &[Expr; 2]) -> Self {
        let [low, high] = ends.each_ref().map(Self::new);
        call(move |scope| match (whole(low.value(scope)), whole(high.value(scope))) {
            (low, high) if low <= high => scope.dice.rand(low, high) as f64,
            (low, high) => scope.fail(Mishap::BackwardRange { low, high }),
        })
    }
}

impl Term {
    fn new(expr: &Expr) -> Self {
        match *expr {
            Expr::Rand(ref ends)
                if let [Expr::Number(low), Expr::Number(high)] = **ends
                    && low <= high =>
            {
                Self::Roll(Roll(whole(low), whole(high)))
            }
            Expr::Field(Subject::Target, Field::Terrain { ref values, movements }) => {
                Self::Underfoot(Underfoot { values: Arc::clone(values), movements })
            }
            Expr::Binary(op @ (Binary::Add | Binary::Subtract), ref parts) if expr.magnitude().is_finite() => {
                let sign = if op == Binary::Add { 1.0 } else { -1.0 };
                match parts.each_ref().map(Self::new) {
                    [Self::Code(Code::Stat(a)), Self::Code(Code::Stat(b))] => {
                        Self::Difference(Difference(a, Stat { factor: sign * b.factor, ..b }))
                    }
                    [a, b] => Self::Code(fused_terms!([a b] call(move |scope| a.value(scope) + sign * b.value(scope)))),
                }
            }
            _ => Self::Code(Code::unfused(expr)),
        }
    }
}
