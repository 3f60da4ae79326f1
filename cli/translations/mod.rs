//! Finds the lines that a game's translations lack or break, and helps translators to finish them.
//!
//! [`discover`] groups files into catalogs, and a [`book`] adds a catalog's source lines. Each language's file is then
//! read, laid beside those lines in a [`pairing`], judged or edited, and dropped.

mod book;
mod coverage;
mod discover;
mod edit;
mod fonts;
mod formats;
mod game;
mod job;
mod judge;
mod kept;
mod language;
mod limits;
mod lines;
mod near;
mod pairing;
mod plural;
mod pseudo;
mod render;
mod settings;
mod survey;
mod syntax;
mod todo;
mod uses;

use anyhow::Result;
use tiltyard_sim::text::Language;

pub use self::coverage::{Report, percentage};
use self::formats::{Format, State};
pub use self::game::Game;
pub use self::job::Job;
pub use self::language::PSEUDO;
pub use self::render::{COLUMNS, write_table};
pub use self::settings::{FontSettings, Settings, Syntax, TextBox};
pub use self::todo::Todo;
use crate::diagnostics::Diagnostic;
use crate::files;
use crate::pack::Project;

/// The coverage and faults of a project's translations, if it has or asks for any.
pub fn check(project: &Project, follow_links: bool) -> Result<Report> {
    let (job, asked) = (Job::of_project(project, follow_links), &project.settings.translations);
    if asked.folder.is_none() && asked.min_coverage.is_empty() && !has_usual_folder(project)? {
        return Ok(Report::default());
    }
    Game::open(job)?.survey(&[])
}

/// Whether a project keeps translations where games usually do. A `lang/` of other files is not such a folder.
pub fn has_usual_folder(project: &Project) -> Result<bool> {
    let name = settings::usual_folder(&project.root);
    let folder = project.root.join(&name);
    let has_languages = || Ok(!files::find(&folder, |path| Format::of(path).is_some())?.is_empty());
    if folder.is_dir() && name != *"translations" { has_languages() } else { Ok(folder.is_dir()) }
}

/// One language of a project as a game would load it; by default, the source. The inner error is the faults of a file
/// that cannot be read.
pub fn load_language(
    project: &Project,
    name: Option<&str>,
    follow_links: bool,
) -> Result<Result<Language, Vec<Diagnostic>>> {
    let mut job = Job::of_project(project, follow_links);
    job.settings = Settings { source: job.settings.source, encoding: job.settings.encoding, ..Settings::default() };
    let game = Game::open(job)?;
    if let Err(faults) = game.readable() {
        return Ok(Err(faults));
    }
    let source = game.settings.source().0;
    let Some(name) = name.filter(|name| !language::same_name(name, source)) else {
        let lines = game.books.iter().flat_map(|book| &book.lines.by_key).filter(|(_, line)| line.has_text);
        return Ok(Ok(Language::new(source, lines.map(|(key, line)| (key.to_string(), line.text.to_string())))));
    };
    game.pick(name)?;
    let (name, mut lines) = (game.pick_one(Some(name))?, Vec::new());
    for book in &game.books {
        let read = book::with_table(book.catalog.open(&book.catalog.member(&name))?, |table| {
            let live = table.entries.iter().filter(|entry| entry.state == State::Live);
            lines.extend(live.map(|entry| (entry.key.to_string(), entry.text.to_string())));
        });
        if let Err(faults) = read {
            return Ok(Err(faults));
        }
    }
    Ok(Ok(Language::new(name, lines)))
}
