//! Reads a set of files in parallel, each once, and runs every check that applies to each.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tiltyard_sim::fault::{ContentPath, Part};
use tiltyard_sim::load::MANIFEST;
use tiltyard_sim::load::json::Node;

use super::links::{Links, Sighting};
use super::project::Project;
use super::schema::Schema;
use super::{Args, Findings};
use crate::diagnostics::{Diagnostic, Source};
use crate::json::{self, Dialect};
use crate::{files, paths};

pub struct Batch<'a> {
    args: &'a Args,
    /// Whether every file that the project declares is to be checked, and not only those that were added.
    takes_all: bool,
    /// By absolute path.
    jobs: IndexMap<PathBuf, Job, FxBuildHasher>,
    /// The schemas that files name for themselves, by path and fragment.
    named: Mutex<FxHashMap<(PathBuf, String), Loaded>>,
    here: Option<PathBuf>,
}

/// A schema, or why it cannot be used.
type Loaded = Result<Arc<Schema>, String>;

/// What is to be done with one file.
#[derive(Default)]
pub struct Job {
    path: PathBuf,
    pub schemas: Vec<Arc<Schema>>,
    /// The indices of the [`Links`] declarations that apply.
    declarations: Vec<usize>,
    /// Whether the file is read only for the ids that it defines.
    is_background: bool,
}

/// What one file yielded.
struct Done {
    diagnostics: Vec<Diagnostic>,
    is_read: bool,
    has_rules: bool,
    sightings: Vec<Sighting>,
}

impl<'a> Batch<'a> {
    pub fn new(args: &'a Args) -> Self {
        Self { args, takes_all: false, jobs: IndexMap::default(), named: Mutex::default(), here: None }
    }

    pub fn of_all_declared(args: &'a Args) -> Self {
        Self { takes_all: true, ..Self::new(args) }
    }

    pub fn add(&mut self, path: PathBuf) -> Result<&mut Job> {
        let key = self.key(&path)?;
        Ok(self.jobs.entry(key).or_insert_with(|| Job { path, ..Job::default() }))
    }

    fn key(&mut self, path: &Path) -> Result<PathBuf> {
        let here = match &self.here {
            Some(here) => here,
            None => self.here.insert(std::env::current_dir()?),
        };
        Ok(paths::tidy(&here.join(path)))
    }

    /// The job of a file that the project declares, if the file is of any concern.
    fn declared(&mut self, path: PathBuf, defines_ids: bool) -> Result<Option<&mut Job>> {
        let key = self.key(&path)?;
        if self.takes_all || defines_ids {
            let job = Job { path, is_background: !self.takes_all, ..Job::default() };
            return Ok(Some(self.jobs.entry(key).or_insert(job)));
        }
        Ok(self.jobs.get_mut(&key).filter(|job| !job.is_background))
    }

    fn plan(&mut self, project: &Project, links: &Links) -> Result<()> {
        let mut loaded = FxHashMap::<&str, Arc<Schema>>::default();
        for (glob, name) in &project.settings.schemas {
            let entry = ["schemas", glob];
            if !loaded.contains_key(name.as_str()) {
                loaded.insert(name, Arc::new(project.schema(name, &entry)?));
            }
            let schema = &loaded[name.as_str()];
            for file in project.files(glob, &entry, &Part::Key)? {
                if !schema.is_read_from(&file)
                    && let Some(job) = self.declared(file, false)?
                {
                    job.schemas.push(Arc::clone(schema));
                }
            }
        }
        for (index, declaration) in links.declarations().iter().enumerate() {
            for file in declaration.files(project)? {
                if let Some(job) = self.declared(file, declaration.defines_ids())? {
                    job.declarations.push(index);
                }
            }
        }
        Ok(())
    }

