//! Numbers that few units have, such as triggers and statuses. They cost nothing while absent.

use serde::{Deserialize, Serialize};

use super::reusable;
use crate::ids::{ActionId, HandlerId, ItemId, Slot, StatusId, TriggerId};
use crate::limits::WHOLE_NUMBER;

/// The name of one such number. An absent one is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Trigger(TriggerId),
    Charges(ItemId),
    Stacks(StatusId),
    /// 0 for a status with no set end.
    TicksLeft(StatusId),
    Elapsed(StatusId),
    /// What one stat change of a status adds just now.
    Bonus(u32),
    /// Set once an event that runs only once has run.
    Spent(HandlerId),
    /// The tile of its route that a patrol is heading for.
    Leg(ActionId),
    /// How many phases of its script a unit has passed into.
    Phase,
    NextMove,
    /// Set once the region with this index in its map has latched.
    Latched(u32),
}

const ID_BITS: u32 = 27;

impl Mark {
    #[inline]
    fn key(self, owner: Slot) -> u64 {
        let (kind, id) = match self {
            Self::Trigger(id) => (0, id.0),
            Self::Charges(id) => (1, id.0),
            Self::Stacks(id) => (2, id.0),
            Self::TicksLeft(id) => (3, id.0),
            Self::Elapsed(id) => (4, id.0),
            Self::Bonus(id) => (5, id),
            Self::Spent(id) => (6, id.0),
            Self::Leg(id) => (7, id.0),
            Self::Phase => (8, 0),
            Self::NextMove => (9, 0),
            Self::Latched(id) => (10, id),
        };
        u64::from(owner.0) << 32 | u64::from(kind << ID_BITS | id)
    }
}

reusable! {
    pub struct Marks {
        /// Sorted by key, and never 0, so that equal marks are equal data.
        entries: Vec<(u64, i64)>,
    }
}

impl Marks {
    #[inline]
    fn position(&self, key: u64) -> usize {
        self.entries.partition_point(|entry| entry.0 < key)
    }

    #[inline]
    pub fn get(&self, owner: Slot, mark: Mark) -> i64 {
        let key = mark.key(owner);
        self.entries.get(self.position(key)).filter(|entry| entry.0 == key).map_or(0, |entry| entry.1)
    }

    pub(crate) fn set(&mut self, owner: Slot, mark: Mark, value: i64) {
        let key = mark.key(owner);
        match (self.entries.binary_search_by_key(&key, |entry| entry.0), value) {
            (Ok(index), 0) => drop(self.entries.remove(index)),
            (Ok(index), _) => self.entries[index].1 = value,
            (Err(_), 0) => {}
            (Err(index), _) => self.entries.insert(index, (key, value)),
        }
    }

    pub(crate) fn add(&mut self, owner: Slot, mark: Mark, amount: i64) {
        self.set(owner, mark, self.get(owner, mark).saturating_add(amount));
    }

    /// The ids of the owner's marks of the same kind as `first`, from that one on.
    fn ids_from(&self, owner: Slot, first: Mark) -> impl Iterator<Item = u32> {
        let key = first.key(owner);
        let same_kind = self.entries[self.position(key)..].iter().take_while(move |e| e.0 >> ID_BITS == key >> ID_BITS);
        same_kind.map(|entry| entry.0 as u32 & ((1 << ID_BITS) - 1))
    }

    pub fn statuses(&self, owner: Slot) -> impl Iterator<Item = StatusId> {
        self.statuses_from(owner, StatusId(0))
    }

    pub(crate) fn statuses_from(&self, owner: Slot, first: StatusId) -> impl Iterator<Item = StatusId> {
        self.ids_from(owner, Mark::Stacks(first)).map(StatusId)
    }

    #[inline]
    pub(super) fn triggers(&self, owner: Slot) -> impl Iterator<Item = TriggerId> {
        self.ids_from(owner, Mark::Trigger(TriggerId(0))).map(TriggerId)
    }

    pub fn items(&self, owner: Slot) -> impl Iterator<Item = ItemId> {
        self.ids_from(owner, Mark::Charges(ItemId(0))).map(ItemId)
    }

    /// Each of the owner's marks as a key and a value, to compare with another's. The ticks that a status has lasted
    /// never repeat, so they may be left out.
    pub(crate) fn of(&self, owner: Slot, with_elapsed: bool) -> impl Iterator<Item = [i64; 2]> {
        let (first, elapsed) = (u64::from(owner.0) << 32, Mark::Elapsed(StatusId(0)).key(owner) >> ID_BITS);
        let own = self.entries[self.position(first)..].iter().take_while(move |entry| entry.0 >> 32 == first >> 32);
        own.filter(move |entry| with_elapsed || entry.0 >> ID_BITS != elapsed)
            .map(move |entry| [(entry.0 - first) as i64, entry.1])
    }

    /// Makes a unit as new, except that an event which runs only once, such as its own respawning, stays spent.
    pub(crate) fn forget_all_but_spent(&mut self, owner: Slot) {
        let spent = Mark::Spent(HandlerId(0)).key(owner) >> ID_BITS;
        self.entries.retain(|entry| entry.0 >> 32 != u64::from(owner.0) || entry.0 >> ID_BITS == spent);
    }

    /// Whether these could be the marks of a battle with this many slots, whatever ids they hold.
    pub(crate) fn is_orderly(&self, slots: usize) -> bool {
        let is_sound = |&(key, value): &(u64, i64)| {
            let owner = Slot((key >> 32) as u32);
            let is_bonus = key >> ID_BITS == Mark::Bonus(0).key(owner) >> ID_BITS;
            let most = if is_bonus { 4 * WHOLE_NUMBER } else { i64::MAX };
            ((owner.0 as usize) < slots || owner == Slot::BATTLE) && (-4 * WHOLE_NUMBER..=most).contains(&value)
        };
        self.entries.is_sorted_by(|a, b| a.0 < b.0) && self.entries.iter().all(is_sound)
    }

    /// Keeps the marks of the owners that pass.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Slot) -> bool) {
        self.entries.retain(|entry| keep(Slot((entry.0 >> 32) as u32)));
    }
}
