//! Faults of meaning that may only follow from a value that could not be read, and so are not reported.

use super::shape::Mending;
use crate::fault::{ContentPath, Fault, Part, Step};

/// What a fault says is lacking.
type Lack = fn(&Fault) -> bool;

/// The places that declare what other definitions rely on, each with the faults that its loss would cause there.
/// `*` stands for any key or index.
const DECLARATIONS: [(&[&str], Lack); 5] = [
    (&["rules.stats.*", "rules.traits.*.*"], lacks_stat),
    (&["rules.constants", "rules.formulas", "rules.tables", "terrain.*.values", "abilities.*.values"], lacks_name),
    (&["terrain.*.cost"], |fault| is_reference(fault, &["movement"]) || lacks_name(fault)),
    (&["maps.*.regions.*.id"], |fault| is_reference(fault, &["region", "zone", "to", "at", "move"])),
    (&["units.*.tags.*", "equipment.*.tags.*", "encounters.*.units.*.tags.*", "encounters.*.units.*.id"], lacks_unit),
];

fn lacks_name(fault: &Fault) -> bool {
    fault.code == "unknown-name"
}

fn lacks_stat(fault: &Fault) -> bool {
    lacks_name(fault) || fault.code == "unknown-value" || (fault.code == "unknown-reference" && fault.part == Part::Key)
}

fn lacks_unit(fault: &Fault) -> bool {
    fault.code == "empty-side" || is_reference(fault, &["reveal", "respawn", "on", "of", "to", "by", "kill", "protect"])
}

/// Whether a name that refers to nothing stands in a formula, or under one of `keys`.
fn is_reference(fault: &Fault, keys: &[&str]) -> bool {
    let is_under_key = matches!(fault.path.0.last(), Some(Step::Key(key)) if keys.contains(&key.as_str()));
    fault.code == "unknown-reference" && (is_under_key || matches!(fault.part, Part::Inside(_)))
}

pub struct Echoes<'a> {
    mending: &'a Mending,
    lacks: Vec<Lack>,
}

impl<'a> Echoes<'a> {
    /// In an incomplete pack, any definition may have been lost.
    pub fn new(mending: &'a Mending, is_incomplete: bool) -> Self {
        let is_lost =
            |places: &[&str]| mending.guesses.iter().any(|guess| places.iter().any(|place| covers(guess, place)));
        let mut lacks: Vec<_> =
            DECLARATIONS.iter().filter(|(places, _)| is_lost(places)).map(|&(_, lack)| lack).collect();
        if is_incomplete {
            lacks.push(|fault| {
                matches!(fault.code, "unknown-reference" | "unknown-name" | "unknown-symbol") && fault.part != Part::Key
            });
        }
        Self { mending, lacks }
    }

    pub fn include(&self, fault: &Fault) -> bool {
        // An effect or an action whose one telling key was dropped would be blamed for having none.
        let is_item = matches!(fault.path.0.last(), Some(Step::Index(_)));
        (is_item && self.mending.thinned.contains(&fault.path))
            || self.mending.doubts(&fault.path)
            || fault.related.iter().any(|(path, _)| self.mending.doubts(path))
            || self.lacks.iter().any(|lacks| lacks(fault))
    }
}

/// Whether `guess` is at `place` or holds it.
fn covers(guess: &ContentPath, place: &str) -> bool {
    let mut words = place.split('.');
    guess
        .0
        .iter()
        .all(|step| words.next().is_some_and(|word| word == "*" || matches!(step, Step::Key(key) if key == word)))
}
