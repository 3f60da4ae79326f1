//! Runs a check again whenever a file changes.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use notify_debouncer_mini::notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{Config, new_debouncer_opt};

use super::Report;
use crate::Verdict;
use crate::diagnostics::Format;
use crate::pack::folder;

/// One save is a burst of events.
const SETTLING: Duration = Duration::from_millis(100);

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

pub(super) fn forever(paths: &[PathBuf], format: Format, check: impl Fn() -> Result<Report>) -> Result<Verdict> {
    let (sender, changes) = mpsc::channel();
    // Our own reading must not count as a change.
    let changes_only = notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    let config = Config::default().with_timeout(SETTLING).with_notify_config(changes_only);
    let mut debouncer = new_debouncer_opt::<_, RecommendedWatcher>(config, sender)?;
    for path in paths {
        // Editors save by replacing a file, which would end a watch on the file itself.
        let (folder, mode) = match path.is_file() {
            true => (path.parent().unwrap_or(Path::new("")), RecursiveMode::NonRecursive),
            false => (path.as_path(), RecursiveMode::Recursive),
        };
        let watching = debouncer.watcher().watch(&folder::real(folder)?, mode);
        watching.with_context(|| format!("cannot watch {}", path.display()))?;
    }
    let mut shown = None;
    loop {
        let report = check();
        // Printing only news also ends the loop that a log file in a watched folder would make.
        let news = Some(match &report {
            Ok(report) => serde_json::to_string(&(&report.diagnostics, &report.summary))?,
            Err(error) => format!("{error:#}"),
        });
        if news != shown {
            shown = news;
            if format == Format::Text && io::stdout().is_terminal() {
                write!(anstream::stdout(), "{CLEAR_SCREEN}")?;
            }
            match report {
                Ok(report) => report.print(format)?,
                Err(error) => writeln!(anstream::stderr(), "error: {error:#}")?,
            }
            writeln!(anstream::stderr(), "watching for changes; Ctrl-C stops")?;
        }
        changes.recv()?.context("cannot watch for changes")?;
        changes.try_iter().for_each(drop);
    }
}
