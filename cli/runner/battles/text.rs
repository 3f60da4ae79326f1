//! An encounter's report, for people.

use std::io::{self, Write};

use tiltyard_sim::named::word;

use super::ai::ActionUse;
use super::report::{AiReport, BattleReport, Examples, Outcomes};
use crate::diagnostics::printable;
use crate::table::{self, Table, count, counted, percent};
use crate::tally::{Kind, Mean, Spread};

impl BattleReport {
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Outcomes { win, loss, timeout, runaway } = self.outcomes;
        let Spread { p5, median, p95, max, .. } = self.rounds;
        let Examples { typical_win, typical_loss, longest, first_timeout } = self.examples;
        let outcomes = [(win, "won"), (loss, "lost"), (timeout, "timed out"), (runaway, "ran away")];
        let examples = [
            ("typical win", typical_win),
            ("typical loss", typical_loss),
            ("longest", longest),
            ("timeout", first_timeout),
        ];
        let mut summary = Table::new(["", ""]);
        summary.row(["win rate", &table::estimate(Kind::Rate, self.win_rate)]);
        summary.row(["outcomes", &table::tallied(outcomes)]);
        summary.row(["rounds", &format!("median {median} (5th to 95th percentile: {p5} to {p95}), longest {max}")]);
        summary.row(["to replay", &table::example_runs(examples)]);
        summary.write(out)?;
        writeln!(out)?;
        self.stealth.iter().try_for_each(|stealth| stealth.write(out))?;
        self.units_table().write(out)?;
        self.ai.iter().try_for_each(|ai| ai.write(out))
    }

    fn units_table(&self) -> Table {
        let mean = |figure: Mean| format!("{:.1}", figure.mean);
        let mut table = Table::new(["unit", "side", "dies", "hp left", "dealt", "taken"]);
        for (id, unit) in &self.units {
            let [hp_left, dealt, taken] = [unit.hp_left, unit.damage_dealt, unit.damage_taken].map(mean);
            table.row([id, &word(unit.side), &percent(unit.death_rate), &hp_left, &dealt, &taken]);
        }
        for (kind, brood) in &self.summons {
            let [made, dealt, taken] = [brood.made, brood.damage_dealt, brood.damage_taken].map(mean);
            table.row([kind, &format!("{made} made"), "", "", &dealt, &taken]);
        }
        table
    }
}

impl AiReport {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = Table::new(["action", "do", "tried", "won", "why it failed"]);
        for action @ ActionUse { path, deed, tried, won, .. } in &self.actions {
            table.row([path, deed, &count(*tried), &count(*won), &reasons(action)]);
        }
        writeln!(out)?;
        table.write(out)?;
        if !self.never_ran.is_empty() {
            writeln!(out, "\n  never ran: {}", printable(&self.never_ran.join(", ")))?;
        }
        let mut ruts = Table::new(["unit", "in", "it", "as in"]);
        for (what, units) in [("stalls at", &self.stalling), ("paces between", &self.pacing)] {
            for (unit, rut) in units {
                let tiles: Vec<_> = rut.tiles.iter().map(|(x, y)| format!("[{x}, {y}]")).collect();
                let (habit, run) = (format!("{what} {}", tiles.join(" and ")), format!("run {}", rut.seen.first_run));
                ruts.row([unit, &counted(rut.seen.runs, "timeout"), &habit, &run]);
            }
        }
        if !ruts.is_empty() {
            writeln!(out)?;
            ruts.write(out)?;
        }
        Ok(())
    }
}

fn reasons(action: &ActionUse) -> String {
    let shares = action.failure_shares().into_iter().map(|(why, share)| format!("{} {why}", percent(share)));
    if action.tried == 0 { "never tried".to_owned() } else { shares.collect::<Vec<_>>().join("; ") }
}
