//! Comparing and showing file paths.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::{env, fs, io};

/// Whether the path ends in one of these extensions, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

pub fn is_json(path: &Path) -> bool {
    has_extension(path, &["json", "jsonc"])
}

/// The path with forward slashes, on every platform.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The path from the root of the disk, with no `.` or `..`. Links are not followed.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(tidy(&std::path::absolute(Path::new(".").join(path))?))
}

/// The path with no `.`, and `..` only at its start.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// The path as a message gives it: from the current folder, if it is under that.
pub fn shown(path: &Path) -> PathBuf {
    let path = tidy(path);
    match env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()) {
        Some(below) if below.as_os_str().is_empty() => ".".into(),
        Some(below) => below.to_owned(),
        None => path,
    }
}

/// Whether `path` is in `folder`, or would be if it existed, once links are followed.
pub fn is_inside(path: &Path, folder: &Path) -> bool {
    let real = |path: &Path| absolute(path).ok()?.ancestors().find_map(|path| fs::canonicalize(path).ok());
    real(path).zip(real(folder)).is_some_and(|(path, folder)| path.starts_with(folder))
}
