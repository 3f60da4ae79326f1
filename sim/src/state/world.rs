//! A battle's state together with its pack: everything that can be asked about it.

use std::cell::Cell;
use std::hint::cold_path;
use std::iter::successors;

use super::board::{Board, LineUp};
use super::{Portrait, Presence, State, Unit, UnitId};
use crate::battle::{Failure, Mishap};
use crate::dice::SeededDice;
use crate::formula::{Formula, Group, Scope, Values};
use crate::grid::{Grid, Pos};
use crate::ids::{AbilityId, AiId, Id, MovementId, RoleId, SiteId, Slot, StatId, StatusId, TagId, TerrainId};
use crate::pack::{Encounter, Map, Pack, Placement, Player, Role};

#[derive(Debug)]
pub struct World<'p> {
    pub pack: &'p Pack,
    pub encounter: &'p Encounter,
    pub map: &'p Map,
    pub grid: Grid,
    pub state: State,
    /// How the player's side is played, unless it just follows its lists.
    pub player: Option<&'p Player>,
    pub(crate) board: Board,
    /// In an encounter with duels, the view that is not in use: the lane or the map.
    other_view: Option<Box<(&'p Map, Board)>>,
    pub(super) is_clocked: bool,
    /// The pack's, unless an arena has set its own.
    pub(crate) max_generation: u32,
    pub(crate) max_units: usize,
    pub(crate) max_steps: u64,
    columns: usize,
    pub(crate) failure: Cell<Option<Failure>>,
    pub(crate) values: Values,
    /// By slot, and only while values are being remembered.
    pub(super) portraits: Vec<Portrait>,
}

impl<'p> World<'p> {
    pub(crate) fn new(pack: &'p Pack, encounter: &'p Encounter) -> Self {
        Self::on(&pack.maps[encounter.map], pack, encounter)
    }

    pub(crate) fn on(map: &'p Map, pack: &'p Pack, encounter: &'p Encounter) -> Self {
        let (grid, columns) = (map.grid, pack.names.stats.len());
        let (state, board) = (State::default(), Board::new(grid));
        let lane = encounter.duel.as_ref().map(|duel| &pack.maps[duel.map]);
        let other_view = lane.map(|lane| Box::new((lane, Board::new(lane.grid))));
        let (is_clocked, failure) = (pack.rules.pace.is_clock, Cell::new(None));
        Self {
            pack,
            encounter,
            map,
            max_generation: pack.rules.max_generation,
            max_units: pack.rules.max_units,
            max_steps: pack.rules.max_steps,
            grid,
            state,
            player: None,
            board,
            other_view,
            is_clocked,
            columns,
            failure,
            values: Values::default(),
            portraits: Vec::new(),
        }
    }

    /// Changes the state wholesale, and the board to match.
    pub(crate) fn rewrite(&mut self, change: impl FnOnce(&mut State)) {
        let on_board = |(_, unit): &(usize, &Unit)| unit.presence == Presence::OnBoard;
        for (index, unit) in self.state.units.iter().enumerate().filter(on_board) {
            self.board.lift(unit.at, Slot::new(index), unit.side.camp());
        }
        self.portraits.clear();
        change(&mut self.state);
        if let Some(other) = self.other_view.as_mut().filter(|_| self.is_clocked != self.state.bout.is_some()) {
            std::mem::swap(&mut self.map, &mut other.0);
            std::mem::swap(&mut self.board, &mut other.1);
            (self.grid, self.is_clocked) = (self.map.grid, !self.is_clocked);
        }
        for (index, unit) in self.state.units.iter().enumerate().filter(on_board) {
            self.board.put(unit.at, Slot::new(index), unit.side.camp());
        }
        self.failure.set(None);
    }

    #[inline]
    pub fn unit(&self, slot: Slot) -> &Unit {
        &self.state.units[slot.index()]
    }

    #[inline]
    pub(crate) fn unit_mut(&mut self, slot: Slot) -> &mut Unit {
        &mut self.state.units[slot.index()]
    }

    #[inline]
    pub fn id(&self, slot: Slot) -> UnitId {
        UnitId { slot, birth: self.unit(slot).birth }
    }

    /// True until a slot is reused.
    #[inline(always)]
    pub(crate) fn has_slots_in_unit_order(&self) -> bool {
        self.state.births as usize == self.state.units.len()
    }

