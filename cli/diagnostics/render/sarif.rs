//! SARIF 2.1.0, as GitHub's code scanning and editors read it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{by_file, name_in_checkout};
use crate::diagnostics::{Diagnostic, Location, Source};
use crate::explanations;

pub fn write(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let codes: BTreeSet<_> = diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    let rules: Vec<_> = codes.into_iter().map(rule).collect();
    let tool = json!({ "driver": { "name": "tiltyard", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
    // Results are written one by one, a line each, so that memory does not grow with their number.
    write!(out, r#"{{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","#)?;
    write!(out, r#""runs":[{{"tool":{tool},"columnKind":"unicodeCodePoints","results":["#)?;
    let mut separator = "\n";
    for run in by_file(diagnostics) {
        let file = uri(&run[0].at.source);
        for diagnostic in run {
            out.write_all(std::mem::replace(&mut separator, ",\n").as_bytes())?;
            out.write_all(&serde_json::to_vec(&result(diagnostic, &file))?)?;
        }
    }
    writeln!(out, "\n]}}]}}")
}

fn rule(code: &str) -> Value {
    let explanation = explanations::find(code);
    let summary = explanation.map_or(code, |explanation| explanation.summary());
    let harm = explanation.map_or(code, |explanation| explanation.introduction());
    json!({
        "id": code,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": harm },
        "help": { "text": format!("Run `tiltyard explain {code}` for an example and its fix.") },
    })
}

fn result(diagnostic: &Diagnostic, file: &str) -> Value {
    let help = diagnostic.help.as_ref().map_or_else(String::new, |help| format!(" ({help})"));
    let mut result = json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": message(&format!("{}{help}", diagnostic.message)),
        "locations": [{ "physicalLocation": place(&diagnostic.at, file) }],
    });
    if !diagnostic.related.is_empty() {
        let related = diagnostic.related.iter().enumerate().map(|(id, (at, label))| {
            json!({ "id": id, "physicalLocation": place(at, &uri(&at.source)), "message": message(label) })
        });
        result["relatedLocations"] = related.collect();
    }
    result
}

/// In a SARIF message, `[text](target)` is a link, which users' text must not become.
fn message(text: &str) -> Value {
    json!({ "text": if text.contains("](") { text.replace('[', r"\[").replace(']', r"\]") } else { text.to_owned() } })
}

fn place(at: &Location, file: &str) -> Value {
    let ((line, column), (end_line, end_column)) = (at.line_and_column(), at.end_line_and_column());
    json!({
        "artifactLocation": { "uri": file },
        "region": { "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column },
    })
}

fn uri(source: &Source) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');
    const RESERVED_BUT_DRIVE: &AsciiSet = &RESERVED.remove(b':');
    let name = name_in_checkout(source);
    match Path::new(&name).is_absolute() {
        true => format!("file:///{}", utf8_percent_encode(name.trim_start_matches('/'), RESERVED_BUT_DRIVE)),
        false => utf8_percent_encode(&name, RESERVED).to_string(),
    }
}
