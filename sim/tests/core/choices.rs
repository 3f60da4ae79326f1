//! Each shortcut to a target or a tile chooses as the formulas would.

use proptest::prelude::*;
use serde_json::json;
use tiltyard_sim::{Battle, Event, Paths, SeededDice};

use crate::afresh::{beyond_the_core, cramped, first_run, hunt, merge};
use crate::generator::Generator;
use crate::{FIGHT, compile, seeded};

fn sum(generator: &mut Generator) -> String {
    let parts = ["target.hp", "target.def", "target.max_hp", "self.atk", "self.hp", "distance", "caught", "3"];
    let terms =
        (0..generator.between(1, 4)).map(|_| format!("{} * {}", generator.between(-2, 2), generator.pick(&parts)));
    Vec::from_iter(terms).join(" + ")
}

proptest! {
    #![proptest_config(seeded(200))]

    /// A `min` that never bites hides from the engine that a formula is a plain sum, or one to remember.
    #[test]
    fn plain_sums_choose_as_other_formulas_do(seed: u64) {
        let generator = &mut Generator::new(seed, true);
        let mut pack = cramped(generator);
        let (left, right, prefer) = (sum(generator), sum(generator), sum(generator));
        let (test, has_where) = (generator.pick(&["<", "<=", ">", ">="]), generator.pick(&[true, false]));
        pack["abilities"]["ability0"]["range"] = json!([1, 2]);
        let [plain, hidden] = [("", ""), ("min(9999 + self.x, ", ")")].map(|(open, close)| {
            let mut attack = json!({"do": "attack", "prefer": format!("{open}{prefer}{close}")});
            if has_where {
                attack["where"] = format!("{open}{left}{close} {test} {right}").into();
            }
            for list in pack["ai"].as_object_mut().unwrap().values_mut() {
                *list = json!([attack, {"do": "approach"}]);
            }
            first_run(&pack)
        });
        prop_assert_eq!(plain, hidden);
    }

    /// No score can be remembered if it reads `self.x`, so the engine asks the formulas about each target.
    #[test]
    fn remembered_scores_choose_as_the_formulas_do(seed: u64) {
        let generator = &mut Generator::new(seed, true);
        let mut pack = beyond_the_core(generator);
        let wishes = ["-abs(distance - 2)", "-target.hp / target.max_hp", "min(target.hp, self.atk)", "target.def // 3"];
        let wish = generator.pick(&wishes);
        let (test, luck) = generator.pick(&[
            (None, "0"),
            (None, "rand(0, 2)"),
            (None, "chance(50)"),
            (Some("target.hp > 3 or distance < 2"), "0"),
            (Some("chance(70)"), "0"),
            (Some("target.hp > 3 or distance < 2"), "rand(0, 2)"),
            (Some("chance(70)"), "rand(0, 2)"),
        ]);
        pack["abilities"]["ability0"]["range"] = json!([2, 3]);
        let summon = json!({"summon": {"unit": "kind1", "turns": 1, "limit": 2}});
        pack["encounters"]["fight"]["events"] = json!([{"on": "turn_end", "when": "chance(30)", "effects": [summon]}]);
        let [remembered, asked] = ["0", "(self.x < 0)"].map(|nothing| {
            let mut attack = json!({"do": "attack", "prefer": format!("{wish} + {luck} + {nothing}")});
            test.inspect(|&test| attack["where"] = test.into());
            for list in pack["ai"].as_object_mut().unwrap().values_mut() {
                *list = json!([attack, {"do": "approach"}]);
            }
            first_run(&pack)
        });
        prop_assert_eq!(remembered, asked);
    }
}

/// With a `where`, even one that always holds, the tile is worked out each time.
#[test]
fn a_summon_appears_where_it_did_only_if_all_is_as_it_was() {
    let call =
        |unit, range| json!({"target": "empty", "range": range, "effects": [{"summon": {"unit": unit, "turns": 1}}]});
    let [remembered, afresh] = [None, Some("self.x >= 0")].map(|test| {
        let mut list = vec![json!({"do": "flee", "when": "chance(20)"})];
        for ability in ["near", "far", "bird"] {
            list.push(json!({"do": "use", "ability": ability, "when": "chance(40)"}));
            test.inspect(|&test| list.last_mut().unwrap()["where"] = test.into());
        }
        let caller = json!({"stats": {"move": 1}, "abilities": ["near", "far", "bird"], "ai": "call"});
        let mut pack = hunt(1, 2);
        merge(
            &mut pack,
            json!({
                "terrain": {"pond": {"symbol": "~", "cost": {"wing": 1}}},
                "maps": {"road": {"rows": ["....", ".~.."]}},
                "abilities": {"near": call("right", [1, 1]), "far": call("right", [2, 2]), "bird": call("bird", [1, 1])},
                "ai": {"call": list},
                "units": {"left": caller, "hunter": caller, "bird": {"movement": "wing", "stats": {"hp": 1}, "ai": "rest"}},
                "encounters": {"fight": {"max_rounds": 30}},
            }),
        );
        let pack = compile(pack);
        let mut battle = Battle::unstarted(&pack, FIGHT, SeededDice::from(0), Vec::<Event>::new(), Paths::default());
        for run in 0..60 {
            battle.restart(SeededDice::new(0, run));
            battle.play().unwrap();
        }
        battle.watcher.retain(|event| matches!(event, Event::Appeared { .. }));
        battle.watcher
    });
    assert!(remembered.len() > 2000, "a table is made only after 1,024 questions");
    assert!(remembered == afresh);
}
