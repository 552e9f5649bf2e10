//! A frame's scenes, and the draws in them.

use core::f32::consts::LOG2_E;

use bytemuck::{Zeroable, cast, cast_slice};
use glam::{Mat4, Vec2, Vec3, Vec4};
use grapnel_hal::lower::*;
use grapnel_hal::*;

use crate::api::*;
use crate::heap::{Allocation, Heap};
use crate::programs::{BONES, Patched, Programs};
use crate::surfaces::Surfaces;
use crate::{Gxm, PlacedTexture};

/// What any frame may draw with.
pub(crate) struct Fixtures {
    /// The vertices and indices of a triangle that covers clip space, then of two that fill it exactly.
    corners: [Address; 2],
    /// [`Canvas::DITHER`] plus four, in 8 × 8 texels.
    dither: TextureState,
}

impl Fixtures {
    pub fn new(api: &mut impl Api, heap: &mut Heap) -> Result<Self> {
        let vertices = [Vec2::ZERO, Vec2::Y * 2.0, Vec2::X * 2.0, Vec2::Y, Vec2::ONE, Vec2::X]
            .map(|uv| FrameVertex::new(Vec3::new(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.5), uv, Color::WHITE));
        let indices: [u16; 9] = [0, 1, 2, 0, 3, 4, 0, 4, 5];
        let offset = |x, y| Color::from([(Canvas::DITHER[y as usize % 4][x as usize % 4] + 4) as u8; 4]);
        let dither = Image::from_fn(Size::new(8, 8), offset);
        let [vertices, indices, texels] =
            heap.store(api, [cast_slice(&vertices), cast_slice(&indices), dither.bytes()])?.parts;
        let tiled = Sampling { filter: Filter::Nearest, wrap: [Wrap::Repeat; 2] };
        Ok(Self {
            corners: [vertices, indices],
            dither: TextureState::plain(texels, dither.size()).with(tiled),
        })
    }
}

pub(crate) struct Frame<'a, A: Api> {
    pub api: &'a mut A,
    pub programs: &'a Programs,
    pub fixtures: &'a Fixtures,
    pub surfaces: &'a Surfaces,
    pub residents: &'a Residents<Gxm<A>>,
    /// The number and address of the display buffer that it goes to.
    pub display: (usize, Address),
    /// Its own vertices and indices.
    pub geometry: [Address; 2],
    pub held: Held,
    pub stats: FrameStats,
}

/// The open scene's surface, and what the context holds as far as that scene has set it.
#[derive(Default)]
pub(crate) struct Held {
    scene: Option<ColorSurface>,
    viewport: Option<(Rect, [f32; 2])>,
    cull: Option<Cull>,
    depth: Option<[bool; 2]>,
    vertex: Option<VertexProgram>,
    fragment: Option<FragmentProgram>,
    vertices: Option<Address>,
    textures: [Option<TextureState>; 3],
}

/// Makes a call unless the context holds its argument already.
macro_rules! set {
    ($frame:ident . $field:ident $([$n:expr])? = $value:expr => $call:expr) => {
        if $frame.stats.changes(&mut $frame.held.$field $([$n])?, $value) {
            $call;
        }
    };
}

impl<'a, A: Api> Frame<'a, A> {
    /// Draws a pass, and has its last scene notify `number`.
    pub fn draw(
        mut self,
        pass: Pass<'a>,
        calls: &Calls<'a, Allocation<2>>,
        number: u32,
    ) -> Result<FrameStats> {
        let drawn = self.scenes(pass, calls);
        // A scene left open would make every later frame fail too.
        let ended = self.held.scene.map_or(Ok(()), |_| self.api.end_scene(drawn.is_ok().then_some(number)));
        drawn.and(ended).map(|()| self.stats)
    }

    fn scenes(&mut self, pass: Pass<'a>, calls: &Calls<'a, Allocation<2>>) -> Result<()> {
        // Quads have one sample a pixel, so multisampled views need a scene of their own.
        let copied = pass.target.multisample && pass.post.is_none();
        let first = if copied { Picture::Unfiltered } else { pass.first_picture() };
        self.begin(&self.surfaces.views(first, self.display))?;
        self.clear(pass.drawn_size(), pass.target.clear)?;
        calls.of_views(pass).try_for_each(|call| self.call(&call))?;
        if copied {
            self.cover(&Cover::compose(&Post::default(), pass.target.size))?;
        }
        pass.covers().try_for_each(|cover| self.cover(&cover))?;
        calls.of_quads(pass).try_for_each(|call| self.call(&call))
    }

    /// Ends the open scene, if there is one, and begins another.
    fn begin(&mut self, scene: &Scene) -> Result<()> {
        if core::mem::take(&mut self.held).scene.is_some() {
            self.api.end_scene(None)?;
        }
        self.api.begin_scene(scene).map(|()| self.held.scene = Some(scene.color))
    }

