//! The example game plays as its description says.

use std::fs;
use std::path::Path;

use tiltyard_sim::{Battle, Outcome, Pack, SeededDice};

use crate::support::Log;

const RUNS: u64 = 200;

fn campaign() -> Pack {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/campaign");
    let content = fs::read_dir(root.join("content")).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| (path.display().to_string(), fs::read_to_string(path).unwrap());
    let files = Vec::from_iter([root.join("tiltyard.json")].into_iter().chain(content).map(read));
    tiltyard_sim::load::load(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text)))).unwrap().1
}

#[test]
fn each_encounter_is_a_fair_fight_that_shows_its_feature() {
    let pack = campaign();
    for (id, features) in [
        ("toll_bridge", ["poacher leaderless = 1", "rider_1 appears", "friar uses mend"]),
        ("mirror_fen", ["slimelet#", "uses mirror", "gets poison"]),
        ("wolf_moor", ["wolf#5 appears", "wolf#19 appears", "warden uses tonic"]),
        ("belfry", ["enters phase 0", "enters phase 1", "enters phase 2"]),
    ] {
        let (mut outcomes, mut unseen) = (Vec::new(), Vec::from(features));
        for run in 0..RUNS {
            let encounter = pack.names.encounters.find(id).unwrap();
            let mut battle = Battle::new(&pack, encounter, SeededDice::new(1, run), Log::default());
            outcomes.push(battle.play().unwrap());
            let events = battle.watcher.take();
            unseen.retain(|feature| !events.contains(feature));
        }
        let share = |outcome| outcomes.iter().filter(|&&ended| ended == outcome).count() as f64 / RUNS as f64;
        assert_eq!(unseen, [""; 0], "{id}");
        assert!((0.5..0.98).contains(&share(Outcome::Win)), "{id} is won in {} of runs", share(Outcome::Win));
        assert_eq!(share(Outcome::Win) + share(Outcome::Loss), 1.0, "{id}");
    }
}
