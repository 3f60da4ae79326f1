//! Members of objects: their names, and the options that concern their place.

use serde_json::Value;
use tiltyard_sim::fault::ContentPath;

use super::{Compiled, Compiler, fault, fault_with_help};
use crate::convert::layout::limits::{MAX_INDEX, MAX_NAME_PARTS};
use crate::convert::layout::model::{Members, Other, Piece, Repeated, Rule};
use crate::convert::layout::output::{Again, FILE_KEY, Slot, Step};
use crate::convert::layout::program::{Condition, Keys, Member, Others, Place, Words};

/// What a member's label is, where it has no `as`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// A name that the layout's author chose, such as `stats.hp`.
    Name,
    /// A word of the text, which is kept as it is.
    Word,
}

/// Makes `books.title` mean the title of the latest book, where another name adds to the list `books[]`.
pub fn link_lists<'m>(members: impl Iterator<Item = &'m mut Member>) {
    let slot = |member: &'m mut Member| match &mut member.place {
        Place::Slot(slot) => Some(slot),
        _ => None,
    };
    let mut slots: Vec<_> = members.filter_map(slot).collect();
    let names = |path: &[Step]| path.iter().copied().filter(|&step| step != Step::Append).collect::<Vec<_>>();
    let ends = |slot: &Slot| (0..slot.path.len()).filter(|&at| slot.path[at] == Step::Append).collect::<Vec<_>>();
    let lists: Vec<_> =
        slots.iter().flat_map(|slot| ends(slot).into_iter().map(|at| names(&slot.path[..at]))).collect();
    for slot in &mut slots {
        for at in (1..slot.path.len()).rev() {
            let passes = slot.path[at - 1] != Step::Append && matches!(slot.path[at], Step::Key(_));
            if passes && lists.contains(&names(&slot.path[..at])) {
                slot.path.insert(at, Step::Latest);
            }
        }
    }
}

