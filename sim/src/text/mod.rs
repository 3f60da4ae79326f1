//! The look-up of translated lines.
//!
//! ```
//! use tiltyard_sim::text::Language;
//!
//! let german = Language::from_json("de", r#"{ "Attack": "Angriff" }"#).unwrap();
//! assert_eq!(german.text("Attack"), Ok("Angriff"));
//! assert_eq!(german.text("Flee").unwrap_err().to_string(), r#"ERROR: 12: de has no line "Flee""#);
//! ```

use std::fmt;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::load::json::{self, Dialect, TextFault};

/// One language's lines, by the source line or id that the game asks for.
#[derive(Clone, Debug)]
pub struct Language {
    code: String,
    /// `None` in the language that the game is written in.
    lines: Option<FxHashMap<String, String>>,
}

impl Language {
    /// Of two equal keys the last wins. An empty translation counts as missing.
    pub fn new(code: impl Into<String>, lines: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut lines: FxHashMap<_, _> = lines.into_iter().collect();
        lines.retain(|_, text| !text.is_empty());
        Self { code: code.into(), lines: Some(lines) }
    }

    /// The language that the game is written in, where every line is its own translation.
    pub fn source(code: impl Into<String>) -> Self {
        Self { code: code.into(), lines: None }
    }

    /// Reads a JSON file of lines. A nested line's key is its path, with dots between the steps.
    pub fn from_json(code: impl Into<String>, text: &str) -> Result<Self, Vec<TextFault>> {
        let (value, mut faults) = json::parse(text.trim_start_matches('\u{feff}'), Dialect::Comments);
        faults.retain(|fault| fault.code != "duplicate-key");
        let mut lines = Vec::new();
        flatten(value.filter(|_| faults.is_empty()).ok_or(faults)?, None, &mut lines);
        Ok(Self::new(code, lines))
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    /// The translation of `line`. An empty line is empty in every language.
    pub fn text<'a>(&'a self, line: &'a str) -> Result<&'a str, MissingLine> {
        let Some(lines) = self.lines.as_ref().filter(|_| !line.is_empty()) else { return Ok(line) };
        let found = lines.get(line).map(String::as_str);
        found.ok_or_else(|| MissingLine { line: line.to_owned(), language: self.code.clone() })
    }
}

fn flatten(value: Value, key: Option<String>, lines: &mut Vec<(String, String)>) {
    let members: Vec<(String, Value)> = match value {
        Value::String(text) => return lines.extend(key.map(|key| (key, text))),
        Value::Object(members) => members.into_iter().collect(),
        Value::Array(items) => items.into_iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        _ => return,
    };
    for (name, member) in members {
        flatten(member, Some(key.as_ref().map(|key| format!("{key}.{name}")).unwrap_or(name)), lines);
    }
}

/// A line that a language lacks: error 12.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingLine {
    pub line: String,
    pub language: String,
}

impl MissingLine {
    pub const CODE: u32 = 12;
}

impl fmt::Display for MissingLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ERROR: {}: {} has no line {:?}", Self::CODE, self.language, self.line)
    }
}

impl std::error::Error for MissingLine {}
