//! The town's interface: what is shown in play, and its parts of the runtime's pages.

mod hud;
pub(crate) mod logo;
mod map;
mod marks;
mod standing;

pub(crate) use self::hud::Hud;
pub(crate) use self::standing::Standing;
