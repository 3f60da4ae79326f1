//! Lays charts out in percentages, so that they fit any width while their text keeps its size.

use std::collections::BTreeMap;
use std::fmt;

use super::limits::{CURVE_POINTS, HISTOGRAM_BARS};
use super::page::Tone;
use crate::table::{self, count, counted};
use crate::tally::{Estimate, Kind, Seen};

/// About this many labels fit an axis on a phone.
const TICKS: usize = 5;
/// A curve with more points than this has no dots.
const DOTS: usize = 40;

#[derive(Clone, Copy, Default)]
pub struct Percent(f64);

impl Percent {
    pub fn of(share: f64) -> Self {
        Self(if share.is_nan() { 0.0 } else { 100.0 * share.clamp(0.0, 1.0) })
    }

    fn minus(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 100.0).round() / 100.0)
    }
}

/// A range of values between two round numbers.
#[derive(Clone, Copy)]
pub struct Scale {
    low: f64,
    high: f64,
    step: f64,
}

impl Scale {
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let values = values.into_iter().filter(|value| value.is_finite());
        let ends = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or_default();
        let high = if high > low { high } else { low + low.abs().max(1.0) };
        let step = round_step((high - low) / TICKS as f64);
        Self { low: (low / step).floor() * step, high: (high / step).ceil() * step, step }
    }

    /// From 0, and for a rate up to 1.
    pub fn of(kind: Kind, estimates: impl IntoIterator<Item = Estimate>) -> Self {
        let ends = estimates.into_iter().flat_map(|estimate| [estimate.value, estimate.high]);
        if kind == Kind::Rate { Self { low: 0.0, high: 1.0, step: 0.25 } } else { Self::around(ends.chain([0.0])) }
    }

    /// With 0 in the middle.
    pub fn of_changes(changes: impl IntoIterator<Item = Estimate>) -> Self {
        let ends = changes.into_iter().flat_map(|change| [change.value, change.low, change.high]);
        let reach = Self::around(ends.map(f64::abs).chain([0.0]));
        Self { low: -reach.high, ..reach }
    }

    pub fn place(self, value: f64) -> Percent {
        Percent::of((value - self.low) / (self.high - self.low))
    }

    fn ticks(self, kind: Kind) -> Vec<Tick> {
        let values =
            (0..=((self.high - self.low) / self.step).round() as u32).map(|n| self.low + f64::from(n) * self.step);
        let tidy = |value: f64| (value * 1e6).round() / 1e6 + 0.0;
        let label =
            |value: f64| if kind == Kind::Rate { format!("{}%", tidy(value * 100.0)) } else { tidy(value).to_string() };
        values.map(|value| Tick { at: self.place(value), label: label(value) }).collect()
    }
}

/// The least of 1, 2 and 5 times a power of ten that is no less than `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// An estimate on a track, in a table's cell.
pub struct Span {
    pub tone: Tone,
    pub value: Percent,
    /// Each is a start and a length.
    pub interval: [Percent; 2],
    pub goal: Option<[Percent; 2]>,
    pub zero: Option<Percent>,
}

impl Span {
    pub fn new(tone: Tone, scale: Scale, estimate: Estimate) -> Self {
        let zero = (scale.low < 0.0).then(|| scale.place(0.0));
        let interval = stretch(scale, estimate.low, estimate.high);
        Self { tone, value: scale.place(estimate.value), interval, goal: None, zero }
    }

    pub fn aiming_for(self, scale: Scale, min: Option<f64>, max: Option<f64>) -> Self {
        Self { goal: Some(stretch(scale, min.unwrap_or(scale.low), max.unwrap_or(scale.high))), ..self }
    }
}

fn stretch(scale: Scale, low: f64, high: f64) -> [Percent; 2] {
    [scale.place(low), scale.place(high).minus(scale.place(low))]
}

