//! `tiltyard tune`.

use anyhow::Result;

use crate::experiment::tune;
use crate::runner::battles::{self, Battles};
use crate::runner::outside;
use crate::runner::waves::{self, Waves};
use crate::{Verdict, pack};

/// Search for the smallest change that meets a goal
///
/// The answer is confirmed on fresh dice. If the goal is out of reach, it shows the nearest and exits 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard tune --vary units.goblin.stats.atk=6..12 --vary units.goblin.stats.hp=10..20 --goal win_rate=0.58..0.62
  tiltyard tune --vary units.ogre.stats.hp=20..60 --goal novice:win_rate=0.4.. --goal ambush:rounds=..12 --write")]
pub struct Args {
    #[command(flatten)]
    pack: pack::Args,

    /// Tune only this encounter. Repeat it, or use commas, for more
    #[arg(long, short, value_name = "ID", value_delimiter = ',')]
    encounter: Vec<String>,

    /// Tune this endless level, and no encounter. Repeat it, or use commas, for more
    #[arg(long, short, value_name = "ID", value_delimiter = ',', conflicts_with = "encounter")]
    level: Vec<String>,

    #[command(flatten)]
    waves: Waves,

    #[command(flatten)]
    tuning: tune::Args,

    #[command(flatten)]
    engine: outside::Args,
}

pub fn run(args: Args) -> Result<Verdict> {
    if let Some(engine) = args.engine.levels(args.waves.cycles).filter(|_| !args.level.is_empty()) {
        return args.tuning.run_outside(&engine, &args.pack, &args.level);
    }
    if let Some(engine) = args.engine.encounters() {
        return args.tuning.run_outside(&engine, &args.pack, &args.encounter);
    }
    let Some(game) = args.pack.load_or_report(args.tuning.format.into())? else { return Ok(Verdict::Faulty) };
    let has_only_levels = game.content.encounters.is_empty() && !game.content.levels.is_empty();
    if !args.level.is_empty() || (has_only_levels && args.encounter.is_empty()) {
        return args.tuning.run(&args.waves, &game, &args.level, &waves::expectations(&game.content));
    }
    args.tuning.run(&Battles::default(), &game, &args.encounter, &battles::expectations(&game.content))
}
