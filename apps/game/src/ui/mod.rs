//! The interface: one set of parts, laid out for each presentation.

mod cards;
mod chart;
mod comb;
mod hud;
mod layout;
mod legend;
mod marks;
mod pages;
mod parts;
mod tour;

pub(crate) use self::cards::{emblem, emblem_screen, loading, notice};
pub(crate) use self::chart::{Chart, Pins};
pub(crate) use self::comb::comb;
pub(crate) use self::hud::{Hud, Moment};
pub(crate) use self::layout::Layout;
pub(crate) use self::pages::Pages;
pub(crate) use self::parts::INK;
pub(crate) use self::tour::tour;
