//! What holds in every battle, whatever the pack and the dice.

use std::collections::HashSet;

use proptest::prelude::*;
use serde_json::json;
use tiltyard_sim::ids::{Slot, StatId};
use tiltyard_sim::state::{State, World};
use tiltyard_sim::{Battle, Event, Next, Paths, SeededDice};

use crate::generator::Generator;
use crate::{FIGHT, GRIDS, compile, seeded};

const SPURS: [&str; 4] = ["self.mp > 50", "round > 5", "self.turns > 5", "chance(3)"];

fn assert_sound(world: &World<'_>) {
    let mut taken = HashSet::new();
    for slot in world.everyone() {
        let (at, hp) = (world.unit(slot).at, world.stat(slot, StatId::HP));
        assert!(taken.insert(at), "two units share {at}");
        assert_eq!(world.occupant(at), Some(slot));
        assert!(world.cost(world.role(slot).movement, at).is_some(), "a unit stands on barred terrain");
        assert!((1..=world.max_hp(slot)).contains(&hp), "{hp} hp between turns");
    }
    assert_eq!(world.grid.tiles().filter(|&pos| world.occupant(pos).is_some()).count(), taken.len());
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_board_stays_sound_and_the_ai_plays_only_legal_commands(seed: u64, grid in 0..GRIDS.len(), zones: bool) {
        let mut pack = Generator::new(seed, true).pack(20);
        pack["rules"]["grid"] = GRIDS[grid].into();
        if zones {
            pack["rules"]["zone_of_control"] = json!({});
        }
        let pack = compile(pack);
        let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(seed, 0), ());
        while let Next::Turn(unit) = battle.advance().unwrap() {
            let command = battle.decide().unwrap();
            prop_assert!(battle.menu(unit.slot, command.to).contains(&command.deed));
            prop_assert_eq!(battle.apply(command), Ok(()));
            assert_sound(battle.world());
        }
        prop_assert!(battle.state().round <= pack.encounters[FIGHT].max_rounds);
    }

    #[test]
    fn a_run_is_the_same_whether_watched_restarted_or_restored(seed: u64, pause in 0u64..20) {
        let pack = compile(Generator::new(seed, true).pack(20));
        let dice = || SeededDice::new(seed, 7);
        let mut watched = Battle::new(&pack, FIGHT, dice(), Vec::<Event>::new());
        while watched.state().turns < pause && matches!(watched.advance(), Ok(Next::Turn(_))) {
            watched.act();
        }
        let saved: State = serde_json::from_str(&serde_json::to_string(watched.state()).unwrap()).unwrap();
        watched.play().unwrap();

        let mut reused = Battle::new(&pack, FIGHT, SeededDice::new(seed, 8), ());
        reused.play().unwrap();
        reused.restart(dice());
        reused.play().unwrap();
        prop_assert_eq!(reused.state(), watched.state());

        let mut restored = Battle::unstarted(&pack, FIGHT, dice(), (), Paths::default());
        restored.restore(&saved);
        restored.play().unwrap();
        prop_assert_eq!(restored.state(), watched.state());
    }

    /// Units that never appear take a battle past the size at which the engine changes its way of finding targets.
    #[test]
    fn a_crowd_of_hidden_units_changes_nothing(seed: u64, grid in 0..GRIDS.len()) {
        let mut pack = Generator::new(seed, false).pack(20);
        pack["rules"]["grid"] = GRIDS[grid].into();
        let mut crowded = pack.clone();
        let units = crowded["encounters"]["fight"]["units"].as_array_mut().unwrap();
        let (placed, at) = (units.len(), units[0]["at"].clone());
        let extra = |index| json!({"id": format!("extra{index}"), "unit": "kind0", "side": "enemy", "at": at, "hidden": true});
        units.extend((0..64).map(extra));
        let [few, many] = [pack, crowded].map(|pack| {
            let pack = compile(pack);
            let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(0, 0), ());
            let (outcome, world) = (battle.play().unwrap(), battle.world());
            let units = (0..placed as u32).map(|slot| (world.unit(Slot(slot)).at, world.stat(Slot(slot), StatId::HP)));
            (outcome, world.state.turns, Vec::from_iter(units))
        });
        prop_assert_eq!(few, many);
    }

    /// Only a watcher that wants reasons makes the engine ask the AI on every turn of a stalemate.
    #[test]
    fn a_lull_ends_as_it_would_if_watched(seed: u64, spur in prop::sample::select(&SPURS), has_event: bool) {
        let mut pack = Generator::new(seed, false).pack(12);
        for list in pack["ai"].as_object_mut().unwrap().values_mut() {
            *list = json!([{"do": "attack", "when": spur}, {"do": "approach", "when": spur}]);
        }
        pack["encounters"]["fight"]["max_rounds"] = 12.into();
        if has_event {
            let effects = json!([{"change": {"mp": 100}, "to": "everyone"}]);
            pack["encounters"]["fight"]["events"] = json!([{"on": "round", "when": "round == 6", "effects": effects}]);
        }
        let (pack, dice) = (compile(pack), SeededDice::new(seed, 0));
        let mut watched = Battle::new(&pack, FIGHT, dice.clone(), Vec::<Event>::new());
        let mut unwatched = Battle::new(&pack, FIGHT, dice, ());
        prop_assert_eq!(watched.play(), unwatched.play());
        prop_assert_eq!(watched.state(), unwatched.state());
    }

    #[test]
    fn routes_remembered_from_another_pack_change_nothing(seed: u64, other: u64) {
        let (pack, other) = (compile(Generator::new(seed, true).pack_of(9, 9, 6)), compile(Generator::new(other, true).pack_of(9, 9, 6)));
        let mut earlier = Battle::new(&other, FIGHT, SeededDice::new(0, 0), ());
        earlier.play().unwrap();
        let mut warm = Battle::unstarted(&pack, FIGHT, SeededDice::new(0, 0), (), earlier.into_parts().1);
        warm.restart(SeededDice::new(0, 0));
        let mut cold = Battle::new(&pack, FIGHT, SeededDice::new(0, 0), ());
        prop_assert_eq!(warm.play(), cold.play());
        prop_assert_eq!(warm.state(), cold.state());
    }
}

#[test]
fn the_dice_are_pinned() {
    use tiltyard_sim::dice::Dice;
    let mut dice = SeededDice::new(1, 2);
    insta::assert_snapshot!(format!("{:?} {:?}", [(); 8].map(|()| dice.rand(1, 100)), [(); 4].map(|()| dice.chance(50.0))), @"[91, 29, 1, 17, 97, 31, 50, 10] [true, true, false, true]");
}
