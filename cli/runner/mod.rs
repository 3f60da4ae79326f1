//! What plays runs. A [`Runner`] fills in their figures, and [`crate::experiment`] does all the rest.

pub mod battles;
pub mod outside;
mod routes;
pub mod waves;

use std::io::{self, Write};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tiltyard_sim::Pack;
use tiltyard_sim::battle::RunFault;
use tiltyard_sim::content::{Content, Expectation};
use tiltyard_sim::fault::Fault;
use tiltyard_sim::ids::PlayerId;
use tiltyard_sim::load::Document;

use crate::pack::{Assignment, Loaded, Project, assign};
use crate::tally::{Merge, Sheet, Tally};

/// The player that follows its AI lists, unless another is asked for.
pub const DEFAULT_PLAYER: &str = "scripted";

/// An encounter or level, and the player unless it is the usual one.
pub fn title(id: &str, player: &str) -> String {
    if player == DEFAULT_PLAYER { id.to_owned() } else { format!("{id} as {player}") }
}

/// Each encounter or level, with its `expect`.
pub type Expectations<'a> = IndexMap<&'a str, &'a [Expectation]>;

pub fn expectations<'a>(content: &'a Content, collection: &str) -> Expectations<'a> {
    match collection {
        "levels" => content.levels.iter().map(|(id, level)| (&**id, &*level.expect)).collect(),
        _ => content.encounters.iter().map(|(id, encounter)| (&**id, &*encounter.expect)).collect(),
    }
}

/// One thing to play many times.
pub struct Case<'a, V> {
    pub version: &'a V,
    /// The encounter or level.
    pub id: &'a str,
    pub player: &'a str,
    pub seed: u64,
}

impl Case<'_, Pack> {
    fn find_player(&self) -> Result<PlayerId> {
        let Self { version: pack, player, .. } = self;
        pack.names.players.find(player).with_context(|| format!("a version has no player `{player}`"))
    }

    fn halt(&self, run: u64, fault: &RunFault) -> Halt {
        let player = if self.player == DEFAULT_PLAYER { String::new() } else { format!(" as `{}`", self.player) };
        Halt::Fault { run, fault: fault.to_fault(&format!("run {run} of `{}`{player}", self.id)).into() }
    }
}

/// What stops a case.
#[derive(Debug)]
pub enum Halt {
    /// The content is at fault.
    Fault { run: u64, fault: Box<Fault> },
    /// The command cannot run as asked.
    Error(anyhow::Error),
}

pub trait Runner: Sync {
    /// The game with some values set, ready to play.
    type Version: Send + Sync;
    /// What one job keeps warm from case to case.
    type Worker: Default + Send;
    type Detail: Detail;

    /// Plays each of the sheet's runs, in order. A run must depend on nothing but the case and its number.
    fn play(
        &self,
        worker: &mut Self::Worker,
        case: &Case<Self::Version>,
        sheet: &mut Sheet<Self::Detail>,
    ) -> Result<(), Halt>;

    /// A guess at the microseconds that one run takes, made without a clock. The default for `--runs` follows it.
    fn effort(&self, case: &Case<Self::Version>) -> f64;

    /// The options of its own that change results. Shards merge only if theirs are the same.
    fn options(&self) -> String;

    /// How to see a run again, if `tiltyard replay` cannot show it.
    fn how_to_repeat(&self, _case: &Case<Self::Version>, _run: u64) -> Option<String> {
        None
    }
}

/// What a runner counts beside named figures, and how its tallies are reported.
pub trait Detail: Default + Merge + Send + Sync + Serialize + DeserializeOwned {
    /// Tells `merge` whose shards it has.
    const NAME: &str;
    /// The collection that is played, such as `encounters`.
    const COLLECTION: &str;
    /// One of those.
    const NOUN: &str;
    /// The figures that comparisons show. `--precision` and `--sensitivity` go by the first.
    const HEADLINES: &[&str];
    /// Whether it has figures such as `summons.wolf.made`, which a tally lacks until one has been made.
    const COUNTS_SUMMONS: bool = false;

    /// A JSON object, to which `runs` and `incidents` are added.
    type Report: Serialize;

    /// The tally has at least one run.
    fn report(tally: &Tally<Self>) -> Self::Report;

    /// The report for people, indented, below a heading that names the case.
    fn write(report: &Self::Report, out: &mut dyn Write) -> io::Result<()>;

    /// What only the reports of several players together can say, as more members of the JSON object.
    fn comparison(_players: &[(&str, &Self::Report)]) -> Option<serde_json::Value> {
        None
    }

    /// The same for people.
    fn write_comparison(_id: &str, _players: &[(&str, &Self::Report)], _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

/// Where versions come from.
pub trait Game<V>: Sync {
    /// As written, with the values of `--set`.
    fn base(&self) -> &V;

    fn vary(&self, values: &[Assignment]) -> Result<V>;

    /// As [`vary`](Self::vary), from a part of its pack, if that is enough.
    fn vary_part(&self, _part: &Document, _values: &[Assignment]) -> Option<V> {
        None
    }

    fn ids(&self, collection: &str) -> Vec<&str>;

    /// The encounters or levels that its files list.
    fn expectations(&self, collection: &str) -> Expectations<'_>;

    fn players(&self) -> Vec<&str>;

    /// Its files, if it has any.
    fn project(&self) -> Option<&Project>;

    /// For a game with no pack: each of its numbers, with one added.
    fn nudges(&self) -> Vec<Assignment> {
        Vec::new()
    }

    /// Text that differs whenever the game does.
    fn essence(&self) -> String;
}

impl Game<Pack> for Loaded {
    fn base(&self) -> &Pack {
        &self.pack
    }

    fn vary(&self, values: &[Assignment]) -> Result<Pack> {
        Ok(self.variant(values)?.1)
    }

    fn vary_part(&self, part: &Document, values: &[Assignment]) -> Option<Pack> {
        let mut document = part.clone();
        assign(&mut document, values).ok()?;
        document.compile().pack
    }

    fn ids(&self, collection: &str) -> Vec<&str> {
        self.project.document.definitions(collection).map(|(id, _)| id).collect()
    }

    fn expectations(&self, collection: &str) -> Expectations<'_> {
        expectations(&self.content, collection)
    }

    fn players(&self) -> Vec<&str> {
        self.pack.names.players.iter().collect()
    }

    fn project(&self) -> Option<&Project> {
        Some(&self.project)
    }

    fn essence(&self) -> String {
        self.project.document.text().to_owned()
    }
}
