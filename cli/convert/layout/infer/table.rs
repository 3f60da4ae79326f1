//! Recognises tables with a header.

use super::rows::{Row, SEPARATORS, cells, commonest, hash_comments, is_number};
use super::{Guess, Sample, figures, is_comment, most};
use crate::convert::layout::cells::{Cells, Separator};
use crate::convert::layout::model::{Layout, Rule};
use crate::convert::layout::{Mistake, excerpt, span_in};

/// The lines of a text, where a quoted cell makes several into one.
fn rows_of<'t>(mut text: &'t str, separator: &Separator) -> impl Iterator<Item = &'t str> {
    std::iter::from_fn(move || {
        let mut end = text.lines().next()?.len();
        if text[..end].contains('"') && !is_comment(text) {
            let mut row = Cells::spilling(text, end, separator, true);
            row.by_ref().for_each(drop);
            end = end.max(row.end);
        }
        let (row, rest) = text.split_at(end);
        text = rest.split_once('\n').map_or("", |(_, rest)| rest);
        Some(row)
    })
}

/// A way to cut the sample into rows of cells.
struct Candidate<'t> {
    text: &'static str,
    separator: Separator,
    /// Each row that is not blank.
    rows: Vec<Row<'t>>,
    width: usize,
}

impl<'t> Candidate<'t> {
    fn new(sample: &Sample<'t>, text: &'static str) -> Option<Self> {
        let separator = Separator::new(text);
        let top = sample.lines.last().and_then(|last| span_in(sample.text, last))?.end;
        let measured = rows_of(sample.text, &separator)
            .take_while(|row| span_in(sample.text, row).is_some_and(|row| row.start < top));
        let rows: Vec<_> = measured
            .filter(|row| Separator::named_by(row).is_none())
            .map(|row| Row::cut(row, &separator))
            .filter(|row| !row.cells.is_empty() && (!is_comment(row.text) || starts_with_hash_cell(&row.cells)))
            .collect();
        let width = commonest(rows.iter().map(|row| row.width).filter(|&width| width > 1))?;
        let candidate = Self { text, separator, rows, width };
        candidate.is_plausible().then_some(candidate)
    }

    fn regular_rows(&self) -> usize {
        self.rows.iter().filter(|row| row.width == self.width).count()
    }

    fn is_plausible(&self) -> bool {
        if !self.separator.is_blanks() {
            let cut = self.rows.iter().filter(|row| row.width > 1).count();
            return cut * 2 > self.rows.len() && self.regular_rows() * 3 >= self.rows.len();
        }
        // Any prose has blanks, so it takes even rows and a column of numbers under a name.
        self.regular_rows() == self.rows.len() && self.numeric_columns(&self.rows[1..]).next().is_some()
    }

    fn numeric_columns(&self, rows: &[Row]) -> impl Iterator<Item = usize> {
        let has_number = |row: &Row, column: usize| row.cells.get(column).is_some_and(|cell| is_number(cell));
        (0..self.width).filter(move |&column| !rows.is_empty() && rows.iter().all(|row| has_number(row, column)))
    }

    fn check_header(&self, sample: &Sample) -> Result<(), Mistake> {
        let named = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let first = &self.rows[0];
        let is_header =
            |row: &&Row| row.width == self.width && named(row) > named(first) && unlike_header(row).is_none();
        let is_short = named(first) == 1 || first.width != self.width || named(first) * 2 <= self.width;
        let header = self.rows.iter().take(6).find(is_header);
        if is_short && let Some(header) = header.filter(|_| named(first) == 1 || self.rows.len() > 2) {
            let above = sample.text[..span_in(sample.text, header.text).map_or(0, |span| span.start)].lines().count();
            let why = format!("{} looks like a title above the table's header", excerpt(first.text.trim_ascii()));
            let help =
                format!("remove what is above the header, start it with `# `, or give a layout with \"skip\": {above}");
            return Err(sample.unclear(first.text, why, &help));
        }
        match unlike_header(first) {
            Some(cell) => {
                let why = format!("this table seems to have no header, since its first row holds {}", excerpt(cell));
                let help = "add a header, or give a layout with `table`, \
                            and with \"header\": false and `columns` if it has none";
                Err(sample.unclear(cell, why, help))
            }
            None => self.check_rival_headers(sample),
        }
    }

