//! Shows a backend's screens in a window.

mod copy;
mod scale;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::sync::Arc;

use anyhow::{Context, Result};
use grapnel_gles2::Gles2;
use grapnel_hal::{Device, Image, Placement, Size};
use grapnel_soft::Soft;
use grapnel_wgpu::Wgpu;
use winit::window::Window;

use self::copy::{Copier, Pictures};
use crate::args::BackendArgs;
use crate::registry::Registry;

/// A device, and a way from its screens to a window.
pub struct Presenter {
    name: &'static str,
    route: Route,
}

enum Route {
    Wgpu(Box<Device<Wgpu>>),
    Gles2(Box<Device<Gles2>>, grapnel_gles2::Window),
    Copy(Box<Copier>),
}

impl Presenter {
    /// Opens the chosen backend. With no choice: a host program's own, else wgpu on a real GPU, else soft.
    pub fn open(window: Arc<Window>, args: &BackendArgs, registry: &Registry) -> Result<Self> {
        let added = registry.added().map(|driver| driver.name);
        if let (None, None, None) = (&args.backend, &args.like, added)
            && let Ok(backend) = Wgpu::in_window(window.clone())
            && !backend.is_software()
        {
            let route = Route::Wgpu(Box::new(Device::new(backend)));
            return Ok(Self { name: grapnel_wgpu::DRIVER.name, route });
        }

        let name = args.backend.as_deref().or(added.filter(|_| args.like.is_none()));
        let name = registry.find(name.unwrap_or(grapnel_soft::DRIVER.name))?.name;
        let is =
            |driver: grapnel_hal::Driver| name == driver.name && added != Some(name) && args.like.is_none();
        let unavailable = || format!("backend {name} is unavailable");
        let route = if is(grapnel_wgpu::DRIVER) {
            Route::Wgpu(Box::new(Device::new(Wgpu::in_window(window.clone()).with_context(unavailable)?)))
        } else if is(grapnel_gles2::DRIVER) {
            let size = Size::new(window.inner_size().width, window.inner_size().height);
            let (surface, backend) =
                grapnel_gles2::Window::open(window.clone(), size).with_context(unavailable)?;
            Route::Gles2(Box::new(Device::new(backend)), surface)
        } else {
            let pictures = if is(grapnel_soft::DRIVER) {
                Pictures::Soft(Box::new(Device::new(Soft::new())))
            } else {
                Pictures::ReadBack(Box::new(args.open(registry)?), Image::default())
            };
            Route::Copy(Box::new(Copier::new(pictures, window.clone())?))
        };
        Ok(Self { name, route })
    }

    /// The backend's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether [`Self::present`] asks to wait for the display. A hidden window or a virtual display may not.
    pub fn waits_for_display(&self) -> bool {
        !matches!(self.route, Route::Copy(_))
    }

    pub fn device(&mut self) -> &mut Device {
        match &mut self.route {
            Route::Wgpu(device) => &mut **device,
            Route::Gles2(device, _) => &mut **device,
            Route::Copy(copier) => copier.pictures.device(),
        }
    }

    /// The backend, if it is soft as itself.
    pub fn soft(&mut self) -> Option<&mut Soft> {
        let Route::Copy(copier) = &mut self.route else { return None };
        let Pictures::Soft(device) = &mut copier.pictures else { return None };
        Some(device.backend_mut())
    }

    /// Shows these screens in a window of `size`, and black around them.
    /// A screen that has not been drawn is black too.
    pub fn present(&mut self, size: Size, placements: &[Placement]) -> Result<()> {
        match &mut self.route {
            Route::Wgpu(device) => Ok(device.backend_mut().present(size, placements)?),
            Route::Gles2(device, surface) => Ok(surface.present(device.backend_mut(), size, placements)?),
            Route::Copy(copier) => copier.present(size, placements),
        }
        .with_context(|| format!("cannot show {}'s picture", self.name))
    }
}
