//! Where a brush entity's model stands, and how it is turned.

use glam::{BVec3, DQuat, DVec3, Quat, Vec3};
use grapnel_sim::math::rotation;

use super::to_world;
use crate::cells::Extent;

/// In the map's units and axes.
#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub origin: DVec3,
    pub turn: DQuat,
}

/// The turn of a pitch, a yaw and a roll in degrees, in the map's axes. A positive pitch looks down.
pub fn turn_of(angles: DVec3) -> DQuat {
    let about = |axis, degrees: f64| rotation(axis, (degrees % 360.0).to_radians() as f32).as_dquat();
    (about(Vec3::Z, angles.y) * about(Vec3::Y, angles.x) * about(Vec3::X, angles.z)).normalize()
}

/// The same turn in the world's axes.
pub fn to_world_turn(turn: DQuat) -> Quat {
    DQuat::from_xyzw(turn.x, turn.z, -turn.y, turn.w).as_quat()
}

impl Pose {
    pub fn is_turned(self) -> bool {
        self.turn != DQuat::IDENTITY
    }

    /// From its model to the map.
    pub fn place(self, point: DVec3) -> DVec3 {
        self.turn * point + self.origin
    }

    /// From the map to its model.
    pub fn unplace(self, point: DVec3) -> DVec3 {
        self.turn.inverse() * (point - self.origin)
    }

    /// In the world, around a box of its model.
    pub fn extent(self, [low, high]: [DVec3; 2]) -> Extent {
        let corner =
            |bits: u8| DVec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), high, low);
        Extent::of((0..8).map(|bits| to_world(self.place(corner(bits)))))
    }
}
