//! Transforms, clips, culls and sets up triangles, 16 at a time.

use std::ops::Range;

use glam::{Vec2, Vec4};
use grapnel_hal::{Blend, Color, Cull, FillRule, FrameVertex, Style};

use super::{Chunk, Cut, Triangle};
use crate::frame::{Batch, Call, Frame, Look, Triangles, Vertices};
use crate::lanes::*;
use crate::tile::BLOCK;
use crate::triangle::edge::{FRACTION_BITS, PIXEL};
use crate::triangle::{ClipVertex, clip};

/// The most pixels from the viewport's centre that a corner may lie. Within it, edge functions fit 32 bits.
const WIDEST_GUARD_BAND: u16 = 5120;

/// X, Y, nearness and W of each corner of 16 triangles.
type Corners<S> = [[Floats<S>; 4]; 3];
/// The words of 16 [`Triangle`]s.
type Words = [Stored; 16];

/// How the shares of the second and third corners grow on the screen, for 16 triangles.
pub struct Slopes<S: Simd> {
    /// Twice the area, positive if clockwise. Its sign is exact.
    area: Floats<S>,
    /// For each axis, for each of the two corners, per pixel.
    shares: [[Floats<S>; 2]; 2],
}

impl<S: Simd> Slopes<S> {
    /// From the X and then the Y of each corner.
    #[inline(always)]
    pub fn new(points: [[Ints<S>; 3]; 2]) -> Self {
        let [dx, dy] = each!(axis in 2 => each!(i in 2 => points[axis][i + 1] - points[axis][0]));
        // Wrapping integers are exact for a small area, and floats are near enough for a large one.
        let exact = dx[0] * dy[1] - dx[1] * dy[0];
        let [dx, dy] = each!(axis in 2 => each!(i in 2 => floats([dx, dy][axis][i])));
        let rough = dx[0] * dy[1] - dx[1] * dy[0];
        let area = rough.abs().simd_lt((1 << 30) as f32).select(floats(exact), rough);
        let scale = PIXEL as f32 / area;
        Self { area, shares: [[dy[1] * scale, -dy[0] * scale], [-dx[1] * scale, dx[0] * scale]] }
    }

    /// The growth per pixel, across and down, of what has these values at the corners.
    #[inline(always)]
    pub fn of(&self, values: [Floats<S>; 3]) -> [Floats<S>; 2] {
        let (second, third) = (values[1] - values[0], values[2] - values[0]);
        each!(axis in 2 => second * self.shares[axis][0] + third * self.shares[axis][1])
    }
}

/// Sets up a run of the frame's triangles.
pub fn fill(frame: &Frame, run: Range<usize>, chunk: &mut Chunk) {
    let calls = &frame.plan.calls;
    let calls = &calls[calls.partition_point(|call| call.before + call.triangles.len() <= run.start)..];
    for call in calls.iter().take_while(|call| call.before < run.end) {
        let skipped = run.start.saturating_sub(call.before);
        let own = call.triangles.start + skipped
            ..call.triangles.end.min(call.triangles.start + run.end - call.before);
        if !own.is_empty() {
            Setup::new(frame, call.batch).run(own, call, chunk);
        }
    }
}

struct Setup<'a> {
    level: Level,
    batch: &'a Batch,
    triangles: Triangles<'a>,
    look: &'a Look,
    guard_band: f32,
    subpixel_bits: u32,
    tag: u32,
}

impl<'a> Setup<'a> {
    fn new(frame: &Frame<'a>, index: usize) -> Self {
        let batch = &frame.plan.batches[index];
        let look = &frame.plan.looks[batch.look as usize];
        let scissor = batch.scissor;
        let on_blocks =
            ((scissor.x | scissor.y | scissor.width | scissor.height) as usize).is_multiple_of(BLOCK);
        let kind = match look.material.blend {
            Blend::Opaque => Triangle::OPAQUE,
            Blend::CutOut => Triangle::CUT_OUT,
            Blend::Blended | Blend::Additive => 0,
        };
        Self {
            level: frame.level,
            batch,
            triangles: frame.triangles(index),
            look,
            guard_band: frame.precision.guard_band.unwrap_or(u16::MAX).min(WIDEST_GUARD_BAND).into(),
            subpixel_bits: u32::from(frame.precision.subpixel_bits).min(FRACTION_BITS),
            tag: (index as u32) << Triangle::FLAG_BITS
                | kind
                | if batch.fill_rule == FillRule::BottomRight { Triangle::BOTTOM_RIGHT } else { 0 }
                | if on_blocks { 0 } else { Triangle::SCISSORED },
        }
    }

