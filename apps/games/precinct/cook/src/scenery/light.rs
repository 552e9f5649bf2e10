//! The light that lamps put on a point. Colours are linear.

use glam::{Affine3, Vec3, vec3};
use grapnel_hal::{Beam, Light};
use grapnel_sim::World;
use grapnel_sim::math::{lerp, sin_cos, smoothstep};

/// Metres between a surface and the start of its rays.
const CLEARANCE: f32 = 0.03;
/// Points of a lamp, from its middle. Each casts its own shadow, so together they cast a soft one.
const SOURCES: [Vec3; 3] = [vec3(0.1, 0.02, 0.0), vec3(-0.05, -0.02, 0.087), vec3(-0.05, 0.0, -0.087)];
/// The share of a lamp's light that comes back from the room, from every side and past anything.
const BOUNCE: f32 = 0.07;
/// The rays that find how hemmed in a point is, and how far they go in metres.
const PROBES: u32 = 10;
const PROBE_REACH: f32 = 0.8;
/// Light that is fainter than this is not worth a shadow.
const FAINT: f32 = 0.004;
/// The least that a figure gets from all around, as a device takes it. In less it would be lost.
const DARKEST_FIGURE: f32 = 0.17;

#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub position: Vec3,
    /// The light that it puts on what faces it from about 1.6 m.
    pub color: Vec3,
    /// The metres at which its light ends.
    pub reach: f32,
    /// For a spotlight, where it points, and the cosine of the angle from there at which its light ends.
    pub cone: Option<(Vec3, f32)>,
}

impl Lamp {
    pub fn placed(&self, place: Affine3) -> Self {
        let cone =
            self.cone.map(|(axis, edge)| (place.transform_vector3(axis).normalize_or(Vec3::NEG_Y), edge));
        Self { position: place.transform_point3(self.position), cone, ..*self }
    }

    /// What it sends straight to a point, and what reaches the point by way of the room.
    fn sends(&self, point: Vec3) -> [Vec3; 2] {
        let offset = point - self.position;
        let square = offset.length_squared();
        let within = (1.0 - square / (self.reach * self.reach)).max(0.0);
        let spread = self.cone.map_or(1.0, |(axis, edge)| {
            smoothstep(edge, lerp(edge, 1.0, 0.6), offset.normalize_or(axis).dot(axis))
        });
        [spread * within / (0.55 + 0.17 * square), BOUNCE / (1.0 + 0.1 * square)]
            .map(|share| self.color * share * within)
    }
}

pub struct Lighting {
    pub lamps: Vec<Lamp>,
    pub ambient: Vec3,
    /// What casts shadows.
    pub casters: World,
}

/// From sRGB to linear.
pub fn linear(color: Vec3) -> Vec3 {
    color.map(|channel| libm::powf(channel, 2.2))
}

/// What a light multiplies an sRGB colour by. It levels off below two, which is the most that a vertex can hold.
pub fn brightness(light: Vec3) -> Vec3 {
    (light / (1.0 + 0.2 * light) * 1.15).map(|channel| libm::powf(channel, 1.0 / 2.2).min(2.0))
}

impl Lighting {
    /// The share of a lamp that is seen from a point.
    fn seen(&self, lamp: &Lamp, point: Vec3) -> f32 {
        let is_seen = |source: &&Vec3| self.casters.is_clear(point, lamp.position + **source);
        SOURCES.iter().filter(is_seen).count() as f32 / SOURCES.len() as f32
    }

    /// Whether any lamp is in sight of a surface.
    pub fn reaches(&self, point: Vec3, normal: Vec3) -> bool {
        let is_ahead = |lamp: &&Lamp| (lamp.position - point).dot(normal) > 0.0;
        self.lamps
            .iter()
            .filter(is_ahead)
            .any(|lamp| self.casters.is_clear(point + normal * CLEARANCE, lamp.position))
    }

    /// From 0 in a crevice to 1 in the open.
    fn openness(&self, point: Vec3, normal: Vec3) -> f32 {
        let (across, along) = normal.any_orthonormal_pair();
        let room = |probe: u32| {
            let (share, (sin, cos)) =
                ((probe as f32 + 0.5) / PROBES as f32, sin_cos(probe as f32 * 2.399_963));
            let direction = (across * sin + along * cos) * share.sqrt() + normal * (1.0 - share).sqrt();
            self.casters.ray(point, direction, PROBE_REACH).map_or(1.0, |hit| hit.distance / PROBE_REACH)
        };
        (0..PROBES).map(room).sum::<f32>() / PROBES as f32
    }

    /// The light on a surface. One that `is_thin`, as a leaf is, takes it from behind as well.
    pub fn on_surface(&self, point: Vec3, normal: Vec3, is_thin: bool) -> Vec3 {
        let start = point + normal * CLEARANCE;
        let (mut direct, mut around) = (Vec3::ZERO, self.ambient * (1.0 + 0.3 * normal.y + 0.12 * normal.x));
        for lamp in &self.lamps {
            let [straight, bounced] = lamp.sends(point);
            let facing = (lamp.position - point).normalize_or(normal).dot(normal);
            // Light that grazes a surface still shows on it, as it would if the surface were rough.
            let straight =
                straight * if is_thin { 0.6 } else { lerp(facing.max(0.0), facing.max(0.0).sqrt(), 0.5) };
            around += bounced * (1.0 + 0.4 * facing);
            if straight.max_element() > FAINT {
                direct += straight * self.seen(lamp, start);
            }
        }
        let openness = if is_thin { 1.0 } else { self.openness(start, normal) };
        direct * lerp(0.6, 1.0, openness) + around * lerp(0.25, 1.0, openness * openness)
    }

    /// The light on a figure whose chest is at a point: the lamps' as one beam, and a weaker one from the other side.
    pub fn on_figure(&self, point: Vec3) -> Light {
        let (mut direct, mut toward, mut around) = (Vec3::ZERO, Vec3::ZERO, self.ambient);
        for lamp in &self.lamps {
            let [straight, bounced] = lamp.sends(point);
            let straight = straight * self.seen(lamp, point);
            direct += straight;
            toward += (lamp.position - point).normalize_or(Vec3::Y) * straight.element_sum();
            around += bounced;
        }
        // The more the lamps surround it, the more of their light comes from all around.
        let focus = toward.length() / direct.element_sum().max(1e-6);
        let around = around + direct * lerp(0.4, 0.08, focus);
        let ambient = (0.46 * brightness(around)).max(Vec3::splat(DARKEST_FIGURE));
        let color = (0.5 * brightness(around + direct) - ambient).max(Vec3::ZERO);
        let direction = toward.normalize_or(Vec3::Y);
        let back = vec3(-direction.x, 0.4, -direction.z).normalize();
        let beams = [Beam { direction, color }, Beam { direction: back, color: vec3(0.07, 0.09, 0.13) }];
        Light { ambient, beams }
    }
}
