//! Finds the calls that look a line up.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::Uses;
use super::lexer::{self, Kind, Token, Tongue};
use crate::diagnostics::{Diagnostic, Location, Source};
use crate::translations::job::Job;
use crate::translations::limits::MAX_FILE_BYTES;
use crate::translations::syntax::listed;
use crate::{files, paths};

/// How many tokens are read in search of a call's end.
const LONGEST_CALL: usize = 500;

/// A line that is asked for, or why it cannot be known.
type Call = Result<(String, Location), Diagnostic>;

pub fn add(job: &Job, uses: &mut Uses) -> Result<()> {
    let settings = &job.settings;
    let names: Vec<&str> =
        if settings.calls.is_empty() { vec!["text"] } else { settings.calls.iter().map(String::as_str).collect() };
    let mut paths = Vec::new();
    for folder in &settings.code {
        let found = job.find(folder, folder, |path| Tongue::of(path).is_some())?;
        ensure!(
            !found.is_empty(),
            "{} has no Processing, Java, C#, GDScript, Lua, JavaScript, Python or Rust",
            folder.display()
        );
        paths.extend(found);
    }
    let words: Vec<Vec<&str>> =
        names.iter().map(|name| name.split(['.', ':', '!']).filter(|word| !word.is_empty()).collect()).collect();
    let calls: Vec<Vec<Call>> = paths.par_iter().map(|path| in_file(path, &words)).collect::<Result<_>>()?;
    let calls: Vec<_> = calls.into_iter().flatten().collect();
    if calls.is_empty() {
        uses.notes.push(format!("the code has no call of {}; name the game's own with --call", listed(&names)));
    }
    uses.is_complete = !calls.is_empty() && calls.iter().all(Result::is_ok);
    for call in calls {
        match call {
            Ok((key, at)) => uses.add(key, None, at),
            Err(fault) => uses.faults.push(fault),
        }
    }
    Ok(())
}

fn in_file(path: &Path, names: &[Vec<&str>]) -> Result<Vec<Call>> {
    let Some(tongue) = Tongue::of(path) else { return Ok(Vec::new()) };
    let (source, fault) = match files::read_within(path, MAX_FILE_BYTES)? {
        Ok(source) => (source, None),
        Err(fault) if fault.code == "bad-encoding" => (Arc::clone(&fault.at.source), Some(fault)),
        Err(fault) => return Ok(vec![Err(fault)]),
    };
    if !names.iter().filter_map(|name| name.last()).any(|last| source.text.contains(last)) {
        return Ok(Vec::new());
    }
    let source = files::with_line_feeds(source);
    let tokens = lexer::tokens(&source.text, tongue);
    let is_sketch = paths::has_extension(path, &["pde"]) || source.text.contains("processing.core");
    let reader = Reader { source: &source, tokens: &tokens, tongue, is_sketch };
    let calls = (0..tokens.len())
        .filter(|&at| names.iter().any(|name| reader.is_named(at, name)))
        .filter_map(|at| reader.call(at));
    // Bytes of another encoding matter only within a line.
    let checked = calls.map(|call| match (call, &fault) {
        (Ok((key, at)), Some(fault)) if key.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Diagnostic { at, ..fault.clone() })
        }
        (call, _) => call,
    });
    Ok(checked.collect())
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    tokens: &'a [Token<'a>],
    tongue: Tongue,
    /// Processing has a `text` of its own, which draws.
    is_sketch: bool,
}

