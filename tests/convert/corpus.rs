//! Real games' files, against facts that were counted without any converter.

use serde_json::{Value, json};

use crate::support::{run, shared};

/// An empty `layout` means none.
fn convert(path: &str, layout: &str) -> Value {
    let (path, file) = (shared(&format!("corpus/legacy/{path}")), format!("tests/convert/layouts/{layout}.json"));
    let args = ["convert", path.to_str().unwrap(), "--layout", &file];
    run(&args[..if layout.is_empty() { 2 } else { 4 }]).expect(0).json()
}

/// The items of a list or the values of an object.
fn all(value: &Value) -> Vec<&Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|map| map.values())).collect()
}

/// The items under `key` in each of these.
fn under<'a>(values: &[&'a Value], key: &str) -> Vec<&'a Value> {
    values.iter().flat_map(|value| all(&value[key])).collect()
}

fn count(values: &[&Value], test: impl Fn(&Value) -> bool) -> usize {
    values.iter().filter(|value| test(value)).count()
}

fn having(values: &[&Value], key: &str) -> usize {
    count(values, |value| value.get(key).is_some())
}

fn find<'a>(values: &[&'a Value], key: &str, wanted: impl Into<Value>) -> &'a Value {
    let wanted = wanted.into();
    values.iter().find(|value| value[key] == wanted).unwrap()
}

fn cells(grid: &Value) -> Vec<&Value> {
    all(grid).into_iter().flat_map(all).collect()
}

fn sum(grid: &Value) -> u64 {
    cells(grid).into_iter().filter_map(Value::as_u64).sum()
}

fn size(grid: &Value) -> (usize, usize) {
    let width = |row: &Value| row.as_str().map_or_else(|| all(row).len(), |row| row.chars().count());
    assert!(all(grid).iter().all(|row| width(row) == width(&grid[0])));
    (width(&grid[0]), all(grid).len())
}

#[test]
#[ignore = "needs ../shared"]
fn angband() {
    let monsters = convert("angband/monster.txt", "angband-monster");
    let (last, blows) = (&monsters[623], under(&all(&monsters), "blows"));
    assert_eq!(all(&monsters).len(), 624);
    assert_eq!([3, 2, 1].map(|parts| count(&blows, |blow| all(blow).len() == parts)), [1609, 78, 14]);
    assert_eq!((&last["name"], &last["hit-points"]), (&json!("Morgoth, Lord of Darkness"), &json!(20000)));
    assert_eq!(all(&last["blows"]).len(), 4);
    assert_eq!(monsters[1]["flags"], json!(["MALE", "RAND_25", "OPEN_DOOR", "TAKE_ITEM"]));
    let inferred = convert("angband/monster.txt", "");
    assert_eq!((all(&inferred).len(), under(&all(&inferred), "blow").len()), (624, 1701));

    let classes = convert("angband/class.txt", "angband-class");
    let (classes, spells) = (all(&classes), |classes: &[&Value]| under(&under(classes, "books"), "spells").len());
    let mage = find(&classes, "name", "Mage");
    assert_eq!((classes.len(), spells(&classes), all(&mage["books"]).len(), spells(&[mage])), (9, 163, 5, 30));
    assert_eq!(find(&classes, "name", "Warrior")["books"], json!([]));

    let vaults = convert("angband/vault.txt", "angband-vault");
    let vaults = all(&vaults);
    assert_eq!((vaults.len(), under(&vaults, "grid").len()), (161, 2473));
    for vault in &vaults {
        assert_eq!(json!(size(&vault["grid"])), json!([vault["columns"], vault["rows"]]));
    }
    assert_eq!((&vaults[0]["name"], size(&vaults[0]["grid"])), (&json!("Round"), (20, 12)));
    assert!(["Round", "Cross", "Hourglass"].iter().all(|name| count(&vaults, |vault| vault["name"] == *name) > 1));
}

