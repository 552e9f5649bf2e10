//! Draws a recorded scene.

use std::cell::{Cell, OnceCell};
use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;

use grapnel_gxm::api::*;
use grapnel_hal::glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use grapnel_hal::{Color, Cull, Footprint, Image, Polygon, Result, Size, TextureFormat};
use grapnel_soft::triangle::{ClipVertex, Corner, Fragment, Raster, Sampler, clip};

use super::memory::{Memory, overlap, span};
use super::programs::{PatchedFragment, PatchedVertex, REGISTERS, Registers, Translated};
use super::{broken, require};
use crate::models::counts;

/// The most floats that pass from a vertex program to a fragment program.
const VARYINGS: usize = 16;
/// The GPU clips far outside the viewport, not to it.
const GUARD_BAND: [Vec4; 4] = [
    Vec4::new(1.0, 0.0, 0.0, 4.0),
    Vec4::new(-1.0, 0.0, 0.0, 4.0),
    Vec4::new(0.0, 1.0, 0.0, 4.0),
    Vec4::new(0.0, -1.0, 0.0, 4.0),
];

/// What a context holds.
#[derive(Default)]
pub struct State {
    pub viewport: Option<[[f32; 2]; 3]>,
    pub cull: Option<Cull>,
    pub depth: Option<(bool, bool)>,
    pub vertex: Option<PatchedVertex>,
    pub fragment: Option<PatchedFragment>,
    /// By [`Stage`].
    pub uniforms: [Option<Vec<Vec4>>; 2],
    pub textures: [Option<TextureState>; 4],
    pub vertices: Option<Address>,
}

/// A draw with the state that it had. Its memory is read only when it is drawn.
pub struct Draw {
    viewport: [[f32; 2]; 3],
    cull: Cull,
    depth: (bool, bool),
    vertex: PatchedVertex,
    fragment: PatchedFragment,
    /// For each float that passes between the programs: its output, its input and its component.
    varyings: Vec<[usize; 3]>,
    uniforms: [Vec<Vec4>; 2],
    textures: Vec<TextureState>,
    vertices: Range<Address>,
    indices: Range<Address>,
}

/// Matches a fragment program's inputs to a vertex program's outputs by semantic.
pub fn link(vertex: &Translated, fragment: &Translated) -> Result<Vec<[usize; 3]>> {
    let mut varyings = Vec::new();
    for (input, varying) in fragment.inputs.iter().enumerate() {
        let output = vertex.outputs.iter().position(|output| output == varying);
        let output = output.ok_or_else(|| {
            broken(format_args!("{} needs {} from {}", fragment.name, varying.0, vertex.name))
        })?;
        varyings.extend((0..varying.1).map(|component| [output, input, component]));
    }
    require(varyings.len() <= VARYINGS, "the model passes at most 16 floats between programs")
        .map(|()| varyings)
}

/// A texture's format, and the size of each level as it lies in memory.
fn layout(texture: &TextureState) -> (TextureFormat, impl Iterator<Item = Size> + use<>) {
    let (format, run) = match texture.texels {
        Texels::LinearRgba8 => (TextureFormat::Rgba8, 8),
        Texels::LinearP8(_) => (TextureFormat::Indexed8, 8),
        Texels::SwizzledBc1 => (TextureFormat::Bc1Morton, 4),
    };
    let size = texture.size;
    (
        format,
        (0..texture.levels)
            .map(move |level| Size::new(size.mip(level).width.next_multiple_of(run), size.mip(level).height)),
    )
}

/// A texture's texels, and its palette if it has one, each with the alignment that it needs.
fn parts(texture: &TextureState) -> impl Iterator<Item = (Range<Address>, u32)> + use<> {
    let (format, levels) = layout(texture);
    let palette =
        if let Texels::LinearP8(palette) = texture.texels { Some((span(palette, 1024), 64)) } else { None };
    [(span(texture.data, levels.map(|size| format.level_len(size)).sum()), 16)].into_iter().chain(palette)
}

fn decode(memory: &Memory, texture: &TextureState) -> Result<Vec<Image>> {
    let mut parts = parts(texture).map(|(range, align)| memory.read("a texture", &range, align));
    let (mut texels, palette) =
        (parts.next().transpose()?.unwrap_or_default(), parts.next().transpose()?.unwrap_or_default());
    let (format, levels) = layout(texture);
    let level = |(level, padded): (u32, Size)| {
        let bytes = texels.split_off(..format.level_len(padded)).unwrap_or_default();
        let image = format.decode(padded, bytes, bytemuck::cast_slice(palette));
        Image::from_fn(texture.size.mip(level), |x, y| image[(x, y)])
    };
    Ok((0..).zip(levels).map(level).collect())
}

