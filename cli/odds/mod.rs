//! The odds of an exchange for people: from the command line's words to a duel, and from its odds to a report.

mod matrix;
mod report;
mod setting;

pub use matrix::Matrix;
pub use report::Report;
pub use setting::Setting;
