//! Plays all the cases of a design.

use std::ops::Range;

use anyhow::{Context, Result};
use tiltyard_sim::fault::Fault;

use super::design::{Cell, Design, Tallies, Variant, is_of_a_part, spell};
use super::focus::Focus;
use super::lab::{AfterHalt, Lab, Trial};
use super::progress::is_interrupted;
use crate::runner::{Detail, Game, Halt, Runner};
use crate::tally::{Merge, Tally, Z95};

/// The game as it stands is played again beside each this many variants.
const VARIANTS_IN_A_TRIAL: usize = 64;
/// Variants are compiled a few at a time: as many as would have this much text between them.
const TEXT_IN_MEMORY: usize = 4 << 20;
/// `--precision` first looks after this many runs.
const FIRST_LOOK: u64 = 50;

/// A run fault, and the variant that it came up in.
pub type Mishap = (Option<usize>, Box<Fault>);

pub struct Conductor<'a, R: Runner> {
    pub lab: &'a Lab<'a, R>,
    pub game: &'a dyn Game<R::Version>,
    /// The variant of `--against`.
    pub other: Option<&'a R::Version>,
    pub design: &'a Design,
    pub runs: Range<u64>,
    /// Whether the output shows the figures of each unit or wave for variants too. They are most of a tally's size.
    pub details_variants: bool,
}

/// Cases that share their runs. The first is of the game as it stands.
struct Group<'a, R: Runner> {
    members: Vec<Member<'a, R>>,
    played: u64,
    /// Where the next trial ends. It equals `played` once the group is done.
    aim: u64,
}

struct Member<'a, R: Runner> {
    cell: Cell,
    version: &'a R::Version,
    tally: Tally<R::Detail>,
    is_done: bool,
}

impl<'a, R: Runner> Conductor<'a, R> {
    pub fn conduct(&self) -> Result<Result<Tallies<R::Detail>, Mishap>> {
        let Design { variants, precision, .. } = self.design;
        if precision.is_none() {
            let cases = self.design.cells().count() as u64;
            self.lab.progress.foresee((self.runs.end - self.runs.start).saturating_mul(cases));
        }
        let ids: Vec<_> = self.design.ids.iter().map(String::as_str).collect();
        let is_varied = self.other.is_none() && !variants.is_empty();
        let focus = is_varied.then(|| Focus::new(self.game, R::Detail::COLLECTION, &ids));
        let at_once = (TEXT_IN_MEMORY / focus.as_ref().map_or(0, Focus::bytes).max(1)).clamp(4, 512);
        // A range's bad value is most often at one end, and should not come up only after a long wait.
        if let Some((focus, last)) = focus.as_ref().zip(variants.iter().skip(at_once).next_back()) {
            compile(focus, last)?;
        }
        let mut tallies = Tallies::new();
        for first in (0..variants.len().max(1)).step_by(at_once).take_while(|_| !is_interrupted()) {
            let batch = &variants[first..variants.len().min(first + at_once)];
            let compiled: Vec<_> = match &focus {
                None => Vec::new(),
                Some(focus) => {
                    self.lab.map(batch, |variant| compile(focus, variant)).into_iter().collect::<Result<_>>()?
                }
            };
            let mut groups = self.groups((first..).zip(self.other.into_iter().chain(&compiled)).collect(), first == 0);
            if let Err(mishap) = self.play(&mut groups)? {
                return Ok(Err(mishap));
            }
            for Member { cell, mut tally, .. } in groups.into_iter().flat_map(|group| group.members) {
                if cell.variant.is_some() && !self.details_variants {
                    tally.figures.retain(|name, _| !is_of_a_part(name));
                    (tally.blanks, tally.detail) = Default::default();
                }
                if tally.runs > tallies.get(&cell).map_or(0, |known| known.runs) {
                    tallies.insert(cell, tally);
                }
            }
        }
        Ok(Ok(tallies))
    }

