//! Where a frame is seen from.

use core::str::FromStr;

use glam::Vec3;

use crate::math::{self, Norm};

/// A camera that can be moved smoothly between two ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Its position.
    pub eye: Vec3,
    /// The unit vector through the centre of the screen.
    pub forward: Vec3,
    /// The unit vector to the top of the screen.
    pub up: Vec3,
    /// Radians from the bottom of the screen to the top.
    pub fov: f32,
}

impl Viewpoint {
    /// A camera that moves farther than this in a tick, in metres, has jumped.
    const JUMP: f32 = 20.0;

    /// A camera that looks along `forward`, with its top as near to `up` as can be.
    pub fn facing(eye: Vec3, forward: Vec3, up: Vec3, fov: f32) -> Self {
        let forward = forward.unit_or(Vec3::NEG_Z);
        Self { eye, forward, up: forward.cross(up).unit_or(Vec3::X).cross(forward), fov }
    }

    /// The view `blend` of the way to the next tick's.
    pub fn toward(self, next: Self, blend: f32) -> Self {
        if blend >= 1.0 || self.eye.distance_squared(next.eye) > Self::JUMP * Self::JUMP {
            return next;
        }
        let fov = math::lerp(self.fov, next.fov, blend);
        Self::facing(
            self.eye.lerp(next.eye, blend),
            self.forward.lerp(next.forward, blend),
            self.up.lerp(next.up, blend),
            fov,
        )
    }
}

/// Reads `px,py,pz,tx,ty,tz,fov`: the eye, a point that it looks at, and the vertical field in degrees.
impl FromStr for Viewpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const SHAPE: &str = "expected seven numbers, px,py,pz,tx,ty,tz,fov";
        let mut fields = text.split(',');
        let mut numbers = [0.0f32; 7];
        for number in &mut numbers {
            *number = fields.next().and_then(|field| field.trim().parse().ok()).ok_or(SHAPE)?;
        }
        let (eye, target, degrees) =
            (Vec3::from_slice(&numbers), Vec3::from_slice(&numbers[3..]), numbers[6]);
        match () {
            _ if fields.next().is_some() => Err(SHAPE),
            _ if !numbers.iter().all(|number| number.abs() <= 1e5) => {
                Err("each number must be within 100,000 of zero")
            }
            _ if !(1.0..=170.0).contains(&degrees) => Err("the field of view must be from 1 to 170 degrees"),
            _ if eye.distance_squared(target) < 1e-6 => Err("the eye and the point it looks at must differ"),
            _ => Ok(Self::facing(eye, target - eye, Vec3::Y, degrees.to_radians())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_straight_down_still_has_a_top() {
        let view: Viewpoint = " 0, 500,0 ,0,0,0,60".parse().unwrap();
        assert_eq!((view.forward, view.up), (Vec3::NEG_Y, Vec3::NEG_Z));
    }

    #[test]
    fn senseless_views_are_refused() {
        for text in
            ["", "0,0,0,1,1,1", "0,0,0,1,1,1,60,1", "0,0,0,1,1,nan,60", "0,0,0,1,1,1,180", "1,2,3,1,2,3,60"]
        {
            assert!(text.parse::<Viewpoint>().is_err(), "{text}");
        }
    }
}
