//! `tiltyard chains`.

use crate::Verdict;

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Verdict> {
    anyhow::bail!("`chains` is not built yet")
}
