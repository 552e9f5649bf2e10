//! The layer between programs and backends: handles, validation and format conversion.

use alloc::{collections::BTreeSet, vec::Vec};

use crate::validate::{Live, MeshSummary, ScreenSizes, validate};
use crate::*;

/// A backend behind validation. `&mut Device<B>` coerces to `&mut Device`, which portable code takes.
pub struct Device<B: ?Sized = dyn Backend> {
    /// The live resources as their creator gave them.
    meshes: Table<Mesh>,
    textures: Table<Texture>,
    /// What lists are validated against. It lacks the meshes that the backend validates itself.
    live: Live,
    screens: ScreenSizes,
    backend: B,
}

/// Live values, and the handles to give out next.
struct Table<R> {
    live: Slots<R, R>,
    free: Vec<Handle<R>>,
    slots: usize,
}

impl<R> Default for Table<R> {
    fn default() -> Self {
        Self { live: Slots::default(), free: Vec::new(), slots: 0 }
    }
}

impl<R> Table<R> {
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
    fn settle(&mut self, id: Handle<R>, value: R, taken: Result<()>) -> Result<Handle<R>> {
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
        Self {
            meshes: Table::default(),
            textures: Table::default(),
            live: Live::default(),
            screens: ScreenSizes::default(),
            backend,
        }
    }

    /// Gives the backend back.
    pub fn into_backend(self) -> B {
        self.backend
    }

    /// Moves to a fresh backend with the same capabilities, as after a lost context. Handles stay valid, and
    /// every screen is blank.
    pub fn replace_backend(&mut self, mut backend: B) -> Result<()> {
        let mut summaries = Slots::default();
        for (id, mesh) in self.meshes.live.iter() {
            let (summary, native) =
                prepare_mesh(mesh, backend.capabilities()).map_err(Rule::in_call("create_mesh"))?;
            backend.create_mesh(id, native.as_ref().unwrap_or(mesh))?;
            if let Some(summary) = summary {
                summaries.insert(id, summary);
            }
        }
        for (id, texture) in self.textures.live.iter() {
            let native =
                prepare_texture(texture, backend.capabilities()).map_err(Rule::in_call("create_texture"))?;
            backend.create_texture(id, native.as_ref().unwrap_or(texture))?;
        }
        self.backend = backend;
        self.live.meshes = summaries;
        self.screens = ScreenSizes::default();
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
        let (summary, native) =
            prepare_mesh(&mesh, self.capabilities()).map_err(Rule::in_call("create_mesh"))?;
        let id = self.meshes.reserve();
        let taken = self.backend.create_mesh(id, native.as_ref().unwrap_or(&mesh));
        self.settle_mesh(id, mesh, summary, taken)
    }

    /// Replaces a mesh. If the backend fails, the mesh is destroyed.
    pub fn update_mesh(&mut self, id: MeshId, mesh: Mesh) -> Result<()> {
        self.meshes.expect_live(id, "update_mesh", "mesh")?;
        let (summary, native) =
            prepare_mesh(&mesh, self.capabilities()).map_err(Rule::in_call("update_mesh"))?;
        let taken = self.backend.update_mesh(id, native.as_ref().unwrap_or(&mesh));
        if summary.is_none() && matches!(taken, Err(Error::Call { .. })) {
            // The backend's own validation refused it, which changes nothing.
            return taken;
        }
        self.settle_mesh(id, mesh, summary, taken).map(drop)
    }

    fn settle_mesh(
        &mut self,
        id: MeshId,
        mesh: Mesh,
        summary: Option<MeshSummary>,
        taken: Result<()>,
    ) -> Result<MeshId> {
        match summary {
            Some(summary) if taken.is_ok() => self.live.meshes.insert(id, summary),
            _ => self.live.meshes.remove(id),
        };
        self.meshes.settle(id, mesh, taken)
    }

    /// Destroys a mesh.
    pub fn destroy_mesh(&mut self, id: MeshId) -> Result<()> {
        self.meshes.expect_live(id, "destroy_mesh", "mesh")?;
        self.backend.destroy_mesh(id);
        self.live.meshes.remove(id);
        self.meshes.release(id);
        Ok(())
    }

    /// Creates a texture. If the backend reads its format, no bytes are copied here.
    pub fn create_texture(&mut self, texture: Texture) -> Result<TextureId> {
        let native =
            prepare_texture(&texture, self.capabilities()).map_err(Rule::in_call("create_texture"))?;
        let id = self.textures.reserve();
        let taken = self.backend.create_texture(id, native.as_ref().unwrap_or(&texture));
        self.settle_texture(id, texture, taken)
    }

