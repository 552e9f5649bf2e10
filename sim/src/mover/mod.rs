//! A character that walks, climbs steps and slopes, jumps, falls, and rides what it stands on.

mod slide;

use core::f32::consts::PI;

use glam::{Affine3, Vec3};

use self::slide::{Slid, Slider};
use crate::DT;
use crate::math::{self, Level, Norm, max, min};
use crate::solids::{Cylinder, Impact, Solids, skin};
use crate::world::{MAX_COORDINATE, Stand};

/// Ticks after walking off an edge in which a jump still works, since players press a little late.
const GRACE_TICKS: u8 = 6;
/// The share of the drawn feet's distance from the ground that is left after a tick.
const SMOOTHING: f32 = 0.75;

/// The size of a [`Mover`] and how it moves, in metres, seconds and radians. The defaults suit a person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoverSettings {
    /// Half its width.
    pub radius: f32,
    /// From its feet to the top of its head.
    pub height: f32,
    /// Its top speed over the ground.
    pub speed: f32,
    /// How quickly it gains and loses speed on the ground.
    pub acceleration: f32,
    /// The same in the air.
    pub air_acceleration: f32,
    /// How high a jump takes its feet.
    pub jump_height: f32,
    /// How quickly it gains speed when it falls.
    pub gravity: f32,
    /// The fastest that it falls.
    pub fall_speed: f32,
    /// The tallest step that it walks up or down.
    pub step_height: f32,
    /// The steepest slope that it can stand on.
    pub max_slope: f32,
    /// How quickly its [`yaw`](Mover::yaw) follows the way that it is asked to go. At zero it does not.
    pub turn_speed: f32,
}

impl MoverSettings {
    /// The default, for use in constants.
    pub const PERSON: Self = Self {
        radius: 0.4,
        height: 1.7,
        speed: 5.0,
        acceleration: 45.0,
        air_acceleration: 15.0,
        jump_height: 1.4,
        gravity: 24.0,
        fall_speed: 40.0,
        // A little over the 18 units of a Quake map's stairs.
        step_height: 0.58,
        max_slope: 50.0 * PI / 180.0,
        turn_speed: 12.0,
    };

    /// Its shape.
    pub fn cylinder(&self) -> Cylinder {
        Cylinder { radius: self.radius, height: self.height }
    }
}

impl Default for MoverSettings {
    fn default() -> Self {
        Self::PERSON
    }
}

/// What happened to a [`Mover`] in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MoverEvents {
    /// Whether it jumped.
    pub jumped: bool,
    /// The speed at which it was falling, if it landed.
    pub landed: Option<f32>,
    /// A wall or a ceiling that it ran into.
    pub bumped: Option<Impact>,
    /// The index of a moving solid that has left it no room. A door should then open again, or hurt.
    pub crushed_by: Option<usize>,
}

/// A character's body. It never passes through a surface at any speed, and gives the same bits on every target.
///
/// ```
/// use glam::Vec3;
/// use grapnel_sim::{Mover, World};
///
/// let level = World::cuboid(Vec3::new(-9.0, -1.0, -9.0), Vec3::new(9.0, 0.0, 9.0))?;
/// let mut fox = Mover::at(level.spawn());
/// fox.settings.speed = 3.0;
/// for _ in 0..60 {
///     fox.step(&level, Vec3::X, false);
/// }
/// assert!(fox.is_grounded() && fox.position.x > 2.8);
/// # Ok::<(), grapnel_sim::world::WorldError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mover {
    /// Its size and how it moves. They may change at any time.
    pub settings: MoverSettings,
    /// The middle of its base.
    pub position: Vec3,
    /// In metres a second, relative to what it stands on. Set it to launch or push the mover.
    pub velocity: Vec3,
    /// The way that it faces, as in [`Stand`].
    pub yaw: f32,
    /// The normal of what it stands on.
    ground: Option<Vec3>,
    /// The moving solid that it stands on, and where that was at the last step.
    carrier: Option<(usize, Affine3)>,
    /// Whether it landed in its last step, and so has a velocity that is not yet relative to the ground.
    just_landed: bool,
    /// Ticks for which it can still jump.
    grace: u8,
    /// How far its last step took it.
    moved: Vec3,
    /// How far above `position` its feet are drawn.
    visual_offset: f32,
    /// How far its last step took its drawn feet.
    visual_move: Vec3,
}

impl Mover {
    /// At rest, with its feet at `position`.
    pub fn new(position: Vec3, settings: MoverSettings) -> Self {
        Self { settings, position, ..Self::default() }
    }