impl Reader<'_> {
    fn kind(&self, at: usize) -> &Kind<'_> {
        self.tokens.get(at).map_or(&Kind::Other, |token| &token.kind)
    }

    fn place(&self, first: usize, last: usize) -> Location {
        self.source.at(self.tokens[first].span.start..self.tokens[last].span.end)
    }

    /// The words that lead up to the one at `at`, from it backwards, with their places: `Lang.text`.
    fn path(&self, at: usize) -> impl Iterator<Item = (usize, &str)> {
        let outer = |&at: &usize| {
            let joints =
                (0..at).rev().take(2).take_while(|&joint| matches!(self.kind(joint), Kind::Sign(b'.' | b':'))).count();
            at.checked_sub(joints + 1).filter(|_| joints > 0)
        };
        std::iter::successors(Some(at), outer)
            .map_while(|at| if let Kind::Word(word) = self.kind(at) { Some((at, *word)) } else { None })
    }

    fn is_named(&self, at: usize, name: &[&str]) -> bool {
        !name.is_empty() && self.path(at).map(|(_, word)| word).take(name.len()).eq(name.iter().rev().copied())
    }

    /// The call whose name ends at `name`, unless that is a definition or no call.
    fn call(&self, name: usize) -> Option<Call> {
        let open = name + 1 + usize::from(self.tongue == Tongue::Rust && *self.kind(name + 1) == Kind::Sign(b'!'));
        match self.kind(open) {
            Kind::Text(key) if self.tongue == Tongue::Lua => return Some(Ok((key.clone(), self.place(open, open)))),
            Kind::Sign(b'(') if *self.kind(open + 1) != Kind::Sign(b')') => {}
            _ => return None,
        }
        let (close, commas) = self.extent(open);
        if self.is_definition(name, open, close) || self.is_drawing(name, commas) {
            return None;
        }
        let is_labelled =
            matches!([self.kind(open + 1), self.kind(open + 2)], [Kind::Word(_), Kind::Sign(b':' | b'=')]);
        // GDScript's `&"name"` and Rust's `&"line"` are literals too.
        let first = open + 1 + if is_labelled { 2 } else { usize::from(*self.kind(open + 1) == Kind::Sign(b'&')) };
        Some(self.literal(first).map(|(key, last)| (key, self.place(first, last))).ok_or_else(|| {
            let message = "this line is built at run time, so it is unverifiable";
            let help = "look up a whole line with placeholders, or name the data that it comes from with --field";
            Diagnostic::warning("unverifiable-call", self.place(name, close), message).help(help.to_owned())
        }))
    }

    /// Processing's `text(words, x, y)`, as opposed to a class's `Lang.text`.
    fn is_drawing(&self, name: usize, commas: usize) -> bool {
        let is_static = self.path(name).nth(1).is_some_and(|(_, owner)| owner.starts_with(char::is_uppercase));
        self.is_sketch && commas >= 2 && *self.kind(name) == Kind::Word("text") && !is_static
    }

    /// The closing bracket, and the commas between the arguments.
    fn extent(&self, open: usize) -> (usize, usize) {
        let (mut depth, mut commas) = (0, 0);
        for (at, token) in self.tokens.iter().enumerate().skip(open).take(LONGEST_CALL) {
            match token.kind {
                Kind::Sign(b'(' | b'[' | b'{') => depth += 1,
                Kind::Sign(b')' | b']' | b'}') if depth == 1 => return (at, commas),
                Kind::Sign(b')' | b']' | b'}') => depth -= 1,
                Kind::Sign(b',') if depth == 1 => commas += 1,
                _ => {}
            }
        }
        (open, commas)
    }

    fn is_definition(&self, name: usize, open: usize, close: usize) -> bool {
        let before = self.path(name).last().and_then(|(first, _)| first.checked_sub(1)).map(|at| self.kind(at));
        match (self.tongue, self.kind(open + 1), self.kind(open + 2)) {
            (Tongue::Python | Tongue::GdScript | Tongue::Rust | Tongue::Lua | Tongue::JavaScript, ..)
                if matches!(before, Some(Kind::Word("def" | "func" | "fn" | "function"))) =>
            {
                true
            }
            (Tongue::Java | Tongue::CSharp, Kind::Word(first), Kind::Word(_)) => !["new", "await"].contains(first),
            (Tongue::JavaScript, Kind::Word(_), Kind::Sign(b':')) => true,
            (Tongue::JavaScript, Kind::Word(_), _) => *self.kind(close + 1) == Kind::Sign(b'{'),
            _ => false,
        }
    }

    /// The argument at `first` and its last token, if it is nothing but literals joined together.
    fn literal(&self, first: usize) -> Option<(String, usize)> {
        let joint: &[u8] = if self.tongue == Tongue::Lua { b".." } else { b"+" };
        let (mut key, mut at) = (String::new(), first);
        loop {
            let Kind::Text(part) = self.kind(at) else { return None };
            key += part;
            if matches!(self.kind(at + 1), Kind::Sign(b',' | b')')) {
                return Some((key, at));
            }
            let is_joined =
                joint.iter().enumerate().all(|(offset, &sign)| *self.kind(at + 1 + offset) == Kind::Sign(sign));
            at += 1 + if is_joined { joint.len() } else { 0 };
        }
    }
}
