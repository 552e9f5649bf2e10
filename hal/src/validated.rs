//! Validation inside a backend, for one that a bad call would make unsound.

use crate::validate::{Live, MeshSummary, ScreenSizes, validate};
use crate::*;

/// A backend that any code may call, around one that trusts its caller.
///
/// [`Backend`]'s methods are safe, and can be called without a [`Device`]. So a backend that passes lengths or
/// addresses to a driver must be private to its crate, and be handed out only inside this. A call that breaks
/// a rule then gets an error and changes nothing. Nothing is validated twice: a `Device` sees
/// [`Capabilities::validates`], and leaves meshes and lists to this.
///
/// ```
/// use grapnel_hal::*;
///
/// let mut backend = Validated::new(Recorder::default());
/// let mut list = CommandList::default();
/// list.target(Target::new(Size::new(0, 0), Color::BLACK));
/// assert!(matches!(backend.submit(&list), Err(Error::Command { index: 0, .. })));
/// assert!(backend.inner().capture.steps.is_empty());
/// ```
pub struct Validated<B> {
    capabilities: Capabilities,
    live: Live,
    screens: ScreenSizes,
    inner: B,
}

impl<B: Backend> Validated<B> {
    /// Takes charge of a backend that holds no resources.
    pub fn new(inner: B) -> Self {
        let capabilities = Capabilities { validates: true, ..inner.capabilities().clone() };
        Self { capabilities, live: Live::default(), screens: ScreenSizes::default(), inner }
    }

    /// The backend inside.
    pub fn inner(&self) -> &B {
        &self.inner
    }

    /// The backend inside, for its own methods. Nothing validates calls that are made on it, so a type that
    /// relies on validation must not give its `Validated` out.
    pub fn inner_mut(&mut self) -> &mut B {
        &mut self.inner
    }

    fn check_mesh(&self, mesh: &Mesh) -> Result<MeshSummary, Rule> {
        let Capabilities { layouts, mut limits, .. } = self.capabilities;
        Rule::require(layouts.contains(&mesh.layout), "the backend does not read this layout")?;
        if mesh.layout.batch_bones() > 0 {
            // Indices count from their batch, and a device that splits a mesh into batches repeats vertices.
            limits.vertices = u32::MAX;
        }
        MeshSummary::validate(mesh, &limits)
    }

    fn check_texture(&self, texture: &Texture) -> Result<(), Rule> {
        let readable = self.capabilities.formats.contains(&texture.format);
        Rule::require(readable, "the backend does not read this format")?;
        texture.validate(&self.capabilities.limits)
    }
}

const SLOT_RULE: &str = "another resource has this handle's slot";

// A resource or a picture counts as there only once the backend has succeeded, so a panic leaves none half made.
impl<B: Backend> Backend for Validated<B> {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        let refused = Rule::in_call("create_mesh");
        Rule::require(self.live.meshes.is_vacant(id), SLOT_RULE).map_err(&refused)?;
        let summary = self.check_mesh(mesh).map_err(&refused)?;
        self.inner.create_mesh(id, mesh)?;
        self.live.meshes.insert(id, summary);
        Ok(())
    }

    fn update_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        let refused = Rule::in_call("update_mesh");
        let summary = self.check_mesh(mesh).map_err(&refused)?;
        self.live.meshes.remove(id).ok_or_else(|| refused(Rule::DeadHandle("mesh")))?;
        self.inner.update_mesh(id, mesh)?;
        self.live.meshes.insert(id, summary);
        Ok(())
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        if self.live.meshes.remove(id).is_some() {
            self.inner.destroy_mesh(id);
        }
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        let refused = Rule::in_call("create_texture");
        Rule::require(self.live.textures.is_vacant(id), SLOT_RULE).map_err(&refused)?;
        self.check_texture(texture).map_err(&refused)?;
        self.inner.create_texture(id, texture)?;
        self.live.textures.insert(id, ());
        Ok(())
    }

    fn update_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        let refused = Rule::in_call("update_texture");
        self.check_texture(texture).map_err(&refused)?;
        self.live.textures.remove(id).ok_or_else(|| refused(Rule::DeadHandle("texture")))?;
        self.inner.update_texture(id, texture)?;
        self.live.textures.insert(id, ());
        Ok(())
    }

    fn destroy_texture(&mut self, id: TextureId) {
        if self.live.textures.remove(id).is_some() {
            self.inner.destroy_texture(id);
        }
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        let targets = validate(list, &self.capabilities, &self.live)?;
        for (screen, target) in self.screens.iter_mut().zip(targets) {
            *screen = screen.filter(|_| target.is_none());
        }
        let stats = self.inner.submit(list)?;
        for (screen, target) in self.screens.iter_mut().zip(targets) {
            *screen = target.or(*screen);
        }
        Ok(stats)
    }

    fn finish(&mut self) -> Result<()> {
        self.inner.finish()
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        let refused = Rule::in_call("read_back");
        let size = self.screens[screen as usize].ok_or_else(|| refused(Rule::BlankScreen(screen)))?;
        Rule::value(image.size() == size, "the image's size", "the screen's").map_err(&refused)?;
        self.inner.finish()?;
        self.inner.read_back(screen, image)
    }
}
