//! Random summon graphs, judged and then played.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tiltyard_sim::chains::{Pace, Verdict, analyse};
use tiltyard_sim::{Battle, Next, SeededDice};

use crate::support::{self, ENCOUNTER, merge};

const KINDS: usize = 3;
const RUNS: u64 = 6;

fn terms() -> impl Strategy<Value = Value> {
    let turns = select(vec![None, None, Some(1), Some(2), Some(3)]);
    (0..KINDS, turns, select(vec![0, 0, 1, 3]), any::<bool>()).prop_map(|(kind, turns, upkeep, bound)| {
        let mut terms = json!({"unit": format!("u{kind}"), "bound": bound, "upkeep": {"mp": upkeep}});
        merge(&mut terms, json!({"turns": turns}));
        terms
    })
}

fn gate() -> impl Strategy<Value = &'static str> {
    let by_round = ["round < 4", "round > 3", "round // 2 * 2 == round"];
    select([&by_round[..], &["1", "1", "1", "chance(60)", "self.mp > 3", "self.agi", "self.generation != 2"]].concat())
}

/// A unit with two summoning abilities, and perhaps an event that spawns.
fn kind(index: usize, moments: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let call = || (terms(), 0..5i64, gate(), select(vec![true, true, false]));
    let event = (select(moments), terms(), gate(), select(vec![None, None, Some("maker.mp - 2")]));
    ([call(), call()], 0..9, 0..2, event).prop_map(move |(calls, mp, agi, (moment, mut spawn, when, roll))| {
        let (id, mut pack, mut list) = (format!("u{index}"), json!({}), Vec::new());
        for (number, (terms, cost, when, is_listed)) in calls.into_iter().enumerate() {
            let ability = format!("{id}_{number}");
            list.extend(is_listed.then(|| json!({"do": "use", "ability": ability, "when": when})));
            merge(&mut pack, json!({"abilities": {ability: crate::summoning(terms, cost)}}));
        }
        list.push(json!({"do": "list", "list": "fight"}));
        let mut unit = json!({"ai": id, "abilities": [format!("{id}_0"), format!("{id}_1")], "stats": {"hp": 4, "mp": mp, "agi": agi}});
        match moment {
            "" => {}
            "plain death" => unit["on_death"] = json!([{"spawn": {"unit": spawn["unit"]}}]),
            _ => {
                merge(&mut spawn, json!({"with": roll.map(|roll| json!({"roll": {"mp": roll}}))}));
                unit["events"] = json!([{"on": moment, "when": when, "effects": [{"spawn": spawn}]}]);
            }
        }
        merge(&mut pack, json!({"ai": {&id: list}, "units": {id: unit}}));
        pack
    })
}

fn packs(moments: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let kinds = Vec::from_iter((0..KINDS).map(|index| kind(index, moments)));
    (kinds, select(vec!["self.agi", "self.agi + rand(0, 2)"]), 0..3).prop_map(|(kinds, by, reach)| {
        let mut pack = json!({
            "rules": {"turn_order": {"by": by}, "max_generation": 20},
            "rows": vec!["........"; 6],
            "rounds": 14,
            "abilities": {"bolt": {"target": "enemy", "range": [1, reach * 6 + 1], "effects": [{"damage": "rand(0, 5)"}]}},
            "units": {"hero": {"ai": "fight", "attack": "bolt", "stats": {"hp": 10_000, "move": 0}}},
            "player": {"hero": [0, 0]},
            "enemy": {"u0": [7, 0], "u1": [7, 3], "u2": [4, 5]},
        });
        kinds.into_iter().for_each(|kind| merge(&mut pack, kind));
        pack
    })
}

fn check(fragment: Value) {
    let pack = support::pack(fragment);
    let chains = analyse(&pack, 1).chains;
    for chain in chains.iter().filter(|chain| chain.verdict == Verdict::Infinite) {
        let reached =
            chain.witness.as_ref().unwrap().replay(&pack, 12).unwrap_or_else(|| panic!("no replay of {chain:?}"));
        assert!(reached >= 12 || chain.pace == Some(Pace::Instant));
    }
    if chains.iter().all(|chain| chain.verdict == Verdict::Bounded) {
        let bound = chains.iter().filter_map(|chain| chain.generations).max().unwrap_or(0);
        for run in 0..RUNS {
            let mut battle = Battle::new(&pack, ENCOUNTER, SeededDice::new(1, run), Deepest(0));
            while let Next::Turn(_) = battle.advance().unwrap() {
                battle.act();
            }
            assert!(battle.watcher.0 <= bound, "run {run} reached generation {}, past {bound}", battle.watcher.0);
        }
    }
}

struct Deepest(u32);

impl tiltyard_sim::Watcher for Deepest {
    fn see(&mut self, world: &tiltyard_sim::state::World<'_>, event: tiltyard_sim::Event) {
        if let tiltyard_sim::Event::Appeared { unit, .. } = event {
            self.0 = self.0.max(world.unit(unit).generation);
        }
    }
}

fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, max_shrink_iters: 300, ..Config::default() }
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn core_packs_are_judged_rightly(pack in packs(&["", "", "", "plain death"])) {
        check(pack);
    }

    #[test]
    fn packs_in_real_time_are_judged_rightly(
        mut pack in packs(&["", "", "", "", "death", "round", "turn_end"]),
        ticks in 1..4,
        wind_up in 0..3,
    ) {
        merge(&mut pack, json!({"rules": {"turn_order": {"kind": "clock", "ticks": ticks}}}));
        pack["rules"]["turn_order"]["by"] = Value::Null;
        for ability in pack["abilities"].as_object_mut().unwrap().values_mut() {
            merge(ability, json!({"wind_up": wind_up, "recovery": 1}));
        }
        check(pack);
    }

    #[test]
    fn packs_with_events_are_judged_rightly(pack in packs(&["", "", "", "death", "damaged", "round", "turn_end", "appear"])) {
        check(pack);
    }
}
