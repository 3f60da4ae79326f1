//! The source lines of one catalog: what every language must translate.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexMap;
use indexmap::map::Entry as Place;
use rustc_hash::FxBuildHasher;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::formats::{Entry, Flag, State, Table, split_context};
use super::plural::{CATEGORIES, Category};
use super::settings::Syntax;
use super::syntax::Rules;
use crate::diagnostics::{Diagnostic, Location};

#[derive(Clone, Debug)]
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    /// A PO entry's `msgid_plural`.
    pub plural: Option<Cow<'a, str>>,
    pub at: Location,
    /// The comments above a PO entry, in the file of `at`.
    pub comments: Range<usize>,
    pub flag: Flag,
    /// False where only an id is known, so a translation has nothing to be compared with.
    pub has_text: bool,
    /// False for a line that only some languages' files vouch for.
    pub is_certain: bool,
}

impl<'a> Line<'a> {
    /// A line that is its own key.
    pub fn of_key(text: Cow<'a, str>, at: Location) -> Self {
        let has_text = !looks_like_id(&text);
        Self { text, plural: None, at, comments: 0..0, flag: Flag::Unstated, has_text, is_certain: true }
    }

    /// The line that an entry of any language translates, going by its key.
    pub fn behind(entry: &Entry<'a>, table: &Table) -> Self {
        let text = match &entry.key {
            Cow::Borrowed(key) => split_context(key).1.into(),
            Cow::Owned(key) => split_context(key).1.to_owned().into(),
        };
        let plural = entry.plural.as_ref().map(|plural| plural.source.clone());
        Self {
            plural,
            comments: entry.comments.clone(),
            flag: entry.flag,
            ..Self::of_key(text, table.at(&entry.key_span))
        }
    }

    pub fn into_owned(self) -> Line<'static> {
        Line { text: self.text.into_owned().into(), plural: self.plural.map(|text| text.into_owned().into()), ..self }
    }
}

/// Such as `menu.play` and `LABEL_PLAY`, but not `Play` or `Wait...`.
pub fn looks_like_id(key: &str) -> bool {
    let bytes = key.as_bytes();
    bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._-/:".contains(byte))
        && bytes
            .windows(3)
            .any(|three| matches!(three, [a, b'.' | b'_', b] if a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()))
        && !key.ends_with('.')
}

/// The lines of i18next that differ only in a suffix such as `_one`.
#[derive(Clone, Debug)]
pub struct Family {
    /// The keys without their category: `coins_`.
    pub stem: String,
    /// Indices of the lines, by category.
    pub forms: Vec<(Category, usize)>,
    pub other: usize,
    pub one: usize,
}

impl Family {
    pub fn name(&self) -> &str {
        &self.stem[..self.stem.len() - 1]
    }

    pub fn is_ordinal(&self) -> bool {
        self.stem.ends_with("_ordinal_")
    }
}

#[derive(Default)]
pub struct Lines<'a> {
    pub by_key: IndexMap<Cow<'a, str>, Line<'a>, FxBuildHasher>,
    pub rules: Rules,
    pub families: Vec<Family>,
    /// The `key_plural` lines of older i18next, by index, under the key of their singular.
    pub older_plurals: IndexMap<String, usize, FxBuildHasher>,
}

impl<'a> Lines<'a> {
    /// The lines of a file that lists them by key alone, as a template does.
    pub fn of_keys(table: &Table<'a>) -> Self {
        let mut by_key = IndexMap::with_capacity_and_hasher(table.entries.len(), FxBuildHasher);
        let live = table.entries.iter().filter(|entry| entry.state != State::Obsolete);
        by_key.extend(live.map(|entry| (entry.key.clone(), Line::behind(entry, table))));
        Self { by_key, ..Self::default() }
    }

    /// The lines of the source language's own file, with its repeated keys as faults.
    pub fn of_source(table: &Table, is_gettext: bool, faults: &mut Vec<Diagnostic>) -> Self {
        let mut lines = Self::default();
        lines.by_key.reserve(table.entries.len());
        let is_key_list = table.entries.iter().filter(|entry| entry.text.is_empty()).count() * 2 > table.entries.len();
        for entry in table.entries.iter().filter(|entry| entry.state != State::Obsolete) {
            let mut line = Line::behind(entry, table);
            let key_is_text = entry.text.is_empty() && (is_gettext || is_key_list || entry.key.contains(' '));
            match entry.state {
                State::Live if !key_is_text => {
                    (line.text, line.has_text) = (Cow::Borrowed(&*entry.text), true);
                    let last = entry.texts().last().map(|(text, _)| text).filter(|text| !text.is_empty());
                    line.plural = line.plural.map(|plural| last.map_or(plural, Cow::Borrowed));
                }
                State::Garbled => line.has_text = false,
                _ => {}
            }
            match lines.by_key.entry(entry.key.to_string().into()) {
                Place::Vacant(place) => _ = place.insert(line.into_owned()),
                Place::Occupied(mut place) => {
                    faults.push(repeated(&entry.key, line.at.clone(), place.get().at.clone()));
                    place.insert(line.into_owned());
                }
            }
        }
        faults.extend(lines.twins());
        lines
    }

