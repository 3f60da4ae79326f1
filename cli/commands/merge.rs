//! `tiltyard merge`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::Verdict;
use crate::experiment::report::Report;
use crate::experiment::{self, Format, shard};
use crate::runner::Detail;
use crate::runner::battles::BattleDetail;
use crate::runner::outside::Failures;
use crate::runner::waves::WaveDetail;

/// Join the shards that `--shard` wrote into the result of one machine
#[derive(clap::Args)]
#[command(after_help = "Example:
  tiltyard battle --runs 1000000 --shard 1/2 > 1.shard
  tiltyard battle --runs 1000000 --shard 2/2 > 2.shard
  tiltyard merge 1.shard 2.shard")]
pub struct Args {
    /// Every shard, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// How to write the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Verdict> {
    match shard::runner_of(&args.files[0])?.as_str() {
        BattleDetail::NAME => merge::<BattleDetail>(&args),
        WaveDetail::NAME => merge::<WaveDetail>(&args),
        Failures::<false>::NAME => merge::<Failures<false>>(&args),
        Failures::<true>::NAME => merge::<Failures<true>>(&args),
        _ => bail!("{} was written by another version of tiltyard", args.files[0].display()),
    }
}

fn merge<D: Detail>(args: &Args) -> Result<Verdict> {
    let (design, tallies) = shard::merge::<D>(&args.files)?;
    experiment::print(args.format, &Report::new(&design, &tallies, false))?;
    Ok(Verdict::Sound)
}
