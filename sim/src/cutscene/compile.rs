//! Checks cutscenes against the rest of a pack, and works out their routes.

use std::cell::Cell;
use std::time::Duration;

use indexmap::IndexMap;

use super::limits::{MAX_SECONDS, SEARCHED_TILES, SPEEDS};
use super::route::route;
use super::{Act, Actor, Command, Cutscene, Figure, Length, Line, Open, Scene, Step, Until, timeline};
use crate::content::{Content, Tile};
use crate::fault::{ContentPath, FAULTS_WITH_SUGGESTIONS, Fault, Part, did_you_mean};
use crate::grid::Pos;
use crate::ids::{CutsceneId, Id, MapId, MovementId, Names, Table};
use crate::pack::{Encounter, Pack};

const TILES_A_SECOND: f64 = 4.0;
const LETTERS_A_SECOND: f64 = 15.0;
const EFFECT_SECONDS: f64 = 1.0;

type Checked<T> = Result<T, Box<Fault>>;

/// Needs all of `pack` but its cutscenes. The scenes are sound only if no error is added to `faults`.
pub(crate) fn compile(content: &Content, pack: &Pack, faults: &mut Vec<Fault>) -> Table<CutsceneId, Scene> {
    let budget = Cell::new(SEARCHED_TILES);
    let scene = |(id, cutscene): (&String, _)| {
        let suggests = faults.len() < FAULTS_WITH_SUGGESTIONS;
        let stage = Stage { pack, budget: &budget, suggests, map: None, encounter: None, walkers: IndexMap::new() };
        stage.compile(cutscene, ContentPath::of("cutscenes", id), faults)
    };
    content.cutscenes.iter().filter_map(scene).collect()
}

/// An actor in the course of a scene.
#[derive(Clone, Copy)]
struct Walker {
    start: Option<Pos>,
    at: Option<Pos>,
    movement: Option<MovementId>,
    speed: f64,
}

struct Stage<'p> {
    pack: &'p Pack,
    /// The tiles that may still be searched.
    budget: &'p Cell<usize>,
    /// Whether a fault is still worth a search for the name that was meant.
    suggests: bool,
    map: Option<MapId>,
    encounter: Option<&'p Encounter>,
    walkers: IndexMap<&'p str, Walker>,
}

fn fault(code: &'static str, path: &ContentPath, message: impl Into<String>) -> Box<Fault> {
    Box::new(Fault::error(code, path, message))
}

fn missing(path: &ContentPath, message: impl Into<String>) -> Box<Fault> {
    Box::new(fault("missing-key", path, message).part(Part::Key))
}

fn misplaced(path: &ContentPath, key: &str, beside: &str) -> Box<Fault> {
    Box::new(fault("misplaced-key", &path.key(key), format!("`{key}` means nothing beside `{beside}`")).part(Part::Key))
}

fn within(number: f64, [low, high]: [f64; 2], path: &ContentPath) -> Checked<f64> {
    let fault = || Box::new(Fault::error("bad-number", path, format!("this must be from {low} to {high}")));
    (low..=high).contains(&number).then_some(number).ok_or_else(fault)
}

fn speed(given: Option<f64>, usual: f64, path: &ContentPath) -> Checked<f64> {
    within(given.unwrap_or(usual), SPEEDS, path)
}

impl<'p> Stage<'p> {
    fn compile(mut self, cutscene: &'p Cutscene, path: ContentPath, faults: &mut Vec<Fault>) -> Option<Scene> {
        let reading_speed = || speed(cutscene.reading_speed, LETTERS_A_SECOND, &path.key("reading_speed"));
        let set = self.set(cutscene, &path).and_then(|()| reading_speed());
        let reading_speed = set.map_err(|fault| faults.push(*fault)).ok()?;
        let commands = cutscene.commands.iter().enumerate();
        let steps = commands.map(|(index, command)| self.step(command, &path.key("commands").index(index)));
        let steps: Vec<_> = steps.filter_map(|step| step.map_err(|fault| faults.push(*fault)).ok()).collect();
        let actors =
            self.walkers.iter().map(|(id, walker)| Figure { id: (*id).to_owned(), at: walker.start }).collect();
        let scene =
            Scene { map: self.map, actors, steps, path, per_letter: Duration::from_secs_f64(reading_speed.recip()) };
        if scene.steps.len() == cutscene.commands.len() {
            faults.extend(timeline::check(&scene));
        }
        Some(scene)
    }

