//! The line that asks for a run, and the line that answers.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tiltyard_sim::SeededDice;

use super::game::Version;
use super::limits::{MAX_FIGURE, MAX_NAME_BYTES};
use super::report::FAILURES;
use crate::runner::Case;
use crate::tally::Kind;

/// The figures that are counted value by value, and so have percentiles.
pub const COUNTS: [&str; 2] = ["rounds", "waves_cleared"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Win,
    Loss,
    Draw,
    Timeout,
    Runaway,
    Stalled,
}

/// Each outcome, its figure, and how a report says it.
pub const OUTCOMES: [(Outcome, &str, &str); 6] = [
    (Outcome::Win, "win_rate", "won"),
    (Outcome::Loss, "loss_rate", "lost"),
    (Outcome::Draw, "draw_rate", "drawn"),
    (Outcome::Timeout, "timeout_rate", "timed out"),
    (Outcome::Runaway, "runaway_rate", "ran away"),
    (Outcome::Stalled, "stall_rate", "stalled"),
];

pub enum Reply {
    Played {
        outcome: Outcome,
        figures: Vec<(String, Kind, i64)>,
    },
    /// The game says that it cannot play this at all.
    Refused(String),
}

/// The game's seed for one run. It has 31 bits, to fit any language's integers, and no two runs of a batch share one.
pub fn seed_of(batch: u64, run: u64) -> u32 {
    const MASK: u32 = u32::MAX >> 1;
    // Each step can be undone, so different runs stay different. Mixing helps games whose generators are weak.
    let mix = |bits: u32, odd: &u32| (bits ^ bits >> 15).wrapping_mul(*odd) & MASK;
    let start = u64::from(SeededDice::new(batch, 0)).wrapping_add(run) as u32 & MASK;
    [0x2c1b_3c6d, 0x297a_2d39, 1].iter().fold(start, mix)
}

/// `noun` is `encounter` or `level`.
pub fn request(noun: &str, case: &Case<Version>, run: u64, cycles: Option<u32>) -> String {
    let mut request = json!({
        noun: case.id, "run": run, "seed": seed_of(case.seed, run), "player": case.player, "values": case.version.values
    });
    cycles.into_iter().for_each(|cycles| request["cycles"] = cycles.into());
    case.version.pack.iter().for_each(|folder| request["pack"] = folder.as_str().into());
    request.to_string()
}

/// The error says what is wrong in words that hold nothing of this one line, so that like faults are counted together.
pub fn read(line: &[u8], run: u64, needed: Option<&str>) -> Result<Reply, String> {
    let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
    let mut reply: Map<String, Value> = serde_json::from_slice(line)
        .map_err(|_| "the line is not a JSON object; a log belongs on standard error".to_owned())?;
    let mut take = |key: &str| reply.remove(key).filter(|value| !value.is_null());
    if let Some(error) = take("error") {
        return Ok(Reply::Refused(error.as_str().map_or_else(|| error.to_string(), str::to_owned)));
    }
    if take("run").and_then(|echo| echo.as_f64()) != Some(run as f64) {
        return Err("the reply does not repeat the request's `run`".to_owned());
    }
    let outcome = take("outcome").and_then(|outcome| Outcome::deserialize(outcome).ok());
    let outcome = outcome.ok_or("`outcome` is not win, loss, draw, timeout, runaway or stalled")?;
    let figures = match take("figures") {
        Some(Value::Object(figures)) => figures,
        // This is how Lua and PHP write an empty table.
        Some(Value::Array(items)) if items.is_empty() => Map::new(),
        None => Map::new(),
        Some(_) => return Err("`figures` is not an object".to_owned()),
    };
    if !reply.is_empty() {
        return Err("the reply has a key other than `run`, `outcome` and `figures`".to_owned());
    }
    if let Some(name) = needed.filter(|&name| figures.get(name).is_none_or(Value::is_null)) {
        return Err(format!("`figures` lacks `{name}`"));
    }
    let given = figures.into_iter().filter(|(_, value)| !value.is_null());
    Ok(Reply::Played { outcome, figures: given.map(|(name, value)| figure(name, &value)).collect::<Result<_, _>>()? })
}

/// A figure's name decides its kind, which is thus the same in every run and every shard.
fn figure(name: String, value: &Value) -> Result<(String, Kind, i64), String> {
    let is_word = |letter: char| letter.is_alphanumeric() || "_.-#".contains(letter);
    if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_word) || name.len() > MAX_NAME_BYTES {
        return Err("a figure's name is not a letter followed by letters, digits, `_`, `-` and `.`".to_owned());
    }
    if OUTCOMES.iter().any(|&(_, rate, _)| rate == name) {
        return Err(format!("`{name}` comes from `outcome`, and cannot be a figure"));
    }
    if FAILURES.iter().any(|&(_, rate, _)| rate == name) {
        return Err(format!("`{name}` counts the runs that fail, and cannot be a figure"));
    }
    let number = value.as_f64().or(value.as_bool().map(f64::from)).filter(|number| number.abs() <= MAX_FIGURE);
    let (kind, number, wanted) = if name.ends_with("_rate") {
        (Kind::Rate, number.filter(|&number| number == 0.0 || number == 1.0), "true or false")
    } else if COUNTS.contains(&name.as_str()) {
        (Kind::Spread, number.filter(|&number| number >= 0.0 && number.fract() == 0.0), "a count")
    } else {
        (Kind::Fixed, number, "a number within a billion of 0")
    };
    let number = number.ok_or_else(|| format!("the figure `{name}` is not {wanted}"))?;
    Ok((name, kind, (number * kind.unit()).round() as i64))
}
