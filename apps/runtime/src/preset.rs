//! The looks that the settings and the command line offer.

use core::str::FromStr;

use grapnel_scene::looks::{Fur, Look, Pixel, Psx, Toon};
use serde::{Deserialize, Serialize};

/// A look, by name. Saves hold its place, so a new one goes last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preset {
    /// As the world was cooked.
    #[default]
    Plain,
    /// [`Psx`].
    Psx,
    /// The same with scanlines.
    PsxScanlines,
    /// [`Toon`].
    Toon,
    /// [`Fur`] in 8 layers.
    Fur8,
    /// In 16.
    Fur,
    /// In 24.
    Fur24,
    /// [`Pixel`].
    Pixel,
}

impl Preset {
    /// Every preset, in the order of the settings.
    pub const ALL: [Self; 8] = [
        Self::Plain,
        Self::Psx,
        Self::PsxScanlines,
        Self::Toon,
        Self::Fur8,
        Self::Fur,
        Self::Fur24,
        Self::Pixel,
    ];

    /// The name that [`FromStr`] takes.
    pub const fn name(self) -> &'static str {
        ["plain", "psx", "psx-scanlines", "toon", "fur-8", "fur", "fur-24", "pixel"][self as usize]
    }

    /// What it stands for.
    pub fn look(self) -> Look {
        let fur = |layers| Look::Fur(Fur { layers, ..Fur::default() });
        match self {
            Self::Plain => Look::Plain,
            Self::Psx => Look::Psx(Psx::default()),
            Self::PsxScanlines => Look::Psx(Psx { scanlines: 0.32, ..Psx::default() }),
            Self::Toon => Look::Toon(Toon::default()),
            Self::Fur8 => fur(8),
            Self::Fur => fur(16),
            Self::Fur24 => fur(24),
            Self::Pixel => Look::Pixel(Pixel::default()),
        }
    }

    /// The one so many places on, going round.
    pub(crate) fn stepped(self, places: i8) -> Self {
        Self::ALL[(self as i8 + places).rem_euclid(Self::ALL.len() as i8) as usize]
    }

    /// What the settings call it, and what they say of it.
    pub(crate) const fn words(self) -> (&'static str, &'static str) {
        const FUR: &str = "Every figure grows a coat.";
        match self {
            Self::Plain => ("PLAIN", "The world as it was made."),
            Self::Psx => ("PSX", "Few lines, trembling corners and fog."),
            Self::PsxScanlines => ("PSX, SCANLINES", "The same on a tube."),
            Self::Toon => ("TOON", "Bands of light and ink lines."),
            Self::Fur8 => ("FUR, 8 LAYERS", FUR),
            Self::Fur => ("FUR, 16 LAYERS", FUR),
            Self::Fur24 => ("FUR, 24 LAYERS", FUR),
            Self::Pixel => ("PIXEL ART", "Large pixels, few colours and sprites."),
        }
    }
}

impl FromStr for Preset {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is = |own: &str| own.eq_ignore_ascii_case(name.trim());
        let found =
            Self::ALL.into_iter().find(|preset| is(preset.name())).or(is("fur-16").then_some(Self::Fur));
        found.ok_or("expected plain, psx, psx-scanlines, toon, fur, fur-8, fur-16, fur-24 or pixel")
    }
}
