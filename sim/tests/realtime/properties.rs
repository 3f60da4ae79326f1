//! What holds in every level and hunt.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tiltyard_sim::content::Side;
use tiltyard_sim::ids::Slot;
use tiltyard_sim::state::{Duty, State, World};
use tiltyard_sim::{Battle, Event, Next, Outcome, Pack, SeededDice, Watcher};

use crate::squads::arena;
use crate::support;
use crate::timeline::pack;

const GRIDS: &[&str] = &["four_way", "eight_way", "hex", "hex_rows"];

fn levels() -> impl Strategy<Value = Value> {
    let entrance = (select(&["rat", "slime", "medium", "bomb"][..]), 1..6, select(&["left", "right", "both"][..]));
    let entrance = entrance.prop_map(|(unit, count, from)| json!({"unit": unit, "count": count, "from": from}));
    let wave = (1..4, 1..9, vec(vec(entrance, 1..3), 1..4));
    let wave = wave
        .prop_map(|(distance, pause, subwaves)| json!({"distance": distance, "break": pause, "subwaves": subwaves}));
    (vec(wave, 2..5), 2..6_usize, 1..3_usize, 0..2).prop_map(|(waves, half, height, area)| {
        json!({
            "rows": vec![".".repeat(2 * half + 1); height],
            "abilities": {"strike": {"wind_up": "rand(0, 3)", "recovery": "rand(0, 4)", "area": area, "hit": 80}},
            "ai": {"fight": [{"do": "attack"}, {"do": "approach"}, {"do": "hold"}]},
            "units": {
                "fighter": {"stats": {"hp": 1_000_000}},
                "rat": {"ai": "fight", "stats": {"hp": 3}},
                "slime": {"extends": "rat", "on_death": [{"spawn": {"unit": "rat", "count": 2}}]},
                "medium": {"extends": "rat", "on_death": [{"spawn": {"unit": "rat", "turns": 1, "with": {"stats": {"hp": 99}}}}]},
                "bomb": {"extends": "rat", "on_death": [{"damage": 3, "to": "allies"}]},
            },
            "levels": {"trail": {
                "map": "board", "waves": waves, "units": [{"id": "hero", "unit": "fighter", "side": "player", "at": [half, 0]}],
            }},
        })
    })
}

/// Nine by seven tiles, on which the corners and the middle are clear.
fn boards() -> impl Strategy<Value = Vec<String>> {
    vec(vec(select(&['.', '.', '.', '.', 'f', '#'][..]), 9), 7).prop_map(|mut rows| {
        [(0, 0), (8, 0), (0, 6), (8, 6), (4, 3)].into_iter().for_each(|(x, y): (usize, usize)| rows[y][x] = '.');
        rows.into_iter().map(String::from_iter).collect()
    })
}

fn hunt(rows: &[String], grid: &str, squad: Value) -> Pack {
    let bot = |x, y| json!({"unit": "bot", "at": [x, y]});
    let roam =
        json!([{"do": "attack", "when": "chance(20)"}, {"do": "flee", "when": "chance(40)", "prefer": "rand(0, 9)"}]);
    let over = json!({
        "rules": {"grid": grid},
        "rows": rows,
        "rounds": 15,
        "abilities": {"strike": {"range": [1, 2], "wind_up": "rand(1, 20)", "recovery": "rand(1, 6)"}},
        "ai": {"roam": roam},
        "units": {"bot": {"ai": "roam", "stats": {"sight": 6, "cone": 200, "move": 6}}, "hero": {"ai": "roam"}},
        "player": {"hero": [4, 3]},
        "enemy": {"a": bot(0, 0), "b": bot(8, 0), "c": bot(0, 6), "d": bot(8, 6)},
    });
    arena(squad, over)
}

fn duels(rows: &[String]) -> Pack {
    support::pack(json!({
        "rows": rows,
        "rounds": 6,
        "maps": {"lane": {"rows": ["......"]}},
        "abilities": {"strike": {"wind_up": "rand(0, 9)", "recovery": 20, "hit": 70}},
        "units": {"fighter": {"events": [{"on": "damaged", "when": "chance(20)", "effects": [{"spawn": {"unit": "dummy"}}]}]}},
        "encounter": {"duel": {"map": "lane", "ticks": 90}},
        "player": {"fighter": [4, 3], "b": {"unit": "fighter", "at": [0, 0]}},
        "enemy": {"c": {"unit": "fighter", "at": [8, 0]}, "d": {"unit": "fighter", "at": [0, 6]}},
    }))
}

/// Notes each wave and subwave that begins, and checks that none begins or ends with an enemy about.
#[derive(Default)]
struct Course(Vec<(u32, u32, u32)>);

