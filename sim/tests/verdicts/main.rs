//! The verdicts on chains, and that they hold in play.

mod core_rules;
mod loops;
mod random;
mod scripted;
#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use tiltyard_sim::chains::{Chain, Verdict, analyse};
use tiltyard_sim::load::Document;

/// A pack in which `mage` can call a `mage` for 4 of its 4 mp. `terms` go in the summon, `action` in the AI's one
/// action, and `more` over the whole.
fn mage(terms: Value, action: Value, more: Value) -> Value {
    let (mut summon, mut call) = (json!({"unit": "mage"}), json!({"do": "use", "ability": "call"}));
    support::merge(&mut summon, terms);
    support::merge(&mut call, action);
    let mut pack = json!({
        "abilities": {"call": summoning(summon, 4)},
        "ai": {"mage": [call, {"do": "list", "list": "fight"}]},
        "units": {"mage": {"ai": "mage", "abilities": ["call"], "stats": {"mp": 4}}},
    });
    support::merge(&mut pack, more);
    pack
}

fn summoning(terms: Value, mp: i64) -> Value {
    json!({"target": "empty", "range": [1, 2], "cost": {"mp": mp}, "effects": [{"summon": terms}]})
}

fn headline(chain: &Chain) -> String {
    let detail = match (chain.pace, chain.generations) {
        (Some(pace), _) => format!(" {pace:?}"),
        (_, Some(most)) => format!(" {most}"),
        _ => String::new(),
    };
    format!("{:?}{detail}{} {}", chain.verdict, if chain.intended { " intended" } else { "" }, chain.units.join(" "))
        .to_lowercase()
}

/// Each chain in a few words. On the way it checks that each witness replays, and that each remedy ends its cycle.
#[track_caller]
fn verdicts(fragment: Value) -> String {
    let pack = support::pack(fragment.clone());
    let report = analyse(&pack, 1);
    for chain in report.chains.iter().filter(|chain| chain.verdict == Verdict::Infinite) {
        let reached = chain.witness.as_ref().unwrap().replay(&pack, 40).expect("the witness replays");
        assert!(reached >= 40 || chain.pace == Some(tiltyard_sim::chains::Pace::Instant));
        let Some(remedy) = &chain.remedy else { continue };
        let (mut document, _) = Document::merge([Some(support::document(fragment.clone()))]);
        document.set(&remedy.path.to_string(), remedy.value.clone()).unwrap();
        let after = analyse(&document.compile().pack.unwrap(), 1);
        assert!(!after.chains.iter().any(|other| other.verdict != Verdict::Bounded && other.links == chain.links));
    }
    let swarms = report.swarms.iter().map(|swarm| format!("swarm {} {}", swarm.link.to, swarm.rate));
    Vec::from_iter(report.chains.iter().map(headline).chain(swarms)).join("; ")
}

/// Asserts the verdicts of many packs, and shows all that are wrong.
#[track_caller]
fn expect<const N: usize>(cases: [(Value, &str); N]) {
    let judged = cases.into_iter().enumerate().map(|(index, (pack, expected))| (index, verdicts(pack), expected));
    let wrong = Vec::from_iter(judged.filter(|(_, found, expected)| found != expected));
    assert!(wrong.is_empty(), "each is an index, what was found and what was expected: {wrong:#?}");
}
