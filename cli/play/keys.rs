//! What each key does: a cursor on the board, then the tile's menu, then a target.

use anyhow::Result;
use console::Key;
use tiltyard_sim::embed::{Command, Pos, Status, Target};

use super::Sitting;
use super::words::{self, Entry};

#[derive(Clone, Default)]
pub enum Mode {
    #[default]
    Board,
    Menu(Menu),
    /// Choosing among the commands of the menu's entry.
    Aim(Menu, usize),
}

#[derive(Clone)]
pub struct Menu {
    pub tile: Pos,
    pub entries: Vec<Entry>,
    pub chosen: usize,
}

impl Menu {
    pub fn commands(&self) -> &[Command] {
        &self.entries[self.chosen].commands
    }
}

#[derive(Default)]
pub struct Controls {
    pub mode: Mode,
    pub cursor: Pos,
    /// The last tile under the cursor that the unit can stop on.
    pub foothold: Pos,
    /// Another unit whose ranges are shown.
    pub studied: Option<String>,
    pub shows_log: bool,
    /// Why the last key did nothing.
    pub notice: String,
}

impl Controls {
    pub fn new(sitting: &Sitting) -> Self {
        let cursor = sitting.protagonist().map(|unit| unit.at).unwrap_or_default();
        Self { cursor, foothold: cursor, ..Self::default() }
    }

    /// False if the player has had enough.
    pub fn press(&mut self, sitting: &mut Sitting, key: Key) -> Result<bool> {
        self.notice.clear();
        let key = match key {
            Key::Char('h') => Key::ArrowLeft,
            Key::Char('j') => Key::ArrowDown,
            Key::Char('k') => Key::ArrowUp,
            Key::Char('l') => Key::ArrowRight,
            Key::Char(' ') => Key::Enter,
            Key::Backspace => Key::Escape,
            key => key,
        };
        match (key, self.mode.clone()) {
            (Key::CtrlC | Key::Char('q' | '\u{4}'), _) => return Ok(false),
            _ if self.shows_log => self.shows_log = false,
            (Key::Char('m'), _) => self.shows_log = true,
            (Key::Char('u'), _) => self.undo(sitting)?,
            (Key::Char('a'), _) => self.give(sitting, Command::Auto)?,
            (key, Mode::Board) => self.on_board(sitting, key)?,
            (Key::Escape, Mode::Menu(_)) => self.mode = Mode::Board,
            (Key::Enter, Mode::Menu(menu)) if menu.commands()[0].target().is_some() => self.aim(sitting, menu, 0),
            (Key::Enter, Mode::Menu(menu)) => self.give(sitting, menu.commands()[0].clone())?,
            (key, Mode::Menu(menu)) => {
                self.mode = Mode::Menu(Menu { chosen: turned(menu.chosen, menu.entries.len(), &key), ..menu });
            }
            (Key::Escape, Mode::Aim(menu, _)) => (self.cursor, self.mode) = (menu.tile, Mode::Menu(menu)),
            (Key::Enter, Mode::Aim(menu, index)) => self.give(sitting, menu.commands()[index].clone())?,
            (key, Mode::Aim(menu, index)) => {
                let index = turned(index, menu.commands().len(), &key);
                self.aim(sitting, menu, index);
            }
        }
        Ok(true)
    }

    fn on_board(&mut self, sitting: &mut Sitting, key: Key) -> Result<()> {
        let pointed = sitting.fight.unit_at(self.cursor).map(|unit| unit.id);
        match (key, sitting.fight.status()) {
            (Key::ArrowLeft, _) => self.point(sitting, self.cursor.offset(-1, 0)),
            (Key::ArrowRight, _) => self.point(sitting, self.cursor.offset(1, 0)),
            (Key::ArrowUp, _) => self.point(sitting, self.cursor.offset(0, -1)),
            (Key::ArrowDown, _) => self.point(sitting, self.cursor.offset(0, 1)),
            (key @ (Key::Tab | Key::BackTab), _) => self.jump(sitting, &key),
            (Key::Char('r'), _) => self.studied = pointed.filter(|unit| self.studied.as_ref() != Some(unit)),
            (Key::Escape, _) if self.studied.is_some() => self.studied = None,
            (Key::Escape, _) if sitting.has_just_chosen() => self.undo(sitting)?,
            (Key::Escape, _) => *self = Self::new(sitting),
            (Key::Char('w'), _) => self.give(sitting, Command::Wait { to: Some(self.cursor) })?,
            (Key::Enter, Status::Choose { .. }) => match pointed {
                Some(unit) => self.give(sitting, Command::Choose { unit })?,
                None => self.notice = "nobody is there".to_owned(),
            },
            (Key::Enter, _) => self.open_menu(sitting),
            _ => {}
        }
        Ok(())
    }