    /// Keys that look alike but that a game tells apart.
    fn twins(&self) -> impl Iterator<Item = Diagnostic> {
        self.by_key.iter().filter(|(key, _)| !key.is_ascii() && !is_nfc(key)).filter_map(|(key, line)| {
            let twin = self.by_key.get(key.nfc().collect::<String>().as_str())?;
            let message = format!("the key {} differs from another only in Unicode normal form", shown(key));
            Some(Diagnostic::warning("duplicate-key", line.at.clone(), message).related(twin.at.clone(), "the other"))
        })
    }

    /// Learns the syntax and the plural families, once all the lines are in.
    pub fn settle(&mut self, syntaxes: Option<&[Syntax]>) {
        // Among ids, `title` is one too.
        let ids = self.by_key.iter().filter(|(key, line)| !line.has_text && line.text == **key).count();
        let is_shouted =
            |key: &Cow<str>| key.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
        if ids * 2 > self.by_key.len() || self.by_key.keys().all(is_shouted) {
            let words = self
                .by_key
                .iter_mut()
                .filter(|(key, line)| line.text == **key && key.bytes().all(|b| b.is_ascii_alphanumeric()));
            words.for_each(|(_, line)| line.has_text = false);
        }
        let texts = self.by_key.values().flat_map(|line| [Some(&*line.text), line.plural.as_deref()]).flatten();
        self.rules = Rules::learn(texts, syntaxes);
        self.families = (0..self.by_key.len()).filter_map(|index| self.family_ending_at(index)).collect();
        let plurals =
            self.by_key.keys().enumerate().filter_map(|(index, key)| Some((key.strip_suffix("_plural")?, index)));
        self.older_plurals = plurals
            .filter(|(key, _)| self.by_key.contains_key(*key))
            .map(|(key, index)| (key.to_owned(), index))
            .collect();
    }

    pub fn older_plural(&self, key: &str) -> Option<&str> {
        Some(&self.by_key[*self.older_plurals.get(key)?].text)
    }

    fn family_ending_at(&self, other: usize) -> Option<Family> {
        let (key, line) = self.by_key.get_index(other)?;
        let stem = key.strip_suffix("other").filter(|stem| stem.len() > 1 && stem.ends_with(['_', '.']))?;
        let index = |suffix: &str| self.by_key.get_index_of([stem, suffix].concat().as_str());
        let bare = self.by_key.get_index_of(&stem[..stem.len() - 1]);
        // `gender_other` and `player_one`, `player_two`, `player_other` are no plurals.
        let is_list = index("three").is_some() || index("two").is_some() && index("few").is_none();
        let counts = line.text.contains("count}") || line.text.contains("count,") || line.text.contains("count }");
        (counts || index("one").is_some() && !is_list).then(|| Family {
            stem: stem.to_owned(),
            forms: CATEGORIES.iter().filter_map(|&(category, name)| Some((category, index(name)?))).collect(),
            other,
            one: index("one").or(bare).unwrap_or(other),
        })
    }

    /// Whether the keys are the source text, as opposed to ids.
    pub fn are_keyed_by_text(&self) -> bool {
        let texts = self.by_key.iter().filter(|(key, line)| line.has_text && split_context(key).1 == line.text);
        texts.count() * 2 >= self.by_key.len()
    }
}

pub fn repeated(key: &str, at: Location, first: Location) -> Diagnostic {
    let message = format!("the key {} appears twice, and only the last one counts", shown(key));
    Diagnostic::warning("duplicate-key", at, message).related(first, "first here")
}

/// A key or a line as messages quote it.
pub fn shown(key: &str) -> String {
    let (context, text) = split_context(key);
    let end = text.floor_char_boundary(200);
    let cut = if end < text.len() { "…" } else { "" };
    let context = context.map_or_else(String::new, |context| format!(" ({context})"));
    ["`", &text[..end], cut, "`", &context].concat()
}
