//! The layout language, and the one interpreter that reads text with it.
//!
//! A [`Layout`], written by a user or worked out by [`infer`], compiles to a [`Program`], which reads text into a
//! [`Document`]. Nothing here touches a file, so the fuzzer includes this folder as it is.

mod cells;
mod compile;
mod infer;
mod limits;
mod model;
mod output;
mod program;
mod read;
mod scalar;

use std::ops::Range;

pub use compile::compile;
pub use infer::{infer, spell_out};
pub use limits::MAX_LAYOUT_BYTES;
use limits::MAX_LINE_BYTES;
pub use model::{Layout, Strings};
pub use output::{Assembler, Document};
pub use program::Program;

/// Something wrong with the text.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub code: &'static str,
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
    /// Where the text said it first, for something said twice.
    pub first: Option<Range<usize>>,
}

impl Mistake {
    fn new(code: &'static str, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { code, span, message: message.into(), help: None, first: None }
    }

    fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}

/// The first line that is too long to read.
pub fn overlong_line(text: &str) -> Option<Mistake> {
    let mut start = 0;
    while let Some(window) = text.as_bytes().get(start..=start + MAX_LINE_BYTES) {
        let Some(end) = memchr::memrchr(b'\n', window) else {
            let message = format!("this line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
            return Some(Mistake::new("too-large", start..start, message));
        };
        start += end + 1;
    }
    None
}

/// Where `part` lies in `whole`, if it is a slice of it.
#[inline]
fn span_in(whole: &str, part: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(whole.as_ptr().addr())?;
    (start + part.len() <= whole.len()).then_some(start..start + part.len())
}

/// The start of some text, in backticks, for a message.
fn excerpt(text: &str) -> String {
    let line = text.lines().next().unwrap_or("");
    match line.char_indices().nth(40) {
        Some((end, _)) => format!("`{}…`", &line[..end]),
        None => format!("`{line}`"),
    }
}
