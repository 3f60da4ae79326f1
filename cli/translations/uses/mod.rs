//! Where the game asks for its lines: in a pack, in other JSON and in source code.

mod calls;
mod fields;
mod lexer;
mod literal;

use anyhow::Result;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::job::Job;
use super::lines::Line;
use crate::diagnostics::{Diagnostic, Location};

#[derive(Default)]
pub struct Uses {
    pub by_key: IndexMap<String, Use, FxBuildHasher>,
    /// Whether the game can ask for nothing else.
    pub is_complete: bool,
    pub faults: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct Use {
    /// There is at least one.
    pub places: Vec<Location>,
    /// The source text, where the content gives it, so that no source file has to.
    pub text: Option<String>,
}

impl Use {
    /// The source line that it asks for by `key`.
    pub fn line(&self, key: &str) -> Line<'static> {
        let line = Line::of_key(self.text.as_deref().unwrap_or(key).to_owned().into(), self.places[0].clone());
        Line { has_text: line.has_text || self.text.is_some(), ..line }
    }
}

impl Uses {
    pub fn gather(job: &Job) -> Result<Self> {
        let mut uses = Self::default();
        if let Some(project) = job.project.filter(|project| project.is_pack) {
            fields::add_pack(project, &mut uses);
            uses.is_complete = true;
        }
        for field in &job.settings.fields {
            fields::add_field(job, field, &mut uses)?;
        }
        if !job.settings.code.is_empty() {
            calls::add(job, &mut uses)?;
        }
        Ok(uses)
    }

    fn add(&mut self, key: String, text: Option<&str>, at: Location) {
        if !key.is_empty() {
            let known = self.by_key.entry(key).or_default();
            known.places.push(at);
            known.text = known.text.take().or(text.map(str::to_owned));
        }
    }
}
