//! Playing with keys: draws the whole terminal after each one.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use console::{Alignment, Term, measure_text_width, pad_str, truncate_str};
use tiltyard_sim::embed::{Side, Status};
use tiltyard_sim::ids::StatId;

use super::keys::{Controls, Mode, tile_aimed_at};
use super::{Sitting, words};
use crate::board::{Board, Tint};
use crate::table::{FAINT, STRONG, printable};

const CHOSEN: Style = Style::new().invert();
const NOTICE: Style = AnsiColor::BrightRed.on_default();

const COLUMNS_OF_A_TILE: usize = 4;
/// A terminal this wide has the list of units beside the board.
const WIDE: usize = 100;
const ROSTER_COLUMNS: usize = 32;
/// The lines under the board that are kept for the menu, the odds and the log.
const PANEL_LINES: usize = 7;
const BAR_COLUMNS: i64 = 8;

/// The terminal's second screen, with its cursor hidden, for as long as this lives.
struct Borrowed;

impl Borrowed {
    fn new() -> io::Result<Self> {
        // This is what turns on escape codes in Windows.
        _ = anstream::stdout();
        send("\x1b[?1049h\x1b[?25l").map(|()| Self)
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        _ = send("\x1b[?25h\x1b[?1049l");
    }
}

fn send(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

pub fn run(sitting: &mut Sitting) -> Result<()> {
    let (terminal, mut controls) = (Term::stdout(), Controls::new(sitting));
    let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let screen = Borrowed::new()?;
    loop {
        let (rows, columns) = terminal.size();
        let lines = draw(sitting, &controls, usize::from(columns).max(2), usize::from(rows).max(2))?;
        let shown = lines.iter().map(|line| {
            let line = truncate_str(line, usize::from(columns).max(2) - 1, "…");
            if has_colour { line.into_owned() } else { anstream::adapter::strip_str(&line).to_string() }
        });
        send(&format!("\x1b[H{}\x1b[J", Vec::from_iter(shown).join("\x1b[K\r\n")))?;
        if !controls.press(sitting, terminal.read_key_raw().context("cannot read the keyboard")?)? {
            break;
        }
    }
    drop(screen);
    Ok(writeln!(anstream::stdout(), "{}", sitting.headline())?)
}

fn draw(sitting: &mut Sitting, controls: &Controls, columns: usize, rows: usize) -> Result<Vec<String>> {
    let mut lines = vec![format!("{STRONG}{}{STRONG:#}", sitting.headline())];
    if !controls.shows_log {
        lines.extend(board(sitting, controls, columns, rows.saturating_sub(PANEL_LINES + 2))?);
        let notice = Some(&controls.notice).filter(|notice| !notice.is_empty());
        lines.extend(notice.map(|notice| format!("{NOTICE}{}{NOTICE:#}", printable(notice))));
        lines.extend(panel(sitting, controls));
    }
    let (room, old_news) = ((rows - 1).saturating_sub(lines.len()), sitting.old_news());
    let recent = sitting.log.iter().enumerate().skip(sitting.log.len().saturating_sub(room));
    let recent =
        recent.map(|(index, line)| if index < old_news { format!("{FAINT}{line}{FAINT:#}") } else { line.clone() });
    let recent = Vec::from_iter(recent);
    lines.resize(rows - 1 - recent.len(), String::new());
    lines.extend(recent);
    lines.push(format!("{CHOSEN} {} {CHOSEN:#}", hints(sitting, controls)));
    Ok(lines)
}

fn hints(sitting: &Sitting, controls: &Controls) -> &'static str {
    match (&controls.mode, sitting.fight.status()) {
        _ if controls.shows_log => "any key: back",
        (Mode::Menu(_), _) => "arrows  Enter: choose  Esc: back  q: quit",
        (Mode::Aim(..), _) => "arrows: other target  Enter: do it  Esc: back  q: quit",
        (_, Status::Turn { .. }) => "arrows Enter  Tab:target w:wait a:auto r:ranges u:undo m:messages q:quit",
        (_, Status::Choose { .. }) => "arrows Enter  Tab:next unit a:auto r:ranges u:undo m:messages q:quit",
        _ => "u: undo  m: messages  q: quit",
    }
}