#[derive(Default)]
pub struct Chart {
    pub x_title: String,
    pub x_ticks: Vec<Tick>,
    pub y_ticks: Vec<Tick>,
    pub legend: Vec<(Tone, &'static str)>,
    pub bars: Vec<Bar>,
    /// The corners of a line and of the band around it, as SVG has them.
    pub line: String,
    pub band: String,
    pub dots: Vec<Dot>,
    /// A level to compare with.
    pub reference: Option<Tick>,
}

pub struct Tick {
    pub at: Percent,
    pub label: String,
}

pub struct Bar {
    pub tone: Tone,
    pub across: [Percent; 2],
    pub up: [Percent; 2],
    pub tip: String,
}

pub struct Dot {
    pub x: Percent,
    pub y: Percent,
    pub tip: String,
}

/// One place along a chart's foot, and the figure there.
pub struct Point {
    pub x: f64,
    pub label: String,
    pub estimate: Estimate,
}

impl Chart {
    /// A line through the points, in the band of their intervals.
    pub fn curve(x_title: &str, kind: Kind, mut points: Vec<Point>, reference: Option<(&str, f64)>) -> Self {
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let (stride, last) = (points.len().div_ceil(CURVE_POINTS), points.len().saturating_sub(1));
        let kept = points.iter().enumerate().filter(|&(index, _)| index % stride == 0 || index == last);
        let points = Vec::from_iter(kept.map(|(_, point)| point));
        let level = reference.map(|(_, value)| Estimate { value, low: value, high: value });
        let scale = Scale::of(kind, points.iter().map(|point| point.estimate).chain(level));
        let ends = points.first().zip(points.last()).map_or((0.0, 0.0), |(first, last)| (first.x, last.x));
        let x = |point: &Point| {
            Percent::of(if ends.1 > ends.0 { 0.03 + 0.94 * (point.x - ends.0) / (ends.1 - ends.0) } else { 0.5 })
        };
        let corner = |point: &Point, value| format!("{},{} ", x(point), Percent(100.0).minus(scale.place(value)));
        let tops = points.iter().map(|point| corner(point, point.estimate.high));
        let dots = points.iter().filter(|_| points.len() <= DOTS).map(|point| Dot {
            x: x(point),
            y: scale.place(point.estimate.value),
            tip: format!("{}: {}", point.label, table::estimate(kind, point.estimate)),
        });
        Self {
            x_title: x_title.to_owned(),
            x_ticks: spaced(points.iter().map(|point| Tick { at: x(point), label: point.label.clone() })),
            y_ticks: scale.ticks(kind),
            line: points.iter().map(|point| corner(point, point.estimate.value)).collect(),
            band: tops.chain(points.iter().rev().map(|point| corner(point, point.estimate.low))).collect(),
            dots: dots.collect(),
            reference: reference.map(|(label, value)| Tick { at: scale.place(value), label: label.to_owned() }),
            ..Self::default()
        }
    }

    /// How many runs gave each value, in layers that lie on one another.
    pub fn histogram(x_title: &str, layers: &[(Tone, &'static str, BTreeMap<i64, u64>)]) -> Self {
        let values = || layers.iter().flat_map(|(.., counts)| counts.keys().copied());
        let (least, most) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        let width = round_step(((most - least + 1) as f64 / HISTOGRAM_BARS as f64).max(1.0)) as i64;
        // A lone bar would fill the chart.
        let spare = (8 - (most / width - least / width)).max(0) / 2;
        let bins = (least / width - spare).max(least.min(1) / width)..=most / width + spare;
        let (first, slots) = (*bins.start(), bins.clone().count() as f64);
        let held = |counts: &BTreeMap<i64, u64>, bin: i64| {
            counts.range(bin * width..(bin + 1) * width).map(|(_, runs)| runs).sum::<u64>()
        };
        let total = layers.iter().flat_map(|(.., counts)| counts.values()).sum::<u64>().max(1) as f64;
        let height = |bin| layers.iter().map(|(.., counts)| held(counts, bin)).sum::<u64>() as f64 / total;
        let scale = Scale::around(bins.clone().map(height).chain([0.0]));
        let mut bars = Vec::new();
        for bin in bins.clone() {
            let (mut foot, from) = (0.0, bin * width);
            let values = if width == 1 { from.to_string() } else { format!("{from} to {}", from + width - 1) };
            for &(tone, label, ref counts) in layers.iter().filter(|(.., counts)| held(counts, bin) > 0) {
                let (runs, below) = (held(counts, bin), foot);
                foot += runs as f64 / total;
                bars.push(Bar {
                    tone,
                    across: [Percent::of((bin - first) as f64 / slots), Percent::of(1.0 / slots)],
                    up: stretch(scale, below, foot),
                    tip: format!("{x_title} {values}, {label}: {}", counted(runs, "run")),
                });
            }
        }
        let tick = |bin: i64| Tick {
            at: Percent::of(((bin - first) as f64 + 0.5) / slots),
            label: count((bin * width).unsigned_abs()),
        };
        Self {
            x_title: x_title.to_owned(),
            x_ticks: spaced(bins.map(tick)),
            y_ticks: scale.ticks(Kind::Rate),
            legend: layers.iter().filter(|layer| !layer.2.is_empty()).map(|&(tone, label, _)| (tone, label)).collect(),
            bars,
            ..Self::default()
        }
    }
}

/// The runs that gave each value of a figure.
pub fn counts(values: &BTreeMap<i64, Seen>) -> BTreeMap<i64, u64> {
    values.iter().map(|(&value, seen)| (value, seen.runs)).collect()
}

/// As many of the ticks as have room for their labels.
fn spaced(ticks: impl Iterator<Item = Tick>) -> Vec<Tick> {
    let mut ticks = Vec::from_iter(ticks);
    let longest = ticks.iter().map(|tick| tick.label.chars().count()).max().unwrap_or(0);
    let (room, mut last) = ((4.0 + 2.5 * longest as f64).min(30.0), f64::NEG_INFINITY);
    ticks.retain(|tick| {
        let has_room = tick.at.0 - last >= room;
        last = if has_room { tick.at.0 } else { last };
        has_room
    });
    ticks
}
