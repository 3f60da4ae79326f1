//! Resolves a formula's functions and operators. `fields` does its dotted names, and `tables` its look-ups.

use super::context::Context;
use super::{Compiler, budget, rules};
use crate::content;
use crate::fault::{ContentPath, Fault, Part};
use crate::formula::syntax::{self, Kind, Name, Node, Operator, Span};
use crate::formula::{Aggregate, Binary, Expr, Field, Formula, Given, Group, Look, OUT_OF_REACH, Subject, Unary};
use crate::ids::StatId;
use crate::limits::{EXPANDED_PARTS, FORMULA_HEIGHT, NESTING};

#[rustfmt::skip]
pub(super) const RESERVED_NAMES: &[&str] = &[
    "self", "target", "other", "maker", "tile", "post", "units", "ability", "triggers", "regions", "round", "state",
    "distance", "walk", "caught", "stacks", "elapsed", "dealt", "countering", "targets", "spent", "and", "or", "not",
];

/// Each function, with the least and the most arguments that it takes.
const FUNCTIONS: &[(&str, usize, usize)] = &[
    ("min", 2, usize::MAX),
    ("max", 2, usize::MAX),
    ("abs", 1, 1),
    ("floor", 1, 1),
    ("ceil", 1, 1),
    ("clamp", 3, 3),
    ("if", 3, 3),
    ("rand", 2, 2),
    ("chance", 1, 1),
    ("distance", 2, 2),
    ("sees", 2, 2),
    ("spots", 2, 2),
    ("faces", 2, 2),
    ("count", 1, 2),
    ("sum", 2, 2),
    ("lowest", 2, 2),
    ("highest", 2, 2),
    ("nearest", 1, 2),
];

/// One formula, and all that it names, being resolved.
pub(super) struct Resolver<'r, 'c> {
    pub compiler: &'r mut Compiler<'c>,
    /// The formula whose text the spans are in.
    pub path: ContentPath,
    parts: usize,
    depth: usize,
}

impl<'c> Compiler<'c> {
    pub(super) fn formula(
        &mut self,
        source: &content::Formula,
        owner: &ContentPath,
        key: &str,
        context: Context<'c>,
    ) -> Formula {
        match *source {
            content::Formula::Number(number) => Formula::new(Expr::Number(number)),
            _ => Formula::new(self.resolver(owner.key(key)).source(source, context)),
        }
    }

    pub(super) fn optional_formula(
        &mut self,
        source: &Option<content::Formula>,
        owner: &ContentPath,
        key: &str,
        context: Context<'c>,
    ) -> Option<Formula> {
        source.as_ref().map(|source| self.formula(source, owner, key, context))
    }

    pub(super) fn resolver(&mut self, path: ContentPath) -> Resolver<'_, 'c> {
        Resolver { compiler: self, path, parts: 0, depth: 0 }
    }

    pub(super) fn check_named_formula(&mut self, name: &str) {
        let (path, source) = (rules::path("formulas").key(name), &self.content.rules.formulas[name]);
        self.resolver(path.clone()).inline(path, source, 0..0, Context::TRIAL);
    }

    /// Notes that a shared definition is being written out, unless that would never end. The caller pops it.
    pub(super) fn enter(&mut self, definition: &ContentPath, user: &ContentPath, part: Part) -> bool {
        if let Some(start) = self.expanding.iter().position(|entered| entered == definition) {
            self.circle(self.expanding[start..].to_vec());
        } else if self.expanding.len() >= NESTING {
            self.report(
                Fault::error("too-deep", user, format!("definitions may name each other {NESTING} deep")).part(part),
            );
        } else {
            self.expanding.push(definition.clone());
            return true;
        }
        false
    }

    pub(super) fn circle(&mut self, mut members: Vec<ContentPath>) {
        // Sorting makes it one fault, wherever the circle was entered.
        members.sort();
        let message = format!("`{}` refers to itself, so it would never end", members[0]);
        let fault = Fault::error("circular-reference", &members[0], message).part(Part::Key);
        self.report(members[1..].iter().take(8).fold(fault, |fault, member| fault.related(member, "through this")));
    }
}

