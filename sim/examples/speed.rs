//! Times the calls that a game makes, on the first encounter of a pack in one file. `benches/serve.py` runs it.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use tiltyard_sim::embed::{Game, Setup};

const PATIENCE: Duration = Duration::from_millis(200);

fn time<T>(job: &str, mut work: impl FnMut() -> T) {
    let (began, mut calls) = (Instant::now(), 0);
    while began.elapsed() < PATIENCE {
        black_box(work());
        calls += 1;
    }
    println!("{job}: {:.1?} a call", began.elapsed() / calls);
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::fs::read_to_string(std::env::args().nth(1).ok_or("name a tiltyard.json")?)?;
    let files = [("tiltyard.json", text.as_str())];
    let game = Game::load(&files)?;
    let encounter = game.encounters().next().ok_or("the pack has no encounter")?;
    let start = |run| game.start_encounter(encounter, Setup { run, ..Setup::default() }).expect("it is the pack's own");
    let (mut fight, mut run) = (start(0), 0);
    let save = fight.save();
    time("load", || Game::load(&files));
    time("start", || start(0));
    time("commands", || fight.commands());
    time("save", || fight.save());
    time("restore", || game.restore(&save));
    time("act, with the enemy's turns and all events", || {
        if fight.act().is_err() {
            run += 1;
            fight = start(run);
        }
        fight.events()
    });
    Ok(())
}
