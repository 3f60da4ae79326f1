//! Dice that write down what they roll.

use std::cell::{RefCell, RefMut};
use std::fmt;
use std::rc::Rc;

use serde::Serialize;
use tiltyard_sim::SeededDice;
use tiltyard_sim::dice::{Dice, Occasion, Purpose};
use tiltyard_sim::limits::WHOLE_NUMBER;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Roll {
    #[serde(flatten)]
    throw: Throw,
    /// The birth number of the unit whose place in the turn order it decides, if that is what it is for.
    #[serde(skip)]
    pub(super) initiative_of: Option<u32>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
enum Throw {
    Rand { rand: [i64; 2], result: i64 },
    Chance { chance: f64, result: bool },
}

impl Roll {
    /// `chance(92) = yes, rand(1, 6) = 4`.
    pub fn spell(rolls: &[Self]) -> String {
        Vec::from_iter(rolls.iter().map(Self::to_string)).join(", ")
    }
}

/// As a formula would ask for it: `rand(1, 6) = 4`.
impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.throw {
            Throw::Rand { rand: [low, high], result } => write!(f, "rand({low}, {high}) = {result}"),
            Throw::Chance { chance, result } => {
                write!(f, "chance({}) = {}", (chance * 100.0).round() / 100.0, if result { "yes" } else { "no" })
            }
        }
    }
}

/// Shared by a battle's dice, which write on it, and its watcher, which reads.
#[derive(Clone, Debug, Default)]
pub struct Notepad(Rc<RefCell<Vec<Roll>>>);

impl Notepad {
    /// The rolls since it was last cleared.
    pub fn rolls(&self) -> RefMut<'_, Vec<Roll>> {
        self.0.borrow_mut()
    }
}

#[derive(Clone, Debug)]
pub struct NotedDice {
    dice: SeededDice,
    notepad: Notepad,
    initiative_of: Option<u32>,
}

impl NotedDice {
    pub fn new(dice: SeededDice, notepad: &Notepad) -> Self {
        Self { dice, notepad: notepad.clone(), initiative_of: None }
    }

    fn note(&self, throw: Throw) {
        self.notepad.rolls().push(Roll { throw, initiative_of: self.initiative_of });
    }
}

impl Dice for NotedDice {
    fn rand(&mut self, low: i64, high: i64) -> i64 {
        let result = self.dice.rand(low, high);
        // No formula rolls higher. That is an expert drawing a seed for its own dice.
        if high <= WHOLE_NUMBER {
            self.note(Throw::Rand { rand: [low, high], result });
        }
        result
    }

    fn chance(&mut self, chance: f64) -> bool {
        let result = self.dice.chance(chance);
        self.note(Throw::Chance { chance, result });
        result
    }

    fn begin(&mut self, occasion: Occasion) {
        self.initiative_of = (occasion.purpose == Purpose::Initiative).then_some(occasion.unit);
        self.dice.begin(occasion);
    }
}
