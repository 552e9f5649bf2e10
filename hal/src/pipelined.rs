//! The bookkeeping for a GPU that reads the program's own memory while the next frame is being built.

use alloc::vec::Vec;
use core::ops::Deref;

use crate::*;

/// What is particular to such a GPU. [`Pipelined`] makes a [`Backend`] of it.
///
/// Each frame is one call to [`Self::lower`], [`Self::wait`] for the frame before if there is one, and then
/// [`Self::start`]. So memory that is written for each frame needs two copies, which change places in `start`.
pub trait Gpu: Sized {
    /// A mesh, where the GPU can read it.
    type Mesh;
    /// A texture, where the GPU can read it.
    type Texture;

    /// As [`Backend::capabilities`].
    fn capabilities(&self) -> &Capabilities;

    /// Lets the GPU read a mesh. To read it in place, keep a clone: that shares its bytes.
    fn place_mesh(&mut self, mesh: &Mesh) -> Result<Self::Mesh>;

    /// Takes back a mesh that no frame is reading, if dropping it is not enough.
    fn free_mesh(&mut self, _: Self::Mesh) {}

    /// Lets the GPU read a texture.
    fn place_texture(&mut self, texture: &Texture) -> Result<Self::Texture>;

    /// Takes back a texture that no frame is reading, if dropping it is not enough.
    fn free_texture(&mut self, _: Self::Texture) {}

    /// Writes the commands for a list with at least one target. The GPU may still be drawing the frame before.
    fn lower(&mut self, list: &CommandList, residents: &Residents<Self>) -> Result<FrameStats>;

    /// Has the GPU draw what was last lowered. The frame before is done.
    fn start(&mut self) -> Result<()>;

    /// Waits for the frame that was last started.
    fn wait(&mut self) -> Result<()>;

    /// As [`Backend::read_back`], with the GPU idle.
    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()>;
}

/// All that a list may name, as a [`Gpu`] placed it.
pub struct Residents<G: Gpu> {
    /// The live meshes.
    pub meshes: Slots<Mesh, G::Mesh>,
    /// The live textures.
    pub textures: Slots<Texture, G::Texture>,
    /// `None` only while it is being dropped.
    white: Option<G::Texture>,
}

impl<G: Gpu> Residents<G> {
    /// A material's texture, or a white one if it has none.
    pub fn texture(&self, id: Option<TextureId>) -> &G::Texture {
        id.map(|id| &self.textures[id]).or(self.white.as_ref()).expect("a white texture")
    }
}

/// A [`Gpu`] as a [`Backend`]. It keeps what is destroyed until the frame that reads it is done, and when it is
/// dropped it waits and frees everything.
///
/// Every call is [`Validated`]. It dereferences to the `Gpu`, but never mutably, so no other code can drive that:
///
/// ```compile_fail,E0596
/// # use grapnel_hal::*;
/// fn start_again<G: Gpu>(backend: &mut Pipelined<G>) -> Result<()> {
///     backend.start()
/// }
/// ```
pub struct Pipelined<G: Gpu>(Validated<Pipeline<G>>);

/// The backend inside [`Pipelined`], which trusts its caller.
struct Pipeline<G: Gpu> {
    residents: Residents<G>,
    retired_meshes: Vec<G::Mesh>,
    retired_textures: Vec<G::Texture>,
    drawing: bool,
    gpu: G,
}

impl<G: Gpu> Pipelined<G> {
    /// Takes charge of an idle GPU.
    pub fn new(mut gpu: G) -> Result<Self> {
        let white = Image::new(Size::new(Texture::MIN_SIDE, Texture::MIN_SIDE), Color::WHITE);
        let white = Texture::encode(TextureFormat::Rgba8, &[white]).expect("a valid size");
        let white = Some(gpu.place_texture(&white)?);
        let residents = Residents { meshes: Slots::default(), textures: Slots::default(), white };
        let pipeline = Pipeline {
            residents,
            retired_meshes: Vec::new(),
            retired_textures: Vec::new(),
            drawing: false,
            gpu,
        };
        Ok(Self(Validated::new(pipeline)))
    }
}

impl<G: Gpu> Backend for Pipelined<G> {
    forward_backend!(self => self.0);
}

impl<G: Gpu> Pipeline<G> {
    /// Frees what was destroyed, unless a frame may be reading it.
    fn sweep(&mut self) {
        if !self.drawing {
            self.retired_meshes.drain(..).for_each(|mesh| self.gpu.free_mesh(mesh));
            self.retired_textures.drain(..).for_each(|texture| self.gpu.free_texture(texture));
        }
    }
}

impl<G: Gpu> Backend for Pipeline<G> {
    fn capabilities(&self) -> &Capabilities {
        self.gpu.capabilities()
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.residents.meshes.insert(id, self.gpu.place_mesh(mesh)?);
        Ok(())
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        self.retired_meshes.extend(self.residents.meshes.remove(id));
        self.sweep();
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.residents.textures.insert(id, self.gpu.place_texture(texture)?);
        Ok(())
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.retired_textures.extend(self.residents.textures.remove(id));
        self.sweep();
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        if list.commands.is_empty() {
            return Ok(FrameStats::default());
        }
        let stats = self.gpu.lower(list, &self.residents)?;
        self.finish()?;
        self.gpu.start()?;
        self.drawing = true;
        Ok(stats)
    }

    fn finish(&mut self) -> Result<()> {
        let drawn = if core::mem::take(&mut self.drawing) { self.gpu.wait() } else { Ok(()) };
        self.sweep();
        drawn
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        self.gpu.read_back(screen, image)
    }
}

impl<G: Gpu> Drop for Pipeline<G> {
    fn drop(&mut self) {
        let Residents { meshes, textures, white } = &mut self.residents;
        self.retired_meshes.extend(meshes.drain());
        self.retired_textures.extend(textures.drain().chain(white.take()));
        // The GPU must not outlive the memory that it reads; there is nobody left to tell of an error.
        _ = self.finish();
    }
}

impl<G: Gpu> Deref for Pipelined<G> {
    type Target = G;

    fn deref(&self) -> &G {
        &self.0.inner().gpu
    }
}
