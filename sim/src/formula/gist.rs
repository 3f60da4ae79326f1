//! Most formulas come down to two roles and a few small numbers, such as an hp, a distance and a die. So their values
//! can be remembered by those, however long the formula is.

use super::scope::Row;
use super::{Expr, Field, Formula, Global, Scope, Subject, whole};
use crate::dice::{Dice, SeededDice};
use crate::ids::{Id, Slot, StatId};
use crate::pack::Pack;
use crate::state::World;

/// A key has this many bits for the case, and the rest for the formula.
const CASE_BITS: u32 = 48;
/// How many values of a stat it tells apart, and how many of a distance, a round or a roll.
const STATS: u64 = 1 << 12;
const SMALL: u64 = 1 << 8;

/// What a formula's value depends on.
#[derive(Debug, Default)]
pub(crate) struct Gist {
    /// The part of a key that names the formula. It is never 0.
    name: u64,
    counts: Counts,
    target_terrain: bool,
    /// The rarer readings, which one test skips.
    more: Option<Readings>,
    /// The dice, in the order in which they are rolled.
    rolls: [Roll; 2],
    chance: Chance,
}

#[derive(Debug, Default)]
struct Readings {
    stats: [Option<(Row, StatId)>; 2],
    own_terrain: bool,
    distance: bool,
    round: bool,
}

#[derive(Debug, Default)]
enum Roll {
    #[default]
    None,
    /// How much higher one end is than the other.
    Fixed(u8),
    Between(Box<[Formula; 2]>),
}

#[derive(Debug, Default)]
enum Chance {
    #[default]
    None,
    Fixed(f64),
    Of(Box<Formula>),
}

/// How many of each a pack has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    roles: u64,
    /// The border too.
    terrain: u64,
}

impl Counts {
    pub fn of(pack: &Pack) -> Self {
        Self { roles: pack.roles.len() as u64, terrain: pack.terrain.len() as u64 + 1 }
    }
}

impl Gist {
    /// `None` if more goes into the value. `is_by_role` says whether a part, leaving out those inside it, needs no more.
    pub fn of(expr: &Expr, number: usize, counts: Counts, is_by_role: &impl Fn(&Expr) -> bool) -> Option<Self> {
        let name = u64::from(u16::try_from(number + 1).ok()?) << CASE_BITS;
        let (mut gist, mut cases) = (Self { name, counts, ..Self::default() }, counts.roles.saturating_pow(2));
        let lacks_a_part = expr.any(&mut |part| {
            gist.take_in(part, is_by_role).map(|values| cases = cases.saturating_mul(values)).is_none()
        });
        (!lacks_a_part && cases >> CASE_BITS == 0).then_some(gist)
    }

    /// Returns how many times more cases the part makes.
    fn take_in(&mut self, part: &Expr, is_by_role: &impl Fn(&Expr) -> bool) -> Option<u64> {
        let once = |is_read: &mut bool, values| if std::mem::replace(is_read, true) { 1 } else { values };
        Some(match *part {
            Expr::Rand(_) | Expr::Chance(_) => self.take_in_die(part)?,
            // Dice that are not always rolled cannot be rolled beforehand.
            Expr::If(ref parts) if parts[1..].iter().any(Expr::rolls_dice) => return None,
            Expr::Lookup(_, ref cases) if cases.iter().any(|case| case.1.rolls_dice()) => return None,
            _ if is_by_role(part) => 1,
            Expr::Field(Subject::Target, Field::Terrain { .. }) => once(&mut self.target_terrain, self.counts.terrain),
            Expr::Field(Subject::Me, Field::Terrain { .. }) => {
                once(&mut self.more.get_or_insert_default().own_terrain, self.counts.terrain)
            }
            Expr::Distance(Subject::Me, Subject::Target) => {
                once(&mut self.more.get_or_insert_default().distance, SMALL)
            }
            Expr::Global(Global::Round) => once(&mut self.more.get_or_insert_default().round, SMALL),
            Expr::Field(subject, Field::Stat(stat)) => {
                let (stats, stat) = (&mut self.more.get_or_insert_default().stats, (Row::of(subject)?, stat));
                let place = stats.iter_mut().find(|place| place.is_none_or(|known| known == stat))?;
                place.replace(stat).map_or(STATS, |_| 1)
            }
            _ => return None,
        })
    }

