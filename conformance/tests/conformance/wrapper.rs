//! The reference, with a fault wrapped around it.

use grapnel_conformance::{Evidence, Run, Suite, Verdict};
use grapnel_hal::*;
use grapnel_soft::Soft;

#[derive(Clone, Copy)]
pub enum Fault {
    /// Changes each list, or refuses it.
    List(fn(&mut CommandList) -> Result<()>),
    Target(fn(&mut Target)),
    View(fn(&mut View)),
    Material(fn(&mut Material)),
    Post(fn(&mut Post)),
    Vertex(fn(&mut Vertex)),
    /// Changes each texture's levels.
    Levels(fn(&mut Vec<Image>)),
    /// Changes each picture that is read back.
    Picture(fn(&mut Image)),
    /// Draws with other capabilities than it declares.
    Precision(fn(&mut Precision)),
    /// Ignores updates to textures.
    StaleTexture,
    /// Ignores updates to meshes.
    StaleMesh,
    /// Draws only when asked for the picture, with whatever the resources have become.
    LateDraw,
}

pub const NO_HAZE: Fault = Fault::View(|view| view.haze = None);

struct Faulty {
    soft: Soft,
    declared: Capabilities,
    fault: Fault,
    late: CommandList,
}

pub fn faulty(declared: &Capabilities, fault: Fault) -> Box<dyn Backend> {
    let mut actual = declared.clone();
    if let Fault::Precision(change) = fault {
        change(&mut actual.precision);
    }
    Box::new(Faulty {
        soft: Soft::like(&actual),
        declared: declared.clone(),
        fault,
        late: CommandList::default(),
    })
}

pub fn full() -> Capabilities {
    Capabilities::full("faulty")
}

/// Runs a suite on a backend with every feature and one fault.
pub fn run(suite: &Suite, fault: Fault) -> Run {
    suite.run_with("faulty", || Ok(faulty(&full(), fault)), &mut |_, _: &Verdict, _: &Evidence| {})
}

pub fn only(names: &[&str]) -> Suite {
    let mut suite = Suite::standard();
    suite.cases.retain(|case| names.contains(&case.name.as_str()));
    assert_eq!(suite.cases.len(), names.len(), "{names:?} are not all cases");
    suite
}

impl Backend for Faulty {
    fn capabilities(&self) -> &Capabilities {
        &self.declared
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        let Fault::Vertex(change) = self.fault else { return self.soft.create_mesh(id, mesh) };
        let (mut vertices, indices) = mesh.decode();
        vertices.iter_mut().for_each(change);
        self.soft.create_mesh(
            id,
            &Mesh::encode(mesh.layout, &vertices, &indices, mesh.position_scale, mesh.uv_scale).unwrap(),
        )
    }

    fn update_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        if matches!(self.fault, Fault::StaleMesh) { Ok(()) } else { self.soft.update_mesh(id, mesh) }
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        self.soft.destroy_mesh(id);
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        let Fault::Levels(change) = self.fault else { return self.soft.create_texture(id, texture) };
        let mut levels = texture.decode();
        change(&mut levels);
        self.soft.create_texture(id, &Texture::encode(TextureFormat::Rgba8, &levels).unwrap())
    }

    fn update_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        if matches!(self.fault, Fault::StaleTexture) { Ok(()) } else { self.soft.update_texture(id, texture) }
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.soft.destroy_texture(id);
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        let mut list = list.clone();
        for command in &mut list.commands {
            match (self.fault, command) {
                (Fault::Target(change), Command::Target(target)) => change(target),
                (Fault::View(change), Command::View(view)) => change(view),
                (Fault::Post(change), Command::Post(post)) => change(post),
                (Fault::Material(change), command) => command.material_mut().into_iter().for_each(change),
                _ => {}
            }
        }
        match self.fault {
            Fault::List(change) => change(&mut list)?,
            Fault::LateDraw => self.late.clone_from(&list),
            _ => {}
        }
        self.soft.submit(&list)
    }

    fn finish(&mut self) -> Result<()> {
        if matches!(self.fault, Fault::LateDraw) {
            self.soft.submit(&self.late)?;
        }
        self.soft.finish()
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        self.soft.read_back(screen, image)?;
        if let Fault::Picture(change) = self.fault {
            change(image);
        }
        Ok(())
    }
}
