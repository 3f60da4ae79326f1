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
            let (id, player) = (self.pack.names.players.intern(name), self.player(player, &path));
            match self.pack.players.get(id) {
                Some(_) => self.pack.players[id] = player,
                None => _ = self.pack.players.push(player),
            }
        }
    }

    fn player(&mut self, player: &content::Player, path: &ContentPath) -> Player {
        self.check_percent(player.mistakes, Part::Value, || path.key("mistakes"));
        let lists = path.key("ai");
        let replacements = player.ai.iter().filter_map(|(old, new)| {
            let replaced = self.find_at(old, Part::Key, || lists.key(old));
            replaced.zip(self.find(new, || lists.key(old)))
        });
        Player {
            replacements: replacements.collect(),
            reaction: player.reaction.unwrap_or(0),
            mistakes: player.mistakes.unwrap_or(0.0),
            look_ahead: player.look_ahead.unwrap_or(0),
        }
    }
}
