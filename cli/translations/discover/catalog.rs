//! The files that translate one set of lines.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::patterns::Pattern;
use super::sheets;
use crate::diagnostics::{Diagnostic, Location, Source};
use crate::paths;
use crate::translations::formats::csv::Sheet;
use crate::translations::formats::{Document, Format, SheetEncoding};
use crate::translations::language::{self, SourceLanguage};

/// One set of lines in all its languages: a sheet, or files whose paths differ only in the language.
pub struct Catalog {
    pub format: Format,
    pub source: Option<Member>,
    pub members: Vec<Member>,
    pub encoding: SheetEncoding,
    /// The folder that was searched.
    pub(super) root: PathBuf,
    pub(super) pattern: Pattern,
    pub(super) sheet: Option<Arc<Sheet>>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub language: String,
    /// It may not exist yet.
    pub path: PathBuf,
    /// It stands where a language would, under a name that is not known. Its keys must show whether it is one.
    pub is_doubtful: bool,
}

impl Member {
    /// A place for what concerns the whole file.
    pub fn start(&self) -> Location {
        Source::new(&self.path, String::new()).at(0..0)
    }

    pub fn is_template(&self) -> bool {
        paths::has_extension(&self.path, &["pot"])
    }
}

impl Catalog {
    pub(super) fn new(root: &Path, format: Format, pattern: Pattern) -> Self {
        Self { format, source: None, members: Vec::new(), encoding: None, root: root.to_owned(), pattern, sheet: None }
    }

    /// An empty catalog of JSON files, for a game that has none yet.
    pub fn first(root: &Path) -> Self {
        Self::new(root, Format::Json, Pattern { before: String::new(), after: ".json".to_owned() })
    }

    /// The path from the searched folder, with `*` for the language.
    pub fn name(&self) -> String {
        self.pattern.fill(if self.sheet.is_some() { "" } else { "*" })
    }

    /// The folder that holds the languages' files or folders.
    pub fn folder(&self) -> PathBuf {
        self.root.join(self.pattern.folder())
    }

    /// What i18next calls the file in `de/menu.json`.
    pub fn namespace(&self) -> Option<&str> {
        self.pattern.after.strip_prefix('/')?.strip_suffix(".json")
    }

    pub fn sheet(&self) -> Option<&Sheet> {
        self.sheet.as_deref()
    }

    /// The member for `language`, whether or not it exists yet.
    pub fn member(&self, language: &str) -> Member {
        let known = self.members.iter().find(|member| language::same_name(&member.language, language));
        known.cloned().unwrap_or_else(|| Member {
            language: language.to_owned(),
            path: self.root.join(self.pattern.fill(if self.sheet.is_some() { "" } else { language })),
            is_doubtful: false,
        })
    }

    /// The outer error is a file that cannot be opened; the inner one is a file whose content is at fault.
    pub fn open(&self, member: &Member) -> Result<Result<Document, Diagnostic>> {
        match &self.sheet {
            Some(sheet) => Ok(Ok(Document::Column(Arc::clone(sheet), sheets::column(sheet, &member.language)))),
            None if !member.path.exists() => Ok(Ok(Document::Absent(Source::new(&member.path, String::new())))),
            None => self.open_at(&member.path, &member.language),
        }
    }

    /// As [`Self::open`], for any copy of one of the catalog's files.
    pub fn open_at(&self, path: &Path, language: &str) -> Result<Result<Document, Diagnostic>> {
        Ok(self.format.read(path, self.encoding)?.and_then(|source| self.document(source, language)))
    }

    /// The part of `source`, another version of one of this catalog's files, that holds `language`.
    pub fn document(&self, source: Arc<Source>, language: &str) -> Result<Document, Diagnostic> {
        match self.format {
            Format::Json => Ok(Document::Json(source, language.to_owned())),
            Format::Po => Ok(Document::Po(source)),
            Format::Csv => sheets::document(&source, language, self.sheet.is_none()),
        }
    }

    /// Where `member` would be in another copy of the searched folder.
    pub fn path_in(&self, copy: &Path, member: &Member) -> PathBuf {
        copy.join(member.path.strip_prefix(&self.root).unwrap_or(&member.path))
    }

    pub fn all_members(&self) -> impl Iterator<Item = &Member> {
        self.source.iter().chain(&self.members)
    }

    pub(super) fn add(&mut self, language: &str, path: &Path, is_doubtful: bool) {
        self.members.push(Member { language: language.to_owned(), path: path.to_owned(), is_doubtful });
    }

    pub(super) fn choose_source(&mut self, source: SourceLanguage) {
        let found = source.find(self.members.iter().map(|member| member.language.as_str()));
        // gettext's source is in the keys, so `en_GB.po` is a translation like any other.
        let is_variant = |index: usize| source.rank(&self.members[index].language) == Some(language::VARIANT);
        let found = found.filter(|&index| !(self.format == Format::Po && is_variant(index)));
        self.source = found.map(|index| self.members.remove(index));
    }

    /// Whether this is more than a chance likeness of names, as `walk_ne.json` and `walk_sw.json` have.
    pub(super) fn is_sure(&self) -> bool {
        let languages = self.members.iter().filter(|member| !member.is_doubtful).count();
        let name = self.name().to_lowercase();
        let hints = ["lang", "local", "i18n", "l10n", "transl", "string", "messag"];
        self.format == Format::Po
            || self.source.is_some() && languages > 0
            || (languages > 1 || self.pattern.is_whole()) && hints.iter().any(|hint| name.contains(hint))
    }

    /// Catalogs of one family are expected to have the same languages.
    pub(super) fn family(&self) -> (Format, String) {
        (self.format, self.pattern.folder().to_owned())
    }
}
