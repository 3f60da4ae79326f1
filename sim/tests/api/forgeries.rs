//! A save that was edited and given a matching checksum is refused, or else plays on.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::{Value, json};
use tiltyard_sim::SeededDice;
use tiltyard_sim::dice::Dice;
use tiltyard_sim::embed::{Command, Game, Match, Setup, Side, Status};

fn fixture(name: &str) -> Game {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(name);
    let content = fs::read_dir(root.join("content")).into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = [root.join("tiltyard.json")].into_iter().chain(content);
    let texts = Vec::from_iter(files.map(|file| fs::read_to_string(file).unwrap()));
    Game::load(&Vec::from_iter(texts.iter().map(|text| ("", text.as_str())))).unwrap()
}

fn step(fight: &mut Match) {
    match fight.status() {
        Status::Running => _ = fight.advance(30),
        _ => _ = fight.act(),
    }
}

/// Saves from all through each encounter and level of the fixtures, every one of which restores.
static SAVES: LazyLock<Vec<(Game, String)>> = LazyLock::new(|| {
    let setup = || Setup { sides: vec![Side::Player, Side::Enemy], cycles: Some(1), ..Setup::default() };
    let mut saves = Vec::new();
    for game in ["ford", "campaign", "road", "trench"].map(fixture) {
        let encounters = game.encounters().map(|id| game.start_encounter(id, setup()));
        for fight in encounters.chain(game.levels().map(|id| game.start_level(id, setup()))) {
            let (mut fight, mut steps) = (fight.unwrap(), 0_u32);
            while !fight.is_over() {
                step(&mut fight);
                steps += 1;
                // Ever more sparsely, since real time takes thousands of steps.
                if steps.isqrt().pow(2) == steps || fight.is_over() {
                    game.restore(&fight.save()).unwrap();
                    saves.push((game.clone(), fight.save()));
                }
            }
        }
    }
    saves
});

fn pick<'t, T>(dice: &mut SeededDice, among: &'t [T]) -> &'t T {
    &among[dice.rand(0, among.len() as i64 - 1) as usize]
}

/// Goes down at random, and changes what it finds.
fn tamper(value: &mut Value, dice: &mut SeededDice) {
    let words =
        ["hidden", "on_board", "aside", "dead", "player", "enemy", "win", "fight", "break", "combat", "control"];
    let numbers = [0, 1, 2, 3, 7, 40, 255, -1, 32_767, u32::MAX.into(), i64::MAX, i64::MIN];
    match value {
        Value::Object(members) => {
            let index = dice.rand(0, members.len() as i64 - 1) as usize;
            tamper(members.values_mut().nth(index).unwrap(), dice);
        }
        Value::Array(items) if !items.is_empty() => {
            let index = dice.rand(0, items.len() as i64 - 1) as usize;
            match dice.rand(0, 9) {
                0 => drop(items.remove(index)),
                1 => items.push(items[index].clone()),
                2 => items.swap(0, index),
                _ => tamper(&mut items[index], dice),
            }
        }
        Value::Array(items) => items.push(json!(pick(dice, &numbers))),
        Value::Bool(truth) => *truth ^= true,
        Value::Number(number) if dice.chance(40.0) => *value = json!(number.as_i64().unwrap_or(0) ^ dice.rand(1, 3)),
        Value::Number(_) | Value::Null if dice.chance(90.0) => *value = json!(pick(dice, &numbers)),
        _ => *value = json!(pick(dice, &words)),
    }
}

fn forge(save: &str, dice: &mut SeededDice) -> String {
    let mut save: Value = save.parse().unwrap();
    // Most of a state is its units, which a walk from the top would seldom come to.
    let part = pick(dice, &["/horizon", "/state", "/state", "/state", "/state/units", "/state/units", "/state/clock"]);
    tamper(save["body"].pointer_mut(part).unwrap(), dice);
    let checksum = twox_hash::XxHash64::oneshot(0, save["body"].to_string().as_bytes());
    save["checksum"] = format!("{checksum:016x}").into();
    save.to_string()
}

#[test]
fn a_forged_save_is_refused_or_plays_on() {
    let cases = env::var("FORGERIES").map_or(600, |cases| cases.parse().unwrap());
    let mut restored = 0;
    for case in 0..cases {
        let dice = &mut SeededDice::new(1, case);
        let (game, save) = pick(dice, &SAVES);
        let Ok(mut fight) = game.restore(&forge(save, dice)) else { continue };
        restored += 1;
        fight.board();
        fight.units().iter().take(3).for_each(|unit| _ = fight.threat(&unit.id, None));
        let last = fight.commands().pop().unwrap_or(Command::Auto);
        _ = (fight.odds(&last), fight.apply(&last));
        (0..40).for_each(|_| step(&mut fight));
    }
    assert!((cases / 10..cases * 9 / 10).contains(&restored), "{restored} of {cases} were restored");
}
