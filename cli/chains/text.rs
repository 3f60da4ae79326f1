//! Chains for people.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use tiltyard_sim::chains::{Chain, Link, Verdict};

use super::Findings;

/// A longer chain shows only this many links. JSON has them all.
const LINKS_SHOWN: usize = 24;

const BOLD: Style = Style::new().bold();

fn colour(colour: AnsiColor) -> Style {
    colour.on_default().bold()
}

pub fn write_text(out: &mut impl Write, findings: &Findings<'_>) -> io::Result<()> {
    let report = &findings.report;
    // The worst comes last, where a terminal shows it.
    for chain in report.chains.iter().filter(|chain| chain.verdict == Verdict::Bounded) {
        write_chain(out, findings, chain)?;
    }
    let swarms = Vec::from_iter(report.swarms.iter().filter_map(|swarm| Some((swarm, swarm.fault()?))));
    for (swarm, fault) in &swarms {
        let yellow = colour(AnsiColor::Yellow);
        writeln!(out, "{yellow}warning{yellow:#}: {BOLD}{}{BOLD:#}", fault.message)?;
        write_link(out, findings, &swarm.link)?;
        writeln!(out, "  to end it: {}\n", fault.help.as_deref().unwrap_or_default())?;
    }
    for verdict in [Verdict::Unproven, Verdict::Infinite] {
        for chain in report.chains.iter().filter(|chain| chain.verdict == verdict) {
            write_chain(out, findings, chain)?;
        }
    }
    let count =
        |verdict, intended| report.chains.iter().filter(|it| it.verdict == verdict && it.intended == intended).count();
    let both = |verdict| count(verdict, false) + count(verdict, true);
    write!(out, "{} infinite", both(Verdict::Infinite))?;
    if let intended @ 1.. = count(Verdict::Infinite, true) {
        write!(out, " ({intended} intended)")?;
    }
    write!(out, ", {} unproven, {} bounded", both(Verdict::Unproven), both(Verdict::Bounded))?;
    match swarms.len() {
        0 => writeln!(out),
        1 => writeln!(out, "; 1 population has no bound"),
        many => writeln!(out, "; {many} populations have no bound"),
    }
}

fn write_chain(out: &mut impl Write, findings: &Findings<'_>, chain: &Chain) -> io::Result<()> {
    let (word, style) = match chain.verdict {
        Verdict::Infinite if chain.intended => ("infinite, as intended", colour(AnsiColor::Cyan)),
        Verdict::Infinite => ("infinite", colour(AnsiColor::Red)),
        Verdict::Unproven => ("unproven", colour(AnsiColor::Yellow)),
        Verdict::Bounded => ("bounded", colour(AnsiColor::Green)),
    };
    writeln!(out, "{style}{word}{style:#}: {BOLD}{}{BOLD:#}", chain.title())?;
    chain.links.iter().take(LINKS_SHOWN).try_for_each(|link| write_link(out, findings, link))?;
    if let more @ 1.. = chain.links.len().saturating_sub(LINKS_SHOWN) {
        writeln!(out, "  and {more} more, which --format json lists")?;
    }
    match chain.generations.filter(|_| !chain.is_loop) {
        Some(1) => writeln!(out, "  at most 1 generation: {}", chain.reason)?,
        Some(most) => writeln!(out, "  at most {most} generations: {}", chain.reason)?,
        None => writeln!(out, "  why: {}", chain.reason)?,
    }
    if let Some(pace) = chain.pace {
        writeln!(out, "  how: {}", pace.describe())?;
    }
    if let Some(witness) = &chain.witness {
        writeln!(out, "  witness: {}", witness.summary)?;
        if let Some(run) = &witness.run {
            writeln!(
                out,
                "  to watch it: tiltyard replay --encounter {} --seed {} --run {}",
                run.encounter, run.seed, run.run
            )?;
        }
    }
    if let Some(remedy) = &chain.remedy {
        writeln!(out, "  to end it: set `{}` to {}, so that {}", remedy.path, remedy.value, remedy.effect)?;
    }
    if chain.verdict != Verdict::Bounded && !chain.intended {
        writeln!(out, "  to keep it: add `\"intended\": true` to one of its links")?;
    }
    writeln!(out)
}

fn write_link(out: &mut impl Write, findings: &Findings<'_>, link: &Link) -> io::Result<()> {
    writeln!(out, "  {}: {link}", findings.locate(link))
}
