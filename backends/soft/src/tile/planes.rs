//! How the attributes of the visible triangles vary over a tile.

use grapnel_hal::{Blend, HazeCurve, HazeSampling, Precision};

use super::*;
use crate::frame::{Look, Triangles};
use crate::geometry::Slopes;
use crate::texture::PackedTexture;
use crate::triangle::edge::{CENTRE, PIXEL};

/// What is interpolated. Those with perspective are stored over W.
#[derive(Clone, Copy)]
pub enum Attribute {
    InverseW,
    U,
    V,
    Red,
    Green,
    Blue,
    Alpha,
    /// Depth in metres, or the share of clear air, as [`HazeSampling`] has it.
    Haze,
    /// What U and V are divided by under affine mapping, in place of `InverseW`.
    Weight,
}

impl Attribute {
    pub const UV: [Self; 2] = [Self::U, Self::V];
    /// Each is scaled so that its product with a filtered texel runs to 255.
    pub const COLOR: [Self; 4] = [Self::Red, Self::Green, Self::Blue, Self::Alpha];
}

/// A float for each of 16 triangles, and room for a [`Window`] past the last.
type Table = [Stored; 2];

/// For each attribute: its value at the centre of the tile's first pixel, and its growth across and down.
#[derive(Zeroable)]
pub struct Planes([[Table; 3]; 9]);

/// The corners of 16 triangles, a word at a time.
#[derive(Default)]
struct Corners {
    points: [[Stored; 3]; 2],
    distance: [Stored; 3],
    uv: [[Stored; 3]; 2],
    color: [Stored; 3],
    /// The lanes that clipping made, and their own shares of clear air and weights.
    cut: u64,
    clear_air: [Stored; 3],
    weights: [Stored; 3],
}

impl Planes {
    /// An attribute's three terms, for the triangle of each lane.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, attribute: Attribute, window: &Window) -> [Floats<S>; 3] {
        each!(term in 3 => window.read(simd, bytemuck::cast_slice(&self.0[attribute as usize][term])))
    }

    /// Fits the planes of the triangles at `places`, of which there are at most 16.
    #[inline(never)]
    pub(super) fn set_up(&mut self, job: &Job, look: &Look, places: &[u32]) {
        let mut sources = Sources::new(job, places[0]);
        // These vertices have not been read before. Asking for all of them first makes the waits overlap.
        for &place in places {
            let triangle = job.triangle(place);
            if triangle.tag & Triangle::CUT == 0 {
                sources.of(triangle).prefetch(triangle.source as usize);
            }
        }
        let mut corners = Corners::default();
        for (lane, &place) in (0..LANES).zip(places) {
            let triangle = job.triangle(place);
            let surface = match triangle.tag & Triangle::CUT != 0 {
                true => {
                    let cut = &job.chunks[place as usize >> 16].cut[triangle.source as usize];
                    corners.cut |= 1 << lane;
                    for corner in 0..3 {
                        corners.clear_air[corner].0[lane] = cut.clear_air[corner].to_bits() as i32;
                        corners.weights[corner].0[lane] = cut.weights[corner].to_bits() as i32;
                    }
                    cut.surface
                }
                false => sources.of(triangle).surface(triangle.source as usize),
            };
            for (corner, vertex) in surface.iter().enumerate() {
                for axis in 0..2 {
                    corners.points[axis][corner].0[lane] = triangle.corners[corner][axis];
                    corners.uv[axis][corner].0[lane] = vertex.uv[axis].to_bits() as i32;
                }
                corners.distance[corner].0[lane] = triangle.distance[corner].to_bits() as i32;
                corners.color[corner].0[lane] = bytemuck::cast(vertex.color);
            }
        }
        dispatch!(job.frame.level, simd => self.fit(simd, job, look, &corners));
    }

    #[inline(always)]
    fn fit<S: Simd>(&mut self, simd: S, job: &Job, look: &Look, corners: &Corners) {
        let (material, precision) = (&look.material, job.frame.precision);
        let points = each!(axis in 2 => each!(corner in 3 => corners.points[axis][corner].ints(simd)));
        let origin = each!(axis in 2 => floats(job.origin[axis] * PIXEL + CENTRE[axis] - points[axis][0]) / PIXEL as f32);
        let mut fit = Fit { planes: self, slopes: Slopes::new(points), origin };

        let distance = each!(corner in 3 => corners.distance[corner].floats(simd));
        let ones = [Floats::splat(simd, 1.0); 3];
        let inverse_w = if look.perspective { distance } else { ones };
        fit.put(Attribute::InverseW, ones, inverse_w);
        if material.texture.is_some() {
            let mut weights = inverse_w;
            if let Some(depth) = look.affine {
                let cut = Mask::from_bitmask(simd, corners.cut);
                weights = each!(i in 3 => {
                    cut.select(corners.weights[i].floats(simd) * inverse_w[i], (inverse_w[i] * depth).max(1.0))
                });
                fit.put(Attribute::Weight, ones, weights);
            }
            for (axis, attribute) in Attribute::UV.into_iter().enumerate() {
                let values =
                    each!(corner in 3 => corners.uv[axis][corner].floats(simd) + material.uv_offset[axis]);
                fit.put(attribute, values, weights);
            }
        }
        let channels = if material.blend == Blend::Opaque { 3 } else { 4 };
        for (index, &attribute) in Attribute::COLOR[..channels].iter().enumerate() {
            let scale = if index < 3 { 2.0 } else { 1.0 } / PackedTexture::WHITE;
            let values = each!(corner in 3 => channel(corners.color[corner].ints(simd), index) * scale);
            fit.put(attribute, values, if precision.perspective_color { inverse_w } else { ones });
        }
        if let Some(haze) = look.haze.filter(|_| !look.haze_follows_w(precision)) {
            let depth = each!(corner in 3 => if look.perspective { 1.0 / distance[corner] } else { distance[corner] });
            let clear = each!(corner in 3 => clear_air(haze.curve, depth[corner]));
            match precision.haze {
                HazeSampling::PerPixel => fit.put(Attribute::Haze, depth, ones),
                HazeSampling::PerVertex => {
                    let cut = Mask::from_bitmask(simd, corners.cut);
                    let clear =
                        each!(i in 3 => cut.select(corners.clear_air[i].floats(simd), unit(clear[i])));
                    fit.put(Attribute::Haze, clear, inverse_w);
                }
                HazeSampling::ScreenLinear => fit.put(Attribute::Haze, clear, ones),
            }
        }
    }
}

