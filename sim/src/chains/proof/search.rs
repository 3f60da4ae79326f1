//! Looks, by playing, for a line of units that comes back to where it was with a generation gained.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::luck::Luck;
use super::signature::Signature;
use super::trial::{Move, Trial};
use crate::ids::SummonId;
use crate::state::{State, UnitId};

const HEIRS_FROM_A_MOVE: usize = 16;

/// One move of a witness.
#[derive(Clone, Debug)]
pub struct Play {
    pub step: Move,
    pub luck: Luck,
    /// The newborn that is the heir from here on.
    pub successor: Option<usize>,
}

/// Moves that lead to a cycle, and moves that go round it.
#[derive(Debug)]
pub struct Lasso {
    pub lead: Vec<Play>,
    /// Empty if the last move of `lead` sets off a cycle that goes round at once.
    pub lap: Vec<Play>,
    pub summons: Vec<SummonId>,
}

/// A moment that the search has reached.
struct Position {
    state: State,
    heir: UnitId,
    /// The last move on the way here, in [`Search::trail`].
    trail: Option<usize>,
}

/// A new heir.
struct Succession {
    position: Position,
    signature: Signature,
    summons: Vec<SummonId>,
}

/// The search through one heir's life, breadth first.
struct Reign {
    start: Succession,
    /// The later positions. The start's index is `None`.
    positions: Vec<Position>,
    seen: FxHashSet<Signature>,
    untried: VecDeque<(Option<usize>, Move, Luck)>,
    successions: VecDeque<Succession>,
}

struct Search<'t, 'a> {
    trial: &'t mut Trial<'a>,
    /// Each move that has led somewhere new, with the one before it.
    trail: Vec<(Option<usize>, Play)>,
}

/// Goes from heir to heir, depth first. Each move tried is taken from `budget`.
pub fn search(trial: &mut Trial<'_>, budget: &mut usize) -> Option<Lasso> {
    let position = Position { state: State::default(), heir: Trial::FOUNDER, trail: None };
    let mut line = vec![Reign::new(Succession { position, signature: Vec::new(), summons: Vec::new() }, [Move::Begin])];
    // For each heir met, its place in the line while it has one.
    let mut met = FxHashMap::<Signature, Option<usize>>::default();
    let mut search = Search { trial, trail: Vec::new() };
    while let Some(reign) = line.last_mut() {
        if let Some(next) = reign.successions.pop_front() {
            match met.get(&next.signature) {
                Some(&Some(place)) => return Some(search.lasso(&line[place..], &next)),
                Some(None) => {}
                None => {
                    met.insert(next.signature.clone(), Some(line.len()));
                    search.trial.battle.restore(&next.position.state);
                    let moves = search.trial.moves(next.position.heir);
                    line.push(Reign::new(next, moves));
                }
            }
        } else if let Some((from, step, luck)) = reign.untried.pop_front() {
            *budget = budget.checked_sub(search.trial.battle.world().everyone().count().max(1))?;
            if let Some(instant) = search.try_move(reign, from, Play { step, luck, successor: None }) {
                return Some(instant);
            }
        } else {
            met.insert(line.pop()?.start.signature, None);
        }
    }
    None
}

impl Reign {
    fn new(start: Succession, moves: impl IntoIterator<Item = Move>) -> Self {
        let untried = moves.into_iter().map(|step| (None, step, Luck::default())).collect();
        let seen = FxHashSet::from_iter([start.signature.clone()]);
        Self { start, positions: Vec::new(), seen, untried, successions: VecDeque::new() }
    }
}

