//! The rules of real time, and the names that formulas have for it.

use super::context::Context;
use super::formulas::Resolver;
use super::{Compiler, rules};
use crate::content::{self, TurnOrderKind};
use crate::fault::{ContentPath, Fault, Part};
use crate::formula::syntax::{Name, Node};
use crate::formula::{Expr, Field, Given, Global, Look, Reading, Sign, Subject};
use crate::ids::StatId;
use crate::limits::{DEFAULT_TICKS_IN_A_ROUND, TICKS_IN_A_ROUND, TICKS_OF_A_SETTING, WAITS_IN_A_ROUND};
use crate::pack::{Pace, Sight, Timing};
use crate::state::{Alert, Duty};

const ALERTS: [(&str, Alert); 3] = [("calm", Alert::Calm), ("search", Alert::Search), ("combat", Alert::Combat)];
const DUTIES: [(&str, Duty); 8] = [
    ("patrol", Duty::Patrol),
    ("search", Duty::Search),
    ("chase", Duty::Chase),
    ("surround", Duty::Surround),
    ("strike", Duty::Strike),
    ("control", Duty::Control),
    ("attack", Duty::Attack),
    ("position", Duty::Position),
];

impl<'c> Compiler<'c> {
    pub(super) fn clock(&mut self) {
        let (rules, path) = (&self.content.rules, rules::path("turn_order"));
        let (order, is_clock) = (&rules.turn_order, rules.turn_order.kind == TurnOrderKind::Clock);
        let of_turns = [
            ("by", order.by.is_some()),
            ("sides", order.sides.is_some()),
            ("extra_turns", !order.extra_turns.is_empty()),
        ];
        for (key, _) in of_turns.into_iter().filter(|&(_, is_given)| is_given && is_clock) {
            self.misplaced(&path, key, "under `clock`");
        }
        if is_clock && rules.zone_of_control.is_some() {
            self.misplaced(&ContentPath::default().key("rules"), "zone_of_control", "under `clock`");
        }
        let round = order.ticks.unwrap_or(DEFAULT_TICKS_IN_A_ROUND);
        let round = self.number(round, 1..=TICKS_IN_A_ROUND, || path.key("ticks")) as u64;
        let idle = self.ticks(order.idle, 1, round.div_ceil(WAITS_IN_A_ROUND), &path, "idle");
        self.pack.rules.pace = Pace { is_clock, round, idle };
        self.pack.rules.sight = rules.sight.as_ref().map(|sight| Sight {
            range: self.stat_of_sight(&sight.range, "range"),
            cone: self.stat_of_sight(&sight.cone, "cone"),
        });
    }

    fn stat_of_sight(&mut self, name: &str, key: &str) -> StatId {
        self.find(name, || rules::path("sight").key(key)).unwrap_or_default()
    }

    /// A setting in ticks.
    pub(super) fn ticks(
        &mut self,
        given: Option<i64>,
        least: i64,
        default: u64,
        owner: &ContentPath,
        key: &str,
    ) -> u64 {
        given.map_or(default, |ticks| self.number(ticks, least..=TICKS_OF_A_SETTING, || owner.key(key)) as u64)
    }

    pub(super) fn timing(&mut self, ability: &'c content::Ability, path: &ContentPath) -> Timing {
        let context = Context { ability: Some(ability), ..Context::ME };
        Timing {
            wind_up: self.optional_formula(&ability.wind_up, path, "wind_up", context),
            recovery: self.optional_formula(&ability.recovery, path, "recovery", context),
            cooldown: self.optional_formula(&ability.cooldown, path, "cooldown", context),
        }
    }

    /// Reports something that needs the clock, or else a turn order of rounds, in a pack that has the other.
    pub(super) fn require_clock(&mut self, needs_clock: bool, what: &str, path: &ContentPath) {
        if self.pack.rules.pace.is_clock != needs_clock {
            let order = if needs_clock { "`clock`" } else { "`initiative` or `phases`" };
            let fault = Fault::error("wrong-turn-order", path, format!("{what} needs the turn order {order}"));
            self.report(fault.part(Part::Key).related(&rules::path("turn_order").key("kind"), "it is set here"));
        }
    }
}

/// A name that stands alone. A pack's own constants and formulas hide these.
pub(super) fn reading(name: &str, context: Context<'_>) -> Option<Expr> {
    Some(Expr::Global(Global::Reading(match name {
        "tick" => Reading::Tick,
        "cycle" => Reading::Cycle,
        "wave" => Reading::Wave,
        "duel" => Reading::Duel,
        "facing" if context.given.contains(&Given::Facing) => return Some(Expr::Given(Given::Facing)),
        _ => return None,
    })))
}

impl<'c> Resolver<'_, 'c> {
    fn one_of<T: Copy>(&mut self, what: &str, known: &[(&str, T)], name: &Name<'_>) -> Result<T, Expr> {
        let found = known.iter().find(|known| known.0 == name.text);
        found.map(|found| found.1).ok_or_else(|| self.unknown(what, name, known.iter().map(|known| known.0)))
    }

    pub(super) fn alert(&mut self, name: &Name<'_>) -> Expr {
        let alert = self.one_of("state of alert", &ALERTS, name);
        alert.map_or_else(|stand_in| stand_in, |alert| Expr::Global(Global::Reading(Reading::Alert(alert))))
    }

    /// A field of a unit, if it is one of those of real time.
    pub(super) fn sign(&mut self, subject: Subject, names: &[Name<'_>]) -> Option<Expr> {
        let sign = match (names[0].text, &names[1..]) {
            ("facing", []) => Ok(Sign::Facing),
            ("wind_up", []) => Ok(Sign::WindUp),
            ("threat", []) => Ok(Sign::Threat),
            ("duty", [name]) => self.one_of("duty", &DUTIES, name).map(Sign::Duty),
            ("cooldowns", [name]) => self.find(name).map(Sign::Cooldown).ok_or(Expr::Number(1.0)),
            _ => return None,
        };
        Some(sign.map_or_else(|stand_in| stand_in, |sign| Expr::Field(subject, Field::Sign(sign))))
    }

    /// `spots(unit, place)` or `faces(unit, place)`.
    pub(super) fn look(&mut self, look: Look, arguments: &[Node<'_>], context: Context<'c>) -> Expr {
        match (self.spot(&arguments[0], context), self.spot(&arguments[1], context)) {
            (Some(tile), _) if tile.is_a_tile() => {
                self.fault("bad-formula", &arguments[0].span, "expected a unit: a tile faces no way".to_owned(), None)
            }
            (Some(unit), Some(place)) => Expr::Look(look, unit, place),
            _ => Expr::Number(1.0),
        }
    }
}
