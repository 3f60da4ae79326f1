//! A battle's board in the terminal, with ranges that can be told apart without colour.

mod ranges;

use std::fmt::{self, Write as _};
use std::io::{self, Write};
use std::ops::RangeInclusive;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashMap;
use tiltyard_sim::content::{GridKind, Side};
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::{Id, Slot, StatId};
use tiltyard_sim::state::World;
use unicode_width::UnicodeWidthChar;

pub use self::ranges::Ranges;
use crate::table::{FAINT, printable};

/// A side of the map up to this long is drawn whole.
const WHOLE_SIDE: i32 = 28;
/// Of a longer side, this many tiles are drawn on each hand of the focus: as few as hold what is tinted.
const CROPPED_RADIUS: RangeInclusive<i32> = 8..=30;

/// What a tile is marked as. A later one covers an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tint {
    Attack,
    Move,
    Path,
    Cursor,
}

impl Tint {
    /// What goes on either hand of the tile, its colour, and its meaning.
    fn look(self) -> ([char; 2], AnsiColor, &'static str) {
        match self {
            Self::Attack => ([' ', '*'], AnsiColor::Red, "attack"),
            Self::Move => (['[', ']'], AnsiColor::Blue, "move"),
            Self::Path => (['(', ')'], AnsiColor::Green, "path"),
            Self::Cursor => (['>', '<'], AnsiColor::Magenta, "cursor"),
        }
    }

    fn write(self, out: &mut impl Write, face: Face, style: Style) -> io::Result<()> {
        let ([left, right], colour, _) = self.look();
        let style = style.fg_color(Some(AnsiColor::BrightWhite.into())).bg_color(Some(colour.into()));
        write!(out, "{style}{left}{face}{right}{style:#}")
    }
}

/// What stands for a unit or a terrain, two columns wide.
#[derive(Clone, Copy)]
pub struct Face(char, Option<char>);

impl Face {
    fn of_terrain(symbol: char) -> Self {
        match symbol.width() {
            Some(1) => Self(symbol, Some(symbol)),
            Some(2) => Self(symbol, None),
            _ => Self('?', Some('?')),
        }
    }
}

impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        [self.0].into_iter().chain(self.1).try_for_each(|letter| f.write_char(letter))
    }
}

pub struct Board<'w> {
    world: &'w World<'w>,
    focus: Pos,
    tints: FxHashMap<Pos, Tint>,
    marks: Vec<Face>,
    /// The most columns and rows of tiles to draw, if the screen sets them.
    room: Option<[i32; 2]>,
}

impl<'w> Board<'w> {
    /// A large map is cropped around `focus`.
    pub fn new(world: &'w World<'w>, focus: Pos) -> Self {
        Self { world, focus, tints: FxHashMap::default(), marks: marks(world), room: None }
    }

    /// Draws as much as fits in this many columns of tiles and lines of text.
    pub fn fit(self, columns: usize, lines: usize) -> Self {
        let rows = if self.world.grid.kind == GridKind::Hex { lines / 2 } else { lines };
        Self { room: Some([columns, rows].map(|tiles| tiles.max(1) as i32)), ..self }
    }

    pub fn tint(mut self, tint: Tint, tiles: impl IntoIterator<Item = Pos>) -> Self {
        for tile in tiles {
            self.tints.entry(tile).and_modify(|old| *old = tint.max(*old)).or_insert(tint);
        }
        self
    }

    pub fn with_ranges(self, ranges: &Ranges) -> Self {
        let stops = ranges.tiles.iter().filter(|tile| tile.can_stop).map(|tile| tile.at);
        let mut board = self.tint(Tint::Attack, ranges.threat.iter().copied()).tint(Tint::Move, stops);
        // An ally that the unit can walk through is neither a place to stop nor something to strike.
        ranges.tiles.iter().filter(|tile| !tile.can_stop).for_each(|tile| _ = board.tints.remove(&tile.at));
        board
    }

    /// The two characters that stand for a unit, such as `E3`.
    pub fn mark(&self, unit: Slot) -> Face {
        self.marks[unit.index()]
    }

    /// The columns and the rows that are drawn.
    fn window(&self) -> [RangeInclusive<i32>; 2] {
        let along = |length: i32, axis: usize, of: fn(Pos) -> i32| {
            let centre = of(self.focus);
            let farthest = self.tints.keys().map(|&tile| (of(tile) - centre).abs()).max().unwrap_or(0);
            let radius = (farthest + 1).clamp(*CROPPED_RADIUS.start(), *CROPPED_RADIUS.end());
            let shown = if length <= WHOLE_SIDE { length } else { length.min(2 * radius + 1) };
            let (shown, radius) = self.room.map_or((shown, radius), |room| (length.min(room[axis]), room[axis] / 2));
            let first = (centre - radius).clamp(0, length - shown);
            first..=first + shown - 1
        };
        [along(self.world.grid.width, 0, |pos| pos.x.into()), along(self.world.grid.height, 1, |pos| pos.y.into())]
    }

