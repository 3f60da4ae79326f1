//! The scheduler, which a game steps frame by frame.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use super::{Act, Line, Scene, Until};
use crate::grid::Pos;

/// Something for the game to act on. `step` is an index into [`Scene::steps`], and `at` the time into the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Began { step: usize, at: Duration },
    Ended { step: usize, at: Duration },
}

/// Where an actor is: `progress` of the way from one tile to the next. At rest, both are its tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stride {
    pub from: Pos,
    pub to: Pos,
    pub progress: f64,
}

/// One showing of a scene. Steps begin and end at the same times whatever the frame rate.
#[derive(Clone, Debug)]
pub struct Player<'s> {
    scene: &'s Scene,
    /// What ends each step, with reading times worked out.
    until: Vec<Until>,
    now: Duration,
    /// The first step that has not begun.
    next: usize,
    /// The running step that holds it up.
    blocker: Option<usize>,
    running: BTreeSet<usize>,
    /// Running steps by when they end.
    timed: BTreeSet<(Duration, usize)>,
    /// Running steps that wait for a key, oldest first.
    keyed: VecDeque<usize>,
    /// For each actor, its latest move and when that began.
    moves: Vec<Option<(usize, Duration)>>,
    cues: Vec<Cue>,
}

impl<'s> Player<'s> {
    /// `words` gives each line in the language shown; see [`Line::words`].
    pub fn new<'w>(scene: &'s Scene, words: impl Fn(&'s Line) -> &'w str) -> Self {
        let until = scene.steps.iter().map(|step| match (&step.act, step.until) {
            (Act::Speak { line, .. }, Until::Read) => Until::Elapsed(scene.reading_time(words(line))),
            (_, until) => until,
        });
        Self::with_endings(scene, until.collect())
    }

    pub(super) fn with_endings(scene: &'s Scene, until: Vec<Until>) -> Self {
        let (now, next, blocker, running, timed, keyed, cues) = Default::default();
        Self { scene, until, now, next, blocker, running, timed, keyed, moves: vec![None; scene.actors.len()], cues }
    }

    /// Lets time pass, and gives all that has begun or ended since the last call, in order.
    pub fn advance(&mut self, elapsed: Duration) -> impl Iterator<Item = Cue> {
        let frame_end = self.now.saturating_add(elapsed);
        loop {
            match self.timed.first() {
                // What ends at the moment when something else begins ends first.
                Some(&(end, step)) if end <= self.now || end <= frame_end && !self.may_begin() => {
                    self.timed.pop_first();
                    self.now = end;
                    self.end(step);
                }
                _ if self.may_begin() => self.begin(),
                _ => break,
            }
        }
        self.now = frame_end;
        self.cues.drain(..)
    }

    /// Ends the step that has waited longest for a key, if any has.
    pub fn press_key(&mut self) {
        self.keyed.pop_front().into_iter().for_each(|step| self.end(step));
    }

    /// Lets the scene go on after the battle that it started.
    pub fn end_battle(&mut self) {
        self.blocker.filter(|&step| self.until[step] == Until::BattleOver).into_iter().for_each(|step| self.end(step));
    }

    pub fn is_finished(&self) -> bool {
        self.next == self.until.len() && self.running.is_empty()
    }

    /// The steps that have begun and not ended, as indices into [`Scene::steps`].
    pub fn running(&self) -> impl Iterator<Item = usize> {
        self.running.iter().copied()
    }

    /// Where this one of [`Scene::actors`] is now, unless it is only a voice.
    pub fn stride(&self, actor: usize) -> Option<Stride> {
        let at_rest = |tile| Stride { from: tile, to: tile, progress: 0.0 };
        let Some((step, began)) = *self.moves.get(actor)? else { return self.scene.actors[actor].at.map(at_rest) };
        let (Act::Move { route, .. }, Until::Elapsed(length)) = (&self.scene.steps[step].act, self.until[step]) else {
            unreachable!("a move takes a set time");
        };
        if !self.running.contains(&step) {
            return route.last().copied().map(at_rest);
        }
        let tiles = (self.now - began).as_secs_f64() * (route.len() - 1) as f64 / length.as_secs_f64();
        let tile = |index: usize| route[index.min(route.len() - 1)];
        Some(Stride { from: tile(tiles as usize), to: tile(tiles as usize + 1), progress: tiles.fract() })
    }

    fn may_begin(&self) -> bool {
        self.blocker.is_none() && self.next < self.until.len()
    }

    fn begin(&mut self) {
        let step = self.next;
        self.next += 1;
        self.running.insert(step);
        self.cues.push(Cue::Began { step, at: self.now });
        self.blocker = self.scene.steps[step].blocks.then_some(step);
        if let Act::Move { actor, .. } = self.scene.steps[step].act {
            self.moves[actor] = Some((step, self.now));
        }
        match self.until[step] {
            Until::Elapsed(length) => _ = self.timed.insert((self.now.saturating_add(length), step)),
            Until::Key => self.keyed.push_back(step),
            Until::Quiet if self.running.len() == 1 => self.end(step),
            Until::Quiet | Until::BattleOver => {}
            Until::Read => unreachable!("reading times are worked out first"),
        }
    }

    fn end(&mut self, step: usize) {
        self.running.remove(&step);
        self.cues.push(Cue::Ended { step, at: self.now });
        match self.blocker {
            Some(blocker) if blocker == step => self.blocker = None,
            Some(blocker) if self.until[blocker] == Until::Quiet && self.running.len() == 1 => self.end(blocker),
            _ => {}
        }
    }
}
