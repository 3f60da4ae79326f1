//! Maps from Tiled and LDtk, as plain JSON or as pack content.
//!
//! Each editor's files are read into one [`model::Project`], which is then written in either form.

mod content;
mod ldtk;
mod limits;
mod model;
mod plain;
mod reading;
mod tiled;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use self::content::Mapping;
use super::layout::Document;
use super::plan::has_extension;
use crate::diagnostics::{Diagnostic, Source};

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "maps")]
pub struct Args {
    /// Turn Tiled and LDtk maps into pack content, with this mapping from tiles to terrain
    #[arg(long, value_name = "FILE")]
    pub terrain: Option<PathBuf>,
}

/// Whether this is a Tiled map or an LDtk project.
pub fn is_map(source: &Source) -> bool {
    let is_tiled = || ["\"layers\"", "\"tilewidth\""].iter().all(|key| source.text.contains(key));
    has_extension(&source.path, &["tmx", "tmj", "ldtk"])
        || has_extension(&source.path, &["json"]) && (is_tiled() || is_ldtk(source))
        || has_extension(&source.path, &["xml"]) && source.text.contains("<map ")
}

fn is_ldtk(source: &Source) -> bool {
    has_extension(&source.path, &["ldtk"])
        || ["\"jsonVersion\"", "\"defs\""].iter().all(|key| source.text.contains(key))
}

/// Whether this is a tileset, template or level, which is read through the map that names it.
pub fn is_companion(path: &Path) -> bool {
    has_extension(path, &["tsx", "tsj", "tx", "tj", "ldtkl"])
}

pub struct Converter {
    mapping: Option<Mapping>,
}

impl Converter {
    pub fn new(args: &Args) -> Result<Self> {
        Ok(Self { mapping: args.terrain.as_deref().map(Mapping::read).transpose()? })
    }

    pub fn convert(&self, source: &Arc<Source>) -> Result<Document<'static>, Vec<Diagnostic>> {
        let project = if is_ldtk(source) { ldtk::read(source) } else { tiled::read(source) }?;
        match &self.mapping {
            Some(mapping) => content::write(&project, mapping).map(|content| Document::from_json(&content)),
            None => Ok(plain::write(&project)),
        }
    }
}
