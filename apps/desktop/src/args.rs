//! Options that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use glam::Vec2;
use grapnel_hal::{Backend, Device, Size};
use grapnel_runtime::Preset;

use crate::invocation::DEFAULT_PROFILE;
use crate::registry::Registry;

/// Chooses the pack.
#[derive(clap::Args, Clone)]
pub struct PackArgs {
    /// The device to cook for: desktop, vita, psp, n3ds, ipod or FILE.toml
    #[arg(long, value_name = "NAME", default_value = DEFAULT_PROFILE)]
    pub profile: String,
    /// A pack from the `cook` command, in place of the game's content
    #[arg(long, value_name = "FILE", conflicts_with = "profile")]
    pub pack: Option<PathBuf>,
}

/// Chooses how the scene leaves out what cannot be seen.
#[derive(clap::Args, Clone, Copy)]
pub struct VisibilityArgs {
    /// What decides that something in range is not drawn
    #[arg(long, value_enum, value_name = "KIND", default_value_t)]
    visibility: Visibility,
}

#[derive(clap::ValueEnum, Clone, Copy, Default)]
enum Visibility {
    /// It is outside the view, faces away or is hidden
    #[default]
    Cooked,
    /// It is outside the view
    Frustum,
}

impl From<VisibilityArgs> for grapnel_scene::Visibility {
    fn from(args: VisibilityArgs) -> Self {
        match args.visibility {
            Visibility::Cooked => Self::Cooked,
            Visibility::Frustum => Self::Frustum,
        }
    }
}

/// Chooses one backend.
#[derive(clap::Args, Clone, Default)]
pub struct BackendArgs {
    /// The backend to draw with; `backends` lists them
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

/// Chooses a look.
#[derive(clap::Args, Clone, Default)]
pub struct LookArgs {
    /// The kind of picture: plain, psx, psx-scanlines, toon, fur, fur-8, fur-24 or pixel [default: plain; in a window, the saved one]
    #[arg(long, value_name = "NAME")]
    pub look: Option<Preset>,
}

/// Parses `X,Y,X,Y`.
pub fn parse_stroke(text: &str) -> Result<[Vec2; 2], String> {
    let numbers =
        text.split(',').map(|part| part.trim().parse().ok().filter(|number: &f32| number.abs() <= 1e6));
    match numbers.collect::<Option<Vec<_>>>().as_deref() {
        Some(&[a, b, c, d]) if [a, b] != [c, d] => Ok([Vec2::new(a, b), Vec2::new(c, d)]),
        _ => Err("expected two different pixels, such as 400,200,560,260".into()),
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
