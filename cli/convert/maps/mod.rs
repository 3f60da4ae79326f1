//! Maps from Tiled and LDtk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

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
    has_extension(&source.path, &["tmx", "tmj", "ldtk"])
}

/// Whether this is a tileset, template or level, which is read through the map that names it.
pub fn is_companion(path: &Path) -> bool {
    has_extension(path, &["tsx", "tsj", "tx", "tj", "ldtkl"])
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

pub struct Converter;

impl Converter {
    pub fn new(_args: &Args) -> Result<Self> {
        Ok(Self)
    }

    pub fn convert(&self, source: &Arc<Source>) -> Result<Value, Vec<Diagnostic>> {
        Err(vec![Diagnostic::error("bad-map", source.at(0..0), "maps are not supported yet")])
    }
}
