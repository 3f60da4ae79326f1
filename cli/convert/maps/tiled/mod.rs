//! Reads a Tiled map, with the tilesets and templates that it names.

mod cells;
mod element;
mod json;
mod object;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::element::{Attributes, Element, File, Unread};
use super::model::{Content, Fields, FieldsExt, Gid, Grid, Layer, Map, Object, Project, Tiles, Tileset};
use super::plain;
use super::reading::{self, Budget, Read, fault};
use crate::diagnostics::{Location, Source};
use crate::paths;

pub fn read(source: &Arc<Source>, bounds: Option<&Path>) -> Read<Project> {
    let mut budget = Budget::default();
    let file = File::parse(source)?;
    budget.spend_values(source, file.count_values())?;
    let mut map = file.root()?;
    if let Some(kind) = map.take_text("type").filter(|kind| kind != "map") {
        return Err(fault(&map.at, format!("this is a `{kind}`, not a Tiled map")));
    }
    for key in ["width", "height", "tilewidth", "tileheight"] {
        map.whole::<u32>(key)?;
    }
    let mut reader =
        Reader { bounds, budget, is_infinite: map.fields.get("infinite") == Some(&true.into()), ..Reader::default() };
    for tileset in map.children("tilesets") {
        let tileset = tileset?;
        let first_gid = tileset.whole("firstgid")?;
        reader.add_tileset(tileset, first_gid)?;
    }
    reader.tilesets.sort_by_key(|(tileset, _)| tileset.first_gid);
    let layers = reader.layers(&map)?;

    map.take("compressionlevel");
    let (at, name) = (map.at.clone(), source.path.file_stem().unwrap_or_default().to_string_lossy());
    let fields = map.into_fields(json!({
        "name": name, "orientation": "orthogonal", "width": 0, "height": 0, "tilewidth": 0, "tileheight": 0,
        "infinite": false,
    }))?;
    let tilesets = reader.tilesets.into_iter().map(|(tileset, _)| tileset).collect();
    Ok(Project { fields: Fields::new(), maps: vec![Map { at, fields, layers }], tilesets })
}

#[derive(Default)]
struct Reader<'a> {
    bounds: Option<&'a Path>,
    is_infinite: bool,
    budget: Budget,
    /// Each with its file, if it has its own.
    tilesets: Vec<(Tileset, Option<PathBuf>)>,
    /// The fields that each gives an object, and how many values that is, by its name in the map.
    templates: FxHashMap<String, (Attributes<'static>, usize)>,
}

