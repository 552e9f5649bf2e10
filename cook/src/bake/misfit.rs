//! Decides whether the light at a triangle's corners is far from the light inside it.
//!
//! Samples alone would miss a small shadow in a large triangle. But light changes suddenly only near the edge of a
//! caster, so the casters are asked where their edges are.

use glam::{Vec2, Vec3};

use super::lamp::{CLEARANCE, Exposure, Lamp};
use super::points::SUN_RAYS;
use super::rays::{Plane, Triangle};
use super::sky::Nearby;
use crate::ir::Daylight;

/// The error that is let pass, in steps of a stored colour. One ray of the sky's is worth up to two.
pub const TOLERANCE: f32 = 4.0;
/// The sky's light changes slowly, so it is sampled on parts of this many times the size.
const SKY_COARSENESS: f32 = 4.0;

/// About the stored colour of a white surface.
pub fn brightness(daylight: &Daylight, exposure: Exposure, normal: Vec3) -> f32 {
    127.5 * exposure.light(daylight, normal).max_element().sqrt()
}

/// A corner, or a point between corners with what is drawn there.
#[derive(Clone, Copy)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub exposure: Exposure,
}

impl Corner {
    fn mean<const N: usize>(corners: [Self; N]) -> Self {
        let mean = |value: fn(Self) -> f32| corners.map(value).iter().sum::<f32>() / N as f32;
        Self {
            position: corners.iter().map(|corner| corner.position).sum::<Vec3>() / N as f32,
            normal: corners.iter().map(|corner| corner.normal).sum::<Vec3>().normalize_or(corners[0].normal),
            exposure: Exposure {
                sunlit: mean(|corner| corner.exposure.sunlit),
                openness: mean(|corner| corner.exposure.openness),
            },
        }
    }
}

/// What light the corners of a triangle may be missing.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Nothing,
    Sun,
    SunAndSky,
}

/// Examines one triangle after another.
pub struct Examiner<'a> {
    lamp: &'a Lamp,
    daylight: &'a Daylight,
    stack: Vec<u32>,
    nearby: Nearby,
}

impl<'a> Examiner<'a> {
    pub fn new(lamp: &'a Lamp, daylight: &'a Daylight) -> Self {
        Self { lamp, daylight, stack: Vec::new(), nearby: Nearby::default() }
    }

    /// Whether a triangle needs cutting. It is searched in parts of at least `least` square metres.
    pub fn misfits(&mut self, corners: [Corner; 3], doubt: Doubt, least: f32) -> bool {
        self.bends(corners)
            || self.misses_sun(corners, least)
            || (doubt == Doubt::SunAndSky && self.misses_sky(corners, least * SKY_COARSENESS))
    }

    /// Whether it is drawn too dark or too bright at `corner`, which in truth has this `exposure`.
    fn errs(&self, corner: &Corner, exposure: Exposure) -> bool {
        let [drawn, right] =
            [corner.exposure, exposure].map(|own| brightness(self.daylight, own, corner.normal));
        (drawn - right).abs() > TOLERANCE
    }

    /// Whether smooth normals turn so far that the shading between the corners is no straight line.
    fn bends(&self, [a, b, c]: [Corner; 3]) -> bool {
        [[a, b], [b, c], [c, a]].into_iter().filter(|[from, to]| from.normal != to.normal).any(|ends| {
            let middle = Corner::mean(ends);
            let shade = |corner: Corner| brightness(self.daylight, middle.exposure, corner.normal);
            (shade(ends[0]).midpoint(shade(ends[1])) - shade(middle)).abs() > TOLERANCE
        })
    }

    fn misses_sun(&mut self, corners: [Corner; 3], least: f32) -> bool {
        let middle = Corner::mean(corners);
        let positions = corners.map(|corner| corner.position);
        let is_lit = middle.exposure.sunlit > 0.5;
        let differs = |corner: &Corner, is_lit: bool| {
            self.errs(corner, Exposure { sunlit: f32::from(is_lit), ..corner.exposure })
        };
        if corners.iter().any(|corner| differs(corner, is_lit)) {
            return true;
        }
        // The sun may be too low on it for a shadow to show.
        if !differs(&middle, !is_lit) {
            return false;
        }
        // Any caster over a lit triangle shades some of it, but a gap between those over a dark one may be covered.
        if is_lit {
            return self.is_under_edge(positions);
        }
        self.sunlit(positions, middle.normal) > 0.0 || self.has_gap(positions, middle.normal, least)
    }

