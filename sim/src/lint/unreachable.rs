//! Enemies that terrain keeps out of range of every player unit, wherever either walks.

use std::collections::BTreeMap;
use std::iter;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Pack;
use crate::content::{Side, Targets};
use crate::fault::{ContentPath, Fault};
use crate::grid::Pos;
use crate::ids::{AbilityId, HandlerId, Id, MovementId, StatId};
use crate::pack::{Encounter, Map, Op, Placement, Program, Verb};

pub fn check(pack: &Pack) -> Vec<Fault> {
    let performed = pack
        .actions
        .values()
        .filter_map(|action| if let Verb::Perform(program) = action.verb { Some(program) } else { None });
    let phases = pack.scripts.values().flat_map(|script| &script.phases).map(|phase| phase.program);
    let statuses = pack.statuses.values().flat_map(|status| programs(pack, &status.handlers));
    if ops(pack, performed.chain(phases).chain(statuses)).any(displaces) {
        return Vec::new();
    }
    let by_status = pack.statuses.values().flat_map(|status| &status.stats).any(|&(stat, _)| stat == StatId::MOVE);
    // Under the clock a dear tile only takes longer.
    let move_varies =
        pack.rules.pace.is_clock || by_status || pack.code.iter().any(|op| matches!(op, Op::Change(StatId::MOVE, _)));
    let ai_varies = pack.statuses.values().any(|status| status.ai.is_some())
        || pack.encounters.values().any(|encounter| encounter.squad.is_some())
        || pack.code.iter().any(|op| matches!(op, Op::SetAi(_)));

    let mut encounters: Vec<_> =
        pack.encounters.iter().filter(|(_, encounter)| !has_other_means(pack, encounter)).collect();
    encounters.sort_by_key(|(_, encounter)| encounter.map);
    let mut faults = Vec::new();
    for on_one_map in encounters.chunk_by(|a, b| a.1.map == b.1.map) {
        let map = &pack.maps[on_one_map[0].1.map];
        let mut ground = Ground { pack, map, move_varies, ai_varies, islands: FxHashMap::default() };
        for &(id, encounter) in on_one_map {
            let units = ContentPath::of("encounters", &pack.names.encounters[id]).key("units");
            faults.extend(ground.out_of_reach(encounter).into_iter().map(|(index, enemy)| {
                let message = format!("no player unit can ever get in range of `{}`", enemy.id);
                Fault::warning("unreachable-enemy", &units.index(index).key("at"), message)
            }));
        }
    }
    faults
}

fn programs<'a>(pack: &'a Pack, handlers: &'a [HandlerId]) -> impl Iterator<Item = Program> {
    handlers.iter().map(|&handler| pack.handlers[handler].program)
}

fn ops(pack: &Pack, programs: impl Iterator<Item = Program>) -> impl Iterator<Item = &Op> {
    programs.flat_map(|program| &pack.code[program.range()])
}

fn displaces(op: &Op) -> bool {
    matches!(op, Op::Relocate(_) | Op::Push(_))
}

fn abilities<'a>(pack: &'a Pack, unit: &Placement) -> impl Iterator<Item = AbilityId> + use<'a> {
    let role = &pack.roles[unit.role];
    role.attack.iter().chain(&role.abilities).copied().chain(role.items.iter().map(|&item| pack.items[item].ability))
}

/// Whether an effect might bridge any gap: by moving a unit or, for the player, by bringing help or hitting from afar.
fn has_other_means(pack: &Pack, encounter: &Encounter) -> bool {
    let helps = |op: &Op| displaces(op) || matches!(op, Op::Summon(_) | Op::Give(_) | Op::Each { .. });
    ops(pack, programs(pack, &encounter.handlers)).any(helps)
        || encounter.placements.values().any(|unit| {
            let events = programs(pack, &unit.handlers).chain(programs(pack, &pack.roles[unit.role].handlers));
            let own = abilities(pack, unit).map(|ability| pack.abilities[ability].program).chain(events);
            ops(pack, own).any(|op| if unit.side == Side::Enemy { displaces(op) } else { helps(op) })
        })
}

/// A way of walking: a movement type, and the dearest tile that one move pays for.
type Gait = (MovementId, u32);

/// A gait, and one of the stretches of ground that it can cross.
type Island = (Gait, u32);

/// The number of a tile that a gait cannot enter.
const BARRED: u32 = 0;

struct Ground<'a> {
    pack: &'a Pack,
    map: &'a Map,
    move_varies: bool,
    ai_varies: bool,
    /// For each gait met so far, the number of each cell's island.
    islands: FxHashMap<Gait, Vec<u32>>,
}

