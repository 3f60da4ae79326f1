//! An encounter played by a person, with keys or with lines of text. It uses the engine only as a game would.

mod keys;
mod lines;
mod record;
mod screen;
mod sitting;
mod words;

pub use self::lines::run as with_lines;
pub use self::record::Record;
pub use self::screen::run as with_keys;
pub use self::sitting::Sitting;
