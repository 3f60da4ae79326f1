//! Which formulas give the same value whenever the units stand just so, so that a battle need not ask them again.

use fixedbitset::FixedBitSet;

use super::Compiler;
use crate::formula::{Expr, Field, Formula, Gists, Global, Subject, Yardstick};
use crate::ids::{Id, StatId};
use crate::pack::{Action, Op, Pack, Reliance, Verb};
use crate::state::Portrait;

impl Compiler<'_> {
    pub(super) fn note_reliance(&mut self) {
        let pack = &mut self.pack;
        let changes = Changes::new(pack);
        for action in pack.actions.values_mut() {
            action.when_relies_on = changes.of_all([&action.when]);
            action.choice_relies_on = changes.of_all([&action.only, &action.prefer]);
            action.stand_relies_on = changes.of_skippable(&action.from);
        }
        let rules = &mut pack.rules;
        let zones = rules.zone_of_control.iter().flat_map(|zones| [&zones.exerts, &zones.ignores]);
        rules.zones_rely_on = changes.of_skippable(zones.flatten());
        let order = &mut rules.turn_order;
        let extra_turns = order.extra_turns.iter().flat_map(|(when, by)| [when, by]);
        order.relies_on = changes.of_skippable(order.by.iter().chain(extra_turns));
        order.is_plain = !order.has_phases()
            && order.extra_turns.is_empty()
            && order.by.as_ref().is_some_and(|by| !by.expr.can_fail());
        if Portrait::suits(pack) {
            note_gists(pack, &changes);
        }
    }
}

/// Lets the formulas that come up most often remember their values.
fn note_gists(pack: &mut Pack, changes: &Changes) {
    let is_by_role = |part: &Expr| changes.of_part(part) == Reliance::Roles;
    let gists = &mut Gists::new(&is_by_role);
    for action in pack.actions.values_mut().filter(|action| action.verb.uses_an_ability()) {
        if action.yardstick.is_none() && !action.can_fail {
            let [only, prefer] =
                [&action.only, &action.prefer].map(|formula| formula.as_ref().map(|formula| &formula.expr));
            action.yardstick = Yardstick::from_memory(only, prefer, gists);
        }
    }
    let effects = pack.code.iter_mut().filter_map(|op| match op {
        Op::Damage(formula) | Op::Heal(formula) | Op::Hit { chance: Some(formula), .. } => Some(formula),
        _ => None,
    });
    let ranks_units =
        |action: &&mut Action| action.verb.uses_an_ability() || matches!(action.verb, Verb::Approach { .. });
    let choices = pack.actions.values_mut().filter(ranks_units).flat_map(|action| &mut action.prefer);
    let frequent = pack.rules.turn_order.by.iter_mut().chain(effects).chain(choices.filter(|choice| choice.is_long()));
    for formula in frequent {
        formula.gist = gists.of(&formula.expr);
    }
}

/// What can change in the course of a pack's battles, from which follows the reliance of a formula.
struct Changes {
    /// The stats in which two units of one role can differ, or one unit over time.
    changing: FixedBitSet,
    /// The tags that a placement gives.
    placed_tags: FixedBitSet,
    has_latches: bool,
}

impl Changes {
    fn new(pack: &Pack) -> Self {
        let prices = pack.abilities.values().map(|ability| &ability.cost);
        let paid = prices.chain(pack.summons.values().map(|summon| &summon.upkeep)).flatten().map(|price| price.0);
        let changed = pack.code.iter().filter_map(|op| if let Op::Change(stat, _) = *op { Some(stat) } else { None });
        let boosted = pack.statuses.values().flat_map(|status| &status.stats).map(|bonus| bonus.0);
        let rolls = pack.roles.values().flat_map(|role| &role.rolls);
        let rolled = rolls.flat_map(|roll| [roll.0, pack.rules.max_of(roll.0)]);
        let started = pack.roles.values().flat_map(|role| &role.start).map(|start| start.0);
        let changing = paid.chain(changed).chain(boosted).chain(rolled).chain(started).chain([StatId::HP]);
        let has_latches = pack.maps.values().flat_map(|map| &map.regions).any(|region| region.latches);
        let placements = pack.stages().flat_map(|(_, encounter)| encounter.placements.values());
        let placed_tags = placements.flat_map(|placement| placement.tags.iter()).map(|tag| tag.index()).collect();
        Self { changing: changing.map(Id::index).collect(), placed_tags, has_latches }
    }

    fn of_all<'f>(&self, formulas: impl IntoIterator<Item = &'f Option<Formula>>) -> Reliance {
        formulas.into_iter().flatten().map(|formula| self.of_formula(formula)).max().unwrap_or(Reliance::Roles)
    }

    /// For formulas that may be asked more or less often than a fresh battle would, which a failure would betray.
    fn of_skippable<'f>(&self, formulas: impl IntoIterator<Item = &'f Formula>) -> Reliance {
        let of =
            |formula: &Formula| if formula.expr.can_fail() { Reliance::Anything } else { self.of_formula(formula) };
        formulas.into_iter().map(of).max().unwrap_or(Reliance::Roles)
    }

    fn of_formula(&self, formula: &Formula) -> Reliance {
        let mut most = Reliance::Roles;
        formula.expr.any(&mut |part| {
            most = most.max(self.of_part(part));
            most == Reliance::Anything
        });
        most
    }

    /// What a part reads itself, leaving out the parts inside it.
    fn of_part(&self, part: &Expr) -> Reliance {
        let is_at_hand = |subject| matches!(subject, Subject::Me | Subject::Target | Subject::Tile);
        match *part {
            Expr::Number(_) | Expr::Unary(..) | Expr::Binary(..) | Expr::If(_) | Expr::Lookup(..) | Expr::Site(..) => {
                Reliance::Roles
            }
            Expr::Field(subject, ref field) if is_at_hand(subject) => match field {
                Field::Stat(stat) if !self.changing.contains(stat.index()) => Reliance::Roles,
                Field::Tag(tag) if self.placed_tags.contains(tag.index()) => Reliance::Position,
                Field::Tag(_) | Field::Movement | Field::AttackLow | Field::AttackHigh => Reliance::Roles,
                Field::Terrain { .. } | Field::Region(_) | Field::X | Field::Y => Reliance::Position,
                _ => Reliance::Anything,
            },
            Expr::Distance(a, b) | Expr::Sees(a, b) if is_at_hand(a) && is_at_hand(b) => Reliance::Position,
            Expr::Global(Global::State | Global::Region(_)) if !self.has_latches => Reliance::Position,
            // In an action, that is `walk`, `caught` or `spent`.
            Expr::Given(_) => Reliance::Position,
            _ => Reliance::Anything,
        }
    }
}
