//! Merges a pack's files into a [`Document`].

use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;

use super::document::{CONTENT, Document, Json, MANIFEST, SETTINGS, collections};
use super::json::{Dialect, Kind, Node, TextFault, Tree, object_text, parse_tree, parse_tree_within};
use super::limits::MAX_COPIED_VALUES;
use super::shape::{meant, one_of};
use crate::fault::{ContentPath, Fault, Part, Step};

/// A fault whose paths are those of single files.
#[derive(Clone, Debug)]
pub struct FileFault {
    pub fault: Fault,
    pub file: usize,
    /// The file of the fault's related places.
    pub related_file: usize,
}

#[derive(Debug, Default)]
pub(super) struct Origins {
    /// The file of each definition outside the manifest, by collection and id.
    files: FxHashMap<&'static str, FxHashMap<String, usize>>,
    /// How a file spells a collection that it gets wrong.
    respelt: FxHashMap<(usize, &'static str), String>,
    /// Some definitions may be missing, because their text could not be read.
    pub is_incomplete: bool,
    pub lacks_manifest: bool,
    pub has_faults: bool,
}

impl Origins {
    pub fn of(&self, collection: &'static str, id: &str, below: &[Step]) -> (usize, ContentPath) {
        let file = self.files.get(collection).and_then(|files| files.get(id)).copied().unwrap_or(0);
        let mut path = ContentPath::of(self.respelt.get(&(file, collection)).map_or(collection, String::as_str), id);
        path.0.extend_from_slice(below);
        (file, path)
    }
}

/// From key to the compact text of its value.
type Members = IndexMap<String, String, FxBuildHasher>;

/// Takes a pack's files one by one, the manifest first.
#[derive(Default)]
pub struct Merger {
    /// The number of the file at hand.
    file: usize,
    /// How many keys and values have been parsed.
    values: usize,
    root: Members,
    definitions: IndexMap<&'static str, Members>,
    origins: Origins,
    faults: Vec<FileFault>,
}

impl Document {
    /// What a [`Merger`] makes of these values.
    pub fn merge(files: impl IntoIterator<Item = Option<Value>>) -> (Self, Vec<FileFault>) {
        let mut merger = Merger::default();
        for text in files.into_iter().map(|value| value.as_ref().map(Value::to_string)) {
            merger.add(text.as_deref().and_then(|text| parse_tree(text, Dialect::Strict).0).as_ref().map(Tree::root));
        }
        merger.finish()
    }
}

impl Merger {
    /// Parses a file for [`add`](Self::add), with the faults of its text.
    ///
    /// # Errors
    /// If it takes the pack past its limit on keys and values.
    pub fn parse<'t>(&mut self, text: &'t str) -> Result<(Option<Tree<'t>>, Vec<TextFault>), TextFault> {
        let (tree, faults) = parse_tree_within(text, Dialect::Comments, MAX_COPIED_VALUES.saturating_sub(self.values));
        self.values += tree.as_ref().map_or(0, Tree::weight);
        if self.values > MAX_COPIED_VALUES || faults.iter().any(|fault| fault.code == "too-large") {
            let limit = MAX_COPIED_VALUES / 1_000_000;
            let message = format!("this file takes the pack past its limit of {limit} million keys and values");
            return Err(TextFault { code: "too-large", message, span: 0..0, related: None, help: None });
        }
        Ok((tree, faults))
    }

    /// `None` stands for a file that could not be read.
    pub fn add(&mut self, file: Option<Node<'_>>) {
        match file {
            Some(root) if root.kind() == Kind::Object => {
                root.members().for_each(|(key, value)| self.member(key, value))
            }
            unusable => {
                self.origins.is_incomplete = true;
                self.origins.lacks_manifest |= self.file == 0;
                if unusable.is_some() {
                    let message = "a pack's file must be an object, such as `{\"units\": {…}}`";
                    self.report(Fault::error("wrong-type", &ContentPath::default(), message));
                }
            }
        }
        self.file += 1;
    }

