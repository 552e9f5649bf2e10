//! Rays from a triangle across the solid heights around it, which find how steeply a line of sight must climb.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use grapnel_scene::sight::{EYE_SLACK, SECTORS, ZONES, direction};

use super::heights::{Heights, LOWEST};
use super::sightlines::Vantage;
use crate::cells::Triangle;

pub(super) const RAYS_PER_SECTOR: usize = 4;
pub(super) const RAYS: usize = SECTORS * RAYS_PER_SECTOR;
const LONGEST_RAY: f32 = ZONES[0].clearance;
/// Metres between the points that rays leave from.
const POINT_SPACING: f32 = 3.0;

struct Ray {
    /// Of unit length.
    toward: Vec2,
    /// Each step as an offset in the terrain's squares, and in metres.
    steps: Vec<(isize, f32)>,
}

/// The solid heights around some triangles, and the points of one of them.
pub(super) struct Terrain {
    heights: Vec<f32>,
    first: Vec2,
    spacing: f32,
    width: usize,
    rays: Vec<Ray>,
    /// How many of a ray's steps lie before the nearest eye in each zone.
    reaches: [usize; ZONES.len()],
    /// Each with its square, highest first.
    points: Vec<(Vec3, usize)>,
}

impl Terrain {
    /// The higher of two maps, as far as rays from the second reach.
    pub fn new([shared, own]: [&Heights; 2]) -> Self {
        let extent = own.area;
        let (spacing, margin) = (shared.spacing, LONGEST_RAY + 2.0 * shared.spacing);
        let first = shared.snap(extent.low.xz() - margin);
        let count = ((extent.size().xz() + 2.0 * margin) / spacing).as_ivec2() + 2;
        // Steps lengthen as they go, and stay shorter than a house is deep.
        let alongs: Vec<i32> = std::iter::successors(Some(1), |along| Some(along + (1 + along / 12).min(4)))
            .take_while(|&along| (along + 1) as f32 * spacing < LONGEST_RAY)
            .collect();
        let reaches =
            ZONES.map(|zone| alongs.partition_point(|&along| (along + 1) as f32 * spacing < zone.clearance));
        let ray = |ray: usize| {
            let direction = direction(ray as f32 / RAYS_PER_SECTOR as f32);
            let step = |&along: &i32| {
                let IVec2 { x, y } = (direction * along as f32).round().as_ivec2();
                ((y * count.x + x) as isize, direction.length() * along as f32 * spacing)
            };
            Ray { toward: direction.normalize(), steps: alongs.iter().map(step).collect() }
        };
        let mut heights = vec![0.0; count.element_product() as usize];
        [shared, own].iter().for_each(|map| map.raise(&mut heights, first, count.x));
        let raised = |height: f32| if height >= LOWEST { shared.ground + height } else { f32::MIN };
        heights.iter_mut().for_each(|height| *height = raised(*height));
        Self {
            heights,
            first,
            spacing,
            width: count.x as usize,
            rays: (0..RAYS).map(ray).collect(),
            reaches,
            points: Vec::new(),
        }
    }

    pub fn start_from(&mut self, triangle: &Triangle) {
        self.points.clear();
        let [a, b, c] = triangle.positions();
        let longest = [a - b, b - c, c - a].map(|edge| edge.xz().length()).into_iter().fold(0.0, f32::max);
        let parts = (longest / POINT_SPACING) as u32 + 1;
        // Inside a wall, every point lies under one on an edge, which sees all that it does.
        let is_wall = triangle.normal.y.abs() < 0.05;
        for (i, j) in (0..=parts).flat_map(|i| (0..=parts - i).map(move |j| (i, j))) {
            if !is_wall || i == 0 || j == 0 || i + j == parts {
                let point = a + ((b - a) * i as f32 + (c - a) * j as f32) / parts as f32;
                let square = ((point.xz() - self.first) / self.spacing + 0.5).as_uvec2();
                self.points.push((point, square.y as usize * self.width + square.x as usize));
            }
        }
        self.points.sort_unstable_by(|a, b| a.1.cmp(&b.1).then(b.0.y.total_cmp(&a.0.y)));
        self.points.dedup_by_key(|(_, square)| *square);
        self.points.sort_by(|a, b| b.0.y.total_cmp(&a.0.y));
    }

    /// The first zone from which an eye along this ray may see any of the triangle.
    pub fn first_clear_zone(&self, ray: usize, vantage: &Vantage) -> usize {
        let Ray { toward, steps } = &self.rays[ray];
        let is_hidden = |&(point, square): &(Vec3, usize), zone: usize| {
            // The steepest way to the eye: either to the nearest or to the farthest.
            let (offset, nearest, slope) = (vantage.point - point, vantage.nearest[zone], ZONES[zone].slope);
            let run = (nearest + offset.xz().dot(*toward)).max(ZONES[zone].clearance);
            let slope = slope.max((offset.y + EYE_SLACK + slope * nearest) / run);
            let blocks = |&(step, metres): &(isize, f32)| {
                self.heights[square.wrapping_add_signed(step)] > point.y + slope * metres
            };
            steps[..self.reaches[zone]].iter().any(blocks)
        };
        let Some((highest, others)) = self.points.split_first() else { return 0 };
        let mut first = (0..ZONES.len()).take_while(|&zone| is_hidden(highest, zone)).count();
        for point in others {
            while first > 0 && !is_hidden(point, first - 1) {
                first -= 1;
            }
        }
        first
    }
}