    fn take_in_die(&mut self, die: &Expr) -> Option<u64> {
        // A die's numbers are worked out for the key, which must leave no trace.
        let number = |expr: &Expr| (!expr.rolls_dice() && !expr.can_fail()).then(|| Formula::new(expr.clone()));
        match (die, &self.chance) {
            (Expr::Rand(ends), Chance::None) => {
                let roll = self.rolls.iter_mut().find(|roll| matches!(roll, Roll::None))?;
                *roll = match ends.each_ref().map(|end| end.constant().map(whole)) {
                    [Some(low), Some(high)] => Roll::Fixed((high - low).try_into().ok()?),
                    _ => Roll::Between(Box::new([number(&ends[0])?, number(&ends[1])?])),
                };
                Some(SMALL)
            }
            (Expr::Chance(percent), Chance::None) => {
                let worked_out = || Some(Chance::Of(Box::new(number(percent)?)));
                self.chance = percent.constant().map(Chance::Fixed).or_else(worked_out)?;
                Some(2)
            }
            _ => None,
        }
    }

    /// Reads what the formula would, and rolls its dice. `None` if a number is too large for a key.
    #[inline(always)]
    pub(super) fn key(&self, world: &World<'_>, dice: &mut SeededDice, me: Slot, target: Slot) -> Option<u64> {
        let (own, other) = (world.unit(me), world.unit(target));
        let mut case = Case(u64::from(own.role.0) * self.counts.roles + u64::from(other.role.0));
        if self.target_terrain {
            case.add(world.terrain_for(target, other.at).index() as u64, self.counts.terrain);
        }
        if let Some(more) = &self.more {
            for &(row, stat) in more.stats.iter().map_while(Option::as_ref) {
                case.try_add(world.stat(if row == Row::Me { me } else { target }, stat), STATS)?;
            }
            if more.own_terrain {
                case.add(world.terrain_for(me, own.at).index() as u64, self.counts.terrain);
            }
            if more.distance {
                case.try_add(world.grid.distance(own.at, other.at).into(), SMALL)?;
            }
            if more.round {
                case.try_add(world.state.round.into(), SMALL)?;
            }
        }
        for roll in &self.rolls {
            match *roll {
                Roll::None => break,
                Roll::Fixed(span) => case.add(dice.rand(0, span.into()) as u64, SMALL),
                Roll::Between(ref ends) => case.try_add(roll_between(ends, world, dice, me, target)?, SMALL)?,
            }
        }
        match self.chance {
            Chance::None => {}
            Chance::Fixed(percent) => case.add(dice.chance(percent).into(), 2),
            Chance::Of(ref percent) => case.add(chance_of(percent, world, dice, me, target).into(), 2),
        }
        Some(self.name | case.0)
    }
}

/// Several numbers as the digits of one.
struct Case(u64);

impl Case {
    #[inline(always)]
    fn add(&mut self, digit: u64, base: u64) {
        self.0 = self.0 * base + digit;
    }

    #[inline(always)]
    fn try_add(&mut self, digit: i64, base: u64) -> Option<()> {
        ((digit as u64) < base).then(|| self.add(digit as u64, base))
    }
}

/// How far the roll falls above its low end. `None` if the ends are the wrong way round.
#[inline(never)]
fn roll_between(ends: &[Formula; 2], world: &World<'_>, dice: &mut SeededDice, me: Slot, target: Slot) -> Option<i64> {
    let scope = &mut Scope::new(world, dice, me, target);
    let [low, high] = [0, 1].map(|end| whole(ends[end].expr.constant().unwrap_or_else(|| ends[end].value(scope))));
    (low <= high).then(|| dice.rand(0, high - low))
}

#[inline(never)]
fn chance_of(percent: &Formula, world: &World<'_>, dice: &mut SeededDice, me: Slot, target: Slot) -> bool {
    let percent = percent.value(&mut Scope::new(world, dice, me, target));
    dice.chance(percent)
}
