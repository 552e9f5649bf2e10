//! The backend on a context of its own.

use std::rc::Rc;

use grapnel_hal::{Driver, Placement, Result, Size};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::Gles2;
use crate::egl::Context;

/// Opens the first EGL device that has OpenGL ES 2.0, without a window.
pub const DRIVER: Driver = Driver { name: "gles2", open: || Ok(Box::new(Context::headless()?.backend()?)) };

/// A window that a [`Gles2`] can show its screens in.
pub struct Window(Rc<Context>);

impl Window {
    /// Makes a context for `window`, which has `size` pixels, and a backend on it. The window is kept for as long as
    /// either lives.
    pub fn open(
        window: impl HasDisplayHandle + HasWindowHandle + 'static,
        size: Size,
    ) -> Result<(Self, Gles2)> {
        let context = Context::in_window(window, size)?;
        Ok((Self(context.clone()), context.backend()?))
    }

    /// Shows the screens of this window's backend, and keeps pace with the display. `size` is the window's.
    pub fn present(&self, backend: &mut Gles2, size: Size, placements: &[Placement]) -> Result<()> {
        self.0.show(size, || backend.present(None, size, placements))
    }
}
