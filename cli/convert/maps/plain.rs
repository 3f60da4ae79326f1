//! Writes the plain form, which is the same for every editor and encoding.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::model::{Content, Fields, FieldsExt, Gid, Grid, Layer, Object, Project, Tiles, fields};
use crate::convert::layout::{Assembler, Document};

const FORMAT: u32 = 1;

pub fn write(project: &Project) -> Document<'static> {
    Assembler::document(|out| {
        out.object(|out| {
            out.key("format").whole(FORMAT);
            out.key("maps").list(&project.maps, |out, map| {
                let writer = Writer { is_hex: map.fields.text("orientation") == "hexagonal" };
                out.object(|out| {
                    members(out, &map.fields);
                    writer.layers(out, &map.layers);
                });
            });
            out.key("tilesets").list(&project.tilesets, |out, tileset| {
                out.object(|out| {
                    out.key("firstgid").whole(tileset.first_gid);
                    members(out, &tileset.fields);
                });
            });
            members(out, &project.fields);
        });
    })
}

/// An object outside its layer.
pub fn write_object(out: &mut Assembler, object: &Object) {
    out.object(|out| Writer { is_hex: false }.object(object, |key, value| out.key(key).json(value)));
}

/// An object, for where it is kept among other fields.
pub fn object(object: &Object) -> Value {
    let mut fields = Fields::new();
    Writer { is_hex: false }.object(object, |key, value| drop(fields.insert(key.into(), value.clone())));
    fields.into()
}

fn members(out: &mut Assembler, fields: &Fields) {
    fields.iter().for_each(|(key, value)| out.key(key).json(value));
}

#[derive(Clone, Copy)]
struct Writer {
    is_hex: bool,
}

impl Writer {
    fn layers(self, out: &mut Assembler, layers: &[Layer]) {
        out.key("layers").list(layers, |out, layer| out.object(|out| self.layer(out, layer)));
    }

    fn layer(self, out: &mut Assembler, layer: &Layer) {
        let kind = match layer.content {
            Content::Tiles(_) => "tiles",
            Content::Objects(_) => "objects",
            Content::Group(_) => "group",
            Content::Image => "image",
        };
        out.key("type").json(&kind.into());
        members(out, &layer.fields);
        match &layer.content {
            Content::Tiles(tiles) => self.tiles(out, tiles),
            Content::Objects(objects) => {
                out.key("objects").list(objects, |out, object| {
                    out.object(|out| self.object(object, |key, value| out.key(key).json(value)));
                });
            }
            Content::Group(layers) => self.layers(out, layers),
            Content::Image => {}
        }
    }

    fn tiles(self, out: &mut Assembler, tiles: &Tiles) {
        let values = tiles.values.as_ref().map(|(values, _)| values);
        if tiles.is_chunked {
            out.key("chunks").list(&tiles.grids, |out, grid| {
                out.object(|out| {
                    let Grid { x, y, width, height, .. } = grid;
                    members(out, &fields(json!({"x": x, "y": y, "width": width, "height": height})));
                    self.gids(out, grid);
                });
            });
        } else if let Some(grid) = tiles.grids.first().or(values) {
            members(out, &fields(json!({"width": grid.width, "height": grid.height})));
            tiles.grids.iter().for_each(|grid| self.gids(out, grid));
        }
        if let Some((values, names)) = &tiles.values {
            out.key("value_names")
                .json(&names.iter().map(|(value, name)| (value.to_string(), name.as_str())).collect());
            rows(out.key("values"), values, |value| value);
        }
        if !tiles.overlays.is_empty() {
            out.key("overlays").list(&tiles.overlays, |out, overlay| {
                let [x, y] = overlay.pixel;
                out.object(|out| {
                    members(out, &fields(json!({"x": x, "y": y, "opacity": overlay.opacity})));
                    self.tile(overlay.gid, |key, value| out.key(key).json(value));
                });
            });
        }
    }

    fn gids(self, out: &mut Assembler, grid: &Grid) {
        rows(out.key("rows"), grid, |cell| Gid(cell).number());
        let mut flipped = IndexMap::<u32, Vec<usize>>::new();
        for (index, &cell) in grid.cells.iter().enumerate().filter(|&(_, &cell)| Gid(cell).flips() != 0) {
            flipped.entry(Gid(cell).flips()).or_default().push(index);
        }
        if flipped.is_empty() {
            return;
        }
        out.key("flips").object(|out| {
            for (flips, cells) in flipped {
                out.key(&self.letters(Gid(flips))).list(cells, |out, index| {
                    out.list([index % grid.width, index / grid.width], |out, along| out.whole(along as u32));
                });
            }
        });
    }

    /// Gives `put` each member of an object.
    fn object(self, object: &Object, mut put: impl FnMut(&str, &Value)) {
        let Object { position: [x, y], size: [width, height], rotation, .. } = object;
        object.id.iter().for_each(|id| put("id", id));
        for (key, text) in [("name", &*object.name), ("class", &object.class), ("shape", object.shape)] {
            put(key, &text.into());
        }
        for (key, number) in [("x", x), ("y", y), ("width", width), ("height", height), ("rotation", rotation)] {
            put(key, &number.clone().into());
        }
        put("visible", &object.is_visible.into());
        object.fields.iter().for_each(|(key, value)| put(key, value));
        if let Some(gid) = object.gid {
            self.tile(gid, put);
        }
    }

    fn tile(self, gid: Gid, mut put: impl FnMut(&str, &Value)) {
        put("gid", &gid.number().into());
        if gid.flips() != 0 {
            put("flip", &self.letters(gid).into());
        }
    }

    /// A letter for each flip. Hex maps use the diagonal's bit for a turn of 60 degrees.
    fn letters(self, gid: Gid) -> String {
        let diagonal = if self.is_hex { "r" } else { "d" };
        let letters =
            [(Gid::HORIZONTAL, "h"), (Gid::VERTICAL, "v"), (Gid::DIAGONAL, diagonal), (Gid::ROTATE_120, "rr")];
        letters.into_iter().filter(|(bit, _)| gid.0 & bit != 0).map(|(_, letter)| letter).collect()
    }
}

fn rows(out: &mut Assembler, grid: &Grid, shown: impl Fn(u32) -> u32) {
    out.list(grid.cells.chunks(grid.width.max(1)), |out, row| out.list(row, |out, &cell| out.whole(shown(cell))));
}
