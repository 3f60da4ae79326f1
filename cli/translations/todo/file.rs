//! A translator's list of work, as JSON, PO or CSV.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tiltyard_sim::fault::{Part, Step};

use crate::diagnostics::{Diagnostic, Location, Source};
use crate::json::{self, Dialect, Spans};
use crate::output::write_pretty_json;
use crate::translations::edit::po::{field, header};
use crate::translations::formats::csv::Sheet;
use crate::translations::formats::{Format, SheetEncoding, State, po, split_context};
use crate::{files, paths};

/// The version of the layout.
const FORMAT: u32 = 1;

/// The header field that tells a list from a language's own PO file.
pub const PO_MARK: &str = "X-Tiltyard-Todo";

const COLUMNS: [&str; 9] = ["id", "source", "translation", "current", "reason", "hint", "used", "language", "format"];

/// Any of these decodes any sheet, so naming only one would have translators import the wrong letters.
const ENCODING_HELP: &str = "save it from the spreadsheet as \"CSV UTF-8\", or give the --encoding of the computer that saved it: \
    windows-1252 in Western Europe, windows-1250 in Central Europe, windows-1251 for Cyrillic";

const PO_CURRENT: &str = "#. current: ";

#[derive(Serialize, Deserialize)]
pub struct Todo {
    format: u32,
    pub language: String,
    pub lines: Vec<Task>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    pub id: String,
    pub source: String,
    /// For the translator to fill in.
    pub translation: String,
    /// What the language had when the list was made.
    pub current: String,
    pub reason: String,
    pub hint: String,
    pub used: Vec<String>,
    /// Its place in the list, if that was read from a file.
    #[serde(skip)]
    pub at: Option<Location>,
}

impl Task {
    /// The translation, with line breaks as a game has them and not as Windows does.
    pub fn text(&self) -> String {
        self.translation.replace("\r\n", "\n")
    }
}

pub fn format_of(path: &Path) -> Result<Format> {
    let is_workbook = paths::has_extension(path, &["xlsx", "xls", "ods", "numbers"]);
    ensure!(
        !is_workbook,
        "{} is a workbook; use a .csv, which a spreadsheet opens, and saves as \"CSV UTF-8\"",
        path.display()
    );
    let format = Format::of(path).or(has_tabs(path).then_some(Format::Csv));
    format.with_context(|| format!("{} must end in .json, .po or .csv", path.display()))
}

/// Excel's "Unicode Text" is a `.txt`.
fn has_tabs(path: &Path) -> bool {
    paths::has_extension(path, &["tsv", "txt"])
}

/// A spreadsheet would run a cell that starts like a formula, and reword one that looks like a number or a date.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches(' ')
        .starts_with(|first: char| "=+-@'\t\r\n＝＋－＠".contains(first) || first.is_ascii_digit())
}

fn guarded(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

fn unguarded(text: &str) -> String {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text).to_owned()
}

impl Todo {
    pub fn new(language: String, lines: Vec<Task>) -> Self {
        Self { format: FORMAT, language, lines }
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let format = format_of(path)?;
        let delimiter = if has_tabs(path) { b'\t' } else { b',' };
        files::write_atomically(path, |out| match format {
            Format::Json => write_pretty_json(out, self),
            Format::Po => self.write_po(out),
            Format::Csv => self.write_csv(out, delimiter),
        })
    }

    fn write_po(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", header(&self.language, &format!("{PO_MARK}: {FORMAT}\n")))?;
        for task in &self.lines {
            writeln!(out, "\n#. {}", task.reason)?;
            task.hint
                .split(['\n', '\r'])
                .filter(|line| !line.is_empty())
                .try_for_each(|line| writeln!(out, "#. hint: {line}"))?;
            if !task.current.is_empty() {
                writeln!(out, "{PO_CURRENT}{}", serde_json::Value::from(task.current.as_str()))?;
            }
            task.used.iter().try_for_each(|place| writeln!(out, "#: {}", place.replace(char::is_control, " ")))?;
            if task.id != task.source {
                writeln!(out, "{}", field("msgctxt", &task.id))?;
            }
            writeln!(out, "{}\nmsgstr \"\"", field("msgid", &task.source))?;
        }
        Ok(())
    }

