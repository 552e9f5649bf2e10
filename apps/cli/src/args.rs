//! Options that several commands share.

use anyhow::Result;
use grapnel_hal::{Backend, Device, Size};

use crate::registry::Registry;

/// Chooses one backend.
#[derive(clap::Args, Clone, Default)]
pub struct BackendArgs {
    /// The backend to draw with; `grapnel backends` lists them
    #[arg(long, value_name = "NAME")]
    pub backend: Option<String>,
    /// Draw with soft, adopting this backend's features, limits and precision
    #[arg(long, value_name = "BACKEND")]
    pub like: Option<String>,
}

impl BackendArgs {
    /// Opens the chosen backend without a window.
    pub fn open(&self, registry: &Registry) -> Result<Device<Box<dyn Backend>>> {
        Ok(Device::new(registry.open(self.backend.as_deref(), self.like.as_deref())?))
    }
}

/// Parses `WxH`.
pub fn parse_size(text: &str) -> Result<Size, String> {
    let largest = grapnel_hal::Limits::MAX.target;
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?)))
        .filter(|size| size.area() > 0 && size.fits(largest))
        .ok_or_else(|| format!("expected a width and height such as 960x544, from 1x1 to {largest}"))
}
