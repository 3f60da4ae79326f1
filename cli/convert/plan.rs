//! Which files to convert, how, and where each result goes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{LayoutFile, maps};
use crate::files;
use crate::paths::{self, has_extension};

/// The extensions of what sits beside a game's text files, and is not one of them.
const NOT_DATA: [&[&str]; 4] = [
    &["png", "jpg", "jpeg", "gif", "bmp", "webp", "ase", "aseprite", "psd"],
    &["ogg", "wav", "mp3", "ttf", "otf"],
    &["md", "bak", "zip", "xls", "xlsx", "ods"],
    &["json", "jsonc", "tiled-project", "tiled-session"],
];
const NOT_DATA_NAMES: [&str; 4] = ["readme", "license", "licence", "copying"];

#[derive(Clone, Copy)]
pub enum Reading<'l> {
    Layout(&'l LayoutFile),
    /// As a map, or as the shape that it seems to have.
    Guess,
}

pub struct Job<'l> {
    pub path: PathBuf,
    /// Its path from the folder that was named, or else its name.
    relative: PathBuf,
    pub reading: Reading<'l>,
}

/// One JSON text to make.
pub struct Output<'l> {
    /// `None` is standard output.
    pub path: Option<PathBuf>,
    pub jobs: Vec<Job<'l>>,
    /// Whether it is an object with a member for each file.
    pub keyed: bool,
}

#[derive(Default)]
pub struct Plan<'l> {
    pub outputs: Vec<Output<'l>>,
    /// Files in the folders that are not a game's text.
    pub not_data: Vec<PathBuf>,
    /// Text in the folders that none of the layouts is for.
    pub without_layout: Vec<PathBuf>,
}

impl Job<'_> {
    /// What it is called among several results.
    pub fn key(&self) -> String {
        paths::with_slashes(&self.relative.with_extension(""))
    }

    fn path_in(&self, folder: &Path) -> PathBuf {
        match self.reading {
            Reading::Layout(LayoutFile { out: Some(out), .. }) => {
                let name = self.path.file_stem().unwrap_or_default().to_string_lossy();
                folder.join(out.to_string_lossy().replace("$file", &name))
            }
            _ => folder.join(self.relative.with_extension("json")),
        }
    }
}

impl<'l> Plan<'l> {
    pub fn new(paths: &[PathBuf], layouts: &'l [LayoutFile], out: Option<&Path>) -> Result<Self> {
        let (mut plan, mut jobs) = (Self::default(), Vec::new());
        for path in paths {
            if fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?.is_dir() {
                jobs.extend(plan.search(path, layouts, out)?);
            } else {
                let relative = path.file_name().map_or_else(|| path.clone(), PathBuf::from);
                jobs.push(Job { reading: named_file(path, layouts)?, path: path.clone(), relative });
            }
        }
        let one_file = paths.len() == 1 && !paths[0].is_dir();
        Ok(Self { outputs: outputs(jobs, one_file, out)?, ..plan })
    }

    /// The files to convert in a folder. The others are noted.
    fn search(&mut self, folder: &Path, layouts: &'l [LayoutFile], out: Option<&Path>) -> Result<Vec<Job<'l>>> {
        let root = folder.canonicalize()?;
        // Earlier results are not input.
        let results = out.and_then(|out| out.canonicalize().ok()).filter(|out| out.is_dir() && *out != root);
        let results = results.as_ref().and_then(|out| Some(folder.join(out.strip_prefix(&root).ok()?)));
        let is_result = |file: &Path| results.as_ref().is_some_and(|results| file.starts_with(results));
        let mut jobs = Vec::new();
        for file in files::find(folder, |file| !maps::is_companion(file) && !is_result(file))? {
            match found_file(&file, layouts)? {
                Some(reading) => {
                    jobs.push(Job { relative: file.strip_prefix(folder)?.to_owned(), path: file, reading })
                }
                None if is_data(&file) => self.without_layout.push(file),
                None => self.not_data.push(file),
            }
        }
        ensure!(!jobs.is_empty(), "{} holds nothing to convert", folder.display());
        Ok(jobs)
    }

    fn jobs(&self) -> impl Iterator<Item = &Job<'l>> {
        self.outputs.iter().flat_map(|output| &output.jobs)
    }

