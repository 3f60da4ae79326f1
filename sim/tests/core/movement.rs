//! The engine's several ways of finding routes, against one plain search.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use serde_json::json;
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{Slot, StatId};
use tiltyard_sim::state::World;
use tiltyard_sim::{Battle, Event, Next, SeededDice};

use crate::generator::Generator;
use crate::{FIGHT, GRIDS, compile, seeded, warm_up};

const PREFERENCES: [&str; 10] = [
    "-target.hp",
    "-walk - 9 * target.hp",
    "target.atk - walk // 30",
    "max(-walk, -60) - target.hp",
    "rand(1, 9)",
    "rand(0, 40) - walk",
    "-target.hp / target.atk",
    "-walk - 99 * target.hp / target.atk",
    "9 / (target.atk - 5)",
    "9 / (target.atk - 5) - walk",
];

fn dijkstra(
    world: &World<'_>,
    starts: impl Iterator<Item = Pos>,
    step: impl Fn(Pos, Pos, u64) -> Option<u64>,
) -> HashMap<Pos, u64> {
    let (mut costs, mut open) = (HashMap::new(), BTreeSet::from_iter(starts.map(|pos| (0, pos))));
    while let Some((cost, from)) = open.pop_first() {
        if *costs.entry(from).or_insert(cost) == cost {
            let onward = world.grid.neighbours(from).filter(|to| world.grid.contains(*to) && !costs.contains_key(to));
            open.extend(onward.filter_map(|to| Some((cost + step(from, to, cost)?, to))));
        }
    }
    costs
}

/// Where a unit can stop, in order. Only enemies with more than 8 hp have a zone of control.
fn plain_reach(world: &World<'_>, me: Slot) -> Vec<(u64, Pos)> {
    let (unit, points) = (world.unit(me), world.stat(me, StatId::MOVE) as u64);
    let enemy_at = |pos| world.occupant(pos).filter(|&other| world.unit(other).side != unit.side);
    let has_zone = |pos| enemy_at(pos).is_some_and(|enemy| world.stat(enemy, StatId::HP) > 8);
    let halts =
        |pos| world.pack.rules.zone_of_control.is_some() && pos != unit.at && world.grid.neighbours(pos).any(has_zone);
    let costs = dijkstra(world, [unit.at].into_iter(), |from, to, spent| {
        world
            .cost(world.role(me).movement, to)
            .filter(|cost| spent + cost <= points && enemy_at(to).is_none() && !halts(from))
    });
    let stops = costs.into_iter().filter(|&(pos, _)| world.occupant(pos).is_none_or(|other| other == me));
    Vec::from_iter(BTreeSet::from_iter(stops.map(|(pos, cost)| (cost, pos))))
}

/// From each tile, the cost of getting an enemy into range.
fn plain_walks(world: &World<'_>, me: Slot, enemy: Slot, around_units: bool) -> HashMap<Pos, u64> {
    let is_clear = |pos| !around_units || world.occupant(pos).is_none_or(|other| other == me);
    let cost = |pos| world.cost(world.role(me).movement, pos).filter(|_| is_clear(pos));
    let ends = world.grid.ring(world.unit(enemy).at, world.pack.ranges[world.role(me).attack_range]);
    dijkstra(world, ends.filter(|&pos| cost(pos).is_some()), |from, to, _| cost(to).and(cost(from)))
}

fn plain_approach(world: &World<'_>, me: Slot, detour: Option<u64>) -> Pos {
    let (at, stops) = (world.unit(me).at, plain_reach(world, me));
    let best_stop = |walks: &HashMap<Pos, u64>| {
        stops.iter().filter_map(|stop| Some((*walks.get(&stop.1)?, stop.1))).min_by_key(|stop| stop.0)
    };
    let fields =
        world.camp(world.unit(me).side.hostile_camp()).map(|enemy| (enemy, plain_walks(world, me, enemy, false)));
    let Some((enemy, walks)) = fields.filter(|(_, walks)| walks.contains_key(&at)).min_by_key(|(_, walks)| walks[&at])
    else {
        return at;
    };
    let direct = best_stop(&walks).unwrap();
    let around = detour
        .and_then(|detour| best_stop(&plain_walks(world, me, enemy, true)).filter(|stop| stop.0 <= direct.0 + detour));
    around.unwrap_or(direct).1
}

fn assert_approaches_plainly(mut pack: serde_json::Value, grid: usize, detour: Option<u64>, is_warm: bool) {
    pack["rules"]["grid"] = GRIDS[grid].into();
    for list in pack["ai"].as_object_mut().unwrap().values_mut() {
        *list = json!([{"do": "approach", "detour": detour}]);
    }
    let pack = compile(pack);
    let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(0, 0), ());
    if is_warm {
        warm_up(&mut battle);
    }
    while let Next::Turn(unit) = battle.advance().unwrap()
        && battle.state().turns <= 18
    {
        assert_eq!(battle.decide().unwrap().to, plain_approach(battle.world(), unit.slot, detour));
        battle.act();
    }
}

