//! The JSON Schemas that editors and other tools get, derived from the types that Tiltyard reads.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use tiltyard_sim::content::Content;
use tiltyard_sim::load::{SETTINGS, collections};

use crate::convert::layout::Layout;
use crate::pack::Settings;

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Kind {
    /// A pack's tiltyard.json
    #[default]
    Pack,
    /// A file under a pack's content/
    Content,
    /// A tiltyard.json with settings and no pack
    Project,
    /// A layout, for `convert`
    Layout,
}

impl Kind {
    /// The schema as a file holds it.
    pub fn text(self) -> String {
        let schema = match self {
            Self::Pack => pack_part("Tiltyard pack", |_| true),
            Self::Content => pack_part("Tiltyard content", |key| collections().any(|name| name == key)),
            Self::Project => pack_part("Tiltyard project", |key| key == "format" || SETTINGS.contains(&key)),
            Self::Layout => SchemaSettings::draft2020_12().into_generator().into_root_schema_for::<Layout>().into(),
        };
        format!("{schema:#}\n")
    }
}

/// The schema of a file that has those keys of a manifest that `keeps` accepts.
fn pack_part(title: &str, keeps: impl Fn(&str) -> bool) -> Value {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let parts = [Content::json_schema(&mut generator), Settings::json_schema(&mut generator)].map(Value::from);
    let mut properties = Map::new();
    properties.insert("$schema".into(), json!({ "description": "This schema, for editors.", "type": "string" }));
    let keys = parts.iter().filter_map(|part| part["properties"].as_object()).flatten();
    properties.extend(keys.filter(|(key, _)| keeps(key)).map(|(key, schema)| (key.clone(), schema.clone())));
    let mut schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        // VS Code then takes comments and trailing commas, as Tiltyard does.
        "allowComments": true,
        "allowTrailingCommas": true,
        "type": "object",
        "properties": properties,
        "required": if keeps("rules") { parts[0]["required"].clone() } else { json!([]) },
        "additionalProperties": false,
    });
    schema["$defs"] = used_definitions(&schema, generator.definitions()).into();
    schema
}

/// Those of `definitions` that `schema` refers to, at any remove.
fn used_definitions(schema: &Value, definitions: &Map<String, Value>) -> Map<String, Value> {
    let (mut used, mut pending) = (Map::new(), vec![schema]);
    while let Some(value) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(Map::values));
        if let Some(name) = value["$ref"].as_str().and_then(|target| target.strip_prefix("#/$defs/"))
            && used.insert(name.to_owned(), definitions[name].clone()).is_none()
        {
            pending.push(&definitions[name]);
        }
    }
    used.sort_keys();
    used
}
