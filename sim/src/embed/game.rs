//! A loaded pack, and how a match of it starts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::save::digest;
use super::{Error, Match};
use crate::content::{Content, Side};
use crate::ids::{Id, Names};
use crate::load::{self, Document, LoadError};
use crate::pack::Pack;

/// A pack, checked and compiled. A clone is cheap, and any number of matches and threads can share one.
#[derive(Clone, Debug)]
pub struct Game(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    content: Content,
    pack: Pack,
    fingerprint: String,
}

/// How a match is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// With `run`, it decides the dice, as it does in `tiltyard battle` and `tiltyard replay`. 1 by default.
    pub seed: u64,
    pub run: u64,
    /// The sides that the game commands. The AI plays the others. By default, the player's.
    pub sides: Vec<Side>,
    /// How the AI plays the player's side when it is asked to: `novice`, `expert` or one of the pack's players.
    pub player: Option<String>,
    /// A level is won after this many cycles. Otherwise it goes on.
    pub cycles: Option<u32>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { seed: 1, run: 0, sides: vec![Side::Player], player: None, cycles: None }
    }
}

/// An encounter or a level, by its id.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Subject {
    Encounter(String),
    Level(String),
}

impl Game {
    /// Compiles a pack from the names and texts of its files: `tiltyard.json`, and those under `content/`.
    ///
    /// # Errors
    /// Every error in the pack, each with its file, line and column.
    pub fn load(files: &[(&str, &str)]) -> Result<Self, LoadError> {
        let (document, content, pack) = load::load_document(files)?;
        Ok(Self::from_parts(&document, content, pack))
    }

    /// For a tool that has changed values: `content` and `pack` are what [`Document::compile`] gave.
    pub fn from_parts(document: &Document, content: Content, pack: Pack) -> Self {
        Self(Arc::new(Parts { content, pack, fingerprint: digest(document.text()) }))
    }

    /// The definitions as they were written, with each one's `name` and `extra`.
    pub fn content(&self) -> &Content {
        &self.0.content
    }

    /// The compiled pack, for the engine's lower layer.
    pub fn pack(&self) -> &Pack {
        &self.0.pack
    }

    /// Changes whenever a value of the content does. Comments, layout and the split over files play no part.
    pub fn fingerprint(&self) -> &str {
        &self.0.fingerprint
    }

    pub fn encounters(&self) -> impl Iterator<Item = &str> {
        self.pack().names.encounters.iter()
    }

    pub fn levels(&self) -> impl Iterator<Item = &str> {
        self.pack().names.levels.iter()
    }

    /// Starts an encounter, and plays it up to the first thing that needs the game.
    ///
    /// # Errors
    /// If the pack has no such encounter or player.
    pub fn start_encounter(&self, id: &str, setup: Setup) -> Result<Match, Error> {
        Match::start(self, Subject::Encounter(id.to_owned()), setup)
    }

    /// As [`start_encounter`](Self::start_encounter), for a level of waves.
    pub fn start_level(&self, id: &str, setup: Setup) -> Result<Match, Error> {
        Match::start(self, Subject::Level(id.to_owned()), setup)
    }
}

pub(super) fn find<I: Id>(what: &'static str, names: &Names<I>, name: &str) -> Result<I, Error> {
    names.find(name).ok_or_else(|| Error::unknown(what, name, names.iter()))
}
