//! What to check and how strictly: a pack's `translations` section, which the command line's options extend.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::formats::SheetEncoding;
use super::language::{self, SourceLanguage};
use crate::files;

/// Where games keep their languages. The first is Tiltyard's own.
const USUAL_FOLDERS: [&str; 8] = ["translations", "lang", "languages", "locale", "locales", "i18n", "l10n", "po"];

/// How the pack's translations are checked. Paths start at the pack's folder.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Translations")]
pub struct Settings {
    /// The folder of language files; by default the first that exists of `translations`, `lang`, `languages`, `locale`,
    /// `locales`, `i18n`, `l10n` and `po`.
    pub folder: Option<PathBuf>,
    /// The language that the game is written in; English by default.
    pub source: Option<String>,
    /// The encoding of CSV files that have no byte-order mark, such as `windows-1252`; UTF-8 by default.
    pub encoding: Option<String>,
    /// The percentage of lines that each language must have translated; `*` stands for all the others.
    /// A number up to 1 is a fraction. In a language that has a minimum, missing and empty lines are warnings.
    pub min_coverage: IndexMap<String, f64>,
    /// Lines that need no translating, such as `OK`, by key or text. A copy of one counts as done.
    pub keep: Vec<String>,
    /// Folders of source code to search for calls.
    pub code: Vec<PathBuf>,
    /// The functions that look a line up; `text` by default.
    pub calls: Vec<String>,
    /// Fields of other JSON files that players see, each as `FILES:FIELD`, such as `data/*.json:title`.
    pub fields: Vec<String>,
    /// The kinds of placeholder and markup in the lines; learnt from the source lines by default.
    pub placeholders: Option<Vec<Syntax>>,
    /// An older copy of the source file or folder. Lines that have changed since are stale.
    pub since: Option<PathBuf>,
    /// The game's fonts. A letter may come from any font that serves its language.
    pub fonts: Vec<FontSettings>,
    /// Boxes that lines must fit in. A line takes the first box that names it.
    pub boxes: Vec<TextBox>,
}

impl Settings {
    /// The same settings with paths that start at the current folder, given the pack's.
    pub fn rooted_at(mut self, root: &Path) -> Self {
        let folder = self.folder.get_or_insert_with(|| usual_folder(root));
        let fonts = self.fonts.iter_mut().map(|font| &mut font.file);
        for path in self.code.iter_mut().chain(&mut self.since).chain(fonts).chain([folder]) {
            *path = root.join(&path);
        }
        self
    }

    pub fn source(&self) -> SourceLanguage<'_> {
        SourceLanguage(self.source.as_deref().unwrap_or("en"))
    }

    pub fn encoding(&self) -> Result<SheetEncoding> {
        files::encoding_of_setting(self.encoding.as_deref())
    }

    /// The fraction of its lines that `language` must have translated.
    pub fn minimum(&self, language: &str) -> Option<f64> {
        let find = |fits: fn(&str, &str) -> bool| self.min_coverage.iter().rev().find(|(name, _)| fits(name, language));
        let (_, &minimum) = find(language::same_name).or(find(language::stands_for)).or(find(|name, _| name == "*"))?;
        // Nobody asks for 0.9%.
        Some(if minimum <= 1.0 { minimum } else { minimum / 100.0 })
    }
}

/// The name of the folder in `root` that holds its languages, or else the name for a new one.
pub fn usual_folder(root: &Path) -> PathBuf {
    let entries = fs::read_dir(Path::new(".").join(root)).into_iter().flatten().flatten();
    let ranked = entries.filter_map(|entry| {
        let rank = USUAL_FOLDERS.iter().position(|usual| entry.file_name().eq_ignore_ascii_case(usual))?;
        entry.path().is_dir().then(|| (rank, entry.file_name()))
    });
    ranked.min().map_or(USUAL_FOLDERS[0].into(), |(_, name)| name.into())
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Font")]
pub struct FontSettings {
    /// A TTF, OTF or BMFont file.
    pub file: PathBuf,
    /// The size in pixels. A BMFont has its own, and others default to 16.
    pub size: Option<f32>,
    /// The languages that it serves; all by default.
    #[serde(default)]
    pub languages: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TextBox {
    /// A glob for the keys of the lines shown in it, such as `menu.*`; all by default.
    pub keys: Option<String>,
    /// In pixels.
    pub width: u32,
    /// In pixels. With a height, text wraps between words.
    pub height: Option<u32>,
}

/// A kind of placeholder or markup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Syntax {
    /// `%s`, `%5.2f`, `%2$d` and `%(name)s`
    Printf,
    /// `%1`
    PercentNumber,
    /// `%NAME`, `%name%` and `%{name}`
    PercentName,
    /// `{}`, `{0}` and `{name}`
    Braces,
    /// `{{name}}`
    DoubleBraces,
    /// `${name}`
    DollarBraces,
    /// `$name`, `$NAME$` and `$1`
    DollarName,
    /// `{count, plural, one {…} other {…}}`
    Icu,
    /// `{Any words}`, which are translated, but whose braces must pair up
    Highlight,
    /// `[b]` and `[color=red]`
    Bbcode,
    /// `<b>`, `<color=red>` and `<0>`
    Tags,
}
