//! Cutscenes: the command, the checks, and the scheduler as a game steps it.

#[path = "../support/mod.rs"]
mod support;

mod checks;
mod player;
mod timeline;

use serde_json::{Value, json};
use support::Folder;

/// A pack whose scene `intro` has these commands. Only `imp` can cross the moat, and nobody can stand on the wall.
fn pack(commands: Value) -> Value {
    let unit = |movement| json!({"movement": movement, "stats": {"hp": 5}, "ai": "idle"});
    json!({
        "format": 1,
        "rules": {"stats": [], "turn_order": {"kind": "initiative", "by": 0}},
        "terrain": {
            "grass": {"symbol": ".", "cost": {"foot": 1, "wing": 1}},
            "moat": {"symbol": "~", "cost": {"wing": 1}},
            "wall": {"symbol": "#", "cost": {}},
        },
        "maps": {"yard": {"rows": [".#...~.", ".....~."]}},
        "ai": {"idle": [{"do": "end_turn"}]},
        "units": {"guard": unit("foot"), "imp": unit("wing")},
        "encounters": {"raid": {"map": "yard", "max_rounds": 3, "units": [
            {"id": "ada", "unit": "guard", "side": "player", "at": [0, 0]},
            {"id": "imp", "unit": "imp", "side": "enemy", "at": [6, 0]},
        ]}},
        "cutscenes": {"intro": {"encounter": "raid", "actors": {"ada": {"speed": 2}, "voice": {}}, "commands": commands}},
    })
}

fn folder(pack: &Value) -> Folder {
    Folder::with(&[("tiltyard.json", &format!("{pack:#}"))])
}
