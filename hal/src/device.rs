//! The layer between programs and backends: handles, validation and format conversion.

use alloc::{collections::BTreeSet, vec::Vec};

use crate::validate::validate;
use crate::*;

/// A backend behind validation. `&mut Device<B>` coerces to `&mut Device`, which portable code takes.
pub struct Device<B: ?Sized = dyn Backend> {
    resources: Resources,
    screens: [Option<Size>; Screen::ALL.len()],
    backend: B,
}

/// The live resources as their creator gave them.
#[derive(Default)]
pub(crate) struct Resources {
    /// Each with the number of bones that it needs.
    pub meshes: Table<Mesh, (Mesh, u32)>,
    pub textures: Table<Texture, Texture>,
}

/// Live values, and the handles to give out next.
pub(crate) struct Table<R, T> {
    pub live: Slots<R, T>,
    free: Vec<Handle<R>>,
    slots: usize,
}

impl<R, T> Default for Table<R, T> {
    fn default() -> Self {
        Self { live: Slots::default(), free: Vec::new(), slots: 0 }
    }
}

impl<R, T> Table<R, T> {
    fn reserve(&mut self) -> Handle<R> {
        self.free.pop().unwrap_or_else(|| {
            self.slots += 1;
            Handle::first(self.slots - 1)
        })
    }

    fn release(&mut self, id: Handle<R>) {
        self.live.remove(id);
        self.free.push(id.successor());
    }

    /// Keeps `value` under `id` if the backend took it, and otherwise frees the handle.
    fn settle(&mut self, id: Handle<R>, value: T, taken: Result<()>) -> Result<Handle<R>> {
        match taken {
            Ok(()) => drop(self.live.insert(id, value)),
            Err(_) => self.release(id),
        }
        taken.map(|()| id)
    }

    fn expect_live(&self, id: Handle<R>, call: &'static str, kind: &'static str) -> Result<()> {
        self.live.get(id).map(drop).ok_or(Error::Call { call, rule: Rule::DeadHandle(kind) })
    }
}

impl<B: Backend> Device<B> {
    /// Takes charge of a backend that holds no resources.
    pub fn new(backend: B) -> Self {
        Self { resources: Resources::default(), screens: Default::default(), backend }
    }

    /// Gives the backend back.
    pub fn into_backend(self) -> B {
        self.backend
    }

    /// Moves to a fresh backend with the same capabilities, as after a lost context. Handles stay valid, and
    /// every screen is blank.
    pub fn replace_backend(&mut self, mut backend: B) -> Result<()> {
        for (id, (mesh, _)) in self.resources.meshes.live.iter() {
            let (_, native) =
                prepare_mesh(mesh, backend.capabilities()).map_err(Rule::in_call("create_mesh"))?;
            backend.create_mesh(id, native.as_ref().unwrap_or(mesh))?;
        }
        for (id, texture) in self.resources.textures.live.iter() {
            let native =
                prepare_texture(texture, backend.capabilities()).map_err(Rule::in_call("create_texture"))?;
            backend.create_texture(id, native.as_ref().unwrap_or(texture))?;
        }
        (self.backend, self.screens) = (backend, Default::default());
        Ok(())
    }
}

impl<B: Backend + ?Sized> Device<B> {
    /// What the backend can do.
    pub fn capabilities(&self) -> &Capabilities {
        self.backend.capabilities()
    }

    /// The backend, for what only it can tell.
    pub fn backend(&self) -> &B {
        &self.backend
    }

    /// The backend, for what only it can do, such as presenting.
    pub fn backend_mut(&mut self) -> &mut B {
        &mut self.backend
    }

    /// Creates a mesh. If the backend reads its layout, no bytes are copied here.
    pub fn create_mesh(&mut self, mesh: Mesh) -> Result<MeshId> {
        let (bones, native) =
            prepare_mesh(&mesh, self.capabilities()).map_err(Rule::in_call("create_mesh"))?;
        let id = self.resources.meshes.reserve();
        let taken = self.backend.create_mesh(id, native.as_ref().unwrap_or(&mesh));
        self.resources.meshes.settle(id, (mesh, bones), taken)
    }

    /// Replaces a mesh. If the backend fails, the mesh is destroyed.
    pub fn update_mesh(&mut self, id: MeshId, mesh: Mesh) -> Result<()> {
        self.resources.meshes.expect_live(id, "update_mesh", "mesh")?;
        let (bones, native) =
            prepare_mesh(&mesh, self.capabilities()).map_err(Rule::in_call("update_mesh"))?;
        let taken = self.backend.update_mesh(id, native.as_ref().unwrap_or(&mesh));
        self.resources.meshes.settle(id, (mesh, bones), taken).map(drop)
    }

    /// Destroys a mesh.
    pub fn destroy_mesh(&mut self, id: MeshId) -> Result<()> {
        self.resources.meshes.expect_live(id, "destroy_mesh", "mesh")?;
        self.backend.destroy_mesh(id);
        self.resources.meshes.release(id);
        Ok(())
    }

