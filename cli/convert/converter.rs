//! Turns the files of one output into its JSON.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use encoding_rs::Encoding;
use rayon::prelude::*;
use tiltyard_sim::fault::{ContentPath, Fault};

use super::layout::{self, Document, Mistake};
use super::maps::{self, Mapping};
use super::plan::{Job, Output, Reading};
use super::{Args, Outcome, Render};
use crate::diagnostics::{Diagnostic, Source};
use crate::limits::MAX_FILE_BYTES;
use crate::schema_check::Schema;
use crate::{files, paths};

/// Writes one file's result as it stands so many levels inside other JSON.
type Json<'a> = &'a dyn Fn(usize, &mut dyn Write) -> io::Result<()>;

pub struct Converter {
    encoding: Option<&'static Encoding>,
    schema: Option<Schema>,
    mapping: Option<Mapping>,
    /// Whether the result is the layout that reads each file, in place of the file's content.
    print_layout: bool,
}

impl Converter {
    pub fn new(args: &Args) -> Result<Self> {
        Ok(Self {
            encoding: args.encoding,
            schema: args.schema.as_deref().map(Schema::load).transpose()?,
            mapping: args.terrain.as_deref().map(Mapping::read).transpose()?,
            print_layout: args.print_layout,
        })
    }

    /// Converts an output's files, and hands the JSON to `take` if all are sound.
    pub fn convert<T>(&self, output: &Output, take: impl FnOnce(Render) -> Outcome<T>) -> Outcome<T> {
        if let ([job], false) = (&output.jobs[..], output.keyed) {
            return self.with_json(job, |json| take(&|out| json(0, out).and_then(|()| out.write_all(b"\n"))));
        }
        let member = |job: &Job| {
            self.with_json(job, |json| {
                let mut member = format!("  {}: ", serde_json::Value::from(job.key())).into_bytes();
                json(1, &mut member)?;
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

    fn with_json<T>(&self, job: &Job, take: impl FnOnce(Json) -> Outcome<T>) -> Outcome<T> {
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
        Ok(files::read_as(path, self.encoding, MAX_FILE_BYTES)?.map(|source| {
            // Excel for Mac still ends lines with a carriage return alone.
            let has_returns_only = !source.text.contains('\n') && source.text.contains('\r');
            if has_returns_only { Source::new(path, source.text.replace('\r', "\n")) } else { source }
        }))
    }

    fn with_inferred<T>(&self, source: &Arc<Source>, take: impl FnOnce(Json) -> Outcome<T>) -> Outcome<T> {
        let mut inferred = match layout::infer(&source.text, paths::has_extension(&source.path, &["csv", "tsv"])) {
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
        self.deliver(source, &Document::from_json(&inferred.to_json()), take)
    }

    fn with_text<T>(
        &self,
        source: &Arc<Source>,
        program: &layout::Program,
        take: impl FnOnce(Json) -> Outcome<T>,
    ) -> Outcome<T> {
        let name = source.path.file_stem().unwrap_or_default().to_string_lossy();
        if self.schema.is_none()
            && let Some(parts) = program.read_in_parts(&source.text, &name)
        {
            return take(&|depth, out| parts.write(depth, out));
        }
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
        take: impl FnOnce(Json) -> Outcome<T>,
    ) -> Outcome<T> {
        if let Some(schema) = &self.schema {
            let mut json = Vec::new();
            document.write(0, &mut json)?;
            let faults = schema.faults(String::from_utf8(json)?, &ContentPath::default());
            if !faults.is_empty() {
                return Ok(Err(against_schema(source, document, faults)));
            }
        }
        take(&|depth, out| document.write(depth, out))
    }

    fn with_map<T>(&self, source: &Arc<Source>, take: impl FnOnce(Json) -> Outcome<T>) -> Outcome<T> {
        anyhow::ensure!(!self.print_layout, "{} is a map, which needs no layout", source.name());
        match maps::convert(source, self.mapping.as_ref()) {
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
fn against_schema(source: &Arc<Source>, document: &Document, faults: Vec<Fault>) -> Vec<Diagnostic> {
    let places = document.locate(faults.iter().map(|fault| &fault.path.0[..]));
    let diagnostic = |(fault, at): (Fault, usize)| {
        let word = source.text[at..].find(|letter: char| letter.is_whitespace() || ",;|".contains(letter));
        let place = source.at(at..word.map_or(source.text.len(), |length| at + length));
        Diagnostic::error(fault.code, place, fault.message).help(fault.help)
    };
    faults.into_iter().zip(places).map(diagnostic).collect()
}
