//! A rule: which way of reading it is, and the options that go with that way.

use serde_json::Value;
use tiltyard_sim::fault::{ContentPath, Part};

use super::members::Label;
use super::{Compiled, Compiler, fault, fault_with_help};
use crate::convert::layout::cells::Separator;
use crate::convert::layout::model::{self, Piece, Rule, Strings};
use crate::convert::layout::output::{Again, Slot, Step};
use crate::convert::layout::program::{
    Collect, Count, Extent, Grid, Heading, Node, NodeId, Place, Record, Split, Table, Words,
};

/// Each way of reading, with its own options. A `split` beside a `record` is the record's.
const WAYS: [(&str, &str); 11] = [
    ("type", ""),
    ("match", ""),
    ("map", "else"),
    ("one_of", ""),
    ("sequence", ""),
    ("repeat", "count until before indented by id_from"),
    ("record", "keys other each opens split quotes count until before indented"),
    ("split", "fields each count quotes cell_width"),
    ("sections", "keys other each"),
    ("table", "header columns other each quotes decimal_comma count until before indented by id_from"),
    ("grid", "each width cell_width ragged count until before indented"),
];
const ANYWHERE: &str = "as set when optional required default repeated join";

/// Refuses an option that the rule's way of reading would ignore.
fn check_options(rule: &Rule, path: &ContentPath) -> Compiled<()> {
    let given = serde_json::json!(rule);
    let given: Vec<_> = given.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()).collect();
    let way = WAYS.iter().find(|(way, _)| given.iter().any(|(option, _)| option == way));
    let (way, options) = way.copied().unwrap_or(("type", ""));
    let lists = |options: &str, option: &str| options.split(' ').any(|known| known == option);
    let Some((stray, _)) = given.iter().find(|(o, _)| *o != way && !lists(options, o) && !lists(ANYWHERE, o)) else {
        return Ok(());
    };
    let takers: Vec<_> = WAYS.iter().filter(|(_, options)| lists(options, stray)).map(|(way, _)| *way).collect();
    let help = if WAYS.iter().any(|(way, _)| way == stray) {
        "a piece reads in one way: put one of them inside the other".to_owned()
    } else {
        format!("it goes with `{}`", takers.join("` or `"))
    };
    let message = format!("`{stray}` does not go with `{way}`");
    Err(Box::new(fault_with_help(&path.key(stray), message, help).part(Part::Key)))
}

fn cut(rule: &Rule, separator: &str, path: &ContentPath) -> Compiled<Separator> {
    match rule.cell_width {
        None => Ok(Separator::new(separator)),
        Some(width) if separator.is_empty() => Ok(Separator::Nothing(width.get())),
        Some(_) => Err(fault(&path.key("cell_width"), "cells of a set width have `\"\"` for a separator")),
    }
}

