//! The six weapons.

use alloc::vec::Vec;

use glam::{Vec2, vec2};
use grapnel_sim::TICK_RATE;
use serde::{Deserialize, Serialize};

/// A kind of weapon. Its figures come from the script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is named for what it is")]
pub enum Weapon {
    #[default]
    Knife,
    Pistol,
    Smg,
    Rifle,
    Scoped,
    Grenade,
}

impl Weapon {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::Knife, Self::Pistol, Self::Smg, Self::Rifle, Self::Scoped, Self::Grenade];
    /// Those of which a player chooses one.
    pub const CHOICES: [Self; 3] = [Self::Rifle, Self::Smg, Self::Scoped];

    /// Its name in scripts and in the pack.
    pub const fn id(self) -> &'static str {
        ["knife", "pistol", "smg", "rifle", "scoped", "grenade"][self as usize]
    }

    /// What players see it called.
    pub const fn title(self) -> &'static str {
        ["KNIFE", "PISTOL", "SMG", "RIFLE", "SCOPED RIFLE", "GRENADE"][self as usize]
    }

    /// Whether it fires bullets.
    pub const fn is_gun(self) -> bool {
        !matches!(self, Self::Knife | Self::Grenade)
    }

    /// The one of [`Self::CHOICES`] that comes after it.
    pub fn next_choice(self) -> Self {
        let place = Self::CHOICES.iter().position(|&own| own == self);
        Self::CHOICES[place.map_or(0, |place| (place + 1) % Self::CHOICES.len())]
    }
}

/// One row of a script's `weapons`. Times are in seconds and angles in degrees.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeaponStats {
    /// The health that a hit on the chest takes from close by.
    pub damage: f32,
    /// The share of that which gets through armour.
    pub piercing: f32,
    /// The metres at which a bullet does half its damage, or that a knife or a blast reaches.
    pub range: f32,
    /// From one attack to the next.
    pub delay: f32,
    /// Whether it goes on while the trigger is held.
    pub automatic: bool,
    /// The rounds that it holds.
    pub magazine: f32,
    /// The rounds that come with it beside those.
    pub reserve: f32,
    /// How long a reload takes.
    pub reload: f32,
    /// How far a shot may stray when its owner stands still.
    pub spread: f32,
    /// What a run adds to that.
    pub moving_spread: f32,
    /// How much its scope magnifies, if that is over one.
    pub zoom: f32,
    /// From a grenade's throw to its blast.
    pub fuse: f32,
    /// Its owner's top speed, in map units a second.
    pub speed: f32,
    /// How far each shot of a burst lifts the aim. The last number serves for the rest.
    pub recoil_up: Vec<f32>,
    /// How far each turns it to the right. The list repeats.
    pub recoil_right: Vec<f32>,
}

impl WeaponStats {
    /// Whether it has a scope.
    pub fn has_scope(&self) -> bool {
        self.zoom > 1.0
    }

    /// The radians, right and up, by which this shot of a burst moves the aim.
    pub(crate) fn recoil(&self, shot: usize) -> Vec2 {
        let up = self.recoil_up.get(shot).or(self.recoil_up.last());
        let right = self.recoil_right.get(shot % self.recoil_right.len().max(1));
        vec2(right.map_or(0.0, |own| own.to_radians()), up.map_or(0.0, |own| own.to_radians()))
    }
}

/// The nearest number of ticks.
pub(crate) fn ticks(seconds: f32) -> u32 {
    (seconds * TICK_RATE as f32 + 0.5) as u32
}
