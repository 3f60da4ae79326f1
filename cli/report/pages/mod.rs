//! One module for each kind of page, and what they share.

mod battle;
pub mod chains;
pub mod check;
mod comparison;
pub mod experiment;
pub mod faults;
mod goals;
pub mod replay;
mod stealth;
pub mod translations;
pub mod tune;
mod waves;

use indexmap::IndexMap;
use tiltyard_sim::load::Document;
use tiltyard_sim::named::word;
use tiltyard_sim::{Pack, Paths, Stage};

use super::chart::{Scale, Span};
use super::film::Reel;
use super::limits::{
    BOARD_BYTES, FEWEST_SAMPLE_RUNS, FILM_BYTES, FILMS, SAMPLE_MICROSECONDS, SAMPLE_RUNS, SLOW_SAMPLE_MICROSECONDS,
};
use super::page::{Body, Card, Cell, Section, Table, Tone};
use crate::replay::Run;
use crate::runner::outside::Outside;
use crate::runner::{Case, Detail, Runner, title};
use crate::table::{self, count, counted};
use crate::tally::{Kind, Sheet, Tally, Z95};

/// A runner whose results can go on a page. By default they are a table of figures.
pub trait Illustrated: Runner {
    /// Whether a page may play runs of its own.
    const CAN_SAMPLE: bool = true;

    /// What a case came to, in a sentence, if there is a better one than its first headline figure.
    fn answer(_id: &str, _tally: &Tally<Self::Detail>) -> Option<String> {
        None
    }

    /// What only several players' runs of one encounter or level can show.
    fn compare(_id: &str, _players: &[(&str, &<Self::Detail as Detail>::Report)]) -> Option<Card> {
        None
    }

    fn cards(&self, _sitting: &Sitting<Self::Version>, tally: &Tally<Self::Detail>) -> Vec<Card> {
        let rows = tally.figures.iter().map(|(name, figure)| {
            let estimate = figure.mean(tally.runs, Z95);
            let span = Span::new(Tone::Player, Scale::of(figure.kind, [estimate]), estimate);
            vec![Cell::Code(name.clone()), Cell::estimate(figure.kind, estimate, span)]
        });
        let figures = Card::new("Figures", Body::Table(Table::new(["Figure", "Mean"], rows)));
        [figures].into_iter().chain(incidents(tally)).collect()
    }
}

/// Nothing is known of how long a game's own engine takes.
impl<const OF_LEVELS: bool> Illustrated for Outside<'_, OF_LEVELS> {
    const CAN_SAMPLE: bool = false;
}

/// A case that gets a section of a page.
pub struct Sitting<'a, V> {
    case: Case<'a, V>,
    /// The pack as written, if that is the version played.
    document: Option<&'a Document>,
    /// How many sections share the page's time and room.
    sections: usize,
    /// Runs to show before the typical ones, each with a title.
    featured: Vec<(String, u64)>,
}

impl<V> Sitting<'_, V> {
    /// The encounter or level, and the player unless it is the usual one.
    fn title(&self) -> String {
        title(self.case.id, self.case.player)
    }

    fn bytes(&self) -> usize {
        BOARD_BYTES / self.sections
    }

    /// How many of the batch's `runs` to look at more closely: what is quick, or else a twentieth of them.
    fn sample_size(&self, runner: &impl Runner<Version = V>, runs: u64) -> u64 {
        self.runs_within(SAMPLE_MICROSECONDS, runner).max((runs / 20).clamp(1, 100)).min(runs)
    }

    fn runs_within(&self, microseconds: f64, runner: &impl Runner<Version = V>) -> u64 {
        ((microseconds / self.sections as f64 / runner.effort(&self.case).max(1.0)) as u64).min(SAMPLE_RUNS)
    }

    /// A section from a sample alone, for a command that keeps no tallies. There is none if a run fails.
    fn glimpse<R: Illustrated<Version = V>>(&self, runner: &R) -> Option<Section> {
        let fewest = self.runs_within(SLOW_SAMPLE_MICROSECONDS, runner).clamp(1, FEWEST_SAMPLE_RUNS);
        let runs = R::CAN_SAMPLE.then(|| self.runs_within(SAMPLE_MICROSECONDS, runner).max(fewest))?;
        let mut sheet = Sheet::new(0..runs);
        runner.play(&mut R::Worker::default(), &self.case, &mut sheet).ok()?;
        let cards = runner.cards(self, &sheet.tally(None));
        let note = format!("From a sample: the first {} of seed {}.", counted(runs, "run"), self.case.seed);
        Some(Section { title: self.title(), note: note.into(), cards })
    }
}

impl<'a> Sitting<'a, Pack> {
    fn run(&self, stage: Stage, cycles: u32) -> Option<Run<'a>> {
        let Case { version: pack, player, seed, .. } = self.case;
        Some(Run { pack, stage, player: pack.names.players.find(player)?, seed, number: 0, cycles })
    }

    /// The featured runs, the `typical` ones, and the first of each runaway and stall.
    fn replays<D>(
        &self,
        run: Run,
        paths: &mut Paths,
        tally: &Tally<D>,
        typical: &[(&str, Option<u64>)],
    ) -> Option<Card> {
        let featured = self.featured.iter().cloned();
        let typical = typical.iter().filter_map(|&(title, run)| Some((title.to_owned(), run?)));
        let troubles = tally.incidents.values().map(|found| (label(&word(found.trouble)), found.seen.first_run));
        let mut titles = IndexMap::new();
        for (title, number) in featured.chain(troubles).chain(typical) {
            titles.entry(number).or_insert(title);
        }
        titles.truncate(FILMS);
        let bytes = (self.bytes() * 2 / 3).checked_div(titles.len())?.min(FILM_BYTES);
        let mut reel = Reel::new(&run, self.map_bytes());
        for (number, title) in titles {
            reel.shoot(&title, &Run { number, ..run }, paths, self.document, bytes);
        }
        Some(Card::new("Replays", Body::Viewer(reel)))
    }

    fn map_bytes(&self) -> usize {
        self.bytes() / 12
    }
}

/// `win_rate` as `Win rate`.
fn label(figure: &str) -> String {
    let mut letters = figure.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn incidents<D>(tally: &Tally<D>) -> Option<Card> {
    let rows = tally.incidents.iter().map(|(message, incident)| {
        let badge = match incident.intended {
            true => Cell::Badge(Tone::Quiet, "intended".to_owned()),
            false => Cell::Badge(Tone::Bad, word(incident.trouble)),
        };
        let (runs, first) = (count(incident.seen.runs), incident.seen.first_run.to_string());
        let share = table::number(Kind::Rate, incident.seen.runs as f64 / tally.runs as f64);
        vec![badge, Cell::text(message), Cell::Number(runs), Cell::Number(share), Cell::Number(first)]
    });
    let table = Table::new(["", "What happened", "Runs", "Share", "First run"], rows);
    (!tally.incidents.is_empty()).then(|| Card::new("Runs that went wrong", Body::Table(table)))
}
