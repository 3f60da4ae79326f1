//! Recognises languages in the names of files, folders and columns.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Each language's code, then the other names that games give it.
const NAMES: &str = "\
    af afrikaans; am amharic; an aragonese; ar arabic ara العربية; as assamese; ast asturian; \
    az azerbaijani; ba bashkir; be belarusian беларуская; bg bulgarian български; bn bengali; \
    bo tibetan; breton; bs bosnian; ca catalan català; ceb cebuano; ckb; co corsican; \
    cs czech cz ces cze čeština; csb kashubian; cv chuvash; cy welsh; da danish dk dansk; \
    de german ger deu deutsch; dsb; dz; el greek gr ελληνικά; en english eng; eo esperanto; \
    es spanish spa esp español espanol latam; et estonian eesti; eu basque; fa persian farsi; fi finnish suomi; \
    fil filipino; fo faroese; fr french fra fre français francais; fur friulian; fy frisian; ga irish; \
    gd gaelic; gl galician galego; gu gujarati; ha hausa; haw hawaiian; he hebrew iw עברית; hi hindi; \
    hr croatian hrvatski; hsb; ht; hu hungarian hun magyar; hy armenian; ia interlingua; id indonesian; ie; \
    ig igbo; is icelandic; it italian ita italiano; ja japanese jp jpn 日本語; jbo lojban; jv javanese; \
    ka georgian; kab kabyle; kk kazakh; km khmer; kn kannada; ko korean kr kor koreana 한국어; ku kurdish; \
    kw cornish; ky kyrgyz; la latin; lb luxembourgish; lo lao; lt lithuanian; lv latvian; mai; mg malagasy; \
    mi maori; mk macedonian; ml malayalam; mn mongolian; mr marathi; ms malay; mt maltese; my burmese; nb bokmal; \
    nds; ne nepali; nl dutch nld nederlands; nn nynorsk; no norwegian norsk; oc occitan; or odia; pa punjabi; \
    pl polish pol polski; ps pashto; pt portuguese por português portugues brazilian; qps; qu quechua; \
    rm romansh; ro romanian română; ru russian rus русский; rw; sa sanskrit; sc sardinian; sco scots; \
    sd sindhi; si sinhala; sk slovak; sl slovenian slovene; so somali; sq albanian; sr serbian српски; \
    su sundanese; sv swedish swe svenska; sw swahili; szl silesian; ta tamil; te telugu; tg tajik; \
    th thai ไทย; tk turkmen; tl tagalog; tlh klingon; tok; tr turkish tur türkçe; tt tatar; ug uyghur; \
    uk ukrainian ua ukr українська; ur urdu; uz uzbek; vi vietnamese vn; wa walloon; xh xhosa; \
    yi yiddish; yo yoruba; yue cantonese; \
    zh chinese cn tw zho chs cht schinese tchinese 中文 简体中文 繁體中文; zu zulu; und br se pseudo";

/// Whether a word narrows a language down, as a region's two letters or three digits do.
fn is_variant(word: &str) -> bool {
    matches!(word, "hans" | "hant" | "latn" | "cyrl" | "arab" | "latin" | "cyrillic" | "simplified" | "traditional")
        || matches!(word, "brazil" | "brazilian" | "portugal" | "european" | "spain" | "mexico" | "valencia")
        || matches!(word, "america" | "american" | "british" | "latam" | "ploc")
}

/// What a file of source lines is called when it is not named after its language.
const SOURCE_NAMES: &[&str] = &["default", "base", "source", "template", "original"];

static CODES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let names = |row: &'static str| {
        let code = row.split_whitespace().next().unwrap_or_default();
        row.split_whitespace().map(move |name| (name, code))
    };
    NAMES.split(';').flat_map(names).collect()
});

