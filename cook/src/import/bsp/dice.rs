//! Cuts a map's faces into the few triangles that hold their light.
//!
//! The light is sampled on a lattice. A face starts as its outline, and the sample that its triangles miss by most
//! becomes a corner, until they miss none by much. Each face decides alone, so [`shape::mend`] must follow.

use std::collections::BinaryHeap;

use glam::{DVec2, DVec3, Vec3, dvec2};

use crate::import::shape::{self, Triangle, Triangulation};
use crate::ir::Vertex;
use crate::power_of_two_above;

/// The least and the most units between samples, and the most samples across a face.
const STEPS: [f64; 2] = [4.0, 16.0];
const MOST_SAMPLES: f64 = 128.0;
/// The widest piece of a face in units, which keeps a triangle close to its cell, and the same for the sky.
const WIDEST: f64 = 512.0;
const WIDEST_SKY: f64 = 256.0;
/// Errors are steps of a stored colour at this brightness. They count for more in the dark, where the eye sees more.
const MIDDLE_LIGHT: f32 = 80.0;
const DARKEST_LIGHT: f32 = 48.0;
/// An error that is not seen, however wide it is.
const UNSEEN: f32 = 2.5;
/// What a triangle may get wrong: the squares of its errors beyond [`UNSEEN`], summed over its area in square units.
const TOLERANCE: f32 = 100.0 * 256.0;

/// Gives `take` the triangles of `outline`, which is in map units, until it returns false. Returns whether it took all.
/// `luxel` is the units between the samples of its lightmap, if it has one.
pub fn face(
    outline: Vec<DVec3>,
    is_sky: bool,
    luxel: Option<f64>,
    vertex: impl Fn(DVec3) -> Vertex,
    mut take: impl FnMut(Triangle) -> bool,
) -> bool {
    if outline.len() < 3 {
        return true;
    }
    let (low, high) = outline.iter().fold((DVec3::MAX, DVec3::MIN), |(a, b), &at| (a.min(at), b.max(at)));
    let size = (high - low).max_element();
    if is_sky {
        return shape::dice(outline, WIDEST_SKY, &mut |piece| {
            shape::triangulate(piece).into_iter().all(|corners| take(corners.map(|i| vertex(piece[i]))))
        });
    }
    // Steps that are powers of two put the samples of neighbours on the same lines.
    let wanted = luxel.map_or(WIDEST, |luxel| luxel.clamp(STEPS[0], STEPS[1]));
    let step = f64::from(power_of_two_above((wanted * 0.75).max(size / MOST_SAMPLES) as f32));
    let mut take_piece = |piece: &[DVec3]| lit_triangles(piece, step, &vertex).into_iter().all(&mut take);
    if size <= WIDEST {
        return take_piece(&outline);
    }
    shape::dice(outline, WIDEST.max(power_of_two_above(size as f32 / 4.0).into()), &mut take_piece)
}

#[derive(Clone, Copy)]
struct Sample {
    point: DVec3,
    vertex: Vertex,
}

impl Sample {
    fn light(&self) -> Vec3 {
        let [red, green, blue, _] = self.vertex.color.map(f32::from);
        Vec3::new(red, green, blue)
    }
}

/// How far some samples are from the light that would be drawn at them.
#[derive(Default)]
struct Misfit {
    squares: f32,
    greatest: f32,
    worst: usize,
}

impl Misfit {
    fn add(&mut self, index: usize, sample: &Sample, drawn: Vec3) {
        let weight = (MIDDLE_LIGHT + DARKEST_LIGHT) / (sample.light().max_element() + DARKEST_LIGHT);
        let error = ((sample.light() - drawn).abs().max_element() * weight - UNSEEN).max(0.0);
        self.squares += error * error;
        if error > self.greatest {
            (self.greatest, self.worst) = (error, index);
        }
    }

    /// Whether it shows, if each sample stands for a square of this side.
    fn shows(&self, step: f64) -> bool {
        self.squares * (step * step) as f32 > TOLERANCE
    }
}

