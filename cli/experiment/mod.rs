//! Many runs of a game, whatever plays them: for several players and variants, to a precision, or in shards.

mod axis;
mod conduct;
pub mod design;
pub mod expect;
mod figures;
mod focus;
pub mod goal;
mod lab;
mod limits;
mod progress;
pub mod report;
mod sensitivity;
pub mod shard;
mod spreadsheet;
mod text;
mod today;
pub mod tune;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashSet;

use self::axis::Axis;
use self::conduct::Conductor;
use self::design::{Comparison, Design, Variant, choose, spell};
pub use self::figures::unknown_figures;
use self::lab::Lab;
pub use self::limits::DEFAULT_SEED;
use self::limits::{MAX_RUNS, PRECISION_RUNS};
pub use self::progress::is_interrupted;
use self::report::Report;
use self::shard::{Header, Share};
use crate::pack::{Assignment, Loaded};
use crate::report::{Illustrated, pages};
use crate::runner::outside::{self, OutsideGame};
use crate::runner::{Case, DEFAULT_PLAYER, Detail, Game, Runner};
use crate::{Verdict, diagnostics, output, pack, table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For scripts
    Json,
    /// For spreadsheets
    Csv,
}

impl Format {
    /// The format for faults that take the place of results.
    pub fn of_diagnostics(self) -> diagnostics::Format {
        if self == Self::Json { diagnostics::Format::Json } else { diagnostics::Format::Text }
    }
}

#[derive(clap::Args)]
#[group(id = "experiment-options")]
pub struct Args {
    /// How many times to play each; with --precision, the most [default: 10000, or fewer if that would be slow]
    #[arg(long, short = 'n', value_name = "N", value_parser = parse_runs)]
    runs: Option<u64>,

    #[command(flatten)]
    lab: lab::Args,

    /// Who plays the party: novice, scripted, expert or one of the pack's. Several give a difficulty table
    #[arg(long, value_name = "NAME", value_delimiter = ',', default_value = DEFAULT_PLAYER)]
    player: Vec<String>,

    /// How to write the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,

    #[command(flatten)]
    page: crate::report::Args,

    /// Try other values: PATH=8..14, PATH=0..1:0.25, PATH=1,2,5 or a JSON array. Repeat it for a grid
    #[arg(long, value_name = "PATH=VALUES", group = "comparison", help_heading = "Comparing")]
    vary: Vec<Axis>,

    /// Show what has changed since another version of the pack
    #[arg(long, value_name = "OTHER_PACK", group = "comparison", help_heading = "Comparing")]
    against: Option<PathBuf>,

    /// Rank every stat by what one more point of it does
    #[arg(long, group = "comparison", help_heading = "Comparing")]
    sensitivity: bool,

    /// Play until the interval is this tight on each side, as in 0.005. In a comparison, that of the change
    #[arg(long, value_name = "MARGIN", value_parser = parse_precision)]
    precision: Option<f64>,

    /// Play only share I of N, counting from 1, and write it out for `tiltyard merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["precision", "html"])]
    shard: Option<Share>,
}

fn parse_precision(text: &str) -> Result<f64> {
    let margin = parse_fraction(text).filter(|&margin| margin > 0.0);
    margin.context("expected a number above 0, as in 0.005 or 0.5%")
}

/// A rate is known to within a half before any run, so such a margin was meant as a percentage.
fn ensure_useful(margin: f64, figure: &str) -> Result<()> {
    let meant = parse_fraction(&format!("{margin}%")).unwrap_or(margin);
    ensure!(
        margin < 0.5 || !figure.ends_with("_rate"),
        "--precision {margin} is too wide for `{figure}`, which lies between 0 and 1; for {margin}%, write {meant}"
    );
    Ok(())
}

