//! Maps as pack content.

use std::fs;

use insta::assert_snapshot;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Folder, repository, run};
use crate::{attempt, convert, layer, refusal, tmx};

const ANY: &str =
    r##"{"terrain": {".": "*"}, "empty": "#", "regions": ["R"], "units": {"U": {"unit": "bat", "side": "enemy"}}}"##;

/// A map of open ground, with objects in the layer `name`.
fn field(size: usize, attributes: &str, name: &str, objects: &str) -> String {
    let ground = layer("G", size, size, &vec!["1"; size * size].join(","));
    tmx(size, size, attributes, &format!(r#"{ground}<objectgroup name="{name}">{objects}</objectgroup>"#))
}

#[test]
fn the_sample_joins_a_pack() {
    let args = ["convert", "fixtures/maps/outpost.tmx", "--terrain", "fixtures/maps/outpost.terrain.json"];
    let content = run(&args).expect(0).stdout;
    assert_snapshot!(content);
    let ford = fs::read_to_string(repository().join("fixtures/ford/tiltyard.json")).unwrap();
    Folder::with(&[("tiltyard.json", &ford), ("content/outpost.json", &content)]).run(&["validate"]).expect(0);
}

#[test]
fn the_topmost_tile_and_the_most_exact_rule_win() {
    let layers = [layer("G", 4, 1, "1,2,3,2147483652"), layer("Top", 4, 1, "0,0,9,0"), layer("Walls", 4, 1, "2,0,0,0")];
    let map = tmx(
        4,
        1,
        "",
        &format!(r#"<tileset firstgid="1" name="t"><tile id="2" type="mud"/></tileset>{}"#, layers.concat()),
    );
    let mapping = r##"{"terrain": {".": "t:*", "r": "2-4", "m": "mud", "2": 2, "#": "Walls:*"}, "ignore": ["t:8"]}"##;
    assert_eq!(
        convert(&[("My map.v2.tmx", &map), ("terrain.json", mapping)]),
        json!({"maps": {"my_map_v2": {"rows": ["#2mr"]}}})
    );
}

#[test]
fn objects_find_their_tiles_on_every_grid() {
    let hex = |axis, index| {
        format!(r#"orientation="hexagonal" hexsidelength="8" staggeraxis="{axis}" staggerindex="{index}""#)
    };
    let cases = [
        (String::new(), r#"x="33" y="15""#, [2, 0]),
        (String::new(), r#"x="40" y="32" width="32" height="16" rotation="180""#, [1, 1]),
        (r#"orientation="isometric""#.into(), r#"x="40" y="8""#, [2, 0]),
        (r#"orientation="isometric""#.into(), r#"gid="1" x="48" y="16" width="16" height="40""#, [2, 0]),
        // Rows are 12 pixels apart, and the centre of the cell [1, 1] is at 32, 20.
        (hex("y", "odd"), r#"x="38" y="20""#, [1, 1]),
        (hex("x", "odd"), r#"x="20" y="38""#, [1, 1]),
        (hex("y", "even"), r#"x="30" y="20""#, [1, 2]),
    ];
    for (attributes, place, tile) in cases {
        let map = field(4, &attributes, "U", &format!("<object {place}/>")).replacen(
            "<layer",
            r#"<tileset firstgid="1"/><layer"#,
            1,
        );
        let content = convert(&[("m.tmx", &map), ("terrain.json", ANY)]);
        assert_eq!(content["encounters"]["m"]["units"][0]["at"], json!(tile), "{attributes} {place}");
    }
    let even = convert(&[("m.tmx", &field(2, &hex("y", "even"), "", "")), ("terrain.json", ANY)]);
    assert_eq!(
        even["maps"]["m"],
        json!({"rows": ["##", "..", ".."], "extra": {"grid": "hex_rows", "origin": [0, -1]}})
    );
}

#[test]
fn an_infinite_map_is_cut_to_its_tiles() {
    let chunks =
        r#"<chunk x="-2" y="-1" width="2" height="1">0,1</chunk><chunk x="0" y="0" width="2" height="1">1,0</chunk>"#;
    let units = r#"<group offsetx="-16"><objectgroup name="U"><object x="8" y="-8"/></objectgroup></group>"#;
    let map = tmx(9, 9, r#"infinite="1""#, &format!(r#"<layer><data encoding="csv">{chunks}</data></layer>{units}"#));
    let content = convert(&[("m.tmx", &map), ("terrain.json", ANY)]);
    assert_eq!(content["maps"]["m"], json!({"rows": [".#", "#."], "extra": {"origin": [-1, -1]}}));
    assert_eq!(content["encounters"]["m"]["units"][0]["at"], json!([0, 0]));
    let far = map.replace(r#"x="0" y="0""#, r#"x="2000000000" y="2000000000""#);
    assert!(refusal(&[("m.tmx", &far), ("terrain.json", ANY)]).contains("too-large"));
}

#[test]
fn nothing_is_guessed() {
    let holes = tmx(3, 1, "", &format!(r#"<tileset firstgid="1" name="t"/>{}"#, layer("Ground", 3, 1, "2,2,0")));
    let cases = [
        (holes.clone(), r#"{"terrain": {".": 1}}"#),
        (holes.clone(), r#"{"terrain": {".": "*"}, "layers": ["Gruond"]}"#),
        (field(2, "", "U", r#"<object x="99" y="0"/>"#), ANY),
        (field(2, "", "R", r#"<object x="-99" y="0" width="9" height="9"/>"#), ANY),
        (field(2, "", "U", r#"<object type="bat"/>"#), r#"{"terrain": {".": 1}, "units": {"bat": {}}}"#),
        (field(2, r#"orientation="staggered""#, "", ""), ANY),
    ];
    let faults = cases.map(|(map, mapping)| refusal(&[("m.tmx", &map), ("terrain.json", mapping)]));
    let mappings = [r#"{"terain": {}}"#, r#"{"terrain": {"..": 1}}"#, r#"{"terrain": {"a": 1, "b": [1]}}"#];
    let refusals = mappings.map(|mapping| attempt(&[("m.tmx", &holes), ("terrain.json", mapping)]).expect(2).stderr);
    assert_snapshot!(faults.concat() + &refusals.concat());
}

/// Whether a point is inside a polygon or on its edge.
fn encloses(corners: &[[i64; 2]], [x, y]: [i64; 2]) -> bool {
    let sides = || corners.iter().zip(corners.iter().cycle().skip(1));
    let cross = |a: &[i64; 2], b: &[i64; 2]| (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
    sides().any(|(a, b)| cross(a, b) == 0 && (a[0] - x) * (b[0] - x) <= 0 && (a[1] - y) * (b[1] - y) <= 0)
        || sides().filter(|(a, b)| (a[1] > y) != (b[1] > y) && (cross(a, b) > 0) == (b[1] > a[1])).count() % 2 == 1
}

fn holds(region: &Value, tile: [i64; 2]) -> bool {
    match serde_json::from_value::<Vec<[i64; 2]>>(region["corners"].clone()) {
        Ok(corners) => encloses(&corners, tile),
        Err(_) => {
            (0..2).all(|axis| (region["from"][axis].as_i64()..=region["to"][axis].as_i64()).contains(&Some(tile[axis])))
        }
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(60, 7))]

    #[test]
    fn a_region_holds_the_tiles_that_its_shape_covers(reaches in prop::collection::vec(25.0..120.0_f64, 6..12)) {
        // In thousandths of a pixel, so that no centre is on an edge.
        let corner = |(step, reach): (usize, &f64)| {
            let (sin, cos) = (step as f64 / reaches.len() as f64 * std::f64::consts::TAU).sin_cos();
            [((96.0 + reach * cos) * 1000.0) as i64 | 1, ((96.0 + reach * sin) * 1000.0) as i64 | 1]
        };
        let shape: Vec<_> = reaches.iter().enumerate().map(corner).collect();
        let in_pixels = |&[x, y]: &[i64; 2]| format!("{},{}", x as f64 / 1000.0, y as f64 / 1000.0);
        let points: Vec<_> = shape.iter().map(in_pixels).collect();
        let map = field(12, "", "R", &format!(r#"<object><polygon points="{}"/></object>"#, points.join(" ")));
        let region = convert(&[("m.tmx", &map), ("terrain.json", ANY)])["maps"]["m"]["regions"][0].take();
        for tile in (0..144).map(|index| [index % 12, index / 12]) {
            let centre = tile.map(|along| along * 16_000 + 8000);
            prop_assert_eq!(holds(&region, tile), encloses(&shape, centre), "{:?} {}", tile, region);
        }
    }
}
