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
use self::limits::MAX_MAP_BYTES;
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

/// The map as pack content if there is a mapping, and else in the plain form. It may name no file outside
/// `bounds`.
pub fn convert(source: &Arc<Source>, mapping: Option<&Mapping>, bounds: Option<&Path>) -> Read<Document<'static>> {
    if source.text.len() as u64 > MAX_MAP_BYTES {
        let message = format!("the map is larger than the limit of {} MiB", MAX_MAP_BYTES >> 20);
        return Err(reading::too_large(&source.at(0..0), message));
    }
    let project = if is_ldtk(source) { ldtk::read(source, bounds) } else { tiled::read(source, bounds) }?;
    match mapping {
        Some(mapping) => content::write(&project, mapping),
        None => Ok(plain::write(&project)),
    }
}
