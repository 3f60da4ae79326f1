//! How a command prints a result that is not a list of diagnostics.

use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice, StripStream};
use serde::Serialize;

use crate::diagnostics;

const BUFFER_BYTES: usize = 64 << 10;

/// Buffered, so it tells of an error only once it is flushed.
pub type Stdout = BufWriter<Box<dyn Write>>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// Faults are printed in the form that the result would have had.
impl From<Format> for diagnostics::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Json => Self::Json,
        }
    }
}

impl Format {
    pub fn stdout(self) -> Stdout {
        match self {
            Self::Text => for_people(),
            Self::Json => for_programs(),
        }
    }

    /// Prints a report as JSON, or as `write_text` has it.
    pub fn print<R: Serialize>(
        self,
        report: &R,
        write_text: impl FnOnce(&R, &mut Stdout) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut out = self.stdout();
        match self {
            Self::Text => write_text(report, &mut out)?,
            Self::Json => write_json(&mut out, report)?,
        }
        out.flush()
    }
}

/// Drops colour codes where they are not wanted.
pub fn for_people() -> Stdout {
    let stream: Box<dyn Write> = match AutoStream::choice(&io::stdout()) {
        // Stripping cuts text into small pieces. Without a second buffer, each line would be a system call.
        ColorChoice::Never => Box::new(StripStream::new(Box::new(for_programs()) as Box<dyn Write>)),
        _ => Box::new(anstream::stdout().lock()),
    };
    BufWriter::with_capacity(BUFFER_BYTES, stream)
}

/// Passes every byte on as it is.
pub fn for_programs() -> Stdout {
    BufWriter::with_capacity(BUFFER_BYTES, Box::new(io::stdout().lock()))
}

pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub fn write_pretty_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
