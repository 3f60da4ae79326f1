//! A battle in an arena, in which the enemy's only aim is to keep one line of units going.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::arena::{Arena, FOE, FOUNDER, step_to_turn};
use super::luck::{LoadedDice, Luck};
use super::needs::{Extent, Needs};
use super::signature::{Signature, is_mortal, supports};
use crate::battle::{Battle, Refusal};
use crate::chains::limits::STEPS_TO_A_TURN;
use crate::event::{Event, Watcher};
use crate::ids::{Id, Slot, StatId, SummonId};
use crate::limits::DEFAULT_STEPS;
use crate::pack::{Pack, Verb};
use crate::paths::Paths;
use crate::state::{UnitId, World};

/// Past this many units that cannot reach the heir, it leaves them behind and goes on to fresh ground.
const CROWD: usize = 16;
/// How often in a row the enemy kills what its kills have left.
const SWEEPS: usize = 4;

/// All that stays the same through a trial.
#[derive(Debug)]
pub struct Plan {
    pub arena: Arena,
    pub needs: Arc<Needs>,
    /// The summons through which the line may go on.
    pub links: Arc<FxHashSet<SummonId>>,
    /// The round in which the founder appears.
    pub round: u32,
    /// Whether the enemy spares the heir's maker, and what the heir has made.
    pub spares_kin: bool,
    /// How many generations one move may take.
    pub burst: u32,
}

/// What happens next to the heir: the newest unit of the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The founder appears.
    Begin,
    /// The battle runs until it has had a turn.
    Turn,
    /// An enemy takes this much hp from it.
    Wound(i64),
    Kill,
}

/// A descendant of the heir.
#[derive(Debug)]
pub struct Newborn {
    pub id: UnitId,
    pub summon: SummonId,
    /// Its maker's place in the list, unless that is the heir.
    parent: Option<usize>,
    /// The round and the turn of its birth, and its own signature then.
    birth: (u32, u64, Signature),
}

/// Notes what one move brings about.
pub struct Midwife<'a> {
    plan: &'a Plan,
    heir: UnitId,
    pub newborns: Vec<Newborn>,
    places: FxHashMap<UnitId, usize>,
    has_had_turn: bool,
    /// Whether the move shows nothing, as when the heir, or a maker that it needs, has acted on something that the
    /// signature leaves out.
    is_void: bool,
    /// Whether the unit whose turn it is has passed over an action because of where it stands.
    is_cornered: bool,
}

impl Watcher for Midwife<'_> {
    const WANTS_REASONS: bool = false;

    fn see(&mut self, world: &World<'_>, event: Event) {
        let needs = &self.plan.needs;
        match event {
            Event::TurnBegan { .. } => self.is_cornered = false,
            Event::TurnEnded { unit } => self.has_had_turn |= world.id(unit) == self.heir,
            Event::Tried { unit, action, refusal } if needs.extent == Extent::Heir => {
                let is_risky = is_mortal(world, unit) || needs.habits(world.unit(unit).role).harms_itself;
                if world.id(unit) == self.heir
                    || (is_risky && supports(world, self.heir.slot).any(|maker| maker == unit))
                {
                    let verb = &world.pack.actions[action].verb;
                    let has_effects =
                        matches!(verb, Verb::Use(_) | Verb::Item(_) | Verb::Perform(_)) && refusal.is_none();
                    self.is_cornered |= matches!(refusal, Some(Refusal::WouldNotMove | Refusal::Arrived));
                    self.is_cornered |= needs.nosy.contains(&action);
                    self.is_void |= has_effects && self.is_cornered;
                }
            }
            Event::Healed { unit, source, amount: 1.. } if needs.extent == Extent::Heir && unit != source => {
                self.is_void |= world.id(unit) == self.heir && needs.stats.contains(StatId::HP.index());
            }
            Event::Appeared { unit, .. } => {
                let (Some(summon), Some(maker)) = (world.unit(unit).terms, world.maker(unit)) else { return };
                let parent = self.places.get(&world.id(maker)).copied();
                if self.plan.links.contains(&summon) && (parent.is_some() || world.id(maker) == self.heir) {
                    let birth = (world.state.round, world.state.turns, needs.unit(world, unit));
                    self.places.insert(world.id(unit), self.newborns.len());
                    self.newborns.push(Newborn { id: world.id(unit), summon, parent, birth });
                }
            }
            _ => {}
        }
    }
}

