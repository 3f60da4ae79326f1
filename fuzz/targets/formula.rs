//! Any text is refused as a formula at a place inside it, or else lets a battle run to its end.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use tiltyard_sim::content::{Content, Formula};
use tiltyard_sim::fault::Part;
use tiltyard_sim::formula::syntax;
use tiltyard_sim::ids::EncounterId;
use tiltyard_sim::{Battle, Pack, SeededDice};

static FORD: LazyLock<Content> = LazyLock::new(|| {
    let mut ford: Content =
        serde_json::from_str(include_str!("../../fixtures/ford/tiltyard.json")).expect("ford reads");
    ford.encounters.values_mut().for_each(|encounter| encounter.max_rounds = Some(3));
    ford
});

fuzz_target!(|text: &str| {
    if let Err(error) = syntax::parse(text) {
        return assert!(text.get(error.span).is_some(), "a fault is inside the formula");
    }
    let mut content = FORD.clone();
    let effects = content.abilities.values_mut().flat_map(|ability| &mut ability.effects);
    effects.filter_map(|effect| effect.damage.as_mut()).for_each(|damage| *damage = Formula::from(text));
    let (pack, faults) = Pack::compile(&content);
    for fault in faults {
        if let Part::Inside(span) = fault.part {
            assert!(text.get(span).is_some(), "a fault is inside the formula");
        }
    }
    if let Some(pack) = pack {
        // A run fault, such as a division by zero, is a proper end.
        let _ = Battle::new(&pack, EncounterId(0), SeededDice::new(1, 0), ()).play();
    }
});
