//! From fields to triangles: surface nets, sharp colour borders, then simplification to a budget.

use std::collections::HashMap;

use fast_surface_nets::ndshape::RuntimeShape;
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use glam::{UVec3, Vec3};
use meshopt::SimplifyOptions;

use super::field::{Color, Field};

/// A vertex of a [`Surface`]. Along a colour border there is one for each side.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// Where it is.
    pub position: Vec3,
    /// Its colour before any tint.
    pub color: Color,
    /// The index of the field that it lies on.
    pub field: usize,
}

/// The meshed fields of one body.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    /// Its vertices.
    pub corners: Vec<Corner>,
    /// Counter-clockwise triangles.
    pub triangles: Vec<[u32; 3]>,
}

/// Samples along the edge of a block. Only blocks that the surface may cross are sampled in full.
const BLOCK: u32 = 4;

impl Surface {
    /// Meshes each field on a grid of `cell` over its emphasis.
    pub fn mesh(fields: &[Field], cell: f32) -> Self {
        let mut surface = Self::default();
        for (index, field) in fields.iter().enumerate() {
            let (positions, indices) = net(field, cell / field.emphasis);
            surface.append_by_color(field, index, &positions, indices.as_chunks().0);
        }
        surface
    }

    /// Adds a net, cutting its triangles along the borders between colours.
    fn append_by_color(&mut self, field: &Field, index: usize, positions: &[Vec3], triangles: &[[u32; 3]]) {
        let color_at = |point| field.sample(point).1;
        let first = self.corners.len() as u32;
        let corners = &mut self.corners;
        corners.extend(positions.iter().map(|&position| Corner {
            position,
            color: color_at(position),
            field: index,
        }));
        let mut crossings = HashMap::new();
        // The vertex where the edge from one corner to another leaves the first one's colour.
        let mut crossing = |corners: &mut Vec<Corner>, from: u32, to: u32| {
            let pair = *crossings.entry((from.min(to), from.max(to))).or_insert_with(|| {
                let ends = [from.min(to), from.max(to)].map(|end| corners[end as usize]);
                let (mut inside, mut outside) = (ends[0].position, ends[1].position);
                for _ in 0..4 {
                    let middle = inside.midpoint(outside);
                    *(if color_at(middle) == ends[0].color { &mut inside } else { &mut outside }) = middle;
                }
                corners.extend(ends.map(|end| Corner { position: inside.midpoint(outside), ..end }));
                corners.len() as u32 - 2
            });
            pair + u32::from(from > to)
        };
        for triangle in triangles {
            let triangle = triangle.map(|corner| corner + first);
            let colors = triangle.map(|corner| corners[corner as usize].color);
            if colors[0] == colors[1] && colors[1] == colors[2] {
                self.triangles.push(triangle);
                continue;
            }
            let centre = triangle.iter().map(|&corner| corners[corner as usize].position).sum::<Vec3>() / 3.0;
            for turn in 0..3 {
                let [a, b, c] = [0, 1, 2].map(|step| triangle[(turn + step) % 3]);
                let [own, next, last] = [0, 1, 2].map(|step| colors[(turn + step) % 3]);
                if own == next {
                    let (after, before) = (crossing(corners, b, c), crossing(corners, a, c));
                    self.triangles.extend([[a, b, after], [a, after, before]]);
                } else if own != last {
                    let (after, before) = (crossing(corners, a, b), crossing(corners, a, c));
                    if next == last {
                        self.triangles.push([a, after, before]);
                    } else {
                        corners.push(Corner { position: centre, ..corners[a as usize] });
                        let middle = corners.len() as u32 - 1;
                        self.triangles.extend([[a, after, middle], [a, middle, before]]);
                    }
                }
            }
        }
    }

