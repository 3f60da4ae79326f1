//! An action's choice among a few targets, as one closure. Most add up a few stats, the distance and `caught`, which
//! it does in whole numbers. For most others, it remembers each target's score.

use std::fmt;
use std::hint::select_unpredictable;

use super::opinion::Opinion;
use super::sum::{MOST_STATS, Sum};
use super::{Binary, Expr, Field, Gists, Given, Scores, Subject, Unary};
use crate::dice::AnyDice;
use crate::grid::Pos;
use crate::ids::{Id, Slot};
use crate::state::{SlotSet, World};

/// A stat's column, and its factor.
type Multiple = (usize, i64);

/// A sum, with the multiples of the target's stats in `Stats`.
#[derive(Default)]
struct Measure<Stats = Vec<Multiple>> {
    constant: i64,
    own: Vec<Multiple>,
    target: Stats,
    distance: i64,
    caught: i64,
}

impl Sum for Measure {
    fn constant(&mut self) -> &mut i64 {
        &mut self.constant
    }

    fn add_multiple(&mut self, part: &Expr, factor: i64) -> Option<()> {
        match part {
            Expr::Field(Subject::Me, Field::Stat(stat)) => self.own.push((stat.index(), factor)),
            Expr::Field(Subject::Target, Field::Stat(stat)) => self.target.push((stat.index(), factor)),
            Expr::Distance(Subject::Me, Subject::Target) => self.distance += factor,
            Expr::Given(Given::Caught) => self.caught += factor,
            _ => return None,
        }
        (self.own.len().max(self.target.len()) <= MOST_STATS).then_some(())
    }
}

impl Measure {
    /// One that is at least 0 just when the comparison holds.
    fn of_comparison(expr: &Expr) -> Option<Self> {
        let Expr::Binary(op, parts) = expr else { return None };
        let mut margin = match op {
            Binary::Greater | Binary::GreaterOrEqual => Self::difference(&parts[0], &parts[1])?,
            Binary::Less | Binary::LessOrEqual => Self::difference(&parts[1], &parts[0])?,
            _ => return None,
        };
        margin.constant -= i64::from(matches!(op, Binary::Greater | Binary::Less));
        Some(margin)
    }

    /// The same with just `N` of the target's stats, which must be no fewer than it has.
    fn padded<const N: usize>(self) -> Measure<[Multiple; N]> {
        let Self { constant, own, target, distance, caught } = self;
        let target = std::array::from_fn(|index| target.get(index).copied().unwrap_or_default());
        Measure { constant, own, target, distance, caught }
    }
}

#[inline(always)]
fn total(multiples: &[Multiple], stats: &[i64], row: usize) -> i64 {
    multiples.iter().map(|&(column, factor)| stats[row + column] * factor).sum()
}

/// The default `prefer`.
fn nearness() -> Expr {
    Expr::unary(Unary::Negate, Expr::Distance(Subject::Me, Subject::Target))
}

/// A unit's choice among some targets, for an ability of some `area`.
#[derive(Clone, Copy)]
pub(crate) struct Contest {
    pub me: Slot,
    pub targets: SlotSet,
    pub area: i32,
}

pub(super) type Choose = dyn Fn(&World<'_>, &mut AnyDice<'_>, Contest, &mut Scores) -> Option<Slot> + Send + Sync;

/// An action's `where` and `prefer`.
pub(crate) struct Yardstick(Box<Choose>);

impl Yardstick {
    /// `None` unless both are plain sums.
    pub fn of_sums(only: Option<&Expr>, prefer: Option<&Expr>) -> Option<Self> {
        let only = only.map_or(Some(Measure::default()), Measure::of_comparison)?;
        let prefer = Measure::of(prefer.unwrap_or(&nearness()))?;
        Some(if only.caught != 0 || prefer.caught != 0 {
            Self::reading::<true, true>(only, prefer)
        } else if only.distance != 0 || prefer.distance != 0 {
            Self::reading::<true, false>(only, prefer)
        } else {
            Self::reading::<false, false>(only, prefer)
        })
    }

    /// For any other `where` and `prefer` that cannot fail, if they can be remembered: as one formula, or else apart.
    pub fn from_memory(only: Option<&Expr>, prefer: Option<&Expr>, gists: &mut Gists<'_>) -> Option<Self> {
        let (only, prefer) = (only.cloned().unwrap_or(Expr::Number(1.0)), prefer.cloned().unwrap_or_else(nearness));
        Some(Self(Opinion::new(only, prefer, gists)?.into_chooser()))
    }

    fn reading<const DISTANCE: bool, const CAUGHT: bool>(only: Measure, prefer: Measure) -> Self {
        let new = match (only.target.len(), prefer.target.len()) {
            (0, 0) => Self::new::<DISTANCE, CAUGHT, 0, 0>,
            (0, 1) => Self::new::<DISTANCE, CAUGHT, 0, 1>,
            (0, 2) => Self::new::<DISTANCE, CAUGHT, 0, 2>,
            (0, _) => Self::new::<DISTANCE, CAUGHT, 0, MOST_STATS>,
            (1 | 2, 0 | 1) => Self::new::<DISTANCE, CAUGHT, 2, 1>,
            _ => Self::new::<DISTANCE, CAUGHT, MOST_STATS, MOST_STATS>,
        };
        new(only, prefer)
    }

    /// The loop is compiled for how many of the target's stats are tested and weighed, and for what else is read.
    fn new<const DISTANCE: bool, const CAUGHT: bool, const TESTED: usize, const WEIGHED: usize>(
        only: Measure,
        prefer: Measure,
    ) -> Self {
        let (only, prefer) = (only.padded::<TESTED>(), prefer.padded::<WEIGHED>());
        Self(Box::new(move |world, _, Contest { me, targets, area }, scores| {
            let stats = &world.state.stats[..];
            let least = -only.constant - total(&only.own, stats, world.row(me));
            let (grid, from) = (world.grid, if DISTANCE { world.unit(me).at } else { Pos::default() });
            scores.fill(targets, |target| {
                let row = world.row(target);
                let distance = if DISTANCE { grid.distance(from, world.unit(target).at).into() } else { 0 };
                let caught = if CAUGHT { world.count_caught(target, area).into() } else { 0 };
                let margin = total(&only.target, stats, row) + only.distance * distance + only.caught * caught;
                let score = total(&prefer.target, stats, row) + prefer.distance * distance + prefer.caught * caught;
                select_unpredictable(margin >= least, score, Scores::UNFIT)
            })
        }))
    }

    /// Scores the targets, and returns the best.
    #[inline(always)]
    pub fn judge(
        &self,
        world: &World<'_>,
        dice: &mut AnyDice<'_>,
        contest: Contest,
        scores: &mut Scores,
    ) -> Option<Slot> {
        let best_by_slot = self.0(world, dice, contest, scores);
        if world.has_slots_in_unit_order() { best_by_slot } else { scores.best_of(world, contest.targets) }
    }
}

impl fmt::Debug for Yardstick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Yardstick")
    }
}
