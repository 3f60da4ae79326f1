//! What is missing, copied, orphaned and stale.

use crate::support::Folder;
use crate::{Report, TWO_FORMS, po};

const COUNTS: [&str; 7] = ["total", "translated", "missing", "empty", "fuzzy", "unused", "identical"];

fn unfinished() -> Folder {
    Folder::with(&[
        (
            "en.json",
            "{\n\"a\": \"Attack the foe\",\n\"b\": \"Block\",\n\"c\": \"Cast a spell\",\n\
             \"d\": \"%d/%d\",\n\"e\": \"OK\"\n}",
        ),
        ("de.json", "{\n\"a\": \"Angriff\",\n\"b\": \"\",\n\"d\": \"%d/%d\",\n\"e\": \"OK\",\n\"z\": \"Alt\"\n}"),
        ("fr.json", r#"{"a": "Attaque", "b": "Parer", "c": "Sort", "d": "%d sur %d", "e": "Oui"}"#),
    ])
}

#[test]
fn people_see_the_faults_and_a_table() {
    insta::assert_snapshot!(unfinished().run(&["translations"]).transcript());
}

#[test]
fn copies_do_not_pass_for_coverage() {
    let report = Report::of(&unfinished(), &[]);
    assert_eq!(report.counts("de", COUNTS), [5, 3, 1, 1, 0, 1, 2]);
    assert_eq!(report.counts("de", ["copied", "done", "words_left"]), [1, 2, 5]);
    assert_eq!(Report::of(&unfinished(), &["--keep", "OK"]).counts("de", ["copied", "done"]), [0, 3]);
}

#[test]
fn a_minimum_replaces_the_errors_for_gaps() {
    let folder = unfinished();
    folder.run(&["translations", "--min-coverage", "40"]).expect(0);
    folder.run(&["translations", "--min-coverage", "40", "--deny-warnings"]).expect(1);
    for minimum in ["41", "0.41", "41%", "de=41", "40,es=10"] {
        assert!(Report::of(&folder, &["--min-coverage", minimum]).codes().contains(&"low-coverage"), "{minimum}");
    }
    folder.run(&["translations", "--min-coverage", "101"]).expect(2);
}

#[test]
fn lang_picks_languages() {
    let folder = unfinished();
    assert_eq!(Report::of(&folder, &["--lang", "french"]).languages(), ["fr"]);
    assert_eq!(Report::of(&folder, &["fr.json"]).languages(), ["fr"]);
    assert!(folder.run(&["translations", "--lang", "es"]).expect(2).stderr.contains("`de` and `fr`"));
    assert_eq!(Report::of(&folder, &["--source", "fr"]).languages(), ["de", "en"]);
    folder.run(&["translations", "--source", "enn"]).expect(2);
}

#[test]
fn with_no_source_file_the_source_is_every_key() {
    let report = Report::with(&[
        ("de.json", r#"{"Attack the enemy!": "Angriff!", "Level 1": "Stufe 1", "Wait": "Warten %s"}"#),
        (
            "fr.json",
            r#"{"Attack the enemy": "Attaquez", "Level 1": "Niveau 1", "Level 2": "Niveau 2", "Wait": "Attendre"}"#,
        ),
    ]);
    assert_eq!(report.counts("de", ["total", "missing"]), [5, 2]);
    insta::assert_debug_snapshot!(report.messages());
}

#[test]
fn ids_without_a_source_file_are_not_taken_for_text() {
    let folder = Folder::with(&[("de.json", r#"{"ui.hit": "%s trifft"}"#), ("fr.json", r#"{"ui.hit": "%s touche"}"#)]);
    assert!(folder.run(&["translations"]).expect(0).stderr.contains("--source"));
}

#[test]
fn dots_and_colons_in_keys_are_plain_characters() {
    let report = Report::with(&[
        ("en.json", r#"{"Wait...": "Wait...", "Name:": "Name:", "a.b": "One", "a": {"c:d": "Two"}}"#),
        ("de.json", r#"{"Wait...": "Moment...", "Name": "Name", "a.b": "Eins", "a": {"c:d": "Zwei"}}"#),
    ]);
    assert_eq!(report.counts("de", ["total", "missing", "unused"]), [4, 1, 1]);
}

#[test]
fn keys_in_another_normal_form_are_missing_and_the_cause_is_named() {
    let report =
        Report::with(&[("en.json", "{\"Caf\u{e9}\": \"Inn\"}"), ("de.json", "{\"Cafe\u{301}\": \"Gasthof\"}")]);
    assert_eq!(report.counts("de", ["missing", "unused"]), [1, 1]);
    assert!(report.messages()[1].contains("differs only in Unicode normal form, and is translated as `Gasthof`"));
    let twins = "{\"Caf\u{e9}\": \"A\", \"Cafe\u{301}\": \"B\"}";
    assert_eq!(Report::with(&[("en.json", twins), ("de.json", twins)]).codes(), ["duplicate-key"]);
}

#[test]
fn of_repeated_keys_and_groups_the_last_counts() {
    let report = Report::with(&[
        ("en.json", r#"{"a": "%s", "m": {"x": "X", "y": "Y"}}"#),
        ("de.json", r#"{"a": "broken", "a": "«%s»", "m": {"x": "Ix"}, "m": {"y": "Ypsilon"}}"#),
    ]);
    assert_eq!(report.codes(), ["duplicate-key", "duplicate-key", "missing-line"]);
}

#[test]
fn a_template_says_what_po_files_lack() {
    let entries = "msgid \"Go\"\nmsgstr \"Los\"\n\n#, fuzzy\nmsgctxt \"door\"\nmsgid \"Open\"\nmsgstr \"Offen\"\n\n\
        msgid \"Old\"\nmsgstr \"Alt\"\n\n\
        #, fuzzy\n#~| msgid \"x\"\n#~ msgid \"Open the gate\"\n#~ msgstr \"\"\n#~ \"Tor auf\"";
    let template = ["msgid \"Go\"", "msgctxt \"door\"\nmsgid \"Open\"", "msgid \"Open the gates\""]
        .map(|id| format!("{id}\nmsgstr \"\"\n\n"));
    let folder = Folder::with(&[("po/de/LC_MESSAGES/game.po", &po(TWO_FORMS, entries))]);
    assert_eq!(Report::of(&folder, &[]).counts("de", COUNTS), [3, 2, 0, 0, 1, 1, 0]);
    folder.write("po/game.pot", template.concat());
    let report = Report::of(&folder, &[]);
    assert_eq!(report.counts("de", COUNTS), [3, 1, 1, 0, 1, 2, 0]);
    assert!(report.messages()[2].ends_with("almost matches, and is translated as `Tor auf`)"));
}

#[test]
fn po_files_keyed_by_id_take_their_text_from_the_source_language() {
    let file = |text| po(TWO_FORMS, &format!("msgid \"HIT_LINE\"\nmsgstr \"{text}\""));
    let report =
        Report::with(&[("en.po", &file("%s hits")), ("de.po", &file("%s trifft")), ("fr.po", &file("Touché"))]);
    assert_eq!(report.messages(), ["fr.po:7 `HIT_LINE` in fr lacks `%s`"]);
}

#[test]
fn a_variant_of_the_source_language_is_no_template_and_may_copy() {
    let file = |id: &str, text| po(TWO_FORMS, &format!("msgid \"{id}\"\nmsgstr \"{text}\""));
    let report = Report::with(&[("en_GB.po", &file("Sword", "Sword")), ("de.po", &file("Axe", "Axt"))]);
    assert_eq!((report.codes(), report.counts("en_GB", ["identical", "done"])), (vec![], [1, 1]));
}

#[test]
fn lines_go_stale_when_their_source_changes() {
    let folder = Folder::with(&[
        ("en.json", r#"{"a": "Heals 25", "b": "Hurts 9", "c": "Same"}"#),
        ("de.json", r#"{"a": "Heilt 10", "b": "Schadet 9", "c": "Gleich"}"#),
        ("old/en.json", r#"{"a": "Heals 10", "b": "Hurts 5", "c": "Same"}"#),
        ("old/de.json", r#"{"a": "Heilt 10", "b": "Schadet 5", "c": "Gleich"}"#),
    ]);
    assert_eq!(Report::of(&folder, &["--since", "old"]).counts("de", ["total", "stale", "done"]), [3, 1, 2]);
    assert_eq!(Report::of(&folder, &["de.json", "--since", "old/en.json"]).counts("de", ["stale"]), [2]);
}