    /// Writes the tiles under their coordinates. It has colour codes, so write it through `anstream`.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let ([columns, rows], grid) = (self.window(), self.world.grid);
        let gutter = rows.end().to_string().len();
        // Four digits fill a tile, so then only every other column is numbered.
        let number = |x: i32| if x >= 1000 && x % 2 == 1 { " ".repeat(4) } else { format!("{:<4}", format!("{x:>3}")) };
        let header: String = columns.clone().map(number).collect();
        writeln!(out, "{:gutter$} {FAINT}{}{FAINT:#}", "", header.trim_end())?;
        // Hexes in columns take two lines a row: the higher ones, then the lower.
        let lines = if grid.kind == GridKind::Hex { 2 } else { 1 };
        let mut text = Vec::new();
        for (y, line) in rows.flat_map(|y| (0..lines).map(move |line| (y, line))) {
            text.clear();
            let label = if line == 0 { y.to_string() } else { String::new() };
            let indent = if grid.kind == GridKind::HexRows { 2 * grid.stagger(Pos::new(0, y)) } else { 0 };
            write!(text, "{FAINT}{label:>gutter$}{FAINT:#} {:indent$}", "")?;
            for pos in columns.clone().map(|x| Pos::new(x, y)) {
                if lines == 1 || grid.stagger(pos) == line {
                    self.write_tile(&mut text, pos)
                } else {
                    write!(text, "    ")
                }?;
            }
            out.write_all(text.trim_ascii_end())?;
            writeln!(out)?;
        }
        Ok(())
    }

    fn write_tile(&self, out: &mut impl Write, pos: Pos) -> io::Result<()> {
        let world = self.world;
        let (face, style) = match world.occupant(pos) {
            Some(unit) => (self.mark(unit), side_style(world.unit(unit).side)),
            None => (Face::of_terrain(world.pack.terrain[world.map.terrain_at(pos)].symbol), Style::new()),
        };
        match self.tints.get(&pos) {
            Some(tint) => tint.write(out, face, style),
            // Most tiles are plain, and a replay draws millions.
            None if style.is_plain() => write!(out, " {face} "),
            None => write!(out, " {style}{face}{style:#} "),
        }
    }

    /// Writes what the tints and the terrain in view mean, and says so if the map is cropped.
    pub fn write_key(&self, out: &mut impl Write) -> io::Result<()> {
        let ([columns, rows], world) = (self.window(), self.world);
        for tint in [Tint::Move, Tint::Attack, Tint::Path] {
            if self.tints.values().any(|&used| used == tint) {
                tint.write(out, Face::of_terrain(' '), Style::new())?;
                write!(out, " {}   ", tint.look().2)?;
            }
        }
        let tiles = rows.clone().flat_map(|y| columns.clone().map(move |x| Pos::new(x, y)));
        let seen = std::collections::BTreeSet::from_iter(tiles.map(|pos| world.map.terrain_at(pos)));
        let entry = |&id| {
            format!("{} {}", Face::of_terrain(world.pack.terrain[id].symbol), printable(&world.pack.names.terrain[id]))
        };
        writeln!(out, "{}", Vec::from_iter(seen.iter().map(entry)).join("  "))?;
        let (width, height) = (world.grid.width, world.grid.height);
        if columns.count() as i32 != width || rows.count() as i32 != height {
            writeln!(out, "This is part of a {width} x {height} map.")?;
        }
        Ok(())
    }

    /// Writes a line for each unit in view.
    pub fn write_units(&self, out: &mut impl Write) -> io::Result<()> {
        let ([columns, rows], world) = (self.window(), self.world);
        let is_in_view = |at: Pos| columns.contains(&at.x.into()) && rows.contains(&at.y.into());
        let units = world.everyone().filter(|&unit| is_in_view(world.unit(unit).at));
        let units = Vec::from_iter(units.map(|unit| (unit, printable(&world.label(unit)).into_owned())));
        let width = units.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0);
        for (unit, label) in units {
            let (style, at) = (side_style(world.unit(unit).side), world.unit(unit).at.to_string());
            let (mark, hp, most) = (self.mark(unit), world.stat(unit, StatId::HP), world.max_hp(unit));
            write!(out, "{style}{mark}{style:#} {label:width$}  {at:8}  {hp}/{most} hp")?;
            for status in world.state.marks.statuses(unit) {
                write!(out, ", {}", printable(&world.pack.names.statuses[status]))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

/// For each slot, its side's letter and its number in that side: 1 to 9, a to z, and then `+`.
fn marks(world: &World<'_>) -> Vec<Face> {
    let mut counts = [0; Side::ALL.len()];
    let mark = |side: Side| {
        counts[side as usize] += 1;
        Face(['P', 'E', 'A'][side as usize], char::from_digit(counts[side as usize], 36).or(Some('+')))
    };
    world.state.units.iter().map(|unit| unit.side).map(mark).collect()
}

fn side_style(side: Side) -> Style {
    [AnsiColor::BrightCyan, AnsiColor::BrightYellow, AnsiColor::BrightGreen][side as usize].on_default().bold()
}
