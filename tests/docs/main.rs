//! The README, the manual and `--help` say what the binary does.

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use support::{Folder, repository, run};

fn pages() -> Vec<PathBuf> {
    let docs =
        ["docs", "docs/reference"].into_iter().flat_map(|folder| fs::read_dir(repository().join(folder)).unwrap());
    let files = docs.map(|entry| entry.unwrap().path()).chain([repository().join("README.md")]);
    files.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// The lines of each fenced block with this label.
fn blocks<'t>(page: &'t str, label: &str) -> Vec<Vec<&'t str>> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while lines.any(|line| line.trim().strip_prefix("```") == Some(label)) {
        blocks.push(lines.by_ref().take_while(|line| line.trim() != "```").collect());
    }
    blocks
}

fn with_examples() -> Folder {
    let folder = Folder::with(&[]);
    for top in ["fixtures", "examples"] {
        for file in ignore::Walk::new(repository().join(top)).flatten().filter(|entry| entry.path().is_file()) {
            folder.write(
                file.path().strip_prefix(repository()).unwrap().to_str().unwrap(),
                fs::read(file.path()).unwrap(),
            );
        }
    }
    folder
}

/// Runs one line of a `console` block. It may end in `> FILE`, and in `# exit 1`.
fn run_line(folder: &Folder, line: &str, page: &Path) {
    let words = shlex::split(line).unwrap();
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let (command, file) = match words.as_slice() {
        [command @ .., ">", file] => (command, Some(*file)),
        command => (command, None),
    };
    assert_eq!(command[0], "tiltyard", "in {}", page.display());
    let output = folder.run(&command[1..]);
    assert_eq!(
        output.status,
        i32::from(line.ends_with("# exit 1")),
        "`{line}` in {}\n{}",
        page.display(),
        output.transcript()
    );
    file.into_iter().for_each(|file| folder.write(file, &output.stdout));
}

#[test]
fn every_console_block_runs() {
    // The reference's examples need the files shown beside them, and the `explain` target runs those.
    for page in pages().iter().filter(|page| !page.ends_with("diagnostics.md")) {
        let (text, folder) = (fs::read_to_string(page).unwrap(), with_examples());
        blocks(&text, "console").concat().into_iter().for_each(|line| run_line(&folder, line, page));
    }
}

#[test]
fn the_pack_in_the_manual_passes_check() {
    let page = fs::read_to_string(repository().join("docs/packs.md")).unwrap();
    let pack = blocks(&page, "json")[0].join("\n");
    Folder::with(&[("tiltyard.json", &pack)]).run(&["check", "--deny-warnings"]).expect(0);
}

#[test]
fn every_link_leads_to_a_file_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    for page in pages() {
        let name = page.strip_prefix(repository()).unwrap().to_str().unwrap().replace('\\', "/");
        assert!(name == "README.md" || readme.contains(&format!("({name})")), "the README does not list {name}");
        let text = fs::read_to_string(&page).unwrap();
        let prose = String::from_iter(text.split("```").step_by(2));
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains([':', ' ', '\n'])) {
            assert!(page.parent().unwrap().join(target).exists(), "{name} links to {target}");
        }
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let help = run(&["-h"]).expect(0).stdout;
    let listing = help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = Vec::from_iter(
        listing.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next()),
    );
    assert!(commands.contains(&"battle"), "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = run(&[command, "--help"]).expect(0).stdout;
        let examples = help.split_once("Example").unwrap_or_default().1;
        assert!(examples.contains(&format!("tiltyard {command}")), "{help}");
        let is_whole = |line: &str| line.trim_start().starts_with(['{', '#']) || line.contains("tiltyard");
        assert!(examples.lines().skip(1).all(is_whole), "an example is too long to stay on one line: {help}");
    }
}
