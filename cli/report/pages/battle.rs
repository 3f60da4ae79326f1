//! One encounter: its outcomes, replays, units, heat maps and AI.

use tiltyard_sim::{Pack, Paths};

use super::{Illustrated, Sitting, incidents, stealth};
use crate::report::chart::{self, Chart, Percent};
use crate::report::heat::Heat;
use crate::report::page::{Body, Card, Cell, Figure, Share, Table, Tone};
use crate::report::scene::Scene;
use crate::runner::Detail;
use crate::runner::battles::ai::{ActionUse, Shadow};
use crate::runner::battles::{BattleDetail, BattleReport, Battles};
use crate::table::{self, count, counted, percent};
use crate::tally::{Kind, Mean, Tally};

impl Illustrated for Battles {
    fn answer(id: &str, tally: &Tally<BattleDetail>) -> Option<String> {
        Some(format!("The party wins {id} {} of the time", percent(tally.estimate("win_rate")?.value)))
    }

    fn compare(id: &str, players: &[(&str, &BattleReport)]) -> Option<Card> {
        stealth::principles(id, players)
    }

    fn cards(&self, sitting: &Sitting<Pack>, tally: &Tally<BattleDetail>) -> Vec<Card> {
        let (report, pack) = (BattleDetail::report(tally), sitting.case.version);
        let run = pack.names.encounters.find(sitting.case.id).and_then(|id| sitting.run(id.into(), 1));
        let Some(run) = run else { return Vec::new() };
        let examples = &report.examples;
        let typical = [
            ("Typical win", examples.typical_win),
            ("Typical loss", examples.typical_loss),
            ("Timeout", examples.first_timeout),
        ];
        let scene = Scene::of(pack, pack.stage(run.stage), sitting.map_bytes());
        let (mut paths, mut shadow) = (Paths::default(), Shadow::default());
        let heat = Heat::measure(run, sitting.sample_size(self, tally.runs), scene, &mut paths, &mut shadow);
        let sample = sampled(heat.runs, tally.runs);
        let habits = match &report.ai {
            Some(ai) => habits(&ai.actions).note(sampled(tally.runs, tally.runs)),
            None => habits(shadow.into_habits(pack).actions.values()).note(&sample),
        };
        let cards = [
            Some(outcomes(&report).half()),
            Some(rounds(tally).half()),
            report.stealth.as_ref().map(stealth::figures),
            incidents(tally),
            sitting.replays(run, &mut paths, tally, &typical),
            Some(units(&report)),
            Some(Card::new("On the map", Body::Heat(heat.into())).note(sample)),
            Some(habits),
        ];
        cards.into_iter().flatten().collect()
    }
}

fn sampled(size: u64, runs: u64) -> String {
    match size == runs {
        true => format!("From all {}.", counted(runs, "run")),
        false => format!("From a sample: the first {} of {}.", count(size), counted(runs, "run")),
    }
}

fn outcomes(report: &BattleReport) -> Card {
    let (outcomes, rounds) = (&report.outcomes, report.rounds);
    let party = || report.units.values().filter(|unit| unit.side.camp() == 0);
    let fallen = party().map(|unit| unit.death_rate).sum::<f64>();
    let figures = vec![
        Figure::new("Win rate", percent(report.win_rate.value), table::interval(Kind::Rate, report.win_rate)),
        Figure::new(
            "Median rounds",
            rounds.median.to_string(),
            format!("9 in 10 take {} to {}", rounds.p5, rounds.p95),
        ),
        Figure::new("Party deaths", format!("{fallen:.1}"), format!("of {}, on average", party().count())),
    ];
    let shares = Share::all([
        (Tone::Player, "won", outcomes.win),
        (Tone::Enemy, "lost", outcomes.loss),
        (Tone::Quiet, "timed out", outcomes.timeout),
        (Tone::Odd, "ran away", outcomes.runaway),
    ]);
    Card::new("Outcomes", Body::Figures(figures, shares))
}

fn rounds(tally: &Tally<BattleDetail>) -> Card {
    let counts = |name| tally.figures.get(name).map(|figure| chart::counts(&figure.values)).unwrap_or_default();
    let (won, lost, mut others) = (counts("rounds_to_win"), counts("rounds_to_lose"), counts("rounds"));
    others.retain(|rounds, runs| {
        *runs -= won.get(rounds).unwrap_or(&0) + lost.get(rounds).unwrap_or(&0);
        *runs > 0
    });
    let layers = [(Tone::Player, "won", won), (Tone::Enemy, "lost", lost), (Tone::Quiet, "unfinished", others)];
    Card::new("How long it takes", Body::Chart(Chart::histogram("Rounds", &layers)))
}

fn units(report: &BattleReport) -> Card {
    let damage = report.units.values().flat_map(|unit| [unit.damage_dealt, unit.damage_taken]);
    let damage = damage.chain(report.summons.values().flat_map(|brood| [brood.damage_dealt, brood.damage_taken]));
    let most = damage.map(|figure| figure.mean).fold(0.0, f64::max);
    let bar = |tone, figure: Mean| Cell::Bar(format!("{:.1}", figure.mean), tone, Percent::of(figure.mean / most));
    let placed = report.units.iter().map(|(id, unit)| {
        let (tone, hp_left) = (unit.side.into(), Cell::Number(format!("{:.1}", unit.hp_left.mean)));
        let dies = Cell::Bar(percent(unit.death_rate), tone, Percent::of(unit.death_rate));
        vec![
            Cell::Unit(id.clone(), tone),
            dies,
            bar(tone, unit.damage_dealt),
            bar(Tone::Quiet, unit.damage_taken),
            hp_left,
        ]
    });
    let made = report.summons.iter().map(|(kind, brood)| {
        let (name, made) =
            (Cell::Unit(kind.clone(), Tone::Odd), Cell::text(format!("{:.1} made in a run", brood.made.mean)));
        vec![name, made, bar(Tone::Odd, brood.damage_dealt), bar(Tone::Quiet, brood.damage_taken), Cell::text("")]
    });
    let table = Table::new(["Unit", "Dies", "Damage dealt", "Damage taken", "HP left"], placed.chain(made));
    Card::new("Units", Body::Table(table))
}

fn habits<'a>(actions: impl IntoIterator<Item = &'a ActionUse>) -> Card {
    let rows = actions.into_iter().map(|action| {
        let share = action.won as f64 / action.tried as f64;
        let reasons =
            action.failure_shares().into_iter().take(2).map(|(why, share)| format!("{why} ({})", percent(share)));
        let chosen = match (action.tried, action.won) {
            (0, _) => Cell::Badge(Tone::Quiet, "never tried".to_owned()),
            (_, 0) => Cell::Badge(Tone::Doubtful, "never chosen".to_owned()),
            _ => Cell::Bar(percent(share), Tone::Good, Percent::of(share)),
        };
        let (path, deed) = (Cell::Code(action.path.clone()), Cell::Name(action.deed.clone(), None));
        vec![path, deed, Cell::Number(count(action.tried)), chosen, Cell::text(Vec::from_iter(reasons).join("; "))]
    });
    let table = Table::new(["Action", "Does", "Tried", "Chosen", "Why not"], rows);
    Card::new("What the AI does", Body::Table(table))
}