impl Search<'_, '_> {
    /// Adds what a move leads to. It gives a lasso only for a cycle that goes round within the move.
    fn try_move(&mut self, reign: &mut Reign, from: Option<usize>, play: Play) -> Option<Lasso> {
        let &Position { ref state, heir, trail } = from.map_or(&reign.start.position, |from| &reign.positions[from]);
        if play.step != Move::Begin {
            self.trial.battle.restore(state);
        }
        let is_sound = self.trial.play(heir, play.step, play.luck.clone());
        let (battle, numbers) = (&self.trial.battle, &self.trial.plan.needs.numbers);
        reign.untried.extend(battle.dice.alternatives(numbers).into_iter().map(|luck| (from, play.step, luck)));
        if !is_sound {
            return None;
        }
        if let Some(summons) = battle.watcher.instant_cycle() {
            return Some(Lasso {
                lead: self.plays(trail, None).into_iter().chain([play]).collect(),
                lap: Vec::new(),
                summons,
            });
        }
        // Of several made alike, the first that still stands will do. The youngest generations go first.
        let mut kinds = FxHashSet::default();
        let standing =
            battle.watcher.newborns.iter().enumerate().filter(|(_, child)| battle.world().is_present(child.id));
        let firsts = Vec::from_iter(
            standing.filter(|(_, child)| kinds.insert((child.summon, battle.world().unit(child.id.slot).generation))),
        );
        let heirs = Vec::from_iter(firsts.iter().rev().take(HEIRS_FROM_A_MOVE).map(|&(index, child)| {
            (index, child.id, Vec::from_iter(battle.watcher.lineage(index).iter().map(|ancestor| ancestor.summon)))
        }));
        let after = (!heirs.is_empty()).then(|| battle.state().clone());
        if self.trial.clear_around(heir) && reign.seen.insert(self.trial.signature(heir)) {
            let moves = self.trial.moves(heir).into_iter();
            reign.untried.extend(moves.map(|step| (Some(reign.positions.len()), step, Luck::default())));
            reign.positions.push(self.position(heir, trail, play.clone()));
        }
        for (index, heir, summons) in heirs {
            self.trial.battle.restore(after.as_ref()?);
            if self.trial.clear_around(heir) {
                let position = self.position(heir, trail, Play { successor: Some(index), ..play.clone() });
                reign.successions.push_back(Succession { position, signature: self.trial.signature(heir), summons });
            }
        }
        None
    }

    fn position(&mut self, heir: UnitId, before: Option<usize>, play: Play) -> Position {
        self.trail.push((before, play));
        Position { state: self.trial.battle.state().clone(), heir, trail: Some(self.trail.len() - 1) }
    }

    /// The moves up to `last`, from the one after `since`.
    fn plays(&self, last: Option<usize>, since: Option<usize>) -> Vec<Play> {
        let backward = std::iter::successors(last, |&at| self.trail[at].0).take_while(|&at| Some(at) != since);
        let mut plays = Vec::from_iter(backward.map(|at| self.trail[at].1.clone()));
        plays.reverse();
        plays
    }

    fn lasso(&self, cycle: &[Reign], again: &Succession) -> Lasso {
        let start = cycle[0].start.position.trail;
        let successions = cycle[1..].iter().map(|reign| &reign.start).chain([again]);
        let summons = successions.flat_map(|succession| succession.summons.iter().copied()).collect();
        Lasso { lead: self.plays(start, None), lap: self.plays(again.position.trail, start), summons }
    }
}

impl Lasso {
    /// Plays it afresh, with this many laps. Gives the generation reached, if each lap ended as it began.
    pub fn replay(&self, trial: &mut Trial<'_>, laps: usize) -> Option<u32> {
        let mut heir = Trial::FOUNDER;
        let mut follow = |trial: &mut Trial<'_>, plays: &[Play]| {
            for Play { step, luck, successor } in plays {
                trial.play(heir, *step, luck.clone()).then_some(())?;
                heir = successor.map_or(Some(heir), |index| Some(trial.battle.watcher.newborns.get(index)?.id))?;
                trial.clear_around(heir).then_some(())?;
            }
            Some(heir)
        };
        if let (Some((last, lead)), true) = (self.lead.split_last(), self.lap.is_empty()) {
            let heir = follow(trial, lead)?;
            trial.play(heir, last.step, last.luck.clone());
            trial.battle.watcher.instant_cycle()?;
            return trial.battle.state().units.iter().map(|unit| unit.generation).max();
        }
        let mut heir = follow(trial, &self.lead)?;
        let signature = trial.signature(heir);
        for _ in 0..laps {
            heir = follow(trial, &self.lap).filter(|&heir| trial.signature(heir) == signature)?;
        }
        Some(trial.battle.world().unit(heir.slot).generation)
    }
}
