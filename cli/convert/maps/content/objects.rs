//! Sorts a map's objects into regions, placed units, and the rest.

use serde_json::{Number, Value, json};

use super::board::{Board, Point};
use super::mapping::Mapping;
use super::{Ids, Layers, outline, slug, without_blanks};
use crate::convert::maps::limits::MAX_REGION_WORK;
use crate::convert::maps::model::{Content, Fields, FieldsExt, Object, Project, fields};
use crate::convert::maps::reading::{Read, fault};
use crate::diagnostics::Diagnostic;

/// The properties that become keys of a region and of a placement. All others go to `extra`.
const REGION_KEYS: [&str; 4] = ["id", "name", "number", "latch"];
const PLACEMENT_KEYS: [&str; 8] = ["id", "name", "unit", "side", "ai", "tags", "vital", "hidden"];

/// The corners that stand for an ellipse.
const ROUND: usize = 64;

#[derive(Default)]
pub struct Sorted<'a> {
    pub regions: Vec<Value>,
    pub units: Vec<Value>,
    pub others: Vec<&'a Object>,
}

pub fn sort<'a>(project: &Project, layers: &Layers<'a>, board: &Board, mapping: &Mapping) -> Read<Sorted<'a>> {
    let (mut sorted, mut faults, mut work) = (Sorted::default(), Vec::new(), 0);
    let (mut region_ids, mut unit_ids) = (Ids::default(), Ids::default());
    for (layer, leaf) in layers {
        let Content::Objects(objects) = &layer.content else { continue };
        for object in objects {
            let placed = Placed::new(project, object, leaf.offset, board);
            let mut keys = [placed.class(), &object.name].into_iter().chain(leaf.names.iter().copied());
            let key = keys.find(|&key| mapping.units.contains_key(key) || mapping.regions.iter().any(|own| own == key));
            let added = match key.map(|key| mapping.units.get(key)) {
                Some(Some(defaults)) => placed.unit(defaults, &mut unit_ids).map(|unit| sorted.units.push(unit)),
                Some(None) => placed.region(&mut region_ids, &mut work).map(|region| sorted.regions.push(region)),
                None => {
                    sorted.others.push(object);
                    continue;
                }
            };
            faults.extend(added.err().into_iter().flatten());
            if work > MAX_REGION_WORK {
                return Err(faults);
            }
        }
    }
    if faults.is_empty() { Ok(sorted) } else { Err(faults) }
}

/// An object on its board.
struct Placed<'a> {
    object: &'a Object,
    board: &'a Board,
    /// What the tileset says of its tile, whose class and properties it inherits.
    tile: Option<&'a Fields>,
    /// Its position, and where in its box that is, from 0 to 1.
    position: Point,
    alignment: Point,
    size: Point,
}

impl<'a> Placed<'a> {
    fn new(project: &'a Project, object: &'a Object, offset: Point, board: &'a Board) -> Self {
        let tile = object.gid.and_then(|gid| project.tile(gid));
        let alignment = tile.map_or([0.0; 2], |(tileset, _)| alignment(tileset.fields.text("objectalignment")));
        let ([x, y], size) = (object.position.each_ref().map(real), object.size.each_ref().map(real));
        // On an isometric map a tile object stands upright on the near corner of its cell, and offsets only shift art.
        let (offset, alignment, size) = match (board.is_isometric, tile) {
            (true, Some(_)) => ([0.0; 2], [1.0; 2], board.cell),
            (true, None) => ([0.0; 2], alignment, size),
            (false, _) => (offset, alignment, size),
        };
        let position = [x + offset[0], y + offset[1]];
        Self { object, board, tile: tile.and_then(|(tileset, id)| tileset.entry(id)), position, alignment, size }
    }

