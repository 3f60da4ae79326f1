//! `tiltyard schema`.

use std::io::{self, Write};

use crate::Verdict;
use crate::schemas::Kind;

/// Print a JSON Schema, with which editors complete and explain every key
#[derive(clap::Args)]
#[command(after_help = "Example:
  tiltyard schema > schemas/pack.schema.json")]
pub struct Args {
    /// Which kind of file the schema is for
    #[arg(value_enum, default_value_t)]
    kind: Kind,
}

pub fn run(args: Args) -> anyhow::Result<Verdict> {
    io::stdout().write_all(args.kind.text().as_bytes())?;
    Ok(Verdict::Sound)
}
