//! The `validate` section of `tiltyard.json`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

/// How to check a game's own JSON files. Paths and globs start at the folder of `tiltyard.json`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ValidateSettings")]
pub struct Settings {
    /// For each glob, such as `data/items/**/*.json`, the JSON Schema that its files must meet.
    pub schemas: IndexMap<String, String>,
    /// Whether the game's parser accepts comments and trailing commas.
    pub comments: bool,
    /// For each kind of id, where the ids are defined. No id may be defined twice.
    pub ids: IndexMap<String, Ids>,
    /// Places that must name an id.
    pub references: Vec<Reference>,
    /// Places that must name a file, in its exact letter case.
    pub assets: Vec<Asset>,
    /// For each collection of the pack, such as `units`, the JSON Schema of its definitions' `extra`.
    pub extra: IndexMap<String, String>,
}

/// Where ids are defined. With neither `values` nor `keys`, each file's name without its extension is an id.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "IdDeclaration")]
pub struct Ids {
    /// A glob, such as `data/{items,weapons}/*.json`.
    pub files: String,
    /// The path of the values that are ids, such as `*.id`. `*` is any one key or index, and `**` any number of them.
    pub values: Option<String>,
    /// The path of the objects whose keys are ids; `""` is the whole file.
    pub keys: Option<String>,
}

/// Places that must name an id.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ReferenceDeclaration")]
pub struct Reference {
    /// A glob, such as `data/scenes/**/*.json`.
    pub files: String,
    /// The path of the values that name an id, such as `**.item`. Each item of a list counts.
    pub values: Option<String>,
    /// The path of the objects whose keys name an id.
    pub keys: Option<String>,
    /// The kind of id, from `ids`.
    pub to: String,
    /// Words that are also allowed, such as `none`.
    #[serde(default)]
    pub except: Vec<String>,
}

/// Places that must name a file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "AssetDeclaration")]
pub struct Asset {
    /// A glob, such as `data/**/*.json`.
    pub files: String,
    /// The path of the values that name a file, such as `**.icon`. Each item of a list counts.
    pub values: String,
    /// The file that a value names, with `{}` for the value: `art/icons/{}.png`. The default is `{}`.
    pub path: Option<String>,
    /// Whether the path starts at the folder of the file that holds it.
    #[serde(default)]
    pub beside: bool,
    /// What values may start with, and is no part of the path, such as `res://`.
    pub prefix: Option<String>,
}
