//! The record of a check of shape.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::fault::{ContentPath, Fault, Step};

/// What was wrong with a value, and how it was mended.
#[derive(Debug, Default)]
pub struct Mending {
    pub faults: Vec<Fault>,
    /// Where the mended value holds a guess, about which nothing more should be said.
    pub guesses: BTreeSet<ContentPath>,
    /// The objects that lost an unknown key, or the value under one.
    pub thinned: BTreeSet<ContentPath>,
    /// How each key that was read as another is spelt in the text.
    pub respelt: FxHashMap<ContentPath, String>,
}

impl Mending {
    /// Whether `path` of the mended value is a guess or lies inside one.
    pub fn doubts(&self, path: &ContentPath) -> bool {
        (0..=path.0.len()).any(|depth| self.guesses.contains(&ContentPath(path.0[..depth].to_vec())))
    }

    pub fn report(&mut self, fault: Fault) {
        self.faults.push(self.respell(fault));
    }

    /// Turns a fault of the mended value into one of the text.
    pub fn respell(&self, mut fault: Fault) -> Fault {
        if !self.respelt.is_empty() {
            fault.path = self.as_written(&fault.path);
            fault.related.iter_mut().for_each(|(path, _)| *path = self.as_written(path));
        }
        fault
    }

    fn as_written(&self, path: &ContentPath) -> ContentPath {
        let step = |depth: usize| match self.respelt.get(&ContentPath(path.0[..=depth].to_vec())) {
            Some(key) => Step::Key(key.clone()),
            None => path.0[depth].clone(),
        };
        ContentPath((0..path.0.len()).map(step).collect())
    }
}
