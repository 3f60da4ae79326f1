//! Reads a Tiled map, with the tilesets and templates that it names.

mod cells;
mod element;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::element::{Element, tidy_properties};
use super::model::{Content, Fields, FieldsExt, Gid, Grid, Layer, Map, Object, Project, Tiles, Tileset};
use super::plain;
use super::reading::{self, CellBudget, Read, fault};
use crate::diagnostics::Source;
use crate::paths;

/// The shapes that an object marks with a key of that name.
const SHAPES: [&str; 6] = ["ellipse", "capsule", "point", "polygon", "polyline", "text"];

pub fn read(source: &Arc<Source>) -> Read<Project> {
    let mut map = Element::parse(source)?;
    if let Some(kind) = map.take_text("type").filter(|kind| kind != "map") {
        return Err(fault(&map.at, format!("this is a `{kind}`, not a Tiled map")));
    }
    for key in ["width", "height", "tilewidth", "tileheight"] {
        map.whole::<u32>(key)?;
    }
    let mut reader = Reader { is_infinite: map.fields.get("infinite") == Some(&true.into()), ..Reader::default() };
    for tileset in map.take_children("tilesets") {
        let first_gid = tileset.whole("firstgid")?;
        reader.add_tileset(tileset, first_gid)?;
    }
    reader.tilesets.sort_by_key(|(tileset, _)| tileset.first_gid);
    let layers = reader.layers(&mut map)?;

    map.fields.shift_remove("compressionlevel");
    let (at, name) = (map.at.clone(), source.path.file_stem().unwrap_or_default().to_string_lossy());
    let fields = map.into_fields(json!({
        "name": name, "orientation": "orthogonal", "width": 0, "height": 0, "tilewidth": 0, "tileheight": 0,
        "infinite": false,
    }))?;
    let tilesets = reader.tilesets.into_iter().map(|(tileset, _)| tileset).collect();
    Ok(Project { fields: Fields::new(), maps: vec![Map { at, fields, layers }], tilesets })
}

#[derive(Default)]
struct Reader {
    is_infinite: bool,
    budget: CellBudget,
    /// Each with its file, if it has its own.
    tilesets: Vec<(Tileset, Option<PathBuf>)>,
    /// The fields that each gives an object, by its name in the map.
    templates: FxHashMap<String, Fields>,
}

impl Reader {
    fn add_tileset(&mut self, mut tileset: Element, first_gid: u32) -> Read<()> {
        let (name, mut file) = (tileset.fields.text("source").replace('\\', "/"), None);
        // Names that start with a colon are built into Tiled.
        if !name.is_empty() && !name.starts_with(':') {
            let source = reading::companion(&tileset.at, &name)?;
            tileset = Element::parse(&source)?;
            tileset.fields.insert("source".into(), name.as_str().into());
            file = Some(source.path.clone());
        }
        if let Some(kind) = tileset.take_text("type").filter(|kind| kind != "tileset") {
            return Err(fault(&tileset.at, format!("this is a `{kind}`, not a tileset")));
        }
        tileset.fields.shift_remove("firstgid");
        rebase_image(&mut tileset.fields, &name);
        let tiles = tileset.take_children("tiles").into_iter().map(|tile| self.tile(tile, &name));
        let tiles = tiles.collect::<Read<Vec<_>>>()?;
        tileset.fields.extend((!tiles.is_empty()).then(|| ("tiles".into(), tiles.into())));
        let fields = tileset.into_fields(json!({"name": "", "source": null, "margin": 0, "spacing": 0}))?;
        self.tilesets.push((Tileset { first_gid, fields }, file));
        Ok(())
    }

    fn tile(&mut self, mut tile: Element, tileset_file: &str) -> Read<Value> {
        rename_type(&mut tile.fields);
        rebase_image(&mut tile.fields, tileset_file);
        for mut shapes in tile.take_children("objectgroup") {
            shapes.fields.insert("type".into(), "objectgroup".into());
            let Layer { mut fields, content: Content::Objects(objects), .. } = self.layer(shapes)? else { continue };
            fields.insert("objects".into(), objects.iter().map(plain::object).collect());
            tile.fields.insert("objectgroup".into(), fields.into());
        }
        Ok(tile.into_fields(json!({"id": 0, "class": null}))?.into())
    }

    fn layers(&mut self, parent: &mut Element) -> Read<Vec<Layer>> {
        parent.take_children("layers").into_iter().map(|layer| self.layer(layer)).collect()
    }

    fn layer(&mut self, mut layer: Element) -> Read<Layer> {
        let content = match layer.take_text("type").as_deref() {
            Some("tilelayer") => Content::Tiles(self.tiles(&mut layer)?),
            Some("objectgroup") => {
                layer.fields.entry("draworder").or_insert("topdown".into());
                let objects = layer.take_children("objects").into_iter().map(|object| self.object(object));
                Content::Objects(objects.collect::<Read<_>>()?)
            }
            Some("group") => Content::Group(self.layers(&mut layer)?),
            Some("imagelayer") => Content::Image,
            Some(other) => return Err(fault(&layer.at, format!("Tiled has no layer of the type `{other}`"))),
            None => return Err(fault(&layer.at, "this layer has no `type`")),
        };
        // Tiled's JSON writes these though they can no longer be set.
        layer.fields.retain(|key, value| !(matches!(key.as_str(), "x" | "y") && *value == 0));
        let at = layer.at.clone();
        let fields = layer.into_fields(json!({"id": null, "name": "", "visible": true, "opacity": 1}))?;
        Ok(Layer { at, fields, content })
    }