impl Draw {
    pub fn new(state: &State, memory: &Memory, scene: &Scene, indices: Range<Address>) -> Result<Self> {
        let (Some(vertex), Some(fragment)) = (state.vertex.clone(), state.fragment) else {
            return Err(broken("a draw needs both programs"));
        };
        let (Some(viewport), Some(cull), Some(depth), Some(vertices)) =
            (state.viewport, state.cull, state.depth, state.vertices)
        else {
            return Err(broken("a draw needs a viewport, a cull mode, a depth function and a vertex stream"));
        };
        require(
            fragment.multisample == scene.color.downscale,
            "a fragment program is patched for its scene's MSAA",
        )?;
        require(depth == (false, false) || scene.depth.is_some(), "a depth test needs a depth surface")?;
        let uniforms = |stage: Stage, code: &Translated| {
            let reserved = state.uniforms[stage as usize].clone().or(code.uniforms.is_empty().then(Vec::new));
            reserved.ok_or_else(|| broken("default uniforms are reserved after setting the program"))
        };

        let bytes = memory.read("indices", &indices, 2)?;
        let last = bytes.as_chunks().0.iter().map(|&index| u16::from_le_bytes(index)).max().unwrap_or(0);
        require(bytes.len().is_multiple_of(6), "a draw is whole triangles")?;
        require(u32::from(last) < INDEX_LIMIT, "16-bit indices stay below 64,000")?;
        let vertices = span(vertices, (usize::from(last) + 1) * vertex.stride);
        memory.read("vertices", &vertices, 4)?;

        let textures: Vec<_> =
            state.textures.iter().map_while(|&texture| texture).take(fragment.code.units).collect();
        require(textures.len() == fragment.code.units, "every sampler needs a texture")?;
        let surface =
            span(scene.color.data, Size::new(scene.color.stride, scene.color.size.height).area() * 4);
        for (range, align) in textures.iter().flat_map(parts) {
            memory.read("a texture or palette", &range, align)?;
            require(!overlap(&range, &surface), "a scene does not sample its own surface")?;
        }
        let uniforms = [uniforms(Stage::Vertex, vertex.code)?, uniforms(Stage::Fragment, fragment.code)?];
        Ok(Self {
            viewport,
            cull,
            depth,
            varyings: link(vertex.code, fragment.code)?,
            vertex,
            fragment,
            uniforms,
            textures,
            vertices,
            indices,
        })
    }

    pub fn reads(&self) -> impl Iterator<Item = Range<Address>> {
        let textures = self.textures.iter().flat_map(parts).map(|(range, _)| range);
        textures.chain([self.vertices.clone(), self.indices.clone()])
    }
}

/// A scene's samples, as they are held in the GPU until it ends.
struct Tiles {
    size: Size,
    samples: usize,
    colors: Vec<Color>,
    depths: Vec<u32>,
}

const FARTHEST: u32 = (1 << 24) - 1;

pub fn scene(memory: &mut Memory, scene: &Scene, draws: &[Draw]) -> Result<()> {
    let ColorSurface { data, size, stride, downscale } = scene.color;
    let samples = if downscale { 4 } else { 1 };
    // There is no clear, so what no triangle covers must show.
    let (colors, depths) =
        (vec![Color::rgb(255, 0, 255); size.area() * samples], vec![FARTHEST; size.area() * samples]);
    let (mut tiles, mut decoded) = (Tiles { size, samples, colors, depths }, HashMap::new());
    for draw in draws {
        let key = |texture: &TextureState| (texture.data, texture.texels, texture.size, texture.levels);
        for texture in &draw.textures {
            if let Entry::Vacant(entry) = decoded.entry(key(texture)) {
                entry.insert(decode(memory, texture)?);
            }
        }
        let sampler = |texture: &TextureState| Sampler {
            levels: &decoded[&key(texture)],
            filter: texture.sampling.filter,
            wrap: texture.sampling.wrap,
        };
        tiles.draw(memory, draw, &draw.textures.iter().map(sampler).collect::<Vec<_>>())?;
    }
    for (y, row) in (0..).zip(tiles.colors.chunks(size.width as usize * samples)) {
        let bytes = memory.bytes_mut(data + y * stride * 4, size.width as usize * 4).unwrap_or_default();
        for (pixel, samples) in bytes.as_chunks_mut().0.iter_mut().zip(row.chunks(samples)) {
            *pixel = Color::from_vec4(
                samples.iter().map(|sample| sample.to_vec4()).sum::<Vec4>() / samples.len() as f32,
            )
            .to_array();
        }
    }
    Ok(())
}

impl Tiles {
    fn draw(&mut self, memory: &Memory, draw: &Draw, samplers: &[Sampler]) -> Result<()> {
        let (vertices, code) = (memory.read("vertices", &draw.vertices, 4)?, draw.vertex.code);
        let semantic = |prefix: &'static str| {
            (0..code.outputs.len()).filter(move |&n| code.outputs[n].0.starts_with(prefix))
        };
        let position =
            semantic("POSITION").next().ok_or_else(|| broken("a vertex program writes POSITION"))?;
        let planes: Vec<_> = semantic("CLP").collect();
        let shade = |index: [u8; 2]| {
            let vertex = &vertices[usize::from(u16::from_le_bytes(index)) * draw.vertex.stride..];
            let mut outputs = [Vec4::ZERO; REGISTERS];
            (code.run)(&draw.vertex.fetch(vertex), &draw.uniforms[0], &|_, _, _| Vec4::NAN, &mut outputs);
            outputs
        };
        let raster =
            Raster { multisample: self.samples > 1, cull: draw.cull, ..Raster::new(self.size.into()) };
        let (offset, scale) =
            (Vec3::from(draw.viewport.map(|axis| axis[0])), Vec3::from(draw.viewport.map(|axis| axis[1])));

