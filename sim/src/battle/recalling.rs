//! Taking a decision from the playbook, and adding one to it.

use std::hint::{black_box, cold_path};
use std::mem::take;

use super::{Battle, Command};
use crate::ai::Mind;
use crate::dice::{AnyDice, Dice, Purpose};
use crate::event::Watcher;
use crate::formula::Scope;
use crate::ids::Slot;
use crate::playbook::{Node, Page, Playbooks};

impl<D: Dice, W: Watcher> Battle<'_, D, W> {
    /// Starts from what earlier battles of this encounter have learnt, which only saves time. The more runs are to
    /// come, by this battle and by later ones, the more it is willing to learn.
    pub fn borrow_playbook(&mut self, shelf: &mut Playbooks, runs_to_come: u64) {
        self.playbook = shelf.take(&self.world);
        self.playbook.ledger.battles_to_come = runs_to_come;
        self.world.values = take(&mut self.playbook.values);
    }

    /// Leaves what it has learnt for later battles.
    pub fn return_playbook(&mut self, shelf: &mut Playbooks) {
        self.playbook.values = take(&mut self.world.values);
        shelf.put(&self.world, take(&mut self.playbook));
    }

    /// Formulas remember their values from now until the state is next rewritten. On a duel's lane they do not, since
    /// a death there changes the terrain that a unit is taken to stand on.
    pub(super) fn start_remembering(&mut self) {
        if !self.is_restored && self.world.state.bout.is_none() {
            self.world.values.make_room();
            self.world.portray_everyone();
        }
    }

    /// Learning takes dice that can be rolled again.
    pub(super) fn opens_playbook(&mut self) -> bool {
        let has_seeded_dice = matches!(self.dice.lend(), AnyDice::Seeded(_));
        !W::WANTS_REASONS && has_seeded_dice && !self.is_restored && self.playbook.open(&self.world)
    }

    /// As `think`, but by the book where that has a command.
    #[inline(always)]
    pub(super) fn recall(&mut self, me: Slot) {
        let Some(mut page) = self.playbook.root(&self.world, me) else { return self.do_without(me, Node::Blank) };
        if let Node::Doubt(..) = self.playbook.node(page) {
            self.roll_for(Purpose::Decision, me);
            page = self.settle_doubts(me, page);
        }
        match self.playbook.node(page) {
            Node::Command(command, next) => self.scratch.pad.command = self.playbook.follow(command, next),
            end => {
                cold_path();
                self.do_without(me, end);
            }
        }
    }

    /// Follows a tree to its end.
    #[inline(always)]
    fn settle_doubts(&mut self, me: Slot, mut page: Page) -> Page {
        while let Node::Doubt(doubt, first, last) = self.playbook.node(page) {
            // With a guess that is mostly right, the processor goes on to the command while it works the answer out.
            let guess = black_box(first.turned(last.into()));
            let Some(answer) =
                self.playbook.doubts[doubt].answer(&self.world, &mut self.dice, me, &mut self.scratch.pad.scores)
            else {
                return self.settle_harder_doubts(me, page);
            };
            if answer == usize::from(last) {
                page = guess;
            } else {
                self.playbook.note_answer(page, answer);
                page = first.turned(answer);
            }
        }
        page
    }

    #[inline(never)]
    fn settle_harder_doubts(&mut self, me: Slot, mut page: Page) -> Page {
        while let Node::Doubt(doubt, first, _) = self.playbook.node(page) {
            let doubt = self.playbook.doubts[doubt];
            page = first.turned(self.unwatched(me, |mind| mind.answer(doubt)));
        }
        page
    }

    #[inline(never)]
    fn do_without(&mut self, me: Slot, end: Node) {
        self.playbook.miss();
        match (end == Node::Blank && self.playbook.can_learn()).then(|| self.learn(me)).flatten() {
            Some(command) => self.scratch.pad.command = command,
            None => self.think(me),
        }
    }

    /// `None` if the decision is not one that can be remembered.
    fn learn(&mut self, me: Slot) -> Option<Command> {
        if self.world.role(me).script.is_some() {
            return self.playbook.learn(me, &[], None);
        }
        let list = self.world.unit(me).ai;
        self.roll_for(Purpose::Decision, me);
        let command = self.unwatched(me, |mind| mind.rehearse(list));
        self.roll_for(Purpose::Decision, me);
        let is_accounted_for = self.unwatched(me, |mind| mind.review().is_some());
        // A formula that has failed must be asked, and fail, the next time too.
        if self.world.failure.get().is_some() {
            return None;
        }
        self.playbook.learn(me, &self.scratch.pad.trail.forks, is_accounted_for.then_some(command))
    }

    fn unwatched<T>(&mut self, me: Slot, think: impl FnOnce(&mut Mind<'_, ()>) -> T) -> T {
        let scope = Scope::new(&self.world, &mut self.dice, me, me);
        think(&mut Mind::new(scope, me, &mut self.paths, &mut (), &mut self.scratch.pad))
    }
}
