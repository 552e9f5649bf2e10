//! What the settings page changes, and how it is kept.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Info, Preset, Saves};

/// The player's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Loudness, from 0 to [`Self::STEPS`].
    pub sound: u8,
    /// How fast the camera turns, from 1 to [`Self::STEPS`].
    pub look_speed: u8,
    /// Whether pushing up looks down.
    pub invert: bool,
    /// Whether the post passes run, where there are any.
    pub post: bool,
    /// A bit for each of the game's own [`Switch`](crate::Switch)es, the first lowest.
    pub switches: u8,
}

impl Settings {
    /// The top of a slider.
    pub const STEPS: u8 = 10;

    /// A game's settings before the player has changed any.
    pub fn new(info: &Info) -> Self {
        let switches = info.switches().iter().rfold(0, |bits, switch| bits << 1 | u8::from(switch.default));
        Self { sound: 8, look_speed: 5, invert: false, post: true, switches }
    }

    /// Whether the switch at this place in [`Info::switches`] is on.
    pub fn switch(&self, index: usize) -> bool {
        index < Info::MOST_SWITCHES && self.switches & 1 << index != 0
    }

    /// Multiplies a turn to the right and up. Four steps double it.
    pub fn look_gain(&self) -> Vec2 {
        let steps = f32::from(self.look_speed) - 5.0;
        let gain = grapnel_sim::math::exp(steps * (core::f32::consts::LN_2 / 4.0));
        vec2(gain, if self.invert { -gain } else { gain })
    }

    /// Multiplies the sound. Squaring makes the steps seem even.
    pub(crate) fn volume(&self) -> f32 {
        let share = f32::from(self.sound) / f32::from(Self::STEPS);
        share * share
    }

    pub(crate) fn clamped(self) -> Self {
        Self { sound: self.sound.min(Self::STEPS), look_speed: self.look_speed.clamp(1, Self::STEPS), ..self }
    }

    /// Takes each setting in which `after` differs from `before`.
    fn take_changes(&mut self, before: Self, after: Self) {
        fn take<T: PartialEq>(own: &mut T, before: T, after: T) {
            if before != after {
                *own = after;
            }
        }
        take(&mut self.sound, before.sound, after.sound);
        take(&mut self.look_speed, before.look_speed, after.look_speed);
        take(&mut self.invert, before.invert, after.invert);
        take(&mut self.post, before.post, after.post);
        let flipped = before.switches ^ after.switches;
        self.switches = self.switches & !flipped | after.switches & flipped;
    }
}

/// The settings and the look that are in force, beside what the saves last held of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Preferences {
    pub settings: Settings,
    chosen_look: Preset,
    /// A look that a shell has set. It is not saved, and lasts until the player chooses another.
    pub given_look: Option<Preset>,
    /// Whether vibration is on, if the game and the shell have it. It is a save of its own, since the encoding of
    /// [`Settings`] has no room for more.
    pub vibration: Option<bool>,
    saved_settings: Settings,
    look_is_saved: bool,
    vibration_is_saved: bool,
}

impl Preferences {
    pub fn load(info: &Info, saves: &mut Saves) -> Self {
        let settings = Settings::new(info);
        let mut preferences = Self {
            settings,
            chosen_look: Preset::default(),
            given_look: None,
            saved_settings: settings,
            look_is_saved: true,
            vibration: None,
            vibration_is_saved: true,
        };
        preferences.synchronise(saves);
        preferences
    }

    pub fn look(&self) -> Preset {
        self.given_look.unwrap_or(self.chosen_look)
    }

    pub fn choose_look(&mut self, look: Preset) {
        self.chosen_look = look;
        self.given_look = None;
        self.look_is_saved = false;
    }

    pub fn switch_vibration(&mut self) {
        self.vibration = self.vibration.map(|is_on| !is_on);
        self.vibration_is_saved = false;
    }

    /// Saves what the player has changed, if anything.
    pub fn save_changes(&mut self, saves: &mut Saves) {
        if self.settings != self.saved_settings || !self.look_is_saved || !self.vibration_is_saved {
            self.synchronise(saves);
        }
    }

    /// Saves what the player has changed here, and takes up what has been changed elsewhere.
    pub fn synchronise(&mut self, saves: &mut Saves) {
        let (before, after) = (self.saved_settings, self.settings);
        if before == after {
            saves.load("settings", &mut self.saved_settings);
        } else {
            saves.update("settings", &mut self.saved_settings, |saved| saved.take_changes(before, after));
        }
        self.saved_settings = self.saved_settings.clamped();
        self.settings = self.saved_settings;

        load_or_save(saves, "look", &mut self.chosen_look, &mut self.look_is_saved);
        if let Some(vibration) = &mut self.vibration {
            load_or_save(saves, "vibration", vibration, &mut self.vibration_is_saved);
        }
    }
}

/// Saves `value` if it has been changed here, and otherwise loads it.
fn load_or_save<T: Copy + Serialize + DeserializeOwned>(
    saves: &mut Saves,
    name: &str,
    value: &mut T,
    is_saved: &mut bool,
) {
    let own = *value;
    if core::mem::replace(is_saved, true) {
        saves.load(name, value);
    } else {
        saves.update(name, value, |saved| *saved = own);
    }
}
