//! `check`'s runs, when they are not for our own engine to play.

use anyhow::Result;
use tiltyard_sim::fault::{ContentPath, Fault};

use super::Args;
use super::game::{Version, expectations};
use crate::check::Subject;
use crate::experiment::expect::{self, Judgement};

impl Args {
    /// `None` for a pack without `--engine`.
    pub fn judge(&self, subject: &Subject, judge: &expect::Args, cycles: u32) -> Result<Option<Vec<Judgement>>> {
        let (project, content) = (&subject.project, subject.compiled.as_ref().map(|(content, _)| content));
        let only =
            |fault: Fault| vec![Judgement { diagnostics: vec![project.diagnostic(&fault)], ..Default::default() }];
        let Some(runners) = self.encounters().zip(self.levels(cycles)) else {
            return Ok(project.settings.outside.unplayed().map(only));
        };
        let [encounters, levels] =
            ["encounters", "levels"].map(|collection| expectations(project, content, collection));
        if encounters.is_empty() && levels.is_empty() && !project.is_pack {
            let fault = Fault::error("missing-key", &ContentPath::default(), "`--engine` has nothing to play");
            return Ok(Some(only(fault.help("list the game's `encounters` or `levels` under `outside`".to_owned()))));
        }
        let game = (project, &Version::of(project)?);
        Ok(Some(vec![judge.judge(&runners.0, game, &encounters)?, judge.judge(&runners.1, game, &levels)?]))
    }
}
