//! Shows any backend's screens by reading them back.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use grapnel_hal::{Backend, Device, Image, Placement, Size};
use winit::window::Window;

use super::scale::Scaler;

pub struct ReadBack {
    pub device: Device<Box<dyn Backend>>,
    surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
    image: Image,
    scaler: Scaler,
}

impl ReadBack {
    pub fn new(device: Device<Box<dyn Backend>>, window: Arc<Window>) -> Result<Self> {
        let context = softbuffer::Context::new(window.clone()).map_err(window_error)?;
        let surface = softbuffer::Surface::new(&context, window).map_err(window_error)?;
        Ok(Self { device, surface, image: Image::default(), scaler: Scaler::default() })
    }

    pub fn present(&mut self, size: Size, placements: &[Placement]) -> Result<()> {
        let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        self.surface.resize(width, height).map_err(window_error)?;
        let mut pixels = self.surface.buffer_mut().map_err(window_error)?;
        pixels.fill(0);
        for placement in placements {
            let picture = self.device.screen_size(placement.screen);
            let Some(rect) = picture.and_then(|picture| placement.visible(picture, size)) else { continue };
            self.device.read_back(placement.screen, &mut self.image)?;
            self.scaler.draw(&self.image, &mut pixels, size.width as usize, rect);
        }
        pixels.present().map_err(window_error)
    }
}

/// softbuffer's errors cannot cross threads, so only their text is kept.
fn window_error(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("cannot draw in the window: {error}")
}
