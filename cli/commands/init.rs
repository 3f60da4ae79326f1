//! `tiltyard init`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use include_dir::{Dir, File, include_dir};

use crate::schemas::Kind;
use crate::{Verdict, files};

/// A folder for each starter pack. Their files name the schemas below in `$schema`.
static STARTERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cli/starters");

const SCHEMAS: [(&str, Kind); 2] =
    [("schemas/pack.schema.json", Kind::Pack), ("schemas/content.schema.json", Kind::Content)];

/// Write a small pack that is ready to fight
///
/// It overwrites nothing: if any of its files is there already, it writes none.
#[derive(clap::Args)]
#[command(after_help = "Example:
  tiltyard init my-game
  tiltyard battle my-game")]
pub struct Args {
    /// The folder for the pack [default: the current folder]
    dir: Option<PathBuf>,

    /// The ruleset to start from
    #[arg(long, value_name = "NAME", default_value = "basic", value_parser = starter_names())]
    rules: String,
}

fn starter_names() -> PossibleValuesParser {
    PossibleValuesParser::new(STARTERS.dirs().filter_map(|starter| starter.path().to_str()))
}

pub fn run(args: Args) -> Result<Verdict> {
    let root = args.dir.unwrap_or_default();
    let starter = STARTERS.get_dir(&args.rules).context("no such starter")?;
    let mut contents = Vec::new();
    for file in files_in(starter) {
        contents.push((root.join(file.path().strip_prefix(starter.path())?), file.contents().to_vec()));
    }
    contents.extend(SCHEMAS.map(|(name, kind)| (root.join(name), kind.text().into_bytes())));
    for (path, _) in &contents {
        ensure!(path.symlink_metadata().is_err(), "{} is there already, so nothing was written", path.display());
    }
    for (written, (path, bytes)) in contents.iter().enumerate() {
        // Half a pack would stop the next attempt.
        let undo = |_: &_| contents[..written].iter().for_each(|(path, _)| drop(std::fs::remove_file(path)));
        files::write_atomically(path, |out| out.write_all(bytes)).inspect_err(undo)?;
    }
    let mut out = anstream::stdout().lock();
    for (path, _) in &contents {
        writeln!(out, "wrote {}", path.display())?;
    }
    let place = if root == Path::new("") { String::new() } else { format!(" in {}", root.display()) };
    let command = if args.rules == "waves" { "waves" } else { "battle" };
    writeln!(out, "\nNext{place}: `tiltyard {command}` fights it, and `tiltyard check` checks it.")?;
    Ok(Verdict::Sound)
}

fn files_in<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    folder.files().chain(folder.dirs().flat_map(files_in)).collect()
}
