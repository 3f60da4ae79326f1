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

/// The warnings of a document's `content`. Without a `pack`, which has errors then, they are only those that no
/// error could be the cause of.
pub fn lint<'p>(document: &Document, content: &Content, pack: impl Into<Option<&'p Pack>>) -> Vec<Fault> {
    let json = document.root();
    let mut faults = dead_action::check(content);
    faults.extend(unset_trigger::check(json));
    if let Some(pack) = pack.into() {
        faults.extend(never_revealed::check(json, pack));
        faults.extend(unaffordable::check(content, pack));
        faults.extend(unowned_ability::check(json, content));
        faults.extend(unreachable::check(pack));
        faults.extend(unused::check(json, content));
    }
    faults
}
