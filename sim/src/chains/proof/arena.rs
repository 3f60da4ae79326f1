//! Open ground for a cycle to run on, and an enemy for it to face.

use std::ops::ControlFlow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::battle::Battle;
use crate::chains::graph::{Actor, Graph, kind_of};
use crate::chains::kit::Part;
use crate::chains::limits::{LONGEST_RANGE, STEPS_TO_A_TURN};
use crate::content::{Moment, Side, Targets};
use crate::dice::Dice;
use crate::event::Watcher;
use crate::grid::Pos;
use crate::ids::{HandlerId, Id, RoleId, Slot, TerrainId};
use crate::limits::MAP_SIDE;
use crate::pack::{Encounter, Map, Pack, Placement, Role, Terrain};
use crate::state::UnitId;

/// Stands for all enemies: it never acts and never falls.
pub const FOE: Slot = Slot(0);
pub const FOUNDER: Slot = Slot(1);

/// The open tiles on each side of the founder, at the least.
const MARGIN: i32 = 4;

/// How an arena is laid out.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The node of the one unit that it starts with.
    pub founder: usize,
    /// Whether the foe stands beside it, rather than out of reach behind a wall.
    pub is_foe_near: bool,
    /// By default, whatever is open to the most kinds of movement.
    pub terrain: Option<TerrainId>,
    /// What formulas read as `state`.
    pub state: i32,
}

#[derive(Debug)]
pub struct Arena {
    pub map: Map,
    pub encounter: Encounter,
}

/// A role that does nothing of itself, if the pack has one.
pub fn plainest_role(pack: &Pack) -> RoleId {
    let fuss = |role: &Role| (role.script.is_some(), role.needs_outfitting, role.handlers.len());
    pack.roles.iter().min_by_key(|(_, role)| fuss(role)).map(|(id, _)| id).unwrap_or_default()
}

/// As few kinds of terrain as give each of these roles some to stand on.
fn ground(pack: &Pack, roles: impl Iterator<Item = RoleId>) -> Vec<TerrainId> {
    let mut waiting = IndexSet::<_, FxBuildHasher>::from_iter(roles.map(|role| pack.roles[role].movement));
    let mut ground = Vec::new();
    while !waiting.is_empty() {
        let merit = |&(id, terrain): &(TerrainId, &Terrain)| {
            let served = waiting.iter().filter(|&&movement| pack.costs[movement][id.index()] != 0).count();
            let open = pack.costs.values().filter(|costs| costs[id.index()] != 0).count();
            (served, !terrain.opaque, open, std::cmp::Reverse(id))
        };
        let Some((best, _)) = pack.terrain.iter().max_by_key(merit).filter(|best| merit(best).0 > 0) else { break };
        waiting.retain(|&movement| pack.costs[movement][best.index()] == 0);
        ground.push(best);
    }
    if ground.is_empty() { vec![TerrainId(0)] } else { ground }
}

/// Mixes kinds of terrain so that each tile has the others beside it.
fn patchwork(ground: &[TerrainId], pos: Pos) -> TerrainId {
    ground[(pos.x + 2 * pos.y) as usize % ground.len()]
}

