//! Lists of effects, compiled to flat code.

use super::context::Context;
use super::formulas::RESERVED_NAMES;
use super::{Compiler, FARTHEST, budget};
use crate::content::{self, Effect, Targets};
use crate::fault::{ContentPath, Part};
use crate::formula::{Formula, Group};
use crate::ids::{StatId, SummonId};
use crate::limits::{EXPANDED_PARTS, NESTING, WHOLE_NUMBER};
use crate::pack::{Op, Program, Siting, Summon};

/// Builds one program.
struct Emitter<'e, 'c> {
    compiler: &'e mut Compiler<'c>,
    effects: usize,
    depth: usize,
}

/// The verbs that an effect has, each with whether it needs a unit to act on.
fn verbs(effect: &Effect) -> impl Iterator<Item = (&'static str, bool)> {
    let verbs = [
        ("damage", effect.damage.is_some(), true),
        ("heal", effect.heal.is_some(), true),
        ("change", effect.change.is_some(), true),
        ("apply", effect.apply.is_some(), true),
        ("cure", effect.cure.is_some(), true),
        ("give", effect.give.is_some(), true),
        ("ai", effect.ai.is_some(), true),
        ("move", effect.relocate.is_some(), true),
        ("push", effect.push.is_some(), true),
        ("strike", effect.strike.is_some(), true),
        ("counter", effect.counter.is_some(), true),
        ("summon", effect.summon.is_some(), false),
        ("spawn", effect.spawn.is_some(), false),
        ("reveal", effect.reveal.is_some(), false),
        ("respawn", effect.respawn.is_some(), false),
        ("trigger", effect.trigger.is_some(), false),
        ("cutscene", effect.cutscene.is_some(), false),
        ("end", effect.end.is_some(), false),
        ("let", effect.locals.is_some(), false),
        ("steps", effect.steps.is_some(), false),
        ("run", effect.run.is_some(), false),
    ];
    verbs.into_iter().filter(|verb| verb.1).map(|(name, _, needs_unit)| (name, needs_unit))
}

impl<'c> Compiler<'c> {
    pub(super) fn program(&mut self, effects: &'c [Effect], path: &ContentPath, context: Context<'c>) -> Program {
        self.emitting(|emitter| emitter.list(effects, path, context))
    }

    /// An ability's `hit` and effects.
    pub(super) fn ability_program(&mut self, ability: &'c content::Ability, path: &ContentPath) -> Program {
        self.emitting(|emitter| emitter.ability(ability, path))
    }

    fn emitting(&mut self, emit: impl FnOnce(&mut Emitter<'_, 'c>)) -> Program {
        let start = self.pack.code.len() as u32;
        emit(&mut Emitter { compiler: self, effects: 0, depth: 0 });
        Program { start, end: self.pack.code.len() as u32 }
    }

    /// A cutscene that no effect starts must be sound too.
    pub(super) fn check_cutscene_triggers(&mut self) {
        for id in self.content.cutscenes.keys() {
            self.emitting(|emitter| emitter.cutscene_triggers(id, Context::TRIAL));
        }
    }

    pub(super) fn unused_sequences(&mut self) {
        for (id, effects) in &self.content.sequences {
            if !self.used_sequences.contains(id.as_str()) {
                let context = Context { has_locals: true, ..Context::TRIAL };
                self.program(effects, &ContentPath::of("sequences", id), context);
            }
        }
    }
}

