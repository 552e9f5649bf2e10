//! Draws small pictures of models: an item for the inventory, and a face for its words.

use glam::{Affine3, Mat3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use grapnel_cook::ir::{Alpha, Model, Vertex};
use grapnel_cook::paint::bytes;
use image::{Rgba, RgbaImage, imageops};

/// The pixels along a side of each.
const ICON: u32 = 48;
pub const PORTRAIT: u32 = 64;
/// It is drawn so many times as large, which smooths its edges.
const SAMPLES: u32 = 3;

/// The index of a surface, and three corners.
type Triangle = (usize, [Vertex; 3]);

/// A model at rest.
fn triangles(model: &Model) -> Vec<Triangle> {
    let skeleton = &model.mesh.skeleton;
    let rest = skeleton.rest_pose();
    let places: Vec<Affine3> =
        model.mesh.bindings.iter().map(|own| skeleton.locate(&rest, own.bone) * own.bind).collect();
    let all = model
        .mesh
        .triangles
        .iter()
        .flat_map(|(&surface, own)| own.iter().map(move |triangle| (surface, triangle)));
    let placed = |corner: grapnel_cook::ir::Bound| Vertex {
        position: places[corner.bones[0] as usize].transform_point3(corner.vertex.position),
        ..corner.vertex
    };
    all.map(|(surface, triangle)| (surface, triangle.map(placed))).collect()
}

fn bounds(triangles: &[Triangle]) -> [Vec3; 2] {
    let corners = triangles.iter().flat_map(|(_, corners)| corners).map(|corner| corner.position);
    corners.fold([Vec3::MAX, Vec3::MIN], |[low, high], corner| [low.min(corner), high.max(corner)])
}

/// An item from above and in front, as large as fits.
pub fn of_item(model: &Model) -> RgbaImage {
    let mut triangles = triangles(model);
    let [low, high] = bounds(&triangles);
    // What lies flat is seen from high up.
    let pitch = if (high - low).y < 0.6 * (high - low).max_element() { 1.05 } else { 0.35 };
    let view = Mat3::from_rotation_x(pitch) * Mat3::from_rotation_y(0.6);
    for corner in triangles.iter_mut().flat_map(|(_, corners)| corners) {
        corner.position = view * corner.position;
    }
    let [low, high] = bounds(&triangles);
    draw(model, triangles, low.midpoint(high), 1.08 * (high - low).xy().max_element(), ICON)
}

/// A figure's head and shoulders.
pub fn portrait(model: &Model) -> RgbaImage {
    let triangles = triangles(model);
    let [low, high] = bounds(&triangles);
    let width = 0.24 * (high.y - low.y);
    draw(model, triangles, low.midpoint(high).with_y(high.y - 0.45 * width), width, PORTRAIT)
}

/// Looks along −Z at a square that is `width` metres wide.
fn draw(model: &Model, triangles: Vec<Triangle>, middle: Vec3, width: f32, pixels: u32) -> RgbaImage {
    let side = pixels * SAMPLES;
    let scale = vec3(1.0, -1.0, 1.0) * side as f32 / width.max(1e-6);
    let mut image = RgbaImage::from_pixel(side, side, Rgba([20, 20, 20, 0]));
    let mut depths = vec![f32::MIN; (side * side) as usize];
    for (surface, corners) in triangles {
        let texture = model.surfaces[surface].texture.map(|texture| &model.textures[texture].image);
        let [a, b, c] = corners.map(|corner| (corner.position - middle) * scale + side as f32 / 2.0);
        let normal = (c - a).cross(b - a).normalize_or(Vec3::Z);
        let light = 0.6 + 0.65 * normal.dot(vec3(-0.4, -0.6, 0.7)).abs();
        let (first, last) =
            (a.min(b).min(c).as_uvec3(), a.max(b).max(c).as_uvec3().min([side - 1; 3].into()));
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let [p, q, r] = [a, b, c].map(|corner| corner.xy() - vec2(x as f32 + 0.5, y as f32 + 0.5));
            let shares = vec3(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)) / (q - p).perp_dot(r - p);
            let (depth, index) = (shares.dot(vec3(a.z, b.z, c.z)), (y * side + x) as usize);
            if !shares.cmpge(Vec3::ZERO).all() || depth <= depths[index] {
                continue;
            }
            let uv: Vec2 =
                corners.iter().zip(shares.to_array()).map(|(corner, share)| corner.uv * share).sum();
            let texel =
                texture.and_then(|image| imageops::sample_nearest(image, uv.fract_gl().x, uv.fract_gl().y));
            let texel = texel.map_or([255; 4], |texel| texel.0);
            if texel[3] >= 128 || model.surfaces[surface].alpha == Alpha::Opaque {
                let channels =
                    |[red, green, blue, _]: [u8; 4]| Vec3::from([red, green, blue].map(f32::from)) / 255.0;
                image[(x, y)] = Rgba(bytes(channels(texel) * channels(corners[0].color) * light));
                depths[index] = depth;
            }
        }
    }
    imageops::thumbnail(&image, pixels, pixels)
}
