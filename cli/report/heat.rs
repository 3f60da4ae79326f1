//! Where units die and where they go, over a sample of runs.

use std::ops::ControlFlow;

use serde::Serialize;
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::Slot;
use tiltyard_sim::state::World;
use tiltyard_sim::{Event, Paths, Watcher};

use super::limits::{HEAT_SIDE, SAMPLE_TURNS};
use super::scene::Scene;
use crate::replay::{Audience, Roll, Run};
use crate::runner::battles::ai::Shadow;

#[derive(Serialize)]
pub struct Heat {
    scene: Scene,
    pub runs: u64,
    /// The side, in tiles, of the blocks that are counted.
    block: i32,
    columns: i32,
    /// For each camp, a count for each block in reading order.
    deaths: [Vec<u32>; 2],
    /// Likewise, the moves that ended there.
    moves: [Vec<u32>; 2],
}

/// Shows the AI's decisions to a shadow as well, which saves playing the sample twice.
struct Survey<'a> {
    heat: Heat,
    shadow: &'a mut Shadow,
    turns: u64,
}

impl Heat {
    /// Counts the runs from 0, up to `runs` of them.
    pub fn measure(run: Run, runs: u64, scene: Scene, paths: &mut Paths, shadow: &mut Shadow) -> Self {
        let (width, height) = (scene.window.width, scene.window.height);
        let block = (width.max(height) + HEAT_SIDE - 1) / HEAT_SIDE;
        let [columns, rows] = [width, height].map(|length| (length + block - 1) / block);
        let blank = || [(); 2].map(|()| vec![0; (columns * rows) as usize]);
        let heat = Self { scene, runs: 0, block, columns, deaths: blank(), moves: blank() };
        let mut survey = Survey { heat, shadow, turns: 0 };
        while survey.heat.runs < runs && survey.turns < SAMPLE_TURNS {
            // The batch has played these very runs, and would have stopped at a fault.
            _ = Run { number: survey.heat.runs, ..run }.play(paths, None, &mut survey);
            survey.heat.runs += 1;
        }
        survey.heat
    }

    fn block_at(&self, at: Pos) -> Option<usize> {
        let (window, (x, y)) = (self.scene.window, at.xy());
        let (x, y) = (x - window.left, y - window.top);
        let is_shown = (0..window.width).contains(&x) && (0..window.height).contains(&y);
        is_shown.then(|| (y / self.block * self.columns + x / self.block) as usize)
    }
}

impl Audience for Survey<'_> {
    fn see(&mut self, world: &World<'_>, event: Event, _: &[Roll]) {
        self.shadow.see(world, event);
        let (Event::Died { unit } | Event::Moved { unit, forced: false, .. }) = event else { return };
        let (heat, unit) = (&mut self.heat, world.unit(unit));
        // A duel's lane is another map.
        if let Some(block) = heat.block_at(unit.at).filter(|_| world.state.bout.is_none()) {
            let counts = if matches!(event, Event::Died { .. }) { &mut heat.deaths } else { &mut heat.moves };
            counts[unit.side.camp()][block] += 1;
        }
    }

    fn before_deciding(&mut self, _: &World<'_>, _: Slot) -> ControlFlow<()> {
        self.turns += 1;
        ControlFlow::Continue(())
    }
}
