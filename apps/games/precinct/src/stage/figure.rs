//! A person's or an enemy's model, and one animated copy of it.

use alloc::format;

use grapnel_runtime::prelude::*;
use grapnel_runtime::sim::animation::Playback;

/// Seconds in which one clip fades into the next.
const FADE: f32 = 0.15;
/// Metres that a body may move in a tick and still be drawn on its way.
const LONGEST_STEP: f32 = 0.6;

/// What a figure is shown doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// At this many metres a second, which is negative backward.
    Going(f32),
    Talking,
    Reaching,
    Aiming,
    /// A blow that lands after so many seconds.
    Striking(f32),
    Reeling,
    Falling,
    /// Looping a clip that the campaign names.
    Posing(ClipId),
}

/// A model, with whichever of the usual clips it has.
pub struct Figure {
    pub model: Model,
    pub hand: Option<BoneId>,
    idle: Option<ClipId>,
    /// Each comes with the speed at which its feet grip.
    walk: Option<(ClipId, f32)>,
    run: Option<(ClipId, f32)>,
    talk: Option<ClipId>,
    reach: Option<ClipId>,
    aim: Option<ClipId>,
    strike: Option<ClipId>,
    hit: Option<ClipId>,
    fall: Option<ClipId>,
}

impl Figure {
    /// Seconds into the `Strike` clip at which its blow lands.
    const STRIKE_LANDS: f32 = 0.4;

    pub fn load(host: &Host, name: &str) -> Result<Self> {
        let model = host.model(name)?;
        let clip = |name| model.clip(name).ok();
        let gait = |clip_name, key, usual| {
            Some((clip(clip_name)?, host.pack().game_number(&format!("{key}/{name}")).unwrap_or(usual)))
        };
        Ok(Self {
            hand: model.bone("RightHand").ok(),
            idle: clip("Idle"),
            walk: gait("Walk", "walk", 1.25),
            run: gait("Run", "run", 3.2),
            talk: clip("Talk"),
            reach: clip("Use"),
            aim: clip("Aim"),
            strike: clip("Strike").or(clip("Use")),
            hit: clip("Hit"),
            fall: clip("Fall").or(clip("Slumped")),
            model,
        })
    }

    fn playback(&self, motion: Motion) -> Option<Playback> {
        let own = match motion {
            Motion::Going(speed) if speed.abs() < 0.15 => None,
            Motion::Going(speed) => {
                let gait = if speed > 2.1 { self.run.or(self.walk) } else { self.walk };
                gait.map(|(clip, grip)| clip.at_speed(speed / grip))
            }
            Motion::Talking => self.talk.map(Playback::from),
            Motion::Reaching => self.reach.map(ClipId::once),
            Motion::Aiming => self.aim.map(Playback::from),
            Motion::Striking(seconds) => {
                self.strike.map(|clip| clip.once().at_speed(Self::STRIKE_LANDS / seconds))
            }
            Motion::Reeling => self.hit.map(ClipId::once),
            Motion::Falling => self.fall.map(ClipId::once),
            Motion::Posing(clip) => Some(clip.into()),
        };
        own.or(self.idle.map(Playback::from))
    }
}

/// One copy of a figure.
pub struct Actor {
    pub animator: Animator,
    /// Its feet and its yaw in the tick before the last, and in the last.
    places: [(Vec3, f32); 2],
}

impl Actor {
    /// One that has been doing this for so many seconds.
    pub fn new(figure: &Figure, position: Vec3, yaw: f32, motion: Motion, seconds: f32) -> Self {
        let mut animator = figure.model.animator();
        if let Some(playback) = figure.playback(motion) {
            animator.play(playback);
            animator.advance(seconds);
        }
        Self { animator, places: [(position, yaw); 2] }
    }

    pub fn yaw(&self) -> f32 {
        self.places[1].1
    }

    /// Metres a second from where it was to `position`.
    pub fn speed_to(&self, position: Vec3) -> f32 {
        (position - self.places[1].0).with_y(0.0).norm() / DT
    }

    pub fn tick(&mut self, figure: &Figure, position: Vec3, yaw: f32, motion: Motion) {
        let has_jumped = self.places[1].0.distance_squared(position) > LONGEST_STEP * LONGEST_STEP;
        self.places = [if has_jumped { (position, yaw) } else { self.places[1] }, (position, yaw)];
        if let Some(playback) = figure.playback(motion) {
            self.animator.cross_fade(playback, FADE);
        }
        self.animator.tick();
    }

    /// Plays a motion from its start, even if it is the one that is playing.
    pub fn restart(&mut self, figure: &Figure, motion: Motion) {
        if let Some(playback) = figure.playback(motion) {
            self.animator.restart(playback, FADE / 3.0);
        }
    }

    pub fn transform(&self, between_ticks: f32) -> Transform {
        let [(from, from_yaw), (to, to_yaw)] = self.places;
        let yaw = math::lerp_angle(from_yaw, to_yaw, between_ticks);
        // A model's front is +Z, and a yaw of zero faces −Z.
        Transform::at(from.lerp(to, between_ticks)).turned(yaw + core::f32::consts::PI)
    }
}
