//! Markdown, for a comment on a pull request or a job's summary.

use std::io::{self, Write};

use super::{name_in_checkout, printable, severity_name};
use crate::diagnostics::Diagnostic;

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_ROWS: usize = 100;

pub fn write(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let mut ranked: Vec<_> = diagnostics.iter().collect();
    ranked.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
    let rows = ranked.into_iter().map(|diagnostic @ Diagnostic { code, at, message, help, .. }| {
        let place = format!("`{}:{}`", name_in_checkout(&at.source), at.line_and_column().0);
        let help = help.as_ref().map_or_else(String::new, |help| format!("; {help}"));
        [severity_name(diagnostic).to_owned(), format!("`{code}`"), place, format!("{message}{help}")]
    });
    write_table(out, ["severity", "code", "where", "what"], rows)
}

/// Writes nothing without rows. In a cell, backticks mark code, and all else is plain text.
pub fn write_table<const N: usize>(
    out: &mut dyn Write,
    heading: [&str; N],
    mut rows: impl ExactSizeIterator<Item = [String; N]>,
) -> io::Result<()> {
    if rows.len() == 0 {
        return Ok(());
    }
    writeln!(out, "| {} |\n|{}", heading.join(" | "), " --- |".repeat(N))?;
    for row in rows.by_ref().take(MOST_ROWS) {
        writeln!(out, "| {} |", row.map(|cell| escape(&cell)).join(" | "))?;
    }
    if rows.len() > 0 {
        writeln!(out, "\nAnd {} more.", rows.len())?;
    }
    writeln!(out)
}

fn escape(text: &str) -> String {
    let pieces = printable(text).into_owned();
    let pieces = pieces.split('`').enumerate().map(|(index, piece)| match index % 2 {
        // Within code, only the table's own bar means anything.
        1 if !piece.is_empty() => format!("`{}`", piece.replace("\\|", "\\ |").replace('|', "\\|")),
        _ => piece.chars().map(plain).collect(),
    });
    pieces.collect()
}

fn plain(letter: char) -> String {
    match letter {
        // A word joiner keeps GitHub from calling on a person or an issue.
        '@' | '#' => format!("{letter}&#8288;"),
        '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' => format!("\\{letter}"),
        _ => letter.into(),
    }
}
