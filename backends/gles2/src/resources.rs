//! Meshes and textures in GL's memory.

use std::cell::Cell;

use glam::Vec2;
use glow::{HasContext, PixelUnpackData, TEXTURE_2D};
use grapnel_hal::lower::{Sampling, Uploaded};
use grapnel_hal::{Error, Filter, Mesh, Result, Size, Slots, Texture, TextureFormat, Wrap};

use crate::gl::Gl;

pub struct Resources {
    pub meshes: Slots<Mesh, Uploaded<Buffers>>,
    pub textures: Slots<Texture, GlTexture>,
    /// The frame's own geometry.
    pub frame: Buffers,
    /// One triangle that covers a viewport.
    pub cover: Buffers,
}

impl Resources {
    pub fn new(gl: &Gl) -> Result<Self> {
        let (frame, cover) = (Buffers::new(gl)?, Buffers::new(gl)?);
        let corners = [Vec2::ZERO, Vec2::X * 2.0, Vec2::Y * 2.0];
        cover.fill(gl, bytemuck::bytes_of(&corners), bytemuck::bytes_of(&[0u16, 1, 2]), glow::STATIC_DRAW)?;
        gl.check().map(|()| Self { meshes: Slots::default(), textures: Slots::default(), frame, cover })
    }
}

/// WebGL lets a buffer hold vertices or indices, never both.
#[derive(Clone, Copy)]
pub struct Buffers {
    pub vertices: glow::Buffer,
    pub indices: glow::Buffer,
}

impl Buffers {
    pub fn new(gl: &Gl) -> Result<Self> {
        // SAFETY: see `Gl`.
        let create = || unsafe { gl.create_buffer() }.map_err(Error::Device);
        Ok(Self { vertices: create()?, indices: create()? })
    }

    /// Gives them new storage, so that no frame in flight is waited for.
    pub fn fill(self, gl: &Gl, vertices: &[u8], indices: &[u8], usage: u32) -> Result<()> {
        // An offset into a buffer reaches GL as an `i32`, and a negative one would lie outside it.
        let needed = vertices.len().max(indices.len());
        if i32::try_from(needed).is_err() {
            return Err(Error::Exhausted {
                what: "room in a GL buffer",
                needed,
                available: i32::MAX as usize,
            });
        }
        // SAFETY: see `Gl`.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.vertices));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, vertices, usage);
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(self.indices));
            gl.buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, indices, usage);
        }
        Ok(())
    }

    pub fn delete(self, gl: &Gl) {
        // SAFETY: see `Gl`.
        [self.vertices, self.indices].into_iter().for_each(|buffer| unsafe { gl.delete_buffer(buffer) });
    }
}

pub struct GlTexture {
    pub name: glow::Texture,
    pub size: Size,
    has_mips: bool,
    /// What its parameters were last set for.
    pub sampling: Cell<Option<Sampling>>,
}

impl GlTexture {
    /// Makes a texture with no levels yet, and binds it.
    fn new(gl: &Gl, size: Size, has_mips: bool) -> Result<Self> {
        // SAFETY: see `Gl`.
        unsafe {
            let name = gl.create_texture().map_err(Error::Device)?;
            gl.bind_texture(TEXTURE_2D, Some(name));
            Ok(Self { name, size, has_mips, sampling: Cell::new(None) })
        }
    }

    /// A texture to draw into.
    pub fn blank(gl: &Gl, size: Size) -> Result<Self> {
        let texture = Self::new(gl, size, false)?;
        set_level(gl, 0, size, TextureFormat::Rgba8, None);
        // Sides that are not powers of two are legal only when clamped and without mips.
        texture.set_sampling(gl, Sampling::SMOOTH);
        Ok(texture)
    }

    pub fn upload(gl: &Gl, source: &Texture) -> Result<Self> {
        let texture = Self::new(gl, source.size, source.levels > 1 || !gl.has_max_level)?;
        for level in 0..source.levels {
            set_level(gl, level, source.size.mip(level), source.format, Some(source.level(level)));
        }
        let mut last = source.levels - 1;
        if gl.has_max_level {
            // SAFETY: see `Gl`.
            unsafe { gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MAX_LEVEL, last as i32) };
        } else {
            let mut image = source.format.decode(source.size.mip(last), source.level(last), source.colors());
            while image.size().area() > 1 {
                (image, last) = (image.halved(), last + 1);
                set_level(gl, last, image.size(), TextureFormat::Rgba8, Some(image.bytes()));
            }
        }
        Ok(texture)
    }

    /// Sets the parameters of this texture, which must be bound.
    pub fn set_sampling(&self, gl: &Gl, sampling: Sampling) {
        let (large, small) = match sampling.filter {
            Filter::Nearest => (glow::NEAREST, glow::NEAREST_MIPMAP_NEAREST),
            Filter::Bilinear => (glow::LINEAR, glow::LINEAR_MIPMAP_NEAREST),
            Filter::Trilinear => (glow::LINEAR, glow::LINEAR_MIPMAP_LINEAR),
        };
        let [u, v] =
            sampling.wrap.map(|wrap| if wrap == Wrap::Repeat { glow::REPEAT } else { glow::CLAMP_TO_EDGE });
        for (name, value) in [
            (glow::TEXTURE_MAG_FILTER, large),
            (glow::TEXTURE_MIN_FILTER, if self.has_mips { small } else { large }),
            (glow::TEXTURE_WRAP_S, u),
            (glow::TEXTURE_WRAP_T, v),
        ] {
            // SAFETY: see `Gl`.
            unsafe { gl.tex_parameter_i32(TEXTURE_2D, name, value as i32) };
        }
        self.sampling.set(Some(sampling));
    }

    pub fn delete(&self, gl: &Gl) {
        // SAFETY: see `Gl`.
        unsafe { gl.delete_texture(self.name) };
    }
}

fn set_level(gl: &Gl, level: u32, size: Size, format: TextureFormat, texels: Option<&[u8]>) {
    let (channels, packing) = match format {
        TextureFormat::Rgb565 => (glow::RGB, glow::UNSIGNED_SHORT_5_6_5),
        TextureFormat::Rgba5551 => (glow::RGBA, glow::UNSIGNED_SHORT_5_5_5_1),
        _ => (glow::RGBA, glow::UNSIGNED_BYTE),
    };
    let [level, stored, width, height] =
        [level, channels, size.width, size.height].map(|number| number as i32);
    let texels = PixelUnpackData::Slice(texels);
    // SAFETY: see `Gl`; `texels` is a whole level in one of the three formats that we declare.
    unsafe { gl.tex_image_2d(TEXTURE_2D, level, stored, width, height, 0, channels, packing, texels) };
}
