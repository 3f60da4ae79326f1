//! The odds of an exchange for people: from the command line's words to a duel, and from its odds to a report.

mod matrix;
mod report;
mod setting;

pub use matrix::Matrix;
pub use report::Report;
pub use setting::Setting;

/// A chance as a percentage that never rounds to impossible or to certain.
pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        0.0 => "0%".to_owned(),
        100.0 => "100%".to_owned(),
        ..0.05 => "<0.1%".to_owned(),
        99.95.. => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}
