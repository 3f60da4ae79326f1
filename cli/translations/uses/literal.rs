//! The value of a string as each programming language reads it.

use super::lexer::{Quoting, Tongue};

/// `body` is what stands between the quotes. `None` if it has an escape that cannot be resolved.
pub fn value(body: &str, tongue: Tongue, quoting: &Quoting) -> Option<String> {
    let mut body = body.replace("\r\n", "\n");
    match tongue {
        Tongue::Java | Tongue::CSharp if quoting.closer.len() >= 3 => body = unindent(&body, tongue),
        Tongue::CSharp if quoting.is_raw => body = body.replace("\"\"", "\""),
        Tongue::Lua if quoting.is_raw && body.starts_with('\n') => _ = body.remove(0),
        _ => {}
    }
    if quoting.hole == Some("{") {
        body = body.replace("{{", "{").replace("}}", "}");
    }
    if quoting.is_raw { Some(body) } else { unescape(&body, tongue) }
}

/// Java's text blocks and C#'s raw strings lose their first line break and their margin.
fn unindent(body: &str, tongue: Tongue) -> String {
    let Some((_, body)) = body.split_once('\n') else { return body.to_owned() };
    let mut lines: Vec<_> = body.split('\n').collect();
    let indent = |line: &&str| line.len() - line.trim_ascii_start().len();
    let margin = lines.iter().filter(|line| !line.trim().is_empty()).chain(lines.last()).map(indent).min().unwrap_or(0);
    if tongue == Tongue::CSharp {
        lines.pop();
    }
    let lines = lines.iter().map(|line| line.get(margin..).unwrap_or_default());
    lines.map(|line| if tongue == Tongue::Java { line.trim_end() } else { line }).collect::<Vec<_>>().join("\n")
}

/// Takes up to `most` digits off the front of `text`.
fn number(text: &mut &str, radix: u32, most: usize) -> Option<u32> {
    let (digits, rest) = text.split_at(text.chars().take(most).take_while(|digit| digit.is_digit(radix)).count());
    *text = rest;
    u32::from_str_radix(digits, radix).ok()
}

fn unescape(mut rest: &str, tongue: Tongue) -> Option<String> {
    // Lua's escapes give bytes, several of which may make one letter.
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let letter = escape.chars().next()?;
        rest = &escape[letter.len_utf8()..];
        let code = match (letter, tongue) {
            ('n', _) | ('\n', Tongue::Lua) => 0x0A,
            ('t', _) => 0x09,
            ('r', _) => 0x0D,
            ('b', _) => 0x08,
            ('f', _) => 0x0C,
            ('v', _) => 0x0B,
            ('a', Tongue::CSharp | Tongue::GdScript | Tongue::Lua | Tongue::Python) => 0x07,
            ('s', Tongue::Java) => 0x20,
            ('z', Tongue::Lua) | ('\n', Tongue::Rust) => {
                rest = rest.trim_start();
                continue;
            }
            ('\n', _) => continue,
            ('x' | '0'..='9', Tongue::Lua) => {
                let (radix, digits);
                (rest, radix, digits) = if letter == 'x' { (rest, 16, 2) } else { (escape, 10, 3) };
                bytes.push(number(&mut rest, radix, digits)?.try_into().ok()?);
                continue;
            }
            ('x', _) => number(&mut rest, 16, if tongue == Tongue::CSharp { 4 } else { 2 })?,
            ('0', Tongue::CSharp | Tongue::Rust) => 0,
            ('0'..='7', _) => {
                rest = escape;
                number(&mut rest, 8, 3)?
            }
            ('U', _) => number(&mut rest, 16, if tongue == Tongue::GdScript { 6 } else { 8 })?,
            ('u', _) => unicode(&mut rest)?,
            ('N', Tongue::Python) => return None,
            ('\\' | '"' | '\'', _) => letter.into(),
            (_, Tongue::Python) => {
                rest = escape;
                '\\'.into()
            }
            _ => letter.into(),
        };
        bytes.extend(char::from_u32(code)?.encode_utf8(&mut [0; 4]).bytes());
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).ok()
}

/// What follows `\u`: digits in braces, or four that may be half of a surrogate pair.
fn unicode(rest: &mut &str) -> Option<u32> {
    if let Some(braced) = rest.strip_prefix('{') {
        let (digits, after) = braced.split_once('}')?;
        *rest = after;
        return u32::from_str_radix(digits, 16).ok();
    }
    let first = number(rest, 16, 4)?;
    if char::from_u32(first).is_some() {
        return Some(first);
    }
    *rest = rest.strip_prefix("\\u")?;
    char::decode_utf16([first as u16, number(rest, 16, 4)? as u16]).next()?.ok().map(u32::from)
}
