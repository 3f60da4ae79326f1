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

use std::path::Path;
use std::sync::Arc;

pub use self::content::Mapping;
use self::reading::Read;
use super::layout::Document;
use crate::diagnostics::Source;
use crate::paths::has_extension;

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

/// The map as pack content if there is a mapping, and else in the plain form.
pub fn convert(source: &Arc<Source>, mapping: Option<&Mapping>) -> Read<Document<'static>> {
    let project = if is_ldtk(source) { ldtk::read(source) } else { tiled::read(source) }?;
    match mapping {
        Some(mapping) => content::write(&project, mapping),
        None => Ok(plain::write(&project)),
    }
}
