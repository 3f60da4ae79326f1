//! Finds a game's language files, and groups those that translate the same lines.

mod patterns;
mod sheets;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use memchr::memmem;

use self::patterns::Pattern;
use super::formats::csv::Sheet;
use super::formats::{Document, Format, head, po};
use super::language::{self, SourceLanguage};
use super::todo;
use crate::diagnostics::{Diagnostic, Location, Source};

/// One set of lines in all its languages: a sheet, or files whose paths differ only in the language.
pub struct Catalog {
    pub format: Format,
    pub source: Option<Member>,
    pub members: Vec<Member>,
    /// The folder that was searched.
    root: PathBuf,
    pattern: Pattern,
    sheet: Option<Arc<Sheet>>,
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
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pot"))
    }
}

impl Catalog {
    fn new(root: &Path, format: Format, pattern: Pattern) -> Self {
        Self { format, source: None, members: Vec::new(), root: root.to_owned(), pattern, sheet: None }
    }

    /// An empty catalog of JSON files, for a game that has none yet.
    pub fn first(root: &Path) -> Self {
        Self::new(root, Format::Json, Pattern { before: String::new(), after: ".json".to_owned() })
    }

    /// The path from the searched folder, with `*` for the language.
    pub fn name(&self) -> String {
        self.pattern.fill(if self.sheet.is_some() { "" } else { "*" })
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
            None => Ok(self.format.read(&member.path)?.and_then(|source| self.document(source, &member.language))),
        }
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

    fn add(&mut self, language: String, path: &Path, is_doubtful: bool) {
        self.members.push(Member { language, path: path.to_owned(), is_doubtful });
    }

    fn choose_source(&mut self, source: SourceLanguage) {
        let found = source.find(self.members.iter().map(|member| member.language.as_str()));
        // gettext's source is in the keys, so `en_GB.po` is a translation like any other.
        let is_variant = |index: usize| source.rank(&self.members[index].language) == Some(language::VARIANT);
        let found = found.filter(|&index| !(self.format == Format::Po && is_variant(index)));
        self.source = found.map(|index| self.members.remove(index));
    }

    /// Whether this is more than a chance likeness of names, as `walk_ne.json` and `walk_sw.json` have.
    fn is_sure(&self) -> bool {
        let languages = self.members.iter().filter(|member| !member.is_doubtful).count();
        let name = self.name().to_lowercase();
        let hints = ["lang", "local", "i18n", "l10n", "transl", "string", "messag"];
        self.format == Format::Po
            || self.source.is_some() && languages > 0
            || (languages > 1 || self.pattern.is_whole()) && hints.iter().any(|hint| name.contains(hint))
    }

    /// Catalogs of one family are expected to have the same languages.
    fn family(&self) -> (Format, String) {
        (self.format, self.pattern.folder().to_owned())
    }
}

#[derive(Default)]
pub struct Found {
    pub catalogs: Vec<Catalog>,
    pub faults: Vec<Diagnostic>,
    /// What was passed over, though it could be meant as a translation.
    pub notes: Vec<String>,
}

/// Groups `paths`, which lie under `root`.
pub fn discover(root: &Path, paths: Vec<PathBuf>, source: SourceLanguage) -> Result<Found> {
    let mut found = Found::default();
    let (mut files, mut templates) = (Vec::new(), Vec::new());
    for path in paths {
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        match Format::of(&path) {
            None => {}
            Some(Format::Po) if memmem::find(&head(&path)?, todo::PO_MARK.as_bytes()).is_some() => {}
            Some(Format::Po) if name.to_lowercase().ends_with(".pot") => templates.push((name, path)),
            Some(Format::Csv) if !sheets::add(root, &name, &path, source, &mut found)? => {}
            Some(format) => files.push((format, name, path)),
        }
    }
    found.catalogs.extend(group(root, &files, source)?);
    attach_templates(root, &mut found.catalogs, &templates);
    drop_unsure(&mut found);
    add_absent_members(&mut found.catalogs);
    found.catalogs.sort_by_cached_key(Catalog::name);
    Ok(found)
}

