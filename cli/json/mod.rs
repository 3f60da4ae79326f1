//! JSON text as a [`Source`]: its value, its faults as diagnostics, and the place of any path in it.

use std::sync::Arc;

use serde_json::Value;
use tiltyard_sim::fault::{Part, Step};
pub use tiltyard_sim::load::json::Dialect;
use tiltyard_sim::load::json::{self, Outline, TextFault, Tree};

use crate::diagnostics::{Diagnostic, Location, Source};

/// The file's value, unless a fault left it in doubt, with its syntax errors and duplicate keys.
pub fn parse(source: &Arc<Source>, dialect: Dialect) -> (Option<Value>, Vec<Diagnostic>) {
    let (value, faults) = json::parse(&source.text, dialect);
    (value, diagnostics(source, faults))
}

/// As [`parse`], for values that stay in the text and keep their spans.
pub fn parse_tree(source: &Arc<Source>, dialect: Dialect) -> (Option<Tree<'_>>, Vec<Diagnostic>) {
    let (tree, faults) = json::parse_tree(&source.text, dialect);
    (tree, diagnostics(source, faults))
}

pub fn diagnostics(source: &Arc<Source>, faults: Vec<TextFault>) -> Vec<Diagnostic> {
    let diagnostics = faults.into_iter().map(|fault| Diagnostic {
        related: fault.related.into_iter().map(|(span, label)| (source.at(span), label.to_owned())).collect(),
        help: fault.help.map(str::to_owned),
        ..Diagnostic::error(fault.code, source.at(fault.span), fault.message)
    });
    diagnostics.collect()
}

/// Finds paths in one file. It costs nothing until asked, and remembers what it has read, so keep one for each file.
pub struct Spans {
    source: Arc<Source>,
    outline: Outline,
}

impl Spans {
    pub fn new(source: &Arc<Source>) -> Self {
        Self { source: Arc::clone(source), outline: Outline::default() }
    }

    /// The place of `part` of the entry at `path`, or else the key of its nearest ancestor that the file has.
    pub fn locate(&mut self, path: &[Step], part: &Part) -> Location {
        self.source.at(self.outline.nearest(&self.source.text, path, part))
    }
}
