//! Which files make a pack, and the ways in which people save them.

use serde_json::{Value, json};

use crate::support::{Folder, run, run_in};
use crate::{FORD, codes, diagnostics, ford, ford_text};

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let text = ford_text(&[(r#""name": "Bat","#, r#""name": "Fledermäuse 🦇", "nmae": 1,"#)]);
    let found = |bytes: Vec<u8>| {
        let pack = Folder::with(&[]);
        pack.write("tiltyard.json", bytes);
        diagnostics(&pack.run(&["validate", "--format", "json"]))
    };
    let clean = found(text.clone().into());
    assert_eq!((clean.len(), &clean[0]["column"]), (1, &json!(47)));
    let ways = [
        format!("\u{FEFF}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(&text, u16::to_le_bytes),
        utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes),
        text.replace(": 32,", ": 32.0,").replace("[1, 8]", "[1.0, 8e0]").into(),
        text.replace("\"format\": 1,", "/* it's [ */ \"format\": 1, // \"{")
            .replace("[0, 1]", "[0, 1, /* ] */]")
            .into(),
    ];
    for bytes in ways {
        assert_eq!(found(bytes), clean);
    }
}

#[test]
fn large_integers_stay_exact() {
    let text = ford_text(&[(r#""name": "Bat","#, r#""extra": [9007199254740993, 18446744073709551615, 2.0],"#)]);
    let (content, _) = tiltyard_sim::load::load(&[("tiltyard.json", &text)]).unwrap();
    assert_eq!(content.units["bat"].extra.as_ref().unwrap().to_string(), "[9007199254740993,18446744073709551615,2.0]");
}

#[test]
fn splitting_a_pack_over_files_changes_nothing() {
    let mut manifest: Value = FORD.parse().unwrap();
    let mut texts = Vec::new();
    for collection in ["units", "ai", "terrain", "abilities"] {
        let definitions = manifest.as_object_mut().unwrap().remove(collection).unwrap();
        let apart = definitions.as_object().unwrap().iter().rev();
        texts.extend(apart.map(|(id, definition)| json!({ collection: { id: definition } }).to_string()));
    }
    texts.insert(0, manifest.to_string());
    let split: Vec<_> = texts.iter().map(|text| ("part.json", text.as_str())).collect();
    let content = |files: &[(&str, &str)]| format!("{:?}", tiltyard_sim::load::load(files).unwrap().0);
    assert_eq!(content(&split), content(&[("tiltyard.json", FORD)]));
}

#[test]
fn content_is_every_visible_json_file_at_any_depth() {
    let pack = ford(&[]);
    pack.write(".git/HEAD", "");
    pack.write(".gitignore", "content/generated");
    for ignored in ["content/._a.json", "content/notes.txt", "data/other.json"] {
        pack.write(ignored, "not JSON");
    }
    pack.write("content/generated/deep/é b.JSON", r#"{ "units": { "bat": {} } }"#);
    insta::assert_snapshot!(pack.run(&["validate"]).transcript());
}

#[test]
fn a_pack_is_found_from_any_of_its_parts() {
    let pack = ford(&[]);
    pack.write("content/ai/a.json", r#"{ "ai": 1 }"#);
    let file = |from: &str, args: &[&str]| {
        let found = diagnostics(&run_in(&pack.path().join(from), &[args, &["--format", "json"]].concat()).expect(1));
        assert_eq!(found.len(), 1);
        found[0]["file"].as_str().unwrap().to_owned()
    };
    for args in [&["check"][..], &["check", "."], &["validate", "tiltyard.json", "content/ai/a.json", "content"]] {
        assert_eq!(file("", args), "content/ai/a.json");
    }
    assert_eq!(file("content/ai", &["check"]), "../../content/ai/a.json");
}

#[test]
fn packs_deeper_in_a_folder_are_checked_as_packs() {
    let files =
        [("games/a/tiltyard.json", FORD), ("games/a/content/b.json", r#"{ "ai": 1, }"#), ("games/c.json", "[1 2]")];
    assert_eq!(codes(&Folder::with(&files)), ["wrong-type", "json-syntax"]);
}

#[test]
fn a_path_that_names_nothing_is_never_a_pass() {
    let empty = Folder::with(&[("sub/readme.txt", "")]);
    for args in [&["validate", "nowhere"][..], &["validate", "sub"], &["validate"], &["check"], &["check", "sub"]] {
        empty.run(args).expect(2);
    }
    run(&["validate", "fixtures/ford", "nowhere"]).expect(2);
}

#[test]
fn settings_alone_make_a_project_whose_content_folder_is_the_games_own() {
    let project = Folder::with(&[("tiltyard.json", r#"{ "check": {} }"#), ("content/items.json", "[1]")]);
    project.run(&["check"]).expect(0);
    project.write("tiltyard.json", r#"{ "chek": {} }"#);
    assert_eq!(codes(&project), ["unknown-key"]);
    project.write("tiltyard.json", r#"{ "check": { "alow": [] } }"#);
    assert_eq!(codes(&project), ["unknown-key"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_only_inside_the_pack() {
    use std::os::unix::fs::symlink;
    let folder =
        Folder::with(&[("pack/tiltyard.json", FORD), ("pack/content/a.json", "{}"), ("private/b.json", "secret")]);
    let content = folder.path().join("pack/content");
    symlink(".", content.join("loop")).unwrap();
    symlink("a.json", content.join("same.json")).unwrap();
    assert_eq!(folder.run(&["check", "pack"]).expect(0).stdout, "no faults in 2 files\n");
    symlink("../../private", content.join("out")).unwrap();
    let fenced = folder.run(&["check", "pack"]).expect(1).stdout;
    assert!(fenced.contains("outside-pack") && !fenced.contains("secret"), "{fenced}");
    assert!(folder.run(&["check", "pack", "--follow-links"]).expect(1).stdout.contains("secret"));
}

#[test]
fn watch_reports_again_after_a_change() {
    use std::io::{BufRead, BufReader};
    let pack = ford(&[]);
    let mut command = crate::support::command(pack.path());
    command.args(["check", "--watch"]).stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::null());
    let mut child = command.spawn().unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let output = BufReader::new(child.stdout.take().unwrap());
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let says = |wanted: &str| {
        std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(60)).ok()).any(|line| line == wanted)
    };
    let first = says("no faults in 1 file");
    pack.write("content/new/a.json", "{");
    let second = says("1 error in 2 files");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first && second);
}