    /// Refuses a table in which the comment above the header, or the row below it, could as well be the header.
    fn check_rival_headers(&self, sample: &Sample) -> Result<(), Mistake> {
        if let [_, Row { cells: second, .. }, body @ ..] = &self.rows[..] {
            let is_label =
                |cell: &&str| !is_number(cell) && (cell.contains(char::is_alphabetic) || cell.contains("--"));
            let labels: Vec<_> = self.numeric_columns(body).map(|column| second.get(column)).collect();
            let is_rule = second.iter().all(|cell| cell.is_empty() || cell.contains("---"));
            // A row of units has no number, no name of its own, and something above a column of numbers.
            let is_units = second.first() == Some(&"")
                && !second.iter().any(|cell| is_number(cell))
                && labels.iter().flatten().any(|label| !label.is_empty());
            if is_rule || is_units || labels.len() > 1 && labels.iter().all(|label| label.is_some_and(is_label)) {
                let why = format!("{} is followed by what looks like a second header", excerpt(self.rows[0].text));
                return Err(sample.unclear(
                    self.rows[1].text,
                    why,
                    "keep one row of names, or give a layout with `table`",
                ));
            }
        }
        let above = sample.lines.iter().take_while(|line| line.as_ptr() < self.rows[0].text.as_ptr()).last();
        let is_names = |line: &&&str| {
            let names = cells(line.trim_start_matches(['#', ' ']), &self.separator);
            is_comment(line) && names.len() == self.width && names.iter().all(|name| !name.contains(' '))
        };
        match above.filter(is_names).filter(|_| self.numeric_columns(&self.rows[1..]).next().is_none()) {
            Some(line) => Err(sample.unclear(
                line,
                "this is either a comment or the table's header",
                "remove its `#`, or the whole line",
            )),
            None => Ok(()),
        }
    }

    /// What marks a comment, given that a row's first cell may start with `#` too.
    fn comments(&self, sample: &Sample) -> Result<Vec<String>, Mistake> {
        let (mut data, mut comment, mut spaced) = (None, None, true);
        let starts_line =
            |at: usize| matches!(sample.text[..at].trim_end_matches([' ', '\t']).bytes().last(), None | Some(b'\n'));
        if !memchr::memchr_iter(b'#', sample.text.as_bytes()).any(starts_line) {
            return Ok(hash_comments());
        }
        for line in rows_of(sample.text, &self.separator).filter(|row| is_comment(row)) {
            let Row { cells, width, .. } = Row::cut(line, &self.separator);
            let is_row = cells.len() > 1 && width >= self.width;
            if is_row && starts_with_hash_cell(&cells) && (!self.separator.is_blanks() || cells.len() == self.width) {
                data.get_or_insert(line);
                spaced &= !line.starts_with("# ");
            } else if is_row && !line.starts_with("# ") {
                let why = "this is either a comment or a row whose first cell starts with `#`";
                return Err(sample.unclear(line, why, "start a comment with `# `, and put a cell in quotes"));
            } else {
                comment.get_or_insert(line);
                spaced &= line.starts_with("# ");
            }
        }
        match (data, comment) {
            (None, _) => Ok(hash_comments()),
            (Some(_), None) => Ok(Vec::new()),
            (Some(_), Some(_)) if spaced => Ok(vec!["# ".to_owned()]),
            (Some(row), Some(_)) => {
                Err(sample.unclear(row, "both rows and comments start with `#`", "put such a cell in quotes"))
            }
        }
    }
}

/// The first cell of a row that no header would have.
fn unlike_header<'t>(row: &Row<'t>) -> Option<&'t str> {
    let wordless = |cell: &&str| !cell.is_empty() && !cell.contains(char::is_alphabetic);
    let all_wordless = row.cells.iter().all(|cell| cell.is_empty() || wordless(cell));
    row.cells.iter().copied().find(|cell| is_number(cell) || all_wordless && wordless(cell))
}

/// Whether a row's leading `#` is plainly data: a glyph, a colour or a numbering.
fn starts_with_hash_cell(cells: &[&str]) -> bool {
    cells.len() > 1
        && cells[0].strip_prefix('#').is_some_and(|rest| {
            rest.bytes().all(|byte| byte.is_ascii_digit())
                || matches!(rest.len(), 3 | 6 | 8) && rest.bytes().all(|byte| byte.is_ascii_hexdigit())
        })
}

pub fn guess(sample: &Sample, is_table: bool) -> Guess {
    let mut candidates: Vec<_> = SEPARATORS.into_iter().filter_map(|text| Candidate::new(sample, text)).collect();
    if candidates.iter().any(|candidate| !candidate.separator.is_blanks()) || is_table {
        candidates.retain(|candidate| !candidate.separator.is_blanks());
    }
    // A separator that the header lacks is only inside the cells.
    let score =
        |candidate: &Candidate| (candidate.rows[0].width > 1, candidate.regular_rows() * 1000 / candidate.rows.len());
    candidates.sort_by_key(|candidate| std::cmp::Reverse(score(candidate)));
    let table = |separator: &str| Rule { table: Some(separator.to_owned()), ..Rule::default() };
    let names_one_column = |line: &str| SEPARATORS[..4].iter().all(|separator| !line.contains(separator));
    match &candidates[..] {
        [] if is_table && most(&sample.content, names_one_column) && names_one_column(sample.content[0]) => {
            Ok(Some(Layout::of(table(","), hash_comments())))
        }
        [] => Ok(None),
        [best, rival, ..]
            if score(best) == score(rival)
                && best.width == rival.width
                && !best.separator.is_blanks()
                && best.text != "\t" =>
        {
            let why = format!("both {} and {} could be what separates the cells", best.separator, rival.separator);
            Err(sample.unclear(best.rows[0].text, why, "give a layout with `table`"))
        }
        [best, ..] => {
            best.check_header(sample)?;
            figures::check(sample, &best.rows[1..], &best.separator)?;
            Ok(Some(Layout::of(table(best.text), best.comments(sample)?)))
        }
    }
}
