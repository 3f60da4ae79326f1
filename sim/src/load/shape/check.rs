//! Holds a value against a shape, and mends it so that reading can go on.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::Value;

use super::describe::{count, found, meant, one_of};
use super::{Field, Mending, Shape, ShapeId, Shapes};
use crate::fault::{ContentPath, Fault, Part, Step};
use crate::load::json::{Kind, Node, object_text};
use crate::load::trail::{Turn, path_of};

/// The JSON text to read in place of a value, unless that will do as it is.
pub type Mended = Option<String>;

/// An object that is being mended, from key to JSON text.
type Draft<'a> = IndexMap<&'a str, Cow<'a, str>, FxBuildHasher>;

fn draft(object: Node<'_>) -> Draft<'_> {
    object.members().map(|(key, member)| (key, member.written().into())).collect()
}

pub fn check(shapes: &Shapes, root: ShapeId, value: Node<'_>, at: &ContentPath) -> (Mended, Mending) {
    let mut checker = Checker { shapes, base: at, trail: Vec::new(), mending: Mending::default() };
    (checker.value(root, value), checker.mending)
}

pub struct Checker<'a> {
    pub shapes: &'a Shapes,
    base: &'a ContentPath,
    /// Its keys are those that were meant.
    pub trail: Vec<Turn<'a>>,
    pub mending: Mending,
}

impl<'a> Checker<'a> {
    pub fn path(&self) -> ContentPath {
        path_of(self.base, &self.trail)
    }

    /// What a message calls the value at hand.
    pub fn subject(&self) -> String {
        match self.trail[..] {
            [.., Turn::Key(key)] => format!("`{key}`"),
            [.., Turn::Key(key), Turn::Index(_)] => format!("an item of `{key}`"),
            [] if let Some(Step::Key(key)) = self.base.0.last() => format!("`{key}`"),
            [Turn::Index(_)] if let Some(Step::Key(key)) = self.base.0.last() => format!("an item of `{key}`"),
            [] => "the pack".to_owned(),
            _ => "this".to_owned(),
        }
    }

    /// Reports that the value at hand `must` be otherwise, and gives up on it.
    fn refuse(&mut self, id: ShapeId, code: &'static str, must: String) -> Mended {
        self.mending.report(Fault::error(code, &self.path(), format!("{} must {must}", self.subject())));
        self.guess(id)
    }

    pub fn guess(&mut self, id: ShapeId) -> Mended {
        self.mending.guesses.insert(self.path());
        Some(self.shapes.placeholder(id).to_string())
    }

    fn inside(&mut self, turn: Turn<'a>, id: ShapeId, value: Node<'a>) -> Mended {
        self.trail.push(turn);
        let mended = self.value(id, value);
        self.trail.pop();
        mended
    }

    pub fn value(&mut self, id: ShapeId, value: Node<'a>) -> Mended {
        match (&self.shapes[id], value.kind()) {
            (Shape::Any, _) | (Shape::Null, Kind::Null) | (Shape::Truth, Kind::Boolean) => None,
            (Shape::Number { whole, range }, Kind::Number) => self.number(id, *whole, range, value),
            (Shape::Text { length }, Kind::String) => {
                if *length == (0..=usize::MAX) || length.contains(&value.as_str()?.chars().count()) {
                    return None;
                }
                self.refuse(id, "wrong-length", format!("have {}", count(length, "character")))
            }
            (Shape::Word(words), Kind::String) => {
                let word = value.as_str()?;
                if words.iter().any(|known| known == word) { None } else { self.unknown_word(id, word) }
            }
            (Shape::List { length, .. }, Kind::List) if !length.contains(&value.len()) => {
                self.refuse(id, "wrong-length", format!("have {}, not {}", count(length, "item"), value.len()))
            }
            (Shape::List { first, rest, .. }, Kind::List) => self.list(first, *rest, value),
            (Shape::Object { fields, rest }, Kind::Object) => self.object(fields, *rest, value),
            (Shape::OneOf(choices), kind) => {
                let mut admitting = choices.iter().filter(|&&choice| self.shapes.admits(choice, kind));
                match (admitting.next(), admitting.next()) {
                    (None, _) => self.wrong_type(id, value),
                    (Some(&only), None) => self.value(only, value),
                    _ => self.choice(id, value),
                }
            }
            _ => self.wrong_type(id, value),
        }
    }

    fn wrong_type(&mut self, id: ShapeId, value: Node<'_>) -> Mended {
        let key = if let Some(&Turn::Key(key)) = self.trail.last() { Some(key) } else { None };
        let message = format!("{} must be {}, not {}", self.subject(), self.shapes.describe(id), found(value));
        self.mending.report(Fault::error("wrong-type", &self.path(), message).help(self.shapes.cure(id, key, value)));
        self.guess(id)
    }

    fn number(&mut self, id: ShapeId, whole: bool, range: &RangeInclusive<f64>, number: Node<'_>) -> Mended {
        let (written, low, high) = (number.written(), *range.start(), *range.end());
        let amount: f64 = written.parse().ok()?;
        let is_decimal = written.contains(['.', 'e']);
        if whole && is_decimal && amount.fract() != 0.0 {
            return self.wrong_type(id, number);
        }
        if !range.contains(&amount) {
            let bound = match () {
                () if low == high => low.to_string(),
                () if amount < low => format!("at least {low}"),
                () => format!("at most {high}"),
            };
            return self.refuse(id, "bad-number", format!("be {bound}, not {written}"));
        }
        // Spreadsheets and some languages write 12 as 12.0.
        (whole && is_decimal)
            .then(|| if amount < 0.0 { (amount as i64).to_string() } else { (amount as u64).to_string() })
    }

