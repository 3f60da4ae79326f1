//! The values of a game as it stands, even where they are inherited or defaults.

use anyhow::Result;
use serde_json::Value;
use tiltyard_sim::fault::ContentPath;
use tiltyard_sim::load::Document;
use tiltyard_sim::load::json::Node;

use crate::pack::Project;

/// `None` where the pack gives no value and none is understood.
pub fn value(Project { document, settings, is_pack, .. }: &Project, dotted: &str) -> Result<Option<Value>> {
    if !is_pack {
        return Ok(Some(settings.outside.value(dotted)?.1.clone()));
    }
    let inherited = |kind: &str, wanted: &str| {
        let stated = stats_of_kind(document, kind).find(|&(stat, _)| stat == wanted);
        stated.map_or(0.into(), |(_, value)| value.value())
    };
    let written = document.get(&document.resolve(dotted)?).map(Node::value);
    Ok(written.or_else(|| match Vec::from_iter(dotted.split('.'))[..] {
        ["units", kind, "stats", stat] => Some(inherited(kind, stat)),
        [ref owner @ .., "with", "stats", stat] => {
            let placement = document.get(&document.resolve(&owner.join(".")).ok()?)?;
            Some(inherited(placement.get("unit")?.as_str()?, stat))
        }
        [.., "weight"] => Some(1.into()),
        _ => None,
    }))
}

/// A unit's own stats, and then those of each unit that it extends. The first of a name is the one that counts.
pub fn stats_of_kind<'a>(pack: &'a Document, kind: &str) -> impl Iterator<Item = (&'a str, Node<'a>)> {
    let unit = |kind: &str| pack.get(&ContentPath::of("units", kind));
    std::iter::successors(unit(kind), move |heir| unit(heir.get("extends")?.as_str()?)).flat_map(stats)
}

pub fn stats(unit: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    unit.get("stats").into_iter().flat_map(Node::members)
}
