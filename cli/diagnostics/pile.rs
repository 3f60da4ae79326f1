//! The diagnostics of many files, in bounded memory.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Diagnostic, Location};

/// A diagnostic holds on to its file's text. Past this much, only the text around each place is kept.
const MAX_TEXT_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Pile {
    diagnostics: Vec<Diagnostic>,
    text_bytes: usize,
}

impl Pile {
    pub fn add(&mut self, mut diagnostics: Vec<Diagnostic>) {
        let mut by_source = FxHashMap::<_, Vec<_>>::default();
        for Diagnostic { at, related, .. } in &mut diagnostics {
            for place in related.iter_mut().map(|(place, _)| place).chain([at]) {
                by_source.entry(Arc::as_ptr(&place.source)).or_default().push(place);
            }
        }
        for mut places in by_source.into_values() {
            match self.text_bytes + places[0].source.text.len() {
                total @ ..=MAX_TEXT_BYTES => self.text_bytes = total,
                _ => Location::abridge(&mut places),
            }
        }
        self.diagnostics.extend(diagnostics);
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.diagnostics
    }
}
