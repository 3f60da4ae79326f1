//! Closed pipes, full disks, kills and odd files, met by each command that reads or writes.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::support::{self, Folder};

const BINARY: &str = env!("CARGO_BIN_EXE_tiltyard");

/// Commands that print a result.
const PRINTERS: &[&str] = &[
    "validate --format json",
    "check -n 2 --format json",
    "convert table.csv",
    "translations lang",
    "battle -n 2",
    "battle -n 2 --format csv",
    "battle -n 2 --shard 1/2",
    "odds knight goblin",
    "reach knight",
    "play --lines",
    "serve",
    "replay",
    "replay --format json",
    "chains",
    "cutscene bow",
    "waves road -n 2 --cycles 1",
    "tune --vary units.goblin.stats.atk=1 --goal win_rate=0.01.. -n 4",
    "merge all.shard",
    "schema pack",
    "explain too-large",
    "completions bash",
];

/// Commands that write, each with the first file that it writes.
const WRITERS: &[(&str, &str)] = &[
    ("init new", "new/tiltyard.json"),
    ("convert table.csv --out . --force", "table.json"),
    ("validate data.json --schema schema.json --baseline baseline.json --update-baseline", "baseline.json"),
    ("translations lang --lang de --todo todo.csv", "todo.csv"),
    ("translations lang --import done.csv", "lang/de.json"),
    ("translations lang --pseudo", "lang/en-XA.json"),
    ("tune --vary units.goblin.stats.atk=1..2 --goal win_rate=0.01.. -n 40 --write", "tiltyard.json"),
    ("battle -n 2 --html page.html", "page.html"),
    ("waves road -n 2 --cycles 1 --html page.html", "page.html"),
    ("check cellar -n 2 --html page.html", "page.html"),
    ("replay --html page.html", "page.html"),
    ("play --save record.json", "record.json"),
];

/// Commands that read the file `odd.json`.
const READERS: &[&str] = &[
    "validate data.json --schema odd.json",
    "validate data.json --schema schema.json --baseline odd.json",
    "validate odd.json --schema schema.json",
    "convert odd.json",
    "convert table.csv --layout odd.json",
    "translations lang --import odd.json",
    "translations lang --font odd.json",
    "battle odd.json",
    "merge odd.json",
    "battle --against odd.json",
    "play --resume odd.json",
];

/// A pack with a file of each kind, under a path with spaces and accents.
struct Game {
    folder: Folder,
    root: PathBuf,
}

impl Game {
    fn new() -> Self {
        let folder = Folder::with(&[]);
        for (name, text) in [
            ("tiltyard.json", include_str!("../../fixtures/ford/tiltyard.json")),
            ("content/scene.json", r#"{"cutscenes": {"bow": {"commands": [{"wait": 1}]}}}"#),
            ("road/tiltyard.json", include_str!("../../fixtures/road/tiltyard.json")),
            ("road/content/drover.json", include_str!("../../fixtures/road/content/drover.json")),
            ("road/content/foes.json", include_str!("../../fixtures/road/content/foes.json")),
            ("road/content/levels.json", include_str!("../../fixtures/road/content/levels.json")),
            ("cellar/tiltyard.json", include_str!("../support/skirmish.json")),
            ("all.shard", include_str!("../balance/stored/battle.shard")),
            ("requests", "{\"op\": \"list\"}\n"),
            ("table.csv", "name,hp\nRat,3\n"),
            ("table.json", "[]"),
            ("data.json", "{}"),
            ("schema.json", r#"{"required": ["hp"]}"#),
            ("lang/en.json", r#"{"yes": "Yes", "no": "No"}"#),
            ("lang/de.json", r#"{"yes": "Ja"}"#),
            ("done.csv", "id,source,translation,current,reason,hint,used,language,format\nno,No,Nein,,,,,de,1\n"),
        ] {
            folder.write(&format!("mon jeu d'été/{name}"), text);
        }
        Self { root: folder.path().join("mon jeu d'été"), folder }
    }

    fn command(&self, line: &str) -> Command {
        let mut command = support::command(&self.root);
        let input =
            if line == "serve" { File::open(self.root.join("requests")).unwrap().into() } else { Stdio::null() };
        command.args(line.split(' ')).stdin::<Stdio>(input);
        command
    }

    /// Runs after a shell's `setup`.
    fn run_after(&self, setup: &str, line: &str) -> Output {
        let script = format!("{setup}; exec \"$0\" {line}");
        Command::new("sh").args(["-c", &script, BINARY]).current_dir(&self.root).output().unwrap()
    }

    /// The content of each plain file.
    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let walk = ignore::WalkBuilder::new(&self.root).standard_filters(false).build().flatten();
        let plain = walk.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        plain.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap())).collect()
    }
}

#[track_caller]
fn assert_refused(line: &str, output: &Output, cause: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains(cause), "{line}: {}: {said}", output.status);
}

fn closed_pipe() -> Stdio {
    io::pipe().unwrap().1.into()
}

