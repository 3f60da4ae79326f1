//! Typed indices, which stand for names once a pack is compiled.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),+ $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )+};
}

ids! {
    AbilityId,
    ActionId,
    AiId,
    CutsceneId,
    EncounterId,
    /// An event's effects, with the conditions on which they run.
    HandlerId,
    ItemId,
    LevelId,
    MapId,
    MovementId,
    PlayerId,
    /// A least and a greatest distance.
    RangeId,
    /// A region's name. Each map has its own tiles for it, or none.
    RegionId,
    /// A kind of unit with its overrides applied.
    RoleId,
    ScriptId,
    /// A formula that can fail in mid-battle.
    SiteId,
    /// A place in a battle's list of units. A placed unit keeps the index of its placement; others are reused.
    Slot,
    /// A column of a unit's numbers: a stat, a stat's maximum or a trait.
    StatId,
    StatusId,
    SummonId,
    /// A tag, or a placement's id.
    TagId,
    TerrainId,
    TriggerId,
    /// A movement type, or one of a trait's words.
    WordId,
}

impl StatId {
    pub const HP: Self = Self(0);
    pub const MOVE: Self = Self(1);
}

/// A vector that only its own kind of id can index.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<I, T> {
    items: Vec<T>,
    id: PhantomData<I>,
}

impl<I: Id, T> Table<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::new(self.items.len() - 1)
    }

    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.index())
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    pub(crate) fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.items.iter_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (I::new(index), item))
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<A: IntoIterator<Item = T>>(items: A) -> Self {
        Self { items: Vec::from_iter(items), id: PhantomData }
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

/// The names behind one kind of id.
#[derive(Clone, Debug, Default)]
pub struct Names<I> {
    names: indexmap::IndexSet<String, rustc_hash::FxBuildHasher>,
    id: PhantomData<I>,
}

impl<I: Id> Names<I> {
    pub fn find(&self, name: &str) -> Option<I> {
        self.names.get_index_of(name).map(I::new)
    }

    pub fn intern(&mut self, name: &str) -> I {
        self.find(name).unwrap_or_else(|| I::new(self.names.insert_full(name.to_owned()).0))
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }
}

impl<I: Id> Index<I> for Names<I> {
    type Output = str;

    fn index(&self, id: I) -> &str {
        &self.names[id.index()]
    }
}

impl<I, S: AsRef<str>> FromIterator<S> for Names<I> {
    fn from_iter<A: IntoIterator<Item = S>>(names: A) -> Self {
        Self { names: names.into_iter().map(|name| name.as_ref().to_owned()).collect(), id: PhantomData }
    }
}
