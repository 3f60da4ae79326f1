//! Checks a layout, and turns it into a program.

mod checks;
mod members;
mod pattern;
mod rule;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde_json::Value;
use tiltyard_sim::fault::{ContentPath, Fault, did_you_mean};

use super::limits::{FORMAT, MAX_DEFINITIONS};
use super::model::{Layout, Piece, Strings};
use super::output::{Constant, FILE_KEY, Key};
use super::program::{Node, NodeId, Program, Variable};
use super::scalar::Scalar;

type Compiled<T> = Result<T, Box<Fault>>;

fn fault(path: &ContentPath, message: impl Into<String>) -> Box<Fault> {
    Box::new(Fault::error("bad-layout", path, message))
}

fn fault_with_help(path: &ContentPath, message: impl Into<String>, help: impl Into<Option<String>>) -> Box<Fault> {
    Box::new(fault(path, message).help(help))
}

#[derive(Default)]
struct Compiler<'l> {
    program: Program,
    /// The names in `define`. Each has the node at its own index.
    definitions: IndexSet<&'l str>,
    /// The name of every field, for those that look back at one.
    fields: FxHashSet<String>,
    references: Vec<(Variable, ContentPath)>,
    /// Pieces that must read a single cell, and those that must give an object. Either is known only at the end.
    in_cells: Vec<(NodeId, ContentPath)>,
    merged: Vec<(NodeId, ContentPath)>,
}

pub fn compile(layout: &Layout) -> Result<Program, Box<Fault>> {
    if layout.format.is_some_and(|format| format != FORMAT) {
        return Err(fault(
            &ContentPath::default().key("format"),
            format!("this version reads layouts of format {FORMAT}"),
        ));
    }
    // A field keeps its value only if something looks back at it, which takes one pass to learn.
    let variables = Compiler::run(layout, IndexSet::new())?.program.variables;
    Compiler::run(layout, variables)?.finish()
}

impl<'l> Compiler<'l> {
    fn run(layout: &'l Layout, variables: IndexSet<String>) -> Compiled<Self> {
        let root = ContentPath::default();
        let markers = |name: &str, markers: &Option<Strings>| match Strings::all(markers) {
            all if all.iter().any(|marker| marker.trim().is_empty()) => {
                Err(fault(&root.key(name), "a marker is blank"))
            }
            all => Ok(all.to_vec()),
        };
        let program = Program {
            variables,
            comments: markers("comments", &layout.comments)?,
            trailing_comments: markers("trailing_comments", &layout.trailing_comments)?,
            skip: layout.skip.unwrap_or(0),
            ..Program::default()
        };
        let mut compiler = Self { program, ..Self::default() };
        compiler.key(FILE_KEY.0);
        let defined = || layout.define.iter().flatten();
        for (name, _) in defined() {
            if type_names().any(|known| known == name) {
                return Err(fault(&root.key("define").key(name), format!("`{name}` is already a type")));
            }
            if compiler.definitions.len() == MAX_DEFINITIONS {
                return Err(fault(&root.key("define"), format!("more than {MAX_DEFINITIONS} names are defined")));
            }
            compiler.definitions.insert(name);
            compiler.add(Node::Defined(0));
        }
        for (index, (name, piece)) in defined().enumerate() {
            compiler.program.nodes[index] = Node::Defined(compiler.piece(piece, &root.key("define").key(name))?);
        }
        compiler.program.root = compiler.piece(&layout.read, &root.key("read"))?;
        compiler.note_kept_edges();
        Ok(compiler)
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.program.nodes.push(node);
        self.program.nodes.len() - 1
    }

    fn key(&mut self, name: &str) -> Key {
        self.program.keys.insert_full(name.to_owned()).0 as Key
    }

    fn constant(&mut self, value: &Value) -> Constant {
        Constant::new(value, &mut |name| self.key(name))
    }

    fn variable(&mut self, name: &str, path: &ContentPath) -> Variable {
        let variable = self.program.variables.insert_full(name.to_owned()).0;
        self.references.push((variable, path.clone()));
        variable
    }

    /// A piece that reads one line or cell.
    fn cell(&mut self, piece: &Piece, path: &ContentPath) -> Compiled<NodeId> {
        let id = self.piece(piece, path)?;
        self.in_cells.push((id, path.clone()));
        Ok(id)
    }

    /// A piece that is not a member of an object, with its options.
    fn piece(&mut self, piece: &Piece, path: &ContentPath) -> Compiled<NodeId> {
        if let Piece::Long(rule) = piece {
            if let Some(name) = &rule.name {
                let member = self.member(name, members::Label::Name, piece, path)?;
                return Ok(self.add(Node::Named(member)));
            }
            if rule.repeated.is_some() || rule.required.is_some() || rule.join.is_some() && rule.repeat.is_none() {
                return Err(fault(path, "`repeated`, `required` and `join` are for a piece that has a name"));
            }
        }
        let (mut id, optional) = self.bare(piece, path)?;
        let rule = piece.rule();
        if optional {
            let default = self.constant(rule.and_then(|rule| rule.default.as_ref()).unwrap_or(&Value::Null));
            id = self.add(Node::Maybe { piece: id, default });
        }
        let conditions = self.conditions(rule, path)?;
        Ok(if conditions.is_empty() { id } else { self.add(Node::When { conditions, piece: id }) })
    }

    /// A piece without the options that concern its place, and whether it is optional.
    fn bare(&mut self, piece: &Piece, path: &ContentPath) -> Compiled<(NodeId, bool)> {
        let short = match piece {
            Piece::Short(short) if short.contains('{') => return Ok((self.pattern(short, path)?, false)),
            Piece::Short(short) => short,
            Piece::Long(rule) => return self.rule(rule, path),
        };
        let (name, optional) = short.strip_suffix('?').map_or((short.as_str(), false), |name| (name, true));
        let node = match Scalar::NAMED.iter().find(|(known, _)| *known == name) {
            Some(&(_, scalar)) => Node::Scalar(scalar),
            None if name == "auto" => {
                self.program.columns += 1;
                Node::Auto { column: self.program.columns - 1 }
            }
            None => match self.definitions.get_index_of(name) {
                Some(id) => return Ok((id, optional)),
                None => return Err(self.unknown_type(name, path)),
            },
        };
        Ok((self.add(node), optional))
    }

    fn unknown_type(&self, name: &str, path: &ContentPath) -> Box<Fault> {
        let usual = match name {
            "string" | "str" => "text",
            "integer" => "int",
            "float" | "double" => "number",
            "boolean" => "bool",
            _ => name,
        };
        let help = did_you_mean(usual, type_names().chain(self.definitions.iter().copied())).unwrap_or_else(|| {
            let types = type_names().collect::<Vec<_>>().join(", ");
            format!("the types are {types}; for these very words, write {{\"match\": {}}}", Value::from(name))
        });
        fault_with_help(path, format!("`{name}` is neither a type nor a name in `define`"), help)
    }
}

fn type_names<'a>() -> impl Iterator<Item = &'a str> {
    Scalar::NAMED.into_iter().map(|(name, _)| name).chain(["auto"])
}