    fn class(&self) -> &'a str {
        let own = Some(self.object.class.as_str()).filter(|class| !class.is_empty());
        own.or(self.tile.map(|tile| tile.text("class"))).unwrap_or_default()
    }

    /// Its name, if that says more than the id made from it.
    fn title(&self) -> Option<&'a str> {
        Some(self.object.name.as_str()).filter(|&name| name != slug(name))
    }

    /// Where a point, given from the top left of the object's box, is on the map.
    fn on_map(&self, point: Point) -> Point {
        let [x, y] = [0, 1].map(|axis| point[axis] - self.alignment[axis] * self.size[axis]);
        let (sin, cos) = real(&self.object.rotation).to_radians().sin_cos();
        [self.position[0] + x * cos - y * sin, self.position[1] + x * sin + y * cos]
    }

    /// The point that says which tile it stands on: a sprite's feet, an entity's pivot, or else its middle.
    fn footing(&self) -> Point {
        let usual = if self.object.gid.is_some() { [0.5, 1.0] } else { [0.5; 2] };
        let pivot = self.object.fields.get("pivot").and_then(point).unwrap_or(usual);
        let inward = |axis: usize| (0.5 - pivot[axis]) * self.size[axis].min(self.board.cell[axis]);
        self.on_map([0, 1].map(|axis| pivot[axis] * self.size[axis] + inward(axis)))
    }

    fn corners(&self) -> Vec<Point> {
        let [width, height] = self.size;
        let rim = |step: usize| {
            let (sin, cos) = (step as f64 / ROUND as f64 * std::f64::consts::TAU).sin_cos();
            [(1.0 + cos) * width / 2.0, (1.0 + sin) * height / 2.0]
        };
        let corners: Vec<_> = match self.object.shape {
            "polygon" | "polyline" => self.object.fields.list("points").iter().filter_map(point).collect(),
            "ellipse" => (0..ROUND).map(rim).collect(),
            _ => vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]],
        };
        corners.into_iter().map(|corner| self.on_map(corner)).collect()
    }

    /// Lays the object's properties over a definition. Those that are not among its `keys` go to its `extra`.
    fn with_properties(&self, mut definition: Fields, keys: &[&str]) -> Fields {
        let mut extra = fields(definition.shift_remove("extra").unwrap_or_default());
        let owners = self.tile.into_iter().chain([&self.object.fields]);
        let properties = owners.filter_map(|owner| owner.get("properties")?.as_object()).flatten();
        for (name, value) in properties.filter(|(_, value)| !value.is_null()) {
            // LDtk capitalises names and enum values by default.
            match (name.to_lowercase(), value) {
                (key, _) if !keys.contains(&key.as_str()) => extra.insert(name.clone(), value.clone()),
                (_, Value::String(text)) if text.is_empty() => None,
                (key, Value::String(tags)) if key == "tags" => {
                    definition.insert(key, tags.split([',', ' ']).filter(|tag| !tag.is_empty()).collect())
                }
                (key, Value::String(side)) if key == "side" => definition.insert(key, side.to_lowercase().into()),
                (key, _) => definition.insert(key, value.clone()),
            };
        }
        definition.insert("extra".into(), extra.into());
        definition
    }

    fn unit(&self, defaults: &Fields, ids: &mut Ids) -> Read<Value> {
        let (name, at) = (self.object.name.as_str(), self.board.tile_at(self.footing()));
        if self.board.index(at).is_none() {
            return Err(fault(&self.object.at, "this unit is off the map"));
        }
        let kind = [self.class(), name].map(slug).into_iter().find(|kind| !kind.is_empty());
        let mut unit = fields(json!({"id": null, "name": self.title(), "unit": kind, "side": null, "at": at}));
        unit.extend(defaults.clone());
        let mut unit = self.with_properties(unit, &PLACEMENT_KEYS);
        if let Some(key) = ["unit", "side"].into_iter().find(|key| unit.text(key).is_empty()) {
            let fault = Diagnostic::error("bad-map", self.object.at.clone(), format!("this unit has no `{key}`"));
            let help = "give it as a property of the object, or under `units` in the mapping";
            return Err(vec![fault.help(help.to_owned())]);
        }
        let id = ids.claim(Some(unit.text("id")).filter(|id| !id.is_empty()).unwrap_or(name), unit.text("unit"));
        unit.insert("id".into(), id.into());
        Ok(without_blanks(unit))
    }

    fn region(&self, ids: &mut Ids, work: &mut usize) -> Read<Value> {
        let name = self.object.name.as_str();
        let mut region = fields(json!({"id": null, "name": self.title(), "number": null}));
        region.extend(outline::of_shape(self.board, &self.corners(), &self.object.at, work)?);
        let mut region = self.with_properties(region, &REGION_KEYS);
        let fallback = Some(self.class()).filter(|class| !class.is_empty()).unwrap_or("region");
        let id = ids.claim(Some(region.text("id")).filter(|id| !id.is_empty()).unwrap_or(name), fallback);
        region.insert("id".into(), id.into());
        Ok(without_blanks(region))
    }
}

/// Where in its box a tile object's position is, by the name that Tiled gives that.
fn alignment(name: &str) -> Point {
    let name = if matches!(name, "" | "unspecified") { "bottomleft" } else { name };
    [["left", "right"], ["top", "bottom"]].map(|sides| match sides.map(|side| name.contains(side)) {
        [true, _] => 0.0,
        [_, true] => 1.0,
        _ => 0.5,
    })
}

fn real(number: &Number) -> f64 {
    number.as_f64().unwrap_or_default()
}

fn point(pair: &Value) -> Option<Point> {
    Some([pair[0].as_f64()?, pair[1].as_f64()?])
}
