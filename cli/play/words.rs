//! What both ways of playing say of a match.

use tiltyard_sim::embed::{Command, Match, Outcome, Prospect, Status, Unit};

use crate::table::{percent, printable};

/// Odds with more results than this give only their mean.
const RESULTS_LISTED: usize = 6;

pub fn status(status: &Status) -> String {
    match status {
        Status::Turn { unit } => format!("{unit}'s turn"),
        Status::Choose { .. } => "choose a unit".to_owned(),
        Status::Running => "none of your units can act".to_owned(),
        Status::Fault { message } => message.clone(),
        Status::Over { outcome } => String::from(match outcome {
            Outcome::Win => "you win",
            Outcome::Loss => "you lose",
            Outcome::Timeout => "time has run out",
            Outcome::Runaway => "a chain has run away",
            Outcome::Stalled => "the battle has stalled",
        }),
    }
}

/// One line of a tile's menu, with a command for each of its targets.
#[derive(Clone)]
pub struct Entry {
    pub label: String,
    pub commands: Vec<Command>,
}

/// Groups what [`Match::menu`] gave.
pub fn entries(commands: &[Command]) -> Vec<Entry> {
    let label = |command: &Command| match command {
        Command::Attack { .. } => "Attack".to_owned(),
        Command::Use { ability, .. } => format!("Use {}", printable(ability)),
        Command::Item { item, .. } => format!("Item {}", printable(item)),
        _ => "Wait".to_owned(),
    };
    let groups = commands.chunk_by(|a, b| label(a) == label(b));
    groups.map(|group| Entry { label: label(&group[0]), commands: group.to_vec() }).collect()
}

impl Entry {
    /// `Attack: goblin_1, slinger`.
    pub fn with_targets(&self) -> String {
        let targets = Vec::from_iter(self.commands.iter().filter_map(Command::target).map(ToString::to_string));
        let separator = if targets.is_empty() { "" } else { ": " };
        format!("{}{separator}{}", self.label, printable(&targets.join(", ")))
    }
}

/// What may come of a command: a line or two for its target, and for its user if that is touched.
pub fn odds(fight: &Match, command: &Command) -> Result<Vec<String>, tiltyard_sim::embed::Error> {
    let forecast = fight.odds(command)?;
    let user = Some(&forecast.user).filter(|user| is_touched(user) || !user.statuses.is_empty());
    let mut lines = Vec::from_iter(forecast.target.iter().chain(user).flat_map(prospect));
    if !forecast.exact {
        lines.push("These odds are from samples.".to_owned());
    }
    let world = fight.world();
    if matches!(command, Command::Attack { .. }) && world.encounter.duel.is_some() && !world.is_clocked() {
        lines.push("This may open a duel instead.".to_owned());
    }
    Ok(lines)
}

fn is_touched(prospect: &Prospect) -> bool {
    !matches!(prospect.hp[..], [(hp, _)] if hp == prospect.hp_before)
}

fn prospect(prospect: &Prospect) -> Vec<String> {
    let Prospect { unit, hp_before, dies, mean_hp, hp, statuses, .. } = prospect;
    let mut summary = match hp[..] {
        _ if !is_touched(prospect) => format!("{unit} stays at {hp_before} hp"),
        [(0, _)] => format!("{unit} dies for certain"),
        [(after, _)] => format!("{unit}: {hp_before} -> {after} hp"),
        _ => format!("{unit}: {hp_before} -> {mean_hp:.1} hp, dies {}", percent(*dies)),
    };
    summary.extend(statuses.iter().map(|(status, &chance)| format!(", {status} {}", percent(chance))));
    let result = |&(hp, chance): &(i64, f64)| match hp {
        0 => format!("dead {}", percent(chance)),
        _ => format!("{hp} hp {}", percent(chance)),
    };
    let results = (2..=RESULTS_LISTED).contains(&hp.len()).then(|| Vec::from_iter(hp.iter().map(result)).join(", "));
    [printable(&summary).into_owned()].into_iter().chain(results.map(|results| format!("  {results}"))).collect()
}

/// `knight 20/26 hp, move 7, atk 13, poison, potion x2`.
pub fn unit(unit: &Unit) -> String {
    let mut text = format!("{} {}/{} hp", unit.id, unit.hp, unit.max_hp);
    text.extend(unit.stats.iter().filter(|(_, value)| **value != 0).map(|(stat, value)| format!(", {stat} {value}")));
    text.extend(unit.statuses.iter().chain(&unit.items).map(|(name, &count)| match count {
        1 => format!(", {name}"),
        _ => format!(", {name} x{count}"),
    }));
    printable(&text).into_owned()
}
