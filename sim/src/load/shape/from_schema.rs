//! Turns the schema that schemars derives into shapes. It reads what schemars writes, not all of JSON Schema.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use super::{Field, Shape, ShapeId, Shapes};

const ANY: ShapeId = ShapeId(0);

pub fn shapes_of<T: JsonSchema>() -> (Shapes, ShapeId) {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let root = generator.subschema_for::<T>().to_value();
    let definitions = generator.take_definitions(false);
    let mut builder = Builder { definitions: &definitions, named: FxHashMap::default(), shapes: vec![Shape::Any] };
    let root = builder.add(&root);
    (Shapes(builder.shapes), root)
}

struct Builder<'a> {
    definitions: &'a Map<String, Value>,
    named: FxHashMap<&'a str, ShapeId>,
    shapes: Vec<Shape>,
}

fn items<'a>(schema: &'a Value, keyword: &str) -> &'a [Value] {
    schema[keyword].as_array().map_or(&[], Vec::as_slice)
}

fn lengths(schema: &Value, min: &str, max: &str) -> RangeInclusive<usize> {
    let bound = |keyword: &str| schema[keyword].as_u64().map(|bound| bound as usize);
    bound(min).unwrap_or(0)..=bound(max).unwrap_or(usize::MAX)
}

impl<'a> Builder<'a> {
    fn push(&mut self, shape: Shape) -> ShapeId {
        self.shapes.push(shape);
        ShapeId(self.shapes.len() - 1)
    }

    fn add(&mut self, schema: &'a Value) -> ShapeId {
        match schema["$ref"].as_str() {
            Some(target) if schema.get("properties").is_none() => self.named(target),
            _ => {
                let shape = self.shape(schema);
                self.push(shape)
            }
        }
    }

    fn named(&mut self, target: &'a str) -> ShapeId {
        if let Some(&id) = self.named.get(target) {
            return id;
        }
        let id = self.push(Shape::Any);
        self.named.insert(target, id);
        let schema = self.definition(target);
        self.shapes[id.0] = self.shape(schema);
        id
    }

    fn definition(&self, target: &str) -> &'a Value {
        self.definitions.get(target.trim_start_matches("#/$defs/")).unwrap_or(&Value::Null)
    }

    fn shape(&mut self, schema: &'a Value) -> Shape {
        let words = schema.get("const").map_or(items(schema, "enum"), std::slice::from_ref);
        let choices = [items(schema, "oneOf"), items(schema, "anyOf")].into_iter().flatten();
        if words.iter().any(Value::is_string) {
            let word = Shape::Word(words.iter().filter_map(Value::as_str).map(str::to_owned).collect());
            return match words.contains(&Value::Null) {
                true => Shape::OneOf(vec![self.push(word), self.push(Shape::Null)]),
                false => word,
            };
        }
        match &schema["type"] {
            Value::String(kind) if kind == "object" || choices.clone().next().is_none() => self.of_kind(kind, schema),
            Value::Array(kinds) => {
                let kinds = kinds.iter().filter_map(Value::as_str);
                let shapes: Vec<_> = kinds.map(|kind| self.of_kind(kind, schema)).collect();
                Shape::OneOf(shapes.into_iter().map(|shape| self.push(shape)).collect())
            }
            _ if choices.clone().next().is_some() => Shape::OneOf(choices.map(|choice| self.add(choice)).collect()),
            _ if schema.get("$ref").is_some() => Shape::OneOf(vec![self.add(schema)]),
            _ => Shape::Any,
        }
    }

    fn of_kind(&mut self, kind: &str, schema: &'a Value) -> Shape {
        match kind {
            "null" => Shape::Null,
            "boolean" => Shape::Truth,
            "integer" | "number" => number(kind == "integer", schema),
            "string" => Shape::Text { length: lengths(schema, "minLength", "maxLength") },
            "array" => Shape::List {
                first: items(schema, "prefixItems").iter().map(|item| self.add(item)).collect(),
                rest: schema.get("items").map_or(ANY, |item| self.add(item)),
                length: lengths(schema, "minItems", "maxItems"),
            },
            _ => self.object(schema, Vec::new()),
        }
    }

    /// `fields` are those of the struct that this object is flattened into.
    fn object(&mut self, schema: &'a Value, mut fields: Vec<Field>) -> Shape {
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let required = items(schema, "required").iter().any(|required| required == name);
            let purpose = property["description"].as_str().filter(|_| required).map(first_sentence);
            fields.push(Field { name: name.clone(), shape: self.add(property), required, purpose });
        }
        if let Some(target) = schema["$ref"].as_str() {
            return self.object(self.definition(target), fields);
        }
        let variants = [items(schema, "oneOf"), items(schema, "anyOf")].into_iter().flatten();
        let variants: Vec<_> = variants.map(|variant| self.object(variant, fields.clone())).collect();
        if !variants.is_empty() {
            return Shape::OneOf(variants.into_iter().map(|variant| self.push(variant)).collect());
        }
        let by_pattern = schema["patternProperties"].as_object().and_then(|patterns| patterns.values().next());
        let rest = match by_pattern.or(schema.get("additionalProperties")) {
            Some(Value::Bool(false)) => None,
            Some(rest) => Some(self.add(rest)),
            None => fields.is_empty().then_some(ANY),
        };
        Shape::Object { fields, rest }
    }
}

fn number(whole: bool, schema: &Value) -> Shape {
    // schemars gives the bounds of the wider integer types only by name.
    let (lowest, highest) = match schema["format"].as_str() {
        Some("int32") => (i32::MIN.into(), i32::MAX.into()),
        Some("uint32") => (0.0, u32::MAX.into()),
        Some("int64" | "int") => (i64::MIN as f64, i64::MAX as f64),
        Some("uint64" | "uint") => (0.0, u64::MAX as f64),
        _ => (f64::NEG_INFINITY, f64::INFINITY),
    };
    let fixed = schema["const"].as_f64();
    let bound = |keyword: &str| fixed.or(schema[keyword].as_f64());
    Shape::Number { whole, range: bound("minimum").unwrap_or(lowest)..=bound("maximum").unwrap_or(highest) }
}

fn first_sentence(description: &str) -> String {
    let text = description.replace('\n', " ");
    text.split(". ").next().unwrap_or_default().trim_end_matches('.').to_owned()
}
