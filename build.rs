//! `include_dir!` does not tell Cargo which folders it read.

fn main() {
    println!("cargo::rerun-if-changed=cli/explain");
    println!("cargo::rerun-if-changed=cli/starters");
}
