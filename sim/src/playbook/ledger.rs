//! Whether a playbook pays. Where positions seldom come up again, learning them is a loss.

/// A miss costs about as much time as this many hits save.
const COST_OF_A_MISS: u64 = 12;
/// One hit's worth may be staked for this many turns played, which slows them by about a twentieth.
const TURNS_FOR_A_STAKE: u64 = 4;
/// In the books that come to pay, the square of the misses stays below this many times the turns.
const SPREAD: u64 = 8000;
/// The turns with which a new book is credited, since its first few say little.
const GRACE: u64 = 1000;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ledger {
    pub turns: u64,
    /// The turns for which the book was open.
    pub consulted: u64,
    /// Those for which it had no command.
    pub misses: u64,
}

impl Ledger {
    pub fn allows_another_battle(&self) -> bool {
        let is_affordable = self.misses * COST_OF_A_MISS < self.consulted + self.turns / TURNS_FOR_A_STAKE;
        is_affordable && self.misses.saturating_pow(2) / SPREAD < self.consulted + GRACE
    }
}
