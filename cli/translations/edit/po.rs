//! Edits of PO files, and the writing of their entries.

use rustc_hash::FxHashSet;

use super::{Change, Splice};
use crate::translations::formats::{State, split_context};
use crate::translations::pairing::Pairing;
use crate::translations::plural;

/// A keyword and its text, broken after each line break as gettext does.
pub fn field(keyword: &str, text: &str) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
    let quoted = |text: &str| {
        format!("\"{}\"", escapes.iter().fold(text.to_owned(), |text, (plain, escaped)| text.replace(plain, escaped)))
    };
    let lines: Vec<_> = text.split_inclusive('\n').map(quoted).collect();
    match &lines[..] {
        [] | [_] => format!("{keyword} {}", quoted(text)),
        _ => format!("{keyword} \"\"\n{}", lines.join("\n")),
    }
}

/// The first entry of a new file. `more` is further lines of its text.
pub fn header(language: &str, more: &str) -> String {
    let forms = plural::header_for(language);
    let text = format!(
        "Language: {language}\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n\
         Content-Transfer-Encoding: 8bit\nPlural-Forms: {forms}\n{more}"
    );
    format!("msgid \"\"\n{}", field("msgstr", &text))
}

fn translation(Change { slot, texts }: &Change) -> String {
    if slot.entry.map_or(slot.line.plural.is_none(), |entry| entry.plural.is_none()) {
        return field("msgstr", &texts[0]);
    }
    texts
        .iter()
        .enumerate()
        .map(|(index, text)| field(&format!("msgstr[{index}]"), text))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Comments without the fuzzy flag and the older source that goes with it.
fn settled(comments: &str) -> String {
    let lines = comments.split(['\n', '\r']).filter(|line| !line.trim().is_empty() && !line.starts_with("#|"));
    let unflagged = lines.filter_map(|line| match line.strip_prefix("#,") {
        Some(flags) => {
            let flags: Vec<_> = flags.split(',').map(str::trim).filter(|&flag| flag != "fuzzy").collect();
            (!flags.is_empty()).then(|| format!("#, {}\n", flags.join(", ")))
        }
        None => Some(format!("{line}\n")),
    });
    unflagged.collect()
}

fn new_entry(change: &Change) -> String {
    let line = change.slot.line;
    let (context, id) = split_context(&change.slot.key);
    let comments = settled(&line.at.source.text[line.comments.clone()]);
    // Another language's translator wrote the plain comments.
    let comments = comments.lines().filter(|comment| ["#.", "#:", "#,"].iter().any(|mark| comment.starts_with(mark)));
    let fields = [
        context.map(|context| field("msgctxt", context)),
        Some(field("msgid", id)),
        line.plural.as_ref().map(|plural| field("msgid_plural", plural)),
        Some(translation(change)),
    ];
    format!("\n\n{}", comments.map(str::to_owned).chain(fields.into_iter().flatten()).collect::<Vec<_>>().join("\n"))
}

pub fn splices(pairing: &Pairing, changes: &[Change]) -> Vec<Splice> {
    let (table, text) = (pairing.table, &pairing.table.source.text);
    let (mut splices, mut added, mut added_keys) = (Vec::new(), String::new(), FxHashSet::default());
    for change in changes {
        let Some(entry) = change.slot.entry else {
            added += &new_entry(change);
            added_keys.insert(&*change.slot.key);
            continue;
        };
        if entry.state == State::Fuzzy {
            splices.push((entry.comments.clone(), settled(&text[entry.comments.clone()])));
        }
        splices.push((entry.text_span.clone(), translation(change)));
    }
    // gettext refuses a line that is both live and obsolete, so the old translation stays as a comment.
    for entry in pairing.orphans.iter().filter(|entry| added_keys.contains(&*entry.key)) {
        let span = entry.comments.start..entry.text_span.end;
        let lines: Vec<_> = text[span.clone()].lines().map(|line| format!("# {line}")).collect();
        splices.push((span, lines.join("\n")));
    }
    let live = table.entries.iter().filter(|entry| entry.state != State::Obsolete).chain(&table.header);
    splices.push(match live.map(|entry| entry.text_span.end).max() {
        Some(end) => (end..end, added),
        None => (0..0, format!("{}{added}\n", header(pairing.language, ""))),
    });
    splices
}
