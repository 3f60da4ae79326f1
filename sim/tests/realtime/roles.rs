//! How a squad shares out its roles.

use insta::assert_snapshot;
use serde_json::{Value, json};
use tiltyard_sim::Pack;
use tiltyard_sim::ids::Slot;

use crate::squads::{arena, bot, walks_to};
use crate::support::merge;
use crate::timeline::{battle, finish};

/// Three bots that see all around. They cannot walk unless a test lets them.
fn squad(roles: Value, over: Value) -> Pack {
    let mut squad = json!({"system": "roles", "memory": 8, "roles": {
        "distance": 3, "swap_margin": 99, "score": "facing", "points": [{"at": [9, 0], "facing": 180}],
    }});
    let mut placed = json!({
        "rows": [".........."],
        "units": {"bot": {"stats": {"sight": 20, "cone": 360, "move": 0}}},
        "player": {"hero": [0, 0]},
        "enemy": {"far": bot(8, 0, 0), "middle": bot(4, 0, 0), "near": bot(2, 0, 0)},
    });
    merge(&mut squad["roles"], roles);
    merge(&mut placed, over);
    arena(squad, placed)
}

fn without(lines: String, words: &[&str]) -> String {
    let kept = |line: &str| {
        Vec::from_iter(line.split("; ").filter(|what| !words.iter().any(|word| what.contains(word)))).join("; ")
    };
    let lines = lines.lines().filter_map(|line| line.split_once(": ").map(|(when, what)| (when, kept(what))));
    Vec::from_iter(lines.filter(|line| !line.1.is_empty()).map(|(when, what)| format!("{when}: {what}"))).join("\n")
}

#[test]
fn roles_go_by_priority_so_that_a_lone_survivor_is_control() {
    let over = json!({
        "rounds": 3,
        "abilities": {"bow": {"target": "enemy", "range": [1, 9], "wind_up": 1, "effects": [{"damage": 10}]}},
        "units": {"hero": {"attack": "bow", "ai": "fight"}},
    });
    assert_snapshot!(without(finish(battle(&squad(json!({}), over), &[])), &["hero", "loses"]), @"
    0: Combat; far to Chase; middle to Chase; near to Chase; middle to Control; near to Attack; far to Position
    1: near dies; far to Attack
    14: middle dies; far to Control
    27: far dies; win
    ");
}

#[test]
fn control_closes_to_its_distance_attack_rushes_and_position_takes_its_point() {
    let over = json!({
        "rows": vec![".........."; 3],
        "rounds": 2,
        "abilities": {"gun": {"target": "enemy", "range": [1, 20], "effects": []}},
        "ai": {"alarmed": [{"do": "use", "ability": "gun", "move": 0, "when": "self.duty.control"}, {"do": "hold"}]},
        "units": {"bot": {"abilities": ["gun"], "stats": {"move": 3}}},
        "enemy": {"far": bot(8, 0, 0), "middle": bot(5, 0, 0), "near": bot(0, 2, 0)},
    });
    let roles = json!({"suits": {"control": "self.x == 5"}});
    assert_snapshot!(without(finish(battle(&squad(roles, over), &[])), &["spots", "Chase"]), @"
    0: Combat; middle to Control; near to Attack; far to Position; far moves to [9, 0]; middle moves to [4, 0]; near moves to [0, 1]
    4: middle moves to [3, 0]
    8: middle uses gun on hero
    20: middle uses gun on hero
    ");
}

#[test]
fn position_never_stops_scoring_its_points() {
    let roles = json!({
        "priority": ["position"],
        "score": "2 * facing - distance / 10 - distance(tile, self) / 100 - distance(tile, exit) / 1000",
        "points": [{"at": [3, 2], "facing": 180}, {"at": [4, 2], "facing": 0}, {"at": [9, 2], "facing": 180}],
    });
    let pack = squad(
        roles,
        json!({
            "rows": vec![".........."; 3],
            "rounds": 4,
            "ai": {"cross": walks_to(9, 0)},
            "encounter": {"objectives": {"reach": {"to": [9, 0]}}},
            "player": {"hero": {"at": [0, 0], "ai": "cross"}},
            "enemy": {"far": bot(5, 2, 0), "middle": null, "near": null},
        }),
    );
    let (mut battle, mut posts) = (battle(&pack, &[]), Vec::new());
    while let tiltyard_sim::Next::Turn(unit) = battle.advance().unwrap() {
        let world = battle.world();
        posts.extend(
            (unit.slot == Slot(1))
                .then(|| format!("hero {}, post {}", world.unit(Slot(0)).at, world.unit(Slot(1)).post)),
        );
        battle.act();
    }
    assert_snapshot!(posts.join("\n"), @"
    hero [1, 0], post [3, 2]
    hero [2, 0], post [9, 2]
    hero [4, 0], post [9, 2]
    hero [5, 0], post [9, 2]
    hero [7, 0], post [4, 2]
    hero [8, 0], post [4, 2]
    ");
}

#[test]
fn a_position_bot_that_the_hero_runs_up_to_swaps_unless_a_knob_forbids_it() {
    let knobs = [json!({"swap_margin": 0}), json!({"swap_margin": 4}), json!({"swap_margin": 0, "swap_cooldown": 36})];
    let swaps = knobs.map(|mut roles| {
        merge(&mut roles, json!({"priority": ["attack", "position"]}));
        let over = json!({
            "rows": vec![".........."; 3],
            "rounds": 4,
            "ai": {"cross": walks_to(9, 0)},
            "player": {"hero": {"at": [0, 0], "ai": "cross"}},
            "enemy": {"far": bot(9, 2, 0), "middle": null, "near": bot(0, 2, 0)},
        });
        without(finish(battle(&squad(roles, over), &[])), &["hero", "Chase", "Combat"])
    });
    assert_snapshot!(swaps.join("\n\n"), @"
    0: near to Attack; far to Position
    18: far swaps with near; far to Attack; near to Position

    0: near to Attack; far to Position
    24: far swaps with near; far to Attack; near to Position

    0: near to Attack; far to Position
    36: far swaps with near; far to Attack; near to Position
    ");
}

#[test]
fn only_an_attack_bot_tells_the_squad_where_an_unseen_hero_is() {
    let last_known = ["attack", "control"].map(|role| {
        let over = json!({
            "rows": ["...", ".##", ".##", ".##", ".##", ".##"],
            "rounds": 2,
            "ai": {"hide": walks_to(0, 5)},
            "player": {"hero": {"at": [0, 0], "ai": "hide"}},
            "enemy": {"far": null, "middle": null},
        });
        let pack = squad(json!({"priority": [role], "points": [], "swap_margin": 0}), over);
        let mut battle = battle(&pack, &[]);
        while battle.state().hunt.alert != tiltyard_sim::state::Alert::Search {
            battle.advance().unwrap();
            battle.act();
        }
        format!("{role}: last known at {} by tick {}", battle.state().hunt.last_seen, battle.world().now())
    });
    assert_snapshot!(last_known.join("\n"), @"
    attack: last known at [0, 3] by tick 12
    control: last known at [0, 1] by tick 12
    ");
}
