//! Any layout on any text gives valid JSON or mistakes inside the text, and never a panic or a hang.
//!
//! An input is a layout, a form feed and a text. With no form feed it is a text, whose layout is inferred.
#![no_main]

#[path = "../../cli/convert"]
mod convert {
    #[allow(dead_code, unused_imports, reason = "the command line uses more of it")]
    pub mod layout;
}

use convert::layout::{self, Document, Program};
use libfuzzer_sys::{Corpus, fuzz_target};
use serde::de::IgnoredAny;

fuzz_target!(|input: &str| -> Corpus {
    if let Some((json, text)) = input.split_once('\x0c') {
        // Inputs that only explore the JSON parser would crowd out the rest.
        let Ok(layout) = serde_json::from_str(json) else { return Corpus::Reject };
        if let Ok(program) = layout::compile(&layout) {
            read(&program, text);
        }
    } else if let Ok(mut inferred) = layout::infer(input, input.len() % 5 == 0) {
        let program = layout::compile(&inferred).expect("an inferred layout is sound");
        if let Some((document, json)) = read(&program, input) {
            layout::spell_out(&mut inferred, &document);
            let printed = layout::compile(&inferred).expect("a printed layout is sound");
            assert_eq!(read(&printed, input).map(|(_, json)| json), Some(json), "the printed layout reads the same");
        }
    }
    Corpus::Keep
});

fn read<'a>(program: &'a Program, text: &'a str) -> Option<(Document<'a>, String)> {
    let document = match program.read(text, "file", false) {
        Ok(document) => document,
        Err(mistakes) => {
            assert!(!mistakes.is_empty() && mistakes.iter().all(|mistake| mistake.span.start <= text.len()));
            return None;
        }
    };
    let json = written(&document);
    serde_json::from_str::<IgnoredAny>(&json).expect("the result is JSON");
    let placed = program.read(text, "file", true).expect("places change nothing");
    assert_eq!(written(&placed), json, "places change nothing");
    assert!(placed.locate([&[][..]].into_iter()).into_iter().all(|offset| text.is_char_boundary(offset)));
    Some((document, json))
}

fn written(document: &Document) -> String {
    let mut json = Vec::new();
    document.write(0, &mut json).expect("a Vec takes any bytes");
    String::from_utf8(json).expect("the result is UTF-8")
}