    /// Whether this very unit is on the board.
    #[inline]
    pub fn is_present(&self, id: UnitId) -> bool {
        self.state.units.get(id.slot.index()).is_some_and(|u| u.birth == id.birth && u.presence == Presence::OnBoard)
    }

    #[inline]
    pub fn is_on_board(&self, slot: Slot) -> bool {
        self.unit(slot).presence == Presence::OnBoard
    }

    /// On the board, with hp left.
    #[inline]
    pub fn is_standing(&self, slot: Slot) -> bool {
        self.is_on_board(slot) && self.stat(slot, StatId::HP) > 0
    }

    #[inline]
    pub fn role(&self, slot: Slot) -> &'p Role {
        &self.pack.roles[self.unit(slot).role]
    }

    #[inline]
    pub fn placement(&self, slot: Slot) -> Option<&'p Placement> {
        self.encounter.placements.get(slot)
    }

    /// A placed unit's id, or for any other its kind and birth number, as in `wolf#15`.
    pub fn label(&self, slot: Slot) -> String {
        self.label_of(self.id(slot), self.unit(slot).role)
    }

    pub(crate) fn label_of(&self, id: UnitId, role: RoleId) -> String {
        match self.placement(id.slot) {
            Some(placement) => placement.id.clone(),
            None => format!("{}#{}", &self.pack.names.units[self.pack.roles[role].kind], id.birth),
        }
    }

    #[inline]
    pub(crate) fn row(&self, slot: Slot) -> usize {
        slot.index() * self.columns
    }

    #[inline]
    pub fn stat(&self, slot: Slot, stat: StatId) -> i64 {
        self.state.stats[self.row(slot) + stat.index()]
    }

    #[inline]
    pub fn max_hp(&self, slot: Slot) -> i64 {
        self.stat(slot, self.pack.rules.max_of(StatId::HP))
    }

    #[inline(always)]
    pub(crate) fn set_stat(&mut self, slot: Slot, stat: StatId, value: i64) {
        let row = self.row(slot);
        self.state.stats[row + stat.index()] = value;
        if stat == StatId::HP {
            self.portray_hp(slot, value);
        }
    }

    /// The AI list that a status forces on a unit, even on one that a player commands.
    #[inline]
    pub fn imposed_ai(&self, slot: Slot) -> Option<AiId> {
        if !self.unit(slot).is_afflicted {
            return None;
        }
        cold_path();
        self.state.marks.statuses(slot).find_map(|status| self.pack.statuses[status].ai)
    }

    /// The status that takes away a unit's turns.
    #[inline]
    pub(crate) fn stun(&self, slot: Slot) -> Option<StatusId> {
        let skips = |status: &StatusId| self.pack.statuses[*status].skips_turn;
        self.unit(slot).is_afflicted.then(|| self.state.marks.statuses(slot).find(skips)).flatten()
    }

    /// The abilities that a duel lends to all on its lane.
    pub fn lent_abilities(&self) -> &'p [AbilityId] {
        self.encounter.duel.as_ref().filter(|_| self.is_clocked).map_or(&[], |duel| &duel.abilities)
    }

    #[inline]
    pub fn has_tag(&self, slot: Slot, tag: TagId) -> bool {
        self.role(slot).tags.contains(&tag) || self.placement(slot).is_some_and(|placed| placed.tags.contains(&tag))
    }

    #[inline]
    pub fn maker(&self, slot: Slot) -> Option<Slot> {
        self.unit(slot).maker.get()
    }

    /// The turns after which a summoned unit goes.
    #[inline(always)]
    pub(crate) fn lifespan(&self, slot: Slot) -> Option<u32> {
        self.pack.summons[self.unit(slot).terms?].turns
    }

    /// The units on the board that this one has made, in unit order.
    pub fn summons(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        let made = successors(self.unit(slot).summons[0].get(), |&made| self.unit(made).siblings[1].get());
        made.filter(|&made| self.is_on_board(made))
    }

    /// The units on the board in one camp, in unit order.
    #[inline]
    pub fn camp(&self, camp: usize) -> impl Iterator<Item = Slot> {
        self.state.rosters[camp].iter().copied().filter(|&slot| self.is_on_board(slot))
    }

    /// The units on the board, in unit order.
    pub fn everyone(&self) -> impl Iterator<Item = Slot> {
        let (mut first, mut second) = (self.camp(0).peekable(), self.camp(1).peekable());
        std::iter::from_fn(move || match (first.peek(), second.peek()) {
            (Some(&a), Some(&b)) if self.unit(b).birth < self.unit(a).birth => second.next(),
            _ => first.next().or_else(|| second.next()),
        })
    }

    /// Whether `slot` has the tag or side that `group` names. Other groups hold everyone.
    pub(crate) fn is_among(&self, slot: Slot, group: Group) -> bool {
        match group {
            Group::Side(side) => self.unit(slot).side == side,
            Group::Tag(tag) => self.has_tag(slot, tag),
            _ => true,
        }
    }

    pub(crate) fn for_each_in(&self, group: Group, me: Slot, target: Slot, mut visit: impl FnMut(Slot)) {
        let side = self.unit(me).side;
        match group {
            Group::Me => visit(me),
            Group::Target => visit(target),
            Group::Maker => self.maker(me).into_iter().for_each(visit),
            Group::Summons => self.summons(me).for_each(visit),
            Group::Allies => self.camp(side.camp()).for_each(visit),
            Group::Enemies => self.camp(side.hostile_camp()).for_each(visit),
            _ => self.everyone().filter(|&slot| self.is_among(slot, group)).for_each(visit),
        }
    }

    #[inline]
    pub fn occupant(&self, pos: Pos) -> Option<Slot> {
        self.board.occupant(pos)
    }

    #[inline(always)]
    pub(crate) fn line_up(&self) -> Option<LineUp> {
        self.board.line_up(self.state.units.len())
    }

    /// The terrain of a tile that a unit stands on, or has in mind.
    #[inline(always)]
    pub(crate) fn terrain_for(&self, slot: Slot, at: Pos) -> TerrainId {
        let Some(other) = &self.other_view else { return self.map.terrain_at(at) };
        cold_path();
        // Those who are not in a duel wait on the map, and the lane's dead may lie beyond its edge.
        let map = if self.state.bout.is_some() && !self.is_on_board(slot) { other.0 } else { self.map };
        let (x, y) = at.xy();
        map.terrain_at(Pos::new(x.clamp(0, map.grid.width - 1), y.clamp(0, map.grid.height - 1)))
    }

    /// The cost of entering a tile of the map or of its border.
    #[inline]
    pub fn cost(&self, movement: MovementId, pos: Pos) -> Option<u64> {
        let cost = self.pack.costs[movement][self.map.terrain_at(pos).index()];
        (cost != 0).then_some(cost.into())
    }

    /// Empty, and open to this movement type.
    #[inline]
    pub fn is_free(&self, movement: MovementId, pos: Pos) -> bool {
        self.occupant(pos).is_none() && self.cost(movement, pos).is_some()
    }

    pub fn sees(&self, a: Pos, b: Pos) -> bool {
        self.grid.sees(a, b, |pos| {
            !self.grid.contains(pos)
                || self.pack.terrain.get(self.map.terrain_at(pos)).is_none_or(|terrain| terrain.opaque)
        })
    }

    /// Whether a formula that rolls no dice holds of a unit.
    #[inline(never)]
    fn holds_of(&self, formula: &Formula, slot: Slot) -> bool {
        formula.holds(&mut Scope::new(self, &mut SeededDice::from(0), slot, slot))
    }

    #[inline(always)]
    pub(crate) fn heeds_zones(&self, slot: Slot) -> bool {
        let Some(zones) = &self.pack.rules.zone_of_control else { return false };
        cold_path();
        zones.ignores.as_ref().is_none_or(|ignores| !self.holds_of(ignores, slot))
    }

    pub(crate) fn exerts_zone(&self, slot: Slot) -> bool {
        let zones = self.pack.rules.zone_of_control.as_ref();
        zones.is_some_and(|zones| zones.exerts.as_ref().is_none_or(|exerts| self.holds_of(exerts, slot)))
    }

    /// Keeps the first failure of a formula.
    pub(crate) fn fail(&self, mishap: Mishap, site: Option<SiteId>, unit: Slot) {
        let failure = Failure { mishap, unit: self.id(unit), role: self.unit(unit).role, site };
        self.failure.set(self.failure.get().or(Some(failure)));
    }
}
