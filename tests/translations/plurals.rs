//! Plural forms, by CLDR and by the PO header.

use crate::{POLISH_FORMS, Report, TWO_FORMS, po};

const ENGLISH: (&str, &str) = ("en.json", r#"{"coins_one": "{{count}} coin", "coins_other": "{{count}} coins"}"#);

#[test]
fn polish_needs_few_and_many() {
    let report = Report::with(&[ENGLISH, ("pl.json", r#"{"coins_one": "moneta", "coins_other": "{{count}} monet"}"#)]);
    assert_eq!(
        report.messages(),
        ["pl.json:1 `coins` in pl lacks the plural forms `few` and `many` \
             (add `coins_few` for 2, 3, 4… and `coins_many` for 0, 5, 6…)"]
    );
    assert_eq!(report.counts("pl", ["missing", "missing_forms", "needed", "done"]), [0, 2, 3, 1]);
}

#[test]
fn each_language_needs_only_its_own_forms() {
    let report = Report::with(&[
        ENGLISH,
        ("zh.json", r#"{"coins_other": "{{count}} 枚"}"#),
        ("fr.json", r#"{"coins_one": "une pièce", "coins_other": "{{count}} pièces"}"#),
        ("polish.json", r#"{"coins_one": "moneta", "coins_few": "{{count}} monety", "coins_many": "{{count}} monet"}"#),
    ]);
    assert_eq!(report.codes(), [""; 0]);
    for language in report.languages() {
        assert_eq!(report.0["languages"][language]["coverage"], 1.0);
    }
    assert_eq!(report.counts("zh", ["missing", "spare_forms"]), [1, 1]);
    assert_eq!(report.counts("polish", ["unused", "own_forms"]), [2, 2]);
}

#[test]
fn only_a_true_singular_may_omit_its_number() {
    let report = Report::with(&[
        ENGLISH,
        ("ja.json", r#"{"coins_other": "コイン"}"#),
        ("ru.json", r#"{"coins_one": "монета", "coins_few": "монеты", "coins_many": "{{count}} монет"}"#),
    ]);
    insta::assert_debug_snapshot!(report.messages());
}

#[test]
fn keys_that_only_end_like_plurals_are_left_alone() {
    let file = |word: &str| {
        format!(r#"{{"p_one": "1 {word}", "p_two": "2 {word}", "p_other": "{word}", "sex_other": "{word}"}}"#)
    };
    assert_eq!(Report::with(&[("en.json", &file("it")), ("pl.json", &file("to"))]).codes(), [""; 0]);
}

#[test]
fn older_i18next_numbers_its_forms() {
    let report = Report::with(&[
        ("en.json", r#"{"coin": "a coin", "coin_plural": "{{count}} coins"}"#),
        ("pl.json", r#"{"coin_0": "moneta", "coin_1": "{{count}} monety", "coin_2": "{{count}} monet"}"#),
        ("ja.json", r#"{"coin": "{{count}} 枚"}"#),
        ("de.json", r#"{"coin": "{{count}} Münze", "coin_plural": "{{count}} Münzen"}"#),
    ]);
    assert_eq!(report.messages(), [""; 0]);
}

fn cats(forms: &[&str]) -> String {
    let forms = forms.iter().enumerate().map(|(index, form)| format!("msgstr[{index}] \"{form}\"\n"));
    format!("msgid \"%s has a cat\"\nmsgid_plural \"%s has %d cats\"\n{}", forms.collect::<String>())
}

#[test]
fn the_po_header_sets_the_forms() {
    let report = Report::with(&[
        ("pl.po", &po(POLISH_FORMS, &cats(&["%s ma kota", "%s ma %d koty", "%s ma %d kotów"]))),
        ("ru.po", &po(TWO_FORMS, &cats(&["%s: кот", "%s: котов %d"]))),
        ("cs.po", &po(POLISH_FORMS, &cats(&["%s má kočku", "%s má kočky"]))),
        ("de.po", &po("nplurals=2; plural=n;", &cats(&["Katze", "%s: %d Katzen"]))),
        ("ja.po", &po("nplurals=1; plural=0;", &cats(&["%s の猫"]))),
    ]);
    insta::assert_debug_snapshot!(report.messages());
}
