//! Events that set each other off within one turn.

mod describe;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::effects::{Effects, Whom};
use super::graph::{Graph, components};
use super::kit::Part;
use super::limits::{LOOP_STEPS, LOOP_STEPS_FOR_EACH_EVENT};
use super::proof::{Ground, Loop, Provocation};
use super::report::{Chain, Verdict};
use super::span::Span;
use crate::content::Moment;
use crate::formula::{Expr, Field};
use crate::ids::{HandlerId, Id, RegionId, RoleId, Slot, StatId, StatusId};
use crate::pack::{Handler, Moments, Op, Pack, Place, Stage};

/// The moments that an effect can bring about.
const ECHOES: [Moment; 6] =
    [Moment::Damaged, Moment::HpBelow, Moment::Hit, Moment::Enter, Moment::Death, Moment::Appear];
/// How many other events, stages and units of a stage are tried with one event.
const PARTNERS: usize = 8;

/// What one event can do toward a loop.
#[derive(Default)]
struct Traits {
    raises: Moments,
    /// Whether it brings units onto the board, other than in a line of births.
    revives: bool,
    heals_owner: bool,
    heals_others: bool,
    /// Whether each run of it that hits takes some hp.
    always_wounds: bool,
}

fn traits(pack: &Pack, event: &Handler, is_watched: &mut impl FnMut(Place) -> bool) -> Traits {
    let (mut traits, mut raised, mut is_tested) = (Traits::default(), Vec::new(), false);
    Effects::of_event(event).for_each(pack, |op, cast| {
        let heals = match *op {
            Op::Heal(ref amount) | Op::Change(StatId::HP, ref amount) => Span::at_large(&amount.expr).high >= 1.0,
            _ => false,
        };
        *if cast.target == Whom::Owner { &mut traits.heals_owner } else { &mut traits.heals_others } |= heals;
        let revives = matches!(op, Op::Respawn(_))
            || (matches!(op, Op::Summon(_)) && !matches!(event.on, Moment::Death | Moment::Appear));
        traits.revives |= revives;
        raised.extend_from_slice(match *op {
            Op::Damage(ref amount) => {
                traits.always_wounds |= !is_tested && Span::at_large(&amount.expr).low >= 1.0;
                &[Moment::Damaged, Moment::HpBelow, Moment::Death]
            }
            Op::Change(StatId::HP, _) => &[Moment::Death],
            Op::Hit { raises_event: true, .. } => &[Moment::Hit],
            Op::Relocate(place) if !is_watched(place) => &[],
            Op::Relocate(_) | Op::Push(_) => &[Moment::Enter],
            _ if revives => &[Moment::Appear, Moment::Enter],
            _ => &[],
        });
        is_tested |= matches!(op, Op::Unless { .. } | Op::Loop { .. } | Op::Each { .. });
    });
    Traits { raises: raised.into_iter().collect(), ..traits }
}

/// Whether a unit that is put on a place, on any map, has entered one of these regions.
fn lies_in(pack: &Pack, place: Place, regions: &FxHashSet<RegionId>) -> bool {
    pack.maps.values().any(|map| {
        let mut watched = map.regions.iter().filter(|region| region.id.is_some_and(|id| regions.contains(&id)));
        watched.any(|region| map.centre_of(place).is_some_and(|at| region.shape.contains(at)))
    })
}

/// Who has an event.
#[derive(Default)]
struct Bearers {
    roles: IndexSet<RoleId, FxBuildHasher>,
    status: Option<StatusId>,
    stages: IndexSet<Stage, FxBuildHasher>,
}

struct Web<'a> {
    graph: &'a Graph<'a>,
    pack: &'a Pack,
    traits: Vec<Traits>,
    bearers: Vec<Bearers>,
}

pub fn chains(graph: &Graph<'_>) -> Vec<Chain> {
    let pack = graph.pack;
    let regions = FxHashSet::from_iter(pack.handlers.values().filter_map(|event| event.region));
    let mut known = FxHashMap::default();
    let mut is_watched = |place| *known.entry(place).or_insert_with(|| lies_in(pack, place, &regions));
    let traits = Vec::from_iter(pack.handlers.values().map(|event| traits(pack, event, &mut is_watched)));
    let mut web = Web { graph, pack, traits, bearers: Vec::new() };
    let all = web.tangle(Vec::from_iter(pack.handlers.iter().map(|(id, _)| id)));
    if all.is_empty() {
        return Vec::new();
    }
    web.find_bearers();
    if web.runs_down(&all) {
        let reason = "each lap takes hp that none of its events gives back".to_owned();
        return vec![Chain { generations: Some(0), ..web.chain(Verdict::Bounded, &all, reason) }];
    }
    let mut chains = Vec::new();
    let mut looping = FxHashSet::default();
    for (cycle, setup) in web.play(&all) {
        looping.extend(cycle.iter().copied());
        chains.push(web.infinite(&cycle, setup));
    }
    let rest = web.tangle(all.into_iter().filter(|id| !looping.contains(id) && !pack.handlers[*id].intended).collect());
    if !rest.is_empty() && !web.runs_down(&rest) {
        let reason =
            "its events can set each other off and can win back what that costs, but no battle kept them going";
        chains.push(web.chain(Verdict::Unproven, &rest, reason.to_owned()));
    }
    chains
}

