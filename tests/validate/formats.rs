//! The output formats.

use crate::support::{Folder, command, run};
use crate::{diagnostics, ford};

/// Two errors whose file name and text would be markup in every format.
pub fn awkward_pack() -> Folder {
    let pack = ford(&[]);
    let text = r#"{ "units": { "bat": {} }, "<a>&[b](c) 100%\n::error::\u001b[31m\u0000": 1 }"#;
    pack.write("content/é, #1.json", text);
    pack
}

#[test]
fn users_text_stays_text_in_every_format() {
    let pack = awkward_pack();
    let filters = vec![
        (r"a key here can be [^\n]*or `\w+`", "a key here can be …"),
        (r#""version":"[\d.]+","rules""#, r#""version":"…","rules""#),
    ];
    insta::with_settings!({ filters => filters }, {
        for format in ["text", "json", "github", "sarif", "junit"] {
            insta::assert_snapshot!(format, pack.run(&["check", "--format", format]).expect(1).stdout);
        }
    });
}

#[test]
fn a_sound_pack_still_gives_a_whole_document() {
    let output = |format| run(&["check", "fixtures/ford", "--format", format]).expect(0);
    assert!(diagnostics(&output("json")).is_empty());
    assert_eq!(output("sarif").json()["runs"][0]["results"], serde_json::json!([]));
    let junit = output("junit").stdout;
    let junit = roxmltree::Document::parse(&junit).unwrap();
    assert_eq!(["tests", "failures"].map(|name| junit.root_element().attribute(name)), [Some("1"), Some("0")]);
}

#[test]
fn github_gets_paths_from_the_root_of_the_checkout() {
    let checkout = Folder::with(&[("game/data/tiltyard.json", "{")]);
    let mut check = command(&checkout.path().join("game"));
    let output = check.env("GITHUB_WORKSPACE", checkout.path()).args(["check", "data", "--format", "github"]).output();
    assert!(String::from_utf8(output.unwrap().stdout).unwrap().contains(",file=game/data/tiltyard.json,"));
}

#[test]
fn many_faults_on_one_long_line_keep_their_columns() {
    let pack = ford(&[]);
    let lists: Vec<_> = (1000..1300).map(|number| format!(r#""é{number}":0"#)).collect();
    pack.write("content/a.json", format!(r#"{{"ai":{{{}}}}}"#, lists.join(",")));
    let found = diagnostics(&pack.run(&["validate", "--format", "json"]));
    let columns: Vec<_> = found.iter().map(|found| found["column"].as_u64().unwrap()).collect();
    assert_eq!(columns, (0..300).map(|index| 16 + 10 * index).collect::<Vec<_>>());
    let text = pack.run(&["validate"]).stdout;
    assert!(columns.iter().all(|column| text.contains(&format!("content/a.json:1:{column}"))));
    assert!(text.lines().all(|line| line.chars().count() <= 150));
}
