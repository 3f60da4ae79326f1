//! Turns a validator's errors, of which one mistake can cause many, into one finding for each mistake.

mod branches;
mod lookup;
mod merge;
mod wording;

use std::borrow::Borrow;
use std::ops::{Deref, Range};
use std::rc::Rc;
use std::sync::Arc;

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::paths::LocationSegment;
use jsonschema::{JsonTypeSet, ValidationError};
use serde_json::{Value, json};
use tiltyard_sim::fault::{ContentPath, Step};
use tiltyard_sim::load::json::{self, Children, Node};

use self::lookup::Lookup;
use super::allowance;
use super::instance::repeated_items;
use super::limits::{MAX_ERRORS, MAX_SUGGESTION_WORK};
use super::schema::Schema;

/// One mistake in a value.
#[derive(Clone)]
pub struct Finding<'a> {
    at: Place<'a>,
    problem: Problem<'a>,
    /// Whether a search for what was meant is worth its time.
    may_suggest: bool,
}

#[derive(Clone)]
struct Place<'a> {
    node: Node<'a>,
    path: ContentPath,
    /// Whether it is an object's member, and so has a key.
    has_key: bool,
}

#[derive(Clone)]
enum Problem<'a> {
    /// The value has none of these types, and is none of these values.
    Expected { types: JsonTypeSet, values: Choices },
    /// The object needs one of these keys.
    Missing { keys: Vec<String>, known: Keys, condition: Keys },
    /// The object may not have this member.
    Unknown { key: &'a str, value: Node<'a>, known: Keys, meant: Option<String> },
    /// The name of this member of the object breaks a rule, given as in [`Problem::Breaks`].
    BadKey { key: &'a str, value: Node<'a>, rule: String, help: Option<String> },
    /// The item equals the one at this index.
    Repeats { index: usize, first: Node<'a> },
    /// Any other rule, as the words that follow the value's name.
    Breaks { rule: String },
    /// The value has more faults than are listed.
    Unlisted,
}

/// A list of values, which may be long and is shared with the schema.
#[derive(Clone, Default)]
struct Choices(Arc<Value>);

impl Deref for Choices {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.0.as_array().map_or(&[], Vec::as_slice)
    }
}

/// Keys that a schema describes.
type Keys = Rc<[String]>;

pub fn explain<'a>(
    schema: &Schema,
    root: Node<'a>,
    path: &ContentPath,
    mut errors: Vec<ValidationError<'_>>,
    is_cut_short: bool,
) -> Vec<Finding<'a>> {
    let root = Place { node: root, path: path.clone(), has_key: false };
    let mut explainer = Explainer { lookup: Lookup::new(schema), root, children: Children::default() };
    let mut last = None;
    if is_cut_short {
        errors.truncate(errors.iter().position(allowance::is_late).unwrap_or(errors.len()));
        last = errors.pop_if(|error| branches_of(error).is_some());
    }
    let mut findings = explainer.findings(errors);
    findings.extend(explainer.findings(last.as_ref().and_then(finished_part)));
    findings.extend(is_cut_short.then(|| explainer.root.has(Problem::Unlisted)));
    let mut work = 0;
    for finding in &mut findings {
        work += finding.problem.candidates();
        finding.may_suggest = work <= MAX_SUGGESTION_WORK;
    }
    findings
}

fn branches_of<'r>(error: &'r ValidationError<'_>) -> Option<&'r [Vec<ValidationError<'static>>]> {
    match error.kind() {
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => Some(context),
        _ => None,
    }
}

/// The outermost choice whose branches were all tried, inside one that was cut short.
fn finished_part<'r>(unfinished: &'r ValidationError<'_>) -> Option<&'r ValidationError<'static>> {
    let timely = branches_of(unfinished)?.iter().flatten().take_while(|error| !allowance::is_late(error));
    let timely: Vec<_> = timely.collect();
    let (last, finished) = timely.split_last()?;
    finished.iter().copied().find(|error| branches_of(error).is_some()).or_else(|| finished_part(last))
}

struct Explainer<'s, 'a> {
    lookup: Lookup<'s>,
    root: Place<'a>,
    children: Children,
}

