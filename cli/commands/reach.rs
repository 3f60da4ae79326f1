//! `tiltyard reach`.

use anyhow::{Context, Result, ensure};
use tiltyard_sim::grid::Pos;
use tiltyard_sim::{Battle, SeededDice};

use super::slips;
use crate::experiment::DEFAULT_SEED;
use crate::output::Format;
use crate::pack::lookup;
use crate::reach::Report;
use crate::{Verdict, diagnostics, pack};

/// Draw where a unit can move and attack, and list its targets
///
/// It shows the encounter as it starts. Tiles to move to are blue and in [brackets]; those that it can only attack are
/// red and starred*.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tiltyard reach knight
  tiltyard reach cleric my-game --encounter ambush --ability mend --to 2,4")]
pub struct Args {
    /// The unit's id in its encounter
    unit: String,

    #[command(flatten)]
    pack: pack::Args,

    /// The encounter [default: the one that places the unit]
    #[arg(long, short, value_name = "ID")]
    encounter: Option<String>,

    /// Draw the range of this ability [default: the unit's attack]
    #[arg(long, value_name = "ID")]
    ability: Option<String>,

    /// Also show the path to this tile, and the menu there
    #[arg(long, value_name = "X,Y", value_parser = lookup::tile)]
    to: Option<Pos>,

    /// The seed for starting tiles and stats that are rolled
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,

    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Verdict> {
    slips::ensure_is_no_id(args.pack.pack.as_deref())?;
    let Some(loaded) = args.pack.load_or_report(args.format.into())? else { return Ok(Verdict::Faulty) };
    let (pack, names) = (&loaded.pack, &loaded.pack.names);
    let encounter = match &args.encounter {
        Some(id) => Some(lookup::find("encounter", &names.encounters, id)?),
        None => lookup::encounter_placing(pack, &[&args.unit])?,
    };
    let unknown = || lookup::unknown("placed unit", &args.unit, lookup::placement_ids(pack, encounter));
    let (encounter, unit) =
        encounter.and_then(|at| Some((at, lookup::placement(pack, at, &args.unit)?))).with_context(unknown)?;
    let mut battle = Battle::new(pack, encounter, SeededDice::new(args.seed, 0), ());
    ensure!(battle.world().is_on_board(unit), "`{}` is not on the board when the encounter starts", args.unit);
    let chosen = args.ability.as_ref().map(|id| lookup::find("ability", &names.abilities, id)).transpose()?;
    if let Some(id) = chosen {
        battle.threat(unit, id).with_context(|| format!("`{}` cannot use `{}`", args.unit, &names.abilities[id]))?;
    }
    let ability = chosen.or(battle.world().role(unit).attack);
    let report = Report::new(&mut battle, &names.encounters[encounter], unit, ability, args.to)?;
    if let Some(fault) = battle.fault() {
        let fault = fault.to_fault(&format!("`{}`", &names.encounters[encounter]));
        diagnostics::print(args.format.into(), &[loaded.project.diagnostic(&fault)])?;
        return Ok(Verdict::Faulty);
    }
    args.format.print(&report, |report, out| report.write(out, &battle))?;
    Ok(Verdict::Sound)
}