    fn sunlit(&mut self, positions: [Vec3; 3], normal: Vec3) -> f32 {
        let middle = positions.iter().sum::<Vec3>() / 3.0;
        let [a, b, c] = positions.map(|position| position.midpoint(middle));
        let starts: [Vec3; SUN_RAYS] = [a, b, c, middle];
        self.lamp.sunlit(starts, normal, &mut self.stack)
    }

    /// Whether the edge of a caster lies between a triangle and the sun.
    fn is_under_edge(&mut self, positions @ [a, b, c]: [Vec3; 3]) -> bool {
        let to_sun = self.lamp.to_sun;
        let normal = (b - a).cross(c - a).normalize_or_zero();
        if normal.dot(to_sun) <= 0.0 {
            return false;
        }
        let [a, b, c] = positions.map(|position| position + normal * CLEARANCE);
        let side = |from: Vec3, to: Vec3| Plane { point: from, normal: to_sun.cross(to - from) };
        let planes = [Plane { point: a, normal }, side(a, b), side(b, c), side(c, a)];
        self.lamp.casters.has_edge_in(planes, |caster| caster.normal.dot(to_sun) < 0.0, &mut self.stack)
    }

    /// Whether the sun reaches a part of a triangle whose own samples are dark.
    fn has_gap(&mut self, positions: [Vec3; 3], normal: Vec3, least: f32) -> bool {
        if area(positions) < 4.0 * least || !self.is_under_edge(positions) {
            return false;
        }
        let parts = quarters(positions, Vec3::midpoint);
        parts.iter().any(|&part| self.sunlit(part, normal) > 0.0)
            || parts.iter().any(|&part| self.has_gap(part, normal, least))
    }

    fn misses_sky(&mut self, corners: [Corner; 3], least: f32) -> bool {
        let middle = Corner::mean(corners);
        let positions = corners.map(|corner| corner.position);
        let is_near_edge = self.is_near_edge(positions, middle.position);
        let varies = corners
            .iter()
            .any(|corner| self.errs(&middle, Exposure { sunlit: middle.exposure.sunlit, ..corner.exposure }));
        if !is_near_edge && !varies {
            return false;
        }
        let openness = self.lamp.openness(middle.position, middle.normal, Vec2::X, &mut self.nearby);
        if self.errs(&middle, Exposure { openness, ..middle.exposure }) {
            return true;
        }
        let parts = quarters(corners, |from, to| Corner::mean([from, to]));
        area(positions) >= 4.0 * least && parts.into_iter().any(|part| self.misses_sky(part, least))
    }

    /// Whether the edge of a caster stands over a triangle, closer than that is wide.
    fn is_near_edge(&mut self, positions @ [a, b, c]: [Vec3; 3], middle: Vec3) -> bool {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let reach = area(positions).sqrt();
        let side = |from: Vec3, to: Vec3| {
            let inward = normal.cross(to - from).normalize_or_zero();
            Plane { point: from - inward * (reach / 4.0).min(1.0), normal: inward }
        };
        let floor = Plane { point: a + normal * (CLEARANCE + reach / 32.0), normal };
        let ceiling = Plane { point: a + normal * (CLEARANCE + reach), normal: -normal };
        let faces_it = |caster: &Triangle| caster.normal.dot(middle - caster.corner) > 0.0;
        self.lamp.casters.has_edge_in(
            [floor, side(a, b), side(b, c), side(c, a), ceiling],
            faces_it,
            &mut self.stack,
        )
    }
}

fn area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

fn quarters<T: Copy>([a, b, c]: [T; 3], between: impl Fn(T, T) -> T) -> [[T; 3]; 4] {
    let [ab, bc, ca] = [between(a, b), between(b, c), between(c, a)];
    [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
}
