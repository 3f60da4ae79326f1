//! LDtk projects.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{attempt, convert, refusal};

fn level() -> Value {
    let field = |name, kind, value: Value| json!({"__identifier": name, "__type": kind, "__value": value});
    let tile = |px: [i32; 2], id, flips, opacity| json!({"px": px, "t": id, "f": flips, "a": opacity});
    let mut layers = json!([
        {"__identifier": "Things", "__type": "Entities", "entityInstances": [
            {"__identifier": "Goblin", "iid": "g", "px": [20, 16], "__pivot": [0.5, 1], "width": 8, "height": 24,
             "fieldInstances": [field("Side", "LocalEnum.Side", json!("Enemy")), field("Loot", "Int", json!(3))]},
            {"__identifier": "Exit", "iid": "e", "px": [0, 0], "__pivot": [0, 0], "width": 16, "height": 8}]},
        {"__identifier": "Paint", "__type": "Tiles", "__tilesetDefUid": 8, "gridTiles": [
            tile([0, 0], 0, 3, 1.0), tile([0, 0], 1, 0, 1.0), tile([10, 0], 1, 0, 1.0), tile([0, 8], 1, 0, 0.5)]},
        {"__identifier": "Ground", "__type": "IntGrid", "intGridCsv": [1, 2, 0, 1, 1, 1], "layerDefUid": 1},
    ]);
    for layer in layers.as_array_mut().unwrap() {
        let shared = json!({"__cWid": 3, "__cHei": 2, "__gridSize": 8, "__opacity": 1, "visible": true,
            "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0});
        layer.as_object_mut().unwrap().extend(shared.as_object().unwrap().clone());
    }
    json!({"identifier": "Level_0", "pxWid": 24, "pxHei": 16, "layerInstances": layers,
        "fieldInstances": [field("Dark", "Bool", json!(true))]})
}

fn project(level: Value) -> Value {
    let tileset = |uid, name| {
        json!({"uid": uid, "identifier": name, "__cWid": 2, "__cHei": 2, "tileGridSize": 8,
        "enumTags": [{"enumValueId": "Moss", "tileIds": [1]}]})
    };
    let values = json!([{"value": 1, "identifier": "floor"}, {"value": 2, "identifier": null}]);
    json!({"jsonVersion": "1.5.3", "defaultGridSize": 8, "levels": [level],
        "defs": {"tilesets": [tileset(7, "Icons"), tileset(8, "Cave")],
            "layers": [{"uid": 1, "intGridValues": values}]}})
}

#[test]
fn a_level_reads_the_same_wherever_it_is_kept() {
    let whole = attempt(&[("a.ldtk", &project(level()).to_string())]).expect(0);
    assert_snapshot!(whole.stdout);

    let apart = project(json!({"identifier": "Level_0", "layerInstances": null, "externalRelPath": "a/Level_0.ldtkl"}));
    assert_eq!(convert(&[("a.json", &apart.to_string()), ("a/Level_0.ldtkl", &level().to_string())]), whole.json());
    assert!(refusal(&[("a.ldtk", &apart.to_string())]).contains("a/Level_0.ldtkl"));

    let mut worlds = project(level());
    worlds["worlds"] = json!([{"identifier": "Under", "levels": worlds["levels"].take()}]);
    let map = convert(&[("a.ldtk", &worlds.to_string())])["maps"][0].take();
    assert_eq!((&map["world"], &map["layers"]), (&json!("Under"), &whole.json()["maps"][0]["layers"]));
}

#[test]
fn values_tiles_and_entities_become_content() {
    let content = |mapping: &str| convert(&[("a.ldtk", &project(level()).to_string()), ("terrain.json", mapping)]);
    let by_values = content(
        r##"{"terrain": {".": "floor", "#": "Ground:*"}, "empty": "~", "regions": ["Exit"], "units": {"Goblin": {}}}"##,
    );
    assert_eq!(by_values["maps"]["level_0"]["rows"], json!([".#~", "..."]));
    assert_eq!(by_values["maps"]["level_0"]["regions"], json!([{"id": "exit", "from": [0, 0], "to": [1, 0]}]));
    assert_eq!(
        by_values["encounters"]["level_0"]["units"],
        json!([{"id": "goblin", "unit": "goblin", "side": "enemy", "at": [2, 1], "extra": {"Loot": 3}}])
    );
    let by_tiles = content(r##"{"terrain": {"m": "Moss", "#": "Cave:0"}, "empty": ".", "layers": ["Paint"]}"##);
    assert_eq!(by_tiles["maps"]["level_0"]["rows"], json!(["mm.", "m.."]));
}
