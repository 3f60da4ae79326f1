//! What Tiltyard knows of an outside game: a pack, an `outside` section, or only what the command line says.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::{Value, json};
use tiltyard_sim::content::Content;

use super::Settings;
use crate::diagnostics::{self, Format, Severity};
use crate::pack::{self, Assignment, Loaded, Project, folder};
use crate::runner::{self, DEFAULT_PLAYER, Detail, Expectations, Game};

/// What a run is told beside its id, player and seed.
#[derive(Clone, Default, Serialize)]
pub struct Version {
    /// The folder of the pack, for a game that reads one. Each machine has its own.
    #[serde(skip)]
    pub pack: Option<String>,
    pub values: IndexMap<String, Value>,
}

impl Version {
    pub fn of(project: &Project) -> Result<Self> {
        let folder = project.is_pack.then(|| std::path::absolute(Path::new(".").join(&project.root))).transpose()?;
        let pack = folder.map(|folder| folder.to_string_lossy().into_owned());
        Ok(Self { pack, values: project.settings.outside.values.clone() })
    }
}

pub struct OutsideGame {
    source: Source,
    base: Version,
    /// The ids and the players that the command line names. They stand in where no file lists any.
    asked: [Vec<String>; 2],
}

enum Source {
    Pack(Box<Loaded>),
    Settings(Box<Project>),
    Nothing,
}

impl OutsideGame {
    /// `None` if its files have errors, which are then printed.
    pub fn load<D: Detail>(
        args: &pack::Args,
        ids: &[String],
        players: &[String],
        format: Format,
    ) -> Result<Option<Self>> {
        let root = args.pack.as_deref().map(|path| folder::find(Some(path))).transpose()?;
        let opened = root.or_else(|| folder::around(Path::new(""))).map(|root| Project::open(&root, args.follow_links));
        let source = match opened.transpose()? {
            None => Source::Nothing,
            Some((project, _)) if project.is_pack => match args.load_or_report(format)? {
                Some(loaded) => Source::Pack(loaded.into()),
                None => return Ok(None),
            },
            Some((_, faults)) if faults.iter().any(|fault| fault.severity == Severity::Error) => {
                return Ok(diagnostics::print(format, &faults).map(|()| None)?);
            }
            Some((project, _)) => Source::Settings(project.into()),
        };
        let mut game = Self { source, base: Version::default(), asked: [ids.to_vec(), players.to_vec()] };
        game.base = game.files().map(Version::of).transpose()?.unwrap_or_default();
        game.base = game.with_values(&args.set).context("bad --set")?;
        // As in a pack, today's values are those after `--set`.
        if let Source::Settings(project) = &mut game.source
            && !project.settings.outside.values.is_empty()
        {
            project.settings.outside.values.clone_from(&game.base.values);
        }
        ensure!(!game.ids(D::COLLECTION).is_empty(), "say what the engine is to play, with `--{} ID`", D::NOUN);
        Ok(Some(game))
    }

    /// The base with these values, which a pack must have accepted already.
    fn with_values(&self, values: &[Assignment]) -> Result<Version> {
        let (mut version, declared) = (self.base.clone(), self.settings().filter(|it| !it.values.is_empty()));
        for Assignment { path, value } in values {
            declared.map(|settings| settings.value(path)).transpose()?;
            version.values.insert(path.clone(), value.clone());
        }
        Ok(version)
    }

    fn files(&self) -> Option<&Project> {
        match &self.source {
            Source::Pack(loaded) => Some(&loaded.project),
            Source::Settings(project) => Some(project),
            Source::Nothing => None,
        }
    }

    fn settings(&self) -> Option<&Settings> {
        self.files().map(|project| &project.settings.outside)
    }
}

/// The `expect` of each encounter or level, in the pack if there is one, and else in the `outside` section.
pub fn expectations<'a>(project: &'a Project, content: Option<&'a Content>, collection: &str) -> Expectations<'a> {
    let (Settings { encounters, levels, .. }, is_level) = (&project.settings.outside, collection == "levels");
    match content {
        Some(content) => runner::expectations(content, collection),
        None => (if is_level { levels } else { encounters }).iter().map(|(id, it)| (&**id, &*it.expect)).collect(),
    }
}

impl Game<Version> for OutsideGame {
    fn base(&self) -> &Version {
        &self.base
    }

    fn vary(&self, values: &[Assignment]) -> Result<Version> {
        if let Source::Pack(loaded) = &self.source {
            loaded.variant(values)?;
        }
        self.with_values(values)
    }

    fn ids(&self, collection: &str) -> Vec<&str> {
        let listed = Vec::from_iter(self.expectations(collection).into_keys());
        if listed.is_empty() { self.asked[0].iter().map(String::as_str).collect() } else { listed }
    }

    fn expectations(&self, collection: &str) -> Expectations<'_> {
        let content = if let Source::Pack(loaded) = &self.source { Some(&loaded.content) } else { None };
        self.files().map(|project| expectations(project, content, collection)).unwrap_or_default()
    }

    fn players(&self) -> Vec<&str> {
        if let Source::Pack(loaded) = &self.source {
            return loaded.players();
        }
        let listed = self.settings().map(|settings| &settings.players).filter(|players| !players.is_empty());
        let named = listed.unwrap_or(&self.asked[1]).iter().map(String::as_str);
        IndexSet::<&str>::from_iter([DEFAULT_PLAYER].into_iter().chain(named)).into_iter().collect()
    }

    fn project(&self) -> Option<&Project> {
        self.files().filter(|project| project.is_pack || !project.settings.outside.values.is_empty())
    }

    fn nudges(&self) -> Vec<Assignment> {
        let next = |value: &Value| match value.as_i64() {
            Some(whole) => Some(whole.saturating_add(1).into()),
            None => value.as_f64().map(|number| (number + 1.0).into()),
        };
        let values = self.base.values.iter();
        values.filter_map(|(path, value)| Some(Assignment { path: path.clone(), value: next(value)? })).collect()
    }

    fn essence(&self) -> String {
        format!("[{},{}]", self.files().map_or("null", |project| project.document.text()), json!(self.base))
    }
}
