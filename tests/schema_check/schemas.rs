//! Which schema applies, and where its references lead.

use insta::assert_snapshot;

use crate::support::Folder;
use crate::{faults, judged, refusal};

const NAMED: &str =
    r#"{"required": ["name"], "properties": {"name": {"type": "string"}}, "additionalProperties": false}"#;

#[test]
fn every_draft_keeps_its_own_meaning() {
    let cases = [
        ("http://json-schema.org/draft-04/schema#", r#""maximum": 3, "exclusiveMaximum": true"#, "2", "3"),
        ("http://json-schema.org/draft-06/schema#", r#""exclusiveMaximum": 3"#, "2", "3"),
        ("http://json-schema.org/draft-07/schema", r#""items": [{}], "additionalItems": false"#, "[1]", "[1, 2]"),
        ("https://json-schema.org/draft/2019-09/schema", r#""contains": {}, "minContains": 2"#, "[1, 2]", "[1]"),
        ("https://json-schema.org/draft/2020-12/schema", r#""prefixItems": [{}], "items": false"#, "[1]", "[1, 2]"),
        ("http://json-schema.org/draft-04/schema#", r#""type": "integer""#, "12.0", "12.5"),
    ];
    let report = |(draft, rule, good, bad)| judged(&format!(r#"{{"$schema": "{draft}", {rule}}}"#), &[good, bad]);
    assert_snapshot!(cases.map(report).concat());
}

#[test]
fn references_lead_to_local_files_whatever_their_address() {
    let folder = Folder::with(&[
        ("my schémas/plain.json", r#"{"items": {"$ref": "parts/common.json#/definitions/named"}}"#),
        ("my schémas/parts/common.json", r#"{"definitions": {"named": {"$ref": "../named.json"}}}"#),
        ("my schémas/named.json", NAMED),
        (
            "my schémas/published.json",
            r#"{"$id": "https://game.invalid/v1/list.json", "items": {"$ref": "named.json"}}"#,
        ),
        ("my schémas/by-id.json", r#"{"items": {"$ref": "urn:game:named"}}"#),
        ("my schémas/parts/urn.json", &NAMED.replacen('{', r#"{"$id": "urn:game:named", "#, 1)),
        ("a.json", r#"[{"nme": "x"}]"#),
    ]);
    for schema in ["plain", "published", "by-id"] {
        assert_eq!(
            faults(&folder, &["--schema", &format!("my schémas/{schema}.json"), "a.json"]),
            ["a.json:1:3 unknown-key: unknown key `nme` in item 0 (did you mean `name`?)"]
        );
    }
}

#[test]
fn nothing_is_downloaded() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = format!("http://{}/item.json", server.local_addr().unwrap());
    let folder = Folder::with(&[
        ("schema.json", &format!(r#"{{"$ref": "{address}"}}"#)),
        ("a.json", &format!(r#"{{"$schema": "{address}"}}"#)),
    ]);
    assert!(refusal(&folder, &["--schema", "schema.json", "a.json"]).contains("is never downloaded"));
    assert!(faults(&folder, &["a.json"])[0].starts_with("a.json:1:13 schema-remote"));
    assert!(server.accept().is_err());
}

#[test]
fn a_broken_schema_is_named_and_stops_the_run() {
    let schemas = [
        "{\n  \"type\": \"strng\"\n}",
        "{\n  \"pattern\": \"(\"\n}",
        "{\n  \"$ref\": \"#/$defs/gone\"\n}",
        "{\n  \"$ref\": \"gone.json\"\n}",
        "{\n  \"$ref\": \"other.json\"\n}",
        "{\n  \"type\": \"string\",\n  \"type\": \"number\"\n}",
    ];
    let report = |schema| {
        let folder = Folder::with(&[("s.json", schema), ("other.json", r#"{"minimum": "3"}"#), ("a.json", "1")]);
        let message = refusal(&folder, &["--schema", "s.json", "a.json"]);
        // The system's own words differ between platforms.
        format!("{}\n", message.trim_end().split_inclusive("read gone.json").next().unwrap())
    };
    assert_snapshot!(schemas.map(report).concat());
}

#[test]
fn a_file_names_its_own_schema() {
    let folder = Folder::with(&[
        ("schemas/named.json", NAMED),
        ("schemas/faulty.json", r#"{"$schema": "http://json-schema.org/draft-07/schema#", "type": "strng"}"#),
        ("data/deep/good.json", r#"{"$schema": "../../schemas/named.json", "name": "a"}"#),
        ("data/bad.json", r#"{"$schema": "..\\schemas\\named.json", "name": 1}"#),
        ("data/outside.json", r##"{"$schema": "../schemas/named.json#/properties/name"}"##),
    ]);
    assert_snapshot!(faults(&folder, &[]).join("\n"));
    folder.write("lost.json", r#"{"$schema": "gone.json"}"#);
    assert!(faults(&folder, &["lost.json"])[0].starts_with("lost.json:1:13 schema-unusable"));
}

fn project(validate: &str) -> Folder {
    Folder::with(&[
        ("game/tiltyard.json", &format!(r#"{{"format": 1, "validate": {validate}}}"#)),
        ("game/named.json", NAMED),
        ("game/data/items/a.json", r#"{"name": 1}"#),
        ("game/data/items/rare/b.json", r#"{"name": 2}"#),
        ("game/data/other.json", r#"{"name": 3}"#),
        ("outside.json", NAMED),
    ])
}

#[test]
fn globs_give_files_their_schemas() {
    let files = |folder: &Folder, path| -> Vec<_> {
        faults(folder, &[path]).iter().map(|line| line.split(':').next().unwrap().to_owned()).collect()
    };
    for glob in ["data/items/**/*.json", "./data/items", "**/{a,b}.json"] {
        let folder = project(&format!(r#"{{"schemas": {{"{glob}": "named.json"}}}}"#));
        assert_eq!(files(&folder, "game"), ["game/data/items/a.json", "game/data/items/rare/b.json"]);
        assert_eq!(files(&folder, "game/data"), ["game/data/items/a.json", "game/data/items/rare/b.json"]);
        assert_eq!(files(&folder, "game/data/items/a.json"), ["game/data/items/a.json"]);
    }
    let folder = project(r#"{"schemas": {"data/*.json": "named.json"}}"#);
    assert_eq!(files(&folder, "game"), ["game/data/other.json"]);
}

#[test]
fn a_project_reads_nothing_outside_its_folder_and_matches_something() {
    let sections = [
        r#"{"schemas": {"data/itmes/*.json": "named.json"}}"#,
        r#"{"schemas": {"../*.json": "named.json"}}"#,
        r#"{"schemas": {"data": "../outside.json"}}"#,
        r#"{"schemas": {"data": "leak.json"}}"#,
    ];
    let report = |section| {
        let folder = project(section);
        folder.write("game/leak.json", r#"{"$ref": "../outside.json"}"#);
        refusal(&folder, &["game"])
    };
    assert_snapshot!(sections.map(report).concat());
    assert_eq!(faults(&project(sections[2]), &["game", "--follow-links"]).len(), 3);
}

#[test]
fn a_game_attaches_a_schema_to_extra() {
    let ford = std::fs::read_to_string(crate::support::repository().join("fixtures/ford/tiltyard.json")).unwrap();
    let mut pack: serde_json::Value = serde_json::from_str(&ford).unwrap();
    pack["validate"] = serde_json::json!({"extra": {"terrain": "named.json"}});
    let terrain = pack["terrain"].as_object_mut().unwrap();
    terrain.values_mut().skip(1).for_each(|ground| ground["extra"] = serde_json::json!({"name": "fine"}));
    terrain.values_mut().nth(1).unwrap()["extra"] = serde_json::json!({"nmae": "slip"});
    let text = serde_json::to_string_pretty(&pack).unwrap();
    let found = faults(&Folder::with(&[("tiltyard.json", &text), ("named.json", NAMED)]), &[]);
    let found: Vec<_> = found.iter().filter(|line| line.contains(".extra`")).collect();
    let line = text.lines().position(|line| line.contains("nmae")).unwrap() + 1;
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found[0].contains("missing key `name`"), "{found:?}");
    assert!(found[1].starts_with(&format!("tiltyard.json:{line}:9 unknown-key")), "{found:?}");
}
