//! A battle: a state machine that says who is next, lets the AI decide, and applies commands.

mod arena;
mod clock;
mod command;
mod deciding;
mod director;
mod effects;
mod failure;
mod initiative;
pub(crate) mod legal;
mod lull;
mod menus;
mod objectives;
mod opening;
mod placing;
mod players;
mod population;
mod reactions;
mod recalling;
mod schedule;
mod staging;
mod statuses;
mod summoning;
mod turn;
mod vitals;

use std::hint::cold_path;

pub use command::{Aim, Command, Deed, Refusal, Stop};
pub(crate) use failure::Failure;
pub use failure::{Mishap, RunFault};

use self::lull::Lull;
use self::opening::Opening;
use crate::ai::Pad;
use crate::dice::{Dice, Occasion, Purpose, SeededDice};
use crate::event::{Event, Watcher};
use crate::formula::{Formula, Scope, amount};
use crate::ids::{HandlerId, PlayerId, Slot};
use crate::limits::CYCLES;
use crate::pack::{Pack, Stage};
use crate::paths::Paths;
use crate::playbook::Playbook;
use crate::state::{Outcome, Ranked, State, UnitId, World};

/// What a battle is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// This unit's turn has begun. [`Battle::apply`] a command for it, or let the AI [`act`](Battle::act).
    Turn(UnitId),
    Over(Outcome),
}

/// One encounter being played. It can be restarted any number of times, and allocates nothing once it has met
/// its usual positions.
#[derive(Debug)]
pub struct Battle<'p, D = SeededDice, W = ()> {
    world: World<'p>,
    paths: Paths,
    playbook: Playbook,
    /// If so, the state comes from elsewhere, and a unit's stats may not be those that the playbook takes it to have.
    is_restored: bool,
    pub dice: D,
    pub watcher: W,
    scratch: Scratch,
    /// Once it is known to be the same for every run.
    opening: Option<Opening>,
    /// After this many cycles a level is won.
    cycles: u32,
    /// Once there has been a duel, the routes of the view that is not in use, and whether that is the map.
    other_paths: Option<(Box<Paths>, bool)>,
    /// The second battle in which an expert tries its moves.
    imagination: Option<Box<Battle<'p>>>,
}

/// Buffers, counts and hints that a save does not need.
#[derive(Debug, Default)]
struct Scratch {
    steps: u64,
    /// How many units had been born when the steps began to count.
    births: u32,
    /// Whether an event other than a death has run in this turn.
    is_chained: bool,
    /// The last events to run, from which a loop is named.
    recent: Vec<HandlerId>,
    slots: Vec<Slot>,
    units: Vec<UnitId>,
    /// The last round's turns, unless a unit has appeared since.
    order: Vec<Ranked>,
    pad: Pad,
    lull: Lull,
}

impl<'p, D: Dice, W: Watcher> Battle<'p, D, W> {
    /// A battle with its units placed and its first round yet to begin.
    pub fn new(pack: &'p Pack, stage: impl Into<Stage>, dice: D, watcher: W) -> Self {
        let mut battle = Self::unstarted(pack, stage, dice, watcher, Paths::default());
        battle.set_up();
        battle
    }

    /// A battle with nobody in it, for [`restart`](Self::restart) or [`restore`](Self::restore) to fill.
    /// `paths` may come from an earlier battle's [`into_parts`](Self::into_parts).
    pub fn unstarted(pack: &'p Pack, stage: impl Into<Stage>, dice: D, watcher: W, paths: Paths) -> Self {
        Self::within(World::new(pack, pack.stage(stage)), dice, watcher, paths)
    }

    fn within(mut world: World<'p>, dice: D, watcher: W, mut paths: Paths) -> Self {
        paths.adapt_to(&world);
        world.player = world.pack.players[PlayerId::SCRIPTED].unless_plain();
        Self {
            world,
            paths,
            playbook: Playbook::default(),
            is_restored: false,
            dice,
            watcher,
            scratch: Scratch::default(),
            opening: None,
            cycles: CYCLES,
            other_paths: None,
            imagination: None,
        }
    }

    pub fn into_parts(self) -> (W, Paths) {
        (self.watcher, self.paths)
    }

    /// Starts over with other dice.
    pub fn restart(&mut self, dice: D) {
        self.dice = dice;
        self.set_up();
    }

