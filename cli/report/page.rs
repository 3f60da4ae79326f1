//! What a page is made of. Every string here is text, and the templates escape it.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use askama::Template;
use tiltyard_sim::content::Side;

use super::chart::{Chart, Percent, Scale, Span};
use super::film::Reel;
use super::heat::Heat;
use super::limits::{PAGE_BYTES, PROSE_CHARACTERS, TABLE_ROWS};
use super::pages::chains::Diagram;
use super::{clipped, clipped_to};
use crate::files;
use crate::table::{self, count};
use crate::tally::{Estimate, Kind};

const STYLE: &str =
    concat!(include_str!("style/page.css"), include_str!("style/charts.css"), include_str!("style/boards.css"));

/// The files share one scope.
const SCRIPT: &str = concat!(
    include_str!("script/dom.js"),
    include_str!("script/terrain.js"),
    include_str!("script/ground.js"),
    include_str!("script/heat.js"),
    include_str!("script/timeline.js"),
    include_str!("script/pieces.js"),
    include_str!("script/map.js"),
    include_str!("script/lane.js"),
    include_str!("script/panel.js"),
    include_str!("script/viewer.js"),
    include_str!("script/main.js"),
);

#[derive(Template, Default)]
#[template(path = "page.html", config = "cli/report/askama.toml")]
pub struct Page {
    /// The subcommand that made it.
    pub(super) command: &'static str,
    /// A sentence that answers the reader's question.
    pub(super) answer: Prose,
    pub(super) verdict: Option<(Tone, &'static str)>,
    /// What the answer rests on.
    pub(super) basis: Prose,
    pub(super) sections: Vec<Section>,
}

impl Page {
    pub fn save(mut self, path: &Path) -> Result<()> {
        self.fit()?;
        files::write_atomically(path, |out| Template::write_into(&self, out))
    }

    /// Each card limits how many things it shows, but names and values can be of any length.
    fn fit(&mut self) -> Result<()> {
        for Prose(text) in [&mut self.answer, &mut self.basis] {
            *text = clipped_to(PROSE_CHARACTERS, text);
        }
        let mut bodies = Vec::new();
        for section in &mut self.sections {
            section.title = clipped(&section.title);
            for card in &mut section.cards {
                (card.title, card.note.0) = (clipped(&card.title), clipped_to(PROSE_CHARACTERS, &card.note.0));
                bodies.push(std::mem::replace(&mut card.body, Body::TooLarge));
            }
        }
        let mut room = PAGE_BYTES.saturating_sub(self.render()?.len());
        for (card, body) in self.sections.iter_mut().flat_map(|section| &mut section.cards).zip(bodies) {
            card.body = body;
            match room.checked_sub(card.render()?.len()) {
                Some(left) => room = left,
                None => card.body = Body::TooLarge,
            }
        }
        Ok(())
    }

    fn has_contents(&self) -> bool {
        self.sections.iter().filter(|section| !section.title.is_empty()).count() > 1
    }
}

/// Text in which backticks mark code.
#[derive(Clone, Default)]
pub struct Prose(pub String);

impl<S: Into<String>> From<S> for Prose {
    fn from(text: S) -> Self {
        Self(text.into())
    }
}

impl Prose {
    /// Each stretch, and whether it is code.
    fn stretches(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.split('`').zip([false, true].into_iter().cycle())
    }
}

#[derive(Default)]
pub struct Section {
    /// Empty for one that needs no heading.
    pub title: String,
    pub note: Prose,
    pub cards: Vec<Card>,
}

impl Section {
    pub fn new(title: impl Into<String>, cards: Vec<Card>) -> Self {
        Self { title: title.into(), note: Prose::default(), cards }
    }
}

#[derive(Template)]
#[template(path = "card.html", config = "cli/report/askama.toml")]
pub struct Card {
    pub title: String,
    pub note: Prose,
    /// Whether it shares its row with another, where there is room.
    pub is_half: bool,
    pub body: Body,
}

impl Card {
    pub fn new(title: impl Into<String>, body: Body) -> Self {
        Self { title: title.into(), note: Prose::default(), is_half: false, body }
    }

    pub fn half(self) -> Self {
        Self { is_half: true, ..self }
    }

