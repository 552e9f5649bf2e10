//! A mesh's vertices. One that was added to an edge is predicted to complete a parallelogram, and any other to be like a
//! recent one.

use glam::Vec3;
use grapnel_hal::VertexLayout;

use crate::coder::{Coder, Stream, read_words, write_words};
use crate::recent::{Recent, RecentPoints};
use crate::triangles::Topology;

/// The first stream of each attribute, among those of one kind of vertex.
const POSITION: usize = 0;
const UV: usize = 4;
const COLOR: usize = 8;
const NORMAL: usize = 12;
const OTHER: usize = 16;
const STREAMS: usize = 32;
/// The length that the cooker gives a normal.
const NORMAL_LENGTH: f32 = 127.0;

/// Where a layout has its attributes.
struct Offsets {
    uv: usize,
    color: usize,
    position: usize,
    /// The bytes of bones, weights and padding.
    others: Vec<usize>,
}

impl Offsets {
    fn of(layout: VertexLayout) -> Self {
        let uv = layout.batch_bones();
        let (color, position, normal) = (uv + 4, layout.position_offset(), layout.normal_offset());
        let color_end = color + if layout == VertexLayout::Static12 { 2 } else { 3 };
        let normal_end = normal + if layout.is_skinned() { 3 } else { 0 };
        let known = [uv..color_end, position..position + 6, normal..normal_end];
        let others =
            (0..layout.stride()).filter(|at| !known.iter().any(|range| range.contains(at))).collect();
        Self { uv, color, position, others }
    }
}

pub fn code(coder: &mut impl Coder, layout: VertexLayout, topology: &Topology, bytes: &mut [u8]) {
    let (stride, offsets) = (layout.stride(), Offsets::of(layout));
    let layout_streams = Stream::VERTICES.nth(2 * STREAMS * usize::from(layout.is_skinned()));
    let mut points = RecentPoints::new();
    let (mut us, mut vs) = (Recent::new(), Recent::new());
    let zeros = vec![0; stride];
    for (index, parallelogram) in topology.parallelograms.iter().enumerate() {
        let (earlier, vertex) = bytes[..(index + 1) * stride].split_at_mut(index * stride);
        let streams = layout_streams.nth(STREAMS * usize::from(parallelogram.is_some()));
        let previous = if index == 0 { &zeros } else { &earlier[(index - 1) * stride..] };
        let corners =
            parallelogram.map(|corners| corners.map(|corner| &earlier[corner as usize * stride..][..stride]));

        let position = read_words(&vertex[offsets.position..]);
        let [u, v] = read_words(&vertex[offsets.uv..]);
        let (position, uv) = match corners {
            Some(corners) => (
                complete(
                    coder,
                    streams.nth(POSITION),
                    position,
                    corners.map(|it| read_words(&it[offsets.position..])),
                ),
                complete(coder, streams.nth(UV), [u, v], corners.map(|it| read_words(&it[offsets.uv..]))),
            ),
            None => {
                let [u] = us.code(coder, streams.nth(UV), streams.nth(UV + 1), [u]);
                let [v] = vs.code(coder, streams.nth(UV + 2), streams.nth(UV + 3), [v]);
                (points.code(coder, streams.nth(POSITION), position), [u, v])
            }
        };
        write_words(&mut vertex[offsets.position..], &position);
        write_words(&mut vertex[offsets.uv..], &uv);

        let neighbours = corners.unwrap_or([previous; 3]);
        let colors = neighbours.map(|neighbour| &neighbour[offsets.color..]);
        code_color(coder, streams.nth(COLOR), layout, &mut vertex[offsets.color..], colors);
        for (number, &at) in offsets.others.iter().enumerate() {
            vertex[at] = coder.near_byte(streams.nth(OTHER + number), vertex[at], neighbours[0][at]);
        }
    }
    if layout.is_skinned() {
        code_normals(coder, layout_streams.nth(NORMAL), layout, topology, bytes);
    }
}

/// Codes the fourth corner of a parallelogram, which lies across the edge from `a` to `b`.
pub fn complete<const N: usize>(
    coder: &mut impl Coder,
    streams: Stream,
    value: [u16; N],
    [a, b, opposite]: [[u16; N]; 3],
) -> [u16; N] {
    std::array::from_fn(|axis| {
        coder.near(streams.nth(axis), value[axis], a[axis].wrapping_add(b[axis]).wrapping_sub(opposite[axis]))
    })
}

/// Light moves red, green and blue together, so red and blue are predicted to change as green did.
fn code_color(
    coder: &mut impl Coder,
    streams: Stream,
    layout: VertexLayout,
    color: &mut [u8],
    neighbours: [&[u8]; 3],
) {
    if layout == VertexLayout::Static12 {
        for channel in 0..2 {
            color[channel] = coder.near_byte(streams.nth(channel), color[channel], neighbours[0][channel]);
        }
        return;
    }
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let [a, b, opposite] = neighbours.map(|neighbour| i16::from(neighbour[channel]));
        (a + b - opposite).clamp(a.min(b), a.max(b)) as u8
    });
    color[1] = coder.near_byte(streams, color[1], green);
    let follow =
        |predicted: u8| (u32::from(predicted) * (u32::from(color[1]) + 1) / (u32::from(green) + 1)) as u8;
    let [red_guess, blue_guess] = [red, blue].map(follow);
    color[0] = coder.near_byte(streams.nth(1), color[0], red_guess);
    let warmth = color[0].wrapping_sub(red_guess);
    color[2] = coder.near_byte(streams.nth(2), color[2], blue_guess.wrapping_sub(warmth));
}

/// A normal is predicted from the triangles around its vertex. This arithmetic rounds alike on every target.
fn code_normals(
    coder: &mut impl Coder,
    streams: Stream,
    layout: VertexLayout,
    topology: &Topology,
    bytes: &mut [u8],
) {
    let stride = layout.stride();
    let position = |index: usize| {
        let words = read_words(&bytes[index * stride + layout.position_offset()..]);
        Vec3::from(words.map(|word| f32::from(word.cast_signed())))
    };
    let mut sums = vec![Vec3::ZERO; bytes.len() / stride];
    for &triangle in &topology.triangles {
        let [a, b, c] = triangle.map(position);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        for corner in triangle {
            sums[corner] += normal;
        }
    }
    for (vertex, sum) in bytes.chunks_exact_mut(stride).zip(sums) {
        let predicted = sum.normalize_or_zero() * NORMAL_LENGTH;
        let normal = &mut vertex[layout.normal_offset()..][..3];
        // The largest component follows from the others, since normals have one length.
        let largest = predicted.abs().max_position();
        let mut left = NORMAL_LENGTH * NORMAL_LENGTH;
        for axis in [(largest + 1) % 3, (largest + 2) % 3] {
            normal[axis] = coder.near_byte(streams, normal[axis], (predicted[axis] as i8).cast_unsigned());
            let component = f32::from(normal[axis].cast_signed());
            left -= component * component;
        }
        let last = (left.max(0.0).sqrt() + 0.5).copysign(predicted[largest]) as i8;
        normal[largest] = coder.near_byte(streams.nth(1), normal[largest], last.cast_unsigned());
    }
}