    /// Creates a texture. If the backend reads its format, no bytes are copied here.
    pub fn create_texture(&mut self, texture: Texture) -> Result<TextureId> {
        let native =
            prepare_texture(&texture, self.capabilities()).map_err(Rule::in_call("create_texture"))?;
        let id = self.resources.textures.reserve();
        let taken = self.backend.create_texture(id, native.as_ref().unwrap_or(&texture));
        self.resources.textures.settle(id, texture, taken)
    }

    /// Replaces a texture. If the backend fails, the texture is destroyed.
    pub fn update_texture(&mut self, id: TextureId, texture: Texture) -> Result<()> {
        self.resources.textures.expect_live(id, "update_texture", "texture")?;
        let native =
            prepare_texture(&texture, self.capabilities()).map_err(Rule::in_call("update_texture"))?;
        let taken = self.backend.update_texture(id, native.as_ref().unwrap_or(&texture));
        self.resources.textures.settle(id, texture, taken).map(drop)
    }

    /// Destroys a texture.
    pub fn destroy_texture(&mut self, id: TextureId) -> Result<()> {
        self.resources.textures.expect_live(id, "destroy_texture", "texture")?;
        self.backend.destroy_texture(id);
        self.resources.textures.release(id);
        Ok(())
    }

    /// A live mesh, as it was given.
    pub fn mesh(&self, id: MeshId) -> Option<&Mesh> {
        self.resources.meshes.live.get(id).map(|(mesh, _)| mesh)
    }

    /// A live texture, as it was given.
    pub fn texture(&self, id: TextureId) -> Option<&Texture> {
        self.resources.textures.live.get(id)
    }

    /// Validates a list and starts drawing it.
    pub fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        validate(list, self.backend.capabilities(), &self.resources)?;
        let stats = self.backend.submit(list);
        for Pass { target, .. } in list.passes() {
            self.screens[target.screen as usize] = stats.is_ok().then_some(target.size);
        }
        stats
    }

    /// Waits until every submitted frame is drawn.
    pub fn finish(&mut self) -> Result<()> {
        self.backend.finish()
    }

    /// The size of a screen's picture, once it has one.
    pub fn screen_size(&self, screen: Screen) -> Option<Size> {
        self.screens[screen as usize]
    }

    /// Waits for a screen's picture and copies it into `image`, reusing its memory.
    pub fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        image.reshape(
            self.screen_size(screen)
                .ok_or(Error::Call { call: "read_back", rule: Rule::BlankScreen(screen) })?,
        );
        self.backend.finish()?;
        self.backend.read_back(screen, image)
    }

    /// Reads back `screens`, one above another.
    pub fn picture(&mut self, screens: impl IntoIterator<Item = Screen>) -> Result<Image> {
        let mut images = Vec::new();
        for screen in screens {
            let mut image = Image::default();
            self.read_back(screen, &mut image)?;
            images.push(image);
        }
        Ok(Image::stacked(&images))
    }

    /// A list with the resources that it uses.
    pub fn capture(&self, list: &CommandList) -> Result<Capture> {
        validate(list, self.capabilities(), &self.resources)?;
        let (mut meshes, mut textures) = (BTreeSet::new(), BTreeSet::new());
        for mut command in list.commands.iter().copied() {
            meshes.extend(command.mesh_mut().copied());
            textures.extend(command.material_mut().and_then(|material| material.texture));
        }
        let meshes = meshes.into_iter().map(|id| Step::SetMesh(id, self.resources.meshes.live[id].0.clone()));
        let textures =
            textures.into_iter().map(|id| Step::SetTexture(id, self.resources.textures.live[id].clone()));
        Ok(Capture { steps: meshes.chain(textures).chain([Step::Submit(list.clone())]).collect() })
    }
}

/// Validates a mesh. Returns the bones that it needs, and a conversion if the backend needs one.
fn prepare_mesh(mesh: &Mesh, capabilities: &Capabilities) -> Result<(u32, Option<Mesh>), Rule> {
    let bones = mesh.validate(&capabilities.limits)?;
    let layout = match mesh.layout {
        layout if capabilities.layouts.contains(&layout) => return Ok((bones, None)),
        layout if !layout.is_skinned() => VertexLayout::Static16,
        _ if capabilities.layouts.contains(&VertexLayout::Skinned20) => VertexLayout::Skinned20,
        _ => VertexLayout::Batched28,
    };
    Ok((bones, Some(mesh.converted(layout)?)))
}

/// Validates a texture. Returns a conversion if the backend needs one.
fn prepare_texture(texture: &Texture, capabilities: &Capabilities) -> Result<Option<Texture>, Rule> {
    texture.validate(&capabilities.limits)?;
    let native = capabilities.formats.contains(&texture.format);
    (!native).then(|| Texture::encode(TextureFormat::Rgba8, &texture.decode())).transpose()
}
