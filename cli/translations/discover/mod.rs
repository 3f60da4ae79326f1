//! Finds a game's language files, and groups those that translate the same lines.

mod catalog;
mod patterns;
mod sheets;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use memchr::memmem;

pub use self::catalog::{Catalog, Member};
use self::patterns::Pattern;
use super::formats::{Format, SheetEncoding, po};
use super::language::{self, SourceLanguage};
use super::todo;
use crate::diagnostics::Diagnostic;
use crate::paths;

#[derive(Default)]
pub struct Found {
    pub catalogs: Vec<Catalog>,
    pub faults: Vec<Diagnostic>,
    /// What was passed over, though it could be meant as a translation.
    pub notes: Vec<String>,
}

/// Groups `paths`, which lie under `root`.
pub fn discover(root: &Path, paths: Vec<PathBuf>, source: SourceLanguage, encoding: SheetEncoding) -> Result<Found> {
    let mut found = Found::default();
    let (mut files, mut templates) = (Vec::new(), Vec::new());
    for path in paths {
        let name = paths::with_slashes(path.strip_prefix(root).unwrap_or(&path));
        match Format::of(&path) {
            None => {}
            Some(Format::Po) if memmem::find(&po::head(&path)?, todo::PO_MARK.as_bytes()).is_some() => {}
            Some(Format::Po) if paths::has_extension(&path, &["pot"]) => templates.push((name, path)),
            Some(Format::Csv) if !sheets::add(root, &name, &path, source, encoding, &mut found)? => {}
            Some(format) => files.push((format, name, path)),
        }
    }
    found.catalogs.extend(group(root, &files, source)?);
    attach_templates(root, &mut found.catalogs, &templates);
    drop_unsure(&mut found);
    add_absent_members(&mut found.catalogs);
    found.catalogs.iter_mut().for_each(|catalog| catalog.encoding = encoding);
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
    let new = |format: Format, pattern: &Pattern| Catalog::new(root, format, pattern.clone());
    let mut unnamed = Vec::new();
    for (file @ (format, _, path), readings) in files.iter().zip(&readings) {
        let best = readings.iter().max_by_key(|(pattern, _)| (votes[pattern].1 > 1, votes[pattern]));
        let Some((pattern, language)) = best else {
            unnamed.push(file);
            continue;
        };
        catalogs.entry(pattern.clone()).or_insert_with_key(|pattern| new(*format, pattern)).add(language, path, false);
    }
    for (format, name, path) in unnamed {
        let fitting = catalogs.keys().filter_map(|pattern| Some((pattern.clone(), pattern.language_in(name)?)));
        let (fit, is_po) = (fitting.min_by_key(|(_, language)| language.len()), *format == Format::Po);
        let Some((pattern, language)) = fit.or_else(|| is_po.then(|| Pattern::of_stem(name))) else { continue };
        let head = if is_po { po::head(path)? } else { Vec::new() };
        let language = po::header_word(&head, "\"Language:").unwrap_or(language);
        let is_doubtful = !is_po && source.rank(language).is_none();
        catalogs.entry(pattern).or_insert_with_key(|pattern| new(*format, pattern)).add(language, path, is_doubtful);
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
