//! Looks up many children of a tree's lists and objects.

use rustc_hash::FxHashMap;

use super::{Kind, Node};
use crate::fault::Step;

/// Walking to a child this far in costs less than an index.
const NEAR: usize = 32;

/// Indexes each large container of one tree once, so that many look-ups in it cost little more than one.
#[derive(Clone, Debug, Default)]
pub struct Children {
    /// Slots, by the container's slot.
    items: FxHashMap<usize, Vec<usize>>,
    members: FxHashMap<usize, FxHashMap<Box<str>, usize>>,
}

impl Children {
    /// A key of digits also finds a list's item, and an index a key of digits.
    pub fn child<'a>(&mut self, parent: Node<'a>, step: &Step) -> Option<Node<'a>> {
        match (parent.kind(), step) {
            (Kind::List, Step::Index(index)) => self.item(parent, *index),
            (Kind::List, Step::Key(key)) => self.item(parent, key.parse().ok()?),
            (_, Step::Index(index)) => self.member(parent, &index.to_string()),
            (_, Step::Key(key)) => self.member(parent, key),
        }
    }

    fn item<'a>(&mut self, list: Node<'a>, index: usize) -> Option<Node<'a>> {
        if index < NEAR {
            return list.items().nth(index);
        }
        let items = self.items.entry(list.index).or_insert_with(|| list.items().map(|item| item.index).collect());
        items.get(index).map(|&slot| list.at_slot(slot))
    }

    pub fn member<'a>(&mut self, object: Node<'a>, key: &str) -> Option<Node<'a>> {
        if object.len() < NEAR {
            return object.get(key);
        }
        let index = || object.members().map(|(key, value)| (key.into(), value.index)).collect();
        self.members.entry(object.index).or_insert_with(index).get(key).map(|&slot| object.at_slot(slot))
    }
}
