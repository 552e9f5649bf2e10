//! The nearest point to the centre of a ball.

use glam::Vec3;

use super::query::Probe;
use super::{GridPoint, Quad, World, on_grid, span};
use crate::math;

/// A ball; its measure is squared distance in metres.
pub(super) struct Ball {
    /// In grid units.
    centre: Vec3,
    step: Vec3,
    /// The box around it, so that the descent needs only whole numbers.
    pub low: [i32; 3],
    pub high: [i32; 3],
    /// From the centre to the nearest point so far.
    pub offset: Option<Vec3>,
}

impl Ball {
    #[inline]
    pub fn new(centre: Vec3, radius: f32, world: &World) -> Self {
        let reach = world.per_metre * radius + 1.0;
        let (low, high) = ((centre - reach).as_ivec3().into(), (centre + reach).as_ivec3().into());
        Self { centre, step: world.step, low, high, offset: None }
    }

    /// Whether its box meets the quad's.
    #[inline(always)]
    pub fn is_beside(&self, quad: &Quad) -> bool {
        let apart = |axis: usize| {
            let [low, high] = span(quad, axis);
            (low > self.high[axis]) | (high < self.low[axis])
        };
        !(apart(0) || apart(2) || apart(1))
    }

    #[inline(always)]
    fn relative(&self, corner: GridPoint) -> Vec3 {
        (on_grid(corner) - self.centre) * self.step
    }
}

impl Probe<'_> for Ball {
    #[inline(always)]
    fn enter(&self, [low, high]: &[GridPoint; 2], _: f32) -> Option<f32> {
        let meets =
            |axis: usize| i32::from(low[axis]) <= self.high[axis] && i32::from(high[axis]) >= self.low[axis];
        (meets(0) && meets(2) && meets(1)).then_some(0.0)
    }

    #[inline(always)]
    fn test(&mut self, quad: &Quad, limit: &mut f32) {
        if !self.is_beside(quad) {
            return;
        }
        let (a, c) = (self.relative(quad[0]), self.relative(quad[2]));
        for apex in [quad[1], quad[3]] {
            if apex != quad[0]
                && let Some(offset) = nearest_to_origin([a, self.relative(apex), c], *limit)
            {
                (*limit, self.offset) = (offset.length_squared(), Some(offset));
            }
        }
    }
}

/// The point of a triangle nearest to the origin, if its squared distance is under `limit`.
#[inline]
pub(crate) fn nearest_to_origin([a, b, c]: [Vec3; 3], mut limit: f32) -> Option<Vec3> {
    let normal = (b - a).cross(c - a);
    let (height, scale) = (normal.dot(a), normal.length_squared());
    if height * height >= limit * scale {
        return None;
    }
    let (mut nearest, mut inside) = (None, true);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.cross(to - from).dot(normal) < 0.0 {
            inside = false;
            let point = math::nearest_on_segment(Vec3::ZERO, from, to);
            if point.length_squared() < limit {
                (limit, nearest) = (point.length_squared(), Some(point));
            }
        }
    }
    if inside { Some(normal * (height / scale)) } else { nearest }
}
