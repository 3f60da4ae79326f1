//! Runs recorded for the replay viewer: frames that say what changed, over pools of all that repeats.
//!
//! `script/types.d.ts` describes the same data for the script.

mod camera;

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use tiltyard_sim::Paths;
use tiltyard_sim::battle::RunFault;
use tiltyard_sim::content::Side;
use tiltyard_sim::grid::Pos;
use tiltyard_sim::load::Document;
use tiltyard_sim::state::{Duty, Outcome};

use self::camera::Camera;
use super::scene::{Area, Scene};
use crate::replay::Run;

/// Some runs of one encounter or level.
#[derive(Serialize)]
pub struct Reel {
    /// Its map, and then the lane of its duels.
    scenes: Vec<Scene>,
    /// In real time.
    ticks_a_round: u64,
    films: Vec<Film>,
}

impl Reel {
    /// With no films yet, and maps of about `bytes` or fewer.
    pub fn new(run: &Run, bytes: usize) -> Self {
        let (pack, encounter) = (run.pack, run.pack.stage(run.stage));
        let scenes = [Scene::of(pack, encounter, bytes)].into_iter().chain(Scene::of_duels(pack, encounter, bytes));
        Self { scenes: scenes.collect(), ticks_a_round: pack.rules.pace.round, films: Vec::new() }
    }

    /// Records a run in about `bytes` or fewer. The formulas that stopped the AI are quoted from `document`.
    pub fn shoot(
        &mut self,
        title: &str,
        run: &Run,
        paths: &mut Paths,
        document: Option<&Document>,
        bytes: usize,
    ) -> &Film {
        self.films.push_mut(Film { title: title.to_owned(), ..Camera::shoot(run, paths, document, bytes) })
    }
}

#[derive(Default, Serialize)]
pub struct Film {
    title: String,
    /// As text, since a script's numbers are not as wide.
    run: String,
    pub outcome: Option<Outcome>,
    pub rounds: u32,
    pub turns: u64,
    #[serde(skip)]
    pub fault: Option<Box<RunFault>>,
    /// Some frames had more units than they could keep.
    crowded: bool,
    cast: Pool<Actor>,
    looks: Pool<Look>,
    areas: Pool<Area>,
    headings: Pool<String>,
    lines: Pool<Line>,
    steps: Pool<Step>,
    /// Each is a list of steps.
    decisions: Pool<Vec<u32>>,
    frames: Vec<Frame>,
    #[serde(skip)]
    frame_bytes: usize,
}

impl Film {
    fn bytes(&self) -> usize {
        let Self { cast, looks, areas, headings, lines, steps, decisions, .. } = self;
        let pools = [cast.bytes, looks.bytes, areas.bytes, headings.bytes, lines.bytes, steps.bytes, decisions.bytes];
        self.frame_bytes + pools.iter().sum::<usize>()
    }

    fn push(&mut self, frame: Frame) {
        self.frame_bytes += size_in_page(&frame);
        self.frames.push(frame);
    }
}

/// A turn or, in real time, a tick. Its numbers are places in the film's pools.
#[derive(Default, Serialize)]
struct Frame {
    heading: u32,
    /// Only in real time.
    #[serde(skip_serializing_if = "Option::is_none")]
    tick: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    duel: bool,
    #[serde(skip_serializing_if = "is_default")]
    scroll: u64,
    /// The turns left out before it.
    #[serde(skip_serializing_if = "is_default")]
    skipped: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<Turn>,
    /// The units that have changed by its end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pieces: Vec<Piece>,
    /// Those that have left the board, each with whether it is dead.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gone: Vec<(u32, bool)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    log: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    flashes: Vec<Flash>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize)]
struct Turn {
    actor: u32,
    reach: u32,
    threat: u32,
    path: Vec<Pos>,
}

/// A unit's actor, tile, hp, facing, look, last decision and field of sight.
#[derive(Clone, Copy, PartialEq, Serialize)]
struct Piece(u32, Pos, i64, i64, u32, Option<u32>, Option<u32>);

/// Something drawn for one frame: its kind, where it comes from, where it is, and its words.
#[derive(Serialize)]
struct Flash(&'static str, Pos, Pos, String);

#[derive(PartialEq, Eq, Hash, Serialize)]
struct Actor {
    label: String,
    name: Option<String>,
    side: Side,
    /// Whether the encounter placed it.
    placed: bool,
}

/// What seldom changes about a unit.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct Look {
    max_hp: i64,
    statuses: Vec<String>,
    duty: Option<Duty>,
    /// The ability that it is winding up.
    winding: Option<String>,
}

/// An event's kind, its sentence and its rolls.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct Line(&'static str, String, String);

/// An action that the AI tried.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct Step {
    deed: String,
    path: String,
    /// Why it failed, if it did.
    reason: Option<String>,
    /// The formula to blame.
    formula: Option<String>,
    rolls: String,
}

/// Keeps each value once, and counts the bytes that they take.
#[derive(Serialize)]
#[serde(transparent, bound = "T: Serialize")]
struct Pool<T> {
    values: IndexSet<T, FxBuildHasher>,
    #[serde(skip)]
    bytes: usize,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { values: IndexSet::default(), bytes: 0 }
    }
}

impl<T: Hash + Eq + Serialize> Pool<T> {
    fn keep(&mut self, value: T) -> u32 {
        let (index, is_new) = self.values.insert_full(value);
        if is_new {
            self.bytes += size_in_page(&self.values[index]);
        }
        index as u32
    }
}

/// With its comma, and with the six bytes that each character of markup takes inside a script.
fn size_in_page(value: &impl Serialize) -> usize {
    let json = serde_json::to_vec(value).unwrap_or_default();
    json.len() + 1 + 5 * json.iter().filter(|byte| b"<>&'".contains(byte)).count()
}
