//! Checks any game's JSON against JSON Schemas and against declarations that span files.

mod allowance;
mod assets;
mod batch;
mod explain;
mod instance;
mod limits;
mod links;
mod project;
mod schema;
mod selector;
mod settings;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indexmap::{IndexMap, IndexSet};
pub use schema::Schema;
use serde_json::Value;
pub use settings::Settings;
use tiltyard_sim::fault::{ContentPath, Fault, did_you_mean};
use tiltyard_sim::load::MANIFEST;

use self::batch::Batch;
use self::project::Project;
use crate::diagnostics::{self, Diagnostic, Source};
use crate::{files, paths};

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "schema_check")]
pub struct Args {
    /// Check the files against this JSON Schema, and not as a pack
    #[arg(long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// Accept comments and trailing commas in JSON that is not a pack's
    #[arg(long)]
    pub comments: bool,
    /// Whether a `tiltyard.json` may lead to files outside its folder.
    #[arg(skip)]
    pub follow_links: bool,
}

/// What was checked, and what is wrong with it.
#[derive(Debug, Default)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    pub files: Vec<PathBuf>,
    /// How many of the files no schema and no declaration applies to.
    pub without_schema: usize,
    /// The folders that were passed over because they have a `tiltyard.json`, and so are to be checked as a whole.
    pub projects: Vec<PathBuf>,
}

impl Findings {
    fn add(&mut self, other: Self) {
        self.diagnostics.extend(other.diagnostics);
        self.files.extend(other.files);
        self.without_schema += other.without_schema;
    }
}

/// Checks files, and the JSON files at any depth in folders.
///
/// Without `--schema`, each is checked as the nearest `tiltyard.json` above it declares.
pub fn check_paths(paths: &[PathBuf], args: &Args) -> Result<Findings> {
    let schema = args.schema.as_deref().map(Schema::load).transpose()?.map(Arc::new);
    let mut by_manifest = IndexMap::<Option<PathBuf>, Vec<PathBuf>>::new();
    let mut findings = Findings::default();
    for path in paths {
        let manifest = if schema.is_some() { None } else { project::manifest_above(path) };
        let mut files = json_files(path, schema.as_deref())?;
        if schema.is_none() {
            findings.projects.extend(take_projects(&mut files));
        }
        by_manifest.entry(manifest).or_default().extend(files);
    }
    for (manifest, files) in by_manifest {
        let project = manifest.as_deref().map(|manifest| Project::read(manifest, args)).transpose()?;
        let mut batch = Batch::new(args);
        for file in files {
            batch.add(file)?.schemas.extend(schema.clone());
        }
        findings.add(batch.check(project.as_ref())?);
    }
    diagnostics::sort(&mut findings.diagnostics);
    Ok(findings)
}

/// The file itself, or the files in a folder that are not `schema`'s own.
fn json_files(path: &Path, schema: Option<&Schema>) -> Result<Vec<PathBuf>> {
    if !fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_data = |file: &Path| schema.is_none_or(|schema| !file.ends_with(MANIFEST) && !schema.is_read_from(file));
    let found = files::find(path, |file| paths::is_json(file) && is_data(file))?;
    ensure!(!found.is_empty(), "{} holds no JSON files to check", path.display());
    Ok(found)
}

/// The folders of the manifests among `files`, which lose all that lies in those folders.
fn take_projects(files: &mut Vec<PathBuf>) -> IndexSet<PathBuf> {
    let manifests = files.iter().filter(|file| file.ends_with(MANIFEST));
    let roots: IndexSet<_> = manifests.filter_map(|file| file.parent()).map(Path::to_owned).collect();
    if !roots.is_empty() {
        files.retain(|file| !file.ancestors().any(|folder| roots.contains(folder)));
    }
    roots
}

/// Checks every file that the `validate` section of a `tiltyard.json` names.
pub fn check_declared(manifest: &Arc<Source>, args: &Args) -> Result<Findings> {
    // A section of the wrong shape is among the pack's own faults.
    let Ok(project) = Project::of(manifest, args) else { return Ok(Findings::default()) };
    let mut findings = Batch::of_all_declared(args).check(Some(&project))?;
    diagnostics::sort(&mut findings.diagnostics);
    Ok(findings)
}

/// Checks each `extra` in a pack's content against the schema that `tiltyard.json` attaches to it.
///
/// A definition with no `extra` is checked as if it had an empty one, so that a schema can require keys.
pub fn check_extra(manifest: &Arc<Source>, content: &Value, args: &Args) -> Result<Vec<Fault>> {
    let Ok(project) = Project::of(manifest, args) else { return Ok(Vec::new()) };
    let mut faults = Vec::new();
    for (collection, file) in &project.settings.extra {
        let schema = project.schema(file, &["extra", collection])?;
        let Some(definitions) = content[collection].as_object() else {
            let present = content.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
            let path = ContentPath::of("validate", "extra").key(collection);
            let fault = Fault::warning("unused-declaration", &path, format!("the pack has no `{collection}`"));
            faults.push(fault.help(did_you_mean(collection, present)));
            continue;
        };
        for (id, definition) in definitions.iter().filter(|(_, definition)| definition.is_object()) {
            let path = ContentPath::of(collection, id).key("extra");
            faults.extend(match definition.get("extra") {
                Some(extra) => schema.faults(extra.to_string(), &path),
                None => schema.faults("{}".into(), &path).into_iter().filter(|f| f.code == "missing-key").collect(),
            });
        }
    }
    Ok(faults)
}