impl Web<'_> {
    /// Those of these events that could set each other off again and again.
    fn tangle(&self, mut events: Vec<HandlerId>) -> Vec<HandlerId> {
        let pack = self.pack;
        let can_run = |event: &Handler| event.when.as_ref().is_none_or(|when| Span::at_large(&when.expr).may_hold());
        events.retain(|&id| {
            ECHOES.contains(&pack.handlers[id].on) && !pack.handlers[id].once && can_run(&pack.handlers[id])
        });
        loop {
            // A unit appears and dies but once, unless something brings more.
            let revives = events.iter().any(|id| self.traits[id.index()].revives);
            let moments = ECHOES.iter().enumerate().take(if revives { ECHOES.len() } else { 4 });
            let edges = events.iter().enumerate().flat_map(|(index, &id)| {
                let (node, raises, on) = (ECHOES.len() + index, self.traits[id.index()].raises, pack.handlers[id].on);
                let edges = move |(hub, &moment)| {
                    [(moment == on).then_some((hub, node)), raises.has(moment).then_some((node, hub))]
                };
                moments.clone().flat_map(edges).flatten()
            });
            let cyclic = components(ECHOES.len() + events.len(), edges)
                .into_iter()
                .filter(|members| members.len() > 1)
                .flatten();
            let mut kept = Vec::from_iter(cyclic.filter_map(|node| Some(events[node.checked_sub(ECHOES.len())?])));
            kept.sort_unstable();
            if std::mem::replace(&mut events, kept).len() == events.len() {
                return events;
            }
        }
    }

    fn find_bearers(&mut self) {
        let pack = self.pack;
        self.bearers.resize_with(pack.handlers.len(), Bearers::default);
        for (id, role) in pack.roles.iter() {
            role.handlers.iter().for_each(|event| _ = self.bearers[event.index()].roles.insert(id));
        }
        for (id, status) in pack.statuses.iter() {
            status.handlers.iter().for_each(|event| self.bearers[event.index()].status = Some(id));
        }
        for (id, stage) in pack.stages() {
            let placed = stage
                .placements
                .values()
                .flat_map(|placed| placed.handlers.iter().chain(&pack.roles[placed.role].handlers));
            placed.chain(&stage.handlers).for_each(|event| _ = self.bearers[event.index()].stages.insert(id));
        }
    }

    /// Whether each lap of any loop of these events takes hp from their bearers, for good.
    fn runs_down(&self, events: &[HandlerId]) -> bool {
        let (pack, bearers) = (self.pack, |id: &HandlerId| &self.bearers[id.index()]);
        let takes_hp = |&id: &HandlerId| match (pack.handlers[id].on, &self.traits[id.index()]) {
            (_, Traits { revives: true, .. }) | (Moment::Enter, _) => false,
            (Moment::Hit, traits) => traits.always_wounds,
            _ => true,
        };
        // Only damage to a unit with such an event of its own keeps the loop going, unless a hit does.
        let concerns_anyone =
            events.iter().any(|id| bearers(id).roles.is_empty() || pack.handlers[*id].on == Moment::Hit);
        let roles = FxHashSet::from_iter(events.iter().flat_map(|id| &bearers(id).roles));
        let raised = events.iter().fold(Moments::default(), |all, id| all | self.traits[id.index()].raises);
        let restores = |(id, event): (HandlerId, &Handler)| {
            let (traits, own) = (&self.traits[id.index()], &bearers(&id).roles);
            let is_theirs = concerns_anyone || own.is_empty() || own.iter().any(|role| roles.contains(role));
            let repeats = !event.once && raised.has(event.on) && (event.on != Moment::Death || traits.revives);
            repeats && (traits.heals_others || (traits.heals_owner && is_theirs))
        };
        events.iter().all(takes_hp) && !pack.handlers.iter().any(restores)
    }

    /// Every loop that could be shown, with the way to show it.
    fn play(&self, events: &[HandlerId]) -> IndexMap<Vec<HandlerId>, Loop, FxBuildHasher> {
        let (pack, mut loops, mut shown) = (self.pack, IndexMap::default(), FxHashSet::default());
        let (stats, reads_turns) = self.reads();
        let mut steps = (LOOP_STEPS / 10 / events.len() as u64).max(LOOP_STEPS_FOR_EACH_EVENT);
        let mut spare_tries = LOOP_STEPS / LOOP_STEPS_FOR_EACH_EVENT;
        for &event in events {
            let setups = self.grounds(event, events).into_iter().flat_map(|ground| {
                self.provocations(event, ground)
                    .into_iter()
                    .flat_map(move |how| [false, true].map(|bad| (ground, how, bad)))
            });
            for (tries, (ground, provocation, has_bad_luck)) in setups.enumerate() {
                if shown.contains(&event) || (tries > 0 && spare_tries == 0) {
                    break;
                }
                spare_tries = spare_tries.saturating_sub(u64::from(tries > 0));
                let setup = Loop { ground, provocation, has_bad_luck, stats: Arc::clone(&stats), reads_turns, steps };
                match setup.play(pack) {
                    Some(cycle) => {
                        shown.extend(cycle.iter().copied());
                        loops.entry(cycle).or_insert(setup);
                    }
                    None => steps = (steps - steps / 16).max(LOOP_STEPS_FOR_EACH_EVENT),
                }
            }
        }
        loops
    }

    /// The columns that the effects of events and statuses depend on, and whether they read `turns`.
    fn reads(&self) -> (Arc<FixedBitSet>, bool) {
        let (pack, mut reads_turns) = (self.pack, false);
        let mut stats = FixedBitSet::with_capacity(pack.names.stats.len());
        stats.extend([StatId::HP, pack.rules.max_of(StatId::HP)].map(StatId::index));
        let parts = pack
            .handlers
            .iter()
            .map(|(id, _)| Part::Event(id))
            .chain(pack.statuses.iter().map(|(id, _)| Part::Status(id)));
        for influence in self.graph.influences_of(parts) {
            influence.expr.any(&mut |read| {
                match read {
                    Expr::Field(_, Field::Stat(stat)) => stats.insert(stat.index()),
                    Expr::Field(_, Field::Turns) => reads_turns = true,
                    _ => {}
                }
                false
            });
        }
        (Arc::new(stats), reads_turns)
    }

    /// Where an event might loop: against itself, in the stages that have it, and against other events.
    fn grounds(&self, event: HandlerId, others: &[HandlerId]) -> Vec<Ground> {
        let bearer = |id: HandlerId| match &self.bearers[id.index()] {
            &Bearers { status: Some(status), .. } => Some((RoleId::default(), Some(status))),
            bearers => bearers.roles.first().map(|&role| (role, None)),
        };
        let against = |other: &HandlerId| Some(Ground::Pair([bearer(event)?, bearer(*other)?]));
        let stages = self.bearers[event.index()].stages.iter().take(PARTNERS).map(|&stage| Ground::Stage(stage));
        let partners = others.iter().filter(|&&other| other != event).take(PARTNERS).filter_map(against);
        let is_playable = |ground: &Ground| matches!(ground, Ground::Stage(_)) || !self.pack.roles.is_empty();
        stages.chain(against(&event)).chain(partners).filter(is_playable).collect()
    }

    fn provocations(&self, id: HandlerId, ground: Ground) -> Vec<Provocation> {
        let (pack, event) = (self.pack, &self.pack.handlers[id]);
        let bearers = match ground {
            Ground::Pair(_) => vec![Slot(0)],
            Ground::Stage(stage) => Vec::from_iter(pack.stage(stage).placements.iter().filter_map(|(slot, placed)| {
                let has_it = placed.handlers.contains(&id) || pack.roles[placed.role].handlers.contains(&id);
                (!placed.hidden && (has_it || event.is_shared)).then_some(slot)
            })),
        };
        let provoke = |unit: Slot| match (event.on, event.region) {
            (_, Some(region)) => vec![Provocation::Put(unit, region)],
            (Moment::Death | Moment::Appear, _) => vec![Provocation::Kill(unit)],
            (Moment::Hit, _) => Vec::new(),
            _ => vec![Provocation::Scratch(unit), Provocation::Maul(unit)],
        };
        bearers.into_iter().take(PARTNERS).flat_map(provoke).chain([Provocation::Nothing]).collect()
    }
}
