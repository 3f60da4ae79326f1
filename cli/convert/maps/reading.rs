//! What the readers of both editors' files share.

use std::path::Path;
use std::sync::Arc;

use tiltyard_sim::load::json::{Kind, Node, Tree};

use super::limits::{MAX_CELLS, MAX_MAP_BYTES, MAX_VALUES};
use crate::diagnostics::{Diagnostic, Location, Source};
use crate::json::{self, Dialect};
use crate::{files, paths};

pub type Read<T> = Result<T, Vec<Diagnostic>>;

pub fn fault(at: &Location, message: impl Into<String>) -> Vec<Diagnostic> {
    vec![Diagnostic::error("bad-map", at.clone(), message)]
}

pub fn parse_json(source: &Arc<Source>) -> Read<Tree<'_>> {
    match json::parse_tree(source, Dialect::Comments) {
        (Some(tree), faults) if faults.is_empty() => Ok(tree),
        (_, faults) => Err(faults),
    }
}

/// The place of a value's first character.
pub fn start_of(source: &Arc<Source>, node: Node<'_>) -> Location {
    source.at(node.span().start..node.span().start + 1)
}

/// A JSON list of cells.
pub fn cells(source: &Arc<Source>, list: Node<'_>) -> Read<Vec<u32>> {
    if list.kind() != Kind::List {
        return Err(fault(&start_of(source, list), "the cells must be a list of numbers"));
    }
    let cell = |item: Node| item.digits().and_then(|digits| digits.parse().ok());
    let refuse = |item: Node| fault(&source.at(item.span()), "a cell must be a whole number from 0 to 4294967295");
    list.items().map(|item| cell(item).ok_or_else(|| refuse(item))).collect()
}

/// Reads a file that the one at `named_at` names by a path from its own folder.
pub fn companion(named_at: &Location, name: &str, bounds: Option<&Path>) -> Read<Arc<Source>> {
    let name = name.replace('\\', "/");
    let path = paths::tidy(&named_at.source.path.parent().unwrap_or(Path::new("")).join(&name));
    // On Windows, even asking after such a path would call another machine.
    if name.starts_with("//") {
        return Err(fault(named_at, format!("`{name}` is on the network; keep it beside the map")));
    }
    if bounds.is_some_and(|bounds| !paths::is_inside(&path, bounds)) {
        let message = format!("`{name}` leads out of the project's folder");
        let help = "pass `--follow-links` to read it all the same".to_owned();
        return Err(vec![Diagnostic::error("outside-pack", named_at.clone(), message).help(help)]);
    }
    if !path.is_file() {
        return Err(fault(named_at, format!("this names `{name}`, and there is no file {}", path.display())));
    }
    let read = files::read_within(&path, MAX_MAP_BYTES).map_err(|error| fault(named_at, format!("{error:#}")))?;
    read.map_err(|unreadable| vec![unreadable])
}

pub fn too_large(at: &Location, message: String) -> Vec<Diagnostic> {
    vec![Diagnostic::error("too-large", at.clone(), message)]
}

/// What an object or an element counts as against [`MAX_VALUES`], before its members.
pub const OBJECT_VALUES: usize = 8;

/// What JSON counts as against [`MAX_VALUES`]. The lists with these keys become cells.
pub fn count_values(node: Node<'_>, cell_keys: &[&str]) -> usize {
    let count = |node| count_values(node, cell_keys);
    let member = |(key, value)| if cell_keys.contains(&key) { 2 } else { 1 + count(value) };
    match node.kind() {
        Kind::Object => OBJECT_VALUES + node.members().map(member).sum::<usize>(),
        Kind::List => 1 + node.items().map(count).sum::<usize>(),
        _ => 1,
    }
}

/// Counts what a map and the files that it names hold, before room is made for it.
#[derive(Default)]
pub struct Budget {
    cells: usize,
    values: usize,
}

impl Budget {
    /// How many cells a grid of this size has, if there is room for them.
    pub fn spend(&mut self, at: &Location, width: usize, height: usize) -> Read<usize> {
        self.cells = self.cells.saturating_add(width.saturating_mul(height));
        if self.cells > MAX_CELLS {
            let message = format!("with these {width} x {height} cells, the file passes the limit of {MAX_CELLS}");
            return Err(too_large(at, message));
        }
        Ok(width * height)
    }

    pub fn spend_values(&mut self, source: &Arc<Source>, values: usize) -> Read<()> {
        self.values += values;
        if self.values > MAX_VALUES {
            let message = format!("the map's objects and properties pass the limit of {MAX_VALUES} keys and values");
            return Err(too_large(&source.at(0..0), message));
        }
        Ok(())
    }
}

pub fn expect_cells(at: &Location, found: usize, width: usize, height: usize) -> Read<()> {
    let wanted = width * height;
    if found == wanted {
        return Ok(());
    }
    Err(fault(at, format!("this holds {found} cells, but {width} x {height} makes {wanted}")))
}
