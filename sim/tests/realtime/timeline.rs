//! Tiny packs in real time, and their events as one line for each tick.

use serde_json::{Value, json};
use tiltyard_sim::state::World;
use tiltyard_sim::{Battle, Event, Pack, Stage, Watcher};

use crate::support::{self, Log, Rolls};

/// As [`support::pack`], under a clock of 12 ticks a round. So a step takes 4 ticks, and a wait takes 6.
pub fn fragment(over: Value) -> Value {
    let mut base = json!({"rules": {"turn_order": {"kind": "clock", "by": null, "ticks": 12, "idle": 6}}});
    let rules = over.get("rules").cloned();
    base.as_object_mut()
        .unwrap()
        .extend(over.as_object().unwrap().clone().into_iter().filter(|(key, _)| key != "rules"));
    rules.into_iter().for_each(|rules| support::merge(&mut base["rules"], rules));
    base
}

#[track_caller]
pub fn pack(over: Value) -> Pack {
    support::pack(fragment(over))
}

#[derive(Default)]
pub struct Timeline {
    log: Log,
    lines: Vec<(String, Vec<String>)>,
    pub shows_facing: bool,
    pub hides_steps: bool,
}

impl Timeline {
    pub fn take(&mut self) -> String {
        Vec::from_iter(self.lines.drain(..).map(|(when, what)| format!("{when}: {}", what.join("; ")))).join("\n")
    }

    fn describe(&mut self, world: &World<'_>, event: Event) -> Option<String> {
        let (names, who) = (&world.pack.names, |slot| world.label(slot));
        Some(match event {
            Event::Ticked { .. } | Event::RoundBegan { .. } => return None,
            Event::Faced { .. } if !self.shows_facing => return None,
            Event::Moved { .. } if self.hides_steps => return None,
            Event::Faced { unit, facing } => format!("{} faces {}", who(unit), facing.degrees()),
            Event::WoundUp { unit, ability, lands, .. } => {
                format!("{} winds up {} for {lands}", who(unit), &names.abilities[ability])
            }
            Event::Whiffed { unit, .. } => format!("{} whiffs", who(unit)),
            Event::DuelBegan { unit, target } => {
                format!("{} at {} duels {} at {}", who(unit), world.unit(unit).at, who(target), world.unit(target).at)
            }
            Event::DuelEnded { .. } => "the duel ends".to_owned(),
            Event::TravelBegan { cycle, wave } => format!("travel to {cycle}.{wave}"),
            Event::Scrolled { scroll } => format!("scroll {scroll}"),
            Event::WaveBegan { cycle, wave } => format!("wave {cycle}.{wave}"),
            Event::SubwaveBegan { subwave } => format!("subwave {subwave}"),
            Event::SubwaveCleared { .. } => "subwave cleared".to_owned(),
            Event::WaveCleared { .. } => "wave cleared".to_owned(),
            Event::Stalled { cycle, wave, kind } => format!("{cycle}.{wave} stalls on {}", &names.units[kind]),
            Event::Spotted { unit, target } => format!("{} spots {}", who(unit), who(target)),
            Event::Caught { unit, target } => format!("{} catches {}", who(unit), who(target)),
            Event::AlertChanged { alert } => format!("{alert:?}"),
            Event::DutyChanged { unit, duty } => format!("{} to {duty:?}", who(unit)),
            Event::Swapped { unit, with } => format!("{} swaps with {}", who(unit), who(with)),
            Event::SlotTaken { unit, place, at } => format!("{} takes slot {place} at {at}", who(unit)),
            Event::SlotLost { unit, place } => format!("{} loses slot {place}", who(unit)),
            other => {
                self.log.see(world, other);
                return self.log.lines.pop();
            }
        })
    }
}

impl Watcher for Timeline {
    fn see(&mut self, world: &World<'_>, event: Event) {
        let Some(what) = self.describe(world, event) else { return };
        let when = if world.is_clocked() { world.now().to_string() } else { format!("round {}", world.state.round) };
        match self.lines.last_mut() {
            Some((last, line)) if *last == when => line.push(what),
            _ => self.lines.push((when, vec![what])),
        }
    }
}

pub type Watched<'p> = Battle<'p, Rolls, Timeline>;

/// The pack's one encounter or level.
pub fn battle<'p>(pack: &'p Pack, rolls: &[i64]) -> Watched<'p> {
    let stage: Stage = pack.stages().next().unwrap().0;
    Battle::new(pack, stage, Rolls::new(rolls), Timeline::default())
}

pub fn finish(mut battle: Watched<'_>) -> String {
    battle.play().unwrap();
    battle.watcher.take()
}

/// What happens when the AI plays to the end, with no dice.
#[track_caller]
pub fn play(over: Value) -> String {
    finish(battle(&pack(over), &[]))
}
