//! From the text of a pack's files to its content, with every fault placed.

pub mod json;
pub mod limits;