    /// Covers the scene in haze of this colour, which unlike a vertex colour is not halved.
    fn clear(&mut self, size: Size, color: Color) -> Result<()> {
        let vertex = self.programs.vertex(Vertices::Frame, false);
        let fragment = self.fragment(Blend::Opaque, false);
        self.pipeline(vertex.program, fragment, size.into(), None, &Material::default());
        self.texture(0, self.residents.texture(None).state)?;
        let haze_color = color.to_vec3();
        let mut vectors =
            *Constants { clip_from_vertex: Mat4::IDENTITY, haze_color, ..Zeroable::zeroed() }.vectors();
        vectors[7] = haze_curve(Some(HazeCurve::Linear { start: -1.0, end: 0.0 }));
        self.uniforms(Stage::Vertex, vertex, &[&vectors])?;
        self.triangles(self.fixtures.corners, IndexRange { first: 0, count: 3 })
    }

    fn call(&mut self, call: &Call<Allocation<2>>) -> Result<()> {
        let Call { material, viewport, scissor, shading, .. } = *call;
        let general =
            shading.is_styled() || self.held.scene.is_some_and(|color| scissor != color.size.into());
        let vertex = self.programs.vertex(call.vertices, general);
        let fragment = self.fragment(material.blend, shading.contains(Shading::AFFINE));
        self.pipeline(vertex.program, fragment, viewport, call.depth, material);
        let PlacedTexture { state, .. } = self.residents.texture(material.texture);
        let lod_bias = (material.mip_bias * 8.0 + 31.5) as u32;
        let sampled = |_| TextureState { lod_bias, ..state.with(material.into()) };
        self.texture(0, material.texture.map_or(*state, sampled))?;

        // The program has no switches, so it takes haze in metres, and numbers that turn a style's parts off.
        let uv_offset = call.constants.uv_offset + material.uv_rounding(state.size);
        let mut vectors = *Constants { uv_offset, haze_plane: call.depth_plane, ..call.constants }.vectors();
        let style = core::mem::replace(&mut vectors[7], haze_curve(call.haze));
        let extra = &if general { general_vectors(call, style) } else { Default::default() };
        if let Some(skin) = &call.skin {
            let mut bones = [[Vec4::ZERO; 3]; BONES];
            bones.iter_mut().zip(skin.bones()).for_each(|(to, rows)| *to = rows);
            let bones = bones[..skin.bones().len()].as_flattened();
            self.uniforms(Stage::Vertex, vertex, &[&vectors, &skin.light(), bones, extra])?;
        } else {
            self.uniforms(Stage::Vertex, vertex, &[&vectors, extra])?;
        }

        let first_vertex = call.first_vertex * call.vertices.stride() as u32;
        let vertices = call.vertices_in.map_or(self.geometry[0] + first_vertex, |mesh| mesh.parts[0]);
        let indices = call.indices_in.map_or(self.geometry[1], |mesh| mesh.parts[1]);
        call.ranges().try_for_each(|range| self.triangles([vertices, indices], range))
    }

    fn cover(&mut self, cover: &Cover) -> Result<()> {
        let scene = self.surfaces.scene(cover.writes, self.display);
        self.begin(&scene)?;
        // Nothing keeps a triangle inside its viewport, so part of a picture takes two, after a clear.
        let mut indices = IndexRange { first: 0, count: 3 };
        if cover.viewport != scene.color.size.into() {
            self.clear(scene.color.size, Color::BLACK)?;
            indices = IndexRange { first: 3, count: 6 };
        }

        let read = |(picture, sampling)| {
            let ColorSurface { data, size, .. } = self.surfaces.scene(picture, self.display).color;
            TextureState::plain(data, size).with(sampling)
        };
        // A picture that was not drawn is multiplied by zero, but must still be memory that the GPU may read.
        let mut textures = [self.residents.texture(None).state; 3];
        textures.iter_mut().zip(cover.textures()).for_each(|(to, texture)| *to = read(texture));

        let (programs, Kernel { taps: count, effects }) = (self.programs, cover.kernel);
        let (mut taps, (weights, settings)) = (cover.taps, cover.settings.split_at(2));
        let PostSettings { threshold, .. } = cast(cover.settings);
        let bright = Post::LUMA.extend(-threshold) / (1.0 - threshold);
        let keep = if effects == Effects::KEEP_BRIGHT { bright } else { Vec4::W };
        let (fragment, units, uniforms): (_, _, &[&[Vec4]]) = match (cover.writes, count, effects) {
            (Picture::Glow | Picture::Rays, ..) => (&programs.filter, 1, &[weights, &[keep]]),
            (_, 1, Effects::DITHERED) => {
                // The dither is tiled with one of its texels to each of the canvas's.
                let (CopySettings { texels, .. }, dither) = (cast(cover.settings), self.fixtures.dither);
                let tiles = texels / dither.size.to_vec2();
                (textures[1], taps[1]) = (dither, taps[0] * Vec4::from((tiles, tiles)));
                (&programs.dither, 2, &[])
            }
            (_, 1, _) if effects.is_empty() => (&programs.copy, 1, &[]),
            _ => {
                // The way from the centre, for the vignette.
                taps[5] = Vec4::new(1.0, 1.0, -0.5, -0.5);
                (&programs.composite, 3, &[settings])
            }
        };
        self.pipeline(programs.taps.program, fragment.program, cover.viewport, None, &Material::default());
        (0..units).try_for_each(|unit| self.texture(unit, textures[unit]))?;
        self.uniforms(Stage::Vertex, &programs.taps, &[&taps])?;
        self.uniforms(Stage::Fragment, fragment, uniforms)?;
        self.triangles(self.fixtures.corners, indices)
    }

