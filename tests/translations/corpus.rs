//! Five real games' translations.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::Report;
use crate::support::{run_in, shared};

#[test]
#[ignore = "needs ../shared"]
fn counts_and_faults_are_the_expected_ones() {
    let corpus = shared("corpus/translations");
    let expected: Value = std::fs::read_to_string(corpus.join("expected.json")).unwrap().parse().unwrap();
    let games = ["keyteki", "vcmi", "phase", "kpat", "tanks-of-freedom"];
    let reports = games.map(|game| Report(run_in(&corpus, &["translations", game, "--format", "json"]).json()));
    let list = |value: &Value| value.as_array().unwrap().clone();

    for (set, about) in expected["sets"].as_object().unwrap() {
        let report = &reports[games.iter().position(|game| set.starts_with(game)).unwrap()];
        for (language, counts) in about["languages"].as_object().unwrap() {
            let files = list(&report.0["languages"][language]["files"]);
            let found = files.iter().find(|file| file["file"] == counts["file"]).unwrap();
            counts
                .as_object()
                .unwrap()
                .iter()
                .for_each(|(name, count)| assert_eq!(&found[name], count, "{set} {language} {name}"));
        }
    }

    let all = || reports.iter().flat_map(Report::diagnostics);
    let place = |fault: &Value, kind: &str| format!("{} {} {kind}", fault["file"], fault["line"]);
    let wanted: BTreeSet<_> =
        list(&expected["faults"]).iter().map(|fault| place(fault, fault["kind"].as_str().unwrap())).collect();
    let found: BTreeSet<_> =
        all().filter_map(|fault| Some(place(fault, fault["code"].as_str()?.strip_prefix("bad-")?))).collect();
    assert_eq!(found, wanted);

    let mut others = 0;
    for finding in list(&expected["other_findings"]) {
        for key in list(&finding["keys"]) {
            let names =
                |fault: &Value| fault["message"].as_str().unwrap().contains(&format!("`{}`", key.as_str().unwrap()));
            assert!(all().any(|fault| fault["file"] == finding["file"] && names(fault)), "{key}");
            others += 1;
        }
    }
    assert_eq!(
        all().filter(|fault| fault["code"] == "plural-forms" || fault["code"] == "duplicate-key").count(),
        others
    );
}
