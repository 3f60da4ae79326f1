//! The sections of `tiltyard.json` that belong to the command line, not to the engine.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tiltyard_sim::fault::{ContentPath, Fault, closest};
use tiltyard_sim::load::{self, SETTINGS};

/// Tiltyard's settings. Alone in a `tiltyard.json`, they serve a game that has no pack.
#[derive(Default, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Settings {
    /// Which diagnostics are let through, and which warnings are errors.
    pub check: crate::check::Settings,
    /// Schemas and references for the game's own JSON.
    pub validate: Option<crate::schema_check::Settings>,
    /// The text that the JSON is made from. `check` fails when a result is missing or stale.
    pub convert: Vec<crate::check::conversions::Conversion>,
    /// Where the translations are, and what is asked of them.
    pub translations: crate::translations::Settings,
    /// The values and expectations of a game that has its own engine, for `--engine`.
    pub outside: crate::runner::outside::Settings,
    /// False if a fault in the manifest may have kept conversions out of `convert`.
    #[schemars(skip)]
    pub knows_conversions: bool,
}

impl Settings {
    /// Whether a manifest has settings and nothing of a pack.
    pub fn stand_alone(manifest: &Value) -> bool {
        let keys = manifest.as_object().into_iter().flat_map(|members| members.keys());
        let mut sections = keys.filter(|key| !matches!(key.as_str(), "$schema" | "format")).peekable();
        sections.peek().is_some() && sections.all(|key| closest(key, SETTINGS).is_some())
    }

    /// Reads the manifest's settings. A section with a fault keeps its defaults.
    pub fn read(manifest: &Value) -> (Self, Vec<Fault>) {
        fn section<T>(manifest: &Value, key: &str, faults: &mut Vec<Fault>) -> T
        where
            T: Default + DeserializeOwned + JsonSchema,
        {
            let Some(value) = manifest.get(key) else { return T::default() };
            let (section, found) = load::read(value, &ContentPath::default().key(key));
            let section = section.filter(|_| found.is_empty());
            faults.extend(found);
            section.unwrap_or_default()
        }
        let mut faults = Vec::new();
        let (check, validate) = (section(manifest, "check", &mut faults), section(manifest, "validate", &mut faults));
        let earlier_faults = faults.len();
        let convert = section(manifest, "convert", &mut faults);
        let knows_conversions = manifest.is_object() && faults.len() == earlier_faults;
        let mut settings = Self {
            check,
            validate,
            convert,
            knows_conversions,
            translations: section(manifest, "translations", &mut faults),
            outside: section(manifest, "outside", &mut faults),
        };
        for fault in settings.outside.faults(manifest) {
            settings.outside = Default::default();
            faults.push(fault);
        }
        (settings, faults)
    }
}
