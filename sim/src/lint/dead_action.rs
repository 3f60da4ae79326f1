//! Actions that follow one that cannot fail.

use rustc_hash::FxHashMap;

use crate::content::{Action, Content, Formula, Verb};
use crate::fault::{ContentPath, Fault};
use crate::limits::NESTING;

pub fn check(content: &Content) -> Vec<Fault> {
    let mut lists = Lists { content, first_certain: FxHashMap::default(), depth: 0 };
    let faults = content.ai.iter().filter_map(|(id, actions)| {
        let certain = lists.first_certain(id).filter(|certain| certain + 1 < actions.len())?;
        let message = match actions.len() - certain - 2 {
            0 => "this action is never tried".to_owned(),
            more => format!("this action and the {more} after it are never tried"),
        };
        let list = ContentPath::of("ai", id);
        let fault = Fault::warning("dead-action", &list.index(certain + 1), message);
        Some(fault.related(&list.index(certain).key("do"), "this one cannot fail"))
    });
    faults.collect()
}

struct Lists<'a> {
    content: &'a Content,
    first_certain: FxHashMap<&'a str, Option<usize>>,
    /// How many actions are being looked into. Only in a pack with errors can that pass the limit.
    depth: usize,
}

impl<'a> Lists<'a> {
    /// The first action of a list that cannot fail.
    fn first_certain(&mut self, id: &'a str) -> Option<usize> {
        if let Some(&known) = self.first_certain.get(id) {
            return known;
        }
        // A list that calls itself finds this.
        self.first_certain.insert(id, None);
        let found = self.content.ai.get(id)?.iter().position(|action| self.is_certain(action));
        self.first_certain.insert(id, found);
        found
    }

    fn is_certain(&mut self, action: &'a Action) -> bool {
        self.depth += 1;
        let is_certain = self.depth <= NESTING
            && is_surely_positive(action.when.as_ref())
            && match action.verb {
                Verb::EndTurn | Verb::Perform => true,
                Verb::List => action.list.as_ref().is_some_and(|list| self.first_certain(list).is_some()),
                Verb::Pick => {
                    let mut among = action.among.iter().flatten();
                    among.any(|action| is_surely_positive(action.weight.as_ref()) && self.is_certain(action))
                }
                _ => false,
            };
        self.depth -= 1;
        is_certain
    }
}

fn is_surely_positive(formula: Option<&Formula>) -> bool {
    match formula {
        None => true,
        Some(Formula::Number(number)) => *number > 0.0,
        Some(Formula::Text(text)) => text.trim().parse().is_ok_and(|number: u64| number > 0),
    }
}
