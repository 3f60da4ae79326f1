//! Two whole battles of Shining Force II, restated as content on top of the `initiative` starter.

mod ai;
mod content;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tiltyard_sim::ids::{Id, Slot, StatId};
use tiltyard_sim::state::World;
use tiltyard_sim::{Battle, Event, Outcome, Pack, SeededDice, Watcher};

use crate::starter::Starter;
use crate::{items, support, text, whole};

fn load(number: &str) -> (Value, Pack) {
    let path = support::shared(&format!("rulesets/sf2-battle-{number}.json"));
    let given = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let starter = Starter::new("initiative");
    let pack = starter.add(&content::content(&given, &starter.manifest())).pack();
    (given, pack)
}

/// What was seen over many runs.
#[derive(Default)]
struct Seen {
    outcomes: BTreeMap<Outcome, u32>,
    /// Each unit's label with an ability that it used.
    used: BTreeSet<(String, String)>,
    statuses: BTreeSet<String>,
    late_arrivals: BTreeSet<String>,
    turns_this_round: BTreeMap<String, u32>,
    acted_twice: BTreeSet<String>,
}

impl Watcher for Seen {
    fn see(&mut self, world: &World<'_>, event: Event) {
        let names = &world.pack.names;
        match event {
            Event::RoundBegan { .. } => self.turns_this_round.clear(),
            Event::TurnBegan { unit } => {
                let turns = self.turns_this_round.entry(world.label(unit)).or_default();
                *turns += 1;
                self.acted_twice.extend((*turns > 1).then(|| world.label(unit)));
            }
            Event::Used { unit, ability, .. } => {
                _ = self.used.insert((world.label(unit), names.abilities[ability].into()))
            }
            Event::StatusApplied { status, .. } => _ = self.statuses.insert(names.statuses[status].into()),
            Event::Appeared { unit, at } if world.state.round > 0 => {
                assert_eq!(at, world.placement(unit).unwrap().at, "a hidden enemy waits for its own tile");
                self.late_arrivals.insert(world.label(unit));
            }
            Event::Ended { outcome } => *self.outcomes.entry(outcome).or_default() += 1,
            _ => {}
        }
    }
}

fn play(given: &Value, pack: &Pack, runs: u64) -> Seen {
    let mut battle =
        Battle::new(pack, pack.names.encounters.find("battle").unwrap(), SeededDice::new(0, 0), Seen::default());
    check_against_the_tables(given, battle.world());
    for run in 0..runs {
        battle.restart(SeededDice::new(0, run));
        battle.play().unwrap();
    }
    let seen = battle.into_parts().0;
    assert!(seen.outcomes.keys().all(|outcome| [Outcome::Win, Outcome::Loss].contains(outcome)), "{:?}", seen.outcomes);
    eprintln!("{:?}", seen.outcomes);
    seen
}

/// The starter works out attack values and movement costs that the file also states.
fn check_against_the_tables(given: &Value, world: &World<'_>) {
    let names = &world.pack.names;
    let enemies = items(&given["enemies"]).iter().map(|enemy| &given["enemy_types"][text(&enemy["type"])]);
    for (index, unit) in items(&given["allies"]).iter().chain(enemies).enumerate() {
        let stat = |name| world.stat(Slot::new(index), names.stats.find(name).unwrap());
        assert_eq!(stat("att") + stat("weapon"), whole(&unit["att"]), "{unit}");
        assert_eq!(world.stat(Slot::new(index), StatId::HP), whole(&unit["hp"]));
        let costs = &world.pack.costs[world.role(Slot::new(index)).movement];
        for (terrain, entry) in given["movement"][text(&unit["move_type"])].as_object().unwrap() {
            let cost = costs[names.terrain.find(crate::shining_force::terrain(terrain)).unwrap().index()];
            assert_eq!(i64::from(cost), entry["cost"].as_i64().unwrap_or(0), "{terrain} for {unit}");
        }
    }
}

fn has_used(seen: &Seen, unit: &str, ability: &str) -> bool {
    seen.used.iter().any(|used| used.0 == unit && used.1.starts_with(ability))
}

#[test]
#[ignore = "needs ../shared"]
fn the_first_battle_plays() {
    let (given, pack) = load("01");
    let seen = play(&given, &pack, 300);
    assert_eq!(seen.outcomes.len(), 2, "it can be won and lost");
    assert!(has_used(&seen, "Sarah", "heal-1") && has_used(&seen, "Bowie", "medical-herb"));
    assert!((0..6).all(|slot| has_used(&seen, &format!("enemy_{slot}"), "weapon")), "every region wakes its enemies");
    assert!(seen.acted_twice.is_empty() && seen.late_arrivals.is_empty());
}

#[test]
#[ignore = "needs ../shared"]
fn the_battle_against_the_two_turn_boss_plays() {
    let (given, pack) = load("42");
    let seen = play(&given, &pack, 100);
    assert_eq!(Vec::from_iter(&seen.acted_twice), ["enemy_0"]);
    assert_eq!(Vec::from_iter(&seen.late_arrivals), ["enemy_4", "enemy_5", "enemy_6", "enemy_7"]);
    for (unit, ability) in [("enemy_0", "demon-1"), ("enemy_1", "aura"), ("enemy_10", "freeze-4"), ("Kazin", "blaze")] {
        assert!(has_used(&seen, unit, ability), "{unit} never used {ability}");
    }
    assert!(seen.used.iter().any(|used| used.0.starts_with("enemy") && used.1 == "muddle-2"));
    assert!(["frenzy", "sleep", "stun"].iter().all(|status| seen.statuses.contains(*status)), "{:?}", seen.statuses);
}
