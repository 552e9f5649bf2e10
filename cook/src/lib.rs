//! Cooks a game's [`Content`] into a pack for one device [`Profile`].
//!
//! ```no_run
//! use grapnel_cook::{Content, Profile};
//!
//! let content = Content::new().level("level.glb").model("fox", "Fox.glb");
//! let cooked = content.cook(&Profile::named("psp")?, &|progress| eprintln!("{}", progress.pass))?;
//! std::fs::write("game.pack", cooked.pack.bytes())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atlas;
pub mod bake;
pub mod cache;
mod cells;
pub mod character;
mod check;
pub mod content;
pub mod font;
pub mod groom;
mod hierarchy;
pub mod import;
mod inputs;
pub mod ir;
pub mod map;
mod materials;
pub mod model;
mod occlusion;
pub mod paint;
mod passes;
pub mod probes;
pub mod profile;
mod pvs;
pub mod reachable;
mod receipt;
pub mod sculpt;
pub mod shapes;
pub mod skinned;
mod sky;
mod sky_box;
pub mod sound;
pub mod sprite;
pub mod texture;
mod visibility;
pub mod worst_view;

pub use self::content::Content;
pub use self::inputs::Inputs;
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
