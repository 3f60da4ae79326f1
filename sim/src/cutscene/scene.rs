//! A compiled cutscene.

use std::time::Duration;

use crate::content::Trigger;
use crate::fault::ContentPath;
use crate::grid::Pos;
use crate::ids::{EncounterId, MapId};

/// The time to notice a line, before any of it is read.
const GLANCE: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub struct Scene {
    pub map: Option<MapId>,
    /// Those that `actors` lists, and those placed units that a command names.
    pub actors: Vec<Figure>,
    /// One for each of its commands.
    pub steps: Vec<Step>,
    pub path: ContentPath,
    pub(super) per_letter: Duration,
}

/// An actor.
#[derive(Debug)]
pub struct Figure {
    pub id: String,
    /// Where it starts, unless it is only a voice.
    pub at: Option<Pos>,
}

#[derive(Debug)]
pub struct Step {
    pub act: Act,
    pub until: Until,
    /// Whether the next step waits for it.
    pub blocks: bool,
}

/// What a step does. An `actor` is an index into [`Scene::actors`].
#[derive(Debug)]
pub enum Act {
    /// The route has every tile, the first and the last included.
    Move {
        actor: usize,
        route: Vec<Pos>,
    },
    Speak {
        actor: usize,
        line: Line,
    },
    Wait,
    Image(String),
    Effect(String),
    Trigger(Trigger),
    Battle(EncounterId),
}

/// What ends a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    Elapsed(Duration),
    /// The time that its line takes to read.
    Read,
    Key,
    /// The end of all other steps.
    Quiet,
    BattleOver,
}

/// At least one of these is there.
#[derive(Debug)]
pub struct Line {
    /// Its key in the translations.
    pub key: Option<String>,
    /// The words as written.
    pub text: Option<String>,
}

impl Line {
    /// What its translations are under. Words with no key are their own.
    pub fn key(&self) -> &str {
        self.key.as_deref().or(self.text.as_deref()).unwrap_or_default()
    }

    /// The words to show, given a way to look up a key in the player's language.
    pub fn words<'a>(&'a self, translate: impl Fn(&'a str) -> Option<&'a str>) -> &'a str {
        translate(self.key()).or(self.text.as_deref()).unwrap_or(self.key())
    }
}

impl Scene {
    /// How long a line that follows its length stays up.
    pub fn reading_time(&self, words: &str) -> Duration {
        // A Chinese, Japanese or Korean character says about as much as three letters.
        let dense =
            |letter| matches!(letter, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{3ffff}');
        let letters = words.chars().map(|letter| if dense(letter) { 3 } else { 1 }).fold(0, u32::saturating_add);
        GLANCE + self.per_letter * letters
    }
}
