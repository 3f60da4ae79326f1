//! `--todo`, `--import` and `--pseudo`.

use serde_json::Value;

use crate::support::{Folder, Output};
use crate::{POLISH_FORMS, Report, TWO_FORMS, po};

const ENGLISH: &str = r#"{
    "title": "=Quest, \"the\" first",
    "menu": { "play": "Play", "quit": "Quit\nnow" },
    "tips": ["Run", "[b]Hide[/b] from %s"],
    "bag": { "coin_one": "{{count}} coin", "coin_other": "{{count}} coins" }
}"#;

/// Writes a list, translates each line by putting `!` after it, and imports it.
fn finish(folder: &Folder, language: &str) -> Output {
    finish_with(folder, language, |source| format!("{source}!"))
}

fn finish_with(folder: &Folder, language: &str, translate: impl Fn(&str) -> String) -> Output {
    folder.run(&["translations", "--lang", language, "--todo", "work/list.json"]).expect(0);
    let mut list: Value = folder.read("work/list.json").parse().unwrap();
    for task in list["lines"].as_array_mut().unwrap() {
        task["translation"] = translate(task["source"].as_str().unwrap()).into();
    }
    folder.write("work/list.json", list.to_string());
    folder.run(&["translations", "--import", "work/list.json"])
}

#[track_caller]
fn assert_finished(folder: &Folder, language: &str) {
    let report = Report::of(folder, &["--lang", language]);
    assert!(report.codes().iter().all(|&code| code == "unused-line"), "{:?}", report.messages());
    assert_eq!(report.0["languages"][language]["coverage"], 1.0);
}