    /// A person at `stand`, such as a level's [spawn](crate::World::spawn).
    pub fn at(stand: Stand) -> Self {
        Self { position: stand.position, yaw: stand.yaw, ..Self::default() }
    }

    /// Puts it somewhere else, at rest.
    pub fn teleport(&mut self, position: Vec3) {
        *self = Self { yaw: self.yaw, ..Self::new(position, self.settings) };
    }

    /// Whether it stood on something at the end of its last step.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// The unit vector out of what it stands on.
    pub fn ground_normal(&self) -> Option<Vec3> {
        self.ground
    }

    /// The index of the moving solid that it stands on.
    pub fn standing_on(&self) -> Option<usize> {
        self.carrier.map(|(index, _)| index)
    }

    /// Its speed over the ground in metres a second, for choosing an animation.
    pub fn speed(&self) -> f32 {
        self.velocity.level().norm()
    }

    /// How far its last step took it, with any ride or push.
    pub fn moved(&self) -> Vec3 {
        self.moved
    }

    /// Where to draw its feet, or to put a camera over. Unlike `position`, this glides over steps, and is on a slope
    /// rather than level with the highest point under the base.
    pub fn visual_position(&self) -> Vec3 {
        self.position + Vec3::Y * self.visual_offset
    }

    /// [`Self::visual_position`] for a frame that lies `between_ticks` of the way through its last step.
    pub fn position_at(&self, between_ticks: f32) -> Vec3 {
        self.visual_position() - self.visual_move * (1.0 - between_ticks)
    }

