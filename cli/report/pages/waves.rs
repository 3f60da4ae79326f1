//! One level: how far runs get, its replays, and each wave.

use tiltyard_sim::{Pack, Paths};

use super::{Illustrated, Sitting, incidents};
use crate::report::chart::{self, Chart, Percent, Point};
use crate::report::page::{Body, Card, Cell, Figure, Share, Table, Tone};
use crate::runner::Detail;
use crate::runner::waves::report::{LevelReport, WaveReport};
use crate::runner::waves::{WaveDetail, Waves};
use crate::table::{self, count, counted, percent};
use crate::tally::{Kind, Tally};

impl Illustrated for Waves {
    fn answer(id: &str, tally: &Tally<WaveDetail>) -> Option<String> {
        let median = tally.figures.get("waves_cleared")?.percentile(50)?.value;
        Some(format!("A typical run of {id} clears {}", counted(median.unsigned_abs(), "wave")))
    }

    fn cards(&self, sitting: &Sitting<Pack>, tally: &Tally<WaveDetail>) -> Vec<Card> {
        let (report, pack) = (WaveDetail::report(tally), sitting.case.version);
        let run = pack.names.levels.find(sitting.case.id).and_then(|id| sitting.run(id.into(), self.cycles));
        let examples = &report.examples;
        let typical = [("Typical", examples.typical), ("Shortest", examples.shortest), ("Longest", examples.longest)];
        let cleared = tally.figures.get("waves_cleared").map(|figure| chart::counts(&figure.values));
        let spread = cleared.map(|cleared| Chart::histogram("Waves cleared", &[(Tone::Player, "ended", cleared)]));
        let cards = [
            Some(outcomes(&report).half()),
            spread.map(|chart| Card::new("Where runs end", Body::Chart(chart)).half()),
            Some(survival(&report)),
            incidents(tally),
            run.and_then(|run| sitting.replays(run, &mut Paths::default(), tally, &typical)),
            Some(waves(&report)),
        ];
        cards.into_iter().flatten().collect()
    }
}

fn outcomes(report: &LevelReport) -> Card {
    let (outcomes, cleared) = (&report.outcomes, report.waves_cleared);
    let survives = format!("Survives {}", counted(report.cycles.into(), "cycle"));
    let figures = vec![
        Figure::new(
            "Median waves",
            cleared.median.to_string(),
            format!("9 in 10 clear {} to {}", cleared.p5, cleared.p95),
        ),
        Figure::new(survives, percent(report.win_rate.value), table::interval(Kind::Rate, report.win_rate)),
        Figure::new("Travelling", percent(report.travel_share.value), format!("of {:.0} s a run", report.seconds.mean)),
    ];
    let shares = Share::all([
        (Tone::Player, "survived", outcomes.win),
        (Tone::Enemy, "died", outcomes.loss),
        (Tone::Quiet, "stalled", outcomes.stalled),
        (Tone::Odd, "ran away", outcomes.runaway),
    ]);
    Card::new("Outcomes", Body::Figures(figures, shares))
}

fn cycles(wave: &WaveReport) -> String {
    if wave.cycle == wave.last_cycle {
        wave.cycle.to_string()
    } else {
        format!("{} to {}", wave.cycle, wave.last_cycle)
    }
}

fn survival(report: &LevelReport) -> Card {
    let points = report.waves.iter().enumerate().map(|(index, wave)| Point {
        x: index as f64,
        label: format!("{}·{}", wave.last_cycle, wave.index),
        estimate: wave.survival,
    });
    let chart = Chart::curve("Cycle · wave", Kind::Rate, points.collect(), None);
    let is_grouped = report.waves.iter().any(|wave| wave.cycle < wave.last_cycle);
    let grouping = if is_grouped { " Later cycles are in groups, each shown by its last." } else { "" };
    Card::new("Survival", Body::Chart(chart)).note(format!("The share of runs that clear each wave.{grouping}"))
}

fn waves(report: &LevelReport) -> Card {
    let most = report.waves.iter().map(|wave| wave.damage_taken).fold(0.0, f64::max);
    let rows = report.waves.iter().map(|wave| {
        vec![
            Cell::Name(cycles(wave), None),
            Cell::Number(wave.index.to_string()),
            Cell::Number(count(wave.reached)),
            Cell::Bar(percent(wave.death_rate), Tone::Enemy, Percent::of(wave.death_rate)),
            Cell::Bar(format!("{:.1}", wave.damage_taken), Tone::Quiet, Percent::of(wave.damage_taken / most)),
            Cell::Number(wave.seconds.map(|seconds| format!("{seconds:.1}")).unwrap_or_default()),
            if wave.spike { Cell::Badge(Tone::Doubtful, "spike".to_owned()) } else { Cell::text("") },
        ]
    });
    let heading = ["Cycle", "Wave", "Reached", "Ends the run", "Damage taken", "Seconds", ""];
    Card::new("Each wave", Body::Table(Table::new(heading, rows)))
        .note("A spike is a wave that is much harder than those on either side.")
}
