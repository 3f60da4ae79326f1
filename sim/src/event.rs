//! What can be seen of a battle. Traces, statistics and animation all read these.

use serde::Serialize;

use crate::battle::{Aim, Refusal};
use crate::grid::{Bearing, Pos};
use crate::ids::{AbilityId, ActionId, AiId, CutsceneId, HandlerId, ItemId, RoleId, Slot, StatId, StatusId, TriggerId};
use crate::state::{Alert, Duty, Outcome, World};

/// Something that has just happened. Slots are reused, so look a unit up in the [`World`] that comes with the event.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    RoundBegan {
        round: u32,
    },
    TurnBegan {
        unit: Slot,
    },
    TurnSkipped {
        unit: Slot,
        status: StatusId,
    },
    /// The AI has tried an action, and it failed for this reason or else won. A list reports after its actions.
    Tried {
        unit: Slot,
        action: ActionId,
        refusal: Option<Refusal>,
    },
    /// The player does not do as the unit's list said: by mistake, or else because it has found a better move.
    Overruled {
        unit: Slot,
        by_mistake: bool,
    },
    TurnEnded {
        unit: Slot,
    },
    /// It has come onto the board: placed, made, revealed or brought back.
    Appeared {
        unit: Slot,
        at: Pos,
    },
    /// `forced` if it was pushed or put there, and did not walk.
    Moved {
        unit: Slot,
        from: Pos,
        to: Pos,
        forced: bool,
    },
    Used {
        unit: Slot,
        ability: AbilityId,
        item: Option<ItemId>,
        aim: Aim,
    },
    Missed {
        unit: Slot,
        target: Slot,
    },
    /// `amount` is the hp really lost. A status has no `source`.
    Damaged {
        unit: Slot,
        source: Option<Slot>,
        amount: i64,
    },
    Healed {
        unit: Slot,
        source: Slot,
        amount: i64,
    },
    StatChanged {
        unit: Slot,
        stat: StatId,
        by: i64,
    },
    StatusApplied {
        unit: Slot,
        status: StatusId,
    },
    StatusEnded {
        unit: Slot,
        status: StatusId,
    },
    ItemGiven {
        unit: Slot,
        item: ItemId,
    },
    AiChanged {
        unit: Slot,
        ai: AiId,
    },
    /// Without a unit, the trigger is the battle's.
    TriggerChanged {
        unit: Option<Slot>,
        trigger: TriggerId,
        set: bool,
    },
    /// An event in the content is about to run its effects.
    Reacted {
        unit: Option<Slot>,
        handler: HandlerId,
    },
    PhaseEntered {
        unit: Slot,
        phase: usize,
    },
    CutsceneStarted {
        cutscene: CutsceneId,
    },
    Died {
        unit: Slot,
    },
    Ended {
        outcome: Outcome,
    },
    /// Real time has moved on. What follows happens at this tick.
    Ticked {
        tick: u64,
    },
    Faced {
        unit: Slot,
        facing: Bearing,
    },
    /// It has begun a deed, which at the tick `lands` is either `Used` or `Whiffed`.
    WoundUp {
        unit: Slot,
        ability: AbilityId,
        aim: Aim,
        lands: u64,
    },
    /// Its wind-up has come to nothing: the target got away, or the unit was stopped.
    Whiffed {
        unit: Slot,
        ability: AbilityId,
    },
    /// The world's map is now the lane, with these two on it, and the clock starts from 0.
    DuelBegan {
        unit: Slot,
        target: Slot,
    },
    /// The world is back on the map, still in the turn of `unit`.
    DuelEnded {
        unit: Slot,
        target: Slot,
    },
    /// The hero sets out toward this wave.
    TravelBegan {
        cycle: u32,
        wave: u32,
    },
    /// The screen's left edge is now this far into the level.
    Scrolled {
        scroll: u64,
    },
    /// The screen locks.
    WaveBegan {
        cycle: u32,
        wave: u32,
    },
    SubwaveBegan {
        subwave: u32,
    },
    SubwaveCleared {
        subwave: u32,
    },
    WaveCleared {
        cycle: u32,
        wave: u32,
    },
    /// The run cannot get past a unit of this kind.
    Stalled {
        cycle: u32,
        wave: u32,
        kind: RoleId,
    },
    /// A bot that saw nobody now sees `target`.
    Spotted {
        unit: Slot,
        target: Slot,
    },
    /// A bot has got `target`, which is death.
    Caught {
        unit: Slot,
        target: Slot,
    },
    AlertChanged {
        alert: Alert,
    },
    DutyChanged {
        unit: Slot,
        duty: Duty,
    },
    /// Two bots are about to trade roles, as `unit` has asked.
    Swapped {
        unit: Slot,
        with: Slot,
    },
    /// `place` is the number of a slot in the perimeter.
    SlotTaken {
        unit: Slot,
        place: u8,
        at: Pos,
    },
    /// Cover has taken the slot that the bot held or was due.
    SlotLost {
        unit: Slot,
        place: u8,
    },
}

/// Sees each event as it happens. It is a type parameter of the battle, so events that it ignores cost nothing.
pub trait Watcher {
    /// Whether it wants to follow the AI closely, which takes extra work: the exact reason why an action found no
    /// target, and every [`Event::Tried`], even where the engine knows the result without trying.
    const WANTS_REASONS: bool = true;

    fn see(&mut self, world: &World<'_>, event: Event);
}

/// Nobody is watching.
impl Watcher for () {
    const WANTS_REASONS: bool = false;

    #[inline(always)]
    fn see(&mut self, _: &World<'_>, _: Event) {}
}

/// Keeps every event.
impl Watcher for Vec<Event> {
    fn see(&mut self, _: &World<'_>, event: Event) {
        self.push(event);
    }
}

impl<W: Watcher> Watcher for Option<W> {
    const WANTS_REASONS: bool = W::WANTS_REASONS;

    #[inline(always)]
    fn see(&mut self, world: &World<'_>, event: Event) {
        if let Some(watcher) = self {
            watcher.see(world, event);
        }
    }
}

impl<A: Watcher, B: Watcher> Watcher for (A, B) {
    const WANTS_REASONS: bool = A::WANTS_REASONS || B::WANTS_REASONS;

    #[inline(always)]
    fn see(&mut self, world: &World<'_>, event: Event) {
        self.0.see(world, event);
        self.1.see(world, event);
    }
}
