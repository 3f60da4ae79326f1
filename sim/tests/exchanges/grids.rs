//! Grids, zones of control and sight.

use std::collections::{BTreeMap, VecDeque};

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tiltyard_sim::Battle;
use tiltyard_sim::content::GridKind;
use tiltyard_sim::grid::{Grid, Pos, Range};
use tiltyard_sim::ids::Slot;

use crate::support::{ENCOUNTER, Rolls, battle, pack, play};

const KINDS: [(&str, GridKind); 4] = [
    ("four_way", GridKind::FourWay),
    ("eight_way", GridKind::EightWay),
    ("hex", GridKind::Hex),
    ("hex_rows", GridKind::HexRows),
];

#[test]
fn distance_counts_steps_and_a_ring_holds_what_is_in_range() {
    for (_, kind) in KINDS {
        let grid = Grid { kind, width: 9, height: 8 };
        for centre in grid.tiles() {
            let (mut steps, mut queue) = (BTreeMap::from([(centre, 0)]), VecDeque::from([centre]));
            while let Some(pos) = queue.pop_front() {
                for next in grid.neighbours(pos).filter(|&next| grid.contains(next)) {
                    if !steps.contains_key(&next) {
                        steps.insert(next, steps[&pos] + 1);
                        queue.push_back(next);
                    }
                }
            }
            assert!(steps.iter().all(|(&pos, &steps)| grid.distance(centre, pos) == steps), "{kind:?} from {centre}");
            for range in (0..5).flat_map(|low| (low..7).map(move |high| Range { low, high })) {
                let expected = grid.tiles().filter(|pos| range.holds(steps[pos]));
                assert!(grid.ring(centre, range).eq(expected), "{kind:?} {range:?} around {centre}");
            }
        }
    }
}

