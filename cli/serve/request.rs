//! What a client may ask.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tiltyard_sim::embed::{self, Command, Pos, Side};

/// Beside the codes of [`embed::Error`]. These are the protocol's own, and no diagnostics.
const BAD_REQUEST: &str = "bad-request";

/// Variants without fields have braces, so that they too refuse unknown keys.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    List {},
    Start(Start),
    Commands { to: Option<Pos> },
    Apply { command: Command },
    Act {},
    Advance { ticks: Option<u64> },
    State {},
    Board {},
    Ranges { unit: String, ability: Option<String> },
    Path { unit: String, to: Pos },
    Odds { command: Command },
    Save {},
    Restore { save: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub encounter: Option<String>,
    pub level: Option<String>,
    pub seed: Option<u64>,
    pub run: Option<u64>,
    pub sides: Option<Vec<Side>>,
    pub player: Option<String>,
    pub cycles: Option<u32>,
}

#[derive(Serialize)]
pub struct Failure {
    pub code: &'static str,
    pub message: String,
}

impl Failure {
    pub fn bad_request(message: impl ToString) -> Self {
        Self { code: BAD_REQUEST, message: message.to_string() }
    }
}

impl From<embed::Error> for Failure {
    fn from(error: embed::Error) -> Self {
        Self { code: error.code(), message: error.to_string() }
    }
}

/// A line's `id`, if it has one, and its request.
pub fn parse(line: &[u8]) -> (Option<Value>, Result<Request, Failure>) {
    // .NET's writers begin with a byte-order mark.
    let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
    match serde_json::from_slice::<Map<String, Value>>(line.trim_ascii_end()) {
        Ok(mut members) => {
            let id = members.remove("id");
            let mut request = Value::Object(members);
            make_whole(&mut request);
            (id, serde_json::from_value(request).map_err(Failure::bad_request))
        }
        Err(error) => (None, Err(Failure::bad_request(format!("the line is not a JSON object: {error}")))),
    }
}

/// Godot and GameMaker read every number as a float, and so send 3 back as 3.0.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(members) => members.values_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            if let Some(float) = number.as_f64().filter(|&float| float as i64 as f64 == float) {
                *number = (float as i64).into();
            }
        }
        _ => {}
    }
}
