//! `check`'s battles: as many as each expectation needs, and a few of everything, to catch runaways and stalls.

use std::borrow::Cow;
use std::path::is_separator;

use anyhow::Result;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use tiltyard_sim::content::Expectation;
use tiltyard_sim::fault::{ContentPath, Fault, Part};

use super::design::choose;
use super::goal::{Bout, Goal, GoalReport, Standing};
use super::lab::{self, AfterHalt, Lab};
use super::limits::{CHECK_RUNS, DEFAULT_SEED, SCREENING_RUNS};
use super::{parse_runs, usual_runs};
use crate::diagnostics::Diagnostic;
use crate::pack::Project;
use crate::runner::{Case, DEFAULT_PLAYER, Detail, Expectations, Halt, Runner, outside};
use crate::table::{count, counted};
use crate::tally::{Incident, Merge, Tally, Trouble};

/// The standard errors that a verdict needs. Over all the looks, a truth on the line gets one about once in 100.
const CERTAINTY: f64 = 3.3;
/// By default a bout gets no more runs than should take this many microseconds, but at least `FEWEST_LIMIT`.
const PATIENCE: f64 = 8e6;
const FEWEST_LIMIT: u64 = 200;

#[derive(clap::Args)]
#[group(id = "expectation-options")]
#[command(next_help_heading = "Battles")]
pub struct Args {
    /// Play only this encounter. Repeat it, or use commas, for more
    #[arg(long, short, value_name = "ID", value_delimiter = ',')]
    encounter: Vec<String>,

    /// Play only this level. Repeat it, or use commas, for more
    #[arg(long, short, value_name = "ID", value_delimiter = ',')]
    level: Vec<String>,

    /// The most runs to spend on one verdict [default: 200000, or fewer if that would be slow]
    #[arg(long, short = 'n', value_name = "N", value_parser = parse_runs)]
    runs: Option<u64>,

    #[command(flatten)]
    lab: lab::Args,
}

#[derive(Default)]
pub struct Judgement {
    pub diagnostics: Vec<Diagnostic>,
    pub expectations: Vec<GoalReport>,
    /// Every bout that was played, with its runaways and stalls.
    pub incidents: Vec<(Bout, Vec<Incident>)>,
    pub seed: u64,
}

/// The runs of one bout, and the expectations that still wait on them.
struct Hearing<D> {
    open: Vec<(Goal, ContentPath)>,
    tally: Tally<D>,
    /// The runs that it gets even with nothing to decide.
    least: u64,
    limit: u64,
    has_halted: bool,
}

impl<D> Hearing<D> {
    /// Where its next trial ends, if it needs one.
    fn aim(&self) -> Option<u64> {
        let next = (self.tally.runs * 2).max((self.limit / 100).clamp(20, 200));
        let aim = if self.open.is_empty() { self.least } else { next.min(self.limit) };
        (aim > self.tally.runs && !self.has_halted).then_some(aim)
    }
}

struct Court<'a> {
    project: &'a Project,
    seed: u64,
    /// The runner's own options, which a replay needs too.
    options: String,
    /// The runner's own way to see a run again, if it has one.
    how_to_repeat: &'a dyn Fn(&Bout, u64) -> Option<String>,
    faults: Vec<Fault>,
    verdicts: Vec<(ContentPath, GoalReport)>,
}

impl Args {
    /// Plays `subjects`, each an encounter or level with its `expect`.
    pub fn judge<R: Runner>(
        &self,
        runner: &R,
        (project, version): (&Project, &R::Version),
        subjects: &Expectations,
    ) -> Result<Judgement> {
        let subjects = &self.chosen::<R::Detail>(subjects)?;
        if subjects.is_empty() {
            return Ok(Judgement::default());
        }
        let (lab, seed) = (Lab::new(runner, &self.lab)?, self.lab.seed);
        let mut hearings = self.hearings(runner, (project, version), subjects);
        let how_to_repeat =
            &|bout: &Bout, run| runner.how_to_repeat(&Case { version, id: &bout.id, player: &bout.player, seed }, run);
        let mut court =
            Court { project, seed, options: runner.options(), how_to_repeat, faults: Vec::new(), verdicts: Vec::new() };
        court.hear(&lab, version, &mut hearings)?;
        let mut reported = FxHashSet::default();
        for (bout, hearing) in &hearings {
            for (message, incident) in &hearing.tally.incidents {
                if !is_excused(incident, subjects[bout.id.as_str()]) && reported.insert((&bout.id, message)) {
                    court.faults.push(court.incident::<R::Detail>(bout, message, incident, hearing.tally.runs));
                }
            }
        }
        court
            .verdicts
            .sort_by_key(|(path, report)| (subjects.get_index_of(report.goal.bout.id.as_str()), path.clone()));
        let diagnostics = court.faults.iter().map(|fault| project.diagnostic(fault)).collect();
        let expectations = court.verdicts.into_iter().map(|(_, report)| report).collect();
        let incidents = hearings.into_iter().map(|(bout, heard)| (bout, heard.tally.incidents.into_values().collect()));
        Ok(Judgement { diagnostics, expectations, incidents: incidents.collect(), seed })
    }