impl Midwife<'_> {
    /// The newborns from the heir's own child down to this one.
    pub fn lineage(&self, newborn: usize) -> Vec<&Newborn> {
        let line = std::iter::successors(Some(&self.newborns[newborn]), |child| Some(&self.newborns[child.parent?]));
        let mut line = Vec::from_iter(line);
        line.reverse();
        line
    }

    /// A cycle that has gone round within one turn, to a unit just like one of its own makers.
    pub fn instant_cycle(&self) -> Option<Vec<SummonId>> {
        let last = self.newborns.len().checked_sub(1).filter(|_| self.plan.needs.extent == Extent::Heir)?;
        let (line, mut seen) = (self.lineage(last), FxHashMap::default());
        let (first, again) =
            line.iter().enumerate().find_map(|(at, child)| Some((seen.insert(&child.birth, at)?, at)))?;
        Some(line[first + 1..=again].iter().map(|child| child.summon).collect())
    }
}

pub struct Trial<'a> {
    pub battle: Battle<'a, LoadedDice, Midwife<'a>>,
    pub plan: &'a Plan,
}

impl<'a> Trial<'a> {
    pub const FOUNDER: UnitId = UnitId { slot: FOUNDER, birth: FOUNDER.0 };

    pub fn new(pack: &'a Pack, plan: &'a Plan, paths: Paths) -> Self {
        let (newborns, places, has_had_turn, is_void, is_cornered) = Default::default();
        let midwife = Midwife { plan, heir: Self::FOUNDER, newborns, places, has_had_turn, is_void, is_cornered };
        let Arena { map, encounter } = &plan.arena;
        Self { battle: Battle::staged(pack, encounter, map, LoadedDice::default(), midwife, paths), plan }
    }

    /// Makes a move. False if nothing may be concluded from it.
    pub fn play(&mut self, heir: UnitId, step: Move, luck: Luck) -> bool {
        let midwife = &mut self.battle.watcher;
        (midwife.heir, midwife.has_had_turn, midwife.is_void) = (heir, false, false);
        midwife.newborns.clear();
        midwife.places.clear();
        let dice = LoadedDice::new(luck, Some(heir.birth));
        match step {
            Move::Begin => self.battle.restart(dice),
            _ => self.battle.dice = dice,
        }
        self.set_ceiling();
        match step {
            Move::Begin => self.battle.open_arena(self.plan.round, FOE, FOUNDER),
            Move::Turn => self.run_to_turn(heir),
            Move::Wound(amount) => self.battle.smite(&[heir.slot], FOE, amount),
            Move::Kill => self.battle.smite(&[heir.slot], FOE, i64::MAX),
        }
        !self.battle.watcher.is_void && self.battle.fault().is_none()
    }

    /// Lets a cycle that is instant go round a few times, and no more.
    fn set_ceiling(&mut self) {
        let world = self.battle.world();
        let generation = world.everyone().map(|unit| world.unit(unit).generation).max().unwrap_or(0);
        self.battle.allow(generation.saturating_add(self.plan.burst), DEFAULT_STEPS as u64);
    }

    fn run_to_turn(&mut self, heir: UnitId) {
        while let Some(active) = self.next_turn(heir) {
            let (midwife, world) = (&self.battle.watcher, self.battle.world());
            // Stopping at a stranger's turn would tie the time on the clock to units that the signature leaves out.
            let awaits_newborn = world.is_clocked() && midwife.newborns.iter().any(|child| world.is_present(child.id));
            if active != heir && self.is_over(heir) && (!awaits_newborn || midwife.places.contains_key(&active)) {
                return;
            }
            let births = self.battle.state().births;
            if active.slot == FOE {
                self.battle.pass()
            } else {
                self.battle.act()
            }
            match self.is_over(heir) {
                true if active == heir || !awaits_newborn => return,
                false if self.battle.state().births > births => self.sweep(heir),
                _ => {}
            }
        }
        // The move was cut short, at a time that has nothing to do with the line.
        self.battle.watcher.is_void |= self.battle.state().outcome.is_none();
    }

