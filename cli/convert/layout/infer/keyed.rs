//! Recognises `key: value` records and `[id]` sections.

use rustc_hash::FxHashSet;

use super::{Guess, Sample, most};
use crate::convert::layout::cells::{find_byte, unquoted};
use crate::convert::layout::model::{Layout, Piece, Repeated, Rule, Strings};
use crate::convert::layout::scalar::{Digits, Kind};
use crate::convert::layout::{Mistake, excerpt};

const COMMENTS: [&str; 3] = ["#", ";", "//"];

fn is_comment(line: &str) -> bool {
    COMMENTS.iter().any(|marker| line.trim_ascii_start().starts_with(marker))
}

fn is_heading(line: &str) -> bool {
    let name = line.trim_ascii().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    name.is_some_and(|name| name.contains(char::is_alphanumeric))
}

#[inline]
fn key_of(line: &str, separator: u8) -> Option<&str> {
    find_byte(separator, line.as_bytes()).map(|at| line[..at].trim_ascii())
}

/// Whether the line starts with something like a name, and then the separator.
fn has_key(line: &str, separator: u8) -> bool {
    key_of(line, separator).is_some_and(|key| {
        key.starts_with(|first: char| first.is_alphanumeric() || "_$@".contains(first))
            && !key.contains([',', ';', '|', '\t', ':', '=', '#', '"'])
            && key.split(' ').count() <= 5
    })
}

pub fn guess(sample: &Sample) -> Guess {
    let lines: Vec<_> = sample.content.iter().copied().filter(|line| !is_comment(line)).collect();
    let (headings, pairs): (Vec<&str>, Vec<&str>) = lines.iter().partition(|line| is_heading(line));
    let keyed = |separator: &u8| pairs.iter().filter(|line| has_key(line, *separator)).count();
    let separator = [b':', b'='].into_iter().max_by_key(keyed).unwrap_or(b'=');
    if !most(&pairs, |line| has_key(line, separator)) && (headings.is_empty() || !pairs.is_empty()) {
        return Ok(None);
    }
    let indent = |line: &str| line.len() - line.trim_ascii_start().len();
    let opens_block =
        |pair: &&[&str]| pair[0].trim_ascii_end().ends_with(char::from(separator)) && indent(pair[1]) > indent(pair[0]);
    if let Some(pair) = pairs.windows(2).find(opens_block) {
        let help = "to keep the nesting, give a layout in which that key's piece is \"indented\"";
        return Err(sample.unclear(pair[1], "this seems to belong to the key above it", help));
    }
    let used = |marker: &&str| *marker == "#" || sample.lines.iter().any(|line| line.trim_ascii().starts_with(marker));
    let comments = COMMENTS.into_iter().filter(used).map(str::to_owned).collect();
    let values: Vec<_> =
        pairs.iter().filter_map(|line| Some(line.split_once(char::from(separator))?.1.trim_ascii())).collect();
    let is_text = |value: &str| Kind::of(value, false) == Kind::Text && Digits::of(value, false).is_none();
    // Quotes are syntax where all text has them, and comments trail lines in a file where one follows a bare number.
    let mut texts = values.iter().filter(|value| is_text(value)).peekable();
    let quotes = (texts.peek().is_some() && texts.all(|text| unquoted(text).is_some())).then_some(true);
    let trails = |marker: &&str| {
        values.iter().any(|value| {
            value.split_once(marker).is_some_and(|(value, note)| {
                value.ends_with([' ', '\t']) && !is_text(value.trim()) && note.contains(char::is_alphabetic)
            })
        })
    };
    let trailing_comments = ["# ", "; ", "// "].into_iter().find(trails).map(|marker| Strings::One(marker.to_owned()));
    let record = Rule { record: Some(char::from(separator).to_string()), quotes, ..Rule::default() };
    let read = match headings.first() {
        Some(&first) => sections(record, &headings, first == lines[0]),
        None => Rule { repeat: Some(records(sample, record, &pairs, separator)?.into()), ..Rule::default() },
    };
    Ok(Some(Layout { trailing_comments, ..Layout::of(read, comments) }))
}

