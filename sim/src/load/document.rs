//! A pack's files as one JSON text that remembers where its definitions came from.

use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use serde_json::Value;

use super::json::{Children, Dialect, Node, TextFault, Tree, parse_tree};
use super::merge::Origins;
use super::shape::{Reader, Shape};
use crate::content::Content;
use crate::fault::{ContentPath, Step};

/// The file that makes a folder a pack.
pub const MANIFEST: &str = "tiltyard.json";

/// The keys of the manifest that hold the command line's settings. The engine passes over them.
pub const SETTINGS: [&str; 5] = ["check", "validate", "convert", "translations", "outside"];

pub(super) static CONTENT: LazyLock<Reader<Content>> = LazyLock::new(Reader::new);

/// The keys of a pack that hold definitions by id, and so may be split over files.
pub fn collections() -> impl Iterator<Item = &'static str> + Clone {
    let holds_definitions =
        |shape: &Shape| matches!(shape, Shape::Object { fields, rest: Some(_) } if fields.is_empty());
    let fields = CONTENT.shapes.fields(CONTENT.root).iter();
    fields.filter(move |field| holds_definitions(&CONTENT.shapes[field.shape])).map(|field| field.name.as_str())
}

/// All of a pack's JSON. Files go by their number, and the manifest is number 0. A clone is cheap.
#[derive(Clone)]
pub struct Document {
    pub(super) json: Arc<Json>,
    pub(super) origins: Arc<Origins>,
}

self_cell::self_cell! {
    struct Parsed {
        owner: String,
        #[covariant]
        dependent: Tree,
    }
}

/// Values are read where they stand in the text, which takes a quarter of the memory that a [`Value`] does.
pub(super) struct Json {
    parsed: Parsed,
    children: Mutex<Children>,
    value: OnceLock<Value>,
}

impl Json {
    /// `text` is sound and compact, so it can fail only by being past a limit.
    pub fn new(text: String) -> Result<Arc<Self>, Box<TextFault>> {
        let parsed = Parsed::try_new(text, |text| {
            let (tree, mut faults) = parse_tree(text, Dialect::Comments);
            tree.ok_or_else(|| Box::new(faults.remove(0)))
        })?;
        Ok(Arc::new(Self { parsed, children: Mutex::default(), value: OnceLock::new() }))
    }
}

impl Document {
    /// An object, with the keys of the manifest and then each collection.
    pub fn root(&self) -> Node<'_> {
        self.json.parsed.borrow_dependent().root()
    }

    /// The same as text, which comments, layout and the split over files do not change.
    pub fn text(&self) -> &str {
        self.json.parsed.borrow_owner()
    }

    /// A copy of it all, made at the first call. For a large pack that costs more than compiling it.
    pub fn value(&self) -> &Value {
        self.json.value.get_or_init(|| self.root().value())
    }

    /// The value at `path`, unless the files leave it out.
    pub fn get(&self, path: &ContentPath) -> Option<Node<'_>> {
        path.0.iter().try_fold(self.root(), |parent, step| self.child(parent, step))
    }

    /// The ids and definitions of one collection, in order.
    pub fn definitions(&self, collection: &str) -> impl Iterator<Item = (&str, Node<'_>)> + use<'_> {
        self.root().get(collection).into_iter().flat_map(Node::members)
    }

    pub(super) fn child<'a>(&'a self, parent: Node<'a>, step: &Step) -> Option<Node<'a>> {
        self.json.children.lock().unwrap_or_else(PoisonError::into_inner).child(parent, step)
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

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}