    /// Strangers that wind-ups bring forth on the way are swept, or they might take the tile that the heir aims at.
    fn next_turn(&mut self, heir: UnitId) -> Option<UnitId> {
        let step = |_| {
            let births = self.battle.state().births;
            step_to_turn(&mut self.battle)?;
            if self.battle.world().is_clocked() && self.battle.state().births > births && !self.is_over(heir) {
                self.sweep(heir);
            }
            ControlFlow::Continue(())
        };
        (0..STEPS_TO_A_TURN).try_for_each(step).break_value()?
    }

    fn is_over(&self, heir: UnitId) -> bool {
        let midwife = &self.battle.watcher;
        midwife.has_had_turn || !midwife.newborns.is_empty() || !self.battle.world().is_present(heir)
    }

    /// Has the enemy kill all that the heir can do without, and says whether the line can go on from here.
    pub fn clear_around(&mut self, heir: UnitId) -> bool {
        let goes_on = |battle: &Battle<'_, _, _>| battle.world().is_present(heir) && battle.state().outcome.is_none();
        if goes_on(&self.battle) {
            self.battle.dice = LoadedDice::new(Luck { rolls: Vec::new(), is_bad: true }, None);
            self.sweep(heir);
            self.battle.refresh_foe(FOE);
        }
        goes_on(&self.battle) && self.battle.fault().is_none()
    }

    fn sweep(&mut self, heir: UnitId) {
        let sweeps = if self.plan.needs.extent == Extent::Heir { 1 } else { SWEEPS };
        for _ in 0..sweeps {
            let strangers = self.strangers(heir.slot);
            if strangers.is_empty() || !self.battle.world().is_present(heir) {
                break;
            }
            self.set_ceiling();
            self.battle.smite(&strangers, FOE, i64::MAX);
        }
        if self.plan.needs.extent == Extent::Heir && self.battle.world().is_present(heir) {
            self.make_room(heir.slot);
        }
    }

    fn strangers(&self, heir: Slot) -> Vec<Slot> {
        let world = self.battle.world();
        let mut kept = FxHashSet::from_iter(supports(world, heir).chain([heir, FOE]));
        if self.plan.spares_kin {
            kept.extend(world.summons(heir));
            kept.extend(world.maker(heir).into_iter().flat_map(|maker| supports(world, maker).chain([maker])));
        }
        world.everyone().filter(|unit| !kept.contains(unit)).collect()
    }

    /// Stands in for a map without end.
    fn make_room(&mut self, heir: Slot) {
        let world = self.battle.world();
        let is_open =
            |&pos: &_| world.grid.contains(pos) && world.map.terrain_at(pos).0 < world.pack.terrain.len() as u32;
        let elbow_room =
            world.grid.neighbours(world.unit(heir).at).filter(is_open).filter(|&pos| world.occupant(pos).is_none());
        if elbow_room.count() >= 2 && world.everyone().count() <= CROWD {
            return;
        }
        let mut crowd = self.strangers(heir);
        let (needs, line) = (&self.plan.needs, Vec::from_iter(supports(world, heir)));
        if !line.iter().any(|&maker| is_mortal(world, maker)) {
            // Of makers that can harm themselves, one of each sort stays to show what becomes of the rest.
            let mut sorts = FxHashSet::default();
            let is_new = |&maker: &Slot| needs.is_reckless(world, maker) && sorts.insert(needs.unit(world, maker));
            let kept =
                Vec::from_iter(line.iter().map(is_new)).iter().rposition(|&is_new| is_new).map_or(0, |last| last + 1);
            crowd.extend(&line[kept..]);
        }
        self.battle.leave_behind(&crowd);
    }

    pub fn signature(&self, heir: UnitId) -> Signature {
        self.plan.needs.battle(self.battle.world(), heir.slot, FOE)
    }

    /// The moves that could matter to the heir as it stands.
    pub fn moves(&self, heir: UnitId) -> Vec<Move> {
        let world = self.battle.world();
        let (habits, hp) = (self.plan.needs.habits(world.unit(heir.slot).role), world.stat(heir.slot, StatId::HP));
        let mut moves = Vec::from_iter(habits.breeds_by_dying.then_some(Move::Kill).into_iter().chain([Move::Turn]));
        if habits.minds_wounds {
            moves.extend([hp - 1, hp / 2, 1].into_iter().filter(|amount| (1..hp).contains(amount)).map(Move::Wound));
            moves.dedup();
        }
        moves
    }
}
