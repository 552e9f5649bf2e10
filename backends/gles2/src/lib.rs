//! Lowers a command list to OpenGL ES 2.0 and GLSL ES 1.00, which is also WebGL 1.
//!
//! [`DRIVER`] and [`Window`] make their own contexts with EGL. Any other shell makes one current and hands it
//! to [`Gles2::new`].
//!
//! # Design
//!
//! - [`grapnel_hal::lower`] reduces a list to calls and covers, and each has its pair of shaders.
//! - Each screen is drawn into a texture, upside down as GL sees it. Its first row is then the top one, so
//!   rectangles, texture coordinates, the fill rule and read-backs all follow the list's conventions, and only
//!   [`Gles2::present`] turns the picture over.
//! - Programs are specialised by `#define` and linked on first use. A draw pays only for the texture, haze and
//!   cut-out that it has; `discard` alone would turn off a PowerVR's hidden-surface removal.
//! - GL's state and each program's uniforms are shadowed, so only changes reach the driver. A frame's
//!   vertices and its indices are one upload each.
//! - The post passes find their taps in the vertex shader, because an SGX535 stalls on any read whose
//!   coordinates are not a plain varying.
//! - What a context has beyond ES 2.0 shows in [`Capabilities`]: 24-bit depth, short mip chains (and with them
//!   16-bit textures), and on ES 3.0 or WebGL 2, multisampling.
//!
//! # Traps
//!
//! - A texture whose mip chain stops short of 1 × 1 samples as black, unless the context can set a last level.
//! - Filter and wrap belong to the texture, not to the draw.
//! - There is no base vertex, so each piece of per-frame geometry points the attributes again.
//! - Only 128 uniform vectors are promised, which bounds the bones.
//! - Dithering starts switched on, and clip-space depth runs from −W.
//! - Attributes that are not on four-byte boundaries are copied by the driver at every draw, so bones and
//!   weight ride in the fourth parts of position and normal.
//! - Asking WebGL for errors stalls the page, so there a frame is not checked. The shell listens for
//!   `webglcontextlost` and calls [`Device::replace_backend`](grapnel_hal::Device::replace_backend).

mod debug_groups;
#[cfg(all(feature = "egl", not(any(target_family = "wasm", target_vendor = "apple"))))]
mod egl;
#[cfg(all(feature = "egl", any(target_family = "wasm", target_vendor = "apple")))]
#[path = "no_egl.rs"]
mod egl;
mod frame;
mod gl;
mod programs;
mod resources;
mod screen;
mod state;
#[cfg(feature = "egl")]
mod window;

pub use glow;
use glow::HasContext;
use grapnel_hal::lower::{Picture, Uploaded};
use grapnel_hal::*;

use crate::gl::Gl;
use crate::programs::Programs;
use crate::resources::{Buffers, GlTexture, Resources};
use crate::screen::Screens;
#[cfg(feature = "egl")]
pub use crate::window::{DRIVER, Window};

/// The OpenGL ES 2.0 backend. Its GL objects last as long as their context.
pub struct Gles2 {
    /// What `present` rounds each finished picture to, to show it as a device of that depth would.
    pub shown_depth: ColorDepth,
    renderer: Validated<Renderer>,
}

/// The backend inside [`Gles2`], which passes lengths and ranges to GL as it gets them.
struct Renderer {
    capabilities: Capabilities,
    resources: Resources,
    screens: Screens,
    programs: Programs,
    /// Where picked triangles are gathered.
    indices: Vec<u16>,
    /// Where a label is put into words.
    label: String,
    gl: Gl,
}

impl Gles2 {
    /// Takes charge of a context. Between calls, other code may change its bindings and nothing else.
    ///
    /// # Safety
    ///
    /// `context` must be OpenGL ES or WebGL, and current on this thread now and during every later call.
    pub unsafe fn new(context: glow::Context) -> Result<Self> {
        // SAFETY: the caller's promise.
        Self::with(unsafe { Gl::new(context) })
    }

    /// [`Self::new`] from a function that finds GL's entry points. This one can also reach
    /// `EXT_discard_framebuffer`, which spares a tiled GPU from storing depth.
    ///
    /// # Safety
    ///
    /// As for [`Self::new`], and `find` must return the named function or null.
    #[cfg(not(target_family = "wasm"))]
    pub unsafe fn load(find: impl FnMut(&std::ffi::CStr) -> *const std::ffi::c_void) -> Result<Self> {
        // SAFETY: the caller's promise.
        Self::with(unsafe { Gl::load(find) })
    }

    fn with(gl: Gl) -> Result<Self> {
        let unavailable = |error: Error| Error::Unavailable(error.to_string());
        let capabilities = gl.capabilities().map_err(unavailable)?;
        let resources = Resources::new(&gl).map_err(unavailable)?;
        let programs = Programs::new(capabilities.limits.bones);
        let renderer = Renderer {
            capabilities,
            resources,
            screens: Screens::default(),
            programs,
            indices: Vec::new(),
            label: String::new(),
            gl,
        };
        Ok(Self { shown_depth: ColorDepth::Rgb8, renderer: Validated::new(renderer) })
    }

    /// Draws screens into a framebuffer of `size` pixels, and black around them. `None` is the context's own.
    /// Showing it is left to the caller.
    pub fn present(
        &mut self,
        framebuffer: Option<glow::Framebuffer>,
        size: Size,
        placements: &[Placement],
    ) -> Result<()> {
        self.renderer.inner_mut().present(framebuffer, size, placements, self.shown_depth)
    }
}

impl Backend for Gles2 {
    forward_backend!(self => self.renderer);
}

impl Backend for Renderer {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.gl.activate()?;
        let buffers = Buffers::new(&self.gl)?;
        let filled = buffers.fill(&self.gl, &mesh.vertices, &mesh.indices, glow::STATIC_DRAW);
        self.resources.meshes.insert(id, Uploaded::new(mesh, buffers));
        filled.and_then(|()| self.gl.check()).inspect_err(|_| self.destroy_mesh(id))
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        if let (Some(mesh), Ok(())) = (self.resources.meshes.remove(id), self.gl.activate()) {
            mesh.data.delete(&self.gl);
        }
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.gl.activate()?;
        self.resources.textures.insert(id, GlTexture::upload(&self.gl, texture)?);
        self.gl.check().inspect_err(|_| self.destroy_texture(id))
    }

    fn destroy_texture(&mut self, id: TextureId) {
        if let (Some(texture), Ok(())) = (self.resources.textures.remove(id), self.gl.activate()) {
            texture.delete(&self.gl);
        }
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        self.gl.activate()?;
        let stats = self.draw(list)?;
        self.gl.check_frame().map(|()| stats)
    }

    fn finish(&mut self) -> Result<()> {
        self.gl.activate()?;
        // SAFETY: see `Gl`.
        unsafe { self.gl.finish() };
        self.gl.check()
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        self.gl.activate()?;
        self.screens.get(screen)?[Picture::Finished].read(&self.gl, image);
        self.gl.check()
    }
}
