//! Looking ahead: each legal move is played out in a second battle, with dice that the real one will never roll.

use crate::battle::{Battle, Command, Deed, Next};
use crate::content::Side;
use crate::dice::{Dice, SeededDice};
use crate::event::Watcher;
use crate::ids::{Id, Slot, StatId};
use crate::pack::Player;
use crate::paths::Paths;
use crate::state::{Outcome, State, World};

/// A play-out is cut off and judged after this many turns, so that a huge battle costs no more than a small one.
const HORIZON_TURNS: u64 = 200;
/// What a round of delay costs, where a win is 1. It keeps the expert from waiting for ever.
const HASTE: f64 = 0.004;
/// How much the hp left on each side counts beside the outcome. It tells near misses from routs.
const MARGIN: f64 = 0.5;
/// How many rounds a patient party waits for the enemy to come to it.
const PATIENCE: u32 = 2;

/// A move now, and a way of going on from it.
struct Plan {
    command: Command,
    /// Up to this round, the party makes no move that ends without a deed.
    holds_until: u32,
    total: f64,
}

impl<'p, D: Dice, W: Watcher> Battle<'p, D, W> {
    /// The best legal command, by successive halving: the better half of the plans gets twice the play-outs.
    pub(super) fn look_ahead(&mut self, player: &'p Player, me: Slot, listed: Command) -> Command {
        let (budget, round) = (player.look_ahead as usize, self.world.state.round);
        let mut commands = self.commands(me);
        commands.retain(|&command| command != listed);
        // With more moves than it can try, deeds go first, and the rest are thinned evenly.
        commands.sort_by_key(|command| command.deed == Deed::Wait);
        let thinned = commands.iter().copied().step_by(commands.len().div_ceil(budget.div_ceil(4)).max(1));
        let plans = |command| [0, round + PATIENCE].map(|holds_until| Plan { command, holds_until, total: 0.0 });
        let mut plans = Vec::from_iter([listed].into_iter().chain(thinned).flat_map(plans));

        let mut imagined = self.imagination.take().unwrap_or_else(|| {
            let world = World::new(self.world.pack, self.world.encounter);
            Box::new(Battle::within(world, SeededDice::from(0), (), Paths::default()))
        });
        let seed = self.dice.rand(0, i64::MAX) as u64;
        let (stages, mut played) = (plans.len().ilog2() as usize + 1, 0);
        while plans.iter().any(|plan| plan.command != plans[0].command) {
            let runs = played..played + (budget / stages / plans.len()).max(1) as u64;
            for plan in &mut plans {
                // All plans meet the same dice, so that luck cancels out between them.
                let play_out = |run| imagined.play_out(player, &self.world.state, plan, SeededDice::new(seed, run));
                plan.total += runs.clone().map(play_out).sum::<f64>();
            }
            played = runs.end;
            plans.sort_by(|a, b| b.total.total_cmp(&a.total));
            plans.truncate(plans.len() / 2);
        }
        self.imagination = Some(imagined);
        plans[0].command
    }
}

impl<'p> Battle<'p> {
    /// What a plan turns out to be worth with these dice.
    fn play_out(&mut self, player: &'p Player, state: &State, plan: &Plan, dice: SeededDice) -> f64 {
        self.dice = dice;
        self.restore(state);
        let Some(me) = state.active else { return 0.0 };
        self.execute(me.slot, plan.command);
        let outcome = loop {
            match self.advance() {
                Ok(Next::Turn(unit)) if self.world.state.turns < state.turns + HORIZON_TURNS => {
                    self.imagine_turn(player, unit.slot, plan.holds_until);
                }
                Ok(Next::Over(outcome)) => break Some(outcome),
                Ok(Next::Turn(_)) | Err(_) => break None,
            }
        };
        let margin = health(&self.world, |side| side == Side::Player) - health(&self.world, |side| side == Side::Enemy);
        let result = outcome.map_or(0.5 + margin / 2.0, |outcome| f64::from(outcome == Outcome::Win));
        // A lost cause is not hurried, and not dragged out either.
        result + MARGIN * margin - HASTE * result * f64::from(self.world.state.round - state.round)
    }

    fn imagine_turn(&mut self, player: &'p Player, me: Slot, holds_until: u32) {
        let unit = *self.world.unit(me);
        if unit.side != Side::Player {
            return self.act();
        }
        let mut command = self.follow_list(me, player.list_for(unit.ai));
        if command.deed == Deed::Wait && self.world.state.round <= holds_until {
            command.to = unit.at;
        }
        self.remember(me);
        self.execute(me, command);
    }
}

/// The share of their hp that some placed units have left.
fn health(world: &World<'_>, counts: impl Fn(Side) -> bool) -> f64 {
    let placed = (0..world.encounter.placements.len()).map(Slot::new).filter(|&slot| counts(world.unit(slot).side));
    let (left, most) = placed.fold((0.0, 0.0), |(left, most), slot| {
        (left + world.stat(slot, StatId::HP) as f64, most + world.max_hp(slot) as f64)
    });
    left / f64::max(most, 1.0)
}
