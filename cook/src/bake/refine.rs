//! Halves the triangles on which the light changes, from the largest down, and measures their new corners.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::bisection::{Face, Mesh};
use super::lamp::{Exposure, Lamp};
use super::misfit::{Corner, Doubt, Examiner, TOLERANCE, brightness};
use super::points::{self, Point, Points};
use super::sky::Nearby;
use super::{Measured, Refinement};
use crate::ir::{Daylight, Level, World};

/// Cuts finer than the step may add this many triangles for each square of the step, and [`FREE_TRIANGLES`] more.
/// Cutting everything down to the step would add four to eight.
const TRIANGLES_PER_SQUARE: f32 = 1.0;
const FREE_TRIANGLES: usize = 4000;
/// Of the triangles that a world starts with, so many of the largest are examined in full. The rest are examined only
/// for the sun's shadows, and only if they are coarser than the step.
const MOST_EXAMINED: usize = 16_384;
/// About how many parts the whole world is searched in for light that its corners miss.
const MOST_PARTS: f32 = 131_072.0;
/// The most new points whose sky is measured again, in the order of their making.
const MOST_SOFTENED: usize = 16_384;
/// The most triangles around a point on which it is measured again.
const MOST_AROUND: usize = 12;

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
        doubts: Vec::new(),
        mesh,
    };
    refiner.measure(&Vec::from_iter(0..refiner.mesh.faces.len()), progress);
    let first_new = refiner.exposures.len();
    refiner.refine(refinement);
    refiner.soften_sun();
    refiner.soften_sky(first_new);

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
    /// For each face.
    doubts: Vec<Doubt>,
}