    /// Forgets every definition so far, so that a pack past a limit is refused without being checked.
    pub fn abandon(&mut self) {
        self.definitions.clear();
        self.faults.retain(|fault| fault.file == 0);
        self.origins.is_incomplete = true;
    }

    /// Definitions are put in the order of their ids, so that how they are split over files changes nothing.
    pub fn finish(mut self) -> (Document, Vec<FileFault>) {
        let text_of = |members: &Members| object_text(members.iter().map(|(key, text)| (key.as_str(), text)));
        for (collection, mut definitions) in std::mem::take(&mut self.definitions) {
            definitions.sort_by(|a, _, b, _| natural_order(a).cmp(&natural_order(b)));
            self.root.insert(collection.to_owned(), text_of(&definitions));
        }
        let text = text_of(&std::mem::take(&mut self.root));
        match Json::new(text) {
            Ok(json) => {
                self.origins.has_faults = self.origins.is_incomplete || !self.faults.is_empty();
                (Document { json, origins: Arc::new(self.origins) }, self.faults)
            }
            Err(past_limit) => {
                (self.file, self.origins.is_incomplete, self.origins.lacks_manifest) = (0, true, true);
                self.report(Fault::error(past_limit.code, &ContentPath::default(), past_limit.message));
                self.finish()
            }
        }
    }

    fn report(&mut self, fault: Fault) {
        self.faults.push(FileFault { fault, file: self.file, related_file: self.file });
    }

    fn member(&mut self, key: &str, value: Node<'_>) {
        let at = ContentPath::default().key(key);
        let known = CONTENT.shapes.fields(CONTENT.root).iter().map(|field| field.name.as_str());
        let meant = meant(key, known.chain(SETTINGS));
        let unknown =
            |help| Fault::error("unknown-key", &at, format!("unknown key `{key}`")).part(Part::Key).help(help);
        self.origins.is_incomplete |= meant.is_none() && key != "$schema" && holds_definitions(value);
        if let Some(collection) = collections().find(|&collection| Some(collection) == meant) {
            if collection != key {
                self.report(unknown(format!("did you mean `{collection}`?")));
                self.origins.respelt.insert((self.file, collection), key.to_owned());
            }
            return self.add_definitions(collection, &at, value);
        }
        match (meant, self.file) {
            _ if key == "$schema" => {}
            (Some(section), 0) if SETTINGS.contains(&section) => {
                if section != key {
                    self.report(unknown(format!("did you mean `{section}`?")));
                }
            }
            (_, 0) => _ = self.root.insert(key.to_owned(), value.compact()),
            (Some(meant), _) => self.report(unknown(format!("`{meant}` belongs in {MANIFEST}"))),
            (None, _) => self.report(unknown(format!("a key here can be {}", one_of(collections())))),
        }
    }

    fn add_definitions(&mut self, collection: &'static str, at: &ContentPath, definitions: Node<'_>) {
        if definitions.kind() != Kind::Object {
            self.origins.is_incomplete = true;
            let message = format!("`{collection}` must be an object from id to definition");
            return self.report(Fault::error("wrong-type", at, message));
        }
        let (merged, file) = (self.definitions.entry(collection).or_default(), self.file);
        for (id, definition) in definitions.members() {
            if let Entry::Vacant(entry) = merged.entry(id.to_owned()) {
                entry.insert(definition.compact());
                self.origins.files.entry(collection).or_default().extend((file > 0).then(|| (id.to_owned(), file)));
            } else {
                let (related_file, first) = self.origins.of(collection, id, &[]);
                let fault = Fault::error("duplicate-id", &at.key(id), format!("`{collection}.{id}` is defined twice"));
                let fault = fault.part(Part::Key).related(&first, "first here");
                self.faults.push(FileFault { fault, file, related_file });
            }
        }
    }
}

/// Puts `level_9` before `level_10`.
fn natural_order(id: &str) -> (&str, usize, &str) {
    (id.trim_end_matches(|letter: char| letter.is_ascii_digit()), id.len(), id)
}

/// Whether a value under an unknown key looks like a collection, such as units under `monsters`.
fn holds_definitions(value: Node<'_>) -> bool {
    value.members().any(|(_, member)| member.is_container())
}
