//! Whether a translation keeps its source's tags, and closes what it opens.

use super::scan::{Kind, Role, Token};
use super::{Rules, Scanned, Slip, listed};
use crate::translations::settings::Syntax;

/// Tags that translators add and drop to make text fit.
const LAYOUT: &[&str] = &["br", "wbr", "nobr", "nl"];
/// Tags that every renderer has, so that adding a pair breaks nothing.
const STYLES: &[&str] = &["b", "i", "u", "s", "em", "strong", "p", "small", "sup", "sub"];
/// Tags whose argument may differ in each language.
const LOCAL_ARGUMENTS: &[&str] = &["a", "url", "hint", "abbr", "size", "font", "font_size", "ruby", "tooltip", "ref"];

struct Tag<'a> {
    /// As [`identity`] gives it.
    id: String,
    role: Role,
    argument: &'a str,
    written: &'a str,
}

impl Tag<'_> {
    fn is_among(&self, names: &[&str]) -> bool {
        names.contains(&&self.id[1..])
    }

    /// The argument without the quotes, spaces and case that do not matter.
    fn plain_argument(&self) -> String {
        self.argument.replace(['"', '\'', ' ', '='], "").to_lowercase()
    }
}

/// The tag's bracket and name, in lower case.
pub fn identity(line: &Scanned, token: &Token) -> String {
    let name = if let Kind::Tag { name, .. } = token.kind { name } else { "" };
    [&line.written(token)[..1], name].concat().to_ascii_lowercase()
}

/// The tag that a token shaped like one stands for, unless it is prose.
fn tag<'a>(rules: &Rules, line: &Scanned<'a>, token: &Token<'a>) -> Option<Tag<'a>> {
    let Kind::Tag { name, role, argument } = token.kind else { return None };
    let mut tag = Tag { id: identity(line, token), role, argument, written: line.written(token) };
    let is_paired = |id: &str| {
        let mut closers = line.tokens.iter().filter(|other| matches!(other.kind, Kind::Tag { role: Role::Close, .. }));
        // `[S]` is a key on the keyboard, even in a game that has `[s]`.
        let is_spelt_so = !name.contains(char::is_uppercase) || rules.known_tags.contains(line.written(token));
        is_spelt_so && rules.paired_tags.contains(id) || closers.any(|closer| identity(line, closer) == id)
    };
    if role != Role::Open
        || argument.trim_end_matches('=').contains('=')
        || argument.starts_with('#')
        || tag.is_among(LAYOUT)
    {
        return Some(tag);
    }
    // `<color_red>` is closed by `</color>`.
    if let Some(length) = name.find('_').filter(|&length| !is_paired(&tag.id) && is_paired(&tag.id[..=length])) {
        tag.id.truncate(length + 1);
        return Some(Tag { argument: &name[length..], ..tag });
    }
    // Unreal closes every tag with `</>`.
    (argument.is_empty() && is_paired(&tag.id) || tag.id.starts_with('<') && line.text.contains("</>")).then_some(tag)
}

pub fn is_markup<'a>(rules: &Rules, line: &Scanned<'a>, token: &Token<'a>) -> bool {
    tag(rules, line, token).is_some()
}

fn tags<'a>(rules: &Rules, line: &Scanned<'a>) -> Vec<Tag<'a>> {
    line.tokens.iter().filter_map(|token| tag(rules, line, token)).filter(|tag| !tag.is_among(LAYOUT)).collect()
}

/// How the tags first fail to nest. Those that are `unpaired` need no partner.
fn misnesting(tags: &[Tag], unpaired: impl Fn(&Tag) -> bool) -> Option<String> {
    let mut open: Vec<&Tag> = Vec::new();
    for tag in tags.iter().filter(|tag| !unpaired(tag)) {
        match (tag.role, open.last()) {
            (Role::Alone, _) => {}
            (Role::Open, _) => open.push(tag),
            (Role::Close, Some(last)) if last.id == tag.id || tag.id.len() == 1 => _ = open.pop(),
            (Role::Close, Some(last)) => {
                return Some(format!("has `{}` while `{}` is still open", tag.written, last.written));
            }
            (Role::Close, None) => return Some(format!("has `{}` with nothing to close", tag.written)),
        }
    }
    open.last().map(|last| format!("never closes `{}`", last.written))
}