#[test]
fn the_grid_decides_how_far_a_corner_is() {
    let first_move = |grid: &str| {
        let pack = json!({"rules": {"grid": grid}, "rows": vec!["....."; 5], "player": {"fighter": [0, 0]}, "enemy": {"foe": [4, 4]}});
        format!("{grid}: {}", Vec::from_iter(play(pack, &[]).lines().skip(1)).join(", "))
    };
    assert_snapshot!(KINDS.map(|(grid, _)| first_move(grid)).join("\n"), @"
    four_way: fighter moves to [3, 0]
    eight_way: fighter moves to [3, 3], fighter uses strike on foe, foe loses 3 hp
    hex: fighter moves to [3, 1]
    hex_rows: fighter moves to [2, 1]
    ");
}

#[test]
fn a_zone_of_control_stops_all_but_those_that_ignore_it() {
    let run = |zone: Value| {
        let pack = json!({
            "rules": {"zone_of_control": zone},
            "ai": {"fight": [{"do": "go", "to": [5, 0]}]},
            "units": {"fighter": {"stats": {"move": 5}}},
            "rows": ["......", "##.###"],
            "player": {"fighter": [0, 0]},
            "enemy": {"guard": [2, 1]},
            "rounds": 2,
        });
        Vec::from_iter(play(pack, &[]).lines().filter_map(|line| line.strip_prefix("fighter moves to "))).join(" ")
    };
    assert_eq!(run(json!({})), "[2, 0] [5, 0]");
    assert_eq!(run(json!({"ignores": "self.tags.fighter"})), "[5, 0]");
    assert_eq!(run(json!({"exerts": "self.mp > 0"})), "[5, 0]");
}

#[test]
fn a_zone_that_fails_does_so_whoever_is_watching() {
    let picky = json!({"do": "attack", "where": "target.hp < 5"});
    for (list, fails) in [(json!([picky]), false), (json!([picky, {"do": "approach"}]), true)] {
        let pack = pack(json!({
            "rules": {"zone_of_control": {"exerts": "self.hp / self.mp"}},
            "ai": {"fight": list},
            "player": {"fighter": [0, 0]}, "enemy": {"guard": [3, 0]},
        }));
        let unwatched = Battle::new(&pack, ENCOUNTER, Rolls::default(), ()).play();
        assert_eq!(unwatched.is_err(), fails);
        assert_eq!(battle(&pack, &[]).play(), unwatched);
    }
}

#[test]
fn a_shooter_steps_out_from_behind_a_wall() {
    let pack = |sight: bool| {
        json!({
            "abilities": {"strike": {"range": [1, 5], "sight": sight}},
            "rows": [".....", ".#...", ".#..."],
            "player": {"fighter": [0, 2]},
            "enemy": {"foe": [2, 0]},
        })
    };
    assert_snapshot!(play(pack(false), &[]), @"
    round 1
    fighter uses strike on foe
    foe loses 3 hp
    ");
    assert_snapshot!(play(pack(true), &[]), @"
    round 1
    fighter moves to [0, 1]
    fighter uses strike on foe
    foe loses 3 hp
    ");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sight_is_mutual_and_only_walls_block_it(kind in 0..4usize, walls in prop::collection::vec(prop::bool::weighted(0.2), 49)) {
        let grid = Grid { kind: KINDS[kind].1, width: 7, height: 7 };
        let is_wall = |pos: Pos| !grid.contains(pos) || walls[(pos.y * 7 + pos.x) as usize];
        for (a, b) in grid.tiles().flat_map(|a| grid.tiles().map(move |b| (a, b))) {
            prop_assert_eq!(grid.sees(a, b, is_wall), grid.sees(b, a, is_wall));
            prop_assert!(grid.sees(a, b, |pos| !grid.contains(pos)), "{} to {} on an open map", a, b);
        }
    }

    /// The AI's fast flood and the plain search behind `reach` are two answers to one question.
    #[test]
    fn the_ai_and_the_menus_agree_on_every_legal_move(
        kind in 0..4usize,
        points in 0..14i64,
        has_zones: bool,
        ground in prop::collection::vec(prop::sample::select(vec!['.', '.', '.', '.', 'f', '#']), 132),
        tiles in prop::sample::subsequence(Vec::from_iter(0..132usize), 9).prop_shuffle(),
    ) {
        let mut ground = ground;
        tiles.iter().for_each(|&tile| ground[tile] = '.');
        let side = |tiles: &[usize]| Value::from_iter(tiles.iter().map(|tile| (format!("u{tile}"), json!([tile % 12, tile / 12]))));
        let pack = pack(json!({
            "rules": {"grid": KINDS[kind].0, "zone_of_control": has_zones.then(|| json!({}))},
            "units": {"dummy": {"stats": {"move": points}, "ai": "fight"}},
            "rows": Vec::from_iter(ground.chunks(12).map(String::from_iter)),
            "player": side(&tiles[..4]),
            "enemy": side(&tiles[4..]),
            "rounds": 2,
        }));
        let mut battle = battle(&pack, &[]);
        for unit in (0..9).map(Slot) {
            let mut stops = Vec::new();
            battle.for_each_stop(unit, |at, cost| stops.push((at, cost)));
            let searched = battle.reach(unit).into_iter().filter(|stop| stop.can_stop).map(|stop| (stop.at, stop.cost));
            prop_assert_eq!(&stops, &Vec::from_iter(searched));
            for (at, cost) in stops {
                let (path, world) = (battle.path(unit, at).unwrap(), battle.world());
                prop_assert!(path.windows(2).all(|step| world.grid.distance(step[0], step[1]) == 1));
                prop_assert_eq!(path[1..].iter().map(|&pos| world.cost(world.role(unit).movement, pos).unwrap()).sum::<u64>(), cost);
            }
        }
        while let tiltyard_sim::Next::Turn(_) = battle.advance().unwrap() {
            let command = battle.decide().unwrap();
            prop_assert_eq!(battle.apply(command), Ok(()));
        }
    }
}
