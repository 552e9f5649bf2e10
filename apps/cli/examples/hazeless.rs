//! The `grapnel` command with a backend that forgets haze, to show what a failure looks like.
//!
//! `cargo run --release --example hazeless -- conform --filter haze/ --report report`

use grapnel::hal::*;
use grapnel_soft::Soft;

struct Hazeless(Soft);

impl Backend for Hazeless {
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
        let mut list = list.clone();
        for command in &mut list.commands {
            if let Command::View(view) = command {
                view.haze = None;
            }
        }
        self.0.submit(&list)
    }

    fn finish(&mut self) -> Result<()> {
        self.0.finish()
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        self.0.read_back(screen, image)
    }
}

fn main() -> std::process::ExitCode {
    grapnel::main_with(&[Driver { name: "hazeless", open: || Ok(Box::new(Hazeless(Soft::new()))) }])
}
