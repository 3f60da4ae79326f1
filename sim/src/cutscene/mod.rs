//! Cutscenes.

use schemars::JsonSchema;
use serde::Deserialize;

/// A scene in which actors walk and talk.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cutscene {
    /// The name that people see.
    pub name: Option<String>,
}
