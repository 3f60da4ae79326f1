//! `tiltyard battle`.

use anyhow::Result;

use crate::runner::battles::Battles;
use crate::{Verdict, experiment, pack};

/// Play each encounter many times, and see who wins and who dies
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard battle
  tiltyard battle --encounter ford --runs 100000 --set units.goblin.stats.atk=12
  tiltyard battle --player novice,scripted,expert
  tiltyard battle --vary units.goblin.stats.atk=8..14 --format csv
  tiltyard battle --against ../main --precision 0.005")]
pub struct Args {
    #[command(flatten)]
    pack: pack::Args,

    /// Play only this encounter. Repeat it, or use commas, for more
    #[arg(long, short, value_name = "ID", value_delimiter = ',')]
    encounter: Vec<String>,

    /// Show how often each AI action was tried, how often it won, and why it failed
    #[arg(long)]
    ai: bool,

    #[command(flatten)]
    experiment: experiment::Args,
}

pub fn run(args: Args) -> Result<Verdict> {
    args.experiment.run_pack(&Battles { ai: args.ai }, &args.pack, &args.encounter)
}
