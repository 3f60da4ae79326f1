//! Works out a layout for the common shapes. It only chooses: the interpreter does all of the reading.

mod figures;
mod grid;
mod keyed;
mod rows;
mod table;

use super::Mistake;
use super::limits::{SAMPLE_BYTES, SAMPLE_LINES};
use super::model::{Layout, Members, Other, Piece, Repeated, Rule};
use super::output::{Column, Document};
use super::scalar::Kind;

/// A shape that fits, no opinion, or a shape that nearly fits and the reason why it does not.
type Guess = Result<Option<Layout>, Mistake>;

/// The top of a text.
struct Sample<'t> {
    text: &'t str,
    /// Its lines that are not blank.
    lines: Vec<&'t str>,
    /// Those of them that do not start with `#`.
    content: Vec<&'t str>,
}

impl Sample<'_> {
    fn unclear(&self, line: &str, why: impl Into<String>, help: &str) -> Mistake {
        let span = super::span_in(self.text, line.trim_ascii()).unwrap_or(0..0);
        Mistake::new("unclear-shape", span, why).help(help.to_owned())
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_ascii().is_empty())
}

fn top<'t>(lines: impl Iterator<Item = &'t str>) -> Vec<&'t str> {
    let mut bytes = 0;
    let has_room = |line: &&str| {
        bytes += line.len();
        bytes - line.len() <= SAMPLE_BYTES
    };
    lines.take(SAMPLE_LINES).take_while(has_room).collect()
}

fn is_comment(line: &str) -> bool {
    line.trim_ascii_start().starts_with('#')
}

/// Whether nearly all lines pass. The interpreter then points at the few that do not.
fn most(lines: &[&str], passes: impl Fn(&str) -> bool) -> bool {
    !lines.is_empty() && lines.iter().filter(|line| passes(line)).count() * 3 >= lines.len() * 2
}

/// `is_table` says that the file's name marks it as one.
pub fn infer(text: &str, is_table: bool) -> Result<Layout, Mistake> {
    let content = top(lines(text).filter(|line| !is_comment(line)));
    let sample = Sample { text, lines: top(lines(text)), content };
    let Some(first) = sample.content.first().or(sample.lines.first()) else {
        return Err(sample.unclear("", "the file is empty, so it has no shape", "remove it, or give a layout"));
    };
    let keyed = || if is_table { Ok(None) } else { keyed::guess(&sample) };
    if let Some(layout) = grid::of_numbers(&sample).map_or_else(keyed, |grid| Ok(Some(grid)))? {
        return Ok(layout);
    }
    // A row of walls such as `|..|..|` can pass for a table with a faulty header.
    let table = table::guess(&sample, is_table);
    if !matches!(table, Ok(Some(_)))
        && !is_table
        && let Some(grid) = grid::of_characters(&sample)
    {
        return grid;
    }
    table?.ok_or_else(|| {
        let why = "this is not a table with a header, `[id]` sections, `key: value` records or a grid";
        sample.unclear(first, why, "describe the format in a layout, and pass it with --layout")
    })
}

/// Lists in an inferred layout the keys or columns that reading with it found, so that they can be edited.
pub fn spell_out(layout: &mut Layout, document: &Document) {
    let mut piece = &mut layout.read;
    while let Piece::Long(rule) = piece {
        let Rule { repeat, each, table, record, columns, keys, other, .. } = &mut **rule;
        if table.is_some() || record.is_some() {
            let found: Members =
                document.found_columns().map(|(key, column)| (key.to_owned(), typed(column))).collect();
            *(if table.is_some() { columns } else { keys }) = Some(found);
            *other = Some(Other::Keep);
        }
        let Some(inner) = repeat.as_mut().or(each.as_mut()) else { return };
        piece = inner;
    }
}

fn typed(column: Column) -> Piece {
    let name = match column.kind {
        Kind::Text => "text",
        _ if column.has_blanks => "auto",
        Kind::Blank => "auto",
        Kind::Bool => "bool",
        Kind::Int => "int",
        Kind::Number => "number",
    };
    let piece = Piece::Short(name.to_owned());
    if column.listed {
        Rule { piece: Some(piece), repeated: Some(Repeated::List), ..Rule::default() }.into()
    } else {
        piece
    }
}
