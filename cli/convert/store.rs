//! Puts a result in its file, or checks that it is there.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Outcome, Render};
use crate::diagnostics::{Diagnostic, Source};
use crate::files;

/// What to do about a file that differs from the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    Keep,
    Replace,
    /// Report it, and write nothing at all.
    Check,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stored {
    Written,
    Unchanged,
    /// The file differs, and was left alone.
    Kept,
}

/// `input` is what the result was converted from.
pub fn store(path: &Path, render: Render, policy: Policy, input: &Path) -> Outcome<Stored> {
    let stale = |source: std::sync::Arc<Source>, at: usize, message: String| {
        let help = "run the same command with --force in place of --check".to_owned();
        Ok(Err(vec![Diagnostic::error("stale-output", source.at(at..at + 1), message).help(help)]))
    };
    if path.exists() {
        ensure!(path.is_file(), "cannot write {}: it is not a plain file", path.display());
        let old = files::read_bytes(path)?;
        match (first_difference(&old, render)?, policy) {
            (None, _) => return Ok(Ok(Stored::Unchanged)),
            (Some(_), Policy::Keep) => return Ok(Ok(Stored::Kept)),
            (Some(_), Policy::Replace) => {}
            (Some(at), Policy::Check) => {
                let source = Source::new(path, String::from_utf8_lossy(&old).into_owned());
                return stale(source, at, format!("this is not what {} converts to", input.display()));
            }
        }
    } else if policy == Policy::Check {
        return stale(Source::new(input, String::new()), 0, format!("{} has not been written", path.display()));
    }
    files::write_atomically(path, render)?;
    Ok(Ok(Stored::Written))
}

fn first_difference(old: &[u8], render: Render) -> Result<Option<usize>> {
    let mut comparison = Comparison { rest: old.strip_prefix("\u{feff}".as_bytes()).unwrap_or(old), differs: false };
    render(&mut comparison)?;
    Ok((comparison.differs || !comparison.rest.is_empty()).then_some(old.len() - comparison.rest.len()))
}

/// Compares what is written with an old file, which Git may have checked out with CRLF.
struct Comparison<'a> {
    rest: &'a [u8],
    differs: bool,
}

impl Write for Comparison<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.differs {
            return Ok(bytes.len());
        }
        match self.rest.strip_prefix(bytes) {
            Some(rest) => self.rest = rest,
            None => {
                self.differs = !bytes.iter().all(|&byte| match (self.rest, byte) {
                    ([b'\r', found @ b'\n', rest @ ..] | [found, rest @ ..], _) if *found == byte => {
                        self.rest = rest;
                        true
                    }
                    _ => false,
                });
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