impl<'c> Emitter<'_, 'c> {
    fn emit(&mut self, op: Op) -> usize {
        self.compiler.pack.code.push(op);
        self.compiler.pack.code.len() - 1
    }

    /// Makes the jump at `index` land here.
    fn land(&mut self, index: usize) {
        let here = self.compiler.pack.code.len() as u32;
        if let Op::Unless { skip_to: to, .. }
        | Op::Jump(to)
        | Op::Loop { exit: to, .. }
        | Op::Hit { skip_to: to, .. }
        | Op::Each { end: to, .. } = &mut self.compiler.pack.code[index]
        {
            *to = here;
        }
    }

    fn ability(&mut self, ability: &'c content::Ability, path: &ContentPath) {
        let context = Context { ability: Some(ability), ..Context::EFFECT };
        let chance = self.chance(&ability.hit, path, context);
        let is_hostile = ability.target == Targets::Enemy;
        let roll = (is_hostile || chance.is_some())
            .then(|| self.emit(Op::Hit { chance, is_blow: false, raises_event: false, skip_to: 0 }));
        self.list(&ability.effects, &path.key("effects"), context);
        let Some(roll) = roll else { return };
        self.land(roll);
        let has_blows = self.compiler.pack.code[roll..].iter().any(|op| matches!(op, Op::Hit { is_blow: true, .. }));
        if let Op::Hit { raises_event, .. } = &mut self.compiler.pack.code[roll] {
            *raises_event = is_hostile && !has_blows;
        }
    }

    fn chance(&mut self, hit: &Option<content::Formula>, path: &ContentPath, context: Context<'c>) -> Option<Formula> {
        let chance = hit.as_ref().map(|hit| self.compiler.percent(hit, path, "hit", context));
        chance.filter(|chance| chance.expr.constant().is_none_or(|percent| percent < 100.0))
    }

    fn list(&mut self, effects: &'c [Effect], path: &ContentPath, context: Context<'c>) {
        let locals = self.block(effects, path, context);
        if !locals.is_empty() {
            self.emit(Op::Forget(locals));
        }
    }

    /// Returns the locals that the effects named, which are out of scope from here on.
    fn block(&mut self, effects: &'c [Effect], path: &ContentPath, context: Context<'c>) -> std::ops::Range<usize> {
        let outer = self.compiler.locals.len();
        self.depth += 1;
        for (index, effect) in effects.iter().enumerate() {
            if !self.compiler.afford(budget::EFFECT, path) {
                break;
            }
            self.effects += 1;
            if self.effects > EXPANDED_PARTS || self.depth > NESTING {
                if self.effects <= EXPANDED_PARTS + 1 {
                    let message = "these effects are too long or too deep once all that they run is written out";
                    self.compiler.error("too-large", &path.index(index), message);
                }
                self.effects = 2 * EXPANDED_PARTS;
                break;
            }
            self.for_each_target(effect, &path.index(index), context);
        }
        self.depth -= 1;
        let named = outer..self.compiler.locals.len();
        self.compiler.locals.truncate(outer);
        named
    }

    fn for_each_target(&mut self, effect: &'c Effect, path: &ContentPath, context: Context<'c>) {
        let Some(to) = &effect.to else { return self.conditional(effect, path, context) };
        let group = self.group(to, path.key("to"), context);
        let each = self.emit(Op::Each { group, becomes_me: context.me.is_none(), end: 0 });
        self.conditional(effect, path, Context { me: Context::PAIR.me, target: Context::PAIR.target, ..context });
        self.land(each);
    }

    fn group(&mut self, name: &str, path: ContentPath, context: Context<'c>) -> Group {
        let group = self.compiler.group(name, path.clone(), Part::Value);
        if context.me.is_none() && !group.is_absolute() {
            let message = format!("`{name}` is not available here: this event belongs to no unit");
            self.compiler.error("unknown-name", &path, message);
        }
        group
    }

    fn conditional(&mut self, effect: &'c Effect, path: &ContentPath, context: Context<'c>) {
        let test = self.compiler.optional_formula(&effect.when, path, "when", context);
        let unless = test.map(|test| self.emit(Op::Unless { test, skip_to: 0 }));
        self.repeated(effect, path, context);
        match (unless, &effect.otherwise) {
            (Some(unless), Some(otherwise)) => {
                let jump = self.emit(Op::Jump(0));
                self.land(unless);
                self.list(otherwise, &path.key("else"), context);
                self.land(jump);
            }
            (Some(unless), None) => self.land(unless),
            (None, Some(_)) => self.compiler.misplaced(path, "else", "without `when`"),
            (None, None) => {}
        }
    }

    fn repeated(&mut self, effect: &'c Effect, path: &ContentPath, context: Context<'c>) {
        let Some(times) = self.compiler.optional_formula(&effect.repeat, path, "repeat", context) else {
            return self.verb(effect, path, context);
        };
        let counter = self.new_local("");
        self.emit(Op::Let(counter, times));
        let top = self.emit(Op::Loop { counter, exit: 0 });
        self.verb(effect, path, context);
        self.emit(Op::Jump(top as u32));
        self.land(top);
    }

    fn new_local(&mut self, name: &'c str) -> usize {
        let compiler = &mut *self.compiler;
        compiler.locals.push(name);
        compiler.pack.rules.locals = compiler.pack.rules.locals.max(compiler.locals.len());
        compiler.locals.len() - 1
    }

    fn verb(&mut self, effect: &'c Effect, path: &ContentPath, context: Context<'c>) {
        let mut verbs = verbs(effect);
        match (verbs.next(), verbs.next()) {
            (None, _) => {
                return self.compiler.missing(path, "an effect needs a verb, such as `damage`, `heal` or `summon`");
            }
            (Some((first, _)), Some((second, _))) => {
                let owner = format!("beside `{first}`: give each an effect of its own");
                return self.compiler.misplaced(path, second, &owner);
            }
            (Some((verb, true)), _) if context.me.is_none() => {
                let message = format!("`{verb}` needs `to` here, since this event belongs to no unit");
                return self.compiler.missing(path, message);
            }
            _ if effect.hit.is_some() && effect.strike.is_none() => {
                self.compiler.misplaced(path, "hit", "without `strike`")
            }
            _ => {}
        }
        if let Some(op) = self.single_step(effect, path, context) {
            self.emit(op);
        }
        self.compound_step(effect, path, context);
    }

    fn single_step(&mut self, effect: &'c Effect, path: &ContentPath, context: Context<'c>) -> Option<Op> {
        let compiler = &mut *self.compiler;
        Some(match effect {
            Effect { damage: Some(amount), .. } => Op::Damage(compiler.amount(amount, path, "damage", context)),
            Effect { heal: Some(amount), .. } => Op::Heal(compiler.amount(amount, path, "heal", context)),
            Effect { push: Some(tiles), .. } => Op::Push(compiler.formula(tiles, path, "push", context)),
            Effect { apply: Some(id), .. } => Op::Apply(compiler.find(id, || path.key("apply"))?),
            Effect { cure: Some(id), .. } => Op::Cure(compiler.find(id, || path.key("cure"))?),
            Effect { give: Some(id), .. } => Op::Give(compiler.find(id, || path.key("give"))?),
            Effect { ai: Some(id), .. } => Op::SetAi(compiler.find(id, || path.key("ai"))?),
            Effect { cutscene: Some(id), .. } => Op::Cutscene(compiler.find(id, || path.key("cutscene"))?),
            Effect { relocate: Some(place), .. } => Op::Relocate(compiler.place(place, &path.key("move"))),
            Effect { reveal: Some(tag), .. } => Op::Reveal(compiler.tag(tag, path.key("reveal"), Part::Value)),
            Effect { respawn: Some(tag), .. } => Op::Respawn(compiler.tag(tag, path.key("respawn"), Part::Value)),
            Effect { end: Some(ending), .. } => Op::End(*ending),
            Effect { trigger: Some(trigger), .. } => self.trigger(trigger, &path.key("trigger"), context)?,
            Effect { spawn: Some(terms), .. } => {
                Op::Summon(self.summon(terms, Siting::NearMe, path.key("spawn"), context)?)
            }
            Effect { summon: Some(terms), .. } => {
                let aimed = context.ability.filter(|ability| ability.target == Targets::Empty);
                let area = aimed.map(|ability| ability.area.unwrap_or(0).clamp(0, FARTHEST) as i32);
                let siting = area.map_or(Siting::NearTarget, |area| Siting::Aimed { area });
                Op::Summon(self.summon(terms, siting, path.key("summon"), context)?)
            }
            _ => return None,
        })
    }

    fn compound_step(&mut self, effect: &'c Effect, path: &ContentPath, context: Context<'c>) {
        match effect {
            Effect { change: Some(changes), .. } => {
                let path = path.key("change");
                for (name, by) in changes {
                    let stat = self.compiler.stat(name, true, || path.key(name)).unwrap_or(StatId::HP);
                    let by = self.compiler.formula(by, &path, name, context);
                    self.emit(Op::Change(stat, by));
                }
            }
            Effect { locals: Some(values), .. } => {
                values.iter().for_each(|(name, value)| self.assign(name, value, &path.key("let"), context))
            }
            Effect { cutscene: Some(id), .. } => self.cutscene_triggers(id, context),
            Effect { steps: Some(steps), .. } => self.list(steps, &path.key("steps"), context),
            Effect { run: Some(id), .. } => self.run(id, &path.key("run"), context),
            Effect { strike: Some(steps), .. } => {
                let chance = self.chance(&effect.hit, path, context);
                let roll = self.emit(Op::Hit { chance, is_blow: true, raises_event: true, skip_to: 0 });
                let locals = self.block(steps, &path.key("strike"), context);
                self.land(roll);
                self.emit(Op::Forget(locals));
            }
            Effect { counter: Some(steps), .. } => {
                self.emit(Op::Swap);
                self.list(steps, &path.key("counter"), Context { is_countering: !context.is_countering, ..context });
                self.emit(Op::Swap);
            }
            _ => {}
        }
    }

    fn assign(&mut self, name: &'c str, value: &content::Formula, path: &ContentPath, context: Context<'c>) {
        self.compiler.check_name(name, Part::Key, || path.key(name));
        if RESERVED_NAMES.contains(&name) {
            self.compiler.name_taken(name, &path.key(name));
        }
        let value = self.compiler.formula(value, path, name, context);
        let local =
            self.compiler.locals.iter().rposition(|&local| local == name).unwrap_or_else(|| self.new_local(name));
        self.emit(Op::Let(local, value));
    }

    fn run(&mut self, id: &str, path: &ContentPath, context: Context<'c>) {
        let sequences = &self.compiler.content.sequences;
        let Some((id, effects)) = self.compiler.definition("sequence", sequences, id, || path.clone()) else { return };
        let definition = ContentPath::of("sequences", id);
        self.compiler.used_sequences.insert(id);
        if self.compiler.enter(&definition, path, Part::Value) {
            self.list(effects, &definition, context);
            self.compiler.expanding.pop();
        }
    }

    /// A battle runs these itself, so that it goes the same way whether or not anyone plays the scene.
    fn cutscene_triggers(&mut self, id: &str, context: Context<'c>) {
        let commands = self.compiler.content.cutscenes.get(id).into_iter().flat_map(|scene| &scene.commands);
        for (index, trigger) in commands.enumerate().filter_map(|(index, step)| Some((index, step.trigger.as_ref()?))) {
            let path = ContentPath::of("cutscenes", id).key("commands").index(index).key("trigger");
            if let Some(op) = self.trigger(trigger, &path, context) {
                self.emit(op);
            }
        }
    }

    fn trigger(&mut self, trigger: &content::Trigger, path: &ContentPath, context: Context<'c>) -> Option<Op> {
        let on = trigger.on.as_ref().map(|on| self.group(on, path.key("on"), context));
        match (&trigger.set, &trigger.clear) {
            (Some(_), Some(_)) => self.compiler.misplaced(path, "clear", "beside `set`"),
            (None, None) => self.compiler.missing(path, "a trigger needs `set` or `clear`"),
            _ => {}
        }
        let (set, name) = (trigger.set.is_some(), trigger.set.as_ref().or(trigger.clear.as_ref())?);
        let trigger = self.compiler.trigger(name, Part::Value, || path.key(if set { "set" } else { "clear" }));
        Some(Op::Trigger { trigger, set, on })
    }

    fn summon(
        &mut self,
        terms: &'c content::Summon,
        siting: Siting,
        path: ContentPath,
        context: Context<'c>,
    ) -> Option<SummonId> {
        let (compiler, has_maker) = (&mut *self.compiler, context.me.is_some());
        if !has_maker && (terms.side.is_none() || terms.at.is_none()) {
            compiler.missing(&path, "this needs `side` and `at`, since this event belongs to no unit");
        }
        if let Some(content::Formula::Number(count)) = terms.count
            && (count < 1.0 || count.fract() != 0.0)
        {
            compiler.error("bad-number", &path.key("count"), format!("this must be whole and at least 1, not {count}"));
        }
        let mut positive =
            |value: Option<i64>, key| value.map(|value| compiler.number(value, 1..=WHOLE_NUMBER, || path.key(key)));
        let (limit, turns) = (positive(terms.limit, "limit"), positive(terms.turns, "turns"));
        let summon = Summon {
            count: compiler.optional_formula(&terms.count, &path, "count", context),
            limit: limit.map(|limit| limit.try_into().unwrap_or(usize::MAX)),
            turns: turns.map(|turns| turns.try_into().unwrap_or(u32::MAX)),
            upkeep: compiler.cost(&terms.upkeep, || path.key("upkeep")),
            bound: terms.bound,
            side: terms.side,
            siting: terms.at.as_ref().map_or(siting, |at| Siting::Near(compiler.place(at, &path.key("at")))),
            has_maker,
            intended: terms.intended,
            role: compiler.role(&terms.unit, terms.with.as_ref(), &path)?,
            path,
        };
        Some(compiler.pack.summons.push(summon))
    }
}
