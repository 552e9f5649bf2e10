//! Shows pictures that lie in main memory: soft's own, and those that any other backend reads back.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use grapnel_hal::{Backend, Device, Image, Placement, Screen, Size};
use grapnel_soft::Soft;
use winit::window::Window;

use super::scale::Scaler;

/// Where a window's pictures come from.
pub enum Pictures {
    Soft(Box<Device<Soft>>),
    /// With the last picture that was read.
    ReadBack(Box<Device<Box<dyn Backend>>>, Image),
}

impl Pictures {
    pub fn device(&mut self) -> &mut Device {
        match self {
            Self::Soft(device) => &mut **device,
            Self::ReadBack(device, _) => &mut **device,
        }
    }

    fn get(&mut self, screen: Screen) -> Result<&Image> {
        match self {
            Self::Soft(device) => Ok(device.backend().picture(screen)),
            Self::ReadBack(device, image) => {
                device.read_back(screen, image)?;
                Ok(image)
            }
        }
    }
}

pub struct Copier {
    pub pictures: Pictures,
    surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
    scaler: Scaler,
}

impl Copier {
    pub fn new(pictures: Pictures, window: Arc<Window>) -> Result<Self> {
        let context = softbuffer::Context::new(window.clone()).map_err(window_error)?;
        let surface = softbuffer::Surface::new(&context, window).map_err(window_error)?;
        Ok(Self { pictures, surface, scaler: Scaler::default() })
    }

    pub fn present(&mut self, size: Size, placements: &[Placement]) -> Result<()> {
        let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        self.surface.resize(width, height).map_err(window_error)?;
        let mut pixels = self.surface.buffer_mut().map_err(window_error)?;
        let device = self.pictures.device();
        let visible = |placement: &Placement| {
            Some((placement.screen, placement.visible(device.screen_size(placement.screen)?, size)?))
        };
        let shown: Vec<_> = placements.iter().filter_map(visible).collect();
        if !shown.iter().any(|(_, rect)| rect.size() == size) {
            pixels.fill(0);
        }
        for (screen, rect) in shown {
            self.scaler.draw(self.pictures.get(screen)?, &mut pixels, size.width as usize, rect);
        }
        pixels.present().map_err(window_error)
    }
}

/// softbuffer's errors cannot cross threads, so only their text is kept.
fn window_error(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("cannot draw in the window: {error}")
}
