//! How much of each language is translated.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::Serialize;

use super::pairing::{Pairing, Slot, Status};
use crate::diagnostics::Diagnostic;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub languages: BTreeMap<String, Coverage>,
    pub diagnostics: Vec<Diagnostic>,
    /// What was passed over or assumed.
    pub notes: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Coverage {
    #[serde(flatten)]
    pub counts: Counts,
    /// `done` as a fraction of `needed`.
    pub coverage: f64,
    /// The coverage that the settings ask for.
    pub minimum: Option<f64>,
    pub files: Vec<FileCoverage>,
}

#[derive(Debug, Serialize)]
pub struct FileCoverage {
    pub file: String,
    /// If false, all of its lines count as missing.
    pub readable: bool,
    #[serde(flatten)]
    pub counts: Counts,
}

/// Counts of keys, each plural suffix being one. `total` is `translated + missing + empty + fuzzy`.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    pub total: usize,
    pub translated: usize,
    pub missing: usize,
    pub empty: usize,
    pub fuzzy: usize,
    pub unused: usize,
    /// Of `translated`, those that equal the source.
    pub identical: usize,
    pub duplicate_keys: usize,
    /// Of `missing`, plural forms that the language has no use for.
    pub spare_forms: usize,
    /// Of `unused`, plural forms that the language has and the source does not.
    pub own_forms: usize,
    /// Plural forms that the language needs and neither it nor the source has.
    pub missing_forms: usize,
    /// Copies of the source that still want translating.
    pub copied: usize,
    pub stale: usize,
    /// The lines that this language should have, by its own plural rules.
    pub needed: usize,
    /// Of `needed`, those that leave a translator nothing to do.
    pub done: usize,
    /// The source words in the rest.
    pub words_left: usize,
}

impl Counts {
    pub fn add_slot(&mut self, pairing: &Pairing, slot: &Slot, status: Status) {
        let is_open = pairing.is_open(slot, status);
        self.needed += usize::from(slot.is_needed);
        self.done += usize::from(slot.is_needed && !is_open);
        if is_open {
            self.words_left += pairing.lines.rules.words(&slot.line.text);
            self.copied += usize::from(status == Status::Copied);
            self.stale += usize::from(status == Status::Stale);
        }
        self.total += usize::from(slot.is_in_source);
        match status {
            Status::Missing if !slot.is_in_source => self.missing_forms += 1,
            _ if !slot.is_in_source => {
                self.unused += 1;
                self.own_forms += 1;
            }
            Status::Missing => {
                self.missing += 1;
                self.spare_forms += usize::from(!slot.is_needed);
            }
            Status::Empty => self.empty += 1,
            Status::Fuzzy => self.fuzzy += 1,
            Status::Copied | Status::Stale | Status::Done => {
                self.translated += 1;
                self.identical += usize::from(slot.is_identical());
            }
        }
    }

    /// Of no lines, all are done.
    pub fn coverage(&self) -> f64 {
        if self.needed == 0 { 1.0 } else { self.done as f64 / self.needed as f64 }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        macro_rules! add {
            ($($field:ident)*) => { *self = Self { $($field: self.$field + other.$field),* } };
        }
        add!(total translated missing empty fuzzy unused identical duplicate_keys spare_forms own_forms missing_forms
            copied stale needed done words_left);
    }
}

/// Rounded down, so that only a finished language shows 100%.
pub fn percentage(fraction: f64) -> String {
    format!("{}%", (fraction * 1000.0 + 1e-9).floor() / 10.0)
}
