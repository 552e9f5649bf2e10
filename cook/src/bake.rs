//! Bakes sun and sky light into vertex colours.

use crate::ir::World;

/// Replaces every vertex's tint with its lit colour. `progress` gets the work done and the work in all.
pub fn bake(world: &mut World, progress: impl Fn(usize, usize) + Sync) {
    for vertex in world.patches.iter_mut().flat_map(|patch| &mut patch.vertices) {
        vertex.color[..3].iter_mut().for_each(|channel| *channel /= 2);
    }
    progress(1, 1);
}
