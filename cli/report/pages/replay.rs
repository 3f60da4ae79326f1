//! The page of `replay`: one run in the viewer.

use tiltyard_sim::battle::RunFault;
use tiltyard_sim::load::Document;
use tiltyard_sim::{Outcome, Paths};

use crate::replay::Run;
use crate::report::film::Reel;
use crate::report::limits::{LONE_FILM_BYTES, SCENE_SIDE};
use crate::report::page::{Body, Card, Page, Section};
use crate::table::counted;

/// The page, and the fault that ended the run, if one did.
pub fn page(run: &Run, document: &Document) -> (Page, Option<Box<RunFault>>) {
    let mut reel = Reel::new(run, SCENE_SIDE.pow(2) as usize);
    let film = reel.shoot("", run, &mut Paths::default(), Some(document), LONE_FILM_BYTES);
    let ending = match film.outcome.filter(|_| film.fault.is_none()) {
        Some(Outcome::Win) => "is won",
        Some(Outcome::Loss) => "is lost",
        Some(Outcome::Timeout) => "times out",
        Some(Outcome::Runaway) => "runs away",
        Some(Outcome::Stalled) => "stalls",
        None => "fails",
    };
    let answer = format!("Run {} of {} {ending} in round {}", run.number, run.id(), film.rounds);
    let (turns, fault) = (counted(film.turns, "turn"), film.fault.clone());
    let mut basis = format!("{turns} of seed {}, played as {}.", run.seed, run.player_name());
    basis.extend(fault.iter().map(|fault| format!(" It stops because {fault}.")));
    let sections = vec![Section::new("", vec![Card::new("", Body::Viewer(reel))])];
    (Page { command: "replay", answer: answer.into(), verdict: None, basis: basis.into(), sections }, fault)
}
