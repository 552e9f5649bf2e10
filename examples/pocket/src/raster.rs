//! Pocket's stand-in for a GPU: clips a triangle, finds its pixels and shades them.

use grapnel::hal::glam::{Vec2, Vec3, Vec4, vec2, vec4};
use grapnel::hal::*;

use crate::sampler::sample;

/// Steps of a vertex in one pixel: the eight bits of [`Precision::FULL`].
const SUBPIXELS: i64 = 256;

/// Near, far, and a band around the viewport that keeps coordinates small.
const PLANES: [Vec4; 6] = [
    vec4(0.0, 0.0, 1.0, 0.0),
    vec4(0.0, 0.0, -1.0, 1.0),
    vec4(1.0, 0.0, 0.0, 4.0),
    vec4(-1.0, 0.0, 0.0, 4.0),
    vec4(0.0, 1.0, 0.0, 4.0),
    vec4(0.0, -1.0, 0.0, 4.0),
];

#[derive(Clone, Copy)]
pub struct Corner {
    pub clip: Vec4,
    pub uv: Vec2,
    pub color: Vec4,
    /// Metres in front of the camera, for haze.
    pub depth: f32,
}

impl Corner {
    fn mix(&self, other: &Self, share: f32) -> Self {
        Self {
            clip: self.clip.lerp(other.clip, share),
            uv: self.uv.lerp(other.uv, share),
            color: self.color.lerp(other.color, share),
            depth: self.depth + (other.depth - self.depth) * share,
        }
    }
}

/// What stays the same during a draw.
pub struct State<'a> {
    pub view: &'a View,
    pub material: &'a Material,
    pub levels: Option<&'a [Image]>,
    /// The viewport, or the scissor of quads.
    pub bounds: Rect,
    pub tests_depth: bool,
}

#[derive(Default)]
pub struct Frame {
    pub color: Image,
    depth: Vec<f32>,
}

impl Frame {
    pub fn clear(&mut self, target: &Target) {
        self.color.reshape(target.size);
        self.color.pixels_mut().fill(target.clear.with_alpha(255));
        self.depth.clear();
        self.depth.resize(target.size.area(), 1.0);
    }

    pub fn triangle(&mut self, state: &State, corners: [Corner; 3]) {
        let mut polygon = Polygon::new(corners);
        PLANES.iter().for_each(|plane| polygon.cut(|corner| plane.dot(corner.clip), Corner::mix));
        polygon.triangles().for_each(|corners| self.fill(state, corners));
    }

    fn fill(&mut self, state: &State, corners: [Corner; 3]) {
        let State { view: View { viewport, depth: range, .. }, material, bounds, .. } = *state;
        let points = corners.map(|Corner { clip, .. }| {
            let across = vec2(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
            let pixels = vec2(viewport.x as f32, viewport.y as f32) + across * viewport.size().to_vec2();
            (pixels * SUBPIXELS as f32).round().to_array().map(|steps| steps as i64)
        });
        // The edge opposite each corner, as a·x + b·y + c. The three add up to the same area everywhere.
        let edges = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| {
            let ([x0, y0], [x1, y1]) = (points[from], points[to]);
            [y1 - y0, x0 - x1, x1 * y0 - x0 * y1]
        });
        let area: i64 = edges.iter().map(|[.., c]| c).sum();
        if area == 0 || material.cull == if area > 0 { Cull::Front } else { Cull::Back } {
            return;
        }
        let edges = edges.map(|edge| edge.map(|term| term * area.signum()));
        // A pixel centre on an edge belongs to the triangle only if that is a left or a top edge.
        let least = edges.map(|[a, b, _]| i64::from((a, b) < (0, 0)));
        let edges_at = |x: u32, y: u32| {
            let [x, y] = [x, y].map(|pixel| i64::from(pixel) * SUBPIXELS + SUBPIXELS / 2);
            edges.map(|[a, b, c]| a * x + b * y + c)
        };
        let span = |axis: usize, first: u32, count: u32| {
            let ends = points.map(|point| point[axis] / SUBPIXELS);
            let clamped = |end: i64| end.clamp(first.into(), (first + count).into()) as u32;
            clamped(ends[0].min(ends[1]).min(ends[2]))..clamped(ends[0].max(ends[1]).max(ends[2]) + 1)
        };
        let [a, b, c] = corners;
        let [z, per_w] = [|clip: Vec4| clip.z / clip.w, |clip: Vec4| 1.0 / clip.w]
            .map(|part| Vec3::from(corners.map(|corner| part(corner.clip))));
        let on_screen = |x, y| Vec3::from(edges_at(x, y).map(|edge| edge as f32)) / area.abs() as f32;
        let in_space = |x, y| on_screen(x, y) * per_w / on_screen(x, y).dot(per_w);
        let uv = |weights: Vec3| a.uv + (b.uv - a.uv) * weights.y + (c.uv - a.uv) * weights.z;
        let haze = state.view.haze_for(material);

        for y in span(1, bounds.y, bounds.height) {
            for x in span(0, bounds.x, bounds.width) {
                if edges_at(x, y).iter().zip(least).any(|(&edge, least)| edge < least) {
                    continue;
                }
                let stored = &mut self.depth[(y * self.color.size().width + x) as usize];
                let depth = range.slice[0] + (range.slice[1] - range.slice[0]) * on_screen(x, y).dot(z);
                if state.tests_depth && depth > *stored {
                    continue;
                }
                let weights = in_space(x, y);
                let texel = state.levels.map_or(Vec4::ONE, |levels| {
                    let steps = [in_space(x + 1, y), in_space(x, y + 1)].map(|next| uv(next) - uv(weights));
                    sample(levels, material, uv(weights), steps)
                });
                let color = texel * (a.color * weights.x + b.color * weights.y + c.color * weights.z);
                let (mut rgb, alpha) = ((color.truncate() * 2.0).min(Vec3::ONE), color.w);
                if let Some(Haze { color, curve }) = haze {
                    rgb = rgb.lerp(
                        color.to_vec3(),
                        curve.amount(weights.dot(Vec3::new(a.depth, b.depth, c.depth))),
                    );
                }
                let pixel = &mut self.color[(x, y)];
                let rgb = match material.blend {
                    Blend::CutOut if alpha < 0.5 => continue,
                    Blend::Opaque | Blend::CutOut => rgb,
                    Blend::Blended => pixel.to_vec3().lerp(rgb, alpha),
                    Blend::Additive => pixel.to_vec3() + rgb * alpha,
                };
                *pixel = Color::from_vec4(rgb.extend(1.0));
                if state.tests_depth && material.blend.writes_depth() {
                    *stored = depth;
                }
            }
        }
    }
}
