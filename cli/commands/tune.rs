//! `tiltyard tune`.

use anyhow::Result;

use super::slips;
use crate::experiment::tune;
use crate::runner::battles::Battles;
use crate::runner::outside;
use crate::runner::waves::Waves;
use crate::{Verdict, pack};

/// Search for the smallest change that meets a goal
///
/// The answer is confirmed on fresh dice. If the goal is out of reach, it shows the nearest and exits 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard tune --vary units.goblin.stats.atk=6..12 --goal win_rate=0.5..0.7
  tiltyard tune --vary units.ogre.stats.hp=20..60 --goal novice:win_rate=0.4.. --goal rounds=..12
  tiltyard tune --vary units.ogre.stats.hp=20..60 --vary units.ogre.stats.atk=8..14 --write")]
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

pub fn run(Args { pack, encounter, level, waves, tuning, engine }: Args) -> Result<Verdict> {
    if let Some((battles, waves)) = engine.encounters().zip(engine.levels(waves.cycles)) {
        return match level.is_empty() {
            true => tuning.run_outside((&battles, &waves), &pack, &encounter),
            false => tuning.run_outside((&waves, &battles), &pack, &level),
        };
    }
    slips::ensure_is_no_id(pack.pack.as_deref())?;
    let Some(game) = pack.load_or_report(tuning.format.into())? else { return Ok(Verdict::Faulty) };
    let has_only_levels = game.content.encounters.is_empty() && !game.content.levels.is_empty();
    if !level.is_empty() || (has_only_levels && encounter.is_empty()) {
        return tuning.run((&waves, &Battles::default()), &game, &level);
    }
    tuning.run((&Battles::default(), &waves), &game, &encounter)
}
