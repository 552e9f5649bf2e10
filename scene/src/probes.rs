//! Light probes: the level's baked light, measured over each floor at the points of a level grid.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, try_cast_slice};
use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_sim::math::{self, max, min};

/// The name of their blob in a pack.
pub const BLOB: &str = "probes";

/// Where the columns of probes stand.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Grid {
    /// The first column's X and Z, and the height of the lowest floor.
    pub origin: Vec3,
    /// Metres between columns.
    pub step: f32,
    /// Metres in a step of [`Probe::height`].
    pub height_step: f32,
    /// How many columns there are along X and along Z.
    pub size: [u32; 2],
}

/// The light over one floor of one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Probe {
    /// The floor's height over [`Grid::origin`].
    pub height: u16,
    /// Multiplies the light of the open sky; 128 leaves it as it is.
    pub tint: [u8; 3],
    /// The share of the sun that arrives, up to 255.
    pub sunlit: u8,
}

/// The blob for a grid's columns, which come in rows along X. Each has its highest floor first.
pub fn encode(grid: &Grid, columns: &[Vec<Probe>]) -> Vec<u8> {
    let mut starts = alloc::vec![0u32];
    for column in columns {
        starts.push(starts[starts.len() - 1] + column.len() as u32);
    }
    [bytes_of(grid), cast_slice(&starts), cast_slice(&columns.concat())].concat()
}

/// The light at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub tint: Vec3,
    pub sunlit: f32,
}

impl Sample {
    pub const OPEN: Self = Self { tint: Vec3::ONE, sunlit: 1.0 };
}

/// Mixes the probes of the four columns around `point`, each on the nearest floor below it. `None` where there is
/// no floor, or the blob is malformed.
pub(crate) fn sample(blob: &[u8], point: Vec3) -> Option<Sample> {
    /// Metres above the point within which a floor still counts, since a column may stand higher on a slope.
    const SLACK: f32 = 0.3;
    let (grid, rest) = blob.split_at_checked(size_of::<Grid>())?;
    let &Grid { origin, step, height_step, size: [across, down] } = bytemuck::try_from_bytes(grid).ok()?;
    let count = (across as usize).checked_mul(down as usize)?.checked_add(1)?;
    let (starts, probes) = rest.split_at_checked(count.checked_mul(4)?)?;
    let starts: &[u32] = try_cast_slice(starts).ok()?;
    let probes: &[Probe] = try_cast_slice(probes).ok()?;

    let offset = point - origin;
    let place = offset.xz() * (1.0 / step);
    let corner = place.map(math::floor);
    let mut sum = Sample { tint: Vec3::ZERO, sunlit: 0.0 };
    let mut total = 0.0;
    for side in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
        let column = corner + side;
        let [x, z] = column.to_array().map(|steps| steps as i32 as u32);
        if x >= across || z >= down {
            continue;
        }
        let index = (z * across + x) as usize;
        let floors = probes.get(starts[index] as usize..starts[index + 1] as usize)?;
        let gap = |probe: &Probe| offset.y - f32::from(probe.height) * height_step;
        let Some(probe) = floors.iter().find(|probe| gap(probe) > -SLACK) else { continue };
        // A floor far below, as beyond a ledge, counts for little beside one that is underfoot.
        let drop = min(max(gap(probe) - 1.5, 0.0), 30.0);
        let weight = ((1.0 - (place - column).abs()).element_product() + 1e-4) / (1.0 + drop * drop);
        sum.tint += Vec3::from(probe.tint.map(f32::from)) * weight;
        sum.sunlit += f32::from(probe.sunlit) * weight;
        total += weight;
    }
    (total > 0.0)
        .then(|| Sample { tint: sum.tint * (1.0 / (128.0 * total)), sunlit: sum.sunlit / (255.0 * total) })
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use grapnel_hal::Bytes;

    use super::*;

    #[test]
    fn light_fades_between_columns_and_each_storey_has_its_own() {
        let grid = Grid { origin: Vec3::ZERO, step: 2.0, height_step: 0.5, size: [2, 1] };
        let probe = |height, tint, sunlit| Probe { height, tint: [tint; 3], sunlit };
        let columns = [alloc::vec![probe(8, 128, 255), probe(0, 32, 0)], alloc::vec![probe(0, 96, 0)]];
        let blob = Bytes::copy_of(&encode(&grid, &columns));
        let tint = |point| sample(&blob, point).map(|sample| (sample.tint.x * 128.0 + 0.5) as u32);
        assert_eq!([0.0, 1.0, 2.0].map(|x| tint(vec3(x, 1.0, 0.0))), [Some(32), Some(64), Some(96)]);
        assert_eq!(tint(vec3(0.0, 5.0, 0.0)), Some(128));
        assert!(tint(vec3(1.0, 5.0, 0.0)) > Some(124), "the storey below hardly counts");
        assert_eq!([tint(vec3(0.0, -1.0, 0.0)), tint(vec3(9.0, 1.0, 0.0)), tint(Vec3::NAN)], [None; 3]);
        assert!((0..blob.len() - 6).all(|len| sample(&blob[..len], vec3(1.0, 1.0, 0.0)).is_none()));
    }
}
