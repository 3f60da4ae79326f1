//! One module for each subcommand: its options, its help and its `run`.

mod battle;
mod chains;
mod check;
mod completions;
mod convert;
mod cutscene;
mod explain;
mod init;
mod merge;
mod odds;
mod play;
mod reach;
mod replay;
mod schema;
mod serve;
mod slips;
mod translations;
mod tune;
mod validate;
mod waves;

use clap::{Parser, Subcommand};

use crate::Verdict;

/// Convert, validate, translate and balance game content.
///
/// Exit status: 0 all is well, 1 the content is at fault, 2 the command could not run as asked.
#[derive(Parser)]
#[command(name = "tiltyard", version, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Validate(validate::Args),
    Convert(convert::Args),
    Translations(translations::Args),
    Battle(battle::Args),
    Waves(waves::Args),
    Chains(chains::Args),
    Tune(tune::Args),
    Check(check::Args),
    Odds(odds::Args),
    Reach(reach::Args),
    Cutscene(cutscene::Args),
    Replay(replay::Args),
    Play(play::Args),
    Serve(serve::Args),
    Merge(merge::Args),
    Schema(schema::Args),
    Explain(explain::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<Verdict> {
        match self.command {
            Command::Init(args) => init::run(args),
            Command::Validate(args) => validate::run(args),
            Command::Convert(args) => convert::run(args),
            Command::Translations(args) => translations::run(args),
            Command::Battle(args) => battle::run(args),
            Command::Waves(args) => waves::run(args),
            Command::Chains(args) => chains::run(args),
            Command::Tune(args) => tune::run(args),
            Command::Check(args) => check::run(args),
            Command::Odds(args) => odds::run(args),
            Command::Reach(args) => reach::run(args),
            Command::Cutscene(args) => cutscene::run(args),
            Command::Replay(args) => replay::run(args),
            Command::Play(args) => play::run(args),
            Command::Serve(args) => serve::run(args),
            Command::Merge(args) => merge::run(args),
            Command::Schema(args) => schema::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
