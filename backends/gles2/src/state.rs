//! GL's state during one frame, shadowed so that only changes reach the driver.

use std::ops::Range;

use glam::Vec4;
use glow::HasContext;
use grapnel_hal::{Blend, Color, Cull, FrameStats, FrameVertex, Rect, Result, Size, VertexLayout};

use crate::gl::Gl;
use crate::programs::{ATTRIBUTES, Key, Programs, Uniform};
use crate::resources::{Buffers, GlTexture, Sampling};

/// How the bound vertices are laid out.
#[derive(Clone, Copy, PartialEq)]
pub enum Vertices {
    Static,
    Skinned,
    /// The list's own, from this one on.
    Frame(u32),
    Corners,
}

pub struct State<'a> {
    pub gl: &'a Gl,
    pub stats: FrameStats,
    programs: &'a mut Programs,
    shadow: Shadow,
}

/// `None` is unknown, as everything is when a frame starts.
#[derive(Default)]
struct Shadow {
    program: Option<(Key, usize)>,
    depth_test: Option<bool>,
    depth_write: Option<bool>,
    /// What the picture is multiplied by, if blending is on.
    blend: Option<Option<u32>>,
    cull: Option<Cull>,
    viewport: Option<Rect>,
    depth_slice: Option<[f32; 2]>,
    scissor: Option<Rect>,
    textures: [Option<glow::Texture>; 3],
    buffers: Option<Buffers>,
    vertices: Option<Vertices>,
    attributes: Option<usize>,
}

/// Stores `value`, and says whether it is new.
fn differs<T: Copy + PartialEq>(shadow: &mut Option<T>, value: T) -> bool {
    shadow.replace(value) != Some(value)
}

/// Makes GL calls and counts them as one change, unless a shadowed field already has the value.
macro_rules! change {
    ($state:ident.$field:ident = $value:expr => $calls:expr) => {
        if differs(&mut $state.shadow.$field, $value) {
            $state.stats.state_changes += 1;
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

    /// Draws into the whole of a framebuffer from here on.
    pub fn bind(&mut self, framebuffer: Option<glow::Framebuffer>, size: Size) {
        // SAFETY: see `Gl`.
        unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer) };
        self.viewport(size.into());
    }

    /// Clears all that is inside the scissor. It also tells a tiled GPU not to load the old pixels.
    pub fn clear(&mut self, color: Color) {
        let color = color.to_vec3();
        change!(self.depth_write = true => self.gl.depth_mask(true));
        // SAFETY: see `Gl`.
        unsafe {
            self.gl.clear_color(color.x, color.y, color.z, 1.0);
            self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
        }
    }

    /// Sets the scissor too, since clipping need not keep pixels inside a viewport.
    pub fn viewport(&mut self, rect: Rect) {
        let [x, y, width, height] = sides(rect);
        change!(self.viewport = rect => self.gl.viewport(x, y, width, height));
        self.scissor(rect);
    }

    pub fn scissor(&mut self, rect: Rect) {
        let [x, y, width, height] = sides(rect);
        change!(self.scissor = rect => self.gl.scissor(x, y, width, height));
    }

    /// Tests depth in this slice of the buffer, or neither tests nor writes it.
    pub fn depth(&mut self, slice: Option<[f32; 2]>) {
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

    pub fn program(&mut self, key: Key) -> Result<()> {
        if self.shadow.program.is_none_or(|(current, _)| current != key) {
            self.shadow.program = Some((key, self.programs.select(self.gl, key)?));
            self.stats.state_changes += 1;
        }
        Ok(())
    }

    /// Sets a uniform of the current program, if it has it.
    pub fn uniform(&mut self, uniform: Uniform, value: &[Vec4]) {
        if let Some((_, place)) = self.shadow.program {
            self.stats.command_bytes += self.programs.set(self.gl, place, uniform, value) as u32;
        }
    }

    pub fn texture(&mut self, unit: usize, texture: &GlTexture, sampling: Sampling) {
        let resample = texture.sampling.get() != Some(sampling);
        if differs(&mut self.shadow.textures[unit], texture.name) || resample {
            self.stats.state_changes += 1;
            // SAFETY: see `Gl`.
            unsafe {
                // Unit 0 is the active one between calls, because nearly every draw uses it.
                if unit > 0 {
                    self.gl.active_texture(glow::TEXTURE0 + unit as u32);
                }
                self.gl.bind_texture(glow::TEXTURE_2D, Some(texture.name));
                if resample {
                    texture.set_sampling(self.gl, sampling);
                }
                if unit > 0 {
                    self.gl.active_texture(glow::TEXTURE0);
                }
            }
        }
    }

    pub fn vertices(&mut self, buffers: Buffers, vertices: Vertices) {
        /// The count and type of an attribute's parts, and the bytes that they take.
        type Attribute = (i32, u32, usize);
        const UV: Attribute = (2, glow::UNSIGNED_SHORT, 4);
        const COLOR: Attribute = (4, glow::UNSIGNED_BYTE, 4);
        const POINT: Attribute = (2, glow::FLOAT, 8);

        if differs(&mut self.shadow.buffers, buffers) {
            buffers.bind(self.gl);
            self.shadow.vertices = None;
        }
        if !differs(&mut self.shadow.vertices, vertices) {
            return;
        }
        let (first, stride, attributes): (u32, usize, &[Attribute]) = match vertices {
            Vertices::Static => (0, VertexLayout::Static16.stride(), &[UV, COLOR, (3, glow::SHORT, 6)]),
            Vertices::Skinned => {
                (0, VertexLayout::Skinned20.stride(), &[UV, COLOR, (4, glow::SHORT, 8), (4, glow::BYTE, 4)])
            }
            Vertices::Frame(first) => {
                (first, size_of::<FrameVertex>(), &[POINT, COLOR, (3, glow::FLOAT, 12)])
            }
            Vertices::Corners => (0, POINT.2, &[POINT]),
        };
        let mut offset = first as usize * stride;
        for (location, &attribute @ (parts, kind, bytes)) in (0..).zip(attributes) {
            let normalized = attribute == COLOR;
            // SAFETY: see `Gl`; a buffer is bound, so the offset is not a pointer.
            unsafe {
                self.gl.vertex_attrib_pointer_f32(
                    location,
                    parts,
                    kind,
                    normalized,
                    stride as i32,
                    offset as i32,
                )
            };
            offset += bytes;
        }
        let before = self.shadow.attributes.replace(attributes.len());
        for location in 0..ATTRIBUTES.len() {
            let used = location < attributes.len();
            // SAFETY: see `Gl`.
            unsafe {
                match before {
                    Some(count) if (location < count) == used => {}
                    _ if used => self.gl.enable_vertex_attrib_array(location as u32),
                    _ => self.gl.disable_vertex_attrib_array(location as u32),
                }
            }
        }
    }

    pub fn triangles(&mut self, indices: Range<usize>) {
        if !indices.is_empty() {
            let (count, offset) = (indices.len() as i32, (indices.start * size_of::<u16>()) as i32);
            // SAFETY: see `Gl`.
            unsafe { self.gl.draw_elements(glow::TRIANGLES, count, glow::UNSIGNED_SHORT, offset) };
            self.stats.draws += 1;
            self.stats.triangles = self.stats.triangles.saturating_add(count as u32 / 3);
        }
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