    #[inline(never)]
    fn run(&self, triangles: Range<usize>, call: &Call, chunk: &mut Chunk) {
        let mut words = Words::default();
        dispatch!(self.level, simd => for pack in triangles.start / LANES..triangles.end.div_ceil(LANES) {
            let first = pack * LANES;
            let (start, end) = (triangles.start.saturating_sub(first), (triangles.end - first).min(LANES));
            let picked = |bits| (u64::from(bits) << LANES) >> (first + LANES - call.triangles.start);
            let lanes = ((1 << end) - (1 << start)) & call.picked.map_or(u64::MAX, picked);
            if lanes != 0 {
                self.pack(simd, pack, lanes, &mut words, chunk);
            }
        });
    }

    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, pack: usize, lanes: u64, words: &mut Words, chunk: &mut Chunk) {
        let positions = self.positions(simd, pack);
        let mut corners: Corners<S> = each!(corner in 3 => each!(row in 4 => {
            let [x, y, z, offset] = self.batch.rows[row];
            dot([x, y, z], positions[corner]) + offset
        }));
        if let Some((side, half)) = self.batch.grid {
            for corner in &mut corners {
                let w = corner[3];
                for (at, half) in corner.iter_mut().zip(half) {
                    let snapped = ((*at / w + half) / side + 0.5).floor() * side - half;
                    *at = w.simd_ge(Style::LEAST_SNAPPED_W).select(snapped * w, *at);
                }
            }
        }
        let [a, b, c] = each!(corner in 3 => {
            let [x, y, nearness, w] = corners[corner];
            nearness.simd_ge(0.0) & nearness.simd_le(w) & x.abs().max(y.abs()).simd_le(w * self.guard_band)
        });
        let whole = (a & b & c).to_bitmask() & lanes;
        let crossing = if whole == lanes { 0 } else { lanes & !whole & !self.out_of_sight(&corners) };
        let shown = if whole == 0 { 0 } else { self.project(&corners, whole, pack * LANES, self.tag, words) };
        if crossing == 0 {
            return push_lanes(words, shown, chunk);
        }
        let corners = each!(corner in 3 => each!(row in 4 => corners[corner][row].to_array()));
        for lane in set_bits(shown | crossing) {
            if shown >> lane & 1 == 1 {
                push_lanes(words, 1 << lane, chunk);
            } else {
                self.cut(&corners, pack, lane, chunk);
            }
        }
    }

    #[inline(always)]
    fn positions<S: Simd>(&self, simd: S, pack: usize) -> [[Floats<S>; 3]; 3] {
        match self.triangles.vertices {
            Vertices::Static(mesh, _) => {
                let words = &mesh.triangles[pack];
                each!(corner in 3 => each!(axis in 3 => {
                    let half = corner * 3 + axis;
                    let pair = words[half / 2].ints(simd);
                    floats(if half.is_multiple_of(2) { pair << 16 } else { pair } >> 16)
                }))
            }
            Vertices::Loose(vertices) => {
                // The last four words of a vertex are its colour and position.
                const WORDS: i32 = size_of::<FrameVertex>() as i32 / 4;
                let mut places = [Stored::default(); 3];
                for (lane, indices) in self.triangles.indices[pack * LANES..].iter().take(LANES).enumerate() {
                    for (places, &index) in places.iter_mut().zip(indices) {
                        places.0[lane] = i32::from(index) * WORDS + WORDS - 4;
                    }
                }
                each!(corner in 3 => {
                    let words = fetch(simd, bytemuck::cast_slice(vertices), &places[corner]);
                    each!(axis in 3 => words[axis + 1].bitcast())
                })
            }
        }
    }

    /// The triangles that lie wholly beyond one side of the view.
    #[inline(always)]
    fn out_of_sight<S: Simd>(&self, corners: &Corners<S>) -> u64 {
        let Batch { centre, scissor, .. } = self.batch;
        let spans = [[scissor.x, scissor.width], [scissor.y, scissor.height]];
        let [a, b, c] = each!(corner in 3 => {
            let [_, _, nearness, w] = corners[corner];
            let [across, down] = each!(axis in 2 => {
                let (at, start) = (corners[corner][axis], spans[axis][0] as f32 - centre[axis]);
                at.simd_lt(w * start).to_bitmask() | at.simd_gt(w * (start + spans[axis][1] as f32)).to_bitmask() << 16
            });
            [across, down, nearness.simd_lt(0.0).to_bitmask() | nearness.simd_gt(w).to_bitmask() << 16]
        });
        let beyond = a[0] & b[0] & c[0] | a[1] & b[1] & c[1] | a[2] & b[2] & c[2];
        beyond | beyond >> 16
    }

    /// Fills `words` for triangles that need no clipping, and returns those of `lanes` that may show.
    #[inline(always)]
    fn project<S: Simd>(
        &self,
        corners: &Corners<S>,
        lanes: u64,
        first: usize,
        tag: u32,
        words: &mut Words,
    ) -> u64 {
        let (simd, batch) = (corners[0][0].simd, self.batch);
        // W is only ever this small when huge numbers have cancelled. The floor keeps all that follows finite.
        let inverse_w = each!(corner in 3 => 1.0 / corners[corner][3].max(1e-3));
        let points = each!(axis in 2 => each!(corner in 3 => {
            let pixels = corners[corner][axis] * inverse_w[corner] + batch.centre[axis];
            rounded(pixels * (1 << self.subpixel_bits) as f32) << (FRACTION_BITS - self.subpixel_bits)
        }));
        let slopes = Slopes::new(points);
        let mut shown = match self.look.material.cull {
            Cull::None => slopes.area.abs().simd_gt(0.0),
            Cull::Back => slopes.area.simd_lt(0.0),
            Cull::Front => slopes.area.simd_gt(0.0),
        };
        // Samples lie on evenly spaced lines, four or one to a pixel. Many small triangles fall between two.
        let line_bits = if batch.multisample { 2 } else { 0 };
        let spacing_bits = FRACTION_BITS - line_bits;
        let spans = [[batch.scissor.x, batch.scissor.width], [batch.scissor.y, batch.scissor.height]];
        // The fill rule leaves out a line that lies on one end of the bounds.
        let owns_last = i32::from(batch.fill_rule == FillRule::BottomRight);
        let bounds = each!(axis in 2 => {
            let ([a, b, c], [start, len]) = (points[axis], spans[axis]);
            let half = 1 << (spacing_bits - 1);
            let first = ((a.min(b).min(c) + (half - 1 + owns_last)) >> spacing_bits).max((start << line_bits) as i32);
            let last = ((a.max(b).max(c) - (half + 1 - owns_last)) >> spacing_bits).min(((start + len) << line_bits) as i32 - 1);
            shown &= first.simd_le(last);
            first >> line_bits | last >> line_bits << 16
        });
        let shown = shown.to_bitmask() & lanes;
        if shown == 0 {
            return 0;
        }
        let nearness = each!(corner in 3 => corners[corner][2] * inverse_w[corner]);
        let steps = each!(corner in 3 => nearness[corner] * batch.buffer[0] + batch.buffer[1]);
        let growth = slopes.of(steps);
        let [near, far] = batch.near_far;
        for corner in 0..3 {
            words[corner * 2] = Stored::of(points[0][corner]);
            words[corner * 2 + 1] = Stored::of(points[1][corner]);
            words[12 + corner] = Stored::of(if self.look.perspective {
                inverse_w[corner]
            } else {
                nearness[corner] * (near - far) + far
            });
        }
        (words[6], words[7], words[8]) = (Stored::of(steps[0]), Stored::of(growth[0]), Stored::of(growth[1]));
        (words[9], words[10]) = (Stored::of(bounds[0]), Stored::of(bounds[1]));
        words[15] = Stored::of(by_lane!(simd, lane => lane) + first as i32);
        let tag = Ints::splat(simd, tag as i32);
        words[11] = Stored::of(slopes.area.simd_gt(0.0).select(tag | Triangle::CLOCKWISE as i32, tag));
        shown
    }

    /// See [`Cut::clear_air`].
    fn clear_air(&self, corner: Vec4) -> f32 {
        let [near, far] = self.batch.near_far;
        let depth = if self.look.perspective { corner.w } else { corner.z * (near - far) + far };
        self.look.haze.map_or(1.0, |haze| 1.0 - haze.curve.amount(depth))
    }

    /// Clips one triangle, and sets up its parts.
    #[inline(never)]
    fn cut(&self, corners: &[[[f32; LANES]; 4]; 3], pack: usize, lane: usize, chunk: &mut Chunk) {
        let surface = self.triangles.surface(pack * LANES + lane);
        let triangle = [0, 1, 2].map(|corner| {
            let (FrameVertex { uv, color, .. }, rows) = (surface[corner], &corners[corner]);
            let [r, g, b, a] = color.to_vec4().to_array();
            let position = Vec4::from(rows.each_ref().map(|row| row[lane]));
            let q = Style { affine: self.look.affine, ..Style::PLAIN }.affine_weight(position.w);
            ClipVertex { position, attributes: [uv.x * q, uv.y * q, r, g, b, a, self.clear_air(position), q] }
        });
        // Near, far, left, right, bottom and top, in the space of `Batch::rows`.
        let band = self.guard_band;
        let sides =
            [Vec2::X, Vec2::NEG_X, Vec2::NEG_Y, Vec2::Y].map(|inward| inward.extend(0.0).extend(band));
        let planes = [Vec4::W - Vec4::Z, Vec4::Z, sides[0], sides[1], sides[2], sides[3]];
        let first = chunk.cut.len();
        let mut parts = [[[0.0; LANES]; 4]; 3];
        for (lane, part) in clip(triangle, &planes).triangles().enumerate() {
            for (rows, ClipVertex { position, .. }) in parts.iter_mut().zip(part) {
                // Rounding may leave a new corner just outside.
                let w = position.w.max(0.0);
                let limit = Vec4::new(w * band, w * band, w, w);
                let position = position.max(-limit * Vec4::new(1.0, 1.0, 0.0, 0.0)).min(limit);
                rows.iter_mut().zip(position.to_array()).for_each(|(row, value)| row[lane] = value);
            }
            chunk.cut.push(Cut {
                surface: part.map(|ClipVertex { attributes, .. }| FrameVertex {
                    uv: Vec2::from_slice(&attributes) / attributes[7],
                    color: Color::from_vec4(Vec4::from_slice(&attributes[2..])),
                    ..FrameVertex::default()
                }),
                clear_air: part.map(|corner| corner.attributes[6]),
                weights: part.map(|corner| corner.attributes[7]),
            });
        }
        let (lanes, mut words) = ((1 << (chunk.cut.len() - first)) - 1, Words::default());
        let shown = dispatch!(self.level, simd => {
            let corners = each!(corner in 3 => each!(row in 4 => Floats::load_array_ref(simd, &parts[corner][row])));
            self.project(&corners, lanes, first, self.tag | Triangle::CUT, &mut words)
        });
        push_lanes(&words, shown, chunk);
    }
}

#[inline(never)]
fn push_lanes(words: &Words, lanes: u64, chunk: &mut Chunk) {
    for lane in set_bits(lanes) {
        chunk.push(bytemuck::cast(std::array::from_fn::<i32, 16, _>(|word| words[word].0[lane % LANES])));
    }
}
