//! The tags of a unit.

use std::ops::Deref;

use crate::ids::TagId;

/// A list of tags that is quick to ask. Those that the rules' own formulas read are numbered first, so they fit the bits.
#[derive(Clone, Debug, Default)]
pub struct TagSet {
    first: u64,
    all: Vec<TagId>,
}

impl TagSet {
    #[inline(always)]
    pub fn contains(&self, tag: &TagId) -> bool {
        if tag.0 < u64::BITS { self.first >> tag.0 & 1 != 0 } else { self.search(tag) }
    }

    #[cold]
    fn search(&self, tag: &TagId) -> bool {
        self.all.contains(tag)
    }
}

impl Deref for TagSet {
    type Target = [TagId];

    fn deref(&self) -> &[TagId] {
        &self.all
    }
}

impl<'s> IntoIterator for &'s TagSet {
    type Item = &'s TagId;
    type IntoIter = std::slice::Iter<'s, TagId>;

    fn into_iter(self) -> Self::IntoIter {
        self.all.iter()
    }
}

impl Extend<TagId> for TagSet {
    fn extend<I: IntoIterator<Item = TagId>>(&mut self, tags: I) {
        for tag in tags {
            self.first |= 1u64.checked_shl(tag.0).unwrap_or(0);
            self.all.push(tag);
        }
    }
}

impl FromIterator<TagId> for TagSet {
    fn from_iter<I: IntoIterator<Item = TagId>>(tags: I) -> Self {
        let mut set = Self::default();
        set.extend(tags);
        set
    }
}
