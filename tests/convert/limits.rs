//! The refusals that bound memory. Long constants and keys let a short text reach them, and sparse files cost nothing.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Folder, words};

/// The place and message of the one fault, which is `too-large` and leaves no result.
#[track_caller]
fn refusal(folder: &Folder, arguments: &str) -> String {
    let report = folder.run(&words(&format!("convert {arguments} --out out.json --format json"))).expect(1).json();
    let [fault] = &report["diagnostics"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(fault["code"], "too-large");
    assert!(!folder.path().join("out.json").exists());
    format!("{}:{}: {}", fault["file"], fault["line"], fault["message"]).replace('"', "")
}

fn text_with_layout(text: &str, read: Value) -> Folder {
    Folder::with(&[("in.txt", text), ("layout.json", &json!({"read": read}).to_string())])
}

fn megabyte() -> String {
    "a".repeat(1_000_000)
}

#[test]
fn values_past_a_gibibyte_are_refused_at_their_line() {
    let padded = json!({"match": "x", "set": {"pad": megabyte()}});
    for (text, read, line) in [
        ("x\n".repeat(1100), json!({"repeat": padded}), 1075),
        ("x,".repeat(1100), json!({"split": ",", "each": padded}), 1),
    ] {
        assert_eq!(
            refusal(&text_with_layout(&text, read), "in.txt --layout layout.json"),
            format!("in.txt:{line}: the values up to here need more than the limit of 1 GiB")
        );
    }
}

#[test]
fn a_result_past_256_mebibytes_is_refused_a_schema() {
    let folder = text_with_layout(&"1\n".repeat(269), json!({"repeat": {"as": megabyte(), "type": "int"}}));
    folder.write("schema.json", "{}");
    assert_eq!(
        refusal(&folder, "in.txt --layout layout.json --schema schema.json"),
        "in.txt:1: the result passes the limit of 256 MiB for a schema's check"
    );
}

#[test]
fn a_text_or_a_tileset_past_its_size_is_refused() {
    let map =
        r#"<map width="1" height="1" tilewidth="1" tileheight="1"><tileset firstgid="1" source="big.tsx"/></map>"#;
    let folder = Folder::with(&[("map.tmx", map)]);
    for (input, large, limit) in [("big.csv", "big.csv", 512), ("map.tmx", "big.tsx", 256)] {
        File::create(folder.path().join(large)).unwrap().set_len((limit << 20) + 1).unwrap();
        assert_eq!(refusal(&folder, input), format!("{large}:1: the file is larger than the limit of {limit} MiB"));
    }
}

/// On 64 threads a share is 1 MiB. One file is too long for that, one grows past it, and one is faulty.
#[test]
fn files_that_need_more_than_a_share_of_memory_convert_all_the_same() {
    let layout = json!({"files": "*.txt", "read": {"repeat": {"match": "x", "set": {"pad": "a".repeat(30)}}}});
    let folder = Folder::with(&[("layout.json", &layout.to_string())]);
    for (name, lines) in [("a", 1), ("b", 70_000), ("c", 40_000), ("d", 2)] {
        folder.write(&format!("text/{name}.txt"), "x\n".repeat(lines));
    }
    let on =
        |jobs, status| folder.run(&words(&format!("convert text --layout layout.json --jobs {jobs}"))).expect(status);
    let alone = on(1, 0).json();
    assert_eq!(["a", "b", "c", "d"].map(|name| alone[name].as_array().unwrap().len()), [1, 70_000, 40_000, 2]);
    assert!(on(64, 0).json() == alone);
    folder.write("text/d.txt", "x\ny\n");
    let said = on(64, 1).stderr;
    assert!(said.contains("d.txt:2:1") && said == on(1, 1).stderr, "{said}");
}
