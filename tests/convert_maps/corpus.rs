//! Real maps, against facts that were counted without this converter.

use serde_json::{Value, json};

use crate::support::{run, shared};

fn plain(path: &str) -> Value {
    run(&["convert", shared("corpus/tiled").join(path).to_str().unwrap()]).expect(0).json()
}

fn map(path: &str) -> Value {
    plain(path)["maps"][0].take()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn cells(grid: &Value) -> Vec<u64> {
    list(&grid["rows"]).iter().flat_map(list).map(|cell| cell.as_u64().unwrap()).collect()
}

fn filled(grid: &Value) -> usize {
    cells(grid).iter().filter(|&&cell| cell != 0).count()
}

fn objects(map: &Value) -> Vec<&Value> {
    list(&map["layers"]).iter().flat_map(|layer| list(&layer["objects"])).collect()
}

#[test]
#[ignore = "reads ../shared"]
fn libtiled_java() {
    let desert = map("libtiled-java/desert/desert.tmx");
    let gids = cells(&desert["layers"][0]);
    assert_eq!(
        json!([desert["width"], desert["height"], gids.iter().sum::<u64>(), gids[0]]),
        json!([40, 40, 47_054, 30])
    );

    let hex = map("libtiled-java/hexagonal-mini/hexagonal-mini.tmx");
    let gids = cells(&hex["layers"][0]);
    assert_eq!(json!([hex["width"], hex["height"], hex["staggeraxis"], hex["hexsidelength"]]), json!([20, 20, "y", 6]));
    assert_eq!((gids.iter().sum::<u64>(), &gids[..5]), (3421, &[15, 15, 15, 5, 16][..]));
}

#[test]
#[ignore = "reads ../shared"]
fn sticker_knight() {
    let map = map("sticker-knight/sandbox.tmx");
    let objects = objects(&map);
    let from =
        |name: &str| objects.iter().filter(|object| object["template"] == format!("templates/{name}.tx")).count();
    assert_eq!((list(&map["layers"]).len(), objects.len()), (11, 114));
    assert_eq!(["diamond", "block", "hero"].map(from), [6, 2, 1]);
    assert_eq!(objects.iter().filter(|object| object["flip"].is_string()).count(), 13);
    let by_id = |id: u64| objects.iter().find(|object| object["id"] == id).unwrap();
    assert_eq!(json!([by_id(91)["gid"], by_id(91)["flip"]]), json!([7, "h"]));
    assert_eq!(json!([by_id(58)["class"], by_id(58)["gid"], by_id(58)["height"]]), json!(["hero", 22, 160]));
}

#[test]
#[ignore = "reads ../shared"]
fn rs_tiled() {
    let csv = map("rs-tiled/tiled_csv.tmx");
    let ground = &csv["layers"][0];
    assert_eq!((cells(ground).len(), filled(ground), cells(ground).iter().sum::<u64>()), (10_000, 161, 5963));
    let shapes: Vec<_> = objects(&csv).iter().map(|object| &object["shape"]).collect();
    assert_eq!(json!(shapes), json!(["rectangle", "ellipse", "polyline", "polygon"]));

    let infinite = plain("rs-tiled/tiled_base64_zlib_infinite.tmx");
    let layers = list(&infinite["maps"][0]["layers"]);
    let facts = |layer: &Value| {
        json!([layer["name"], list(&layer["chunks"]).len(), list(&layer["chunks"]).iter().map(filled).sum::<usize>()])
    };
    let facts: Value = layers.iter().filter(|layer| layer["type"] == "tiles").map(facts).collect();
    assert_eq!(facts, json!([["Background", 4, 2304], ["Ground", 2, 273], ["Overlay", 1, 3]]));
    let first = &layers[0]["chunks"][0];
    assert_eq!(json!([first["x"], first["y"], infinite["tilesets"][1]["firstgid"]]), json!([-32, 0, 85]));
}

#[test]
#[ignore = "reads ../shared"]
fn dottiled() {
    let both = ["tmx", "tmj"].map(|extension| map(&format!("dottiled/map-with-flippingflags.{extension}")));
    assert_eq!(both[0]["layers"][0], both[1]["layers"][0]);
    for map in &both {
        let tiles = &map["layers"][0];
        let flipped_tiles = tiles["flips"].as_object().unwrap().values().flat_map(list).count();
        assert_eq!((cells(tiles).len(), filled(tiles), flipped_tiles), (25, 15, 11));
        assert_eq!(json!([cells(tiles)[1], tiles["flips"]["hd"][0]]), json!([1, [1, 0]]));
        let flipped: Value = objects(map).iter().map(|object| json!([object["gid"], object["flip"]])).collect();
        assert_eq!(flipped, json!([[21, "h"], [21, "v"]]));
    }
}

#[test]
#[ignore = "reads ../shared"]
fn ldtk() {
    let path = "ldtk/Test_file_for_API_showing_all_features.ldtk";
    let project = plain(path);
    let levels = list(&project["maps"]);
    assert_eq!(levels.iter().map(|level| list(&level["layers"]).len()).collect::<Vec<_>>(), [6; 4]);
    let first = &levels[0];
    assert_eq!(
        json!([first["name"], first["pxWid"], first["pxHei"], objects(first).len()]),
        json!(["Everything", 680, 568, 11])
    );
    assert_eq!(levels.iter().flat_map(objects).count(), 12);
    assert_eq!(["entities", "enums"].map(|key| list(&project["defs"][key]).len()), [5, 1]);

    let original: Value = serde_json::from_slice(&std::fs::read(shared("corpus/tiled").join(path)).unwrap()).unwrap();
    let count = |levels: &[Value], key: &str, tiles: fn(&Value) -> usize| -> usize {
        levels.iter().flat_map(|level| list(&level[key])).map(tiles).sum()
    };
    assert_eq!(
        count(levels, "layers", |layer| filled(layer) + list(&layer["overlays"]).len()),
        count(list(&original["levels"]), "layerInstances", |l| list(&l["gridTiles"]).len()
            + list(&l["autoLayerTiles"]).len())
    );
}
