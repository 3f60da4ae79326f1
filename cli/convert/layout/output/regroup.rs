//! Rearranges an object whose members have nested names, or share one.

use std::iter::successors;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Again, Group, Key, Slot, Step, Tape, Token};

/// A member as it was read: a key and a value on the tape, up to the next entry.
pub struct Entry<'a> {
    pub slot: &'a Slot,
    /// The first key of its name.
    pub key: Key,
    pub found: Key,
    pub start: usize,
    /// Its place in the source.
    pub at: u32,
}

/// A member that has no room. `at` and `first` are places in the source.
pub enum Clash {
    Twice {
        key: Key,
        at: usize,
        first: usize,
    },
    /// It belongs to the latest item of a list that has none yet.
    Orphan {
        list: Key,
        at: usize,
    },
    /// The object is too large to rearrange.
    NoMemory,
}

#[derive(Clone)]
enum Shape<'a> {
    Empty,
    /// These bytes of the tape.
    Value(Range<usize>),
    Object,
    List(Group),
    /// A list whose items have their positions as keys.
    Indexed,
    Joined(&'a str),
    Merged,
}

type NodeId = u32;
const ROOT: NodeId = 0;

struct Node<'a> {
    key: Key,
    shape: Shape<'a>,
    at: u32,
    /// The root is nobody's child, so it stands for none.
    first: NodeId,
    last: NodeId,
    next: NodeId,
    size: u32,
}

/// An object of up to this many members is searched, and a larger one is indexed.
const SMALL: u32 = 24;

/// Scratch space, kept from one object to the next.
#[derive(Default)]
pub struct Tree<'a> {
    nodes: Vec<Node<'a>>,
    index: FxHashMap<(NodeId, Key), NodeId>,
    spare: Vec<u8>,
    /// Keys that became lists by [`Again::Gather`].
    pub gathered: Vec<Key>,
}

impl<'a> Tree<'a> {
    /// Rewrites the tape from byte `start`, which holds these entries.
    pub fn regroup(&mut self, tape: &mut Tape, start: usize, entries: &[Entry<'a>]) -> Vec<Clash> {
        self.nodes.clear();
        if !self.index.is_empty() {
            self.index = FxHashMap::default();
        }
        self.nodes.push(Node { key: 0, shape: Shape::Object, at: 0, first: ROOT, last: ROOT, next: ROOT, size: 0 });
        let mut clashes = Vec::new();
        for (position, entry) in entries.iter().enumerate() {
            let mut cursor = tape.cursor(entry.start);
            cursor.token();
            let end = entries.get(position + 1).map_or(tape.end(), |next| next.start);
            clashes.extend(self.insert(tape, entry, cursor.at..end).err());
        }
        let mut out = Tape { source: "", bytes: std::mem::take(&mut self.spare) };
        out.bytes.reserve(tape.end() - start);
        self.write_members(ROOT, tape, &mut out);
        tape.bytes.truncate(start);
        tape.bytes.append(&mut out.bytes);
        self.spare = out.bytes;
        clashes
    }

    fn node(&mut self, id: NodeId) -> &mut Node<'a> {
        &mut self.nodes[id as usize]
    }

    fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        let some = |id: NodeId| (id != ROOT).then_some(id);
        successors(some(self.nodes[parent as usize].first), move |&id| some(self.nodes[id as usize].next))
    }

    #[inline]
    fn append(&mut self, parent: NodeId, key: Key, shape: Shape<'a>, at: u32) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node { key, shape, at, first: ROOT, last: ROOT, next: ROOT, size: 0 });
        self.node(parent).size += 1;
        match std::mem::replace(&mut self.node(parent).last, id) {
            ROOT => self.node(parent).first = id,
            last => self.node(last).next = id,
        }
        id
    }

    /// The member with this key, made empty if there is none.
    #[inline]
    fn member(&mut self, parent: NodeId, key: Key, at: u32) -> NodeId {
        let Node { size, last, .. } = self.nodes[parent as usize];
        let has_key = |id: &NodeId| self.nodes[*id as usize].key == key;
        let found = match size {
            1.. if has_key(&last) => Some(last),
            ..=SMALL => self.children(parent).find(has_key),
            _ => self.index.get(&(parent, key)).copied(),
        };
        found.unwrap_or_else(|| {
            let id = self.append(parent, key, Shape::Empty, at);
            if size == SMALL {
                let all: Vec<_> = self.children(parent).map(|id| ((parent, self.nodes[id as usize].key), id)).collect();
                self.index.extend(all);
            } else if size > SMALL {
                self.index.insert((parent, key), id);
            }
            id
        })
    }

    /// Turns a finished list or object back into nodes, so that it can grow.
    fn reopen(&mut self, id: NodeId, tape: &Tape) {
        let Node { shape: Shape::Value(bytes), at, .. } = &self.nodes[id as usize] else { return };
        let (mut cursor, at) = (tape.cursor(bytes.start), *at);
        let Token::Open(group) = cursor.token() else { return };
        self.node(id).shape = if group == Group::Object { Shape::Object } else { Shape::List(group) };
        while let Some((key, value)) = cursor.child() {
            let child = match key {
                Some(key) => self.member(id, key, at),
                None => self.append(id, 0, Shape::Empty, at),
            };
            self.node(child).shape = Shape::Value(value);
        }
    }

    fn insert(&mut self, tape: &Tape, entry: &Entry<'a>, value: Range<usize>) -> Result<(), Clash> {
        let at = entry.at;
        let (mut id, mut key) = (self.member(ROOT, entry.key, at), entry.key);
        let twice = |key, node: &Node| Clash::Twice { key, at: at as usize, first: node.at as usize };
        for &step in &entry.slot.path[1..] {
            self.reopen(id, tape);
            let node = self.node(id);
            if matches!(node.shape, Shape::Empty) {
                node.shape = match step {
                    Step::Key(_) | Step::Found => Shape::Object,
                    Step::Index(_) => Shape::Indexed,
                    Step::Append | Step::Latest => Shape::List(Group::List),
                };
            }
            id = match (step, &node.shape) {
                (Step::Key(_) | Step::Found, Shape::Object) => {
                    key = if let Step::Key(key) = step { key } else { entry.found };
                    self.member(id, key, at)
                }
                (Step::Index(index), Shape::Indexed) => self.member(id, index, at),
                (Step::Append, Shape::List(_)) => self.append(id, 0, Shape::Empty, at),
                (Step::Latest, Shape::List(_)) if node.size > 0 => node.last,
                (Step::Latest, _) => return Err(Clash::Orphan { list: key, at: at as usize }),
                _ => return Err(twice(key, node)),
            };
        }
        let node = self.node(id);
        match (&entry.slot.again, &node.shape) {
            (Again::Refuse | Again::Gather, Shape::Empty) | (Again::Replace, Shape::Empty | Shape::Value(_)) => {
                node.shape = Shape::Value(value);
                return Ok(());
            }
            (Again::Join(between), Shape::Empty) => node.shape = Shape::Joined(between),
            (Again::Merge, Shape::Empty) => node.shape = Shape::Merged,
            (Again::Gather, Shape::Value(first)) if matches!(tape.cursor(first.start).token(), Token::Auto { .. }) => {
                let first = std::mem::replace(&mut node.shape, Shape::List(Group::List));
                self.append(id, 0, first, at);
                self.gathered.push(key);
            }
            (Again::Join(_), Shape::Joined(_)) | (Again::Merge, Shape::Merged) | (Again::Gather, Shape::List(_)) => {}
            _ => return Err(twice(key, node)),
        }
        self.append(id, 0, Shape::Value(value), at);
        Ok(())
    }

    fn write_members(&self, id: NodeId, tape: &Tape, out: &mut Tape) {
        for child in self.children(id) {
            out.key(self.nodes[child as usize].key);
            self.write(child, tape, out);
        }
    }

    fn values(&self, id: NodeId) -> impl Iterator<Item = Range<usize>> {
        self.children(id).filter_map(|child| match &self.nodes[child as usize].shape {
            Shape::Value(bytes) => Some(bytes.clone()),
            _ => None,
        })
    }

    fn write(&self, id: NodeId, tape: &Tape, out: &mut Tape) {
        match &self.nodes[id as usize].shape {
            Shape::Empty => return out.null(),
            Shape::Value(bytes) => return out.bytes.extend_from_slice(&tape.bytes[bytes.clone()]),
            Shape::Joined(between) => {
                let mut joined = None;
                for bytes in self.values(id) {
                    let mut first = tape.cursor(bytes.start);
                    first.token();
                    if let Some(place) = first.place.filter(|_| joined.is_none()) {
                        out.place(place);
                    }
                    tape.cursor(bytes.start).join(bytes.end, between, &mut joined);
                }
                return out.text(&joined.unwrap_or_default());
            }
            Shape::Object => {
                out.open(Group::Object);
                self.write_members(id, tape, out);
            }
            Shape::List(group) => {
                out.open(*group);
                self.children(id).for_each(|child| self.write(child, tape, out));
            }
            Shape::Indexed => {
                out.open(Group::Row);
                let (mut written, position) = (0, |&child: &NodeId| self.nodes[child as usize].key);
                while let Some(child) = self.children(id).filter(|id| position(id) >= written).min_by_key(position) {
                    (written..position(&child)).for_each(|_| out.null());
                    self.write(child, tape, out);
                    written = position(&child) + 1;
                }
            }
            Shape::Merged => {
                out.open(Group::Row);
                for bytes in self.values(id) {
                    let mut cursor = tape.cursor(bytes.start);
                    let is_list = matches!(cursor.token(), Token::Open(Group::List | Group::Row));
                    // A list's last byte closes it.
                    out.bytes.extend_from_slice(&tape.bytes[if is_list { cursor.at..bytes.end - 1 } else { bytes }]);
                }
            }
        }
        out.close();
    }
}
