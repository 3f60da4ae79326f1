//! Reads a formula's text into a tree. Names mean nothing yet.

use std::ops::Range;

use super::Binary;
use crate::limits::{FORMULA_BYTES, FORMULA_HEIGHT, NESTING};

pub type Span = Range<usize>;

#[derive(Clone, Debug, PartialEq)]
pub struct Node<'t> {
    pub kind: Kind<'t>,
    pub span: Span,
    height: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind<'t> {
    Number(f64),
    /// `'sword'`
    Word(&'t str),
    /// `round`, or `target.terrain.cover`
    Path(Vec<Name<'t>>),
    Call(Name<'t>, Vec<Node<'t>>),
    /// `triangle[a, b]`
    Lookup(Name<'t>, Vec<Node<'t>>),
    Negate(Box<Node<'t>>),
    Not(Box<Node<'t>>),
    Infix(Operator, Box<[Node<'t>; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Name<'t> {
    pub text: &'t str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Or,
    And,
    Binary(Binary),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
}

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const NEGATE: u8 = 7;

fn operator(token: &str) -> Option<(Operator, u8)> {
    let binary = |op, tightness| Some((Operator::Binary(op), tightness));
    match token {
        "or" => Some((Operator::Or, 1)),
        "and" => Some((Operator::And, 2)),
        "<" => binary(Binary::Less, COMPARISON),
        "<=" => binary(Binary::LessOrEqual, COMPARISON),
        ">" => binary(Binary::Greater, COMPARISON),
        ">=" => binary(Binary::GreaterOrEqual, COMPARISON),
        "==" => binary(Binary::Equal, COMPARISON),
        "!=" => binary(Binary::NotEqual, COMPARISON),
        "+" => binary(Binary::Add, 5),
        "-" => binary(Binary::Subtract, 5),
        "*" => binary(Binary::Multiply, 6),
        "/" => binary(Binary::Divide, 6),
        "//" => binary(Binary::FloorDivide, 6),
        _ => None,
    }
}

/// What someone who knows another language probably meant.
fn advice(token: &str) -> &'static str {
    match token {
        "=" => "; compare with `==`",
        "&" | "&&" | "AND" => "; write `and`",
        "|" | "||" | "OR" => "; write `or`",
        "!" => "; write `not`",
        "%" => "; percentages are plain numbers, and a remainder is `a - a // b * b`",
        "?" | "if" => "; write `if(test, yes, no)`",
        "^" | "**" => "; there are no powers, so multiply",
        "\"" => "; words go in single quotes",
        "×" | "x" => "; multiply with `*`",
        "−" | "–" | "—" => "; write the minus sign as `-`",
        _ => "",
    }
}

/// The formula for dice in tabletop notation, such as `2d6`.
fn dice_advice(token: &str) -> Option<String> {
    let (count, sides) = token.split_once(['d', 'D'])?;
    let roll = format!("rand(1, {})", sides.parse::<u32>().ok()?);
    Some(match count.parse::<usize>().ok()? {
        count @ 1..=3 => format!("; write `{}`", vec![roll; count].join(" + ")),
        _ => format!("; add up one `{roll}` for each die"),
    })
}

pub fn parse(text: &str) -> Result<Node<'_>, SyntaxError> {
    if text.len() > FORMULA_BYTES {
        return Err(SyntaxError { message: format!("a formula may be {FORMULA_BYTES} bytes long"), span: 0..0 });
    }
    let mut parser = Parser { text, token: 0..0, previous_end: 0, depth: 0 };
    parser.advance();
    let node = parser.expression(0)?;
    if parser.token.is_empty() { Ok(node) } else { Err(parser.expected("an operator")) }
}

struct Parser<'t> {
    text: &'t str,
    token: Span,
    previous_end: usize,
    depth: usize,
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

fn token_length(rest: &str) -> usize {
    let run =
        |from: usize, goes_on: fn(char) -> bool| rest[from..].find(|c| !goes_on(c)).map_or(rest.len(), |n| from + n);
    let digit_at = |index: usize| rest.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    match rest.chars().next() {
        None => 0,
        Some(c) if starts_name(c) => run(0, |c| c.is_alphanumeric() || c == '_'),
        Some(c) if c.is_ascii_digit() || (c == '.' && digit_at(1)) => {
            let number = |c: char| c.is_ascii_alphanumeric() || c == '.';
            let end = run(0, number);
            let signed_exponent = rest[..end].ends_with(['e', 'E']) && rest[end..].starts_with(['+', '-']);
            if signed_exponent { run(end + 1, number) } else { end }
        }
        Some('\'') => rest[1..].find('\'').map_or(1, |length| length + 2),
        Some(_) if ["//", "<=", ">=", "==", "!=", "&&", "||", "**"].iter().any(|pair| rest.starts_with(pair)) => 2,
        Some(c) => c.len_utf8(),
    }
}

impl<'t> Parser<'t> {
    fn peek(&self) -> &'t str {
        &self.text[self.token.clone()]
    }

    fn advance(&mut self) -> Name<'t> {
        let taken = Name { text: self.peek(), span: self.token.clone() };
        let rest = self.text[self.token.end..].trim_start();
        let start = self.text.len() - rest.len();
        (self.previous_end, self.token) = (self.token.end, start..start + token_length(rest));
        taken
    }

    fn take(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        if found {
            self.advance();
        }
        found
    }

    fn error(&self, message: String) -> SyntaxError {
        SyntaxError { message, span: self.token.clone() }
    }

    fn expected(&self, wanted: &str) -> SyntaxError {
        self.error(match self.peek() {
            "" => format!("expected {wanted}, but the formula ends"),
            found => format!("expected {wanted}, found `{found}`{}", advice(found)),
        })
    }

    fn node(&self, start: usize, kind: Kind<'t>) -> Result<Node<'t>, SyntaxError> {
        let parts: &[Node<'_>] = match &kind {
            Kind::Call(_, parts) | Kind::Lookup(_, parts) => parts,
            Kind::Negate(part) | Kind::Not(part) => std::slice::from_ref(part),
            Kind::Infix(_, parts) => &**parts,
            _ => &[],
        };
        let height = parts.iter().map(|part| part.height).max().unwrap_or(0) + parts.len().saturating_sub(1).max(1);
        if height > FORMULA_HEIGHT {
            return Err(self.error(format!("a formula may chain {FORMULA_HEIGHT} operations")));
        }
        Ok(Node { kind, span: start..self.previous_end, height })
    }

    /// An expression whose operators all bind more tightly than `looser`.
    fn expression(&mut self, looser: u8) -> Result<Node<'t>, SyntaxError> {
        self.depth += 1;
        if self.depth > NESTING {
            return Err(self.error(format!("a formula may nest {NESTING} deep")));
        }
        let start = self.token.start;
        let mut left = self.operand(looser)?;
        let mut compared = false;
        while let Some((op, tightness)) = operator(self.peek()).filter(|&(_, tightness)| tightness > looser) {
            if compared && tightness == COMPARISON {
                return Err(self.error("comparisons do not chain; join them with `and`".to_owned()));
            }
            compared = tightness == COMPARISON;
            self.advance();
            let right = self.expression(tightness)?;
            left = self.node(start, Kind::Infix(op, Box::new([left, right])))?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self, looser: u8) -> Result<Node<'t>, SyntaxError> {
        let (token, start) = (self.peek(), self.token.start);
        let kind = if self.take("(") {
            let inner = self.expression(0)?;
            return if self.take(")") { Ok(inner) } else { Err(self.expected("`)`")) };
        } else if self.take("-") {
            Kind::Negate(Box::new(self.expression(NEGATE)?))
        } else if token == "not" {
            if looser > NOT {
                return Err(self.error("here `not` needs brackets around it".to_owned()));
            }
            self.advance();
            Kind::Not(Box::new(self.expression(NOT)?))
        } else if token.starts_with(starts_name) && operator(token).is_none() {
            self.named()?
        } else if let Some(word) = token.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            self.advance();
            Kind::Word(word)
        } else if token.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            let number = token.parse::<f64>().ok().filter(|number| number.is_finite());
            let number = number.ok_or_else(|| {
                self.error(format!("`{token}` is not a number{}", dice_advice(token).unwrap_or_default()))
            })?;
            self.advance();
            Kind::Number(number)
        } else {
            return Err(self.expected("a value"));
        };
        self.node(start, kind)
    }

    fn named(&mut self) -> Result<Kind<'t>, SyntaxError> {
        let name = self.advance();
        if self.take("(") {
            return Ok(Kind::Call(name, self.list(")")?));
        }
        if self.take("[") {
            return Ok(Kind::Lookup(name, self.list("]")?));
        }
        let mut path = vec![name];
        while self.take(".") {
            if !self.peek().starts_with(starts_name) {
                return Err(self.expected("a name"));
            }
            path.push(self.advance());
        }
        Ok(Kind::Path(path))
    }

    fn list(&mut self, close: &str) -> Result<Vec<Node<'t>>, SyntaxError> {
        let mut items = Vec::new();
        while !self.take(close) {
            if !items.is_empty() && !self.take(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            items.push(self.expression(0)?);
        }
        Ok(items)
    }
}
