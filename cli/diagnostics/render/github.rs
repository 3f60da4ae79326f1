//! Workflow commands, which GitHub Actions shows beside the lines of a pull request.

use std::io::{self, Write};

use super::{by_file, in_full, name_in_checkout, severity_name};
use crate::diagnostics::Diagnostic;

pub fn write(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    for run in by_file(diagnostics) {
        let file = escape(&name_in_checkout(&run[0].at.source)).replace(':', "%3A").replace(',', "%2C");
        for diagnostic in run {
            let Diagnostic { at, code, .. } = diagnostic;
            let ((line, column), (end_line, end_column)) = (at.line_and_column(), at.end_line_and_column());
            write!(out, "::{} title={code},file={file},line={line},col={column}", severity_name(diagnostic))?;
            // GitHub takes columns only within one line.
            if end_line == line {
                write!(out, ",endColumn={end_column}")?;
            }
            // The log shows the message alone, so it repeats the place.
            writeln!(out, "::{}", escape(&in_full(diagnostic)))?;
        }
    }
    Ok(())
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
