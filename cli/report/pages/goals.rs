//! Goals and expectations: each figure on a track, over the range that it should be in.

use tiltyard_sim::named::word;

use crate::experiment::goal::{GoalReport, Standing};
use crate::report::chart::{Scale, Span};
use crate::report::page::{Cell, Tone};
use crate::tally::Kind;

fn tone(standing: Standing) -> Tone {
    match standing {
        Standing::Met => Tone::Good,
        Standing::Undecided => Tone::Doubtful,
        Standing::Missed => Tone::Bad,
    }
}

/// Under "Of", "Figure", "Wanted", a column for `before` if there is one, one for `report`, and the verdict.
pub fn row(before: Option<&GoalReport>, report: &GoalReport) -> Vec<Cell> {
    let (goal, readings) = (&report.goal, before.into_iter().chain([report]));
    let ends = readings.clone().filter_map(|reading| reading.estimate).flat_map(|found| [found.value, found.high]);
    let whole = if report.kind == Kind::Rate { 1.0 } else { 0.0 };
    let scale = Scale::around(ends.chain(goal.min).chain(goal.max).chain([0.0, whole]));
    let found = |reading: &GoalReport, tone| match reading.estimate {
        Some(found) => {
            Cell::estimate(reading.kind, found, Span::new(tone, scale, found).aiming_for(scale, goal.min, goal.max))
        }
        None => Cell::text(reading.found()),
    };
    let mut row =
        vec![Cell::Name(goal.bout.to_string(), None), Cell::Code(goal.figure.clone()), Cell::Number(report.wanted())];
    row.extend(before.map(|before| found(before, Tone::Quiet)));
    row.extend(match goal.min.or(goal.max) {
        Some(_) => [found(report, tone(report.verdict)), Cell::Badge(tone(report.verdict), word(report.verdict))],
        None => [found(report, Tone::Player), Cell::text("")],
    });
    row
}
