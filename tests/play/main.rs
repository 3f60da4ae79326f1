//! `tiltyard play`, with piped lines and with keys.

#[cfg(unix)]
mod keys;
mod lines;
#[path = "../support/mod.rs"]
mod support;

fn cellar() -> support::Folder {
    support::Folder::with(&[("tiltyard.json", include_str!("cellar/tiltyard.json"))])
}
