//! Shows screens in a window or a canvas.

use glam::{Vec2, Vec4};
use grapnel_hal::{Color, ColorDepth, Placement, Result, Size};
use wgpu::{CurrentSurfaceTexture, TextureFormat};

use crate::Wgpu;
use crate::frame::{Frame, clear, room_for, set_viewport};
use crate::gpu::{Gpu, failed, unavailable};
use crate::pipelines::Key;
use crate::resources::Sampling;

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
            Frame::begin(&self.gpu, &mut self.pipelines, &mut self.buffer, &[], room_for(placements.len()));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let view = texture.texture.create_view(&Default::default());
        let mut out = frame.flat_pass(&mut encoder, &view, clear(Color::BLACK));
        // `Scaling` in `filters.wgsl`.
        let mut scaling = [Vec4::ZERO; 6];
        if let ColorDepth::Rgb565 { dither } = self.shown_depth {
            scaling[1..5].copy_from_slice(&dither.map(|row| row.map(f32::from).into()));
            scaling[5] = Vec4::ONE;
        }
        for placement in placements {
            let Some(canvas) = self.screens.get(placement.screen) else { continue };
            let Some(rect) = placement.visible(canvas.size, size) else { continue };
            let texels = canvas.size.to_vec2();
            scaling[0] = (texels, (rect.size().to_vec2() / texels).max(Vec2::ONE)).into();
            set_viewport(&mut out, rect, [0.0, 1.0]);
            let key = Key::Present(window.configuration.format);
            frame.cover(&mut out, key, &[(&canvas.picture, Sampling::SMOOTH)], bytemuck::bytes_of(&scaling));
        }
        drop(out);
        frame.submit(encoder);
        self.gpu.queue.present(texture);
        self.gpu.check()
    }
}
