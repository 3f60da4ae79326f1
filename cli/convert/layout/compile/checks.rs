//! The checks that need the whole program, since a name may be used before it is defined.

use tiltyard_sim::fault::did_you_mean;

use super::{Compiled, Compiler, fault_with_help};
use crate::convert::layout::program::{Collect, Gives, Node, NodeId, Program};

/// Marks the nodes that have a quality by themselves, and those that pass their input on to one that has it.
fn spread(nodes: &[Node], has: impl Fn(&Node) -> Option<bool>) -> Vec<bool> {
    let mut marked = vec![false; nodes.len()];
    loop {
        let mut changed = false;
        for (id, node) in nodes.iter().enumerate() {
            if !marked[id] && has(node).unwrap_or_else(|| delegates(node).iter().any(|&inner| marked[inner])) {
                (marked[id], changed) = (true, true);
            }
        }
        if !changed {
            return marked;
        }
    }
}

fn delegates(node: &Node) -> &[NodeId] {
    match node {
        Node::OneOf(options) => options,
        Node::Named(member) => std::slice::from_ref(&member.piece),
        Node::Defined(piece) | Node::Set { piece, .. } | Node::Maybe { piece, .. } | Node::When { piece, .. } => {
            std::slice::from_ref(piece)
        }
        _ => &[],
    }
}

fn is_multiline(node: &Node) -> Option<bool> {
    match node {
        Node::Sequence(_) | Node::Repeat { .. } | Node::Sections { .. } | Node::Table(_) | Node::Grid(_) => Some(true),
        Node::Record(record) => Some(record.pairs.is_none()),
        _ => None,
    }
}

fn is_not_object(node: &Node) -> Option<bool> {
    match node {
        Node::Scalar(_) | Node::Auto { .. } | Node::Map { .. } | Node::List { .. } | Node::Grid(_) => Some(true),
        Node::Pattern(pattern) => Some(pattern.gives == Gives::Hole),
        Node::Repeat { collect, .. } => Some(!matches!(collect, Collect::By { .. })),
        Node::Table(table) => Some(!matches!(table.collect, Collect::By { .. })),
        Node::Named(_) | Node::Set { .. } => Some(false),
        _ => None,
    }
}

impl Compiler<'_> {
    pub(super) fn finish(self) -> Compiled<Program> {
        let multiline = spread(&self.program.nodes, is_multiline);
        if let Some((_, path)) = self.in_cells.iter().find(|(id, _)| multiline[*id]) {
            let help = "inside a line, use `split` or a pattern".to_owned();
            return Err(fault_with_help(path, "this piece reads whole lines, but it is given one cell", help));
        }
        let not_object = spread(&self.program.nodes, is_not_object);
        if let Some((_, path)) = self.merged.iter().find(|(id, _)| not_object[*id]) {
            let help = "name its value, with `as` or with a pattern such as \"{amount:int}\"".to_owned();
            return Err(fault_with_help(path, "`...` and `set` need a piece that gives an object", help));
        }
        for (variable, path) in &self.references {
            let name = &self.program.variables[*variable];
            if !self.fields.contains(name) {
                let mut fields: Vec<_> = self.fields.iter().map(String::as_str).collect();
                fields.sort_unstable();
                return Err(fault_with_help(path, format!("no field is called `{name}`"), did_you_mean(name, fields)));
            }
        }
        Ok(Program { multiline, ..self.program })
    }
}
