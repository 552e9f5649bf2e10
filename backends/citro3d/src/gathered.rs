//! The indices of picked triangles, which both eyes draw from one copy.

use alloc::vec::Vec;

use grapnel_hal::{FrameMemory, Pick};

use crate::Address;
use crate::resources::PlacedMesh;

/// What a frame has gathered. The eyes make the same draws in the same order, so a draw is compared only with the one
/// that had its turn in an earlier pass.
#[derive(Default)]
pub(crate) struct Gathered {
    draws: Vec<(Source, (Address, u32))>,
    turn: usize,
}

/// Where a mesh's indices lie, and where a draw's picks lie in the list.
#[derive(PartialEq)]
struct Source {
    indices: Address,
    picks: usize,
    pick_count: usize,
}

impl Gathered {
    pub fn start_frame(&mut self) {
        self.draws.clear();
    }

    pub fn start_pass(&mut self) {
        self.turn = 0;
    }

    /// Where the picked triangles' indices are in the frame's memory, and how many they are.
    pub fn indices(&mut self, placed: &PlacedMesh, picks: &[Pick], data: &mut FrameMemory) -> (Address, u32) {
        let source =
            Source { indices: placed.indices, picks: picks.as_ptr().addr(), pick_count: picks.len() };
        let mut gather = || data.picks(picks.iter().copied(), placed.mesh.indices());
        let earlier = self.draws.get(self.turn);
        self.turn += 1;
        match earlier {
            Some((earlier, stored)) if *earlier == source => *stored,
            Some(_) => gather(),
            None => {
                let stored = gather();
                self.draws.push((source, stored));
                stored
            }
        }
    }
}
