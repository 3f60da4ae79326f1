//! What is wrong with a pack, and where.

use std::fmt;
use std::ops::Range;

/// One step down into a pack's content.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// The place of a value in a pack, whichever file holds it: `units.goblin.stats.atk`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContentPath(pub Vec<Step>);

impl ContentPath {
    /// The path of one definition, such as `units.goblin`.
    pub fn of(collection: &str, id: &str) -> Self {
        Self::default().key(collection).key(id)
    }

    pub fn key(&self, key: &str) -> Self {
        self.then(Step::Key(key.to_owned()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn starts_with(&self, ancestor: &Self) -> bool {
        self.0.starts_with(&ancestor.0)
    }
}

impl fmt::Display for ContentPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, step) in self.0.iter().enumerate() {
            let dot = if depth == 0 { "" } else { "." };
            match step {
                Step::Key(key) => write!(f, "{dot}{key}")?,
                Step::Index(index) => write!(f, "{dot}{index}")?,
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// Which part of the entry at a path is to blame.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Part {
    #[default]
    Value,
    Key,
    /// These bytes of a string's decoded text, as in a formula or a map's row.
    Inside(Range<usize>),
}

/// One mistake in a pack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    /// A stable kebab-case name, which `tiltyard explain` describes.
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    pub path: ContentPath,
    pub part: Part,
    /// Other places that take part in the mistake, each with a label.
    pub related: Vec<(ContentPath, String)>,
    pub help: Option<String>,
}

impl Fault {
    pub fn error(code: &'static str, path: &ContentPath, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: Severity::Error,
            message: message.into(),
            path: path.clone(),
            part: Part::Value,
            related: Vec::new(),
            help: None,
        }
    }

    pub fn warning(code: &'static str, path: &ContentPath, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, path, message) }
    }

    pub fn part(self, part: Part) -> Self {
        Self { part, ..self }
    }

    pub fn related(mut self, path: &ContentPath, label: impl Into<String>) -> Self {
        self.related.push((path.clone(), label.into()));
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Fault {}

/// Past this many faults nobody reads the suggestions, and each costs a pass over every name.
pub(crate) const FAULTS_WITH_SUGGESTIONS: usize = 200;

/// The known name that `typed` most likely misspells, if any is close. Of equals it is the first.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() / 3).max(1);
    let (own, mut best, mut fewest) = (letters(&typed), None, allowed + 1);
    for name in known.into_iter().filter(|name| name.len().abs_diff(typed.len()) <= allowed * 2) {
        // Each letter that only one of them has takes an edit, which rules out most names at little cost.
        let its = if name.is_ascii() { letters(name) } else { own };
        if ((own & !its).count_ones().max((its & !own).count_ones()) as usize) < fewest
            && let edits = strsim::osa_distance(&typed, &name.to_lowercase())
            && edits < fewest
        {
            (best, fewest) = (Some(name), edits);
        }
    }
    best
}

/// The set of a name's characters in either case, in which some share a bit.
fn letters(name: &str) -> u128 {
    name.chars().fold(0, |set, letter| set | 1 << (u32::from(letter.to_ascii_lowercase()) % u128::BITS))
}

/// A "did you mean" line for `typed`, if a known name is close.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(typed, known).map(|name| format!("did you mean `{name}`?"))
}