#[test]
fn a_list_says_what_to_do_in_each_format() {
    let folder = Folder::with(&[
        ("en.json", ENGLISH),
        ("pl.json", r#"{"menu": {"play": "Play", "qiut": "Wyjdź"}, "tips": ["Biegnij"]}"#),
        ("a.lua", "text('title')"),
    ]);
    for name in ["list.json", "list.po", "list.csv"] {
        folder.run(&["translations", "--code", ".", "--todo", name]).expect(0);
        insta::assert_snapshot!(name, folder.read(name));
    }
    assert_eq!(Report::of(&folder, &[]).languages(), ["pl"]);
}

#[test]
fn a_list_saved_in_another_of_excels_formats_is_read_or_told_how_to_be_saved() {
    let folder = Folder::with(&[("en.json", r#"{"a": "Start"}"#)]);
    let import = |name| folder.run(&["translations", "--lang", "pl", "--import", name]);
    assert!(import("list.xlsx").expect(2).stderr.contains("CSV UTF-8"));
    folder.write("list.csv", b"id;translation\r\na;Pocz\xb9tek\r\n");
    assert!(import("list.csv").expect(1).transcript().contains("windows-1250 in Central Europe"));
    let unicode_text = "\u{feff}id\ttranslation\r\na\tPoczątek\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    folder.write("list.txt", Vec::from_iter(unicode_text));
    import("list.txt").expect(0);
    assert!(folder.read("pl.json").contains("Początek"));
}

#[test]
fn lists_come_back_as_po_and_csv() {
    let folder = Folder::with(&[("en.json", r#"{"1": "=Go", "b": "Two\nrows"}"#)]);
    folder.run(&["translations", "--lang", "de", "--todo", "list.csv"]).expect(0);
    let filled = folder
        .read("list.csv")
        .replace("=Go\",\"\"", "=Go\",\"'=Los\"")
        .replace("rows\",\"\"", "rows\",\"Zwei\nZeilen\"");
    folder.write("list.csv", filled.replace("\",\"", "\";\"").replace('\n', "\r\n"));
    folder.run(&["translations", "--lang", "de", "--todo", "list.csv"]).expect(2);
    folder.run(&["translations", "--import", "list.csv"]).expect(0);
    assert_eq!(folder.read("de.json"), "{\n  \"1\": \"=Los\",\n  \"b\": \"Zwei\\nZeilen\"\n}\n");

    folder.run(&["translations", "--lang", "fr", "--todo", "list.po"]).expect(0);
    folder.write("list.po", folder.read("list.po").replace("Go\"\nmsgstr \"\"", "Go\"\nmsgstr \"Va\""));
    folder.run(&["translations", "--import", "list.po", "--lang", "de"]).expect(2);
    folder.run(&["translations", "--import", "list.po"]).expect(0);
    assert_eq!(folder.read("fr.json"), "{\n  \"1\": \"Va\"\n}\n");
}

#[test]
fn json_keeps_its_order_and_layout() {
    let polish = "\u{feff}{\r\n\t// ours\r\n\t\"tips\" : [\"Biegnij\"],\r\n\t\"old\" : \"Stary\",\r\n\
        \t\"menu\" : {\r\n\t\t\"quit\" : \"\" // soon\r\n\t},\r\n}";
    let folder = Folder::with(&[("en.json", ENGLISH), ("pl.json", polish)]);
    finish(&folder, "pl").expect(0);
    assert_finished(&folder, "pl");
    let text = folder.read("pl.json");
    assert!(text.starts_with('\u{feff}') && text.matches('\n').count() == text.matches("\r\n").count());
    insta::assert_snapshot!(text);
}

#[test]
fn a_new_language_gets_every_file() {
    let folder = Folder::with(&[("en/a.json", ENGLISH), ("en/b.json", r#"{"title": "Other", "blank": ""}"#)]);
    finish(&folder, "ja").expect(0);
    assert_finished(&folder, "ja");
    insta::assert_snapshot!(folder.read("ja/a.json") + &folder.read("ja/b.json"));
}

#[test]
fn po_files_keep_their_comments_and_charset() {
    let template = "#: a.c:1\nmsgid \"Go\"\nmsgstr \"\"\n\n\
        #. a verb\n#, c-format\nmsgctxt \"bag\"\nmsgid \"%d coin\"\nmsgid_plural \"%d coins\"\nmsgstr[0] \"\"\n\n\
        msgid \"Gate\"\nmsgstr \"\"\n\nmsgid \"Door\"\nmsgstr \"\"\n";
    let entries = "# Ask Ola\n#, fuzzy, no-wrap\n#| msgid \"Run\"\nmsgid \"Go\"\nmsgstr \"Biegnij\"\n\n\
        msgid \"Door\"\nmsgstr \"Właz\"\n\n#~ msgid \"Gate\"\n#~ msgstr \"Brama\"";
    let folder = Folder::with(&[("game.pot", template)]);
    folder.write("pl.po", encoding_rs::ISO_8859_2.encode(&po(POLISH_FORMS, entries).replace("UTF-8", "ISO-8859-2")).0);
    for language in ["pl", "ru"] {
        finish(&folder, language).expect(0);
        assert_finished(&folder, language);
    }
    let polish = std::fs::read(folder.path().join("pl.po")).unwrap();
    insta::assert_snapshot!(encoding_rs::ISO_8859_2.decode(&polish).0.into_owned() + "\n" + &folder.read("ru.po"));
}

#[test]
fn a_sheet_gets_cells_and_columns() {
    let folder =
        Folder::with(&[("text.csv", "Our game\r\nkeys;en;de\r\nA;\"One; two\";\r\n# more\r\nB;Bye\r\nC;Yes;Ja")]);
    finish(&folder, "de").expect(0);
    finish(&folder, "fr").expect(0);
    let expected = "Our game\r\nkeys;en;de;fr\r\nA;\"One; two\";\"One; two!\";\"One; two!\"\r\n\
        # more\r\nB;Bye;Bye!;Bye!\r\nC;Yes;Ja;Yes!";
    assert_eq!(folder.read("text.csv"), expected);
}

#[test]
fn an_import_never_drops_a_translation() {
    let folder = Folder::with(&[
        ("en.json", r#"{"a": "One", "b": "Two", "c": "Three", "d": "Four %s", "e": "Five"}"#),
        ("de.json", r#"{"a": "Eins", "b": "Zwei"}"#),
        (
            "list.csv",
            "id,source,translation\na,One,\nb,Two,Zwo\nc,Tree,Baum\nd,Four %s,Vier\n\
             e,Five,Fünf\ne,Five,Fuenf\nz,Gone,Weg",
        ),
    ]);
    insta::assert_debug_snapshot!(Report::of(&folder, &["--import", "list.csv"]).messages());
    assert_eq!(folder.read("de.json"), r#"{"a": "Eins", "b": "Zwei", "d": "Vier", "e": "Fünf"}"#);

    folder.write("de.json", "{\"a\": ");
    folder.run(&["translations", "--import", "list.csv"]).expect(1);
    assert_eq!(folder.read("de.json"), "{\"a\": ");
    folder.write("de.json", "{}");
    folder.run(&["translations", "--todo", "en.json"]).expect(2);
}

#[test]
fn the_test_language_keeps_placeholders_and_real_translations() {
    let folder = Folder::with(&[
        ("en.json", &ENGLISH.replace("Run", " {n, plural, one {a cat} other {# cats}}\\n")),
        ("de.json", r#"{"title": "Suche"}"#),
        (
            "po/de.po",
            &po(TWO_FORMS, "msgid \"a cat\"\nmsgid_plural \"%d cats\"\nmsgstr[0] \"Katze\"\nmsgstr[1] \"%d Katzen\""),
        ),
    ]);
    for _ in 0..2 {
        folder.run(&["translations", "--pseudo"]).expect(0);
    }
    assert_finished(&folder, "en-XA");
    insta::assert_snapshot!(folder.read("en-XA.json") + &folder.read("po/en-XA.po"));
    folder.run(&["translations", "--pseudo", "--lang", "de"]).expect(2);
    assert_eq!(folder.read("de.json"), r#"{"title": "Suche"}"#);
}

#[test]
fn the_header_of_each_new_po_file_agrees_with_cldr() {
    for language in [
        "ar", "cs", "cy", "de", "fr", "ga", "gd", "he", "is", "ja", "lt", "lv", "mt", "pl", "pt", "ro", "ru", "sl",
        "sr",
    ] {
        let hints = |files: &[(&str, &str)]| {
            let folder = Folder::with(files);
            folder.run(&["translations", "--lang", language, "--todo", "list.json"]).expect(0);
            let list: Value = folder.read("list.json").parse().unwrap();
            list["lines"].as_array().unwrap().iter().map(|task| task["hint"].to_string()).collect::<Vec<_>>()
        };
        let by_header = hints(&[("game.pot", "msgid \"a\"\nmsgid_plural \"b\"\nmsgstr[0] \"\"")]);
        assert_eq!(by_header, hints(&[("en.json", r#"{"k_one": "a", "k_other": "b"}"#)]), "{language}");
    }
}

#[test]
fn a_broken_line_is_listed_and_can_be_corrected() {
    let folder = Folder::with(&[("en.json", r#"{"a": "{count} coins", "b": "Go"}"#)]);
    let import = |text: &str| {
        folder.write("list.csv", format!("id,source,translation,language\na,{{count}} coins,{text},de"));
        folder.run(&["translations", "--import", "list.csv"])
    };
    let broken = import("{anzahl} Taler").expect(1);
    assert!(broken.stderr.starts_with("Created de.json.\n"));
    assert!(broken.stdout.contains("list.csv:2:1"), "{}", broken.stdout);
    folder.run(&["translations", "--todo", "work/list.json"]).expect(0);
    let list: Value = folder.read("work/list.json").parse().unwrap();
    assert_eq!(list["lines"][0]["reason"], "broken");
    assert!(list["lines"][0]["hint"].as_str().unwrap().contains("{count}"), "{list:#}");

    let said = import("{count} Taler").expect(0).stderr;
    assert!(said.starts_with("Imported 1 line into de.\n"), "{said}");
    assert!(
        said.ends_with("That leaves 1 line to translate, which --todo lists.\n") && !said.contains("Found"),
        "{said}"
    );
    import("{count} Groschen").expect(1);
    assert_eq!(folder.read("de.json"), "{\n  \"a\": \"{count} Taler\"\n}\n");
}

#[test]
fn only_the_broken_form_of_a_plural_is_listed() {
    let entry =
        "#, c-format\nmsgid \"%d cat\"\nmsgid_plural \"%d cats\"\nmsgstr[0] \"%d Katze\"\nmsgstr[1] \"%s Katzen\"";
    let folder = Folder::with(&[("de.po", &po(TWO_FORMS, entry))]);
    finish(&folder, "de").expect(0);
    assert!(folder.read("de.po").contains("msgstr[0] \"%d Katze\"\nmsgstr[1] \"%d cats!\""));
}

#[test]
fn a_new_language_is_named_as_the_others_are() {
    let folder = Folder::with(&[("en.json", r#"{"a": "Go"}"#), ("de.json", "{}")]);
    let start = |language| folder.run(&["translations", "--lang", language, "--todo", "work/list.csv"]);
    for (name, tag) in [("French", "fr"), ("jp", "ja"), ("Brazilian Portuguese", "pt-BR"), ("tchinese", "zh-Hant")] {
        assert!(start(name).expect(2).stderr.ends_with(&format!("did you mean --lang {tag}?\n")), "{name}");
    }
    for name in ["German", "fr", "fr_CA", "ptBR", "sr@latin"] {
        start(name).expect(0);
    }
    folder.write("list.csv", "id,translation,language\na,Va,French");
    folder.run(&["translations", "--import", "list.csv", "--lang", "French"]).expect(2);
    folder.run(&["translations", "--import", "list.csv", "--lang", "fr"]).expect(0);
    assert!(folder.read("fr.json").contains("Va"));

    folder.write("list.csv", "id,translation,language\na,Vai, PT-BR ");
    assert!(folder.run(&["translations", "--import", "list.csv"]).expect(0).stderr.contains("Created pt-BR.json"));

    let by_name = Folder::with(&[("English.json", r#"{"a": "Go"}"#), ("Deutsch.json", "{}")]);
    finish(&by_name, "French").expect(0);
    assert!(by_name.read("French.json").contains("Go!"));
}

#[test]
fn a_translator_may_leave_a_line_as_it_is() {
    let (menu, story) = (r#"{"ok": "OK", "go": "Go"}"#, r#"{"inn": "Inn", "title": "The Tale of Two Fords"}"#);
    let folder = Folder::with(&[
        ("lang/en/menu.json", menu),
        ("lang/en/story.json", story),
        ("lang/de/menu.json", r#"{"ok": "OK", "go": "Los"}"#),
        ("lang/fr/menu.json", r#"{"ok": "OK"}"#),
    ]);
    let copy_all = || finish_with(&folder, "de", str::to_owned).expect(0).stderr;
    assert!(copy_all().contains("Kept 2 lines as in the source; commit lang/.tiltyard-keep"));
    assert_eq!(Report::of(&folder, &[]).counts("de", ["done", "copied"]), [3, 1]);
    assert!(copy_all().contains("Kept 1 line "));
    for path in [".", "lang"] {
        let report = Report::of(&folder, &[path]);
        assert_eq!(
            [report.counts("de", ["done", "copied"]), report.counts("fr", ["done", "copied"])],
            [[4, 0], [0, 1]]
        );
    }
    assert_eq!(Report::of(&folder, &["lang/de/menu.json"]).counts("de", ["copied"]), [0]);

    folder.write("lang/.tiltyard-keep", "// Merged\n{\"format\": 1, \"languages\": {\"fr\": [\"gone\",],},}");
    assert_eq!(Report::of(&folder, &[]).counts("de", ["done", "copied"]), [1, 3]);
    folder.write("lang/.tiltyard-keep", r#"{"format": 2, "languages": []}"#);
    assert!(folder.run(&["translations"]).expect(2).stderr.contains("has format 2"));
    folder.write("lang/.tiltyard-keep", "{\n<<<<<<< HEAD");
    assert!(folder.run(&["translations"]).expect(2).stderr.contains("lang/.tiltyard-keep:2"));
}

#[test]
fn a_list_or_a_sheet_may_be_in_a_named_code_page() {
    let legacy = |text: &str| encoding_rs::WINDOWS_1250.encode(text).0.into_owned();
    let folder = Folder::with(&[("text.csv", "keys,en,pl\nA,Café,Kawiarnia\nB,Key,\nC,Bow,\n")]);
    folder.write("list.csv", legacy("id;source;translation\nB;Key;Kłódka"));
    assert!(folder.run(&["translations", "--import", "list.csv"]).expect(1).stdout.contains("--encoding"));
    folder.run(&["translations", "--import", "list.csv", "--encoding", "cp1250"]).expect(0);
    let sheet = "keys,en,pl\nA,Café,Kawiarnia\nB,Key,Kłódka\nC,Bow,\n";
    assert_eq!(folder.read("text.csv"), sheet);

    let folder = Folder::with(&[("list.csv", "id,source,translation\nC,Bow,Łuk")]);
    folder.write("lang/text.csv", legacy(sheet));
    assert_eq!(Report::of(&folder, &["--encoding", "windows-1250"]).counts("pl", ["done"]), [2]);
    folder.write("tiltyard.json", r#"{"translations": {"encoding": "windows-1250"}}"#);
    folder.run(&["translations", "--import", "list.csv"]).expect(0);
    assert_eq!(std::fs::read(folder.path().join("lang/text.csv")).unwrap(), legacy(&sheet.replace("Bow,", "Bow,Łuk")));
    folder.run(&["check"]).expect(0);
}
