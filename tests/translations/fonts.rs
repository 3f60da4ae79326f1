//! Letters and widths, in fonts that the tests build: `a` to `z`, each 10 pixels wide, in rows of 16.

use crate::Report;
use crate::support::Folder;

fn text_bitmap() -> Vec<u8> {
    let letters = ('a'..='z').chain([' ']).map(|letter| format!("char id={} x=0 xadvance=10\r\n", letter as u32));
    format!("info face=\"A B\" size=16\r\ncommon lineHeight=16\r\n{}", letters.collect::<String>()).into()
}

fn xml_bitmap() -> Vec<u8> {
    let letters = ('a'..='z').chain([' ']).map(|letter| format!("<char id=\"{}\" xadvance=\"10\"/>", letter as u32));
    format!(
        "<font><info size=\"-16\"/><common lineHeight=\"16\"/><chars>{}</chars></font>",
        letters.collect::<String>()
    )
    .into()
}

fn binary_bitmap() -> Vec<u8> {
    let block = |kind: u8, bytes: &[u8]| [&[kind][..], &(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let letters: Vec<u8> =
        (b'a'..=b'z').chain([b' ']).flat_map(|letter| [&[letter][..], &[0; 15], &[10, 0, 0, 0]].concat()).collect();
    [b"BMF\x03".to_vec(), block(1, &[16, 0]), block(2, &[16, 0]), block(4, &letters)].concat()
}

/// Only the tables that hold letters and metrics, at 16 units to the em.
fn true_type() -> Vec<u8> {
    let words = |length: usize, set: &[(usize, u16)]| -> Vec<u16> {
        (0..length).map(|index| set.iter().find(|(at, _)| *at == index).map_or(0, |&(_, word)| word)).collect()
    };
    let tables = [
        (b"cmap", vec![0, 1, 3, 10, 0, 12, 12, 0, 0, 40, 0, 0, 0, 2, 0, 32, 0, 32, 0, 1, 0, 97, 0, 122, 0, 2]),
        (b"head", words(28, &[(0, 1), (9, 16)])),
        (b"hhea", words(18, &[(0, 1), (2, 16), (17, 28)])),
        (b"hmtx", [10, 0].repeat(28)),
        (b"maxp", vec![0, 0x5000, 28, 0]),
    ];
    let (mut font, mut offset) = (vec![1, 0, 5, 0, 0, 0], 12 + 16 * 5);
    for (tag, table) in &tables {
        let length = table.len() as u16 * 2;
        font.extend([
            u16::from_be_bytes([tag[0], tag[1]]),
            u16::from_be_bytes([tag[2], tag[3]]),
            0,
            0,
            0,
            offset,
            0,
            length,
        ]);
        offset += length;
    }
    font.into_iter().chain(tables.into_iter().flat_map(|(_, table)| table)).flat_map(u16::to_be_bytes).collect()
}

fn game(font: &[u8]) -> Folder {
    let folder = Folder::with(&[
        ("en.json", r#"{"menu.go": "[b]go[/b] %D1", "talk.hi": "hi you"}"#),
        ("de.json", r#"{"menu.go": "[b]los jetzt[/b] %D1", "talk.hi": "grüß dich mein guter"}"#),
    ]);
    folder.write("font", font);
    folder
}

#[test]
fn every_kind_of_font_gives_the_same_faults() {
    for font in [text_bitmap(), xml_bitmap(), binary_bitmap(), true_type()] {
        let report = Report::of(&game(&font), &["--font", "font", "--box", "menu.*=80", "--box", "talk.*=90x20"]);
        let expected = [
            "de.json:1 `menu.go` in de is 90 pixels wide, but its box is 80",
            "de.json:1 no font has `ü` (U+00FC), `ß` (U+00DF), which de first uses in `talk.hi`",
            "de.json:1 `talk.hi` in de takes 3 rows, 48 pixels, but its box is 20 high",
        ];
        assert_eq!(report.messages(), expected);
    }
}

#[test]
fn fonts_have_sizes_and_languages_and_back_each_other_up() {
    let folder = game(&true_type());
    folder.write("more.fnt", "char id=252 xadvance=9\nchar id=223 xadvance=9");
    assert_eq!(Report::of(&folder, &["--font", "font", "--font", "de=more.fnt"]).codes(), [""; 0]);
    assert_eq!(Report::of(&folder, &["--font", "font", "--font", "fr=more.fnt"]).codes(), ["missing-glyph"]);
    assert_eq!(Report::of(&folder, &["--font", "en=font", "--box", "60"]).codes(), [""; 0]);
    assert_eq!(
        Report::of(&folder, &["--font", "en=font", "--box", "60", "--font-size", "20"]).codes(),
        ["text-overflow"]
    );
    folder.run(&["translations", "--font", "en.json"]).expect(2);
    folder.run(&["translations", "--box", "60"]).expect(2);
}
