//! `tiltyard odds`.

use anyhow::{Result, bail};
use tiltyard_sim::odds::{Effort, OddsError, limits};

use super::slips;
use crate::experiment::{DEFAULT_SEED, parse_runs};
use crate::jobs::Jobs;
use crate::odds::{Matrix, Report, Setting};
use crate::output::Format;
use crate::table::printable;
use crate::{Verdict, diagnostics, pack};

/// Work out the exact odds of one attack, with its counters and follow-ups
///
/// The two units meet alone on open ground, unless --from puts them on their encounter's board. If there are too many
/// outcomes to count, it samples and says so.
#[derive(clap::Args)]
#[command(
    override_usage = "tiltyard odds [OPTIONS] <ATTACKER> <DEFENDER> [PACK]\n       tiltyard odds [OPTIONS] --matrix [PACK]",
    after_help = "Examples:
  tiltyard odds knight goblin
  tiltyard odds archer ogre my-game --distance 3 --defender-terrain wood --defender-hp 7
  tiltyard odds --matrix"
)]
pub struct Args {
    /// A kind of unit, or a unit's id in an encounter
    #[arg(required_unless_present = "matrix")]
    attacker: Option<String>,

    /// A kind of unit, or a unit's id in an encounter
    defender: Option<String>,

    #[command(flatten)]
    pack: pack::Args,

    /// Set every kind of unit against every other or, with --encounter, each of its units against each enemy
    #[arg(long, conflicts_with_all = ["defender", "from"])]
    matrix: bool,

    #[command(flatten)]
    setting: Setting,

    /// The most samples, if it has to sample
    #[arg(long, short = 'n', value_name = "N", default_value_t = limits::SAMPLES, value_parser = parse_runs)]
    runs: u64,

    /// The seed for samples and, with --from, for whatever the encounter rolls as it starts
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,

    #[command(flatten)]
    jobs: Jobs,

    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(mut args: Args) -> Result<Verdict> {
    if args.matrix {
        // With no units named, the first word is the pack.
        args.pack.pack = args.attacker.take().map(Into::into);
    } else if let (Some(word), None) = (args.attacker.as_deref().map(printable), &args.defender) {
        bail!(
            "name both the attacker and the defender, as in `tiltyard odds knight goblin`; \
             for every pair in an encounter, write `tiltyard odds --matrix --encounter {word}`"
        );
    }
    slips::ensure_is_no_id(args.pack.pack.as_deref())?;
    let Some(loaded) = args.pack.load_or_report(args.format.into())? else { return Ok(Verdict::Faulty) };
    let Err(error) = answer(&args, &loaded) else { return Ok(Verdict::Sound) };
    let Some(OddsError::Fault(fault)) = error.downcast_ref() else { bail!(error) };
    let fault = fault.to_fault("the exchange");
    diagnostics::print(args.format.into(), &[loaded.project.diagnostic(&fault)])?;
    Ok(Verdict::Faulty)
}

fn answer(args: &Args, loaded: &pack::Loaded) -> Result<()> {
    let effort = Effort { samples: args.runs, seed: args.seed, ..Effort::default() };
    match args.attacker.as_deref().zip(args.defender.as_deref()) {
        Some(ids) => args.format.print(&args.setting.report(loaded, ids.into(), effort)?, Report::write)?,
        None => {
            let matrix = args.jobs.start()?.install(|| Matrix::new(loaded, &args.setting, effort))?;
            args.format.print(&matrix, Matrix::write)?;
        }
    }
    Ok(())
}
