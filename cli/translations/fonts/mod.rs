//! Whether the game's fonts can draw each line, and whether it fits its box.

mod face;

use anyhow::{Context, Result, ensure};
use globset::{Glob, GlobMatcher};
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthChar;

use self::face::Face;
use super::language;
use super::lines::shown;
use super::settings::{Settings, TextBox};
use super::syntax::Rules;
use crate::diagnostics::{Diagnostic, Location};

/// How many absent letters one message spells out.
const LETTERS_SHOWN: usize = 12;

pub struct Fonts {
    /// Each with the languages that it serves.
    faces: Vec<(Face, Vec<String>)>,
    boxes: Vec<(GlobMatcher, TextBox)>,
}

impl Fonts {
    pub fn load(settings: &Settings) -> Result<Self> {
        ensure!(settings.boxes.is_empty() || !settings.fonts.is_empty(), "a box needs a font to measure its lines in");
        let faces = settings.fonts.iter().map(|font| Ok((Face::read(font)?, font.languages.clone())));
        let boxes = settings.boxes.iter().map(|text_box| {
            let glob = Glob::new(text_box.keys.as_deref().unwrap_or("*")).context("bad keys for a box")?;
            Ok((glob.compile_matcher(), text_box.clone()))
        });
        Ok(Self { faces: faces.collect::<Result<_>>()?, boxes: boxes.collect::<Result<_>>()? })
    }

    /// `None` if no font serves the language.
    pub fn typesetter<'a>(&'a self, language: &'a str, rules: &'a Rules) -> Option<Typesetter<'a>> {
        let serves =
            |names: &[String]| names.is_empty() || names.iter().any(|name| language::stands_for(name, language));
        let faces: Vec<_> = self.faces.iter().filter(|(_, names)| serves(names)).map(|(face, _)| face).collect();
        faces.first()?;
        Some(Typesetter {
            language,
            rules,
            faces,
            boxes: &self.boxes,
            reported: FxHashSet::default(),
            faults: Vec::new(),
        })
    }
}

/// Sets one file's lines.
pub struct Typesetter<'a> {
    language: &'a str,
    rules: &'a Rules,
    faces: Vec<&'a Face>,
    boxes: &'a [(GlobMatcher, TextBox)],
    /// A letter is reported where it first stands.
    reported: FxHashSet<char>,
    pub faults: Vec<Diagnostic>,
}

/// Controls, joiners and marks of direction, which renderers act on and do not draw.
fn is_invisible(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(letter, '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

impl Typesetter<'_> {
    pub fn set(&mut self, key: &str, text: &str, at: impl Fn() -> Location) {
        let breaks = ["<br>", "<br/>", "<br />", "[br]", "\\n"];
        let text = breaks
            .iter()
            .fold(text.to_owned(), |text, mark| if text.contains(mark) { text.replace(mark, "\n") } else { text });
        let prose: String = self.rules.prose(&text).into_iter().map(|part| &text[part]).collect();
        let is_absent = |&letter: &char| {
            letter != ' '
                && !is_invisible(letter)
                && self.faces.iter().all(|face| !face.advances.contains_key(&letter.into()))
        };
        let absent: Vec<_> = prose.chars().filter(is_absent).filter(|&letter| self.reported.insert(letter)).collect();
        let language = self.language;
        if !absent.is_empty() {
            let named =
                absent.iter().take(LETTERS_SHOWN).map(|&letter| format!("`{letter}` (U+{:04X})", u32::from(letter)));
            let rest: String = absent.iter().skip(LETTERS_SHOWN).collect();
            let letters: Vec<_> = named.chain((!rest.is_empty()).then(|| format!("`{rest}`"))).collect();
            let message = format!("no font has {}, which {language} first uses in {}", letters.join(", "), shown(key));
            self.faults.push(Diagnostic::error("missing-glyph", at(), message));
        }
        if let Some((_, text_box)) = self.boxes.iter().find(|(keys, _)| keys.is_match(key))
            && !self.rules.has_branches(&text)
            && let Some(excess) = self.overflow(&prose, text_box)
        {
            let message = format!("{} in {language} {excess}", shown(key));
            self.faults.push(Diagnostic::warning("text-overflow", at(), message));
        }
    }

    fn width(&self, text: &str) -> f32 {
        let mut last = 0;
        let advance = |letter: char| {
            let pair = (std::mem::replace(&mut last, letter.into()), letter.into());
            let face = self.faces.iter().find(|face| face.advances.contains_key(&pair.1))?;
            Some(face.advances[&pair.1] + face.kerning.get(&pair).unwrap_or(&0.0))
        };
        text.chars().filter(|&letter| !is_invisible(letter)).filter_map(advance).sum()
    }

    fn overflow(&self, text: &str, &TextBox { width, height, .. }: &TextBox) -> Option<String> {
        let (mut rows, mut widest) = (0_u32, 0.0_f32);
        for paragraph in text.trim_end().split('\n') {
            let mut used = 0.0;
            rows += 1;
            // Chinese and Japanese break between any two letters.
            let may_break = |letter: char| {
                height.is_some() && (matches!(letter, ' ' | '-' | '\u{200b}') || letter.width() == Some(2))
            };
            for word in paragraph.split_inclusive(may_break) {
                let inked = self.width(word.trim_end());
                if used > 0.0 && used + inked > width as f32 {
                    (rows, used) = (rows + 1, 0.0);
                }
                widest = widest.max(used + inked);
                used += self.width(word);
            }
        }
        let tall = (rows as f32 * self.faces[0].line_height).round() as u32;
        match height {
            _ if widest.round() as u32 > width => Some(format!("is {widest:.0} pixels wide, but its box is {width}")),
            Some(height) if tall > height => {
                Some(format!("takes {rows} rows, {tall} pixels, but its box is {height} high"))
            }
            _ => None,
        }
    }
}
