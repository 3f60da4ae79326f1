//! The file that says which tiles are which terrain, and which objects are regions and units.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Result, bail};
use indexmap::IndexMap;
use serde_json::json;
use tiltyard_sim::fault::ContentPath;
use tiltyard_sim::load::json::Node;

use crate::convert::maps::model::{Fields, fields};
use crate::files;
use crate::json::{self, Dialect, Spans};
use crate::schema_check::Schema;

pub struct Mapping {
    /// Each pattern with its symbol, or with none if it is ignored. The most exact come first.
    rules: Vec<(Pattern, Option<char>)>,
    /// The symbol of a cell with no terrain.
    pub empty: Option<char>,
    /// The layers that hold terrain.
    pub layers: Option<Vec<String>>,
    /// The classes, names or layers of the objects that are regions, and of those that are units.
    pub regions: Vec<String>,
    pub units: IndexMap<String, Fields>,
}

/// Everything that a tile, or an IntGrid value, can be called.
pub struct Tile<'a> {
    /// The gid or the value.
    pub number: u32,
    pub layer: &'a str,
    /// Its tileset or its IntGrid layer, and its id there.
    pub set: &'a str,
    pub id: u32,
    pub names: Vec<&'a str>,
}

enum Pattern {
    Numbers(RangeInclusive<u32>),
    InSet(String, RangeInclusive<u32>),
    Named(String),
    /// Every tile of a tileset or a layer.
    AllOf(String),
    Any,
}

impl Mapping {
    pub fn read(path: &Path) -> Result<Self> {
        let source = files::read_needed(path)?;
        let tree = match json::parse_tree(&source, Dialect::Comments) {
            (Some(tree), faults) if faults.is_empty() => tree,
            (_, faults) => bail!("{}: {}", faults[0].at, faults[0].message),
        };
        let root = tree.root();
        if let Some(fault) = schema()?.faults(root.value().to_string(), &ContentPath::default()).first() {
            let help = fault.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
            bail!("{}: {}{help}", Spans::new(&source).locate(&fault.path.0, &fault.part), fault.message);
        }

        let words = |list: Node| list.items().filter_map(Node::as_str).map(str::to_owned).collect::<Vec<_>>();
        let members = |key| root.get(key).into_iter().flat_map(Node::members);
        let terrain = members("terrain").map(|(symbol, patterns)| (symbol.chars().next(), patterns));
        let (mut rules, mut seen) = (Vec::new(), IndexMap::new());
        for (symbol, patterns) in terrain.chain(root.get("ignore").map(|patterns| (None, patterns))) {
            for pattern in patterns.items().chain([patterns]) {
                let Some(text) = pattern.as_str().or(pattern.digits()) else { continue };
                if seen.insert(text, symbol).is_some_and(|other| other != symbol) {
                    bail!("{}: `{text}` is mapped twice", source.at(pattern.span()));
                }
                rules.push((Pattern::new(text), symbol));
            }
        }
        rules.sort_by_key(|(pattern, _)| pattern.breadth());
        Ok(Self {
            rules,
            empty: root.get("empty").and_then(|symbol| symbol.as_str()?.chars().next()),
            layers: root.get("layers").map(words),
            regions: root.get("regions").map(words).unwrap_or_default(),
            units: members("units").map(|(key, placement)| (key.into(), fields(placement.value()))).collect(),
        })
    }

    /// `None` if no rule speaks of the tile, and `Some(None)` if it is ignored.
    pub fn symbol(&self, tile: &Tile<'_>) -> Option<Option<char>> {
        // Whatever is painted on a layer of walls is a wall. An IntGrid's layer is only its set of values.
        let is_of_layer =
            |pattern: &Pattern| matches!(pattern, Pattern::AllOf(name) if name == tile.layer && name != tile.set);
        let of_layer = self.rules.iter().find(|(pattern, _)| is_of_layer(pattern));
        of_layer.or_else(|| self.rules.iter().find(|(pattern, _)| pattern.matches(tile))).map(|&(_, symbol)| symbol)
    }
}

fn schema() -> Result<Schema> {
    let symbol = json!({"type": "string", "minLength": 1, "maxLength": 1});
    let words = json!({"type": "array", "items": {"type": "string"}});
    let tile = json!({"type": ["string", "integer"], "minimum": 1});
    let tiles = json!({"anyOf": [tile, {"type": "array", "items": tile}]});
    Schema::of_value(json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["terrain"],
        "properties": {
            "terrain": {"type": "object", "propertyNames": symbol, "additionalProperties": tiles},
            "ignore": tiles,
            "empty": symbol,
            "layers": words,
            "regions": words,
            "units": {"type": "object", "additionalProperties": {"type": "object"}},
        },
    }))
}

impl Pattern {
    fn new(text: &str) -> Self {
        let range = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
        };
        let in_set = text.rsplit_once(':').and_then(|(set, ids)| match ids {
            "*" => Some(Self::AllOf(set.into())),
            _ => Some(Self::InSet(set.into(), range(ids)?)),
        });
        let any = (text == "*").then_some(Self::Any);
        any.or(in_set).or(range(text).map(Self::Numbers)).unwrap_or_else(|| Self::Named(text.into()))
    }

    fn breadth(&self) -> (u8, u32) {
        match self {
            Self::Numbers(range) | Self::InSet(_, range) if range.start() == range.end() => (0, 0),
            Self::Named(_) => (1, 0),
            Self::Numbers(range) | Self::InSet(_, range) => (2, range.end().saturating_sub(*range.start())),
            Self::AllOf(_) => (3, 0),
            Self::Any => (4, 0),
        }
    }

    fn matches(&self, tile: &Tile<'_>) -> bool {
        match self {
            Self::Numbers(range) => range.contains(&tile.number),
            Self::InSet(set, ids) => set == tile.set && ids.contains(&tile.id),
            Self::Named(name) => tile.names.contains(&name.as_str()),
            Self::AllOf(name) => name == tile.set,
            Self::Any => true,
        }
    }
}
