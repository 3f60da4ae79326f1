//! `reach`, from the command line.

#[path = "../support/mod.rs"]
mod support;

use insta::assert_snapshot;
use serde_json::{Value, json};
use support::{Folder, words};

/// A pack in which `hero` has 5 move, an attack of range 1 to 3, two spells and a potion.
fn pack(grid: &str, rows: &[impl AsRef<str>], hero: [usize; 2], others: &[(&str, &str, [usize; 2])]) -> Folder {
    let placed = [("hero", "player", hero)].into_iter().chain(others.iter().copied());
    let placed = placed.map(|(id, side, at)| json!({"id": id, "unit": "soldier", "side": side, "at": at}));
    let pack = json!({
        "format": 1,
        "rules": {"stats": ["mp"], "grid": grid, "turn_order": {"kind": "phases"}},
        "terrain": {
            "grass": {"symbol": ".", "cost": {"foot": 1}},
            "wood": {"symbol": "f", "cost": {"foot": 2}},
            "wall": {"symbol": "#", "cost": {}, "opaque": true},
        },
        "maps": {"field": {"rows": Vec::from_iter(rows.iter().map(AsRef::as_ref))}},
        "abilities": {
            "shoot": {"target": "enemy", "range": [1, 3], "effects": [{"damage": 1}]},
            "beam": {"target": "enemy", "range": [1, 4], "sight": true, "cost": {"mp": 2}, "effects": [{"damage": 1}]},
            "quake": {"target": "enemy", "range": [1, 9], "cost": {"mp": 9}, "effects": [{"damage": 1}]},
            "drink": {"target": "ally", "range": [0, 1], "effects": [{"heal": 1}]},
        },
        "items": {"potion": {"ability": "drink"}},
        "ai": {"fight": [{"do": "attack"}]},
        "units": {"soldier": {
            "movement": "foot", "ai": "fight", "attack": "shoot", "abilities": ["beam", "quake"], "items": ["potion"],
            "stats": {"hp": 10, "move": 5, "mp": 4},
        }},
        "encounters": {"field": {"map": "field", "units": Vec::from_iter(placed), "objectives": {"rout": false}}},
    });
    Folder::with(&[("tiltyard.json", &format!("{pack:#}"))])
}

fn beside_a_block() -> Folder {
    let mut rows = vec![".".repeat(19); 19];
    (7..=11).for_each(|y| rows[y].replace_range(10..13, "###"));
    let others = [("friend", "player", [8, 7]), ("near", "enemy", [13, 6]), ("behind", "enemy", [14, 9])];
    pack("four_way", &rows, [9, 9], &others)
}

fn reach(folder: &Folder, options: &str) -> String {
    folder.run(&words(&format!("reach hero {options}"))).expect(0).stdout
}

#[test]
fn move_5_and_range_3_beside_a_block_of_obstacles() {
    assert_snapshot!(reach(&beside_a_block(), ""));
}

#[test]
fn the_path_and_the_menu_at_its_end() {
    let text = reach(&beside_a_block(), "--to 11,6");
    assert_snapshot!(text);
}

#[test]
fn the_same_as_json() {
    let report: Value = serde_json::from_str(&reach(&beside_a_block(), "--to 10,6 --format json")).unwrap();
    assert_eq!(report["targets"], json!([{"unit": "near", "at": [13, 6], "from": [10, 6]}]));
    assert_eq!(
        report["to"],
        json!({"at": [10, 6], "cost": 4, "left": 1, "path": [[9, 9], [9, 8], [9, 7], [9, 6], [10, 6]], "menu": [
            {"do": "attack", "id": "shoot", "targets": ["near"]},
            {"do": "use", "id": "beam", "targets": ["near"]},
            {"do": "item", "id": "potion", "targets": ["hero"]},
            {"do": "wait", "targets": []},
        ]})
    );
    let tiles = report["tiles"].as_array().unwrap();
    assert!(tiles.contains(&json!({"at": [8, 7], "cost": 3, "left": 2, "can_stop": false})));
    let stops = Vec::from_iter(tiles.iter().filter(|tile| tile["can_stop"] == true).map(|tile| &tile["at"]));
    let gap = |stop: &Value, axis: usize, at: i64| (stop[axis].as_i64().unwrap() - at).abs();
    let in_range = |&[x, y]: &[i64; 2]| stops.iter().any(|stop| (1..=3).contains(&(gap(stop, 0, x) + gap(stop, 1, y))));
    assert_eq!(
        report["threat"],
        json!(Vec::from_iter((0..19).flat_map(|y| (0..19).map(move |x| [x, y])).filter(in_range)))
    );
}

#[test]
fn walls_cast_shadows_for_an_ability_that_needs_sight() {
    let rows = [".........", ".........", ".........", "....#....", ".........", ".........", "........."];
    let folder = pack("eight_way", &rows, [3, 3], &[("hidden", "enemy", [6, 3]), ("seen", "enemy", [5, 0])]);
    assert_snapshot!(reach(&folder, "--ability beam --set units.soldier.stats.move=0"));
}

#[test]
fn in_real_time_a_unit_steps_or_strikes() {
    let folder = pack("four_way", &["......."], [0, 0], &[("foe", "enemy", [4, 0])]);
    let report: Value =
        serde_json::from_str(&reach(&folder, "--set rules.turn_order.kind=clock --format json")).unwrap();
    assert_eq!(report["tiles"].as_array().unwrap().len(), 2);
    assert_eq!((&report["threat"], &report["targets"]), (&json!([[1, 0], [2, 0], [3, 0]]), &json!([])));
}

#[test]
fn both_kinds_of_hex() {
    let rows = [".......", "...f...", ".......", "..#....", "......."];
    let options = "--set units.soldier.stats.move=1 --set abilities.shoot.range=[1,1]";
    let drawn = ["hex", "hex_rows"].map(|grid| reach(&pack(grid, &rows, [3, 2], &[("foe", "enemy", [5, 2])]), options));
    assert_snapshot!(drawn.join("\n"));
}

#[test]
fn a_large_map_is_cropped_around_the_unit() {
    let folder = pack("four_way", &vec![".".repeat(256); 256], [120, 254], &[("far", "enemy", [0, 0])]);
    assert_snapshot!(reach(&folder, ""));
}

#[test]
fn colour_tells_move_from_attack() {
    let folder = beside_a_block();
    let mut command = support::command(folder.path());
    let output = command.args(["reach", "hero"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("\x1b[44m[..]") && text.contains("\x1b[41m ..*"), "{text}");
}

#[test]
fn what_cannot_be_asked_says_why() {
    let asked = [
        "heor",
        "hero --to 10,9",
        "hero --to 8,7",
        "hero --to 0,0",
        "hero --to 40,2",
        "hero --ability quake",
        "hero --ability drink",
        "hero --encounter moor",
        "near --set encounters.field.units.near.hidden=true",
    ];
    let folder = beside_a_block();
    let refusal = |line: &str| folder.run(&words(&format!("reach {line}"))).expect(2).stderr;
    assert_snapshot!(asked.map(|line| format!("{line}\n{}", refusal(line))).join("\n"));
}
