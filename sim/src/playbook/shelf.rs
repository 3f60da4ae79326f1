//! Playbooks between battles.

use std::sync::{Arc, Weak};

use super::Playbook;
use crate::limits::PLAYBOOK_BYTES;
use crate::state::World;

const MOST_BOOKS: usize = 128;

/// What the AI has decided in earlier battles, for [`Battle::borrow_playbook`](crate::Battle::borrow_playbook).
/// It tells one pack from another.
#[derive(Debug, Default)]
pub struct Playbooks {
    /// The last to be used is last.
    books: Vec<Volume>,
}

#[derive(Debug)]
struct Volume {
    pack: Weak<()>,
    /// The encounter's address, which is its own for as long as the pack lasts.
    encounter: usize,
    book: Playbook,
}

fn encounter_address(world: &World<'_>) -> usize {
    std::ptr::from_ref(world.encounter).addr()
}

impl Playbooks {
    pub(crate) fn take(&mut self, world: &World<'_>) -> Playbook {
        let (pack, encounter) = (Arc::as_ptr(&world.pack.identity), encounter_address(world));
        match self.books.iter().position(|volume| volume.pack.as_ptr() == pack && volume.encounter == encounter) {
            Some(index) => self.books.remove(index).book,
            None => Playbook::default(),
        }
    }

    /// It drops the books of packs that are gone, and then the oldest, to stay within a budget.
    pub(crate) fn put(&mut self, world: &World<'_>, mut book: Playbook) {
        book.close();
        let (pack, encounter) = (Arc::downgrade(&world.pack.identity), encounter_address(world));
        self.books.retain(|volume| volume.pack.strong_count() > 0);
        self.books.push(Volume { pack, encounter, book });
        let mut bytes = 0;
        let fits = |volume: &&Volume| {
            bytes += volume.book.bytes();
            bytes <= 2 * PLAYBOOK_BYTES
        };
        let kept = self.books.iter().rev().take(MOST_BOOKS).take_while(fits).count();
        self.books.drain(..self.books.len() - kept);
    }
}
