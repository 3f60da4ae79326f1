//! One language's entries, laid beside the source lines that they translate.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::formats::{Entry, State, Table, po};
use super::lines::{self, Family, Line, Lines};
use super::plural::{self, CATEGORIES, Categories, Category, Form, Reach};
use crate::diagnostics::Diagnostic;

/// A line that the language has or should have.
pub struct Slot<'a> {
    pub key: Cow<'a, str>,
    pub line: &'a Line<'a>,
    pub entry: Option<&'a Entry<'a>>,
    /// False for a plural form that only this language has.
    pub is_in_source: bool,
    /// False for a plural form that this language has no use for.
    pub is_needed: bool,
    pub is_stale: bool,
    pub form: Option<(&'a Family, Category)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Missing,
    Empty,
    Fuzzy,
    Copied,
    Stale,
    Done,
}

impl Slot<'_> {
    /// Whether the translation is the source text, for good reason or not.
    pub fn is_identical(&self) -> bool {
        self.entry.is_some_and(|entry| entry.plural.is_none() && entry.text == self.line.text)
    }
}

/// Which copies of the source count as translations.
#[derive(Clone, Copy)]
pub enum Copies<'a> {
    /// As in a variant of the source language.
    All,
    /// The keys and texts that the settings name, and the texts that this language's translator has kept.
    Only { named: &'a FxHashSet<String>, kept: Option<&'a BTreeSet<String>> },
}

impl Copies<'_> {
    fn include(self, key: &str, text: &str) -> bool {
        let Self::Only { named, kept } = self else { return true };
        named.contains(key) || named.contains(text) || kept.is_some_and(|kept| kept.contains(text))
    }
}

pub struct Pairing<'a> {
    pub language: &'a str,
    pub lines: &'a Lines<'a>,
    pub table: &'a Table<'a>,
    pub slots: Vec<Slot<'a>>,
    /// Entries that translate no source line.
    pub orphans: Vec<&'a Entry<'a>>,
    pub duplicate_keys: usize,
    pub categories: Option<Categories>,
    ordinals: Option<Categories>,
    /// The meaning of each `msgstr[N]`. Empty if the header is at fault.
    pub gettext_forms: Vec<Form>,
    pub faults: Vec<Diagnostic>,
    pub copies: Copies<'a>,
}

impl<'a> Pairing<'a> {
    pub fn new(language: &'a str, lines: &'a Lines<'a>, table: &'a Table<'a>) -> Self {
        let slot = |(key, line): (&'a Cow<str>, _)| Slot {
            key: Cow::Borrowed(&**key),
            line,
            entry: None,
            is_in_source: true,
            is_needed: true,
            is_stale: false,
            form: None,
        };
        let mut pairing = Self {
            language,
            lines,
            table,
            slots: lines.by_key.iter().map(slot).collect(),
            orphans: Vec::new(),
            duplicate_keys: 0,
            categories: Categories::of(language, false),
            ordinals: Categories::of(language, true),
            gettext_forms: Vec::new(),
            faults: table.faults.clone(),
            copies: Copies::All,
        };
        let mut unmatched = pairing.match_entries();
        lines.families.iter().for_each(|family| pairing.add_family(family, &mut unmatched));
        pairing.add_numbered_forms(&mut unmatched);
        pairing.orphans.extend(unmatched.into_values());
        pairing.orphans.sort_by_key(|entry| entry.key_span.start);
        if lines.by_key.values().any(|line| line.plural.is_some()) {
            pairing.read_gettext_forms();
        }
        pairing
    }

