//! One object of a Tiled map, with its template applied.

use serde_json::{Value, json};

use super::element::{Attributes, Element, sorted};
use crate::convert::maps::model::{Gid, Object};
use crate::convert::maps::reading::Read;

/// The shapes that an object marks with a key of that name.
const SHAPES: [&str; 6] = ["ellipse", "capsule", "point", "polygon", "polyline", "text"];

pub fn read<'a>(mut object: Element<'a>, template: Option<&'a Attributes<'static>>) -> Read<Object> {
    object.rename_type();
    if let Some(template) = template {
        inherit(&mut object.fields, template);
    }
    let gid = object.fields.contains_key("gid").then(|| object.whole("gid")).transpose()?.map(Gid);
    let shape = SHAPES.into_iter().find(|&shape| object.fields.get(shape).is_some_and(|value| *value != false));
    if let Some(Value::Array(points)) = object.take("polygon").or_else(|| object.take("polyline")) {
        object.set("points", points.iter().map(|point| json!([point["x"], point["y"]])).collect::<Value>());
    }
    for key in ["gid", "shape", "ellipse", "capsule", "point"] {
        object.take(key);
    }
    Ok(Object {
        id: object.take("id"),
        name: object.take_text("name").unwrap_or_default(),
        class: object.take_text("class").unwrap_or_default(),
        shape: gid.map(|_| "tile").or(shape).unwrap_or("rectangle"),
        position: [object.take_number("x")?, object.take_number("y")?],
        size: [object.take_number("width")?, object.take_number("height")?],
        rotation: object.take_number("rotation")?,
        is_visible: object.take("visible").is_none_or(|visible| visible != false && visible != 0),
        gid,
        at: object.at,
        fields: sorted(object.fields),
    })
}

/// Gives an object what it does not override of its template.
fn inherit<'a>(object: &mut Attributes<'a>, template: &'a Attributes<'static>) {
    let has_shape = SHAPES.iter().any(|&shape| object.contains_key(shape));
    for (key, value) in template.iter().filter(|(key, _)| !(has_shape && SHAPES.contains(&&***key))) {
        match (object.get_mut(&**key), value) {
            (None, _) => drop(object.insert((**key).into(), value.clone())),
            (Some(Value::Object(own)), Value::Object(inherited)) if key.starts_with("propert") => {
                *own = inherited.clone().into_iter().chain(std::mem::take(own)).collect();
            }
            _ => {}
        }
    }
}
