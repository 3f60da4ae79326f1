//! Recognises grids.

use rustc_hash::FxHashSet;

use super::rows::{SEPARATORS, cells, commonest, hash_comments, is_number};
use super::{Sample, is_comment, most};
use crate::convert::layout::cells::{Separator, is_prose_comment};
use crate::convert::layout::model::{Count, Layout, Piece, Rule};
use crate::convert::layout::scalar::{Digits, Kind};
use crate::convert::layout::{Mistake, excerpt};

pub fn of_numbers(sample: &Sample) -> Option<Layout> {
    let mut separators = SEPARATORS.into_iter().filter(|&text| text != "  ").map(|text| (text, Separator::new(text)));
    let (text, separator) = separators.find(|(text, separator)| {
        let numbers = |line: &str| {
            let cells = cells(line, separator);
            cells.len() > 1 && cells.iter().all(|cell| Digits::of(cell, *text == ";").is_some())
        };
        let is_row = |line: &&str| Separator::named_by(line).is_none() && !cells(line, separator).is_empty();
        let rows: Vec<_> = sample.content.iter().copied().filter(is_row).collect();
        // Reading will name a title. Anything else above the numbers is a table's header.
        let titles = rows.iter().take_while(|line| !numbers(line));
        most(&rows, numbers) && titles.into_iter().all(|line| cells(line, separator).len() == 1)
    })?;
    // `01` is a tile's code as much as a number, so such a grid is settled like a column.
    let is_code = |cell: &&str| Kind::of(cell, true) == Kind::Text && is_number(cell);
    let coded = sample.content.iter().any(|line| cells(line, &separator).iter().any(is_code));
    let each = coded.then(|| Piece::Short("auto".to_owned()));
    // A row that starts with a spreadsheet's `#REF!` must not pass for a comment.
    let is_bare_comment = |line: &&str| {
        is_comment(line)
            && !line.starts_with("# ")
            && !cells(line, &separator).get(1).is_some_and(|cell| is_number(cell))
    };
    let marker = if sample.lines.iter().any(is_bare_comment) { "#" } else { "# " };
    Some(Layout::of(Rule { grid: Some(text.to_owned()), each, ..Rule::default() }, vec![marker.to_owned()]))
}

pub fn of_characters(sample: &Sample) -> Option<Result<Layout, Mistake>> {
    let rows: Vec<_> = sample.lines.iter().copied().filter(|line| !is_prose_comment(line, "#")).collect();
    let (length, filled) = (|row: &str| row.chars().count(), |row: &str| row.trim_ascii_end().chars().count());
    // Blanks beyond the last column that holds anything are not part of the grid.
    let width = commonest(rows.iter().map(|row| length(row)))?.min(rows.iter().map(|row| filled(row)).max()?);
    let fits = |row: &str| (filled(row)..=length(row)).contains(&width);
    // Lines of words that happen to be as long as each other use far more letters than a map does.
    let letters: FxHashSet<_> = rows.iter().flat_map(|row| row.chars()).collect();
    let is_words = letters.len() * 2 > rows.len() * width
        && letters.iter().all(|letter| letter.is_alphanumeric() || *letter == ' ');
    let is_cut_by = |separator: &str| {
        rows.iter()
            .all(|row| row.contains(separator) && row.split(separator).all(|cell| cell.contains(char::is_alphanumeric)))
    };
    let is_grid = !SEPARATORS[..4].iter().any(|separator| is_cut_by(separator))
        && !rows.iter().any(|row| row.trim_ascii_end().contains('\t'))
        && rows.len() > 1
        && width > 1
        && most(&rows, fits)
        && !(is_words && letters.iter().any(char::is_ascii_lowercase));
    let commented = sample.lines.iter().any(|line| is_prose_comment(line, "#") && !fits(line));
    let grid = Rule { grid: Some(String::new()), width: Some(Count::Fixed(width)), ..Rule::default() };
    is_grid.then(|| match rows[0] {
        title if !fits(title) && title.contains(char::is_alphabetic) => {
            let why = format!("{} is not as wide as the grid below it", excerpt(title.trim_ascii()));
            Err(sample.unclear(
                title,
                why,
                "if it is a title, remove it, start it with `# `, or give a layout with \"skip\": 1",
            ))
        }
        _ => Ok(Layout::of(grid, if commented { hash_comments() } else { Vec::new() })),
    })
}
