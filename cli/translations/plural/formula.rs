//! The C expression in a `Plural-Forms` header.

use crate::translations::limits::{MAX_FORMULA_BYTES, MAX_NESTING};

type Operator = (&'static str, fn(u64, u64) -> Option<u64>);

/// From the loosest binding to the tightest.
const LEVELS: [&[Operator]; 6] = [
    &[("||", |a, b| truth(a != 0 || b != 0))],
    &[("&&", |a, b| truth(a != 0 && b != 0))],
    &[("==", |a, b| truth(a == b)), ("!=", |a, b| truth(a != b))],
    &[
        ("<=", |a, b| truth(a <= b)),
        (">=", |a, b| truth(a >= b)),
        ("<", |a, b| truth(a < b)),
        (">", |a, b| truth(a > b)),
    ],
    &[("+", |a, b| Some(a.wrapping_add(b))), ("-", |a, b| Some(a.wrapping_sub(b)))],
    &[("*", |a, b| Some(a.wrapping_mul(b))), ("/", u64::checked_div), ("%", u64::checked_rem)],
];

fn truth(holds: bool) -> Option<u64> {
    Some(holds.into())
}

/// The form that `formula` picks for the count `n`, or `None` if it is malformed.
pub fn evaluate(formula: &str, n: u64) -> Option<u64> {
    let mut reader = Reader { rest: Some(formula).filter(|text| text.len() <= MAX_FORMULA_BYTES)?, n };
    reader.choice(0).filter(|_| reader.rest.trim().is_empty())
}

struct Reader<'a> {
    rest: &'a str,
    n: u64,
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn choice(&mut self, depth: usize) -> Option<u64> {
        if depth > MAX_NESTING {
            return None;
        }
        let test = self.binary(0, depth)?;
        if !self.eat("?") {
            return Some(test);
        }
        let yes = self.choice(depth + 1).filter(|_| self.eat(":"))?;
        let no = self.choice(depth + 1)?;
        Some(if test != 0 { yes } else { no })
    }

    fn binary(&mut self, level: usize, depth: usize) -> Option<u64> {
        let Some(operators) = LEVELS.get(level) else { return self.operand(depth) };
        let mut value = self.binary(level + 1, depth)?;
        while let Some((_, apply)) = operators.iter().find(|(sign, _)| self.eat(sign)) {
            value = apply(value, self.binary(level + 1, depth)?)?;
        }
        Some(value)
    }

    fn operand(&mut self, depth: usize) -> Option<u64> {
        if self.eat("n") {
            Some(self.n)
        } else if self.eat("(") {
            self.choice(depth + 1).filter(|_| self.eat(")"))
        } else if self.eat("!") {
            truth(self.operand(depth)? == 0)
        } else {
            let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
            self.rest = rest;
            digits.parse().ok()
        }
    }
}
