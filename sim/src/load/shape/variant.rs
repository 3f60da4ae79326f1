//! Of several shapes that a value could have, finds the one that was meant, so that only its faults are told.

use super::check::{Checker, Mended};
use super::describe::{meant, one_of};
use super::{Field, Shape, ShapeId, Shapes};
use crate::fault::{Fault, Part};
use crate::load::json::{Kind, Node};
use crate::load::trail::Turn;

impl<'a> Checker<'a> {
    /// For a value whose kind of JSON more than one of the choices admits.
    pub fn choice(&mut self, id: ShapeId, value: Node<'a>) -> Mended {
        let shapes = self.shapes;
        let mut choices = shapes.choices(id);
        choices.retain(|&choice| shapes.admits(choice, value.kind()));
        if value.kind() == Kind::Object {
            return self.variant(id, &choices, value);
        }
        let outer = std::mem::take(&mut self.mending);
        let mut trials = choices.iter().map(|&choice| {
            let mended = self.value(choice, value);
            (std::mem::take(&mut self.mending).faults.is_empty(), mended)
        });
        let sound = trials.find(|(is_sound, _)| *is_sound);
        self.mending = outer;
        match (sound, value.as_str()) {
            (Some((_, mended)), _) => mended,
            (None, Some(word)) if !shapes.words(id).is_empty() => self.unknown_word(id, word),
            (None, _) => self.value(choices[0], value),
        }
    }

    fn variant(&mut self, id: ShapeId, choices: &[ShapeId], object: Node<'a>) -> Mended {
        let shapes = self.shapes;
        let best = |fuzzy| {
            // In reverse, so that the first of equals wins.
            let scored =
                choices.iter().rev().filter_map(|&choice| Some((shapes.likeness(choice, object, fuzzy)?, choice)));
            scored.max_by_key(|&(score, _)| score)
        };
        if let Some((_, choice)) = best(false).or_else(|| best(true)) {
            return self.value(choice, object);
        }
        let marks: Vec<_> = choices.iter().filter_map(|&choice| shapes.mark(choice)).collect();
        let is_tagged = marks.len() > 1 && marks.iter().all(|mark| mark.name == marks[0].name);
        let names: Vec<_> = match is_tagged {
            true => marks.iter().flat_map(|mark| shapes.words(mark.shape)).collect(),
            false => marks.iter().map(|mark| mark.name.as_str()).collect(),
        };
        let is_known =
            |key: &str| choices.iter().any(|&choice| shapes.fields(choice).iter().any(|field| field.name == key));
        match object.members().find(|(key, _)| !is_known(key)) {
            _ if is_tagged && let Some(word) = object.get(&marks[0].name) => {
                self.trail.push(Turn::Key(&marks[0].name));
                self.report_word(word.as_str().unwrap_or(word.written()), &names);
                self.trail.pop();
            }
            Some((key, _)) if !is_tagged => self.report_key(key, None, &names),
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
    /// The field that tells a variant from its fellows: its tag, as in `"kind": "clock"`, or else the last key that
    /// it requires, as in `{"damage": …}`.
    fn mark(&self, id: ShapeId) -> Option<&Field> {
        let mut required = self.fields(id).iter().filter(|field| field.required);
        let is_tag = |field: &&Field| matches!(&self[field.shape], Shape::Word(words) if words.len() == 1);
        required.clone().find(is_tag).or_else(|| required.next_back())
    }

    /// How well an object's keys fit a variant, or `None` if it does not bear the variant's mark. A `fuzzy` match
    /// allows for a misspelt mark.
    fn likeness(&self, id: ShapeId, object: Node<'_>, fuzzy: bool) -> Option<isize> {
        let is_like = |typed: &str, name: &str| typed == name || (fuzzy && meant(typed, [name].into_iter()).is_some());
        if let Some(mark) = self.mark(id) {
            let (_, member) = object.members().find(|(key, _)| is_like(key, &mark.name))?;
            if let Shape::Word(words) = &self[mark.shape]
                && let [tag] = &words[..]
                && !is_like(member.as_str()?, tag)
            {
                return None;
            }
        }
        let score = |field: &Field| if object.get(&field.name).is_some() { 1 } else { -isize::from(field.required) };
        Some(self.fields(id).iter().map(score).sum())
    }
}
