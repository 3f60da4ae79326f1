//! The scheduler, as a game uses it.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tiltyard_sim::cutscene::{Cue, Player, Stride, Timeline};
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{CutsceneId, EncounterId};
use tiltyard_sim::{Battle, Outcome, Pack, SeededDice};

use crate::pack;

fn load(pack: &Value) -> Pack {
    tiltyard_sim::load::load(&[("tiltyard.json", &pack.to_string())]).unwrap().1
}

#[test]
fn a_game_steps_a_scene() {
    let pack = load(&pack(json!([
        {"move": "ada", "to": [1, 1], "move_on": true},
        {"speak": "ada", "text": "Hm.", "lasts": "key"},
        {"wait": "all"},
        {"battle": "raid"},
    ])));
    let (mut player, ms) =
        (Player::new(&pack.cutscenes[CutsceneId(0)], |line| line.words(|_| None)), Duration::from_millis);
    assert_eq!(player.advance(ms(750)).collect::<Vec<_>>(), [0, 1].map(|step| Cue::Began { step, at: ms(0) }));
    assert_eq!(player.stride(0), Some(Stride { from: Pos::new(0, 1), to: Pos::new(1, 1), progress: 0.5 }));
    assert_eq!(player.advance(ms(9250)).collect::<Vec<_>>(), [Cue::Ended { step: 0, at: ms(1000) }]);
    assert_eq!(player.stride(0).map(|stride| stride.from), Some(Pos::new(1, 1)));
    player.press_key();
    assert_eq!(player.advance(ms(16)).last(), Some(Cue::Began { step: 3, at: ms(10_000) }));
    assert_eq!((player.running().collect::<Vec<_>>(), player.is_finished()), (vec![3], false));
    player.end_battle();
    assert!(player.is_finished());
}

#[test]
fn a_scene_that_an_event_starts_sets_its_triggers_in_the_battle() {
    let mut content = pack(json!([{"trigger": {"set": "truce"}}]));
    content["encounters"]["raid"]["events"] = json!([
        {"on": "round", "effects": [{"cutscene": "intro"}]},
        {"on": "turn_end", "when": "triggers.truce", "effects": [{"end": "win"}]},
    ]);
    assert_eq!(Battle::new(&load(&content), EncounterId(0), SeededDice::new(1, 0), ()).play().unwrap(), Outcome::Win);
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_frame_rate_changes_nothing(steps in prop::collection::vec((0..8u32, any::<bool>()), 0..12), frame in 1..900u64) {
        let effect = |&(quarters, on): &(u32, bool)| json!({"effect": "flash", "lasts": f64::from(quarters) / 4.0, "move_on": on});
        let pack = load(&pack(steps.iter().map(effect).chain([json!({"wait": "all"})]).collect()));
        let scene = &pack.cutscenes[CutsceneId(0)];
        let (mut player, mut cues) = (Player::new(scene, |_| ""), Vec::new());
        while !player.is_finished() {
            cues.extend(player.advance(Duration::from_millis(frame)));
        }
        let (mut start, timeline) = (Duration::ZERO, Timeline::new(scene, |_| ""));
        for (step, &(quarters, on)) in steps.iter().enumerate() {
            let end = start + Duration::from_millis(250) * quarters;
            let expected = [Cue::Began { step, at: start }, Cue::Ended { step, at: end }];
            prop_assert!(expected.iter().all(|cue| cues.contains(cue)));
            prop_assert_eq!((timeline.spans[step].start, timeline.spans[step].end), (start, end));
            start = if on { start } else { end };
        }
    }
}
