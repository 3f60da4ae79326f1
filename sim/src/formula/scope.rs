//! What a formula can see while it is worked out.

use super::Look;
use super::expr::{Aggregate, Field, Given, Global, Group, Subject};
use crate::battle::Mishap;
use crate::dice::{AnyDice, Dice};
use crate::grid::Pos;
use crate::ids::{Id, SiteId, Slot};
use crate::state::{Mark, Presence, World};

/// The distance to a unit that is not there: farther than any two tiles are apart.
pub(crate) const OUT_OF_REACH: f64 = 1e6;

/// Whose stats a formula reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Row {
    Me,
    Target,
}

impl Row {
    pub fn of(subject: Subject) -> Option<Self> {
        match subject {
            Subject::Me => Some(Self::Me),
            Subject::Target => Some(Self::Target),
            _ => None,
        }
    }
}

pub(crate) struct Scope<'a> {
    pub world: &'a World<'a>,
    pub dice: AnyDice<'a>,
    /// Where the stats of `self` and of `target` start.
    rows: [usize; 2],
    me: Slot,
    target: Slot,
    other: Slot,
    pub tile: Pos,
    /// No formula is given more than two values, so they share these.
    given: [f64; 2],
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn new(world: &'a World<'a>, dice: &'a mut impl Dice, me: Slot, target: Slot) -> Self {
        let rows = [world.row(me), world.row(target)];
        Self { world, dice: dice.lend(), rows, me, target, other: Slot(0), tile: Pos::default(), given: [0.0; 2] }
    }

    #[inline]
    pub fn aim_at(&mut self, target: Slot) {
        (self.target, self.rows[1]) = (target, self.world.row(target));
    }

    #[inline]
    pub fn me(&self) -> Slot {
        self.me
    }

    /// `self` and `target`.
    #[inline]
    pub(super) fn pair(&self) -> [Slot; 2] {
        [self.me, self.target]
    }

    #[inline]
    pub fn give(&mut self, name: Given, value: f64) {
        self.given[name as usize % 2] = value;
    }

    #[inline]
    pub(super) fn given(&self, name: Given) -> f64 {
        self.given[name as usize % 2]
    }

    #[inline(always)]
    pub(super) fn stat(&self, row: Row, column: usize) -> i64 {
        self.world.state.stats[self.rows[row as usize] + column]
    }

    #[inline]
    pub(super) fn local(&self, local: usize) -> f64 {
        f64::from_bits(self.world.state.work.locals[local])
    }

    #[inline(always)]
    pub(super) fn global(&self, global: Global) -> f64 {
        match global {
            Global::Round => self.world.state.round.into(),
            Global::State => self.world.region_number() as f64,
            Global::Targets => f64::from(self.world.state.work.bystanders) + 1.0,
            Global::Reading(reading) => reading.of(self.world),
            Global::Trigger(trigger) => self.world.state.marks.get(Slot::BATTLE, Mark::Trigger(trigger)) as f64,
            Global::Region(region) => self.world.is_occupied(region).into(),
        }
    }

    #[inline(always)]
    fn unit(&self, subject: Subject) -> Option<Slot> {
        match subject {
            Subject::Me | Subject::Tile | Subject::Post | Subject::Exit | Subject::LastSeen => Some(self.me),
            Subject::Target => Some(self.target),
            Subject::Other => Some(self.other),
            Subject::Maker => self.world.maker(self.me),
            Subject::Named(tag) => self.world.encounter.placed_with(tag).first().copied(),
        }
    }

    #[inline(always)]
    fn position(&self, subject: Subject) -> Option<Pos> {
        Some(match subject {
            Subject::Tile => self.tile,
            Subject::Post => self.world.unit(self.me).post,
            Subject::Exit => self.world.exit()?,
            Subject::LastSeen => self.world.state.hunt.last_seen,
            _ => self.world.unit(self.unit(subject)?).at,
        })
    }

    #[inline(always)]
    pub(super) fn distance(&self, a: Subject, b: Subject) -> f64 {
        let ends = self.position(a).zip(self.position(b));
        ends.map_or(OUT_OF_REACH, |(a, b)| self.world.grid.distance(a, b).into())
    }

    pub(super) fn sees(&self, a: Subject, b: Subject) -> bool {
        self.position(a).zip(self.position(b)).is_some_and(|(a, b)| self.world.sees(a, b))
    }

    pub(super) fn look(&self, look: Look, a: Subject, b: Subject) -> f64 {
        self.unit(a).zip(self.position(b)).map_or(0.0, |(unit, tile)| look.of(self.world, unit, tile))
    }

    /// The entry of a terrain value for the ground under `subject` and the way it moves.
    #[inline(always)]
    pub(super) fn footing(&self, subject: Subject, movements: usize) -> usize {
        let (at, slot) = (self.position(subject).unwrap_or_default(), self.unit(subject).unwrap_or(self.me));
        self.world.terrain_for(slot, at).index() * movements + self.world.role(slot).movement.index()
    }

    #[inline(always)]
    pub(super) fn field(&self, subject: Subject, field: &Field) -> f64 {
        let (world, Some(slot), Some(at)) = (self.world, self.unit(subject), self.position(subject)) else {
            return 0.0;
        };
        let attack = || world.role(slot).attack.map(|attack| world.pack.abilities[attack].range).unwrap_or_default();
        match *field {
            Field::Stat(stat) => world.stat(slot, stat) as f64,
            Field::Terrain { ref values, movements } => values[self.footing(subject, movements)],
            Field::Trigger(trigger) => world.state.marks.get(slot, Mark::Trigger(trigger)) as f64,
            Field::Status(_) if !world.unit(slot).is_afflicted => 0.0,
            Field::Status(status) => world.state.marks.get(slot, Mark::Stacks(status)) as f64,
            Field::Item(item) => world.state.marks.get(slot, Mark::Charges(item)) as f64,
            Field::Tag(tag) => world.has_tag(slot, tag).into(),
            Field::Region(region) => world.map.in_region(region, at).into(),
            Field::X => at.x.into(),
            Field::Y => at.y.into(),
            Field::Alive => (world.unit(slot).presence != Presence::Dead).into(),
            Field::Generation => world.unit(slot).generation.into(),
            Field::Turns => world.unit(slot).turns.into(),
            Field::Movement => (world.role(slot).movement.0 + 1).into(),
            Field::AttackLow => attack().low.into(),
            Field::AttackHigh => attack().high.into(),
            Field::Sign(sign) => sign.of(world, slot),
        }
    }

    pub(super) fn aggregate(
        &mut self,
        how: Aggregate,
        group: Group,
        viewer: Subject,
        value: impl Fn(&mut Self) -> f64,
    ) -> f64 {
        let mut result: Option<f64> = None;
        self.world.for_each_in(group, self.unit(viewer).unwrap_or(self.me), self.target, |other| {
            self.other = other;
            let value = value(self);
            result = Some(result.map_or(value, |so_far| match how {
                Aggregate::Sum => so_far + value,
                Aggregate::Lowest | Aggregate::Nearest => so_far.min(value),
                Aggregate::Highest => so_far.max(value),
            }));
        });
        match result {
            None if how == Aggregate::Nearest => OUT_OF_REACH,
            result => result.unwrap_or(0.0),
        }
    }

    /// Notes that the formula has failed. The turn runs on with a harmless value, and the battle then stops.
    #[cold]
    pub(super) fn fail(&self, mishap: Mishap, site: Option<SiteId>) -> f64 {
        self.world.fail(mishap, site, self.me);
        0.0
    }
}
