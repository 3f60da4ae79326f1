//! All that a unit has or can come by: AI lists, abilities, statuses and events.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::effects::{Effects, Whom};
use super::span::Span;
use crate::formula::{Formula, Group};
use crate::ids::{AbilityId, ActionId, AiId, HandlerId, ItemId, ScriptId, StatId, StatusId, SummonId, TriggerId};
use crate::pack::{Ability, Actions, Op, Pack, Verb};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// An AI list that it may follow from the top.
    List(AiId),
    Script(ScriptId),
    /// One that its lists or its script lead to.
    Action(ActionId),
    Ability(AbilityId),
    Item(ItemId),
    Status(StatusId),
    Event(HandlerId),
    /// An effect or a status may raise this stat.
    Rise(StatId),
    Fall(StatId),
}

impl Part {
    /// The ability that it is, or that using it performs.
    pub fn ability(self, pack: &Pack) -> Option<&Ability> {
        match self {
            Self::Ability(id) => Some(&pack.abilities[id]),
            Self::Item(id) => Some(&pack.abilities[pack.items[id].ability]),
            _ => None,
        }
    }

    pub fn effects(self, pack: &Pack) -> impl Iterator<Item = Effects> {
        let phases = if let Self::Script(id) = self { pack.scripts[id].phases.as_slice() } else { &[] };
        let single = match self {
            Self::Action(id) => match pack.actions[id].verb {
                Verb::Perform(program) => Some(Effects::on_owner(program)),
                _ => None,
            },
            Self::Event(id) => Some(Effects::of_event(&pack.handlers[id])),
            _ => self.ability(pack).map(Effects::of_ability),
        };
        single.into_iter().chain(phases.iter().map(|phase| Effects::on_owner(phase.program)))
    }

    /// What a step can hand to its target.
    fn given_by(op: &Op) -> [Option<Self>; 2] {
        match *op {
            Op::Change(stat, ref by) => Self::drift(stat, by),
            Op::Apply(status) => [Some(Self::Status(status)), None],
            Op::Give(item) => [Some(Self::Item(item)), None],
            Op::SetAi(list) => [Some(Self::List(list)), None],
            _ => [None; 2],
        }
    }

    fn drift(stat: StatId, by: &Formula) -> [Option<Self>; 2] {
        let by = Span::at_large(&by.expr);
        [(by.high >= 1.0).then_some(Self::Rise(stat)), (by.low < 0.0).then_some(Self::Fall(stat))]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Kit(IndexSet<Part, FxBuildHasher>);

impl Kit {
    /// These parts, and all that they bring to their owner.
    pub fn grown(pack: &Pack, seeds: impl IntoIterator<Item = Part>) -> Self {
        let (mut parts, mut next) = (IndexSet::from_iter(seeds), 0);
        let actions = |actions: Actions| actions.ids().map(Part::Action);
        while let Some(&part) = parts.get_index(next) {
            next += 1;
            match part {
                Part::List(id) => {
                    parts.extend(actions(pack.ai[id]));
                    parts.extend(pack.players.values().map(|player| Part::List(player.list_for(id))));
                }
                Part::Script(id) => parts.extend(pack.scripts[id].phases.iter().flat_map(|phase| actions(phase.moves))),
                Part::Action(id) => match pack.actions[id].verb {
                    Verb::List(list) => parts.extend(actions(pack.ai[list])),
                    Verb::Pick(among) => parts.extend(actions(among)),
                    _ => {}
                },
                Part::Status(id) => {
                    let status = &pack.statuses[id];
                    parts.extend(status.handlers.iter().copied().map(Part::Event).chain(status.ai.map(Part::List)));
                    // What a status adds can be spent, so its end can leave less than there was.
                    let both_ways =
                        |(stat, by): &(_, _)| Part::drift(*stat, by).into_iter().chain([Some(Part::Fall(*stat))]);
                    parts.extend(status.stats.iter().flat_map(both_ways).flatten());
                }
                _ => {}
            }
            for effects in part.effects(pack) {
                effects.for_each(pack, |op, cast| {
                    parts.extend(Part::given_by(op).into_iter().flatten().filter(|_| cast.target == Whom::Owner));
                });
            }
        }
        Self(parts)
    }

    pub fn has(&self, part: Part) -> bool {
        self.0.contains(&part)
    }

    pub fn parts(&self) -> impl Iterator<Item = Part> {
        self.0.iter().copied()
    }
}

/// What units can do to one another anywhere in a pack, and so what may befall any of them.
pub struct Survey {
    /// Only its parts that can bear on a chain.
    pub gifts: Kit,
    /// The summons that an effect makes some other unit carry out, with the part that holds each.
    pub imposed: Vec<(SummonId, Group, Part)>,
    /// For each trigger, the units on which it can be set. `None` is the battle.
    pub triggers: FxHashMap<TriggerId, Vec<Option<Group>>>,
    pub region_numbers: Vec<i32>,
}

impl Survey {
    pub fn of(pack: &Pack) -> Self {
        let (mut gifts, mut imposed, mut triggers) = (Vec::new(), Vec::new(), FxHashMap::<_, Vec<_>>::default());
        let abilities = pack.abilities.iter().map(|(id, _)| Part::Ability(id));
        let events = pack.handlers.iter().map(|(id, _)| Part::Event(id));
        let actions = pack.actions.iter().map(|(id, _)| Part::Action(id));
        let scripts = pack.scripts.iter().map(|(id, _)| Part::Script(id));
        for part in abilities.chain(events).chain(actions).chain(scripts) {
            for effects in part.effects(pack) {
                effects.for_each(pack, |op, cast| match (op, cast.me) {
                    (&Op::Trigger { trigger, set: true, on }, _) => {
                        let groups = triggers.entry(trigger).or_default();
                        groups.extend((!groups.contains(&on)).then_some(on));
                    }
                    (&Op::Summon(id), Whom::Foe) => imposed.push((id, Group::Everyone, part)),
                    (&Op::Summon(id), Whom::Other(group)) => imposed.push((id, group, part)),
                    _ if cast.target != Whom::Owner => gifts.extend(Part::given_by(op).into_iter().flatten()),
                    _ => {}
                });
            }
        }
        let mut gifts = Kit::grown(pack, gifts);
        gifts.0.retain(|&part| match part {
            Part::Event(_) => part.effects(pack).any(|effects| !effects.summons(pack).is_empty()),
            _ => !matches!(part, Part::Status(_)),
        });
        let numbers = pack.maps.values().flat_map(|map| &map.regions).filter_map(|region| region.number);
        let region_numbers = IndexSet::<_, FxBuildHasher>::from_iter([1].into_iter().chain(numbers));
        Self { gifts, imposed, triggers, region_numbers: region_numbers.into_iter().collect() }
    }
}
