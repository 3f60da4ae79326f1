//! `tiltyard completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::Verdict;

/// Print a script with which a shell completes commands and options
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard completions bash > ~/.local/share/bash-completion/completions/tiltyard
  tiltyard completions powershell >> $PROFILE")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<Verdict> {
    // `generate` panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tiltyard", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Verdict::Sound)
}
