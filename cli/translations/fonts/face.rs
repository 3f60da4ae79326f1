//! The letters of a TTF, OTF or BMFont file, and their widths.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

use crate::files;
use crate::translations::limits::MAX_FILE_BYTES;
use crate::translations::settings::FontSettings;

const DEFAULT_SIZE: f32 = 16.0;

/// All lengths are in pixels.
#[derive(Default)]
pub struct Face {
    pub advances: FxHashMap<u32, f32>,
    pub kerning: FxHashMap<(u32, u32), f32>,
    pub line_height: f32,
}

impl Face {
    pub fn read(FontSettings { file, size, .. }: &FontSettings) -> Result<Self> {
        let is_small = file.metadata().map_or(true, |about| about.len() <= MAX_FILE_BYTES);
        ensure!(is_small, "{} is larger than the limit of {} MiB", file.display(), MAX_FILE_BYTES >> 20);
        ensure!(size.is_none_or(|size| size > 0.0), "the size of {} must be above 0", file.display());
        let bytes = files::read_bytes(file)?;
        let face = match (FontRef::from_index(&bytes, 0), bytes.strip_prefix(b"BMF\x03")) {
            (Ok(font), _) => Some(Self::outline(&font, size.unwrap_or(DEFAULT_SIZE))),
            (_, Some(blocks)) => binary_bitmap(blocks).map(|(face, own)| face.scaled(own, *size)),
            _ => {
                let (face, own) = text_bitmap(&encoding_rs::UTF_8.decode(&bytes).0);
                Some(face.scaled(own, *size))
            }
        };
        face.filter(|face| !face.advances.is_empty())
            .with_context(|| format!("{} is not a TTF, OTF or BMFont file with letters in it", file.display()))
    }

    fn outline(font: &FontRef, size: f32) -> Self {
        let (size, location) = (Size::new(size), LocationRef::default());
        let (glyphs, metrics) = (font.glyph_metrics(size, location), font.metrics(size, location));
        let letters = font.charmap().mappings().filter(|(_, glyph)| glyph.to_u32() != 0);
        Self {
            advances: letters.map(|(letter, glyph)| (letter, glyphs.advance_width(glyph).unwrap_or(0.0))).collect(),
            kerning: FxHashMap::default(),
            line_height: metrics.ascent - metrics.descent + metrics.leading,
        }
    }

    /// A BMFont's own size is negative if it gives the height of letters rather than of cells.
    fn scaled(mut self, own: f32, wanted: Option<f32>) -> Self {
        let factor = wanted.filter(|_| own != 0.0).map_or(1.0, |wanted| wanted / own.abs());
        self.advances
            .values_mut()
            .chain(self.kerning.values_mut())
            .chain([&mut self.line_height])
            .for_each(|length| *length *= factor);
        self
    }
}

/// The text and XML forms, which have the same tags and attributes. Gives the font's own size too.
fn text_bitmap(text: &str) -> (Face, f32) {
    let (mut face, mut size) = (Face::default(), 0.0);
    let separator = if text.trim_start().starts_with('<') { '<' } else { '\n' };
    for record in text.split(separator) {
        let number = |name: &str| -> Option<f32> {
            let value = record.split_whitespace().find_map(|field| field.strip_prefix(name)?.strip_prefix('='))?;
            value.trim_matches(['"', '\'', '/', '>']).parse().ok()
        };
        let letter = |name| number(name).filter(|&id| id >= 0.0).map(|id| id as u32);
        match record.split_whitespace().next() {
            Some("info") => size = number("size").unwrap_or(0.0),
            Some("common") => face.line_height = number("lineHeight").unwrap_or(0.0),
            Some("char") => face.advances.extend(letter("id").zip(number("xadvance"))),
            Some("kerning") => face.kerning.extend(letter("first").zip(letter("second")).zip(number("amount"))),
            _ => {}
        }
    }
    (face, size)
}

/// Version 3 of the binary form. `None` if it is cut short.
fn binary_bitmap(mut blocks: &[u8]) -> Option<(Face, f32)> {
    let short = |bytes: &[u8], at: usize| Some(f32::from(i16::from_le_bytes(*bytes.get(at..)?.first_chunk()?)));
    let long = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let (mut face, mut size) = (Face::default(), 0.0);
    while let Some((kind, rest)) = blocks.split_first() {
        let (block, rest) = rest.get(4..)?.split_at_checked(long(rest, 0)? as usize)?;
        match kind {
            1 => size = short(block, 0)?,
            2 => face.line_height = short(block, 0)?,
            4 => face.advances.extend(block.chunks(20).filter_map(|letter| long(letter, 0).zip(short(letter, 16)))),
            5 => face
                .kerning
                .extend(block.chunks(10).filter_map(|pair| long(pair, 0).zip(long(pair, 4)).zip(short(pair, 8)))),
            _ => {}
        }
        blocks = rest;
    }
    Some((face, size))
}
