//! A level's report, for people.

use std::io::{self, Write};

use super::report::{Examples, LevelReport, Outcomes, WaveReport};
use crate::table::{self, Table, count, counted, percent};
use crate::tally::{Kind, Spread};

/// The length of the survival curve's bar when every run lives.
const BAR: f64 = 20.0;

fn spread(Spread { p5, median, p95, max, .. }: Spread) -> String {
    format!("median {median} (5th to 95th percentile: {p5} to {p95}), most {max}")
}

impl LevelReport {
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Outcomes { win, loss, stalled, runaway } = self.outcomes;
        let Examples { typical, shortest, longest } = self.examples;
        let lasted = format!("lasted {}", counted(self.cycles.into(), "cycle"));
        let outcomes = [(win, lasted.as_str()), (loss, "died"), (stalled, "stalled"), (runaway, "ran away")];
        let examples = [("typical", typical), ("shortest", shortest), ("longest", longest)];
        let travel = table::estimate(Kind::Rate, self.travel_share);
        let mut summary = Table::new(["", ""]);
        summary.row(["waves cleared", &spread(self.waves_cleared)]);
        summary.row(["cycles cleared", &spread(self.cycles_cleared)]);
        summary.row(["outcomes", &table::tallied(outcomes)]);
        summary.row(["time", &format!("{:.0} s a run, of which {travel} is travel", self.seconds.mean)]);
        summary.row(["to replay", &table::example_runs(examples)]);
        summary.write(out)?;
        writeln!(out)?;
        let mut curve = Table::new(["cycle", "wave", "reached", "ends run", "seconds", "damage", "survival", "", ""]);
        self.waves.iter().for_each(|wave| curve.row(wave.cells()));
        curve.write(out)
    }
}

impl WaveReport {
    fn cells(&self) -> [String; 9] {
        let last = if self.last_cycle > self.cycle { format!("-{}", self.last_cycle) } else { String::new() };
        [
            format!("{}{last}", self.cycle),
            self.index.to_string(),
            count(self.reached),
            percent(self.death_rate),
            self.seconds.map_or("-".to_owned(), |seconds| format!("{seconds:.1}")),
            format!("{:.1}", self.damage_taken),
            percent(self.survival.value),
            "#".repeat((self.survival.value * BAR).round() as usize),
            if self.spike { "spike" } else { "" }.to_owned(),
        ]
    }
}
