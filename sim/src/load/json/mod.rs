//! JSON text: its value, its faults, and where each part of it stands.

mod children;
mod outline;
mod parse;
mod serde;
mod tree;

use std::ops::Range;

pub use children::Children;
pub use outline::Outline;
pub use parse::{parse, parse_tree, parse_tree_within};
pub use tree::{Items, Kind, Members, Node, Tree};

/// Which extensions of JSON a text may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Strict,
    /// Comments and trailing commas are allowed.
    Comments,
}

/// A mistake in the text itself, which has a span but no content path. It is always an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextFault {
    pub code: &'static str,
    pub message: String,
    pub span: Range<usize>,
    pub related: Option<(Range<usize>, &'static str)>,
    pub help: Option<&'static str>,
}

/// Writes an object from its keys and the JSON text of their values.
pub(super) fn object_text<'k>(members: impl IntoIterator<Item = (&'k str, impl AsRef<str>)>) -> String {
    let mut text = String::from("{");
    for (index, (key, value)) in members.into_iter().enumerate() {
        let key = serde_json::Value::from(key).to_string();
        text.extend([if index == 0 { "" } else { "," }, &key, ":", value.as_ref()]);
    }
    text + "}"
}

/// Splits text into tokens. It lets single quotes and the like through, so that the parser
/// can name them and go on.
fn scanner(text: &str) -> jsonc_parser::Scanner<'_> {
    let options = jsonc_parser::ScannerOptions { allow_extended_string_escapes: false, ..Default::default() };
    jsonc_parser::Scanner::new(text, &options)
}
