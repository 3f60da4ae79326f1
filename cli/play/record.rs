//! The file of `--save` and `--resume`: which battle it was, and the commands so far.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tiltyard_sim::embed::{Command, Game};

use super::sitting::harmless;
use crate::files;
use crate::json::{self, Dialect};

const FORMAT: u64 = 1;
const MAX_RECORD_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    tiltyard_play: u64,
    /// The fingerprint of the pack.
    pub content: String,
    pub encounter: String,
    pub seed: u64,
    pub run: u64,
    #[serde(skip_serializing)]
    pub commands: Vec<Command>,
}

impl Record {
    pub fn new(game: &Game, encounter: String, seed: u64, run: u64) -> Self {
        Self {
            tiltyard_play: FORMAT,
            content: game.fingerprint().to_owned(),
            encounter,
            seed,
            run,
            commands: Vec::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let attempt = || {
            let source = files::read_within(path, MAX_RECORD_BYTES)?.map_err(|fault| anyhow!(fault.message))?;
            // One who cuts it short by hand leaves a comma at the end.
            let (record, faults) = json::parse(&source, Dialect::Comments);
            if let Some(fault) = faults.first() {
                return Err(harmless(format!("{}: {}", fault.at, fault.message)));
            }
            let record = record.unwrap_or_default();
            let format = record["tiltyard_play"].as_u64();
            let format = format.context("`tiltyard play --save` did not write it")?;
            ensure!(format == FORMAT, "it has format {format}, and this version reads {FORMAT}");
            serde_json::from_value(record).map_err(harmless)
        };
        attempt().with_context(|| format!("cannot resume {}", path.display()))
    }

    /// Each command has a line to itself, so that the file is easy to read and to cut short.
    pub fn write(&self, path: &Path) -> Result<()> {
        let header = json!(self).to_string();
        let commands = Vec::from_iter(self.commands.iter().map(|command| format!("\n  {}", json!(command))));
        let header = header.strip_suffix('}').unwrap_or(&header);
        files::write_atomically(path, |out| writeln!(out, "{header},\"commands\":[{}\n]}}", commands.join(",")))
    }
}
