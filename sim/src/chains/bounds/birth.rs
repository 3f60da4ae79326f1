//! The circumstances of a unit's birth, and those of the births that it can lead to.

use super::life::{Chance, Life, Obstacle, is_chosen};
use crate::chains::graph::{Edge, Graph};
use crate::chains::kit::Part;
use crate::chains::limits::LONGEST_BOUNDING_PERIOD;
use crate::chains::rhythm::common_multiple;
use crate::chains::span::Span;
use crate::content::Moment;
use crate::ids::{Id, StatId};
use crate::limits::TICKS;

/// When a unit is born, and how long it has.
///
/// Under the clock a round holds any number of turns, so times are counted in ticks in place of rounds, and `round` is
/// the first tick at which it could decide anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Birth {
    /// It is born in this round, or any number of `step`s later.
    pub round: u64,
    pub step: u32,
    /// Whether it may be born before that round's turns are handed out, and so get one.
    is_early: bool,
    turns: Option<u32>,
    /// When a maker that it is bound to must die.
    doom: Option<Doom>,
    /// How many of its encounter's `once` events its line has used up.
    spent: u32,
}

/// A death on the turn of some unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Doom {
    /// At most this many rounds after the round of birth.
    rounds: u32,
    /// The initiative of the unit whose turn it is. Being older, it wins ties.
    rival: Span,
}

impl Doom {
    fn sooner(self, other: Self) -> Self {
        if (other.rounds, -other.rival.low) < (self.rounds, -self.rival.low) { other } else { self }
    }
}

impl Birth {
    /// Of a unit that appears at any time, and stays.
    pub const FREE: Self = Self { round: 0, step: 1, is_early: false, turns: None, doom: None, spent: 0 };

    /// This birth with all that it owes to its makers forgotten.
    pub fn loosened(self) -> Self {
        Self { turns: self.turns, is_early: true, ..Self::FREE }
    }
}

/// A unit, with one edge that it could take.
pub struct Parent<'a> {
    pub graph: &'a Graph<'a>,
    pub node: usize,
    pub life: &'a Life,
    pub birth: Birth,
    pub edge: &'a Edge,
    pub chance: &'a Chance,
}

