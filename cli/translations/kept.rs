//! Lines that a translator has chosen to leave as they are in the source, such as `OK`.
//!
//! A language file cannot tell such a line from one that nobody has translated, so they are listed beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::language;
use crate::diagnostics::Location;
use crate::json::{self, Dialect};
use crate::output::write_pretty_json;
use crate::{files, paths};

/// Hidden and not `.json`, so that a game that loads every file of the folder does not take it for a language.
const FILE_NAME: &str = ".tiltyard-keep";

const FORMAT: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Kept {
    #[serde(skip)]
    pub path: PathBuf,
    format: u64,
    languages: BTreeMap<String, BTreeSet<String>>,
}

impl Kept {
    /// The list of the languages in `folder`, which is empty until it is first saved.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = paths::shown(&folder.join(FILE_NAME));
        if !path.exists() {
            return Ok(Self { path, format: FORMAT, languages: BTreeMap::new() });
        }
        let source = files::read_needed(&path)?;
        // The file may be a link out of a stranger's pack, so none of its text is quoted.
        let refuse = |at: &Location| anyhow!("{at}: this is not a list of kept lines as --import writes it");
        let (value, faults) = json::parse(&source, Dialect::Comments);
        if let Some(fault) = faults.first() {
            return Err(refuse(&fault.at));
        }
        let value = value.unwrap_or_default();
        if let Some(format) = value["format"].as_u64().filter(|&format| format != FORMAT) {
            bail!("{} has format {format}, but this version reads {FORMAT}", source.name());
        }
        let kept = Self::deserialize(value).map_err(|_| refuse(&source.at(0..0)))?;
        Ok(Self { path, ..kept })
    }

    pub fn of(&self, language: &str) -> Option<&BTreeSet<String>> {
        self.languages.iter().find(|(name, _)| language::same_name(name, language)).map(|(_, lines)| lines)
    }

    pub fn add(&mut self, language: &str, lines: Vec<String>) {
        let known = self.languages.keys().find(|name| language::same_name(name, language));
        self.languages.entry(known.map_or(language, String::as_str).to_owned()).or_default().extend(lines);
    }

    pub fn save(&self) -> Result<()> {
        files::write_atomically(&self.path, |out| write_pretty_json(out, self))
    }
}
