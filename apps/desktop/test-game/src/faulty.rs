//! A backend with a planted fault. `FAULT` says what it does at a view that has haze: `forget`, `crash` or `hang`.

use grapnel_desktop::hal::*;
use grapnel_soft::Soft;

pub const DRIVER: Driver = Driver { name: "faulty", open: || Ok(Box::new(Faulty(Soft::new()))) };

struct Faulty(Soft);

impl Backend for Faulty {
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
        // The game itself must go on, so only the suite's small frames meet the fault.
        let is_a_case = list.passes().all(|pass| pass.target.size.width < 480);
        let mut list = list.clone();
        for command in &mut list.commands {
            if let Command::View(view) = command
                && is_a_case
                && view.haze.take().is_some()
            {
                match std::env::var("FAULT").as_deref() {
                    Ok("crash") => std::process::exit(9),
                    Ok("hang") => std::thread::sleep(std::time::Duration::MAX),
                    _ => {}
                }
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
