//! `tiltyard play`.

use std::io::{IsTerminal, stdin, stdout};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use tiltyard_sim::embed::{Game, Status};

use super::slips;
use crate::diagnostics::Format;
use crate::experiment::DEFAULT_SEED;
use crate::pack::lookup;
use crate::play::{self, Record, Sitting};
use crate::{Verdict, pack};

/// Play an encounter yourself, against the real AI
///
/// In a terminal it is played with the arrow keys. With piped input or --lines, each line is a command: `help` lists
/// them.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard play
  tiltyard play --encounter ambush --save my-game.json
  tiltyard play --resume my-game.json --set units.goblin.stats.atk=12
  echo 'move 2,2' | tiltyard play")]
pub struct Args {
    #[command(flatten)]
    pack: pack::Args,

    /// The encounter to play [default: the pack's only one]
    #[arg(long, short, value_name = "ID")]
    encounter: Option<String>,

    /// Which dice to use. A run of a seed is always the same
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,

    /// Take the dice of this run of `tiltyard battle`
    #[arg(long, value_name = "N", default_value_t = 0)]
    run: u64,

    /// Keep your commands in this file as you go
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Play the commands that --save kept, and go on from there
    #[arg(long, alias = "replay", value_name = "FILE", conflicts_with_all = ["encounter", "seed", "run"])]
    resume: Option<PathBuf>,

    /// Type commands line by line, even in a terminal
    #[arg(long)]
    lines: bool,
}

pub fn run(args: Args) -> Result<Verdict> {
    slips::ensure_is_no_id(args.pack.pack.as_deref())?;
    let Some(loaded) = args.pack.load_or_report(Format::Text)? else { return Ok(Verdict::Faulty) };
    let game = loaded.into_game();
    if let Some(file) = args.save.as_ref().filter(|file| file.is_file()) {
        let is_resumed =
            args.resume.as_ref().is_some_and(|other| other.canonicalize().ok() == file.canonicalize().ok());
        ensure!(is_resumed, "{0} exists; add `--resume {0}` to go on from it, or save elsewhere", file.display());
    }
    let record = match &args.resume {
        Some(file) => Record::read(file)?,
        None => Record::new(&game, args.encounter.map_or_else(|| only_encounter(&game), Ok)?, args.seed, args.run),
    };
    let mut sitting = Sitting::new(&game, record, args.save)?;
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if stdin().is_terminal() && stdout().is_terminal() && !args.lines && !is_dumb {
        play::with_keys(&mut sitting)?;
    } else {
        play::with_lines(&mut sitting)?;
    }
    Ok(if matches!(sitting.fight.status(), Status::Fault { .. }) { Verdict::Faulty } else { Verdict::Sound })
}

fn only_encounter(game: &Game) -> Result<String> {
    match Vec::from_iter(game.encounters())[..] {
        [] => bail!("the pack has no encounters to play"),
        [only] => Ok(only.to_owned()),
        ref several => bail!("choose among {} with --encounter", lookup::listed(several)),
    }
}
