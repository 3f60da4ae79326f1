//! The `outside` section of `tiltyard.json`. It has no place for a command, since files come from strangers.

use anyhow::{Context, Result};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tiltyard_sim::content::Expectation;
use tiltyard_sim::fault::{ContentPath, Fault, Part};

use crate::pack::lookup;

const SECTION: &str = "outside";

/// The values and expectations of a game that has no pack, and that `--engine` plays.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "OutsideGame")]
pub struct Settings {
    /// Any JSON by name. Each run gets all of them, and only these can be set, varied and tuned.
    pub values: IndexMap<String, Value>,
    /// The names that `--player` may give, beside `scripted`. By default, any.
    pub players: Vec<String>,
    /// What `battle` plays, by id.
    pub encounters: IndexMap<String, Subject>,
    /// What `waves` plays, by id.
    pub levels: IndexMap<String, Subject>,
}

/// An encounter or a level of the game's own.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "OutsideSubject")]
pub struct Subject {
    /// What `check` holds it to, and `tune` aims for.
    pub expect: Vec<Expectation>,
}

impl Settings {
    /// A value as the file has it, and its place there.
    pub fn value(&self, name: &str) -> Result<(ContentPath, &Value)> {
        let unknown = || lookup::unknown("value", name, self.values.keys().map(String::as_str));
        Ok((ContentPath::of(SECTION, "values").key(name), self.values.get(name).with_context(unknown)?))
    }

    /// The place of an encounter or level.
    pub fn subject(collection: &str, id: &str) -> ContentPath {
        ContentPath::of(SECTION, collection).key(id)
    }

    /// The warning for a `check` that has nothing to play these with.
    pub fn unplayed(&self) -> Option<Fault> {
        let fault =
            Fault::warning("needs-engine", &ContentPath::default().key(SECTION), "nothing here has been played");
        let fault = fault.part(Part::Key).help("name the game with `--engine COMMAND`".to_owned());
        (self.encounters.len() + self.levels.len() > 0).then_some(fault)
    }

    /// What is wrong with a manifest's section, beyond its shape.
    pub fn faults(&self, manifest: &Value) -> Vec<Fault> {
        let mut faults = Vec::new();
        if manifest.get(SECTION).is_some() && manifest.get("rules").is_some() {
            let message = "`outside` is for a game with no pack; `--engine` takes a pack's own values and expectations";
            faults.push(Fault::error("misplaced-key", &ContentPath::default().key(SECTION), message).part(Part::Key));
        }
        for (collection, subjects) in [("encounters", &self.encounters), ("levels", &self.levels)] {
            for (id, subject) in subjects {
                for (index, expectation) in subject.expect.iter().enumerate() {
                    let path = Self::subject(collection, id).key("expect").index(index);
                    faults.extend(expectation.fault_in_bounds(&path));
                }
            }
        }
        faults
    }
}
