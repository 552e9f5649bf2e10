//! A backend with a planted fault.

use grapnel_hal::*;

/// A backend that changes each list before it draws it, to show what the suite and its reports make of a fault.
pub struct Altered<B> {
    /// What draws the changed lists.
    pub backend: B,
    /// Changes a copy of each list.
    pub alter: fn(&mut CommandList),
}

impl<B: Backend> Backend for Altered<B> {
    fn capabilities(&self) -> &Capabilities {
        self.backend.capabilities()
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.backend.create_mesh(id, mesh)
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        self.backend.destroy_mesh(id);
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.backend.create_texture(id, texture)
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.backend.destroy_texture(id);
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        let mut list = list.clone();
        (self.alter)(&mut list);
        self.backend.submit(&list)
    }

    fn finish(&mut self) -> Result<()> {
        self.backend.finish()
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        self.backend.read_back(screen, image)
    }
}
