//! `tiltyard waves`.

use anyhow::Result;

use super::slips;
use crate::runner::outside;
use crate::runner::waves::Waves;
use crate::{Verdict, experiment, pack};

/// Play each endless level many times, and see how far the hero gets
#[derive(clap::Args)]
#[command(after_help = "Examples, after `tiltyard init --rules waves`:
  tiltyard waves
  tiltyard waves --level trail --cycles 30 --player slow,sharp
  tiltyard waves --vary units.hero.stats.hp=50,60,70")]
pub struct Args {
    #[command(flatten)]
    pack: pack::Args,

    /// Play only this level. Repeat it, or use commas, for more
    #[arg(long, short, value_name = "ID", value_delimiter = ',')]
    level: Vec<String>,

    #[command(flatten)]
    waves: Waves,

    #[command(flatten)]
    experiment: experiment::Args,

    #[command(flatten)]
    engine: outside::Args,
}

pub fn run(args: Args) -> Result<Verdict> {
    slips::ensure_is_no_id(args.pack.pack.as_deref())?;
    if let Some(engine) = args.engine.levels(args.waves.cycles) {
        return args.experiment.run_outside(&engine, &args.pack, &args.level);
    }
    args.experiment.run_pack(&args.waves, &args.pack, &args.level)
}
