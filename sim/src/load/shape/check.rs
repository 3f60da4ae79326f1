//! Holds a value against a shape, and mends it so that reading can go on.

use std::ops::RangeInclusive;

use serde_json::{Map, Number, Value};

use super::describe::{count, found, meant, one_of};
use super::{Field, Mending, Shape, ShapeId, Shapes};
use crate::fault::{ContentPath, Fault, Part, Step};
use crate::load::trail::{Turn, path_of};

/// The mended value, unless `value` will do as it is.
pub fn check(shapes: &Shapes, root: ShapeId, value: &Value, at: &ContentPath) -> (Option<Value>, Mending) {
    let mut checker = Checker { shapes, base: at, trail: Vec::new(), mending: Mending::default() };
    (checker.value(root, value), checker.mending)
}

struct Checker<'a> {
    shapes: &'a Shapes,
    base: &'a ContentPath,
    /// Its keys are those that were meant.
    trail: Vec<Turn<'a>>,
    mending: Mending,
}

/// Each check returns the value to use instead, if there is need of one.
impl<'a> Checker<'a> {
    fn path(&self) -> ContentPath {
        path_of(self.base, &self.trail)
    }

    /// What a message calls the value at hand.
    fn subject(&self) -> String {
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
    fn refuse(&mut self, id: ShapeId, code: &'static str, must: String) -> Option<Value> {
        self.mending.report(Fault::error(code, &self.path(), format!("{} must {must}", self.subject())));
        self.guess(id)
    }

    fn guess(&mut self, id: ShapeId) -> Option<Value> {
        self.mending.guesses.insert(self.path());
        Some(self.shapes.placeholder(id))
    }

    fn inside(&mut self, turn: Turn<'a>, id: ShapeId, value: &'a Value) -> Option<Value> {
        self.trail.push(turn);
        let mended = self.value(id, value);
        self.trail.pop();
        mended
    }

    fn value(&mut self, id: ShapeId, value: &'a Value) -> Option<Value> {
        match (&self.shapes[id], value) {
            (Shape::Any, _) | (Shape::Null, Value::Null) | (Shape::Truth, Value::Bool(_)) => None,
            (Shape::Number { whole, range }, Value::Number(number)) => self.number(id, *whole, range, number),
            (Shape::Text { length }, Value::String(text)) => {
                if *length == (0..=usize::MAX) || length.contains(&text.chars().count()) {
                    return None;
                }
                self.refuse(id, "wrong-length", format!("have {}", count(length, "character")))
            }
            (Shape::Word(words), Value::String(word)) if words.contains(word) => None,
            (Shape::Word(_), Value::String(word)) => self.unknown_word(id, word),
            (Shape::List { length, .. }, Value::Array(items)) if !length.contains(&items.len()) => {
                self.refuse(id, "wrong-length", format!("have {}, not {}", count(length, "item"), items.len()))
            }
            (Shape::List { first, rest, .. }, Value::Array(items)) => {
                let mut mended = None;
                for (index, item) in items.iter().enumerate() {
                    if let Some(item) = self.inside(Turn::Index(index), *first.get(index).unwrap_or(rest), item) {
                        mended.get_or_insert_with(|| items.clone())[index] = item;
                    }
                }
                mended.map(Value::Array)
            }
            (Shape::Object { fields, rest }, Value::Object(members)) => self.object(fields, *rest, members),
            (Shape::OneOf(choices), _) => {
                let mut admitting = choices.iter().filter(|&&choice| self.shapes.admits(choice, value));
                match (admitting.next(), admitting.next()) {
                    (None, _) => self.wrong_type(id, value),
                    (Some(&only), None) => self.value(only, value),
                    _ => self.choice(id, value),
                }
            }
            _ => self.wrong_type(id, value),
        }
    }

    fn wrong_type(&mut self, id: ShapeId, value: &Value) -> Option<Value> {
        let unquoted = value.as_str().and_then(|text| text.parse::<Value>().ok());
        let help = match () {
            () if unquoted.is_some_and(|inner| !inner.is_null() && self.shapes.admits(id, &inner)) => {
                Some("remove the quotes")
            }
            () if self.is_lone_item(id, value) => Some("even a single item goes between `[` and `]`"),
            () => None,
        };
        let message = format!("{} must be {}, not {}", self.subject(), self.shapes.describe(id), found(value));
        self.mending.report(Fault::error("wrong-type", &self.path(), message).help(help.map(str::to_owned)));
        self.guess(id)
    }

    fn is_lone_item(&self, id: ShapeId, value: &Value) -> bool {
        self.shapes.choices(id).into_iter().any(|choice| match &self.shapes[choice] {
            Shape::List { rest, length, .. } => length.contains(&1) && self.shapes.admits(*rest, value),
            _ => false,
        })
    }

    fn number(&mut self, id: ShapeId, whole: bool, range: &RangeInclusive<f64>, number: &Number) -> Option<Value> {
        let amount = number.as_f64()?;
        let (low, high) = (*range.start(), *range.end());
        if whole && amount.fract() != 0.0 {
            return self.wrong_type(id, &Value::Number(number.clone()));
        }
        if !range.contains(&amount) {
            let bound = match () {
                () if low == high => low.to_string(),
                () if amount < low => format!("at least {low}"),
                () => format!("at most {high}"),
            };
            return self.refuse(id, "bad-number", format!("be {bound}, not {number}"));
        }
        // Spreadsheets and some languages write 12 as 12.0.
        (whole && number.is_f64()).then(|| if amount < 0.0 { (amount as i64).into() } else { (amount as u64).into() })
    }

    fn unknown_word(&mut self, id: ShapeId, word: &str) -> Option<Value> {
        let meant = self.report_word(word, &self.shapes.words(id));
        meant.map(Value::from).or_else(|| {
            // Such a word tends to decide what the keys beside it mean.
            let mut owner = self.path();
            owner.0.pop();
            self.mending.guesses.insert(owner);
            self.guess(id)
        })
    }

    /// Reports a word that is not among `words`, and returns the one that was meant.
    fn report_word(&mut self, word: &str, words: &[&'a str]) -> Option<&'a str> {
        let meant = meant(word, words.iter().copied());
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("use {}", one_of(words.iter().copied())),
        };
        let message = format!("{} cannot be `{word}`", self.subject());
        self.mending.report(Fault::error("unknown-value", &self.path(), message).help(help));
        meant
    }

    fn report_key(&mut self, key: &str, meant: Option<&str>, known: &[&str]) {
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("a key here can be {}", one_of(known.iter().copied())),
        };
        let fault = Fault::error("unknown-key", &self.path().key(key), format!("unknown key `{key}`"));
        self.mending.report(fault.part(Part::Key).help(help));
    }

    /// `chance` is one letter from `change`, but it is meant as a condition.
    fn report_chance(&mut self, member: &Value) {
        let percent = member.as_f64().filter(|&percent| percent >= 1.0).unwrap_or(30.0);
        let help = format!("for {percent}% of the time, write `\"when\": \"chance({percent})\"`");
        let fault = Fault::error("unknown-key", &self.path().key("chance"), "unknown key `chance`".to_owned());
        self.mending.report(fault.part(Part::Key).help(help));
        self.mending.thinned.insert(self.path());
    }

    fn object(&mut self, fields: &'a [Field], rest: Option<ShapeId>, members: &'a Map<String, Value>) -> Option<Value> {
        let mut mended: Option<Map<_, _>> = None;
        let (mut required, mut unknown) = (0, Vec::new());
        for (key, member) in members {
            let field = fields.iter().find(|field| field.name == *key);
            required += usize::from(field.is_some_and(|field| field.required));
            let Some(shape) = field.map(|field| field.shape).or(rest) else {
                unknown.push((key.as_str(), member));
                continue;
            };
            if let Some(member) = self.inside(Turn::Key(key), shape, member) {
                mended.get_or_insert_with(|| members.clone())[key] = member;
            }
        }
        if !unknown.is_empty() || required < fields.iter().filter(|field| field.required).count() {
            self.mend_keys(fields, &unknown, mended.get_or_insert_with(|| members.clone()));
        }
        mended.map(Value::Object)
    }

    /// Reads each `unknown` member as the field that was meant, and supplies the required fields that are still absent.
    fn mend_keys(&mut self, fields: &'a [Field], unknown: &[(&str, &'a Value)], members: &mut Map<String, Value>) {
        let absent = |members: &Map<String, Value>| {
            Vec::from_iter(fields.iter().filter(|field| !members.contains_key(&field.name)))
        };
        let known: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        for &(key, member) in unknown {
            members.swap_remove(key);
            if key == "chance" && !member.is_object() && known.contains(&"when") {
                self.report_chance(member);
                continue;
            }
            let absent = absent(members);
            let misspelt = meant(key, absent.iter().map(|field| field.name.as_str()));
            let misspelt = absent.iter().find(|field| Some(field.name.as_str()) == misspelt);
            // One key too many and one too few are most likely a single mistake.
            let renamed = match Vec::from_iter(absent.iter().filter(|field| field.required))[..] {
                [field] if unknown.len() == 1 && self.shapes.admits(field.shape, member) => Some(field),
                _ => None,
            };
            self.report_key(key, misspelt.or(renamed).map(|field| field.name.as_str()), &known);
            match (misspelt, renamed) {
                (Some(field), _) if self.shapes.admits(field.shape, member) => {
                    self.mending.respelt.insert(self.path().key(&field.name), key.to_owned());
                    let inner = self.inside(Turn::Key(&field.name), field.shape, member);
                    members.insert(field.name.clone(), inner.unwrap_or_else(|| member.clone()));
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

    fn fill(&mut self, members: &mut Map<String, Value>, field: &Field) {
        let decides_the_rest = !self.shapes.words(field.shape).is_empty();
        self.mending.guesses.insert(if decides_the_rest { self.path() } else { self.path().key(&field.name) });
        members.insert(field.name.clone(), self.shapes.placeholder(field.shape));
    }

    /// Several choices are the right kind of JSON. Faults are told only for the one that was meant.
    fn choice(&mut self, id: ShapeId, value: &'a Value) -> Option<Value> {
        let shapes = self.shapes;
        let mut choices = shapes.choices(id);
        choices.retain(|&choice| shapes.admits(choice, value));
        if let Value::Object(members) = value {
            return self.variant(id, &choices, value, members);
        }
        let outer = std::mem::take(&mut self.mending);
        let mut trials = choices.iter().map(|&choice| {
            let mended = self.value(choice, value);
            (std::mem::take(&mut self.mending).faults.is_empty(), mended)
        });
        let sound = trials.find(|(is_sound, _)| *is_sound);
        self.mending = outer;
        match (sound, value) {
            (Some((_, mended)), _) => mended,
            (None, Value::String(word)) if !shapes.words(id).is_empty() => self.unknown_word(id, word),
            (None, _) => self.value(choices[0], value),
        }
    }

    fn variant(
        &mut self,
        id: ShapeId,
        choices: &[ShapeId],
        value: &'a Value,
        members: &'a Map<String, Value>,
    ) -> Option<Value> {
        let shapes = self.shapes;
        let likeness = |choice: ShapeId, fuzzy: bool| shapes.likeness(choice, members, fuzzy);
        // In reverse, so that the first of equals wins.
        let best = |fuzzy| {
            choices
                .iter()
                .rev()
                .filter_map(|&choice| Some((likeness(choice, fuzzy)?, choice)))
                .max_by_key(|&(score, _)| score)
        };
        if let Some((_, choice)) = best(false).or_else(|| best(true)) {
            return self.value(choice, value);
        }
        let marks: Vec<_> = choices.iter().filter_map(|&choice| shapes.mark(choice)).collect();
        let is_tagged = marks.len() > 1 && marks.iter().all(|mark| mark.name == marks[0].name);
        let names: Vec<_> = match is_tagged {
            true => marks.iter().flat_map(|mark| shapes.words(mark.shape)).collect(),
            false => marks.iter().map(|mark| mark.name.as_str()).collect(),
        };
        let is_known =
            |key: &str| choices.iter().any(|&choice| shapes.fields(choice).iter().any(|field| field.name == key));
        match members.keys().find(|key| !is_known(key)) {
            _ if is_tagged && let Some(word) = members.get(&marks[0].name) => {
                self.trail.push(Turn::Key(&marks[0].name));
                self.report_word(word.as_str().unwrap_or(&word.to_string()), &names);
                self.trail.pop();
            }
            Some(key) if !is_tagged => self.report_key(key, None, &names),
            _ => {
                let (key, help) = match is_tagged {
                    true => (format!("`{}`", marks[0].name), format!("it can be {}", one_of(names))),
                    false => ("a key that says what it is".to_owned(), format!("add {}", one_of(names))),
                };
                let fault = Fault::error("missing-key", &self.path(), format!("{} lacks {key}", self.subject()));
                self.mending.report(fault.part(Part::Key).help(help));
            }
        }
        self.guess(id)
    }
}

impl Shapes {
    pub fn fields(&self, id: ShapeId) -> &[Field] {
        match &self[id] {
            Shape::Object { fields, .. } => fields,
            _ => &[],
        }
    }

    /// The field that tells a variant from its fellows: its tag, as in `"kind": "clock"`, or else the last key that
    /// it requires, as in `{"damage": …}`.
    fn mark(&self, id: ShapeId) -> Option<&Field> {
        let mut required = self.fields(id).iter().filter(|field| field.required);
        let is_tag = |field: &&Field| matches!(&self[field.shape], Shape::Word(words) if words.len() == 1);
        required.clone().find(is_tag).or_else(|| required.next_back())
    }

    /// How well an object's keys fit a variant, or `None` if it does not bear the variant's mark. A `fuzzy` match
    /// allows for a misspelt mark.
    fn likeness(&self, id: ShapeId, members: &Map<String, Value>, fuzzy: bool) -> Option<isize> {
        let is_like = |typed: &str, name: &str| typed == name || (fuzzy && meant(typed, [name].into_iter()).is_some());
        if let Some(mark) = self.mark(id) {
            let (_, member) = members.iter().find(|(key, _)| is_like(key, &mark.name))?;
            if let Shape::Word(words) = &self[mark.shape]
                && let [tag] = &words[..]
                && !is_like(member.as_str()?, tag)
            {
                return None;
            }
        }
        let score = |field: &Field| if members.contains_key(&field.name) { 1 } else { -isize::from(field.required) };
        Some(self.fields(id).iter().map(score).sum())
    }
}
