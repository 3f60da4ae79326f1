//! Playing with a line of text for each command: for scripts, screen readers and plain terminals.

use std::io::{IsTerminal, Write, stdin};

use anyhow::{Context, Result, bail, ensure};
use tiltyard_sim::embed::{Command, Pos, Status, Target};
use tiltyard_sim::fault::did_you_mean;

use super::sitting::harmless;
use super::{Sitting, words};
use crate::board::Board;
use crate::output;
use crate::pack::lookup;
use crate::table::{STRONG, printable};

const HELP: &str = "\
choose UNIT              begin this unit's turn, when there is a choice
move X,Y                 move, and wait there
attack TARGET            each of these four may follow a move, as in `move 4,7 attack goblin`
use ABILITY TARGET       a target is a unit's id, its mark such as E1, or a tile
item ITEM TARGET
wait
auto                     leave this turn to the AI
odds COMMAND             what a command may do, without giving it
menu X,Y                 what can be done from a tile
look [UNIT]              the board, with a unit's ranges and stats
undo                     take back the last command
quit";

enum Line {
    Give(Command),
    Odds(Command),
    Menu(Pos),
    Look(Option<String>),
    Undo,
    Help,
    Quit,
}

pub fn run(sitting: &mut Sitting) -> Result<()> {
    let (out, is_typed) = (&mut output::for_people(), stdin().is_terminal());
    tell(sitting, 0, out)?;
    let mut lines = stdin().lines().zip(1..);
    while is_typed || !sitting.fight.is_over() {
        if is_typed {
            write!(out, "> ")?;
        }
        out.flush()?;
        let Some((text, number)) = lines.next() else { break };
        let text = text.with_context(|| format!("cannot read line {number}"))?;
        let text = text.trim_start_matches('\u{FEFF}').trim();
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        if !is_typed {
            writeln!(out, "> {}", printable(text))?;
        }
        let mut answer = Vec::new();
        match parse(sitting, text).and_then(|line| obey(sitting, line, &mut answer)) {
            Ok(true) => out.write_all(&answer)?,
            Ok(false) => break,
            Err(error) if is_typed => writeln!(out, "{}", harmless(error))?,
            // The rest of a script would go to the wrong units.
            Err(error) => {
                out.flush()?;
                return Err(harmless(format!("line {number}: {error}")));
            }
        }
        sitting.keep()?;
    }
    Ok(out.flush()?)
}

/// False if the player has had enough.
fn obey(sitting: &mut Sitting, line: Line, out: &mut Vec<u8>) -> Result<bool> {
    match line {
        Line::Give(command) => {
            let (told, odds) = (sitting.log.len(), command.target().map(|_| words::odds(&sitting.fight, &command)));
            sitting.play(command)?;
            write_indented(odds.into_iter().flatten().flatten(), out)?;
            tell(sitting, told, out)?;
        }
        Line::Odds(command) => write_indented(words::odds(&sitting.fight, &command)?, out)?,
        Line::Menu(tile) => menu(sitting, tile, out)?,
        Line::Look(unit) => look(sitting, unit, out)?,
        Line::Undo => {
            ensure!(sitting.undo()?, "there is nothing to undo");
            tell(sitting, sitting.log.len(), out)?;
        }
        Line::Help => writeln!(out, "{HELP}")?,
        Line::Quit => return Ok(false),
    }
    Ok(true)
}

/// Writes the log from line `told` on, and then how things stand.
fn tell(sitting: &mut Sitting, told: usize, out: &mut impl Write) -> Result<()> {
    sitting.log[told..].iter().try_for_each(|line| writeln!(out, "{line}"))?;
    writeln!(out)?;
    if sitting.protagonist().is_some() {
        look(sitting, None, out)?;
    }
    writeln!(out, "{STRONG}{}{STRONG:#}", sitting.headline())?;
    match (sitting.fight.status(), sitting.protagonist()) {
        (Status::Choose { units }, _) => Ok(writeln!(out, "  {}", printable(&units.join(", ")))?),
        (_, Some(unit)) => menu(sitting, unit.at, out),
        _ => Ok(()),
    }
}