    pub fn uses(&self, layout: &LayoutFile) -> bool {
        self.jobs().any(|job| matches!(job.reading, Reading::Layout(used) if used.path == layout.path))
    }

    /// Fails if a result would replace a file that is converted, or one of these `others`.
    pub fn spare_inputs<'p>(&'p self, others: impl Iterator<Item = &'p PathBuf>) -> Result<()> {
        let mut existing =
            self.outputs.iter().filter_map(|output| output.path.as_ref()).filter(|path| path.exists()).peekable();
        if existing.peek().is_none() {
            return Ok(());
        }
        let inputs = self.jobs().map(|job| &job.path).chain(others);
        let inputs: FxHashSet<_> = inputs.filter_map(|input| input.canonicalize().ok()).collect();
        match existing.find(|path| path.canonicalize().is_ok_and(|path| inputs.contains(&path))) {
            Some(path) => bail!("{} is an input, so it cannot be written; choose another --out", path.display()),
            None => Ok(()),
        }
    }
}

/// An output for each job if `out` is a folder, and else one for them all.
fn outputs<'l>(jobs: Vec<Job<'l>>, one_file: bool, out: Option<&Path>) -> Result<Vec<Output<'l>>> {
    let is_file = |out: &Path| {
        !out.is_dir() && (has_extension(out, &["json"]) || one_file && (out.exists() || out.extension().is_some()))
    };
    let Some(folder) = out.filter(|out| !is_file(out)) else {
        refuse_clashes(&jobs, |job| format!("`{}`", job.key()))?;
        return Ok(vec![Output { path: out.map(Path::to_owned), jobs, keyed: !one_file }]);
    };
    refuse_clashes(&jobs, |job| job.path_in(folder).display().to_string())?;
    Ok(jobs.into_iter().map(|job| Output { path: Some(job.path_in(folder)), jobs: vec![job], keyed: false }).collect())
}

fn refuse_clashes(jobs: &[Job], name: impl Fn(&Job) -> String) -> Result<()> {
    let mut seen = FxHashMap::default();
    for job in jobs {
        // Windows and macOS take names that differ only in case for one.
        if let Some(first) = seen.insert(name(job).to_lowercase(), &job.path) {
            bail!("both {} and {} would become {}; convert them apart", first.display(), job.path.display(), name(job));
        }
    }
    Ok(())
}

fn matching<'l>(file: &Path, layouts: &'l [LayoutFile]) -> Result<Option<Reading<'l>>> {
    let mut matching = layouts.iter().filter(|layout| layout.is_for(file));
    match (matching.next(), matching.next()) {
        (Some(one), Some(other)) => {
            bail!("both {} and {} are layouts for {}", one.path.display(), other.path.display(), file.display())
        }
        (layout, _) => Ok(layout.map(Reading::Layout)),
    }
}

/// How to read a file that the user named.
fn named_file<'l>(file: &Path, layouts: &'l [LayoutFile]) -> Result<Reading<'l>> {
    match layouts {
        [] => Ok(Reading::Guess),
        [layout] => Ok(Reading::Layout(layout)),
        _ => matching(file, layouts)?.with_context(|| format!("no layout has `files` that match {}", file.display())),
    }
}

fn is_data(file: &Path) -> bool {
    let is_named = |name: &&str| file.file_prefix().is_some_and(|prefix| prefix.eq_ignore_ascii_case(name));
    !NOT_DATA.iter().any(|kind| has_extension(file, kind)) && !NOT_DATA_NAMES.iter().any(is_named)
}

/// How to read a file that was found in a folder, if at all.
fn found_file<'l>(file: &Path, layouts: &'l [LayoutFile]) -> Result<Option<Reading<'l>>> {
    let is_data = is_data(file);
    let is_json = has_extension(file, &["json"]);
    if is_json || has_extension(file, &["tmx", "tmj", "ldtk"]) {
        let is_map = !is_json || files::read(file)?.is_ok_and(|source| maps::is_map(&source));
        return Ok(is_map.then_some(Reading::Guess));
    }
    match layouts {
        [] => Ok(is_data.then_some(Reading::Guess)),
        [layout] if !layout.names_its_files() => Ok(is_data.then_some(Reading::Layout(layout))),
        _ => Ok(matching(file, layouts)?
            .filter(|reading| is_data || matches!(reading, Reading::Layout(l) if l.names_its_files()))),
    }
}