    fn write_csv(&self, out: &mut dyn Write, delimiter: u8) -> io::Result<()> {
        // Without the mark, Excel takes UTF-8 for the system's code page.
        write!(out, "\u{feff}")?;
        let mut sheet =
            csv::WriterBuilder::new().delimiter(delimiter).quote_style(csv::QuoteStyle::Always).from_writer(out);
        sheet.write_record(COLUMNS)?;
        for Task { id, source, translation, current, reason, hint, used, .. } in &self.lines {
            for text in [id, source, translation, current, reason, hint, &used.join(" "), &self.language] {
                sheet.write_field(&*guarded(text))?;
            }
            sheet.write_record([FORMAT.to_string()])?;
        }
        sheet.flush()
    }

    /// The inner error is the faults of a file that cannot be read.
    pub fn read(path: &Path, encoding: SheetEncoding) -> Result<Result<Self, Vec<Diagnostic>>> {
        let format = format_of(path)?;
        let source = match format.read(path, encoding)? {
            Ok(source) => source,
            Err(fault) if format == Format::Csv && fault.code == "bad-encoding" => {
                return Ok(Err(vec![fault.help(ENCODING_HELP.to_owned())]));
            }
            Err(fault) => return Ok(Err(vec![fault])),
        };
        let todo = match format {
            Format::Json => Self::from_json(&source),
            Format::Po => Self::from_po(&source),
            Format::Csv => Self::from_csv(&source),
        };
        let todo = match todo {
            Ok(todo) => todo.with_context(|| format!("{} is not a list that --todo wrote", path.display()))?,
            Err(faults) => return Ok(Err(faults)),
        };
        ensure!(
            todo.format == FORMAT,
            "{} has format {}, but this version reads {FORMAT}",
            path.display(),
            todo.format
        );
        Ok(Ok(todo))
    }

    fn from_json(source: &Arc<Source>) -> Result<Option<Self>, Vec<Diagnostic>> {
        let (value, faults) = json::parse(source, Dialect::Comments);
        let Ok(mut todo) = Self::deserialize(value.filter(|_| faults.is_empty()).ok_or(faults)?) else {
            return Ok(None);
        };
        let mut spans = Spans::new(source);
        for (index, task) in todo.lines.iter_mut().enumerate() {
            task.at = Some(spans.locate(&[Step::Key("lines".into()), Step::Index(index)], &Part::Key));
        }
        Ok(Some(todo))
    }

    fn from_po(source: &Arc<Source>) -> Result<Option<Self>, Vec<Diagnostic>> {
        let table = po::parse(source).map_err(|fault| vec![*fault])?;
        let about = |name| po::header_field(&table.header.as_ref()?.text, name);
        let lines = table.entries.iter().filter(|entry| entry.state != State::Obsolete).map(|entry| {
            let (context, text) = split_context(&entry.key);
            let current = source.text[entry.comments.clone()].lines().find_map(|line| line.strip_prefix(PO_CURRENT));
            Task {
                id: context.unwrap_or(text).to_owned(),
                source: text.to_owned(),
                translation: entry.text.to_string(),
                current: current.and_then(|quoted| serde_json::from_str(quoted).ok()).unwrap_or_default(),
                reason: if entry.state == State::Fuzzy { super::UNSURE.to_owned() } else { String::new() },
                at: Some(table.at(&entry.key_span)),
                ..Task::default()
            }
        });
        let format = about(PO_MARK).and_then(|format| format.parse().ok());
        Ok(format.map(|format| Self {
            format,
            language: about("Language").unwrap_or_default().to_owned(),
            lines: lines.collect(),
        }))
    }

    fn from_csv(source: &Arc<Source>) -> Result<Option<Self>, Vec<Diagnostic>> {
        let is_header = |titles: &[String]| {
            ["id", "translation"].iter().all(|name| titles.iter().any(|title| title.eq_ignore_ascii_case(name)))
        };
        let Some(sheet) = Sheet::open(source, |titles| is_header(titles).into()) else { return Ok(None) };
        if !sheet.faults.is_empty() {
            return Err(sheet.faults);
        }
        let cell =
            |row, title| sheet.column(title).map_or_else(String::new, |column| unguarded(&sheet.cell(row, column)));
        let lines = sheet.rows.iter().map(|row| Task {
            id: cell(row, "id"),
            source: cell(row, "source"),
            translation: cell(row, "translation"),
            current: cell(row, "current"),
            at: Some(source.at(row.span())),
            ..Task::default()
        });
        let first = |title| sheet.rows.first().map_or_else(String::new, |row| cell(row, title));
        Ok(Some(Self {
            format: first("format").parse().unwrap_or(FORMAT),
            language: first("language"),
            lines: lines.collect(),
        }))
    }
}
