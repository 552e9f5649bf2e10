//! Either backend on a canvas, held to what a device can do.

use grapnel_gles2::{Gles2, glow};
use grapnel_hal::*;
use grapnel_wgpu::{SurfaceTarget, Wgpu};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext};

/// The features and limits of the device that is shown.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub struct Hold {
    features: Features,
    limits: Limits,
}

#[wasm_bindgen]
impl Hold {
    /// Holds nothing back.
    pub fn none() -> Self {
        Self { features: Features::all(), limits: Limits::MAX }
    }

    /// `features` are the names of those that the device has.
    #[wasm_bindgen(constructor)]
    pub fn new(features: Vec<String>, texture_side: u32, vertices: u32, bones: u32) -> Result<Self, JsError> {
        let features = features.iter().map(|name| Features::from_name(name)).collect::<Option<_>>();
        Ok(Self {
            features: features.ok_or_else(|| JsError::new("a device names an unknown feature"))?,
            limits: Limits { texture_side, vertices, bones, ..Limits::MAX },
        })
    }
}

#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Api {
    WebGpu(Wgpu),
    WebGl(Gles2),
}

/// A backend that draws on a canvas.
#[wasm_bindgen]
pub struct Gpu {
    api: Api,
    hold: Hold,
    capabilities: Capabilities,
    has_failed: bool,
}

#[wasm_bindgen]
impl Gpu {
    /// Opens WebGPU, which the browser must have.
    pub async fn webgpu(canvas: HtmlCanvasElement) -> Result<Gpu, JsError> {
        Ok(Self::on(Api::WebGpu(Wgpu::open(Some(SurfaceTarget::Canvas(canvas))).await?)))
    }

    /// Takes charge of a WebGL context of either version.
    pub fn webgl(context: JsValue) -> Result<Gpu, JsError> {
        let context = match context.dyn_into::<WebGl2RenderingContext>() {
            Ok(context) => glow::Context::from_webgl2_context(context),
            Err(context) => glow::Context::from_webgl1_context(context.unchecked_into()),
        };
        // SAFETY: a WebGL context is always current.
        Ok(Self::on(Api::WebGl(unsafe { Gles2::new(context) }?)))
    }
}

impl Gpu {
    fn on(mut api: Api) -> Self {
        let own = api.backend().capabilities();
        // Every call is passed on, so a backend that validates does so for this too.
        Self {
            capabilities: Capabilities { validates: own.validates, ..own.clone() },
            hold: Hold::none(),
            api,
            has_failed: false,
        }
    }

    /// Offers no more than `hold` from now on, and returns the hold before. Resources that were made under
    /// that one must be destroyed before the next frame.
    pub(crate) fn hold(&mut self, hold: Hold) -> Hold {
        let Capabilities { features, limits, .. } = *self.api.backend().capabilities();
        self.capabilities.features = features & hold.features;
        self.capabilities.limits = Limits {
            target: limits.target,
            texture_side: limits.texture_side.min(hold.limits.texture_side),
            vertices: limits.vertices.min(hold.limits.vertices),
            bones: limits.bones.min(hold.limits.bones),
        };
        std::mem::replace(&mut self.hold, hold)
    }

    pub(crate) fn held(&self) -> Hold {
        self.hold
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Passes an outcome on, and remembers an error that is the GPU's own.
    fn watch<T>(&mut self, outcome: Result<T>) -> Result<T> {
        self.has_failed |= !matches!(
            outcome,
            Ok(_) | Err(Error::Command { .. } | Error::Call { .. } | Error::Exhausted { .. })
        );
        outcome
    }

    pub(crate) fn present(
        &mut self,
        canvas: Size,
        placements: &[Placement],
        depth: ColorDepth,
    ) -> Result<()> {
        let outcome = match &mut self.api {
            Api::WebGpu(backend) => {
                backend.shown_depth = depth;
                backend.present(canvas, placements)
            }
            Api::WebGl(backend) => {
                backend.shown_depth = depth;
                backend.present(None, canvas, placements)
            }
        };
        self.watch(outcome)
    }
}

impl Api {
    fn backend(&mut self) -> &mut dyn Backend {
        match self {
            Self::WebGpu(backend) => backend,
            Self::WebGl(backend) => backend,
        }
    }
}

impl Backend for Gpu {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }
    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        let outcome = self.api.backend().create_mesh(id, mesh);
        self.watch(outcome)
    }
    fn destroy_mesh(&mut self, id: MeshId) {
        self.api.backend().destroy_mesh(id);
    }
    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        let outcome = self.api.backend().create_texture(id, texture);
        self.watch(outcome)
    }
    fn destroy_texture(&mut self, id: TextureId) {
        self.api.backend().destroy_texture(id);
    }
    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        let outcome = self.api.backend().submit(list);
        self.watch(outcome)
    }
    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        let outcome = self.api.backend().read_back(screen, image);
        self.watch(outcome)
    }
}
