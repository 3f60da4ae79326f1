//! Notices figures that a spreadsheet has dressed up, which a table without a layout would silently misread.

use unicode_normalization::UnicodeNormalization;

use super::rows::{Row, cells, is_number};
use super::{Sample, is_comment};
use crate::convert::layout::cells::Separator;
use crate::convert::layout::scalar::Digits;
use crate::convert::layout::{Mistake, excerpt};

/// What spreadsheets and people call a row of sums, in lower case.
const TOTALS: [&str; 12] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal", "suma", "итого", "合計", "合计"];

const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];

/// `body` is the sample's rows below the header.
pub fn check(sample: &Sample, body: &[Row], separator: &Separator) -> Result<(), Mistake> {
    let decimal_comma = *separator == Separator::Byte(b';');
    let is_plain = |cell: &str| cell.is_empty() || Digits::of(cell, decimal_comma).is_some();
    let mut rows = Vec::from_iter(body.iter().map(|row| &row.cells));
    for column in 0..body.iter().map(|row| row.cells.len()).max().unwrap_or(0) {
        // Otherwise one very wide row would cost a pass over all rows for each of its cells.
        rows.retain(|row| column < row.len());
        let mut odd = rows.iter().map(|row| &row[column]).filter(|cell| !is_plain(cell));
        if let Some((cell, dress)) = odd.next().and_then(|cell| Some((cell, dress(cell)?)))
            && odd.all(|cell| self::dress(cell).is_some())
        {
            let why = format!("{} is either text or a number with {dress}", excerpt(cell));
            let help = "save the column as plain numbers, or give a layout with `table`: that keeps it as text, \
                        or reads `1,5` as a number with \"decimal_comma\": true";
            return Err(sample.unclear(cell, why, help));
        }
    }
    check_totals(sample, separator)
}

/// What keeps a cell from being a plain number, if only its formatting does.
fn dress(cell: &str) -> Option<&'static str> {
    let bare = cell.trim_matches(CURRENCIES).trim();
    if bare.len() < cell.len() && (is_number(bare) || is_grouped(bare)) {
        Some("a currency sign")
    } else if is_grouped(cell) {
        Some("a thousands separator")
    } else if is_number(cell) {
        Some("a decimal comma")
    } else {
        let is_wide = cell.contains(|digit| ('０'..='９').contains(&digit));
        (is_wide && is_number(&cell.nfkc().collect::<String>())).then_some("full-width digits")
    }
}

/// Whether it is like `1,200`, `1 200,5` or `1.200.000`.
fn is_grouped(cell: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = cell.strip_prefix('-').unwrap_or(cell);
    [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’'].into_iter().any(|mark| {
        let fraction = unsigned.rsplit_once(['.', ',']).filter(|(whole, _)| !unsigned[whole.len()..].starts_with(mark));
        let (whole, fraction) = fraction.unwrap_or((unsigned, ""));
        let Some((first, rest)) = whole.split_once(mark) else { return false };
        let leads = matches!(first.as_bytes(), [b'1'..=b'9', ..]) && first.len() <= 3 && is_digits(first);
        leads && is_digits(fraction) && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
    })
}

fn check_totals(sample: &Sample, separator: &Separator) -> Result<(), Mistake> {
    let mut rows = sample.text.lines().rev().filter(|line| !is_comment(line)).map(|line| cells(line, separator));
    let last = rows.find(|row| !row.is_empty()).unwrap_or_default();
    let filled: Vec<_> = last.into_iter().filter(|cell| !cell.is_empty()).collect();
    let is_label = |cell: &str| TOTALS.contains(&cell.trim_end_matches(':').to_lowercase().as_str());
    match &filled[..] {
        [label, sums @ ..] if is_label(label) && !sums.is_empty() && sums.iter().all(|sum| is_number(sum)) => {
            let help = "remove the row, or give a layout with `table`, which reads it like any other";
            Err(sample.unclear(label, "the last row looks like the table's totals", help))
        }
        _ => Ok(()),
    }
}
