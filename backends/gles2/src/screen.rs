//! The framebuffers that each screen is drawn into.

use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER, HasContext, RENDERBUFFER};
use grapnel_hal::{Error, Image, Pass, Post, Result, Screen, Size, Target};

use crate::gl::Gl;
use crate::resources::GlTexture;

/// A framebuffer and its attachments. Making one leaves it bound.
pub struct Surface {
    pub framebuffer: glow::Framebuffer,
    pub size: Size,
    /// Its colour, unless that is multisampled.
    texture: Option<GlTexture>,
    renderbuffers: Vec<glow::Renderbuffer>,
}

impl Surface {
    fn flat(gl: &Gl, size: Size) -> Result<Self> {
        Self::new(gl, size, false, &[])
    }

    pub fn with_depth(gl: &Gl, size: Size) -> Result<Self> {
        Self::new(gl, size, false, &[gl.depth])
    }

    fn multisampled(gl: &Gl, size: Size) -> Result<Self> {
        Self::new(gl, size, true, &[(glow::RGBA8, COLOR_ATTACHMENT0), gl.depth])
    }

    fn new(gl: &Gl, size: Size, multisampled: bool, renderbuffers: &[(u32, u32)]) -> Result<Self> {
        // SAFETY: see `Gl`.
        let framebuffer = unsafe { gl.create_framebuffer() }.map_err(Error::Device)?;
        let mut surface = Self { framebuffer, size, texture: None, renderbuffers: Vec::new() };
        match surface.attach(gl, multisampled, renderbuffers) {
            Ok(()) => Ok(surface),
            Err(error) => {
                surface.delete(gl);
                Err(error)
            }
        }
    }

    fn attach(&mut self, gl: &Gl, multisampled: bool, renderbuffers: &[(u32, u32)]) -> Result<()> {
        let (width, height) = (self.size.width as i32, self.size.height as i32);
        // SAFETY: see `Gl`; `Device` lets a multisampled target through only on ES 3.0.
        let status = unsafe {
            gl.bind_framebuffer(FRAMEBUFFER, Some(self.framebuffer));
            if !multisampled {
                let texture = self.texture.insert(GlTexture::blank(gl, self.size)?);
                gl.framebuffer_texture_2d(
                    FRAMEBUFFER,
                    COLOR_ATTACHMENT0,
                    glow::TEXTURE_2D,
                    Some(texture.name),
                    0,
                );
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
        if status == glow::FRAMEBUFFER_COMPLETE {
            Ok(())
        } else {
            Err(Error::Device(format!(
                "the GL driver cannot draw into {} pixels (status {status:#06x})",
                self.size
            )))
        }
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
            gl.blit_framebuffer(
                0,
                0,
                width,
                height,
                0,
                0,
                width,
                height,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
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

    pub fn delete(self, gl: &Gl) {
        // SAFETY: see `Gl`.
        unsafe {
            gl.delete_framebuffer(self.framebuffer);
            self.renderbuffers.into_iter().for_each(|renderbuffer| gl.delete_renderbuffer(renderbuffer));
        }
        self.texture.into_iter().for_each(|texture| texture.delete(gl));
    }
}

/// A screen's picture, and what drawing it takes.
pub struct Canvas {
    pub picture: Surface,
    pub multisampled: Option<Surface>,
    /// The picture before its post passes.
    pub unfiltered: Option<Surface>,
    pub glow: Option<Surface>,
    pub rays: Option<Surface>,
    multisample: bool,
}

#[derive(Default)]
pub struct Screens([Option<Canvas>; Screen::ALL.len()]);

impl Screens {
    pub fn get(&self, screen: Screen) -> Result<&Canvas> {
        self.0[screen as usize].as_ref().ok_or_else(|| Error::Device("the screen has no picture".into()))
    }

    /// Makes the surfaces that `pass` needs and its screen lacks.
    pub fn prepare(&mut self, gl: &Gl, pass: Pass<'_>) -> Result<()> {
        let Target { screen, size, multisample, .. } = *pass.target;
        let slot = &mut self.0[screen as usize];
        if let Some(old) =
            slot.take_if(|canvas| (canvas.picture.size, canvas.multisample) != (size, multisample))
        {
            let surfaces = [Some(old.picture), old.multisampled, old.unfiltered, old.glow, old.rays];
            surfaces.into_iter().flatten().for_each(|surface| surface.delete(gl));
        }
        // Views are drawn into the first surface in the chain, so with multisampling no other needs depth.
        let whole: fn(&Gl, Size) -> Result<Surface> =
            if multisample { Surface::flat } else { Surface::with_depth };
        let canvas = match slot {
            Some(canvas) => canvas,
            None => {
                let picture = whole(gl, size)?;
                slot.insert(Canvas {
                    picture,
                    multisampled: None,
                    unfiltered: None,
                    glow: None,
                    rays: None,
                    multisample,
                })
            }
        };
        let glows = pass.post.is_some_and(Post::needs_glow);
        for (needed, surface, make, size) in [
            (pass.post.is_some(), &mut canvas.unfiltered, whole, size),
            (multisample, &mut canvas.multisampled, Surface::multisampled, size),
            (glows, &mut canvas.glow, Surface::flat, Post::small_size(size)),
            (glows, &mut canvas.rays, Surface::flat, Post::small_size(size)),
        ] {
            if needed && surface.is_none() {
                *surface = Some(make(gl, size)?);
            }
        }
        Ok(())
    }
}
