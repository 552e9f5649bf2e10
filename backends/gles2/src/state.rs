//! GL's state during one frame, shadowed so that only changes reach the driver.

use glam::{Vec2, Vec4};
use glow::HasContext;
use grapnel_hal::lower::{Program, Sampling, Vertices};
use grapnel_hal::{Blend, Color, Cull, FrameStats, IndexRange, Rect, Result, Size};

use crate::gl::Gl;
use crate::programs::{ATTRIBUTES, Programs, Uniform};
use crate::resources::GlTexture;

pub struct State<'a> {
    pub gl: &'a Gl,
    pub stats: FrameStats,
    programs: &'a mut Programs,
    shadow: Shadow,
}

/// `None` is unknown, as everything is when a frame starts.
#[derive(Default)]
struct Shadow {
    program: Option<Program>,
    depth_test: Option<bool>,
    depth_write: Option<bool>,
    /// What the picture is multiplied by, if blending is on.
    blend: Option<Option<u32>>,
    cull: Option<Cull>,
    viewport: Option<Rect>,
    depth_slice: Option<[f32; 2]>,
    scissor: Option<Rect>,
    textures: [Option<glow::Texture>; 3],
    vertices: Option<(glow::Buffer, Option<Vertices>, u32)>,
    indices: Option<glow::Buffer>,
    /// Whether each is enabled.
    attributes: [Option<bool>; ATTRIBUTES.len()],
}

/// Makes GL calls and counts them as one change, unless a shadowed field already has the value.
macro_rules! change {
    ($state:ident.$field:ident = $value:expr => $calls:expr) => {
        if $state.stats.changes(&mut $state.shadow.$field, $value) {
            // SAFETY: see `Gl`.
            unsafe { $calls };
        }
    };
}

impl<'a> State<'a> {
    pub fn new(gl: &'a Gl, programs: &'a mut Programs) -> Self {
        // SAFETY: see `Gl`.
        unsafe {
            gl.disable(glow::DITHER);
            gl.enable(glow::SCISSOR_TEST);
            gl.depth_func(glow::LEQUAL);
            // Pictures are drawn upside down, which reverses their winding.
            gl.front_face(glow::CW);
            gl.active_texture(glow::TEXTURE0);
        }
        Self { gl, stats: FrameStats::default(), programs, shadow: Shadow::default() }
    }