impl Arena {
    /// For a cycle through these nodes. Both units start hidden.
    pub fn for_cycle(graph: &Graph<'_>, nodes: &[usize], foe: RoleId, layout: Layout) -> Self {
        let (pack, actor) = (graph.pack, graph.nodes[layout.founder].actor);
        let (mut margin, mut gap, mut instant) = (MARGIN, 1, 0usize);
        for part in nodes.iter().flat_map(|&node| graph.nodes[node].kit.parts()) {
            match part {
                Part::Ability(id) => match &pack.abilities[id] {
                    ability if ability.targets == Targets::Empty => {
                        margin = margin.max(ability.range.low + ability.area + 1)
                    }
                    ability => gap = gap.max(ability.range.high),
                },
                Part::Event(id) => instant += usize::from(pack.handlers[id].on == Moment::Appear),
                _ => {}
            }
        }
        // Units that breed on appearing need room for several laps at once.
        let margin = margin.min(LONGEST_RANGE).max(2 * instant.isqrt() as i32).min(MAP_SIDE as i32 / 4);
        let side = 2 * margin + 1;
        let foe_at = Pos::new(if layout.is_foe_near { margin + 1 } else { side + gap.min(LONGEST_RANGE) }, margin);
        let roles = nodes.iter().map(|&node| graph.nodes[node].actor.role);
        let ground = layout.terrain.map_or_else(|| ground(pack, roles), |terrain| vec![terrain]);
        let is_open = |pos: Pos| i32::from(pos.x) < side || pos == foe_at;
        let mut map = Map::painted(pack, side.max(i32::from(foe_at.x) + 1), side, |pos| {
            is_open(pos).then(|| patchwork(&ground, pos))
        });
        if layout.state != 1 {
            map.numbers = vec![layout.state; map.grid.cells()];
        }
        let founder = Placement { at: Pos::new(margin, margin), hidden: true, ..placement(pack, actor) };
        let side = if founder.side == Side::Enemy { Side::Player } else { Side::Enemy };
        let foe =
            Placement { id: "enemy".to_owned(), role: foe, side, at: foe_at, hidden: true, ..Placement::default() };
        let shared = actor.home.iter().flat_map(|home| &pack.stage(home.0).handlers);
        let handlers = shared.copied().filter(|&id| pack.handlers[id].has_self()).collect();
        Self { map, encounter: encounter(pack, [foe, founder], handlers) }
    }

    /// For two units to set off each other's events, side by side.
    pub fn for_pair(pack: &Pack, roles: [RoleId; 2]) -> Self {
        let ground = ground(pack, roles.into_iter());
        let map = Map::painted(pack, 2 * MARGIN + 2, 2 * MARGIN + 1, |pos| Some(patchwork(&ground, pos)));
        let placements = [(0, Side::Player), (1, Side::Enemy)].map(|(index, side)| Placement {
            side,
            at: Pos::new(MARGIN + index, MARGIN),
            ..placement(pack, Actor::plain(roles[index as usize]))
        });
        Self { map, encounter: encounter(pack, placements, Vec::new()) }
    }
}

fn placement(pack: &Pack, actor: Actor) -> Placement {
    let id = kind_of(pack, actor.role).to_owned();
    let placement =
        actor.placement(pack).cloned().unwrap_or(Placement { id, role: actor.role, ..Placement::default() });
    Placement { side: actor.home.map_or(Side::Enemy, |home| home.1), zone: Vec::new(), vital: false, ..placement }
}

/// One that goes on until the player's side is gone.
fn encounter(pack: &Pack, placements: [Placement; 2], handlers: Vec<HandlerId>) -> Encounter {
    let listens = handlers.iter().map(|&id| pack.handlers[id].on).collect();
    let mut encounter = Encounter { max_rounds: u32::MAX - 1, handlers, listens, ..Encounter::default() };
    placements.into_iter().for_each(|placement| encounter.place(placement, &pack.roles));
    encounter
}

/// Runs up to the next turn that awaits a command. An arena has no last round, and there may never be one: its units
/// may all be asleep, or dead but for a foe that is never due.
pub fn next_turn<D: Dice, W: Watcher>(battle: &mut Battle<'_, D, W>) -> Option<UnitId> {
    (0..STEPS_TO_A_TURN).try_for_each(|_| step_to_turn(battle)).break_value()?
}

/// One step of [`next_turn`], which breaks with its result.
pub fn step_to_turn<D: Dice, W: Watcher>(battle: &mut Battle<'_, D, W>) -> ControlFlow<Option<UnitId>> {
    if battle.state().outcome.is_some() || battle.fault().is_some() {
        return ControlFlow::Break(None);
    }
    if let Some(active) = battle.state().active {
        return ControlFlow::Break(Some(active));
    }
    battle.take_one_step();
    ControlFlow::Continue(())
}
