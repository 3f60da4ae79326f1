//! Tiled's formats, to the plain form.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use insta::assert_snapshot;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use crate::support::{Folder, run};
use crate::{convert, layer, refusal, tmx};

fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut out = Vec::new();
    match compression {
        "zlib" => drop(ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut out)),
        "gzip" => drop(GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut out)),
        "zstd" => out = compress_to_vec(bytes, CompressionLevel::Fastest),
        _ => out = bytes.to_vec(),
    }
    BASE64_STANDARD.encode(out)
}

fn with_data(attributes: &str, data: &str) -> String {
    tmx(2, 2, "", &format!(r#"<layer name="G" width="2" height="2"><data {attributes}>{data}</data></layer>"#))
}

#[test]
fn the_sample_in_plain_form() {
    assert_snapshot!(run(&["convert", "fixtures/maps/outpost.tmx"]).expect(0).stdout);
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let cells = [1_u32, 0, 0xA000_0002, 0x4000_0103];
    let bytes = cells.map(u32::to_le_bytes).concat();
    let tmj = |data: String| {
        let layer = format!(r#"{{"type": "tilelayer", "name": "G", "width": 2, "height": 2, {data}}}"#);
        format!(r#"{{"width": 2, "height": 2, "tilewidth": 16, "tileheight": 16, "layers": [{layer}]}}"#)
    };
    let mut files = vec![
        ("m.tmx", with_data(r#"encoding="csv""#, "\r\n1,0,\r\n2684354562, 1073742083,\r\n")),
        ("m.tmx", with_data("", r#"<tile gid="1"/><tile/><tile gid="2684354562"/><tile gid="1073742083"/>"#)),
        ("m.json", tmj(format!(r#""data": {cells:?}"#))),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = packed(compression, &bytes);
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        files.push(("m.tmx", with_data(&attributes, &format!("\n   {data}\n  "))));
        files
            .push(("m.tmj", tmj(format!(r#""encoding": "base64", "compression": "{compression}", "data": "{data}""#))));
    }
    for (name, text) in files {
        let expected = json!({
            "type": "tiles", "name": "G", "visible": true, "opacity": 1, "width": 2, "height": 2,
            "rows": [[1, 0], [2, 259]], "flips": {"hd": [[0, 1]], "v": [[1, 1]]},
        });
        assert_eq!(convert(&[(name, &text)])["maps"][0]["layers"][0], expected, "{text}");
    }
}

#[test]
fn hex_maps_turn_their_tiles() {
    let map = tmx(2, 1, r#"orientation="hexagonal""#, &layer("G", 2, 1, "536870913,2415919105"));
    assert_eq!(convert(&[("m.tmx", &map)])["maps"][0]["layers"][0]["flips"], json!({"r": [[0, 0]], "hrr": [[1, 0]]}));
}

#[test]
fn xml_and_json_give_the_same_text() {
    let (xml, json) = (include_str!("maps/every-part.tmx"), include_str!("maps/every-part.tmj"));
    let text = crate::attempt(&[("m.tmx", xml)]).expect(0).stdout;
    assert_eq!(text, crate::attempt(&[("m.tmj", json)]).expect(0).stdout);
    assert_snapshot!(text);
}

#[test]
fn a_templates_tile_takes_the_maps_numbering() {
    let objects = r#"<objectgroup><object template="kit/a.tx"/><object template="kit\b.tj" name="own"/></objectgroup>"#;
    let tilesets = r#"<tileset firstgid="1" name="own" tilecount="4"/><tileset firstgid="5" source="art/a.tsx"/>"#;
    let kit = json!({"gid": 2, "name": "kit", "width": 8});
    let plain = convert(&[
        ("m.tmx", &tmx(1, 1, "", &format!("{tilesets}{objects}"))),
        ("art/a.tsx", r#"<tileset name="a" tilecount="10"><image source="../png/a.png"/></tileset>"#),
        ("art/b.tsj", r#"{"name": "b", "tilecount": 3}"#),
        ("kit/a.tx", r#"<template><tileset firstgid="1" source="../art/a.tsx"/><object gid="2147483651"/></template>"#),
        ("kit/b.tj", &json!({"tileset": {"firstgid": 1, "source": "../art/b.tsj"}, "object": kit}).to_string()),
    ]);
    let [a, b] = [0, 1].map(|index| &plain["maps"][0]["layers"][0]["objects"][index]);
    assert_eq!(json!([a["gid"], a["flip"], b["gid"], b["name"], b["width"]]), json!([7, "h", 16, "own", 8]));
    assert_eq!(json!([plain["tilesets"][1]["image"], plain["tilesets"][2]["firstgid"]]), json!(["png/a.png", 15]));
}

#[test]
fn a_map_saved_on_windows_reads_the_same() {
    let clean =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", tmx(1, 2, "", &layer("Forêt", 1, 2, "\n1,\n2\n")));
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for bytes in [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()] {
        let folder = Folder::with(&[]);
        folder.write("m.TMX", bytes);
        assert_eq!(folder.run(&["convert", "m.TMX"]).expect(0).json(), convert(&[("m.tmx", &clean)]));
    }
}

#[test]
fn a_layer_is_never_inflated_past_its_size() {
    for compression in ["zlib", "gzip", "zstd"] {
        let bomb = with_data(
            &format!(r#"encoding="base64" compression="{compression}""#),
            &packed(compression, &[0; 1 << 18]),
        );
        assert!(refusal(&[("m.tmx", &bomb)]).contains("more than the 4 cells"));
    }
    assert!(refusal(&[("m.tmx", &tmx(1, 1, "", &layer("G", 1 << 31, 1 << 31, "1")))]).contains("too-large"));
}

#[test]
fn objects_are_counted_before_they_are_made() {
    let polygon = format!(r#"<object><polygon points="{}"/></object>"#, "0,0 ".repeat(1000));
    let with = |objects: &str| tmx(1, 1, "", &format!("<objectgroup>{objects}</objectgroup>"));
    assert!(refusal(&[("m.tmx", &with(&polygon.repeat(700)))]).contains("8000000 keys and values"));
    let (map, template) =
        (with(&r#"<object template="t.tx"/>"#.repeat(700)), format!("<template>{polygon}</template>"));
    assert!(refusal(&[("m.tmx", &map), ("t.tx", &template)]).contains("8000000 keys and values"));
}

#[test]
fn damage_is_named_and_placed() {
    let fraction = r#"{"type": "tilelayer", "data": [1.5]}"#;
    let maps = [
        with_data(r#"encoding="csv""#, "1,2,\n3"),
        with_data(r#"encoding="csv""#, "1,2,\n3,-4"),
        with_data(r#"encoding="base64""#, "@@@"),
        with_data(r#"encoding="base64" compression="zlib""#, "AAAA"),
        with_data(r#"encoding="base64" compression="lz4""#, "AAAA"),
        tmx(1, 1, "", "\n<tileset firstgid=\"1\" source=\"gone.tsx\"/>"),
        tmx(1, 1, "", "\n<objectgroup><object x=\"1,5\"/></objectgroup>"),
        tmx(1, 1, "", "\n<layer></map>"),
        tmx(1, 1, "", &("<group>".repeat(100_000) + &"</group>".repeat(100_000))),
        "<map>\n<layer>".into(),
        "<map/>".into(),
        "<tileset/>".into(),
        r#"<!DOCTYPE map [<!ENTITY a "aaaa">]><map/>"#.into(),
        format!(r#"{{"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [{fraction}]}}"#),
    ];
    assert_snapshot!(maps.map(|map| refusal(&[("m.tmx", &map)])).concat());
}

#[test]
fn many_objects_keep_their_order_and_the_first_fault_is_the_one_reported() {
    let objects: String = (0..3000).map(|id| format!("\n<object id=\"{id}\" x=\"{id}\"/>")).collect();
    let map = tmx(1, 1, "", &format!("<objectgroup>{objects}</objectgroup>"));
    let objects = convert(&[("m.tmx", &map)])["maps"][0]["layers"][0]["objects"].take();
    assert!(objects.as_array().unwrap().iter().filter_map(|object| object["x"].as_u64()).eq(0..3000));
    let faulty = map.replace(r#"x="1499""#, r#"x="a""#).replace(r#"x="1500""#, r#"x="b""#);
    assert!(refusal(&[("m.tmx", &faulty)]).contains("m.tmx:1501:1"));
}
