//! Distances, sight and regions on each kind of grid.

use proptest::prelude::*;
use tiltyard_sim::grid::{Grid, Polygon, Pos, Range};

use crate::{GRIDS, seeded};

fn grid() -> impl Strategy<Value = Grid> {
    let kinds = prop::sample::select(GRIDS.to_vec()).prop_map(|kind| serde_json::from_value(kind.into()).unwrap());
    kinds.prop_map(|kind| Grid { kind, width: 13, height: 11 })
}

fn tile() -> impl Strategy<Value = Pos> {
    (0..13, 0..11).prop_map(|(x, y)| Pos::new(x, y))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_ring_is_the_tiles_at_those_distances(grid in grid(), centre in tile(), low in 0..9, extra in 0..9) {
        let range = Range { low, high: low + extra };
        let expected = grid.tiles().filter(|&pos| (low..=range.high).contains(&grid.distance(centre, pos)));
        prop_assert_eq!(Vec::from_iter(grid.ring(centre, range)), Vec::from_iter(expected));
    }

    #[test]
    fn neighbours_are_the_tiles_at_distance_one(grid in grid(), centre in tile()) {
        let neighbours = grid.neighbours(centre).filter(|&pos| grid.contains(pos));
        prop_assert_eq!(Vec::from_iter(neighbours), Vec::from_iter(grid.ring(centre, Range::ADJACENT)));
    }

    #[test]
    fn sight_is_symmetric_and_walls_stop_it(grid in grid(), a in tile(), b in tile(), walls in prop::collection::vec(tile(), 0..30)) {
        let is_wall = |pos| walls.contains(&pos);
        prop_assert_eq!(grid.sees(a, b, is_wall), grid.sees(b, a, is_wall));
        prop_assert!(grid.sees(a, b, |pos| pos == a || pos == b));
        prop_assert!(grid.distance(a, b) <= 2 || !grid.sees(a, b, |_| true));
    }

    #[test]
    fn a_push_goes_away_one_step_at_a_time(grid in grid(), from in tile(), through in tile()) {
        prop_assume!(from != through);
        let path = Vec::from_iter([through].into_iter().chain(grid.beyond(from, through).take(8)));
        for pair in path.windows(2) {
            prop_assert_eq!(grid.distance(pair[0], pair[1]), 1);
            prop_assert!(grid.distance(from, pair[1]) > grid.distance(from, pair[0]));
        }
    }
}

#[test]
fn a_polygon_holds_its_edges_and_may_be_concave() {
    let polygon = Polygon::new([(0, 0), (6, 0), (3, 2), (6, 4), (0, 4)].map(|(x, y)| Pos::new(x, y)).to_vec());
    let row = |y| String::from_iter((0..8).map(|x| if polygon.contains(Pos::new(x, y)) { '#' } else { '.' }));
    assert_eq!([0, 1, 2, 3, 4, 5].map(row), ["#######.", "#####...", "####....", "#####...", "#######.", "........"]);
}
