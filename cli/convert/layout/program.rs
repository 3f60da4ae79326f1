//! A checked layout, with its names resolved to indices.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cells::Separator;
use super::output::{Constant, Key, Slot};
use super::scalar::Scalar;

/// An index into [`Program::nodes`].
pub type NodeId = usize;
/// An index into [`Program::variables`].
pub type Variable = usize;

#[derive(Default)]
pub struct Program {
    pub(super) nodes: Vec<Node>,
    pub(super) root: NodeId,
    /// Whether each node may read more than one line.
    pub(super) multiline: Vec<bool>,
    pub(super) keys: IndexSet<String, FxBuildHasher>,
    /// The names of the fields that a `count`, `width` or `when` looks back at.
    pub(super) variables: IndexSet<String>,
    /// How many `auto` values the layout names, each of which is a column to settle.
    pub(super) columns: usize,
    pub(super) comments: Vec<String>,
    pub(super) trailing_comments: Vec<String>,
    pub(super) skip: usize,
}

pub enum Node {
    Scalar(Scalar),
    Auto {
        column: usize,
    },
    Map {
        words: Words<Constant>,
        otherwise: Option<NodeId>,
    },
    Pattern(Pattern),
    List {
        split: Split,
        each: NodeId,
        count: Option<Count>,
    },
    Fields {
        split: Split,
        fields: Vec<Member>,
        rest: Option<Member>,
    },
    OneOf(Vec<NodeId>),
    Sequence(Vec<Member>),
    Repeat {
        item: NodeId,
        extent: Extent,
        collect: Collect,
    },
    Record(Record),
    Sections {
        heading: Heading,
        keys: Keys,
    },
    Table(Table),
    Grid(Grid),
    /// An object with this one member.
    Named(Member),
    Set {
        constants: Vec<(Slot, Constant)>,
        piece: NodeId,
    },
    Maybe {
        piece: NodeId,
        default: Constant,
    },
    When {
        conditions: Vec<Condition>,
        piece: NodeId,
    },
    /// A name from `define`.
    Defined(NodeId),
}

/// A piece with a place in an object.
pub struct Member {
    /// What the layout calls it.
    pub label: String,
    pub piece: NodeId,
    pub place: Place,
    /// Whether it may be blank or absent.
    pub optional: bool,
    /// Whether a record must have this key.
    pub required: bool,
    pub default: Option<(Slot, Constant)>,
    pub conditions: Vec<Condition>,
    pub variable: Option<Variable>,
}

pub enum Place {
    Slot(Slot),
    /// Its own members join the object.
    Merged,
    /// It is the whole value, as in the pattern `{:int}ms`.
    Whole,
    Dropped,
}