    /// All of `subjects`, unless any encounter or level is asked for.
    fn chosen<'s, D: Detail>(&self, subjects: &Expectations<'s>) -> Result<Expectations<'s>> {
        let asked = if D::COLLECTION == "levels" { &self.level } else { &self.encounter };
        let asked = choose(D::NOUN, asked, &Vec::from_iter(subjects.keys().copied()))?;
        let mut chosen = subjects.clone();
        chosen.retain(|&id, _| self.encounter.len() + self.level.len() == 0 || asked.iter().any(|asked| asked == id));
        Ok(chosen)
    }

    fn hearings<R: Runner>(
        &self,
        runner: &R,
        (project, version): (&Project, &R::Version),
        subjects: &Expectations,
    ) -> IndexMap<Bout, Hearing<R::Detail>> {
        let screening =
            usual_runs(subjects.keys().map(|id| Bout::plain(id).effort(runner, version))).min(SCREENING_RUNS);
        let hearing = |bout: &Bout, least: u64| {
            let affordable = PATIENCE / bout.effort(runner, version);
            let limit = self.runs.unwrap_or((affordable as u64).clamp(FEWEST_LIMIT, CHECK_RUNS));
            Hearing { open: Vec::new(), tally: Tally::default(), least: least.min(limit), limit, has_halted: false }
        };
        let mut hearings = IndexMap::new();
        for (&id, expectations) in subjects {
            hearings.entry(Bout::plain(id)).or_insert_with_key(|bout| hearing(bout, screening));
            for (index, expectation) in expectations.iter().enumerate() {
                let goal = Goal::expected(id, expectation);
                let path = place_of::<R::Detail>(project, id).key("expect").index(index);
                hearings.entry(goal.bout.clone()).or_insert_with_key(|bout| hearing(bout, 0)).open.push((goal, path));
            }
        }
        hearings
    }
}

/// Where an encounter or level is defined: in the pack or, without one, among those of an outside game.
fn place_of<D: Detail>(project: &Project, id: &str) -> ContentPath {
    if project.is_pack { ContentPath::of(D::COLLECTION, id) } else { outside::Settings::subject(D::COLLECTION, id) }
}

/// Bounding how often something happens says that it may.
fn is_excused(incident: &Incident, expectations: &[Expectation]) -> bool {
    let rates: &[&str] = match incident.trouble {
        Trouble::Runaway => &["runaway_rate"],
        Trouble::Stall => &["stall_rate", "timeout_rate"],
        Trouble::Crash => &["crash_rate"],
        Trouble::Hang => &["hang_rate"],
        Trouble::Garbled => &["garbled_rate"],
    };
    incident.intended || expectations.iter().any(|expectation| rates.contains(&expectation.figure.as_str()))
}

