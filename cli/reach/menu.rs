//! The deeds open to a unit on one tile, grouped as a game would show them.

use std::io::{self, Write};

use serde::Serialize;
use tiltyard_sim::Deed;
use tiltyard_sim::battle::Aim;
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::Slot;
use tiltyard_sim::state::World;

use crate::table::printable;

/// The most targets that one line of text lists.
const LISTED: usize = 12;

#[derive(Serialize)]
pub struct Menu(Vec<Entry>);

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    choice: Choice,
    targets: Vec<Target>,
}

#[derive(PartialEq, Serialize)]
#[serde(tag = "do", content = "id", rename_all = "snake_case")]
enum Choice {
    Attack(String),
    Use(String),
    Item(String),
    Wait,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Target {
    Unit(String),
    Tile(Pos),
}

impl Menu {
    /// Groups what [`Battle::menu`](tiltyard_sim::Battle::menu) gave.
    pub fn new(world: &World<'_>, unit: Slot, deeds: &[Deed]) -> Self {
        let (names, mut entries) = (&world.pack.names, Vec::<Entry>::new());
        for &deed in deeds {
            let (choice, aim) = match deed {
                Deed::Use(id, aim) if world.role(unit).attack == Some(id) => {
                    (Choice::Attack(names.abilities[id].to_owned()), Some(aim))
                }
                Deed::Use(id, aim) => (Choice::Use(names.abilities[id].to_owned()), Some(aim)),
                Deed::Item(id, aim) => (Choice::Item(names.items[id].to_owned()), Some(aim)),
                _ => (Choice::Wait, None),
            };
            let target = aim.map(|aim| match aim {
                Aim::Unit(target) => Target::Unit(world.label(target)),
                Aim::Tile(tile) => Target::Tile(tile),
            });
            match entries.last_mut().filter(|last| last.choice == choice) {
                Some(last) => last.targets.extend(target),
                None => entries.push(Entry { choice, targets: Vec::from_iter(target) }),
            }
        }
        Self(entries)
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        for Entry { choice, targets } in &self.0 {
            match choice {
                Choice::Attack(_) => write!(out, "  Attack"),
                Choice::Use(id) => write!(out, "  Use {}", printable(id)),
                Choice::Item(id) => write!(out, "  Item {}", printable(id)),
                Choice::Wait => write!(out, "  Wait"),
            }?;
            for (index, target) in targets.iter().take(LISTED).enumerate() {
                let separator = if index == 0 { ": " } else { ", " };
                match target {
                    Target::Unit(label) => write!(out, "{separator}{}", printable(label)),
                    Target::Tile(tile) => write!(out, "{separator}{tile}"),
                }?;
            }
            if targets.len() > LISTED {
                write!(out, " and {} more", targets.len() - LISTED)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