pub struct Condition {
    pub variable: Variable,
    pub any_of: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Count {
    Fixed(usize),
    Field(Variable),
}

pub struct Pattern {
    pub source: String,
    pub tokens: Vec<Token>,
    pub gives: Gives,
    /// Whether blanks at the start and at the end of the text belong to a hole.
    pub keeps_edges: (bool, bool),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gives {
    True,
    Hole,
    Object,
}

pub enum Token {
    Word(String),
    Blanks {
        needed: Needed,
    },
    Hole {
        member: Member,
        end: HoleEnd,
    },
    /// Words that may be there, and are then `true`.
    Flag {
        slot: Option<Slot>,
        words: String,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needed {
    Always,
    UnlessAtEnd,
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HoleEnd {
    /// Wherever the rest of the pattern first fits.
    Search,
    Width(usize),
    /// After its digits, since another hole touches it.
    Digits,
}

pub struct Split {
    pub separator: Separator,
    pub quotes: bool,
}

/// Where a run of lines ends, besides at the end of the file or of its section.
#[derive(Default)]
pub struct Extent {
    pub count: Option<Count>,
    pub until: Vec<NodeId>,
    pub before: Vec<NodeId>,
    pub at_blank: bool,
    pub indented: bool,
}

pub enum Collect {
    List,
    Join(String),
    /// An object, keyed by this field of each item.
    By {
        field: Key,
        keep: bool,
        slot: Slot,
    },
}

/// The keys of a record, the names of sections or the columns of a table.
pub struct Keys {
    pub known: Words<Member>,
    pub other: Option<Others>,
    /// Whether any known key is required, has a default or is looked back at.
    pub watched: bool,
}

pub struct Others {
    pub slot: Slot,
    /// Without one, each key is an `auto` column of its own.
    pub each: Option<Member>,
}

pub struct Record {
    pub separator: Separator,
    /// Set when the pairs share one line.
    pub pairs: Option<Split>,
    /// Whether double quotes around a value are not part of it.
    pub quotes: bool,
    pub opens: Option<String>,
    pub keys: Keys,
    pub extent: Extent,
}

pub struct Heading {
    pub prefix: String,
    pub suffix: String,
}

pub struct Table {
    pub split: Split,
    pub header: bool,
    pub decimal_comma: Option<bool>,
    pub columns: Keys,
    pub extent: Extent,
    pub collect: Collect,
}

pub struct Grid {
    pub separator: Separator,
    /// Without one, each row is a string.
    pub each: Option<NodeId>,
    pub width: Option<Count>,
    pub ragged: bool,
    pub extent: Extent,
}

/// Things found by a word of the text, in any letter case unless one is spelt exactly so.
pub struct Words<T> {
    pub entries: Vec<(String, T)>,
    exact: FxHashMap<String, usize>,
}

impl Program {
    /// Whether a piece is `raw`, by whatever name. A name may stand for itself, hence the bound.
    pub fn is_raw(&self, piece: NodeId) -> bool {
        let nodes = &self.nodes;
        let wrapped = std::iter::successors(Some(&nodes[piece]), |node| match node {
            Node::Defined(piece) | Node::Set { piece, .. } => Some(&nodes[*piece]),
            Node::Named(member) => Some(&nodes[member.piece]),
            _ => None,
        });
        wrapped.take(nodes.len()).any(|node| matches!(node, Node::Scalar(Scalar::Raw)))
    }

    pub(super) fn may_be_number(&self, id: NodeId) -> bool {
        match self.nodes[id] {
            Node::Scalar(scalar) => matches!(scalar, Scalar::Int | Scalar::Number),
            Node::Map { otherwise, .. } => otherwise.is_some(),
            Node::List { .. } | Node::Fields { .. } | Node::Pattern(_) => false,
            _ => true,
        }
    }
}

impl Extent {
    /// Whether only the end of the file or of a section ends the run.
    pub fn is_endless(&self) -> bool {
        self.count.is_none() && self.until.is_empty() && self.before.is_empty() && !self.at_blank && !self.indented
    }
}

impl<T> Words<T> {
    pub fn new(entries: Vec<(String, T)>) -> Self {
        let exact = entries.iter().enumerate().map(|(index, (word, _))| (word.clone(), index)).collect();
        Self { entries, exact }
    }

    #[inline]
    pub fn position(&self, word: &str) -> Option<usize> {
        self.exact.get(word).copied().or_else(|| self.names().position(|known| known.eq_ignore_ascii_case(word)))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(word, _)| word.as_str())
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(_, value)| value)
    }
}

impl Heading {
    /// The name in a line, if the line is such a heading.
    #[inline]
    pub fn name<'t>(&self, line: &'t str) -> Option<&'t str> {
        let line = line.trim_ascii();
        if self.prefix.as_bytes().first().is_some_and(|first| line.as_bytes().first() != Some(first)) {
            return None;
        }
        let name = line.strip_prefix(self.prefix.as_str())?.strip_suffix(self.suffix.as_str())?.trim_ascii();
        (!name.is_empty()).then_some(name)
    }
}
