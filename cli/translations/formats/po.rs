//! gettext's PO and POT files.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;

use super::{CONTEXT, Entry, Flag, Plural, State, Table};
use crate::diagnostics::{Diagnostic, Source};
use crate::files;
use crate::translations::limits::MAX_PLURAL_FORMS;

/// A header and the comments above it lie within this many bytes of the start.
const HEAD_BYTES: usize = 32 << 10;

/// The start of a file, for a look at its header.
pub fn head(path: &Path) -> Result<Vec<u8>> {
    files::head(path, HEAD_BYTES)
}

/// The word that follows `label` in a header that has not been decoded.
pub fn header_word<'a>(head: &'a [u8], label: &str) -> Option<&'a str> {
    let rest = head[memmem::find(head, label.as_bytes())? + label.len()..].trim_ascii_start();
    let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_@".contains(byte)).count();
    str::from_utf8(&rest[..length]).ok().filter(|word| !word.is_empty())
}

/// The encoding that a file's header names.
pub fn charset(head: &[u8]) -> &'static Encoding {
    let content_type = memmem::find(head, b"\"Content-Type:").map_or(&[][..], |at| &head[at..]);
    let named = header_word(content_type, "charset=").and_then(|label| Encoding::for_label(label.as_bytes()));
    named.map_or(UTF_8, Encoding::output_encoding)
}

/// Turns bytes into text by the charset that they name.
pub fn decode(path: &Path, bytes: Vec<u8>) -> Result<Arc<Source>, Diagnostic> {
    let declared = charset(&bytes[..bytes.len().min(HEAD_BYTES)]);
    // An editor saved it as UTF-8 and left the header alone, so the game would show other letters.
    if declared != UTF_8
        && let Ok(text) = str::from_utf8(&bytes).map(|text| text.trim_start_matches('\u{feff}'))
        && !text.is_ascii()
    {
        let start = text.find("charset=").unwrap_or(0);
        let at = Source::new(path, text.to_owned()).at(start..start + "charset=".len());
        let message = format!("the header says {}, but the file is saved as Unicode", declared.name());
        let help = "write `charset=UTF-8`, and save the file as UTF-8".to_owned();
        return Err(Diagnostic::error("bad-encoding", at, message).help(help));
    }
    files::decode(path, bytes, declared)
}

/// The value of one field of a header's text.
pub fn header_field<'a>(header: &'a str, name: &str) -> Option<&'a str> {
    let mut fields = header.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
}

pub fn parse(source: &Arc<Source>) -> Parsed<Table<'_>> {
    let mut reader = Reader { source, text: &source.text, at: 0 };
    let mut table = Table::new(source, Vec::with_capacity(source.text.len() / 128));
    while let Some(entry) = reader.entry()? {
        if !entry.key.is_empty() {
            table.entries.push(entry);
        } else if entry.state != State::Obsolete {
            table.header.get_or_insert(entry);
        }
    }
    Ok(table)
}

type Parsed<T> = Result<T, Box<Diagnostic>>;

