//! Puts a result in its file, or checks that it is there.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};

use super::{Outcome, Render};
use crate::diagnostics::{Diagnostic, Severity, Source};
use crate::files;

/// What to do about a file that differs from the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    Keep,
    Replace,
    /// Report it, and write nothing at all.
    Check,
}

impl Policy {
    /// What a text leaves behind when it goes fails a check, but does not stop other text from being converted.
    pub fn severity_of_leftovers(self) -> Severity {
        if self == Self::Check { Severity::Error } else { Severity::Warning }
    }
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
    let stale = |source: Arc<Source>, at: usize, message: String| {
        let help = "run `tiltyard convert` with --force to bring it up to date".to_owned();
        Ok(Err(vec![Diagnostic::error("stale-output", source.at(at..at + 1), message).help(help)]))
    };
    if path.exists() {
        ensure!(path.is_file(), "cannot write {}: it is not a plain file", path.display());
        let difference = first_difference(path, render).with_context(|| format!("cannot read {}", path.display()))?;
        match (difference, policy) {
            (None, _) => return Ok(Ok(Stored::Unchanged)),
            (Some(_), Policy::Keep) => return Ok(Ok(Stored::Kept)),
            (Some(_), Policy::Replace) => {}
            (Some(at), Policy::Check) => {
                let source = files::read(path)?.unwrap_or_else(|unreadable| unreadable.at.source);
                return stale(source, at, format!("this is not what {} converts to", input.display()));
            }
        }
    } else if policy == Policy::Check {
        return stale(Source::new(input, String::new()), 0, format!("{} has not been written", path.display()));
    }
    files::write_atomically(path, render)?;
    Ok(Ok(Stored::Written))
}

/// The offset in the file's text at which it stops being the result. A result may be too large to hold in memory.
fn first_difference(path: &Path, render: Render) -> io::Result<Option<usize>> {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    let mut old = BufReader::with_capacity(1 << 16, File::open(path)?);
    if old.fill_buf()?.starts_with(MARK) {
        old.consume(MARK.len());
    }
    let mut comparison = Comparison { old, same: 0, differs: false };
    render(&mut comparison)?;
    Ok((comparison.differs || !comparison.old.fill_buf()?.is_empty()).then_some(comparison.same))
}

/// Compares what is written with an old file, which Git may have checked out with CRLF.
struct Comparison {
    old: BufReader<File>,
    same: usize,
    differs: bool,
}

impl Write for Comparison {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut new = bytes;
        while !self.differs && !new.is_empty() {
            let old = self.old.fill_buf()?;
            let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            let has_return = old.get(shared) == Some(&b'\r') && new.get(shared) == Some(&b'\n');
            let passed = shared + usize::from(has_return);
            self.old.consume(passed);
            (self.same, self.differs, new) = (self.same + passed, passed == 0, &new[shared..]);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