    /// Returns the live entries whose key the source lacks.
    fn match_entries(&mut self) -> FxHashMap<&'a str, &'a Entry<'a>> {
        let (mut unmatched, mut repeated) = (FxHashMap::default(), FxHashSet::default());
        let mut next = 0;
        for entry in &self.table.entries {
            if entry.state == State::Obsolete {
                self.orphans.push(entry);
                continue;
            }
            // Files mostly keep the source's order, which saves hashing the key.
            let expected = self.slots.get(next).is_some_and(|slot| slot.key == entry.key).then_some(next);
            let earlier = match expected.or_else(|| self.lines.by_key.get_index_of(&*entry.key)) {
                Some(index) => {
                    next = index + 1;
                    self.slots[index].entry.replace(entry)
                }
                None => unmatched.insert(&*entry.key, entry),
            };
            if let Some(earlier) = earlier {
                repeated.insert(&entry.key);
                let [at, first] = [entry, earlier].map(|entry| self.table.at(&entry.key_span));
                self.faults.push(lines::repeated(&entry.key, at, first));
            }
        }
        self.duplicate_keys = repeated.len();
        unmatched
    }

    fn add_family(&mut self, family: &'a Family, unmatched: &mut FxHashMap<&'a str, &'a Entry<'a>>) {
        // i18next falls back on the bare key, which then serves as the singular.
        let has_bare = unmatched.contains_key(family.name())
            || self.lines.by_key.get_index_of(family.name()).is_some_and(|index| self.slots[index].entry.is_some());
        for (category, suffix) in CATEGORIES {
            let form = Some((family, category));
            let needs = self.categories_of(family).map(|categories| categories.get(category).is_some());
            if let Some(&(_, index)) = family.forms.iter().find(|(known, _)| *known == category) {
                (self.slots[index].form, self.slots[index].is_needed) =
                    (form, needs.unwrap_or(category == Category::Other));
                continue;
            }
            let key = [&family.stem, suffix].concat();
            let entry = unmatched.remove(key.as_str());
            // A source that makes do with one form, as in "Coins: {{count}}", still needs a key for each.
            let is_needed =
                needs == Some(true) && !(has_bare && (category == Category::One || family.one == family.other));
            if is_needed || entry.is_some() {
                let line = &self.lines.by_key[if category == Category::One { family.one } else { family.other }];
                self.slots.push(Slot {
                    key: key.into(),
                    line,
                    entry,
                    is_in_source: false,
                    is_needed,
                    is_stale: false,
                    form,
                });
            }
        }
    }

    /// Older i18next has `key` and `key_plural` in English, and `key_0`, `key_1`… where two forms will not do.
    fn add_numbered_forms(&mut self, unmatched: &mut FxHashMap<&'a str, &'a Entry<'a>>) {
        for (name, &plural) in &self.lines.older_plurals {
            let Some(singular) = self.lines.by_key.get_index_of(name.as_str()) else { continue };
            let line = &self.lines.by_key[plural];
            let forms: Vec<_> =
                (0..).map_while(|number| unmatched.remove(format!("{name}_{number}").as_str())).collect();
            let has_one_form = self.categories.as_ref().is_some_and(|categories| categories.iter().count() == 1);
            self.slots[singular].is_needed = forms.is_empty();
            self.slots[plural].is_needed = forms.is_empty() && !has_one_form;
            self.slots.extend(forms.into_iter().map(|entry| Slot {
                key: Cow::Borrowed(&entry.key),
                line,
                entry: Some(entry),
                is_in_source: false,
                is_needed: true,
                is_stale: false,
                form: None,
            }));
        }
    }

    fn read_gettext_forms(&mut self) {
        let header = self.table.header.as_ref();
        let stated = header.and_then(|header| po::header_field(&header.text, "Plural-Forms"));
        // A template's stand-in says nothing.
        let stated = stated.filter(|stated| !stated.contains("INTEGER"));
        match plural::from_header(stated.unwrap_or(plural::header_for(self.language))) {
            Ok(forms) => self.gettext_forms = forms,
            Err(cause) => {
                let start = self.table.source.text.find("Plural-Forms").unwrap_or(0);
                let message = format!("the `Plural-Forms` header is broken: {cause}");
                let fault =
                    Diagnostic::error("plural-forms", self.table.at(&(start..start + "Plural-Forms".len())), message);
                self.faults.push(fault.help(format!("the usual one is `{}`", plural::header_for(self.language))));
            }
        }
    }

    fn categories_of(&self, family: &Family) -> Option<&Categories> {
        if family.is_ordinal() { self.ordinals.as_ref() } else { self.categories.as_ref() }
    }

    /// The counts that a slot's plural form is shown for, if that is known.
    pub fn form(&self, slot: &Slot) -> Option<&Form> {
        let (family, category) = slot.form?;
        self.categories_of(family)?.get(category)
    }

    pub fn reach(&self, slot: &Slot) -> Reach {
        // A form that the language never picks by its rules, such as `_zero`, is for one count if for any.
        let fallback = match slot.form {
            Some((_, Category::Zero | Category::One | Category::Two)) | None => Reach::Singular,
            Some(_) => Reach::Plural,
        };
        self.form(slot).map_or(fallback, |form| form.reach)
    }

    pub fn status(&self, slot: &Slot) -> Status {
        let Some(entry) = slot.entry.filter(|entry| entry.state != State::Garbled) else { return Status::Missing };
        match entry.state {
            _ if entry.text.is_empty() => Status::Empty,
            State::Fuzzy => Status::Fuzzy,
            _ if slot.is_identical() && self.wants_translating(slot) => Status::Copied,
            _ if slot.is_stale => Status::Stale,
            _ => Status::Done,
        }
    }

    /// Whether a copy of the slot's source would not do.
    pub fn wants_translating(&self, slot: &Slot) -> bool {
        !self.copies.include(&slot.key, &slot.line.text) && self.lines.rules.words(&slot.line.text) > 0
    }

    /// Whether a translator has work to do on it.
    pub fn is_open(&self, slot: &Slot, status: Status) -> bool {
        slot.is_needed && status != Status::Done && !(status == Status::Empty && slot.line.text.is_empty())
    }
}
