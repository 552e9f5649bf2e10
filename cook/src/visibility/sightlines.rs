//! Finds the directions from which each triangle faces the eye and is clear of the buildings next to it.
//!
//! Facing is exact. For the buildings, rays leave points all over the triangle in 64 directions.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_scene::pack::{Bounds, Surface};
use grapnel_scene::sight::{self, EYE_SLACK, SECTORS, Table, ZONES, bearing};

use super::heights::is_narrow;
use super::terrain::{RAYS, RAYS_PER_SECTOR, Terrain};
use crate::cells::{Cell, Cluster, Triangle};

const NEVER: u8 = ZONES.len() as u8;
static EDGES: LazyLock<[Vec2; SECTORS]> =
    LazyLock::new(|| std::array::from_fn(|n| sight::direction(n as f32)));

/// A table for each of a cell's clusters.
pub(super) fn tables(cell: &Cell, surfaces: &[Surface], unit: f32, terrain: &mut Terrain) -> Vec<Table> {
    let table = |cluster: &Cluster| {
        let (vantage, mut table) = (Vantage::new(&cluster.packed.bounds, unit), Table::default());
        for (bit, triangle) in cell.triangles[cluster.triangles.clone()].iter().enumerate() {
            let two_sided = surfaces[triangle.surface as usize].two_sided;
            let mut first = if two_sided { [0; SECTORS] } else { vantage.first_facing(triangle) };
            if is_narrow(triangle) {
                vantage.raise_until_clear(&mut first, triangle, terrain);
            }
            for (planes, first) in table.iter_mut().zip(first) {
                (0..).zip(planes).for_each(|(place, plane)| *plane |= (u32::from(first) >> place & 1) << bit);
            }
        }
        table
    };
    cell.clusters.iter().map(table).collect()
}

/// The eyes that a cluster's table is for: each is `point + distance × (direction + slope × Y)`.
pub(super) struct Vantage {
    pub point: Vec3,
    /// The least distance in each zone.
    pub nearest: [f32; ZONES.len()],
}

impl Vantage {
    fn new(bounds: &Bounds, unit: f32) -> Self {
        let [center, extent] = [bounds.center.map(f32::from), bounds.extent.map(f32::from)]
            .map(|steps| Vec3::from(steps) * unit);
        let (point, reach) = sight::vantage(center, extent);
        Self { point, nearest: ZONES.map(|zone| zone.clearance + reach) }
    }

    /// For each sector, the first zone from which the triangle may face the eye.
    fn first_facing(&self, Triangle { corners, normal, .. }: &Triangle) -> [u8; SECTORS] {
        let head_start = (normal.dot(self.point - corners[0].position) + EYE_SLACK).max(0.0);
        let along = EDGES.map(|edge| edge.dot(normal.xz()));
        let along: [f32; SECTORS] =
            std::array::from_fn(|sector| along[sector].max(along[(sector + 1) % SECTORS]));
        let mut first = [0; SECTORS];
        for (zone, nearest) in ZONES.iter().zip(self.nearest) {
            let up = normal.y * if normal.y > 0.0 { zone.slope } else { sight::LOWEST };
            let least = -up - head_start / nearest;
            first.iter_mut().zip(along).for_each(|(first, along)| *first += u8::from(along <= least));
        }
        first
    }

    /// Takes each sector's first zone on to where some of the triangle is clear of the terrain.
    fn raise_until_clear(&self, first: &mut [u8; SECTORS], triangle: &Triangle, terrain: &mut Terrain) {
        terrain.start_from(triangle);
        let mut clear = [None; RAYS];
        for (sector, first) in first.iter_mut().enumerate() {
            let edges = [EDGES[sector], EDGES[(sector + 1) % SECTORS]];
            let is_clear = |&zone: &u8| {
                let mut rays = self.rays_toward(triangle, sector, edges, zone.into());
                rays.any(|ray| {
                    *clear[ray].get_or_insert_with(|| terrain.first_clear_zone(ray, self)) <= zone.into()
                })
            };
            *first = (*first..NEVER).find(is_clear).unwrap_or(NEVER);
        }
    }

    /// The rays on either side of all the ways from the triangle to an eye in a sector and zone.
    fn rays_toward(
        &self,
        triangle: &Triangle,
        sector: usize,
        edges: [Vec2; 2],
        zone: usize,
    ) -> impl Iterator<Item = usize> {
        let turns = |edge: Vec2| {
            triangle.positions().map(|corner| {
                let turn = bearing((self.point - corner).xz() + edge * self.nearest[zone]).0 - sector as f32;
                turn - SECTORS as f32 * f32::from(i8::from(turn > 8.0) - i8::from(turn < -8.0))
            })
        };
        let from = turns(edges[0]).into_iter().fold(0.0, f32::min);
        let to = turns(edges[1]).into_iter().fold(1.0, f32::max);
        let ray = |turn: f32| (sector as f32 + SECTORS as f32 + turn) * RAYS_PER_SECTOR as f32;
        (ray(from) as usize..(ray(to) + 1.999) as usize).map(|ray| ray % RAYS)
    }
}
