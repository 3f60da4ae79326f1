//! `tiltyard explain`.

use std::io::Write;

use anstyle::Style;
use anyhow::{Context, Result};
use tiltyard_sim::fault::did_you_mean;

use crate::explanations::{self, Explanation};
use crate::{Verdict, output};

const BOLD: Style = Style::new().bold();

/// Explain a diagnostic: the harm, a faulty example and its fix
#[derive(clap::Args)]
#[command(after_help = "Example:
  tiltyard explain duplicate-key")]
pub struct Args {
    /// The code, as in error[duplicate-key]. Without one, all are listed
    code: Option<String>,
}

pub fn run(args: Args) -> Result<Verdict> {
    let mut out = output::for_people();
    match args.code {
        Some(code) => write_one(&mut out, find(&code)?)?,
        None => {
            let width = explanations::all().map(|explanation| explanation.code.len()).max().unwrap_or(0);
            for explanation in explanations::all() {
                writeln!(out, "{BOLD}{:width$}{BOLD:#}  {}", explanation.code, explanation.summary())?;
            }
        }
    }
    out.flush()?;
    Ok(Verdict::Sound)
}

fn find(code: &str) -> Result<Explanation> {
    explanations::find(code).with_context(|| {
        let help = did_you_mean(code, explanations::all().map(|explanation| explanation.code));
        format!("no diagnostic has the code `{code}`; {}", help.as_deref().unwrap_or("`tiltyard explain` lists them"))
    })
}

/// Writes the Markdown for a terminal: each example is indented under its file's name.
fn write_one(out: &mut dyn Write, explanation: Explanation) -> std::io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}\n", explanation.code)?;
    let mut margin = None;
    for line in explanation.text.lines() {
        match (margin, line.strip_prefix("```")) {
            (Some(_), Some("")) => margin = None,
            (Some(margin), _) => writeln!(out, "{margin}{line}")?,
            (None, Some("console")) => margin = Some("  $ "),
            (None, Some(info)) => {
                writeln!(out, "  {}:", info.split_once(' ').map_or(info, |(_, file)| file))?;
                margin = Some("    ");
            }
            (None, None) => match line.strip_prefix("## ") {
                Some(heading) => writeln!(out, "{BOLD}{heading}{BOLD:#}")?,
                None => writeln!(out, "{line}")?,
            },
        }
    }
    Ok(())
}