    fn list(&mut self, first: &[ShapeId], rest: ShapeId, list: Node<'a>) -> Mended {
        let mut mended: Option<Vec<Cow<'_, str>>> = None;
        for (index, item) in list.items().enumerate() {
            if let Some(text) = self.inside(Turn::Index(index), *first.get(index).unwrap_or(&rest), item) {
                mended.get_or_insert_with(|| list.items().map(|item| item.written().into()).collect())[index] =
                    text.into();
            }
        }
        mended.map(|items| format!("[{}]", items.join(",")))
    }

    pub fn unknown_word(&mut self, id: ShapeId, word: &str) -> Mended {
        let meant = self.report_word(word, &self.shapes.words(id));
        meant.map(|meant| Value::from(meant).to_string()).or_else(|| {
            // Such a word tends to decide what the keys beside it mean.
            let mut owner = self.path();
            owner.0.pop();
            self.mending.guesses.insert(owner);
            self.guess(id)
        })
    }

    /// Reports a word that is not among `words`, and returns the one that was meant.
    pub fn report_word(&mut self, word: &str, words: &[&'a str]) -> Option<&'a str> {
        let meant = meant(word, words.iter().copied());
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("use {}", one_of(words.iter().copied())),
        };
        let message = format!("{} cannot be `{word}`", self.subject());
        self.mending.report(Fault::error("unknown-value", &self.path(), message).help(help));
        meant
    }

    pub fn report_key(&mut self, key: &str, meant: Option<&str>, known: &[&str]) {
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("a key here can be {}", one_of(known.iter().copied())),
        };
        let fault = Fault::error("unknown-key", &self.path().key(key), format!("unknown key `{key}`"));
        self.mending.report(fault.part(Part::Key).help(help));
    }

    /// `chance` is one letter from `change`, but it is meant as a condition.
    fn report_chance(&mut self, member: Node<'_>) {
        let percent = member.written().parse::<f64>().ok().filter(|&percent| percent >= 1.0).unwrap_or(30.0);
        let help = format!("for {percent}% of the time, write `\"when\": \"chance({percent})\"`");
        let fault = Fault::error("unknown-key", &self.path().key("chance"), "unknown key `chance`".to_owned());
        self.mending.report(fault.part(Part::Key).help(help));
        self.mending.thinned.insert(self.path());
    }

    fn object(&mut self, fields: &'a [Field], rest: Option<ShapeId>, object: Node<'a>) -> Mended {
        let (mut mended, mut required, mut unknown) = (None, 0, Vec::new());
        for (key, member) in object.members() {
            let field = fields.iter().find(|field| field.name == key);
            required += usize::from(field.is_some_and(|field| field.required));
            let Some(shape) = field.map(|field| field.shape).or(rest) else {
                unknown.push((key, member));
                continue;
            };
            if let Some(text) = self.inside(Turn::Key(key), shape, member) {
                mended.get_or_insert_with(|| draft(object))[key] = text.into();
            }
        }
        if !unknown.is_empty() || required < fields.iter().filter(|field| field.required).count() {
            self.mend_keys(fields, &unknown, mended.get_or_insert_with(|| draft(object)));
        }
        mended.map(object_text)
    }

    /// Reads each `unknown` member as the field that was meant, and supplies the required fields that are still absent.
    fn mend_keys(&mut self, fields: &'a [Field], unknown: &[(&str, Node<'a>)], members: &mut Draft<'a>) {
        let absent =
            |members: &Draft<'_>| Vec::from_iter(fields.iter().filter(|field| !members.contains_key(&*field.name)));
        let known: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        for &(key, member) in unknown {
            members.swap_remove(key);
            if key == "chance" && member.kind() != Kind::Object && known.contains(&"when") {
                self.report_chance(member);
                continue;
            }
            let absent = absent(members);
            let misspelt = meant(key, absent.iter().map(|field| field.name.as_str()));
            let misspelt = absent.iter().find(|field| Some(field.name.as_str()) == misspelt);
            // One key too many and one too few are most likely a single mistake.
            let renamed = match Vec::from_iter(absent.iter().filter(|field| field.required))[..] {
                [field] if unknown.len() == 1 && self.shapes.admits(field.shape, member.kind()) => Some(field),
                _ => None,
            };
            self.report_key(key, misspelt.or(renamed).map(|field| field.name.as_str()), &known);
            match (misspelt, renamed) {
                (Some(field), _) if self.shapes.admits(field.shape, member.kind()) => {
                    self.mending.respelt.insert(self.path().key(&field.name), key.to_owned());
                    let inner = self.inside(Turn::Key(&field.name), field.shape, member);
                    members.insert(&field.name, inner.map_or(member.written().into(), Cow::from));
                }
                (Some(field), _) | (_, Some(field)) => {
                    // Its value does not fit the guess, so the owner is not to blame for having that key.
                    if !field.required {
                        self.mending.thinned.insert(self.path());
                    }
                    self.fill(members, field);
                }
                (None, None) => _ = self.mending.thinned.insert(self.path()),
            }
        }
        for field in absent(members).into_iter().filter(|field| field.required) {
            let fault = Fault::error("missing-key", &self.path(), format!("{} lacks `{}`", self.subject(), field.name));
            let help = field.purpose.as_ref().map(|purpose| format!("`{}`: {purpose}", field.name));
            self.mending.report(fault.part(Part::Key).help(help));
            self.fill(members, field);
        }
    }

    fn fill(&mut self, members: &mut Draft<'a>, field: &'a Field) {
        let decides_the_rest = !self.shapes.words(field.shape).is_empty();
        self.mending.guesses.insert(if decides_the_rest { self.path() } else { self.path().key(&field.name) });
        members.insert(&field.name, self.shapes.placeholder(field.shape).to_string().into());
    }
}
