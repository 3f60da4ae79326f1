//! Turns the files of one output into its JSON.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use encoding_rs::Encoding;
use tiltyard_sim::fault::{ContentPath, Fault};

use super::layout::{self, Document, Mistake};
use super::maps::{self, Mapping};
use super::plan::{Job, Output, Reading};
use super::room::{MAX_JSON_BYTES, Room};
use super::share::{Share, convert_each, fits, not_now};
use super::{Args, Outcome, Render};
use crate::diagnostics::{Diagnostic, Pile, Source};
use crate::limits::MAX_FILE_BYTES;
use crate::schema_check::Schema;
use crate::{files, paths};

/// A text is tried with a share of memory if that is this many times its size.
const GROWTH: u64 = 8;

/// Writes one file's result as it stands so many levels inside other JSON.
type Json<'a> = &'a dyn Fn(usize, &mut dyn Write) -> io::Result<()>;

pub struct Converter {
    encoding: Option<&'static Encoding>,
    schema: Option<Schema>,
    mapping: Option<Mapping>,
    bounds: Option<PathBuf>,
    /// Whether the result is the layout that reads each file, in place of the file's content.
    print_layout: bool,
}

impl Converter {
    pub fn new(args: &Args) -> Result<Self> {
        let load = |path: &Path| Schema::load_within(path, "", args.bounds.as_deref());
        Ok(Self {
            encoding: args.encoding,
            schema: args.schema.as_deref().map(load).transpose()?,
            mapping: args.terrain.as_deref().map(Mapping::read).transpose()?,
            bounds: args.bounds.clone(),
            print_layout: args.print_layout,
        })
    }

    /// Converts an output's files, and hands the JSON to `take` if all are sound.
    pub fn convert<T>(&self, output: &Output, share: Share, take: impl FnOnce(Render) -> Outcome<T>) -> Outcome<T> {
        // A stale result is read, to show where it differs.
        if !output.path.iter().all(|old| fits(old, share, 1)) {
            return not_now();
        }
        if let ([job], false) = (&output.jobs[..], output.keyed) {
            return self.with_json(job, share, |json| take(&|out| json(0, out).and_then(|()| out.write_all(b"\n"))));
        }
        let (room, mut members, mut faults) = (Room::new(MAX_JSON_BYTES), Vec::new(), Pile::default());
        let hold = |job: &Job, share| self.with_json(job, share, |json| Ok(Ok(room.hold(|out| json(1, out)))));
        convert_each(&output.jobs, hold, |_, member| {
            member.map(|member| member.map_or_else(|found| faults.add(found), |member| members.push(member)))
        })?;
        if members.len() < output.jobs.len() {
            return Ok(Err(faults.into_vec()));
        }
        take(&|out| {
            for (index, (job, member)) in output.jobs.iter().zip(&members).enumerate() {
                write!(out, "{}\n  {}: ", if index == 0 { '{' } else { ',' }, serde_json::Value::from(job.key()))?;
                match member {
                    Some(json) => out.write_all(json)?,
                    None => self.convert_again(job, out)?,
                }
            }
            out.write_all(b"\n}\n")
        })
    }

    /// Writes a member that there was no room to hold.
    fn convert_again(&self, job: &Job, out: &mut dyn Write) -> io::Result<()> {
        let written = self.with_json(job, None, |json| Ok(Ok(json(1, out)))).map_err(io::Error::other)?;
        written.map_err(|_| io::Error::other(format!("{} changed while it was converted", job.path.display())))?
    }

    fn with_json<T>(&self, job: &Job, share: Share, take: impl FnOnce(Json) -> Outcome<T>) -> Outcome<T> {
        if !fits(&job.path, share, GROWTH) {
            return not_now();
        }
        let source = match files::read_as(&job.path, self.encoding, MAX_FILE_BYTES)? {
            Ok(source) => files::with_line_feeds(source),
            Err(diagnostic) => return Ok(Err(vec![diagnostic])),
        };
        match job.reading {
            Reading::Guess if maps::is_map(&source) => match share {
                Some(_) => not_now(),
                None => self.with_map(&source, take),
            },
            _ if let Some(mistake) = layout::overlong_line(&source.text) => Ok(Err(placed(&source, vec![mistake]))),
            Reading::Layout(layout) => self.with_text(&source, &layout.program, share, take),
            Reading::Guess => self.with_inferred(&source, share, take),
        }
    }

