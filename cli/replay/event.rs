//! An event in the pack's own names, with the rolls that led to it.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tiltyard_sim::Event;
use tiltyard_sim::named::NamedEvent;
use tiltyard_sim::state::World;

use super::Roll;
use crate::table::printable;

/// One line of JSON or, through [`Display`](fmt::Display), one line that is safe to print in a terminal.
#[derive(Serialize)]
pub struct RolledEvent {
    #[serde(flatten)]
    pub named: NamedEvent,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<Roll>,
}

impl RolledEvent {
    /// The event, after an `initiative` for each unit that has just rolled for its place in the round.
    pub fn all_of(world: &World<'_>, event: Event, rolls: &[Roll]) -> impl Iterator<Item = Self> {
        let (mut own, mut by_birth) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for &roll in rolls {
            match roll.initiative_of.filter(|_| matches!(event, Event::TurnBegan { .. })) {
                Some(birth) => by_birth.entry(birth).or_default().push(roll),
                None => own.push(roll),
            }
        }
        let rollers = (!by_birth.is_empty()).then(|| world.everyone()).into_iter().flatten();
        let initiative = rollers.filter_map(move |slot| {
            let (rolls, unit) = (by_birth.remove(&world.unit(slot).birth)?, world.label(slot));
            let text = format!("{unit} rolls for initiative");
            let fields = [("unit", unit.into())].into_iter().collect();
            Some(Self { named: NamedEvent { event: "initiative", fields, text }, rolls })
        });
        initiative.chain([Self { named: NamedEvent::of(world, event), rolls: own }])
    }
}

impl fmt::Display for RolledEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.named.text))?;
        if self.rolls.is_empty() { Ok(()) } else { write!(f, "  [{}]", Roll::spell(&self.rolls)) }
    }
}
