//! Players: the pack's own, and those built in.

use super::Compiler;
use crate::content;
use crate::fault::{ContentPath, Part};
use crate::pack::Player;

/// Each name, with its `mistakes` and its `look_ahead`.
const BUILT_IN: [(&str, f64, u32); 3] = [("scripted", 0.0, 0), ("novice", 20.0, 0), ("expert", 0.0, 500)];

impl Compiler<'_> {
    pub(super) fn players(&mut self) {
        for (name, mistakes, look_ahead) in BUILT_IN {
            self.pack.names.players.intern(name);
            self.pack.players.push(Player { mistakes, look_ahead, ..Player::default() });
        }
        for (name, player) in &self.content.players {
            let path = ContentPath::of("players", name);
            self.check_id(name, Part::Key, || path.clone());
            let (id, player) = (self.pack.names.players.intern(name), self.player(player, &path.key("ai")));
            match self.pack.players.get(id) {
                Some(_) => self.pack.players[id] = player,
                None => _ = self.pack.players.push(player),
            }
        }
    }

    fn player(&mut self, player: &content::Player, lists: &ContentPath) -> Player {
        let replacements = player.ai.iter().filter_map(|(old, new)| {
            let replaced = self.pack.names.ai.find(old);
            if replaced.is_none() {
                self.unknown("AI list", old, &lists.key(old), Part::Key, self.suggest(old, self.pack.names.ai.iter()));
            }
            replaced.zip(self.find("AI list", |names| &names.ai, new, || lists.key(old)))
        });
        Player {
            replacements: replacements.collect(),
            reaction: player.reaction.unwrap_or(0),
            mistakes: player.mistakes.unwrap_or(0.0),
            look_ahead: player.look_ahead.unwrap_or(0),
        }
    }
}