        let indices = memory.read("indices", &draw.indices, 2)?.as_chunks().0;
        counts::add_indexed_vertices(indices);
        for triangle in indices.as_chunks::<3>().0 {
            let mut polygon = Polygon::new(triangle.map(shade));
            require(
                polygon.corners().iter().flatten().all(|output| !output.is_nan()),
                "a vertex program reads a uniform that was not written",
            )?;
            for &plane in &planes {
                let mix = |from: &Registers, to: &Registers, share| {
                    std::array::from_fn(|n| from[n] + (to[n] - from[n]) * share)
                };
                polygon.cut(|outputs| outputs[plane].x, mix);
            }
            let vertex = |outputs: Registers| {
                let varying = |n: usize| {
                    draw.varyings.get(n).map_or(0.0, |&[output, _, component]| outputs[output][component])
                };
                ClipVertex::<VARYINGS> {
                    position: outputs[position],
                    attributes: std::array::from_fn(varying),
                }
            };
            for part in polygon.triangles() {
                for part in clip(part.map(vertex), &GUARD_BAND).triangles() {
                    let corners = part.map(|ClipVertex { position, attributes }| {
                        let at = position.truncate() / position.w * scale + offset;
                        Corner {
                            position: at.truncate(),
                            depth: at.z,
                            inverse_w: 1.0 / position.w,
                            attributes,
                        }
                    });
                    raster.draw(&corners, |fragment| self.fragment(draw, samplers, fragment));
                }
            }
        }
        Ok(())
    }

    fn fragment(&mut self, draw: &Draw, samplers: &[Sampler], fragment: &Fragment<VARYINGS>) {
        counts::add_fragment();
        let first = (fragment.y * self.size.width + fragment.x) as usize * self.samples;
        let mut passing = [None; 4];
        for sample in fragment.samples() {
            let depth =
                (f64::from(fragment.depth(sample).clamp(0.0, 1.0)) * f64::from(FARTHEST)).round() as u32;
            passing[sample] = (!draw.depth.0 || depth <= self.depths[first + sample]).then_some(depth);
        }
        if passing == [None; 4] {
            return;
        }

        let inputs = |floats: [f32; VARYINGS]| {
            let mut inputs = [Vec4::ZERO; REGISTERS];
            draw.varyings
                .iter()
                .zip(floats)
                .for_each(|(&[_, input, component], value)| inputs[input][component] = value);
            inputs
        };
        let (here, steps) = (inputs(fragment.perspective()), OnceCell::new());
        // A filter pass reads the same place for each tap that it does not need.
        let last = Cell::new((usize::MAX, Vec2::NAN, Vec4::ZERO));
        let sample = |unit: usize, input: usize, projective: bool| {
            let sampler = &samplers[unit];
            let format = layout(&draw.textures[unit]).0;
            let uv = |inputs: &Registers| inputs[input].xy() / if projective { inputs[input].z } else { 1.0 };
            if sampler.levels.len() > 1 {
                let steps = steps.get_or_init(|| fragment.derivatives().map(inputs));
                let [across, down] = steps.each_ref().map(|step| step[input]);
                let steps = if projective {
                    // The steps between quotients, from the first pixel of the 2 × 2 block.
                    let first =
                        here[input] - across * (fragment.x % 2) as f32 - down * (fragment.y % 2) as f32;
                    [first + across, first + down].map(|next| next.xy() / next.z - first.xy() / first.z)
                } else {
                    [across.xy(), down.xy()]
                };
                let bias = (draw.textures[unit].lod_bias as f32 - 31.0) / 8.0;
                let level = sampler.level(steps, Footprint::Length) + bias;
                counts::add_sample(sampler, level, format);
                return sampler.sample(uv(&here), level);
            }
            counts::add_sample(sampler, 0.0, format);
            if (last.get().0, last.get().1) != (unit, uv(&here)) {
                last.set((unit, uv(&here), sampler.sample(uv(&here), 0.0)));
            }
            last.get().2
        };
        let mut outputs = [Vec4::ZERO; REGISTERS];
        if !(draw.fragment.code.run)(&here, &draw.uniforms[1], &sample, &mut outputs) {
            return;
        }

        let color = outputs[0].clamp(Vec4::ZERO, Vec4::ONE);
        for (place, depth) in (first..).zip(passing) {
            let Some(depth) = depth else { continue };
            let picture = self.colors[place].to_vec4();
            self.colors[place] = Color::from_vec4(match draw.fragment.blend {
                None => color,
                Some(PictureFactor::One) => color * color.w + picture,
                Some(PictureFactor::OneMinusAlpha) => color * color.w + picture * (1.0 - color.w),
            });
            if draw.depth.1 {
                self.depths[place] = depth;
            }
        }
    }
}