fn menu(sitting: &mut Sitting, tile: Pos, out: &mut impl Write) -> Result<()> {
    let entries = words::entries(&sitting.fight.menu(tile)?);
    write_indented(entries.iter().map(words::Entry::with_targets), out)
}

fn write_indented(lines: impl IntoIterator<Item = String>, out: &mut impl Write) -> Result<()> {
    Ok(lines.into_iter().try_for_each(|line| writeln!(out, "  {line}"))?)
}

fn look(sitting: &mut Sitting, unit: Option<String>, out: &mut impl Write) -> Result<()> {
    let unit = unit.map(|id| sitting.fight.unit(&id)).transpose()?.or_else(|| sitting.protagonist());
    let ranges = unit.as_ref().map(|unit| sitting.ranges(&unit.id)).transpose()?;
    let board = Board::new(sitting.fight.world(), unit.as_ref().map(|unit| unit.at).unwrap_or_default());
    let board = ranges.iter().fold(board, Board::with_ranges);
    board.write(out)?;
    board.write_key(out)?;
    board.write_units(out)?;
    Ok(unit.iter().try_for_each(|unit| writeln!(out, "{}", words::unit(unit)))?)
}

fn parse(sitting: &Sitting, text: &str) -> Result<Line> {
    let (verb, rest) = first_word(text);
    Ok(match (verb.to_lowercase().as_str(), rest) {
        ("odds", _) => Line::Odds(command(sitting, rest)?),
        ("menu", _) => Line::Menu(lookup::tile(rest).map_err(harmless)?),
        ("look", _) => Line::Look((!rest.is_empty()).then(|| unit_id(sitting, rest))),
        ("undo", "") => Line::Undo,
        ("help" | "?", _) => Line::Help,
        ("quit" | "exit" | "q", "") => Line::Quit,
        _ => Line::Give(command(sitting, text)?),
    })
}

fn command(sitting: &Sitting, text: &str) -> Result<Command> {
    let (to, deed) = match first_word(text) {
        (verb, rest) if verb.eq_ignore_ascii_case("move") => {
            let (tile, deed) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
            (Some(lookup::tile(tile).map_err(harmless)?), deed)
        }
        _ => (None, text),
    };
    let target = |text: &str| {
        ensure!(!text.is_empty(), "that needs a target");
        Ok(match lookup::tile(text) {
            Ok(tile) => sitting.fight.unit_at(tile).map_or(Target::Tile(tile), |unit| Target::Unit(unit.id)),
            Err(_) => Target::Unit(unit_id(sitting, text)),
        })
    };
    let (verb, rest) = first_word(deed);
    let (name, aimed_at) = first_word(rest);
    Ok(match (verb.to_lowercase().as_str(), to) {
        ("" | "wait", _) if rest.is_empty() => Command::Wait { to },
        ("attack", _) => Command::Attack { to, target: target(rest)? },
        ("use", _) => Command::Use { to, ability: name.to_owned(), target: target(aimed_at)? },
        ("item", _) => Command::Item { to, item: name.to_owned(), target: target(aimed_at)? },
        ("choose", None) => Command::Choose { unit: unit_id(sitting, rest) },
        ("auto", None) if rest.is_empty() => Command::Auto,
        (verb, _) => {
            let verbs = HELP.lines().map(|line| first_word(line).0).filter(|&known| known != verb);
            bail!("`{deed}` is not a command; {}", did_you_mean(verb, verbs).as_deref().unwrap_or("`help` lists them"))
        }
    })
}

/// The id of the unit that `typed` is the id or the mark of, or else `typed`.
fn unit_id(sitting: &Sitting, typed: &str) -> String {
    let (world, is_id) = (sitting.fight.world(), sitting.fight.unit(typed).is_ok());
    let board = Board::new(world, Pos::default());
    let marked = world.everyone().filter(|&unit| !is_id && board.mark(unit).to_string().eq_ignore_ascii_case(typed));
    match Vec::from_iter(marked)[..] {
        [unit] => world.label(unit),
        _ => typed.to_owned(),
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