impl Reader<'_> {
    fn add_tileset(&mut self, named: Element, first_gid: u32) -> Read<()> {
        let name = named.text("source").unwrap_or_default().replace('\\', "/");
        // Names that start with a colon are built into Tiled.
        let is_external = !name.is_empty() && !name.starts_with(':');
        let source = is_external.then(|| reading::companion(&named.at, &name, self.bounds)).transpose()?;
        let file = source.as_ref().map(File::parse).transpose()?;
        self.budget.spend_values(&named.at.source, file.as_ref().map_or(0, File::count_values))?;
        let mut tileset = file.as_ref().map_or(Ok(named), File::root)?;
        if let Some(kind) = tileset.take_text("type").filter(|kind| kind != "tileset") {
            return Err(fault(&tileset.at, format!("this is a `{kind}`, not a tileset")));
        }
        if is_external {
            tileset.set("source", name.as_str());
        }
        tileset.take("firstgid");
        rebase_image(&mut tileset, &name);
        let tiles: Vec<_> = tileset.children("tiles").map(|tile| self.tile(tile?, &name)).collect::<Read<_>>()?;
        if !tiles.is_empty() {
            tileset.set("tiles", tiles);
        }
        let fields = tileset.into_fields(json!({"name": "", "source": null, "margin": 0, "spacing": 0}))?;
        self.tilesets.push((Tileset::new(first_gid, fields), source.as_ref().map(|source| source.path.clone())));
        Ok(())
    }

    fn tile(&mut self, mut tile: Element, tileset_file: &str) -> Read<Value> {
        tile.rename_type();
        rebase_image(&mut tile, tileset_file);
        let shapes = tile.children("objectgroup").last();
        if let Some(mut shapes) = shapes.transpose()? {
            shapes.set("type", "objectgroup");
            if let Layer { mut fields, content: Content::Objects(objects), .. } = self.layer(shapes)? {
                fields.insert("objects".into(), objects.iter().map(plain::object).collect());
                tile.set("objectgroup", fields);
            }
        }
        Ok(tile.into_fields(json!({"id": 0, "class": null}))?.into())
    }

    fn layers(&mut self, parent: &Element) -> Read<Vec<Layer>> {
        parent.children("layers").map(|layer| self.layer(layer?)).collect()
    }

    fn layer(&mut self, mut layer: Element) -> Read<Layer> {
        let content = match layer.take_text("type").as_deref() {
            Some("tilelayer") => Content::Tiles(self.tiles(&mut layer)?),
            Some("objectgroup") => {
                layer.fields.entry("draworder".into()).or_insert("topdown".into());
                Content::Objects(self.objects(&layer.at.source, layer.unread_children("objects").collect())?)
            }
            Some("group") => Content::Group(self.layers(&layer)?),
            Some("imagelayer") => Content::Image,
            Some(other) => return Err(fault(&layer.at, format!("Tiled has no layer of the type `{other}`"))),
            None => return Err(fault(&layer.at, "this layer has no `type`")),
        };
        // Tiled's JSON writes these though they can no longer be set.
        layer.fields.retain(|key, value| !(matches!(&**key, "x" | "y") && *value == 0));
        let at = layer.at.clone();
        let fields = layer.into_fields(json!({"id": null, "name": "", "visible": true, "opacity": 1}))?;
        Ok(Layer { at, fields, content })
    }

    fn tiles(&mut self, layer: &mut Element) -> Read<Tiles> {
        let compression = layer.take_text("compression").unwrap_or_default();
        let chunks: Vec<_> = layer.children("chunks").collect::<Read<_>>()?;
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
        layer.fields.retain(|key, _| !["encoding", "width", "height", "startx", "starty"].contains(&&**key));
        Ok(Tiles { grids, is_chunked, ..Tiles::default() })
    }

    fn objects(&mut self, source: &Arc<Source>, objects: Vec<Unread>) -> Read<Vec<Object>> {
        // Templates may add tilesets, so they are read first, and in order.
        for object in &objects {
            let Some(name) = object.text("template") else { continue };
            if !self.templates.contains_key(name) {
                self.add_template(&object.read()?.at, name)?;
            }
            self.budget.spend_values(source, self.templates[name].1)?;
        }
        let read = |unread: Unread| {
            let element = unread.read()?;
            let template = element.text("template").and_then(|name| self.templates.get(name));
            object::read(element, template.map(|(fields, _)| fields))
        };
        // Collected straight into a `Result`, the fault would be whichever a thread met first.
        objects.into_par_iter().map(read).collect::<Vec<_>>().into_iter().collect()
    }

    fn add_template(&mut self, named_at: &Location, name: &str) -> Read<()> {
        // A template may name a tileset, whose tiles may name the template.
        self.templates.insert(name.into(), Default::default());
        let source = reading::companion(named_at, name, self.bounds)?;
        let file = File::parse(&source)?;
        let values = file.count_values();
        self.budget.spend_values(&source, values)?;
        let template = file.root()?;
        let object = template.children("object").last();
        let mut object = object.ok_or_else(|| fault(&template.at, "this template has no object"))??;
        let tileset = template.children("tileset").last().filter(|_| object.fields.contains_key("gid"));
        if let Some(tileset) = tileset.transpose()? {
            let gid = Gid(object.whole("gid")?);
            let id = gid.number().saturating_sub(tileset.whole("firstgid")?);
            let first_gid = self.first_gid_of(named_at, beside(name, tileset.text("source").unwrap_or_default()))?;
            object.set("gid", gid.flips() | first_gid.saturating_add(id));
        }
        object.rename_type();
        let fields = object.fields.into_iter().map(|(key, value)| (key.into_owned().into(), value));
        self.templates.insert(name.into(), (fields.collect(), values));
        Ok(())
    }

    /// Where the map numbers the tileset that a template names. One that the map lacks is added.
    fn first_gid_of(&mut self, named_at: &Location, name: String) -> Read<u32> {
        let file = paths::tidy(&named_at.source.path.with_file_name(&name));
        if let Some((known, _)) = self.tilesets.iter().find(|(_, own)| own.as_ref() == Some(&file)) {
            return Ok(known.first_gid);
        }
        let first_gid = self.tilesets.last().map_or(1, |(last, _)| {
            let ids = last.fields.list("tiles").iter().filter_map(|tile| tile["id"].as_f64()).map(|id| id + 1.0);
            last.first_gid.saturating_add(ids.fold(last.fields.number("tilecount"), f64::max) as u32)
        });
        let named = Element::new(named_at.clone(), Attributes::from_iter([("source".into(), name.into())]));
        self.add_tileset(named, first_gid).map(|()| first_gid)
    }
}

/// Makes the path of an image, which starts at its tileset's file, start at the map's.
fn rebase_image(element: &mut Element, tileset_file: &str) {
    if let Some(Value::String(image)) = element.fields.get_mut("image").filter(|_| tileset_file.contains('/')) {
        *image = beside(tileset_file, image);
    }
}

/// The path of `name`, given from the folder of `file`.
fn beside(file: &str, name: &str) -> String {
    let path = paths::tidy(&Path::new(&file.replace('\\', "/")).with_file_name(name.replace('\\', "/")));
    paths::with_slashes(&path)
}
