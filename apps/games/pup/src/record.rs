//! What is kept between visits.

use grapnel_runtime::Saves;
use grapnel_runtime::prelude::*;
use pup_rules::Pup;
use serde::{Deserialize, Serialize};

/// The colours of a coat.
pub struct Coat {
    pub name: &'static str,
    /// Most of it; the muzzle, bib and socks; and the ears and the saddle.
    pub dyes: [Color; 3],
    pub brows: Color,
}

const fn coat(name: &'static str, [main, light, dark]: [u32; 3], brows: u32) -> Coat {
    Coat { name, dyes: [Color::hex(main), Color::hex(light), Color::hex(dark)], brows: Color::hex(brows) }
}

/// Saves know a coat by its place, so a new one goes last.
pub const COATS: [Coat; 6] = [
    coat("Honey", [0xf4b562, 0xfff6e4, 0xc97c3e], 0x8f5228),
    coat("Snow", [0xfaf1e4, 0xfffdf8, 0xe8c39a], 0xb98f68),
    coat("Cocoa", [0xa9714a, 0xf7e3c8, 0x6e452f], 0xf7e3c8),
    coat("Ginger", [0xee9148, 0xfff6e8, 0xdd7734], 0xfff6e8),
    coat("Smoke", [0xa5adbd, 0xfbfbff, 0x6a7287], 0xfbfbff),
    coat("Beagle", [0xe0a05e, 0xfffaf2, 0x54423e], 0x54423e),
];

/// The pup as it was left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Its name.
    pub name: String,
    /// The place of its coat among the six.
    pub coat: u8,
    /// Its joy, from 0 to 1.
    pub joy: f32,
    /// Its energy, from 0 to 1.
    pub energy: f32,
    /// How often the player has touched, up to [`Self::HINTED_TOUCHES`].
    pub touches: u8,
}

impl Default for Record {
    fn default() -> Self {
        Self { name: "Biscuit".into(), coat: 0, joy: 0.5, energy: 0.9, touches: 0 }
    }
}

impl Record {
    const SAVE: &str = "pup";
    /// The hint shows until this many touches.
    pub const HINTED_TOUCHES: u8 = 3;

    pub(crate) fn load(saves: &mut Saves) -> Self {
        let mut record = Self::default();
        saves.load(Self::SAVE, &mut record);
        let level = |level: f32| if level.is_nan() { 0.5 } else { level.clamp(0.0, 1.0) };
        Self { joy: level(record.joy), energy: level(record.energy), ..record }
    }

    pub(crate) fn coat(&self) -> &'static Coat {
        &COATS[usize::from(self.coat) % COATS.len()]
    }

    /// Saves one change, and keeps whatever else another copy of the game has saved.
    pub(crate) fn change(&mut self, saves: &mut Saves, change: impl FnOnce(&mut Self)) {
        let touches = self.touches;
        saves.update(Self::SAVE, self, |record| {
            record.touches = record.touches.max(touches);
            change(record);
        });
    }

    pub(crate) fn keep_mood(&mut self, saves: &mut Saves, pup: &Pup) {
        self.change(saves, |record| (record.joy, record.energy) = (pup.joy, pup.energy));
    }
}