/// The triangles of a convex polygon whose light is sampled every `step` units.
fn lit_triangles(polygon: &[DVec3], step: f64, vertex: &impl Fn(DVec3) -> Vertex) -> Vec<Triangle> {
    let sample = |point: DVec3| Sample { point, vertex: vertex(point) };
    let Some(plane) = Plane::of(polygon) else { return Vec::new() };
    let mut corners = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let along: Vec<Sample> = edge_points(from, to, step).into_iter().map(sample).collect();
        keep_needed(&along, step, &mut corners);
    }
    let outline: Vec<DVec3> = corners.iter().map(|corner| corner.point).collect();
    let flat: Vec<DVec2> = outline.iter().map(|&point| plane.flatten(point)).collect();
    let lattice = Lattice::inside(&flat, step, |point| sample(plane.lift(point)));
    let mut mesh = Triangulation::new(flat, shape::triangulate(&outline));

    let mut worst_first = BinaryHeap::new();
    loop {
        mesh.changed.sort_unstable();
        mesh.changed.dedup();
        for index in std::mem::take(&mut mesh.changed) {
            let own = mesh.triangles[index];
            let misfit = lattice.misfit(own.map(|at| mesh.points[at]), own.map(|at| corners[at].light()));
            if misfit.shows(step) {
                worst_first.push((misfit.squares.to_bits(), index, own, misfit.worst));
            }
        }
        let Some((_, index, own, worst)) = worst_first.pop() else { break };
        if let Some(sample) = lattice.samples[worst].filter(|_| mesh.triangles[index] == own) {
            mesh.insert(plane.flatten(sample.point), index);
            corners.push(sample);
        }
    }
    mesh.triangles.iter().map(|own| own.map(|at| corners[at].vertex)).collect()
}

/// The ends of an edge, and between them its crossings of the lattice. The face across it finds the same points.
fn edge_points(from: DVec3, to: DVec3, step: f64) -> Vec<DVec3> {
    let axis = (to - from).abs().max_position();
    let (start, end) = if from[axis] < to[axis] { (from, to) } else { (to, from) };
    // A point close to an end would make a sliver.
    let first = (start[axis] / step + 0.45).ceil() as i64;
    let last = (end[axis] / step - 0.45).floor() as i64;
    let crossing = |line: i64| start.lerp(end, (line as f64 * step - start[axis]) / (end - start)[axis]);
    let mut points: Vec<DVec3> =
        [start].into_iter().chain((first..=last).map(crossing)).chain([end]).collect();
    if start != from {
        points.reverse();
    }
    points
}

/// Adds the first of some samples in a line to `kept`, and those before the last that the light needs.
fn keep_needed(samples: &[Sample], step: f64, kept: &mut Vec<Sample>) {
    let [first, between @ .., last] = samples else { return };
    let mut misfit = Misfit::default();
    for (index, sample) in (1..).zip(between) {
        let share = first.point.distance(sample.point) / first.point.distance(last.point);
        misfit.add(index, sample, first.light().lerp(last.light(), share as f32));
    }
    if misfit.shows(step) {
        keep_needed(&samples[..=misfit.worst], step, kept);
        keep_needed(&samples[misfit.worst..], step, kept);
    } else {
        kept.push(*first);
    }
}

/// A polygon's plane, seen along the axis that it faces most.
struct Plane {
    corner: DVec3,
    normal: DVec3,
    /// The axes across and up, in which the polygon runs counter-clockwise, and the one that is dropped.
    axes: [usize; 3],
}

impl Plane {
    fn of(polygon: &[DVec3]) -> Option<Self> {
        let normal = shape::area_vector(polygon).try_normalize()?;
        let dropped = normal.abs().max_position();
        let (next, last) = ((dropped + 1) % 3, (dropped + 2) % 3);
        let axes = if normal[dropped] > 0.0 { [next, last, dropped] } else { [last, next, dropped] };
        Some(Self { corner: polygon[0], normal, axes })
    }

    fn flatten(&self, point: DVec3) -> DVec2 {
        dvec2(point[self.axes[0]], point[self.axes[1]])
    }

    fn lift(&self, flat: DVec2) -> DVec3 {
        let [across, up, dropped] = self.axes;
        let mut point = self.corner;
        (point[across], point[up]) = (flat.x, flat.y);
        point[dropped] -= self.normal.dot(point - self.corner) / self.normal[dropped];
        point
    }
}

/// The samples inside a polygon, row after row.
struct Lattice {
    /// Where the first is, in steps.
    first: DVec2,
    size: DVec2,
    step: f64,
    /// There is none outside the polygon, nor so close to its outline that it would make a sliver.
    samples: Vec<Option<Sample>>,
}

impl Lattice {
    fn inside(polygon: &[DVec2], step: f64, sample: impl Fn(DVec2) -> Sample) -> Self {
        let first = (polygon.iter().copied().fold(DVec2::MAX, DVec2::min) / step).floor();
        let size = (polygon.iter().copied().fold(DVec2::MIN, DVec2::max) / step).ceil() - first;
        let ends = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let edges: Vec<(DVec2, DVec2)> =
            ends.filter_map(|(&from, &to)| Some((from, (to - from).try_normalize()?))).collect();
        let mut samples = Vec::new();
        for row in 0..size.y as u32 {
            for column in 0..size.x as u32 {
                let point = (first + dvec2(column.into(), row.into())) * step;
                let is_inside = edges.iter().all(|&(from, along)| along.perp_dot(point - from) > 0.4 * step);
                samples.push(is_inside.then(|| sample(point)));
            }
        }
        Self { first, size, step, samples }
    }

