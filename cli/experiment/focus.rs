//! Compiles variants from only the part of a pack that is played, so that a sweep costs no more in a large game.

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde_json::Value;
use tiltyard_sim::fault::{ContentPath, Step};
use tiltyard_sim::load::Document;
use tiltyard_sim::load::json::Node;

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
        let part = game.project().map(|project| needed(&project.document, collection, ids));
        Self { game, part: part.map(|part| Document::merge([Some(part)]).0) }
    }

    /// The size of what a variant is compiled from, as JSON.
    pub fn bytes(&self) -> usize {
        self.part.as_ref().map_or(0, |part| part.text().len())
    }

    /// If the part will not do, as when a value names something outside it, the whole pack has the last word.
    pub fn vary(&self, values: &[Assignment]) -> Result<V> {
        let version = self.part.as_ref().and_then(|part| self.game.vary_part(part, values));
        version.map_or_else(|| self.game.vary(values), Ok)
    }
}

/// Whether a change at any of `paths` could come into the runs of an encounter or level.
pub fn is_touched(pack: &Document, collection: &str, id: &str, paths: &[ContentPath]) -> bool {
    let named = named(pack, collection, &[id]);
    paths.iter().any(|path| match &path.0[..] {
        [Step::Key(section), Step::Key(id), ..] if BY_NAME.contains(&section.as_str()) => named.contains(id.as_str()),
        _ => true,
    })
}

/// The pack without the definitions that nothing in these encounters or levels could lead to.
fn needed(pack: &Document, collection: &str, ids: &[&str]) -> Value {
    let named = named(pack, collection, ids);
    let kept = |key: &str, section: Node| {
        if !BY_NAME.contains(&key) {
            return section.value();
        }
        section.members().filter(|(id, _)| named.contains(id)).map(|(id, kept)| (id, kept.value())).collect()
    };
    pack.root().members().map(|(key, section)| (key, kept(key, section))).collect()
}

/// Every key and string that these encounters or levels lead to. Any of them may be the id of a definition.
fn named<'a>(pack: &'a Document, collection: &str, ids: &[&'a str]) -> FxHashSet<&'a str> {
    let definition = |collection, id| pack.get(&ContentPath::of(collection, id));
    let always = pack.root().members().filter(|(key, _)| !BY_NAME.contains(key)).map(|(_, section)| section);
    let mut open = Vec::from_iter(always.chain(ids.iter().filter_map(|id| definition(collection, id))));
    let mut named = FxHashSet::default();
    while let Some(value) = open.pop() {
        open.extend(value.members().map(|(_, member)| member).chain(value.items()));
        for name in value.members().map(|(key, _)| key).chain(value.as_str()).filter(|&name| named.insert(name)) {
            open.extend(BY_NAME.iter().filter_map(|collection| definition(collection, name)));
        }
    }
    named.extend(ids);
    named
}
