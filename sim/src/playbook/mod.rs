//! A few units meet in the same positions run after run, so what the AI decided in each is worth remembering.
//!
//! A decision seldom rests on the position alone: it may also ask who has the least hp. So a position has a tree for
//! each unit, which forks at each such [`Doubt`] and ends in a command. No result depends on what has been remembered.

mod catalogue;
mod ledger;
mod position;
mod shelf;

use rustc_hash::FxHashMap;

pub use self::shelf::Playbooks;

use self::catalogue::Catalogue;
use self::ledger::Ledger;
use self::position::{Cast, Position};
use crate::ai::{Doubt, Fork};
use crate::battle::Command;
use crate::event::Event;
use crate::formula::Values;
use crate::ids::{Id, Slot, StatId};
use crate::limits::PLAYBOOK_BYTES;
use crate::state::World;

/// The place of a node. A position's trees lie side by side, by slot, and so do the answers to a doubt. Before its
/// trees, and in the other direction, lie its sequels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Page(u32);

impl Page {
    #[inline(always)]
    pub fn turned(self, by: usize) -> Self {
        Self(self.0 + by as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Node {
    Blank,
    /// The unit must think it through each time.
    Think,
    /// With the node for the answer 0, and the answer that it last had.
    Doubt(u16, Page, u8),
    /// With the position that its move leads to.
    Command(u16, Page),
    /// The position that a death leads to.
    Sequel(Page),
}

/// The decisions of one encounter of one pack, and the values of its formulas.
#[derive(Debug, Default)]
pub(crate) struct Playbook {
    pages: FxHashMap<Position, Page>,
    nodes: Vec<Node>,
    casts: Catalogue<Cast>,
    pub doubts: Catalogue<Doubt>,
    commands: Catalogue<Command>,
    /// The position on the board, unless its cast has changed.
    position: Option<Position>,
    /// Its page, unless that has to be looked up or the book is closed.
    here: Option<Page>,
    /// The position with which every battle starts, if one does.
    opening: Option<Position>,
    pub ledger: Ledger,
    /// A battle takes these while it has the book.
    pub values: Values,
}

impl Playbook {
    /// Turns to the position with which every battle starts.
    #[inline]
    pub fn rewind(&mut self, world: &World<'_>) {
        if self.opening.is_none() && !self.pages.is_empty() {
            self.opening = self.describe(world);
        }
        self.position = self.opening;
    }

    /// Whether to use it for the battle at hand. If so, it must be closed once that is over.
    pub fn open(&mut self, world: &World<'_>) -> bool {
        let is_open = self.ledger.allows_another_battle() && Position::can_describe(world);
        self.position = self.position.filter(|_| is_open);
        is_open
    }

    /// Forgets the position.
    #[inline(always)]
    pub fn close(&mut self) {
        (self.position, self.here) = (None, None);
    }

    /// Follows the position. It keeps its page only through the move of a command, and through deaths.
    #[inline(always)]
    pub fn see(&mut self, event: Event) {
        match event {
            Event::Moved { unit, to, forced, .. } => {
                self.position.iter_mut().for_each(|position| position.put(unit, Some(to)));
                self.here = self.here.filter(|_| !forced);
            }
            Event::Died { unit } => {
                self.position.iter_mut().for_each(|position| position.put(unit, None));
                self.here = self.here.and_then(|page| self.sequel(page, unit));
            }
            Event::Appeared { .. }
            | Event::AiChanged { .. }
            | Event::StatusApplied { .. }
            | Event::StatusEnded { .. }
            | Event::StatChanged { stat: StatId::MOVE, .. } => (self.position, self.here) = (None, None),
            _ => {}
        }
    }

    /// The page of the position, which the death of a unit on an earlier page has just led to.
    #[inline(always)]
    fn sequel(&mut self, earlier: Page, dead: Slot) -> Option<Page> {
        let link = Page(earlier.0 - 1 - dead.0);
        if let Node::Sequel(page) = self.node(link) { Some(page) } else { self.add_sequel(link) }
    }

    #[cold]
    fn add_sequel(&mut self, link: Page) -> Option<Page> {
        let page = self.page_of(self.position.filter(|_| self.can_learn())?);
        self.nodes[link.0 as usize] = Node::Sequel(page);
        Some(page)
    }

    /// The start of a unit's tree, if the position is in the book.
    #[inline(always)]
    pub fn root(&mut self, world: &World<'_>, me: Slot) -> Option<Page> {
        if self.here.is_none() {
            self.here = self.look_up(world);
        }
        Some(self.here?.turned(me.index()))
    }

    #[inline(never)]
    fn look_up(&mut self, world: &World<'_>) -> Option<Page> {
        if self.position.is_none() {
            self.position = self.describe(world);
        }
        self.pages.get(self.position.as_ref()?).copied()
    }

    fn describe(&mut self, world: &World<'_>) -> Option<Position> {
        Some(Position::of(world, self.casts.number(Cast::of(world)?)?))
    }

    #[inline(always)]
    pub fn node(&self, page: Page) -> Node {
        self.nodes[page.0 as usize]
    }

    #[inline(always)]
    pub fn note_answer(&mut self, page: Page, answer: usize) {
        if let Node::Doubt(.., last) = &mut self.nodes[page.0 as usize] {
            *last = answer as u8;
        }
    }

    /// A node's command, which the unit is about to carry out.
    #[inline(always)]
    pub fn follow(&mut self, command: u16, next: Page) -> Command {
        self.here = Some(next);
        // Reading the page now has it in the cache by the next turn.
        std::hint::black_box(self.node(next) == Node::Blank);
        self.commands[command]
    }

    /// Notes that a unit must think for itself.
    pub fn miss(&mut self) {
        self.ledger.misses += 1;
        self.here = None;
    }

    pub fn can_learn(&self) -> bool {
        self.position.is_some() && self.bytes() < PLAYBOOK_BYTES
    }

    fn bytes(&self) -> usize {
        let trees = self.pages.len() * size_of::<(Position, Page)>() + self.nodes.len() * size_of::<Node>();
        trees + self.casts.bytes() + self.doubts.bytes() + self.commands.bytes() + self.values.bytes()
    }

    /// Adds the way through `forks` to a unit's tree. It ends in the command, which is then followed, or else in thought.
    pub fn learn(&mut self, me: Slot, forks: &[Fork], command: Option<Command>) -> Option<Command> {
        let mut position = self.position?;
        let mut page = self.page_of(position).turned(me.index());
        for &Fork { doubt, answer, answers } in forks {
            let doubt = self.doubts.number(doubt)?;
            let first = if let Node::Doubt(known, first, _) = self.node(page) {
                debug_assert_eq!(known, doubt, "the same answers lead to the same doubt");
                first
            } else {
                self.add_blanks(answers)
            };
            self.nodes[page.0 as usize] = Node::Doubt(doubt, first, answer as u8);
            page = first.turned(answer);
        }
        self.nodes[page.0 as usize] = Node::Think;
        position.put(me, Some(command?.to));
        let (command, next) = (self.commands.number(command?)?, self.page_of(position));
        self.nodes[page.0 as usize] = Node::Command(command, next);
        Some(self.follow(command, next))
    }

    /// A new position is added.
    fn page_of(&mut self, position: Position) -> Page {
        self.pages.get(&position).copied().unwrap_or_else(|| {
            let page = self.add_blanks(2 * position.slots()).turned(position.slots());
            self.pages.insert(position, page);
            page
        })
    }

    fn add_blanks(&mut self, count: usize) -> Page {
        let first = self.nodes.len();
        self.nodes.resize(first + count, Node::Blank);
        Page(first as u32)
    }
}
