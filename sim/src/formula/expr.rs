//! A formula with its names resolved and its constants folded.

use std::slice::from_ref;
use std::sync::Arc;

use super::{Look, Reading, Sign, floor};
use crate::content::Side;
use crate::ids::{ItemId, RegionId, SiteId, StatId, StatusId, TagId, TriggerId};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(f64),
    Field(Subject, Field),
    Global(Global),
    Given(Given),
    /// A value named by `let`, or `dealt`.
    Local(usize),
    Distance(Subject, Subject),
    Sees(Subject, Subject),
    Look(Look, Subject, Subject),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// `and` and `or` become this too.
    If(Box<[Expr; 3]>),
    Rand(Box<[Expr; 2]>),
    Chance(Box<Expr>),
    /// Works the value out for each unit of the group, as the subject sees it, with that unit as [`Subject::Other`].
    Aggregate(Aggregate, Group, Subject, Box<Expr>),
    /// The case for the key's word, or 0. Cases are sorted by word.
    Lookup(Box<Expr>, Vec<(i64, Expr)>),
    /// Names the formula to blame if the part inside fails.
    Site(SiteId, Box<Expr>),
}

/// A unit or a tile that a formula speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Me,
    Target,
    Other,
    Maker,
    /// The first placed unit with this id or tag.
    Named(TagId),
    /// The tile being weighed.
    Tile,
    /// Where `self` appeared.
    Post,
    /// The place that the player must reach.
    Exit,
    /// Where the squad last knew the hero to be.
    LastSeen,
}

impl Subject {
    pub fn is_a_tile(self) -> bool {
        matches!(self, Self::Tile | Self::Post | Self::Exit | Self::LastSeen)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Stat(StatId),
    /// A terrain value, in a row for each kind of terrain with a column for each movement type.
    Terrain {
        values: Arc<[f64]>,
        movements: usize,
    },
    Trigger(TriggerId),
    Tag(TagId),
    /// The stacks of a status.
    Status(StatusId),
    /// The charges of an item.
    Item(ItemId),
    Region(RegionId),
    X,
    Y,
    Alive,
    Generation,
    Turns,
    /// The movement type, as a word.
    Movement,
    AttackLow,
    AttackHigh,
    Sign(Sign),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Global {
    Round,
    State,
    Reading(Reading),
    /// How many units the ability in use has caught.
    Targets,
    Trigger(TriggerId),
    /// Whether a player unit stands in the region, or has latched it.
    Region(RegionId),
}

/// A value that the action or status at hand supplies. Two that one formula can read must be an odd number of
/// places apart, since a scope has one cell for the even ones and one for the odd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    Walk,
    Caught,
    Stacks,
    Elapsed,
    Spent,
    Facing,
}

/// Some units, as `self` sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Me,
    Target,
    Maker,
    Summons,
    /// Those of a friendly side, `self` included.
    Allies,
    Enemies,
    Everyone,
    Side(Side),
    Tag(TagId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Sum,
    /// 0 for an empty group.
    Lowest,
    /// 0 for an empty group.
    Highest,
    /// As `Lowest`, but farther than any tile for an empty group.
    Nearest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Not,
    Truth,
    Abs,
    Floor,
    Ceil,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Min,
    Max,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

impl Unary {
    #[inline(always)]
    pub fn apply(self, a: f64) -> f64 {
        match self {
            Self::Negate => -a,
            Self::Not => f64::from(a == 0.0),
            Self::Truth => f64::from(a != 0.0),
            Self::Abs => a.abs(),
            Self::Floor => floor(a),
            Self::Ceil => -floor(-a),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::FloorDivide => floor(a / b),
            Self::Min if a < b => a,
            Self::Max if a > b => a,
            Self::Min | Self::Max => b,
            Self::Less => f64::from(a < b),
            Self::LessOrEqual => f64::from(a <= b),
            Self::Greater => f64::from(a > b),
            Self::GreaterOrEqual => f64::from(a >= b),
            Self::Equal => f64::from(a == b),
            Self::NotEqual => f64::from(a != b),
        }
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::FloorDivide)
    }

    pub fn compares(self) -> bool {
        use Binary::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        matches!(self, Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual)
    }
}

impl Expr {
    pub fn constant(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    /// Of two operands, the one that is a constant, and the other.
    pub(super) fn beside_constant([a, b]: &[Self; 2]) -> Option<(f64, &Self)> {
        a.constant().map(|number| (number, b)).or(b.constant().map(|number| (number, a)))
    }

    pub fn unary(op: Unary, a: Self) -> Self {
        match a {
            Self::Number(a) => Self::Number(op.apply(a)),
            a if op == Unary::Truth && a.is_truth() => a,
            a => Self::Unary(op, Box::new(a)),
        }
    }

    pub fn binary(op: Binary, a: Self, b: Self) -> Self {
        match (a.constant(), b.constant()) {
            (Some(a), Some(b)) if op.apply(a, b).is_finite() => Self::Number(op.apply(a, b)),
            (Some(0.0), _) if op == Binary::Add => b,
            (_, Some(1.0)) if op == Binary::Multiply => a,
            (_, Some(0.0)) if matches!(op, Binary::Add | Binary::Subtract) => a,
            _ => Self::Binary(op, Box::new([a, b])),
        }
    }

    pub fn choice(test: Self, yes: Self, no: Self) -> Self {
        match test {
            Self::Number(0.0) => no,
            Self::Number(_) => yes,
            Self::Unary(Unary::Not, test) => Self::choice(*test, no, yes),
            Self::Unary(Unary::Truth, test) => Self::choice(*test, yes, no),
            test => Self::If(Box::new([test, yes, no])),
        }
    }

    pub fn lookup(key: Self, mut cases: Vec<(i64, Self)>) -> Self {
        if let Some(word) = key.constant() {
            return cases.into_iter().find(|case| case.0 as f64 == word).map_or(Self::Number(0.0), |case| case.1);
        }
        cases.sort_by_key(|case| case.0);
        Self::Lookup(Box::new(key), cases)
    }

    /// Whether its value is always 0 or 1.
    fn is_truth(&self) -> bool {
        match self {
            Self::Number(number) => *number == 0.0 || *number == 1.0,
            Self::Field(_, field) => matches!(field, Field::Trigger(_) | Field::Tag(_) | Field::Region(_)),
            Self::Unary(op, _) => matches!(op, Unary::Not | Unary::Truth),
            Self::Binary(op, _) => op.compares(),
            Self::If(parts) => parts[1].is_truth() && parts[2].is_truth(),
            Self::Chance(_) | Self::Sees(..) => true,
            _ => false,
        }
    }

    /// The parts right inside it, in the order in which they are worked out.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Self> {
        let (parts, cases): (&[Self], &[(i64, Self)]) = match self {
            Self::Unary(_, a) | Self::Chance(a) | Self::Aggregate(.., a) | Self::Site(_, a) => (from_ref(a), &[]),
            Self::Binary(_, parts) | Self::Rand(parts) => (&**parts, &[]),
            Self::If(parts) => (&**parts, &[]),
            Self::Lookup(key, cases) => (from_ref(key), cases),
            _ => (&[], &[]),
        };
        parts.iter().chain(cases.iter().map(|case| &case.1))
    }

