//! A tiny outside game, which the tests build with `rustc`. The hero wins `skill` percent of the time.
//!
//! Each argument is `RUN=MISDEED`, or `all=MISDEED`. Each process notes its id in `pids`, and each request in `requests`.

use std::fs::File;
use std::io::{Write, stdin};
use std::process::{Command, exit};
use std::time::Duration;

fn note(file: &str, line: impl std::fmt::Display) {
    File::options().create(true).append(true).open(file).unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
}

fn number(request: &str, key: &str) -> Option<u64> {
    request.split_once(&format!("\"{key}\":"))?.1.split([',', '}']).next()?.parse().ok()
}

fn main() {
    let arguments = Vec::from_iter(std::env::args());
    let hang = || std::thread::sleep(Duration::from_secs(300));
    note("pids", std::process::id());
    if arguments.iter().any(|argument| argument == "helper") {
        return hang();
    }
    if arguments.iter().any(|argument| argument == "with-helper") {
        note("pids", Command::new(&arguments[0]).arg("helper").spawn().unwrap().id());
    }
    for request in stdin().lines().map(Result::unwrap) {
        note("requests", &request);
        let (run, seed) = (number(&request, "run").unwrap(), number(&request, "seed").unwrap());
        let mut orders = arguments.iter().filter_map(|argument| argument.split_once('='));
        let misdeed = orders.find(|(when, _)| *when == "all" || *when == run.to_string()).map(|order| order.1);
        let outcome = if seed % 100 < number(&request, "skill").unwrap_or(50) { "win" } else { "loss" };
        let (rounds, gold, hurt) = (seed % 7 + 1, (seed % 1000) as f64 / 7.0, seed % 3 == 0);
        let waves = number(&request, "cycles").map_or("null".to_owned(), |cycles| (seed % cycles).to_string());
        let figures = format!(r#"{{"rounds": {rounds}, "gold": {gold}, "hurt_rate": {hurt}, "waves_cleared": {waves}}}"#);
        let reply = format!(r#"{{"run": {run}, "outcome": "{outcome}", "figures": {figures}}}"#);
        match misdeed {
            Some("crash") => exit(3),
            Some("hang") => hang(),
            Some("chatter") => println!("Loading \x1b[31mlevel..."),
            Some("flood") => print!("{}", "x".repeat(3 << 20)),
            Some("twice") => println!("{reply}\n{reply}"),
            Some("once") => return println!("{reply}"),
            Some("windows") => print!("\u{FEFF}{reply}\r\n\r\n"),
            Some("file") => println!("{}", std::fs::read_to_string("reply").unwrap()),
            _ => println!("{reply}"),
        }
    }
    if arguments.iter().any(|argument| argument == "linger") {
        hang();
    }
}
