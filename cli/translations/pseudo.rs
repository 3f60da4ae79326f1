//! A test language: long, accented and bracketed, so that cut, unfit and unlooked-up text shows on screen.

use anyhow::{Result, ensure};

use super::edit::{Change, Draft};
use super::game::Game;
use super::lines::shown;
use super::syntax::Rules;
use super::todo::pieces;
use crate::diagnostics::Diagnostic;

const PLAIN: &str = "aceinouyACEINOUY";
/// All in Latin-1, which most fonts and every legacy charset of western Europe have.
const ACCENTED: &str = "áçéíñöüýÅÇÉÎÑØÜÝ";

const OPEN: &str = "«";
const CLOSE: &str = "·»";

/// How much longer than the source a line gets, in percent. Short lines grow more in translation.
fn growth(letters: usize) -> usize {
    if letters <= 10 { 100 } else { 40 }
}

fn pseudo(text: &str, rules: &Rules) -> String {
    let core = text.trim();
    if core.is_empty() {
        return text.to_owned();
    }
    let accent = |letter| {
        PLAIN.chars().zip(ACCENTED.chars()).find(|&(plain, _)| plain == letter).map_or(letter, |(_, accented)| accented)
    };
    let (mut body, mut at, mut letters) = (String::new(), 0, 0);
    for part in rules.prose(core) {
        body += &core[at..part.start];
        // The letter after a backslash is an escape that the game resolves.
        let mut last = ' ';
        body.extend(
            core[part.clone()]
                .chars()
                .map(|letter| if std::mem::replace(&mut last, letter) == '\\' { letter } else { accent(letter) }),
        );
        letters += core[part.clone()].chars().count();
        at = part.end;
    }
    let padding: String =
        " ·····".chars().cycle().take((letters * growth(letters)).div_ceil(100).saturating_sub(3)).collect();
    let (lead, tail) = (&text[..text.len() - text.trim_start().len()], &text[text.trim_end().len()..]);
    [lead, OPEN, &body, &core[at..], &padding, CLOSE, tail].concat()
}

impl Game {
    /// Writes every line of `language`, and gives their number. The inner error is the faults of an unreadable file.
    pub fn write_pseudo(&self, language: &str) -> Result<Result<usize, Vec<Diagnostic>>> {
        let (mut drafts, mut count) = (Vec::new(), 0);
        for book in &self.books {
            let draft = self.pair(book, &book.catalog.member(language), |pairing, document| {
                for (text, _) in pairing.table.entries.iter().flat_map(|entry| entry.texts()) {
                    let is_ours =
                        text.trim().is_empty() || text.trim().starts_with(OPEN) && text.trim().ends_with(CLOSE);
                    ensure!(
                        is_ours,
                        "{language} has real translations, such as {}; name a test language with --lang",
                        shown(text)
                    );
                }
                let texts =
                    |slot| pieces(pairing, slot).map(|piece| pseudo(piece.source, &pairing.lines.rules)).collect();
                let slots = pairing.slots.iter().filter(|slot| slot.is_needed || slot.is_in_source);
                let changes: Vec<_> = slots.map(|slot| Change { slot, texts: texts(slot) }).collect();
                count += changes.len();
                Draft::new(&book.catalog, pairing, document, &changes)
            })?;
            match draft {
                Ok(draft) => drafts.extend(draft),
                Err(faults) => return Ok(Err(faults)),
            }
        }
        drafts.iter().try_for_each(Draft::save)?;
        Ok(Ok(count))
    }
}
