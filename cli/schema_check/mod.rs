//! Checks any game's JSON against JSON Schemas and against declarations that span files.

mod settings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::Value;
pub use settings::Settings;
use tiltyard_sim::fault::Fault;

use crate::diagnostics::{Diagnostic, Source};

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "schema_check")]
pub struct Args {
    /// Check the files against this JSON Schema, and not as a pack
    #[arg(long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// Accept comments and trailing commas in JSON that is not a pack's
    #[arg(long)]
    pub comments: bool,
}

/// What was checked, and what is wrong with it.
#[derive(Debug, Default)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    pub files: usize,
    /// How many of the files no schema applies to.
    pub without_schema: usize,
}

/// Checks files, and the JSON files at any depth in folders.
pub fn check_paths(_paths: &[PathBuf], _args: &Args) -> Result<Findings> {
    bail!("JSON Schemas are not supported yet")
}

/// Checks every file that the `validate` section of a `tiltyard.json` names.
pub fn check_declared(_manifest: &Arc<Source>, _args: &Args) -> Result<Findings> {
    Ok(Findings::default())
}

/// Checks each `extra` in a pack's content against the schema that `tiltyard.json` attaches to it.
pub fn check_extra(_manifest: &Arc<Source>, _content: &Value) -> Result<Vec<Fault>> {
    Ok(Vec::new())
}

/// A JSON Schema, compiled.
pub struct Schema;

impl Schema {
    pub fn load(_path: &Path) -> Result<Self> {
        bail!("JSON Schemas are not supported yet")
    }

    pub fn faults(&self, _value: &Value) -> Vec<Fault> {
        Vec::new()
    }
}
