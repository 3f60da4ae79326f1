use std::process::Command;

use serde_json::json;

use crate::packs::{coin, coin_with};
use crate::support::{Folder, repository, run, words};

fn shard(folder: &Folder, options: &str, share: &str, name: &str) {
    folder.write(name, folder.run(&words(&format!("battle {options} --shard {share}"))).expect(0).stdout);
}

#[test]
fn merged_shards_are_one_machines_result() {
    let folder = coin_with(|pack| pack["units"]["foe"]["on_death"] = json!([{ "spawn": { "unit": "foe" } }]));
    folder.write("old/tiltyard.json", coin().to_string());
    let mut two = coin();
    two["encounters"]["rematch"] = two["encounters"]["duel"].clone();
    folder.write("two/tiltyard.json", two.to_string());
    folder.write("ford/tiltyard.json", std::fs::read(repository().join("fixtures/ford/tiltyard.json")).unwrap());
    for options in [
        "ford -n 20 --ai --seed 9",
        "-n 2",
        "-n 50 --vary abilities.strike.hit=0.1..0.3 --vary units.foe.stats.hp=2,9 --player scripted,novice",
        "-n 50 --against old",
        "two -n 50 --vary units.foe.stats.hp=2,9",
        "-n 50 --sensitivity",
    ] {
        (1..=3).for_each(|number| shard(&folder, options, &format!("{number}/3"), &number.to_string()));
        for format in ["text", "json", "csv"] {
            let whole = folder.run(&words(&format!("battle {options} --format {format}"))).expect(0);
            assert_eq!(folder.run(&["merge", "3", "1", "2", "--format", format]), whole, "{options}");
        }
    }
}

#[test]
fn shards_that_do_not_add_up_are_refused() {
    let folder = coin_with(|_| {});
    shard(&folder, "-n 20", "1/2", "first");
    shard(&folder, "-n 20", "2/2", "second");
    shard(&folder, "-n 20 --set units.hero.stats.hp=4", "2/2", "edited");
    shard(&folder, "-n 20 --seed 2", "2/2", "reseeded");
    shard(&folder, "-n 30", "2/2", "longer");
    shard(&folder, "-n 20 --ai", "2/2", "watched");
    shard(&folder, "-n 20", "2/3", "third");
    let second = folder.read("second");
    folder.write("cut", &second[..second.len() / 2]);
    folder.write("empty", "");
    folder.write("tampered", second.replace("\"runs\":10", "\"runs\":11"));
    let others = [
        "",
        " first",
        " edited",
        " reseeded",
        " longer",
        " watched",
        " third",
        " cut",
        " empty",
        " tampered",
        " tiltyard.json",
    ];
    let refusals = others.map(|other| folder.run(&words(&format!("merge first{other}"))).expect(2).stderr);
    insta::assert_snapshot!(refusals.concat());
}

#[test]
fn a_shard_may_be_saved_as_powershell_saves_it() {
    let folder = coin_with(|_| {});
    shard(&folder, "-n 20", "1/1", "all");
    let text = format!("\u{feff}{}", folder.read("all").replace('\n', "\r\n"));
    folder.write("all", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(folder.run(&["merge", "all"]), folder.run(&words("battle -n 20")));
}

#[test]
fn a_shard_is_ascii_and_may_be_indented() {
    let folder = coin_with(|pack| pack["encounters"] = json!({ "a \" é 🐀 \\": pack["encounters"]["duel"] }));
    shard(&folder, "-n 20", "1/1", "all");
    let text = folder.read("all");
    assert!(text.is_ascii());
    folder.write("all", text.replace("\":", "\": ").replace(",\"", ",\r\n\t\""));
    assert_eq!(folder.run(&["merge", "all"]), folder.run(&words("battle -n 20")));
}

#[test]
fn stored_shards_still_merge() {
    for name in ["battle", "waves"] {
        insta::assert_snapshot!(name, run(&["merge", &format!("tests/balance/stored/{name}.shard")]).expect(0).stdout);
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_manuals_parallel_recipe_works() {
    let manual = std::fs::read_to_string(repository().join("docs/many-machines.md")).unwrap();
    let recipe = manual.split("## GNU parallel").nth(1).unwrap().split("```").nth(1).unwrap().trim_start_matches("sh");
    let folder = coin_with(|_| {});
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_tiltyard"));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-ec", &recipe.replace("1000000", "1000")])
        .env("PATH", path)
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8(output.stdout).unwrap(), folder.run(&words("battle --runs 1000")).stdout);
}
