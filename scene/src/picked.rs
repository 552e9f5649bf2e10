//! The triangles that a frame picks from the world, for a device that draws any of a mesh's in one call.

use alloc::vec::Vec;

use grapnel_hal::Pick;

use crate::Load;

/// Picks, each in a lane: a mesh with one surface, in one depth range.
pub(crate) struct Picked {
    pub picks: Vec<Pick>,
    /// Each lane with a run of `picks`.
    runs: Vec<[u32; 3]>,
    closed: u32,
}

impl Picked {
    /// Makes room for the most that a frame can add, so that none allocates.
    pub fn new(picks: usize) -> Self {
        Self { picks: Vec::with_capacity(picks), runs: Vec::with_capacity(picks), closed: 0 }
    }

    pub fn clear(&mut self) {
        self.picks.clear();
        self.runs.clear();
        self.closed = 0;
    }

    /// Puts the picks added since the last call in `lane`.
    #[inline]
    pub fn close(&mut self, lane: u32) {
        let (first, end) = (core::mem::replace(&mut self.closed, self.picks.len() as u32), self.closed);
        if first < end {
            self.runs.push([lane, first, end]);
        }
    }

    /// Orders the lanes, and returns the cost.
    pub fn settle(&mut self) -> Load {
        self.runs.sort_unstable_by_key(|&[lane, first, _]| u64::from(lane) << 32 | u64::from(first));
        Load { triangles: Pick::count(&self.picks), draws: self.lanes().count() as u32 }
    }

    /// Each lane with its picks, once settled.
    pub fn lanes(&self) -> impl Iterator<Item = (u32, impl Iterator<Item = &[Pick]>)> {
        self.runs.chunk_by(|a, b| a[0] == b[0]).map(|runs| {
            (runs[0][0], runs.iter().map(|&[_, first, end]| &self.picks[first as usize..end as usize]))
        })
    }
}
