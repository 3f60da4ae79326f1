//! Says a finding in a designer's words.

use std::ops::Range;
use std::sync::Arc;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::json::Node as _;
use jsonschema::{JsonType, JsonTypeSet, ValidationError};
use serde_json::Value;
use tiltyard_sim::fault::{ContentPath, Fault, Part, Step, did_you_mean};
use tiltyard_sim::load::json::Node;

use super::{Finding, Problem};
use crate::diagnostics::{Diagnostic, Source};
use crate::table::counted;

/// The most choices that a message lists, and the most characters of a value that it quotes.
const LISTED: usize = 12;
const QUOTED: usize = 60;

impl Finding<'_> {
    pub fn diagnostic(&self, source: &Arc<Source>) -> Diagnostic {
        let (code, message, help) = self.words();
        let diagnostic = Diagnostic::error(code, source.at(self.span()), message).help(help);
        match self.problem {
            Problem::Repeats { first, .. } => diagnostic.related(source.at(first.span()), "first here"),
            _ => diagnostic,
        }
    }

    pub fn fault(&self) -> Fault {
        let (code, message, help) = self.words();
        let (path, part) = match self.problem {
            Problem::Unknown { key, .. } | Problem::BadKey { key, .. } => (self.at.path.key(key), Part::Key),
            _ => (self.at.path.clone(), if self.at.node.is_container() { Part::Key } else { Part::Value }),
        };
        Fault::error(code, &path, message).part(part).help(help)
    }

    pub(super) fn span(&self) -> Range<usize> {
        match self.problem {
            Problem::Unknown { value, .. } | Problem::BadKey { value, .. } => value.key_span(),
            _ => self.at.head(),
        }
    }

    /// The code, the message and the help.
    fn words(&self) -> (&'static str, String, Option<String>) {
        let (node, name) = (self.at.node, name(&self.at.path));
        let inside = if self.at.path.0.is_empty() { String::new() } else { format!(" in {name}") };
        match &self.problem {
            Problem::Expected { types, values } => {
                let code = if values.is_empty() { "wrong-type" } else { "unknown-value" };
                let message = format!("{name} must be {}, not {}", expectation(*types, values), found(node));
                (code, message, self.may_suggest.then(|| suggestion(node, *types, values)).flatten())
            }
            Problem::Missing { keys, .. } => {
                ("missing-key", format!("missing key {}{inside}", either(keys.iter().map(|key| quoted(key)))), None)
            }
            Problem::Unknown { key, known, meant, .. } => {
                let guess = || {
                    let others: Vec<_> = known.iter().map(String::as_str).filter(|known| known != key).collect();
                    let is_absent = |known: &&str| node.len() > LISTED * 10 || node.get(known).is_none();
                    let list = || format!("expected {}", either(others.iter().copied().map(quoted)));
                    did_you_mean(key, others.iter().copied().filter(is_absent))
                        .or_else(|| others.first().map(|_| list()))
                };
                let help = meant.as_ref().map(|meant| format!("did you mean `{meant}`?"));
                let help = help.or_else(|| self.may_suggest.then(guess).flatten());
                ("unknown-key", format!("unknown key {}{inside}", quoted(key)), help)
            }
            Problem::BadKey { key, rule, help, .. } => {
                ("schema-rule", format!("the key {}{inside} {rule}", quoted(key)), help.clone())
            }
            Problem::Repeats { index, .. } => {
                ("schema-rule", format!("{name} repeats item {index}, but each item must be different"), None)
            }
            Problem::Breaks { rule } => ("schema-rule", format!("{name} {rule}"), None),
            Problem::Unlisted => {
                let message = "there are too many faults, or they lie too deep, for all of them to be listed";
                ("too-large", message.into(), Some("fix those that are shown, and check again".into()))
            }
        }
    }
}

/// The problem of a value that breaks a rule about itself alone.
pub fn rule<'a>(error: &ValidationError<'_>, node: Node<'_>) -> Problem<'a> {
    let size = node.as_str().map_or(node.len(), |text| text.chars().count());
    Problem::Breaks { rule: rule_words(error, &found(node), size) }
}

pub fn bad_key<'a>(key: &'a str, value: Node<'a>, cause: &ValidationError<'_>) -> Problem<'a> {
    let (rule, help) = match cause.kind() {
        Kind::Enum { options } => {
            let options = options.as_array().map_or(&[][..], Vec::as_slice);
            let help = did_you_mean(key, options.iter().filter_map(Value::as_str));
            (format!("must be {}", expectation(JsonTypeSet::empty(), options)), help)
        }
        _ => (rule_words(cause, "this", key.chars().count()), None),
    };
    Problem::BadKey { key, value, rule, help }
}

