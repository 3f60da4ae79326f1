//! Warnings about content that runs, but cannot do what it was written to do.
//!
//! They lean toward silence: where the pack has an effect that might prove one wrong, it is not raised.

mod dead_action;
mod never_revealed;
mod strings;
mod unaffordable;
mod unowned_ability;
mod unreachable;
mod unset_trigger;
mod unused;

use crate::Pack;
use crate::content::Content;
use crate::fault::Fault;
use crate::load::Document;

/// The warnings of a pack that has no errors. With errors, most would be their echoes.
pub fn lint(document: &Document, content: &Content, pack: &Pack) -> Vec<Fault> {
    let json = document.value();
    [
        dead_action::check(content),
        never_revealed::check(json, pack),
        unaffordable::check(content, pack),
        unowned_ability::check(json, content),
        unreachable::check(pack),
        unset_trigger::check(json),
        unused::check(json, content),
    ]
    .concat()
}
