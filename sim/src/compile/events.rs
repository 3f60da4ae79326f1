//! Events, on units, placements, statuses and encounters alike.

use super::context::Context;
use super::{Compiler, address};
use crate::content::{Effect, Moment, Reaction};
use crate::fault::{ContentPath, Part};
use crate::ids::{HandlerId, Id, MapId};
use crate::pack::{Handler, Moments, Program};

impl<'c> Compiler<'c> {
    /// The events of a unit, or of something that a unit has. `owner` holds the key `events`.
    pub(super) fn events(&mut self, events: &'c [Reaction], owner: &ContentPath) -> Vec<HandlerId> {
        self.handlers_of(events, owner, false)
    }

    pub(super) fn shared_events(&mut self, events: &'c [Reaction], encounter: &ContentPath) -> Vec<HandlerId> {
        self.handlers_of(events, encounter, true)
    }

    fn handlers_of(&mut self, events: &'c [Reaction], owner: &ContentPath, is_shared: bool) -> Vec<HandlerId> {
        let handler = |(index, event)| {
            self.handler_once(address(event), |compiler| {
                compiler.handler(event, owner.key("events").index(index), is_shared)
            })
        };
        events.iter().enumerate().map(handler).collect()
    }

    pub(super) fn on_death(&mut self, effects: &'c [Effect], owner: &ContentPath) -> Option<HandlerId> {
        Some(self.handler_once(address(effects.first()?), |compiler| {
            let path = owner.key("on_death");
            Handler { program: compiler.program(effects, &path, Context::EFFECT), ..plain(Moment::Death, path) }
        }))
    }

    fn handler_once(&mut self, address: usize, compile: impl FnOnce(&mut Self) -> Handler) -> HandlerId {
        if let Some(&known) = self.handlers.get(&address) {
            return known;
        }
        let handler = compile(self);
        *self.handlers.entry(address).or_insert(self.pack.handlers.push(handler))
    }

    fn handler(&mut self, event: &'c Reaction, path: ContentPath, is_shared: bool) -> Handler {
        let mut handler =
            Handler { once: event.once, is_shared, intended: event.intended, ..plain(event.on, path.clone()) };
        match &event.of {
            Some(of) if is_shared => handler.of = Some(self.group(of, path.key("of"), Part::Value)),
            Some(_) => self.misplaced(&path, "of", "outside an encounter's own events"),
            None => {}
        }
        if handler.of.is_some_and(|group| !group.is_absolute()) {
            self.error("unknown-value", &path.key("of"), "`of` takes a tag, an id, a side or `everyone`");
        }
        match (&event.region, event.on == Moment::Enter) {
            (Some(region), true) => handler.region = self.region(region, &path.key("region"), Part::Value),
            (Some(_), false) => self.misplaced(&path, "region", "except on `enter`"),
            (None, true) => self.missing(&path, "an event on `enter` needs `region`"),
            (None, false) => {}
        }
        match (event.share, event.on == Moment::HpBelow) {
            (Some(share), true) if share > 0.0 && share <= 1.0 => handler.share = share,
            (Some(share), true) => {
                self.error("bad-number", &path.key("share"), format!("a share is above 0 and at most 1, not {share}"));
            }
            (Some(_), false) => self.misplaced(&path, "share", "except on `hp_below`"),
            (None, true) => self.missing(&path, "an event on `hp_below` needs `share`"),
            (None, false) => {}
        }
        let context = if handler.has_self() { Context::EFFECT } else { Context::NOBODY };
        handler.when = self.optional_formula(&event.when, &path, "when", context);
        handler.program = self.program(&event.effects, &path.key("effects"), context);
        handler
    }

    pub(super) fn moments(&self, handlers: &[HandlerId]) -> Moments {
        handlers.iter().map(|&id| self.pack.handlers[id].on).collect()
    }

    /// Records what the pack listens for at all, so that a battle can skip the rest.
    pub(super) fn note_moments(&mut self) {
        let pack = &mut self.pack;
        pack.moments = pack.handlers.values().map(|handler| handler.on).collect();
        for id in (0..pack.maps.len()).map(MapId::new).filter(|_| pack.moments.has(Moment::Enter)) {
            pack.maps[id].is_watched |= pack.maps[id].regions.iter().any(|region| region.id.is_some());
        }
    }
}

fn plain(on: Moment, path: ContentPath) -> Handler {
    let program = Program::default();
    Handler {
        on,
        of: None,
        region: None,
        share: 0.0,
        when: None,
        once: false,
        is_shared: false,
        intended: false,
        program,
        path,
    }
}
