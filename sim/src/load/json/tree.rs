//! A JSON text's values and their spans, in one flat list.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::load::limits::MAX_SYNTAX_FAULTS;

/// A parsed text. It copies only the strings that hold escapes.
#[derive(Clone, Debug)]
pub struct Tree<'t> {
    text: &'t str,
    /// Keys and values, in the order of the text.
    slots: Vec<Slot>,
    decoded: Vec<Box<str>>,
    /// The size at which the parser stops.
    pub(super) max_size: usize,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    start: u32,
    end: u32,
    shape: Shape,
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Null,
    Boolean,
    Number,
    /// A string that is the text between its quotes.
    Verbatim,
    Decoded(u32),
    /// The key of a member that no longer counts.
    Hidden,
    /// `after` is the slot that follows the last descendant.
    List {
        len: u32,
        after: u32,
    },
    Object {
        len: u32,
        after: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    List,
    Object,
}

/// One value of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    pub(super) index: usize,
}

/// Up to this many keys are compared in pairs, which beats hashing them.
const FEW_KEYS: usize = 12;

impl<'t> Tree<'t> {
    /// A tree of one string, with no text behind it.
    pub fn of_string(string: &str) -> Self {
        Self {
            text: "",
            slots: vec![Slot { start: 0, end: 0, shape: Shape::Decoded(0) }],
            decoded: vec![string.into()],
            max_size: 1,
        }
    }

    /// How many keys and values there are.
    pub fn size(&self) -> usize {
        self.slots.len()
    }

    /// As [`size`](Self::size), but a list or an object counts as four, for the memory that a copy of it takes.
    pub fn weight(&self) -> usize {
        self.size() + 3 * self.containers().count()
    }

    /// The spans of all lists and objects. One that is still open is only its bracket.
    pub(super) fn containers(&self) -> impl Iterator<Item = Range<usize>> {
        let containers =
            self.slots.iter().filter(|slot| matches!(slot.shape, Shape::List { .. } | Shape::Object { .. }));
        containers.map(|slot| slot.start as usize..slot.end as usize)
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    /// Takes a key out of the root object.
    pub fn hide(&mut self, key: &str) {
        if let Some(value) = self.root().get(key).map(|value| value.index) {
            self.hide_member(0, value - 1);
        }
    }

    fn hide_member(&mut self, object: usize, key: usize) {
        self.slots[key].shape = Shape::Hidden;
        if let Shape::Object { len, .. } = &mut self.slots[object].shape {
            *len -= 1;
        }
    }

    /// An empty tree for a parser to fill. The text is shorter than 4 GiB.
    pub(super) fn over(text: &'t str, max_size: usize) -> Self {
        Self { text, slots: Vec::with_capacity((text.len() / 10 + 8).min(max_size)), decoded: Vec::new(), max_size }
    }

    /// The same tree over a text that lives for another time.
    pub(super) fn with_text(self, text: &str) -> Tree<'_> {
        Tree { text, slots: self.slots, decoded: self.decoded, max_size: self.max_size }
    }

    /// Adds a value that is not a string, and returns its slot. A list or an object is open until [`Self::close`].
    #[inline]
    pub(super) fn push(&mut self, kind: Kind, span: Range<usize>) -> usize {
        let shape = match kind {
            Kind::Null => Shape::Null,
            Kind::Boolean => Shape::Boolean,
            Kind::Number => Shape::Number,
            Kind::String => Shape::Verbatim,
            Kind::List => Shape::List { len: 0, after: 0 },
            Kind::Object => Shape::Object { len: 0, after: 0 },
        };
        if self.slots.len() == self.slots.capacity() {
            self.make_room(span.start);
        }
        self.slots.push(Slot { start: span.start as u32, end: span.end as u32, shape });
        self.slots.len() - 1
    }

    /// Grows once, by as many keys and values as the rest of the text can hold, since doubling would waste gigabytes.
    #[cold]
    fn make_room(&mut self, from: usize) {
        let marks =
            self.text.as_bytes()[from..].iter().filter(|byte| matches!(byte, b',' | b':' | b'[' | b'{')).count();
        // Each missing comma hides one, and a member may start just short of the limit.
        self.slots.reserve_exact(marks.min(self.max_size.saturating_sub(self.slots.len())) + MAX_SYNTAX_FAULTS + 2);
    }

    pub(super) fn is_full(&self) -> bool {
        self.slots.len() >= self.max_size
    }

    /// Adds a key or a string.
    #[inline]
    pub(super) fn push_string(&mut self, string: Cow<'_, str>, span: Range<usize>) {
        let is_verbatim = matches!(string, Cow::Borrowed(string) if string.len() + 2 == span.len());
        let slot = self.push(Kind::String, span);
        if !is_verbatim {
            self.slots[slot].shape = Shape::Decoded(self.decoded.len() as u32);
            self.decoded.push(string.into());
        }
    }

    #[inline]
    pub(super) fn close(&mut self, container: usize, members: usize, end: usize) {
        let next = self.slots.len() as u32;
        let slot = &mut self.slots[container];
        slot.end = end as u32;
        if let Shape::List { len, after } | Shape::Object { len, after } = &mut slot.shape {
            (*len, *after) = (members as u32, next);
        }
    }

