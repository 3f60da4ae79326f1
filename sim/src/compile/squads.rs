//! Squads. Each is compiled for the encounter that names it, so that its points are checked against that map.

use rustc_hash::FxHashSet;

use super::context::Context;
use super::{Compiler, FARTHEST};
use crate::content::{self, SquadRole, System};
use crate::fault::ContentPath;
use crate::formula::{Binary, Expr, Formula, Given, Subject, Unary};
use crate::grid::Bearing;
use crate::limits::PERIMETER_SLOTS;
use crate::pack::{Perimeter, Roles, Squad};

const MEMORY_ROUNDS: u64 = 2;
const SEARCH_ROUNDS: u64 = 10;
const SEARCH_RADIUS: i64 = 4;
const SLOTS: i64 = 8;
const RADIUS: i64 = 3;
const CONTROL_DISTANCE: i64 = 5;
const ROLES: [(SquadRole, &str); 3] =
    [(SquadRole::Control, "control"), (SquadRole::Attack, "attack"), (SquadRole::Position, "position")];

/// The nearest bot suits `attack`, one at the set distance suits `control`, and any other suits `position`.
fn default_suits(role: SquadRole, distance: i32) -> Expr {
    let gap = Expr::Distance(Subject::Me, Subject::LastSeen);
    let off = |wanted: i32| Expr::unary(Unary::Abs, Expr::binary(Binary::Subtract, gap, Expr::Number(wanted.into())));
    match role {
        SquadRole::Attack => Expr::unary(Unary::Negate, off(0)),
        SquadRole::Control => Expr::unary(Unary::Negate, off(distance)),
        SquadRole::Position => Expr::Number(0.0),
    }
}

impl<'c> Compiler<'c> {
    /// The squad that an encounter names at `path`.
    pub(super) fn named_squad(&mut self, name: &str, path: &ContentPath) -> Option<Squad> {
        self.require_clock(true, "a squad", path);
        let (id, squad) = self.definition("squad", &self.content.squads, name, || path.clone())?;
        Some(self.squad(squad, &ContentPath::of("squads", id)))
    }

    pub(super) fn unused_squads(&mut self) {
        let used =
            FxHashSet::from_iter(self.content.encounters.values().filter_map(|encounter| encounter.squad.as_ref()));
        for (id, squad) in self.content.squads.iter().filter(|(id, _)| !used.contains(id)) {
            self.squad(squad, &ContentPath::of("squads", id));
        }
    }

    fn squad(&mut self, squad: &'c content::Squad, path: &ContentPath) -> Squad {
        let (system, round) = (squad.system, self.pack.rules.pace.round);
        if system != System::Perimeter && squad.perimeter.is_some() {
            self.misplaced(path, "perimeter", "unless `system` is `perimeter`");
        }
        match (system, &squad.roles) {
            (System::Roles, None) => self.missing(path, "the system `roles` needs the key `roles`"),
            (System::Roles, _) | (_, None) => {}
            (_, Some(_)) => self.misplaced(path, "roles", "unless `system` is `roles`"),
        }
        let perimeter = (system == System::Perimeter).then(|| squad.perimeter.clone().unwrap_or_default());
        Squad {
            system,
            ai: self.find(&squad.ai, || path.key("ai")).unwrap_or_default(),
            alarm: self.distance(squad.alarm.unwrap_or(FARTHEST), || path.key("alarm")),
            leash: self.distance(squad.leash.unwrap_or(FARTHEST), || path.key("leash")),
            memory: self.ticks(squad.memory, 0, MEMORY_ROUNDS * round, path, "memory"),
            search: self.ticks(squad.search, 0, SEARCH_ROUNDS * round, path, "search"),
            search_radius: self.distance(squad.search_radius.unwrap_or(SEARCH_RADIUS), || path.key("search_radius")),
            perimeter: perimeter.map(|perimeter| self.perimeter(&perimeter, &path.key("perimeter"))),
            roles: squad.roles.as_ref().map(|roles| self.squad_roles(roles, &path.key("roles"))),
        }
    }

    fn perimeter(&mut self, perimeter: &content::Perimeter, path: &ContentPath) -> Perimeter {
        let slots = self.number(perimeter.slots.unwrap_or(SLOTS), 2..=PERIMETER_SLOTS, || path.key("slots"));
        if slots % 2 == 1 {
            let message = format!("each slot needs an opposite, so {slots} will not do");
            self.error("bad-number", &path.key("slots"), message);
        }
        Perimeter {
            slots: (0..slots).map(|slot| Bearing::new(slot * 360 / slots).vector()).collect(),
            radius: self.distance(perimeter.radius.unwrap_or(RADIUS), || path.key("radius")).max(1),
            slide: self.distance(perimeter.slide.unwrap_or(0), || path.key("slide")),
            pause: self.ticks(perimeter.pause, 0, 0, path, "pause"),
        }
    }

    fn squad_roles(&mut self, roles: &'c content::Roles, path: &ContentPath) -> Roles {
        let priority = roles.priority.clone().unwrap_or_else(|| ROLES.map(|role| role.0).into());
        if priority.is_empty() {
            self.error("wrong-length", &path.key("priority"), "a priority needs at least one role");
        }
        if roles.points.is_empty() && priority.contains(&SquadRole::Position) {
            self.error("wrong-length", &path.key("points"), "the role `position` needs at least one point");
        }
        let point = |(index, point): (usize, &content::Point)| {
            Some((self.tile(point.at, &path.key("points").index(index).key("at"))?, Bearing::new(point.facing)))
        };
        let points = roles.points.iter().enumerate().filter_map(point).collect();
        let distance = self.distance(roles.distance.unwrap_or(CONTROL_DISTANCE), || path.key("distance"));
        let hunting = Context { target: Some(Subject::LastSeen), dice: false, ..Context::ME };
        let scoring = Context { has_tile: true, given: &[Given::Facing], ..hunting };
        Roles {
            priority,
            suits: ROLES.map(|(role, name)| match roles.suits.get(&role) {
                Some(suits) => self.formula(suits, &path.key("suits"), name, hunting),
                None => Formula::new(default_suits(role, distance)),
            }),
            swap_margin: roles.swap_margin.unwrap_or(0.0).max(0.0),
            swap_cooldown: self.ticks(roles.swap_cooldown, 0, 0, path, "swap_cooldown"),
            distance,
            points,
            score: self.formula(&roles.score, path, "score", scoring),
        }
    }
}
