//! Where in a path the language is named.

use crate::translations::language::SourceLanguage;

/// A path with a gap for the language.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    pub before: String,
    pub after: String,
}

impl Pattern {
    /// The pattern whose gap is the file's name, and that name.
    pub fn of_stem(path: &str) -> (Self, &str) {
        let start = path.rfind('/').map_or(0, |slash| slash + 1);
        let end = path.rfind('.').filter(|&dot| dot > start).unwrap_or(path.len());
        (Self { before: path[..start].to_owned(), after: path[end..].to_lowercase() }, &path[start..end])
    }

    pub fn fill(&self, language: &str) -> String {
        [&self.before, language, &self.after].concat()
    }

    /// What stands in the gap, if `path` fits.
    pub fn language_in<'a>(&self, path: &'a str) -> Option<&'a str> {
        let gap = path.strip_prefix(&self.before)?.strip_suffix(&self.after)?;
        Some(gap).filter(|gap| !gap.is_empty() && !gap.contains('/'))
    }

    /// The folder in which the gap lies.
    pub fn folder(&self) -> &str {
        &self.before[..self.before.rfind('/').map_or(0, |slash| slash + 1)]
    }

    /// Whether the language is all of a file's or folder's name.
    pub fn is_whole(&self) -> bool {
        self.folder() == self.before && (self.after.starts_with('/') || self.after.rfind('.') == Some(0))
    }
}

/// Each way of reading a language in `path`, from its first folder to its file.
pub fn readings(path: &str, source: SourceLanguage) -> Vec<(Pattern, String)> {
    let (file, stem) = Pattern::of_stem(path);
    let path = &path[..file.before.len() + stem.len()];
    let mut start = 0;
    let reading = |name: &str| {
        let offset = start;
        start += name.len() + 1;
        let breaks = || name.match_indices(['.', '_', '-', ' ']).map(|(at, _)| at);
        let ends = breaks().map(|at| at + 1..name.len()).chain(breaks().rev().map(|at| 0..at));
        let gap = std::iter::once(0..name.len()).chain(ends).find(|gap| source.recognises(&name[gap.clone()]))?;
        let after = [&path[offset + gap.end..], &file.after].concat();
        Some((Pattern { before: path[..offset + gap.start].to_owned(), after }, name[gap].to_owned()))
    };
    path.split('/').filter_map(reading).collect()
}
