//! Compiled players.

use crate::ids::{AiId, PlayerId};

impl PlayerId {
    /// The player that a battle has unless it is given another.
    pub const SCRIPTED: Self = Self(0);
}

#[derive(Debug, Default, PartialEq)]
pub struct Player {
    /// Each is a unit's own list, and the one that is followed instead.
    pub replacements: Vec<(AiId, AiId)>,
    pub reaction: u32,
    pub mistakes: f64,
    pub look_ahead: u32,
}

impl Player {
    /// `None` for one that just follows the lists, which a battle need not ask.
    pub(crate) fn unless_plain(&self) -> Option<&Self> {
        (*self != Self::default()).then_some(self)
    }

    pub fn list_for(&self, own: AiId) -> AiId {
        self.replacements.iter().find(|pair| pair.0 == own).map_or(own, |pair| pair.1)
    }
}