/// A number, or a percentage as a fraction.
fn parse_fraction(text: &str) -> Option<f64> {
    let text = text.trim().strip_suffix('%').map_or_else(|| text.trim().to_owned(), |digits| format!("{digits}e-2"));
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// `10000`, `10_000`, `10k`, or `10,000` as reports print it.
pub fn parse_runs(text: &str) -> Result<u64, String> {
    let scaled = |(suffixes, scale): ([char; 2], u64)| Some((text.strip_suffix(suffixes)?, scale));
    let (digits, scale) =
        [(['k', 'K'], 1000), (['m', 'M'], 1_000_000)].into_iter().find_map(scaled).unwrap_or((text, 1));
    let is_in_thousands = digits.split([',', '_']).skip(1).all(|group| group.len() == 3);
    let runs = digits.replace([',', '_'], "").parse().ok().and_then(|count| scale.checked_mul(count));
    runs.filter(|runs| is_in_thousands && (1..=MAX_RUNS).contains(runs))
        .ok_or_else(|| format!("expected a whole number from 1 to {}, as in 5000 or 5k", table::count(MAX_RUNS)))
}

impl Args {
    /// Loads a pack, and plays those of its encounters or levels that `ids` names, or else all.
    pub fn run_pack<R>(&self, runner: &R, pack: &pack::Args, ids: &[String]) -> Result<Verdict>
    where
        R: Illustrated<Version = tiltyard_sim::Pack>,
    {
        let format = self.format.of_diagnostics();
        let Some(game) = pack.load_or_report(format)? else { return Ok(Verdict::Faulty) };
        let other = self.other_pack(pack);
        let other: Option<Loaded> = match other.map(|other| other.load_or_report(format)).transpose()? {
            Some(None) => return Ok(Verdict::Faulty),
            other => other.flatten(),
        };
        self.run(runner, &game, other.as_ref().map(|other| other as _), ids)
    }

    /// As [`run_pack`](Self::run_pack), for `--engine`, which needs no pack.
    pub fn run_outside<R>(&self, runner: &R, pack: &pack::Args, ids: &[String]) -> Result<Verdict>
    where
        R: Illustrated<Version = outside::Version>,
    {
        let load = |pack| OutsideGame::load::<R::Detail>(pack, ids, &self.player, self.format.of_diagnostics());
        let Some(game) = load(pack)? else { return Ok(Verdict::Faulty) };
        match self.other_pack(pack).as_ref().map(load).transpose()? {
            Some(None) => Ok(Verdict::Faulty),
            other => self.run(runner, &game, other.flatten().as_ref().map(|other| other as _), ids),
        }
    }

    fn other_pack(&self, pack: &pack::Args) -> Option<pack::Args> {
        self.against.clone().map(|other| pack::Args { pack: Some(other), set: Vec::new(), ..pack.clone() })
    }

    /// As [`run_pack`](Self::run_pack), for any game. `other` is that of `--against`.
    pub fn run<R: Illustrated>(
        &self,
        runner: &R,
        game: &dyn Game<R::Version>,
        other: Option<&dyn Game<R::Version>>,
        ids: &[String],
    ) -> Result<Verdict> {
        let design = self.design(runner, game, other, ids)?;
        let runs = self.shard.map_or(0..design.runs, |Share { number, count }| design.share(number, count));
        progress::catch_interrupts();
        let lab = Lab::new(runner, &self.lab)?;
        let details_variants = self.details_variants(&design);
        let played =
            Conductor { lab: &lab, game, other: other.map(Game::base), design: &design, runs, details_variants }
                .conduct();
        drop(lab);
        let tallies = match played? {
            Ok(tallies) => tallies,
            Err((variant, mut fault)) => {
                let values = variant.map(|index| design.variants[index].assignments()).unwrap_or_default();
                if !values.is_empty() {
                    fault.message += &format!(", with {}", spell(&values));
                }
                let owner = other.filter(|_| variant.is_some()).unwrap_or(game);
                let project = owner.project().with_context(|| fault.to_string())?;
                diagnostics::print(self.format.of_diagnostics(), &[project.diagnostic(&fault)])?;
                return Ok(Verdict::Faulty);
            }
        };
        let partial = progress::is_interrupted();
        match self.shard {
            None => {
                let report = Report::new(&design, &tallies, partial);
                print(self.format, &report)?;
                self.page.write(|| pages::experiment::page(runner, game, &report))?;
            }
            Some(share) => {
                let content = shard::fingerprint(game.essence() + &other.map(Game::essence).unwrap_or_default());
                let (version, options) = (env!("CARGO_PKG_VERSION").to_owned(), runner.options());
                let header =
                    Header { share, version, runner: R::Detail::NAME.into(), options, content, design, partial };
                let mut out = output::for_programs();
                shard::write(header, &tallies, &mut out)?;
                out.flush()?;
            }
        }
        ensure!(!partial, "interrupted, so the results are partial");
        Ok(Verdict::Sound)
    }

    fn details_variants(&self, design: &Design) -> bool {
        match (design.comparison, self.format) {
            (Some(Comparison::Sensitivity), _) => false,
            (Some(Comparison::Grid), Format::Text) if self.shard.is_none() => false,
            (Some(Comparison::Grid), Format::Csv) if self.shard.is_none() => spreadsheet::has_parts(design),
            _ => true,
        }
    }

    fn design<R: Runner>(
        &self,
        runner: &R,
        game: &dyn Game<R::Version>,
        other: Option<&dyn Game<R::Version>>,
        ids: &[String],
    ) -> Result<Design> {
        self.precision.map(|margin| ensure_useful(margin, R::Detail::HEADLINES[0])).transpose()?;
        let ids = choose_ids::<R>(game, ids)?;
        let players = choose("player", &self.player, &game.players())?;
        if let Some(other) = other {
            choose("player", &players, &other.players()).context("cannot play the other pack")?;
        }
        let (comparison, variants) = self.variants(game, other, R::Detail::COLLECTION, &ids)?;
        let runs = self.runs.or(self.precision.map(|_| PRECISION_RUNS)).unwrap_or_else(|| {
            let cases = ids.iter().flat_map(|id| players.iter().map(move |player| (id, player)));
            usual_runs(cases.map(|(id, player)| runner.effort(&Case { version: game.base(), id, player, seed: 0 })))
        });
        Ok(Design { seed: self.lab.seed, runs, precision: self.precision, ids, players, comparison, variants })
    }

    fn variants<V>(
        &self,
        game: &dyn Game<V>,
        other: Option<&dyn Game<V>>,
        collection: &str,
        ids: &[String],
    ) -> Result<(Option<Comparison>, Vec<Variant>)> {
        Ok(if let Some(other) = other {
            let theirs: FxHashSet<_> = other.ids(collection).into_iter().collect();
            let shared = (0..ids.len()).filter(|&id| theirs.contains(ids[id].as_str())).collect();
            let is_same = game.essence() == other.essence();
            (Some(Comparison::Against), vec![Variant { is_same, ..Variant::new(Vec::new(), Some(shared)) }])
        } else if self.sensitivity {
            let project = game.project().context("--sensitivity needs a pack, or values in tiltyard.json")?;
            let variants = match project.is_pack {
                true => sensitivity::variants(&project.document, collection, ids),
                false => game.nudges().into_iter().map(|nudge| Variant::new(vec![nudge], None)).collect(),
            };
            (Some(Comparison::Sensitivity), variants)
        } else if !self.vary.is_empty() {
            let is_today = |Assignment { path, value }: &Assignment| {
                game.project().and_then(|project| today::value(project, path).ok()?).as_ref() == Some(value)
            };
            let variant =
                |values: Vec<_>| Variant { is_same: values.iter().all(is_today), ..Variant::new(values, None) };
            (Some(Comparison::Grid), axis::grid(&self.vary)?.into_iter().map(variant).collect())
        } else {
            (None, Vec::new())
        })
    }
}

/// The encounters or levels that were asked for, or else all.
fn choose_ids<R: Runner>(game: &dyn Game<R::Version>, asked: &[String]) -> Result<Vec<String>> {
    let known = game.ids(R::Detail::COLLECTION);
    if known.is_empty() {
        let others = [("encounters", "battle"), ("levels", "waves")].into_iter();
        let hint = others.filter(|(collection, _)| !game.ids(collection).is_empty());
        let hint = hint.map(|(collection, command)| format!("; `tiltyard {command}` plays its {collection}"));
        bail!("the pack has no {} to play{}", R::Detail::COLLECTION, String::from_iter(hint));
    }
    if asked.is_empty() {
        Ok(known.into_iter().map(String::from).collect())
    } else {
        choose(R::Detail::NOUN, asked, &known)
    }
}

/// A round number of runs that should take under a second, given each case's [`Runner::effort`]. Many quick cases
/// take longer instead, since a handful of runs would say nothing of each.
fn usual_runs(efforts: impl Iterator<Item = f64>) -> u64 {
    const MICROSECONDS: f64 = 600_000.0;
    const LADDER: [u64; 10] = [10_000, 5000, 2000, 1000, 500, 200, 100, 50, 20, 10];
    let fitting = |effort: f64| LADDER.into_iter().find(|&runs| runs as f64 * effort <= MICROSECONDS).unwrap_or(10);
    let (total, greatest) =
        efforts.fold((0.0, 0.0), |(total, greatest), effort| (total + effort, effort.max(greatest)));
    fitting(total).max(fitting(greatest).min(100))
}

pub fn print<D: Detail>(format: Format, report: &Report<D>) -> Result<()> {
    let mut out = if format == Format::Text { output::for_people() } else { output::for_programs() };
    match format {
        Format::Text => text::write(report, &mut out)?,
        Format::Csv => spreadsheet::write(report, &mut out)?,
        Format::Json => output::write_json(&mut out, report)?,
    }
    Ok(out.flush()?)
}
