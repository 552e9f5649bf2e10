//! A camera behind a character.

use glam::{Vec2, Vec3};

use crate::math::{self, Level, max, min};
use crate::{DT, Mover, Solids, Viewpoint};

/// The farthest that it looks up or down, in radians.
const MAX_PITCH: f32 = 1.4;
/// The share of the way back out that it makes in a tick, once a wall has let it go.
const RECOVERY: f32 = 4.0 * DT;

/// Looks at a [`Mover`] from behind, and comes closer when a wall is in the way. Lengths are in metres.
///
/// ```
/// use glam::{Vec2, Vec3};
/// use grapnel_sim::{FollowCamera, Mover, World};
///
/// let level = World::cuboid(Vec3::new(-9.0, -1.0, -9.0), Vec3::new(9.0, 0.0, 9.0))?;
/// let mut fox = Mover::at(level.spawn());
/// let mut camera = FollowCamera::behind(&fox);
///
/// // In each tick:
/// fox.step(&level, camera.wish(Vec2::Y), false);
/// camera.follow(&level, &fox, Vec2::ZERO);
/// assert!(camera.eye().z > camera.focus().z);
/// # Ok::<(), grapnel_sim::world::WorldError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FollowCamera {
    /// How far it stays from its focus when nothing is in the way.
    pub distance: f32,
    /// How far its focus is above the mover's feet.
    pub height: f32,
    /// How far it keeps from walls. It should be more than the distance to the corners of the near plane.
    pub radius: f32,
    /// How much it swings round behind a mover that goes sideways: at one as if on a lead, and at zero not at all.
    pub trailing: f32,
    /// The way that it looks, as in [`Stand`](crate::world::Stand).
    pub yaw: f32,
    /// Radians above the horizon at which it looks.
    pub pitch: f32,
    /// Radians from the bottom of the screen to the top.
    pub fov: f32,
    focus: Vec3,
    /// The share of `distance` that walls leave it.
    extension: f32,
    /// The view before the last tick, if there has been one.
    before: Option<Viewpoint>,
}

impl FollowCamera {
    /// Behind `mover` and a little above, at a distance that suits its size.
    pub fn behind(mover: &Mover) -> Self {
        let height = 0.85 * mover.settings.height;
        Self {
            distance: 1.5 + 1.8 * mover.settings.height,
            height,
            radius: min(0.3, 0.9 * min(mover.settings.radius, 0.5 * mover.settings.height)),
            trailing: 1.0,
            yaw: mover.yaw,
            pitch: -0.3,
            focus: mover.position + Vec3::Y * height,
            extension: 1.0,
            fov: 1.0,
            before: None,
        }
    }

    /// Follows `mover` after its step, and turns right and up by `turn` radians.
    pub fn follow<'a>(&mut self, solids: impl Into<Solids<'a>>, mover: &Mover, turn: Vec2) {
        self.before = Some(self.view(1.0));
        let solids = solids.into();
        let turn = if turn.is_finite() { turn } else { Vec2::ZERO };
        let sideways = mover.velocity.dot(math::facing(self.yaw).to_right()) * DT;
        self.yaw = math::wrap_angle(self.yaw - turn.x - self.trailing * sideways / max(self.distance, 1.0));
        self.pitch = min(max(self.pitch + turn.y, -MAX_PITCH), MAX_PITCH);

        // The middle of the body is known to be in the open, and a low ceiling may be under the focus.
        let middle = mover.position + Vec3::Y * (0.5 * mover.settings.height);
        let wanted = mover.visual_position() + Vec3::Y * self.height;
        self.focus =
            solids.sweep_sphere(self.radius, middle, wanted).map_or(wanted, |impact| impact.position);

        let farthest = self.focus - self.forward() * self.distance;
        let room =
            solids.sweep_sphere(self.radius, self.focus, farthest).map_or(1.0, |impact| impact.fraction);
        self.extension = min(room, math::lerp(self.extension, room, RECOVERY));
    }

    /// The view for a frame that lies `between_ticks` of the way from the tick before the last to the last.
    pub fn view(&self, between_ticks: f32) -> Viewpoint {
        let now = Viewpoint::facing(self.eye(), self.forward(), Vec3::Y, self.fov);
        self.before.map_or(now, |before| before.toward(now, between_ticks))
    }

    /// Where it sees from. It is at the focus when a wall leaves it no room, so aim by [`Self::forward`].
    pub fn eye(&self) -> Vec3 {
        self.focus - self.forward() * (self.distance * self.extension)
    }

    /// The point that it looks at.
    pub fn focus(&self) -> Vec3 {
        self.focus
    }

    /// The unit vector along which it looks.
    pub fn forward(&self) -> Vec3 {
        math::direction(self.yaw, self.pitch)
    }

    /// The wish for [`Mover::step`] that a stick means in this view. Its X is right and its Y is away.
    pub fn wish(&self, stick: Vec2) -> Vec3 {
        let ahead = math::facing(self.yaw);
        ahead.to_right() * stick.x + ahead * stick.y
    }
}
