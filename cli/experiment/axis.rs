//! `--vary`: a path, and the values to try there.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::limits::{MAX_RANGE_VALUES, MAX_VARIANTS};
use crate::pack::Assignment;

#[derive(Clone, Debug)]
pub struct Axis {
    pub path: String,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    /// Whole numbers of the last decimal place, so that steps add up exactly.
    Range {
        first: i64,
        step: i64,
        count: u64,
        decimals: u32,
    },
    List(Vec<Value>),
}

impl Axis {
    pub fn count(&self) -> u64 {
        match &self.values {
            Values::Range { count, .. } => *count,
            Values::List(values) => values.len() as u64,
        }
    }

    pub fn value(&self, index: u64) -> Value {
        match self.values {
            Values::Range { first, step, decimals, .. } => match (first + step * index as i64, 10_i64.pow(decimals)) {
                (scaled, unit) if scaled % unit == 0 => (scaled / unit).into(),
                (scaled, unit) => (scaled as f64 / unit as f64).into(),
            },
            Values::List(ref values) => values[index as usize].clone(),
        }
    }

    /// Puts a list of numbers in order.
    pub fn sort(&mut self) {
        if let Values::List(values) = &mut self.values {
            let number = |value: &Value| value.as_f64().unwrap_or(f64::INFINITY);
            values.sort_by(|a, b| number(a).total_cmp(&number(b)));
        }
    }

    /// The index of `value`, or of the number nearest to it.
    pub fn nearest(&self, value: &Value) -> u64 {
        match self.values {
            Values::Range { first, step, count, decimals } => {
                let steps =
                    value.as_f64().map(|number| (number * 10_i64.pow(decimals) as f64 - first as f64) / step as f64);
                (steps.unwrap_or(0.0).round() as u64).min(count - 1)
            }
            Values::List(ref values) => {
                let gap = |other: &Value| other.as_f64().zip(value.as_f64()).map_or(f64::MAX, |(a, b)| (a - b).abs());
                let nearest = values.iter().zip(0..).min_by_key(|&(other, _)| (other != value, gap(other).to_bits()));
                nearest.map_or(0, |(_, index)| index)
            }
        }
    }

    pub fn assignment(&self, index: u64) -> Assignment {
        Assignment { path: self.path.clone(), value: self.value(index) }
    }
}

impl FromStr for Axis {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let hint = || format!("say which values to try, as in {text}=8..14, {text}=1,2,5 or {text}=[JSON, …]");
        let (path, values) = text.split_once('=').with_context(hint)?;
        let values = match values.trim() {
            list if list.starts_with('[') => match serde_json::from_str(list) {
                Ok(values) => Values::List(values),
                Err(error) => bail!("the values are not one JSON array: {error}"),
            },
            range if range.contains("..") && !range.starts_with(['"', '{']) => parse_range(range)?,
            words => Values::List(split(words).map(parse_word).collect::<Result<_>>()?),
        };
        let axis = Self { path: path.trim().to_owned(), values };
        ensure!(axis.count() > 0, "there are no values to try");
        Ok(axis)
    }
}

/// Splits at the commas outside brackets, so that a formula may be one of the values.
fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let words = text.split(move |letter| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        letter == ',' && depth == 0
    });
    words.map(str::trim).filter(|word| !word.is_empty())
}

/// JSON, or else an id or a formula. `70-90` is a formula too, but whoever types it means a range.
fn parse_word(word: &str) -> Result<Value> {
    let is_plain = |number: &str| number.trim().parse::<serde_json::Number>().is_ok();
    if let Some((low, high)) = word.rsplit_once(['-', '–']).filter(|(low, high)| is_plain(low) && is_plain(high)) {
        bail!("`{word}` is a subtraction; did you mean `{}..{}`? If not, write [\"{word}\"]", low.trim(), high.trim());
    }
    Ok(word.parse().unwrap_or_else(|_| word.into()))
}

/// `LOW..HIGH` or `LOW..HIGH:STEP`. The step is one of the last decimal place unless it is given.
fn parse_range(text: &str) -> Result<Values> {
    const DIGITS: usize = 15;
    let (ends, step) = text.split_once(':').map_or((text, None), |(ends, step)| (ends, Some(step.trim())));
    let (low, high) = ends.split_once("..").context("expected LOW..HIGH:STEP")?;
    let (low, high) = (low.trim(), high.trim_start_matches('=').trim());
    let places = |number: &str| number.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let decimals = [low, high, step.unwrap_or("")].map(places).into_iter().max().unwrap_or(0);
    let scaled = |number: &str| {
        let digits = number.replacen('.', "", 1) + &"0".repeat(decimals - places(number));
        let is_number = number.ends_with(|last: char| last.is_ascii_digit()) && !number.starts_with('.');
        let scaled = digits.parse::<i64>().ok().filter(|_| is_number && digits.len() <= DIGITS);
        scaled.with_context(|| {
            format!("`{number}` is not a number of up to {DIGITS} digits; a range is like 8..14 or 0..1:0.25")
        })
    };
    let (first, last, step) = (scaled(low)?, scaled(high)?, step.map_or(Ok(1), scaled)?);
    ensure!(first <= last, "the range runs backwards; did you mean {high}..{low}?");
    ensure!(step > 0, "the step must be above 0");
    let count = ((last - first) / step) as u64 + 1;
    ensure!(count <= MAX_RANGE_VALUES, "the range has more than {MAX_RANGE_VALUES} values");
    Ok(Values::Range { first, step, count, decimals: decimals as u32 })
}

pub fn ensure_distinct(axes: &[Axis]) -> Result<()> {
    for (index, axis) in axes.iter().enumerate() {
        ensure!(axes[..index].iter().all(|earlier| earlier.path != axis.path), "--vary names `{}` twice", axis.path);
    }
    Ok(())
}

/// Every combination, with the last axis turning fastest.
pub fn grid(axes: &[Axis]) -> Result<Vec<Vec<Assignment>>> {
    ensure_distinct(axes)?;
    let size = axes.iter().map(Axis::count).fold(1, u64::saturating_mul);
    ensure!(
        size <= MAX_VARIANTS,
        "the grid has more than {MAX_VARIANTS} variants; take larger steps, or use `tiltyard tune`"
    );
    let point = |number: u64| {
        let mut stride = size;
        let coordinate = |axis: &Axis| {
            stride /= axis.count();
            axis.assignment(number / stride % axis.count())
        };
        axes.iter().map(coordinate).collect()
    };
    Ok((0..size).map(point).collect())
}