impl Watcher for Course {
    fn see(&mut self, world: &World<'_>, event: Event) {
        if let Event::SubwaveBegan { .. } | Event::SubwaveCleared { .. } | Event::TravelBegan { .. } = event {
            assert_eq!((world.camp(Side::Enemy.camp()).count(), world.state.march.waiting.len()), (0, 0));
        }
        match event {
            Event::WaveBegan { cycle, wave } => self.0.push((cycle, wave, 0)),
            Event::SubwaveBegan { subwave } => {
                let begun = &mut self.0.last_mut().unwrap().2;
                assert_eq!(std::mem::replace(begun, subwave + 1), subwave);
            }
            _ => {}
        }
    }
}

struct OneAttacker;

impl Watcher for OneAttacker {
    fn see(&mut self, world: &World<'_>, _: Event) {
        let attacks = |&bot: &Slot| world.pulse(bot).wind_up.is_some() || world.bot(bot).unwrap().duty == Duty::Strike;
        assert!(world.camp(Side::Enemy.camp()).filter(attacks).count() <= 1);
    }
}

/// Each command of the AI is one of the legal ones, and a save from any turn goes on as the battle does.
fn plays_legally_and_resumes(pack: &Pack, seed: u64, saved_turn: u64) -> Result<(), TestCaseError> {
    let stage = pack.stages().next().unwrap().0;
    let [mut battle, mut resumed] = [(); 2].map(|()| Battle::new(pack, stage, SeededDice::new(seed, 0), ()));
    [&mut battle, &mut resumed].into_iter().for_each(|battle| battle.set_cycles(1));
    while let Next::Turn(unit) = battle.advance().unwrap() {
        if battle.state().turns == saved_turn {
            resumed.restore(&serde_json::from_str::<State>(&serde_json::to_string(battle.state()).unwrap()).unwrap());
        }
        let command = battle.decide().unwrap();
        prop_assert!(battle.commands(unit.slot).contains(&command), "{command:?}");
        prop_assert_eq!(battle.check(unit.slot, command), Ok(()));
        battle.act();
    }
    resumed.play().unwrap();
    prop_assert_eq!(battle.state(), resumed.state());
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_wave_and_subwave_starts_once_and_in_order(level in levels(), cycles in 1..4_u32, seed: u64) {
        let waves = level["levels"]["trail"]["waves"].as_array().unwrap().clone();
        let pack = pack(level);
        let mut battle = Battle::new(&pack, pack.stages().next().unwrap().0, SeededDice::new(seed, 0), Course::default());
        battle.set_cycles(cycles);
        prop_assert_eq!(battle.play(), Ok(Outcome::Win));
        let due = (1..=cycles).flat_map(|cycle| (u32::from(cycle > 1)..waves.len() as u32).map(move |wave| (cycle, wave)));
        let due = due.map(|(cycle, wave)| (cycle, wave, waves[wave as usize]["subwaves"].as_array().unwrap().len() as u32));
        prop_assert_eq!(&battle.watcher.0, &Vec::from_iter(due));
    }

    #[test]
    fn no_more_than_one_perimeter_bot_ever_attacks(rows in boards(), grid in select(GRIDS), radius in 1..4, memory in 0..30, seed: u64) {
        let pack = hunt(&rows, grid, json!({"system": "perimeter", "memory": memory, "perimeter": {"radius": radius}}));
        Battle::new(&pack, support::ENCOUNTER, SeededDice::new(seed, 0), OneAttacker).play().unwrap();
    }

    #[test]
    fn sight_is_symmetric(rows in boards(), grid in select(GRIDS)) {
        let pack = hunt(&rows, grid, json!({"system": "discovery"}));
        let battle = Battle::new(&pack, support::ENCOUNTER, SeededDice::new(0, 0), ());
        let (world, tiles) = (battle.world(), Vec::from_iter(battle.world().grid.tiles()));
        for (a, b) in tiles.iter().flat_map(|&a| tiles.iter().map(move |&b| (a, b))) {
            prop_assert_eq!(world.sees(a, b), world.sees(b, a));
            prop_assert_eq!(world.grid.is_within(a, b, 4.0), world.grid.is_within(b, a, 4.0));
            prop_assert_eq!(world.grid.bearing(a, b), world.grid.bearing(b, a).map(|bearing| bearing.turned(180)));
        }
    }

    #[test]
    fn a_level_is_played_legally_and_resumes(level in levels(), seed: u64, turn in 1..200_u64) {
        plays_legally_and_resumes(&pack(level), seed, turn)?;
    }

    #[test]
    fn a_hunt_is_played_legally_and_resumes(rows in boards(), grid in select(GRIDS), system in 0..3_usize, seed: u64, turn in 1..90_u64) {
        let roles = json!({"score": "facing", "points": [{"at": [4, 3], "facing": 0}]});
        let squads = [json!({"system": "punishing", "leash": 3}), json!({"system": "perimeter"}), json!({"system": "roles", "roles": roles})];
        plays_legally_and_resumes(&hunt(&rows, grid, squads[system].clone()), seed, turn)?;
    }

    #[test]
    fn duels_are_played_legally_and_resume(rows in boards(), seed: u64, turn in 1..60_u64) {
        plays_legally_and_resumes(&duels(&rows), seed, turn)?;
    }
}