fn rule_words(error: &ValidationError<'_>, found: &str, size: usize) -> String {
    let must_have =
        |bound: &str, limit: u64, noun: &str| format!("must have {bound} {}, not {size}", counted(limit, noun));
    match error.kind() {
        Kind::Minimum { limit } => format!("must be at least {limit}, not {found}"),
        Kind::Maximum { limit } => format!("must be at most {limit}, not {found}"),
        Kind::ExclusiveMinimum { limit } => format!("must be more than {limit}, not {found}"),
        Kind::ExclusiveMaximum { limit } => format!("must be less than {limit}, not {found}"),
        Kind::MultipleOf { multiple_of } => format!("must be a multiple of {multiple_of}, not {found}"),
        Kind::MinLength { limit: 1 } | Kind::MinItems { limit: 1 } | Kind::MinProperties { limit: 1 } => {
            "must not be empty".into()
        }
        Kind::MinLength { limit } => must_have("at least", *limit, "character"),
        Kind::MaxLength { limit } => must_have("at most", *limit, "character"),
        Kind::MinItems { limit } => must_have("at least", *limit, "item"),
        Kind::MaxItems { limit } => must_have("at most", *limit, "item"),
        Kind::AdditionalItems { limit } => must_have("at most", *limit as u64, "item"),
        Kind::MinProperties { limit } => must_have("at least", *limit, "key"),
        Kind::MaxProperties { limit } => must_have("at most", *limit, "key"),
        Kind::Contains => "must have an item that fits the schema's `contains`".into(),
        Kind::MinContains { limit } => format!("must have at least {} to fit `contains`", counted(*limit, "item")),
        Kind::MaxContains { limit } => format!("must have at most {} to fit `contains`", counted(*limit, "item")),
        Kind::UnevaluatedItems { unexpected } => {
            format!("has {} that the schema has no place for", counted(unexpected.len() as u64, "item"))
        }
        Kind::Pattern { pattern } => format!("must match the pattern `{pattern}`"),
        Kind::BacktrackLimitExceeded { .. } => "takes too long to match against the schema's pattern".into(),
        Kind::Format { format } => format!("must be in the `{format}` format"),
        Kind::ContentEncoding { content_encoding } => format!("must be encoded as {content_encoding}"),
        Kind::ContentMediaType { content_media_type } => format!("must hold {content_media_type}"),
        Kind::FalseSchema => "is not allowed here".into(),
        Kind::Not { schema } => {
            match schema["required"].as_array().filter(|_| schema.as_object().is_some_and(|s| s.len() == 1)) {
                Some(keys) => {
                    format!("must not have {}", keys.iter().map(shown).collect::<Vec<_>>().join(" together with "))
                }
                None => format!("must not fit {}", quoted(&schema.to_string())),
            }
        }
        Kind::OneOfMultipleValid { context } => {
            let forms = context.iter().zip(1..).filter(|(errors, _)| errors.is_empty()).map(|(_, n)| n.to_string());
            format!("fits forms {} of a `oneOf`, and must fit only one", forms.collect::<Vec<_>>().join(" and "))
        }
        other => format!("breaks the schema's `{}`", other.keyword()),
    }
}

fn name(path: &ContentPath) -> String {
    match path.0[..] {
        [] => "the top level".into(),
        [Step::Index(index)] => format!("item {index}"),
        _ => format!("`{path}`"),
    }
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

fn shown(value: &Value) -> String {
    quoted(&value.to_string())
}

fn found(node: Node<'_>) -> String {
    if node.is_container() { type_name(node.json_type()).into() } else { quoted(node.written()) }
}

fn type_name(kind: JsonType) -> &'static str {
    match kind {
        JsonType::Array => "a list",
        JsonType::Boolean => "true or false",
        JsonType::Integer => "a whole number",
        JsonType::Null => "null",
        JsonType::Number => "a number",
        JsonType::Object => "an object",
        JsonType::String => "a string",
    }
}

fn expectation(types: JsonTypeSet, values: &[Value]) -> String {
    either(values.iter().map(shown).chain(types.iter().map(|kind| type_name(kind).to_owned())))
}

/// "a, b or c", from choices whose number is known.
fn either(mut choices: impl Iterator<Item = String>) -> String {
    let mut listed: Vec<_> = choices.by_ref().take(LISTED).collect();
    let last = match choices.size_hint().0 {
        0 => listed.pop().unwrap_or_else(|| "absent".into()),
        more => format!("{more} more"),
    };
    if listed.is_empty() { last } else { format!("{} or {last}", listed.join(", ")) }
}

fn suggestion(node: Node<'_>, types: JsonTypeSet, values: &[Value]) -> Option<String> {
    let text = node.as_str()?;
    let fits_unquoted = text.parse::<Value>().is_ok_and(|bare| {
        let is_whole = bare.as_f64().is_some_and(|number| number.fract() == 0.0);
        values.contains(&bare) || types.contains(JsonType::from(&bare)) || is_whole && types.contains(JsonType::Integer)
    });
    if fits_unquoted {
        return Some("remove the quotes".into());
    }
    did_you_mean(text, values.iter().filter_map(Value::as_str))
}