fn full_disk() -> Stdio {
    File::options().write(true).open("/dev/full").unwrap().into()
}

fn named_pipe(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

fn link_loop(path: &Path) {
    symlink(path, path).unwrap();
}

#[test]
fn output_that_cannot_be_written_is_never_a_success_or_a_panic() {
    let game = Game::new();
    for line in PRINTERS {
        assert_refused(line, &game.command(line).stdout(full_disk()).output().unwrap(), "No space left");
        let output = game.command(line).stdout(closed_pipe()).stderr(closed_pipe()).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
    }
    for broken in [closed_pipe, full_disk] {
        assert_eq!(game.command("battle nowhere").stderr(broken()).status().unwrap().code(), Some(2));
    }
}

#[test]
fn a_full_disk_or_a_kill_in_mid_write_damages_no_file() {
    for (line, written) in WRITERS {
        let game = Game::new();
        let before = game.files();
        assert_refused(line, &game.run_after("trap '' XFSZ; ulimit -f 0", line), "cannot write");
        assert_eq!(game.files(), before, "{line}");

        // Unless it is ignored, that signal kills the command at its first write.
        assert!(game.run_after("ulimit -c 0; ulimit -f 0", line).status.signal().is_some(), "{line}");
        let mut after = game.files();
        after.retain(|path, _| !path.file_name().unwrap().to_string_lossy().starts_with(".tmp"));
        assert_eq!(after, before, "{line}");

        assert_eq!(game.command(line).output().unwrap().status.code(), Some(0), "{line}");
        let written = game.root.join(written);
        assert_ne!(game.files().get(&written), before.get(&written), "{line}");
    }
}

#[test]
fn a_read_only_folder_is_an_error() {
    const NOBODY: u32 = 65_534;
    let game = Game::new();
    let allow = |mode| {
        let folders = [game.folder.path(), &game.root, &game.root.join("lang")];
        folders.iter().for_each(|folder| fs::set_permissions(folder, Permissions::from_mode(mode)).unwrap());
    };
    // Root may write anywhere, and another user may not reach the binary where it was built.
    let (is_root, binary) = (game.root.metadata().unwrap().uid() == 0, game.folder.path().join("tiltyard"));
    assert!(Command::new("cp").arg(BINARY).arg(&binary).status().unwrap().success());
    let before = game.files();
    allow(0o555);
    let outputs = Vec::from_iter(WRITERS.iter().map(|(line, _)| {
        let mut command = Command::new(&binary);
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        (line, command.args(line.split(' ')).current_dir(&game.root).output().unwrap())
    }));
    allow(0o755);
    outputs.iter().for_each(|(line, output)| assert_refused(line, output, "Permission denied"));
    assert_eq!(game.files(), before);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let game = Game::new();
    fs::set_permissions(game.root.join("table.json"), Permissions::from_mode(0o444)).unwrap();
    let line = "convert table.csv --out table.json --force";
    assert_refused(line, &game.command(line).output().unwrap(), "it is read-only");
    assert_eq!(fs::read(game.root.join("table.json")).unwrap(), b"[]");
}

#[test]
fn what_is_not_a_file_is_named_and_not_waited_for() {
    for make in [named_pipe, link_loop] {
        let game = Game::new();
        make(&game.root.join("odd.json"));
        for line in READERS {
            assert_refused(line, &game.command(line).output().unwrap(), "odd.json");
        }
    }
}

#[test]
fn what_is_not_a_file_is_not_written_over() {
    for make in [named_pipe, link_loop, |path: &Path| fs::create_dir(path).unwrap()] {
        for (line, written) in WRITERS {
            let game = Game::new();
            let path = game.root.join(written);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            if path.exists() {
                fs::remove_file(&path).unwrap();
            }
            make(&path);
            assert_eq!(game.command(line).output().unwrap().status.code(), Some(2), "{line}");
            assert!(!path.symlink_metadata().unwrap().is_file(), "{line}");
        }
    }
}

#[test]
fn searches_pass_over_pipes_and_links_back_up() {
    let game = Game::new();
    for folder in ["content", "lang", "tables"].map(|name| game.root.join(name)) {
        fs::create_dir_all(&folder).unwrap();
        symlink(".", folder.join("again")).unwrap();
        ["fr.json", "fr.csv"].iter().for_each(|name| named_pipe(&folder.join(name)));
    }
    fs::copy(game.root.join("table.csv"), game.root.join("tables/table.csv")).unwrap();
    for line in ["validate", "validate lang", "convert tables", "translations lang --min-coverage 50"] {
        let output = game.command(line).output().unwrap();
        assert_eq!(output.status.code(), Some(0), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn standard_input_can_be_read_as_a_file() {
    let script = "printf 'name,hp\\nRat,3\\n' | \"$0\" convert /dev/stdin";
    let output = Command::new("sh").args(["-c", script, BINARY]).output().unwrap();
    let rows: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(rows, serde_json::json!([{"name": "Rat", "hp": 3}]));
}