    /// Whether `test` holds of this or of any part inside it.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.parts().any(|part| part.any(test))
    }

    pub fn rolls_dice(&self) -> bool {
        self.any(&mut |part| matches!(part, Self::Rand(_) | Self::Chance(_)))
    }

    /// Whether it might divide by zero, overflow, or give `rand` a backward range.
    pub fn can_fail(&self) -> bool {
        !self.magnitude().is_finite()
            || self.any(&mut |part| match part {
                Self::Binary(op, parts) if op.divides() => parts[1].least_size() == 0.0,
                Self::Rand(ends) => ends[0].constant().zip(ends[1].constant()).is_none_or(|(low, high)| low > high),
                _ => false,
            })
    }

    /// Its value is never nearer to 0 than this.
    fn least_size(&self) -> f64 {
        match self {
            Self::Number(number) => number.abs(),
            Self::Binary(Binary::Max, parts) => Self::beside_constant(parts).map_or(0.0, |(floor, _)| floor.max(0.0)),
            _ => 0.0,
        }
    }

    /// A bound on the size of its value and of every value on the way to it.
    pub(super) fn magnitude(&self) -> f64 {
        const LEAF: f64 = 1e18;
        let largest = |parts: &[Self]| parts.iter().map(Self::magnitude).fold(1.0, f64::max);
        match self {
            Self::Number(number) => number.abs().max(1.0),
            Self::Field(_, Field::Terrain { values, .. }) => values.iter().fold(1.0, |most, v| v.abs().max(most)),
            Self::Unary(_, a) | Self::Chance(a) | Self::Site(_, a) => a.magnitude() + 1.0,
            Self::Aggregate(.., a) => a.magnitude() * LEAF,
            Self::Binary(Binary::Multiply, parts) => parts[0].magnitude() * parts[1].magnitude(),
            Self::Binary(op, parts) if op.divides() => {
                (parts[0].magnitude() * parts[1].least_size().recip().max(1.0)).max(parts[1].magnitude())
            }
            Self::Binary(_, parts) | Self::Rand(parts) => 2.0 * largest(&**parts),
            Self::If(parts) => largest(&**parts),
            Self::Lookup(key, cases) => cases.iter().map(|case| case.1.magnitude()).fold(key.magnitude(), f64::max),
            _ => LEAF,
        }
    }
}
