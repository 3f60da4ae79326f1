//! The coverage table, for people.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::coverage::{Counts, Coverage, Report, percentage};

const BAR_WIDTH: usize = 20;

/// A title, whether the column is shown even when it is all zeros, and its number.
type Column = (&'static str, bool, fn(&Counts) -> usize);

/// These go by each language's own plural forms, so a finished language shows nothing missing or unused.
pub const COLUMNS: [Column; 9] = [
    ("done", true, |counts| counts.done),
    ("of", true, |counts| counts.needed),
    ("missing", true, |counts| counts.missing - counts.spare_forms + counts.missing_forms),
    ("empty", false, |counts| counts.empty),
    ("fuzzy", false, |counts| counts.fuzzy),
    ("copied", true, |counts| counts.copied),
    ("stale", false, |counts| counts.stale),
    ("unused", false, |counts| counts.unused - counts.own_forms),
    ("words left", true, |counts| counts.words_left),
];

pub fn write_table(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let languages = &report.languages;
    let columns = COLUMNS.iter().filter_map(|&(title, is_always_shown, count)| {
        let most = languages.values().map(|language| count(&language.counts)).max()?;
        (is_always_shown || most > 0).then(|| (title, title.len().max(most.to_string().len()), count))
    });
    let columns: Vec<_> = columns.collect();
    let Some(name_width) = languages.keys().map(|name| name.width().max("language".len())).max() else {
        return writeln!(out, "There are no translations yet. Start one with --lang CODE --todo FILE.");
    };
    let bold = Style::new().bold();
    write!(out, "{bold}{:name_width$}  {:bar_width$}", "language", "coverage", bar_width = BAR_WIDTH + 7)?;
    columns.iter().try_for_each(|(title, width, _)| write!(out, "  {title:>width$}"))?;
    writeln!(out, "{bold:#}")?;
    for (name, language) in languages {
        let padding = " ".repeat(name_width - name.width());
        write!(out, "{name}{padding}  {} {:>6}", bar(language), percentage(language.coverage))?;
        columns.iter().try_for_each(|(_, width, count)| write!(out, "  {:>width$}", count(&language.counts)))?;
        writeln!(out, "{}", if language.files.iter().all(|file| file.readable) { "" } else { "  (unreadable)" })?;
    }
    Ok(())
}

fn bar(language: &Coverage) -> String {
    let filled = (language.coverage * BAR_WIDTH as f64) as usize;
    let colour = match language.minimum {
        Some(minimum) if language.coverage < minimum => AnsiColor::Red,
        None if language.coverage < 1.0 => AnsiColor::Yellow,
        _ => AnsiColor::Green,
    };
    let style = colour.on_default();
    format!("{style}{}{style:#}{}", "█".repeat(filled), "░".repeat(BAR_WIDTH - filled))
}
