//! The framebuffers that each screen is drawn into.

use std::ops::Index;

use glow::{COLOR_ATTACHMENT0, COLOR_BUFFER_BIT, FRAMEBUFFER, HasContext, NEAREST, RENDERBUFFER, TEXTURE_2D};
use grapnel_hal::lower::{Extents, Picture};
use grapnel_hal::{Error, Image, Pass, Result, Screen, Size, Target};

use crate::gl::Gl;
use crate::resources::GlTexture;

/// A framebuffer and its attachments. Making one, from the format and attachment point of each of its
/// renderbuffers, leaves it bound.
pub struct Surface {
    pub framebuffer: glow::Framebuffer,
    pub size: Size,
    /// Its colour, unless that is multisampled.
    texture: Option<GlTexture>,
    renderbuffers: Vec<glow::Renderbuffer>,
}

impl Surface {
    pub fn new(gl: &Gl, size: Size, multisampled: bool, renderbuffers: &[(u32, u32)]) -> Result<Self> {
        // SAFETY: see `Gl`.
        let framebuffer = unsafe { gl.create_framebuffer() }.map_err(Error::Device)?;
        let mut surface = Self { framebuffer, size, texture: None, renderbuffers: Vec::new() };
        surface.attach(gl, multisampled, renderbuffers).inspect_err(|_| surface.delete(gl))?;
        Ok(surface)
    }

    fn attach(&mut self, gl: &Gl, multisampled: bool, renderbuffers: &[(u32, u32)]) -> Result<()> {
        let (width, height) = (self.size.width as i32, self.size.height as i32);
        // SAFETY: see `Gl`; `Validated` lets a multisampled target through only on ES 3.0.
        let status = unsafe {
            gl.bind_framebuffer(FRAMEBUFFER, Some(self.framebuffer));
            if !multisampled {
                let name = self.texture.insert(GlTexture::blank(gl, self.size)?).name;
                gl.framebuffer_texture_2d(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, Some(name), 0);
            }
            for &(format, attachment) in renderbuffers {
                let renderbuffer = gl.create_renderbuffer().map_err(Error::Device)?;
                self.renderbuffers.push(renderbuffer);
                gl.bind_renderbuffer(RENDERBUFFER, Some(renderbuffer));
                if multisampled {
                    let samples = Target::SAMPLES.len() as i32;
                    gl.renderbuffer_storage_multisample(RENDERBUFFER, samples, format, width, height);
                } else {
                    gl.renderbuffer_storage(RENDERBUFFER, format, width, height);
                }
                gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, Some(renderbuffer));
            }
            gl.check_framebuffer_status(FRAMEBUFFER)
        };
        gl.check()?;
        let refused =
            || format!("the GL driver cannot draw into {} pixels (status {status:#06x})", self.size);
        if status == glow::FRAMEBUFFER_COMPLETE { Ok(()) } else { Err(Error::Device(refused())) }
    }

    pub fn texture(&self) -> &GlTexture {
        self.texture.as_ref().expect("samples are resolved, never read")
    }

    /// Averages the samples of this surface, which is bound, into `to`.
    pub fn resolve(&self, gl: &Gl, to: &Self) {
        let (width, height) = (self.size.width as i32, self.size.height as i32);
        // SAFETY: see `Gl`.
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(to.framebuffer));
            gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, COLOR_BUFFER_BIT, NEAREST);
            gl.invalidate_framebuffer(glow::READ_FRAMEBUFFER, &[COLOR_ATTACHMENT0, gl.depth.1]);
        }
    }

    pub fn read(&self, gl: &Gl, image: &mut Image) {
        let Size { width, height } = image.size();
        let pixels = glow::PixelPackData::Slice(Some(image.bytes_mut()));
        // SAFETY: see `Gl`; the rectangle is the size of `pixels`.
        unsafe {
            gl.bind_framebuffer(FRAMEBUFFER, Some(self.framebuffer));
            gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
        }
    }

    pub fn delete(&self, gl: &Gl) {
        // SAFETY: see `Gl`.
        unsafe {
            gl.delete_framebuffer(self.framebuffer);
            self.renderbuffers.iter().for_each(|&renderbuffer| gl.delete_renderbuffer(renderbuffer));
        }
        if let Some(texture) = &self.texture {
            texture.delete(gl);
        }
    }
}

/// The pictures that a screen has needed so far.
pub struct Pictures {
    pub extents: Extents,
    pictures: [Option<Surface>; Picture::ALL.len()],
    /// What the views draw on, if they are multisampled.
    pub samples: Option<Surface>,
}

impl Index<Picture> for Pictures {
    type Output = Surface;

    fn index(&self, picture: Picture) -> &Surface {
        self.pictures[picture as usize].as_ref().expect("a picture that was prepared")
    }
}

#[derive(Default)]
pub struct Screens([Option<Pictures>; Screen::ALL.len()]);

impl Screens {
    pub fn get(&self, screen: Screen) -> Result<&Pictures> {
        let screen = self.0[screen as usize].as_ref();
        let drawn = screen.filter(|screen| screen.pictures[Picture::Finished as usize].is_some());
        drawn.ok_or_else(|| Error::Device("the screen has no picture".into()))
    }

    /// Makes the surfaces that `pass` needs and its screen lacks.
    pub fn prepare(&mut self, gl: &Gl, pass: Pass<'_>) -> Result<()> {
        let (slot, extents) = (&mut self.0[pass.target.screen as usize], pass.extents());
        if let Some(old) = slot.take_if(|old| old.extents != extents) {
            old.pictures.iter().chain([&old.samples]).flatten().for_each(|surface| surface.delete(gl));
        }
        let screen = slot.get_or_insert(Pictures { extents, pictures: Default::default(), samples: None });
        for picture in pass.covers().map(|cover| cover.writes).chain([pass.first_picture()]) {
            // Views are drawn into the first surface in the chain, so with multisampling no other needs depth.
            let takes_views =
                matches!(picture, Picture::Finished | Picture::Unfiltered) && !extents.multisample;
            let depth = takes_views.then_some(gl.depth);
            if let none @ None = &mut screen.pictures[picture as usize] {
                *none = Some(Surface::new(gl, extents.size(picture), false, depth.as_slice())?);
            }
        }
        if extents.multisample && screen.samples.is_none() {
            let renderbuffers = [(glow::RGBA8, COLOR_ATTACHMENT0), gl.depth];
            screen.samples = Some(Surface::new(gl, extents.drawn, true, &renderbuffers)?);
        }
        Ok(())
    }
}
