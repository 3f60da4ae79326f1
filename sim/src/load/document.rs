//! A pack's files merged into one JSON value that remembers where its definitions came from.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use serde_json::map::Entry;
use serde_json::{Map, Value};

use super::shape::{Reader, Shape, meant, one_of};
use crate::content::Content;
use crate::fault::{ContentPath, Fault, Part, Step};

/// The file that makes a folder a pack.
pub const MANIFEST: &str = "tiltyard.json";

/// The keys of the manifest that hold the command line's settings. The engine passes over them.
pub const SETTINGS: [&str; 4] = ["check", "validate", "translations", "outside"];

pub(super) static CONTENT: LazyLock<Reader<Content>> = LazyLock::new(Reader::new);

/// The keys of a pack that hold definitions by id, and so may be split over files.
pub fn collections() -> impl Iterator<Item = &'static str> + Clone {
    let holds_definitions =
        |shape: &Shape| matches!(shape, Shape::Object { fields, rest: Some(_) } if fields.is_empty());
    let fields = CONTENT.shapes.fields(CONTENT.root).iter();
    fields.filter(move |field| holds_definitions(&CONTENT.shapes[field.shape])).map(|field| field.name.as_str())
}

/// All of a pack's JSON. Files go by their number, and the manifest is number 0.
#[derive(Clone, Debug)]
pub struct Document {
    pub(super) value: Value,
    pub(super) origins: Arc<Origins>,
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

/// A fault whose paths are those of single files.
#[derive(Clone, Debug)]
pub struct FileFault {
    pub fault: Fault,
    pub file: usize,
    /// The file of the fault's related places.
    pub related_file: usize,
}

impl Document {
    /// Merges the files' values, the manifest's first. `None` stands for a file that could not be read.
    ///
    /// Definitions are put in the order of their ids, so that how they are split over files changes nothing.
    pub fn merge(files: impl IntoIterator<Item = Option<Value>>) -> (Self, Vec<FileFault>) {
        let mut merger = Merger::default();
        for (file, value) in files.into_iter().enumerate() {
            match value {
                Some(Value::Object(members)) => {
                    members.into_iter().for_each(|(key, value)| merger.add(file, key, value))
                }
                unusable => {
                    merger.origins.is_incomplete = true;
                    merger.origins.lacks_manifest |= file == 0;
                    if unusable.is_some() {
                        let message = "a pack's file must be an object, such as `{\"units\": {…}}`";
                        merger.report(file, Fault::error("wrong-type", &ContentPath::default(), message));
                    }
                }
            }
        }
        let Merger { mut root, definitions, mut origins, faults } = merger;
        for (collection, definitions) in definitions {
            let mut definitions: Vec<_> = definitions.into_iter().collect();
            definitions.sort_by(|(a, _), (b, _)| natural_order(a).cmp(&natural_order(b)));
            root.insert(collection.to_owned(), Value::Object(definitions.into_iter().collect()));
        }
        origins.has_faults = origins.is_incomplete || !faults.is_empty();
        (Self { value: Value::Object(root), origins: Arc::new(origins) }, faults)
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Whether definitions may be missing, because some text could not be read.
    pub fn is_incomplete(&self) -> bool {
        self.origins.is_incomplete
    }

    /// The file that holds `path`, and the path within it.
    pub fn origin(&self, path: &ContentPath) -> (usize, ContentPath) {
        let [Step::Key(collection), Step::Key(id), ..] = &path.0[..] else { return (0, path.clone()) };
        match collections().find(|name| name == collection) {
            Some(collection) => self.origins.of(collection, id, &path.0[2..]),
            None => (0, path.clone()),
        }
    }
}

impl Origins {
    fn of(&self, collection: &'static str, id: &str, below: &[Step]) -> (usize, ContentPath) {
        let file = self.files.get(collection).and_then(|files| files.get(id)).copied().unwrap_or(0);
        let mut path = ContentPath::of(self.respelt.get(&(file, collection)).map_or(collection, String::as_str), id);
        path.0.extend_from_slice(below);
        (file, path)
    }
}

/// Puts `level_9` before `level_10`.
fn natural_order(id: &str) -> (&str, usize, &str) {
    (id.trim_end_matches(|letter: char| letter.is_ascii_digit()), id.len(), id)
}

#[derive(Default)]
struct Merger {
    root: Map<String, Value>,
    definitions: indexmap::IndexMap<&'static str, Map<String, Value>>,
    origins: Origins,
    faults: Vec<FileFault>,
}

impl Merger {
    fn report(&mut self, file: usize, fault: Fault) {
        self.faults.push(FileFault { fault, file, related_file: file });
    }

    fn add(&mut self, file: usize, key: String, value: Value) {
        let at = ContentPath::default().key(&key);
        let known = CONTENT.shapes.fields(CONTENT.root).iter().map(|field| field.name.as_str());
        let meant = meant(&key, known.chain(SETTINGS));
        let unknown =
            |help| Fault::error("unknown-key", &at, format!("unknown key `{key}`")).part(Part::Key).help(help);
        match collections().find(|&collection| Some(collection) == meant) {
            Some(collection) => {
                if collection != key {
                    self.report(file, unknown(format!("did you mean `{collection}`?")));
                    self.origins.respelt.insert((file, collection), key);
                }
                self.add_definitions(file, collection, &at, value);
            }
            None if key == "$schema" => {}
            None if file == 0
                && let Some(section) = meant.filter(|meant| SETTINGS.contains(meant)) =>
            {
                if section != key {
                    self.report(file, unknown(format!("did you mean `{section}`?")));
                }
            }
            None if file == 0 => {
                self.origins.is_incomplete |= meant.is_none() && holds_definitions(&value);
                self.root.insert(key, value);
            }
            None => {
                self.origins.is_incomplete |= meant.is_none() && holds_definitions(&value);
                let help = match meant {
                    Some(meant) => format!("`{meant}` belongs in {MANIFEST}"),
                    None => format!("a key here can be {}", one_of(collections())),
                };
                self.report(file, unknown(help));
            }
        }
    }

    fn add_definitions(&mut self, file: usize, collection: &'static str, at: &ContentPath, value: Value) {
        let Value::Object(definitions) = value else {
            self.origins.is_incomplete = true;
            let message = format!("`{collection}` must be an object from id to definition");
            return self.report(file, Fault::error("wrong-type", at, message));
        };
        let merged = self.definitions.entry(collection).or_default();
        if file == 0 && merged.is_empty() {
            *merged = definitions;
            return;
        }
        for (id, definition) in definitions {
            match merged.entry(id) {
                Entry::Vacant(entry) => {
                    self.origins.files.entry(collection).or_default().insert(entry.key().clone(), file);
                    entry.insert(definition);
                }
                Entry::Occupied(entry) => {
                    let id = entry.key();
                    let (related_file, first) = self.origins.of(collection, id, &[]);
                    let fault =
                        Fault::error("duplicate-id", &at.key(id), format!("`{collection}.{id}` is defined twice"));
                    let fault = fault.part(Part::Key).related(&first, "first here");
                    self.faults.push(FileFault { fault, file, related_file });
                }
            }
        }
    }
}

/// Whether a value under an unknown key looks like a collection, such as units under `monsters`.
fn holds_definitions(value: &Value) -> bool {
    value.as_object().is_some_and(|members| members.values().any(|member| member.is_object() || member.is_array()))
}
