//! What a battle remembers of earlier runs changes nothing.

use proptest::prelude::*;
use serde_json::json;
use tiltyard_sim::ids::{Slot, StatId};
use tiltyard_sim::{Battle, Playbooks, SeededDice};

use crate::afresh::{assert_plays_as_afresh, beyond_the_core, cramped, hunt, merge};
use crate::generator::Generator;
use crate::{FIGHT, compile, seeded};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn under_the_core_rules(seed: u64) {
        assert_plays_as_afresh(&compile(cramped(&mut Generator::new(seed, true))), &mut Playbooks::default());
    }

    #[test]
    fn with_every_kind_of_action_and_change(seed: u64) {
        assert_plays_as_afresh(&compile(beyond_the_core(&mut Generator::new(seed, true))), &mut Playbooks::default());
    }
}

#[test]
fn whatever_can_differ_in_one_position_is_asked_again() {
    let sometimes = |effects| json!({"events": [{"on": "turn_start", "when": "chance(50)", "effects": effects}]});
    let patches = [
        json!({"units": {"left": {"roll": {"def": "rand(1, 4)"}}}}),
        json!({"units": {"left": {"start": {"def": "rand(1, 4)"}}}}),
        json!({"units": {"left": sometimes(json!([{"change": {"def": 2}}]))}}),
        json!({"units": {"left": sometimes(json!([{"apply": "shield"}]))}, "statuses": {"shield": {"stats": {"def": 2}}}}),
        json!({
            "maps": {"road": {"rows": ["...."], "regions": [{"number": 2, "from": [3, 0], "to": [3, 0], "latch": true}]}},
            "units": {"hunter": sometimes(json!([{"move": [3, 0]}, {"move": [1, 0]}]))},
            "ai": {"hunt": [{"do": "attack", "when": "state > 1"}]},
        }),
        json!({
            "rules": {"zone_of_control": {"exerts": "self.hp > 1"}},
            "maps": {"road": {"rows": [".....", "....."]}},
            "units": {"hunter": {"stats": {"move": 5}}, "right": sometimes(json!([{"damage": 2}]))},
            "ai": {"hunt": [{"do": "go", "to": [4, 1]}]},
            "encounters": {"fight": {"max_rounds": 1}},
        }),
        // A crowd comes and goes, which leaves its slots behind. The lone enemy is near but out of range.
        json!({
            "maps": {"road": {"rows": vec![".........."; 9]}},
            "abilities": {"bite": {"range": [3, 3]}},
            "units": {
                "left": sometimes(json!([{"summon": {"unit": "right", "turns": 1, "count": 70}}])),
                "right": {"events": [{"on": "appear", "effects": [{"damage": 9, "to": "self"}]}]},
            },
            "ai": {"hunt": [
                {"do": "attack", "prefer": "rand(1, 9)"},
                {"do": "perform", "when": "chance(50)", "effects": [{"change": {"max_hp": 1}}]},
            ]},
            "encounters": {"fight": {"max_rounds": 5}},
        }),
        // Slots are reused in another order than that of births.
        json!({
            "maps": {"road": {"rows": ["...", "...", "..."]}},
            "units": {
                "left": sometimes(json!([{"summon": {"unit": "right", "turns": 1, "count": 2}}])),
                "hunter": {"stats": {"move": 3}},
                "right": {"stats": {"hp": 20}},
            },
            "ai": {"hunt": [{"do": "attack", "prefer": "rand(1, 100)"}]},
            "encounters": {"fight": {"max_rounds": 6}},
        }),
    ];
    for patch in patches {
        let mut pack = hunt(1, 2);
        merge(&mut pack, patch);
        assert_plays_as_afresh(&compile(pack), &mut Playbooks::default());
    }
}

#[test]
fn duels_go_the_same_once_slots_have_been_reused() {
    let mut pack = hunt(1, 2);
    let stats = json!({"stats": {"hp": 40}});
    merge(
        &mut pack,
        json!({
            "rules": {"turn_order": {"by": "rand(1, 6)"}},
            "maps": {"road": {"rows": ["...", "..."]}, "lane": {"rows": ["......"]}},
            "units": {"hunter": stats, "right": stats, "left": {
                "events": [{"on": "turn_end", "effects": [{"summon": {"unit": "right", "turns": 1}}]}],
            }},
            "encounters": {"fight": {"max_rounds": 6, "duel": {"map": "lane", "gap": 1, "ticks": 3}}},
        }),
    );
    assert_plays_as_afresh(&compile(pack), &mut Playbooks::default());
}

#[test]
fn a_deed_begun_by_hand_rolls_as_the_same_command_would() {
    let mut pack = hunt(0, 0);
    merge(
        &mut pack,
        json!({
            "units": {"hunter": {"stats": {"def": 1}}, "left": {"stats": {"hp": 1000}}},
            "abilities": {"bite": {"effects": [{"damage": "rand(1, 999)"}]}},
        }),
    );
    let pack = compile(pack);
    let [mut by_hand, mut commanded] = [(); 2].map(|()| Battle::new(&pack, FIGHT, SeededDice::new(0, 0), ()));
    assert_eq!(by_hand.advance(), commanded.advance());
    let command = commanded.decide().unwrap();
    commanded.apply(command).unwrap();
    by_hand.begin_deed(Slot(1), command.deed);
    while by_hand.step() {}
    assert_eq!(by_hand.state().stats, commanded.state().stats);
    assert!(by_hand.world().stat(Slot(0), StatId::HP) < 1000);
}

#[test]
fn one_shelf_serves_the_variants_of_a_pack() {
    let (mut shelf, kept) = (Playbooks::default(), compile(hunt(1, 2)));
    for (left, right) in [(2, 1), (1, 2), (2, 1)] {
        assert_plays_as_afresh(&kept, &mut shelf);
        assert_plays_as_afresh(&compile(hunt(left, right)), &mut shelf);
    }
}

#[test]
fn a_restored_state_may_have_other_stats() {
    let mut pack = hunt(1, 2);
    merge(&mut pack, json!({"abilities": {"bite": {"effects": [{"damage": "self.def + 1"}]}}}));
    let (pack, mut shelf) = (compile(pack), Playbooks::default());
    let (row, def) = (pack.names.stats.len(), pack.names.stats.find("def").unwrap().0 as usize);
    for borrows_first in [true, false] {
        assert_plays_as_afresh(&pack, &mut shelf);
        let mut battle = Battle::new(&pack, FIGHT, SeededDice::from(0), ());
        let mut state = battle.state().clone();
        (state.stats[def], state.stats[row + def]) = (9, 2);
        if borrows_first {
            battle.borrow_playbook(&mut shelf, u64::MAX);
        }
        battle.restore(&state);
        if !borrows_first {
            battle.borrow_playbook(&mut shelf, u64::MAX);
        }
        battle.play().unwrap();
        let hp = [0, 2].map(|slot| battle.world().stat(Slot(slot), StatId::HP));
        assert_eq!(hp, [0, 0], "one bite of 3 for each");
    }
}
