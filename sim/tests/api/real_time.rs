//! A game's commands to a match under the clock.

use serde_json::{Value, json};
use tiltyard_sim::embed::{Command, Game, Match, Outcome, Pos, Setup, Status};

use crate::support::{document, merge};
use crate::{brawl, load, start};

pub fn arena() -> Value {
    let mut fragment = brawl();
    merge(&mut fragment, json!({"rules": {"turn_order": {"kind": "clock", "by": null}}}));
    fragment
}

pub fn duels() -> Value {
    let mut fragment = brawl();
    merge(
        &mut fragment,
        json!({"maps": {"lane": {"rows": ["......"]}}, "encounter": {"duel": {"map": "lane", "ticks": 100}}}),
    );
    fragment
}

pub fn level() -> Game {
    let wave = json!({"distance": 3, "subwaves": [[{"unit": "fighter", "count": "rand(1, 2)", "with": {"stats": {"hp": 4, "atk": 0}}}]]});
    let hero = json!({"id": "hero", "unit": "fighter", "side": "player", "at": [1, 0]});
    load(&document(json!({
        "rules": {"turn_order": {"kind": "clock", "by": null}},
        "levels": {"road": {"map": "board", "units": [hero], "waves": [wave, wave]}},
    })))
}

#[test]
fn a_step_keeps_a_unit_busy_until_its_ticks_have_passed() {
    let mut fight = start(arena());
    let step = |x| Command::Wait { to: Some(Pos::new(x, 0)) };
    assert!(fight.apply(&step(2)).is_err(), "a step is to a neighbour");
    assert_eq!(fight.apply(&step(1)), Ok(&Status::Running));
    assert_eq!(fight.apply(&step(2)).unwrap_err().code(), "not-now");
    // Three steps take one round of 60 ticks.
    assert_eq!(fight.advance(19), &Status::Running);
    assert_eq!(fight.tick(), Some(19));
    assert_eq!(fight.advance(6), &Status::Turn { unit: "hero".into() });
    fight.advance(1000);
    assert_eq!(fight.tick(), Some(20), "time stands still for a command");
    fight.apply(&step(0)).unwrap();
    assert_eq!(fight.tick(), Some(25), "the rest of the frame is not lost");
}

#[test]
fn a_duel_is_real_time_on_its_lane() {
    let mut fight = start(duels());
    assert_eq!((fight.tick(), fight.board().width), (None, 8));
    fight.apply(&Command::Attack { to: Some(Pos::new(3, 0)), target: "fighter".into() }).unwrap();
    assert_eq!(
        (fight.status(), fight.tick(), fight.board().width),
        (&Status::Turn { unit: "hero".into() }, Some(0), 6)
    );
}

#[test]
fn the_length_of_a_frame_changes_nothing() {
    let setup = || Setup { cycles: Some(2), ..Setup::default() };
    let starts: [&dyn Fn() -> Match; 3] =
        [&|| start(arena()), &|| start(duels()), &|| level().start_level("road", setup()).unwrap()];
    for start in starts {
        let [jumping, framed @ ..] = [None, Some(1), Some(7), Some(u64::MAX)].map(|frame| {
            let mut fight = start();
            while !fight.is_over() {
                match (fight.status(), frame) {
                    (Status::Running, Some(ticks)) => fight.advance(ticks),
                    (Status::Running, None) => fight.advance_to_turn(),
                    _ => fight.act().unwrap(),
                };
            }
            fight.events()
        });
        assert!(jumping.iter().any(|event| event.event == "died"));
        assert!(framed.iter().all(|events| *events == jumping));
    }
}

#[test]
fn a_level_is_won_after_its_cycles() {
    let mut fight = level().start_level("road", Setup { cycles: Some(3), sides: vec![], ..Setup::default() }).unwrap();
    assert_eq!(fight.advance_to_turn(), &Status::Over { outcome: Outcome::Win });
    assert_eq!(fight.events().iter().filter(|event| event.event == "wave_cleared").count(), 4);
}