    /// Moves it for one tick. `wish` is the level direction to go in, with a length of one for top speed. It jumps if
    /// `jump` is set and it has footing.
    pub fn step<'a>(&mut self, solids: impl Into<Solids<'a>>, wish: Vec3, jump: bool) -> MoverEvents {
        let before = self.visual_position();
        let events = self.step_among(solids.into(), wish, jump);
        self.visual_move = self.visual_position() - before;
        events
    }

    fn step_among(&mut self, mut solids: Solids<'_>, wish: Vec3, jump: bool) -> MoverEvents {
        let start = self.position;
        // The level's triangles stand in for a hull that it is inside of, until it has left.
        solids.hull = solids.hull.filter(|hull| hull.has_room(start));
        let ground_rise = math::cos(min(max(self.settings.max_slope, 0.01), 1.5));
        let slider = Slider { solids, cylinder: self.settings.cylinder(), ground_rise };
        let mut events = MoverEvents::default();

        let carried_at = self.ride(&slider);
        if self.just_landed {
            self.velocity -= carried_at.level();
        }
        match slider.push_out(self.position) {
            Ok(position) => self.position = position,
            Err(culprit) => events.crushed_by = culprit,
        }
        let was_grounded = self.is_grounded();
        self.steer(wish);
        events.jumped = jump && self.grace > 0 && self.settings.jump_height > 0.0;
        if events.jumped {
            self.velocity.y = math::sqrt(2.0 * self.settings.gravity * self.settings.jump_height);
            self.grace = 0;
        }

        let before = self.position;
        let falling_at = -self.velocity.y;
        let walking = was_grounded && self.velocity.y <= 0.0;
        let (slid, ground) = if walking { self.walk(&slider) } else { self.fly(&slider) };
        self.position = ground.map_or(slid.position, |ground| ground.position);
        self.velocity = if ground.is_some() || walking { slid.velocity.level() } else { slid.velocity };
        self.ground = ground.map(|ground| ground.normal);
        self.carrier =
            ground.and_then(|ground| ground.solid).map(|index| (index, solids.moving[index].transform()));
        if ground.is_some() {
            self.grace = GRACE_TICKS;
        } else {
            self.grace = if falling_at < 0.0 { 0 } else { self.grace.saturating_sub(1) };
            // It keeps the speed of what it has left, but a lift that is going down takes nothing from a jump.
            self.velocity += carried_at.with_y(max(carried_at.y, 0.0));
        }
        events.bumped = slid.obstacle;
        self.just_landed = ground.is_some() && !was_grounded;
        events.landed = self.just_landed.then_some(max(falling_at, 0.0));

        // Rounding may leave the feet a hair inside a plane of the hull that they glide along.
        if solids.hull.is_some_and(|hull| !hull.has_room(self.position)) {
            self.position = start;
        }
        self.position = self.position.at_most(2.0 * MAX_COORDINATE);
        self.moved = self.position - start;
        self.smooth(&solids, if walking { self.position - before } else { Vec3::ZERO });
        events
    }

    /// Goes with the solid that it stands on, and gives the velocity of that.
    fn ride(&mut self, slider: &Slider<'_>) -> Vec3 {
        let Some((index, then)) = self.carrier else { return Vec3::ZERO };
        let solid = slider.solids.moving.get(index);
        let Some(solid) = solid.filter(|solid| solid.is_solid() && solid.transform() != then) else {
            return Vec3::ZERO;
        };
        let now = solid.transform();
        let inverse = then.inverse();
        let foothold = inverse.transform_point3(self.position);
        let way = now.transform_point3(foothold) - then.transform_point3(foothold);
        if now.matrix3 != then.matrix3 {
            self.yaw = now.transform_vector3(inverse.transform_vector3(math::facing(self.yaw))).yaw();
        }
        let others = Slider { solids: slider.solids.ignoring(index), ..*slider };
        self.position = others.slide(self.position, way, 1.0, false).position;
        way * (1.0 / DT)
    }

    fn steer(&mut self, wish: Vec3) {
        let MoverSettings { speed, acceleration, air_acceleration, turn_speed, .. } = self.settings;
        let wish = if wish.is_finite() { wish.level().at_most(1.0) } else { Vec3::ZERO };
        let level = self.velocity.level();
        let rate = if self.is_grounded() { acceleration } else { air_acceleration };
        // With nothing asked of it in the air, it keeps the speed of a jump or a launch.
        if self.is_grounded() || wish != Vec3::ZERO {
            self.velocity = (level + (wish * speed - level).at_most(rate * DT)).with_y(self.velocity.y);
        }
        if !self.velocity.is_finite() {
            self.velocity = Vec3::ZERO;
        }
        if wish != Vec3::ZERO && turn_speed > 0.0 {
            let turn = math::approach(0.0, math::wrap_angle(wish.yaw() - self.yaw), turn_speed * DT);
            self.yaw = math::wrap_angle(self.yaw + turn);
        }
    }

    /// A tick on the ground, and the ground at its end.
    fn walk(&self, slider: &Slider<'_>) -> (Slid, Option<Impact>) {
        let velocity = self.velocity.level();
        let margin = 2.0 * skin(self.position);
        let step_height = max(self.settings.step_height, 0.0) + margin;
        let slid = slider.slide(self.position, velocity, DT, true);
        if slid.obstacle.is_some()
            && let Some((over, ground)) = slider.step_up(self.position, velocity, step_height, slid.position)
        {
            return (over, Some(ground));
        }
        // Going down the steepest slope, the ground drops by this much in a tick.
        let slope_drop = velocity.norm() * DT / slider.ground_rise;
        let ground = slider.find_ground(slid.position, max(step_height, slope_drop + margin));
        (slid, ground)
    }

    /// A tick in the air, and the ground if it ends there.
    fn fly(&self, slider: &Slider<'_>) -> (Slid, Option<Impact>) {
        // Half of the tick's gravity comes before the move and half after, which makes the arc exact.
        let fall = |velocity: Vec3| {
            velocity.with_y(max(velocity.y - 0.5 * self.settings.gravity * DT, -self.settings.fall_speed))
        };
        let velocity = fall(self.velocity);
        let slid = slider.slide(self.position, velocity, DT, false);
        let may_land = velocity.y <= 0.0 || slid.met_ground;
        let ground =
            if may_land { slider.find_ground(slid.position, 4.0 * skin(self.position)) } else { None };
        (Slid { velocity: fall(slid.velocity), ..slid }, ground)
    }

    /// Brings the drawn feet toward the ground under the middle of the base, after a step of `walked` on the ground.
    fn smooth(&mut self, solids: &Solids<'_>, walked: Vec3) {
        let Some(normal) = self.ground else {
            self.visual_offset *= SMOOTHING;
            return;
        };
        // Only the part of the climb that the slope does not explain is a step.
        let stepped = walked.dot(normal) / normal.y;
        let most = max(self.settings.step_height, 0.0) + 2.0 * self.settings.radius;
        let sunk = if normal.y < 0.999 {
            let under = solids.ray(self.position, self.position - Vec3::Y * (2.0 * self.settings.radius));
            under.map_or(0.0, |under| under.position.y - self.position.y)
        } else {
            0.0
        };
        self.visual_offset = min(max(math::lerp(sunk, self.visual_offset - stepped, SMOOTHING), -most), most);
        if self.visual_offset.abs() < 1e-5 {
            self.visual_offset = 0.0;
        }
    }
}
