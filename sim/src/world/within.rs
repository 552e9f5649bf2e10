//! The triangles in a box.

use glam::Vec3;

use super::query::Probe;
use super::{GridPoint, Quad, World, on_grid, span};

struct Within<'a, F> {
    world: &'a World,
    /// The box, in grid units.
    low: [i32; 3],
    high: [i32; 3],
    visit: F,
}

impl World {
    /// Calls `visit` with every triangle that meets the box between two corners, and with some that are near it.
    pub fn triangles_within(&self, low: Vec3, high: Vec3, visit: impl FnMut([Vec3; 3])) {
        let low = (self.to_grid(low) - 1.0).as_ivec3().into();
        let high = (self.to_grid(high) + 1.0).as_ivec3().into();
        self.descend(&mut Within { world: self, low, high, visit }, 1.0);
    }
}

impl<F> Within<'_, F> {
    #[inline(always)]
    fn meets(&self, span: impl Fn(usize) -> [i32; 2]) -> bool {
        let along = |axis: usize| {
            let [low, high] = span(axis);
            low <= self.high[axis] && high >= self.low[axis]
        };
        along(0) && along(2) && along(1)
    }
}

impl<F: FnMut([Vec3; 3])> Probe<'_> for Within<'_, F> {
    #[inline(always)]
    fn enter(&self, [low, high]: &[GridPoint; 2], _: f32) -> Option<f32> {
        self.meets(|axis| [low[axis].into(), high[axis].into()]).then_some(0.0)
    }

    fn test(&mut self, quad: &Quad, _: &mut f32) {
        if !self.meets(|axis| span(quad, axis)) {
            return;
        }
        let place = |corner: GridPoint| self.world.origin + on_grid(corner) * self.world.step;
        for apex in [quad[1], quad[3]] {
            if apex != quad[0] {
                (self.visit)([place(quad[0]), place(apex), place(quad[2])]);
            }
        }
    }
}
