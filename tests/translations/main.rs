//! `tiltyard translations`, from outside.

mod code;
mod corpus;
mod files;
mod fonts;
mod lines;
mod packs;
mod plurals;
#[path = "../support/mod.rs"]
mod support;
mod syntax;
mod translators;

use serde_json::Value;

use crate::support::Folder;

/// The JSON that a check of `folder` prints.
struct Report(Value);

impl Report {
    #[track_caller]
    fn of(folder: &Folder, options: &[&str]) -> Self {
        let output = folder.run(&[&["translations", "--format", "json"], options].concat());
        let report = Self(output.json());
        let has_errors = report.diagnostics().any(|fault| fault["severity"] == "error");
        output.expect(has_errors.into());
        report
    }

    #[track_caller]
    fn with(files: &[(&str, &str)]) -> Self {
        Self::of(&Folder::with(files), &[])
    }

    fn diagnostics(&self) -> impl Iterator<Item = &Value> {
        self.0["diagnostics"].as_array().unwrap().iter()
    }

    fn codes(&self) -> Vec<&str> {
        self.diagnostics().map(|fault| fault["code"].as_str().unwrap()).collect()
    }

    /// Each diagnostic as `file:line message (help)`.
    fn messages(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let help = |fault: &Value| fault.get("help").map_or_else(String::new, |help| format!(" ({})", text(help)));
        self.diagnostics()
            .map(|fault| {
                format!("{}:{} {}{}", text(&fault["file"]), fault["line"], text(&fault["message"]), help(fault))
            })
            .collect()
    }

    fn languages(&self) -> Vec<&str> {
        self.0["languages"].as_object().unwrap().keys().map(String::as_str).collect()
    }

    /// `counts("de", ["total", "missing"])`
    #[track_caller]
    fn counts<const N: usize>(&self, language: &str, names: [&str; N]) -> [u64; N] {
        names.map(|name| self.0["languages"][language][name].as_u64().unwrap_or_else(|| panic!("{:#}", self.0)))
    }
}

/// A PO file with a header.
fn po(plural_forms: &str, entries: &str) -> String {
    let header = "msgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset=UTF-8\\n\"";
    format!("{header}\n\"Plural-Forms: {plural_forms}\\n\"\n\n{entries}\n")
}

const TWO_FORMS: &str = "nplurals=2; plural=n != 1;";
const POLISH_FORMS: &str = "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);";
