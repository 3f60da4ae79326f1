//! Runs each explanation's examples.

use std::collections::BTreeSet;
use std::fs;
use std::panic::catch_unwind;

use rayon::prelude::*;

use crate::explanations;
use crate::support::{Folder, Output, repository, run};

/// A fenced block: the words after its backticks, and its text.
type Block<'a> = (&'a str, &'a str);

fn blocks(section: &str) -> Vec<Block<'_>> {
    section.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap_or((block, ""))).collect()
}

/// Writes the files of `blocks` and runs their last console block. A note after a file's name says how it is saved.
fn play(blocks: &[Block<'_>]) -> Output {
    let folder = Folder::with(&[]);
    for (info, text) in blocks {
        let Some((_, file)) = info.split_once(' ') else { continue };
        let (name, note) = file.split_once(' ').unwrap_or((file, ""));
        let (path, text) = (folder.path().join(name), format!("{text}\n"));
        fs::remove_file(&path).ok();
        folder.write(name, &text);
        match note.trim_matches(['(', ')']).split(' ').collect::<Vec<_>>()[..] {
            [""] => {}
            ["saved", "as", label] => {
                folder.write(name, encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&text).0);
            }
            ["padded", "to", size, "MiB"] => {
                let file = fs::File::options().write(true).open(path).unwrap();
                file.set_len(size.parse::<u64>().unwrap() << 20).unwrap();
            }
            #[cfg(unix)]
            ["a", "link", "to"] => {
                fs::remove_file(&path).unwrap();
                std::os::unix::fs::symlink(text.trim(), path).unwrap();
            }
            _ => panic!("unknown note: {note}"),
        }
    }
    let (_, commands) = blocks.iter().rfind(|(info, _)| *info == "console").expect("a console block");
    let run = |line: &str| {
        // The last word may be in quotes.
        let (plain, quoted) =
            line.split_once('\'').map_or((line, None), |(plain, rest)| (plain, rest.strip_suffix('\'')));
        folder.run(&plain.strip_prefix("tiltyard ").unwrap().split_whitespace().chain(quoted).collect::<Vec<_>>())
    };
    commands.lines().map(run).reduce(|_, last| last).unwrap()
}

fn prove(code: &str, text: &str) {
    let (introduction, examples) = text.split_once("\n## Faulty").expect("a `Faulty` section");
    let (faulty, fixed) = examples.split_once("\n## Fixed").expect("a `Fixed` section");
    assert!(introduction.trim().contains("\n\n"), "{code} needs a sentence on what it is and one on its harm");
    let raises = |output: &Output| output.transcript().contains(&format!("[{code}]"));
    let before = play(&blocks(faulty));
    assert!(raises(&before), "the faulty example does not raise {code}:\n{}", before.transcript());
    let after = play(&[blocks(faulty), blocks(fixed)].concat());
    assert!(!raises(&after) && after.status == 0, "the fix for {code} does not work:\n{}", after.transcript());
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(code, before.transcript());
    });
}

#[test]
fn each_faulty_example_raises_its_code_and_each_fix_passes() {
    let mut explanations = explanations();
    explanations.retain(|_, text| cfg!(unix) || !(text.contains("(a link to)") || text.contains("```sh ")));
    let fails = |(code, text): &(&String, &String)| catch_unwind(|| prove(code, text)).is_err();
    let failed: Vec<_> = explanations.par_iter().filter(fails).map(|(code, _)| code).collect();
    assert!(failed.is_empty(), "failed: {failed:?}");
}

/// The kebab-case strings that stand where the source makes a fault.
fn codes_in(source: &str) -> impl Iterator<Item = &str> {
    let source = source.split("#[cfg(test)]").next().unwrap();
    source.match_indices('"').filter_map(move |(quote, _)| {
        let (before, (word, _)) = (source[..quote].trim_end(), source[quote + 1..].split_once('"')?);
        let is_kebab = word.contains('-')
            && word.split('-').all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_lowercase()));
        let makers = ["error(", "warning(", "warn(", "fault(", "report(", "code:", "refuse(id,"];
        (is_kebab && makers.iter().any(|maker| before.ends_with(maker))).then_some(word)
    })
}

#[test]
fn every_code_in_the_source_is_explained() {
    let mut codes = BTreeSet::new();
    for entry in ["cli", "sim/src"].into_iter().flat_map(|folder| ignore::Walk::new(repository().join(folder))) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            codes.extend(codes_in(&fs::read_to_string(path).unwrap()).map(str::to_owned));
        }
    }
    assert!(codes.contains("duplicate-key") && codes.contains("unknown-key"), "the search finds codes");
    let explained = explanations();
    codes.retain(|code| !explained.contains_key(code));
    assert!(codes.is_empty(), "these need a file in cli/explain/: {codes:?}");
}

#[test]
fn explain_prints_one_code_lists_all_and_suggests() {
    insta::assert_snapshot!(run(&["explain", "duplicate-key"]).expect(0).stdout);
    assert_eq!(run(&["explain"]).expect(0).stdout.lines().count(), explanations().len());
    assert!(run(&["explain", "duplicate-kye"]).expect(2).stderr.contains("did you mean `duplicate-key`?"));
}
