//! A room's cameras, and the cuts between them. They are no part of the state: each screen has its own [`Director`].

use alloc::{string::String, vec::Vec};

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_sim::{Viewpoint, math};
use serde::{Deserialize, Serialize};

use crate::{CameraId, Campaign, RoomId, State};

/// The width over the height of the narrowest picture that cameras are composed and checked for.
pub const ASPECT: f32 = 1.5;
/// The height over a player's feet at which a moving camera looks.
const CHEST: f32 = 1.15;
/// Ticks that a smooth cut takes.
const GLIDE_TICKS: u16 = 45;
/// The share of the way to the player that a moving camera's aim goes in a tick.
const FOLLOWING: f32 = 0.14;

/// One camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// The author's word for it.
    pub name: String,
    /// How it moves.
    pub motion: Motion,
    /// When it is used.
    pub coverage: Coverage,
    /// Radians from the bottom of the picture to its top.
    pub fov: f32,
    /// Radians that it leans to the right.
    pub roll: f32,
    /// Whether it glides from the view before it.
    pub is_smooth: bool,
}

/// How a camera moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Motion {
    /// It stays at the first point, and looks at the second.
    Fixed(Vec3, Vec3),
    /// It stays here, and turns to the player.
    Tracking(Vec3),
    /// It is at the point of this line that is nearest the player, and turns to the player.
    Rail(Vec<Vec3>),
    /// It keeps this far from the player's feet.
    Following(Vec3),
}

/// When a camera is used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Coverage {
    /// Between these two corners, as X and Z.
    Area(Vec2, Vec2),
    /// Wherever no camera has an area.
    Elsewhere,
    /// When a script asks for it.
    Scripted,
}

impl Camera {
    /// Whether its own area holds a player's feet.
    pub fn holds(&self, feet: Vec3) -> bool {
        matches!(self.coverage, Coverage::Area(low, high) if feet.xz().cmpge(low).all() && feet.xz().cmple(high).all())
    }

    /// What it sees while a player's feet are here.
    pub fn view(&self, feet: Vec3) -> Viewpoint {
        let chest = feet + Vec3::Y * CHEST;
        let (eye, target) = match &self.motion {
            Motion::Fixed(eye, target) => (*eye, *target),
            Motion::Tracking(eye) => (*eye, chest),
            Motion::Rail(points) => {
                let nearest = points.windows(2).map(|ends| math::nearest_on_segment(chest, ends[0], ends[1]));
                let eye =
                    nearest.min_by(|a, b| a.distance_squared(chest).total_cmp(&b.distance_squared(chest)));
                (eye.unwrap_or(chest), chest)
            }
            Motion::Following(offset) => (feet + *offset, chest),
        };
        let view = Viewpoint::facing(eye, target - eye, Vec3::Y, self.fov);
        Viewpoint { up: math::rotation(view.forward, self.roll) * view.up, ..view }
    }
}

/// The camera for a player whose feet are here, after `last`. It is `None` if no camera has that floor.
pub fn choose(campaign: &Campaign, room: RoomId, feet: Vec3, last: Option<CameraId>) -> Option<CameraId> {
    let cameras = campaign[room].camera_ids();
    let holding = last.into_iter().chain(cameras.clone()).find(|&id| campaign[id].holds(feet));
    holding.or_else(|| cameras.into_iter().find(|&id| campaign[id].coverage == Coverage::Elsewhere))
}

/// Follows one player with the cameras of their room.
#[derive(Clone, Copy, Debug)]
pub struct Director {
    room: RoomId,
    /// The camera that has the player's floor, and the one that is shown, which a script may have chosen.
    usual: CameraId,
    shown: CameraId,
    /// A camera that is shown for as long as the player's feet are there.
    held: Option<(CameraId, Vec3)>,
    /// The player's feet, a little late.
    feet: Vec3,
    /// The view that a smooth cut started from, and the ticks that are left of it.
    glide: (Viewpoint, u16),
    /// In the tick before the last, and in the last.
    views: [Viewpoint; 2],
}

impl Director {
    /// Starts on the camera that has this player.
    pub fn new(campaign: &Campaign, state: &State, player: usize) -> Self {
        let body = &state.bodies[player];
        let first = CameraId(campaign[body.room].cameras.start);
        let usual = choose(campaign, body.room, body.position, None).unwrap_or(first);
        let shown = scripted(campaign, state, player).unwrap_or(usual);
        let view = campaign[shown].view(body.position);
        Self {
            room: body.room,
            usual,
            shown,
            held: None,
            feet: body.position,
            glide: (view, 0),
            views: [view; 2],
        }
    }

    /// Follows the player for one tick.
    pub fn tick(&mut self, campaign: &Campaign, state: &State, player: usize) {
        let body = &state.bodies[player];
        if body.room != self.room {
            *self = Self::new(campaign, state, player);
            return;
        }
        self.usual = choose(campaign, self.room, body.position, Some(self.usual)).unwrap_or(self.usual);
        self.held = self.held.filter(|&(_, feet)| feet == body.position);
        let shown =
            scripted(campaign, state, player).or(self.held.map(|(camera, _)| camera)).unwrap_or(self.usual);
        let is_hard_cut = shown != self.shown && !campaign[shown].is_smooth;
        if shown != self.shown {
            self.glide = (self.views[1], if is_hard_cut { 0 } else { GLIDE_TICKS });
            self.shown = shown;
        }
        self.feet = self.feet.lerp(body.position, FOLLOWING);
        self.glide.1 = self.glide.1.saturating_sub(1);
        let blend = math::smoothstep(GLIDE_TICKS.into(), 0.0, self.glide.1.into());
        let view = self.glide.0.toward(campaign[shown].view(self.feet), blend);
        self.views = [if is_hard_cut { view } else { self.views[1] }, view];
    }

    /// Shows a camera until the player leaves the place where they stand.
    pub fn cut_to(&mut self, campaign: &Campaign, camera: CameraId) {
        self.held = Some((camera, self.feet));
        self.shown = camera;
        self.views = [campaign[camera].view(self.feet); 2];
    }

    /// The camera that is shown.
    pub fn camera(&self) -> CameraId {
        self.shown
    }

    /// The view for a frame that lies `between_ticks` of the way through the last tick.
    pub fn view(&self, between_ticks: f32) -> Viewpoint {
        self.views[0].toward(self.views[1], between_ticks)
    }
}

fn scripted(campaign: &Campaign, state: &State, player: usize) -> Option<CameraId> {
    let camera = state.players[player].talk?.camera?;
    campaign[state.bodies[player].room].cameras.contains(&camera.0).then_some(camera)
}
