//! Cooks a world into a pack for one device profile.
//!
//! ```no_run
//! let profile = grapnel_cook::Profile::named("psp")?;
//! let imported = grapnel_cook::import::cook("level.glb".as_ref(), &profile, &Default::default(), &|_| ())?;
//! std::fs::write("level.pack", imported.cooked.pack.bytes())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bake;
pub mod cache;
mod cells;
mod check;
pub mod font;
pub mod import;
pub mod ir;
pub mod map;
pub mod model;
pub mod models;
mod passes;
pub mod probes;
pub mod profile;
mod pvs;
mod receipt;
pub mod sculpt;
mod sky;
mod sky_box;
pub mod sound;
pub mod sprite;
pub mod texture;
mod visibility;

pub use self::passes::{CookError, Cooked, Progress, Source, Watcher, cook};
pub use self::profile::Profile;
pub use self::receipt::{Receipt, Timing};

/// A hash of the sources that decide a pack's bytes.
pub const COOKER: &str = env!("GRAPNEL_COOKER");

/// The least power of two that is at least `x`, and at least 2⁻¹⁶.
fn power_of_two_above(x: f32) -> f32 {
    const FRACTION: u32 = (1 << 23) - 1;
    f32::from_bits((x.max(1.0 / 65536.0).to_bits() + FRACTION) & !FRACTION)
}