struct Reader<'a> {
    source: &'a Arc<Source>,
    text: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn line_end(&self) -> usize {
        memchr::memchr2(b'\n', b'\r', self.rest()).map_or(self.text.len(), |length| self.at + length)
    }

    fn fault(&self, span: Range<usize>, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error("po-syntax", self.source.at(span), message))
    }

    fn expected(&self, wanted: &str) -> Box<Diagnostic> {
        let message = match self.rest() {
            [] => format!("the file ends where {wanted} should be"),
            rest if rest.starts_with(b"<<<<<<<") => "a merge conflict is still in the file".to_owned(),
            [0, ..] | [_, 0, ..] => "the file holds zero bytes; save it as UTF-8".to_owned(),
            _ => format!("expected {wanted}"),
        };
        self.fault(self.at..self.line_end(), message)
    }

    /// Skips spaces, and within an obsolete entry the `#~` that starts each line.
    fn skip_blanks(&mut self, is_obsolete: bool) {
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\r' | b'\n', ..] => self.at += 1,
                rest @ [b'#', b'~', ..] if is_obsolete && starts_content(&rest[2..]) => self.at += 2,
                _ => return,
            }
        }
    }

    fn entry(&mut self) -> Parsed<Option<Entry<'a>>> {
        let mut entry = self.comments();
        if self.rest().is_empty() {
            return Ok(None);
        }
        let is_obsolete = entry.state == State::Obsolete;
        let context = self.field("msgctxt", is_obsolete)?;
        let (id, span) = self.field("msgid", is_obsolete)?.ok_or_else(|| self.expected("`msgid`"))?;
        entry.key = context.map_or(id.clone(), |(context, _)| format!("{context}{CONTEXT}{id}").into());
        entry.key_span = span;
        let Some((source, _)) = self.field("msgid_plural", is_obsolete)? else {
            (entry.text, entry.text_span) =
                self.field("msgstr", is_obsolete)?.ok_or_else(|| self.expected("`msgstr`"))?;
            return Ok(Some(entry));
        };
        let mut forms = Vec::new();
        while forms.len() < MAX_PLURAL_FORMS
            && let Some(form) = self.field(&format!("msgstr[{}]", forms.len()), is_obsolete)?
        {
            forms.push(form);
        }
        let (Some((text, first)), Some((_, last))) = (forms.first(), forms.last()) else {
            return Err(self.expected("`msgstr[0]`"));
        };
        (entry.text, entry.text_span) = (text.clone(), first.start..last.end);
        entry.plural = Some(Box::new(Plural { source, forms }));
        Ok(Some(entry))
    }

    /// Reads up to an entry's first keyword.
    fn comments(&mut self) -> Entry<'a> {
        self.skip_blanks(false);
        let mut entry = Entry { comments: self.at..self.at, ..Entry::default() };
        while let [b'#', rest @ ..] = self.rest() {
            let end = self.line_end();
            match rest {
                [b'~', rest @ ..] if starts_content(rest) => {
                    entry.state = State::Obsolete;
                    break;
                }
                [b',', ..] => self.text[self.at + 2..end].split(',').for_each(|flag| match flag.trim() {
                    "fuzzy" => entry.state = State::Fuzzy,
                    "c-format" => entry.flag = Flag::C,
                    "no-c-format" => entry.flag = Flag::NotC,
                    "kde-format" | "qt-format" | "kde-kuit-format" => entry.flag = Flag::Numbered,
                    _ => {}
                }),
                _ => {}
            }
            self.at = end;
            self.skip_blanks(false);
        }
        entry.comments.end = self.at;
        entry
    }

    /// The keyword's strings, joined, and the span from the keyword on. `None` if something else comes next.
    fn field(&mut self, keyword: &str, is_obsolete: bool) -> Parsed<Option<(Cow<'a, str>, Range<usize>)>> {
        self.skip_blanks(is_obsolete);
        let after = self.rest().strip_prefix(keyword.as_bytes());
        if after.is_none_or(|after| matches!(after.first(), Some(b'_' | b'['))) {
            return Ok(None);
        }
        let start = self.at;
        self.at += keyword.len();
        let (mut text, mut end) = (Cow::Borrowed(""), None);
        loop {
            self.skip_blanks(is_obsolete);
            if self.rest().first() != Some(&b'"') {
                // The `#~` of the next entry stays for it.
                self.at = end.ok_or_else(|| self.expected("text in straight double quotes"))?;
                return Ok(Some((text, start..self.at)));
            }
            self.string(&mut text)?;
            end = Some(self.at);
        }
    }

    /// Appends the string that starts here.
    fn string(&mut self, text: &mut Cow<'a, str>) -> Parsed<()> {
        let open = self.at;
        self.at += 1;
        loop {
            let length = memchr::memchr3(b'"', b'\\', b'\n', self.rest()).unwrap_or(self.rest().len());
            *text += &self.text[self.at..self.at + length];
            self.at += length;
            match self.rest() {
                [b'"', ..] => {
                    self.at += 1;
                    return Ok(());
                }
                [b'\\', ..] => self.escape(text.to_mut())?,
                _ => return Err(self.fault(open..self.at, "this string has no closing quote")),
            }
        }
    }

    fn escape(&mut self, text: &mut String) -> Parsed<()> {
        let start = self.at;
        let letter = match self.rest().get(1) {
            Some(b'n') => '\n',
            Some(b't') => '\t',
            Some(b'r') => '\r',
            Some(b'a') => '\u{7}',
            Some(b'b') => '\u{8}',
            Some(b'v') => '\u{b}',
            Some(b'f') => '\u{c}',
            Some(&letter @ (b'"' | b'\\' | b'\'' | b'?')) => letter.into(),
            _ => {
                // Numbered escapes give bytes, several of which may make one letter.
                let bytes: Vec<u8> = std::iter::from_fn(|| self.numbered_escape()).collect();
                let letters = str::from_utf8(&bytes).ok().filter(|letters| !letters.is_empty());
                let message = "this is not an escape that PO files have; write a backslash as `\\\\`";
                *text += letters.ok_or_else(|| self.fault(start..start + 2, message))?;
                return Ok(());
            }
        };
        text.push(letter);
        self.at += 2;
        Ok(())
    }

    fn numbered_escape(&mut self) -> Option<u8> {
        let (radix, prefix, most) = match self.rest() {
            [b'\\', b'x', ..] => (16, 2, 2),
            [b'\\', ..] => (8, 1, 3),
            _ => return None,
        };
        let digits = self.rest()[prefix..].iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix));
        let end = self.at + prefix + digits.count();
        u8::from_str_radix(&self.text[self.at + prefix..end], radix).ok().inspect(|_| self.at = end)
    }
}

/// Whether what follows a `#~` is part of an entry, and not a comment on one.
fn starts_content(rest: &[u8]) -> bool {
    let rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
    rest.starts_with(b"msg") || rest.starts_with(b"\"")
}
