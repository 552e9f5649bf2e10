//! A context, what it offers beyond ES 2.0, and its errors.

use std::ops::Deref;

use glow::HasContext;
use grapnel_hal::{Capabilities, Error, Features, Limits, Result, Size, Target, TextureFormat};

use crate::debug_groups::DebugGroups;
use crate::programs::VECTORS_BESIDE_BONES;
use crate::screen::Surface;

const WEB: bool = cfg!(target_family = "wasm");
const CONTEXT_LOST_WEBGL: u32 = 0x9242;

type Discard = unsafe extern "system" fn(target: u32, count: i32, attachments: *const u32);

/// A context that is safe to call.
///
/// Every `unsafe` block that cites this type rests on the same three things. The context is current, because
/// each of the backend's calls starts with [`Self::activate`]. Objects come from this context and are not used
/// once deleted. Ranges and indices lie inside their buffers, because `Validated` has checked them.
pub struct Gl {
    context: glow::Context,
    /// Makes the context current, if it shares its thread with others.
    pub make_current: Option<Box<dyn Fn() -> Result<()>>>,
    discard: Option<Discard>,
    pub debug_groups: Option<DebugGroups>,
    es3: bool,
    /// Whether a mip chain may stop early.
    pub has_max_level: bool,
    /// llvmpipe emulates `mediump` with half floats, at half the speed. Held to ES 2.0 it stands in for a phone,
    /// so there it keeps them.
    pub prefers_full_floats: bool,
    /// The best depth format, and its attachment point.
    pub depth: (u32, u32),
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.context
    }
}

impl Gl {
    /// # Safety
    ///
    /// `context` must be current now, and after each [`Self::activate`].
    pub unsafe fn new(context: glow::Context) -> Self {
        let es3 = context.version().major >= 3;
        let has = |name| es3 || context.supported_extensions().contains(name);
        let depth = if has("GL_OES_depth24") {
            (glow::DEPTH_COMPONENT24, glow::DEPTH_ATTACHMENT)
        } else if WEB {
            // WebGL 1's only way to more than 16 bits.
            (glow::DEPTH_STENCIL, glow::DEPTH_STENCIL_ATTACHMENT)
        } else {
            (glow::DEPTH_COMPONENT16, glow::DEPTH_ATTACHMENT)
        };
        let has_max_level = has("GL_APPLE_texture_max_level");
        // SAFETY: the caller's promise.
        let renderer = unsafe { context.get_parameter_string(glow::RENDERER) };
        let prefers_full_floats = es3 && renderer.starts_with("llvmpipe");
        let debug_groups = context.supports_debug().then_some(DebugGroups::Khr);
        Self {
            context,
            make_current: None,
            discard: None,
            debug_groups,
            es3,
            has_max_level,
            prefers_full_floats,
            depth,
        }
    }

    /// # Safety
    ///
    /// As for [`Self::new`], and `find` must return the named function or null.
    #[cfg(not(target_family = "wasm"))]
    pub unsafe fn load(mut find: impl FnMut(&std::ffi::CStr) -> *const std::ffi::c_void) -> Self {
        // SAFETY: the caller's promise; `Discard` is the signature that the extension gives.
        unsafe {
            let mut gl = Self::new(glow::Context::from_loader_function_cstr(&mut find));
            if gl.supported_extensions().contains("GL_EXT_discard_framebuffer") {
                let address = find(c"glDiscardFramebufferEXT");
                gl.discard = std::mem::transmute::<*const std::ffi::c_void, Option<Discard>>(address);
            }
            if gl.debug_groups.is_none() && gl.supported_extensions().contains("GL_EXT_debug_marker") {
                gl.debug_groups = DebugGroups::load_markers(&mut find);
            }
            gl
        }
    }

    pub fn activate(&self) -> Result<()> {
        self.make_current.as_ref().map_or(Ok(()), |make_current| make_current())
    }

    pub fn capabilities(&self) -> Result<Capabilities> {
        // SAFETY: see `Gl`.
        let number = |name| unsafe { self.get_parameter_i32(name) }.max(0) as u32;
        // Depth is asked of a real framebuffer, which also shows that 8-bit textures can be drawn into.
        let probe = Surface::new(self, Size::new(1, 1), false, &[self.depth])?;
        let depth_bits = number(glow::DEPTH_BITS);
        probe.delete(self);

        // SAFETY: see `Gl`.
        let [renderer, version] =
            [glow::RENDERER, glow::VERSION].map(|name| unsafe { self.get_parameter_string(name) });
        let mut capabilities = Capabilities::full(format!("{renderer} ({version})"));
        let multisamples = self.es3 && number(glow::MAX_SAMPLES) as usize >= Target::SAMPLES.len();
        capabilities.features.set(Features::MULTISAMPLE, multisamples);

        let (texture_side, most) = (number(glow::MAX_TEXTURE_SIZE), Limits::MAX);
        let side = texture_side.min(number(glow::MAX_RENDERBUFFER_SIZE));
        capabilities.limits = Limits {
            target: Size::new(side.min(most.target.width), side.min(most.target.height)),
            texture_side: texture_side.min(most.texture_side),
            // WebGL 2 always takes index 65,535 for the end of a strip.
            vertices: most.vertices - u32::from(WEB && self.es3),
            bones: (number(glow::MAX_VERTEX_UNIFORM_VECTORS).saturating_sub(VECTORS_BESIDE_BONES) / 3)
                .min(most.bones),
        };
        capabilities.precision.depth_bits = depth_bits.min(24) as u8;
        capabilities.precision.subpixel_bits = number(glow::SUBPIXEL_BITS).clamp(4, 8) as u8;
        capabilities.precision.completes_mips = !self.has_max_level;
        if capabilities.adapter.contains("NVIDIA") {
            capabilities.precision.footprint = grapnel_hal::Footprint::Octagonal;
        }
        // Levels that we add must be as exact as the reference's, which takes eight bits a channel.
        if self.has_max_level {
            capabilities.formats = &[TextureFormat::Rgba8, TextureFormat::Rgb565, TextureFormat::Rgba5551];
        }
        self.check().map(|()| capabilities)
    }

    /// Says that these attachments of the bound framebuffer will not be read again.
    pub fn discard(&self, attachments: &[u32]) {
        // SAFETY: see `Gl`; the pointer and count describe `attachments`.
        unsafe {
            if self.es3 {
                self.invalidate_framebuffer(glow::FRAMEBUFFER, attachments);
            } else if let Some(discard) = self.discard {
                discard(glow::FRAMEBUFFER, attachments.len() as i32, attachments.as_ptr());
            }
        }
    }

    /// Returns what has gone wrong since the last check.
    pub fn check(&self) -> Result<()> {
        // GL keeps a flag for each kind of error, and a lost context may never run out of them.
        // SAFETY: see `Gl`.
        let errors = std::iter::repeat_with(|| unsafe { self.get_error() }).take(8);
        match errors.take_while(|&code| code != glow::NO_ERROR).max() {
            None => Ok(()),
            Some(glow::OUT_OF_MEMORY) => Err(Error::Device("the GL driver is out of memory".into())),
            Some(glow::CONTEXT_LOST | CONTEXT_LOST_WEBGL) => {
                Err(Error::Device("the GL context was lost".into()))
            }
            Some(code) => Err(Error::Device(format!("the GL driver reported error {code:#06x}"))),
        }
    }

    /// [`Self::check`], where it is cheap enough for every frame.
    pub fn check_frame(&self) -> Result<()> {
        if WEB { Ok(()) } else { self.check() }
    }
}
