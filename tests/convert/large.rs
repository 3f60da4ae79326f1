//! A large table is read in parts. A layout that looks for its end has it read in one piece, to compare with.

use std::fs::File;
use std::io::Write;

use crate::support::{Folder, Output, words};

const ROWS: usize = 1500;
const WHOLE: &str = r##"{"format": 1, "comments": "#", "read": {"table": ";", "before": "never"}}"##;

/// Some 500 kB under the header `id;note;last`.
fn table(row: impl Fn(usize, &str) -> String) -> String {
    let words = "word ".repeat(64);
    (0..ROWS).fold("id;note;last\n".to_owned(), |text, index| text + &row(index, &words) + "\n")
}

#[track_caller]
fn in_parts_and_whole(text: &str, paths: &[&str]) -> Output {
    let folder = Folder::with(&[("a.csv", text), ("b.csv", "x;y\nz;1\n"), ("whole.json", WHOLE)]);
    let run = |options: &[&str]| folder.run(&[&["convert"], paths, options].concat());
    let whole = run(&["--layout", "whole.json"]);
    for jobs in ["1", "3"] {
        assert!(run(&["--jobs", jobs]) == whole, "the parts differ from the whole with {jobs} jobs");
    }
    whole
}

#[test]
fn the_last_row_settles_the_first_rows_type() {
    let text = table(|index, words| format!("{index};{words};1")) + "007;end;0,5\n";
    let first = in_parts_and_whole(&text, &["a.csv", "b.csv"]).expect(0).json()["a"][0].take();
    assert!(first["id"] == "0" && first["last"] == 1, "{first}");
}

#[test]
fn a_part_may_start_inside_a_cell_or_hold_no_row() {
    let like_rows = "1;a;2\r\n".repeat(50);
    let text = table(|index, _| match index {
        700 => format!("{index};\"{}\";2", like_rows.repeat(800)),
        900 => format!("{}{index};a;2", "# gap\n\n".repeat(40_000)),
        _ => format!("{index};\"{like_rows}\";2"),
    });
    assert_eq!(in_parts_and_whole(&text, &["a.csv"]).expect(0).json().as_array().unwrap().len(), ROWS);
}

#[test]
fn faults_are_found_even_if_only_distant_rows_together_show_them() {
    let middle = table(|index, words| format!("{index};{words};2"));
    for (first, last, code) in [
        ("1;a;2", "1;a;2;3", "wrong-cell-count"),
        ("1;a", "1;a;2;3", "wrong-cell-count"),
        ("1;a;", "1;a;b;", "wrong-cell-count"),
        ("1;a;1.200\n2;a;1.5", "1;a;0,5", "unclear-shape"),
    ] {
        let text = middle.replacen('\n', &format!("\n{first}\n"), 1) + &"9;a;2\n".repeat(1000) + last;
        let said = in_parts_and_whole(&text, &["a.csv"]).expect(1).stderr;
        assert!(said.contains(code), "{said}");
    }
}

#[test]
fn a_schemas_fault_is_placed_in_a_large_table() {
    let text = table(|index, words| format!("{index};{words};2")) + "0;end;7\n";
    let schema = r#"{"items": {"properties": {"last": {"maximum": 2}}}}"#;
    let folder = Folder::with(&[("a.csv", &text), ("schema.json", schema)]);
    let said = folder.run(&["convert", "a.csv", "--schema", "schema.json"]).expect(1).stderr;
    assert!(said.contains("a.csv:1502:7"), "{said}");
}

#[test]
fn a_line_or_a_row_may_be_too_long() {
    for (row, limit) in [("a".repeat((16 << 20) + 1), "16 MiB"), (";".repeat(1_000_000), "1000000 cells")] {
        let folder = Folder::with(&[("a.csv", &format!("x;y\n{row}\n")), ("whole.json", WHOLE)]);
        let said = folder.run(&["convert", "a.csv", "--layout", "whole.json"]).expect(1).stderr;
        assert!(said.contains("too-large") && said.contains("a.csv:2:1") && said.contains(limit), "{said}");
    }
}

/// Past 64 MiB of faulty text, only what is around each fault is held. A sparse stale result fills that quickly.
#[test]
fn faults_read_the_same_once_their_text_is_abridged() {
    let long = "é".repeat(700);
    let filler = |from| String::from_iter((from..from + 300).map(|id| format!("{id},a,1\n")));
    let rows = format!("top,a,x\n{}far,{long},y\nnear,a,z\n{}7,{long},1\nend,a,{long}", filler(0), filler(300));
    let layout = r#"{"read": {"table": ",", "by": "id", "columns": {"id": "text", "note": "text", "hp": "int"}}}"#;
    let folder = Folder::with(&[("layout.json", layout), ("text/a.csv", "id,note,hp\n"), ("out/a.json", "")]);
    for (name, ending) in [("b", "\n"), ("c", "\r\n"), ("d", "\r")] {
        folder.write(&format!("text/{name}.csv"), format!("id,note,hp\n{rows}").replace('\n', ending));
    }
    let reports = |stale_bytes: u64| {
        let stale = File::create(folder.path().join("out/a.json")).unwrap();
        (&stale).write_all(b"old\n").and_then(|()| stale.set_len(stale_bytes)).unwrap();
        let command = words("convert text --layout layout.json --out out --check --format");
        ["text", "json"].map(|format| folder.run(&[&command[..], &[format]].concat()).expect(1).transcript())
    };
    let whole = reports(4);
    assert_eq!(whole[0].matches("error[").count(), 16, "{}", whole[0]);
    assert_eq!(reports(64 << 20), whole);
}
