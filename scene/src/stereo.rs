//! Where the two eyes of a stereo frame stand, and how their pictures are brought together.

use grapnel_hal::Command;

use crate::Shot;
use crate::frame::FOREGROUND;
use crate::math::{max, min};
use crate::sight::EYE_SLACK;

/// The tangent of half of an ordinary vertical field of view, 58°.
const ORDINARY_HALF_HEIGHT: f32 = 0.55;
/// In front of the world, a thing this many metres away stands as far out of the screen as the horizon lies behind it.
const FOREGROUND_DEPTH: f32 = 0.2;

/// The eyes of one frame.
#[derive(Clone, Copy, Default)]
pub struct Stereo {
    /// Metres between the eyes; zero for one eye.
    pub separation: f32,
    /// The separation for each metre of the depth at which the eyes agree.
    pub slope: f32,
    /// The tangent of half the world's vertical field of view.
    half_height: f32,
}

impl Stereo {
    /// Sightlines hold only near the camera, so with them the eyes stay closer than a distant convergence asks.
    pub fn of(shot: &Shot, has_sightlines: bool) -> Self {
        let widest = if has_sightlines { 2.0 * EYE_SLACK } else { 1.0 };
        let half_height = shot.camera.half_height();
        // A long lens magnifies the difference between the pictures with all else.
        let separation =
            (shot.eye_separation * min(half_height / ORDINARY_HALF_HEIGHT, 1.0)).clamp(0.0, widest);
        Self { separation, slope: separation / max(shot.convergence, 0.01), half_height }
    }

    /// Makes the views of `commands` those of one eye: `side` is −0.5 for the left and 0.5 for the right.
    pub fn move_eye(&self, commands: &mut [Command], side: f32) {
        for command in commands {
            let Command::View(view) = command else { continue };
            let half_extent = view.lens.half_extent;
            if view.depth.far == FOREGROUND[1] {
                // This view hides the world, so its eyes stay parallel, and all of it stands out of the screen.
                let separation = self.slope * FOREGROUND_DEPTH * half_extent.y / self.half_height;
                view.view_from_world.translation.x -= side * separation;
            } else {
                view.view_from_world.translation.x -= side * self.separation;
                view.lens.shift.x = (side * self.slope / half_extent.x).clamp(-1.0, 1.0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3, Vec3};
    use grapnel_hal::{DepthRange, Size, View};

    use super::*;
    use crate::Camera;

    const SCREEN: Size = Size::new(400, 240);
    const WORLD_FAR: f32 = 1000.0;

    fn shot(fov_y: f32) -> Shot {
        Shot { eye_separation: 0.18, ..Shot::new(Camera::look_at(Vec3::ZERO, Vec3::NEG_Z, fov_y), SCREEN) }
    }

    /// Pixels by which a point `depth` metres ahead lies farther right for the right eye, in a view of `fov_y` and `far`.
    fn parallax(shot: &Shot, fov_y: f32, far: f32, depth: f32) -> f32 {
        let view = View::perspective(SCREEN, Affine3::IDENTITY, fov_y, DepthRange::new(0.02, far));
        let [left, right] = [-0.5, 0.5].map(|side| {
            let mut commands = [Command::View(view)];
            Stereo::of(shot, false).move_eye(&mut commands, side);
            let [Command::View(eye)] = commands else { unreachable!() };
            eye.view_from_world.translation.x / (depth * eye.lens.half_extent.x) + eye.lens.shift.x
        });
        200.0 * (right - left)
    }

    #[test]
    fn the_horizon_lies_as_deep_through_any_lens_and_at_any_convergence() {
        for fov_y in [1.0, 0.5, 0.1] {
            for metres in [0.3, 1.5, 6.0, 20.0] {
                let shot = shot(fov_y).converged_at(metres);
                let at = |depth| parallax(&shot, fov_y, WORLD_FAR, depth);
                assert!(at(metres).abs() < 0.01, "{fov_y} at {metres} m");
                assert!((6.0..7.0).contains(&at(1e5)), "{fov_y} at {metres} m: {}", at(1e5));
            }
        }
    }

    #[test]
    fn neither_eye_leaves_the_reach_of_sightlines() {
        let separation = |metres| Stereo::of(&shot(1.2).converged_at(metres), true).separation;
        assert_eq!(separation(60.0), 2.0 * EYE_SLACK);
        assert!((separation(6.0) - 0.18).abs() < 1e-6);
    }

    #[test]
    fn what_is_held_in_front_stands_out_as_far_whatever_the_lenses() {
        for (world, front, metres) in [(1.0, 0.95, 1.5), (0.4, 0.5, 3.0), (1.0, 0.2, 6.0)] {
            let pixels = parallax(&shot(world).converged_at(metres), front, FOREGROUND[1], FOREGROUND_DEPTH);
            assert!((-7.0..-6.0).contains(&pixels), "{world} and {front}: {pixels}");
        }
    }
}