#[test]
#[ignore = "needs ../shared"]
fn flare() {
    let enemies = convert("flare-polymorphable/enemies", "flare-enemy");
    assert_eq!((all(&enemies).len(), under(&all(&enemies), "loot").len()), (29, 100));
    assert_eq!(
        (&enemies["zalkaz"]["name"], &enemies["zalkaz"]["level"]),
        (&json!("Zalkaz, Bane of Laurelia"), &json!(3))
    );

    let powers = convert("flare-polymorphable/powers/powers.txt", "flare-powers");
    let powers = all(&powers["powers"]);
    assert_eq!((powers.len(), count(&powers, |power| all(&power["type"]).len() == 2)), (35, 11));
    assert_eq!(find(&powers, "id", 2)["name"], "Crush");
    assert_eq!(all(&convert("flare-polymorphable/powers/powers.txt", "")["power"]).len(), 35);

    let map = convert("flare-polymorphable/maps/daphneshouse.txt", "flare-map");
    let layers = all(&map["layers"]);
    let filled = layers.iter().map(|layer| (size(&layer["data"]), count(&cells(&layer["data"]), |cell| cell != 0)));
    assert_eq!(filled.collect::<Vec<_>>(), [400, 19, 50, 52].map(|filled| ((20, 20), filled)));
    assert_eq!(sum(&find(&layers, "type", "collision")["data"]), 84);

    let pit = convert("flare-polymorphable/cutscenes/pit.txt", "flare-npc");
    assert_eq!((all(&pit["scenes"]).len(), &pit["scenes"][0]["pause"]), (1, &json!(300)));
    let smith = convert("flare-polymorphable/npcs/blacksmith.txt", "flare-npc");
    let dialogs = all(&smith["dialogs"]);
    assert_eq!((dialogs.len(), under(&dialogs, "lines").len(), under(&dialogs[..1], "lines").len()), (4, 13, 3));
    assert_eq!(dialogs[1]["lines"][1], json!({"who": "him", "text": "It is!"}));
}

#[test]
#[ignore = "needs ../shared"]
fn singularity() {
    let inferred = convert("singularity/techs.dat", "");
    assert_eq!(
        (all(&inferred).len(), having(&all(&inferred), "pre"), having(&all(&inferred), "pre_list")),
        (57, 34, 18)
    );
    let techs = convert("singularity/techs.dat", "singularity");
    assert_eq!(having(&all(&techs), "requires"), 52);
    assert!(under(&all(&techs), "requires").iter().all(|name| techs.get(name.as_str().unwrap()).is_some()));
    let rocketry = &techs["Lunar Rocketry"];
    assert_eq!((&rocketry["cost"], &rocketry["danger"]), (&json!([10000000, 500000, 0]), &json!(1)));
    let items = convert("singularity/items.dat", "singularity");
    assert_eq!((all(&items).len(), &items["PC"]["cost"]), (26, &json!([500, 0, 1])));
}

#[test]
#[ignore = "needs ../shared"]
fn movingai() {
    let map = convert("movingai/arena.map", "movingai-map");
    let tiles: String = all(&map["rows"]).iter().map(|row| row.as_str().unwrap()).collect();
    assert_eq!((size(&map["rows"]), tiles.matches('.').count(), tiles.matches('T').count()), ((49, 49), 2054, 347));
    let rows = &convert("movingai/arena.map.scen", "movingai-scen")["rows"];
    assert_eq!((all(rows).len(), &rows[159]["to"], &rows[159]["length"]), (160, &json!([47, 46]), &json!(62.1543)));
}

#[test]
#[ignore = "needs ../shared"]
fn rogue_basement() {
    let set = convert("rogue-basement", "");
    assert_eq!((size(&set["monsters"]), all(&set["rooms"]).len(), all(&set["items"]).len()), ((9, 10), 5, 2));
    let verp = find(&all(&set["monsters"]), "id", "verp_4");
    assert_eq!((&verp["hp_max"], verp["Behaviors"].as_str().unwrap().split('|').count()), (&json!(40), 3));
    assert_eq!((&set["rooms"][0]["Color"], &set["rooms"][4]["Difficulty"]), (&json!("666666.00"), &json!("*")));
    assert_eq!(all(&convert("rogue-basement/rooms.csv", "rogue-rooms")["SPECIAL"]["Monsters"]).len(), 4);
}

#[test]
#[ignore = "needs ../shared"]
fn yarl2() {
    let monsters = convert("yarl2/monsters.txt", "yarl2-monsters");
    assert_eq!(size(&monsters), (13, 100));
    let monsters = all(&monsters);
    assert_eq!(monsters.iter().map(|monster| monster["hp"].as_u64().unwrap()).sum::<u64>(), 2874);
    assert_eq!(find(&monsters, "name", "zombie")["recovery"], 0.75);
    assert_eq!(["will-o-wisp", "shadow"].map(|name| &find(&monsters, "name", name)["glyph"]), ["ώ", " "]);
    let buildings = convert("yarl2/buildings.txt", "yarl2-buildings");
    assert_eq!((all(&buildings).len(), count(&all(&buildings), |building| building["no_rotate"] == true)), (11, 5));
    assert_eq!(["cottage 1", "tavern 1"].map(|name| size(&buildings[name]["rows"])), [(9, 9), (9, 18)]);
}