/// The code of the language that `name` stands for: `pt` for `pt_BR`, `ptBR` or `Portuguese (Brazil)`.
/// It is `und` for a name that games use for several languages.
pub fn code(name: &str) -> Option<&'static str> {
    let lower = name.to_lowercase();
    let narrows = |word: &str| {
        is_variant(word)
            || word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_lowercase())
            || word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_digit())
    };
    let unmodified = lower.split('@').next()?;
    let mut words = unmodified.split(['-', '_', ' ', '(', ')']).filter(|word| !word.is_empty()).peekable();
    let first = words.next()?;
    let code = match CODES.get(first) {
        // As in `Brazilian Portuguese`.
        _ if is_variant(first) && words.peek().is_some_and(|next| CODES.contains_key(next)) => &CODES[words.next()?],
        Some(code) => code,
        None => {
            // Run together, as in `zhhans` and `ptBR`. Without its capitals, `item` would be Italian.
            let (head, tail) = first.split_at_checked(2)?;
            let has_region =
                name.len() == 4 && name.bytes().map(|b| b.is_ascii_uppercase()).eq([false, false, true, true]);
            let is_common = ["ptbr", "ptpt", "zhcn", "zhtw", "enus", "engb"].contains(&first);
            CODES.get(head).filter(|_| has_region || is_common || is_variant(tail))?
        }
    };
    words.all(narrows).then_some(code)
}

/// The tag to use in place of a name such as `French`, `jp` or `Brazilian Portuguese`. `None` if it is a tag already.
pub fn tag_for(name: &str) -> Option<&'static str> {
    let (code, lower) = (code(name).filter(|&code| code != "und")?, name.to_lowercase());
    let first = lower.split(['-', '_', ' ', '(', '@']).next()?;
    let is_run_together = !CODES.contains_key(first) && !is_variant(first);
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    match code {
        _ if first == code || is_run_together => None,
        "pt" if has(&["br"]) => Some("pt-BR"),
        "zh" if has(&["trad", "tchinese", "hant", "cht", "tw", "繁"]) => Some("zh-Hant"),
        "zh" => Some("zh-Hans"),
        _ => Some(code),
    }
}

/// A tag with its language in lower case: `pt-BR` for `PT-BR`. Any other name stays as it is.
pub fn with_small_code(name: &str) -> String {
    let code = code(name).filter(|_| tag_for(name).is_none());
    match code.and_then(|code| Some((code, name.split_at_checked(code.len())?))) {
        Some((code, (typed, rest))) if typed.eq_ignore_ascii_case(code) => [code, rest].concat(),
        _ => name.to_owned(),
    }
}

/// Whether two names are one but for case and separators.
pub fn same_name(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    letters(a) == letters(b)
}

/// Whether the user's `wanted` stands for `name`: the same name, or the bare language of it.
pub fn stands_for(wanted: &str, name: &str) -> bool {
    same_name(wanted, name) || CODES.get(wanted.to_lowercase().as_str()).is_some_and(|&bare| code(name) == Some(bare))
}

/// The names that the user's `wanted` picks: its exact match, or else its variants.
pub fn pick<'a>(wanted: &str, names: impl Iterator<Item = &'a str> + Clone) -> Vec<&'a str> {
    let exact: Vec<_> = names.clone().filter(|name| same_name(wanted, name)).collect();
    if exact.is_empty() { names.filter(|name| stands_for(wanted, name)).collect() } else { exact }
}

/// The language that the game is written in.
#[derive(Clone, Copy)]
pub struct SourceLanguage<'a>(pub &'a str);

impl SourceLanguage<'_> {
    /// How surely `name` is the source, lowest first, or `None` if it is another language.
    pub fn rank(self, name: &str) -> Option<u8> {
        let is_bare = CODES.contains_key(name.to_lowercase().as_str());
        match stands_for(self.0, name) {
            _ if same_name(self.0, name) => Some(0),
            true if is_bare => Some(1),
            true if same_name(name, "en-US") => Some(2),
            _ if SOURCE_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name)) => Some(3),
            true if !same_name(name, PSEUDO) => Some(VARIANT),
            _ => None,
        }
    }

    /// The index of the source among `names`.
    pub fn find<'n>(self, names: impl Iterator<Item = &'n str>) -> Option<usize> {
        names.enumerate().filter_map(|(index, name)| Some((self.rank(name)?, index))).min().map(|(_, index)| index)
    }

    /// Whether `name` is this or any other language.
    pub fn recognises(self, name: &str) -> bool {
        code(name).is_some() || same_name(self.0, name)
    }
}

/// The rank of a regional variant of the source language.
pub const VARIANT: u8 = 4;

/// The usual tag of a test language.
pub const PSEUDO: &str = "en-XA";
