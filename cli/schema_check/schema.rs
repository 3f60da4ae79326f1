//! Loads a JSON Schema and the local files that it refers to.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, ReferencingError, Registry, Retrieve, Uri, ValidationError, Validator, uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use tiltyard_sim::fault::{ContentPath, Fault, Part, Step};
use tiltyard_sim::load::json::Node;

use super::allowance;
use super::explain::{self, Finding};
use super::instance::InPlace;
use super::limits::MAX_SCHEMA_BYTES;
use crate::diagnostics::Source;
use crate::json::{self, Dialect, Spans};
use crate::{files, paths};

const LATEST_DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

/// A JSON Schema, compiled.
pub struct Schema {
    validator: Validator<InPlace>,
    pub(super) registry: Registry<'static>,
    pub(super) uri: Uri<String>,
    /// Every file that it was read from.
    files: Vec<PathBuf>,
    /// Whether it has rules for the key `$schema`, which is otherwise the editor's business.
    pub(super) describes_own_key: bool,
}

impl Schema {
    /// Loads a schema that the command line names, which may refer to any local file.
    pub fn load(path: &Path) -> Result<Self> {
        Self::load_within(path, "", None)
    }

    /// Loads the part of a file at the pointer `fragment`, reading nothing outside `bounds`.
    pub fn load_within(path: &Path, fragment: &str, bounds: Option<&Path>) -> Result<Self> {
        let (source, contents) = read(path, bounds)?;
        let path = paths::absolute(path)?;
        let id = id_of(&contents).filter(|id| !uri::is_relative(id));
        let retriever = Arc::new(LocalFiles {
            folder: path.parent().unwrap_or(&path).to_owned(),
            published_at: id.and_then(|id| Some(id[..=id.rfind('/')?].to_owned())),
            bounds: bounds.map(Path::to_owned),
            by_id: OnceLock::new(),
            read: Mutex::new(vec![path.clone()]),
        });
        Self::compile(&file_uri(&path), fragment, contents, &retriever)
            .map_err(|error| describe(&error, &source, &retriever.files()))
    }

    /// The schema of schemas that `uri` names, if it is one of the drafts, which are built in.
    pub(super) fn of_draft(uri: &str) -> Option<Self> {
        if Draft::default().detect(&json!({"$schema": uri})) == Draft::Unknown {
            return None;
        }
        Self::of_value(json!({"$schema": uri, "$ref": uri, "properties": {"$schema": {}}})).ok()
    }

    /// Compiles a schema that refers to no file.
    pub fn of_value(schema: Value) -> Result<Self> {
        Ok(Self::compile("urn:built-in", "", schema, &Arc::default())?)
    }

    fn compile(
        uri: &str,
        fragment: &str,
        contents: Value,
        retriever: &Arc<LocalFiles>,
    ) -> Result<Self, ValidationError<'static>> {
        let describes_own_key = contents.pointer("/properties/$schema").is_some()
            || contents["required"].as_array().is_some_and(|keys| keys.contains(&"$schema".into()));
        let shared: Arc<dyn Retrieve> = retriever.clone();
        let draft = Some(Draft::default().detect(&contents)).filter(|&draft| draft != Draft::Unknown);
        let registry =
            Registry::new().retriever(shared).draft(draft.unwrap_or_default()).add(uri, contents)?.prepare()?;
        let options = jsonschema::options_for::<InPlace>().offline().should_validate_formats(true);
        let validator = options.with_registry(&registry).build_at(uri, fragment)?;
        let uri = uri::from_str(&format!("{uri}#{fragment}"))?;
        Ok(Self { validator, registry, uri, files: retriever.files(), describes_own_key })
    }

    pub(super) fn is_read_from(&self, file: &Path) -> bool {
        let is_same =
            |own: &PathBuf| own.file_name() == file.file_name() && paths::absolute(file).is_ok_and(|file| file == *own);
        self.files.iter().any(is_same)
    }

    /// What is wrong with the JSON of a value that stands at `path`, one fault for each mistake.
    pub fn faults(&self, json: String, path: &ContentPath) -> Vec<Fault> {
        let source = Source::new("", json);
        match json::parse_tree(&source, Dialect::Strict) {
            (Some(tree), _) => self.findings(tree.root(), path).iter().map(Finding::fault).collect(),
            (None, limits) => limits.into_iter().map(|limit| Fault::error(limit.code, path, limit.message)).collect(),
        }
    }

    pub(super) fn findings<'a>(&self, root: Node<'a>, path: &ContentPath) -> Vec<Finding<'a>> {
        let (errors, is_cut_short) = allowance::within(root.span().len(), || self.validator.iter_errors(root));
        let errors: Vec<_> = errors.collect();
        // Errors in a branch that was then dropped could spend the allowance of a sound value.
        let is_valid = if is_cut_short { self.validator.is_valid(root) } else { errors.is_empty() };
        if is_valid {
            return Vec::new();
        }
        explain::explain(self, root, path, errors, is_cut_short)
    }
}