/// The board in at most `rows` lines, with the list of units beside it if there is room.
fn board(sitting: &mut Sitting, controls: &Controls, columns: usize, rows: usize) -> Result<Vec<String>> {
    let actor = match sitting.fight.status() {
        Status::Turn { unit } => Some(unit.clone()),
        _ => None,
    };
    let pointed = || sitting.fight.unit_at(controls.cursor).map(|unit| unit.id);
    let ranged = controls.studied.clone().or(actor.clone()).or_else(pointed);
    let ranges =
        ranged.filter(|_| matches!(controls.mode, Mode::Board)).map(|unit| sitting.ranges(&unit)).transpose()?;
    let walker = actor.filter(|_| controls.studied.is_none());
    let path = walker.map(|unit| sitting.fight.path(&unit, controls.foothold)).transpose()?.flatten();
    let targets = match &controls.mode {
        Mode::Board => &[],
        Mode::Menu(menu) | Mode::Aim(menu, _) => menu.commands(),
    };
    let room = if columns >= WIDE { columns - ROSTER_COLUMNS } else { columns };
    let board = Board::new(sitting.fight.world(), controls.cursor)
        .fit((room / COLUMNS_OF_A_TILE).saturating_sub(1), rows.saturating_sub(1))
        .tint(Tint::Attack, targets.iter().filter_map(|command| tile_aimed_at(sitting, command)))
        .tint(Tint::Path, path.unwrap_or_default())
        .tint(Tint::Cursor, [controls.cursor]);
    let board = ranges.iter().fold(board, Board::with_ranges);
    let mut drawn = Vec::new();
    board.write(&mut drawn)?;
    let drawn = String::from_utf8_lossy(&drawn);
    let width = drawn.lines().map(measure_text_width).max().unwrap_or(0).next_multiple_of(COLUMNS_OF_A_TILE) + 1;
    let roster = if width + ROSTER_COLUMNS <= columns + 1 { roster(sitting, &board) } else { Vec::new() };
    let (height, mut tiles) = (drawn.lines().count().max(roster.len().min(rows)), drawn.lines());
    let line = |index: usize| {
        let tiles = pad_str(tiles.next().unwrap_or_default(), width, Alignment::Left, None);
        format!("{tiles}{}", roster.get(index).map_or("", String::as_str)).trim_end().to_owned()
    };
    Ok((0..height).map(line).collect())
}

/// A line for each unit, with its hp.
fn roster(sitting: &Sitting, board: &Board) -> Vec<String> {
    let world = sitting.fight.world();
    let line = |slot| {
        let (id, hp, most) = (world.label(slot), world.stat(slot, StatId::HP), world.max_hp(slot));
        let full = (hp as f64 / most.max(1) as f64 * BAR_COLUMNS as f64).ceil().min(BAR_COLUMNS as f64) as usize;
        let (bar, gap) = ("█".repeat(full), "·".repeat(BAR_COLUMNS as usize - full));
        let colour = if world.unit(slot).side == Side::Enemy { AnsiColor::Red } else { AnsiColor::Green }.on_default();
        let is_due = match sitting.fight.status() {
            Status::Turn { unit } => *unit == id,
            Status::Choose { units } => units.contains(&id),
            _ => false,
        };
        let (due, id) = (if is_due { '>' } else { ' ' }, printable(&id));
        let id = pad_str(&id, 12, Alignment::Left, Some("…"));
        format!("{due}{} {id} {colour}{bar}{colour:#}{gap} {hp}", board.mark(slot))
    };
    world.everyone().map(line).collect()
}

/// What is under the cursor and what can be done there: the menu, or the odds.
fn panel(sitting: &mut Sitting, controls: &Controls) -> Vec<String> {
    let (fight, cursor) = (&mut sitting.fight, controls.cursor);
    let terrain = printable(&fight.world().pack.names.terrain[fight.world().map.terrain_at(cursor)]);
    let unit = fight.unit_at(cursor).map_or_else(String::new, |unit| format!(": {}", words::unit(&unit)));
    let mut lines = vec![format!("{cursor} {terrain}{unit}")];
    match &controls.mode {
        Mode::Board => {
            let entries = words::entries(&fight.menu(cursor).unwrap_or_default());
            let labels = Vec::from_iter(entries.iter().map(words::Entry::with_targets));
            lines.push(format!("{FAINT}  {}{FAINT:#}", labels.join(" | ")));
        }
        Mode::Menu(menu) => {
            let hidden = menu.chosen.saturating_sub(PANEL_LINES - 2);
            lines.extend(menu.entries.iter().enumerate().skip(hidden).map(|(index, entry)| {
                match index == menu.chosen {
                    true => format!("{CHOSEN}> {}{CHOSEN:#}", entry.with_targets()),
                    false => format!("  {}", entry.with_targets()),
                }
            }));
        }
        Mode::Aim(menu, index) => {
            let (command, label) = (&menu.commands()[*index], &menu.entries[menu.chosen].label);
            let target = command.target().map(ToString::to_string).unwrap_or_default();
            let place = format!("from {} ({} of {})", menu.tile, index + 1, menu.commands().len());
            lines.push(format!("{CHOSEN}> {label}: {}{CHOSEN:#} {place}", printable(&target)));
            let odds = words::odds(fight, command).unwrap_or_else(|error| vec![printable(&error.to_string()).into()]);
            lines.extend(odds.iter().map(|line| format!("  {line}")));
        }
    }
    lines
}