impl<'a> Explainer<'_, 'a> {
    fn findings<'e>(&mut self, errors: impl IntoIterator<Item: Borrow<ValidationError<'e>>>) -> Vec<Finding<'a>> {
        let (mut found, mut doubtful) = (Vec::new(), Vec::new());
        for error in errors {
            self.read(error.borrow(), &mut found, &mut doubtful);
        }
        merge::merge(found, doubtful)
    }

    /// What is `doubtful` is a mistake only if nothing else is wrong inside the same value.
    fn read(&mut self, error: &ValidationError<'_>, found: &mut Vec<Finding<'a>>, doubtful: &mut Vec<Finding<'a>>) {
        let at = self.place(error);
        let problem = match error.kind() {
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
                let branches = context.iter().map(|errors| self.findings(errors)).collect();
                return found.extend(branches::choose(&at, branches));
            }
            Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
                let known = self.lookup.keys_beside(error);
                for value in unexpected.iter().filter_map(|key| self.children.member(at.node, key)) {
                    let key = value.key();
                    // A key that a failed part of the schema describes counts as unevaluated too.
                    let list = if known.iter().any(|known| known == key) { &mut *doubtful } else { &mut *found };
                    list.push(at.has(Problem::Unknown { key, value, known: known.clone(), meant: None }));
                }
                return;
            }
            Kind::UnevaluatedItems { .. } => return doubtful.push(at.has(wording::rule(error, at.node))),
            Kind::UniqueItems => {
                let items: Vec<_> = at.node.items().collect();
                let repeat = |(index, first): (usize, usize)| {
                    let at = Place { node: items[index], path: at.path.index(index), has_key: false };
                    at.has(Problem::Repeats { index: first, first: items[first] })
                };
                let mut repeats = repeated_items(at.node);
                repeats.sort_unstable();
                return found.extend(repeats.into_iter().take(MAX_ERRORS).map(repeat));
            }
            Kind::PropertyNames { error: cause } => {
                match cause.instance().as_str().and_then(|key| self.children.member(at.node, key)) {
                    Some(value) => wording::bad_key(value.key(), value, cause),
                    None => wording::rule(error, at.node),
                }
            }
            Kind::Required { property } => Problem::Missing {
                keys: property.as_str().map(str::to_owned).into_iter().collect(),
                known: self.lookup.keys_beside(error),
                condition: self.lookup.condition_of(error),
            },
            Kind::Type { kind: TypeKind::Single(one) } => {
                Problem::Expected { types: (*one).into(), values: Choices::default() }
            }
            Kind::Type { kind: TypeKind::Multiple(types) } => {
                Problem::Expected { types: *types, values: Choices::default() }
            }
            Kind::Constant { expected_value } => Problem::one_of(Arc::new(json!([**expected_value]))),
            Kind::Enum { options } => Problem::one_of(Arc::clone(options)),
            _ => wording::rule(error, at.node),
        };
        found.push(Finding { at, problem, may_suggest: true });
    }

    fn place(&mut self, error: &ValidationError<'_>) -> Place<'a> {
        let mut place = self.root.clone();
        for segment in error.instance_path().segments() {
            let step = match segment {
                LocationSegment::Index(index) if place.node.kind() == json::Kind::List => Step::Index(index),
                key => Step::Key(key.to_string()),
            };
            let Some(node) = self.children.child(place.node, &step) else { break };
            (place.node, place.has_key) = (node, matches!(step, Step::Key(_)));
            place.path.0.push(step);
        }
        place
    }
}

impl Problem<'_> {
    fn one_of(list: Arc<Value>) -> Self {
        Self::Expected { types: JsonTypeSet::empty(), values: Choices(list) }
    }

    /// How many names a suggestion would be sought among.
    fn candidates(&self) -> usize {
        match self {
            Self::Expected { values, .. } => values.len(),
            Self::Unknown { known, meant: None, .. } => known.len(),
            _ => 0,
        }
    }
}

impl<'a> Place<'a> {
    fn has(&self, problem: Problem<'a>) -> Finding<'a> {
        Finding { at: self.clone(), problem, may_suggest: true }
    }

    /// A span that stands for the value without covering all of a large one.
    fn head(&self) -> Range<usize> {
        let span = self.node.span();
        match (self.node.is_container(), self.has_key) {
            (false, _) => span,
            (true, true) => self.node.key_span(),
            (true, false) => span.start..span.start + 1,
        }
    }
}
