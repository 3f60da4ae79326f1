//! From the text of a pack's files to a compiled pack, with every fault placed.
//!
//! A game calls [`load`]. A tool that changes values or places faults itself works with a [`Document`].

mod address;
mod compile;
mod document;
mod echoes;
pub mod json;
pub mod limits;
mod merge;
mod shape;
mod texts;
pub(crate) mod trail;

pub use address::{BadPath, step_into};
pub use compile::Compiled;
pub use document::{Document, MANIFEST, SETTINGS, collections};
pub use merge::{FileFault, Merger};
pub use shape::read;
pub(crate) use shape::use_one_of;
pub(crate) use texts::load_document;
pub use texts::{LoadError, PlacedFault, load};
