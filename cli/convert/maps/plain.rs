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

/// An object, for where it is kept among other fields.
pub fn object(object: &Object) -> Value {
    let tile = Writer { is_hex: false }.tile(object.gid);
    object.fields.clone().into_iter().chain(tile).collect::<Fields>().into()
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
                out.key("objects").list(objects, |out, object| self.with_tile(out, &object.fields, object.gid));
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
                    members(
                        out,
                        &fields(json!({"x": grid.x, "y": grid.y, "width": grid.width, "height": grid.height})),
                    );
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
                self.with_tile(out, &fields(json!({"x": x, "y": y, "opacity": overlay.opacity})), Some(overlay.gid));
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

    fn with_tile(self, out: &mut Assembler, fields: &Fields, gid: Option<Gid>) {
        out.object(|out| {
            members(out, fields);
            self.tile(gid).for_each(|(key, value)| out.key(&key).json(&value));
        });
    }

    fn tile(self, gid: Option<Gid>) -> impl Iterator<Item = (String, Value)> {
        let flip = gid.filter(|gid| gid.flips() != 0).map(|gid| ("flip".into(), self.letters(gid).into()));
        gid.map(|gid| ("gid".into(), gid.number().into())).into_iter().chain(flip)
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
