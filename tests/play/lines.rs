use std::fs::File;

use insta::assert_snapshot;

use crate::cellar;
use crate::support::{self, Folder, Output};

const OPENING: &str = "choose ada\nmove 2,0 attack rat\nmove 2,1\n";

fn play(folder: &Folder, args: &[&str], script: &str) -> Output {
    folder.write("script", script);
    let script = File::open(folder.path().join("script")).unwrap();
    Output::of(support::command(folder.path()).arg("play").args(args).stdin(script))
}

fn last_screen(output: &Output) -> &str {
    output.stdout.rsplit("\n\n").next().unwrap()
}

#[test]
fn a_script_plays_to_a_win() {
    let script =
        "choose ada\nmenu 2,0\nodds move 2,0 attack rat\nmove 2,0 attack rat\nmove 2,1\nchoose ada\nattack rat\n";
    assert_snapshot!(play(&cellar(), &[], script).expect(0).stdout);
}

#[test]
fn commands_may_be_typed_loosely() {
    let loose = "\u{FEFF}# my opening\r\nCHOOSE p1\r\n\r\n  Move [2, 0]  attack 3,0\r\nmove 2 , 1 wait";
    let [plain, loose] = [OPENING, loose].map(|script| play(&cellar(), &[], script).expect(0));
    assert_eq!(last_screen(&plain), last_screen(&loose));
}

#[test]
fn undo_takes_back_a_command_and_the_enemys_answer() {
    let detour = format!("{OPENING}choose bo\nitem tonic bo\nwait\nundo\nundo\nundo\n");
    let [plain, undone] = [OPENING, &detour].map(|script| play(&cellar(), &[], script).expect(0));
    assert!(plain.stdout.contains("round 2: choose a unit"));
    assert_eq!(last_screen(&plain), last_screen(&undone));
}

#[test]
fn a_bad_line_stops_a_script() {
    let scripts = ["undo", "wait", "choose ada\nmove 5,1", "choose ada\natack rat", "choose ada\nattack", "move x"];
    assert_snapshot!(scripts.map(|script| play(&cellar(), &[], script).expect(2).stderr).concat(), @r"
    error: line 1: there is nothing to undo
    error: line 1: choose a unit first
    error: line 2: `ada` cannot do that: it cannot stop on that tile
    error: line 2: `atack rat` is not a command; did you mean `attack`?
    error: line 2: that needs a target
    error: line 1: expected a tile as X,Y, such as 4,7
    ");
}

#[test]
fn saved_commands_are_replayed_and_can_be_added_to() {
    let folder = cellar();
    let played = play(&folder, &["--seed", "5", "--save", "game.json"], &format!("{OPENING}auto\nundo\n")).expect(0);
    assert_eq!(last_screen(&play(&folder, &["--resume", "game.json"], "").expect(0)), last_screen(&played));
    play(&folder, &["--resume", "game.json", "--save", "game.json"], "auto\n").expect(0);
    assert!(play(&folder, &["--resume", "game.json"], "").expect(0).stdout.ends_with("you win\n"));
    assert_eq!(folder.read("game.json").lines().count(), 6);
}

#[test]
fn the_last_commands_may_be_commented_out() {
    let folder = cellar();
    let shorter = play(&folder, &[], OPENING).expect(0);
    play(&folder, &["--save", "game.json"], &format!("{OPENING}auto\n")).expect(0);
    folder.write("game.json", folder.read("game.json").replace(r#"{"do":"auto"}"#, r#"// {"do":"auto"}"#));
    assert_eq!(last_screen(&play(&folder, &["--resume", "game.json"], "").expect(0)), last_screen(&shorter));
}

#[test]
fn a_saved_game_is_never_lost() {
    let folder = cellar();
    play(&folder, &["--save", "game.json"], OPENING).expect(0);
    let saved = folder.read("game.json");
    folder.write("cut.json", &saved[..saved.len() - 9]);
    let refusals: [&[&str]; _] = [
        &["--save", "game.json"],
        &["--resume", "game.json", "--save", "game.json", "--set", "units.squire.stats.move=1"],
        &["--resume", "cut.json"],
        &["--resume", "tiltyard.json"],
    ];
    assert_snapshot!(refusals.map(|args| play(&folder, args, "auto\n").expect(2).stderr).concat());
    assert_eq!(folder.read("game.json"), saved);
}
