//! Paths with wildcards, which pick values out of a file.

use tiltyard_sim::load::json::Node;

/// A path such as `items.*.id` or `**.icon`. One that starts with `/` is a JSON pointer, for keys that hold dots.
pub struct Selector(Vec<Step>);

#[derive(PartialEq)]
enum Step {
    Name(String),
    AnyOne,
    AnyNumber,
}

impl Selector {
    pub fn new(path: &str) -> Self {
        let names: Vec<_> = match path.strip_prefix('/') {
            Some(pointer) => pointer.split('/').map(|name| name.replace("~1", "/").replace("~0", "~")).collect(),
            None => path.split_terminator('.').map(str::to_owned).collect(),
        };
        let step = |name: String| match name.as_str() {
            "*" => Step::AnyOne,
            "**" => Step::AnyNumber,
            _ => Step::Name(name),
        };
        Self(names.into_iter().map(step).collect())
    }

    /// Every value on the path, once each, in the order of the text.
    pub fn select<'a>(&self, root: Node<'a>) -> Vec<Node<'a>> {
        let mut found = Vec::new();
        self.visit(root, &mut vec![0], 0, &mut found);
        found
    }

    /// `reached[own..]` holds the steps that may apply next at `node`. They are all followed at once, so that no
    /// number of `**` makes a value be visited twice.
    fn visit<'a>(&self, node: Node<'a>, reached: &mut Vec<usize>, own: usize, found: &mut Vec<Node<'a>>) {
        let mut at = own;
        while let Some(&step) = reached.get(at) {
            if self.0.get(step) == Some(&Step::AnyNumber) && !reached[own..].contains(&(step + 1)) {
                reached.push(step + 1);
            }
            at += 1;
        }
        if reached[own..].contains(&self.0.len()) {
            found.push(node);
        }
        let end = reached.len();
        let members = node.members().map(|(key, value)| (Ok(key), value));
        for (place, child) in members.chain(node.items().enumerate().map(|(index, item)| (Err(index), item))) {
            for at in own..end {
                let next = match self.0.get(reached[at]) {
                    Some(Step::AnyNumber) => reached[at],
                    Some(Step::AnyOne) => reached[at] + 1,
                    Some(Step::Name(name))
                        if place.map_or_else(|index| name.parse() == Ok(index), |key| key == name) =>
                    {
                        reached[at] + 1
                    }
                    _ => continue,
                };
                if !reached[end..].contains(&next) {
                    reached.push(next);
                }
            }
            if reached.len() > end {
                self.visit(child, reached, end, found);
                reached.truncate(end);
            }
        }
    }
}