impl Parent<'_> {
    /// Visits births that between them cover all that the edge could lead to.
    pub fn births(&self, mut visit: impl FnMut(Birth)) -> Result<(), Obstacle> {
        let (pack, birth) = (self.graph.pack, self.birth);
        let home = self.graph.nodes[self.node].actor.home.map(|home| pack.stage(home.0));
        let event = self.graph.event(self.edge);
        let spent = birth.spent + u32::from(event.is_some_and(|event| event.is_shared && event.once));
        if spent as usize > home.map_or(0, |home| home.handlers.iter().filter(|&&id| pack.handlers[id].once).count()) {
            return Err(Obstacle::Spent);
        }
        let child = Birth { turns: pack.summons[self.edge.summon].turns, spent, ..Birth::FREE };
        if pack.rules.pace.is_clock || home.is_some_and(|home| home.duel.is_some()) {
            self.chance.calendar.next(0, 1).ok_or(Obstacle::Condition)?;
            // The map's rounds stand still in a duel, so there rounds and lifetimes prove nothing.
            visit(if pack.rules.pace.is_clock { self.on_the_clock(child)? } else { child });
            return Ok(());
        }
        let (first, last) = self.window()?;
        let period = common_multiple(birth.step.into(), self.chance.calendar.period());
        let step = if period <= LONGEST_BOUNDING_PERIOD { period } else { birth.step.into() };
        let is_timed = self.is_on_own_turn() || event.is_some_and(|event| event.on == Moment::Round);
        let mut outcome = Err(Obstacle::TooLate);
        for age in (first..=last).take(step as usize + usize::from(!is_timed)) {
            let is_early = pack.moments.has(Moment::Round) && !self.is_on_own_turn() && (age > 0 || birth.is_early);
            for later in (0..step).step_by(birth.step as usize) {
                if let Some(round) = self.chance.calendar.next(birth.round + later + u64::from(age), step) {
                    outcome = Ok(());
                    visit(Birth { round, step: step as u32, is_early, doom: self.doom(age), ..child });
                }
            }
        }
        outcome
    }

    /// The earliest birth in real time, where each generation that a unit chooses to make takes at least a tick.
    fn on_the_clock(&self, child: Birth) -> Result<Birth, Obstacle> {
        let (pack, birth) = (self.graph.pack, self.birth);
        let wind_up = self.edge.part.ability(pack).and_then(|ability| ability.timing.wind_up.as_ref());
        let wind_up = wind_up.map_or(0.0, |ticks| Span::at_large(&ticks.expr).low.min(TICKS as f64));
        // An event may come as the unit is born, and as late as the tick that ends a round.
        let (age, leeway) = if is_chosen(self.edge) { ((wind_up + 1.0).max(1.0) as u32, 0) } else { (0, 2) };
        let closes = self.chance.calendar.last().map(|last| last.saturating_mul(pack.rules.pace.round));
        if closes.is_some_and(|closes| birth.round >= closes.saturating_add(leeway)) {
            Err(Obstacle::TooLate)
        } else if self.lifetime().is_some_and(|lifetime| age > lifetime) {
            Err(Obstacle::ShortLived)
        } else if birth.doom.is_some_and(|doom| age > doom.rounds) {
            Err(Obstacle::Bound)
        } else {
            Ok(Birth { round: birth.round + u64::from(age), doom: self.doom(age), ..child })
        }
    }

    /// So many rounds, as the time that births are counted in.
    fn time(&self, rounds: u32) -> u32 {
        let pace = self.graph.pack.rules.pace;
        if pace.is_clock { rounds.saturating_mul(pace.round as u32) } else { rounds }
    }

    /// How long its own `turns` let it live. Under the clock they count from the start of the next round.
    fn lifetime(&self) -> Option<u32> {
        Some(self.time(self.birth.turns?.saturating_add(self.graph.pack.rules.pace.is_clock.into())))
    }

    fn is_on_own_turn(&self) -> bool {
        match self.graph.event(self.edge) {
            Some(event) => matches!(event.on, Moment::TurnStart | Moment::TurnEnd),
            None => is_chosen(self.edge) || matches!(self.edge.part, Part::Script(_) if !self.edge.is_imposed),
        }
    }

    /// The least and the most rounds after its birth in which it could take the edge.
    fn window(&self) -> Result<(u32, u32), Obstacle> {
        let (birth, earliest) = (self.birth, self.chance.earliest);
        let (mut first, mut last) = (0, birth.doom.map_or(u32::MAX, |doom| doom.rounds));
        if self.is_on_own_turn() {
            let turns_in_a_round = 1 + self.graph.pack.rules.turn_order.extra_turns.len() as u32;
            first = u32::from(!birth.is_early) + earliest / turns_in_a_round;
            if birth.turns.is_some_and(|turns| earliest >= turns) {
                return Err(Obstacle::ShortLived);
            }
            if birth.doom.is_some_and(|doom| turns_in_a_round == 1 && self.life.initiative.high <= doom.rival.low) {
                last = last.checked_sub(1).ok_or(Obstacle::Bound)?;
            }
        } else if self.graph.event(self.edge).is_some_and(|event| event.on == Moment::Round) {
            first = 1;
        }
        if first > last { Err(Obstacle::Bound) } else { Ok((first, last.min(birth.turns.unwrap_or(u32::MAX)))) }
    }

    /// The doom of a unit that it makes this many rounds after its own birth.
    fn doom(&self, age: u32) -> Option<Doom> {
        let terms = Some(&self.graph.pack.summons[self.edge.summon]).filter(|terms| terms.bound)?;
        let mine = |rounds| Doom { rounds, rival: self.life.initiative };
        let has_died = self.graph.event(self.edge).is_some_and(|event| event.on == Moment::Death);
        let unpaid = terms.upkeep.iter().filter(|cost| cost.1 > 0).filter_map(|&(stat, amount)| {
            let payments = (self.chance.stats[stat.index()].high / amount as f64).max(0.0);
            (stat != StatId::HP && payments < f64::from(u32::MAX - 1)).then(|| mine(self.time(payments as u32 + 1)))
        });
        let inherited = self.birth.doom.map(|doom| Doom { rounds: doom.rounds - age, ..doom });
        let own = self.lifetime().map(|lifetime| mine(lifetime - age));
        let at_once = has_died.then_some(Doom { rounds: 0, rival: Span::exactly(f64::INFINITY) });
        let doom = unpaid.chain(inherited).chain(own).chain(at_once).reduce(Doom::sooner)?;
        // Under phases, a unit of another side may go first whatever its initiative.
        Some(if terms.side.is_some() { Doom { rival: Span::ANY, ..doom } } else { doom })
    }
}
