//! A pack's own lines and settings.

use crate::Report;
use crate::support::Folder;

#[test]
fn check_runs_it_with_the_settings_of_a_game_that_has_no_pack() {
    let folder = Folder::with(&[
        ("tiltyard.json", r#"{"translations": {"folder": "lang", "code": ["src"], "min_coverage": {"fr": 50}}}"#),
        ("src/game.lua", "text('Go') text('Stop')"),
        ("lang/de.json", r#"{"Go": "Los", "Stop": "Halt"}"#),
        ("lang/fr.json", r#"{"Go": "Va"}"#),
    ]);
    assert!(folder.run(&["check"]).expect(0).stdout.contains("warning[missing-line]"));
    assert_eq!(Report::of(&folder, &["--min-coverage", "fr=60"]).codes(), ["low-coverage", "missing-line"]);
    folder.write("lang/de.json", r#"{"Go": "Los"}"#);
    assert!(folder.run(&["check"]).expect(1).stdout.contains("de lacks `Stop`"));
}
