//! `tiltyard serve`.

use anyhow::Result;

use crate::diagnostics::Format;
use crate::{Verdict, pack, serve};

/// Let another program play battles, with one line of JSON for each request and reply
///
/// Requests come on standard input and replies go to standard output, until the input ends. Each request has an `op`:
/// list, start, commands, apply, act, advance, state, board, ranges, path, odds, save or restore.
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  tiltyard serve
  {"op": "start", "encounter": "ambush", "seed": 7}
  {"op": "commands"}
  {"op": "apply", "command": {"do": "wait", "to": [2, 2]}}"#)]
pub struct Args {
    #[command(flatten)]
    pack: pack::Args,
}

pub fn run(args: Args) -> Result<Verdict> {
    let Some(loaded) = args.pack.load_or_report(Format::Json)? else { return Ok(Verdict::Faulty) };
    serve::run(loaded.into_game(), std::io::stdin().lock(), std::io::stdout().lock())?;
    Ok(Verdict::Sound)
}
