//! Bakes light probes, by which a model is lit like the level around it.
//!
//! Each point of a level grid gets a probe over every floor that lies there.

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_scene::pack::Writer;
use grapnel_scene::probes::{self, Grid, Probe};

use crate::bake;
use crate::cells::Extent;
use crate::ir::{Alpha, Level, Patch, Vertex, World};

/// The least metres between columns, and about the most columns. A larger level has them farther apart.
const FINEST_STEP: f32 = 0.5;
const MOST_COLUMNS: f32 = 32_768.0;
/// A floor with less room over it than this many metres gets no probe.
const HEADROOM: f32 = 0.6;
/// The least upward part of a floor's normal.
const STEEPEST: f32 = 0.35;
/// The metres over a floor at which the bake's light is measured.
const MEASURED_AT: f32 = 0.4;
/// A map's lightmap holds all its light, while a model's tint only scales that of the sky, so it is raised.
const LIGHTMAP_GAIN: f32 = 1.45;
/// The least tint, so that a model in the dark is not a black hole.
const DARKEST: f32 = 40.0;

/// A floor that a column passes through.
#[derive(Clone, Copy)]
struct Floor {
    point: Vec3,
    /// Its vertex colour there.
    color: Vec3,
}

/// Adds what a level needs for models to be placed in it: its probes, and which of its rooms see which.
///
/// `lit` says that the vertex colours are the source's own light, as in a map. Otherwise the light is measured as
/// the bake measures it.
pub fn add(world: &World, lit: bool, writer: &mut Writer) {
    if let Some(blob) = bake(world, lit) {
        writer.blob(probes::BLOB, &blob);
    }
    if let Some(blob) = world.rooms.as_ref().and_then(crate::pvs::cook_rooms) {
        writer.blob(grapnel_scene::pvs::ROOMS_BLOB, &blob);
    }
}

/// The blob of a world's probes; `None` if it has no floor.
fn bake(world: &World, lit: bool) -> Option<Vec<u8>> {
    let floors = || world.patches.iter().filter(|patch| is_walked(world, patch)).flat_map(upward_triangles);
    floors().next()?;
    let extent = Extent::of(floors().flatten().map(|corner| corner.position));
    let sides = extent.size().xz();
    let step =
        (sides.element_product() / MOST_COLUMNS).sqrt().max(sides.max_element() / 1024.0).max(FINEST_STEP);
    let size = (sides / step).as_uvec2() + 1;
    // Columns keep off the level's border, and off the round numbers where its walls tend to stand.
    let corner = extent.low.xz() + (sides - (size - 1).as_vec2() * step) * 0.5 + Vec2::new(0.013, 0.007);
    let grid = Grid {
        origin: Vec3::new(corner.x, extent.low.y, corner.y),
        step,
        height_step: (extent.size().y / f32::from(u16::MAX)).max(1e-3),
        size: size.into(),
    };

    let mut columns = vec![Vec::new(); size.element_product() as usize];
    for triangle in floors() {
        add_floors(&grid, triangle, &mut columns);
    }
    for column in &mut columns {
        column.sort_by(|a, b| b.point.y.total_cmp(&a.point.y));
        column.dedup_by(|lower, upper| upper.point.y - lower.point.y < HEADROOM);
    }
    let all = columns.iter().flatten();
    let light: Vec<(Vec3, f32)> = if lit {
        all.map(|floor| (floor.color * LIGHTMAP_GAIN, 0.0)).collect()
    } else {
        let points: Vec<Vec3> = all.map(|floor| floor.point + Vec3::Y * MEASURED_AT).collect();
        let measured = bake::exposure(world, &points, step.min(1.0) * 0.35).into_iter();
        measured.map(|at| (Vec3::splat(128.0 * libm::powf(at.openness, 1.0 / 2.2)), at.sunlit)).collect()
    };
    let mut light = light.into_iter();
    let mut probe = |floor: &Floor| {
        let (tint, sunlit) = light.next().unwrap_or_default();
        Probe {
            height: ((floor.point.y - grid.origin.y) / grid.height_step) as u16,
            tint: tint.to_array().map(|channel| channel.max(DARKEST).round() as u8),
            sunlit: (sunlit * 255.0).round() as u8,
        }
    };
    let columns: Vec<Vec<Probe>> =
        columns.iter().map(|column| column.iter().map(&mut probe).collect()).collect();
    Some(probes::encode(&grid, &columns))
}

fn is_walked(world: &World, patch: &Patch) -> bool {
    patch.level == Level::Near
        && world.surfaces[patch.surface].alpha == Alpha::Opaque
        && world.sky_surface != Some(patch.surface)
}

fn upward_triangles(patch: &Patch) -> impl Iterator<Item = [&Vertex; 3]> {
    let triangles =
        patch.triangles.iter().map(|triangle| triangle.map(|index| &patch.vertices[index as usize]));
    triangles.filter(|[a, b, c]| {
        (b.position - a.position).cross(c.position - a.position).normalize_or_zero().y > STEEPEST
    })
}

/// Adds a triangle to each column that passes through it.
fn add_floors(grid: &Grid, triangle: [&Vertex; 3], columns: &mut [Vec<Floor>]) {
    let [a, b, c] = triangle.map(|corner| (corner.position - grid.origin).xz() / grid.step);
    let area = (b - a).perp_dot(c - a);
    let first = a.min(b).min(c).ceil().as_uvec2();
    let last = a.max(b).max(c).floor().as_uvec2().min(glam::UVec2::from(grid.size) - 1);
    for z in first.y..=last.y {
        for x in first.x..=last.x {
            let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32, z as f32));
            let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            if !shares.cmpge(Vec3::splat(-1e-4)).all() {
                continue;
            }
            let mut floor = Floor { point: Vec3::ZERO, color: Vec3::ZERO };
            for (corner, share) in triangle.into_iter().zip(shares.to_array()) {
                let [r, g, b, _] = corner.color.map(f32::from);
                floor.point += corner.position * share;
                floor.color += Vec3::new(r, g, b) * share;
            }
            columns[(z * grid.size[0] + x) as usize].push(floor);
        }
    }
}
