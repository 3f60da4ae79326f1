//! Most formulas for hitting, damage and initiative come down to two roles, the ground and a die or two. So their
//! values can be remembered by those, however long the formula is.

use wide::bytemuck::{Pod, cast};

use super::{Expr, Field, Formula, Scope, Subject, whole};
use crate::dice::Dice;
use crate::ids::{Id, Slot};
use crate::state::World;

/// A key has this many bits for each of the formula, the two roles and the terrain, and the rest for the dice.
const ID_BITS: u32 = 13;
/// The table has this many bits of index, which makes it 64 KiB.
const INDEX_BITS: u32 = 12;

/// What a formula's value depends on, beside the roles of `self` and `target`.
#[derive(Debug, Default)]
pub(crate) struct Gist {
    /// The part of a key that names the formula. It is never 0.
    name: u64,
    reads_terrain: bool,
    /// A `rand`: its low end, and how much higher the other is.
    roll: Option<(i64, u8)>,
    /// The percentage of a `chance`, which is rolled second.
    chance: Option<f64>,
}

impl Gist {
    /// How many formulas, roles and kinds of terrain can be told apart.
    pub const MOST_IDS: usize = (1 << ID_BITS) - 1;

    /// `None` if more goes into the value. `is_by_role` says whether a part, leaving out those inside it, needs no more.
    pub fn of(expr: &Expr, number: usize, is_by_role: &impl Fn(&Expr) -> bool) -> Option<Self> {
        let mut gist = Self { name: (number as u64 + 1) << (3 * ID_BITS), ..Self::default() };
        let is_enough = number < Self::MOST_IDS && !expr.any(&mut |part| !gist.takes_in(part, is_by_role));
        is_enough.then_some(gist)
    }

    fn takes_in(&mut self, part: &Expr, is_by_role: &impl Fn(&Expr) -> bool) -> bool {
        match part {
            Expr::Field(Subject::Target, Field::Terrain { .. }) => self.reads_terrain = true,
            Expr::Chance(percent) if self.chance.is_none() && percent.constant().is_some() => {
                self.chance = percent.constant();
            }
            Expr::Rand(ends)
                if self.roll.is_none()
                    && self.chance.is_none()
                    && let [Some(low), Some(high)] = ends.each_ref().map(|end| end.constant().map(whole))
                    && let Ok(span) = u8::try_from(high - low) =>
            {
                self.roll = Some((low, span));
            }
            // Dice that are not always rolled cannot be rolled beforehand.
            Expr::If(parts) => return !parts[1..].iter().any(Expr::rolls_dice),
            Expr::Lookup(_, cases) => return !cases.iter().any(|case| case.1.rolls_dice()),
            _ => return is_by_role(part),
        }
        true
    }
}

/// How a formula's dice have fallen: the roll above its low end, and then a bit for the chance.
#[derive(Clone, Copy)]
struct Fall(u64);

impl Dice for Fall {
    fn rand(&mut self, low: i64, _: i64) -> i64 {
        low + (self.0 >> 1) as i64
    }

    fn chance(&mut self, _: f64) -> bool {
        self.0 & 1 != 0
    }
}

/// For each index, the latest key and its value.
type Table = [[u64; 2]; 1 << INDEX_BITS];

#[derive(Debug, Default)]
pub(crate) struct Values(Option<Box<Table>>);

impl Values {
    /// From here on, each unit's unchanging stats must be those of its role.
    pub fn start_remembering(&mut self) {
        if self.0.is_none() {
            self.0 = vec![[0; 2]; 1 << INDEX_BITS].try_into().ok();
        }
    }

    pub fn stop_remembering(&mut self) {
        self.0 = None;
    }

    pub fn bytes(&self) -> usize {
        self.0.as_deref().map_or(0, size_of_val)
    }

    /// A formula's value, after `finish`, which must always be the same for that formula.
    #[inline(always)]
    pub fn of<T: Pod>(
        &mut self,
        formula: &Formula,
        (world, dice): (&World<'_>, &mut impl Dice),
        [me, target]: [Slot; 2],
        finish: impl Fn(f64) -> T,
    ) -> T {
        if let Expr::Number(number) = formula.expr {
            return finish(number);
        }
        match self.memory(formula) {
            Some(mut memory) => memory.value((world, dice), [me, target], finish),
            None => finish(formula.value(&mut Scope::new(world, dice, me, target))),
        }
    }

    /// `None` if the formula's values are not being remembered.
    #[inline(always)]
    pub fn memory<'a>(&'a mut self, formula: &'a Formula) -> Option<Memory<'a>> {
        Some(Memory { formula, gist: formula.gist.as_deref()?, table: self.0.as_deref_mut()? })
    }
}

/// The values of one formula.
pub(crate) struct Memory<'a> {
    formula: &'a Formula,
    gist: &'a Gist,
    table: &'a mut Table,
}

impl Memory<'_> {
    /// As [`Values::of`].
    #[inline(always)]
    pub fn value<T: Pod>(
        &mut self,
        (world, dice): (&World<'_>, &mut impl Dice),
        [me, target]: [Slot; 2],
        finish: impl Fn(f64) -> T,
    ) -> T {
        let Self { formula, gist, table } = self;
        let (own, other) = (world.unit(me), world.unit(target));
        let terrain = if gist.reads_terrain { world.terrain_for(target, other.at).index() as u64 } else { 0 };
        let case = gist.name | terrain << (2 * ID_BITS) | u64::from(own.role.0) << ID_BITS | u64::from(other.role.0);
        let roll = gist.roll.map_or(0, |(low, span)| dice.rand(low, low + i64::from(span)) - low);
        let fall = (roll as u64) << 1 | u64::from(gist.chance.is_some_and(|percent| dice.chance(percent)));
        let key = case | fall << (4 * ID_BITS);
        let entry = &mut table[(key.wrapping_mul(0xd6e8_feb8_6659_fd93) >> (u64::BITS - INDEX_BITS)) as usize];
        if entry[0] != key {
            let value = cast(finish(work_out(formula, world, Fall(fall), me, target)));
            // A formula that has failed must fail again.
            *entry = [if world.failure.get().is_some() { 0 } else { key }, value];
        }
        cast(entry[1])
    }
}

#[cold]
fn work_out(formula: &Formula, world: &World<'_>, mut fall: Fall, me: Slot, target: Slot) -> f64 {
    formula.value(&mut Scope::new(world, &mut fall, me, target))
}
