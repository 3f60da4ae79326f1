//! Finds where a path stands in JSON text. Values carry no spans, so sound files pay nothing for this.

use std::ops::Range;

use super::{Children, Dialect, Kind, Node, Tree, parse_tree};
use crate::fault::{Part, Step};

/// One text's structure, which is read when it is first asked for.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    is_read: bool,
    /// Kept apart from its text between calls.
    tree: Option<Tree<'static>>,
    children: Children,
}

impl Outline {
    /// The bytes of `part` of the entry at `path`, or `None` if the text lacks it. `text` is the same at every call.
    ///
    /// A key of digits also finds a list's item, as in a JSON pointer.
    pub fn find(&mut self, text: &str, path: &[Step], part: &Part) -> Option<Range<usize>> {
        self.search(text, path, part).ok()
    }

    /// As [`find`](Self::find), but a path that the text lacks gives the key of its nearest ancestor.
    pub fn nearest(&mut self, text: &str, path: &[Step], part: &Part) -> Range<usize> {
        self.search(text, path, part).unwrap_or_else(|ancestor| ancestor)
    }

    fn search(&mut self, text: &str, path: &[Step], part: &Part) -> Result<Range<usize>, Range<usize>> {
        let is_read = std::mem::replace(&mut self.is_read, true);
        let tree = if is_read { self.tree.take() } else { parse_tree(text, Dialect::Comments).0 };
        let tree = tree.ok_or(0..0)?.with_text(text);
        let found = span(&mut self.children, tree.root(), path, part);
        self.tree = Some(tree.with_text(""));
        found
    }
}

fn span(children: &mut Children, root: Node<'_>, path: &[Step], part: &Part) -> Result<Range<usize>, Range<usize>> {
    // A list's item, and the root, has its first character for a key.
    let first_character = |node: Node| node.span().start..node.span().start + 1;
    let (mut node, mut key) = (root, first_character(root));
    for step in path {
        let child = children.child(node, step).ok_or(key)?;
        key = if node.kind() == Kind::Object { child.key_span() } else { first_character(child) };
        node = child;
    }
    Ok(match part {
        Part::Key => key,
        Part::Inside(bytes) if node.kind() == Kind::String => {
            let (first, written) = (node.span().start + 1, node.written());
            let written = &written[1..written.len() - 1];
            first + written_offset(written, bytes.start)..first + written_offset(written, bytes.end)
        }
        Part::Value | Part::Inside(_) => node.span(),
    })
}

/// Where byte `decoded` of a string's value stands between its quotes, escapes accounted for.
fn written_offset(written: &str, decoded: usize) -> usize {
    let (mut at, mut left) = (0, decoded);
    while left > 0 && at < written.len() {
        let (width, yields) = match written.as_bytes()[at..] {
            [b'\\', b'u', ..] => {
                let unit = written.get(at + 2..at + 6).and_then(|hex| u32::from_str_radix(hex, 16).ok());
                // What is no character alone is the first half of a surrogate pair.
                unit.and_then(char::from_u32).map_or((12, 4), |letter| (6, letter.len_utf8()))
            }
            [b'\\', ..] => (2, 1),
            _ => (1, 1),
        };
        at += width;
        left = left.saturating_sub(yields);
    }
    at.min(written.len())
}
