//! Cuts a line into cells. The `csv` crate gives neither a cell's place in the file nor a slice of it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    Text(String),
    /// Any run of blanks.
    Blanks,
    /// A run of blanks, other than a single space.
    Gap,
    /// Each cell is this many characters.
    Nothing(usize),
}

/// What spreadsheets put between cells, depending on their language and settings.
pub const SPREADSHEET_SEPARATORS: [u8; 3] = *b"\t;,";

impl Separator {
    pub fn new(text: &str) -> Self {
        match text.as_bytes() {
            b"" => Self::Nothing(1),
            b" " => Self::Blanks,
            b"  " => Self::Gap,
            &[byte] => Self::Byte(byte),
            _ => Self::Text(text.to_owned()),
        }
    }

    #[inline(always)]
    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        let bytes = text.as_bytes();
        let run = |start: usize| start..start + bytes[start..].iter().take_while(|&&byte| is_blank(byte)).count();
        match self {
            Self::Byte(separator) => find_byte(*separator, bytes).map(|at| at..at + 1),
            Self::Text(separator) => text.find(separator.as_str()).map(|at| at..at + separator.len()),
            Self::Blanks => bytes.iter().position(|&byte| is_blank(byte)).map(run),
            Self::Gap => {
                let wide = |at: usize| bytes[at] == b' ' && bytes.get(at + 1).is_some_and(|&next| is_blank(next));
                (0..bytes.len()).find(|&at| bytes[at] == b'\t' || wide(at)).map(run)
            }
            Self::Nothing(width) => text.char_indices().nth(*width).map(|(at, _)| at..at),
        }
    }

    pub fn is_blanks(&self) -> bool {
        matches!(self, Self::Blanks | Self::Gap)
    }

    /// The separator in Excel's `sep=;` line.
    pub fn named_by(line: &str) -> Option<Self> {
        line.strip_prefix("sep=").filter(|rest| rest.len() == 1).map(Self::new)
    }

    /// The separator that a spreadsheet saved this row with, if it was not this one.
    pub fn as_saved(&self, row: &str) -> Self {
        let width = |separator: &Self| Cells::new(row, separator, true).count();
        let is_unused = matches!(self, Self::Byte(byte) if SPREADSHEET_SEPARATORS.contains(byte)) && width(self) == 1;
        let mut others = SPREADSHEET_SEPARATORS.map(Self::Byte).into_iter();
        others.find(|other| is_unused && width(other) > 1).unwrap_or_else(|| self.clone())
    }
}

impl fmt::Display for Separator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Byte(b'\t') => f.write_str("a tab"),
            Self::Byte(byte) => write!(f, "`{}`", char::from(*byte)),
            Self::Text(text) => write!(f, "`{text}`"),
            Self::Blanks | Self::Gap => f.write_str("blanks"),
            Self::Nothing(_) => f.write_str("nothing"),
        }
    }
}

#[inline]
pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// Most cells and keys are too short to repay the start of a vector search.
#[inline(always)]
pub fn find_byte(wanted: u8, bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let Some((head, tail)) = bytes.split_first_chunk() else {
        return bytes.iter().position(|&byte| byte == wanted);
    };
    let differences = u64::from_le_bytes(*head) ^ (ONES * u64::from(wanted));
    match differences.wrapping_sub(ONES) & !differences & (ONES << 7) {
        0 => memchr::memchr(wanted, tail).map(|at| at + 8),
        matches => Some(matches.trailing_zeros() as usize / 8),
    }
}

#[derive(Clone, Copy)]
pub struct Cell<'t> {
    /// Without its quotes.
    pub text: &'t str,
    pub quoted: bool,
}

impl<'t> Cell<'t> {
    #[inline]
    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }

    /// The text that it stands for.
    #[inline]
    pub fn unescaped(&self) -> Cow<'t, str> {
        if self.quoted && self.text.contains(['"', '\r']) {
            Cow::Owned(self.text.replace("\"\"", "\"").replace("\r\n", "\n"))
        } else {
            Cow::Borrowed(self.text)
        }
    }
}

