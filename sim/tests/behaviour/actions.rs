use insta::assert_snapshot;
use serde_json::json;

use crate::support::{merged, play, play_with_refusals};

#[test]
fn an_item_is_used_until_its_charges_run_out() {
    let pack = json!({
        "abilities": {"drink": {"target": "ally", "range": [0, 0], "effects": [{"heal": 2}]}},
        "items": {"tonic": {"ability": "drink", "charges": 2}},
        "ai": {"thirsty": [{"do": "item", "item": "tonic"}]},
        "units": {"hero": {"ai": "thirsty", "items": ["tonic"], "start": {"hp": 7}}},
        "player": {"hero": [0, 0]}, "enemy": {"foe": [7, 0]}, "rounds": 3,
    });
    assert_snapshot!(play_with_refusals(pack, &[]), @"
    round 1
    hero uses tonic on hero
    hero gains 2 hp
    round 2
    hero uses tonic on hero
    hero gains 1 hp
    round 3
    hero fails ai.thirsty.0: it has none of the item
    ");
}

#[test]
fn move_is_not_worked_out_for_an_ability_that_cannot_be_used() {
    let slowed = |verb| merged(verb, json!({"move": "6 / self.mp"}));
    let verbs =
        [json!({"do": "attack"}), json!({"do": "use", "ability": "strike"}), json!({"do": "item", "item": "dart"})];
    let pack = json!({
        "abilities": {"strike": {"cost": {"mp": 1}}},
        "items": {"dart": {"ability": "strike"}},
        "ai": {"fight": verbs.map(slowed)},
        "player": {"fighter": [0, 0]}, "enemy": {"foe": [1, 0]},
    });
    assert_snapshot!(play_with_refusals(pack, &[]), @"
    round 1
    fighter fails ai.fight.0: it cannot pay
    fighter fails ai.fight.1: it cannot pay
    fighter fails ai.fight.2: it has none of the item
    ");
}

#[test]
fn a_follower_closes_up_until_it_is_in_range() {
    let pack = json!({
        "ai": {"squire": [{"do": "follow", "unit": "foe", "where": "target.hp < 5"}, {"do": "follow", "unit": "lord"}]},
        "player": {"squire": {"at": [0, 0], "ai": "squire"}, "page": [1, 0], "lord": [6, 0]},
        "enemy": {"foe": [7, 0]}, "rounds": 3,
    });
    assert_snapshot!(play_with_refusals(pack, &[]), @"
    round 1
    squire fails ai.squire.0: nothing passes `where`
    squire moves to [3, 0]
    round 2
    squire fails ai.squire.0: nothing passes `where`
    squire moves to [5, 0]
    round 3
    squire fails ai.squire.0: nothing passes `where`
    squire fails ai.squire.1: it is there already
    ");
}

#[test]
fn go_heads_for_a_tile_or_a_region_unless_there_is_no_way() {
    let pack = json!({
        "rows": ["......#.", "......#."], "regions": [{"id": "camp", "from": [4, 0], "to": [5, 1]}],
        "ai": {"march": [{"do": "go", "to": [7, 1]}, {"do": "go", "to": "camp"}]},
        "player": {"scout": {"at": [0, 0], "ai": "march"}}, "enemy": {"foe": [7, 0]}, "rounds": 3,
    });
    assert_snapshot!(play_with_refusals(pack, &[]), @"
    round 1
    scout fails ai.march.0: there is no way there, or it is too far
    scout moves to [3, 0]
    round 2
    scout fails ai.march.0: there is no way there, or it is too far
    scout moves to [4, 0]
    round 3
    scout fails ai.march.0: there is no way there, or it is too far
    scout fails ai.march.1: it is there already
    ");
}

#[test]
fn where_and_prefer_choose_among_the_tiles_on_the_way() {
    let pack = json!({
        "rows": ["......", "......"],
        "ai": {"march": [{"do": "go", "to": [5, 0], "where": "tile.x != 2", "prefer": "tile.y * 10 - walk"}]},
        "player": {"scout": {"at": [0, 0], "ai": "march"}}, "enemy": {"foe": [5, 1]},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    scout moves to [1, 1]
    ");
}

#[test]
fn a_guard_returns_to_its_post() {
    let pack = json!({
        "ai": {"guard": [{"do": "approach", "when": "round == 1"}, {"do": "hold", "within": 1}]},
        "player": {"guard": {"at": [0, 0], "ai": "guard"}}, "enemy": {"foe": [7, 0]}, "rounds": 3,
    });
    assert_snapshot!(play_with_refusals(pack, &[]), @"
    round 1
    guard moves to [3, 0]
    round 2
    guard fails ai.guard.0: `when` is false
    guard moves to [1, 0]
    round 3
    guard fails ai.guard.0: `when` is false
    guard fails ai.guard.1: it is there already
    ");
}

#[test]
fn a_patrol_goes_round_its_route() {
    let pack = json!({
        "ai": {"rounds": [{"do": "patrol", "route": [[0, 0], [4, 0]]}]},
        "player": {"guard": {"at": [0, 0], "ai": "rounds"}}, "enemy": {"foe": [7, 0]}, "rounds": 5,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    guard moves to [3, 0]
    round 2
    guard moves to [4, 0]
    round 3
    guard moves to [1, 0]
    round 4
    guard moves to [0, 0]
    round 5
    guard moves to [3, 0]
    ");
}

#[test]
fn keep_distance_backs_off_or_closes_in() {
    let pack = json!({
        "ai": {"wary": [{"do": "keep_distance", "range": [3, 3]}]},
        "player": {"near": {"at": [4, 0], "ai": "wary"}, "far": {"at": [11, 0], "ai": "wary"}},
        "enemy": {"foe": [5, 0]}, "rows": ["............"], "rounds": 2,
    });
    assert_snapshot!(play_with_refusals(pack, &[]), @"
    round 1
    near moves to [2, 0]
    far moves to [8, 0]
    round 2
    near fails ai.wary.0: it is there already
    far fails ai.wary.0: it is there already
    ");
}

#[test]
fn pick_draws_by_weight_and_draws_again_after_a_failure() {
    let pack = json!({
        "ai": {"fickle": [{"do": "pick", "among": [
            {"do": "attack", "weight": 3}, {"do": "flee", "weight": 0}, {"do": "approach"}, {"do": "end_turn"},
        ]}]},
        "player": {"hero": {"at": [1, 0], "ai": "fickle"}}, "enemy": {"foe": [7, 0]}, "rounds": 3,
    });
    assert_snapshot!(play_with_refusals(pack, &[1, 1, 0, 0, 1]), @"
    round 1
    hero fails ai.fickle.0.among.0: no target is in range
    hero moves to [4, 0]
    round 2
    round 3
    hero moves to [6, 0]
    hero uses strike on foe
    foe loses 3 hp
    ");
}

#[test]
fn a_detour_leads_round_a_blocked_door() {
    let pack = json!({
        "rows": ["...#..", "......", "...#..", "......"],
        "ai": {"plain": [{"do": "approach"}], "clever": [{"do": "approach", "detour": 6}]},
        "player": {"door": [3, 1], "plain": {"at": [2, 1], "ai": "plain"}, "clever": {"at": [1, 1], "ai": "clever"}},
        "enemy": {"foe": [4, 1]}, "rounds": 3,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    clever moves to [2, 3]
    round 2
    clever moves to [4, 2]
    round 3
    ");
}

#[test]
fn a_fighter_heals_only_if_an_ally_is_critical_or_no_enemy_is_left() {
    let pack = json!({
        "abilities": {"mend": {"target": "ally", "range": [0, 7], "effects": [{"heal": 4}]}},
        "ai": {"friar": [
            {
                "do": "use", "ability": "mend", "prefer": "-target.hp",
                "when": "count(allies, other.hp <= 2) or not count(enemies)",
            },
            {"do": "attack"},
        ]},
        "units": {"friar": {"ai": "friar", "abilities": ["mend"], "stats": {"atk": 10}}, "hurt": {"start": {"hp": 2}}},
        "player": {"friar": [1, 0], "hurt": [0, 0]}, "enemy": {"foe": [2, 0]},
        "encounter": {"objectives": {"rout": false}}, "rounds": 3,
    });
    assert_snapshot!(play_with_refusals(pack, &[]), @"
    round 1
    friar uses mend on hurt
    hurt gains 4 hp
    round 2
    friar fails ai.friar.0: `when` is false
    friar uses strike on foe
    foe loses 10 hp
    foe dies
    round 3
    friar uses mend on hurt
    hurt gains 4 hp
    ");
}

#[test]
fn formulas_count_and_measure_other_units() {
    let pack = json!({
        "ai": {"survey": [{"do": "perform", "effects": [
            {"change": {"mp": "count(allies)"}},
            {"change": {"mp": "count(enemies, distance(self, other) <= 3)"}},
            {"change": {"mp": "units.chief.hp"}},
            {"change": {"mp": "sum(enemies, other.hp)"}},
            {"change": {"mp": "lowest(everyone, other.hp) + highest(enemies, other.x)"}},
            {"change": {"mp": "nearest(enemies)"}},
        ]}]},
        "units": {"chief": {"stats": {"hp": 25}}},
        "player": {"seer": {"at": [0, 0], "ai": "survey"}, "friend": [1, 0]},
        "enemy": {"foe": [3, 0], "chief": [7, 0]},
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    seer mp +2
    seer mp +1
    seer mp +25
    seer mp +35
    seer mp +17
    seer mp +3
    ");
}

#[test]
fn a_polygon_latches_once_entered() {
    let pack = json!({
        "rows": [".....", ".....", "....."],
        "regions": [
            {"id": "alarm", "corners": [[2, 0], [4, 0], [4, 2]], "latch": true},
            {"id": "path", "corners": [[2, 0], [4, 0], [4, 2]]},
        ],
        "ai": {
            "walk": [{"do": "patrol", "route": [[3, 2], [3, 1], [1, 1]]}],
            "watch": [{"do": "perform", "effects": [{"change": {"mp": "10 * regions.alarm + regions.path"}}]}],
        },
        "player": {"thief": {"at": [1, 2], "ai": "walk"}}, "enemy": {"guard": {"at": [0, 0], "ai": "watch"}},
        "rounds": 3,
    });
    assert_snapshot!(play(pack, &[]), @"
    round 1
    thief moves to [3, 2]
    round 2
    thief moves to [3, 1]
    guard mp +11
    round 3
    thief moves to [1, 1]
    guard mp +10
    ");
}
