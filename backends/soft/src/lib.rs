//! The software reference renderer.

mod plain;
pub mod triangle;

use std::num::NonZeroUsize;

use grapnel_hal::*;

/// The reference, by name.
pub const DRIVER: Driver = Driver { name: "soft", open: || Ok(Box::new(Soft::new())) };

/// Draws command lists on the CPU.
pub struct Soft(plain::Plain);

impl Soft {
    /// The reference with every feature, at full precision.
    pub fn new() -> Self {
        Self::like(&Capabilities::full(""))
    }

    /// The reference with another backend's features, limits and precision.
    pub fn like(other: &Capabilities) -> Self {
        let Capabilities { features, limits, precision, .. } = *other;
        Self(plain::Plain::new(Capabilities { features, limits, precision, ..Capabilities::core("CPU") }))
    }

    /// Draws on at most this many threads.
    pub fn with_threads(self, _threads: NonZeroUsize) -> Self {
        self
    }

    /// A screen's finished picture, without a copy. It is empty until the screen is drawn.
    pub fn picture(&self, screen: Screen) -> &Image {
        &self.0.screens[screen as usize]
    }
}

impl Default for Soft {
    fn default() -> Self {
        Self::new()
    }
}

impl Backend for Soft {
    fn capabilities(&self) -> &Capabilities {
        self.0.capabilities()
    }
    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.0.create_mesh(id, mesh)
    }
    fn destroy_mesh(&mut self, id: MeshId) {
        self.0.destroy_mesh(id);
    }
    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.0.create_texture(id, texture)
    }
    fn destroy_texture(&mut self, id: TextureId) {
        self.0.destroy_texture(id);
    }
    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        self.0.submit(list)
    }
    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        self.0.read_back(screen, image)
    }
}