    /// Keeps only the last of a closed object's equal keys, and returns each repeat with the spans of it and of the
    /// first.
    pub(super) fn drop_repeated_keys(&mut self, object: usize) -> Vec<(String, Range<usize>, Range<usize>)> {
        let node = Node { tree: self, index: object };
        let mut pairs = Vec::new();
        if node.len() <= FEW_KEYS {
            let mut seen = [("", node); FEW_KEYS];
            for (at, (key, value)) in node.members().enumerate() {
                pairs.extend(seen[..at].iter().rfind(|seen| seen.0 == key).map(|seen| (key, value, seen.1)));
                seen[at] = (key, value);
            }
        } else {
            let mut seen = FxHashMap::with_capacity_and_hasher(node.len(), Default::default());
            pairs.extend(node.members().filter_map(|(key, value)| Some((key, value, seen.insert(key, value)?))));
        }
        if pairs.is_empty() {
            return Vec::new();
        }
        let (mut firsts, mut repeats, mut hidden) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (key, later, earlier) in pairs {
            let first = firsts.entry(key).or_insert(earlier);
            repeats.push((key.to_owned(), later.key_span(), first.key_span()));
            hidden.push(earlier.index - 1);
        }
        hidden.into_iter().for_each(|key| self.hide_member(object, key));
        repeats
    }
}

impl<'a> Node<'a> {
    #[inline]
    fn slot(self) -> &'a Slot {
        &self.tree.slots[self.index]
    }

    pub(super) fn at_slot(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// The slot that follows this value and all inside it.
    #[inline]
    fn after(self) -> usize {
        match self.slot().shape {
            Shape::List { after, .. } | Shape::Object { after, .. } => after as usize,
            _ => self.index + 1,
        }
    }

    #[inline]
    pub fn kind(self) -> Kind {
        match self.slot().shape {
            Shape::Null => Kind::Null,
            Shape::Boolean => Kind::Boolean,
            Shape::Number => Kind::Number,
            Shape::Verbatim | Shape::Decoded(_) | Shape::Hidden => Kind::String,
            Shape::List { .. } => Kind::List,
            Shape::Object { .. } => Kind::Object,
        }
    }

    pub fn is_container(self) -> bool {
        matches!(self.kind(), Kind::List | Kind::Object)
    }

    /// Tells this value from every other that is alive.
    #[inline]
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.slot()).addr()
    }

    #[inline]
    pub fn span(self) -> Range<usize> {
        self.slot().start as usize..self.slot().end as usize
    }

    /// Where its key stands, for a value that came from [`Self::members`] or [`Self::get`].
    pub fn key_span(self) -> Range<usize> {
        self.at_slot(self.index - 1).span()
    }

    /// Its key, for such a value.
    pub fn key(self) -> &'a str {
        self.at_slot(self.index - 1).as_str().unwrap_or_default()
    }

    #[inline]
    pub fn written(self) -> &'a str {
        &self.tree.text[self.span()]
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        let slot = self.slot();
        match slot.shape {
            Shape::Verbatim => Some(&self.tree.text[slot.start as usize + 1..slot.end as usize - 1]),
            Shape::Decoded(index) => Some(&self.tree.decoded[index as usize]),
            _ => None,
        }
    }

    /// A number's text, less a fraction that is all zeros: `12.0` is `12`.
    #[inline]
    pub fn digits(self) -> Option<&'a str> {
        let written = (self.kind() == Kind::Number).then(|| self.written())?;
        Some(written.trim_end_matches('0').strip_suffix('.').unwrap_or(written))
    }

    /// The value as JSON with no white space, in which equal values are equal text.
    pub fn compact(self) -> String {
        serde_json::to_string(&self).expect("every key is a string")
    }

    /// How many items or members it has.
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "a number is neither empty nor full")]
    pub fn len(self) -> usize {
        match self.slot().shape {
            Shape::List { len, .. } | Shape::Object { len, .. } => len as usize,
            _ => 0,
        }
    }

    /// A list's items; anything else has none.
    #[inline]
    pub fn items(self) -> Items<'a> {
        self.children(Kind::List)
    }

    /// An object's members; anything else has none.
    #[inline]
    pub fn members(self) -> Members<'a> {
        Members(self.children(Kind::Object))
    }

    #[inline]
    fn children(self, kind: Kind) -> Items<'a> {
        Items { tree: self.tree, next: self.index + 1, end: if self.kind() == kind { self.after() } else { 0 } }
    }

    /// Takes time in proportion to the object's size.
    #[inline]
    pub fn get(self, key: &str) -> Option<Self> {
        self.members().find_map(|(name, value)| (name == key).then_some(value))
    }

    pub fn value(self) -> Value {
        match self.kind() {
            Kind::Null => Value::Null,
            Kind::Boolean => Value::Bool(self.written() == "true"),
            Kind::Number => self.written().parse().map_or(Value::Null, Value::Number),
            Kind::String => self.as_str().into(),
            Kind::List => {
                // Growing by doubling would give a list of one item room for four.
                let mut items = Vec::with_capacity(self.len());
                items.extend(self.items().map(Self::value));
                Value::Array(items)
            }
            Kind::Object => self.members().map(|(key, value)| (key, value.value())).collect(),
        }
    }
}

pub struct Items<'a> {
    tree: &'a Tree<'a>,
    next: usize,
    end: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        let node = (self.next < self.end).then_some(Node { tree: self.tree, index: self.next })?;
        self.next = node.after();
        Some(node)
    }
}

pub struct Members<'a>(Items<'a>);

impl<'a> Iterator for Members<'a> {
    type Item = (&'a str, Node<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (key, value) = (self.0.next()?, self.0.next()?);
            if let Some(key) = key.as_str() {
                return Some((key, value));
            }
        }
    }
}