    /// Of the samples in a triangle that has this light at its corners.
    fn misfit(&self, corners: [DVec2; 3], light: [Vec3; 3]) -> Misfit {
        let [a, b, c] = corners.map(|corner| corner / self.step - self.first);
        let area = (b - a).perp_dot(c - a);
        let low = a.min(b).min(c).ceil().as_uvec2();
        let high = (a.max(b).max(c).floor() + 1.0).min(self.size).as_uvec2();
        let mut misfit = Misfit::default();
        for row in low.y..high.y {
            for column in low.x..high.x {
                let index = row as usize * self.size.x as usize + column as usize;
                let [a, b, c] = [a, b, c].map(|corner| corner - dvec2(column.into(), row.into()));
                let shares = (DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area).as_vec3();
                if let Some(sample) = &self.samples[index]
                    && shares.cmpge(Vec3::splat(-1e-9)).all()
                {
                    misfit.add(
                        index,
                        sample,
                        light[0] * shares.x + light[1] * shares.y + light[2] * shares.z,
                    );
                }
            }
        }
        misfit
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use glam::dvec3;

    use super::*;

    fn diced(faces: &[Vec<DVec3>], light: impl Fn(DVec3) -> f64) -> Vec<Triangle> {
        let vertex = |point: DVec3| Vertex {
            position: (point / 32.0).as_vec3(),
            color: [light(point).round() as u8; 4],
            ..Vertex::default()
        };
        let mut triangles = Vec::new();
        for outline in faces {
            face(outline.clone(), false, Some(16.0), vertex, |triangle| {
                triangles.push((0, triangle));
                true
            });
        }
        shape::mend(triangles).into_iter().map(|(_, triangle)| triangle).collect()
    }

    fn floor() -> Vec<Vec<DVec3>> {
        vec![[[0.0, 0.0], [240.0, 0.0], [240.0, 240.0], [0.0, 240.0]].map(|[x, y]| dvec3(x, y, 5.0)).into()]
    }

    #[test]
    fn light_that_is_even_or_rises_evenly_needs_no_cut() {
        assert_eq!(diced(&floor(), |_| 90.0).len(), 2);
        assert_eq!(diced(&floor(), |at| 60.0 + at.x / 16.0 + at.y / 32.0).len(), 2);
    }

    #[test]
    fn a_small_pool_of_light_is_kept_and_stays_small() {
        let middle = dvec3(80.0, 144.0, 5.0);
        let triangles = diced(&floor(), |at| (200.0 - at.distance(middle) * 6.0).max(20.0));
        assert!(triangles.len() < 100, "{}", triangles.len());
        assert!(triangles.as_flattened().iter().any(|corner| corner.color[0] == 200));
        for corners in triangles.iter().filter(|corners| corners.iter().any(|corner| corner.color[0] > 60)) {
            assert!(corners.iter().all(|corner| (corner.position.as_dvec3() * 32.0).distance(middle) < 70.0));
        }
    }

    #[test]
    fn a_fine_lightmap_keeps_a_stripe_that_lies_between_the_usual_samples() {
        let light = |at: DVec3| if (at.x - 104.0).abs() < 4.0 { 200 } else { 40 };
        let vertex =
            |at: DVec3| Vertex { position: at.as_vec3(), color: [light(at); 4], ..Vertex::default() };
        let [usual, fine] = [16.0, 8.0].map(|luxel| {
            let mut brightest = 0;
            face(floor().remove(0), false, Some(luxel), vertex, |triangle| {
                brightest = triangle.iter().fold(brightest, |most, corner| corner.color[0].max(most));
                true
            });
            brightest
        });
        assert_eq!((usual, fine), (40, 200));
    }

    #[test]
    fn a_solid_stays_closed_however_its_faces_are_cut() {
        let [a, b, c, d] =
            [[3.0, -7.0, 1.0], [650.0, 9.0, 32.0], [41.0, 430.0, -9.0], [64.0, 32.0, 317.0]].map(DVec3::from);
        let faces = [[a, c, b], [a, b, d], [b, c, d], [c, a, d]].map(Vec::from);
        let triangles =
            diced(&faces, |at| 128.0 + 100.0 * libm::sin(at.x / 37.0) * libm::cos(at.y / 53.0 + at.z));
        let mut balances: HashMap<[[i32; 3]; 2], i32> = HashMap::new();
        for corners in &triangles {
            let [a, b, c] =
                corners.map(|corner| (corner.position * 500.0 + 0.123).floor().as_ivec3().to_array());
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *balances.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
            }
        }
        assert!(triangles.len() > 200);
        assert!(balances.values().all(|&balance| balance == 0));
    }
}