impl Refiner<'_> {
    fn refine(&mut self, Refinement { step, finest, most_triangles }: Refinement) {
        let [step_size, finest_size] = [step, finest].map(|edge| (edge * edge / 4.0).max(1e-6));
        let mut sizes: Vec<f32> = self.mesh.faces.iter().map(|face| face.size).collect();
        let (count, whole) = (sizes.len(), sizes.iter().sum::<f32>());
        let mut bar = sizes.iter().copied().fold(0.0, f32::max);
        if count > MOST_EXAMINED {
            let fine = *sizes.select_nth_unstable_by(count - MOST_EXAMINED, f32::total_cmp).1;
            for (face, doubt) in self.mesh.faces.iter().zip(&mut self.doubts) {
                if face.size <= fine {
                    *doubt = if face.size > step_size { Doubt::Sun } else { Doubt::Nothing };
                }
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

    /// The faces larger than `bar` that need cutting. The others of that size are no longer in doubt.
    fn misfits(&mut self, bar: f32, least: impl Fn(&Face) -> f32 + Sync) -> Vec<usize> {
        let faces = &self.mesh.faces;
        let is_open = |&index: &usize| {
            self.doubts[index] != Doubt::Nothing
                && faces[index].size > bar
                && self.is_lit[faces[index].patch as usize]
        };
        let open: Vec<usize> = (0..faces.len()).filter(is_open).collect();
        let misfits = |examiner: &mut Examiner, &index: &usize| {
            let corners = faces[index].corners.map(|vertex| self.corner(vertex));
            examiner.misfits(corners, self.doubts[index], least(&faces[index]))
        };
        let verdicts: Vec<bool> =
            open.par_iter().map_init(|| Examiner::new(self.lamp, &self.daylight), misfits).collect();
        let mut chosen = Vec::new();
        for (index, misfits) in open.into_iter().zip(verdicts) {
            if misfits {
                chosen.push(index);
            } else {
                self.doubts[index] = Doubt::Nothing;
            }
        }
        chosen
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
        let mut around = Vec::new();
        for face in &self.mesh.faces {
            for turn in 0..3 {
                let point = self.point_of(face.corners[turn]);
                if wanted[point] {
                    around.push((point, points::turns(self.mesh.positions(face))[turn]));
                }
            }
        }
        around
    }

    /// Measures the corners of the faces that have `changed`, and casts doubt on each face whose light that changes.
    fn measure(&mut self, changed: &[usize], progress: impl Fn(usize, usize) + Sync) {
        for vertex in &self.mesh.vertices[self.owners.len()..] {
            self.owners.push(self.points.owner(vertex, Level::Near));
        }
        self.exposures.resize(self.points.list.len(), Exposure::default());
        self.doubts.resize(self.mesh.faces.len(), Doubt::SunAndSky);
        let is_stale = self.corners_of(changed.iter().map(|&index| &self.mesh.faces[index]));
        let around = self.around(&is_stale);
        self.points.deal(around.iter().copied());
        // On a peak among large triangles, the middle of the starts lies under the ground.
        for &(point, [corner, ..]) in &around {
            let normal = self.normal(point);
            let Point { starts, lift, .. } = &mut self.points.list[point];
            *lift = normal.dot(corner - starts.iter().sum::<Vec3>() / starts.len() as f32).max(0.0);
        }

        let stale: Vec<usize> = (0..is_stale.len()).filter(|&point| is_stale[point]).collect();
        let points: Vec<Point> = stale.iter().map(|&point| self.points.list[point]).collect();
        let mut has_moved = vec![false; is_stale.len()];
        for (point, exposure) in stale.into_iter().zip(self.lamp.measure(&points, progress)) {
            let [old, new] = [self.exposures[point], exposure]
                .map(|own| brightness(&self.daylight, own, self.normal(point)));
            has_moved[point] = (old - new).abs() > TOLERANCE / 2.0;
            self.exposures[point] = exposure;
        }
        for (face, doubt) in self.mesh.faces.iter().zip(&mut self.doubts) {
            if face.corners.iter().any(|&vertex| has_moved[self.owners[vertex as usize] as usize]) {
                *doubt = Doubt::SunAndSky;
            }
        }
        for &index in changed {
            self.doubts[index] = Doubt::SunAndSky;
        }
    }

    /// Measures the sun again along the edges of shadows, which look ragged with only four rays for each point.
    fn soften_sun(&mut self) {
        let wanted = self.uneven(|exposure| exposure.sunlit);
        let sunlit = |stack: &mut Vec<u32>, point: usize, _, triangle| {
            self.lamp.sunlit(points::starts(triangle), self.normal(point), stack)
        };
        for (point, sunlit) in self.means(&wanted, sunlit) {
            self.exposures[point].sunlit = sunlit;
        }
    }

    /// Measures the sky again at the points from `first` on. They lie close enough to show each ray's own shadow.
    fn soften_sky(&mut self, first: usize) {
        let mut wanted = self.uneven(|exposure| exposure.openness);
        wanted[..first].fill(false);
        wanted.iter_mut().filter(|wanted| **wanted).skip(MOST_SOFTENED).for_each(|wanted| *wanted = false);
        let openness = |nearby: &mut Nearby, point: usize, rank: u32, triangle @ [a, b, c]: [Vec3; 3]| {
            let normal = (b - a).cross(c - a).normalize_or(self.normal(point));
            // Steps of one radian spread the turns evenly, and keep clear of the spiral's own angle.
            let (sin, cos) = libm::sincosf(rank as f32);
            let start = points::starts(triangle).iter().sum::<Vec3>() / points::SUN_RAYS as f32;
            self.lamp.openness(
                start,
                normal * normal.dot(self.normal(point)).signum(),
                Vec2::new(cos, sin),
                nearby,
            )
        };
        for (point, openness) in self.means(&wanted, openness) {
            self.exposures[point].openness = openness;
        }
    }

    /// For each point, whether it is a corner of a face over which `value` changes.
    fn uneven(&self, value: impl Fn(Exposure) -> f32) -> Vec<bool> {
        let is_uneven = |face: &&Face| {
            let [a, b, c] = face.corners.map(|vertex| value(self.exposures[self.point_of(vertex)]));
            a != b || b != c
        };
        self.corners_of(self.mesh.faces.iter().filter(is_uneven))
    }

    /// For each point that is `wanted`, the mean by area of what `sample` finds on the triangles around it. That gets
    /// room to work in, the point, the triangle's rank among the point's, and the triangle.
    fn means<T: Default>(
        &self,
        wanted: &[bool],
        sample: impl Fn(&mut T, usize, u32, [Vec3; 3]) -> f32 + Sync,
    ) -> Vec<(usize, f32)> {
        let mut around = self.around(wanted);
        around.par_sort_by_key(|&(point, _)| point);
        let mean = |room: &mut T, own: &[(usize, [Vec3; 3])]| {
            let (mut sum, mut whole) = (0.0, 0.0);
            for (rank, &(point, triangle @ [a, b, c])) in
                (0..).zip(own).step_by(own.len().div_ceil(MOST_AROUND))
            {
                let area = (b - a).cross(c - a).length();
                sum += area * sample(room, point, rank, triangle);
                whole += area;
            }
            (whole > 0.0).then(|| (own[0].0, sum / whole))
        };
        around.par_chunk_by(|a, b| a.0 == b.0).map_init(T::default, mean).flatten().collect()
    }
}
