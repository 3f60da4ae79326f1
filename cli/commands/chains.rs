//! `tiltyard chains`.

use anyhow::Result;

use crate::chains::{self, Findings};
use crate::experiment::DEFAULT_SEED;
use crate::output::{self, Format};
use crate::pack::{self, Loaded};
use crate::{Verdict, diagnostics};

/// Find summon, spawn and event chains that never end
///
/// Judges every unit, placed or not. A chain is infinite if the engine has played it until it repeats, bounded if it
/// must end, and otherwise unproven. An infinite chain that is not marked as intended gives exit status 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard chains
  tiltyard chains --set units.cleric.stats.mp=3
  tiltyard chains --format json")]
pub struct Args {
    #[command(flatten)]
    pack: pack::Args,

    /// Which dice to use in looking for a run that shows a chain. No verdict depends on it
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,

    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Verdict> {
    let Some(Loaded { project, pack, content }) = args.pack.load_or_report(args.format.into())? else {
        return Ok(Verdict::Faulty);
    };
    // The analysis can use its memory.
    drop(content);
    let findings = Findings::new(&project, &pack, args.seed);
    diagnostics::Format::from(args.format).print(|mut out| match args.format {
        Format::Text => chains::write_text(&mut out, &findings),
        Format::Json => output::write_json(&mut out, &findings.to_json()),
    })?;
    let verdict = findings.verdict();
    // Freeing a large pack piece by piece would take a fifth of the run.
    std::mem::forget(findings);
    std::mem::forget(pack);
    Ok(verdict)
}
