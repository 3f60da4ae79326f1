//! The types of single values. Numbers stay as their digits throughout, so none is ever rounded.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Text,
    Raw,
    Int,
    Hex,
    Number,
    Bool,
    Id,
}

impl Scalar {
    pub const NAMED: [(&str, Self); 7] = [
        ("text", Self::Text),
        ("raw", Self::Raw),
        ("int", Self::Int),
        ("hex", Self::Hex),
        ("number", Self::Number),
        ("bool", Self::Bool),
        ("id", Self::Id),
    ];

    pub fn description(self) -> &'static str {
        match self {
            Self::Text | Self::Raw => "a line of text",
            Self::Int => "a whole number",
            Self::Hex => "a hexadecimal number",
            Self::Number => "a number",
            Self::Bool => "true or false (or yes, no, on, off, 1, 0)",
            Self::Id => "a name",
        }
    }
}

/// The narrowest type that holds every value of a column without changing any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Blank,
    Bool,
    Int,
    Number,
    Text,
}

impl Kind {
    #[inline]
    pub fn of(text: &str, decimal_comma: bool) -> Self {
        if text.is_empty() {
            return Self::Blank;
        }
        if is_plain_int(text) {
            return Self::Int;
        }
        match Digits::of(text, decimal_comma) {
            Some(digits) => digits.kind(text),
            None if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") => Self::Bool,
            None => Self::Text,
        }
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            (kind, Self::Blank) | (Self::Blank, kind) => kind,
            (Self::Int, Self::Number) | (Self::Number, Self::Int) => Self::Number,
            _ if self == other => self,
            _ => Self::Text,
        }
    }
}

/// Whether it is a small whole number just as JSON spells it, as most are.
#[inline]
pub fn is_plain_int(text: &str) -> bool {
    match text.as_bytes() {
        [b'0'] => true,
        [b'1'..=b'9', rest @ ..] => rest.len() < 18 && rest.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

/// A number as people write it.
pub struct Digits<'t> {
    negative: bool,
    whole: &'t str,
    fraction: Option<&'t str>,
    /// With its `e`.
    exponent: &'t str,
}

impl<'t> Digits<'t> {
    #[inline]
    pub fn of(text: &'t str, decimal_comma: bool) -> Option<Self> {
        let leading_digits = |text: &'t str| text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let unsigned = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
        let (whole, mut rest) = leading_digits(unsigned);
        let mut fraction = None;
        if rest.starts_with('.') || decimal_comma && rest.starts_with(',') && !whole.is_empty() {
            let (digits, after) = leading_digits(&rest[1..]);
            (fraction, rest) = (Some(digits), after);
        }
        if !rest.is_empty() {
            let power = rest.strip_prefix(['e', 'E'])?;
            let (digits, after) = leading_digits(power.strip_prefix(['-', '+']).unwrap_or(power));
            // JSON readers refuse a number that overflows a double.
            if !after.is_empty() || !digits.parse().is_ok_and(|power: u16| usize::from(power) + whole.len() < 309) {
                return None;
            }
        }
        let negative = unsigned.len() < text.len() && !text.starts_with('+');
        let any_digit = !whole.is_empty() || fraction.is_some_and(|digits| !digits.is_empty());
        (any_digit && whole.len() < 309).then_some(Self { negative, whole, fraction, exponent: rest })
    }

    /// Text, where making it a number could lose something: `005`, `+5`, `1.`, the colour `12e345`, or 21 digits.
    fn kind(&self, text: &str) -> Kind {
        let padded = self.whole.len() > 1 && self.whole.starts_with('0');
        if padded || text.starts_with('+') || self.fraction == Some("") {
            Kind::Text
        } else if self.fraction.is_some() || self.exponent.contains(['-', '+']) {
            Kind::Number
        } else if self.exponent.is_empty() && self.fits_64_bits() {
            Kind::Int
        } else {
            Kind::Text
        }
    }

    /// For a number with a point or a comma, whether that could as well group thousands, as in `1.200`.
    #[inline]
    pub fn may_be_grouped(&self) -> Option<bool> {
        Some(self.fraction?.len() == 3 && matches!(self.whole.len(), 1..=3) && !self.whole.starts_with('0'))
    }

    fn fits_64_bits(&self) -> bool {
        self.whole.parse::<u64>().is_ok_and(|size| !self.negative || size <= i64::MIN.unsigned_abs())
    }

    /// Appends it as a whole number if it is one, as a spreadsheet's `5.00` and `1.2E+3` are.
    pub fn write_whole(&self, out: &mut Vec<u8>) -> Option<()> {
        if self.fraction.is_none() && self.exponent.is_empty() {
            self.write(out);
            return Some(());
        }
        let power: isize = self.exponent.get(1..).map_or(Ok(0), str::parse).ok()?;
        let mut digits = [self.whole, self.fraction.unwrap_or("")].concat();
        let point = self.whole.len().saturating_add_signed(power);
        digits.extend(std::iter::repeat_n('0', point.saturating_sub(digits.len())));
        let (whole, fraction) = digits.split_at(point);
        let number = Digits { negative: self.negative, whole, fraction: None, exponent: "" };
        fraction.bytes().all(|digit| digit == b'0').then(|| number.write(out))
    }

    /// Appends it as JSON spells it.
    #[inline]
    pub fn write(&self, out: &mut Vec<u8>) {
        if self.negative {
            out.push(b'-');
        }
        match self.whole.trim_start_matches('0') {
            "" => out.push(b'0'),
            whole => out.extend_from_slice(whole.as_bytes()),
        }
        if let Some(fraction) = self.fraction.filter(|digits| !digits.is_empty()) {
            out.push(b'.');
            out.extend_from_slice(fraction.as_bytes());
        }
        if !self.exponent.is_empty() {
            out.extend_from_slice(self.exponent.as_bytes());
        }
    }
}

/// Without the blanks around it, even the no-break spaces that come with text from a web page.
#[inline(always)]
pub fn trimmed(text: &str) -> &str {
    let text = text.trim_ascii();
    match text.as_bytes() {
        [0xc2, 0xa0, ..] | [.., 0xc2, 0xa0] => text.trim_matches([' ', '\t', '\u{a0}']),
        _ => text,
    }
}

pub fn hex(text: &str) -> Option<u64> {
    let digits = ["0x", "0X", "#", "$"].iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
    u64::from_str_radix(digits, 16).ok()
}

pub fn boolean(text: &str) -> Option<bool> {
    let among = |words: [&str; 6]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if among(["true", "1", "yes", "on", "y", "t"]) {
        Some(true)
    } else {
        among(["false", "0", "no", "off", "n", "f"]).then_some(false)
    }
}

/// `Witch's Fire-Bolt` as `witchs_fire_bolt`.
pub fn id(text: &str) -> String {
    let mut id = String::with_capacity(text.len());
    for letter in text.nfc().filter(|letter| !matches!(letter, '\'' | '’')) {
        if letter.is_alphanumeric() || is_combining_mark(letter) {
            id.extend(letter.to_lowercase());
        } else if !id.is_empty() && !id.ends_with('_') {
            id.push('_');
        }
    }
    id.truncate(id.trim_end_matches('_').len());
    id
}
