//! Finds the translation that was orphaned when its source line was edited.

use unicode_normalization::UnicodeNormalization;

use super::formats::{Entry, State};
use super::lines::{looks_like_id, shown};
use super::pairing::Pairing;

/// How many keys on each side of a key's place in the order are weighed. It keeps the search n log n.
const NEIGHBOURS: usize = 2;

/// The longest stretch, in letters, in which edits are counted one by one.
const LONGEST_EDIT: usize = 200;

/// One edit leaves either the start or the end of a line alone, so orphans are sorted both ways.
pub struct Orphans<'a> {
    forwards: Vec<(String, &'a Entry<'a>)>,
    backwards: Vec<(String, &'a Entry<'a>)>,
}

pub struct Near<'a> {
    pub entry: &'a Entry<'a>,
    differs_in_form_only: bool,
}

impl Near<'_> {
    pub fn help(&self) -> String {
        let (key, text) = (shown(&self.entry.key), shown(&self.entry.text));
        if self.differs_in_form_only {
            format!("the key {key} differs only in Unicode normal form, and is translated as {text}")
        } else {
            format!("the key {key} almost matches, and is translated as {text}")
        }
    }
}

fn folded(key: &str) -> String {
    if key.is_ascii() {
        key.trim().to_ascii_lowercase()
    } else {
        key.trim().nfc().flat_map(char::to_lowercase).collect()
    }
}

fn reversed(text: &str) -> String {
    text.chars().rev().collect()
}

impl<'a> Orphans<'a> {
    pub fn of(pairing: &Pairing<'a>) -> Self {
        let uncertain = pairing.slots.iter().filter(|slot| !slot.line.is_certain).filter_map(|slot| slot.entry);
        let entries = pairing.orphans.iter().copied().chain(uncertain);
        let translated =
            entries.filter(|entry| !entry.text.is_empty() && entry.text != entry.key && entry.state != State::Garbled);
        let mut forwards: Vec<_> = translated.map(|entry| (folded(&entry.key), entry)).collect();
        let mut backwards: Vec<_> = forwards.iter().map(|(key, entry)| (reversed(key), *entry)).collect();
        for order in [&mut forwards, &mut backwards] {
            order.sort_by(|a, b| a.0.cmp(&b.0));
        }
        Self { forwards, backwards }
    }

    pub fn nearest(&self, key: &str) -> Option<Near<'a>> {
        self.forwards.first()?;
        let forward = folded(key);
        // Ids share long stems, so only a slip of the finger counts.
        let allowed = if looks_like_id(key) { 2.min(key.len() / 8) } else { (forward.chars().count() + 1) / 4 };
        let orders = [(&self.backwards, reversed(&forward)), (&self.forwards, forward)];
        let weighed = orders.iter().flat_map(|(order, key)| {
            let place = order.partition_point(|(known, _)| known < key);
            let around = &order[place.saturating_sub(NEIGHBOURS)..order.len().min(place + NEIGHBOURS)];
            around.iter().filter_map(move |(known, entry)| Some((edits(key, known, allowed)?, *entry)))
        });
        let (_, entry) = weighed.min_by_key(|(edits, entry)| (*edits, entry.key_span.start))?;
        Some(Near { entry, differs_in_form_only: entry.key != key && entry.key.nfc().eq(key.nfc()) })
    }
}

/// How many letters must change, or swap with the next, if no more than `allowed`.
fn edits(a: &str, b: &str, allowed: usize) -> Option<usize> {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
    };
    let start = shared(&mut a.chars().zip(b.chars()));
    let (a, b) = (&a[start..], &b[start..]);
    let end = shared(&mut a.chars().rev().zip(b.chars().rev()));
    let (a, b) = (&a[..a.len() - end], &b[..b.len() - end]);
    let (a_length, b_length) = (a.chars().count(), b.chars().count());
    let edits = match a_length.max(b_length) {
        _ if a_length.abs_diff(b_length) > allowed => return None,
        longest if longest > LONGEST_EDIT => longest,
        _ => strsim::osa_distance(a, b),
    };
    (edits <= allowed).then_some(edits)
}
