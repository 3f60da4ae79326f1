//! Bounds the errors that a validator collects.
//!
//! It has no limit of its own, and tries every branch of every `oneOf`, which nesting makes exponential. So once the
//! allowance is spent, every list and object that it reads ends at once, and the errors that follow are marked.

use std::cell::Cell;

use jsonschema::ValidationError;
use serde_json::Value;

use super::limits::{BASE_ERRORS, ERRORS_PER_BYTE, MAX_ERRORS};

thread_local! {
    static LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// What stands for the instance of an error that was made too late to be trusted.
const MARK: f64 = f64::MIN;

/// Collects the errors in a text of this length, and says whether they were cut short.
pub fn within<T>(bytes: usize, collect: impl FnOnce() -> T) -> (T, bool) {
    LEFT.set((BASE_ERRORS + bytes * ERRORS_PER_BYTE).min(MAX_ERRORS));
    let collected = collect();
    (collected, LEFT.replace(usize::MAX) == 0)
}

pub fn is_spent() -> bool {
    LEFT.get() == 0
}

/// Counts one error, and gives the instance that it is to carry.
pub fn spend(instance: Value) -> Value {
    if LEFT.replace(LEFT.get().saturating_sub(1)) == 0 { MARK.into() } else { instance }
}

pub fn is_late(error: &ValidationError<'_>) -> bool {
    **error.instance() == MARK
}

/// Children that end when the allowance does.
pub struct Bounded<I>(pub I);

impl<I: Iterator> Iterator for Bounded<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if is_spent() { None } else { self.0.next() }
    }
}
