//! `--html`: what the pages hold. `tests/browser` opens them.

#[path = "../support/mod.rs"]
mod support;

mod bounds;
mod pages;

use serde_json::Value;

use crate::support::Folder;

const SKIRMISH: &str = include_str!("../support/skirmish.json");

struct Page(String);

impl Page {
    /// Runs a command on a pack, with `--html`.
    #[track_caller]
    fn of(pack: &str, args: &[&str], status: i32) -> Self {
        let folder = Folder::with(&[("tiltyard.json", pack)]);
        folder.run(&[args, &["--html=page.html"]].concat()).expect(status);
        Self(folder.read("page.html"))
    }

    fn between<'a>(&'a self, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
    }

    fn answer(&self) -> &str {
        self.between("<h1>", "</h1>").next().unwrap()
    }

    fn cards(&self) -> Vec<&str> {
        self.between("<h3>", "</h3>").collect()
    }

    /// The data of each viewer and heat map.
    fn data(&self) -> Vec<Value> {
        self.between(r#"<script type="application/json">"#, "</script>")
            .map(|json| serde_json::from_str(json).unwrap())
            .collect()
    }

    fn films(&self) -> Vec<Value> {
        self.data().iter().filter_map(|data| data["films"].as_array()).flatten().cloned().collect()
    }
}