    /// Collapses edges down to a number of triangles, keeping colour borders and loops around joints.
    ///
    /// `depth` gives how many joints lie between the root and a point of a field, with fractions where it bends.
    pub fn simplify(&mut self, fields: &[Field], triangles: usize, depth: impl Fn(&Field, Vec3) -> f32) {
        // Enlarging a surface makes its errors count for more.
        let emphasis = |corner: &Corner| fields[corner.field].emphasis;
        let mut positions: Vec<_> =
            self.corners.iter().map(|c| (c.position * emphasis(c)).to_array()).collect();
        let mut depths: Vec<_> = self.corners.iter().map(|c| depth(&fields[c.field], c.position)).collect();
        let mut simplify = |triangles: &mut Vec<[u32; 3]>, target: usize, options| {
            let kept = meshopt::simplify_with_update(
                triangles.as_flattened_mut(),
                &mut positions,
                &mut depths,
                &[0.02],
                size_of::<f32>(),
                None,
                target * 3,
                f32::MAX,
                options,
                None,
            );
            triangles.truncate(kept / 3);
        };
        simplify(&mut self.triangles, triangles, SimplifyOptions::RegularizeLight);
        if self.triangles.len() > triangles {
            // The borders alone are over the budget, so let them go.
            simplify(&mut self.triangles, triangles, SimplifyOptions::Permissive);
        }
        let mut renumbered = vec![u32::MAX; self.corners.len()];
        let mut kept = Vec::new();
        for index in self.triangles.as_flattened_mut() {
            let old = *index as usize;
            if renumbered[old] == u32::MAX {
                renumbered[old] = kept.len() as u32;
                let corner = self.corners[old];
                kept.push(Corner { position: Vec3::from(positions[old]) / emphasis(&corner), ..corner });
            }
            *index = renumbered[old];
        }
        self.corners = kept;
    }

    /// Each corner's normal from the triangles around it, on both sides of a colour border.
    pub fn normals(&self) -> Vec<Vec3> {
        let key = |corner: &Corner| corner.position.to_array().map(f32::to_bits);
        let mut sums = HashMap::<_, Vec3>::new();
        for triangle in &self.triangles {
            let corners = triangle.map(|corner| &self.corners[corner as usize]);
            let [a, b, c] = corners.map(|corner| corner.position);
            for corner in corners {
                *sums.entry(key(corner)).or_default() += (b - a).cross(c - a);
            }
        }
        self.corners.iter().map(|corner| sums[&key(corner)].normalize_or(Vec3::Y)).collect()
    }
}

/// The vertices and indices of a field's surface net.
fn net(field: &Field, cell: f32) -> (Vec<Vec3>, Vec<u32>) {
    let (low, high) = field.bounds();
    let blocks = ((high - low) / (cell * BLOCK as f32)).as_uvec3() + 1;
    let size = blocks * BLOCK;
    let mut samples = vec![0.0; size.element_product() as usize];
    let mut nearby = field.clone();
    // From a block's centre to just past its corner, with slack for distances that are too long.
    let reach = cell * BLOCK as f32 * 1.1;
    for block in grid(blocks) {
        let centre = low + ((block * BLOCK).as_vec3() + (BLOCK - 1) as f32 / 2.0) * cell;
        let at_centre = field.distance_within(centre, reach);
        let is_crossed = at_centre.abs() < reach;
        if is_crossed {
            field.narrow(centre, reach, &mut nearby);
        }
        for at in grid(UVec3::splat(BLOCK)).map(|offset| block * BLOCK + offset) {
            samples[(at.x + size.x * (at.y + size.y * at.z)) as usize] =
                if is_crossed { nearby.distance_within(low + at.as_vec3() * cell, reach) } else { at_centre };
        }
    }
    let mut net = SurfaceNetsBuffer::default();
    surface_nets(
        &samples,
        &RuntimeShape::<u32, 3>::new(size.to_array()),
        [0; 3],
        (size - 1).to_array(),
        &mut net,
    );
    (net.positions.into_iter().map(|position| low + Vec3::from(position) * cell).collect(), net.indices)
}

fn grid(size: UVec3) -> impl Iterator<Item = UVec3> {
    (0..size.z)
        .flat_map(move |z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec3::new(x, y, z))))
}
