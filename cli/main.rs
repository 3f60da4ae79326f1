//! The `tiltyard` command line.

mod board;
mod chains;
mod check;
mod commands;
mod convert;
mod diagnostics;
mod experiment;
mod explanations;
mod files;
mod jobs;
mod json;
mod limits;
mod odds;
mod output;
mod pack;
mod paths;
mod play;
mod reach;
mod replay;
mod report;
mod runner;
mod schema_check;
mod schemas;
mod serve;
mod table;
mod tally;
mod translations;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Cli;

/// How a command that ran to its end judged the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Sound,
    Faulty,
}

fn main() -> ExitCode {
    // The shells of Windows leave `*.json` for the program to expand.
    match Cli::parse_from(wild::args_os()).run() {
        Ok(Verdict::Sound) => ExitCode::SUCCESS,
        Ok(Verdict::Faulty) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::from(2),
        Err(error) => {
            // If standard error is closed or full too, the exit status is all that can be said.
            let _ = writeln!(anstream::stderr(), "error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let kind = cause.downcast_ref::<io::Error>().map(io::Error::kind);
        kind.or_else(|| cause.downcast_ref::<serde_json::Error>()?.io_error_kind()) == Some(io::ErrorKind::BrokenPipe)
    })
}