impl Compiler<'_> {
    /// The steps of a name such as `effects.0.damage` or `books.spells[]`.
    pub(super) fn steps(&mut self, name: &str, path: &ContentPath) -> Compiled<Vec<Step>> {
        let mut steps = Vec::new();
        for part in name.split('.') {
            let word = part.strip_suffix("[]").unwrap_or(part);
            steps.push(match word.parse() {
                _ if word.is_empty() => return Err(fault(path, format!("a part of the name `{name}` is empty"))),
                _ if word == "$file" => Step::Key(FILE_KEY.1),
                Ok(index @ ..=MAX_INDEX) if !steps.is_empty() => Step::Index(index),
                _ => Step::Key(self.key(word)),
            });
            steps.extend((word != part).then_some(Step::Append));
        }
        if steps.len() > MAX_NAME_PARTS {
            return Err(fault(path, format!("a name has at most {MAX_NAME_PARTS} parts")));
        }
        Ok(steps)
    }

    pub(super) fn members(&mut self, members: &Members, label: Label, path: &ContentPath) -> Compiled<Vec<Member>> {
        let compiled = members.iter().map(|(name, piece)| self.member(name, label, piece, &path.key(name)));
        let mut compiled = compiled.collect::<Compiled<Vec<_>>>()?;
        link_lists(compiled.iter_mut());
        Ok(compiled)
    }

    pub(super) fn member(&mut self, label: &str, kind: Label, piece: &Piece, path: &ContentPath) -> Compiled<Member> {
        let renamed = piece.rule().and_then(|rule| rule.name.as_deref());
        let name = renamed.or((kind == Label::Name).then_some(label));
        let steps = match name {
            Some(name) if !name.starts_with("...") && !name.starts_with('_') => self.steps(name, path)?,
            _ => vec![Step::Key(self.key(label))],
        };
        let mut member = self.member_at(steps, piece, path)?;
        if name.is_some_and(|name| name.starts_with("...")) {
            if member.default.is_some() {
                return Err(fault(&path.key("default"), "a piece that merges has no name to give a default to"));
            }
            self.merged.push((member.piece, path.clone()));
            member.place = Place::Merged;
        } else if name.is_some_and(|name| name.starts_with('_')) {
            member.place = Place::Dropped;
        }
        let known_as = [Some(label), renamed].into_iter().flatten();
        member.variable = known_as.clone().find_map(|name| self.program.variables.get_index_of(name));
        self.fields.extend(known_as.map(str::to_owned));
        Ok(Member { label: label.to_owned(), ..member })
    }

    fn member_at(&mut self, mut steps: Vec<Step>, piece: &Piece, path: &ContentPath) -> Compiled<Member> {
        let (id, optional) = self.bare(piece, path)?;
        let plain = Rule::default();
        let rule = piece.rule().unwrap_or(&plain);
        let again = match (rule.repeated, &rule.join) {
            (Some(Repeated::Join), between) => Again::Join(between.as_deref().unwrap_or(" ").to_owned()),
            (None, Some(between)) if rule.repeat.is_none() => Again::Join(between.clone()),
            (Some(Repeated::Merge), _) => Again::Merge,
            (Some(Repeated::Last), _) => Again::Replace,
            (None | Some(Repeated::Error | Repeated::List), _) => Again::Refuse,
        };
        if rule.repeated == Some(Repeated::List) && steps.last() != Some(&Step::Append) {
            steps.push(Step::Append);
        }
        let default = rule.default.as_ref().map(|value| {
            // A list stands for all of the values, and anything else for one.
            let path = steps.strip_suffix(&[Step::Append]).filter(|_| value.is_array()).unwrap_or(&steps).to_vec();
            (Slot { path, again: again.clone() }, self.constant(value))
        });
        Ok(Member {
            label: String::new(),
            piece: id,
            place: Place::Slot(Slot { path: steps, again }),
            optional,
            required: rule.required.unwrap_or(false),
            default,
            conditions: self.conditions(Some(rule), path)?,
            variable: None,
        })
    }

    pub(super) fn conditions(&mut self, rule: Option<&Rule>, path: &ContentPath) -> Compiled<Vec<Condition>> {
        let mut conditions = Vec::new();
        for (name, wanted) in rule.iter().flat_map(|rule| rule.when.iter().flatten()) {
            let path = path.key("when").key(name);
            let as_text = |value: &Value| match value {
                Value::String(text) => Ok(text.clone()),
                Value::Null => Ok(String::new()),
                Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
                _ => Err(fault(&path, "`when` compares a field with a single value, or with a list of them")),
            };
            let values = wanted.as_array().map_or(std::slice::from_ref(wanted), Vec::as_slice);
            let any_of = values.iter().map(as_text).collect::<Compiled<_>>()?;
            conditions.push(Condition { any_of, variable: self.variable(name, &path) });
        }
        Ok(conditions)
    }

    /// The known keys under the option `option`, and what becomes of the others. `each` reads those.
    pub(super) fn keys(
        &mut self,
        rule: &Rule,
        option: &str,
        each: Option<&Piece>,
        path: &ContentPath,
    ) -> Compiled<Keys> {
        let listed = rule.keys.as_ref().or(rule.columns.as_ref());
        let label = if rule.header == Some(false) { Label::Name } else { Label::Word };
        let known = listed.map_or(Ok(Vec::new()), |listed| self.members(listed, label, &path.key(option)))?;
        let usual = if listed.is_none() || rule.each.is_some() { Other::Keep } else { Other::Error };
        let steps = match rule.other.unwrap_or(usual) {
            Other::Error => None,
            Other::Keep => Some(vec![Step::Found]),
            Other::Extra => Some(vec![Step::Key(self.key("extra")), Step::Found]),
        };
        if each.and_then(Piece::rule).is_some_and(|each| each.name.is_some()) {
            let help = format!("list it under `{option}`, or put `as` inside a `type`");
            return Err(fault_with_help(&path.key("each").key("as"), "here the text gives the name", help));
        }
        let each = each.filter(|each| !matches!(each, Piece::Short(name) if name == "auto" && rule.sections.is_none()));
        let other = steps.map(|steps| {
            let each = each.map(|each| self.member_at(steps.clone(), each, &path.key("each"))).transpose();
            each.map(|each| Others { slot: Slot { path: steps, again: Again::Gather }, each })
        });
        let watched = known.iter().any(|key| key.required || key.default.is_some() || key.variable.is_some());
        let known = Words::new(known.into_iter().map(|member| (member.label.clone(), member)).collect());
        Ok(Keys { known, other: other.transpose()?, watched })
    }

    /// Notes that each of these keys has only a cell to read.
    pub(super) fn keys_in_cells(&mut self, keys: &Keys, option: &str, path: &ContentPath) {
        self.in_cells.extend(keys.known.values().map(|key| (key.piece, path.key(option).key(&key.label))));
        let each = keys.other.iter().flat_map(|others| &others.each);
        self.in_cells.extend(each.map(|each| (each.piece, path.key("each"))));
    }
}
