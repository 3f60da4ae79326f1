//! An event as people and other programs read it: with the pack's names in place of slots and indices.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde_json::{Value, json};

use crate::battle::Aim;
use crate::event::Event;
use crate::ids::{Slot, StatId};
use crate::pack::{Pack, Verb};
use crate::state::{Alert, Outcome, World};

/// One line of JSON, or through [`Display`](fmt::Display) one line of text.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NamedEvent {
    /// Its kind, such as `damaged`.
    pub event: &'static str,
    #[serde(flatten)]
    pub fields: IndexMap<&'static str, Value, FxBuildHasher>,
    /// What happened, in a sentence.
    pub text: String,
}

/// An event's kind, its fields, and its sentence, which may use the fields by name.
macro_rules! named {
    ($event:literal, {$($field:ident $(: $value:expr)?),* $(,)?}, $($sentence:tt)+) => {{
        $($(let $field = $value;)?)*
        let fields = IndexMap::from_iter([$((stringify!($field), json!($field))),*]);
        NamedEvent { event: $event, fields, text: format!($($sentence)+) }
    }};
}

/// The word that JSON has for a variant of a plain enum.
pub fn word(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().to_owned()
}

impl NamedEvent {
    /// `world` is the one that came with the event.
    #[rustfmt::skip]
    pub fn of(world: &World<'_>, event: Event) -> Self {
        let (pack, names) = (world.pack, &world.pack.names);
        let who = |slot: Slot| world.label(slot);
        let hp = |slot: Slot| world.stat(slot, StatId::HP);
        let target = |aim| if let Aim::Unit(slot) = aim { Some(who(slot)) } else { None };
        let tile = |aim| match aim { Aim::Unit(slot) => world.unit(slot).at, Aim::Tile(tile) => tile };
        let aimed = |aim| target(aim).unwrap_or_else(|| tile(aim).to_string());
        match event {
            Event::RoundBegan { round } => named!("round_began", {round}, "round {round}"),
            Event::TurnBegan { unit } => named!("turn_began", {unit: who(unit)}, "{unit}'s turn"),
            Event::TurnEnded { unit } => named!("turn_ended", {unit: who(unit)}, "{unit}'s turn ends"),
            Event::TurnSkipped { unit, status } => named!("turn_skipped",
                {unit: who(unit), status: &names.statuses[status]}, "{unit} loses the turn to {status}"),
            Event::Tried { unit, action, refusal } => {
                let (path, deed) = (pack.actions[action].path.to_string(), describe(pack, &pack.actions[action].verb));
                match refusal {
                    Some(why) => named!("tried",
                        {unit: who(unit), action: path, deed, refusal: why, reason: why.to_string()},
                        "{unit} tries {deed} ({action}), but {reason}"),
                    None => named!("chose",
                        {unit: who(unit), action: path, deed}, "{unit} chooses {deed} ({action})"),
                }
            }
            Event::Overruled { unit, by_mistake } => named!("overruled", {unit: who(unit), by_mistake},
                "{unit}'s player {}", if by_mistake { "makes a mistake" } else { "sees a better move" }),
            Event::Appeared { unit: slot, at } => named!("appeared",
                {unit: who(slot), kind: &names.units[world.role(slot).kind], side: world.unit(slot).side, at,
                    hp: hp(slot), max_hp: world.max_hp(slot)},
                "{unit} appears at {at} with {hp} hp"),
            Event::Moved { unit, from, to, forced } => named!("moved",
                {unit: who(unit), from, to, forced},
                "{unit} {} from {from} to {to}", if forced { "is moved" } else { "moves" }),
            Event::Used { unit, ability, item, aim } => named!("used",
                {unit: who(unit), ability: &names.abilities[ability], item: item.map(|item| &names.items[item]),
                    target: target(aim), at: tile(aim)},
                "{unit} uses {} on {}", item.unwrap_or(ability), aimed(aim)),
            Event::Missed { unit, target } => named!("missed",
                {unit: who(unit), target: who(target)}, "{unit} misses {target}"),
            Event::Damaged { unit: slot, source, amount } => named!("damaged",
                {unit: who(slot), source: source.map(who), amount, hp: hp(slot)},
                "{unit} takes {amount} damage, leaving {hp} hp"),
            Event::Healed { unit: slot, source, amount } => named!("healed",
                {unit: who(slot), source: who(source), amount, hp: hp(slot)},
                "{unit} is healed by {amount}, to {hp} hp"),
            Event::StatChanged { unit: slot, stat: id, by } => named!("stat_changed",
                {unit: who(slot), stat: &names.stats[id], by, value: world.stat(slot, id)},
                "{unit}'s {stat} {} by {}, to {value}", if by < 0 { "falls" } else { "rises" }, by.unsigned_abs()),
            Event::StatusApplied { unit, status } => named!("status_applied",
                {unit: who(unit), status: &names.statuses[status]}, "{unit} gets {status}"),
            Event::StatusEnded { unit, status } => named!("status_ended",
                {unit: who(unit), status: &names.statuses[status]}, "{unit}'s {status} ends"),
            Event::ItemGiven { unit, item } => named!("item_given",
                {unit: who(unit), item: &names.items[item]}, "{unit} is given {item}"),
            Event::AiChanged { unit, ai } => named!("ai_changed",
                {unit: who(unit), ai: &names.ai[ai]}, "{unit} now follows the list {ai}"),
            Event::TriggerChanged { unit, trigger, set } => named!("trigger_changed",
                {unit: unit.map(who), trigger: &names.triggers[trigger], set},
                "{}'s trigger {trigger} is {}",
                unit.as_deref().unwrap_or("the battle"), if set { "set" } else { "cleared" }),
            Event::Reacted { unit, handler } => named!("reacted",
                {unit: unit.map(who), handler: pack.handlers[handler].path.to_string()},
                "{} sets off {handler}", unit.as_deref().unwrap_or("the battle")),
            Event::PhaseEntered { unit, phase } => named!("phase_entered",
                {unit: who(unit), phase}, "{unit} enters phase {phase} of its script"),
            Event::CutsceneStarted { cutscene } => named!("cutscene_started",
                {cutscene: &names.cutscenes[cutscene]}, "the cutscene {cutscene} starts"),
            Event::Died { unit: slot } => named!("died", {unit: who(slot), at: world.unit(slot).at}, "{unit} dies"),
            Event::Ended { outcome } => named!("ended", {outcome}, "{}", match outcome {
                Outcome::Win => "the player wins",
                Outcome::Loss => "the player loses",
                Outcome::Timeout => "time runs out",
                Outcome::Runaway => "a chain runs away",
                Outcome::Stalled => "the run stalls",
            }),

            Event::Ticked { tick } => named!("ticked", {tick}, "tick {tick}"),
            Event::Faced { unit, facing } => named!("faced",
                {unit: who(unit), facing: facing.degrees()}, "{unit} turns to {facing} degrees"),
            Event::WoundUp { unit, ability, aim, lands } => named!("wound_up",
                {unit: who(unit), ability: &names.abilities[ability], target: target(aim), at: tile(aim), lands},
                "{unit} winds up {ability} on {}, to land at tick {lands}", aimed(aim)),
            Event::Whiffed { unit, ability } => named!("whiffed",
                {unit: who(unit), ability: &names.abilities[ability]}, "{unit}'s {ability} comes to nothing"),
            Event::DuelBegan { unit, target } => named!("duel_began",
                {unit: who(unit), target: who(target)}, "{unit} opens a duel with {target}"),
            Event::DuelEnded { unit, target } => named!("duel_ended",
                {unit: who(unit), target: who(target)}, "the duel of {unit} and {target} ends"),

            Event::TravelBegan { cycle, wave } => named!("travel_began",
                {cycle, wave}, "travel begins toward wave {wave} of cycle {cycle}"),
            Event::Scrolled { scroll } => named!("scrolled", {scroll}, "the screen scrolls to {scroll}"),
            Event::WaveBegan { cycle, wave } => named!("wave_began",
                {cycle, wave}, "wave {wave} of cycle {cycle} begins"),
            Event::SubwaveBegan { subwave } => named!("subwave_began", {subwave}, "subwave {subwave} begins"),
            Event::SubwaveCleared { subwave } => named!("subwave_cleared",
                {subwave}, "subwave {subwave} is cleared"),
            Event::WaveCleared { cycle, wave } => named!("wave_cleared",
                {cycle, wave}, "wave {wave} of cycle {cycle} is cleared"),
            Event::Stalled { cycle, wave, kind } => named!("stalled",
                {cycle, wave, kind: &names.units[kind]},
                "wave {wave} of cycle {cycle} cannot get past {kind}"),

            Event::Spotted { unit, target } => named!("spotted",
                {unit: who(unit), target: who(target)}, "{unit} spots {target}"),
            Event::Caught { unit, target } => named!("caught",
                {unit: who(unit), target: who(target)}, "{unit} catches {target}"),
            Event::AlertChanged { alert } => named!("alert_changed", {alert}, "the squad {}", match alert {
                Alert::Calm => "calms down",
                Alert::Search => "begins to search",
                Alert::Combat => "raises the alarm",
            }),
            Event::DutyChanged { unit, duty } => named!("duty_changed",
                {unit: who(unit), duty: word(duty)}, "{unit}'s duty is now {duty}"),
            Event::Swapped { unit, with } => named!("swapped",
                {unit: who(unit), with: who(with)}, "{unit} swaps roles with {with}"),
            Event::SlotTaken { unit, place, at } => named!("slot_taken",
                {unit: who(unit), slot: place, at}, "{unit} takes perimeter slot {slot} at {at}"),
            Event::SlotLost { unit, place } => named!("slot_lost",
                {unit: who(unit), slot: place}, "{unit} loses perimeter slot {slot} to cover"),
        }
    }
}

impl fmt::Display for NamedEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// What an action does, in a word or two.
pub fn describe(pack: &Pack, verb: &Verb) -> String {
    let word = match *verb {
        Verb::Use(ability) => return format!("use {}", &pack.names.abilities[ability]),
        Verb::Item(item) => return format!("item {}", &pack.names.items[item]),
        Verb::List(list) => return format!("list {}", &pack.names.ai[list]),
        Verb::Attack => "attack",
        Verb::Approach { .. } => "approach",
        Verb::Flee => "flee",
        Verb::Follow { .. } => "follow",
        Verb::Go { to: Some(_), .. } => "go",
        Verb::Go { to: None, .. } => "hold",
        Verb::Patrol { .. } => "patrol",
        Verb::KeepDistance(_) => "keep_distance",
        Verb::Pick(_) => "pick",
        Verb::Perform(_) => "perform",
        Verb::EndTurn => "end_turn",
    };
    word.to_owned()
}