    fn groups<'v>(&'v self, variants: Vec<(usize, &'v R::Version)>, is_first_batch: bool) -> Vec<Group<'v, R>> {
        let Range { start, end } = self.runs;
        let aim = if self.design.precision.is_some() { end.min(FIRST_LOOK) } else { end };
        let mut groups = Vec::new();
        for id in 0..self.design.ids.len() {
            let own = variants.iter().filter(|(index, _)| self.design.variants[*index].concerns(id));
            let own: Vec<_> = own.map(|&(index, version)| (Some(index), version)).collect();
            let alone = (own.is_empty() && is_first_batch).then_some(&[][..]);
            for (player, chunk) in (0..self.design.players.len())
                .flat_map(|player| own.chunks(VARIANTS_IN_A_TRIAL).chain(alone).map(move |chunk| (player, chunk)))
            {
                let versions = [(None, self.game.base())].into_iter().chain(chunk.iter().copied());
                let members = versions.map(|(variant, version)| Member {
                    cell: Cell { variant, id, player },
                    version,
                    tally: Tally::default(),
                    is_done: false,
                });
                groups.push(Group { members: members.collect(), played: start, aim });
            }
        }
        groups
    }

    fn play(&self, groups: &mut [Group<R>]) -> Result<Result<(), Mishap>> {
        loop {
            let mut open: Vec<_> = groups.iter_mut().filter(|group| group.played < group.aim).collect();
            if open.is_empty() || is_interrupted() {
                return Ok(Ok(()));
            }
            let Design { ids, players, seed, .. } = self.design;
            let trials = open.iter().map(|Group { members, played, aim }| {
                let due = members.iter().filter(|member| !member.is_done);
                let entrants = due.map(|member| (member.version, players[member.cell.player].as_str())).collect();
                Trial { id: &ids[members[0].cell.id], entrants, seed: *seed, runs: *played..*aim }
            });
            let results = self.lab.play(&trials.collect::<Vec<_>>(), AfterHalt::Stop);
            for (group, played) in open.iter_mut().zip(results) {
                let mut members = group.members.iter_mut().filter(|member| !member.is_done);
                match played {
                    Ok(tallies) => members.zip(tallies).for_each(|(member, tally)| member.tally.absorb(tally)),
                    Err((_, Halt::Error(error))) => return Err(error),
                    Err((index, Halt::Fault { fault, .. })) => {
                        return Ok(Err((members.nth(index).and_then(|member| member.cell.variant), fault)));
                    }
                }
                group.played = group.aim;
                if let Some(precision) = self.design.precision {
                    group.aim_at(precision, self.runs.end);
                }
            }
        }
    }
}

fn compile<V>(focus: &Focus<V>, variant: &Variant) -> Result<V> {
    let values = variant.assignments();
    focus.vary(&values).with_context(|| format!("cannot try {}", spell(&values)))
}

impl<R: Runner> Group<'_, R> {
    /// Retires the members that are tight enough, and decides when to look at the rest. Only tallies come into it,
    /// so it stops at the same run however the runs were shared out.
    fn aim_at(&mut self, precision: f64, most_runs: u64) {
        let (played, judged) = (self.played as f64, usize::from(self.members.len() > 1));
        let mut soonest = f64::INFINITY;
        for member in self.members[judged..].iter_mut().filter(|member| !member.is_done) {
            let excess = half_width(&member.tally, judged == 1) / precision;
            member.is_done = excess <= 1.0;
            if !member.is_done {
                soonest = soonest.min(played * excess * excess);
            }
        }
        if self.members[judged..].iter().any(|member| !member.is_done) {
            self.aim = most_runs.min(soonest.clamp(played * 1.03 + 10.0, played * 3.0 + 10.0) as u64);
        }
    }
}

/// Of the interval that `--precision` tightens: the first headline's, or that of its difference in a variant.
pub fn half_width<D: Detail>(tally: &Tally<D>, is_variant: bool) -> f64 {
    let figure = tally.figures.get(D::HEADLINES[0]);
    let estimate = match is_variant {
        true => figure.and_then(|figure| figure.possible_difference(Z95)),
        false => figure.map(|figure| figure.mean(tally.runs, Z95)),
    };
    estimate.map_or(0.0, |estimate| estimate.half_width())
}
