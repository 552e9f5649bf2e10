//! Every rule of Breach, with the same bits on every target and no renderer. `docs/breach.md` is the guide.
//!
//! A [`Sim`] is one match in an [`Arena`]. Player 0 obeys the [`Orders`] that each tick is given, and bots give the
//! orders of the rest. A script decides the flow of rounds, the score, and what weapons and bots can do.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod arena;
mod bot;
mod combat;
mod event;
mod grenade;
mod player;
mod random;
mod rules;
mod sim;
mod weapon;

pub use self::arena::{Arena, ArenaError, MapData};
pub use self::event::{Event, Kill};
pub use self::grenade::Grenade;
pub use self::player::{Ammo, Orders, Player, Zone};
pub use self::rules::{Rules, SHIPPED_RULES, SKILLS, Source};
pub use self::sim::{Announcement, MOST_PLAYERS, Setup, Sim, Standing, Winner};
pub use self::weapon::{Weapon, WeaponStats};
