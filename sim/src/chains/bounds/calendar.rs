//! The rounds in which something can happen.

use crate::chains::facts::ANY_ROUND;
use crate::chains::limits::LONGEST_BOUNDING_PERIOD;
use crate::chains::rhythm::Rhythm;
use crate::chains::span::Span;

/// How many stretches of rounds are looked at, before the rest are taken to be open.
const LOOKS: usize = 1000;
const FOR_EVER: u64 = ANY_ROUND.high as u64;

/// It holds every round in which the thing can happen, and perhaps more.
#[derive(Clone, Debug)]
pub struct Calendar {
    /// The first and last round of each open stretch, in order.
    stretches: Vec<(u64, u64)>,
    /// From this round on, only those that `pattern` marks are open, again and again.
    from: u64,
    pattern: Vec<bool>,
}

impl Calendar {
    pub fn always() -> Self {
        Self { stretches: vec![(0, FOR_EVER)], from: 0, pattern: vec![true] }
    }

    /// `is_open` says whether the thing may happen in any of some rounds.
    pub fn chart(rhythm: Option<Rhythm>, is_open: impl Fn(Span) -> bool) -> Self {
        let is_open = |first: u64, last: u64| is_open(Span { low: first as f64, high: last as f64 });
        let mut calendar = Self { stretches: Vec::new(), ..Self::always() };
        let mut pending = vec![(0, FOR_EVER)];
        if let Some(Rhythm { from, period }) = rhythm.filter(|rhythm| rhythm.period <= LONGEST_BOUNDING_PERIOD) {
            (calendar.from, calendar.pattern) =
                (from, (from..from + period).map(|round| is_open(round, round)).collect());
            pending = Vec::from_iter(from.checked_sub(1).map(|last| (0, last)));
        }
        let (has_pattern, mut looks) = (pending != [(0, FOR_EVER)], 0);
        while let Some((first, last)) = pending.pop() {
            looks += 1;
            if !is_open(first, last) {
                continue;
            }
            if first == last
                || looks > LOOKS
                || (calendar.pattern.len() == 1 && is_open(first, first) && is_open(last, last))
            {
                calendar.stretches.push((first, last));
            } else {
                pending.extend([(first.midpoint(last) + 1, last), (first, first.midpoint(last))]);
            }
        }
        if has_pattern && calendar.pattern.contains(&true) {
            calendar.stretches.push((calendar.from, FOR_EVER));
        }
        calendar
    }

    pub fn period(&self) -> u64 {
        if self.last().is_some() { 1 } else { self.pattern.len() as u64 }
    }

    /// The last open round, if there is one after which it closes for good.
    pub fn last(&self) -> Option<u64> {
        Some(self.stretches.last().map_or(0, |stretch| stretch.1)).filter(|&last| last < FOR_EVER)
    }

    /// The first open one of `round`, `round + step` and so on.
    pub fn next(&self, round: u64, step: u64) -> Option<u64> {
        let period = self.pattern.len() as u64;
        let fits = |&round: &u64| round < self.from || self.pattern[((round - self.from) % period) as usize];
        self.stretches.iter().find_map(|&(first, last)| {
            let start = round + first.saturating_sub(round).next_multiple_of(step);
            (start..=last).step_by(step as usize).take(period as usize).find(fits)
        })
    }
}
