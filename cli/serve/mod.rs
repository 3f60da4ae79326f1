//! The engine's API for games, as JSON Lines: one reply to each request, whatever the request.

mod request;
mod server;

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use serde::Serialize;
use serde_json::Value;
use tiltyard_sim::embed::Game;

use self::request::Failure;
use self::server::{Answer, Server};
use crate::output::write_json;

/// The longest request. A save makes the longest ones.
const MAX_REQUEST_BYTES: u64 = 16 << 20;
const BUFFER_BYTES: usize = 64 << 10;

#[derive(Serialize)]
struct Reply<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    ok: bool,
    #[serde(flatten)]
    answer: Option<Answer<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Failure>,
}

pub fn run(game: Game, input: impl Read, out: impl Write) -> io::Result<()> {
    let (mut input, mut out) =
        (BufReader::with_capacity(BUFFER_BYTES, input), BufWriter::with_capacity(BUFFER_BYTES, out));
    let (mut server, mut line) = (Server::new(game), Vec::new());
    loop {
        // A client that sends many requests at once gets its replies at once.
        if !input.buffer().contains(&b'\n') {
            out.flush()?;
        }
        line.clear();
        let (id, request) = match input.by_ref().take(MAX_REQUEST_BYTES).read_until(b'\n', &mut line)? as u64 {
            0 => return Ok(()),
            MAX_REQUEST_BYTES if !line.ends_with(b"\n") => {
                input.skip_until(b'\n')?;
                (None, Err(Failure::bad_request(format!("a request may have at most {} MiB", MAX_REQUEST_BYTES >> 20))))
            }
            _ if line.trim_ascii().is_empty() => continue,
            _ => request::parse(&line),
        };
        let reply = match request.and_then(|request| server.answer(request)) {
            Ok(answer) => Reply { id, ok: true, answer: Some(answer), error: None },
            Err(failure) => Reply { id, ok: false, answer: None, error: Some(failure) },
        };
        write_json(&mut out, &reply)?;
    }
}