impl<'c> Resolver<'_, 'c> {
    /// Reports a fault, and gives a value to go on with.
    pub fn fault(&mut self, code: &'static str, span: &Span, message: String, help: Option<String>) -> Expr {
        self.compiler.report(Fault::error(code, &self.path, message).part(Part::Inside(span.clone())).help(help));
        Expr::Number(1.0)
    }

    fn source(&mut self, source: &content::Formula, context: Context<'c>) -> Expr {
        let expr = match source {
            content::Formula::Number(number) => Expr::Number(*number),
            // Its text is read again at each use.
            content::Formula::Text(text) if !self.compiler.afford(text.len(), &self.path) => Expr::Number(1.0),
            content::Formula::Text(text) => match syntax::parse(text) {
                Ok(node) => self.node(&node, context),
                Err(error) => self.fault("bad-formula", &error.span, error.message, None),
            },
        };
        if expr.can_fail() {
            Expr::Site(self.compiler.pack.sites.push(self.path.clone()), Box::new(expr))
        } else {
            expr
        }
    }

    /// Writes out a named formula or a table's cell, which `span` refers to.
    pub fn inline(&mut self, path: ContentPath, source: &content::Formula, span: Span, context: Context<'c>) -> Expr {
        if !self.compiler.enter(&path, &self.path, Part::Inside(span)) {
            return Expr::Number(1.0);
        }
        let (user, faults) = (std::mem::replace(&mut self.path, path), self.compiler.faults.len());
        let expr = self.source(source, Context { has_locals: false, ..context });
        self.path = user;
        self.compiler.expanding.pop();
        for fault in
            self.compiler.faults[faults..].iter_mut().filter(|fault| !context.is_trial && fault.related.is_empty())
        {
            fault.related.push((self.path.clone(), "as it is used here".to_owned()));
        }
        expr
    }

    /// Counts parts against the limit on a formula's size, and says whether it still holds.
    pub fn spend(&mut self, parts: usize, span: &Span) -> bool {
        if self.parts <= EXPANDED_PARTS && (self.parts + parts > EXPANDED_PARTS || self.depth > FORMULA_HEIGHT) {
            let message = "this formula is too long once all that it names is written out".to_owned();
            self.fault("too-large", span, message, Some("name parts of it with `let`".to_owned()));
            self.parts += EXPANDED_PARTS;
        }
        self.parts += parts;
        self.parts <= EXPANDED_PARTS && self.compiler.afford(parts * budget::FORMULA_PART, &self.path)
    }

    pub fn node(&mut self, node: &Node<'_>, context: Context<'c>) -> Expr {
        if !self.spend(1, &node.span) {
            return Expr::Number(1.0);
        }
        let height = if let Kind::Call(_, parts) = &node.kind { parts.len().saturating_sub(1).max(1) } else { 1 };
        self.depth += height;
        let expr = match &node.kind {
            Kind::Number(number) => Expr::Number(*number),
            Kind::Word(word) => self.word(word, &node.span),
            Kind::Path(names) => self.path(names, context),
            Kind::Call(name, arguments) => self.call(name, arguments, context),
            Kind::Lookup(name, keys) => self.lookup(name, keys, context),
            Kind::Negate(a) => Expr::unary(Unary::Negate, self.node(a, context)),
            Kind::Not(a) => Expr::unary(Unary::Not, self.node(a, context)),
            Kind::Infix(Operator::Binary(op), parts) if op.divides() => {
                Expr::binary(*op, self.node(&parts[0], context), self.divisor(&parts[1], context))
            }
            Kind::Infix(op, parts) => infix(*op, self.node(&parts[0], context), self.node(&parts[1], context)),
        };
        self.depth -= height;
        expr
    }

    /// Saying that `max_hp` is never below 1 shows that dividing by it cannot fail. Only a status can see it lower,
    /// while its own bonus is taken off.
    fn divisor(&mut self, node: &Node<'_>, context: Context<'c>) -> Expr {
        let max_hp = Field::Stat(self.compiler.pack.rules.max_of(StatId::HP));
        let is_in_status = context.given.contains(&Given::Stacks);
        match self.node(node, context) {
            Expr::Field(unit @ (Subject::Me | Subject::Target), field) if field == max_hp && !is_in_status => {
                Expr::binary(Binary::Max, Expr::Field(unit, field), Expr::Number(1.0))
            }
            divisor => divisor,
        }
    }

    fn call(&mut self, name: &Name<'_>, arguments: &[Node<'_>], context: Context<'c>) -> Expr {
        let Some(&(function, least, most)) = FUNCTIONS.iter().find(|function| function.0 == name.text) else {
            let help = self.compiler.suggest(name.text, FUNCTIONS.iter().map(|function| function.0));
            return self.fault("unknown-name", &name.span, format!("there is no function `{}`", name.text), help);
        };
        if !(least..=most).contains(&arguments.len()) {
            let wanted = match most - least {
                0 => format!("{least}"),
                1 => format!("{least} or {most}"),
                _ => format!("{least} or more"),
            };
            let message = format!("`{function}` takes {wanted} in its brackets, not {}", arguments.len());
            return self.fault("bad-formula", &name.span, message, None);
        }
        match function {
            "rand" | "chance" if !context.dice => self.unavailable(name, "dice are not rolled here"),
            "count" | "sum" | "lowest" | "highest" | "nearest" => self.aggregate(name, arguments, context),
            "chance" => {
                let (faults, percent) = (self.compiler.faults_met, self.node(&arguments[0], context));
                let written = self.compiler.as_written(&percent, faults, context);
                self.compiler.check_percent(written, Part::Inside(arguments[0].span.clone()), || self.path.clone());
                Expr::Chance(Box::new(percent))
            }
            "spots" => self.look(Look::Spots, arguments, context),
            "faces" => self.look(Look::Faces, arguments, context),
            "distance" | "sees" => match (self.spot(&arguments[0], context), self.spot(&arguments[1], context)) {
                (Some(a), Some(b)) if function == "sees" => Expr::Sees(a, b),
                (Some(a), Some(b)) => Expr::Distance(a, b),
                _ => Expr::Number(1.0),
            },
            _ => arithmetic(function, arguments.iter().map(|argument| self.node(argument, context)).collect()),
        }
    }

    fn aggregate(&mut self, name: &Name<'_>, arguments: &[Node<'_>], context: Context<'c>) -> Expr {
        if context.has_other {
            return self.unavailable(name, "one count cannot hold another");
        }
        let Some(group) = self.group(&arguments[0], context) else { return Expr::Number(1.0) };
        let (viewer, inner) = (context.me.unwrap_or(Subject::Me), Context { has_other: true, ..context });
        let (how, value) = match (name.text, arguments.get(1)) {
            ("nearest", from) => {
                let from = if let Some(from) = from { self.spot(from, context) } else { self.me(name, context) };
                let distance = Expr::Distance(from.unwrap_or(viewer), Subject::Other);
                let is_another = context.me.map_or(Expr::Number(1.0), |me| Expr::Distance(me, Subject::Other));
                (Aggregate::Nearest, Expr::choice(is_another, distance, Expr::Number(OUT_OF_REACH)))
            }
            (_, None) => (Aggregate::Sum, Expr::Number(1.0)),
            ("count", Some(test)) => (Aggregate::Sum, Expr::unary(Unary::Truth, self.node(test, inner))),
            ("lowest", Some(value)) => (Aggregate::Lowest, self.node(value, inner)),
            ("highest", Some(value)) => (Aggregate::Highest, self.node(value, inner)),
            (_, Some(value)) => (Aggregate::Sum, self.node(value, inner)),
        };
        Expr::Aggregate(how, group, viewer, Box::new(value))
    }

    fn group(&mut self, node: &Node<'_>, context: Context<'c>) -> Option<Group> {
        let text = match &node.kind {
            Kind::Path(names) if names.len() == 1 => names[0].text,
            Kind::Word(word) => word,
            _ => {
                let message =
                    "expected a group: `allies`, `enemies`, `everyone`, `summons`, a side or a tag".to_owned();
                self.fault("bad-formula", &node.span, message, None);
                return None;
            }
        };
        let group = self.compiler.group(text, self.path.clone(), Part::Inside(node.span.clone()));
        (group.is_absolute() || self.me(&Name { text, span: node.span.clone() }, context).is_some()).then_some(group)
    }
}

