//! Builds an object by rounding out its outline.
//!
//! Its thickness is the square root of the solution of Poisson's equation inside the outline. That makes a strip a
//! cylinder, and has no crease along the middle as a distance has.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, ivec2, vec2};
use image::RgbImage;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::cutout::Cutout;
use super::grid::{Grid, Mask, NEIGHBOURS, bounds};
use super::mesh::{Mesh, Placement, Vertex, Weights};
use super::numbers::to_rgb;
use super::skeleton::Bone;
use super::texture::SIDE;

/// The pixels of the cut-out between two points of the mesh, before it is simplified.
const SPACING: i32 = 4;
/// The triangles of the front. The back has as many.
const TRIANGLES: usize = 300;
/// The length of a prop's longer side unless it is given, in metres.
const USUAL_SIZE: f32 = 0.3;

pub fn placement(mask: &Mask, height: Option<f32>) -> Placement {
    let (low, high) = bounds(mask.members()).unwrap_or_default();
    let size = (high - low).as_vec2();
    let scale = height.map_or(USUAL_SIZE / size.max_element(), |height| height / size.y);
    Placement { origin: vec2((low.x + high.x) as f32 / 2.0, high.y as f32), scale }
}

pub fn mesh(mask: &Mask, placement: Placement, depth: Option<f32>) -> Mesh {
    let depths = mask.depths().blurred(1);
    let coarse = Grid::from_fn(mask.width / SPACING + 1, mask.height / SPACING + 1, |cell| {
        depths.sample((cell * SPACING).as_vec2())
    });
    let mut heights = heights(&coarse);
    if let Some(depth) = depth {
        let most = depth / 2.0 / placement.scale;
        heights = heights.map(|_, height| most * libm::tanhf(height / most));
    }
    let (points, indices) = front(&coarse, &heights);
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&points), size_of::<Vec3>(), 0);
    let simplify =
        |positions| meshopt::simplify(&indices, &positions, 3 * TRIANGLES, 1.0, SimplifyOptions::None, None);
    let mut kept = positions.map(simplify).unwrap_or_default();
    let points = meshopt::optimize_vertex_fetch(&mut kept, &points);

    let size = ivec2(mask.width, mask.height).as_vec2();
    let mut mesh = Mesh::default();
    for way in [1.0, -1.0] {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(points.iter().map(|point| Vertex {
            position: placement.to_model(point.truncate(), point.z * way),
            normal: Vec3::ZERO,
            uv: point.truncate() / size,
            weights: Weights::of(Bone::Hips),
        }));
        let wound = |&[a, b, c]: &[u32; 3]| if way > 0.0 { [a, b, c] } else { [a, c, b] };
        mesh.triangles.extend(
            kept.as_chunks().0.iter().map(|triangle| wound(triangle).map(|index| (first + index) as u16)),
        );
    }
    mesh.finished()
}

/// Half of the thickness at each point, in pixels, from how far it is inside the outline.
fn heights(depths: &Grid<f32>) -> Grid<f32> {
    const OVERRELAXATION: f32 = 1.92;
    let inside: Vec<IVec2> = depths.places().filter(|&cell| depths[cell] > 0.0).collect();
    let mut squares = depths.map(|_, _| 0.0);
    for _ in 0..160 {
        for &cell in &inside {
            // The outline passes between two points, and the solution goes on falling beyond it.
            let (mut sum, mut weight) = (2.0 * (SPACING * SPACING) as f32, 0.0);
            for next in NEIGHBOURS.map(|step| cell + step) {
                sum += squares.clamped(next);
                weight += 1.0 - depths.clamped(next).min(0.0) / depths[cell];
            }
            squares[cell] += OVERRELAXATION * (sum / weight - squares[cell]);
        }
    }
    squares.map(|_, square: f32| square.max(0.0).sqrt())
}

/// The points and triangles of a grid, cut off at the outline.
fn front(depths: &Grid<f32>, heights: &Grid<f32>) -> (Vec<Vec3>, Vec<u32>) {
    let (mut points, mut indices) = (Vec::new(), Vec::new());
    let mut known = HashMap::new();
    // This is the point where the outline crosses from `inner` to `outer`, or `inner` itself if they are the same.
    let mut index = |inner: IVec2, outer: IVec2| {
        *known.entry((inner, outer)).or_insert_with(|| {
            let [from, to] = [inner, outer].map(|cell| (cell * SPACING).as_vec2());
            points.push(match inner == outer {
                true => from.extend(heights[inner]),
                false => {
                    from.lerp(to, (depths[inner] / (depths[inner] - depths[outer])).max(0.05)).extend(0.0)
                }
            });
            points.len() as u32 - 1
        })
    };
    for cell in depths.places().filter(|&cell| depths.contains(cell + 1)) {
        for corners in [[cell, cell + IVec2::Y, cell + 1], [cell, cell + 1, cell + IVec2::X]] {
            let mut polygon = Vec::new();
            for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
                match (depths[from] > 0.0, depths[to] > 0.0) {
                    (true, true) => polygon.push(index(from, from)),
                    (true, false) => polygon.extend([index(from, from), index(from, to)]),
                    (false, true) => polygon.push(index(to, from)),
                    (false, false) => {}
                }
            }
            indices.extend(polygon.windows(2).skip(1).flat_map(|pair| [polygon[0], pair[0], pair[1]]));
        }
    }
    (points, indices)
}

/// The cut-out, with its own colours continued over the background.
pub fn texture(cutout: &Cutout) -> RgbImage {
    let colors = cutout.colors.filled_from(&cutout.clean).blurred(1);
    let size = ivec2(colors.width, colors.height).as_vec2();
    let [width, height] =
        size.to_array().map(|side| ((side / 3.0) as u32).next_power_of_two().clamp(16, SIDE));
    let texel = size / vec2(width as f32, height as f32);
    RgbImage::from_fn(width, height, |x, y| {
        to_rgb(colors.sample((Vec2::new(x as f32, y as f32) + 0.5) * texel))
    })
}
