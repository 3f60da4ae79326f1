//! Lines that source code and data ask for.

use crate::Report;
use crate::support::Folder;

/// The lines that `code` asks for, with `?` for each that is built at run time.
fn asked(file: &str, code: &str, options: &[&str]) -> Vec<String> {
    let folder = Folder::with(&[("de.json", "{}"), (file, code)]);
    let report = Report::of(&folder, &[&["--code", "."], options].concat());
    let line =
        |message: &str| message.strip_prefix("de lacks `").map_or("?", |rest| &rest[..rest.len() - 1]).to_owned();
    report.diagnostics().map(|fault| line(fault["message"].as_str().unwrap())).collect()
}

#[test]
fn processing_and_java() {
    let code = r#"
        String text(String line) { return line; } // text("comment")
        /* text("block") */ char c = '"'; String s = "text(\"inner\")";
        text(text("Say \"hi\"\n"), 10, 20); text("drawn", 1, 2); context("other");
        text("Two " + "parts"); text("Level " + n); text("\u00e9\uD83D\uDE00\101");
        text("""
            Block
              text""");"#;
    assert_eq!(asked("game.pde", code, &[]), ["Say \"hi\"\n", "Two parts", "?", "é😀A", "Block\n  text"]);
}

#[test]
fn a_comment_ends_with_any_kind_of_line() {
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(asked("game.java", &format!("// text(\"no\"){end}text(\"Go\");"), &[]), ["Go"]);
    }
}

#[test]
fn c_sharp() {
    let code = r#"Lang.Get(@"C:\""x"""); Other.Get("no"); var s = $"{Lang.Get("In")} {{"; Lang.Get($"Hi {n}");
        Lang.Get(key: "Named"); Lang.Get("""Raw "q" \n""");"#;
    assert_eq!(asked("Game.cs", code, &["--call", "Lang.Get"]), ["C:\\\"x\"", "In", "?", "Named", "Raw \"q\" \\n"]);
}

#[test]
fn gdscript() {
    let code = "func tr(key):\n\t# tr(\"comment\")\n\ttr('One') % n\n\
        \ttr(\"#%d\" % n)\n\ttr(&\"Name\")\n\ttr(\"\"\"A\nB\"\"\")";
    assert_eq!(asked("game.gd", code, &["--call", "tr"]), ["One", "?", "Name", "A\nB"]);
}

#[test]
fn lua() {
    let code = "function M.text(s) end --[==[ text('no')\n]==] text 'Bare' -- text('no')\n\
        text([[Long]]) text('a' .. \"b\") text('\\195\\169\\z  x')";
    assert_eq!(asked("game.lua", code, &[]), ["Bare", "Long", "ab", "éx"]);
}

#[test]
fn javascript() {
    let code = r#"const r = /["']text\('no'\)/, half = a / b; class A { text(key) { return response.text(); } }
        `${text('In')} text('no')`; text(`Plain`); text(`Hi ${n}`); <p>Don't {text('\u{41}\x42')}</p>"#;
    assert_eq!(asked("game.jsx", code, &[]), ["In", "Plain", "?", "AB"]);
}

#[test]
fn python() {
    let code =
        "def _(s):\n  '''_(\"doc\")'''\n_('One '\n  # why\n  \"two\")\nf\"{n:#x} {_('In')}\"\n_(f'{n}')\n_(r'\\d')";
    assert_eq!(asked("game.py", code, &["--call", "_"]), ["One two", "In", "?", "\\d"]);
}

#[test]
fn rust() {
    let code = "fn t<'a>(s: &'a str) {} /* /* t!(\"no\") */ t!(\"no\") */ \
        t!(r#\"A \"b\"\"#); t(\"One \\\n   two\"); t(&format!(\"{n}\"));";
    assert_eq!(asked("game.rs", code, &["--call", "t"]), ["A \"b\"", "One two", "?"]);
}

#[test]
fn an_edited_line_finds_its_old_translation() {
    let folder =
        Folder::with(&[("de.json", r#"{"Open the dor": "Öffne die Tür"}"#), ("game.lua", "text('Open the door')")]);
    insta::assert_debug_snapshot!(Report::of(&folder, &["--code", "."]).messages());
}

#[test]
fn code_may_ask_by_id_family_or_namespace() {
    let file = r#"{"play": "Go %s", "coin_one": "a", "coin_other": "b"}"#;
    let folder = Folder::with(&[
        ("en/menu.json", file),
        ("de/menu.json", file),
        ("a.js", "t('menu:play'); t('coin', {count}); t('plya')"),
    ]);
    assert_eq!(
        Report::of(&folder, &["--code", ".", "--call", "t"]).messages(),
        ["a.js:1 en lacks `plya` (did you mean `play`?)"]
    );
}

#[test]
fn fields_of_any_json_are_lines() {
    let folder = Folder::with(&[
        ("lang/de.json", r#"{"Fire": "Feuer"}"#),
        ("data/spells.json", r#"[{"id": "f", "name": "Fire"}, {"name": "Ice", "shout": {"lines": ["Freeze!"]}}]"#),
    ]);
    let report = Report::of(&folder, &["lang", "--field", "data/*.json:name", "--field", "data:shout.*"]);
    assert_eq!(report.messages(), ["data/spells.json:1 de lacks `Ice`", "data/spells.json:1 de lacks `Freeze!`"]);
    folder.run(&["translations", "lang", "--field", "data/*.json:nmae"]).expect(2);
}