    pub fn check(mut self, project: Option<&Project>) -> Result<Findings> {
        let links = project.map(Links::declared_in).transpose()?.unwrap_or_default();
        if let Some(project) = project {
            self.plan(project, &links)?;
        }
        let jobs: Vec<_> = self.jobs.values().collect();
        let done: Vec<_> = jobs.par_iter().map(|job| self.run(job, project, &links)).collect();

        let (mut findings, mut sightings) = (Findings::default(), Vec::new());
        for (job, done) in jobs.into_iter().zip(done) {
            let done = done?;
            sightings.extend(done.sightings);
            if job.is_background {
                // With its ids unknown, no reference to them is checked, which must not look like a pass.
                findings.diagnostics.extend(done.diagnostics.into_iter().filter(|_| !done.is_read));
            } else {
                let without_schema = usize::from(!done.has_rules);
                findings.add(Findings {
                    diagnostics: done.diagnostics,
                    files: vec![job.path.clone()],
                    without_schema,
                    projects: Vec::new(),
                });
            }
        }
        if let Some(project) = project {
            // A value that its schema has refused need not be blamed again.
            let place = |fault: &Diagnostic| (Arc::as_ptr(&fault.at.source), fault.at.span.start);
            let refused: FxHashSet<_> = findings.diagnostics.iter().map(place).collect();
            let broken = links.check(project, sightings, self.takes_all);
            findings.diagnostics.extend(broken.into_iter().filter(|fault| !refused.contains(&place(fault))));
        }
        Ok(findings)
    }

    fn run(&self, job: &Job, project: Option<&Project>, links: &Links) -> Result<Done> {
        let unread = |diagnostics| Done {
            diagnostics,
            is_read: false,
            has_rules: true,
            sightings: job.declarations.iter().map(|&index| Sighting::of_unreadable_file(index)).collect(),
        };
        let source = match files::read(&job.path)? {
            Ok(source) => source,
            Err(fault) => return Ok(unread(vec![fault])),
        };
        let (tree, mut diagnostics) = json::parse_tree(&source, self.dialect(&job.path, project));
        let Some(mut tree) = tree else { return Ok(unread(diagnostics)) };

        let own_key = tree.root().get("$schema").filter(|name| name.as_str().is_some());
        let mut own = None;
        if let Some(name) = own_key.filter(|_| job.schemas.is_empty() && !job.is_background) {
            own = self.own_schema(&source, name, project).map_err(|fault| diagnostics.push(*fault)).ok();
        }
        let schemas = || job.schemas.iter().chain(&own);
        if own_key.is_some() && !schemas().any(|schema| schema.describes_own_key) {
            tree.hide("$schema");
        }
        for schema in schemas() {
            let findings = schema.findings(tree.root(), &ContentPath::default());
            diagnostics.extend(findings.into_iter().map(|finding| finding.diagnostic(&source)));
        }
        let sight = |&index: &usize| links.sight(index, &source, tree.root(), job.is_background);
        let sightings = job.declarations.iter().map(sight).collect();
        Ok(Done {
            diagnostics,
            is_read: true,
            has_rules: schemas().next().is_some() || !job.declarations.is_empty(),
            sightings,
        })
    }

    fn dialect(&self, path: &Path, project: Option<&Project>) -> Dialect {
        let is_asked = self.args.comments || project.is_some_and(|project| project.settings.comments);
        let says_so = paths::has_extension(path, &["jsonc"]);
        if is_asked || says_so || path.ends_with(MANIFEST) { Dialect::Comments } else { Dialect::Strict }
    }

    /// The schema that a file's `$schema` names.
    fn own_schema(
        &self,
        source: &Arc<Source>,
        name: Node<'_>,
        project: Option<&Project>,
    ) -> Result<Arc<Schema>, Box<Diagnostic>> {
        let (at, name) = (source.at(name.span()), name.as_str().unwrap_or_default());
        let is_address =
            name.contains("://") || name.starts_with("urn:") || name.starts_with("//") || name.starts_with(r"\\");
        let (file, fragment) = name.split_once('#').unwrap_or((name, ""));
        let file = percent_decode_str(file).decode_utf8_lossy().replace('\\', "/");
        let path = if is_address { name.into() } else { paths::tidy(&source.path.with_file_name(file)) };
        let load = || match is_address {
            true => Schema::of_draft(name).ok_or_else(String::new),
            false => Schema::load_within(&path, fragment, project.and_then(Project::bounds))
                .map_err(|error| format!("{error:#}")),
        };
        let mut named = self.named.lock().expect("no loader panics");
        let loaded = named.entry((path.clone(), fragment.to_owned())).or_insert_with(|| load().map(Arc::new));
        loaded.clone().map_err(|cause| {
            Box::new(match is_address {
                true => {
                    Diagnostic::warning("schema-remote", at, "schemas are never downloaded, so this one was not used")
                        .help("keep a copy in the project, and name it here or under `validate.schemas`".to_owned())
                }
                false => Diagnostic::error("schema-unusable", at, format!("this schema cannot be used: {cause}")),
            })
        })
    }
}
