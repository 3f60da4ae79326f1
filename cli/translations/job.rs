//! What one call is to read, and what a pack's settings may reach.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::discover::{self, Found};
use super::formats::Format;
use super::settings::Settings;
use crate::files;
use crate::pack::Project;
use crate::pack::folder::{Fence, real};

pub struct Job<'a> {
    /// A folder of language files, or one such file.
    pub path: PathBuf,
    /// Its paths start at the current folder, but for the globs of the pack's own fields.
    pub settings: Settings,
    pub project: Option<&'a Project>,
    follow_links: bool,
    /// The code, fields and older copies that the user named, as opposed to the pack.
    pub named: Vec<PathBuf>,
    /// Whether a language may be started, which takes the lines of all the others.
    pub may_start: bool,
}

impl<'a> Job<'a> {
    pub fn of_path(path: PathBuf) -> Self {
        Self {
            path,
            settings: Settings::default(),
            project: None,
            follow_links: true,
            named: Vec::new(),
            may_start: false,
        }
    }

    pub fn of_project(project: &'a Project, follow_links: bool) -> Self {
        let settings = project.settings.translations.clone().rooted_at(&project.root);
        let path = settings.folder.clone().unwrap_or_default();
        Self { settings, project: Some(project), follow_links, ..Self::of_path(path) }
    }

    /// The pack's folder, if `origin` comes from the pack's settings.
    pub fn pack_behind(&self, origin: &Path) -> Option<&Path> {
        self.project.filter(|_| self.named.iter().all(|named| named != origin)).map(|project| &*project.root)
    }

    /// The files under `folder` that `wanted` accepts, for the setting or option `origin`. A stranger's pack must not
    /// be able to put files from outside it into a CI log.
    pub fn find(&self, origin: &Path, folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
        let is_vendored = |path: &Path| {
            let mut names = path.strip_prefix(folder).unwrap_or(path).iter();
            names.any(|name| ["node_modules", "site-packages", "PackageCache"].iter().any(|known| name == *known))
        };
        let found = files::find(folder, |path| wanted(path) && !is_vendored(path) && path.is_file())?;
        if let Some(root) = self.pack_behind(origin) {
            let fence = Fence::new(root, self.follow_links)?;
            for path in &found {
                let advice = "pass --follow-links to read it all the same";
                ensure!(fence.admit(path)?.is_ok(), "{} leads out of the pack's folder; {advice}", path.display());
            }
        }
        Ok(found)
    }

    pub fn discover(&self) -> Result<Found> {
        let is_usual = |project: &Project| project.settings.translations.folder.is_none();
        if self.project.is_some_and(|project| is_usual(project) || self.may_start) && !self.path.exists() {
            return Ok(Found::default());
        }
        if real(&self.path)?.is_dir() { self.search(&self.path) } else { self.around_file() }
    }

    fn search(&self, root: &Path) -> Result<Found> {
        let admitted = |since| self.find(since, since, |path| Format::of(path).is_some()).and(real(since));
        let older = self.settings.since.as_deref().map(admitted).transpose()?;
        let is_older =
            |path: &Path| older.as_ref().is_some_and(|older| real(path).is_ok_and(|path| path.starts_with(older)));
        let paths = self.find(root, root, |path| Format::of(path).is_some() && !is_older(path))?;
        discover::discover(root, paths, self.settings.source(), self.settings.encoding()?)
    }

    /// One file is checked against its source, which stands beside it or beside its language's folder.
    fn around_file(&self) -> Result<Found> {
        let (file, source) = (real(&self.path)?, self.settings.source());
        let folder = |path: &Path| Path::new(".").join(path.parent().unwrap_or(Path::new("..")));
        if Format::of(&file) == Some(Format::Csv) {
            let alone = self.find(&self.path, &Path::new(".").join(&self.path), |_| true)?;
            let found = discover::discover(&folder(&self.path), alone, source, self.settings.encoding()?)?;
            if found.catalogs.iter().all(|catalog| catalog.sheet().is_some()) {
                return Ok(found);
            }
        }
        let is_language = |folder: &&Path| {
            folder.file_name().and_then(|name| name.to_str()).is_some_and(|name| source.recognises(name))
        };
        let mut found =
            self.search(&folder(self.path.ancestors().skip(1).take(2).find(is_language).unwrap_or(&self.path)))?;
        let is_file = |path: &Path| real(path).is_ok_and(|path| path == file);
        found.notes.clear();
        found.faults.retain(|fault| is_file(&fault.at.source.path));
        found.catalogs.retain(|catalog| catalog.all_members().any(|member| is_file(&member.path)));
        for catalog in &mut found.catalogs {
            // With no source file, the other languages say what the lines are.
            let stands_alone = catalog.source.is_some() || catalog.format == Format::Po;
            if stands_alone && catalog.members.iter().any(|member| is_file(&member.path)) {
                catalog.members.retain(|member| is_file(&member.path));
            }
        }
        Ok(found)
    }
}