    /// Replaces a texture. If the backend fails, the texture is destroyed.
    pub fn update_texture(&mut self, id: TextureId, texture: Texture) -> Result<()> {
        self.textures.expect_live(id, "update_texture", "texture")?;
        let native =
            prepare_texture(&texture, self.capabilities()).map_err(Rule::in_call("update_texture"))?;
        let taken = self.backend.update_texture(id, native.as_ref().unwrap_or(&texture));
        self.settle_texture(id, texture, taken).map(drop)
    }

    fn settle_texture(&mut self, id: TextureId, texture: Texture, taken: Result<()>) -> Result<TextureId> {
        match taken {
            Ok(()) => self.live.textures.insert(id, ()),
            Err(_) => self.live.textures.remove(id),
        };
        self.textures.settle(id, texture, taken)
    }

    /// Destroys a texture.
    pub fn destroy_texture(&mut self, id: TextureId) -> Result<()> {
        self.textures.expect_live(id, "destroy_texture", "texture")?;
        self.backend.destroy_texture(id);
        self.live.textures.remove(id);
        self.textures.release(id);
        Ok(())
    }

    /// Destroys every mesh and texture.
    pub fn destroy_all(&mut self) -> Result<()> {
        let meshes: Vec<_> = self.meshes.live.iter().map(|(id, _)| id).collect();
        let textures: Vec<_> = self.textures.live.iter().map(|(id, _)| id).collect();
        meshes.into_iter().try_for_each(|id| self.destroy_mesh(id))?;
        textures.into_iter().try_for_each(|id| self.destroy_texture(id))
    }

    /// A live mesh, as it was given.
    pub fn mesh(&self, id: MeshId) -> Option<&Mesh> {
        self.meshes.live.get(id)
    }

    /// A live texture, as it was given.
    pub fn texture(&self, id: TextureId) -> Option<&Texture> {
        self.textures.live.get(id)
    }

    /// Validates a list and starts drawing it.
    pub fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        let capabilities = self.backend.capabilities();
        if !capabilities.validates {
            validate(list, capabilities, &self.live)?;
        }
        let stats = self.backend.submit(list);
        if matches!(stats, Err(Error::Command { .. })) {
            // Nothing was drawn, so every screen keeps its picture.
            return stats;
        }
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
        // A small device has no room for a needless copy.
        Ok(if images.len() == 1 { images.remove(0) } else { Image::stacked(&images) })
    }

    /// A list with the resources that it uses.
    pub fn capture(&self, list: &CommandList) -> Result<Capture> {
        let (mut meshes, mut textures) = (BTreeSet::new(), BTreeSet::new());
        for mut command in list.commands.iter().copied() {
            meshes.extend(command.mesh_mut().copied());
            textures.extend(command.material_mut().and_then(|material| material.texture));
        }
        let mut used = Live::default();
        for &id in &meshes {
            if let Some(mesh) = self.mesh(id) {
                let summary = MeshSummary::validate(mesh, &self.capabilities().limits);
                used.meshes.insert(id, summary.map_err(Rule::in_call("capture"))?);
            }
        }
        for &id in textures.iter().filter(|&&id| self.texture(id).is_some()) {
            used.textures.insert(id, ());
        }
        validate(list, self.capabilities(), &used)?;
        let meshes = meshes.into_iter().map(|id| Step::SetMesh(id, self.meshes.live[id].clone()));
        let textures = textures.into_iter().map(|id| Step::SetTexture(id, self.textures.live[id].clone()));
        Ok(Capture { steps: meshes.chain(textures).chain([Step::Submit(list.clone())]).collect() })
    }
}

/// Validates a mesh, unless the backend will. Returns any summary, and a conversion if the backend needs one.
fn prepare_mesh(
    mesh: &Mesh,
    capabilities: &Capabilities,
) -> Result<(Option<MeshSummary>, Option<Mesh>), Rule> {
    let native = capabilities.layouts.contains(&mesh.layout);
    if native && capabilities.validates {
        return Ok((None, None));
    }
    let summary = Some(MeshSummary::validate(mesh, &capabilities.limits)?);
    let layout = match mesh.layout {
        _ if native => return Ok((summary, None)),
        layout if !layout.is_skinned() => VertexLayout::Static16,
        _ if capabilities.layouts.contains(&VertexLayout::Skinned20) => VertexLayout::Skinned20,
        _ => VertexLayout::Batched28,
    };
    Ok((summary, Some(mesh.converted(layout)?)))
}

/// Validates a texture. Returns a conversion if the backend needs one.
fn prepare_texture(texture: &Texture, capabilities: &Capabilities) -> Result<Option<Texture>, Rule> {
    texture.validate(&capabilities.limits)?;
    let native = capabilities.formats.contains(&texture.format);
    (!native).then(|| Texture::encode(TextureFormat::Rgba8, &texture.decode())).transpose()
}
