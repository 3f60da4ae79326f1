//! Writes the plain form, which is the same for every editor and encoding.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::model::{Content, Fields, FieldsExt, Gid, Grid, Layer, Object, Project, Tiles, fields};

const FORMAT: u32 = 1;

pub fn write(project: Project) -> Value {
    let maps = project.maps.into_iter().map(|map| {
        let writer = Writer { is_hex: map.fields.text("orientation") == "hexagonal" };
        with(map.fields, "layers", writer.layers(map.layers))
    });
    let tilesets = project.tilesets.into_iter().map(|tileset| {
        let mut all = fields(json!({"firstgid": tileset.first_gid}));
        all.extend(tileset.fields);
        Value::Object(all)
    });
    let mut all = fields(json!({"format": FORMAT}));
    all.extend([("maps".into(), maps.collect()), ("tilesets".into(), tilesets.collect())]);
    all.extend(project.fields);
    Value::Object(all)
}

fn with(mut fields: Fields, key: &str, value: Value) -> Value {
    fields.insert(key.into(), value);
    Value::Object(fields)
}

#[derive(Default)]
pub struct Writer {
    is_hex: bool,
}

impl Writer {
    fn layers(&self, layers: Vec<Layer>) -> Value {
        layers.into_iter().map(|layer| self.layer(layer)).collect()
    }

    pub fn layer(&self, layer: Layer) -> Value {
        let (kind, content) = match layer.content {
            Content::Tiles(tiles) => ("tiles", self.tiles(tiles)),
            Content::Objects(objects) => {
                let objects = objects.iter().map(|object| self.object(object)).collect();
                ("objects", Fields::from_iter([("objects".into(), objects)]))
            }
            Content::Group(layers) => ("group", Fields::from_iter([("layers".into(), self.layers(layers))])),
            Content::Image => ("image", Fields::new()),
        };
        [("type".into(), kind.into())].into_iter().chain(layer.fields).chain(content).collect::<Fields>().into()
    }

    fn tiles(&self, tiles: Tiles) -> Fields {
        let mut all = Fields::new();
        if tiles.is_chunked {
            let chunk = |grid: &Grid| {
                let mut chunk = fields(json!({"x": grid.x, "y": grid.y}));
                chunk.extend(self.grid(grid));
                Value::Object(chunk)
            };
            all.insert("chunks".into(), tiles.grids.iter().map(chunk).collect());
        } else {
            all.extend(tiles.grids.iter().flat_map(|grid| self.grid(grid)));
        }
        if let Some((values, names)) = tiles.values {
            all.extend(fields(json!({"width": values.width, "height": values.height})));
            all.insert(
                "value_names".into(),
                names.into_iter().map(|(value, name)| (value.to_string(), name)).collect(),
            );
            all.insert("values".into(), rows(&values, |value| value));
        }
        if !tiles.overlays.is_empty() {
            let overlays = tiles.overlays.iter().map(|overlay| {
                let [x, y] = overlay.pixel;
                self.with_tile(fields(json!({"x": x, "y": y, "opacity": overlay.opacity})), overlay.gid)
            });
            all.insert("overlays".into(), overlays.collect());
        }
        all
    }

    fn grid(&self, grid: &Grid) -> Fields {
        let mut all = fields(json!({"width": grid.width, "height": grid.height}));
        all.insert("rows".into(), rows(grid, |cell| Gid(cell).number()));
        let mut flips = IndexMap::<String, Vec<[i64; 2]>>::new();
        for ([x, y], cell) in grid.filled().filter(|&(_, cell)| Gid(cell).flips() != 0) {
            flips.entry(self.flips(Gid(cell))).or_default().push([x - grid.x, y - grid.y]);
        }
        all.extend((!flips.is_empty()).then(|| ("flips".into(), json!(flips))));
        all
    }

    pub fn object(&self, object: &Object) -> Value {
        match object.gid {
            Some(gid) => self.with_tile(object.fields.clone(), gid),
            None => Value::Object(object.fields.clone()),
        }
    }

    fn with_tile(&self, mut fields: Fields, gid: Gid) -> Value {
        fields.insert("gid".into(), gid.number().into());
        fields.extend((gid.flips() != 0).then(|| ("flip".into(), self.flips(gid).into())));
        Value::Object(fields)
    }

    /// A letter for each flip. Hex maps use the diagonal's bit for a turn of 60 degrees.
    fn flips(&self, gid: Gid) -> String {
        let diagonal = if self.is_hex { "r" } else { "d" };
        let letters =
            [(Gid::HORIZONTAL, "h"), (Gid::VERTICAL, "v"), (Gid::DIAGONAL, diagonal), (Gid::ROTATE_120, "rr")];
        letters.into_iter().filter(|(bit, _)| gid.0 & bit != 0).map(|(_, letter)| letter).collect()
    }
}

fn rows(grid: &Grid, shown: impl Fn(u32) -> u32) -> Value {
    grid.cells.chunks(grid.width.max(1)).map(|row| row.iter().map(|&cell| shown(cell)).collect::<Value>()).collect()
}
