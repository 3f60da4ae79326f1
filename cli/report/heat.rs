//! Where units die and where they go, over a sample of runs.

use std::ops::ControlFlow;

use serde::Serialize;
use tiltyard_sim::grid::Pos;
use tiltyard_sim::ids::Slot;
use tiltyard_sim::state::World;
use tiltyard_sim::{Event, Paths};

use super::limits::{HEAT_SIDE, SAMPLE_TURNS};
use super::scene::Scene;
use crate::replay::{Audience, Roll, Run};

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
    #[serde(skip)]
    turns: u64,
}

impl Heat {
    /// Counts the runs from 0, up to `runs` of them.
    pub fn measure(run: Run, runs: u64, scene: Scene) -> Self {
        let (width, height) = (scene.window.width, scene.window.height);
        let block = (width.max(height) + HEAT_SIDE - 1) / HEAT_SIDE;
        let [columns, rows] = [width, height].map(|length| (length + block - 1) / block);
        let blank = || [(); 2].map(|()| vec![0; (columns * rows) as usize]);
        let mut heat = Self { scene, runs: 0, block, columns, deaths: blank(), moves: blank(), turns: 0 };
        let mut paths = Paths::default();
        while heat.runs < runs && heat.turns < SAMPLE_TURNS {
            // The batch has played these very runs, and would have stopped at a fault.
            _ = Run { number: heat.runs, ..run }.play(&mut paths, None, &mut heat);
            heat.runs += 1;
        }
        heat
    }

    fn block_at(&self, at: Pos) -> Option<usize> {
        let (window, (x, y)) = (self.scene.window, at.xy());
        let (x, y) = (x - window.left, y - window.top);
        let is_shown = (0..window.width).contains(&x) && (0..window.height).contains(&y);
        is_shown.then(|| (y / self.block * self.columns + x / self.block) as usize)
    }
}

impl Audience for Heat {
    fn see(&mut self, world: &World<'_>, event: Event, _: &[Roll]) {
        let (Event::Died { unit } | Event::Moved { unit, forced: false, .. }) = event else { return };
        let unit = world.unit(unit);
        // A duel's lane is another map.
        if let Some(block) = self.block_at(unit.at).filter(|_| world.state.bout.is_none()) {
            let counts = if matches!(event, Event::Died { .. }) { &mut self.deaths } else { &mut self.moves };
            counts[unit.side.camp()][block] += 1;
        }
    }

    fn before_deciding(&mut self, _: &World<'_>, _: Slot) -> ControlFlow<()> {
        self.turns += 1;
        ControlFlow::Continue(())
    }
}
