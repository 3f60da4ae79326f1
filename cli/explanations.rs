//! What each diagnostic code means, from the files in `cli/explain/`.

use include_dir::{Dir, include_dir};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cli/explain");

#[derive(Clone, Copy)]
pub struct Explanation {
    pub code: &'static str,
    /// Markdown: a sentence, the harm, a faulty example and its fix.
    pub text: &'static str,
}

impl Explanation {
    /// The first paragraph.
    pub fn summary(self) -> &'static str {
        self.text.split("\n\n").next().unwrap_or_default().trim()
    }

    /// Everything before the examples.
    pub fn introduction(self) -> &'static str {
        self.text.split("\n## ").next().unwrap_or_default().trim()
    }
}

pub fn all() -> impl Iterator<Item = Explanation> {
    FILES.files().filter_map(|file| {
        Some(Explanation { code: file.path().to_str()?.strip_suffix(".md")?, text: file.contents_utf8()? })
    })
}

pub fn find(code: &str) -> Option<Explanation> {
    all().find(|explanation| explanation.code == code)
}
