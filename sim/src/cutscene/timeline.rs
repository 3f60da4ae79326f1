//! When each step of a scene runs, and what is wrong with that.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::{Act, Cue, Line, Player, Scene, Step, Until};
use crate::fault::{ContentPath, Fault, Severity};

/// Stands for a time that has no upper bound. It is longer than any scene.
const AGES: Duration = Duration::from_secs(1 << 40);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: Duration,
    pub end: Duration,
}

/// A scene played to its end.
#[derive(Debug)]
pub struct Timeline<'s> {
    pub scene: &'s Scene,
    /// One for each step.
    pub spans: Vec<Span>,
}

impl<'s> Timeline<'s> {
    /// For a reader who presses a key as soon as a line is read. A battle takes no time.
    pub fn new<'w>(scene: &'s Scene, words: impl Fn(&'s Line) -> &'w str) -> Self {
        Self::assuming(scene, |step| match &step.act {
            Act::Speak { line, .. } => scene.reading_time(words(line)),
            _ => scene.reading_time(""),
        })
    }

    /// `open` gives the time of each step that waits for its line to be read, or for a key.
    fn assuming(scene: &'s Scene, open: impl Fn(&'s Step) -> Duration) -> Self {
        let until = scene.steps.iter().map(|step| match step.until {
            Until::Read | Until::Key => Until::Elapsed(open(step)),
            Until::BattleOver => Until::Elapsed(Duration::ZERO),
            until => until,
        });
        let mut spans = vec![Span::default(); scene.steps.len()];
        for cue in Player::with_endings(scene, until.collect()).advance(Duration::MAX) {
            match cue {
                Cue::Began { step, at } => spans[step].start = at,
                Cue::Ended { step, at } => spans[step].end = at,
            }
        }
        Self { scene, spans }
    }

    pub fn length(&self) -> Duration {
        self.spans.iter().map(|span| span.end).max().unwrap_or_default()
    }

    /// For each step, the earlier ones that are still running when it begins.
    pub fn overlaps(&self) -> impl Iterator<Item = Vec<usize>> {
        self.spans.iter().enumerate().scan(Vec::new(), |running: &mut Vec<usize>, (step, span)| {
            running.retain(|&earlier| self.spans[earlier].end > span.start);
            let earlier = running.clone();
            running.push(step);
            Some(earlier)
        })
    }

    /// Moves of one actor that overlap, and steps that outlast the scene or run into a battle.
    pub fn faults(&self) -> Vec<Fault> {
        let (steps, mut faults) = (&self.scene.steps, Vec::new());
        let mut latest_move = vec![None; self.scene.actors.len()];
        for (index, step) in steps.iter().enumerate() {
            if let Act::Move { actor, .. } = step.act
                && let Some(earlier) = latest_move[actor].replace(index)
                && self.spans[earlier].end > self.spans[index].start
            {
                let message = format!("`{}` starts this move before its last one is over", self.scene.actors[actor].id);
                let fault = Fault::error("overlapping-moves", &self.path(index), message);
                faults.push(fault.related(&self.path(earlier), "still under way").help(WAIT.to_owned()));
            }
        }
        // The scene ends when nothing holds it up any more.
        let last = steps.last().zip(self.spans.last());
        let mut deadline =
            ("the scene ends", last.map_or(Duration::ZERO, |(s, at)| if s.blocks { at.end } else { at.start }));
        for (index, (step, span)) in steps.iter().zip(&self.spans).enumerate().rev() {
            if span.end > deadline.1 {
                let message = format!("this is still running when {}", deadline.0);
                faults.push(Fault::error("unfinished-command", &self.path(index), message).help(WAIT.to_owned()));
            }
            if matches!(step.act, Act::Battle(_)) {
                deadline = ("a battle starts", span.start);
            }
        }
        faults
    }

    fn path(&self, step: usize) -> ContentPath {
        self.scene.path.key("commands").index(step)
    }
}

const WAIT: &str = "drop `move_on` from the step that runs on, or put {\"wait\": \"all\"} after it";

/// The faults that a scene has however its player reads, as errors, and those that it may have, as warnings.
pub(super) fn check(scene: &Scene) -> Vec<Fault> {
    if scene.steps.iter().all(|step| step.blocks) {
        return Vec::new();
    }
    // Steps collide least when those that block are slow and the others quick, and most the other way round.
    let faults = |slow_if_blocks: bool| {
        let time = |step: &Step| match (&step.act, step.until) {
            (Act::Speak { line: Line { text: Some(text), .. }, .. }, Until::Read) => scene.reading_time(text),
            _ if step.blocks == slow_if_blocks => AGES,
            (_, Until::Read) => scene.reading_time(""),
            _ if step.blocks => Duration::ZERO,
            _ => Duration::from_millis(1),
        };
        Timeline::assuming(scene, time).faults()
    };
    let mut found = faults(true);
    let certain: FxHashSet<_> = found.iter().map(|fault| (fault.code, fault.path.clone())).collect();
    let possible = faults(false).into_iter().filter(|fault| !certain.contains(&(fault.code, fault.path.clone())));
    found.extend(possible.map(|fault| Fault {
        severity: Severity::Warning,
        message: format!("for some languages or timings of the key press, {}", fault.message),
        ..fault
    }));
    found
}
