//! One run of a batch, played again for an [`Audience`] that sees every event and roll.

mod dice;
mod event;
mod transcript;

use std::ops::ControlFlow;

use tiltyard_sim::battle::RunFault;
use tiltyard_sim::fault::Fault;
use tiltyard_sim::ids::{PlayerId, Slot};
use tiltyard_sim::state::{State, World};
use tiltyard_sim::{Battle, Event, Next, Pack, Paths, SeededDice, Stage, Watcher};

pub use self::dice::Roll;
use self::dice::{NotedDice, Notepad};
pub use self::transcript::{Boards, Transcript};

/// All that decides a run.
#[derive(Clone, Copy)]
pub struct Run<'p> {
    pub pack: &'p Pack,
    pub stage: Stage,
    pub player: PlayerId,
    pub seed: u64,
    pub number: u64,
    /// The cycles after which a level is won.
    pub cycles: u32,
}

pub trait Audience {
    /// `rolls` are those made since the event before.
    fn see(&mut self, world: &World<'_>, event: Event, rolls: &[Roll]);

    /// A unit is about to decide. A break leaves the run unfinished.
    fn before_deciding(&mut self, world: &World<'_>, unit: Slot) -> ControlFlow<()>;

    /// The run is over, has failed, or was left unfinished.
    fn leave(&mut self, _world: &World<'_>) {}
}

/// Seats any audience, so that the engine is compiled once for them all.
struct Gallery<'a> {
    audience: &'a mut dyn Audience,
    notepad: Notepad,
}

impl Watcher for Gallery<'_> {
    fn see(&mut self, world: &World<'_>, event: Event) {
        let mut rolls = self.notepad.rolls();
        self.audience.see(world, event, &rolls);
        rolls.clear();
    }
}

impl Run<'_> {
    /// The id of the encounter or level.
    pub fn id(&self) -> &str {
        match self.stage {
            Stage::Encounter(id) => &self.pack.names.encounters[id],
            Stage::Level(id) => &self.pack.names.levels[id],
        }
    }

    /// `encounter` or `level`.
    pub fn noun(&self) -> &'static str {
        if matches!(self.stage, Stage::Level(_)) { "level" } else { "encounter" }
    }

    pub fn player_name(&self) -> &str {
        &self.pack.names.players[self.player]
    }

    /// Plays from the start, or from a state that this run was in. `paths` keeps routes warm from run to run.
    pub fn play(
        &self,
        paths: &mut Paths,
        from: Option<&State>,
        audience: &mut dyn Audience,
    ) -> Result<(), Box<RunFault>> {
        let notepad = Notepad::default();
        let dice = NotedDice::new(SeededDice::new(self.seed, self.number), &notepad);
        let gallery = Gallery { audience, notepad };
        let mut battle = Battle::unstarted(self.pack, self.stage, dice.clone(), gallery, std::mem::take(paths));
        battle.set_player(self.player);
        battle.set_cycles(self.cycles);
        match from {
            Some(state) => battle.restore(state),
            None => battle.restart(dice),
        }
        let ending = loop {
            let unit = match battle.advance() {
                Ok(Next::Turn(unit)) => unit,
                ending => break ending.map(drop),
            };
            let (world, gallery) = battle.watched();
            match gallery.audience.before_deciding(world, unit.slot) {
                ControlFlow::Continue(()) => battle.act(),
                ControlFlow::Break(()) => break Ok(()),
            }
        };
        let (world, gallery) = battle.watched();
        gallery.audience.leave(world);
        *paths = battle.into_parts().1;
        ending
    }

    pub fn blame(&self, fault: &RunFault) -> Fault {
        fault.to_fault(&format!("run {} of `{}`", self.number, self.id()))
    }
}
