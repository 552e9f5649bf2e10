//! Controls that are relative to the camera, in which a held direction keeps its meaning across a cut.

use glam::{Vec2, Vec3Swizzles};
use grapnel_sim::Viewpoint;
use grapnel_sim::math::Norm;

/// The cosine of the angle through which a stick can wander and still be held. It is under the eighth of a turn
/// between two directions on keys.
const HELD: f32 = 0.82;

/// Turns a stick, which points right and up the screen, into a direction along X and Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// The stick's direction when it was first held, and what up the screen meant then.
    held: Option<(Vec2, Vec2)>,
}

/// The level direction that goes up the picture, even for a camera that looks straight down.
fn up_the_screen(view: &Viewpoint) -> Vec2 {
    view.forward.xz().unit_or(view.up.xz().unit_or(Vec2::NEG_Y))
}

impl Steering {
    /// The way to go. While the stick is held, it is read by the view in which it was pushed.
    pub fn direction(&mut self, stick: Vec2, view: &Viewpoint) -> Vec2 {
        if stick == Vec2::ZERO {
            self.held = None;
            return Vec2::ZERO;
        }
        let held = self.held.filter(|(first, _)| first.dot(stick.unit()) > HELD);
        let (_, up) = *self.held.insert(held.unwrap_or((stick.unit(), up_the_screen(view))));
        up.perp() * stick.x + up * stick.y
    }

    /// The stick that [`Self::direction`] would turn into `direction`. It is zero if the stick must be let go first.
    pub fn stick_for(&self, direction: Vec2, view: &Viewpoint) -> Vec2 {
        let stick = |up: Vec2| Vec2::new(direction.dot(up.perp()), direction.dot(up));
        let fresh = stick(up_the_screen(view));
        match self.held {
            Some((first, up)) if first.dot(stick(up).unit()) > HELD => stick(up),
            Some((first, _)) if first.dot(fresh.unit()) > HELD => Vec2::ZERO,
            _ => fresh,
        }
    }
}
