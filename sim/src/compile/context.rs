//! What a formula may speak of where it stands.

use crate::content;
use crate::formula::{Given, Subject};

#[derive(Clone, Copy)]
pub(super) struct Context<'c> {
    /// What `self` and `target` stand for. A derived stat of another unit changes them.
    pub me: Option<Subject>,
    pub target: Option<Subject>,
    pub has_other: bool,
    pub has_tile: bool,
    pub has_locals: bool,
    pub given: &'static [Given],
    pub ability: Option<&'c content::Ability>,
    pub dice: bool,
    /// Whether `counter` has changed `self` and `target` round.
    pub is_countering: bool,
    /// Set to check a shared definition on its own, when what its users supply is not known.
    pub is_trial: bool,
}

impl Context<'_> {
    pub const ME: Self = Self {
        me: Some(Subject::Me),
        target: None,
        has_other: false,
        has_tile: false,
        has_locals: false,
        given: &[],
        ability: None,
        dice: true,
        is_countering: false,
        is_trial: false,
    };
    pub const PAIR: Self = Self { target: Some(Subject::Target), ..Self::ME };
    pub const TILE: Self = Self { has_tile: true, ..Self::ME };
    pub const EFFECT: Self = Self { has_locals: true, ..Self::PAIR };
    pub const NOBODY: Self = Self { me: None, has_locals: true, ..Self::ME };
    pub const TRIAL: Self = Self {
        has_tile: true,
        is_trial: true,
        given: &[Given::Walk, Given::Caught, Given::Stacks, Given::Elapsed, Given::Spent],
        ..Self::PAIR
    };
}
