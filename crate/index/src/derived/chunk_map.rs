//! Which chunk each line of a file is in. It is stored with the graph, so that linking reads only the
//! outlines of the files that changed.

use dowse_types::Outline;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ChunkMap {
    /// How many lines each run has. The lines of a run are in one chunk.
    lengths: Vec<u32>,
    /// By run: its chunk's place in the outline, less that of the run before.
    steps: Vec<i32>,
}

impl ChunkMap {
    pub fn new(outline: &Outline) -> Self {
        let (mut lengths, mut steps, mut last) = (Vec::new(), Vec::new(), 0);
        for line in 1..=outline.chunks.first().map_or(0, |file| file.lines.end) {
            let at = outline.chunk_at(line).unwrap_or(0) as i32;
            match lengths.last_mut() {
                Some(length) if at == last => *length += 1,
                _ => {
                    lengths.push(1);
                    steps.push(at - std::mem::replace(&mut last, at));
                }
            }
        }
        Self { lengths, steps }
    }

    /// Each run's last line, with the place of its chunk.
    pub fn runs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.lengths.iter().zip(&self.steps).scan((0, 0u32), |run, (length, &step)| {
            *run = (run.0 + length, run.1.wrapping_add_signed(step));
            Some(*run)
        })
    }
}
