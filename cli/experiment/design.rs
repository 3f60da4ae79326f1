//! What an experiment plays, and what came of it. A shard holds just these.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, bail};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::pack::{Assignment, lookup};
use crate::table::printable;
use crate::tally::Tally;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub seed: u64,
    /// For each case: with a `precision`, the most.
    pub runs: u64,
    pub precision: Option<f64>,
    pub ids: Vec<String>,
    pub players: Vec<String>,
    pub comparison: Option<Comparison>,
    pub variants: Vec<Variant>,
}

/// Where the variants come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    Grid,
    /// The one variant is another pack.
    Against,
    Sensitivity,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub values: IndexMap<String, Value>,
    /// The indices of the ids that it is played on, in order, unless that is all of them.
    pub only: Option<Vec<usize>>,
    /// Whether it is the game as it stands, so that no run could differ.
    pub is_same: bool,
}

impl Variant {
    pub fn new(values: Vec<Assignment>, only: Option<Vec<usize>>) -> Self {
        Self {
            values: values.into_iter().map(|Assignment { path, value }| (path, value)).collect(),
            only,
            is_same: false,
        }
    }

    pub fn assignments(&self) -> Vec<Assignment> {
        self.values.iter().map(|(path, value)| Assignment { path: path.clone(), value: value.clone() }).collect()
    }

    pub fn concerns(&self, id: usize) -> bool {
        self.only.as_ref().is_none_or(|ids| ids.binary_search(&id).is_ok())
    }
}

/// Values as they are typed: `units.goblin.stats.atk=12, …`.
pub fn spell(values: &[Assignment]) -> String {
    values.iter().map(|Assignment { path, value }| format!("{path}={}", bare(value))).collect::<Vec<_>>().join(", ")
}

/// JSON, but with no quotes around a string.
pub fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Whether a figure is of one unit or wave, as `units.knight.death_rate` is.
pub fn is_of_a_part(figure: &str) -> bool {
    figure.contains('.')
}

/// A case, by its indices in the design. Without a variant, it is of the game as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    pub variant: Option<usize>,
    pub id: usize,
    pub player: usize,
}

/// Only cases with at least one run are here.
pub type Tallies<D> = BTreeMap<Cell, Tally<D>>;

impl Design {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let variants = [None].into_iter().chain((0..self.variants.len()).map(Some));
        let subjects = variants.flat_map(move |variant| {
            let ids =
                (0..self.ids.len()).filter(move |&id| variant.is_none_or(|index| self.variants[index].concerns(id)));
            ids.map(move |id| (variant, id))
        });
        subjects.flat_map(|(variant, id)| (0..self.players.len()).map(move |player| Cell { variant, id, player }))
    }

    /// The runs that fall to shard `number` (from 1) of `count`.
    pub fn share(&self, number: u64, count: u64) -> Range<u64> {
        self.runs * (number - 1) / count..self.runs * number / count
    }
}

/// The `asked` names, each once, or an error for one that is not `known`.
pub fn choose(noun: &str, asked: &[String], known: &[&str]) -> Result<Vec<String>> {
    if let Some(stranger) = asked.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("{}", printable(&lookup::unknown(noun, stranger, known.iter().copied())));
    }
    Ok(IndexSet::<_>::from_iter(asked).into_iter().cloned().collect())
}
