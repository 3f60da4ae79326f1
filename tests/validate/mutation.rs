//! Whatever is done to a sound pack, `validate` rejects the result or the engine runs it.

use std::fs;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tiltyard_sim::fault::Severity;
use tiltyard_sim::load::json::{Dialect, parse};
use tiltyard_sim::load::{Document, MANIFEST};
use tiltyard_sim::{Battle, Next, SeededDice};

use crate::support::{repository, run};

/// A mutant may ask for a million rounds of stalemate.
const ROUNDS_PLAYED: u32 = 150;

/// Every fixture and starter, merged into one value.
static PACKS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let roots =
        ["fixtures", "cli/starters"].into_iter().flat_map(|folder| fs::read_dir(repository().join(folder)).unwrap());
    let mut roots: Vec<_> =
        roots.map(|root| root.unwrap().path()).filter(|root| root.join(MANIFEST).exists()).collect();
    roots.sort();
    let packs = roots.into_iter().map(|root| {
        let content = ignore::Walk::new(root.join("content")).flatten().map(ignore::DirEntry::into_path);
        let files = [root.join(MANIFEST)].into_iter().chain(content.filter(|path| path.is_file()));
        Document::merge(files.map(|path| parse(&fs::read_to_string(path).unwrap(), Dialect::Comments).0))
            .0
            .value()
            .clone()
    });
    packs.filter(|pack| pack.get("encounters").or(pack.get("levels")).is_some()).collect()
});

static SCHEMA: LazyLock<jsonschema::Validator> =
    LazyLock::new(|| jsonschema::validator_for(&run(&["schema"]).expect(0).json()).unwrap());

/// The JSON pointer of every value below the root.
fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    for (step, inner) in items.chain(value.as_object().into_iter().flatten().map(|(key, inner)| (key.clone(), inner))) {
        let at = format!("{at}/{}", step.replace('~', "~0").replace('/', "~1"));
        pointers(inner, &at, found);
        found.push(at);
    }
}

/// Where to strike, in which way, and with what.
type Mutation = (Index, u8, Index);

fn mutate(pack: &mut Value, (place, way, pick): &Mutation) {
    let mut places = Vec::new();
    pointers(pack, "", &mut places);
    let place = place.get(&places);
    let (parent, last) = place.rsplit_once('/').unwrap();
    let old = pack.pointer(place).unwrap().clone();
    let numbers = [0.0, -1.0, 1.0, 2.0, 0.5, 300.0, 65536.0, 4294967296.0, 9007199254740992.0, -9.3e18, 1e308];
    let formulas =
        ["1 / 0", "1 // (round - 2)", "rand(3, 1)", "self.hp * 1e300", "-self.hp", "target.hp", "walk", "", "é"];
    let new = match (way, &old) {
        (0, _) => {
            match pack.pointer_mut(parent).unwrap() {
                Value::Array(items) => drop(items.remove(last.parse().unwrap())),
                parent => drop(parent.as_object_mut().unwrap().shift_remove(last)),
            }
            return;
        }
        (1, _) => pick.get(&[json!(null), json!(true), json!([]), json!({}), json!("x"), json!(1)]).clone(),
        (2, _) => pack.pointer(pick.get(&places).as_str()).unwrap().clone(),
        (3..=5, Value::Number(_)) => json!(pick.get(&numbers)),
        (3, Value::String(_)) => json!(pick.get(&formulas)),
        (3, Value::Array(items)) => items.iter().chain(items).cloned().collect(),
        // A value from under the same key elsewhere is the likeliest to get past the checks.
        _ => {
            let alike: Vec<_> = places.iter().filter(|other| other.rsplit('/').next() == Some(last)).collect();
            pack.pointer(pick.get(&alike).as_str()).unwrap().clone()
        }
    };
    *pack.pointer_mut(place).unwrap() = new;
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mutant_is_rejected_or_runs(pack: Index, mutations in prop::collection::vec((any::<Index>(), 0..8_u8, any::<Index>()), 1..4)) {
        let mut pack = pack.get(&PACKS).clone();
        mutations.iter().for_each(|mutation| mutate(&mut pack, mutation));
        let (document, merge_faults) = Document::merge([Some(pack.clone())]);
        let compiled = document.compile();
        let Some((content, compiled_pack)) = compiled.content.zip(compiled.pack) else {
            let has_error = compiled.faults.iter().any(|fault| fault.severity == Severity::Error);
            prop_assert!(has_error || !merge_faults.is_empty(), "refused without a reason: {pack}");
            return Ok(());
        };
        prop_assert!(SCHEMA.is_valid(&pack), "the schema refuses what `validate` accepts: {pack}");
        tiltyard_sim::lint::lint(&document, &content, &compiled_pack);
        for (stage, _) in compiled_pack.stages() {
            let mut battle = Battle::new(&compiled_pack, stage, SeededDice::new(1, 0), ());
            while battle.state().round <= ROUNDS_PLAYED {
                match battle.advance() {
                    Ok(Next::Turn(_)) => battle.act(),
                    Ok(_) => break,
                    Err(fault) => {
                        prop_assert!(!fault.formula.0.is_empty() && document.get(&fault.formula).is_some(), "{fault}: {pack}");
                        break;
                    }
                }
            }
        }
    }
}
