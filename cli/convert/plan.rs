//! Which files to convert, how, and where each result goes.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{LayoutFile, maps};
use crate::files;

/// What sits beside a game's text files, and is not one of them.
const NOT_DATA: [&str; 22] = [
    "md",
    "bak",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "bmp",
    "webp",
    "ase",
    "aseprite",
    "psd",
    "ogg",
    "wav",
    "mp3",
    "ttf",
    "otf",
    "zip",
    "xls",
    "xlsx",
    "ods",
    "tiled-project",
    "tiled-session",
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

pub struct Plan<'l> {
    pub outputs: Vec<Output<'l>>,
    /// Files in the folders that are not a game's text.
    pub not_data: Vec<PathBuf>,
    /// Text in the folders that none of the layouts is for.
    pub without_layout: Vec<PathBuf>,
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

impl Job<'_> {
    /// What it is called among several results.
    pub fn key(&self) -> String {
        self.relative.with_extension("").to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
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
        let (mut jobs, mut not_data, mut without_layout) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths {
            if !fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?.is_dir() {
                let relative = path.file_name().map_or_else(|| path.clone(), PathBuf::from);
                jobs.push(Job { reading: named_file(path, layouts)?, path: path.clone(), relative });
                continue;
            }
            let before = jobs.len();
            // Earlier results are not input.
            let results =
                out.filter(|out| out.is_dir() && !same_file(out, path)).and_then(|out| out.canonicalize().ok());
            let root = path.canonicalize()?;
            for file in files::find(path, |file| !maps::is_companion(file))? {
                let relative = file.strip_prefix(path)?.to_owned();
                if results
                    .as_ref()
                    .is_some_and(|results| results.starts_with(&root) && root.join(&relative).starts_with(results))
                {
                    continue;
                }
                match found_file(&file, layouts)? {
                    Some(reading) => jobs.push(Job { path: file, relative, reading }),
                    None if is_data(&file) => without_layout.push(file),
                    None => not_data.push(file),
                }
            }
            ensure!(jobs.len() > before, "{} holds nothing to convert", path.display());
        }
        let one_file = paths.len() == 1 && !paths[0].is_dir();
        let is_file = |out: &Path| {
            !out.is_dir() && (has_extension(out, &["json"]) || one_file && (out.exists() || out.extension().is_some()))
        };
        let outputs = match out.filter(|out| !is_file(out)) {
            Some(folder) => {
                refuse_clashes(&jobs, |job| job.path_in(folder).display().to_string())?;
                jobs.into_iter()
                    .map(|job| Output { path: Some(job.path_in(folder)), jobs: vec![job], keyed: false })
                    .collect()
            }
            None => {
                refuse_clashes(&jobs, |job| format!("`{}`", job.key()))?;
                vec![Output { path: out.map(Path::to_owned), jobs, keyed: !one_file }]
            }
        };
        Ok(Self { outputs, not_data, without_layout })
    }

    /// Fails if a result would replace a file that is converted, or one of these `others`.
    pub fn spare_inputs<'p>(&'p self, others: impl Iterator<Item = &'p PathBuf>) -> Result<()> {
        let mut existing =
            self.outputs.iter().filter_map(|output| output.path.as_ref()).filter(|path| path.exists()).peekable();
        if existing.peek().is_none() {
            return Ok(());
        }
        let inputs = self.outputs.iter().flat_map(|output| &output.jobs).map(|job| &job.path).chain(others);
        let inputs: FxHashSet<_> = inputs.filter_map(|input| input.canonicalize().ok()).collect();
        match existing.find(|path| path.canonicalize().is_ok_and(|path| inputs.contains(&path))) {
            Some(path) => bail!("{} is an input, so it cannot be written; choose another --out", path.display()),
            None => Ok(()),
        }
    }
}

fn same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().ok().is_some_and(|one| other.canonicalize().is_ok_and(|other| one == other))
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
    !has_extension(file, &NOT_DATA) && !has_extension(file, &["json"]) && !NOT_DATA_NAMES.iter().any(is_named)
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