    fn fragment(&self, blend: Blend, affine: bool) -> FragmentProgram {
        self.programs.fragment(blend, self.held.scene.is_some_and(|color| color.downscale), affine)
    }

    /// With no slice of the depth buffer, depth is neither tested nor written.
    fn pipeline(
        &mut self,
        vertex: VertexProgram,
        fragment: FragmentProgram,
        rect: Rect,
        slice: Option<[f32; 2]>,
        material: &Material,
    ) {
        let ([near, far], half) = (slice.unwrap_or([0.0, 1.0]), rect.size().to_vec2() * 0.5);
        let axes = [[rect.x as f32 + half.x, half.x], [rect.y as f32 + half.y, -half.y], [near, far - near]];
        let depth = [slice.is_some(), slice.is_some() && material.blend.writes_depth()];
        set!(self.viewport = (rect, [near, far]) => self.api.set_viewport(axes));
        set!(self.vertex = vertex => self.api.set_vertex_program(vertex));
        set!(self.fragment = fragment => self.api.set_fragment_program(fragment));
        set!(self.cull = material.cull => self.api.set_cull_mode(material.cull));
        set!(self.depth = depth => self.api.set_depth(depth[0], depth[1]));
    }

    fn texture(&mut self, unit: usize, texture: TextureState) -> Result<()> {
        set!(self.textures[unit] = texture => self.api.set_texture(unit as u32, &texture)?);
        Ok(())
    }

    /// Gives each uniform of the program that is set its value. Values beyond the last are left out.
    fn uniforms<P>(&mut self, stage: Stage, program: &Patched<P>, values: &[&[Vec4]]) -> Result<()> {
        if !program.uniforms.is_empty() {
            self.api.reserve_uniforms(stage)?;
        }
        program.uniforms.iter().zip(values).try_for_each(|(&parameter, &vectors)| {
            self.stats.command_bytes += size_of_val(vectors) as u32;
            self.api.set_uniform(stage, parameter, cast_slice(vectors))
        })
    }

    fn triangles(&mut self, [vertices, indices]: [Address; 2], range: IndexRange) -> Result<()> {
        if self.held.vertices.replace(vertices) != Some(vertices) {
            self.api.set_vertices(vertices)?;
        }
        self.stats.count_draw(range.count);
        self.api.draw(indices + range.first * 2, range.count)
    }
}

/// `HAZE_CURVE` in `surface_vertex.cg`.
fn haze_curve(curve: Option<HazeCurve>) -> Vec4 {
    match curve {
        None => Vec4::ZERO,
        Some(HazeCurve::Linear { start, end }) => {
            Vec4::new(1.0 / (end - start), start / (start - end), 0.0, 0.0)
        }
        Some(HazeCurve::Squared { density }) => Vec4::Z * (-density * density * LOG2_E),
    }
}

/// `general` in `surface_vertex.cg`, from a call and the last vector of its constants.
fn general_vectors<M>(call: &Call<M>, style: Vec4) -> [Vec4; 3] {
    let Call { viewport, scissor: Rect { x, y, width, height }, shading, .. } = *call;
    let [top_left, bottom_right] = [(x, y), (x + width, y + height)].map(|(x, y)| {
        let pixels = Vec2::new((x - viewport.x) as f32, (y - viewport.y) as f32);
        (pixels / viewport.size().to_vec2() - 0.5) * Vec2::new(2.0, -2.0)
    });
    let frame = Vec4::new(top_left.x, bottom_right.x, bottom_right.y, top_left.y);
    let [snap, ramp] = [Shading::SNAP, Shading::RAMP].map(|flag| f32::from(shading.contains(flag)));
    // Cells of no size would be divided by.
    [style + Vec4::new(1.0, 1.0, 0.0, 0.0) * (1.0 - snap), frame, Vec4::new(snap, ramp, 0.0, 0.0)]
}
