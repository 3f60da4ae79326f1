//! Finds what the command line names in a pack.

use anyhow::{Context, Result, bail};
use tiltyard_sim::Pack;
use tiltyard_sim::fault::did_you_mean;
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{EncounterId, Id, Names, Slot};

/// The most names that a message lists.
const LISTED: usize = 20;

pub fn find<I: Id>(what: &str, names: &Names<I>, typed: &str) -> Result<I> {
    names.find(typed).with_context(|| unknown(what, typed, names.iter()))
}

/// Says that there is no such thing, and what there is.
pub fn unknown<'n>(what: &str, typed: &str, known: impl IntoIterator<Item = &'n str>) -> String {
    let known = Vec::from_iter(indexmap::IndexSet::<&str>::from_iter(known));
    let all = || if known.is_empty() { "the pack has none".to_owned() } else { format!("there is {}", listed(&known)) };
    format!("there is no {what} called `{typed}`; {}", did_you_mean(typed, known.iter().copied()).unwrap_or_else(all))
}

pub fn listed(names: &[&str]) -> String {
    let shown = Vec::from_iter(names.iter().take(LISTED).map(|name| format!("`{name}`"))).join(", ");
    if names.len() > LISTED { format!("{shown} and {} more", names.len() - LISTED) } else { shown }
}

pub fn placement(pack: &Pack, encounter: EncounterId, id: &str) -> Option<Slot> {
    pack.encounters[encounter].placements.iter().find(|(_, placement)| placement.id == id).map(|(slot, _)| slot)
}

/// The ids of the placements of one encounter, or of all.
pub fn placement_ids(pack: &Pack, within: Option<EncounterId>) -> impl Iterator<Item = &str> {
    let encounters = pack.encounters.iter().filter(move |(id, _)| within.is_none_or(|within| within == *id));
    encounters.flat_map(|(_, encounter)| encounter.placements.values()).map(|placement| placement.id.as_str())
}

/// The one encounter that places all of these ids, if any does.
pub fn encounter_placing(pack: &Pack, ids: &[&str]) -> Result<Option<EncounterId>> {
    let encounters = pack.encounters.iter().map(|(id, _)| id);
    let found = Vec::from_iter(encounters.filter(|&at| ids.iter().all(|id| placement(pack, at, id).is_some())));
    if found.len() > 1 {
        let names = Vec::from_iter(found.iter().map(|&id| &pack.names.encounters[id]));
        bail!("more than one encounter places {}; choose among {} with --encounter", listed(ids), listed(&names));
    }
    Ok(found.first().copied())
}

/// Reads `X,Y`, with or without the brackets that a pack puts around it.
pub fn tile(text: &str) -> Result<Pos, &'static str> {
    let pair = text.trim().trim_start_matches('[').trim_end_matches(']').split_once(',');
    let pos = pair.and_then(|(x, y)| Some(Pos { x: x.trim().parse().ok()?, y: y.trim().parse().ok()? }));
    pos.ok_or("expected a tile as X,Y, such as 4,7")
}
