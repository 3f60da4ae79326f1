//! After a round in which nothing has happened, lists that ignore time and dice would only decide to wait again.
//! Knowing that saves a stalemate's many rounds of searching in vain.

use crate::event::Event;
use crate::formula::{Expr, Field, Formula, Global};
use crate::ids::AiId;
use crate::pack::{Pack, Verb};
use crate::state::World;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Lull {
    /// Something has happened in this round.
    #[default]
    None,
    /// Nothing has so far.
    Begun,
    /// Nothing has for a whole round, yet time, dice or a player might still make somebody act.
    Uneasy,
    /// Until something happens, everyone waits.
    Settled,
}

impl Lull {
    #[inline(always)]
    pub fn see(&mut self, event: Event) {
        if !matches!(event, Event::RoundBegan { .. } | Event::TurnBegan { .. } | Event::TurnEnded { .. }) {
            *self = Self::None;
        }
    }

    #[inline]
    pub fn begin_round(&mut self, world: &World<'_>) {
        *self = match *self {
            Self::None => Self::Begun,
            Self::Begun if is_predictable(world) => Self::Settled,
            Self::Begun => Self::Uneasy,
            lasting => lasting,
        };
    }
}

/// Whether each unit's decision depends only on what an event would tell of.
#[cold]
fn is_predictable(world: &World<'_>) -> bool {
    let mut zones = world.pack.rules.zone_of_control.iter().flat_map(|zones| [&zones.exerts, &zones.ignores]);
    let list = |slot| world.imposed_ai(slot).unwrap_or(world.unit(slot).ai);
    world.player.is_none()
        && zones.all(is_timeless)
        && world.everyone().all(|slot| world.role(slot).script.is_none() && is_steady(world.pack, list(slot)))
}

/// Whether a list, with those that it calls, decides alike for as long as nothing happens.
fn is_steady(pack: &Pack, list: AiId) -> bool {
    pack.ai[list].ids().map(|id| &pack.actions[id]).all(|action| {
        [&action.when, &action.only, &action.prefer, &action.points, &action.from].into_iter().all(is_timeless)
            && match action.verb {
                Verb::List(inner) => is_steady(pack, inner),
                Verb::Pick(_) | Verb::Perform(_) | Verb::Patrol { .. } => false,
                _ => true,
            }
    })
}

fn is_timeless(formula: &Option<Formula>) -> bool {
    let mut reads_time = |part: &Expr| matches!(part, Expr::Global(Global::Round) | Expr::Field(_, Field::Turns));
    formula.iter().all(|formula| !formula.expr.rolls_dice() && !formula.expr.any(&mut reads_time))
}
