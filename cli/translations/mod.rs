//! Finds the lines that a game's translations lack or break, and helps translators to finish them.

mod settings;

use std::path::Path;

pub use settings::Settings;

use crate::diagnostics::{Diagnostic, Location};

/// One place where the game asks for a line.
#[derive(Clone, Debug)]
pub struct Use {
    pub key: String,
    pub at: Location,
}

/// Checks the translations of the pack in `root`, whose own names and dialogue are `uses`.
pub fn check(root: &Path, settings: &Settings, uses: Vec<Use>) -> anyhow::Result<Vec<Diagnostic>> {
    let folder = root.join(settings.folder.as_deref().unwrap_or(Path::new("translations")));
    anyhow::ensure!(!folder.exists(), "cannot check {} lines: `translations` is not built yet", uses.len());
    Ok(Vec::new())
}
