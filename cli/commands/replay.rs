//! `tiltyard replay`.

use std::io::Write;

use anyhow::{Result, bail};
use tiltyard_sim::{Pack, Paths, Stage};

use super::slips;
use crate::experiment::DEFAULT_SEED;
use crate::output::{Format, write_json};
use crate::pack::lookup;
use crate::replay::{Boards, Run, Transcript};
use crate::runner::DEFAULT_PLAYER;
use crate::runner::waves::Waves;
use crate::{Verdict, diagnostics, pack, report};

/// Play one run of `battle` or `waves` again, with the AI's reasons and the rolls
///
/// Give it the same --seed, --set, --player and --cycles as the batch, and it is the very same run.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard replay --run 17
  tiltyard replay --encounter ambush --run 17 --player novice --html run.html
  tiltyard replay --run 17 --board round --format json")]
#[command(mut_arg("html", |html| {
    html.help("Write the run as a web page with a viewer, in place of printing it").conflicts_with_all(["format", "board"])
}))]
pub struct Args {
    #[command(flatten)]
    pack: pack::Args,

    /// Which run to play, counting from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    run: u64,

    /// The encounter, if the pack has more than one encounter or level
    #[arg(long, short, value_name = "ID", conflicts_with_all = ["level", "cycles"])]
    encounter: Option<String>,

    /// The endless level, likewise
    #[arg(long, short, value_name = "ID")]
    level: Option<String>,

    #[command(flatten)]
    waves: Waves,

    /// Which dice to use. A run of a seed is always the same
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,

    /// Who plays the party: novice, scripted, expert or one of the pack's
    #[arg(long, value_name = "NAME", default_value = DEFAULT_PLAYER)]
    player: String,

    /// How to write the run; json is JSON Lines, one event a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// When to show the board
    #[arg(long, value_enum, value_name = "WHEN", default_value_t)]
    board: Boards,

    #[command(flatten)]
    page: report::Args,
}

pub fn run(args: Args) -> Result<Verdict> {
    slips::ensure_is_no_id(args.pack.pack.as_deref())?;
    let Some(loaded) = args.pack.load_or_report(args.format.into())? else { return Ok(Verdict::Faulty) };
    let pack = &loaded.pack;
    let player = lookup::find("player", &pack.names.players, &args.player)?;
    let run =
        Run { pack, stage: args.stage(pack)?, player, seed: args.seed, number: args.run, cycles: args.waves.cycles };
    let mut out = args.format.stdout();
    let fault = if let Some(path) = &args.page.html {
        let (page, fault) = report::pages::replay::page(&run, &loaded.project.document);
        page.save(path).map(|()| fault)?
    } else {
        let mut transcript = Transcript::begin(&run, &mut out, args.format, args.board)?;
        let fault = run.play(&mut Paths::default(), None, &mut transcript).err();
        transcript.finish().map(|()| fault)?
    };
    let Some(fault) = fault else { return Ok(Verdict::Sound) };
    let faults = [loaded.project.diagnostic(&run.blame(&fault))];
    match args.format {
        Format::Text => diagnostics::write_text(&mut out, &faults)?,
        Format::Json => write_json(&mut out, &serde_json::json!({ "diagnostics": faults }))?,
    }
    out.flush()?;
    Ok(Verdict::Faulty)
}

impl Args {
    fn stage(&self, pack: &Pack) -> Result<Stage> {
        let names = &pack.names;
        match (&self.encounter, &self.level, &Vec::from_iter(pack.stages())[..]) {
            (Some(id), ..) => Ok(lookup::find("encounter", &names.encounters, id)?.into()),
            (_, Some(id), _) => Ok(lookup::find("level", &names.levels, id)?.into()),
            (.., [(only, _)]) => Ok(*only),
            (.., []) => bail!("the pack has no encounter or level to play"),
            _ => {
                let encounters = names.encounters.iter().map(|id| format!("--encounter {id}"));
                let options = Vec::from_iter(encounters.chain(names.levels.iter().map(|id| format!("--level {id}"))));
                bail!("say which to replay: {}", lookup::listed(&Vec::from_iter(options.iter().map(String::as_str))))
            }
        }
    }
}