pub fn compare_tags(rules: &Rules, source: &Scanned, sibling: Option<&Scanned>, line: &Scanned) -> Option<Slip> {
    let (wanted, found) = (tags(rules, source), tags(rules, line));
    if wanted.iter().map(|tag| tag.written).eq(found.iter().map(|tag| tag.written)) {
        return None;
    }
    let siblings = sibling.map(|sibling| tags(rules, sibling)).unwrap_or_default();
    let known = || wanted.iter().chain(&siblings);
    let opens = |tag: &&Tag| tag.role != Role::Close;
    let written = |tags: &[&Tag]| listed(tags.iter().map(|tag| tag.written));

    let closes = |id: &str| wanted.iter().any(|tag| tag.role == Role::Close && (tag.id == id || tag.id.len() == 1));
    let unpaired = |tag: &Tag| !closes(&tag.id) && wanted.iter().any(|other| other.id == tag.id);
    if let Some(complaint) = misnesting(&found, unpaired).filter(|_| misnesting(&wanted, unpaired).is_none()) {
        return Some(Slip::error("bad-markup", complaint));
    }
    let stands_for = |tag: &Tag, model: &Tag| {
        // Attributes such as `alt` hold words to translate, and placeholders have their own check.
        let is_free = tag.is_among(LOCAL_ARGUMENTS) || model.argument.trim().contains([' ', '%', '{']);
        tag.id == model.id && (is_free || tag.plain_argument() == model.plain_argument())
    };
    let added: Vec<_> =
        found.iter().filter(opens).filter(|tag| !known().filter(opens).any(|model| stands_for(tag, model))).collect();
    let lacking: Vec<_> = wanted
        .iter()
        .filter(opens)
        .filter(|model| !found.iter().filter(opens).any(|tag| stands_for(tag, model)))
        .collect();
    let complaint = match (&added[..], &lacking[..]) {
        ([], []) => return None,
        ([], _) => format!("lacks {}", written(&lacking)),
        (_, []) => format!("adds {}, which the source lacks", written(&added)),
        _ => format!("has {} where the source has {}", written(&added), written(&lacking)),
    };
    // Another of the game's own styles changes the look and breaks nothing. Numbered tags mean nothing outside
    // their line.
    let is_style = |tag: &&Tag| {
        let is_numbered = tag.id[1..].parse::<u32>().is_ok();
        tag.argument.is_empty() && tag.is_among(STYLES) || rules.known_tags.contains(tag.written) && !is_numbered
    };
    let is_restyled = added.iter().all(is_style) && lacking.iter().all(is_style) && added.len() >= lacking.len();
    Some(if is_restyled { Slip::warning("bad-markup", complaint) } else { Slip::error("bad-markup", complaint) })
}

/// A lone brace breaks a highlight, and stops most formatters.
pub fn compare_braces(rules: &Rules, source: &Scanned, line: &Scanned) -> Option<Slip> {
    let lone = |text: &str| {
        let depth = text.bytes().try_fold(0_usize, |depth, byte| match byte {
            b'{' => Some(depth + 1),
            b'}' => depth.checked_sub(1),
            _ => Some(depth),
        });
        depth.map_or(Some("has a `}` with nothing to close"), |depth| (depth > 0).then_some("never closes a `{`"))
    };
    let has_placeholder =
        |token: &Token| matches!(token.kind, Kind::Placeholder { .. }) && source.written(token).contains('{');
    let code = if rules.syntaxes.has(Syntax::Highlight) {
        "bad-markup"
    } else {
        source.tokens.iter().any(has_placeholder).then_some("bad-placeholder")?
    };
    lone(line.text).filter(|_| lone(source.text).is_none()).map(|complaint| Slip::error(code, complaint.to_owned()))
}