    fn point(&mut self, sitting: &mut Sitting, tile: Pos) {
        if sitting.fight.world().grid.contains(tile) {
            self.cursor = tile;
            self.foothold = sitting.fight.menu(tile).map_or(self.foothold, |_| tile);
        }
    }

    /// Moves the cursor to the next unit that can be chosen or aimed at.
    fn jump(&mut self, sitting: &mut Sitting, key: &Key) {
        let commands = sitting.fight.commands();
        let units = commands.iter().filter_map(|command| match (command, command.target()) {
            (Command::Choose { unit }, _) | (_, Some(Target::Unit(unit))) => Some(unit),
            _ => None,
        });
        let units = indexmap::IndexSet::<_>::from_iter(units);
        let tiles = Vec::from_iter(units.iter().filter_map(|unit| Some(sitting.fight.unit(unit).ok()?.at)));
        let next = tiles.iter().position(|&tile| tile == self.cursor).map_or(0, |at| turned(at, tiles.len(), key));
        match tiles.get(next) {
            Some(&tile) => self.cursor = tile,
            None => self.notice = "nobody is in range".to_owned(),
        }
    }

    /// On a tile to stop on, opens its menu. On another unit, goes straight to aiming at that one.
    fn open_menu(&mut self, sitting: &mut Sitting) {
        let fight = &mut sitting.fight;
        let other = fight.unit_at(self.cursor).filter(|_| fight.menu(self.cursor).is_err());
        let target = other.map(|unit| Target::Unit(unit.id));
        let aimed =
            fight.commands().into_iter().filter(|command| target.is_some() && command.target() == target.as_ref());
        let best = aimed
            .min_by_key(|command| (!matches!(command, Command::Attack { .. }), command.to() != Some(self.foothold)));
        let tile = best.as_ref().and_then(Command::to).unwrap_or(self.cursor);
        let entries = match fight.menu(tile) {
            Ok(commands) => words::entries(&commands),
            Err(_) if target.is_some() && !fight.is_over() => {
                return self.notice = "that unit is out of range".to_owned();
            }
            Err(error) => return self.notice = error.to_string(),
        };
        let place = entries.iter().enumerate().find_map(|(chosen, entry)| {
            Some((chosen, entry.commands.iter().position(|command| Some(command) == best.as_ref())?))
        });
        (self.studied, self.foothold) = (None, tile);
        self.mode = match place {
            Some((chosen, index)) => Mode::Aim(Menu { tile, entries, chosen }, index),
            None => Mode::Menu(Menu { tile, entries, chosen: 0 }),
        };
    }

    fn aim(&mut self, sitting: &Sitting, menu: Menu, index: usize) {
        self.cursor = tile_aimed_at(sitting, &menu.commands()[index]).unwrap_or(menu.tile);
        self.mode = Mode::Aim(menu, index);
    }

    fn give(&mut self, sitting: &mut Sitting, command: Command) -> Result<()> {
        match sitting.play(command) {
            Ok(()) => *self = Self::new(sitting),
            Err(error) => self.notice = error.to_string(),
        }
        sitting.keep()
    }

    fn undo(&mut self, sitting: &mut Sitting) -> Result<()> {
        let notice = if sitting.undo()? { "" } else { "there is nothing to undo" };
        *self = Self { notice: notice.to_owned(), ..Self::new(sitting) };
        sitting.keep()
    }
}

/// Where a command's target will be once its user has moved.
pub fn tile_aimed_at(sitting: &Sitting, command: &Command) -> Option<Pos> {
    match command.target()? {
        Target::Tile(tile) => Some(*tile),
        Target::Unit(unit) if sitting.protagonist().is_some_and(|user| user.id == *unit) => command.to(),
        Target::Unit(unit) => Some(sitting.fight.unit(unit).ok()?.at),
    }
}

/// The place in a ring of `count` that a key leads to.
fn turned(index: usize, count: usize, key: &Key) -> usize {
    match key {
        Key::ArrowDown | Key::ArrowRight | Key::Tab => (index + 1) % count,
        Key::ArrowUp | Key::ArrowLeft | Key::BackTab => (index + count - 1) % count,
        _ => index,
    }
}
