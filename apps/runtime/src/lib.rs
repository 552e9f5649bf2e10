//! Runs any Grapnel game on any device. A game depends on this crate alone, and implements [`App`]:
//!
//! ```
//! use grapnel_runtime::prelude::*;
//!
//! struct Flyover;
//!
//! impl App for Flyover {
//!     const INFO: Info = Info::new("flyover", "Flyover");
//!
//!     fn new(_: &mut Host) -> Result<Self> {
//!         Ok(Self)
//!     }
//!
//!     fn tick(&mut self, _: &mut Host, _: &Input) {}
//!
//!     fn draw(&mut self, host: &mut Host, list: &mut CommandList, _: f32) -> Result<()> {
//!         let eye = vec3(host.seconds(), 10.0, 30.0);
//!         host.frame(list, Camera::look_at(eye, Vec3::ZERO, 1.0)).end();
//!         Ok(())
//!     }
//! }
//! ```
//!
//! A shell is the library that knows one device. It brings a pack, a [`Device`](hal::Device), a clock, input and
//! storage to a [`Runner`], whose documentation has the loop.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod app;
mod assets;
mod clock;
mod flow;
mod hash;
mod host;
mod info;
mod input;
pub mod menu;
mod preset;
mod runner;
mod save;
mod screens;
mod settings;
mod setup;
pub mod ui;
mod vibration;

pub use anyhow::{self, Error, Result};
pub use grapnel_audio as audio;
pub use grapnel_hal as hal;
pub use grapnel_scene as scene;
pub use grapnel_sim as sim;
pub use grapnel_sim::{Viewpoint, math};

pub use self::app::{App, Event, Program, Status, Value};
pub use self::flow::Page;
pub use self::hash::hash;
pub use self::host::Host;
pub use self::info::{Info, Switch, Words};
pub use self::input::*;
pub use self::preset::Preset;
pub use self::runner::Runner;
pub use self::save::{Saves, Storage};
pub use self::screens::{Presentation, follows_window};
pub use self::settings::Settings;
pub use self::setup::{Mode, Setup, Streaming, sound_rate};
pub use self::vibration::Vibration;

/// What most games use.
pub mod prelude {
    pub use alloc::{string::String, vec, vec::Vec};

    pub use glam::{Affine3, Quat, Vec2, Vec3, vec2, vec3};
    pub use grapnel_audio::{Music, Sound, Tone};
    pub use grapnel_hal::{Color, CommandList, DrawLabel};
    pub use grapnel_scene::effects::{DecalKind, Decals, ParticleKind, Particles};
    pub use grapnel_scene::painter::{Area, Label, Pen, Style};
    pub use grapnel_scene::{Camera, Frame, Model, Sprite};
    pub use grapnel_sim::animation::{Animator, BoneId, ClipId, Transform};
    pub use grapnel_sim::math::Norm;
    pub use grapnel_sim::{
        Crossing, DT, FollowCamera, Mover, MoverSettings, MovingSolid, Solids, Spring, Trigger, World,
    };

    pub use crate::ui::{Decoration, Ui, theme};
    pub use crate::{Action, App, Button, Event, Host, Info, Input, Result, Status, Vibration, hash, math};
}
