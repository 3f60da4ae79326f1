//! JUnit XML: a suite for each file, a failed case for each error, and a skipped one for each warning.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{by_file, in_full, printable};
use crate::diagnostics::{Diagnostic, Severity};

pub fn write(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let mut report = Report::new("tiltyard");
    for run in by_file(diagnostics) {
        let mut suite = TestSuite::new(run[0].at.source.name());
        suite.add_test_cases(run.iter().map(case));
        report.add_test_suite(suite);
    }
    // Jenkins fails a report that has no case at all.
    if diagnostics.is_empty() {
        let mut suite = TestSuite::new("tiltyard");
        let mut case = TestCase::new("no faults", TestCaseStatus::success());
        case.set_classname("tiltyard");
        suite.add_test_case(case);
        report.add_test_suite(suite);
    }
    let xml = report.to_string().map_err(io::Error::other)?;
    out.write_all(xml.as_bytes())
}

fn case(diagnostic: &Diagnostic) -> TestCase {
    let Diagnostic { at, code, .. } = diagnostic;
    let message = printable(&diagnostic.message);
    let mut status = match diagnostic.severity {
        Severity::Error => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Severity::Warning => TestCaseStatus::skipped(),
    };
    status.set_type(*code).set_message(&*message);
    status.set_description(in_full(diagnostic));
    // Consumers merge cases of one name, and several faults may share a place.
    let (line, column) = at.line_and_column();
    let mut case = TestCase::new(format!("{line}:{column} {code}: {message}"), status);
    case.set_classname(at.source.name());
    case.extra.insert("file".into(), at.source.name().into());
    case.extra.insert("line".into(), line.to_string().into());
    case
}