    /// Goes back, or forward, to a state of this same encounter.
    pub fn restore(&mut self, state: &State) {
        self.world.rewrite(|own| own.clone_from(state));
        self.is_restored = true;
        self.scratch.order.clear();
        self.match_paths();
        self.paths.forget_battle();
        self.begin_budget();
    }

    pub fn world(&self) -> &World<'p> {
        &self.world
    }

    /// The world and the watcher together, for the one to sum up the other.
    pub fn watched(&mut self) -> (&World<'p>, &mut W) {
        (&self.world, &mut self.watcher)
    }

    pub fn state(&self) -> &State {
        &self.world.state
    }

    /// Runs until a unit needs a command or the battle is over. It does nothing if one of those holds already.
    pub fn advance(&mut self) -> Result<Next, Box<RunFault>> {
        match self.next_turn() {
            Some(unit) => Ok(Next::Turn(unit)),
            None => self.ending().map(Next::Over),
        }
    }

    /// `None` once the battle is over, or a formula has failed.
    #[inline(always)]
    fn next_turn(&mut self) -> Option<UnitId> {
        while self.world.state.outcome.is_none() && self.world.failure.get().is_none() {
            if self.world.state.active.is_some() {
                cold_path();
                return self.world.state.active;
            }
            if let Some(unit) = self.call_next() {
                return Some(unit);
            }
        }
        None
    }

    fn ending(&self) -> Result<Outcome, Box<RunFault>> {
        match self.world.failure.get() {
            Some(failure) => Err(failure.describe(&self.world)),
            None => Ok(self.world.state.outcome.unwrap_or(Outcome::Timeout)),
        }
    }

    /// Lets the AI play the turn that has begun, if one has.
    pub fn act(&mut self) {
        if let Some(unit) = self.world.state.active {
            self.play_from::<false>(unit, false);
        }
    }

    /// Lets the AI play every unit to the end.
    pub fn play(&mut self) -> Result<Outcome, Box<RunFault>> {
        self.start_remembering();
        if let Ok(Next::Turn(unit)) = self.advance() {
            let (by_the_book, turns) = (self.opens_playbook(), self.world.state.turns);
            if by_the_book {
                self.play_from::<true>(unit, true);
            } else {
                self.play_from::<false>(unit, true);
            }
            self.playbook.close();
            self.playbook.ledger.count_battle(self.world.state.turns - turns, by_the_book);
        }
        self.ending()
    }

    /// The engine's inner loop, into which the common course of a turn is inlined.
    #[inline(never)]
    fn play_from<const BY_THE_BOOK: bool>(&mut self, mut unit: UnitId, to_the_end: bool) {
        // The turns before this call may not have been the AI's.
        self.scratch.lull = Lull::None;
        loop {
            if !W::WANTS_REASONS && self.scratch.lull == Lull::Settled {
                cold_path();
                self.end_turn(unit);
            } else {
                if BY_THE_BOOK {
                    self.recall(unit.slot)
                } else {
                    self.think(unit.slot)
                }
                self.finish_turn(unit);
            }
            match if to_the_end { self.next_turn() } else { None } {
                Some(next) => unit = next,
                None => return,
            }
        }
    }

    /// Plays the turn that has begun with this command. A refusal leaves the battle as it was.
    pub fn apply(&mut self, command: Command) -> Result<(), Refusal> {
        let active = self.world.state.active.ok_or(Refusal::NobodysTurn)?;
        self.check(active.slot, command)?;
        self.execute(active.slot, command);
        Ok(())
    }

    #[inline(always)]
    fn tell(&mut self, event: Event) {
        self.scratch.lull.see(event);
        self.playbook.see(event);
        self.watcher.see(&self.world, event);
    }

    #[inline(always)]
    fn scope(&mut self, me: Slot, target: Slot) -> Scope<'_> {
        Scope::new(&self.world, &mut self.dice, me, target)
    }

    /// The value of a formula that comes up often.
    #[inline(always)]
    fn value_of(&mut self, formula: &Formula, me: Slot, target: Slot) -> f64 {
        formula.recall(&self.world, &mut self.dice, [me, target], |value| value)
    }

    /// The same, rounded down and never negative.
    #[inline(always)]
    fn amount_of(&mut self, formula: &Formula, me: Slot, target: Slot) -> i64 {
        formula.recall(&self.world, &mut self.dice, [me, target], amount)
    }

    #[inline(always)]
    fn roll_for(&mut self, purpose: Purpose, slot: Slot) {
        let unit = self.world.unit(slot);
        self.dice.begin(Occasion { purpose, unit: unit.birth, count: unit.turns });
    }
}