fn group(root: &Path, files: &[(Format, String, PathBuf)], source: SourceLanguage) -> Result<Vec<Catalog>> {
    let readings: Vec<_> = files.iter().map(|(_, name, _)| patterns::readings(name, source)).collect();
    // In `de/it.json`, the other files decide which of the two names is the language.
    let mut votes: BTreeMap<&Pattern, (bool, usize)> = BTreeMap::new();
    for (pattern, language) in readings.iter().flatten() {
        let (has_source, count) = votes.entry(pattern).or_default();
        *has_source |= source.rank(language).is_some();
        *count += 1;
    }
    let mut catalogs: BTreeMap<Pattern, Catalog> = BTreeMap::new();
    let mut unnamed = Vec::new();
    for (file @ (format, _, path), readings) in files.iter().zip(&readings) {
        match readings.iter().max_by_key(|(pattern, _)| (votes[pattern].1 > 1, votes[pattern])) {
            Some((pattern, language)) => {
                let catalog = catalogs.entry(pattern.clone());
                catalog.or_insert_with(|| Catalog::new(root, *format, pattern.clone())).add(
                    language.clone(),
                    path,
                    false,
                );
            }
            None => unnamed.push(file),
        }
    }
    for (format, name, path) in unnamed {
        let fitting = catalogs.keys().filter_map(|pattern| Some((pattern, pattern.language_in(name)?)));
        let fit =
            fitting.min_by_key(|(_, language)| language.len()).map(|(pattern, language)| (pattern.clone(), language));
        let is_po = *format == Format::Po;
        let Some((pattern, language)) = fit.or_else(|| is_po.then(|| Pattern::of_stem(name))) else { continue };
        let head = if is_po { head(path)? } else { Vec::new() };
        let language = po::header_word(&head, "\"Language:").unwrap_or(language).to_owned();
        let is_doubtful = !is_po && source.rank(&language).is_none();
        catalogs.entry(pattern.clone()).or_insert_with(|| Catalog::new(root, *format, pattern)).add(
            language,
            path,
            is_doubtful,
        );
    }
    catalogs.values_mut().for_each(|catalog| catalog.choose_source(source));
    Ok(catalogs.into_values().collect())
}

/// Gives each catalog of PO files the template that is named like them or stands nearest.
fn attach_templates(root: &Path, catalogs: &mut Vec<Catalog>, templates: &[(String, PathBuf)]) {
    let is_alone = templates.len() == 1 && catalogs.iter().filter(|catalog| catalog.format == Format::Po).count() == 1;
    let template = |path: &Path| Some(Member { language: String::new(), path: path.to_owned(), is_doubtful: false });
    let mut taken = BTreeSet::new();
    for catalog in catalogs.iter_mut().filter(|catalog| catalog.format == Format::Po) {
        let (pattern, whole) = (&catalog.pattern, catalog.name());
        let likeness = |name: &str| {
            let (place, stem) = Pattern::of_stem(name);
            let is_named =
                whole.split('/').any(|part| part.trim_end_matches(".po").trim_matches(['*', '.', '_', '-']) == stem);
            let is_beside = place.before == pattern.before && !pattern.after.contains('/');
            let shared = name.bytes().zip(whole.bytes()).take_while(|(a, b)| a == b).count();
            (is_named || is_beside || is_alone).then_some((is_beside, is_named, shared))
        };
        let Some((_, path)) = templates.iter().filter_map(|(name, path)| Some((likeness(name)?, path))).max() else {
            continue;
        };
        taken.insert(path);
        // A file of the source language holds the text of ids, so it says more than the template.
        if catalog.source.is_none() {
            catalog.source = template(path);
        }
    }
    for (name, path) in templates.iter().filter(|(_, path)| !taken.contains(path)) {
        let (place, stem) = Pattern::of_stem(name);
        let after = if templates.len() == 1 { ".po".to_owned() } else { format!("/{stem}.po") };
        catalogs.push(Catalog { source: template(path), ..Catalog::new(root, Format::Po, Pattern { after, ..place }) });
    }
}

fn drop_unsure(found: &mut Found) {
    let sure: BTreeSet<_> = found.catalogs.iter().filter(|catalog| catalog.is_sure()).map(Catalog::family).collect();
    found.catalogs.retain(|catalog| {
        let languages = catalog.all_members().filter(|member| !member.is_doubtful).count();
        let is_kin = catalog.pattern.is_whole() && sure.contains(&catalog.family());
        let is_likely = catalog.pattern.is_whole() || languages > 1 || catalog.sheet.is_some();
        let is_kept = catalog.is_sure() || is_kin || sure.is_empty() && is_likely;
        if !is_kept && is_likely {
            found
                .notes
                .push(format!("{} does not look like translations; name its folder to check it", catalog.name()));
        }
        is_kept
    });
}

/// A language that lacks one of its family's files lacks all of that file's lines.
fn add_absent_members(catalogs: &mut [Catalog]) {
    let mut families: BTreeMap<_, (BTreeSet<String>, Option<String>)> = BTreeMap::new();
    let is_shared = |catalog: &Catalog| {
        catalog.sheet.is_none() || patterns::readings(&catalog.name(), SourceLanguage("")).is_empty()
    };
    for catalog in catalogs.iter().filter(|catalog| is_shared(catalog)) {
        let (languages, source) = families.entry(catalog.family()).or_default();
        languages
            .extend(catalog.members.iter().filter(|member| !member.is_doubtful).map(|member| member.language.clone()));
        *source = source.take().or_else(|| Some(catalog.source.as_ref()?.language.clone()));
    }
    for catalog in catalogs.iter_mut().filter(|catalog| is_shared(catalog)) {
        let (languages, source) = &families[&catalog.family()];
        match (&catalog.source, source) {
            (None, _) if catalog.format == Format::Po => {}
            // A file that one language alone has is all unused.
            (None, Some(source)) if catalog.format == Format::Json && catalog.members.len() == 1 => {
                catalog.source = Some(catalog.member(source));
            }
            _ => {
                for language in languages {
                    if catalog.members.iter().all(|member| !language::same_name(&member.language, language)) {
                        catalog.members.push(catalog.member(language));
                    }
                }
            }
        }
    }
}
