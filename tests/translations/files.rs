//! Which files are languages, and the ways in which people save them.

use crate::support::Folder;
use crate::{Report, TWO_FORMS, po};

const ENGLISH: &str = r#"{"a": "Attack", "b": "Block"}"#;
const HALF: &str = r#"{"a": "Angriff"}"#;

#[test]
fn languages_are_named_by_file_or_folder() {
    let layouts = [
        ("en.json", "pt-BR.json", "pt-BR"),
        ("English.json", "Deutsch.json", "Deutsch"),
        ("data/ui_en_US.json", "data/ui_zh_Hant.json", "zh_Hant"),
        ("en.ui.json", "de.ui.json", "de"),
        ("text/en/it.json", "text/de/it.json", "de"),
        ("i18n/default.json", "i18n/schinese.json", "schinese"),
        ("en.json", "pirate.json", "pirate"),
    ];
    for (source, translation, language) in layouts {
        let report = Report::with(&[(source, ENGLISH), (translation, HALF)]);
        assert_eq!((report.languages(), report.counts(language, ["total", "missing"])), (vec![language], [2, 1]));
    }
}

#[test]
fn a_games_other_files_are_left_alone() {
    let report = Report::with(&[
        ("en.json", ENGLISH),
        ("de.json", ENGLISH),
        ("package.json", r#"{"name": "game"}"#),
        ("broken.json", "{"),
        ("art/walk_ne.json", r#"{"frames": "a"}"#),
        ("art/walk_sw.json", r#"{"speed": "b"}"#),
        ("units.csv", "id,name,hp,mp,en\n1,Orc,5,2,1,stray"),
        ("node_modules/x/en.json", ENGLISH),
        ("node_modules/x/fr.json", HALF),
    ]);
    assert_eq!((report.languages(), report.codes()), (vec!["de"], vec![]));
    Folder::with(&[("package.json", "{}")]).run(&["translations"]).expect(2);
}

#[test]
fn a_language_without_one_of_the_files_lacks_its_lines() {
    let report =
        Report::with(&[("en/a.json", ENGLISH), ("en/b.json", HALF), ("de/a.json", ENGLISH), ("de/old.json", HALF)]);
    assert_eq!(report.counts("de", ["total", "missing", "unused"]), [3, 1, 1]);
}

#[test]
fn one_broken_file_does_not_hide_the_others() {
    let folder = Folder::with(&[("en.json", ENGLISH), ("de.json", HALF), ("fr.json", r#"{"a": "x" "b": "y"}"#)]);
    folder.write("es.json", b"{\"a\": \"Ataque\", \"b\": \"Protecci\xF3n\"}");
    let report = Report::of(&folder, &[]);
    assert_eq!(report.codes(), ["missing-line", "bad-encoding", "json-syntax"]);
    assert_eq!(report.counts("de", ["translated"]), [1]);
    assert_eq!(report.0["languages"]["fr"]["files"][0]["readable"], false);

    let report = Report::with(&[("en.json", "{"), ("de.json", HALF), ("fr.json", ENGLISH)]);
    assert_eq!(report.codes(), ["json-syntax", "missing-line"]);
}

#[test]
fn json_may_have_comments_lists_a_wrapper_and_any_unicode_encoding() {
    let folder = Folder::with(&[("en.json", r#"{"en": {"a": "Attack", "tips": ["One", "Two"]}}"#)]);
    let german = "\u{feff}{ // ours\r\n\"de\": {\"a\": \"Angriff\", \"tips\": [\"Eins\", null],}}";
    for bytes in [german.as_bytes().to_vec(), german.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        folder.write("de.json", bytes);
        assert_eq!(Report::of(&folder, &[]).messages(), ["en.json:1 de lacks `tips.1`"]);
    }
}

#[test]
fn a_po_file_is_read_in_the_charset_that_it_names() {
    let text = po(TWO_FORMS, "msgid \"Hit %s\"\nmsgstr \"Удар %с\"").replace("UTF-8", "KOI8-R");
    let folder = Folder::with(&[]);
    folder.write("ru.po", encoding_rs::KOI8_R.encode(&text).0);
    assert_eq!(
        Report::of(&folder, &[]).messages(),
        ["ru.po:7 `Hit %s` in ru lacks `%s` (the letter in `%с` is U+0441, not a Latin one)"]
    );
    folder.write("ru.po", &text);
    assert_eq!(Report::of(&folder, &[]).codes(), ["bad-encoding"]);

    // The second byte of 表 is a backslash.
    let text = po(TWO_FORMS, "msgid \"Table\"\nmsgstr \"表\"").replace("UTF-8", "Shift_JIS");
    let folder = Folder::with(&[]);
    folder
        .write("game.po", encoding_rs::SHIFT_JIS.encode(&text.replace("\"Plural", "\"Language: ja\\n\"\n\"Plural")).0);
    assert_eq!(Report::of(&folder, &[]).counts("ja", ["translated"]), [1]);
}

#[test]
fn broken_po_files_name_the_place() {
    let broken = [
        "msgid \"a\"\nmsgstr \"b",
        "msgid \"a\"\n\nmsgid \"b\"",
        "msgid \"a\"\nmsgstr \"\\q\"",
        "msgid “a”",
        "<<<<<<< HEAD",
    ];
    insta::assert_debug_snapshot!(broken.map(|text| Report::with(&[("de.po", text)]).messages()));
}

#[test]
fn sheets_read_the_same_however_they_are_saved() {
    let sheets = [
        "keys,en,de\nA,\"Hi, \"\"%s\"\"\",Hallo\nB,Bye,\n",
        "\u{feff}keys;en;de\r\nA;\"Hi, \"\"%s\"\"\";Hallo\r\n;;\r\nB;Bye;\r\n",
        "sep=;\nkeys;en;de\nA;Hi %s;Hallo\nB;Bye;",
        "Our game\t\t\n\nKey\tEnglish (en)\tNotes\tGerman (de)\nA\tHi %s\tloud\tHallo\n# Endings\nB\tBye\t\t\n",
        ",id , en , de,,\r,A,\"Hi\n%s\",Hallo,,\r,B,Bye,,,\r",
        "en,de\nHi %s,Hallo\nBye,\n",
        "de, en, keys\nHallo, Hi %s, A\n, Bye, B",
        "keys, en, de\nA, Hi %s, Hallo\nB, Bye, ",
    ];
    for sheet in sheets {
        let report = Report::with(&[("text.csv", sheet)]);
        assert_eq!(
            (report.languages(), report.codes()),
            (vec!["de"], vec!["bad-placeholder", "empty-line"]),
            "{sheet}"
        );
    }
    let report = Report::with(&[("en.csv", "key,text\nA,Hi\nB,Bye"), ("de.csv", "keys,de\nA,Hallo")]);
    assert_eq!(report.messages(), ["en.csv:3 de lacks `B`"]);
}

#[test]
fn a_stray_comma_or_quote_is_a_fault_of_its_row() {
    for row in ["B,Hello, friend,Hallo", "B,1,000 gold,", "B,\"Hello,Hallo", "B,\"Say \"hi\"\",Hallo"] {
        let report = Report::with(&[("text.csv", &format!("keys,en,de\nA,Yes,Ja\n{row}\nC,\"No\",Nein\n"))]);
        assert_eq!(report.codes(), ["csv-syntax"], "{row}");
        assert!(report.messages()[0].starts_with("text.csv:3"));
        assert_eq!(report.counts("de", ["total", "translated", "missing"]), [3, 2, 1]);
    }
}

#[test]
fn a_failed_export_is_not_a_finished_language() {
    assert_eq!(Report::with(&[("de.po", "")]).codes(), ["missing-line"]);
    assert_eq!(Report::with(&[("text.csv", "keys,en,de\n")]).codes(), ["missing-line"]);
}

#[test]
fn a_sheet_in_an_unmarked_encoding_is_refused() {
    let folder = Folder::with(&[]);
    folder.write("text.csv", b"keys;en;de\nA;Door;T\xFCr\n");
    assert_eq!(Report::of(&folder, &[]).codes(), ["bad-encoding"]);
    folder.write("text.csv", "keys,en,de\nA,Yes,Ja".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(Report::of(&folder, &[]).codes(), ["bad-encoding"]);
}
