//! Halves the triangles on which the light changes, from the largest down, and measures their new corners.

use glam::Vec3;
use rayon::prelude::*;

use super::bisection::{Face, Mesh};
use super::lamp::{Exposure, Lamp};
use super::misfit::{Corner, Examiner, TOLERANCE, brightness};
use super::points::{self, Point, Points};
use super::{Measured, Refinement};
use crate::ir::{Daylight, Level, World};

/// Cuts finer than the step may add this many triangles for each square of the step, and [`FREE_TRIANGLES`] more.
/// Cutting everything down to the step would add four to eight.
const TRIANGLES_PER_SQUARE: f32 = 1.0;
const FREE_TRIANGLES: usize = 4000;
/// Of the triangles that start finer than the step, only so many of the largest are examined.
const MOST_FINE: usize = 32_768;
/// About how many parts the whole world is searched in for light that its corners miss.
const MOST_PARTS: f32 = 262_144.0;

/// Cuts the world's patches, and measures what they then are.
pub fn measure(
    lamp: &Lamp,
    world: &mut World,
    refinement: Refinement,
    progress: impl Fn(usize, usize) + Sync,
) -> Measured {
    let mesh = Mesh::new(&world.patches);
    let mut refiner = Refiner {
        lamp,
        daylight: world.daylight,
        is_lit: world.patches.iter().map(|patch| !world.surfaces[patch.surface].unlit).collect(),
        points: Points::with_capacity(mesh.vertices.len()),
        owners: Vec::new(),
        exposures: Vec::new(),
        is_settled: Vec::new(),
        mesh,
    };
    refiner.measure(&Vec::from_iter(0..refiner.mesh.faces.len()), progress);
    refiner.refine(refinement);
    refiner.soften();

    let mut owners = vec![Vec::new(); world.patches.len()];
    for ((patch, _), owner) in refiner.mesh.write(&mut world.patches).into_iter().zip(refiner.owners) {
        owners[patch as usize].push(owner);
    }
    Measured { points: refiner.points.list, exposures: refiner.exposures, owners }
}

struct Refiner<'a> {
    lamp: &'a Lamp,
    daylight: Daylight,
    /// For each patch.
    is_lit: Vec<bool>,
    mesh: Mesh,
    points: Points,
    /// The point of each vertex.
    owners: Vec<u32>,
    /// For each point.
    exposures: Vec<Exposure>,
    /// For each face, whether its corners are known to hold its light.
    is_settled: Vec<bool>,
}

