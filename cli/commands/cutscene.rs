//! `tiltyard cutscene`.

use crate::Verdict;

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Verdict> {
    anyhow::bail!("`cutscene` is not built yet")
}
