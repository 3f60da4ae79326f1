//! Placeholders and markup.

use proptest::prelude::*;
use serde_json::json;

use crate::support::Folder;
use crate::{Report, TWO_FORMS, po};

/// Checks pairs of a source and a translation as one game.
fn check(pairs: &[(&str, &str)], options: &[&str]) -> Report {
    let file = |pick: fn(&(&str, &str)) -> String| {
        let lines = pairs.iter().enumerate().map(|(index, pair)| (format!("k{index}"), json!(pick(pair))));
        format!("{:#}", serde_json::Value::Object(lines.collect()))
    };
    let (source, translation) = (file(|pair| pair.0.to_owned()), file(|pair| pair.1.to_owned()));
    Report::of(&Folder::with(&[("en.json", &source), ("ru.json", &translation)]), options)
}

#[test]
fn broken_lines_are_errors() {
    let broken = [
        ("Attack", "Атака %s"),
        ("Hello, %s", "Привет"),
        ("Hello, %s", "Привет, %с"),
        ("Hello, %s", "Привет, % s"),
        ("%s deals %d", "%d от %s"),
        ("%1$s deals %2$d", "%1$s: %3$d"),
        ("%d%% of %s", "%d% от %s"),
        ("%(name)s wins", "%(имя)s побеждает"),
        ("%1 beats %2", "%1 побеждает"),
        ("%HERO wins", "%GEROJ побеждает"),
        ("%hero% wins", "%hero побеждает"),
        ("%player finds %item", "%player находит"),
        ("%{hero} wins", "Победа"),
        ("{0} of {1:N0}", "{0} из {2}"),
        ("{} of {}", "{} из"),
        ("{name} wins", "{имя} побеждает"),
        ("{name} wins", "{name} побеждает}"),
        ("{{name}} wins", "{name} побеждает"),
        ("${name} wins", "{name} побеждает"),
        ("$HERO$ wins", "Победа"),
        ("{n, plural, one {# coin} other {# coins}}", "{n, plural, one {# монета} other {# монет}}"),
        ("{n, plural, one {# coin} other {# coins}}", "{n, plural, one {# монета} few {# монеты}"),
        ("{n, plural, one {# coin} other {# coins}}", "{n, plural, один {# монета} other {# монет}}"),
        ("{g, select, f {She hits {foe}} other {He hits {foe}}}", "{g, select, f {Она бьёт} other {Он бьёт}}"),
        ("[b]Go[/b]", "[b]Иди"),
        ("[b]Go[/b]", "Иди"),
        ("[color=red]Go[/color]", "[color=красный]Иди[/color]"),
        ("[b][i]Go[/i][/b]", "[b][i]Иди[/b][/i]"),
        ("<b>Go</b>", "<b>Иди<b>"),
        ("<0>Go</0> on", "<1>Иди</1> дальше"),
        ("<color_red>Go</color>", "<color_rot>Иди</color>"),
        ("Press <sprite name=a/>", "Нажми"),
    ];
    let messages = broken.map(|pair| {
        let report = check(&[pair], &[]);
        assert!(report.diagnostics().any(|fault| fault["severity"] == "error"), "{pair:?}");
        format!("{}  ->  {}\n    {}", pair.0, pair.1, report.messages().join("\n    "))
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn sound_lines_raise_nothing() {
    let sound = [
        ("50% damage", "50% урона"),
        ("50% damage", "50%урона"),
        ("Deals 50% damage to %s", "%s: 50%ige Chance, 10%-os, %50 daha"),
        ("100%", "100 %"),
        ("%s deals %d", "%2$d от %1$s"),
        ("%dx%d at %.1f", "%d на %d при %.2f"),
        ("%im away", "в %i м"),
        ("Saved %Y-%m-%d", "Сохранено %d.%m.%Y"),
        ("See http://example.com/a", "См. http://example.com/a%20d%2e"),
        ("%1 of %2s", "%2 с: %1"),
        ("%1% off", "%%1 скидка"),
        ("${n}% more", "${n}% и ещё ${n}%"),
        ("{0} of {1}", "{1}: {0}"),
        ("{a} pays {b} {c} ${price}", "{a} {b} {c}: {price} $"),
        ("{{ name }} has {{count, number}}", "{{count}}: {{name}}"),
        ("cache{seen:%d cam:%d}", "кэш{видно:%d кам:%d}"),
        ("$hero pays $8", "$hero платит 8 долларов"),
        ("ignore [type=] %+d", "ignore [тип=] % +d"),
        ("Costs $5", "Стоит 5 $"),
        ("Press [Enter] or <none>", "Нажми [Ввод] или <нет>"),
        ("a < b, c > d", "b > a"),
        ("One<br>two", "Раз два"),
        ("[b]A[/b] [b]B[/b]", "[b]А и Б[/b]"),
        ("[url=http://example.com/en]Site[/url]", "[url=http://example.com/ru]Сайт[/url]"),
        ("<color=\"#F00\">Go</color>", "<color=#f00>Иди</color>"),
        (
            "{n, plural, one {A coin} other {# coins}}",
            "{n, plural, one {# монета} few {# монеты} many {# монет} other {#}}",
        ),
        ("{n, plural, one {# coin} other {# coins}}", "Монет: {n}"),
        ("Name: ", "名前："),
    ];
    for pair in sound {
        assert_eq!(check(&[pair], &[]).messages(), [""; 0], "{pair:?}");
    }
}

#[test]
fn braces_mean_what_the_source_lines_show() {
    let highlights =
        [("{Great Fear} spreads", "{Ужас} растёт"), ("{Old Tower}", "{Башня}"), ("{Fear} ${n}", "{Страх} ${n}")];
    assert_eq!(check(&highlights, &[]).codes(), [""; 0]);
    assert_eq!(check(&[highlights[0], ("{Old Tower}", "{Башня")], &[]).codes(), ["bad-markup"]);
    assert_eq!(check(&[("{Fear}", "{Страх}")], &[]).codes(), ["bad-placeholder"]);
}

#[test]
fn another_of_the_games_own_styles_is_only_a_warning() {
    let report = check(
        &[("[color=red]A[/color]", "[color=blue]Б[/color]"), ("[color=blue]B[/color]", "[color=blue]Б[/color]")],
        &[],
    );
    assert_eq!(report.diagnostics().map(|fault| &fault["severity"]).collect::<Vec<_>>(), ["warning"]);
}

#[test]
fn keys_on_the_keyboard_are_not_tags() {
    assert_eq!(check(&[("[s]Old[/s]", "[s]Старое[/s]"), ("Ctrl-S", "[Ctrl]+[S]")], &[]).codes(), [""; 0]);
}

#[test]
fn the_user_can_choose_the_syntax() {
    let pairs = [("{Fear}", "{Страх}"), ("%s wins", "Победа")];
    assert_eq!(check(&pairs, &["--placeholders", "highlight,printf"]).messages(), ["ru.json:3 `k1` in ru lacks `%s`"]);
    assert_eq!(check(&pairs, &["--placeholders"]).codes(), [""; 0]);
}

#[test]
fn po_flags_say_what_is_a_format() {
    let entry = |flag, id, text| format!("#, {flag}\nmsgid \"{id}\"\nmsgstr \"{text}\"\n\n");
    let entries = [
        entry("no-c-format", "Type %s", "Tippe es"),
        entry("c-format", "%s and %d", "%2$d und %s"),
        entry("c-format", "%d percent", "%d %"),
        entry("c-format", "10% chance", "10 % Glück"),
    ];
    insta::assert_debug_snapshot!(Report::with(&[("de.po", &po(TWO_FORMS, &entries.concat()))]).messages());
}

#[test]
fn spaces_at_the_edges_are_warnings() {
    let report = check(&[("Gold: ", "Золото:"), ("End", "Конец\n"), ("? Sure", " ? Да")], &[]);
    assert_eq!(report.codes(), ["edge-space"; 2]);
}

/// Lines made of the signs that start and end placeholders and tags.
const SIGNS: &str =
    r"(%|%%|\$|\{|\}|\{\{|\}\}|<|>|</|\[|\]|\[/|\(|\)|#|=|,| |s|d|1|0|b|é|с|語|NAME|n, plural,|other|://){1,9}";

proptest! {
    #![proptest_config(crate::support::seeded(6, 8))]

    #[test]
    fn no_line_panics_and_a_copy_is_never_broken(
        lines in prop::collection::vec(SIGNS, 200)
    ) {
        let mixed: Vec<_> = lines.iter().zip(lines.iter().rev()).map(|(a, b)| (a.as_str(), b.as_str())).collect();
        check(&mixed, &[]);
        let copies: Vec<_> = lines.iter().map(|line| (line.as_str(), line.as_str())).collect();
        prop_assert_eq!(check(&copies, &[]).messages(), [""; 0]);
    }
}
