//! `--baseline`.

use crate::support::run_in;
use crate::{diagnostics, ford, ford_text};

const OLD: (&str, &str) = (r#""name": "Bat","#, r#""colour": 1,"#);

#[test]
fn only_new_faults_fail_wherever_old_ones_move() {
    let pack = ford(&[OLD]);
    pack.run(&["check", "--baseline", "ci/old.json"]).expect(2);
    pack.run(&["check", "--baseline", "ci/old.json", "--update-baseline"]).expect(0);
    insta::assert_snapshot!(pack.read("ci/old.json"));

    let moved = [OLD, ("{\n", "{\n\n\n"), (r#""movement": "wing",  "#, r#""movement": "wing", "#)];
    pack.write("tiltyard.json", ford_text(&moved));
    let said = run_in(&pack.path().join("ci"), &["check", "--baseline", "old.json"]).expect(0).stdout;
    assert!(said.contains("1 in the baseline") && said.contains("still cannot run"), "{said}");

    // The same fault again, earlier in the file.
    pack.write("tiltyard.json", ford_text(&[OLD, (r#""name": "Wolf","#, r#""colour": 1,"#)]));
    let new = diagnostics(&pack.run(&["check", "--baseline", "ci/old.json", "--format", "json"]).expect(1));
    let wolf = crate::FORD.lines().position(|line| line.contains(r#""name": "Wolf""#)).unwrap() + 1;
    assert_eq!(new.iter().map(|found| &found["line"]).collect::<Vec<_>>(), [wolf]);

    pack.write("tiltyard.json", crate::FORD);
    assert!(pack.run(&["check", "--baseline", "ci/old.json"]).expect(0).stdout.contains("would drop 1"));
}

#[test]
fn another_kind_of_file_is_not_overwritten() {
    let pack = ford(&[]);
    pack.run(&["check", "--baseline", "tiltyard.json", "--update-baseline"]).expect(2);
    assert_eq!(pack.read("tiltyard.json"), crate::FORD);
}
