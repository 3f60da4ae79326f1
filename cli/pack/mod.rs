//! From a path on the command line to a compiled pack.

pub mod folder;
mod limits;
pub mod lookup;
mod project;
mod settings;

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use tiltyard_sim::Pack;
use tiltyard_sim::content::Content;
use tiltyard_sim::embed::Game;
use tiltyard_sim::load::{Compiled, Document};

pub use self::project::Project;
pub use self::settings::Settings;
use crate::diagnostics::{self, Diagnostic, Format};

/// The options of every command that runs a pack.
#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "pack-options")]
pub struct Args {
    /// The pack's folder or its tiltyard.json [default: the pack around the current folder]
    pub pack: Option<PathBuf>,

    /// Change a value for this call only, as in units.goblin.stats.atk=12
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<Assignment>,

    /// Read the pack's symbolic links even where they lead out of its folder
    #[arg(long)]
    pub follow_links: bool,
}

/// A value for a dotted path. What is not JSON is taken as a string, so that ids and formulas need no quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub path: String,
    pub value: Value,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (path, value) = text.split_once('=').ok_or("expected PATH=VALUE, as in units.goblin.stats.atk=12")?;
        Ok(Self { path: path.trim().to_owned(), value: value.parse().unwrap_or_else(|_| value.trim().into()) })
    }
}

/// A pack that runs, with the files that it came from.
pub struct Loaded {
    /// Its document has the values of `--set`.
    pub project: Project,
    pub content: Content,
    pub pack: Pack,
}

impl Args {
    /// The outer error is the command line's fault. The inner one holds the errors of a pack that cannot run.
    pub fn load(&self) -> Result<Result<Loaded, Vec<Diagnostic>>> {
        let (mut project, mut errors) = Project::open(&folder::find(self.pack.as_deref())?, self.follow_links)?;
        if !project.is_pack {
            bail!(
                "{} has settings but no `rules`, so there is no pack to run; `--engine` plays a game's own",
                project.manifest().name()
            );
        }
        let written = project.document.clone();
        let compiled = assign(&mut project.document, &self.set).map(|()| project.document.compile());
        let (faults, refusal) = match compiled {
            Ok(Compiled { content: Some(content), pack: Some(pack), .. }) if errors.is_empty() => {
                return Ok(Ok(Loaded { project, content, pack }));
            }
            Ok(compiled) if self.set.is_empty() => (compiled.faults, None),
            // The command line is to blame only if the files alone are sound.
            outcome => {
                (written.compile().faults, outcome.and_then(|compiled| runnable(&project.document, compiled)).err())
            }
        };
        project.document = written;
        errors.extend(faults.iter().filter(|fault| fault.is_error()).map(|fault| project.diagnostic(fault)));
        diagnostics::sort(&mut errors);
        match refusal {
            Some(refusal) if errors.is_empty() => Err(refusal.context("bad --set")),
            _ => Ok(Err(errors)),
        }
    }

    /// As [`load`](Self::load), but a pack that cannot run has its errors printed. `None` calls for exit status 1.
    pub fn load_or_report(&self, format: Format) -> Result<Option<Loaded>> {
        match self.load()? {
            Ok(loaded) => Ok(Some(loaded)),
            Err(errors) => Ok(diagnostics::print(format, &errors).map(|()| None)?),
        }
    }
}

impl Loaded {
    /// The pack as a game holds it.
    pub fn into_game(self) -> Game {
        Game::from_parts(&self.project.document, self.content, self.pack)
    }

    /// Compiles the pack again with more values set.
    pub fn variant(&self, assignments: &[Assignment]) -> Result<(Content, Pack)> {
        let mut document = self.project.document.clone();
        assign(&mut document, assignments)?;
        runnable(&document, document.compile())
    }
}

pub fn assign(document: &mut Document, assignments: &[Assignment]) -> Result<()> {
    Ok(assignments.iter().try_for_each(|Assignment { path, value }| document.set(path, value.clone()).map(drop))?)
}

/// The pack, or else its first errors, each by its dotted path, since a value that was set has no place in a file.
fn runnable(document: &Document, Compiled { content, pack, faults }: Compiled) -> Result<(Content, Pack)> {
    content.zip(pack).with_context(|| {
        let errors = faults.iter().filter(|fault| fault.is_error()).map(|fault| {
            let help = fault.help.as_ref().map_or_else(String::new, |help| format!("; {help}"));
            format!("{}: {}{help}", document.dotted(&fault.path), fault.message)
        });
        errors.take(5).collect::<Vec<_>>().join("\n")
    })
}