fn infix(op: Operator, a: Expr, b: Expr) -> Expr {
    match op {
        Operator::Or => Expr::choice(a, Expr::Number(1.0), Expr::unary(Unary::Truth, b)),
        Operator::And => Expr::choice(a, Expr::unary(Unary::Truth, b), Expr::Number(0.0)),
        Operator::Binary(op) => Expr::binary(op, a, b),
    }
}

/// A function of plain numbers, whose arguments have been counted.
fn arithmetic(function: &str, arguments: Vec<Expr>) -> Expr {
    let mut arguments = arguments.into_iter();
    let mut next = || arguments.next().unwrap_or(Expr::Number(0.0));
    let first = next();
    match function {
        "abs" => Expr::unary(Unary::Abs, first),
        "floor" => Expr::unary(Unary::Floor, first),
        "ceil" => Expr::unary(Unary::Ceil, first),
        "rand" => Expr::Rand(Box::new([first, next()])),
        "if" => Expr::choice(first, next(), next()),
        "clamp" => Expr::binary(Binary::Max, next(), Expr::binary(Binary::Min, first, next())),
        "min" => arguments.fold(first, |least, more| Expr::binary(Binary::Min, least, more)),
        _ => arguments.fold(first, |most, more| Expr::binary(Binary::Max, most, more)),
    }
}
