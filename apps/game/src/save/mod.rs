//! What is kept between runs: the settings, the look, and each world's best run.

mod tape;
mod vault;

use alloc::{boxed::Box, collections::BTreeMap, format, string::String, vec::Vec};

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

pub(crate) use self::tape::{Playhead, Tape};
use self::vault::Vault;
use crate::Preset;

/// Named files that outlast the game. An error is a sentence for the player that names the cause.
pub trait Storage {
    /// A whole file, or `None` if there is none of that name. Names are short, lower-case ASCII.
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String>;

    /// Creates or replaces a file. It need not be atomic: the game never writes over its only good copy.
    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String>;
}

/// Storage that lasts only as long as the game.
impl Storage for BTreeMap<String, Vec<u8>> {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(self.get(name).cloned())
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.insert(name.into(), bytes.into());
        Ok(())
    }
}

/// What the settings page changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Loudness, from 0 to [`Self::STEPS`].
    pub sound: u8,
    /// How fast the camera turns, from 1 to [`Self::STEPS`].
    pub look: u8,
    /// Whether pushing up looks down.
    pub invert: bool,
    /// Whether the post passes run, where there are any.
    pub post: bool,
    /// Whether the best run is raced.
    pub ghost: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sound: 8, look: 5, invert: false, post: true, ghost: true }
    }
}

impl Settings {
    /// The top of a slider.
    pub const STEPS: u8 = 10;

    /// Multiplies a turn to the right and up. Four steps double it.
    pub(crate) fn look_gain(&self) -> Vec2 {
        let gain = grapnel_sim::math::exp((f32::from(self.look) - 5.0) * (core::f32::consts::LN_2 / 4.0));
        vec2(gain, if self.invert { -gain } else { gain })
    }

    /// Multiplies the sound. Squaring makes the steps seem even.
    pub(crate) fn volume(&self) -> f32 {
        let share = f32::from(self.sound) / f32::from(Self::STEPS);
        share * share
    }
}

/// The fastest run in one world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Best {
    pub ticks: u32,
    /// The version of the rules, under which alone the inputs give the same run.
    pub rules: u32,
    /// A [`Tape`].
    pub inputs: Vec<u8>,
}

/// The saves that the game has open.
pub(crate) struct Saves {
    storage: Box<dyn Storage>,
    settings: (Vault, Settings),
    look: (Vault, Preset),
    best: (Vault, Option<Best>),
    /// What the player has yet to be told.
    pub message: Option<String>,
}

impl Saves {
    /// Opens the settings and the best run in the world with this id.
    pub fn open(mut storage: Box<dyn Storage>, world: u32) -> Self {
        let mut message = None;
        let settings = Vault::open(&mut *storage, "settings".into(), &mut message);
        let look = Vault::open(&mut *storage, "look".into(), &mut message);
        let best = Vault::open(&mut *storage, best_name(world), &mut message);
        Self { storage, settings, look, best, message }
    }

    pub fn change_world(&mut self, world: u32) {
        self.best = Vault::open(&mut *self.storage, best_name(world), &mut self.message);
    }

    pub fn settings(&self) -> Settings {
        let stored = self.settings.1;
        Settings {
            sound: stored.sound.min(Settings::STEPS),
            look: stored.look.clamp(1, Settings::STEPS),
            ..stored
        }
    }

    pub fn best(&self) -> Option<&Best> {
        self.best.1.as_ref()
    }

    pub fn keep_settings(&mut self, settings: Settings) {
        if core::mem::replace(&mut self.settings.1, settings) != settings {
            let stored = self.settings.0.store(&mut *self.storage, &settings);
            self.report("The settings were", stored);
        }
    }

    pub fn look(&self) -> Preset {
        self.look.1
    }

    pub fn keep_look(&mut self, look: Preset) {
        if core::mem::replace(&mut self.look.1, look) != look {
            let stored = self.look.0.store(&mut *self.storage, &look);
            self.report("The look was", stored);
        }
    }

    pub fn keep_best(&mut self, best: Best) {
        self.best.1 = Some(best);
        let stored = self.best.0.store(&mut *self.storage, &self.best.1);
        self.report("This run was", stored);
    }

    fn report(&mut self, subject: &str, stored: Result<(), String>) {
        if let Err(cause) = stored {
            self.message = Some(format!("{subject} not saved: {cause}"));
        }
    }
}

fn best_name(world: u32) -> String {
    format!("best-{world:08x}")
}

#[cfg(test)]
mod tests;