fn read(path: &Path, bounds: Option<&Path>) -> Result<(Arc<Source>, Value)> {
    let shown = paths::shown(path);
    if let Some(bounds) = bounds {
        ensure!(paths::is_inside(path, bounds), "{} is outside the folder of tiltyard.json", shown.display());
    }
    let source = files::read_within(&shown, MAX_SCHEMA_BYTES)?.map_err(|d| anyhow!("{}: {}", d.at, d.message))?;
    let (contents, faults) = json::parse(&source, Dialect::Comments);
    if let Some(fault) = faults.first() {
        bail!("{}: {}", fault.at, fault.message);
    }
    Ok((source, contents.context("the schema is empty")?))
}

/// Says why a schema did not compile, and where if that can be told.
fn describe(error: &ValidationError<'_>, source: &Arc<Source>, files: &[PathBuf]) -> anyhow::Error {
    let mention = |text: &str| {
        let start = source.text.find(&format!("{text}\"")).or_else(|| source.text.find(&format!("{text}#")));
        start.map_or_else(|| source.name(), |start| source.at(start..start).to_string())
    };
    match error.kind() {
        ValidationErrorKind::Referencing(ReferencingError::Unretrievable { uri, source: cause }) => {
            anyhow!("{}: cannot follow a reference: {cause}", mention(uri.rsplit('/').next().unwrap_or(uri)))
        }
        ValidationErrorKind::Referencing(ReferencingError::PointerToNowhere { pointer }) => {
            anyhow!("{}: a reference names `#{pointer}`, which does not exist", mention(pointer))
        }
        ValidationErrorKind::Referencing(cause) => anyhow!("{}: {cause}", source.name()),
        _ => {
            let placed = files.iter().find_map(|file| invalid_part(error, file));
            let (place, cause) = placed.unwrap_or_else(|| (source.name(), error.to_string()));
            anyhow!("{place}: this is not valid in a schema: {cause}")
        }
    }
}

/// The place and the cause, if the error, which does not say which file it is in, is about this one.
fn invalid_part(error: &ValidationError<'_>, file: &Path) -> Option<(String, String)> {
    let (source, contents) = read(file, None).ok()?;
    let pointer = [error.instance_path(), error.schema_path()]
        .into_iter()
        .find(|pointer| contents.pointer(pointer.as_str()) == Some(error.instance()))?;
    let path: Vec<_> = pointer.segments().map(|step| Step::Key(step.to_string())).collect();
    let mut spans = Spans::new(&source);
    let at = spans.locate(&path, &Part::Value);
    // The draft's own schema is full of choices, which our messages see through.
    let draft = Schema::of_draft(contents["$schema"].as_str().unwrap_or(LATEST_DRAFT));
    let faults = draft.map(|draft| draft.faults(contents.to_string(), &ContentPath::default()));
    let precise = faults.into_iter().flatten().find_map(|fault| {
        let place = spans.locate(&fault.path.0, &fault.part);
        let help = fault.help.map(|help| format!("; {help}")).unwrap_or_default();
        at.span.contains(&place.span.start).then(|| (place.to_string(), fault.message + &help))
    });
    precise.or_else(|| Some((at.to_string(), error.to_string())))
}

fn id_of(schema: &Value) -> Option<&str> {
    Some(schema.get("$id").or_else(|| schema.get("id"))?.as_str()?.trim_end_matches('#'))
}

/// Answers every reference from the disk, whatever address it has.
#[derive(Default)]
struct LocalFiles {
    folder: PathBuf,
    /// The address of the first schema's folder, by its `$id`.
    published_at: Option<String>,
    bounds: Option<PathBuf>,
    by_id: OnceLock<FxHashMap<String, PathBuf>>,
    read: Mutex<Vec<PathBuf>>,
}

impl LocalFiles {
    fn files(&self) -> Vec<PathBuf> {
        self.read.lock().expect("no reader panics").clone()
    }

    fn path_of(&self, uri: &Uri<String>) -> Result<PathBuf> {
        let decode = |path: &str| percent_decode_str(path).decode_utf8_lossy().into_owned();
        // A host in a `file:` address would be a network share.
        if let Some(path) = uri.as_str().strip_prefix("file:///").filter(|path| !path.starts_with('/')) {
            return Ok(Path::new(if cfg!(windows) { "" } else { "/" }).join(decode(path)));
        }
        let beside = self.published_at.as_ref().and_then(|base| uri.as_str().strip_prefix(base.as_str()));
        beside
            .map(|rest| self.folder.join(decode(rest)))
            .filter(|path| path.is_file())
            .or_else(|| self.by_id.get_or_init(|| self.index()).get(uri.as_str()).cloned())
            .with_context(|| {
                format!(
                    "{uri} is never downloaded; keep a copy with that `$id` in {}",
                    paths::shown(&self.folder).display()
                )
            })
    }

    fn index(&self) -> FxHashMap<String, PathBuf> {
        let candidates = files::find(&self.folder, paths::is_json).unwrap_or_default();
        let with_id = |path: PathBuf| {
            let (_, contents) = read(&path, self.bounds.as_deref()).ok()?;
            Some((id_of(&contents)?.to_owned(), path))
        };
        candidates.into_iter().filter_map(with_id).collect()
    }
}

impl Retrieve for LocalFiles {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        let path = self.path_of(uri)?;
        let (_, contents) = read(&path, self.bounds.as_deref()).map_err(|error| format!("{error:#}"))?;
        self.read.lock().expect("no reader panics").push(path);
        Ok(contents)
    }
}

fn file_uri(absolute: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
    let path = paths::with_slashes(absolute);
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}
