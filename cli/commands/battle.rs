//! `tiltyard battle`.

use anyhow::Result;

use super::slips;
use crate::runner::battles::Battles;
use crate::runner::outside;
use crate::{Verdict, experiment, pack};

/// Play each encounter many times, and see who wins and who dies
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard battle
  tiltyard battle --encounter ambush --runs 100000 --set units.goblin.stats.atk=12
  tiltyard battle --player novice,scripted,expert
  tiltyard battle --vary units.goblin.stats.atk=8..14 --format csv
  tiltyard battle --against ../main --precision 0.005
  tiltyard battle --engine './my-game --headless' --encounter bridge")]
pub struct Args {
    #[command(flatten)]
    pack: pack::Args,

    /// Play only this encounter. Repeat it, or use commas, for more
    #[arg(long, short, value_name = "ID", value_delimiter = ',')]
    encounter: Vec<String>,

    /// Show how often each AI action was tried, how often it won, and why it failed
    #[arg(long, conflicts_with = "engine")]
    ai: bool,

    #[command(flatten)]
    experiment: experiment::Args,

    #[command(flatten)]
    engine: outside::Args,
}

pub fn run(args: Args) -> Result<Verdict> {
    slips::ensure_is_no_id(args.pack.pack.as_deref())?;
    if let Some(engine) = args.engine.encounters() {
        return args.experiment.run_outside(&engine, &args.pack, &args.encounter);
    }
    args.experiment.run_pack(&Battles { ai: args.ai }, &args.pack, &args.encounter)
}