    fn suggest<'n>(&self, typed: &str, known: impl Iterator<Item = &'n str>) -> Option<String> {
        self.suggests.then(|| did_you_mean(typed, known)).flatten()
    }

    fn find<I: Id>(&self, names: &Names<I>, kind: &str, name: &str, path: &ContentPath) -> Checked<I> {
        let fault = || Fault::error("unknown-reference", path, format!("there is no {kind} called `{name}`"));
        names.find(name).ok_or_else(|| Box::new(fault().help(self.suggest(name, names.iter()))))
    }

    /// Finds the scene's map, and its actors.
    fn set(&mut self, cutscene: &'p Cutscene, path: &ContentPath) -> Checked<()> {
        let pack = self.pack;
        match (&cutscene.encounter, &cutscene.map) {
            (Some(_), Some(_)) => return Err(misplaced(path, "map", "encounter")),
            (Some(name), None) => {
                let encounter =
                    &pack.encounters[self.find(&pack.names.encounters, "encounter", name, &path.key("encounter"))?];
                (self.map, self.encounter) = (Some(encounter.map), Some(encounter));
            }
            (None, Some(name)) => self.map = Some(self.find(&pack.names.maps, "map", name, &path.key("map"))?),
            (None, None) => {}
        }
        for (id, actor) in &cutscene.actors {
            let walker = self.cast(id, actor, &path.key("actors").key(id))?;
            self.walkers.insert(id, walker);
        }
        Ok(())
    }

    fn placed(&self, id: &str) -> Option<Walker> {
        let placement = self.encounter?.placements.values().find(|placement| placement.id == id)?;
        // One that starts anywhere in a zone has no tile to walk from.
        let at = placement.zone.is_empty().then_some(placement.at);
        Some(Walker { start: at, at, movement: Some(self.pack.roles[placement.role].movement), speed: TILES_A_SECOND })
    }

    fn cast(&self, id: &str, actor: &Actor, path: &ContentPath) -> Checked<Walker> {
        let placed = self.placed(id);
        let movement = match &actor.unit {
            Some(unit) => {
                Some(self.pack.roles[self.find(&self.pack.names.units, "unit", unit, &path.key("unit"))?].movement)
            }
            None => placed.and_then(|placed| placed.movement),
        };
        let at =
            actor.at.map(|tile| self.tile(tile, &path.key("at"))).transpose()?.or(placed.and_then(|placed| placed.at));
        if let Some(tile) = at.filter(|&tile| !self.is_open(movement, tile)) {
            let message = format!("`{id}` cannot stand on {}", self.describe(tile));
            return Err(fault("unreachable-tile", &path.key("at"), message));
        }
        Ok(Walker { start: at, at, movement, speed: speed(actor.speed, TILES_A_SECOND, &path.key("speed"))? })
    }

    fn actor(&mut self, id: &'p str, path: &ContentPath) -> Checked<usize> {
        let index = self.walkers.get_index_of(id);
        index.or_else(|| Some(self.walkers.insert_full(id, self.placed(id)?).0)).ok_or_else(|| {
            let placed = self.encounter.iter().flat_map(|encounter| encounter.placements.values());
            let help =
                self.suggest(id, self.walkers.keys().copied().chain(placed.map(|placement| placement.id.as_str())));
            let fault = Fault::error("unknown-actor", path, format!("`{id}` is not in this scene"));
            Box::new(fault.help(help.unwrap_or_else(|| "list it under `actors`".to_owned())))
        })
    }

    fn tile(&self, [x, y]: Tile, path: &ContentPath) -> Checked<Pos> {
        let map = self.map.ok_or_else(|| missing(path, "a scene with tiles needs a `map` or an `encounter`"))?;
        let grid = self.pack.maps[map].grid;
        if (0..grid.width.into()).contains(&x) && (0..grid.height.into()).contains(&y) {
            return Ok(Pos::new(x as i32, y as i32));
        }
        let message = format!("[{x}, {y}] is off the map, which is {} x {}", grid.width, grid.height);
        Err(fault("unreachable-tile", path, message))
    }

    fn is_open(&self, movement: Option<MovementId>, tile: Pos) -> bool {
        let Some(terrain) = self.map.map(|map| self.pack.maps[map].terrain_at(tile).index()) else { return false };
        match movement {
            Some(movement) => self.pack.costs[movement][terrain] > 0,
            None => self.pack.costs.values().any(|costs| costs[terrain] > 0),
        }
    }

    fn describe(&self, tile: Pos) -> String {
        let terrain = self.map.map_or("", |map| &self.pack.names.terrain[self.pack.maps[map].terrain_at(tile)]);
        format!("the `{terrain}` at {tile}")
    }

    /// A move, and the time that it takes at its actor's speed.
    fn walk(&mut self, id: &'p str, command: &Command, path: &ContentPath) -> Checked<(Act, f64)> {
        let actor = self.actor(id, &path.key("move"))?;
        let to =
            self.tile(command.to.ok_or_else(|| missing(path, "a `move` needs a tile in `to`"))?, &path.key("to"))?;
        let walker = self.walkers[actor];
        let (Some(from), Some(map)) = (walker.at, self.map) else {
            let message = format!("`{id}` has no tile to start from: give it `at` under `actors`");
            return Err(missing(&path.key("move"), message));
        };
        let open = |tile| self.is_open(walker.movement, tile);
        let Some(route) = route(self.pack.maps[map].grid, from, to, open, self.budget) else {
            if self.budget.get() == 0 {
                let message = format!(
                    "finding the routes of this pack's scenes takes more than {SEARCHED_TILES} tiles of search"
                );
                return Err(fault("too-large", &path.key("to"), message));
            }
            let message = match open(to) {
                true => format!("`{id}` has no way from {from} to {to}"),
                false => format!("`{id}` cannot enter {}", self.describe(to)),
            };
            return Err(fault("unreachable-tile", &path.key("to"), message));
        };
        self.walkers[actor].at = Some(to);
        let seconds = (route.len() - 1) as f64 / walker.speed;
        Ok((Act::Move { actor, route }, seconds))
    }

    fn step(&mut self, command: &'p Command, path: &ContentPath) -> Checked<Step> {
        let verb = verb(command, path)?;
        let seconds = |seconds| Until::Elapsed(Duration::from_secs_f64(seconds));
        // Each verb has its usual ending, and the other open ones that it may be given.
        let (act, usual, allowed): (_, _, &[Open]) = if let Some(id) = &command.walk {
            let (act, time) = self.walk(id, command, path)?;
            (act, seconds(time), &[])
        } else if let Some(id) = &command.speak {
            let line = Line { key: command.line.clone(), text: command.text.clone() };
            if line.key.is_none() && line.text.is_none() {
                return Err(missing(path, "`speak` needs a translation's key in `line`, or the words in `text`"));
            }
            (Act::Speak { actor: self.actor(id, &path.key("speak"))?, line }, Until::Read, &[Open::Length, Open::Key])
        } else if let Some(image) = &command.image {
            (Act::Image(image.clone()), Until::Key, &[Open::Key])
        } else if let Some(effect) = &command.effect {
            (Act::Effect(effect.clone()), seconds(EFFECT_SECONDS), &[Open::Key])
        } else if let Some(trigger) = &command.trigger {
            (Act::Trigger(trigger.clone()), seconds(0.0), &[])
        } else if let Some(name) = &command.battle {
            let encounter = self.find(&self.pack.names.encounters, "encounter", name, &path.key("battle"))?;
            (Act::Battle(encounter), if command.move_on { seconds(0.0) } else { Until::BattleOver }, &[])
        } else {
            (Act::Wait, Until::Quiet, &[Open::Key, Open::All])
        };
        let place = || path.key(if verb == "wait" { "wait" } else { "lasts" });
        let until = match command.wait.or(command.lasts) {
            None => usual,
            Some(Length::Seconds(time)) => seconds(within(time, [0.0, MAX_SECONDS], &place())?),
            Some(Length::Open(open)) if !allowed.contains(&open) => {
                let words: String = allowed.iter().map(|open| format!(" or `{open:?}`").to_lowercase()).collect();
                return Err(fault("unknown-value", &place(), format!("`{verb}` lasts a number of seconds{words}")));
            }
            Some(Length::Open(Open::Length)) => Until::Read,
            Some(Length::Open(Open::Key)) => Until::Key,
            Some(Length::Open(Open::All)) => Until::Quiet,
        };
        Ok(Step { act, until, blocks: !command.move_on })
    }
}

