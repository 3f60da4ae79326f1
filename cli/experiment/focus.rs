//! Compiles variants from only the part of a pack that is played, so that a sweep costs no more in a large game.

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde_json::Value;
use tiltyard_sim::load::Document;

use crate::pack::Assignment;
use crate::runner::Game;

/// The collections whose definitions come into a run only by being named.
const BY_NAME: [&str; 8] = ["encounters", "levels", "maps", "units", "abilities", "ai", "scripts", "cutscenes"];

pub struct Focus<'a, V> {
    game: &'a dyn Game<V>,
    part: Option<Document>,
}

impl<'a, V> Focus<'a, V> {
    pub fn new(game: &'a dyn Game<V>, collection: &str, ids: &[&str]) -> Self {
        let part = game.project().map(|project| needed(project.document.value(), collection, ids));
        Self { game, part: part.map(|part| Document::merge([Some(part)]).0) }
    }

    /// The size of what a variant is compiled from, as JSON.
    pub fn bytes(&self) -> usize {
        self.part.as_ref().map_or(0, |part| part.value().to_string().len())
    }

    /// If the part will not do, as when a value names something outside it, the whole pack has the last word.
    pub fn vary(&self, values: &[Assignment]) -> Result<V> {
        let version = self.part.as_ref().and_then(|part| self.game.vary_part(part, values));
        version.map_or_else(|| self.game.vary(values), Ok)
    }
}

/// The pack without the definitions that nothing in these encounters or levels could lead to.
fn needed(pack: &Value, collection: &str, ids: &[&str]) -> Value {
    let sections = || pack.as_object().into_iter().flatten();
    let always = sections().filter(|(key, _)| !BY_NAME.contains(&key.as_str())).map(|(_, section)| section);
    let mut open: Vec<_> = always.chain(ids.iter().map(|&id| &pack[collection][id])).collect();
    let mut named: FxHashSet<&str> = FxHashSet::default();
    while let Some(value) = open.pop() {
        let members = value.as_object().into_iter().flatten();
        open.extend(members.clone().map(|(_, member)| member).chain(value.as_array().into_iter().flatten()));
        for name in members.map(|(key, _)| key.as_str()).chain(value.as_str()).filter(|name| named.insert(name)) {
            open.extend(BY_NAME.iter().filter_map(|&collection| pack[collection].get(name)));
        }
    }
    named.extend(ids);
    let kept = |(key, section): (&String, &Value)| match section.as_object().filter(|_| BY_NAME.contains(&key.as_str()))
    {
        Some(definitions) => {
            let kept = definitions.iter().filter(|(id, _)| named.contains(id.as_str()));
            (key.clone(), kept.map(|(id, definition)| (id.clone(), definition.clone())).collect())
        }
        None => (key.clone(), section.clone()),
    };
    sections().map(kept).collect()
}
