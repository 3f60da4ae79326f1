//! `tiltyard init`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use include_dir::{Dir, File, include_dir};
use tiltyard_sim::load::MANIFEST;

use crate::schemas::Kind;
use crate::{Verdict, files};

/// A folder for each starter pack. Their files name the schemas below in `$schema`.
static STARTERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cli/starters");

const SCHEMAS: [(&str, Kind); 2] =
    [("schemas/pack.schema.json", Kind::Pack), ("schemas/content.schema.json", Kind::Content)];

/// What `--no-pack` writes. As it stands, it checks the translations in a folder with a usual name.
const SETTINGS: &str = r#"{
  "$schema": "schemas/project.schema.json",
  "format": 1,
  // Text that JSON is made from. `tiltyard convert --force` writes the results, and `check` fails when one is stale.
  "convert": [
    // { "from": "text/spells.txt", "out": "data/spells.json" },
  ],
  // JSON that is not named here is checked only for its syntax, and may have comments.
  "validate": {
    "schemas": {
      // "data/items/*.json": "schemas/item.json",
    }
  },
  // A folder such as lang/ or locales/ beside this file is found without being named.
  "translations": {
    // "folder": "data/text",
  }
}
"#;

/// Write a small pack that is ready to fight, or the settings for a game that has none
///
/// It overwrites nothing: if any of its files is there already, it writes none.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard init my-game
  tiltyard init my-hex-game --rules hex
  tiltyard init --no-pack")]
pub struct Args {
    /// The folder for the pack [default: the current folder]
    dir: Option<PathBuf>,

    /// The ruleset to start from
    #[arg(long, value_name = "NAME", default_value = "basic", value_parser = starter_names())]
    rules: String,

    /// Write only a tiltyard.json, with which `check` covers the text files, JSON and translations of any game
    #[arg(long, conflicts_with = "rules")]
    no_pack: bool,
}

fn starter_names() -> PossibleValuesParser {
    PossibleValuesParser::new(STARTERS.dirs().filter_map(|starter| starter.path().to_str()))
}

pub fn run(args: Args) -> Result<Verdict> {
    let root = args.dir.unwrap_or_default();
    let (contents, next) = if args.no_pack { settings() } else { pack(&args.rules)? };
    let contents = Vec::from_iter(contents.into_iter().map(|(path, bytes)| (root.join(path), bytes)));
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
    writeln!(out, "\nNext{place}: {next}")?;
    Ok(Verdict::Sound)
}

/// The files to write, and what to do with them.
type Start = (Vec<(&'static Path, Vec<u8>)>, String);

fn pack(rules: &str) -> Result<Start> {
    let starter = STARTERS.get_dir(rules).context("no such starter")?;
    let mut contents = Vec::new();
    for file in files_in(starter) {
        contents.push((file.path().strip_prefix(starter.path())?, file.contents().to_vec()));
    }
    contents.extend(SCHEMAS.map(|(name, kind)| (Path::new(name), kind.text().into_bytes())));
    let command = if rules == "waves" { "waves" } else { "battle" };
    Ok((contents, format!("`tiltyard {command}` fights it, and `tiltyard check` checks it.")))
}

fn settings() -> Start {
    let contents = [(MANIFEST, SETTINGS.to_owned()), ("schemas/project.schema.json", Kind::Project.text())];
    let next = format!("list the game's files in {MANIFEST}, and `tiltyard check` checks them.");
    (contents.map(|(name, text)| (Path::new(name), text.into_bytes())).into(), next)
}

fn files_in<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    folder.files().chain(folder.dirs().flat_map(files_in)).collect()
}
