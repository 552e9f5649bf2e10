//! The `grapnel` command with a backend that forgets haze, to show what a failure looks like.
//!
//! `cargo run --release --example hazeless -- conform --filter haze/ --report report`

use grapnel::conformance::inspect::{Line, Lister, Listing};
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

/// What `inspect` shows for this backend: a line for each view of the last frame.
fn list(capture: &Capture) -> Result<Listing> {
    let commands = capture.lists().next_back().map_or(&[][..], |list| &list.commands);
    let mut lines = Vec::new();
    for (index, command) in commands.iter().enumerate() {
        if let Command::View(view) = command {
            lines.push(Line::new(Some(index), "SET_VIEW", format!("{}, haze off", view.viewport)));
        }
    }
    Ok(Listing { lines })
}

fn main() -> std::process::ExitCode {
    let driver = Driver { name: "hazeless", open: || Ok(Box::new(Hazeless(Soft::new()))) };
    grapnel::main_with_listers(&[driver], &[Lister { backend: driver.name, list }])
}