/// The cells of one row.
pub struct Cells<'t, 's> {
    /// The row, and any later lines that a quoted cell may run on to.
    text: &'t str,
    start: usize,
    /// The end of the row's last line so far.
    pub end: usize,
    separator: &'s Separator,
    quotes: bool,
    /// A cell that opens a quote and never closes it. It is given as it stands.
    pub unclosed: Option<&'t str>,
}

impl<'t, 's> Cells<'t, 's> {
    #[inline]
    pub fn new(line: &'t str, separator: &'s Separator, quotes: bool) -> Self {
        Self::spilling(line, line.len(), separator, quotes)
    }

    /// The row that starts with `text[..end]`.
    #[inline]
    pub fn spilling(text: &'t str, mut end: usize, separator: &'s Separator, quotes: bool) -> Self {
        let mut start = 0;
        if separator.is_blanks() {
            end = text[..end].trim_ascii_end().len();
            start = end - text[..end].trim_ascii_start().len();
        }
        Self { text, start, end, separator, quotes, unclosed: None }
    }

    #[cold]
    fn quoted(&mut self) -> Option<Cell<'t>> {
        let bytes = self.text.as_bytes();
        let open = self.start + self.text[self.start..self.end].bytes().take_while(|&byte| byte == b' ').count();
        let inside = open + 1;
        // Outside CSV, a lone `"` is more likely a glyph than the start of a cell of many lines.
        let csv = matches!(self.separator, Separator::Byte(b',' | b';'));
        let alone =
            self.separator.find(self.text[inside..self.end].trim_start_matches(' ')).is_some_and(|at| at.start == 0);
        let limit = if !csv && (alone || inside == self.end) { self.end } else { bytes.len() };
        let mut close = inside;
        loop {
            let Some(distance) = memchr::memchr(b'"', &bytes[close..limit]) else {
                self.unclosed = self.unclosed.or(csv.then_some(&self.text[open..self.end]));
                return None;
            };
            close += distance;
            if close + 1 == limit || bytes[close + 1] != b'"' {
                break;
            }
            close += 2;
        }
        let mut end = self.end;
        if close >= end {
            end = memchr::memchr(b'\n', &bytes[close..]).map_or(bytes.len(), |at| close + at);
            end -= usize::from(bytes[end - 1] == b'\r');
        }
        let after = &self.text[close + 1..end];
        let next = self.separator.find(after);
        if !after[..next.as_ref().map_or(after.len(), |at| at.start)].trim_ascii().is_empty() {
            // Quotes that are only part of a cell are text, unless reading them so would cut the cell in two.
            let cut = close >= self.end || self.separator.find(&self.text[inside..close]).is_some();
            self.unclosed = self.unclosed.or((csv && cut).then_some(&self.text[open..self.end]));
            return None;
        }
        (self.start, self.end) = (next.map_or(end + 1, |at| close + 1 + at.end), end);
        Some(Cell { text: &self.text[inside..close], quoted: true })
    }
}

impl<'t> Iterator for Cells<'t, '_> {
    type Item = Cell<'t>;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell<'t>> {
        let rest = self.text.get(self.start..self.end)?;
        if self.quotes
            && rest.bytes().find(|&byte| byte != b' ') == Some(b'"')
            && let Some(cell) = self.quoted()
        {
            return Some(cell);
        }
        let cut = self.separator.find(rest).unwrap_or(rest.len()..rest.len() + 1);
        self.start += cut.end;
        Some(Cell { text: &rest[..cut.start], quoted: false })
    }
}

/// Whether a line is a comment, and not a row of a grid that happens to start with the marker.
pub fn is_prose_comment(line: &str, marker: &str) -> bool {
    let Some(rest) = line.trim_ascii_start().strip_prefix(marker) else { return false };
    let is_word = |word: &str| word.chars().take(2).filter(|letter| letter.is_alphabetic()).count() == 2;
    marker.trim_ascii().len() > 1 || (rest.starts_with(' ') || marker.ends_with(' ')) && rest.split(' ').any(is_word)
}

/// What is inside a value that is one quotation from end to end.
pub fn unquoted(value: &str) -> Option<&str> {
    value.trim_ascii().strip_prefix('"')?.strip_suffix('"').filter(|inside| !inside.contains('"'))
}