impl Ground<'_> {
    /// The enemies that have to be beaten and cannot be, each with its index.
    fn out_of_reach<'e>(&mut self, encounter: &'e Encounter) -> Vec<(usize, &'e Placement)> {
        let (pack, grid, goals) = (self.pack, self.map.grid, &encounter.objectives);
        let needs_rout = goals.rout && goals.survive.is_none() && goals.reach.is_none() && goals.kill.is_none();
        let marked: FxHashSet<_> = goals.kill.iter().flat_map(|&tag| encounter.placed_with(tag)).collect();
        let friends = || encounter.placements.values().filter(|unit| unit.side != Side::Enemy);
        let walked: FxHashSet<_> = friends().flat_map(|friend| self.islands_of(friend)).collect();
        let gaits: FxHashSet<_> = walked.iter().map(|&(gait, _)| gait).collect();
        let mut enemies: Vec<_> = (encounter.placements.iter())
            .filter(|(slot, unit)| unit.side == Side::Enemy && (needs_rout || unit.vital || marked.contains(slot)))
            // Nearly always a friend can walk right up to it.
            .filter(|(_, unit)| {
                !gaits.iter().any(|&gait| walked.contains(&(gait, self.islands[&gait][grid.cell(unit.at)])))
            })
            .map(|(slot, unit)| (slot.index(), unit))
            .collect();
        if enemies.is_empty() {
            return enemies;
        }
        // From the longest range down, each ring of covered tiles spreads by one and is joined by the next.
        let (mut fronts, mut ranges) = (BTreeMap::<i32, Vec<Pos>>::new(), FxHashMap::default());
        for friend in friends() {
            let attacks =
                abilities(pack, friend).map(|id| &pack.abilities[id]).filter(|it| it.targets == Targets::Enemy);
            let range = attacks.map(|attack| attack.range.high.saturating_add(attack.area)).max().unwrap_or(1);
            fronts.entry(range).or_default().extend(starts(friend));
            for island in self.islands_of(friend) {
                ranges.entry(island).and_modify(|longest| *longest = range.max(*longest)).or_insert(range);
            }
        }
        for (&gait, tile) in gaits.iter().flat_map(|gait| iter::repeat(gait).zip(grid.tiles())) {
            if let Some(&range) = ranges.get(&(gait, self.islands[&gait][grid.cell(tile)])) {
                fronts.entry(range).or_default().push(tile);
            }
        }
        let mut covered = vec![false; grid.cells()];
        while let Some((range, mut front)) = fronts.pop_last() {
            front.retain(|&tile| grid.contains(tile) && !std::mem::replace(&mut covered[grid.cell(tile)], true));
            if range > 0 && !front.is_empty() {
                fronts.entry(range - 1).or_default().extend(front.into_iter().flat_map(|tile| grid.neighbours(tile)));
            }
        }
        let mut exposed = FxHashMap::default();
        enemies.retain(|(_, enemy)| {
            let mut is_exposed = |(gait, island): Island, islands: &[u32]| {
                let covered_islands = || {
                    iter::zip(islands, &covered).filter(|(_, covered)| **covered).map(|(island, _)| *island).collect()
                };
                FxHashSet::contains(exposed.entry(gait).or_insert_with(covered_islands), &island)
            };
            !starts(enemy).any(|tile| covered[grid.cell(tile)])
                && !self.islands_of(enemy).into_iter().any(|island| is_exposed(island, &self.islands[&island.0]))
        });
        enemies
    }

    /// The islands that a unit starts on or can step onto.
    fn islands_of(&mut self, unit: &Placement) -> Vec<Island> {
        let (pack, map, role) = (self.pack, self.map, &self.pack.roles[unit.role]);
        let is_idle =
            pack.ai[unit.ai.unwrap_or(role.ai)].ids().all(|id| matches!(pack.actions[id].verb, Verb::EndTurn));
        if unit.side == Side::Enemy && is_idle && role.script.is_none() && !self.ai_varies {
            return Vec::new();
        }
        let is_drawn = role
            .rolls
            .iter()
            .map(|roll| roll.0)
            .chain(role.start.iter().map(|start| start.0))
            .any(|stat| stat == StatId::MOVE);
        let points = if self.move_varies || is_drawn { i64::MAX } else { role.stats[StatId::MOVE.index()] };
        let costs = &pack.costs[role.movement];
        let gait = (role.movement, costs.iter().copied().filter(|&cost| i64::from(cost) <= points).max().unwrap_or(0));
        let can_enter = |tile| (1..=gait.1).contains(&costs[map.terrain_at(tile).index()]);
        let islands = self.islands.entry(gait).or_insert_with(|| number_islands(map, can_enter));
        let tiles = starts(unit).flat_map(|tile| iter::once(tile).chain(map.grid.neighbours(tile)));
        let mut found: Vec<_> =
            tiles.map(|tile| (gait, islands[map.grid.cell(tile)])).filter(|island| island.1 != BARRED).collect();
        found.dedup();
        found
    }
}

fn starts(unit: &Placement) -> impl Iterator<Item = Pos> {
    unit.zone.iter().copied().chain(unit.zone.is_empty().then_some(unit.at))
}

fn number_islands(map: &Map, can_enter: impl Fn(Pos) -> bool) -> Vec<u32> {
    let (mut islands, mut pending) = (vec![BARRED; map.grid.cells()], Vec::new());
    for (number, seed) in iter::zip(BARRED + 1.., map.grid.tiles()) {
        pending.push(seed);
        while let Some(tile) = pending.pop() {
            let island = &mut islands[map.grid.cell(tile)];
            if *island == BARRED && can_enter(tile) {
                *island = number;
                pending.extend(map.grid.neighbours(tile));
            }
        }
    }
    islands
}
