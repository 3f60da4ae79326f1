//! Finds the expectations that name no figure, without playing a run.

use tiltyard_sim::Pack;
use tiltyard_sim::content::Content;
use tiltyard_sim::fault::{ContentPath, Fault};
use tiltyard_sim::limits::CYCLES;

use crate::pack::lookup;
use crate::runner::battles::Battles;
use crate::runner::waves::Waves;
use crate::runner::{Case, DEFAULT_PLAYER, Detail, Runner, expectations};
use crate::tally::{Sheet, split_name};

pub fn unknown_figures(content: &Content, pack: &Pack) -> Vec<Fault> {
    let mut faults = unknown_to(&Battles::default(), content, pack);
    faults.extend(unknown_to(&Waves { cycles: CYCLES }, content, pack));
    faults
}

fn unknown_to<R: Runner<Version = Pack>>(runner: &R, content: &Content, pack: &Pack) -> Vec<Fault> {
    let (collection, mut worker, mut faults) = (R::Detail::COLLECTION, R::Worker::default(), Vec::new());
    for (id, expected) in expectations(content, collection).into_iter().filter(|(_, expected)| !expected.is_empty()) {
        // With no runs, a runner only names its figures, and so cannot fail.
        let mut sheet = Sheet::new(0..0);
        _ = runner.play(&mut worker, &Case { version: pack, id, player: DEFAULT_PLAYER, seed: 0 }, &mut sheet);
        let blank = sheet.tally(None);
        for (index, expectation) in expected.iter().enumerate() {
            let message = match kind_summoned::<R::Detail>(split_name(&expectation.figure).0) {
                Some(kind) => lookup::find("unit", &pack.names.units, kind).err().map(|error| error.to_string()),
                None => blank.find(&expectation.figure).err(),
            };
            let path = || ContentPath::of(collection, id).key("expect").index(index).key("figure");
            faults.extend(message.map(|message| Fault::error("unknown-figure", &path(), message)));
        }
    }
    faults
}

/// The kind of unit in a name such as `summons.wolf.made`. A tally has such a figure only once one has been made.
pub(super) fn kind_summoned<D: Detail>(figure: &str) -> Option<&str> {
    let (kind, last) = figure.strip_prefix("summons.").filter(|_| D::COUNTS_SUMMONS)?.rsplit_once('.')?;
    ["made", "damage_dealt", "damage_taken"].contains(&last).then_some(kind)
}
