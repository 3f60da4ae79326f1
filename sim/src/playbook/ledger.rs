//! Whether a playbook pays. Where positions seldom come up again, learning them is a loss.

/// A miss costs about as much time as this many hits save.
const COST_OF_A_MISS: u64 = 12;
/// One hit's worth may be staked for this many turns, played or to come, which slows them by a tenth or so.
const TURNS_FOR_A_STAKE: u64 = 4;
/// A book pays while it is small enough for the processor's cache. In a young one that will stay so, the square of the
/// misses is below this many times the turns.
const SPREAD: u64 = 2000;
/// However large it is, a book that misses only once in this many turns stays open.
const TURNS_FOR_A_MISS: u64 = 50;
/// The turns with which a new book is credited, since its first few say little.
const GRACE: u64 = 1000;

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    battles: u64,
    /// How many more its owner has foretold.
    pub battles_to_come: u64,
    turns: u64,
    /// The turns for which the book was open.
    consulted: u64,
    /// Those for which it had no command.
    pub(super) misses: u64,
}

impl Ledger {
    pub fn count_battle(&mut self, turns: u64, was_open: bool) {
        (self.battles, self.battles_to_come) = (self.battles + 1, self.battles_to_come.saturating_sub(1));
        self.turns += turns;
        self.consulted += if was_open { turns } else { 0 };
    }

    pub fn allows_another_battle(&self) -> bool {
        let turns_to_come = (self.turns / self.battles.max(1)).max(1).saturating_mul(self.battles_to_come);
        let stake = self.turns.saturating_add(turns_to_come) / TURNS_FOR_A_STAKE;
        let is_affordable = self.misses * COST_OF_A_MISS < self.consulted + stake;
        let is_narrow = self.misses.saturating_pow(2) / SPREAD < self.consulted + GRACE;
        is_affordable && (is_narrow || self.misses * TURNS_FOR_A_MISS < self.consulted)
    }
}
