//! Marks that stay on the level's surfaces, such as bullet holes and footprints.

use alloc::collections::VecDeque;
use core::f32::consts::TAU;

use glam::Vec3;
use grapnel_hal::Color;
use grapnel_sim::World;
use grapnel_sim::math::{self, Norm};
use grapnel_sim::world::Hit;

use super::{EffectImage, SoftSprite};

/// How a kind of mark looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DecalKind {
    /// Its picture.
    pub image: EffectImage,
    /// Multiplies the picture, alpha included.
    pub color: Color,
    /// Half its side, in metres.
    pub radius: f32,
    /// How it is turned, in radians from upright on a wall or from −Z on a floor; `None` turns each its own way.
    pub angle: Option<f32>,
}

impl DecalKind {
    /// A small dark spot.
    pub const BULLET_HOLE: Self = Self {
        image: EffectImage::Soft(SoftSprite::Blot),
        color: Color::rgba(16, 14, 12, 230),
        radius: 0.06,
        angle: None,
    };
    /// A wide patch of soot.
    pub const SCORCH: Self =
        Self { image: EffectImage::Soft(SoftSprite::Puff), radius: 0.9, ..Self::BULLET_HOLE };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Decal {
    pub kind: DecalKind,
    pub center: Vec3,
    pub normal: Vec3,
    /// From its middle to its right and to its top edge.
    pub axes: [Vec3; 2],
}

/// Up to a fixed number of marks, in which a new one replaces the oldest. It allocates only when it is made.
///
/// [`Frame::decals`](crate::Frame::decals) draws them.
#[derive(Clone, Debug)]
pub struct Decals {
    pub(crate) marks: VecDeque<Decal>,
    capacity: usize,
    added: u32,
}

impl Decals {
    /// Room for `capacity` marks.
    pub fn new(capacity: usize) -> Self {
        Self { marks: VecDeque::with_capacity(capacity.max(1)), capacity: capacity.max(1), added: 0 }
    }

    /// Removes every mark.
    pub fn clear(&mut self) {
        self.marks.clear();
    }

    /// Puts a mark where a ray hit `world`. Near an edge it shrinks until it lies on the surface, and it is left out,
    /// with a result of `false`, if even a quarter of its size would hang in the air.
    pub fn add(&mut self, kind: &DecalKind, world: &World, hit: &Hit) -> bool {
        /// Metres to either side of its plane within which the surface must lie.
        const FLATNESS: f32 = 0.05;
        self.added = self.added.wrapping_add(1);
        let Hit { point, normal, .. } = *hit;
        let upward = if normal.y.abs() > 0.9 { Vec3::NEG_Z } else { Vec3::Y };
        let right = math::rotation(normal, kind.angle.unwrap_or(TAU * math::chance(self.added)))
            * upward.cross(normal).unit();
        let up = normal.cross(right);
        // A picture's corners are mostly clear, so points a little inside them are tried.
        let lies_flat = |&radius: &f32| {
            [right + up, right - up, up - right, -right - up].into_iter().all(|corner| {
                world
                    .ray(point + corner * (0.7 * radius) + normal * FLATNESS, -normal, 2.0 * FLATNESS)
                    .is_some()
            })
        };
        let Some(radius) =
            [1.0, 0.7, 0.45, 0.25].map(|share| share * kind.radius).into_iter().find(lies_flat)
        else {
            return false;
        };
        if self.marks.len() == self.capacity {
            self.marks.pop_front();
        }
        let kind = DecalKind { radius, ..*kind };
        self.marks.push_back(Decal { kind, center: point, normal, axes: [right * radius, up * radius] });
        true
    }
}
