//! The world and the giants near the player, as one thing to query.

use glam::Vec3;
use grapnel_sim::world::{Column, Hit};

use crate::World;
use crate::giant::Giant;

/// A point on the world, or on the giant with this index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub hit: Hit,
    pub giant: Option<usize>,
}

pub(crate) struct Solids<'a> {
    pub world: &'a World,
    pub giants: &'a [Giant],
    /// The standing giants that are close enough to matter.
    pub near: &'a [usize],
}

impl Solids<'_> {
    pub fn ray(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<Surface> {
        self.or_giant(self.world.ray(from, direction, reach), from, direction, reach)
    }

    /// Reports each ray of a column that meets something.
    pub fn column<const N: usize>(
        &self,
        from: Vec3,
        column: &Column<N>,
        reach: f32,
        mut report: impl FnMut(usize, Surface),
    ) {
        let mut hits = [None; N];
        self.world.column(from, column, reach, |ray, hit| hits[ray] = Some(hit));
        for (ray, &hit) in hits.iter().enumerate() {
            if let Some(surface) = self.or_giant(hit, from, column.direction(ray), reach) {
                report(ray, surface);
            }
        }
    }

    /// What a ray meets first, given what it meets of the world.
    #[inline]
    fn or_giant(&self, hit: Option<Hit>, from: Vec3, direction: Vec3, reach: f32) -> Option<Surface> {
        let mut first = hit.map(|hit| Surface { hit, giant: None });
        for &index in self.near {
            let reach = first.map_or(reach, |surface| surface.hit.distance);
            if let Some(hit) = self.giants[index].ray(from, direction, reach) {
                first = Some(Surface { hit, giant: Some(index) });
            }
        }
        first
    }

    /// A giant's limb within `radius` of `point`.
    pub fn limb_near(&self, point: Vec3, radius: f32) -> Option<Hit> {
        self.near.iter().find_map(|&index| self.giants[index].nearest(point, radius))
    }
}