    pub fn note(self, note: impl Into<Prose>) -> Self {
        Self { note: note.into(), ..self }
    }
}

pub enum Body {
    /// Large numbers, over a bar of shares if there are any.
    Figures(Vec<Figure>, Vec<Share>),
    Table(Table),
    Chart(Chart),
    Heat(Box<Heat>),
    Viewer(Reel),
    Chain(Diagram),
    Faults(Vec<FaultGroup>),
    /// The page had no room for it.
    TooLarge,
}

/// A colour's meaning. No meaning rests on colour alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Player,
    Enemy,
    Ally,
    Good,
    Doubtful,
    Bad,
    Odd,
    Quiet,
}

/// Its class in the style sheet.
impl fmt::Display for Tone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl From<Side> for Tone {
    fn from(side: Side) -> Self {
        match side {
            Side::Player => Self::Player,
            Side::Enemy => Self::Enemy,
            Side::Ally => Self::Ally,
        }
    }
}

pub struct Figure {
    pub label: String,
    pub value: String,
    pub detail: String,
}

impl Figure {
    pub fn new(label: impl Into<String>, value: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), value: value.into(), detail: detail.into() }
    }
}

/// One part of a whole.
pub struct Share {
    pub tone: Tone,
    pub label: &'static str,
    pub count: u64,
}

impl Share {
    /// Those that are not empty.
    pub fn all(parts: impl IntoIterator<Item = (Tone, &'static str, u64)>) -> Vec<Self> {
        parts
            .into_iter()
            .map(|(tone, label, count)| Self { tone, label, count })
            .filter(|part| part.count > 0)
            .collect()
    }

    fn spelt(&self) -> String {
        count(self.count)
    }
}

pub struct Table {
    pub heading: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// Says how many rows were left out, if any were.
    pub remainder: Option<String>,
}

impl Table {
    pub fn new<S: Into<String>>(
        heading: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self::within(TABLE_ROWS, heading, rows)
    }

    pub fn within<S: Into<String>>(
        most_rows: usize,
        heading: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let mut rest = rows.into_iter();
        let (rows, left_out) = (rest.by_ref().take(most_rows).collect(), rest.count() as u64);
        let remainder = (left_out > 0).then(|| format!("And {} more, which --format json has.", count(left_out)));
        Self { heading: heading.into_iter().map(Into::into).collect(), rows, remainder }
    }

    /// Each one's heading, and whether it holds numbers.
    fn columns(&self) -> impl Iterator<Item = (&str, bool)> {
        let is_number = |cell: Option<&Cell>| matches!(cell, Some(Cell::Number(_) | Cell::Shaded(..)));
        let is_numeric = move |column: usize| self.rows.iter().any(|row| is_number(row.get(column)));
        self.heading.iter().enumerate().map(move |(column, title)| (title.as_str(), is_numeric(column)))
    }
}

pub enum Cell {
    Text(Prose),
    /// A path or a value from the content.
    Code(String),
    /// The name of a row, and the section that it leads to, from 0.
    Name(String, Option<usize>),
    /// A unit, with its side's token.
    Unit(String, Tone),
    Number(String),
    Badge(Tone, String),
    Bar(String, Tone, Percent),
    /// A value, its interval, and both on a track.
    Span(String, String, Span),
    /// A value and its interval in a grid, shaded by how high it is.
    Shaded(String, String, Percent),
}

impl Cell {
    pub fn text(text: impl Into<Prose>) -> Self {
        Self::Text(text.into())
    }

    pub fn estimate(kind: Kind, estimate: Estimate, span: Span) -> Self {
        Self::Span(table::number(kind, estimate.value), table::interval(kind, estimate), span)
    }

    /// Only a change that is more than chance has a colour.
    pub fn change(kind: Kind, change: Estimate, scale: Scale) -> Self {
        let tone = match change.excludes_zero() {
            true if change.value > 0.0 => Tone::Player,
            true => Tone::Enemy,
            false => Tone::Quiet,
        };
        let [value, low, high] = [change.value, change.low, change.high].map(|number| table::signed(kind, number));
        Self::Span(value, format!("{low} to {high}"), Span::new(tone, scale, change))
    }
}

/// The faults that have one code and severity.
pub struct FaultGroup {
    pub code: &'static str,
    pub severity: (Tone, String),
    pub summary: Prose,
    pub is_open: bool,
    pub left_out: usize,
    pub faults: Vec<FaultView>,
}

pub struct FaultView {
    pub message: Prose,
    pub place: String,
    /// The line: before the fault, the fault itself, and after.
    pub excerpt: [String; 3],
    pub help: Option<Prose>,
}
