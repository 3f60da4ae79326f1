//! Words, and the tables that formulas look them up in.

use indexmap::IndexMap;

use super::context::Context;
use super::formulas::Resolver;
use super::{Compiler, rules};
use crate::content::{self, Cell};
use crate::fault::{ContentPath, Part};
use crate::formula::Expr;
use crate::formula::syntax::{Name, Node, Span};
use crate::ids::Id;

impl<'c> Compiler<'c> {
    pub(super) fn check_table(&mut self, rows: &'c IndexMap<String, Cell>, path: &ContentPath) {
        for (word, cell) in rows {
            if self.words.find(word).is_none() {
                self.unknown("word", word, &path.key(word), Part::Key, self.suggest_word(word));
            }
            match cell {
                Cell::Row(rows) => self.check_table(rows, &path.key(word)),
                Cell::Value(source) => {
                    drop(self.resolver(path.clone()).inline(path.key(word), source, 0..0, Context::TRIAL))
                }
            }
        }
    }

    pub(super) fn suggest_word(&self, word: &str) -> Option<String> {
        self.suggest(word, self.words.iter())
            .or(Some("words are movement types, or are declared in `rules.traits`".to_owned()))
    }

    /// The number that stands for a word.
    pub(super) fn word(&self, word: &str) -> Option<i64> {
        self.words.find(word).map(|word| word.index() as i64 + 1)
    }
}

impl<'c> Resolver<'_, 'c> {
    pub(super) fn word(&mut self, word: &str, span: &Span) -> Expr {
        match self.compiler.word(word) {
            Some(number) => Expr::Number(number as f64),
            None => {
                self.fault("unknown-name", span, format!("there is no word `{word}`"), self.compiler.suggest_word(word))
            }
        }
    }

    pub(super) fn lookup(&mut self, name: &Name<'_>, keys: &[Node<'_>], context: Context<'c>) -> Expr {
        let tables = &self.compiler.content.rules.tables;
        let Some(rows) = tables.get(name.text) else {
            let help = self.compiler.suggest(name.text, tables.keys().map(String::as_str));
            return self.fault("unknown-name", &name.span, format!("there is no table `{}`", name.text), help);
        };
        let keys = Vec::from_iter(keys.iter().map(|key| self.node(key, context)));
        let path = rules::path("tables").key(name.text);
        self.cases(rows, &path, &keys, &name.span, context).unwrap_or_else(|| {
            let message = format!("the table `{}` does not have {} levels of keys throughout", name.text, keys.len());
            self.fault("bad-formula", &name.span, message, None)
        })
    }

    fn cases(
        &mut self,
        rows: &IndexMap<String, Cell>,
        path: &ContentPath,
        keys: &[Expr],
        span: &Span,
        context: Context<'c>,
    ) -> Option<Expr> {
        let (key, inner_keys) = keys.split_first()?;
        if key.any(&mut |_| !self.spend(1, span)) || !self.spend(rows.len(), span) {
            return Some(Expr::Number(1.0));
        }
        let mut cases = Vec::new();
        for (word, cell) in rows {
            let can_match = |&number: &i64| key.constant().is_none_or(|key| key == number as f64);
            let Some(number) = self.compiler.word(word).filter(can_match) else { continue };
            let value = match cell {
                Cell::Row(rows) => self.cases(rows, &path.key(word), inner_keys, span, context)?,
                Cell::Value(_) if !inner_keys.is_empty() => return None,
                Cell::Value(content::Formula::Number(number)) => Expr::Number(*number),
                Cell::Value(source) => self.inline(path.key(word), source, span.clone(), context),
            };
            cases.push((number, value));
        }
        Some(Expr::lookup(key.clone(), cases))
    }
}
