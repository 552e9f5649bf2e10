//! Finds which triangle each pixel shows, in a view without perspective.

use glam::{IVec2, Vec2, Vec3, ivec2};

use super::grid::{Grid, Mask, middle};
use super::mesh::{Mesh, Placement};

/// The nearest surface at a pixel.
#[derive(Clone, Copy)]
pub struct Fragment {
    pub triangle: [u16; 3],
    /// Each corner's share.
    pub shares: Vec3,
    nearness: f32,
}

/// Draws the triangles that face the viewer. `project` gives a point's pixel, with Y down, and its nearness.
pub fn fragments(mesh: &Mesh, size: IVec2, project: impl Fn(Vec3) -> Vec3) -> Grid<Option<Fragment>> {
    let points: Vec<Vec3> = mesh.vertices.iter().map(|vertex| project(vertex.position)).collect();
    let mut grid: Grid<Option<Fragment>> = Grid::from_fn(size.x, size.y, |_| None);
    for &triangle in &mesh.triangles {
        let corners = triangle.map(|index| points[usize::from(index)]);
        let [a, b, c] = corners.map(Vec3::truncate);
        let area = (c - a).perp_dot(b - a);
        if area <= 0.0 {
            continue;
        }
        let low = a.min(b).min(c).round().as_ivec2().max(IVec2::ZERO);
        let high = a.max(b).max(c).round().as_ivec2().min(size);
        for cell in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| ivec2(x, y))) {
            let facing = |from: Vec2, to: Vec2| (to - middle(cell)).perp_dot(from - middle(cell));
            let shares = Vec3::new(facing(b, c), facing(c, a), facing(a, b)) / area;
            let nearness = shares.dot(corners.map(|corner| corner.z).into());
            if shares.min_element() >= 0.0 && grid[cell].is_none_or(|old| old.nearness < nearness) {
                grid[cell] = Some(Fragment { triangle, shares, nearness });
            }
        }
    }
    grid
}

/// The pixels of a cut-out's `mask` that a model covers, seen from its front.
pub fn silhouette(mesh: &Mesh, placement: Placement, mask: &Mask) -> Mask {
    let project = |position: Vec3| placement.to_cutout(position).extend(position.z);
    fragments(mesh, ivec2(mask.width, mask.height), project).map(|_, fragment| fragment.is_some())
}
