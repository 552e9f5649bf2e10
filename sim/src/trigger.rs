//! Volumes that notice when something enters or leaves them.

use glam::{Affine3, Vec2, Vec3, Vec3Swizzles};

use crate::Mover;
use crate::math::{self, Level, Norm, max, min};
use crate::solids::Cylinder;

/// The most places along a mover's step at which a trigger looks for it.
const MOST_SAMPLES: f32 = 64.0;

/// A part of space, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Volume {
    /// A ball.
    Sphere {
        /// Its middle.
        centre: Vec3,
        /// Half its width.
        radius: f32,
    },
    /// An upright box.
    Box {
        /// Its middle.
        centre: Vec3,
        /// Half its width, height and depth.
        half_size: Vec3,
        /// Radians by which it is turned about +Y.
        yaw: f32,
    },
}

impl Volume {
    /// The box between two opposite corners.
    pub fn between(a: Vec3, b: Vec3) -> Self {
        Self::Box { centre: (a + b) * 0.5, half_size: (a - b).abs() * 0.5, yaw: 0.0 }
    }

    /// The cube from −1 to 1 under `transform`, which is how Blender shows an empty. If that is tilted, it is the
    /// upright box around it.
    pub fn cube_at(transform: Affine3) -> Self {
        let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| transform.transform_vector3(axis));
        let level_axis = if axes[2].unit().y.abs() < 0.7 { axes[2] } else { axes[0] };
        let yaw = (-level_axis).yaw();
        let half_size = axes.map(|axis| unturned(axis, yaw).abs()).into_iter().sum();
        Self::Box { centre: transform.translation, half_size, yaw }
    }

    /// Whether `point` is in it.
    pub fn contains(&self, point: Vec3) -> bool {
        self.touches(Cylinder { radius: 0.0, height: 0.0 }, point)
    }

    /// Whether any of a cylinder with its base at `base` is in it.
    pub fn touches(&self, cylinder: Cylinder, base: Vec3) -> bool {
        let half_height = 0.5 * cylinder.height;
        let middle = base + Vec3::Y * half_height;
        match *self {
            Self::Sphere { centre, radius } => {
                let offset = middle - centre;
                let gap = Vec2::new(offset.xz().norm() - cylinder.radius, offset.y.abs() - half_height);
                gap.max(Vec2::ZERO).length_squared() <= radius * radius
            }
            Self::Box { centre, half_size, yaw } => {
                let gap = unturned(middle - centre, yaw).abs() - half_size;
                gap.y <= half_height
                    && gap.xz().max(Vec2::ZERO).length_squared() <= cylinder.radius * cylinder.radius
            }
        }
    }
}

/// `vector` in the axes of something that is turned by `yaw`.
fn unturned(vector: Vec3, yaw: f32) -> Vec3 {
    if yaw == 0.0 {
        return vector;
    }
    let (sin, cos) = math::sin_cos(yaw);
    Vec3::new(vector.x * cos - vector.z * sin, vector.y, vector.x * sin + vector.z * cos)
}

/// A change that a [`Trigger`] noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// It was outside, and is now inside.
    Entered,
    /// It was inside, and is now outside.
    Left,
}

/// A volume that remembers whether one visitor is inside it. For several visitors, make a trigger for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trigger {
    /// Where it is. It may move.
    pub volume: Volume,
    occupied: bool,
}

impl Trigger {
    /// With the visitor outside.
    pub fn new(volume: Volume) -> Self {
        Self { volume, occupied: false }
    }

    /// A ball around `centre`.
    pub fn sphere(centre: Vec3, radius: f32) -> Self {
        Self::new(Volume::Sphere { centre, radius })
    }

    /// A box that reaches `half_size` to each side of `centre`.
    pub fn cuboid(centre: Vec3, half_size: Vec3) -> Self {
        Self::new(Volume::Box { centre, half_size, yaw: 0.0 })
    }

    /// Whether the visitor was inside at the last update.
    pub fn is_occupied(&self) -> bool {
        self.occupied
    }

    /// Looks for `mover` along its last step, once in each of its radii. One that went right through in that step enters
    /// now, and leaves at the next.
    pub fn update(&mut self, mover: &Mover) -> Option<Crossing> {
        let cylinder = mover.settings.cylinder();
        let spacing = max(min(cylinder.radius, cylinder.height), 0.01);
        let samples =
            if self.occupied { 1 } else { min(mover.moved().norm() / spacing, MOST_SAMPLES) as u32 + 1 };
        let base = |sample: u32| mover.position - mover.moved() * (sample as f32 / samples as f32);
        self.set_occupied((0..samples).any(|sample| self.volume.touches(cylinder, base(sample))))
    }

    /// Looks for a visitor that is only a point.
    pub fn update_point(&mut self, point: Vec3) -> Option<Crossing> {
        self.set_occupied(self.volume.contains(point))
    }

    fn set_occupied(&mut self, occupied: bool) -> Option<Crossing> {
        let changed = core::mem::replace(&mut self.occupied, occupied) != occupied;
        changed.then_some(if occupied { Crossing::Entered } else { Crossing::Left })
    }
}
