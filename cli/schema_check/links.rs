//! Checks that span files: unique ids, references to them, and the paths of assets.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tiltyard_sim::fault::{Part, did_you_mean};
use tiltyard_sim::load::json::Node;

use super::assets::Folders;
use super::limits::MAX_SUGGESTION_WORK;
use super::project::Project;
use super::selector::Selector;
use super::settings::{Asset, Reference};
use crate::diagnostics::{Diagnostic, Location, Source};

/// A project's declarations, with those that define ids first.
#[derive(Default)]
pub struct Links<'p>(Vec<Declaration<'p>>);

pub struct Declaration<'p> {
    /// Its path in the `validate` section.
    entry: [String; 2],
    glob: &'p str,
    target: Target,
    role: Role<'p>,
}

/// What a declaration picks out of a file.
enum Target {
    FileName,
    Values(Selector),
    Keys(Selector),
}

enum Role<'p> {
    Defines(&'p str),
    Refers(&'p Reference),
    NamesFile(&'p Asset),
}

/// What one declaration picked out of one file.
pub struct Sighting {
    declaration: usize,
    /// Absent if the file could not be read.
    source: Option<Arc<Source>>,
    is_background: bool,
    names: Vec<(Box<str>, Range<usize>)>,
}

/// One name that was picked out.
#[derive(Clone, Copy)]
struct Mention<'s> {
    name: &'s str,
    source: &'s Arc<Source>,
    span: &'s Range<usize>,
    is_background: bool,
}

type Ids<'s> = IndexMap<&'s str, Mention<'s>, FxBuildHasher>;

impl Sighting {
    pub fn of_unreadable_file(declaration: usize) -> Self {
        Self { declaration, source: None, is_background: false, names: Vec::new() }
    }

    fn mentions(&self) -> impl Iterator<Item = Mention<'_>> {
        let is_background = self.is_background;
        self.source.iter().flat_map(move |source| {
            self.names.iter().map(move |(name, span)| Mention { name, source, span, is_background })
        })
    }
}

impl Mention<'_> {
    fn at(&self) -> Location {
        self.source.at(self.span.clone())
    }
}

impl Declaration<'_> {
    pub fn defines_ids(&self) -> bool {
        matches!(self.role, Role::Defines(_))
    }

    pub fn files(&self, project: &Project) -> Result<Vec<PathBuf>> {
        project.files(self.glob, &[&self.entry[0], &self.entry[1], "files"], &Part::Value)
    }
}

impl<'p> Links<'p> {
    pub fn declared_in(project: &'p Project) -> Result<Self> {
        let settings = &project.settings;
        let mut links = Self::default();
        let mut declare = |entry: [String; 2], glob, values: Option<&str>, keys: Option<&str>, role| {
            let target = match (values, keys, &role) {
                (Some(values), None, _) => Target::Values(Selector::new(values)),
                (None, Some(keys), _) => Target::Keys(Selector::new(keys)),
                (None, None, Role::Defines(_)) => Target::FileName,
                _ => bail!("{}: give either `values` or `keys`", project.locate(&[&entry[0], &entry[1]], &Part::Key)),
            };
            links.0.push(Declaration { entry, glob, target, role });
            Ok(())
        };
        for (kind, ids) in &settings.ids {
            let entry = ["ids".into(), kind.clone()];
            declare(entry, &ids.files, ids.values.as_deref(), ids.keys.as_deref(), Role::Defines(kind))?;
        }
        for (index, reference) in settings.references.iter().enumerate() {
            let Reference { files, values, keys, to, .. } = reference;
            if !settings.ids.contains_key(to) {
                let at = project.locate(&["references", &index.to_string(), "to"], &Part::Value);
                let hint = did_you_mean(to, settings.ids.keys().map(String::as_str)).map(|hint| format!("; {hint}"));
                bail!("{at}: `ids` declares no `{to}`{}", hint.unwrap_or_default());
            }
            let entry = ["references".into(), index.to_string()];
            declare(entry, files, values.as_deref(), keys.as_deref(), Role::Refers(reference))?;
        }
        for (index, asset) in settings.assets.iter().enumerate() {
            let entry = ["assets".into(), index.to_string()];
            declare(entry, &asset.files, Some(&asset.values), None, Role::NamesFile(asset))?;
        }
        Ok(links)
    }

    pub fn declarations(&self) -> &[Declaration<'p>] {
        &self.0
    }

