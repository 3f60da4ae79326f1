//! Each shortcut to the order of turns gives the one that would be worked out.

use proptest::prelude::*;
use serde_json::json;
use tiltyard_sim::{Battle, Event, SeededDice};

use crate::afresh::{RUNS, beyond_the_core, first_run, hunt, merge};
use crate::generator::Generator;
use crate::{FIGHT, compile, seeded};

proptest! {
    #![proptest_config(seeded(200))]

    /// A term that is always 0 hides from the engine that the order of turns stays the same.
    #[test]
    fn the_order_of_turns_is_as_if_worked_out_each_round(seed: u64) {
        let mut pack = beyond_the_core(&mut Generator::new(seed, true));
        let [kept, afresh] = ["self.max_mp", "self.max_mp + (self.hp < 0)"].map(|by| {
            pack["rules"]["turn_order"]["by"] = by.into();
            first_run(&pack)
        });
        prop_assert_eq!(kept, afresh);
    }
}

#[test]
fn initiatives_of_any_size_give_the_same_order_from_memory() {
    let initiatives = [
        "rand(1, 3)",
        "rand(1, 6) / 4",
        "-rand(0, 2) - self.def",
        "rand(1022, 1025)",
        "-rand(1022, 1026)",
        "self.hp + rand(0, 1)",
        "6 / rand(0, 99)",
    ];
    // With the three that are placed, the second fills every lane of the sort, and the third is one too many.
    for (by, count) in initiatives.into_iter().flat_map(|by| [2, 13, 14].map(|count| (by, count))) {
        let mut pack = hunt(1, 2);
        let summon = json!({"summon": {"unit": "right", "turns": 1, "count": count}});
        merge(
            &mut pack,
            json!({
                "rules": {"turn_order": {"by": by}},
                "maps": {"road": {"rows": vec!["....."; 5]}},
                "units": {"left": {"events": [{"on": "turn_end", "when": "round == 1 or round == 3", "effects": [summon]}]}},
                "encounters": {"fight": {"max_rounds": 5}},
            }),
        );
        let pack = compile(pack);
        for run in 0..RUNS {
            let [remembered, afresh] = [false, true].map(|is_restored| {
                let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(0, run), Vec::<Event>::new());
                if is_restored {
                    battle.restore(&battle.state().clone());
                }
                (battle.play(), battle.watcher)
            });
            assert_eq!(remembered, afresh, "{by} with {count} more, run {run}");
        }
    }
}

#[test]
fn an_order_of_turns_that_fails_does_so_in_the_first_round_of_every_run() {
    for order in [json!({"by": "6 / self.def"}), json!({"extra_turns": [{"when": 1, "by": "6 / self.def"}]})] {
        let mut pack = hunt(1, 2);
        merge(&mut pack, json!({"rules": {"turn_order": order}}));
        let pack = compile(pack);
        let mut battle = Battle::new(&pack, FIGHT, SeededDice::from(0), ());
        for _ in 0..2 {
            assert_eq!(battle.fault(), None);
            assert!(battle.play().is_err());
            assert_eq!(battle.state().round, 1);
            battle.restart(SeededDice::from(0));
        }
    }
}