impl Compiler<'_> {
    pub(super) fn rule(&mut self, rule: &Rule, path: &ContentPath) -> Compiled<(NodeId, bool)> {
        check_options(rule, path)?;
        let (mut id, optional) = match (&rule.piece, &rule.pattern) {
            (Some(short @ Piece::Short(_)), _) => self.bare(short, &path.key("type"))?,
            (Some(piece), _) => (self.piece(piece, &path.key("type"))?, false),
            (_, Some(pattern)) => (self.pattern(pattern, &path.key("match"))?, false),
            _ => match self.node(rule, path)? {
                Some(node) => (self.add(node), false),
                None => self.bare(&Piece::Short("auto".to_owned()), path)?,
            },
        };
        if let Some(set) = &rule.set {
            let mut constants = Vec::new();
            for (name, value) in set {
                let slot = Slot { path: self.steps(name, &path.key("set").key(name))?, again: Again::Refuse };
                constants.push((slot, self.constant(value)));
            }
            self.merged.push((id, path.key("set")));
            id = self.add(Node::Set { constants, piece: id });
        }
        Ok((id, rule.optional.unwrap_or(optional) || rule.default.is_some()))
    }

    /// `None` for a rule that has only options, and so is `auto`.
    fn node(&mut self, rule: &Rule, path: &ContentPath) -> Compiled<Option<Node>> {
        Ok(Some(if let Some(map) = &rule.map {
            let words = Words::new(map.iter().map(|(word, value)| (word.clone(), self.constant(value))).collect());
            let otherwise = rule.otherwise.as_ref().map(|piece| self.cell(piece, &path.key("else"))).transpose()?;
            Node::Map { words, otherwise }
        } else if let Some(options) = &rule.one_of {
            let path = path.key("one_of");
            if options.is_empty() {
                return Err(fault(&path, "`one_of` needs something to choose from"));
            }
            let options = options.iter().enumerate().map(|(index, option)| self.piece(option, &path.index(index)));
            Node::OneOf(options.collect::<Compiled<_>>()?)
        } else if let Some(members) = &rule.sequence {
            Node::Sequence(self.members(members, Label::Name, &path.key("sequence"))?)
        } else if let Some(item) = &rule.repeat {
            let item = self.piece(item, &path.key("repeat"))?;
            Node::Repeat { item, extent: self.extent(rule, path)?, collect: self.collect(rule, path)? }
        } else if let Some(separator) = &rule.record {
            Node::Record(self.record(rule, separator, path)?)
        } else if let Some(separator) = &rule.split {
            self.split(rule, separator, path)?
        } else if let Some(heading) = &rule.sections {
            self.sections(rule, heading, path)?
        } else if let Some(separator) = &rule.table {
            Node::Table(self.table(rule, separator, path)?)
        } else if let Some(separator) = &rule.grid {
            Node::Grid(self.grid(rule, separator, path)?)
        } else {
            return Ok(None);
        }))
    }

    fn each(&mut self, rule: &Rule, usual: &str, path: &ContentPath) -> Compiled<NodeId> {
        self.cell(rule.each.as_ref().unwrap_or(&Piece::Short(usual.to_owned())), &path.key("each"))
    }

    fn split(&mut self, rule: &Rule, separator: &str, path: &ContentPath) -> Compiled<Node> {
        let split = Split { separator: cut(rule, separator, path)?, quotes: rule.quotes.unwrap_or(false) };
        let Some(fields) = &rule.fields else {
            let count = self.count(&rule.count, &path.key("count"));
            return Ok(Node::List { split, each: self.each(rule, "text", path)?, count });
        };
        let path = path.key("fields");
        if rule.each.is_some() || rule.count.is_some() {
            return Err(fault(&path, "a `split` has either `fields`, or `each` and `count`"));
        }
        let mut fields = self.members(fields, Label::Name, &path)?;
        self.in_cells.extend(fields.iter().map(|field| (field.piece, path.key(&field.label))));
        let mut rest = fields.pop_if(|last| last.label.ends_with("[]"));
        if let Some(rest) = &mut rest
            && let Place::Slot(Slot { path: steps, .. }) = &rest.place
            && let [list @ .., Step::Append] = &steps[..]
            && !rest.optional
        {
            let slot = Slot { path: list.to_vec(), again: Again::Refuse };
            rest.default = Some((slot, self.constant(&Value::Array(Vec::new()))));
        }
        Ok(Node::Fields { split, fields, rest })
    }

    fn record(&mut self, rule: &Rule, separator: &str, path: &ContentPath) -> Compiled<Record> {
        let mut listed = rule.clone();
        // The opening key needs no listing.
        if let (Some(opens), Some(keys)) = (&rule.opens, &mut listed.keys)
            && !keys.keys().any(|key| key.eq_ignore_ascii_case(opens))
        {
            keys.insert(opens.clone(), Piece::Short("text".to_owned()));
        }
        let keys = self.keys(&listed, "keys", rule.each.as_ref(), path)?;
        let quotes = rule.quotes.unwrap_or(false);
        let pairs = rule.split.as_deref().map(|between| Split { separator: Separator::new(between), quotes });
        if pairs.is_some() {
            self.keys_in_cells(&keys, "keys", path);
        }
        let extent = self.extent(rule, path)?;
        Ok(Record { separator: Separator::new(separator), pairs, quotes, opens: rule.opens.clone(), keys, extent })
    }

    fn sections(&mut self, rule: &Rule, heading: &str, path: &ContentPath) -> Compiled<Node> {
        let Some((prefix, suffix)) = heading.split_once("{}").filter(|_| heading.trim() != "{}") else {
            return Err(fault(&path.key("sections"), "a heading has `{}` for its name and some marks, as in `[{}]`"));
        };
        let heading = Heading { prefix: prefix.trim_start().to_owned(), suffix: suffix.trim_end().to_owned() };
        let usual = Piece::from(Rule { record: Some("=".to_owned()), ..Rule::default() });
        Ok(Node::Sections { heading, keys: self.keys(rule, "keys", rule.each.as_ref().or(Some(&usual)), path)? })
    }

    fn table(&mut self, rule: &Rule, separator: &str, path: &ContentPath) -> Compiled<Table> {
        let header = rule.header.unwrap_or(true);
        if !header && rule.columns.is_none() {
            return Err(fault(&path.key("header"), "a table with no header needs `columns`"));
        }
        let columns = self.keys(rule, "columns", rule.each.as_ref(), path)?;
        self.keys_in_cells(&columns, "columns", path);
        Ok(Table {
            split: Split { separator: Separator::new(separator), quotes: rule.quotes.unwrap_or(true) },
            header,
            decimal_comma: rule.decimal_comma,
            columns,
            extent: self.extent(rule, path)?,
            collect: self.collect(rule, path)?,
        })
    }

    fn grid(&mut self, rule: &Rule, separator: &str, path: &ContentPath) -> Compiled<Grid> {
        let strings = separator.is_empty() && rule.each.is_none() && rule.cell_width.is_none();
        let usual = if separator.is_empty() { "text" } else { "number" };
        Ok(Grid {
            separator: cut(rule, separator, path)?,
            each: if strings { None } else { Some(self.each(rule, usual, path)?) },
            width: self.count(&rule.width, &path.key("width")),
            ragged: rule.ragged.unwrap_or(false),
            extent: self.extent(rule, path)?,
        })
    }

    fn count(&mut self, count: &Option<model::Count>, path: &ContentPath) -> Option<Count> {
        count.as_ref().map(|count| match count {
            model::Count::Fixed(count) => Count::Fixed(*count),
            model::Count::Field(name) => Count::Field(self.variable(name, path)),
        })
    }

    fn extent(&mut self, rule: &Rule, path: &ContentPath) -> Compiled<Extent> {
        let mut at_blank = false;
        let mut markers = |option: &str, markers: &Option<Strings>| {
            let (blank, patterns): (Vec<_>, Vec<_>) = Strings::all(markers).iter().partition(|m| m.trim().is_empty());
            at_blank |= !blank.is_empty();
            patterns.into_iter().map(|pattern| self.pattern(pattern, &path.key(option))).collect::<Compiled<Vec<_>>>()
        };
        let (until, before) = (markers("until", &rule.until)?, markers("before", &rule.before)?);
        let count = self.count(&rule.count, &path.key("count"));
        Ok(Extent { count, until, before, at_blank, indented: rule.indented.unwrap_or(false) })
    }

    fn collect(&mut self, rule: &Rule, path: &ContentPath) -> Compiled<Collect> {
        let slot = Slot { path: vec![Step::Found], again: Again::Refuse };
        match (&rule.by, &rule.id_from, rule.join.as_ref().filter(|_| rule.repeat.is_some())) {
            (None, None, None) => Ok(Collect::List),
            (None, None, Some(between)) => Ok(Collect::Join(between.clone())),
            (Some(field), None, None) => Ok(Collect::By { field: self.key(field), keep: false, slot }),
            (None, Some(field), None) => Ok(Collect::By { field: self.key(field), keep: true, slot }),
            _ => Err(fault(path, "give only one of `by`, `id_from` and `join`")),
        }
    }
}