    pub fn sight(&self, declaration: usize, source: &Arc<Source>, root: Node<'_>, is_background: bool) -> Sighting {
        let mut names: Vec<_> = match &self.0[declaration].target {
            Target::FileName => vec![(source.path.file_stem().unwrap_or_default().to_string_lossy().into(), 0..0)],
            Target::Keys(selector) => (selector.select(root).into_iter().flat_map(Node::members))
                .map(|(key, value)| (key.into(), value.key_span()))
                .collect(),
            Target::Values(selector) => (selector.select(root).into_iter().flat_map(|node| node.items().chain([node])))
                .filter_map(|node| Some((node.as_str().or(node.digits())?.into(), node.span())))
                .collect(),
        };
        // A wildcard can pick both a list and its items.
        names.sort_by_key(|(_, span)| span.start);
        names.dedup_by_key(|(_, span)| span.start);
        Sighting { declaration, source: Some(Arc::clone(source)), is_background, names }
    }

    /// `saw_all` says that every declared file was read, so that a declaration which picked nothing is idle.
    pub fn check(&self, project: &Project, sightings: Vec<Sighting>, saw_all: bool) -> Vec<Diagnostic> {
        let mut by_declaration: Vec<Vec<_>> = self.0.iter().map(|_| Vec::new()).collect();
        sightings.into_iter().for_each(|sighting| by_declaration[sighting.declaration].push(sighting));

        let (mut faults, mut folders) = (Vec::new(), Folders::new(&project.root));
        let mut defined = FxHashMap::<&str, Ids>::default();
        for (declaration, sightings) in self.0.iter().zip(&mut by_declaration) {
            sightings.sort_by(|a, b| a.source.as_ref().map(|s| &s.path).cmp(&b.source.as_ref().map(|s| &s.path)));
            let sightings = &*sightings;
            let mentions = || sightings.iter().flat_map(Sighting::mentions);
            let is_whole = sightings.iter().all(|sighting| sighting.source.is_some());
            if saw_all && is_whole && mentions().next().is_none() {
                let at = project.locate(&[&declaration.entry[0], &declaration.entry[1]], &Part::Key);
                let message = format!("this declaration finds nothing in `{}`", declaration.glob);
                let help = "a path starts at the top of the file: `*.id` in a list of objects, `**.id` at any depth";
                faults.push(Diagnostic::warning("unused-declaration", at, message).help(help.to_owned()));
            }
            match declaration.role {
                Role::Defines(kind) => {
                    let ids = unique_ids(kind, mentions(), &mut faults);
                    // The ids in a broken file are unknown, and references to them are no fault of their own.
                    defined.extend(is_whole.then_some((kind, ids)));
                }
                Role::Refers(reference) => {
                    if let Some(ids) = defined.get(reference.to.as_str()) {
                        faults.extend(unknown_references(reference, mentions(), ids));
                    }
                }
                Role::NamesFile(asset) => {
                    faults.extend(mentions().filter_map(|found| folders.check(asset, found.name, || found.at())));
                }
            }
        }
        faults
    }
}

fn unique_ids<'s>(kind: &str, mentions: impl Iterator<Item = Mention<'s>>, faults: &mut Vec<Diagnostic>) -> Ids<'s> {
    let mut ids = Ids::default();
    for mention in mentions {
        match ids.entry(mention.name) {
            Entry::Vacant(entry) => drop(entry.insert(mention)),
            Entry::Occupied(first) if first.get().is_background && mention.is_background => {}
            Entry::Occupied(first) => {
                let message = format!("the {kind} `{}` is defined twice", mention.name);
                let fault = Diagnostic::error("duplicate-id", mention.at(), message);
                faults.push(fault.related(first.get().at(), "first defined here"));
            }
        }
    }
    ids
}

fn unknown_references<'s>(
    reference: &Reference,
    mentions: impl Iterator<Item = Mention<'s>>,
    ids: &Ids<'_>,
) -> Vec<Diagnostic> {
    let mut hints = FxHashMap::<&str, Option<String>>::default();
    let is_known = |name: &str| ids.contains_key(name) || reference.except.iter().any(|word| word == name);
    let unknown = mentions.filter(|mention| !is_known(mention.name)).map(|mention| {
        let can_search = hints.len() * ids.len() <= MAX_SUGGESTION_WORK;
        let search = || can_search.then(|| did_you_mean(mention.name, ids.keys().copied())).flatten();
        let message = format!("there is no {} called `{}`", reference.to, mention.name);
        let hint = hints.entry(mention.name).or_insert_with(search).clone();
        Diagnostic::error("unknown-reference", mention.at(), message).help(hint)
    });
    unknown.collect()
}