    /// Draws into a framebuffer from here on. A clear also tells a tiled GPU not to load the old pixels.
    pub fn begin(&mut self, framebuffer: Option<glow::Framebuffer>, size: Size, clear: Option<Color>) {
        // SAFETY: see `Gl`.
        unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer) };
        let Some(color) = clear.map(Color::to_vec3) else { return };
        self.scissor(size.into());
        change!(self.depth_write = true => self.gl.depth_mask(true));
        // SAFETY: see `Gl`.
        unsafe {
            self.gl.clear_color(color.x, color.y, color.z, 1.0);
            self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
        }
    }

    pub fn scissor(&mut self, rect: Rect) {
        let [x, y, width, height] = sides(rect);
        change!(self.scissor = rect => self.gl.scissor(x, y, width, height));
    }

    /// Sets where a draw may write. With no slice of the depth buffer, it neither tests nor writes depth.
    pub fn place(&mut self, viewport: Rect, scissor: Rect, slice: Option<[f32; 2]>) {
        let [x, y, width, height] = sides(viewport);
        change!(self.viewport = viewport => self.gl.viewport(x, y, width, height));
        self.scissor(scissor);
        change!(self.depth_test = slice.is_some() => switch(self.gl, glow::DEPTH_TEST, slice.is_some()));
        if let Some([near, far]) = slice {
            change!(self.depth_slice = [near, far] => self.gl.depth_range_f32(near, far));
        }
    }

    pub fn raster(&mut self, blend: Blend, cull: Cull) {
        let gl = self.gl;
        let picture = match blend {
            Blend::Opaque | Blend::CutOut => None,
            Blend::Blended => Some(glow::ONE_MINUS_SRC_ALPHA),
            Blend::Additive => Some(glow::ONE),
        };
        change!(self.blend = picture => {
            switch(gl, glow::BLEND, picture.is_some());
            if let Some(picture) = picture {
                // The picture's alpha stays 1, so a read-back is a plain copy.
                gl.blend_func_separate(glow::SRC_ALPHA, picture, glow::ZERO, glow::ONE);
            }
        });
        change!(self.depth_write = blend.writes_depth() => gl.depth_mask(blend.writes_depth()));
        change!(self.cull = cull => {
            switch(gl, glow::CULL_FACE, cull != Cull::None);
            gl.cull_face(if cull == Cull::Front { glow::FRONT } else { glow::BACK });
        });
    }

    pub fn program(&mut self, program: Program) -> Result<()> {
        if self.stats.changes(&mut self.shadow.program, program) {
            self.programs.select(self.gl, program)?;
        }
        Ok(())
    }

    /// Sets a uniform of the current program, if it has it.
    pub fn uniform(&mut self, uniform: Uniform, value: &[Vec4]) {
        self.stats.command_bytes += self.programs.set(self.gl, uniform, value) as u32;
    }

    pub fn texture(&mut self, unit: usize, texture: &GlTexture, sampling: Sampling) {
        let resample = texture.sampling.get() != Some(sampling);
        self.shadow.textures[unit].take_if(|_| resample);
        if self.stats.changes(&mut self.shadow.textures[unit], texture.name) {
            let activate = |to| {
                if unit > 0 {
                    // SAFETY: see `Gl`.
                    unsafe { self.gl.active_texture(glow::TEXTURE0 + to) };
                }
            };
            activate(unit as u32);
            // SAFETY: see `Gl`.
            unsafe { self.gl.bind_texture(glow::TEXTURE_2D, Some(texture.name)) };
            if resample {
                texture.set_sampling(self.gl, sampling);
            }
            // Unit 0 is the active one between calls, because nearly every draw uses it.
            activate(0);
        }
    }

    /// Points the attributes at `buffer`, from vertex `first` on. With no layout, it holds a cover's corners.
    pub fn vertices(&mut self, buffer: glow::Buffer, layout: Option<Vertices>, first: u32) {
        /// The count and type of an attribute's parts, and the bytes that they take.
        type Attribute = (i32, u32, i32);
        const UV: Attribute = (2, glow::UNSIGNED_SHORT, 4);
        const COLOR: Attribute = (4, glow::UNSIGNED_BYTE, 4);
        const POINT: Attribute = (2, glow::FLOAT, 8);

        if self.shadow.vertices.replace((buffer, layout, first)) == Some((buffer, layout, first)) {
            return;
        }
        let attributes: &[Attribute] = match layout {
            Some(Vertices::Static) => &[UV, COLOR, (3, glow::SHORT, 6)],
            Some(Vertices::Skinned) => &[UV, COLOR, (4, glow::SHORT, 8), (4, glow::BYTE, 4)],
            Some(Vertices::Frame) => &[POINT, COLOR, (3, glow::FLOAT, 12)],
            None => &[POINT],
        };
        let (gl, stride) = (self.gl, layout.map_or(size_of::<Vec2>(), Vertices::stride) as i32);
        let mut offset = first as i32 * stride;
        // SAFETY: see `Gl`; a buffer is bound, so the offset is not a pointer.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            for (location, &attribute @ (parts, kind, bytes)) in (0..).zip(attributes) {
                gl.vertex_attrib_pointer_f32(location, parts, kind, attribute == COLOR, stride, offset);
                offset += bytes;
            }
            for (location, enabled) in (0..).zip(&mut self.shadow.attributes) {
                match (enabled.replace(location < attributes.len() as u32), *enabled) {
                    (before, now) if before == now => {}
                    (_, Some(true)) => gl.enable_vertex_attrib_array(location),
                    _ => gl.disable_vertex_attrib_array(location),
                }
            }
        }
    }

    pub fn triangles(&mut self, indices: glow::Buffer, IndexRange { first, count }: IndexRange) {
        // SAFETY: see `Gl`.
        unsafe {
            if self.shadow.indices.replace(indices) != Some(indices) {
                self.gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(indices));
            }
            self.gl.draw_elements(glow::TRIANGLES, count as i32, glow::UNSIGNED_SHORT, first as i32 * 2);
        }
        self.stats.count_draw(count);
    }
}

/// # Safety
///
/// See [`Gl`].
unsafe fn switch(gl: &Gl, feature: u32, on: bool) {
    // SAFETY: the caller's promise.
    unsafe { if on { gl.enable(feature) } else { gl.disable(feature) } }
}

fn sides(rect: Rect) -> [i32; 4] {
    [rect.x, rect.y, rect.width, rect.height].map(|side| side as i32)
}