/// The command's one verb, if its other keys go with that.
fn verb(command: &Command, path: &ContentPath) -> Checked<&'static str> {
    let verbs = [
        ("move", command.walk.is_some(), &["to", "lasts", "move_on"][..]),
        ("speak", command.speak.is_some(), &["line", "text", "lasts", "move_on"]),
        ("wait", command.wait.is_some(), &[]),
        ("image", command.image.is_some(), &["lasts", "move_on"]),
        ("effect", command.effect.is_some(), &["lasts", "move_on"]),
        ("trigger", command.trigger.is_some(), &["move_on"]),
        ("battle", command.battle.is_some(), &["move_on"]),
    ];
    let options = [
        ("to", command.to.is_some()),
        ("line", command.line.is_some()),
        ("text", command.text.is_some()),
        ("lasts", command.lasts.is_some()),
        ("move_on", command.move_on),
    ];
    let Some(&(verb, _, takes)) = verbs.iter().find(|(_, given, _)| *given) else {
        return Err(missing(path, format!("a command needs one of `{}`", verbs.map(|(verb, ..)| verb).join("`, `"))));
    };
    let mut keys = verbs.iter().map(|&(verb, given, _)| (verb, given)).chain(options);
    match keys.find(|&(key, given)| given && key != verb && !takes.contains(&key)) {
        Some((stray, _)) => Err(misplaced(path, stray, verb)),
        None => Ok(verb),
    }
}
