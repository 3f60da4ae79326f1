//! `validate` on a game's own JSON.

mod corpus;
mod files;
mod links;
mod messages;
mod schemas;
#[path = "../support/mod.rs"]
mod support;

use support::Folder;

/// Runs `validate`, and gives one line for each diagnostic.
#[track_caller]
fn faults(folder: &Folder, args: &[&str]) -> Vec<String> {
    let output = folder.run(&[&["validate", "--format", "json"], args].concat());
    let report = output.json();
    let all = report["diagnostics"].as_array().unwrap();
    assert_eq!(output.status, i32::from(all.iter().any(|d| d["severity"] == "error")), "{}", output.transcript());
    let line = |d: &serde_json::Value| {
        let text = |key: &str| d[key].as_str().unwrap_or_default().to_owned();
        let help = d["help"].as_str().map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{}:{}:{} {}: {}{help}", text("file"), d["line"], d["column"], text("code"), text("message"))
    };
    all.iter().map(line).collect()
}

/// The faults of each text against one schema, under the text.
#[track_caller]
fn judged(schema: &str, texts: &[&str]) -> String {
    let folder = Folder::with(&[("schema.json", schema)]);
    texts.iter().enumerate().for_each(|(index, text)| folder.write(&format!("data/{index}.json"), text));
    let all = faults(&folder, &["--schema", "schema.json", "data"]);
    let entry = |(index, text): (usize, &&str)| {
        let own = all.iter().filter_map(|line| line.strip_prefix(&format!("data/{index}.json:")));
        own.fold(format!("{text}\n"), |entry, line| format!("{entry}    {line}\n"))
    };
    texts.iter().enumerate().map(entry).collect()
}

/// What `validate` says when it cannot run as asked.
#[track_caller]
fn refusal(folder: &Folder, args: &[&str]) -> String {
    folder.run(&[&["validate"], args].concat()).expect(2).stderr
}
