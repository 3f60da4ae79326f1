//! Each page leads with the answer, and agrees with the JSON.

use insta::assert_snapshot;

use crate::support::{Folder, repository};
use crate::{Page, SKIRMISH};

fn outline(page: &Page) -> String {
    format!("{}\n{}", page.answer(), page.cards().join(", "))
}

#[test]
fn a_battle_page_shows_the_batch_s_own_figures_and_runs() {
    let folder = Folder::with(&[("tiltyard.json", SKIRMISH)]);
    let json = folder.run(&["battle", "--runs=200", "--format=json", "--html=out/page.html"]).expect(0).json();
    let (report, page) = (&json["encounters"]["cellar"], Page(folder.read("out/page.html")));
    let wins = report["outcomes"]["win"].as_f64().unwrap();
    assert_eq!(page.answer(), format!("The party wins cellar {:.1}% of the time", wins / 2.0));
    let films = Vec::from_iter(page.films().iter().map(|film| format!("{} {}", film["outcome"], film["run"])));
    assert_eq!(
        films,
        ["win", "loss"].map(|end| format!(r#""{end}" "{}""#, report["examples"][format!("typical_{end}")]))
    );
    let heat = page.data().pop().unwrap();
    let deaths =
        |camp: usize| heat["deaths"][camp].as_array().unwrap().iter().map(|count| count.as_f64().unwrap()).sum::<f64>();
    assert_eq!([deaths(0), deaths(1)], [200.0 - wins, wins]);
}

#[test]
fn the_same_call_writes_the_same_page() {
    let [one, other] = ["--jobs=1", "--jobs=3"].map(|jobs| Page::of(SKIRMISH, &["battle", "--runs=300", jobs], 0).0);
    assert!(one == other);
}

#[test]
fn a_sample_is_called_one() {
    assert!(
        Page::of(SKIRMISH, &["battle", "--runs=2500"], 0).0.contains("From a sample: the first 2,000 of 2,500 runs.")
    );
}

#[test]
fn comparisons_tuning_and_checks() {
    let (attack, hp) = ("--vary=units.rat.stats.atk=1..5", "--vary=units.rat.stats.hp=4,8");
    let expect = r#""map": "strip", "expect": [{"figure": "win_rate", "max": 0.1}],"#;
    let pages = [
        Page::of(SKIRMISH, &["battle", "--runs=100", attack], 0),
        Page::of(SKIRMISH, &["battle", "--runs=100", attack, hp], 0),
        Page::of(SKIRMISH, &["battle", "--runs=100", "--sensitivity"], 0),
        Page::of(SKIRMISH, &["battle", "--runs=100", "--against=.", "--set=units.rat.stats.atk=5"], 0),
        Page::of(SKIRMISH, &["battle", "--runs=100", "--player=novice,scripted"], 0),
        Page::of(SKIRMISH, &["tune", "--runs=300", attack, "--goal=win_rate=..0.5"], 0),
        Page::of(&SKIRMISH.replace(r#""map": "strip","#, expect), &["check"], 1),
        Page::of("{", &["check"], 1),
    ];
    assert_eq!(pages[6].films()[0]["title"], "Worst win_rate");
    assert_snapshot!(pages.each_ref().map(outline).join("\n\n"));
}

#[test]
fn translations_show_coverage_and_faults() {
    let folder =
        Folder::with(&[("en.json", r#"{"a": "Hello {name}", "b": "Bye"}"#), ("de.json", r#"{"a": "<b>Hallo {nam}"}"#)]);
    folder.run(&["translations", ".", "--html=page.html"]).expect(1);
    let page = Page(folder.read("page.html"));
    assert_eq!(page.answer(), "de is 50% translated");
    assert!(page.0.contains("bad-placeholder") && page.0.contains("&#60;b&#62;Hallo"));
}

#[test]
fn a_level_has_its_survival_curve() {
    let road = repository().join("fixtures/road");
    assert_snapshot!(outline(&Page::of(
        "",
        &["waves", road.to_str().unwrap(), "--level=salt_road", "--runs=3", "--cycles=1"],
        0
    )));
}

#[test]
fn a_page_that_cannot_be_written_is_an_error_after_the_results() {
    let output =
        Folder::with(&[("tiltyard.json", SKIRMISH)]).run(&["battle", "--runs=5", "--html=tiltyard.json/page.html"]);
    assert!(output.stdout.contains("win rate") && output.stderr.contains("cannot write") && output.status == 2);
}

#[test]
fn content_is_never_written_over() {
    let folder = Folder::with(&[("tiltyard.json", SKIRMISH)]);
    for command in ["battle", "replay", "check", "translations"] {
        assert!(folder.run(&[command, "--html", "tiltyard.json"]).expect(2).stderr.contains("not a web page"));
    }
    assert_eq!(folder.read("tiltyard.json"), SKIRMISH);
    assert!(folder.run(&["check", "--watch", "--html=page.html"]).expect(2).stderr.contains("cannot be used with"));
}
