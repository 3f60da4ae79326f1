//! The values that `tune` may choose among, and which of them to try next.

use std::collections::BTreeSet;

use serde_json::Value;
use tiltyard_sim::SeededDice;
use tiltyard_sim::dice::Dice;

use crate::experiment::axis::Axis;
use crate::pack::Assignment;

/// An index on each axis.
pub type Point = Vec<u64>;

/// How much a point changes. Moving a value across its whole range counts as `WHOLE_RANGE`.
pub type Change = u64;
const WHOLE_RANGE: f64 = 1e12;

pub struct Dimension {
    pub axis: Axis,
    pub today: Option<Value>,
    /// The index nearest to today's value.
    home: u64,
}

impl Dimension {
    pub fn new(mut axis: Axis, today: Option<Value>) -> Self {
        axis.sort();
        let home = today.as_ref().map_or(0, |today| axis.nearest(today));
        Self { axis, today, home }
    }

    fn last(&self) -> u64 {
        self.axis.count() - 1
    }

    fn change(&self, index: u64) -> Change {
        let value = self.axis.value(index);
        let numbers = [0, self.last(), index].map(|index| self.axis.value(index).as_f64());
        let share = match (numbers, self.today.as_ref().and_then(Value::as_f64)) {
            ([Some(first), Some(last), Some(value)], Some(today)) if first < last => {
                (value - today).abs() / (last - first)
            }
            _ => f64::from(Some(&value) != self.today.as_ref()),
        };
        (share * WHOLE_RANGE).round() as Change
    }
}

pub struct Space {
    pub dimensions: Vec<Dimension>,
    /// The edge of all the points that [`next_nearest`](Self::next_nearest) has given.
    frontier: BTreeSet<(Change, Point)>,
    dice: SeededDice,
}

impl Space {
    pub fn new(dimensions: Vec<Dimension>, seed: u64) -> Self {
        let mut space = Self { dimensions, frontier: BTreeSet::new(), dice: SeededDice::new(seed, 0) };
        space.frontier.insert((space.change(&space.home()), space.home()));
        space
    }

    pub fn home(&self) -> Point {
        self.dimensions.iter().map(|dimension| dimension.home).collect()
    }

    pub fn size(&self) -> u64 {
        self.dimensions.iter().map(|dimension| dimension.axis.count()).fold(1, u64::saturating_mul)
    }

    pub fn change(&self, point: &Point) -> Change {
        let changes = self.dimensions.iter().zip(point).map(|(dimension, &index)| dimension.change(index));
        changes.fold(0, Change::saturating_add)
    }

    pub fn values(&self, point: &Point) -> Vec<Assignment> {
        self.dimensions.iter().zip(point).map(|(dimension, &index)| dimension.axis.assignment(index)).collect()
    }

    pub fn has_unvisited(&self, within: Change) -> bool {
        self.frontier.first().is_some_and(|&(change, _)| change < within)
    }

    /// Every point once, from the least change up.
    pub fn next_nearest(&mut self, within: Change) -> Option<Point> {
        let (_, point) = self.has_unvisited(within).then(|| self.frontier.pop_first())??;
        // A point is reached only along its last axis that is away from home, so none comes twice.
        let moved = self.dimensions.iter().zip(&point).rposition(|(dimension, &index)| index != dimension.home);
        for (axis, dimension) in self.dimensions.iter().enumerate().skip(moved.unwrap_or(0)) {
            let (index, home) = (point[axis], dimension.home);
            let down = index.checked_sub(1).filter(|_| index <= home);
            for outward in down.into_iter().chain((home..dimension.last()).contains(&index).then_some(index + 1)) {
                let mut next = point.clone();
                next[axis] = outward;
                self.frontier.insert((self.change(&next), next));
            }
        }
        Some(point)
    }

    /// Each axis at each of its ends, with the others at home.
    pub fn ends(&self) -> Vec<Point> {
        let ends =
            self.dimensions.iter().enumerate().flat_map(|(axis, dimension)| [(axis, 0), (axis, dimension.last())]);
        let point = |(axis, index): (usize, u64)| {
            let mut point = self.home();
            point[axis] = index;
            point
        };
        ends.map(point).collect()
    }

    /// The paths whose numbers `point` takes from home to an end of their range.
    pub fn at_ends(&self, point: &Point) -> Vec<String> {
        let at_ends = self.dimensions.iter().zip(point).filter(|&(dimension, &index)| {
            index != dimension.home && [0, dimension.last()].contains(&index) && dimension.axis.value(index).is_number()
        });
        at_ends.map(|(dimension, _)| dimension.axis.path.clone()).collect()
    }

    /// A point like the `best` so far, with less change than `within` if it can find one.
    pub fn guess(&mut self, best: &[Point], within: Change) -> Point {
        let home = self.home();
        // Taking the lesser of two draws favours the very best.
        let mut parent = || best.get(self.below(best.len()).min(self.below(best.len()))).unwrap_or(&home).clone();
        let (mut point, other) = (parent(), parent());
        let (axis, second) = (self.below(home.len()), self.below(home.len()));
        match self.below(8) {
            0 => (0..home.len()).for_each(|axis| point[axis] = self.any_index(axis)),
            1 => point = self.between(&point, &other),
            2 => point = self.between(&point, &home),
            3 => point[axis] = self.any_index(axis),
            4 => self.jog(&mut point, axis),
            5 => [axis, second].into_iter().for_each(|axis| self.jog(&mut point, axis)),
            // One value goes back, and another makes up for it.
            _ => {
                point[axis] = if self.dice.chance(50.0) { home[axis] } else { self.between(&point, &home)[axis] };
                self.jog(&mut point, second);
            }
        }
        while self.change(&point) >= within && point != home {
            let axis = self.below(home.len());
            let step = point[axis].abs_diff(home[axis]).div_ceil(8);
            point[axis] = if point[axis] > home[axis] { point[axis] - step } else { point[axis] + step };
        }
        point
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice.rand(0, count.max(1) as i64 - 1) as usize
    }

    /// An end as often as not, since a goal that is hard to reach lies there.
    fn any_index(&mut self, axis: usize) -> u64 {
        let last = self.dimensions[axis].last() as i64;
        self.dice.rand(-last / 2, last + last / 2).clamp(0, last) as u64
    }

    /// A step along one axis, as likely to be of any order of size.
    fn jog(&mut self, point: &mut Point, axis: usize) {
        let last = self.dimensions[axis].last();
        let longest = (last >> self.dice.rand(0, last.max(1).ilog2().into())).max(1);
        let step = self.dice.rand(1, longest as i64) * if self.dice.chance(50.0) { 1 } else { -1 };
        point[axis] = point[axis].saturating_add_signed(step).min(last);
    }

    fn between(&mut self, from: &Point, to: &Point) -> Point {
        let share = self.dice.rand(1, 999) as f64 / 1000.0;
        from.iter()
            .zip(to)
            .map(|(&from, &to)| (from as f64 + (to as f64 - from as f64) * share).round() as u64)
            .collect()
    }
}