impl Refiner<'_> {
    fn refine(&mut self, Refinement { step, finest, most_triangles }: Refinement) {
        let [step_size, finest_size] = [step, finest].map(|edge| (edge * edge / 4.0).max(1e-6));
        let mut sizes: Vec<f32> = self.mesh.faces.iter().map(|face| face.size).collect();
        let (count, whole) = (sizes.len(), sizes.iter().sum::<f32>());
        let mut bar = sizes.iter().copied().fold(0.0, f32::max);
        if count > MOST_FINE {
            let fine = sizes.select_nth_unstable_by(count - MOST_FINE, f32::total_cmp).1.min(step_size);
            for (face, is_settled) in self.mesh.faces.iter().zip(&mut self.is_settled) {
                *is_settled = face.size <= fine;
            }
        }
        // A triangle is searched finely if the world is small, or if it has few triangles.
        let least =
            |face: &Face| (whole / MOST_PARTS).min(face.size * count as f32 / MOST_PARTS).max(finest_size);
        let affordable = count + FREE_TRIANGLES + (TRIANGLES_PER_SQUARE * whole / (4.0 * step_size)) as usize;

        // Faces over the bar are cut until none needs it, and then it is lowered.
        loop {
            let most = if bar < step_size { affordable.min(most_triangles) } else { most_triangles };
            // Each cut adds two triangles, and about one more among the neighbours.
            let cuts = most.saturating_sub(self.mesh.faces.len()) / 3;
            if cuts == 0 {
                return;
            }
            let mut chosen = self.misfits(bar, least);
            let is_last = chosen.len() > cuts;
            if is_last {
                chosen.sort_by(|&a, &b| self.mesh.faces[b].size.total_cmp(&self.mesh.faces[a].size));
                chosen.truncate(cuts);
            }
            if !chosen.is_empty() {
                let changed = self.mesh.split(&chosen);
                self.measure(&changed, |_, _| ());
            }
            if is_last || (chosen.is_empty() && bar <= finest_size) {
                return;
            }
            // The few that are left over the bar are found with the next, which saves rounds.
            let is_down_to_step = bar < step_size || (bar == step_size && chosen.is_empty());
            bar = (bar / 2.0).max(if is_down_to_step { finest_size } else { step_size });
        }
    }

    /// The faces larger than `bar` that need cutting. The others of that size become settled.
    fn misfits(&mut self, bar: f32, least: impl Fn(&Face) -> f32 + Sync) -> Vec<usize> {
        let faces = &self.mesh.faces;
        let is_open = |&index: &usize| {
            !self.is_settled[index] && faces[index].size > bar && self.is_lit[faces[index].patch as usize]
        };
        let open: Vec<usize> = (0..faces.len()).filter(is_open).collect();
        let misfits = |examiner: &mut Examiner, &index: &usize| {
            examiner.misfits(faces[index].corners.map(|vertex| self.corner(vertex)), least(&faces[index]))
        };
        let verdicts: Vec<bool> =
            open.par_iter().map_init(|| Examiner::new(self.lamp, &self.daylight), misfits).collect();
        for (&index, misfits) in open.iter().zip(verdicts) {
            self.is_settled[index] = !misfits;
        }
        open.into_iter().filter(|&index| !self.is_settled[index]).collect()
    }

    fn corner(&self, vertex: u32) -> Corner {
        let point = self.point_of(vertex);
        let position = self.mesh.vertices[vertex as usize].position;
        Corner { position, normal: self.normal(point), exposure: self.exposures[point] }
    }

    fn point_of(&self, vertex: u32) -> usize {
        self.owners[vertex as usize] as usize
    }

    fn normal(&self, point: usize) -> Vec3 {
        self.points.list[point].normal.normalize_or(Vec3::Y)
    }

    /// For each point, whether it is a corner of one of `faces`.
    fn corners_of<'f>(&self, faces: impl Iterator<Item = &'f Face>) -> Vec<bool> {
        let mut is_corner = vec![false; self.points.list.len()];
        for vertex in faces.flat_map(|face| face.corners) {
            is_corner[self.point_of(vertex)] = true;
        }
        is_corner
    }

    /// The triangles around the points that are `wanted`, each with its point's corner first.
    fn around(&self, wanted: &[bool]) -> Vec<(usize, [Vec3; 3])> {
        let turns = self.mesh.faces.iter().flat_map(|face| points::turns(face.corners));
        let position = |vertex: u32| self.mesh.vertices[vertex as usize].position;
        let own = turns.filter(|corners| wanted[self.point_of(corners[0])]);
        own.map(|corners| (self.point_of(corners[0]), corners.map(position))).collect()
    }

    /// Measures the corners of the faces that have `changed`, and unsettles each face whose light that changes.
    fn measure(&mut self, changed: &[usize], progress: impl Fn(usize, usize) + Sync) {
        for vertex in &self.mesh.vertices[self.owners.len()..] {
            self.owners.push(self.points.owner(vertex, Level::Near));
        }
        self.exposures.resize(self.points.list.len(), Exposure::default());
        self.is_settled.resize(self.mesh.faces.len(), false);
        let is_stale = self.corners_of(changed.iter().map(|&index| &self.mesh.faces[index]));
        let around = self.around(&is_stale);
        self.points.deal(around.iter().copied());

        let stale: Vec<usize> = (0..is_stale.len()).filter(|&point| is_stale[point]).collect();
        let points: Vec<Point> = stale.iter().map(|&point| self.points.list[point]).collect();
        let mut has_moved = vec![false; is_stale.len()];
        for (point, exposure) in stale.into_iter().zip(self.lamp.measure(&points, progress)) {
            let [old, new] = [self.exposures[point], exposure]
                .map(|own| brightness(&self.daylight, own, self.normal(point)));
            has_moved[point] = (old - new).abs() > TOLERANCE / 2.0;
            self.exposures[point] = exposure;
        }
        for (face, is_settled) in self.mesh.faces.iter().zip(&mut self.is_settled) {
            *is_settled &=
                !face.corners.iter().any(|&vertex| has_moved[self.owners[vertex as usize] as usize]);
        }
        for &index in changed {
            self.is_settled[index] = false;
        }
    }

    /// Measures the sun again along the edges of shadows, with rays from every triangle around each point. With only
    /// four, an edge looks ragged.
    fn soften(&mut self) {
        let is_crossed = |face: &&Face| {
            let [a, b, c] = face.corners.map(|vertex| self.exposures[self.point_of(vertex)].sunlit);
            a != b || b != c
        };
        let around = self.around(&self.corners_of(self.mesh.faces.iter().filter(is_crossed)));
        let sunlit = |stack: &mut Vec<u32>, &(point, triangle): &(usize, [Vec3; 3])| {
            self.lamp.sunlit(points::starts(triangle), self.normal(point), stack)
        };
        let shares: Vec<f32> = around.par_iter().map_init(Vec::new, sunlit).collect();
        let mut areas = vec![[0.0; 2]; self.exposures.len()];
        for ((point, [a, b, c]), share) in around.into_iter().zip(shares) {
            let area = (b - a).cross(c - a).length();
            let [lit, all] = &mut areas[point];
            *lit += share * area;
            *all += area;
        }
        for (exposure, [lit, all]) in self.exposures.iter_mut().zip(areas) {
            if all > 0.0 {
                exposure.sunlit = lit / all;
            }
        }
    }
}
