//! Shows screens in a window or a canvas.

use grapnel_hal::lower::Cover;
use grapnel_hal::{Color, Placement, Result, Size};
use wgpu::{CurrentSurfaceTexture, TextureFormat};

use crate::Wgpu;
use crate::frame::Frame;
use crate::gpu::{Gpu, failed, unavailable};

pub struct Window {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// The size that the surface is configured for, unless it must be configured again.
    configured: Option<Size>,
}

impl Window {
    pub fn new(gpu: &Gpu, surface: wgpu::Surface<'static>) -> Result<Self> {
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain =
            |format: &TextureFormat| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        let (format, default) = (formats.into_iter().find(plain))
            .zip(surface.get_default_config(&gpu.adapter, 1, 1))
            .ok_or_else(|| unavailable("the window takes no plain 8-bit format from this adapter"))?;
        let configuration =
            wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::AutoVsync, ..default };
        Ok(Self { surface, configuration, configured: None })
    }

    /// The texture to draw next, or `None` if the window cannot take a picture just now.
    fn acquire(&mut self, gpu: &Gpu, size: Size) -> Result<Option<wgpu::SurfaceTexture>> {
        if self.configured.take() != Some(size) {
            (self.configuration.width, self.configuration.height) = (size.width, size.height);
            self.surface.configure(&gpu.device, &self.configuration);
            gpu.check()?;
        }
        let (texture, still_suits) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => (Some(texture), true),
            CurrentSurfaceTexture::Suboptimal(texture) => (Some(texture), false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, true),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, false),
            CurrentSurfaceTexture::Lost => return Err(failed("the window's surface was lost")),
        };
        self.configured = still_suits.then_some(size);
        gpu.check().map(|()| texture)
    }
}

impl Wgpu {
    /// Shows screens in the window that this was opened with, which now has `size` pixels. The rest of it is
    /// black. Outside a browser, this keeps pace with the display.
    pub fn present(&mut self, size: Size, placements: &[Placement]) -> Result<()> {
        let window = self.window.as_mut().ok_or_else(|| failed("wgpu was opened without a window"))?;
        let side = self.gpu.device.limits().max_texture_dimension_2d;
        let size = Size::new(size.width.min(side), size.height.min(side));
        if size.area() == 0 {
            return Ok(());
        }
        let Some(texture) = window.acquire(&self.gpu, size)? else { return Ok(()) };

        let mut frame =
            Frame::begin(&self.gpu, &mut self.pipelines, &mut self.buffer, [&[]; 2], placements.len());
        frame.open(&texture.texture.create_view(&Default::default()), Some(Color::BLACK), None);
        for placement in placements {
            if let Some(screen) = self.screens.get(placement.screen)
                && let Some(cover) = Cover::present(placement, screen.extents.target, size, self.shown_depth)
            {
                frame.cover(&cover, screen);
            }
        }
        frame.submit();
        self.gpu.queue.present(texture);
        self.gpu.check()
    }
}