#[test]
#[ignore = "needs ../shared"]
fn unlucky() {
    let maps = convert("unlucky", "unlucky");
    for (name, dimensions, total, entity, entities) in [
        ("w0_l0", (15, 13), 7022, 2, 1),
        ("w0_l1", (25, 13), 11575, 2, 5),
        ("w1_l0", (20, 16), 20436, 6, 9),
        ("w2_l0", (20, 22), 82790, 11, 7),
    ] {
        let map = &maps[name];
        assert_eq!((size(&map["bottom"]), size(&map["top"]), sum(&map["bottom"])), (dimensions, dimensions, total));
        assert_eq!(count(&cells(&map["objects"]), |cell| cell["entity"] == entity), entities);
    }
    assert_eq!(
        json!([maps["w0_l0"]["spawn"], maps["w1_l0"]["dark"], maps["w2_l0"]["weather"]]),
        json!([[7, 4], true, 4])
    );
}

#[test]
#[ignore = "needs ../shared"]
fn blueboy() {
    let tiles = convert("blueboy/res/maps/tiledata.txt", "blueboy-tiles");
    assert_eq!((all(&tiles).len(), count(&all(&tiles), |tile| tile["solid"] == true)), (38, 17));
    assert_eq!(tiles[18], json!({"image": "018.png", "solid": true}));
    let map = convert("blueboy/res/maps/worldmap.txt", "");
    let largest = cells(&map).into_iter().filter_map(Value::as_u64).max();
    assert_eq!((size(&map), sum(&map), largest, &map[1][9]), ((50, 50), 38232, Some(36), &json!(19)));
    let config = convert("blueboy/config.txt", "blueboy-config");
    assert_eq!((all(&config).len(), &config["Music"], &config["Fullscreen"]), (4, &json!(3), &json!(false)));
}

#[test]
#[ignore = "needs ../shared"]
fn edge_of_solaris() {
    let script = convert("edge-of-solaris/script.txt", "solaris-script");
    assert_eq!(["text", "scene", "level", "screen"].map(|key| having(&all(&script), key)), [35, 4, 3, 1]);
    assert_eq!(script[5], json!({"left": 99, "right": 99, "speaker": 2, "text": "-- 4 hours later --"}));
    let endings = convert("edge-of-solaris/level-end-commands.txt", "solaris-endings");
    assert_eq!((all(&endings).len(), having(&all(&endings), "command")), (100, 5));
    assert_eq!(endings["02"]["command"], "-a 03");
}

#[test]
#[ignore = "needs ../shared"]
fn lex_talionis() {
    let intro = convert("lex-talionis/Level0/introScript.txt", "lex-script");
    let kinds: std::collections::HashSet<_> = all(&intro).iter().map(|command| command["do"].as_str()).collect();
    assert_eq!((all(&intro).len(), kinds.len(), count(&all(&intro), |command| command["do"] == "s")), (131, 20, 31));
    assert_eq!(intro[0], json!({"do": "gold", "args": ["1500", "no_banner"]}));

    let fight = convert("lex-talionis/Level0/fightScript.txt", "lex-script");
    let innermost = &fight[0]["then"][0]["then"][1];
    assert_eq!(["\"if\"", "\"do\""].map(|key| fight.to_string().matches(key).count()), [4, 10]);
    assert_eq!((all(&innermost["then"]).len(), all(&innermost["elif"][0]["then"]).len()), (5, 4));

    let units = convert("lex-talionis/Level0/UnitLevel.txt", "lex-units");
    let teams = ["player", "enemy", "other", "faction"].map(|team| count(&all(&units), |unit| unit["team"] == team));
    assert_eq!((teams, &find(&all(&units), "unit", "Ophie")["at"]), ([3, 9, 6, 2], &json!([9, 9])));

    let costs = convert("lex-talionis/mcost.txt", "lex-costs");
    assert_eq!((all(&costs).len(), under(&all(&costs), "costs").len()), (20, 180));
    assert_eq!(costs["Forest"]["costs"], json!([2, 2, 3, 3, 2, 2, 1, 1, 2]));
}
