//! Tiltyard's content model and battle engine: the one that `tiltyard` balances a game with, for that game to embed.
//!
//! Nothing here touches files, threads or the clock. A pack, a seed and the commands decide everything, on every
//! platform.
//!
//! # In a game
//!
//! [`embed`] has all that a game needs. Load a [`Game`](embed::Game) from the text of a pack, start a
//! [`Match`](embed::Match), and answer its [`Status`](embed::Status) until it is over:
//!
//! ```
//! use tiltyard_sim::embed::{Command, Game, Outcome, Pos, Setup, Status};
//!
//! let pack = r#"{
//!   "format": 1,
//!   "rules": { "stats": ["atk"], "turn_order": { "kind": "initiative", "by": "self.move" } },
//!   "terrain": { "grass": { "symbol": ".", "cost": { "foot": 1 } } },
//!   "maps": { "road": { "rows": ["......"] } },
//!   "abilities": {
//!     "strike": { "target": "enemy", "range": [1, 1], "effects": [{ "damage": "self.atk + rand(0, 1)" }] }
//!   },
//!   "ai": { "bold": [{ "do": "attack" }, { "do": "approach" }] },
//!   "units": {
//!     "knight": { "movement": "foot", "stats": { "hp": 20, "move": 4, "atk": 4 }, "attack": "strike", "ai": "bold" },
//!     "rat": { "movement": "foot", "stats": { "hp": 7, "move": 2, "atk": 1 }, "attack": "strike", "ai": "bold" }
//!   },
//!   "encounters": { "road": { "map": "road", "units": [
//!     { "id": "ada", "unit": "knight", "side": "player", "at": [0, 0] },
//!     { "id": "rat", "unit": "rat", "side": "enemy", "at": [5, 0] }
//!   ] } }
//! }"#;
//! let game = Game::load(&[("tiltyard.json", pack)])?;
//! let mut fight = game.start_encounter("road", Setup { seed: 7, ..Setup::default() })?;
//! assert_eq!(fight.status(), &Status::Turn { unit: "ada".into() });
//!
//! // A command that the rules forbid is an error, and changes nothing.
//! assert!(fight.apply(&Command::Attack { to: None, target: "rat".into() }).is_err());
//!
//! // A legal one is carried out, and the AI answers it.
//! let charge = Command::Attack { to: Some(Pos::new(4, 0)), target: "rat".into() };
//! assert!(fight.commands().contains(&charge));
//! fight.apply(&charge)?;
//! assert!(fight.events().iter().any(|event| event.text == "rat uses strike on ada"));
//!
//! // A save is text. Here the AI finishes the restored match for us.
//! let mut later = game.restore(&fight.save())?;
//! assert_eq!(later.act()?, &Status::Over { outcome: Outcome::Win });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! In real time (lanes, duels, arenas and levels) the status is [`Running`](embed::Status::Running) between turns,
//! and the game calls [`advance`](embed::Match::advance) on each frame. `examples/host.rs` has a loop that serves both.
//!
//! # In a tool
//!
//! Below that, a [`Battle`] borrows a [`Pack`] from [`load`](load::load), goes by indices, and tells a [`Watcher`] of
//! each [`Event`]. It allocates nothing once warm, so it is the one to use for many battles.

mod ai;
pub mod battle;
pub mod chains;
mod compile;
pub mod content;
pub mod cutscene;
pub mod dice;
pub mod embed;
pub mod event;
pub mod fault;
pub mod formula;
pub mod grid;
pub mod ids;
pub mod limits;
pub mod lint;
pub mod load;
pub mod named;
pub mod odds;
pub mod pack;
mod paths;
mod playbook;
pub mod state;
pub mod text;

pub use battle::{Battle, Command, Deed, Next};
pub use dice::SeededDice;
pub use event::{Event, Watcher};
pub use pack::{Pack, Stage};
pub use paths::Paths;
pub use playbook::Playbooks;
pub use state::Outcome;
