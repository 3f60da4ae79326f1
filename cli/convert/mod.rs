//! Legacy text and map files to JSON.

pub mod layout;
mod layouts;
pub mod maps;
mod plan;
mod store;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use encoding_rs::Encoding;
use rayon::prelude::*;
use tiltyard_sim::fault::Fault;

use self::layout::{Document, Mistake};
pub use self::layouts::LayoutFile;
pub use self::plan::{Job, Output, Plan, Reading};
pub use self::store::{Policy, Stored, store};
use crate::diagnostics::{Diagnostic, Source};
use crate::files;
use crate::schema_check::Schema;

/// The outer error is a command that cannot run; the inner one is content that is at fault.
pub type Outcome<T> = Result<Result<T, Vec<Diagnostic>>>;

/// Writes a finished result. It may be called more than once.
pub type Render<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub struct Converter {
    pub encoding: &'static Encoding,
    pub schema: Option<Schema>,
    pub maps: maps::Converter,
    /// Whether the result is the layout that reads each file, in place of the file's content.
    pub print_layout: bool,
}

impl Converter {
    /// Converts an output's files, and hands the JSON to `take` if all are sound.
    pub fn convert<T>(&self, output: &Output, take: impl FnOnce(Render) -> Outcome<T>) -> Outcome<T> {
        if let ([job], false) = (&output.jobs[..], output.keyed) {
            return self.with_document(job, |document| {
                take(&|out| document.write(0, out).and_then(|()| out.write_all(b"\n")))
            });
        }
        let member = |job: &Job| {
            self.with_document(job, |document| {
                let mut member = format!("  {}: ", serde_json::Value::from(job.key())).into_bytes();
                document.write(1, &mut member)?;
                Ok(Ok(member))
            })
        };
        let (mut members, mut diagnostics) = (Vec::new(), Vec::new());
        for member in output.jobs.par_iter().map(member).collect::<Result<Vec<_>>>()? {
            member.map_or_else(|faults| diagnostics.extend(faults), |member| members.push(member));
        }
        if !diagnostics.is_empty() {
            return Ok(Err(diagnostics));
        }
        take(&|out| {
            for (index, member) in members.iter().enumerate() {
                out.write_all(if index == 0 { b"{\n" } else { b",\n" })?;
                out.write_all(member)?;
            }
            out.write_all(b"\n}\n")
        })
    }

    fn with_document<T>(&self, job: &Job, take: impl FnOnce(&Document) -> Outcome<T>) -> Outcome<T> {
        let source = match self.read(&job.path)? {
            Ok(source) => source,
            Err(diagnostic) => return Ok(Err(vec![diagnostic])),
        };
        match job.reading {
            Reading::Layout(layout) => self.with_text(&source, &layout.program, take),
            Reading::Guess if maps::is_map(&source) => self.with_map(&source, take),
            Reading::Guess => self.with_inferred(&source, take),
        }
    }

    fn read(&self, path: &Path) -> Result<Result<Arc<Source>, Diagnostic>> {
        let hint = "if it is in another encoding, name that, as in --encoding windows-1252 or --encoding utf-16le";
        let source = match files::read_as(path, self.encoding)? {
            Ok(source) => source,
            Err(bad) if bad.code == "bad-encoding" => return Ok(Err(bad.help(hint.to_owned()))),
            Err(other) => return Ok(Err(other)),
        };
        let bytes = source.text.as_bytes();
        if let Some(at) = memchr::memchr(0, bytes) {
            let message = "this is a zero byte, which text does not have";
            return Ok(Err(Diagnostic::error("bad-encoding", source.at(at..at + 1), message).help(hint.to_owned())));
        }
        // Excel for Mac still ends lines with a carriage return alone.
        if memchr::memchr(b'\n', bytes).is_none() && memchr::memchr(b'\r', bytes).is_some() {
            return Ok(Ok(Source::new(path, source.text.replace('\r', "\n"))));
        }
        Ok(Ok(source))
    }

    fn with_inferred<T>(&self, source: &Arc<Source>, take: impl FnOnce(&Document) -> Outcome<T>) -> Outcome<T> {
        let mut inferred = match layout::infer(&source.text, plan::has_extension(&source.path, &["csv", "tsv"])) {
            Ok(inferred) => inferred,
            Err(mistake) => return Ok(Err(placed(source, vec![mistake]))),
        };
        let program = layout::compile(&inferred)?;
        if !self.print_layout {
            return self.with_text(source, &program, take);
        }
        // A layout that does not quite read the file is the one most in need of editing.
        if let Ok(document) = program.read(&source.text, "", false) {
            layout::spell_out(&mut inferred, &document);
        }
        take(&Document::from_json(&inferred.to_json()))
    }

    fn with_text<T>(
        &self,
        source: &Arc<Source>,
        program: &layout::Program,
        take: impl FnOnce(&Document) -> Outcome<T>,
    ) -> Outcome<T> {
        let name = source.path.file_stem().unwrap_or_default().to_string_lossy();
        let document = match program.read(&source.text, &name, self.schema.is_some()) {
            Ok(document) => document,
            Err(mistakes) => return Ok(Err(placed(source, mistakes))),
        };
        self.deliver(source, &document, take)
    }

    /// Hands the document on, unless it breaks the schema.
    fn deliver<T>(
        &self,
        source: &Arc<Source>,
        document: &Document,
        take: impl FnOnce(&Document) -> Outcome<T>,
    ) -> Outcome<T> {
        let Some(schema) = &self.schema else { return take(document) };
        let mut json = Vec::new();
        document.write(0, &mut json)?;
        let value = serde_json::from_slice(&json).with_context(|| format!("cannot validate {}", source.name()))?;
        let faults = schema.faults(&value);
        let places = document.locate(faults.iter().map(|fault| &fault.path.0[..]));
        if faults.is_empty() { take(document) } else { Ok(Err(against_schema(source, faults, places))) }
    }

    fn with_map<T>(&self, source: &Arc<Source>, take: impl FnOnce(&Document) -> Outcome<T>) -> Outcome<T> {
        anyhow::ensure!(!self.print_layout, "{} is a map, which needs no layout", source.name());
        match self.maps.convert(source) {
            Ok(document) => self.deliver(source, &document, take),
            Err(diagnostics) => Ok(Err(diagnostics)),
        }
    }
}

fn placed(source: &Arc<Source>, mistakes: Vec<Mistake>) -> Vec<Diagnostic> {
    let diagnostic = |mistake: Mistake| Diagnostic {
        related: mistake.first.map(|first| (source.at(first), "first given here".to_owned())).into_iter().collect(),
        ..Diagnostic::error(mistake.code, source.at(mistake.span), mistake.message).help(mistake.help)
    };
    mistakes.into_iter().map(diagnostic).collect()
}

/// Faults in the result, each at the offset in the text that its value came from.
fn against_schema(
    source: &Arc<Source>,
    faults: Vec<Fault>,
    places: impl IntoIterator<Item = usize>,
) -> Vec<Diagnostic> {
    let diagnostic = |(fault, at): (Fault, usize)| {
        let word = source.text[at..].find(|letter: char| letter.is_whitespace() || ",;|".contains(letter));
        let place = source.at(at..word.map_or(source.text.len(), |length| at + length));
        Diagnostic::error(fault.code, place, fault.message).help(fault.help)
    };
    faults.into_iter().zip(places).map(diagnostic).collect()
}
