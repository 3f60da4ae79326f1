//! A replay is the very run that the batch played.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::lines;
use crate::support::{run, seeded};

/// One run, as `replay` tells it and as the batch counts it.
struct Compared {
    events: Vec<Value>,
    /// The batch's report on the runs up to and with it, and on those before it.
    batches: [Value; 2],
    number: u64,
}

impl Compared {
    fn new([command, noun, pack, id]: [&str; 4], number: u64, options: &[&str]) -> Self {
        let call = |words: &[&str]| {
            run(&[words, &[pack, &format!("--{noun}"), id, "--format=json"], options].concat()).expect(0)
        };
        let batch = |runs: u64| match runs {
            0 => Value::Null,
            runs => call(&[command, &format!("--runs={runs}")]).json()[format!("{noun}s")][id].take(),
        };
        let events = lines(&call(&["replay", &format!("--run={number}"), "--board=never"]));
        Self { events, batches: [batch(number + 1), batch(number)], number }
    }

    fn result(&self) -> &Value {
        self.events.last().unwrap()
    }

    fn all(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.events.iter().filter(move |event| event["event"] == kind)
    }

    /// What the run added to the total behind a mean.
    fn added(&self, mean: &str) -> i64 {
        let total =
            |batch: &Value, runs: u64| batch.pointer(mean).and_then(Value::as_f64).map(|mean| mean * runs as f64);
        (total(&self.batches[0], self.number + 1).unwrap() - total(&self.batches[1], self.number).unwrap_or(0.0))
            .round() as i64
    }

    fn assert_outcome_and_turns(&self) {
        let outcome = self.result()["outcome"].as_str().unwrap();
        let [after, before] = self.batches.each_ref().map(|batch| batch["outcomes"][outcome].as_u64().unwrap_or(0));
        assert_eq!(after, before + 1, "{outcome}");
        assert_eq!(self.result()["turns"], self.added("/turns/mean"));
        assert_eq!(self.all("turn_began").count() as i64, self.added("/turns/mean"));
    }

    fn assert_battle(&self) {
        self.assert_outcome_and_turns();
        assert_eq!(self.result()["rounds"], self.added("/rounds/mean"));
        for (id, fate) in self.result()["units"].as_object().unwrap() {
            let damage = |role: &str| -> i64 {
                self.all("damaged").filter(|blow| blow[role] == **id).map(|blow| blow["amount"].as_i64().unwrap()).sum()
            };
            let told = [
                fate["died"].as_bool().unwrap().into(),
                fate["hp_left"].as_i64().unwrap(),
                damage("source"),
                damage("unit"),
            ];
            let counted = ["death_rate", "hp_left/mean", "damage_dealt/mean", "damage_taken/mean"];
            assert_eq!(told, counted.map(|figure| self.added(&format!("/units/{id}/{figure}"))), "{id}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(8, 1))]

    #[test]
    fn with_any_seed_player_and_values(
        number in 0..12u64,
        seed in any::<u64>(),
        player in select(&["scripted", "novice"]),
        attack in 5..16,
    ) {
        let options = ["--seed", &seed.to_string(), "--player", player, "--set", &format!("units.goblin.stats.atk={attack}")];
        Compared::new(["battle", "encounter", "fixtures/ford", "ford"], number, &options).assert_battle();
    }

    #[test]
    fn with_scripts_statuses_and_summons(
        id in select(&["toll_bridge", "mirror_fen", "wolf_moor", "belfry"]),
        number in 0..6u64,
        seed in any::<u64>(),
    ) {
        Compared::new(["battle", "encounter", "fixtures/campaign", id], number, &["--seed", &seed.to_string()]).assert_battle();
    }

    #[test]
    fn with_a_squad(
        id in select(&["discovery", "punishing", "perimeter", "roles"]),
        player in select(&["sneak", "fight"]),
        number in 0..3u64,
        seed in any::<u64>(),
    ) {
        let options = ["--seed", &seed.to_string(), "--player", player];
        Compared::new(["battle", "encounter", "fixtures/trench", id], number, &options).assert_battle();
    }

    #[test]
    fn in_a_level(number in 0..3u64, seed in any::<u64>(), cycles in 1..3u32) {
        let options = ["--seed", &seed.to_string(), "--cycles", &cycles.to_string()];
        let compared = Compared::new(["waves", "level", "fixtures/road", "salt_road"], number, &options);
        compared.assert_outcome_and_turns();
        assert_eq!(compared.all("wave_cleared").count() as i64, compared.added("/waves_cleared/mean"));
    }
}

#[test]
fn with_a_player_that_looks_ahead() {
    let options = ["--player=expert"];
    let compared = Compared::new(["battle", "encounter", "cli/starters/basic", "ambush"], 0, &options);
    compared.assert_battle();
    assert!(compared.all("overruled").count() > 0);
}
