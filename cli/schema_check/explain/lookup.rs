//! Reads the schema around an error.

use indexmap::IndexSet;
use jsonschema::{Uri, ValidationError, uri};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::Keys;
use crate::schema_check::schema::Schema;

pub struct Lookup<'s> {
    schema: &'s Schema,
    keys: FxHashMap<String, Keys>,
    conditions: FxHashMap<String, Keys>,
}

/// A part of a schema, with the address that its references start from.
#[derive(Clone)]
struct Part<'s> {
    contents: &'s Value,
    base: Uri<String>,
}

impl<'s> Lookup<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        Self { schema, keys: FxHashMap::default(), conditions: FxHashMap::default() }
    }

    /// The keys that the schema which holds the error's keyword describes.
    pub fn keys_beside(&mut self, error: &ValidationError<'_>) -> Keys {
        let Some(keyword) = error.absolute_keyword_location().map(Uri::as_str) else { return Keys::default() };
        if !self.keys.contains_key(keyword) {
            let holder = keyword.rsplit_once('/').and_then(|(holder, _)| self.follow(&self.schema.uri, holder));
            // `additionalProperties` is blind to what other parts of the schema describe.
            let keys = self.keys_in(holder, !keyword.ends_with("/additionalProperties"));
            self.keys.insert(keyword.to_owned(), keys);
        }
        self.keys[keyword].clone()
    }

    /// The keys that the `if` tests, for an error that came from its `then`.
    pub fn condition_of(&mut self, error: &ValidationError<'_>) -> Keys {
        let route = error.evaluation_path().as_str();
        let Some(holder) = route.rfind("/then/").map(|end| &route[..end]) else { return Keys::default() };
        if !self.conditions.contains_key(holder) {
            let root = self.follow(&self.schema.uri, self.schema.uri.as_str());
            let condition = holder.split('/').skip(1).chain(["if"]).fold(root, |part, step| {
                let Part { contents, base } = part?;
                match contents.pointer(&format!("/{step}"))? {
                    Value::String(reference) => self.follow(&base, reference),
                    contents => Some(Part { contents, base }),
                }
            });
            self.conditions.insert(holder.to_owned(), self.keys_in(condition, true));
        }
        self.conditions[holder].clone()
    }

    fn follow(&self, base: &Uri<String>, reference: &str) -> Option<Part<'s>> {
        let document = uri::from_str(base.as_str().split('#').next()?).ok()?;
        let resolved = self.schema.registry.resolver(document).lookup(reference).ok()?;
        Some(Part { contents: resolved.contents(), base: Uri::clone(&resolved.resolver().base_uri()) })
    }

    /// With `deeply`, also the keys of every schema that it applies to the same value.
    fn keys_in(&self, start: Option<Part<'s>>, deeply: bool) -> Keys {
        let (mut keys, mut seen) = (IndexSet::new(), FxHashSet::default());
        let mut pending = Vec::from_iter(start);
        while let Some(Part { contents, base }) = pending.pop() {
            if !seen.insert(std::ptr::from_ref(contents)) {
                continue;
            }
            let described = contents["properties"].as_object().into_iter().flatten();
            keys.extend(described.filter(|&(_, rule)| *rule != false).map(|(key, _)| key.clone()));
            if deeply {
                pending.extend(contents["$ref"].as_str().and_then(|reference| self.follow(&base, reference)));
                let lists = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|keyword| contents[keyword].as_array());
                let singles = ["if", "then", "else"].into_iter().filter_map(|keyword| contents.get(keyword));
                pending.extend(lists.flatten().chain(singles).map(|contents| Part { contents, base: base.clone() }));
            }
        }
        keys.into_iter().collect()
    }
}
