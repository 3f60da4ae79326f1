//! What `check` runs beyond validation.

use crate::support::run;

#[test]
fn only_what_is_asked_for_is_played() {
    let played = |pack: &str, options: &[&str]| {
        let report = run(&[&["check", pack, "--runs", "5", "--format", "json"], options].concat()).json();
        let mut ids =
            Vec::from_iter(report["expectations"].as_array().into_iter().flatten().map(|it| it["id"].clone()));
        ids.dedup();
        ids
    };
    assert_eq!(played("fixtures/trench", &["--encounter", "roles,roles_tuned"]), ["roles_tuned"]);
    assert_eq!(played("fixtures/trench", &["--encounter", "perimeter"]), [""; 0]);
    let refusal = run(&["check", "fixtures/ford", "--encounter", "frod"]).expect(2).stderr;
    assert!(refusal.contains("did you mean `ford`?"), "{refusal}");
    run(&["check", "fixtures/ford", "--level", "ford"]).expect(2);
}
