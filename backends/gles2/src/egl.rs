//! Makes OpenGL ES contexts with EGL.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::num::NonZeroU32;
use std::rc::Rc;

use glutin::api::egl::{
    config::Config, context::PossiblyCurrentContext, device::Device, display::Display, surface,
};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use grapnel_hal::{Error, Result, Size};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::Gles2;
use crate::gl::Gl;

/// A context. Several may share a thread, so each makes itself current before use.
pub struct Context {
    context: PossiblyCurrentContext,
    window: Option<Window>,
}

struct Window {
    surface: surface::Surface<WindowSurface>,
    size: Cell<Size>,
    /// Outlives the surface.
    _owner: Box<dyn Any>,
}

fn unavailable(reason: impl fmt::Display) -> Error {
    Error::Unavailable(format!("EGL: {reason}"))
}

fn failed(reason: glutin::error::Error) -> Error {
    Error::Device(format!("EGL: {reason}"))
}

impl Context {
    pub fn headless() -> Result<Rc<Self>> {
        let mut error = unavailable("no device");
        for device in Device::query_devices().map_err(|error| unavailable(format!("no driver ({error})")))? {
            // SAFETY: no native display is given.
            let display = unsafe { Display::with_device(&device, None) }.map_err(unavailable);
            let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty());
            match display.and_then(|display| create(&display, template)) {
                Ok((context, _)) => return Ok(Rc::new(Self { context, window: None })),
                Err(reason) => error = reason,
            }
        }
        Err(error)
    }

    pub fn in_window(
        owner: impl HasDisplayHandle + HasWindowHandle + 'static,
        size: Size,
    ) -> Result<Rc<Self>> {
        let owner = Box::new(owner);
        let handle = owner.window_handle().map_err(unavailable)?.as_raw();
        // SAFETY: `owner` keeps the native display open, and is dropped last.
        let display = unsafe { Display::new(owner.display_handle().map_err(unavailable)?.as_raw()) };
        let display = display.map_err(unavailable)?;
        let (context, config) =
            create(&display, ConfigTemplateBuilder::new().compatible_with_native_window(handle))?;
        // On Wayland the first picture has this size, whatever `show` asks, and the compositor places the window by it.
        let [width, height] =
            [size.width, size.height].map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
        let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, width, height);
        // SAFETY: `owner` keeps the window open.
        let surface = unsafe { display.create_window_surface(&config, &attributes) }.map_err(unavailable)?;
        context.make_current(&surface).map_err(unavailable)?;
        // A display with no vertical blank refuses this, and still shows pictures.
        let _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        Ok(Rc::new(Self { context, window: Some(Window { surface, size: Cell::default(), _owner: owner }) }))
    }

    pub fn backend(self: Rc<Self>) -> Result<Gles2> {
        self.make_current().map_err(|error| Error::Unavailable(error.to_string()))?;
        let display = self.context.display();
        // SAFETY: the context is current, and the closure makes it so again before each use.
        let mut gl = unsafe { Gl::load(|name| display.get_proc_address(name)) };
        gl.make_current = Some(Box::new(move || self.make_current()));
        Gles2::with(gl)
    }

    /// Shows what `draw` puts in the window, unless that has no pixels.
    pub fn show(&self, size: Size, draw: impl FnOnce() -> Result<()>) -> Result<()> {
        let sides = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height));
        let (Some(window), Some((width, height))) = (&self.window, sides) else { return Ok(()) };
        self.make_current()?;
        if window.size.replace(size) != size {
            window.surface.resize(&self.context, width, height);
        }
        draw()?;
        window.surface.swap_buffers(&self.context).map_err(failed)
    }

    fn make_current(&self) -> Result<()> {
        match &self.window {
            _ if self.context.is_current() => Ok(()),
            Some(window) => self.context.make_current(&window.surface).map_err(failed),
            None => self.context.make_current_surfaceless().map_err(failed),
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // EGL frees nothing while it is current. If this fails, the next context to be made current does it.
        if self.context.is_current() {
            let _ = self.context.make_not_current_in_place();
        }
    }
}

/// Asks for ES 2.0. Most drivers answer with their newest version, which has all of it.
fn create(display: &Display, template: ConfigTemplateBuilder) -> Result<(PossiblyCurrentContext, Config)> {
    let template =
        template.with_api(Api::GLES2).with_alpha_size(0).with_depth_size(0).with_stencil_size(0).build();
    let attributes =
        ContextAttributesBuilder::new().with_context_api(ContextApi::Gles(Some(Version::new(2, 0))));
    // SAFETY: a window in the template is kept open by the caller.
    unsafe {
        let mut configs = display.find_configs(template).map_err(unavailable)?;
        let eight_bits = glutin::config::ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 };
        let config = configs.find(|config| config.color_buffer_type() == Some(eight_bits));
        let config = config.ok_or_else(|| unavailable("no 8-bit configuration for OpenGL ES 2.0"))?;
        let context = display.create_context(&config, &attributes.build(None)).map_err(unavailable)?;
        Ok((context.treat_as_possibly_current(), config))
    }
}
