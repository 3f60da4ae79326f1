//! How a squad sees, raises the alarm and searches.

use insta::assert_snapshot;
use serde_json::{Value, json};
use tiltyard_sim::Pack;
use tiltyard_sim::ids::Slot;

use crate::support::merge;
use crate::timeline::{battle, finish, pack};

/// Bots that see 4 tiles in a quarter circle, and fight or go to their posts once alarmed.
pub fn arena(squad: Value, over: Value) -> Pack {
    let mut arena = json!({
        "rules": {"stats": ["mp", "atk", "agi", "sight", "cone"], "sight": {"range": "sight", "cone": "cone"}},
        "ai": {"alarmed": [{"do": "attack", "move": 0}, {"do": "hold", "detour": 4}]},
        "units": {"bot": {"stats": {"sight": 4, "cone": 90}}, "hero": {"stats": {"hp": 99}}},
        "squads": {"guards": {"ai": "alarmed"}},
        "encounter": {"squad": "guards"},
    });
    merge(&mut arena["squads"]["guards"], squad);
    merge(&mut arena, over);
    pack(arena)
}

pub fn bot(x: i32, y: i32, facing: i32) -> Value {
    json!({"unit": "bot", "at": [x, y], "facing": facing})
}

pub fn walks_to(x: i32, y: i32) -> Value {
    json!([{"do": "go", "to": [x, y]}])
}