fn assert_same_cold_and_warm(pack: serde_json::Value, runs: u64) {
    let pack = compile(pack);
    let new = |run| Battle::new(&pack, FIGHT, SeededDice::new(1, run), Vec::<Event>::new());
    let mut warm = new(0);
    warm_up(&mut warm);
    for run in 0..runs {
        warm.watcher.clear();
        warm.restart(SeededDice::new(1, run));
        let mut cold = new(run);
        assert_eq!(warm.play(), cold.play());
        assert_eq!(warm.watcher, cold.watcher);
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn reach_equals_a_plain_dijkstra(seed: u64, grid in 0..GRIDS.len(), zones: bool) {
        let mut pack = Generator::new(seed, true).pack(36);
        pack["rules"]["grid"] = GRIDS[grid].into();
        if zones {
            pack["rules"]["zone_of_control"] = json!({"exerts": "self.hp > 8"});
        }
        let pack = compile(pack);
        let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(seed, 0), ());
        while let Next::Turn(unit) = battle.advance().unwrap() && battle.state().turns < 15 {
            let (expected, mut stops) = (plain_reach(battle.world(), unit.slot), Vec::new());
            battle.for_each_stop(unit.slot, |pos, cost| stops.push((cost, pos)));
            prop_assert_eq!(&stops, &expected);
            let listed = battle.reach(unit.slot).into_iter().filter(|stop| stop.can_stop).map(|stop| (stop.cost, stop.at));
            prop_assert_eq!(&Vec::from_iter(listed), &expected);

            let (cost, farthest) = expected[expected.len() - 1];
            let (path, world) = (battle.path(unit.slot, farthest).unwrap(), battle.world());
            let steps = path[1..].iter().map(|&pos| world.cost(world.role(unit.slot).movement, pos).unwrap());
            prop_assert_eq!((path[0], steps.sum::<u64>()), (world.unit(unit.slot).at, cost));
            battle.act();
        }
    }

    #[test]
    fn approach_equals_a_plain_search(seed: u64, grid in 0..GRIDS.len(), detour in prop::option::of(0u64..20)) {
        assert_approaches_plainly(Generator::new(seed, false).pack(12), grid, detour, seed % 2 == 0);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn approach_equals_a_plain_search_on_a_map_too_large_for_fields(seed: u64, grid in 0..GRIDS.len(), detour in prop::option::of(0u64..20)) {
        assert_approaches_plainly(Generator::new(seed, false).pack_of(190, 50, 6), grid, detour, false);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// A term that is always 0 hides from the engine how the score goes with the walk, so it must find every walk.
    #[test]
    fn a_preference_chooses_as_if_every_walk_were_known(seed: u64, grid in 0..GRIDS.len(), prefer in prop::sample::select(&PREFERENCES)) {
        let mut pack = Generator::new(seed, false).pack_of(400, 24, 14);
        pack["rules"]["grid"] = GRIDS[grid].into();
        pack["encounters"]["fight"]["max_rounds"] = 2.into();
        let [bounded, full] = [prefer.to_owned(), format!("{prefer} + (walk < 0)")].map(|prefer| {
            for list in pack["ai"].as_object_mut().unwrap().values_mut() {
                *list = json!([{"do": "approach", "where": "target.atk > 3", "prefer": prefer}]);
            }
            let pack = compile(pack.clone());
            let mut battle = Battle::new(&pack, FIGHT, SeededDice::new(0, 0), Vec::<Event>::new());
            (battle.play().err().map(|fault| (fault.unit, fault.mishap)), battle.watcher)
        });
        prop_assert_eq!(bounded, full);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_battle_is_the_same_by_searches_as_by_remembered_fields(seed: u64, grid in 0..GRIDS.len()) {
        let mut pack = Generator::new(seed, false).pack_of(60, 10, 12);
        pack["rules"]["grid"] = GRIDS[grid].into();
        assert_same_cold_and_warm(pack, 1);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_few_units_move_the_same_by_precedent_as_afresh(seed: u64, grid in 0..GRIDS.len(), units in 2i64..7) {
        let mut pack = Generator::new(seed, true).pack_of(9, 7, units);
        pack["rules"]["grid"] = GRIDS[grid].into();
        assert_same_cold_and_warm(pack, 20);
    }

    #[test]
    fn dice_in_an_approach_fall_the_same_cold_and_warm(seed: u64, prefer in prop::option::of(Just("rand(1, 50) - walk"))) {
        let mut pack = Generator::new(seed, true).pack_of(14, 10, 8);
        for list in pack["ai"].as_object_mut().unwrap().values_mut() {
            *list = json!([{"do": "approach", "where": "chance(60)", "prefer": prefer}]);
        }
        assert_same_cold_and_warm(pack, 1);
    }
}
