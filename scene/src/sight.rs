//! From which directions each triangle of the world can be seen, as the cooker found them.
//!
//! Around a cluster, the eye lies in one of 16 sectors and in one of 7 zones. Each zone holds the one before it,
//! and reaches higher and nearer. The cluster's table has, for each sector and triangle, the first zone from which
//! the triangle faces the eye and is clear of the buildings around it. Those three bits are stored a plane at a
//! time, so 32 triangles are settled at once.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::{Aabb, max, round};
use crate::pack::{Bounds, Lists, Pack};
use crate::planes::{self, Plane};

/// The name of the blob that has a [`Table`] for each coarse and middle cluster.
pub const BLOB: &str = "sightlines";
/// The most triangles in a cluster that has a table.
pub const CLUSTER_LEN: usize = 32;
/// Metres by which an eye may lie from where the frame takes it to be, as in stereo.
pub const EYE_SLACK: f32 = 0.125;
/// Four on each side of a square.
pub const SECTORS: usize = 16;
/// The slope at which every zone starts.
pub const LOWEST: f32 = -0.5;
/// From the lowest and farthest. Distances here are along X or Z, whichever is greater.
pub const ZONES: [Zone; 7] = [
    Zone { slope: 0.0, clearance: 128.0 },
    Zone { slope: 0.03125, clearance: 128.0 },
    Zone { slope: 0.0625, clearance: 96.0 },
    Zone { slope: 0.125, clearance: 64.0 },
    Zone { slope: 0.1875, clearance: 40.0 },
    Zone { slope: 0.375, clearance: 24.0 },
    Zone { slope: 0.75, clearance: 8.0 },
];

/// Where an eye may be.
#[derive(Clone, Copy, Debug)]
pub struct Zone {
    /// It lies under this slope from the cluster's [`vantage`]; a multiple of 1/32.
    pub slope: f32,
    /// It is at least this many metres farther from the vantage than the box reaches; a multiple of 8.
    pub clearance: f32,
}

/// The first zone that holds each thirty-second of a slope from [`LOWEST`], and each 8 m of clearance.
const FIRST_ZONES: ([u8; 64], [u8; 17]) = {
    let (mut first, mut step) = (([0; 64], [0; 17]), 0);
    while step < 64 * ZONES.len() {
        let (place, zone) = (step % 64, ZONES[step / 64]);
        first.0[place] += (LOWEST + place as f32 / 32.0 >= zone.slope) as u8;
        if place < 17 {
            first.1[place] += (place as f32 * 8.0 < zone.clearance) as u8;
        }
        step += 1;
    }
    first
};

/// One cluster's first zones. For each sector, the lowest bit of each, then the middle, then the highest.
pub type Table = [[u32; 3]; SECTORS];

/// The point that a box's sectors and slopes are measured from, and how far the box reaches from it along X or Z.
/// Lines of sight pivot on the roofs around, so it lies high in the box.
#[inline(always)]
pub fn vantage(center: Vec3, extent: Vec3) -> (Vec3, f32) {
    (center.with_y(center.y + 0.5 * extent.y), max(extent.x, extent.z))
}

/// The point that lies `sectors` around the square from (1, −1), through (1, 1).
pub fn direction(sectors: f32) -> Vec2 {
    let side = round(sectors * 0.25 - 0.5);
    (0..side & 3).fold(Vec2::new(1.0, (sectors - 4.0 * side as f32) * 0.5 - 1.0), |point, _| point.perp())
}

/// The inverse of [`direction`], from 0 to 16, and the greater of the offset's two magnitudes.
#[inline(always)]
pub fn bearing(offset: Vec2) -> (f32, f32) {
    let (along, across, middle) =
        if offset.x.abs() > offset.y.abs() { (offset.x, offset.y, 2.0) } else { (offset.y, -offset.x, 6.0) };
    (middle + 4.0 - 4.0f32.copysign(along) + 2.0 * across / along, along.abs())
}

/// A pack's tables, and the planes of its other clusters.
#[derive(Clone, Copy)]
pub(crate) struct Sightlines<'a> {
    /// Metres in a step.
    unit: f32,
    /// [`EYE_SLACK`] in steps.
    slack: i32,
    tables: &'a [Table],
    planes: Lists<'a, Plane>,
}

impl<'a> Sightlines<'a> {
    pub fn read(pack: &'a Pack, [tables, planes]: [u32; 2]) -> Option<Self> {
        let (unit, planes) = (pack.index().tree.unit, Lists::read(pack.array(planes)?)?);
        Some(Self {
            unit,
            slack: ((EYE_SLACK / unit) as i32).min(1 << 20) + 2,
            tables: pack.array(tables)?,
            planes,
        })
    }

    /// The bits of a cluster that may show from `eye`.
    #[inline(always)]
    pub fn seen(&self, cluster: u32, bounds: &Bounds, aabb: &Aabb, eye: Vec3) -> u32 {
        if let Some(table) = self.tables.get(cluster as usize) {
            return seen(table, aabb, self.unit, eye);
        }
        let planes = self.planes.get(cluster as usize - self.tables.len());
        planes.map_or(u32::MAX, |planes| planes::facing(planes, bounds, eye - aabb.center, self.slack))
    }
}

#[inline(always)]
fn seen(table: &Table, aabb: &Aabb, unit: f32, eye: Vec3) -> u32 {
    let (from, reach) = vantage(aabb.center, aabb.extent);
    let (sectors, distance) = bearing((eye - from).xz());
    let clearance = round((distance - reach) * (unit / 8.0) - 0.5).clamp(0, 16);
    let slope = round((eye.y - from.y) / distance * 32.0 - (LOWEST * 32.0 + 0.5));
    let Some(&zone) = FIRST_ZONES.0.get(slope as usize) else { return u32::MAX };
    let zone = zone.max(FIRST_ZONES.1[clearance as usize]);
    // Compares 32 numbers of three bits with the zone, from the lowest bit up. Past the last zone, all pass.
    (0..).zip(table[round(sectors - 0.5) as usize % SECTORS]).fold(u32::MAX, |at_most, (bit, plane)| {
        let set = u32::from(zone >> bit & 1).wrapping_neg();
        at_most & !plane | set & (at_most | !plane)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bearing_leads_back_to_its_direction() {
        for eighth in 1..128 {
            let sectors = eighth as f32 / 8.0;
            assert_eq!(bearing(direction(sectors) * 4.0), (sectors, 4.0));
        }
    }

    #[test]
    fn a_triangle_shows_from_its_first_zone_on() {
        // Triangle N is first seen from zone N, in the sector just past +X.
        let mut table = [[u32::MAX; 3]; SECTORS];
        table[2] = [0b1010_1010, 0b1100_1100, 0b1111_0000];
        let aabb = Aabb { center: Vec3::ZERO, extent: Vec3::new(10.0, 0.0, 10.0) };
        let seen = |metres: [f32; 3]| seen(&table, &aabb, 0.5, Vec3::from(metres) * 2.0) as u8;
        for (zone, Zone { slope, .. }) in ZONES.into_iter().enumerate() {
            assert_eq!(seen([200.0, 200.0 * slope - 0.1, 10.0]), 0xff >> (7 - zone));
        }
        assert_eq!(
            [seen([46.0, -1.0, 1.0]), seen([44.0, -1.0, 1.0])],
            [0x1f, 0x3f],
            "nearer is a later zone"
        );
        assert_eq!(seen([200.0, 0.0, -10.0]), 0, "another sector");
        assert_eq!([seen([12.0, 0.0, -1.0]), seen([40.0, 35.0, -1.0])], [0xff; 2], "too near, too steep");
    }
}