fn sections(record: Rule, headings: &[&str], start_the_file: bool) -> Rule {
    // Headings that mostly recur are kinds, such as `[power]`. Otherwise they are ids, and a second is a mistake.
    let distinct = headings.iter().map(|heading| heading.trim_ascii()).collect::<FxHashSet<_>>().len();
    let repeated = (headings.len() > 2 && distinct * 2 <= headings.len()).then_some(Repeated::List);
    let each = Some(Rule { repeated, ..record.clone() }.into());
    let sections = Rule { sections: Some("[{}]".to_owned()), each, ..Rule::default() };
    if start_the_file {
        return sections;
    }
    let parts =
        [("...top", record), ("...sections", sections)].map(|(name, rule)| (name.to_owned(), Piece::from(rule)));
    Rule { sequence: Some(parts.into()), ..Rule::default() }
}

/// Finds what separates one record from the next: its first key, or else blank lines.
fn records(sample: &Sample, record: Rule, pairs: &[&str], separator: u8) -> Result<Rule, Mistake> {
    let parts = |line: &str| line.bytes().filter(|&byte| byte == separator).count();
    let first = pairs[0];
    let all_alike = parts(first) > 1 && pairs.len() > 1 && pairs.iter().all(|line| parts(line) == parts(first));
    let opens = pairs.iter().find_map(|line| key_of(line, separator)).unwrap_or("");
    if all_alike && !pairs[1..].iter().any(|line| key_of(line, separator) == Some(opens)) {
        let why =
            format!("every line has as many `{}`, so this is either a table or one record", char::from(separator));
        return Err(sample.unclear(first, why, "give a layout with `table` or with `record`"));
    }
    let mut survey = Survey { opens, separator, usual: FxHashSet::default(), crowded: false, late: None, bare: None };
    survey.read(sample.text);
    match (survey.late, survey.bare) {
        (Some(_), _) if !survey.crowded => Ok(Rule { until: Some(Strings::One(String::new())), ..record }),
        (_, Some(line)) => {
            let why = format!("this has no {}, so it is either a new record or more of the last", excerpt(opens));
            let help = "give a layout whose `record` has \"until\": \"\" if blank lines end records, or else `opens`";
            Err(sample.unclear(line, why, help))
        }
        _ => Ok(Rule { opens: Some(opens.to_owned()), ..record }),
    }
}

/// Looks through the whole text for paragraphs that seem to be records, yet do not start with the first key.
struct Survey<'t> {
    opens: &'t str,
    separator: u8,
    /// The keys in the paragraph that began the latest record, gathered only when they are needed.
    usual: FxHashSet<&'t str>,
    /// Whether some paragraph has the first key twice.
    crowded: bool,
    /// A record-like paragraph that has the first key further down, and one that lacks it.
    late: Option<&'t str>,
    bare: Option<&'t str>,
}

impl<'t> Survey<'t> {
    fn read(&mut self, text: &'t str) {
        let (mut paragraph, mut record) = (Vec::new(), Vec::new());
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len(), text.len()]) {
            let line = text.get(start..end).unwrap_or("").trim_ascii_start();
            start = end + 1;
            if line.is_empty() {
                self.judge(&paragraph, &mut record);
                paragraph.clear();
            } else if !line.starts_with(['#', ';', '/']) {
                paragraph.push(line);
            }
        }
    }

    fn is_opening(&self, line: &str) -> bool {
        line.as_bytes().first().map(u8::to_ascii_lowercase) == self.opens.as_bytes().first().map(u8::to_ascii_lowercase)
            && key_of(line, self.separator).is_some_and(|key| key.eq_ignore_ascii_case(self.opens))
    }

    /// `record` holds the lines of the last paragraph that began a record.
    fn judge(&mut self, paragraph: &[&'t str], record: &mut Vec<&'t str>) {
        let Some(&first) = paragraph.first() else { return };
        let openings = paragraph.iter().filter(|line| self.is_opening(line)).count();
        self.crowded |= openings > 1;
        if !self.is_opening(first) {
            let separator = self.separator;
            self.usual.extend(record.drain(..).filter_map(|line| key_of(line, separator)));
            let above = paragraph.iter().take_while(|line| !self.is_opening(line));
            let keys: FxHashSet<_> = above.filter_map(|line| key_of(line, separator)).collect();
            if keys.intersection(&self.usual).count() * 2 > keys.len() {
                (if openings > 0 { &mut self.late } else { &mut self.bare }).get_or_insert(first);
            }
        }
        if let Some(last) = paragraph.iter().rposition(|line| self.is_opening(line)) {
            if !self.usual.is_empty() {
                self.usual = FxHashSet::default();
            }
            record.clear();
            record.extend_from_slice(&paragraph[if openings > 1 { last } else { 0 }..]);
        }
    }
}
