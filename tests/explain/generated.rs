//! Generates `schemas/` and `docs/reference/`, and fails if those in the repository differ.

use std::fmt::Write;
use std::{env, fs};

use serde_json::Value;

use crate::explanations;
use crate::support::{repository, run};

const REFRESH: &str = "INSTA_UPDATE=always cargo test --test explain";

#[test]
fn generated_files_are_current() {
    let mut files = vec![("docs/reference/diagnostics.md".to_owned(), diagnostics_page())];
    let refusal = run(&["schema", "?"]).expect(2).stderr;
    let kinds = refusal.split_once("possible values: ").and_then(|(_, rest)| rest.split_once(']')).unwrap().0;
    for kind in kinds.split(',').map(str::trim) {
        let schema = run(&["schema", kind]).expect(0);
        if kind == "pack" {
            files.push(("docs/reference/pack.md".to_owned(), pack_page(&schema.json())));
        }
        files.push((format!("schemas/{kind}.schema.json"), schema.stdout));
    }
    files.retain(|(name, text)| {
        fs::read_to_string(repository().join(name)).map_or(true, |old| old.replace("\r\n", "\n") != *text)
    });
    if env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        files.drain(..).for_each(|(name, text)| fs::write(repository().join(name), text).unwrap());
    }
    let stale: Vec<_> = files.iter().map(|(name, _)| name).collect();
    assert!(stale.is_empty(), "{stale:?} are stale; run `{REFRESH}`");
}

fn diagnostics_page() -> String {
    let mut page = format!("# Diagnostics\n\n<!-- Generated from cli/explain/ by `{REFRESH}`. -->\n\n");
    page += "`tiltyard explain CODE` prints a faulty example and its fix; each code below links to the same text. ";
    page += "[Checks in CI](../ci.md) says how to allow or deny one.\n\n| Code | What it is | Why it matters |\n| --- | --- | --- |\n";
    for (code, text) in explanations() {
        let (summary, harm) = text.split("\n## ").next().unwrap().split_once("\n\n").unwrap();
        writeln!(page, "| [`{code}`](../../cli/explain/{code}.md) | {} | {} |", cell(summary), cell(harm)).unwrap();
    }
    page
}

fn pack_page(schema: &Value) -> String {
    let mut page = format!("# The pack format\n\n<!-- Generated from the types by `{REFRESH}`. -->\n\n");
    page += "Every key that a pack may hold. Keys in **bold** are required. The files under `content/` may hold any of the\n";
    page += "collections, which are the keys below that go from id to definition. `name` (the name that people see) and `extra`\n";
    page += "(any JSON, kept for the game) are left out of the tables; every definition may carry them.\n";
    // Each type follows the first table that names it.
    let mut order = vec![("tiltyard.json", schema)];
    let mut next = 0;
    while let Some(&(name, definition)) = order.get(next) {
        next += 1;
        let mut named = Vec::new();
        let body = section(definition, &mut named);
        write!(page, "\n## {name}\n\n{body}").unwrap();
        let mut at = next;
        for name in named {
            if order.iter().all(|&(known, _)| known != name) {
                order.insert(at, (name, &schema["$defs"][name]));
                at += 1;
            }
        }
    }
    page
}

fn section<'a>(schema: &'a Value, named: &mut Vec<&'a str>) -> String {
    let mut text = schema["description"].as_str().map_or_else(String::new, |description| format!("{description}\n\n"));
    if let Some(properties) = schema["properties"].as_object() {
        text += "| Key | Type | Meaning |\n| --- | --- | --- |\n";
        for (key, property) in properties {
            if key == "extra" && kind(property, &mut Vec::new()) == "any JSON"
                || description(property) == "The name that people see."
            {
                continue;
            }
            let is_required =
                schema["required"].as_array().is_some_and(|required| required.contains(&key.as_str().into()));
            let stress = if is_required { "**" } else { "" };
            writeln!(text, "| {stress}`{key}`{stress} | {} | {} |", kind(property, named), description(property))
                .unwrap();
        }
    } else if choices(schema).any(|choice| choice.get("description").is_some()) {
        text += "| Value | Meaning |\n| --- | --- |\n";
        choices(schema)
            .for_each(|choice| writeln!(text, "| {} | {} |", kind(choice, named), description(choice)).unwrap());
    } else {
        writeln!(text, "Type: {}.", kind(schema, named)).unwrap();
    }
    text
}

fn choices(schema: &Value) -> impl Iterator<Item = &Value> {
    ["oneOf", "anyOf"].into_iter().filter_map(|keyword| schema[keyword].as_array()).flatten()
}

/// A type in a few words. The types that it links to are added to `named`.
fn kind<'a>(schema: &'a Value, named: &mut Vec<&'a str>) -> String {
    if let Some(name) = schema["$ref"].as_str().and_then(|target| target.strip_prefix("#/$defs/")) {
        named.push(name);
        return format!("[{name}](#{})", name.to_lowercase());
    }
    let one_or_many = |value: &'a Value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut kinds: Vec<_> = choices(schema).map(|choice| kind(choice, named)).collect();
    if let Some(words) = schema.get("const").or(schema.get("enum")) {
        kinds.extend(one_or_many(words).iter().map(|word| format!("`{word}`")));
    } else {
        for name in one_or_many(&schema["type"]).iter().filter_map(Value::as_str) {
            kinds.push(match name {
                "integer" => "whole number".to_owned(),
                "array" if schema["maxItems"].is_u64() && schema["minItems"] == schema["maxItems"] => {
                    format!("list of {}", schema["maxItems"])
                }
                "array" => format!("list of {}", kind(&schema["items"], named)),
                "object" if schema["additionalProperties"].is_object() => {
                    format!("object of {}", kind(&schema["additionalProperties"], named))
                }
                "object" if let Some(keys) = schema["properties"].as_object() => {
                    let keys: Vec<_> =
                        keys.iter().map(|(key, value)| format!("`{key}`: {}", kind(value, named))).collect();
                    format!("{{{}}}", keys.join(", "))
                }
                _ => name.to_owned(),
            });
        }
    }
    if kinds.is_empty() {
        return "any JSON".to_owned();
    }
    kinds.retain(|kind| kind != "null");
    if kinds.is_empty() { "null".to_owned() } else { kinds.join(" or ") }
}

fn description(schema: &Value) -> String {
    cell(schema["description"].as_str().unwrap_or_default())
}

fn cell(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}
