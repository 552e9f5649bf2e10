//! Lowers a command list to wgpu: Vulkan, Metal, Direct3D 12 or a browser's WebGPU.
//!
//! # Design
//!
//! - [`grapnel_hal::lower`] reduces a list to calls and covers; `triangles.wgsl` and `cover.wgsl` draw them.
//! - Each screen is drawn into a texture of its own, so a window and a read-back show the same pixels.
//!   [`Wgpu::present`] scales those textures into a window.
//! - A frame is one buffer, written once: the frame's own vertices and indices, then a block of uniforms for each
//!   draw that differs from the one before, reached by dynamic offset.
//! - Pipelines are specialised with override constants and built on first use. A draw pays only for the
//!   texture, haze and cut-out that it has.
//! - A plain target is one render pass. Multisampling, post passes or a canvas move the quads to another.
//!
//! # Traps
//!
//! - An sRGB format encodes what is written and blends in linear light, and surfaces list one first. Every
//!   format here is plain `Unorm`.
//! - wgpu panics on errors unless it has a handler. Ours keeps the first, and the call in progress returns it;
//!   in a browser, a later call does. A lost device fails every call: open another and hand it to
//!   [`Device::replace_backend`](grapnel_hal::Device::replace_backend).
//! - Writes to a buffer come in fours of bytes, and rows copied out of a texture in 256s.
//! - There is no attribute of three shorts or three bytes, so the shader reads four and finds the bones and
//!   the weight in the last.
//! - A browser cannot wait for the GPU. There `finish` returns at once and `read_back` is an error.

#![forbid(unsafe_code)]

mod frame;
mod gpu;
mod pipelines;
mod resources;
mod screen;
mod window;

use grapnel_hal::lower::Uploaded;
use grapnel_hal::{
    Backend, Capabilities, ColorDepth, CommandList, Error, FrameStats, Image, Mesh, MeshId, Result, Screen,
    Texture, TextureId,
};
pub use wgpu::SurfaceTarget;

use crate::frame::FrameBuffer;
use crate::gpu::Gpu;
use crate::pipelines::Pipelines;
use crate::resources::{GpuMesh, GpuTexture, Resources};
use crate::screen::Screens;
use crate::window::Window;

/// Opens the fastest adapter without a window.
#[cfg(not(target_family = "wasm"))]
pub const DRIVER: grapnel_hal::Driver = grapnel_hal::Driver {
    name: "wgpu",
    open: || Ok(Box::new(grapnel_hal::Validated::new(pollster::block_on(Wgpu::open(None))?))),
};

/// The wgpu backend.
pub struct Wgpu {
    /// What `present` rounds each finished picture to, to show it as a device of that depth would.
    pub shown_depth: ColorDepth,
    capabilities: Capabilities,
    resources: Resources,
    screens: Screens,
    pipelines: Pipelines,
    buffer: FrameBuffer,
    /// Where picked triangles are gathered.
    indices: Vec<u16>,
    window: Option<Window>,
    gpu: Gpu,
}

impl Wgpu {
    /// Opens the fastest adapter that can show pictures in `window`, which may be a canvas.
    pub async fn open(window: Option<SurfaceTarget<'static>>) -> Result<Self> {
        let instance = gpu::instance()?;
        let surface =
            window.map(|window| instance.create_surface(window)).transpose().map_err(gpu::unavailable)?;
        let gpu = Gpu::open(&instance, surface.as_ref()).await?;
        let backend = Self {
            shown_depth: ColorDepth::Rgb8,
            capabilities: gpu.capabilities(),
            resources: Resources::default(),
            screens: Screens::default(),
            pipelines: Pipelines::new(&gpu),
            buffer: FrameBuffer::new(&gpu, 1 << 16),
            indices: Vec::new(),
            window: surface.map(|surface| Window::new(&gpu, surface)).transpose()?,
            gpu,
        };
        backend.gpu.check().map_err(gpu::unavailable)?;
        Ok(backend)
    }

    /// [`Self::open`] for a program that can wait.
    #[cfg(not(target_family = "wasm"))]
    pub fn in_window(window: impl Into<SurfaceTarget<'static>>) -> Result<Self> {
        pollster::block_on(Self::open(Some(window.into())))
    }

    /// Whether the adapter is a program running on the CPU.
    pub fn is_software(&self) -> bool {
        gpu::is_software(&self.gpu.adapter)
    }
}

impl Backend for Wgpu {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        let mesh = Uploaded::new(mesh, GpuMesh::new(&self.gpu, mesh));
        self.gpu.check().map(|()| drop(self.resources.meshes.insert(id, mesh)))
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        self.resources.meshes.remove(id);
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        let texture = GpuTexture::upload(&self.gpu, texture);
        self.gpu.check().map(|()| drop(self.resources.textures.insert(id, texture)))
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.resources.textures.remove(id);
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        self.gpu.check()?;
        let stats = self.draw(list)?;
        // A texture that could not be allocated would fail every later frame too.
        self.gpu.check().map(|()| stats).inspect_err(|_| {
            list.passes().for_each(|pass| self.screens.forget(pass.target.screen));
        })
    }

    fn finish(&mut self) -> Result<()> {
        self.gpu.wait()
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        if cfg!(target_family = "wasm") {
            return Err(Error::Device("a browser cannot wait for a picture; read the canvas instead".into()));
        }
        self.screens.read_back(&self.gpu, screen, image)
    }
}

#[cfg(test)]
mod tests;