/// Looks up triangles' meshes, and remembers the last.
struct Sources<'a> {
    frame: &'a Frame<'a>,
    batch: usize,
    triangles: Triangles<'a>,
}

impl<'a> Sources<'a> {
    fn new(job: &Job<'a>, place: u32) -> Self {
        let batch = Triangle::batch_of(job.triangle(place).tag);
        Self { frame: job.frame, batch, triangles: job.frame.triangles(batch) }
    }

    #[inline(always)]
    fn of(&mut self, triangle: &Triangle) -> &Triangles<'a> {
        let batch = Triangle::batch_of(triangle.tag);
        if batch != self.batch {
            self.batch = batch;
            self.triangles = self.frame.triangles(batch);
        }
        &self.triangles
    }
}

struct Fit<'a, S: Simd> {
    planes: &'a mut Planes,
    slopes: Slopes<S>,
    /// Pixels from the first corner to the centre of the tile's first pixel.
    origin: [Floats<S>; 2],
}

impl<S: Simd> Fit<'_, S> {
    /// Stores the plane through `values` times `weights` at the corners.
    #[inline(always)]
    fn put(&mut self, attribute: Attribute, values: [Floats<S>; 3], weights: [Floats<S>; 3]) {
        let values = each!(corner in 3 => values[corner] * weights[corner]);
        let [across, down] = self.slopes.of(values);
        let terms = [values[0] + across * self.origin[0] + down * self.origin[1], across, down];
        for (table, term) in self.planes.0[attribute as usize].iter_mut().zip(terms) {
            table[0] = Stored::of(term);
        }
    }
}

impl Look {
    /// Whether haze is a function of each pixel's W, and needs no plane.
    #[inline(always)]
    pub fn haze_follows_w(&self, precision: &Precision) -> bool {
        self.perspective && precision.haze == HazeSampling::PerPixel
    }
}

/// One minus [`HazeCurve::amount`], with a ramp not clamped.
#[inline(always)]
pub fn clear_air<S: Simd>(curve: HazeCurve, depth: Floats<S>) -> Floats<S> {
    match curve {
        HazeCurve::Linear { start, end } => (end - depth) * (1.0 / (end - start)),
        HazeCurve::Squared { density } => {
            // The 16th power of three terms of the series for the 16th root: within 0.3 of a level.
            let scaled = depth * (density / 4.0);
            let exponent = (scaled * scaled).min(1.0);
            let mut power = (exponent * 0.5 - 1.0) * exponent + 1.0;
            for _ in 0..4 {
                power *= power;
            }
            power
        }
    }
}
