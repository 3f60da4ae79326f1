//! Endless waves.
//!
//! Nothing counts kills. A subwave is over when, with all effects run out, no enemy is on the board or waiting to come.

use crate::battle::Battle;
use crate::content::{Edge, Side};
use crate::dice::{Dice, Occasion, Purpose};
use crate::event::{Event, Watcher};
use crate::grid::{Bearing, Pos};
use crate::ids::{RoleId, Slot, StatId};
use crate::limits::{CYCLES, ENTRANTS};
use crate::pack::{Level, Place};
use crate::state::{Activity, Entrants, Outcome, World};

/// For a travelling hero, its one possible step with the cost of it, if it can move at all.
#[inline]
pub(in crate::battle) fn onward(world: &World<'_>, unit: Slot) -> Option<Option<(Pos, u64)>> {
    world.encounter.level.as_ref().filter(|level| level.hero == unit && world.is_travelling())?;
    let at = world.unit(unit).at;
    let cost = world.cost(world.role(unit).movement, at).filter(|_| world.stat(unit, StatId::MOVE) > 0);
    Some(cost.map(|cost| (at.offset(1, 0), cost)))
}

/// The free tile nearest an edge, in that half of the screen, with none of the party between it and the edge.
fn entry(world: &World<'_>, role: RoleId, from: Edge) -> Option<Pos> {
    let (grid, movement) = (world.grid, world.pack.roles[role].movement);
    let column = |depth| if from == Edge::Left { depth } else { grid.width - 1 - depth };
    let party = world.camp(Side::Player.camp()).map(|slot| column(world.unit(slot).at.x.into()));
    let depths = 0..party.fold((grid.width + 1) / 2, i32::min);
    let mut tiles = depths.flat_map(|depth| (0..grid.height).map(move |y| Pos::new(column(depth), y)));
    tiles.find(|&tile| world.is_free(movement, tile))
}

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Makes a level end in a win once this many cycles are cleared. Otherwise it goes on up to the engine's limit.
    pub fn set_cycles(&mut self, cycles: u32) {
        self.cycles = cycles.clamp(1, CYCLES);
    }

    fn cue_in(&mut self, ticks: u64) {
        self.world.state.clock.cue = Some(self.world.now() + ticks);
    }

    /// Begins the travel toward the current wave.
    pub(super) fn set_out(&mut self, level: &Level) {
        let march = &mut self.world.state.march;
        (march.activity, march.subwave) = (Activity::Travel, 0);
        march.distance = level.waves[march.wave as usize].distance;
        let (cycle, wave) = (march.cycle, march.wave);
        self.cue_in(level.patience);
        self.tell(Event::TravelBegan { cycle, wave });

        // The screen catches up with a hero who has fought its way ahead.
        let (at, post) = (self.world.unit(level.hero).at, self.world.unit(level.hero).post);
        if at.x > post.x && self.world.is_on_board(level.hero) {
            self.teleport(level.hero, Place::Tile(Pos { x: post.x, ..at }));
            self.scroll((at.x - self.world.unit(level.hero).at.x).max(0) as u64);
        }
    }

    fn scroll(&mut self, tiles: u64) {
        self.world.state.march.scroll += tiles;
        self.tell(Event::Scrolled { scroll: self.world.state.march.scroll });
    }

    /// One step of travel. The hero walks up to its place on the screen, and from there the screen moves instead.
    pub(in crate::battle) fn march(&mut self, hero: Slot, to: Pos) {
        let Some(level) = &self.world.encounter.level else { return };
        if to.x <= self.world.unit(hero).post.x && self.world.is_free(self.world.role(hero).movement, to) {
            self.relocate(hero, to, false);
        } else {
            self.scroll(1);
        }
        let march = &mut self.world.state.march;
        march.distance = march.distance.saturating_sub(1);
        let ticks = if march.distance == 0 { self.world.pulse(hero).due - self.world.now() } else { level.patience };
        self.cue_in(ticks.min(level.patience));
    }

    pub(super) fn cue_waves(&mut self, level: &Level) {
        let march = &self.world.state.march;
        match march.activity {
            Activity::Travel if march.distance == 0 => {
                self.tell(Event::WaveBegan { cycle: march.cycle, wave: march.wave });
                self.begin_subwave(level);
            }
            Activity::Break => self.begin_subwave(level),
            Activity::Travel => self.stall(self.world.unit(level.hero).role),
            Activity::Fight => {
                // The nearest enemy is the one that the hero is stuck on.
                let (world, hero) = (&self.world, self.world.unit(level.hero).at);
                let enemies = world.camp(Side::Enemy.camp()).map(|enemy| world.unit(enemy));
                let nearest = enemies.min_by_key(|enemy| world.grid.distance(hero, enemy.at)).map(|enemy| enemy.role);
                let obstacle = nearest.or(march.waiting.first().map(|entrants| entrants.role));
                obstacle.into_iter().for_each(|role| self.stall(role));
            }
        }
    }

    fn stall(&mut self, role: RoleId) {
        let (kind, march) = (self.world.pack.roles[role].kind, &mut self.world.state.march);
        march.obstacle = Some(kind);
        let (cycle, wave) = (march.cycle, march.wave);
        self.tell(Event::Stalled { cycle, wave, kind });
        self.end(Outcome::Stalled);
    }

    fn begin_subwave(&mut self, level: &Level) {
        let march = &mut self.world.state.march;
        march.activity = Activity::Fight;
        let (cycle, wave, subwave) = (march.cycle, march.wave, march.subwave);
        self.cue_in(level.patience);
        self.tell(Event::SubwaveBegan { subwave });
        let place = wave.wrapping_mul(1 << 12).wrapping_add(subwave + 1);
        self.dice.begin(Occasion { purpose: Purpose::Round, unit: place, count: cycle });
        for entrance in &level.waves[wave as usize].subwaves[subwave as usize] {
            let count =
                entrance.count.as_ref().map_or(1, |count| count.amount(&mut self.scope(level.hero, level.hero)));
            let count = count.min(ENTRANTS) as u32;
            let left = [0, count, count / 2][entrance.from as usize];
            let sides = [(Edge::Right, count - left), (Edge::Left, left)].into_iter().filter(|side| side.1 > 0);
            self.world.state.march.waiting.extend(sides.map(|(from, count)| Entrants {
                role: entrance.role,
                from,
                count,
            }));
        }
    }

    pub(super) fn direct_waves(&mut self, level: &Level) {
        if self.world.state.march.activity != Activity::Fight {
            return;
        }
        if !self.world.state.march.waiting.is_empty() {
            self.let_in();
            self.settle();
            self.judge();
        }
        let state = &self.world.state;
        if state.present[Side::Enemy as usize] == 0 && state.march.waiting.is_empty() && state.outcome.is_none() {
            self.clear_subwave(level);
        }
    }

    /// Brings on each waiting enemy that has a tile to come in on.
    fn let_in(&mut self) {
        let mut waiting = std::mem::take(&mut self.world.state.march.waiting);
        waiting.retain_mut(|Entrants { role, from, count }| {
            while *count > 0
                && let Some(at) = entry(&self.world, *role, *from)
            {
                let slot = self.allot(*role, Side::Enemy, at);
                self.dice.begin(Occasion { purpose: Purpose::Initiative, unit: self.world.unit(slot).birth, count: 0 });
                self.outfit(slot);
                self.enter(slot, at);
                self.face(slot, if *from == Edge::Left { Bearing::RIGHT } else { Bearing::LEFT });
                *count -= 1;
            }
            *count > 0
        });
        self.world.state.march.waiting = waiting;
    }

    fn clear_subwave(&mut self, level: &Level) {
        let march = &self.world.state.march;
        let (cycle, index, subwave) = (march.cycle, march.wave, march.subwave);
        let wave = &level.waves[index as usize];
        self.tell(Event::SubwaveCleared { subwave });
        if (subwave as usize) + 1 < wave.subwaves.len() {
            let march = &mut self.world.state.march;
            (march.activity, march.subwave) = (Activity::Break, subwave + 1);
            return self.cue_in(wave.pause);
        }
        self.tell(Event::WaveCleared { cycle, wave: index });
        let is_last = index as usize + 1 == level.waves.len();
        if is_last && cycle >= self.cycles {
            return self.end(Outcome::Win);
        }
        let march = &mut self.world.state.march;
        (march.cycle, march.wave) = if is_last { (cycle + 1, 1) } else { (cycle, index + 1) };
        self.set_out(level);
    }
}