impl Court<'_> {
    /// Plays until every hearing has had the runs that it needs.
    fn hear<R: Runner>(
        &mut self,
        lab: &Lab<R>,
        version: &R::Version,
        hearings: &mut IndexMap<Bout, Hearing<R::Detail>>,
    ) -> Result<()> {
        loop {
            let due: Vec<_> =
                hearings.iter_mut().filter_map(|(bout, hearing)| Some((hearing.aim()?, bout, hearing))).collect();
            if due.is_empty() {
                return Ok(());
            }
            let trials =
                due.iter().map(|(aim, bout, hearing)| bout.trial(version, self.seed, hearing.tally.runs..*aim));
            let results = lab.play(&trials.collect::<Vec<_>>(), AfterHalt::CarryOn);
            for ((_, _, hearing), played) in due.into_iter().zip(results) {
                match played {
                    Ok(mut tallies) => {
                        hearing.tally.absorb(tallies.pop().unwrap_or_default());
                        self.decide::<R::Detail>(hearing);
                    }
                    Err((_, Halt::Error(error))) => return Err(error),
                    Err((_, Halt::Fault { fault, .. })) => {
                        self.faults.push(*fault);
                        hearing.has_halted = true;
                    }
                }
            }
            // With many encounters, the figures of those that are done would add up.
            hearings.values_mut().filter(|hearing| hearing.open.is_empty()).for_each(|done| done.tally.figures.clear());
        }
    }

    /// Passes a verdict on each expectation that the runs so far allow.
    fn decide<D: Detail>(&mut self, hearing: &mut Hearing<D>) {
        let (tally, is_last) = (&hearing.tally, hearing.tally.runs >= hearing.limit);
        hearing.open.retain(|(goal, path)| {
            let reading = match goal.read(tally, CERTAINTY) {
                Ok(reading) => reading,
                Err(error) => {
                    self.faults.push(Fault::error("unknown-figure", &path.key("figure"), error.to_string()));
                    return false;
                }
            };
            let report = goal.report(tally, goal.standing(reading, is_last));
            let (found, wanted, runs) = (report.found(), report.wanted(), counted(tally.runs, "run"));
            let finding = format!("`{}` of {} is {found} in {runs}", goal.figure, goal.bout);
            match (report.verdict, report.worst_run) {
                (Standing::Met, _) => {}
                (Standing::Missed, Some(run)) => {
                    let fault = Fault::error("unmet-expectation", path, format!("{finding}, but should be {wanted}"));
                    self.faults.push(fault.help(self.replay::<D>(&goal.bout, run)));
                }
                _ if is_last => {
                    let fault = Fault::warning(
                        "undecided-expectation",
                        path,
                        format!("undecided: {finding}, and should be {wanted}"),
                    );
                    let help = "a verdict takes 99.9% certainty, not 95%; leave more room, or raise `--runs`";
                    self.faults.push(fault.help(help.to_owned()));
                }
                _ => return true,
            }
            self.verdicts.push((path.clone(), report));
            false
        });
    }

    fn incident<D: Detail>(&self, bout: &Bout, message: &str, incident: &Incident, runs: u64) -> Fault {
        let subject = place_of::<D>(self.project, &bout.id);
        let mut places = incident.places.iter().filter_map(|place| self.project.document.resolve(place).ok());
        let (path, part) = places.next().map_or((subject, Part::Key), |place| (place, Part::Value));
        let share = format!("in {} of {}", count(incident.seen.runs), counted(runs, "run"));
        let fault = match incident.trouble {
            Trouble::Runaway => Fault::error("runaway", &path, format!("{bout} ran away {share}: {message}")),
            Trouble::Stall => Fault::error("stall", &path, format!("{bout} stalled {share}: {message}")),
            Trouble::Crash | Trouble::Hang | Trouble::Garbled => {
                Fault::error("engine-failed", &path, format!("the engine failed on {bout} {share}: {message}"))
            }
        };
        let fault = fault.part(part).help(self.replay::<D>(bout, incident.seen.first_run));
        places.fold(fault, |fault, place| fault.related(&place, "and here"))
    }

    fn replay<D: Detail>(&self, bout: &Bout, run: u64) -> String {
        if let Some(advice) = (self.how_to_repeat)(bout, run) {
            return advice;
        }
        let root = self.project.root.to_string_lossy();
        let pack = if root.is_empty() { String::new() } else { format!(" {}", quoted(&root)) };
        let mut command = format!("tiltyard replay{pack} --{} {} --run {run}", D::NOUN, quoted(&bout.id));
        if bout.player != DEFAULT_PLAYER {
            command += &format!(" --player {}", quoted(&bout.player));
        }
        if self.seed != DEFAULT_SEED {
            command += &format!(" --seed {}", self.seed);
        }
        if !self.options.is_empty() {
            command += &format!(" {}", self.options);
        }
        format!("watch one with `{command}`")
    }
}

/// As one word of a shell command.
fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-.:".contains(letter) || is_separator(letter);
    if word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) && !word.contains(['"', '$', '`', '%']) {
        // `cmd` knows no single quotes.
        format!("\"{word}\"").into()
    } else {
        format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" })).into()
    }
}