    fn tiles(&mut self, layer: &mut Element) -> Read<Tiles> {
        let compression = layer.take_text("compression").unwrap_or_default();
        let chunks = layer.take_children("chunks");
        let is_chunked = self.is_infinite || !chunks.is_empty();
        let mut grids = Vec::new();
        if !is_chunked {
            grids.push(cells::grid(layer, &compression, &mut self.budget)?);
        } else if chunks.is_empty() && layer.data.as_ref().is_some_and(|(_, data)| !data.is_blank()) {
            return Err(fault(&layer.at, "the map is infinite, but this layer's cells are not in chunks"));
        }
        for mut chunk in chunks {
            let [x, y] = [chunk.whole::<i32>("x")?, chunk.whole("y")?].map(i64::from);
            grids.push(Grid { x, y, ..cells::grid(&mut chunk, &compression, &mut self.budget)? });
        }
        // The grids have their own sizes and places.
        layer.fields.retain(|key, _| !["encoding", "width", "height", "startx", "starty"].contains(&key.as_str()));
        Ok(Tiles { grids, is_chunked, ..Tiles::default() })
    }

    fn object(&mut self, mut object: Element) -> Read<Object> {
        rename_type(&mut object.fields);
        tidy_properties(&mut object.fields);
        if object.fields.contains_key("template") {
            let template = self.template(&object)?;
            inherit(&mut object.fields, template);
        }
        let gid = object.fields.contains_key("gid").then(|| object.whole("gid")).transpose()?.map(Gid);
        let fields = &mut object.fields;
        let shape = SHAPES.into_iter().find(|&shape| fields.get(shape).is_some_and(|value| *value != false));
        let outline = ["polygon", "polyline"].into_iter().find_map(|key| fields.shift_remove(key));
        if let Some(Value::Array(points)) = outline {
            fields.insert("points".into(), points.iter().map(|point| json!([point["x"], point["y"]])).collect());
        }
        fields.retain(|key, _| !["gid", "ellipse", "capsule", "point"].contains(&key.as_str()));
        let at = object.at.clone();
        let fields = object.into_fields(json!({
            "id": null, "name": "", "class": "", "shape": gid.map(|_| "tile").or(shape).unwrap_or("rectangle"),
            "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "visible": true,
        }))?;
        Ok(Object { at, fields, gid })
    }

    fn template(&mut self, instance: &Element) -> Read<&Fields> {
        let name = instance.fields.text("template");
        if !self.templates.contains_key(name) {
            // A template may name a tileset, whose tiles may name the template.
            self.templates.insert(name.into(), Fields::new());
            let mut template = Element::parse(&reading::companion(&instance.at, name)?)?;
            let object = template.take_children("object").pop();
            let mut object = object.ok_or_else(|| fault(&template.at, "this template has no object"))?;
            if let Some(tileset) = template.take_children("tileset").pop().filter(|_| object.fields.contains_key("gid"))
            {
                let gid = Gid(object.whole("gid")?);
                let id = gid.number().saturating_sub(tileset.whole("firstgid")?);
                let first_gid = self.first_gid_of(instance, name, &tileset)?;
                object.fields.insert("gid".into(), (gid.flips() | first_gid.saturating_add(id)).into());
            }
            rename_type(&mut object.fields);
            tidy_properties(&mut object.fields);
            self.templates.insert(name.into(), object.fields);
        }
        Ok(&self.templates[name])
    }

    /// Where the map numbers the tileset that a template names. One that the map lacks is added.
    fn first_gid_of(&mut self, instance: &Element, template: &str, tileset: &Element) -> Read<u32> {
        let name = beside(template, tileset.fields.text("source"));
        let file = paths::tidy(&instance.at.source.path.with_file_name(&name));
        if let Some((known, _)) = self.tilesets.iter().find(|(_, own)| own.as_ref() == Some(&file)) {
            return Ok(known.first_gid);
        }
        let first_gid = self.tilesets.last().map_or(1, |(last, _)| {
            let ids = last.fields.list("tiles").iter().filter_map(|tile| tile["id"].as_f64()).map(|id| id + 1.0);
            last.first_gid.saturating_add(ids.fold(last.fields.number("tilecount"), f64::max) as u32)
        });
        let mut named = Element::new(instance.at.clone());
        named.fields.insert("source".into(), name.into());
        self.add_tileset(named, first_gid).map(|()| first_gid)
    }
}

/// Tiled 1.9 calls an object's or a tile's class `class`, and every other version calls it `type`.
fn rename_type(fields: &mut Fields) {
    if let Some(class) = fields.shift_remove("type") {
        fields.entry("class").or_insert(class);
    }
}

/// Gives an object what it does not override of its template.
fn inherit(object: &mut Fields, template: &Fields) {
    let has_shape = SHAPES.iter().any(|&shape| object.contains_key(shape));
    for (key, value) in template.iter().filter(|(key, _)| !(has_shape && SHAPES.contains(&key.as_str()))) {
        match (object.entry(key).or_insert_with(|| value.clone()), value) {
            (Value::Object(own), Value::Object(inherited)) if key.starts_with("propert") => {
                *own = inherited.clone().into_iter().chain(std::mem::take(own)).collect();
            }
            _ => {}
        }
    }
}

/// Makes the path of an image, which starts at its tileset's file, start at the map's.
fn rebase_image(fields: &mut Fields, tileset_file: &str) {
    if let Some(Value::String(image)) = fields.get_mut("image").filter(|_| tileset_file.contains('/')) {
        *image = beside(tileset_file, image);
    }
}

/// The path of `name`, given from the folder of `file`.
fn beside(file: &str, name: &str) -> String {
    let path = paths::tidy(&Path::new(&file.replace('\\', "/")).with_file_name(name.replace('\\', "/")));
    path.to_string_lossy().replace('\\', "/")
}