#[test]
fn a_bot_sees_in_a_cone_that_cover_blocks() {
    let rows = [".......", ".......", ".......", "...#...", ".......", ".......", "......."];
    let placed = json!({"rows": rows, "player": {"hero": [0, 0]}, "enemy": {"a": bot(1, 3, 0)}});
    let pack = arena(json!({"system": "discovery"}), placed);
    let mut picture = rows.map(|row| Vec::from_iter(row.chars()));
    battle(&pack, &[]).world().spotted_tiles(Slot(1)).for_each(|tile| picture[tile.y as usize][tile.x as usize] = 'o');
    assert_snapshot!(picture.map(String::from_iter).join("\n"), @"
    .......
    ...oo..
    ..ooo..
    .ooo...
    ..ooo..
    ...oo..
    .......
    ");
}

#[test]
fn under_discovery_being_seen_is_death_but_a_back_is_safe() {
    let played = [180, 0].map(|facing| {
        let over = json!({
            "rounds": 2,
            "ai": {"cross": walks_to(4, 0)},
            "encounter": {"objectives": {"reach": {"to": [4, 0]}}},
            "player": {"hero": {"at": [0, 0], "ai": "cross"}},
            "enemy": {"a": bot(6, 0, facing)},
        });
        finish(battle(&arena(json!({"system": "discovery"}), over), &[]))
    });
    assert_snapshot!(played.join("\n\n"), @"
    0: hero moves to [1, 0]
    4: hero moves to [2, 0]; a spots hero; Combat; a to Chase; a catches hero; hero loses 99 hp; hero dies; loss

    0: hero moves to [1, 0]
    4: hero moves to [2, 0]
    8: hero moves to [3, 0]
    12: hero moves to [4, 0]; win
    ");
}

#[test]
fn under_punishing_the_alarm_carries_so_far_and_being_caught_is_death() {
    let over = json!({
        "rounds": 3,
        "player": {"hero": [0, 0]},
        "enemy": {"a": bot(3, 0, 180), "b": bot(5, 0, 0), "far": bot(7, 0, 0)},
    });
    assert_snapshot!(finish(battle(&arena(json!({"system": "punishing", "alarm": 2}), over), &[])), @"
    0: a spots hero; Combat; a to Chase; b to Chase; a moves to [2, 0]; b moves to [4, 0]; b spots hero
    4: a moves to [1, 0]; a catches hero; hero loses 99 hp; hero dies; loss
    ");
}

#[test]
fn a_squad_goes_to_the_last_known_position_searches_and_gives_up() {
    let over = json!({
        "rows": [".....", ".####", ".####", ".####", ".####", ".####", "....."],
        "rounds": 5,
        "ai": {"hide": walks_to(2, 6), "idle": [{"do": "hold"}]},
        "units": {"hero": {"stats": {"move": 12}}},
        "player": {"hero": {"at": [0, 0], "ai": "hide"}},
        "enemy": {"a": bot(4, 0, 180)},
    });
    let pack = arena(json!({"system": "punishing", "memory": 10, "search": 20, "search_radius": 1}), over);
    let mut battle = battle(&pack, &[1]);
    battle.watcher.shows_facing = true;
    let lines = finish(battle);
    assert_snapshot!(Vec::from_iter(lines.lines().filter(|line| !line.contains("hero moves") || line.starts_with("0:"))).join("\n"), @"
    0: a spots hero; Combat; a to Chase; hero faces 90; hero moves to [0, 1]; a moves to [3, 0]
    8: a moves to [1, 0]
    10: Search; a to Search
    12: a moves to [0, 0]
    16: a faces 270
    22: a faces 90; a moves to [0, 1]
    26: a faces 180
    30: Calm; a to Patrol
    32: a faces 270; a moves to [0, 0]
    36: a faces 0; a moves to [1, 0]
    40: a moves to [2, 0]
    44: a moves to [3, 0]
    48: a moves to [4, 0]
    ");
}

#[test]
fn a_shot_from_afar_starts_a_search_that_the_leash_holds_back() {
    let over = json!({
        "rounds": 2,
        "abilities": {"bow": {"target": "enemy", "range": [1, 7], "cooldown": 99, "effects": [{"damage": 1}]}},
        "ai": {"snipe": [{"do": "attack"}]},
        "units": {"hero": {"attack": "bow", "ai": "snipe"}},
        "player": {"hero": [0, 0]},
        "enemy": {"a": bot(7, 0, 0)},
    });
    let squad = json!({"system": "punishing", "leash": 2, "search_radius": 1});
    assert_snapshot!(finish(battle(&arena(squad, over), &[0, 0])), @"
    0: hero uses bow on a; Search; a to Search; a loses 1 hp; a moves to [6, 0]
    4: a moves to [5, 0]
    ");
}

fn ring(rows: [&str; 5], perimeter: Value, rounds: u32, hero: Value) -> String {
    let over = json!({
        "rows": rows,
        "rounds": rounds,
        "abilities": {"strike": {"wind_up": 4, "recovery": 2}},
        "ai": {"dodge": [{"do": "flee", "when": "self.threat"}]},
        "units": {"bot": {"stats": {"sight": 9, "cone": 360, "move": 12}}},
        "player": {"hero": {"at": [3, 2], "ai": hero}},
        "enemy": {"a": bot(0, 2, 0), "b": bot(0, 1, 0)},
    });
    let pack = arena(json!({"system": "perimeter", "perimeter": perimeter}), over);
    let mut battle = battle(&pack, &[]);
    battle.watcher.hides_steps = true;
    finish(battle)
}

const OPEN: [&str; 5] = ["......."; 5];

#[test]
fn perimeter_bots_take_opposite_slots_and_attack_one_at_a_time() {
    assert_snapshot!(ring(OPEN, json!({"slots": 4, "radius": 2, "pause": 3}), 2, json!("idle")), @"
    0: a spots hero; b spots hero; Combat; a to Surround; b to Surround; a takes slot 2 at [1, 2]; b takes slot 0 at [5, 2]
    1: a to Strike
    2: a winds up strike for 6
    6: a uses strike on hero; a to Surround; hero loses 3 hp
    8: a takes slot 2 at [1, 2]
    12: b to Strike
    13: b winds up strike for 17
    17: b uses strike on hero; b to Surround; hero loses 3 hp
    19: b takes slot 0 at [5, 2]
    21: a to Strike
    22: a winds up strike for 26
    ");
}

#[test]
fn the_hero_can_dodge_a_perimeters_wind_up() {
    assert_snapshot!(ring(OPEN, json!({"slots": 4, "radius": 2, "pause": 30}), 1, json!("dodge")), @"
    0: a spots hero; b spots hero; Combat; a to Surround; b to Surround; a takes slot 2 at [1, 2]; b takes slot 0 at [5, 2]
    1: a to Strike
    2: a winds up strike for 6
    6: a whiffs; a to Surround
    8: a takes slot 2 at [2, 2]
    ");
}

#[test]
fn a_slot_is_lost_to_cover_unless_it_may_slide() {
    let rows = [".......", ".......", ".....#.", ".......", "......."];
    let first_line = |slide| ring(rows, json!({"slots": 4, "radius": 2, "slide": slide}), 1, json!("idle"));
    assert_snapshot!([0, 1].map(|slide| first_line(slide).lines().next().unwrap().to_owned()).join("\n"), @"
    0: a spots hero; b spots hero; Combat; a to Surround; b to Surround; a takes slot 2 at [1, 2]; b loses slot 0; b takes slot 3 at [3, 0]
    0: a spots hero; b spots hero; Combat; a to Surround; b to Surround; a takes slot 2 at [1, 2]; b takes slot 0 at [4, 2]
    ");
}