    fn with_inferred<T>(
        &self,
        source: &Arc<Source>,
        share: Share,
        take: impl FnOnce(Json) -> Outcome<T>,
    ) -> Outcome<T> {
        let mut inferred = match layout::infer(&source.text, paths::has_extension(&source.path, &["csv", "tsv"])) {
            Ok(inferred) => inferred,
            Err(mistake) => return Ok(Err(placed(source, vec![mistake]))),
        };
        let program = layout::compile(&inferred)?;
        if !self.print_layout {
            return self.with_text(source, &program, share, take);
        }
        // A layout that does not quite read the file is the one most in need of editing.
        if let Ok(document) = program.read(&source.text, "", false) {
            layout::spell_out(&mut inferred, &document);
        }
        take(&|depth, out| Document::from_json(&inferred.to_json()).write(depth, out))
    }

    fn with_text<T>(
        &self,
        source: &Arc<Source>,
        program: &layout::Program,
        share: Share,
        take: impl FnOnce(Json) -> Outcome<T>,
    ) -> Outcome<T> {
        let name = source.path.file_stem().unwrap_or_default().to_string_lossy();
        let deliver = |json: Json| self.deliver(json, share, take);
        if let Some(room) = share {
            let document = program.read_within(&source.text, &name, room);
            let delivered = document.and_then(|all| deliver(&|depth, out| all.write(depth, out)).ok());
            return delivered.unwrap_or_else(not_now);
        }
        let delivered = match program.read_in_parts(&source.text, &name) {
            Some(parts) => parts.map(|parts| deliver(&|depth, out| parts.write(depth, out))),
            None => program.read(&source.text, &name, false).map(|all| deliver(&|depth, out| all.write(depth, out))),
        };
        let faults = match delivered {
            Ok(Ok(outcome)) => return outcome,
            Ok(Err(faults)) => faults,
            Err(mistakes) => return Ok(Err(placed(source, mistakes))),
        };
        // Places take time and memory, so they wait for a fault that needs one.
        let needs_places = faults.iter().any(|fault| fault.code != "too-large");
        let document = needs_places.then(|| program.read(&source.text, &name, true).ok()).flatten();
        Ok(Err(against_schema(source, document.as_ref(), faults)))
    }

    /// Hands the JSON on, unless it breaks the schema.
    fn deliver<T>(
        &self,
        json: Json,
        share: Share,
        take: impl FnOnce(Json) -> Outcome<T>,
    ) -> Result<Outcome<T>, Vec<Fault>> {
        let Some(schema) = &self.schema else { return Ok(take(json)) };
        let root = ContentPath::default();
        let Some(bytes) = Room::new(share.unwrap_or(MAX_JSON_BYTES)).hold(|out| json(0, out)) else {
            let message = format!("the result passes the limit of {} MiB for a schema's check", MAX_JSON_BYTES >> 20);
            return Err(vec![Fault::error("too-large", &root, message).help("split the file".to_owned())]);
        };
        let faults = schema.faults(String::from_utf8(bytes).expect("JSON is text"), &root);
        if faults.is_empty() { Ok(take(json)) } else { Err(faults) }
    }

    fn with_map<T>(&self, source: &Arc<Source>, take: impl FnOnce(Json) -> Outcome<T>) -> Outcome<T> {
        anyhow::ensure!(!self.print_layout, "{} is a map, which needs no layout", source.name());
        let document = match maps::convert(source, self.mapping.as_ref(), self.bounds.as_deref()) {
            Ok(document) => document,
            Err(diagnostics) => return Ok(Err(diagnostics)),
        };
        let delivered = self.deliver(&|depth, out| document.write(depth, out), None, take);
        delivered.unwrap_or_else(|faults| Ok(Err(against_schema(source, None, faults))))
    }
}

fn placed(source: &Arc<Source>, mistakes: Vec<Mistake>) -> Vec<Diagnostic> {
    let diagnostic = |mistake: Mistake| Diagnostic {
        related: mistake.first.map(|first| (source.at(first), "first given here".to_owned())).into_iter().collect(),
        ..Diagnostic::error(mistake.code, source.at(mistake.span), mistake.message).help(mistake.help)
    };
    mistakes.into_iter().map(diagnostic).collect()
}

/// Faults in the result, each at the offset in the text that its value came from, if a `document` has that.
fn against_schema(source: &Arc<Source>, document: Option<&Document>, faults: Vec<Fault>) -> Vec<Diagnostic> {
    let places = document.map(|document| document.locate(faults.iter().map(|fault| &fault.path.0[..])));
    let diagnostic = |(fault, at): (Fault, usize)| {
        let word = source.text[at..].find(|letter: char| letter.is_whitespace() || ",;|".contains(letter));
        let place = source.at(at..word.map_or(source.text.len(), |length| at + length));
        Diagnostic::error(fault.code, place, fault.message).help(fault.help)
    };
    faults.into_iter().zip(places.into_iter().flatten().chain(std::iter::repeat(0))).map(diagnostic).collect()
}
