//! Reports as single HTML pages that need no network.
//!
//! Each of the [`pages`] turns a command's result into a [`Page`] of cards, and one set of templates writes them all.
//! Boards are data in the page, which its script draws: it holds no rules.

mod chart;
mod film;
mod heat;
mod limits;
mod page;
pub mod pages;
mod scene;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};

use self::limits::LINE_CHARACTERS;
use self::page::Page;
pub use self::pages::Illustrated;
use crate::paths;

#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "html-options")]
pub struct Args {
    /// Write a report as well, as one web page that works offline
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(destination))]
    pub html: Option<PathBuf>,
}

/// One who takes `--html` for a switch has just named the content, which must not be written over.
fn destination(path: PathBuf) -> Result<PathBuf> {
    let is_page = paths::has_extension(&path, &["html", "htm"]);
    ensure!(is_page || !path.exists(), "that exists and is not a web page; name one to write, as in report.html");
    Ok(path)
}

impl Args {
    /// Makes the page and saves it, if one was asked for.
    pub fn write(&self, page: impl FnOnce() -> Page) -> Result<()> {
        self.html.as_ref().map_or(Ok(()), |path| page().save(path))
    }
}

fn clipped(text: &str) -> String {
    clipped_to(LINE_CHARACTERS, text)
}

fn clipped_to(characters: usize, text: &str) -> String {
    text.char_indices().nth(characters).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
